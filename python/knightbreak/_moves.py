"""The worth of each legal move of a sample, kept as lists until an array is asked for.

About one action in ten is legal, so the arrays would more than double a sample's memory.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Indices are made for so many rows at a time, which keeps them in the processor's cache.
ROWS_AT_ONCE = 1 << 12


@dataclass(frozen=True)
class Moves:
    """The moves of all rows, one row after another. `bounds` says where each starts."""

    bounds: NDArray[np.intp]
    actions: NDArray[np.int16]
    values: NDArray[np.int8]
    distances: NDArray[np.int16]

    def __getitem__(self, rows: Any) -> "Moves":
        starts, ends = self.bounds[:-1][rows], self.bounds[1:][rows]
        bounds = bounds_of(ends - starts)
        kept = np.repeat(starts - bounds[:-1], ends - starts) + np.arange(bounds[-1])
        return Moves(
            bounds, self.actions[kept], self.values[kept], self.distances[kept]
        )

    def for_each(self, column: NDArray[Any]) -> NDArray[Any]:
        """What a column of the rows holds for each of their moves."""
        return np.repeat(column, np.diff(self.bounds))

    def spread(self, cells: NDArray[Any], blank: int, actions: int) -> NDArray[Any]:
        """(rows, actions): a cell for each move, and `blank` where an action is not legal."""
        array = np.empty((len(self.bounds) - 1, actions), cells.dtype)
        for first in range(0, len(array), ROWS_AT_ONCE):
            part = array[first : first + ROWS_AT_ONCE].reshape(-1)
            bounds = self.bounds[first : first + ROWS_AT_ONCE + 1]
            moves = slice(bounds[0], bounds[-1])
            row_starts = np.repeat(np.arange(0, len(part), actions), np.diff(bounds))
            part.fill(blank)
            part[row_starts + self.actions[moves]] = cells[moves]
        return array


def bounds_of(counts: NDArray[Any]) -> NDArray[np.intp]:
    bounds = np.zeros(len(counts) + 1, np.intp)
    np.cumsum(counts, out=bounds[1:])
    return bounds
