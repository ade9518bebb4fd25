#!/usr/bin/env python3
"""Holds the binary against known-right figures, building the tables that they need.

    scripts/check_expected.py target/release/knightbreak tests/data

The folder holds tab-separated files named like those in tests/data. A row is passed over if its
game has more legal positions than --limit, or its perft more sequences. The exit code is 1 if a
row differs or none was checked.
"""

import argparse
import csv
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from math import comb
from pathlib import Path

from binary import Binary, Json

Row = dict[str, str]


@cache
def legal_positions(width: int, height: int, most: int) -> int:
    middle = width * (height - 2)
    return sum(
        comb(width, knights - out)
        * comb(middle, out)
        * comb(width + middle - out, knights)
        for knights in range(1, most + 1)
        for out in range(min(knights, middle) + 1)
    )


def game_and_size(row: Row) -> tuple[str, int]:
    """The smallest game that holds the row, and its positions: for an ending, an upper bound."""
    if "nodes" in row:
        return "", int(row["nodes"])
    if "material" in row:
        cells = 64 if row["game"] == "chess" else 125
        return f"{row['game']}:{row['material']}", cells ** (len(row["material"]) - 1)
    name, _, jumps = row["game"].partition("j")
    width, height = map(int, name.partition("r")[0].split("x"))
    knights = int(row["knights"]) if "knights" in row else row["position"].count("N")
    game = f"{width}x{height}k{knights}j{jumps or 1}"
    return game, legal_positions(width, height, knights)


def family(row: Row) -> list[str]:
    return ["--game", row["game"]] if row.get("game") in ("km1", "km2", "chess") else []


def probes(binary: Binary, rows: list[Row], *flags: str) -> list[Json]:
    positions = "".join(row["position"] + "\n" for row in rows)
    return binary.ask("probe", "-", *family(rows[0]), *flags, text=positions)


def values(binary: Binary, _game: str, rows: list[Row]) -> Iterator[Json]:
    yield from probes(binary, rows, "--no-moves")


def moves(binary: Binary, _game: str, rows: list[Row]) -> Iterator[Json]:
    for row, answer in zip(rows, probes(binary, rows), strict=True):
        yield next(
            (move for move in answer["moves"] if move["move"] == row["move"]), {}
        )


def counts(binary: Binary, game: str, rows: list[Row], *flags: str) -> Iterator[Json]:
    tables = binary.ask("stats", game, *flags)[0]["tables"]
    for row in rows:
        keys = [
            key for key in ("knights", "jumps_left", "material", "side") if key in row
        ]
        yield next(
            (it for it in tables if all(str(it[key]) == row[key] for key in keys)), {}
        )


def calm_counts(binary: Binary, game: str, rows: list[Row]) -> Iterator[Json]:
    yield from counts(binary, game, rows, "--calm")


def open_counts(binary: Binary, game: str, rows: list[Row]) -> Iterator[Json]:
    binary.ask("build", game, "--method", "turns")
    for found in counts(binary, game, rows, "--open"):
        yield found | {"open": found.get("positions")}


def perft(binary: Binary, _game: str, rows: list[Row]) -> Iterator[Json]:
    for row in rows:
        yield {
            "nodes": binary.ask("perft", row["position"], row["depth"], *family(row))[
                0
            ]["count"]
        }


Answers = Callable[[Binary, str, list[Row]], Iterator[Json]]
KINDS: dict[str, Answers] = {
    "starts": values,
    "positions": values,
    "moves": moves,
    "counts": counts,
    "calm_counts": calm_counts,
    "perft": perft,
}
FILES: dict[str, Answers] = {
    f"{family}_{kind}.tsv": answers
    for family in ("knights", "cube")
    for kind, answers in KINDS.items()
} | {"turns_counts.tsv": open_counts}
# The columns that put the question. All others are the answer.
QUESTION = {
    "game",
    "position",
    "move",
    "knights",
    "jumps_left",
    "material",
    "side",
    "depth",
}


def check_file(binary: Binary, path: Path, limit: float, only: str) -> tuple[int, int]:
    """Gives the numbers of rows that were checked and that differ."""
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    games: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        game, size = game_and_size(row)
        if size <= limit and game.startswith(only):
            games[game].append(row)
    checked = wrong = 0
    for game, its_rows in games.items():
        if game:
            binary.ask("build", game)
        answers = FILES[path.name](binary, game, its_rows)
        for row, answer in zip(its_rows, answers, strict=True):
            found = {
                key: answer.get(key, "missing") for key in row if key not in QUESTION
            }
            checked += 1
            if any(
                row[key] != ("-" if it is None else str(it))
                for key, it in found.items()
            ):
                wrong += 1
                print(f"{path.name}: expected {row}, but found {found}")
    print(
        f"{path.name}: {checked} of {len(rows)} rows checked, {wrong} differ",
        flush=True,
    )
    return checked, wrong


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("binary", help="the path of knightbreak")
    parser.add_argument("expected", type=Path, help="the folder of known-right figures")
    parser.add_argument(
        "--limit", type=float, default=2e9, help="by default 2e9; inf for none"
    )
    parser.add_argument(
        "--files", default="*", help="only files whose names match, as in 'cube_*'"
    )
    parser.add_argument(
        "--only", default="", help="only games that start so, as in 6x6 or km1"
    )
    parser.add_argument("--tables", help="the folder of the tables")
    args = parser.parse_args()
    binary = Binary(args.binary, args.tables)
    paths = [
        path for path in sorted(args.expected.glob(args.files)) if path.name in FILES
    ]
    results = [check_file(binary, path, args.limit, args.only) for path in paths]
    checked, wrong = (sum(result[column] for result in results) for column in (0, 1))
    print(f"in all: {checked} rows checked, {wrong} differ")
    return 0 if checked > 0 and wrong == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
