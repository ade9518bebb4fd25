"""Long calls. They work on other threads, while the caller's shows how far they are.

Python hears Ctrl-C only between steps of its own, so the caller must not be the one
that is busy in native code.
"""

import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from . import _arguments, _native
from ._errors import Notice, reworded

T = TypeVar("T")

TICK_SECONDS = 0.1
QUIET_SECONDS = 1.0
LOG_SECONDS = 30.0


@dataclass(frozen=True)
class Progress:
    """How far a long call has got. It prints as one line.

    Attributes:
        stage: What is being done, in words that may change.
        fraction: How much of the stage is done, from 0 to 1, or None if unknown.
        detail: Where the stage has got to. It may be empty.
    """

    __module__ = "knightbreak"
    stage: str
    fraction: float | None
    detail: str = ""

    def __str__(self) -> str:
        percent = "" if self.fraction is None else f"{self.fraction:.0%}"
        return " ".join(filter(None, [self.stage, percent, self.detail]))


Shown: TypeAlias = bool | Callable[[Progress], object] | None


class Meter:
    """Shows progress as the argument `progress` asks, until it is closed."""

    def __init__(self, shown: Shown) -> None:
        if not (shown is None or isinstance(shown, bool) or callable(shown)):
            raise _arguments.refusal("`progress`", "True, False or a function", shown)
        self._shown = shown if sys.stderr or callable(shown) else False
        self._in_place = self._shown is True and (
            sys.stderr.isatty() or "ipykernel" in sys.modules
        )
        self._due = time.monotonic() + (
            QUIET_SECONDS if self._in_place else LOG_SECONDS
        )
        self._width = 0

    def show(self, progress: Progress) -> None:
        if callable(self._shown):
            self._shown(progress)
        elif self._shown and time.monotonic() >= self._due:
            line = str(progress)
            if self._in_place:
                # A line that wraps cannot be written over.
                line = line[:79].ljust(self._width)
                self._width = len(line)
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
            else:
                self._due = time.monotonic() + LOG_SECONDS
                print(line, file=sys.stderr, flush=True)

    def close(self) -> None:
        """Wipes the line. A later `show` writes it again."""
        if self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)
            self._width = 0


def is_done(future: Future[Any]) -> bool:
    """Waits for a moment at most."""
    return bool(wait([future], TICK_SECONDS).done)


def watched(work: Callable[[_native.Watch], T], shown: Shown, warns: bool = True) -> T:
    """Does native work for a public function. Any exception here stops it, and waits.

    Its notices become warnings, unless they only tell how far it has got.
    """
    watch = _native.Watch()
    with (
        closing(Meter(shown)) as meter,
        ThreadPoolExecutor(1, "knightbreak") as executor,
    ):
        try:
            future, done = executor.submit(work, watch), False
            while not done:
                done = is_done(future)
                for notice in watch.take_notices() if warns else []:
                    meter.close()
                    warnings.warn(reworded(notice), Notice, stacklevel=3)
                if (progress := Progress(*watch.look())).stage:
                    meter.show(progress)
            return future.result()
        finally:
            watch.stop()
