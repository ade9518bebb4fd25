"""The `knightbreak` command, which `python -m knightbreak` runs too."""

import signal
import sys

from ._native import run_command


def main() -> None:
    """Runs the command that the process's arguments name, and exits with its code."""
    # Python's handler only sets a flag, which the command would never look at.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_command(["knightbreak", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
