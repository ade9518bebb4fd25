"""A sample's arrays, and gathering them from the native module's parts."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _native
from ._errors import InputError, ResourceError
from ._position import Position

Selection: TypeAlias = slice | Sequence[int] | NDArray[Any]

# A row's text, value, distance and jumps left take about this much while they are gathered.
PLAIN_ROW_BYTES = 160


class Positions(Sequence[Position]):
    """A sample's positions. It keeps their texts, and makes each one when it is asked.

    A slice, an array of indices or a mask gives another `Positions`.
    """

    __module__ = "knightbreak"

    def __init__(self, texts: NDArray[np.bytes_], game: str | None) -> None:
        self._texts, self._game = texts, game

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Position: ...
    @overload
    def __getitem__(self, index: Selection) -> "Positions": ...
    def __getitem__(self, index: Any) -> "Position | Positions":
        # A tuple names several axes, and would cut each array of a sample in another way.
        if isinstance(index, tuple):
            raise _arguments.refusal(
                "an index", "a number, a slice, a list of indices or a mask", index
            )
        chosen = self._texts[index]
        if isinstance(chosen, bytes):
            return Position(chosen.decode(), self._game)
        if chosen.ndim != 1:
            raise _arguments.refusal(
                "an index", "a number, a slice, indices or a mask", index
            )
        return Positions(chosen, self._game)

    def __iter__(self) -> Iterator[Position]:
        return (Position(text.decode(), self._game) for text in self._texts)

    def __len__(self) -> int:
        return len(self._texts)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Positions):
            return NotImplemented
        return self._game == other._game and np.array_equal(self._texts, other._texts)

    def __repr__(self) -> str:
        return f"<{len(self):,} positions>"


class Sample:
    """Positions with their values, a row for each. `Tablebase.sample` draws one.

    A slice, an array of indices or a mask gives a `Sample` of those rows.

    Attributes:
        game: The game that it was drawn from.
        positions: A sequence of `Position`s.
    """

    __module__ = "knightbreak"

    def __init__(
        self, game: str, positions: Positions, arrays: dict[str, NDArray[Any]]
    ) -> None:
        self.game, self.positions, self._arrays = game, positions, arrays

    @property
    def values(self) -> NDArray[np.int8]:
        """(n,): 1, 0 or -1 for a win, a draw or a loss of the side to move."""
        return self._array("values")

    @property
    def distances(self) -> NDArray[np.int16]:
        """(n,): the moves until the game is won, or -1 for a draw."""
        return self._array("distances")

    @property
    def jumps_left(self) -> NDArray[np.uint8]:
        """(n,): the moves that remain of the turn."""
        return self._array("jumps_left")

    @property
    def planes(self) -> NDArray[np.uint8]:
        """(n, 2, ranks, files): the mover's knights, then the other's. Row 0 is its home."""
        return self._array("planes")

    @property
    def legal(self) -> NDArray[np.bool_]:
        """(n, actions): the legal moves."""
        return self._array("legal")

    @property
    def best(self) -> NDArray[np.bool_]:
        """(n, actions): the moves that keep the win, draw or loss, at any distance."""
        return self._array("best")

    def _array(self, name: str) -> NDArray[Any]:
        if name not in self._arrays:
            raise InputError(f"{self.game} has no planes or actions; use `positions`")
        return self._arrays[name]

    def __getitem__(self, rows: Selection) -> "Sample":
        positions = self.positions[rows]
        if not isinstance(positions, Positions):
            raise _arguments.refusal("the rows", "a slice, indices or a mask", rows)
        arrays = {name: array[rows] for name, array in self._arrays.items()}
        return Sample(self.game, positions, arrays)

    def __len__(self) -> int:
        return len(self.positions)

    def __repr__(self) -> str:
        return f"<a sample of {len(self):,} positions of {self.game}>"


class Gatherer:
    """Joins the parts of a sample. Its buffers grow in place and become the arrays."""

    def __init__(self, game: str, size: int) -> None:
        self._game = game
        self._layout: dict[str, tuple[type[np.generic], tuple[int, ...]]] = {
            "values": (np.int8, ()),
            "distances": (np.int16, ()),
            "jumps_left": (np.uint8, ()),
        }
        if encoding := _native.Encoding.of_game(game):
            self._layout["planes"] = np.uint8, encoding.shape()
            self._layout["legal"] = self._layout["best"] = (
                np.bool_,
                (encoding.actions(),),
            )
        self._buffers = {name: bytearray() for name in self._layout}
        self._texts: list[NDArray[np.bytes_]] = []

        row_bytes = PLAIN_ROW_BYTES + sum(
            math.prod(shape) for _, shape in self._layout.values()
        )
        if size > (most := _native.default_memory() // row_bytes):
            raise ResourceError(
                f"the free memory holds about {most:,} positions of {game}, not {size:,}; "
                "lower `size`, or stream them with `knightbreak export`"
            )

    @property
    def has_masks(self) -> bool:
        return "best" in self._layout

    def take(self, rows: "_native.Rows") -> None:
        self._texts.append(np.array(rows["texts"].splitlines(), np.bytes_))
        for name, column in rows.items():
            if name in self._buffers and isinstance(column, bytes):
                self._buffers[name] += column

    def finish(self, read_with: str | None) -> Sample:
        arrays = {
            name: np.frombuffer(self._buffers[name], dtype).reshape(-1, *shape)
            for name, (dtype, shape) in self._layout.items()
        }
        return Sample(
            self._game, Positions(np.concatenate(self._texts), read_with), arrays
        )
