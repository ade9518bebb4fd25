"""The exceptions, and the command's messages in Python's words."""

import json
import re
from typing import Any


class Error(Exception):
    """Any error of this package. Its message names the cause and the mend.

    Attributes:
        code: A name for the cause, as in the command's JSON. No release changes it.
        fields: The facts that the message is made from.
        row: The row of the input that it is about, from 0, or else None.
    """

    __module__ = "knightbreak"
    code: str

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message if row is None else f"row {row}: {message}")
        self.fields: dict[str, Any] = {}
        self.row = row


class InputError(Error, ValueError):
    """A game, position, move, array or option that is malformed or impossible."""

    __module__ = "knightbreak"
    code = "bad_input"


class MissingTable(Error):
    """A table has not been built. `build(error.fields["game"])` makes it."""

    __module__ = "knightbreak"
    code = "missing_table"


class Damaged(Error):
    """The file at `fields["path"]` fails its checks. Other tables still work."""

    __module__ = "knightbreak"
    code = "damaged"


class ResourceError(Error):
    """There is too little memory or disk, or the system refused to use a file."""

    __module__ = "knightbreak"
    code = "resources"


class Notice(UserWarning):
    """Something to know of work that went on, such as a sample that came out short."""

    __module__ = "knightbreak"


_KINDS: dict[str, type[Error]] = {
    "missing_table": MissingTable,
    "damaged": Damaged,
    "resources": ResourceError,
    "io": ResourceError,
    "interrupted": Error,
}


def from_json(text: str, row: int | None) -> Error:
    """The exception for an error of the native module."""
    data = json.loads(text)
    error = _KINDS.get(data["code"], InputError)(reworded(data["error"]), row)
    error.code, error.fields = data["code"], data["fields"]
    return error


def reworded(message: str) -> str:
    """A message with the command's flags written as the arguments that they are here."""
    for flag, argument in [
        (r"; leave out --sample to walk through all", ""),
        (r"(?<= )--sample\b", "`size`"),
        (r"(?<= )--keep-draws\b", "`keep_draws=True`"),
        (r", or give a `--checkpoint` that is longer than the build", ""),
        (r"`--(game|memory) (\w+)`", r'`\1="\2"`'),
        (
            r"(?<= )`?--(game|distance|value|knights|reachable|threads|memory|turns|count|men|tries|duals)\b`?",
            r"`\1`",
        ),
        (r"--(open|calm) counts", r'`scope="\1"` counts'),
        (r"leave out --open", "give another `scope`"),
        (r"^note: ", ""),
    ]:
        message = re.sub(flag, argument, message)
    return message
