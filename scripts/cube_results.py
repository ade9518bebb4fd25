#!/usr/bin/env python3
"""Regenerates the tables of docs/cube-results.md, building and proving the endings first.

scripts/cube_results.py target/release/knightbreak --tables /var/tmp/cube
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from binary import Binary, Json
from pages import options, refill, table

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


@cache
def solved(binary: Binary, game: str, prove: bool) -> list[Ending]:
    binary.ask("build", game)
    if prove:
        binary.ask("verify", game)
    rows = binary.ask("stats", game)[0]["tables"]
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


def main() -> int:
    parser = options(__doc__)
    parser.add_argument("--no-verify", action="store_true", help="skip the proofs")
    args = parser.parse_args()
    binary = Binary(args.binary, args.tables)

    def fill(kind: Callable[[list[Ending]], str], games: list[str]) -> str:
        prove = not args.no_verify
        return kind([one for game in games for one in solved(binary, game, prove)])

    kinds = {kind.__name__: partial(fill, kind) for kind in (mates, fights, longest)}
    return 0 if refill("cube-results.md", kinds, args.check) else 1


if __name__ == "__main__":
    sys.exit(main())
