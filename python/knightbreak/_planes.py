"""Checks of arrays of planes and actions. Whether they are legal is the native part's job."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import InputError


def as_array(name: str, given: ArrayLike, row: int | None = None) -> NDArray[Any]:
    """An array, with no copy if it is one already."""
    try:
        return np.asarray(given)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{name} cannot be read as an array: {error}", row) from error


def integers(name: str, given: ArrayLike, row: int | None = None) -> NDArray[Any]:
    """An array of integers or booleans."""
    array = as_array(name, given, row)
    if array.dtype.kind not in "biu":
        raise InputError(
            f"{name} must hold integers, not {array.dtype}; convert with `.astype(numpy.uint8)`",
            row,
        )
    return array


def expect_alike(rows: list[Any]) -> None:
    """Finds the row that would keep a list of planes from being one array."""
    first = integers("planes", rows[0], 0).shape
    for row, planes in enumerate(rows):
        if (shape := integers("planes", planes, row).shape) != first:
            raise InputError(
                f"its planes have the shape {shape}, but row 0 has {first}", row
            )


def as_bytes(array: NDArray[Any]) -> bytes:
    """A copy, in which any number that no byte can hold is 255, and so still wrong."""
    if array.dtype.itemsize > 1:
        array = np.where((array < 0) | (array > 255), 255, array).astype(np.uint8)
    return array.tobytes()


def encoding_of(
    shape: tuple[int, ...], game: str | None, many: bool
) -> _native.Encoding:
    """The encoding of planes of this shape, which may be those of many positions."""
    if len(shape) != 3 + many or shape[-3] != 2:
        wanted = "(n, 2, ranks, files)" if many else "(2, ranks, files)"
        raise InputError(f"planes must have the shape {wanted}, not {shape}")
    if game is None:
        return _native.Encoding.of_size(*shape[-2:])
    encoding = _native.Encoding.of_game(game)
    if encoding is None:
        raise InputError(f"{game} has no planes; give its positions as texts")
    if encoding.shape() != shape[-3:]:
        raise InputError(
            f"the planes of {game} have the shape {encoding.shape()}, not {shape[-3:]}"
        )
    return encoding


def jumps_left_of(
    given: ArrayLike | None, encoding: _native.Encoding, rows: int
) -> NDArray[Any]:
    """The jumps left in each row. A guess would give wrong values, so there is none."""
    if given is None and encoding.jumps() > 1:
        raise InputError(
            "planes do not show the jumps left of a turn; give `jumps_left`"
        )
    array = integers("`jumps_left`", 1 if given is None else given)
    if array.shape not in [(), (rows,)]:
        raise InputError(
            f"`jumps_left` must be one number or have the shape ({rows},), not {array.shape}"
        )
    return np.broadcast_to(array, rows)


def actions(given: ArrayLike, rows: int) -> bytes:
    """An action for each row, as the bytes of 64-bit integers."""
    array = as_array("the actions", given)
    if array.dtype.kind not in "iu" or array.shape != (rows,):
        raise InputError(
            f"the actions must be integers of the shape ({rows},), "
            f"not {array.dtype} of {array.shape}"
        )
    return array.astype(np.int64, copy=False).tobytes()
