"""Knight Break as an environment of PettingZoo, Gymnasium or OpenSpiel.

Each library is an extra, as in `pip install 'knightbreak[gymnasium]'`. In all three an
action is one jump, numbered as in a `Sample`, so a player acts several times in a row
where a turn has several. A win gives 1, a loss -1 and a draw 0. The rules allow endless
play, so a game is cut short once each side has had `max_turns` turns.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal

from .._arguments import Folder
from .._tablebase import Tablebase
from ._episode import USUAL_TURNS, observations

if TYPE_CHECKING:
    from ._gymnasium import KnightBreakEnv

__all__ = ["gymnasium_env", "observations", "open_spiel_game", "pettingzoo_env"]


def pettingzoo_env(
    game: str, *, max_turns: int = USUAL_TURNS, render_mode: str | None = None
) -> Any:
    """An AEC environment like PettingZoo's classic games. `player_0` is White.

    An agent sees a dictionary of an `observation`, as `observations` describes it, and an
    `action_mask`. An illegal action ends the game, and gives its player -1. A game that is
    cut short is truncated.

    Args:
        game: A game of Knight Break, or a position to start from.
        max_turns: The most turns of each side.
        render_mode: "ansi" for a text, or "human" to print each position.
    """
    with _extra("pettingzoo"):
        from ._pettingzoo import wrapped_env
    return wrapped_env(game, max_turns, render_mode)


def gymnasium_env(
    game: str,
    tables: Tablebase | Folder = None,
    *,
    side: Literal["white", "black", "random"] = "white",
    epsilon: float = 0.0,
    max_turns: int = USUAL_TURNS,
    render_mode: str | None = None,
) -> "KnightBreakEnv":
    """A Gymnasium environment, in which the tables play the other side.

    The agent sees an array, as `observations` describes it. The legal actions are in
    `info["action_mask"]` and `action_masks()`. An illegal one ends the game, and gives -1.
    A game that is cut short is truncated. `reset(options={"position": ...})` starts from
    another position, where the agent takes the side to move.

    Args:
        game: A game of Knight Break that is built, or a position to start from.
        tables: A `Tablebase`, or its folder.
        side: The agent's.
        epsilon: How often a jump of the opponent is any legal one. The others are drawn
            from its quickest wins, its draws or its longest defences.
        max_turns: The most turns of each side.
        render_mode: "ansi" for a text, or "human" to print each position.
    """
    with _extra("gymnasium"):
        from ._gymnasium import make
    return make(
        game=game,
        tables=tables,
        side=side,
        epsilon=epsilon,
        max_turns=max_turns,
        render_mode=render_mode,
    )


def open_spiel_game(game: str, *, max_turns: int = USUAL_TURNS) -> Any:
    """A `pyspiel.Game`, which is registered as `python_knight_break`. Player 0 is White.

    A game that is cut short is a draw, since OpenSpiel knows only finite ones. Its tensors
    have the planes of `observations` first, and a state has its `position`.

    Args:
        game: A game of Knight Break.
        max_turns: The most turns of each side.
    """
    with _extra("open-spiel"):
        from ._open_spiel import load
    return load(game, max_turns)


@contextmanager
def _extra(name: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        mend = f"{error}; run `pip install 'knightbreak[{name}]'`"
        raise ModuleNotFoundError(mend, name=error.name) from error
