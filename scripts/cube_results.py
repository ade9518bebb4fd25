#!/usr/bin/env python3
"""Builds and proves the endings of docs/cube-results.md, and regenerates its tables.

    scripts/cube_results.py target/release/knightbreak --tables /var/tmp/cube

What is found goes to docs/results.jsonl, ending by ending, so a run can be stopped at any time.
Endings that stand there as proved are passed over, and with --sample so are the sampled ones.
"""

import sys
from collections.abc import Callable
from functools import partial

from binary import Binary, Json
from pages import options, refill, table
from results import Solver, keep, read_records, sums

CHESS = ["chess:KQvK", "chess:KRvK", "chess:KBNvK", "chess:KQvKR", "chess:KRBvKR"]
OF_FIVE_MEN = 110
LONGEST_SHOWN = 4
# With fewer wins than this, a side wins only by a tactic that is already on the board.
OFTEN = 0.1
COUNTS = ("positions", "wins", "losses", "longest_win", "longest_win_example")


def endings_of(binary: Binary, game: str) -> list[str]:
    plan = binary.ask("build", game, "--dry-run")[0]
    return [one["name"].replace("-", ":") for one in plan["tables"]]


def solve(solver: Solver, game: str) -> Json:
    built = solver.binary.ask("build", game)[0]
    sides = {row["side"]: row for row in solver.binary.ask("stats", game)[0]["tables"]}
    return {
        "game": game,
        "value": None,
        **sums(built),
        "check": solver.check(game, built["tables"]),
        **{side: {key: sides[side][key] for key in COUNTS} for side in "wb"},
    }


def material(record: Json) -> str:
    return str(record["game"].partition(":")[2])


def men(record: Json) -> int:
    return len(material(record)) - 1


def recorded(subjects: list[str]) -> list[Json]:
    """A subject such as `km1:5` stands for the endings of exactly so many men."""
    return [
        one
        for game, one in read_records().items()
        if {game, f"{game.partition(':')[0]}:{men(one)}"} & set(subjects)
    ]


def won(row: Json) -> float:
    return float(row["wins"] / row["positions"])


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


def endings(records: list[Json]) -> str:
    """Those against a bare king first, and then the most often won."""
    records.sort(key=lambda one: (not material(one).endswith("vK"), -won(one["w"])))
    header = "Ending|White to move wins|Longest mate|Black to move loses|Black to move wins|Longest mate|Check"
    rows = (
        [f"`{one['game']}`", share(one["w"], "wins"), moves(one["w"])]
        + [share(one["b"], "losses"), share(one["b"], "wins"), moves(one["b"])]
        + [one["check"]]
        for one in records
    )
    return table(header, "lrrrrrl", rows)


def decisive(records: list[Json]) -> str:
    """The endings that either side often wins, and a count of the others."""
    often = [one for one in records if max(won(one["w"]), won(one["b"])) >= OFTEN]
    count = f"{len(records)} of the {OF_FIVE_MEN} endings are on record."
    rest = f"In those that are not listed, each side to move wins under {OFTEN:.0%}."
    return f"{count} {rest}\n\n{endings(often)}" if records else f"{count}\n"


def longest(records: list[Json]) -> str:
    """The longest mates with a position each, as a block that can be copied from."""
    rows = [(one["game"], one[side]) for one in records for side in "wb"]
    rows.sort(key=lambda it: -(it[1]["longest_win"] or 0))
    lines = (
        f"{game:<11} mate in {moves(row):>3}   {row['longest_win_example']}\n"
        for game, row in rows[:LONGEST_SHOWN]
    )
    return f"```text\n{''.join(lines)}```\n" if rows else ""


def main() -> int:
    parser = options(__doc__, binary=False)
    parser.add_argument("binary", nargs="?", help="without it, no ending is solved")
    parser.add_argument("--tables", default="tables", help="the folder of tables")
    parser.add_argument("--sample", type=int, help="check so many entries, not all")
    parser.add_argument("--only", nargs="+", default=["km1:5", "km2:5", *CHESS])
    args = parser.parse_args()
    solver = Solver(Binary(args.binary, args.tables), args.sample)
    enough = ["proved", "sampled"] if args.sample else ["proved"]
    for selection in args.only if args.binary and not args.check else ():
        for game in endings_of(solver.binary, selection):
            if read_records().get(game, {}).get("check") not in enough:
                keep(solve(solver, game))

    def fill(kind: Callable[[list[Json]], str], subjects: list[str]) -> str:
        return kind(recorded(subjects))

    kinds = {it.__name__: partial(fill, it) for it in (endings, decisive, longest)}
    return 0 if refill("cube-results.md", kinds, args.check) else 1


if __name__ == "__main__":
    sys.exit(main())
