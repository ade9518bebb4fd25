"""A folder of tables."""

import json
import os
import warnings
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _batches, _native, _planes
from ._arguments import MOST_32, MOST_64, Folder, Range
from ._errors import InputError, Notice
from ._evaluation import Evaluation, Policy, evaluate
from ._position import Position
from ._progress import Meter, Shown, watched
from ._results import Analysis, Line, Puzzle, RatedMove, Result, Value
from ._sample import FEW, Gatherer, Sample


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

    def load(self, game: str, *, progress: Shown = True) -> None:
        """Unpacks a game's tables into this process's memory, for faster probes.

        It takes about a byte for each entry. A worker process has to load for itself.

        Raises:
            ResourceError: At once, if they would not fit the free memory.
        """
        watched(partial(self._tables.load, _arguments.text("`game`", game)), progress)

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
        return Analysis(position, *value, _rated(moves))

    def line(self, position: str | Position, game: str | None = None) -> Line:
        """Best play to the end of the game, or to the first repetition. See `probe`."""
        position = Position(position, game)
        value, moves, end = self._tables.line(position._inner)
        return Line(position, *value, _rated(moves), end)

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

    def analyse_many(
        self,
        planes: ArrayLike,
        game: str | None = None,
        *,
        jumps_left: ArrayLike | None = None,
    ) -> Sample:
        """A `Sample` of positions of your own, such as those of `Boards`, on one thread.

        The arguments are those of `probe_many` for planes. Planes have no colours, so its
        `positions` have White to move.
        """
        array, name = _planes.integers("planes", planes), _arguments.game(game)
        encoding = _planes.encoding_of(array.shape, name, many=True)
        left = _planes.jumps_left_of(jumps_left, encoding, len(array))
        _, ranks, files = encoding.shape()
        gatherer = Gatherer(name or f"{files}x{ranks}", len(array), encoding)
        for first in range(0, len(array), FEW):
            part, jumps = (
                _planes.as_bytes(it[first : first + FEW]) for it in (array, left)
            )
            gatherer.take(self._tables.analyse_planes(encoding, part, jumps, first))
        return gatherer.finish(None)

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
        gatherer = Gatherer(game, size, _native.Encoding.of_game(game))
        switches = {
            "balanced": balanced,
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

    def evaluate(
        self,
        policy: Policy,
        game: str | Sample,
        size: int = 1000,
        *,
        seed: int = 0,
        progress: Shown = True,
    ) -> Evaluation:
        """Plays a policy against best defence, from won and from drawn positions.

        The games end as those of `knightbreak audit` do. A win is spoilt by a move that
        throws it away, by a position that comes a third time, or by taking 100 turns more
        than best play. A draw is held after such a repetition, or 50 turns.

        Args:
            policy: `policy(planes, jumps_left, legal)` gives a legal action for each row
                of arrays like those of a `Sample`. The number of rows varies.
            game: A game of Knight Break that is built. Or a `Sample`, such as one that was
                held out from training, which then takes the place of `size` and `seed`.
            size: How many positions, if the game has so many. Half are drawn evenly from
                its calm wins, and half from its calm draws.
            seed: Another seed gives other positions.
            progress: As in `build`.

        Raises:
            InputError: If the policy gives an action that is not legal.
        """
        if not callable(policy):
            raise _arguments.refusal("`policy`", "a function", policy)
        if not isinstance(game, Sample):
            game = self._wins_and_draws(game, size, seed, progress)
        with closing(Meter(progress)) as meter:
            return evaluate(self._tables, policy, game, meter)

    def _wins_and_draws(self, game: str, size: int, seed: int, shown: Shown) -> Sample:
        """Each kind is drawn apart, since few calm positions are draws."""
        game = _arguments.text("`game`", game)
        size = _arguments.integer("`size`", size, 0, MOST_64)
        if (encoding := _native.Encoding.of_game(game)) is None:
            raise InputError(f"{game} has no planes; judge its players with `audit`")
        gatherer = Gatherer(game, size, encoding)
        for value, share in [("win", size - size // 2), ("draw", size // 2)]:
            request: _native.Request = {
                "game": game,
                "size": share,
                "seed": _arguments.integer("`seed`", seed, 0, MOST_64),
                "threads": None,
                "distance": None,
                "men": None,
                "switches": ["calm", value],
            }
            watched(partial(self._tables.sample, request, take=gatherer.take), shown)
        return gatherer.finish(None)

    def stats(
        self,
        game: str,
        *,
        scope: Literal["legal", "calm", "open", "reachable"] = "legal",
        threads: int | None = None,
        progress: Shown = True,
    ) -> dict[str, Any]:
        """A game's positions by value and distance: the JSON of `knightbreak stats`.

        Counts that take time are kept beside the tables, as the command keeps them.

        Args:
            game: A game that is built.
            scope: What to count, as with the command's flags of these names.
            threads: The default is one for each core.
            progress: As in `build`.
        """
        names = _arguments.text("`game`", game), _arguments.text("`scope`", scope)
        count = partial(self._tables.stats, *names, _arguments.threads(threads))
        return dict(json.loads(watched(count, progress)))

    def puzzles(
        self,
        game: str,
        turns: int,
        count: int = 9,
        *,
        seed: int = 0,
        quiet: bool = False,
        waiting: bool = False,
        men: Range | None = None,
        tries: Range | None = None,
        duals: Range | None = None,
        progress: Shown = True,
    ) -> list[Puzzle]:
        """The puzzles of `knightbreak puzzles`. If fewer exist, a `Notice` says so.

        Args:
            game: A game that is built.
            turns: The winner's turns, the last included.
            count: How many. No two are images of each other.
            seed: Another seed gives another set.
            quiet: Only those whose `Puzzle.quiet` is true.
            waiting: Likewise.
            men: Only so many men, given as `distance` is in `sample`.
            tries: Likewise, for the number of tries.
            duals: Likewise.
            progress: As in `build`.
        """
        wishes: _native.Wishes = {
            "game": _arguments.text("`game`", game),
            "turns": _arguments.integer("`turns`", turns, 1, MOST_32),
            "count": _arguments.integer("`count`", count, 1, MOST_32),
            "seed": _arguments.integer("`seed`", seed, 0, MOST_64),
            "quiet": _arguments.switch("`quiet`", quiet),
            "waiting": _arguments.switch("`waiting`", waiting),
            "men": _arguments.ends("`men`", men),
            "tries": _arguments.ends("`tries`", tries),
            "duals": _arguments.ends("`duals`", duals),
        }
        found = json.loads(watched(partial(self._tables.puzzles, wishes), progress))
        if len(found) < count:
            exist = f"only {len(found):,} of the {count:,} puzzles exist"
            warnings.warn(exist, Notice, stacklevel=2)
        return [
            Puzzle(**it | {"position": Position(it["position"], it["game"])})
            for it in found
        ]

    def __repr__(self) -> str:
        mapped = "" if self._mapped else ", mapped=False"
        return f"Tablebase({str(self._folder)!r}{mapped})"

    def __getstate__(self) -> dict[str, Any]:
        return {"tables": str(self._folder), "mapped": self._mapped}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Tablebase.__init__(self, **state)


def _rated(moves: "list[_native._Rated]") -> tuple[RatedMove, ...]:
    return tuple(
        RatedMove(move, *worth, Position._wrap(after)) for move, worth, after in moves
    )
