"""Many games of Knight Break, stepped at once."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native, _planes
from ._errors import InputError
from ._position import Position

MOST_BOARDS = 1 << 24


class Boards:
    """Games that are stepped together, one jump each. They need no table.

    Each array has a row for each board and is new, so it may be kept. The side to move
    jumps again until its turn is over. The rules allow endless play, so reset a board
    that has gone on for too long.

    >>> boards = Boards("4x4", 1024)
    >>> won, done = boards.step(boards.legal.argmax(axis=1))
    >>> boards.reset(done)

    Args:
        game: A game of Knight Break, or a position for all to start from.
        n: How many boards, up to 16,777,216.
    """

    __module__ = "knightbreak"

    def __init__(self, game: str | Position, n: int) -> None:
        count = _arguments.integer("`n`", n, 1, MOST_BOARDS)
        self._inner = _native.Boards([Position(game)._inner], count)

    @staticmethod
    def from_positions(positions: Iterable[str | Position]) -> "Boards":
        """A board for each of some positions of one game, such as a sample's."""
        if isinstance(positions, str) or not np.iterable(positions):
            raise _arguments.refusal("`positions`", "a sequence of them", positions)
        starts = [Position(position)._inner for position in positions]
        return Boards._wrap(_native.Boards(starts, 1))

    @staticmethod
    def _wrap(inner: _native.Boards) -> "Boards":
        boards = object.__new__(Boards)
        boards._inner = inner
        return boards

    @property
    def planes(self) -> NDArray[np.uint8]:
        """(n, 2, ranks, files): the mover's knights, then the other's. Row 0 is its home."""
        shape = self._inner.encoding().shape()
        return np.frombuffer(self._inner.planes(), np.uint8).reshape(-1, *shape)

    @property
    def jumps_left(self) -> NDArray[np.uint8]:
        """(n,): the jumps that remain of the turn."""
        return np.frombuffer(self._inner.jumps_left(), np.uint8)

    @property
    def legal(self) -> NDArray[np.bool_]:
        """(n, actions): the legal jumps. A finished game has none."""
        return np.frombuffer(self._inner.legal(), np.bool_).reshape(len(self), -1)

    @property
    def white_to_move(self) -> NDArray[np.bool_]:
        """(n,): whose turn it is."""
        return np.frombuffer(self._inner.white_to_move(), np.bool_)

    @property
    def done(self) -> NDArray[np.bool_]:
        """(n,): whether the game is over."""
        return np.frombuffer(self._inner.done(), np.bool_)

    @property
    def positions(self) -> list[Position]:
        """Where each game stands."""
        return [Position._wrap(inner) for inner in self._inner.positions()]

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Makes a jump on each board. A finished one stays as it is, whatever its action.

        Returns:
            `won`, which marks the jumps that won for the player who made them, and
            `done`. No jump loses at once, so any other end is a draw.

        Raises:
            InputError: With the `row` of an action that is not legal. No board changes.
        """
        won, done = self._inner.step(_planes.actions(actions, len(self)))
        return np.frombuffer(won, np.bool_), np.frombuffer(done, np.bool_)

    def reset(self, mask: ArrayLike | None = None) -> None:
        """Puts the boards that a mask of (n,) booleans marks, or all, back to their starts."""
        marks = _planes.as_array("`mask`", [True] * len(self) if mask is None else mask)
        if marks.dtype != np.bool_ or marks.shape != (len(self),):
            raise InputError(
                f"`mask` must be booleans of the shape ({len(self)},), "
                f"not {marks.dtype} of {marks.shape}"
            )
        self._inner.reset(marks.tobytes())

    def __len__(self) -> int:
        return len(self._inner)

    def __repr__(self) -> str:
        return f"<{len(self):,} boards>"

    def __getstate__(self) -> dict[str, Any]:
        starts = [Position._wrap(inner) for inner in self._inner.starts()]
        return {"starts": starts, "positions": self.positions}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._inner = Boards.from_positions(state["starts"])._inner
        self._inner.set_up([position._inner for position in state["positions"]])
