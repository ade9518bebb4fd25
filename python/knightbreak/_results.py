"""What the tables say of one position."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from ._position import Position

Value: TypeAlias = Literal["win", "draw", "loss"]


@dataclass(frozen=True)
class Result:
    """A position's value under best play.

    Attributes:
        position: The position.
        value: "win", "draw" or "loss", for the side to move.
        distance: The moves of both sides until the game is won, or None for a draw.
    """

    __module__ = "knightbreak"
    position: Position
    value: Value
    distance: int | None


@dataclass(frozen=True)
class RatedMove:
    """A move and what it is worth.

    Attributes:
        move: Its text, such as "a1c2".
        value: "win", "draw" or "loss", for the player who makes it.
        distance: It counts the move itself. None for a draw.
        position: Where it leads.
    """

    __module__ = "knightbreak"
    move: str
    value: Value
    distance: int | None
    position: Position


@dataclass(frozen=True)
class Analysis(Result):
    """A `Result` with every legal move.

    Attributes:
        moves: The best first: by value, then by distance, then by text.
    """

    __module__ = "knightbreak"
    moves: tuple[RatedMove, ...]


@dataclass(frozen=True)
class Line(Result):
    """A `Result` with best play by both sides.

    Attributes:
        moves: In the order of play.
        end: Why they stop: "win", "draw" for a game that is over and drawn, or
            "repetition" where a position has come again.
    """

    __module__ = "knightbreak"
    moves: tuple[RatedMove, ...]
    end: Literal["win", "draw", "repetition"]


@dataclass(frozen=True)
class Puzzle:
    """The start of a turn, from which White wins in exactly so many by just one first turn.

    Attributes:
        game: The game that its position is read with.
        position: The position.
        turns: The winner's turns, the last included.
        key: The moves of the first turn. Any order that reaches the same position will do.
        solution: Best play by both sides to the end, starting with the key.
        distance: The moves of that line.
        men: The men of both sides.
        quiet: Whether the key neither captures, nor gives check, nor answers one.
        waiting: Whether it threatens nothing in time, so that having to move loses.
        duals: The later turns of the solution that another could replace.
        tries: The first turns that fail to one reply alone, as `moves` and `defence`.
    """

    __module__ = "knightbreak"
    game: str
    position: Position
    turns: int
    key: list[str]
    solution: list[str]
    distance: int
    men: int
    quiet: bool
    waiting: bool
    duals: int
    tries: list[dict[str, list[str]]]
