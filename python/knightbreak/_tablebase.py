"""A folder of tables."""

import os
import warnings
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _batches, _native
from ._arguments import MOST_64, Folder, Range
from ._errors import Notice
from ._position import Position
from ._progress import Meter, Shown, watched
from ._results import Analysis, RatedMove, Result, Value
from ._sample import Gatherer, Sample


class Tablebase:
    """A folder of tables, which are opened as they are needed.

    Threads may share one, and so may worker processes, forked or spawned: it pickles as
    its path. Every probe releases the interpreter's lock.

    Args:
        tables: The folder, which need not exist yet. The default is
            $KNIGHTBREAK_TABLES, or else "tables".
        mapped: Whether files are mapped, so that workers share one copy. Reading them
            is slower, but adds nothing to the resident memory of the process.
    """

    __module__ = "knightbreak"

    def __init__(self, tables: Folder = None, *, mapped: bool = True) -> None:
        self._folder = _arguments.folder(tables)
        self._mapped = _arguments.switch("`mapped`", mapped)
        self._open()

    def _open(self) -> None:
        self._opened = os.getpid(), _native.Tablebase(self._folder, self._mapped)

    @property
    def folder(self) -> Path:
        """The folder, as an absolute path."""
        return self._folder

    @property
    def _tables(self) -> _native.Tablebase:
        # A fork copies the locks that other threads hold, but not those threads.
        if self._opened[0] != os.getpid():
            self._open()
        return self._opened[1]

    def probe(self, position: str | Position, game: str | None = None) -> Result:
        """The exact value of a position. The text of an ending needs its `game`.

        Raises:
            MissingTable: If a table that the answer rests on has not been built.
            Damaged: If one fails its checks.
        """
        position = Position(position, game)
        return Result(position, *self._tables.probe(position._inner))

    def analyse(self, position: str | Position, game: str | None = None) -> Analysis:
        """The value of a position and of each of its moves, best first. See `probe`."""
        position = Position(position, game)
        value, moves = self._tables.analyse(position._inner)
        rated = (
            RatedMove(move, *worth, Position._wrap(after))
            for move, worth, after in moves
        )
        return Analysis(position, *value, tuple(rated))

    def probe_many(
        self,
        positions: Iterable[str | bytes | Position] | ArrayLike,
        game: str | None = None,
        *,
        jumps_left: ArrayLike | None = None,
        threads: int | None = None,
        progress: Shown = True,
    ) -> tuple[NDArray[np.int8], NDArray[np.int16]]:
        """The values and the distances of many positions.

        A value is 1, 0 or -1 for a win, a draw or a loss of the side to move. A draw has
        the distance -1.

        Args:
            positions: Texts and `Position`s, or planes: an array of integers or
                booleans, of the shape (n, 2, ranks, files).
            game: For texts, as in `probe`. Planes are taken to have one jump a turn,
                unless it names a game such as "4x4j2".
            jumps_left: For planes of such a game: one number, or one for each row.
            threads: The default is one for each core.
            progress: As in `build`.

        Raises:
            Error: That of a row which fails, with its number as `row`.
        """
        threads = _arguments.threads(threads)
        with closing(Meter(progress)) as meter:
            source = _batches.source(
                self._tables, positions, _arguments.game(game), jumps_left
            )
            return _batches.probe_all(source, threads, meter)

    def sample(
        self,
        game: str,
        size: int,
        *,
        seed: int = 0,
        balanced: bool = False,
        calm: bool = False,
        reachable: bool = False,
        value: Value | list[Value] | tuple[Value, ...] | set[Value] | None = None,
        distance: Range | None = None,
        keep_draws: bool = False,
        knights: Range | None = None,
        only_move: bool = False,
        only_capture: bool = False,
        zugzwang: bool = False,
        threads: int | None = None,
        progress: Shown = True,
    ) -> Sample:
        """Random positions with their values, none twice.

        They are those of `knightbreak export --sample` with the same flags, in the same
        order. If fewer pass the filters, a `Notice` says so.

        Args:
            game: A game that is built, such as "5x5r2" or "km1:KQvKR".
            size: How many positions.
            seed: Another seed gives another sample.
            balanced: Spread it over tables, values and distances. If not, every position
                is equally likely, and most are won in one move.
            calm: Only where neither side threatens to arrive.
            reachable: Only what play can reach from the start.
            value: Only these values: "win", "draw", "loss", or several.
            distance: Only these distances: 7, or both ends as in (5, 9) and (11, None),
                or a `range`, or a text such as "5..9". Draws have none.
            keep_draws: Let draws pass `distance` all the same.
            knights: Only so many knights a side, given as `distance` is.
            only_move: Only where a single move wins.
            only_capture: Only where a single move wins, and it is a capture.
            zugzwang: Only where the side to move would do better if it could pass.
            threads: The default is one for each core. The sample is the same.
            progress: As in `build`.

        Raises:
            InputError: At once, if the filters contradict each other.
            ResourceError: At once, if so many would not fit the free memory.
        """
        game = _arguments.text("`game`", game)
        size = _arguments.integer("`size`", size, 0, MOST_64)
        gatherer = Gatherer(game, size)
        switches = {
            "balanced": balanced,
            "best_moves": gatherer.has_masks,
            "calm": calm,
            "reachable": reachable,
            "keep_draws": keep_draws,
            "only_move": only_move,
            "only_capture": only_capture,
            "zugzwang": zugzwang,
        }
        request: _native.Request = {
            "game": game,
            "size": size,
            "seed": _arguments.integer("`seed`", seed, 0, MOST_64),
            "threads": _arguments.threads(threads),
            "distance": _arguments.ends("`distance`", distance),
            "men": _arguments.ends("`knights`", knights),
            "switches": [
                name
                for name, on in switches.items()
                if _arguments.switch(f"`{name}`", on)
            ]
            + _arguments.values(value),
        }
        draw = partial(self._tables.sample, request, take=gatherer.take)
        sample = gatherer.finish(watched(draw, progress))
        if len(sample) < size:
            found = f"only {len(sample):,} of the {size:,} positions could be found"
            warnings.warn(found, Notice, stacklevel=2)
        return sample

    def __repr__(self) -> str:
        mapped = "" if self._mapped else ", mapped=False"
        return f"Tablebase({str(self._folder)!r}{mapped})"

    def __getstate__(self) -> dict[str, Any]:
        return {"tables": str(self._folder), "mapped": self._mapped}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Tablebase.__init__(self, **state)
