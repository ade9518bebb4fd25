"""What the scripts that regenerate parts of the docs have in common.

Each such part stands between a comment like `<!-- 4x4 5x5 draws -->` and `<!-- end -->`. The
comment's last word names the kind of part, and the others are its subjects.
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Kinds = Mapping[str, Callable[[list[str]], str]]

DOCS = Path(__file__).resolve().parent.parent / "docs"
PART = re.compile(r"(<!-- ([^\n]+) (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


@dataclass(frozen=True)
class Binary:
    path: str
    tables: str

    def lines(self, *args: str) -> Iterator[str]:
        """The lines of JSON that a command prints. A failure ends the script."""
        command = [self.path, "--tables", self.tables, "--json", *args]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as running:
            yield from running.stdout or ()
        if running.returncode != 0:
            sys.exit(
                f"`{' '.join(command)}` failed with exit code {running.returncode}"
            )

    def ask(self, *args: str) -> list[Json]:
        return [json.loads(line) for line in self.lines(*args)]


def options(usage: str | None, *, binary: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=usage, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    if binary:
        parser.add_argument("binary", help="the knightbreak program")
        parser.add_argument("--tables", default="tables", help="the folder of tables")
    parser.add_argument(
        "--check",
        action="store_true",
        help="change nothing; exit with 1 if out of date",
    )
    return parser


def table(header: str, alignment: str, rows: Iterable[list[str]]) -> str:
    rule = [{"l": "---", "r": "---:"}[letter] for letter in alignment]
    lines = [header.split("|"), rule, *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def refill(name: str, kinds: Kinds, check: bool) -> bool:
    """Regenerates a page's parts of these kinds. False means that the check has failed."""

    def fill(part: re.Match[str]) -> str:
        if part[3] not in kinds:
            return part[0]
        return part[1] + kinds[part[3]](part[2].split()) + part[4]

    page = DOCS / name
    stale = page.read_text(encoding="utf-8")
    fresh = PART.sub(fill, stale)
    if not check:
        page.write_text(fresh, encoding="utf-8")
    elif fresh != stale:
        print(f"{page} is out of date; run this without --check", file=sys.stderr)
    return not check or fresh == stale
