#!/usr/bin/env python3
"""Regenerates the tables of docs/cube-results.md, building and proving the endings first.

    scripts/cube_results.py target/release/knightbreak --tables /var/tmp/cube

Each table stands between a comment such as `<!-- km1:4 mates -->` and `<!-- end -->`. The comment
names the games and the kind of table, so the page alone says what is built. With --check the page is
left as it is, and the exit code is 1 if it is out of date.
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

PAGE = Path(__file__).resolve().parent.parent / "docs" / "cube-results.md"
BLOCK = re.compile(r"(<!-- ([^\n]+) (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
LONGEST_SHOWN = 6


@dataclass(frozen=True)
class Ending:
    """The rows of `stats` for White to move and for Black to move."""

    game: str
    white: Json
    black: Json

    @property
    def material(self) -> str:
        return str(self.white["material"])

    @property
    def longest(self) -> Json:
        """The row of the side that has the longest win."""
        return max(self.white, self.black, key=lambda row: row["longest_win"] or 0)


@dataclass(frozen=True)
class Binary:
    command: list[str]

    def run(self, *args: str) -> str:
        command = [*self.command, "--json", *args]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"`{' '.join(command)}` failed with exit code {done.returncode}")
        return done.stdout

    def endings(self, game: str) -> list[Ending]:
        rows = json.loads(self.run("stats", game))["tables"]
        sides = {(row["material"], row["side"]): row for row in rows}
        return [
            Ending(game.split(":")[0], row, sides[material, "b"])
            for (material, side), row in sides.items()
            if side == "w"
        ]


def share(row: Json, outcome: str) -> str:
    """A percentage that reads 0 or 100 only if it is exactly that."""
    if row[outcome] in (0, row["positions"]):
        return "100%" if row[outcome] else "0"
    percent = 100 * row[outcome] / row["positions"]
    if percent < 0.01:
        return "<0.01%"
    return ">99.99%" if percent > 99.99 else f"{percent:.2f}%"


def moves(row: Json) -> str:
    """The longest win in the winner's own moves."""
    return str((row["longest_win"] + 1) // 2) if row["longest_win"] else "-"


def table(header: str, alignment: str, rows: Iterable[list[str]]) -> str:
    rule = [{"l": "---", "r": "---:"}[letter] for letter in alignment]
    lines = [header.split("|"), rule, *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def cells(ending: Ending) -> list[str]:
    white, black = ending.white, ending.black
    return [share(white, "wins"), moves(white), share(black, "losses")]


def mates(endings: list[Ending]) -> str:
    """Endings against a bare king, the most often won first."""
    bare = [
        one for one in endings if one.material.endswith("vK") and one.material != "KvK"
    ]
    bare.sort(key=lambda one: -one.white["wins"] / one.white["positions"])
    header = "Ending|White to move wins|Longest mate|Black to move loses"
    return table(
        header, "lrrr", ([f"`{one.game}:{one.material}`", *cells(one)] for one in bare)
    )


def fights(endings: list[Ending]) -> str:
    """Endings in which Black has a man besides the king."""
    header = "Ending|White to move wins|Longest mate|Black to move loses|Black to move wins|Longest mate"
    rows = (
        [
            f"`{one.game}:{one.material}`",
            *cells(one),
            share(one.black, "wins"),
            moves(one.black),
        ]
        for one in endings
        if not one.material.endswith("vK")
    )
    return table(header, "lrrrrr", rows)


def longest(endings: list[Ending]) -> str:
    """The longest mates with a position each, as a block that can be copied from."""
    won = [one for one in endings if one.longest["longest_win"]]
    won.sort(key=lambda one: -one.longest["longest_win"])
    lines = (
        f"{one.game + ':' + one.material:<13} mate in {moves(one.longest):>2}"
        f"   {one.longest['longest_win_example']}\n"
        for one in won[:LONGEST_SHOWN]
    )
    return f"```text\n{''.join(lines)}```\n"


KINDS: dict[str, Callable[[list[Ending]], str]] = {
    "mates": mates,
    "fights": fights,
    "longest": longest,
}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", help="the knightbreak program")
    parser.add_argument("--tables", help="the folder of tables")
    parser.add_argument("--check", action="store_true", help="only compare the page")
    parser.add_argument("--no-verify", action="store_true", help="skip the proofs")
    args = parser.parse_args()
    binary = Binary([args.binary, *(["--tables", args.tables] if args.tables else [])])

    page = PAGE.read_text(encoding="utf-8")
    games = dict.fromkeys(
        game for block in BLOCK.finditer(page) for game in block[2].split()
    )
    binary.run("build", *games)
    for game in () if args.no_verify else games:
        binary.run("verify", game)

    def fill(block: re.Match[str]) -> str:
        endings = [one for game in block[2].split() for one in binary.endings(game)]
        return block[1] + KINDS[block[3]](endings) + block[4]

    fresh = BLOCK.sub(fill, page)
    if not args.check:
        PAGE.write_text(fresh, encoding="utf-8")
    elif fresh != page:
        print(f"{PAGE} is out of date; run this without --check", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
