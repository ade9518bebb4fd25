"""A sample's arrays, and gathering them from the native module's parts."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _native
from ._errors import InputError, ResourceError
from ._moves import Moves, bounds_of
from ._position import Position

Selection: TypeAlias = slice | Sequence[int] | NDArray[Any]

# A row's text takes about this much while it is gathered.
TEXT_BYTES = 160
# The list of its moves takes about this much for each square.
MOVE_BYTES_A_SQUARE = 6
# Asking for the free memory would take longer than gathering so many rows.
FEW = 4096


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

    A slice, an array of indices or a mask gives a `Sample` of those rows. `fastest`,
    `action_values` and `action_distances` are each made when they are first used.

    Attributes:
        game: The game that it was drawn from.
        positions: A sequence of `Position`s.
    """

    __module__ = "knightbreak"

    def __init__(
        self,
        game: str,
        positions: Positions,
        arrays: dict[str, NDArray[Any]],
        moves: Moves,
    ) -> None:
        self.game, self.positions, self._arrays = game, positions, arrays
        self._moves = moves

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

    @property
    def fastest(self) -> NDArray[np.bool_]:
        """(n, actions): the quickest wins, the draws or the longest defences."""
        return self._by_action("fastest", False, self._are_fastest)

    @property
    def action_values(self) -> NDArray[np.int8]:
        """(n, actions): 1, 0 or -1 for the player who makes the move, or -2 if illegal."""
        return self._by_action("action_values", -2, lambda: self._moves.values)

    @property
    def action_distances(self) -> NDArray[np.int16]:
        """(n, actions): distances with the move itself, or -1 if drawn or illegal."""
        return self._by_action("action_distances", -1, lambda: self._moves.distances)

    def _are_fastest(self) -> NDArray[Any]:
        moves = self._moves
        keeps: NDArray[np.bool_] = moves.values == moves.for_each(self.values)
        keeps &= moves.distances == moves.for_each(self.distances)
        return keeps

    def _by_action(
        self, name: str, blank: int, cells: Callable[[], NDArray[Any]]
    ) -> NDArray[Any]:
        if name not in self._arrays:
            actions = self.legal.shape[1]
            self._arrays[name] = self._moves.spread(cells(), blank, actions)
        return self._arrays[name]

    def _array(self, name: str) -> NDArray[Any]:
        if name not in self._arrays:
            raise InputError(f"{self.game} has no planes or actions; use `positions`")
        return self._arrays[name]

    def __getitem__(self, rows: Selection) -> "Sample":
        positions = self.positions[rows]
        if not isinstance(positions, Positions):
            raise _arguments.refusal("the rows", "a slice, indices or a mask", rows)
        arrays = {name: array[rows] for name, array in self._arrays.copy().items()}
        return Sample(self.game, positions, arrays, self._moves[rows])

    def __len__(self) -> int:
        return len(self.positions)

    def __repr__(self) -> str:
        return f"<a sample of {len(self):,} positions of {self.game}>"


class Gatherer:
    """Joins the parts of a sample. Its buffers grow in place and become the arrays."""

    def __init__(self, game: str, size: int, encoding: _native.Encoding | None) -> None:
        self._game = game
        self._layout: dict[str, tuple[type[np.generic], tuple[int, ...]]] = {
            "values": (np.int8, ()),
            "distances": (np.int16, ()),
            "jumps_left": (np.uint8, ()),
        }
        row_bytes = TEXT_BYTES
        if encoding:
            self._layout["planes"] = np.uint8, encoding.shape()
            self._layout["legal"] = self._layout["best"] = (
                np.bool_,
                (encoding.actions(),),
            )
            row_bytes += MOVE_BYTES_A_SQUARE * math.prod(encoding.shape()[1:])
        row_bytes += sum(math.prod(shape) for _, shape in self._layout.values())
        if size > FEW and size > (most := _native.default_memory() // row_bytes):
            raise ResourceError(
                f"the free memory holds about {most:,} positions of {game}, not {size:,}; "
                "lower `size`, or stream them with `knightbreak export`"
            )
        self._buffers: dict[str, bytearray] = defaultdict(bytearray)
        self._texts: list[NDArray[np.bytes_]] = [np.empty(0, "S1")]

    def take(self, rows: dict[str, bytes]) -> None:
        if count := len(rows["values"]):
            texts = rows.pop("texts")
            self._texts.append(np.frombuffer(texts, f"S{len(texts) // count}"))
            for name, column in rows.items():
                self._buffers[name] += column

    def finish(self, read_with: str | None) -> Sample:
        buffers = self._buffers
        arrays = {
            name: np.frombuffer(buffers[name], dtype).reshape(-1, *shape)
            for name, (dtype, shape) in self._layout.items()
        }
        moves = Moves(
            bounds_of(np.frombuffer(buffers["move_counts"], np.uint8)),
            np.frombuffer(buffers["move_actions"], np.int16),
            np.frombuffer(buffers["move_values"], np.int8),
            np.frombuffer(buffers["move_distances"], np.int16),
        )
        positions = Positions(np.concatenate(self._texts), read_with)
        return Sample(self._game, positions, arrays, moves)
