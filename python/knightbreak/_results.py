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
