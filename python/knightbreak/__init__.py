"""Exact values of positions of Knight Break, Kubus Magikus and pawnless chess.

>>> import knightbreak as kb
>>> tb = kb.Tablebase("tables")
>>> result = tb.probe("nnnn/4/4/NNNN w")
>>> result.value, result.distance
('loss', 10)

`build` makes the tables, a `Tablebase` probes and samples them, and a `Position` can
be played on. All errors derive from `Error`.
"""

from typing import TYPE_CHECKING

from ._native import VERSION

__version__ = VERSION
__all__ = [
    "Analysis",
    "Damaged",
    "Error",
    "InputError",
    "MissingTable",
    "Notice",
    "Position",
    "Positions",
    "Progress",
    "RatedMove",
    "ResourceError",
    "Result",
    "Sample",
    "Tablebase",
    "build",
]

if TYPE_CHECKING:
    from ._building import build
    from ._errors import Damaged, Error, InputError, MissingTable, Notice, ResourceError
    from ._position import Position
    from ._progress import Progress
    from ._results import Analysis, RatedMove, Result
    from ._sample import Positions, Sample
    from ._tablebase import Tablebase
else:
    # The command starts here too. With numpy it would start slowly, and numpy would
    # count against its cap on memory, so each name is loaded when it is first used.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import (
            _building,
            _errors,
            _position,
            _progress,
            _results,
            _sample,
            _tablebase,
        )

        modules = (
            _building,
            _errors,
            _position,
            _progress,
            _results,
            _sample,
            _tablebase,
        )
        found = next(getattr(it, name) for it in modules if hasattr(it, name))
        return globals().setdefault(name, found)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
