#!/usr/bin/env python3
"""Builds and proves the games of docs/results.md, and regenerates its tables.

    scripts/results.py target/release/knightbreak --tables /var/tmp/results

What is found goes to docs/results.jsonl, game by game, so a run can be stopped at any time. Games that
stand there as proved are passed over, unless --again is given. `build --dry-run` tells what each
takes.
"""

import json
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from binary import Binary, Json
from pages import DOCS, options, refill, table

RECORDS = DOCS / "results.jsonl"
WIDTHS = range(3, 9)
HEIGHTS = range(4, 9)
# By the jumps of a turn: every board of up to so many squares is solved.
MOST_SQUARES = {"j1": 30, "j2": 25, "j3": 25}
BEYOND = ["8x4", "8x4r2", "7x5", "6x6", "8x8k4"]
RECORD_BOARDS = ["4x8", "5x7", "5x8", "8x5", "6x7", "7x6", "8x8k4j3", "5x6r3j3"]
# These are on record by their tables of open starts.
BY_TURNS = ["6x5r2j3", "7x5r2j3", "8x5r2j3", "5x6r2j3", "4x7r3j3", "6x6r3j3"]
LISTED = {"turns": BY_TURNS, "records": RECORD_BOARDS, "beyond": BEYOND}
GROUPS = [*LISTED, *MOST_SQUARES]


def games(*groups: str) -> list[str]:
    """Those that are listed, and all with the turn of `j1`, `j2` or `j3`, by the size of the board."""
    boards = sorted((w * h, w, h) for w in WIDTHS for h in HEIGHTS)
    return [game for group in groups for game in LISTED.get(group, [])] + [
        f"{width}x{height}r{ranks}{group}".replace("r1", "").replace("j1", "")
        for group in groups
        for squares, width, height in boards
        if squares <= MOST_SQUARES.get(group, 0)
        for ranks in range(1, height // 2 + 1)
    ]


def recorded_method(binary: Binary, game: str) -> str:
    """The quickest `--method` that makes the kind of table that is on record."""
    if game in BY_TURNS:
        return "turns"
    if "j" not in game:
        return "auto"
    plan = binary.ask("build", game, "--dry-run", "--method", "counters")[0]
    largest = max(plan["tables"], key=lambda one: int(one["entries"]))
    return str(min(largest["methods"], key=lambda one: one["core_seconds"])["method"])


def sums(built: Json) -> Json:
    tables = built["tables"]
    sizes = {key: sum(one[key] for one in tables) for key in ("entries", "bytes")}
    return {**sizes, "digest": built["digest"]}


@dataclass
class Solver:
    binary: Binary
    sample: int | None
    # The names and digests of the tables that this run has proved.
    proved: set[tuple[str, str]] = field(default_factory=set)

    def check(self, game: str, tables: list[Json]) -> str:
        """`verify` ends the script if it finds a fault."""
        names = {(one["name"], one["digest"]) for one in tables}
        if not names <= self.proved:
            extent = ["--sample", str(self.sample)] if self.sample else []
            if self.binary.ask("verify", game, *extent)[0]["mode"] != "proof":
                return "sampled"
            self.proved |= names
        return "proved"

    def solve(self, game: str) -> Json:
        method = recorded_method(self.binary, game)
        built = self.binary.ask("build", game, "--method", method)[0]
        scope = "--open" if game in BY_TURNS else "--calm"
        tables, counts = built["tables"], self.binary.ask("stats", game, scope)[0]
        longest = max(counts["tables"], key=lambda row: row["longest_win"] or 0)
        return {
            "game": game,
            **({"kind": "open"} if game in BY_TURNS else {}),
            **{key: built.get(key) for key in ("value", "winner", "distance")},
            **{key: longest[key] for key in ("longest_win", "longest_win_example")},
            **sums(built),
            "check": self.check(game, tables),
        }


def read_records(path: Path = RECORDS) -> dict[str, Json]:
    lines = path.read_text().splitlines() if path.exists() else []
    return {record["game"]: record for record in map(json.loads, lines)}


def keep(record: Json, path: Path = RECORDS) -> None:
    records = read_records(path) | {record["game"]: record}
    draft = path.with_suffix(".draft")
    draft.write_text("".join(json.dumps(records[it]) + "\n" for it in sorted(records)))
    draft.replace(path)


def recorded(groups: list[str]) -> list[Json]:
    records = read_records()
    return [records[game] for game in games(*groups) if game in records]


def jumps(record: Json) -> str:
    return str(record["game"].partition("j")[2] or "1")


def start(record: Json) -> str:
    if record["winner"]:
        return f"{record['winner'].title()} in {record['distance']}"
    return "Draw" if record["value"] else "-"


def values(groups: list[str]) -> str:
    """Sizes are shown only where every game of the table has one on record."""
    records = recorded(groups)
    sizes = ["bytes"] if all("bytes" in one for one in records) else []
    counts = ["longest_win", "entries", *sizes]
    rows = (
        [f"`{one['game']}`", start(one)]
        + [f"{one[key]:,}" for key in counts]
        + [f"`{one['digest']}`", one["check"]]
        for one in records
    )
    longest = "Longest open win" if groups == ["turns"] else "Longest calm win"
    header = f"Game|Start|{longest}|Entries|{'Bytes|' * len(sizes)}Digest|Check"
    return table(header, f"ll{'r' * len(counts)}ll", rows)


def proofs(groups: list[str]) -> str:
    paths = (DOCS.parent / "proofs" / f"{game}.kbp" for game in games(*groups))
    links = (f"[`{it.stem}`](../proofs/{it.name})" for it in paths if it.exists())
    return ", ".join(links) + "\n"


def winners(groups: list[str]) -> str:
    tally = Counter((jumps(it), it["winner"]) for it in recorded(groups) if it["value"])
    rows = (
        [turn, *(str(tally[turn, winner]) for winner in ("white", None, "black"))]
        for turn in "123"
    )
    return table("Jumps a turn|White wins|Drawn|Black wins", "rrrr", rows)


def longest(groups: list[str]) -> str:
    """The longest win for each length of turn, in the smallest game that has it."""
    ranked = sorted(
        recorded(groups), key=lambda it: (it["longest_win"], -it["entries"])
    )
    lines = (
        f"{one['game']:<8} win in {one['longest_win']:>3}   {one['longest_win_example']}\n"
        for _, one in sorted({jumps(it): it for it in ranked}.items())
    )
    return f"```text\n{''.join(lines)}```\n"


def main() -> int:
    parser = options(__doc__, binary=False)
    parser.add_argument("binary", nargs="?", help="without it, no game is solved")
    parser.add_argument("--tables", default="tables", help="the folder of tables")
    parser.add_argument(
        "--again", action="store_true", help="redo the proved games too"
    )
    parser.add_argument("--sample", type=int, help="check so many entries, not all")
    parser.add_argument("--only", nargs="+", choices=games(*GROUPS), metavar="GAME")
    args = parser.parse_args()
    solver, records = (
        Solver(Binary(args.binary, args.tables), args.sample),
        read_records(),
    )
    # The proof of a board's largest game covers its smaller ones.
    in_order = args.only or sorted(
        games(*GROUPS), key=lambda game: game.partition("r")[2], reverse=True
    )
    for game in in_order if args.binary and not args.check else ():
        if args.again or records.get(game, {}).get("check") != "proved":
            keep(solver.solve(game))
    kinds = {kind.__name__: kind for kind in (values, proofs, winners, longest)}
    return 0 if refill("results.md", kinds, args.check) else 1


if __name__ == "__main__":
    sys.exit(main())
