"""Exact values of positions of Knight Break, Kubus Magikus and pawnless chess.

>>> import knightbreak as kb
>>> tb = kb.Tablebase("tables")
>>> result = tb.probe("nnnn/4/4/NNNN w")
>>> result.value, result.distance
('loss', 10)

`build` makes the tables, a `Tablebase` probes and samples them, and a `Position` can
be played on. `Boards` and `envs` are for programs that learn. All errors derive
from `Error`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import VERSION

__version__ = VERSION
__all__ = [
    "Analysis",
    "Boards",
    "Damaged",
    "Error",
    "Evaluation",
    "InputError",
    "Line",
    "MissingTable",
    "Notice",
    "Position",
    "Positions",
    "Progress",
    "Puzzle",
    "RatedMove",
    "ResourceError",
    "Result",
    "Sample",
    "Solution",
    "Tablebase",
    "build",
    "envs",
    "solve",
]

if TYPE_CHECKING:
    from . import envs
    from ._boards import Boards
    from ._building import build
    from ._errors import Damaged, Error, InputError, MissingTable, Notice, ResourceError
    from ._evaluation import Evaluation
    from ._position import Position
    from ._progress import Progress
    from ._results import Analysis, Line, Puzzle, RatedMove, Result
    from ._sample import Positions, Sample
    from ._solving import Solution, solve
    from ._tablebase import Tablebase
else:
    # The command starts here too. With numpy it would start slowly, and numpy would
    # count against its cap on memory, so each name is loaded when it is first used.
    _MODULES = "errors position progress results sample boards evaluation tablebase building solving"

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        if name == "envs":
            return import_module(".envs", __name__)
        modules = (import_module(f"._{it}", __name__) for it in _MODULES.split())
        found = next(getattr(it, name) for it in modules if hasattr(it, name))
        return globals().setdefault(name, found)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
