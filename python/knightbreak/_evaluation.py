"""Judging a policy by the tables: its first move in each position, and the game from there."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _planes
from ._boards import Boards
from ._progress import Meter, Progress
from ._sample import Sample

Mask: TypeAlias = NDArray[np.bool_]
Policy: TypeAlias = Callable[[NDArray[np.uint8], NDArray[np.uint8], Mask], ArrayLike]

# The policy gets at most so many rows at a time.
GAMES_AT_ONCE = 1024


@dataclass(frozen=True, eq=False)
class Evaluation:
    """How a policy does. A share of no positions is NaN.

    Attributes:
        mistake_rate: How often its move throws the value away, among the positions
            where some move does.
        converted: The share of won positions that it wins against best defence.
        held: The share of drawn positions that it does not lose.
        sample: The positions. Each is won or drawn.
        mistakes: For each of them, whether its move threw the value away.
        kept: For each of them, whether it won what was won, or held what was drawn.
    """

    __module__ = "knightbreak"
    mistake_rate: float
    converted: float
    held: float
    sample: Sample = field(repr=False)
    mistakes: Mask = field(repr=False)
    kept: Mask = field(repr=False)


def evaluate(
    tables: _native.Tablebase, policy: Policy, sample: Sample, meter: Meter
) -> Evaluation:
    """Plays out a sample's won and drawn positions, many side by side."""
    sample = sample[(sample.values >= 0) & sample.legal.any(axis=1)]
    mistakes, kept = np.zeros((2, len(sample)), np.bool_)
    for first in range(0, len(sample), GAMES_AT_ONCE):
        rows = slice(first, first + GAMES_AT_ONCE)
        games = tables.playouts([it._inner for it in sample.positions[rows]])
        while (waiting := games.waiting()) is not None:
            meter.show(Progress("playing games out", first / len(sample)))
            boards = Boards._wrap(waiting)
            actions = policy(boards.planes, boards.jumps_left, boards.legal)
            games.play(_planes.actions(actions, len(boards)))
        mistakes[rows], kept[rows] = zip(*games.results(), strict=True)
    meter.show(Progress("playing games out", 1.0))

    can_err = (sample.legal != sample.best).any(axis=1)
    return Evaluation(
        _share(mistakes[can_err]),
        _share(kept[sample.values == 1]),
        _share(kept[sample.values == 0]),
        sample,
        mistakes,
        kept,
    )


def _share(marks: Mask) -> float:
    return float(marks.mean()) if len(marks) else math.nan
