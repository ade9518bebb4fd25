"""Probing many positions: cutting the input into batches, and sharing them among threads."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native, _planes
from ._errors import InputError
from ._position import Position
from ._progress import Meter, Progress, is_done
from ._sample import Positions

# A longer batch shares more of a table's pages, and a shorter one ends sooner.
FEWEST_ROWS = 1 << 13
MOST_ROWS = 1 << 18

# How many rows there are, and a function that probes a slice of them.
Source: TypeAlias = tuple[int, Callable[[slice], dict[str, bytes]]]
Values: TypeAlias = tuple[NDArray[np.int8], NDArray[np.int16]]


def source(
    tables: _native.Tablebase,
    given: Any,
    game: str | None,
    jumps_left: ArrayLike | None,
) -> Source:
    """Tells planes from a sequence of texts and positions."""
    if hasattr(given, "__array__"):
        given = _planes.as_array("planes", given)
        is_text = given.dtype.kind in "SUT"
        if is_text and given.ndim != 1:
            raise InputError(
                f"an array of texts must have the shape (n,), not {given.shape}"
            )
        is_planes = not is_text and (given.ndim != 1 or given.dtype.kind != "O")
    elif isinstance(given, Positions):
        is_planes = False
    elif isinstance(given, Iterable) and not isinstance(
        given, str | bytes | set | frozenset | Mapping
    ):
        given = list(given)
        is_planes = bool(given) and (
            isinstance(given[0], list) or getattr(given[0], "ndim", 0) > 0
        )
    else:
        raise _arguments.refusal(
            "`positions`", "a sequence of positions or an array of planes", given
        )
    if is_planes:
        return _from_planes(tables, given, game, jumps_left)
    if jumps_left is not None:
        raise InputError(
            "`jumps_left` is for planes, since a position has its own; leave it out"
        )
    if isinstance(given, Positions) and game is None:
        texts, game = given._texts, given._game
        return len(texts), lambda rows: tables.probe_listed(
            [text.decode() for text in texts[rows].tolist()], game, rows.start
        )
    return _from_list(tables, list(given), game)


def _from_planes(
    tables: _native.Tablebase,
    given: ArrayLike,
    game: str | None,
    jumps_left: ArrayLike | None,
) -> Source:
    if isinstance(given, list):
        _planes.expect_alike(given)
    planes = _planes.integers("planes", given)
    encoding = _planes.encoding_of(planes.shape, game, many=True)
    left = _planes.jumps_left_of(jumps_left, encoding, len(planes))
    return len(planes), lambda rows: tables.probe_planes(
        encoding,
        _planes.as_bytes(planes[rows]),
        _planes.as_bytes(left[rows]),
        rows.start,
    )


def _from_list(tables: _native.Tablebase, given: list[Any], game: str | None) -> Source:
    def checked(row: int, item: Any) -> str | _native.Position:
        if isinstance(item, str):
            return item
        if isinstance(item, bytes):
            return item.decode(errors="replace")
        try:
            return (
                item._inner
                if isinstance(item, Position) and not game
                else Position(item, game)._inner
            )
        except InputError as error:
            in_row = InputError(str(error), row)
            in_row.code, in_row.fields = error.code, error.fields
            raise in_row from None

    def probe(rows: slice) -> dict[str, bytes]:
        items = [checked(row, item) for row, item in enumerate(given[rows], rows.start)]
        return tables.probe_listed(items, game, rows.start)

    return len(given), probe


def probe_all(source: Source, threads: int | None, meter: Meter) -> Values:
    """The values and distances. Batches are awaited in order, so errors are too."""
    count, probe = source
    values, distances = np.empty(count, np.int8), np.empty(count, np.int16)

    def fill(rows: slice) -> None:
        found = probe(rows)
        values[rows] = np.frombuffer(found["values"], np.int8)
        distances[rows] = np.frombuffer(found["distances"], np.int16)

    if count <= FEWEST_ROWS:
        fill(slice(0, count))
    else:
        threads = threads or _native.default_threads()
        rounds = -(-count // (threads * MOST_ROWS))
        step = max(FEWEST_ROWS, -(-count // (threads * rounds)))
        executor = ThreadPoolExecutor(threads, "knightbreak")
        try:
            firsts = range(0, count, step)
            batches = [
                executor.submit(fill, slice(first, first + step)) for first in firsts
            ]
            for first, batch in zip(firsts, batches, strict=True):
                done = False
                while not done:
                    meter.show(Progress("probing", first / count))
                    done = is_done(batch)
                batch.result()
            executor.shutdown()
        finally:
            # After a failure or Ctrl-C, the batches that have begun end by themselves.
            executor.shutdown(wait=False, cancel_futures=True)
    meter.show(Progress("probing", 1.0))
    return values, distances
