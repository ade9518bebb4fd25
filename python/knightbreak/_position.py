"""One position of any game."""

from functools import total_ordering
from typing import TYPE_CHECKING, Literal, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _drawing, _native, _planes
from ._errors import InputError

if TYPE_CHECKING:
    from typing_extensions import Self


@total_ordering
class Position:
    """A legal or finished position. It never changes, and needs no table.

    It prints in its game's notation and draws itself in a notebook. It can be hashed,
    pickled and compared; the order is that of the texts.

    >>> Position("4x4").play("a1c2")
    Position('nnnn/4/2N1/1NNN b')

    Args:
        text: A position, or a game's name for its start.
        game: "km1", "km2" or "chess" for an ending. Knight Break needs none.
    """

    __module__ = "knightbreak"
    __slots__ = ("_inner",)
    _inner: _native.Position

    def __new__(cls, text: "str | Position", game: str | None = None) -> "Self":
        if isinstance(text, Position) and game is None:
            return cls._wrap(text._inner)
        if not isinstance(text, str | Position):
            raise _arguments.refusal("a position", "a text or a Position", text)
        typed = _arguments.text("a position", str(text))
        inner = _native.Position(typed, _arguments.game(game))
        if isinstance(text, Position) and inner != text._inner:
            raise InputError(f"{text!r} is of another game; leave out `game`")
        return cls._wrap(inner)

    @classmethod
    def _wrap(cls, inner: _native.Position) -> "Self":
        position = object.__new__(cls)
        position._inner = inner
        return position

    @staticmethod
    def from_planes(
        planes: ArrayLike,
        game: str | None = None,
        *,
        jumps_left: int | None = None,
        side: Literal["white", "black"] = "white",
    ) -> "Position":
        """The position that has these `planes`, with this side to move.

        If a turn has several jumps, name the `game` and give the `jumps_left`.
        """
        if not isinstance(side, str) or side not in ("white", "black"):
            raise _arguments.refusal("`side`", '"white" or "black"', side)
        array = _planes.integers("planes", planes)
        encoding = _planes.encoding_of(array.shape, _arguments.game(game), many=False)
        [left] = _planes.as_bytes(_planes.jumps_left_of(jumps_left, encoding, 1))
        return Position._wrap(
            encoding.read(_planes.as_bytes(array), side == "white", left)
        )

    @property
    def game(self) -> str | None:
        """The `game` that its text must be read with. None for Knight Break."""
        return self._inner.game()

    @property
    def side(self) -> Literal["white", "black"]:
        """The side to move."""
        return "white" if self._inner.is_white() else "black"

    @property
    def jumps_left(self) -> int:
        """The moves that remain of this turn. In an ending it is always 1."""
        return self._inner.jumps_left()

    @property
    def calm(self) -> bool:
        """Whether neither side threatens to arrive. In an ending it is always true."""
        return self._inner.is_calm()

    @property
    def outcome(self) -> Literal["win", "draw", "loss"] | None:
        """How the game has ended for the side to move, or None while it goes on."""
        return self._inner.ending()

    def moves(self) -> list[str]:
        """The legal moves, such as "a1c2". A finished position has none."""
        return self._inner.moves()

    def play(self, move: str | SupportsIndex) -> "Position":
        """The position after a move, which is a text or an action."""
        if isinstance(move, str):
            return self._wrap(self._inner.play(_arguments.text("a move", move))[1])
        return self._wrap(self._act(move)[1])

    def action(self, move: str) -> int:
        """The action of a legal move: its column in `legal` and in a sample's masks."""
        self._encoding()
        text, _ = self._inner.play(_arguments.text("a move", move))
        return self._inner.actions()[self.moves().index(text)]

    def move(self, action: SupportsIndex) -> str:
        """The move of a legal action."""
        return self._act(action)[0]

    def _act(self, action: SupportsIndex) -> tuple[str, _native.Position]:
        most = self._encoding().actions() - 1
        return self._inner.act(_arguments.integer("an action", action, 0, most))

    @property
    def planes(self) -> NDArray[np.uint8]:
        """(2, ranks, files): the mover's knights, then the other's. Row 0 is its home."""
        shape = self._encoding().shape()
        return np.frombuffer(bytearray(self._inner.planes()), np.uint8).reshape(shape)

    @property
    def legal(self) -> NDArray[np.bool_]:
        """(actions,): which actions are legal moves."""
        mask = np.zeros(self._encoding().actions(), np.bool_)
        mask[self._inner.actions()] = True
        return mask

    def diagram(self) -> str:
        """The board, drawn for a terminal."""
        return self._inner.diagram()

    def _encoding(self) -> _native.Encoding:
        encoding = self._inner.encoding()
        if encoding is None:
            raise InputError(f"{self.game} has no planes or actions; use texts")
        return encoding

    def _repr_svg_(self) -> str:
        other = "black" if self.side == "white" else "white"
        caption = {
            None: f"{self.side} to move",
            "win": f"{self.side} has won",
            "loss": f"{other} has won",
            "draw": "drawn",
        }[self.outcome]
        if self.outcome is None and self.jumps_left > 1:
            caption += f", {self.jumps_left} jumps"
        return _drawing.svg(str(self), caption.capitalize())

    def __str__(self) -> str:
        return self._inner.text()

    def __repr__(self) -> str:
        game = f", game={self.game!r}" if self.game else ""
        return f"Position({str(self)!r}{game})"

    def __eq__(self, other: object) -> bool:
        return (
            self._inner == other._inner
            if isinstance(other, Position)
            else NotImplemented
        )

    def __lt__(self, other: "Position") -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return (str(self), self.game or "") < (str(other), other.game or "")

    def __hash__(self) -> int:
        return hash(self._inner)

    def __reduce__(self) -> tuple[type["Position"], tuple[str, str | None]]:
        return type(self), (str(self), self.game)
