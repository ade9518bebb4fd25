"""Checks of arguments. Each gives what the native module takes, or an `InputError`."""

import operator
import os
import reprlib
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._errors import InputError, ResourceError

Folder: TypeAlias = str | os.PathLike[str] | None
Range: TypeAlias = int | tuple[int | None, int | None] | range | str

MOST_32 = 2**32 - 1
MOST_64 = 2**64 - 1


def refusal(
    name: str, wanted: str, given: object, row: int | None = None
) -> InputError:
    """Says what an argument should have been."""
    # Python refuses to print the longest integers.
    is_huge = isinstance(given, int) and given.bit_length() > 128
    shown = "so long a number" if is_huge else reprlib.repr(given)
    return InputError(f"{name} must be {wanted}, not {shown}", row)


def text(name: str, given: object) -> str:
    if not isinstance(given, str):
        raise refusal(name, "a text", given)
    return given.encode(errors="replace").decode()


def game(given: object) -> str | None:
    return None if given is None else text("`game`", given)


def integer(name: str, given: Any, least: int, most: int) -> int:
    try:
        if not isinstance(given, bool) and least <= operator.index(given) <= most:
            return operator.index(given)
    except TypeError:
        pass
    raise refusal(name, f"a whole number from {least} to {most}", given)


def number(name: str, given: object, least: float, most: float) -> float:
    if (
        isinstance(given, int | float | np.integer | np.floating)
        and least <= given <= most
    ):
        return float(given)
    raise refusal(name, f"a number from {least:g} to {most:g}", given)


def switch(name: str, given: object) -> bool:
    if not isinstance(given, int | np.bool_):
        raise refusal(name, "True or False", given)
    return bool(given)


def threads(given: object) -> int | None:
    return (
        None if given is None else integer("`threads`", given, 1, _native.MOST_THREADS)
    )


def memory(given: object) -> int | None:
    if isinstance(given, str):
        return _native.read_size(text("`memory`", given))
    return None if given is None else integer("`memory`", given, 0, MOST_64)


def ends(name: str, given: object) -> tuple[int, int] | None:
    """The first and the last number of a `Range`."""
    match given:
        case None:
            return None
        case str():
            return _native.read_range(text(name, given))
        case range(step=1):
            least, most = given.start, given.stop - 1
        case tuple([first, last]):
            least, most = (
                0 if first is None else first,
                MOST_32 if last is None else last,
            )
        case _ if hasattr(given, "__index__"):
            least = most = integer(name, given, 0, MOST_32)
        case _:
            raise refusal(
                name, "a number, or both ends as in (5, 9) or (11, None)", given
            )
    name = f"each end of {name}"
    return integer(name, least, 0, MOST_32), integer(name, most, 0, MOST_32)


def values(given: Any) -> list[str]:
    if given is None:
        return []
    is_several = isinstance(given, list | tuple | set | frozenset)
    names = list(given) if is_several else [given]
    if not names or not all(
        isinstance(it, str) and it in ("win", "draw", "loss") for it in names
    ):
        raise refusal("`value`", '"win", "draw", "loss" or a list of them', given)
    return names


def folder(given: Folder) -> Path:
    """An absolute path, which holds in a worker and after a change of directory."""
    try:
        path = _native.default_folder() if given is None else Path(given)
        if b"\0" not in os.fsencode(path):
            return path.absolute()
    except (TypeError, UnicodeError):
        pass
    except OSError as error:
        raise ResourceError(
            f"cannot find the current folder: {error}; give a whole path"
        ) from error
    raise refusal("`tables`", "the path of a folder", given)
