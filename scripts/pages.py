"""What the scripts that regenerate parts of the docs have in common.

Each such part stands between a comment like `<!-- 4x4 5x5 draws -->` and `<!-- end -->`. The
comment's last word names the kind of part, and the others are its subjects.
"""

import argparse
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

Kinds = Mapping[str, Callable[[list[str]], str]]

DOCS = Path(__file__).resolve().parent.parent / "docs"
PART = re.compile(r"(<!-- ([^\n]+) (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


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
