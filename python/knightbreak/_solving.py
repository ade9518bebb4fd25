"""Searching where tables do not reach."""

from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from . import _arguments, _native
from ._arguments import Folder
from ._position import Position
from ._progress import Shown, watched
from ._tablebase import Tablebase


@dataclass(frozen=True)
class Solution:
    """What a search has proved.

    Attributes:
        position: The position.
        value: "win", "draw" or "loss" for the side to move, or else "unknown".
        distance: The most jumps that the winner needs, or None if there is no winner.
        distance_exact: Whether that is proved to be the true distance.
        turns_searched: Within so many turns of its own, neither side can force any other win.
        turn: The rest of the mover's turn. It keeps a win or a draw that is reported, and
            otherwise holds out for as long as any is known to.
        stopped: Whether the time ran out.
        proof: If it was asked for and a turn was searched, a file for `check-proof`.
    """

    __module__ = "knightbreak"
    position: Position
    value: Literal["win", "draw", "loss", "unknown"]
    distance: int | None
    distance_exact: bool
    turns_searched: int
    turn: list[str]
    stopped: bool
    proof: bytes | None = field(repr=False)


def solve(
    position: str | Position,
    tables: Tablebase | Folder = None,
    *,
    turns: int | None = None,
    time: float | None = None,
    proof: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Shown = True,
) -> Solution:
    """Searches a position of Knight Break for a forced win, as `knightbreak solve` does.

    Unlike the command it writes no file, so a search that is stopped starts anew.

    Args:
        position: A position, or a game's name for its start.
        tables: Tables to stop at, or their folder. By default it uses none.
        turns: The most turns of each side to look ahead, up to the default of 100.
        time: The most seconds to search for. Drawing a proof comes on top.
        proof: Whether to draw a proof of the value, or else of the turns searched.
        threads: The default is one for each core.
        memory: In bytes or as in "512M". The default is 1 GiB, or 80% of what is free.
        progress: As in `build`.
    """
    position = Position(position)
    if tables is not None and not isinstance(tables, Tablebase):
        tables = Tablebase(tables)
    limits: _native.Limits = {
        "turns": None
        if turns is None
        else _arguments.integer("`turns`", turns, 1, _native.MOST_TURNS),
        "seconds": None if time is None else _arguments.number("`time`", time, 0, 1e9),
        "threads": _arguments.threads(threads) or _native.default_threads(),
        "memory": _arguments.memory(memory),
        "proof": _arguments.switch("`proof`", proof),
    }
    inner, opened = position._inner, tables._tables if tables else None
    search = partial(_native.solve, inner, opened, limits)
    return Solution(position, *watched(search, progress, warns=False))
