"""Building tables."""

from . import _arguments, _native
from ._arguments import Folder
from ._progress import Shown, watched
from ._tablebase import Tablebase


def build(
    game: str,
    tables: Folder = None,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Shown = True,
) -> Tablebase:
    """Builds a game's tables and all that they rest on, and opens their folder.

    Tables that are there already are skipped. Ctrl-C saves the work, and the same call
    goes on from there.

    Args:
        game: A name such as "5x5r2", "4x6j3", "km1:KQvKR" or "km2:4".
        tables: The folder. The default is $KNIGHTBREAK_TABLES, or else "tables".
        threads: The default is one for each core.
        memory: A cap on the whole process, with what it holds already, in bytes or as in
            "512M". Work that does not fit goes to disk. By default the build may add 80%
            of what is free.
        progress: True shows it on standard error once the call is slow, and False does
            not. A function is given a `Progress` some ten times a second, and an
            exception that it raises stops the work.

    Raises:
        ResourceError: At once, if the work cannot fit the memory or the disk.
    """
    name, folder = _arguments.text("`game`", game), _arguments.folder(tables)
    means = _arguments.threads(threads), _arguments.memory(memory)
    watched(lambda watch: _native.build(name, folder, *means, watch), progress)
    return Tablebase(folder)
