#!/usr/bin/env python3
"""Regenerates the tables of docs/answers.md, building the small games that they need.

scripts/answers.py target/release/knightbreak --tables /var/tmp/results
"""

import json
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial

from binary import Binary
from pages import options, refill, table
from plain_rules import Position, read


def forced_bare(draws: list[Position]) -> dict[Position, set[bool]]:
    """For each draw, who can force a bare board without losing: True for White, False for Black.

    A jump that leaves the draws loses, so only those within them count. A side can force the end
    where one of its own jumps does, or where all of the other side's do.
    """
    numbers = {position: number for number, position in enumerate(draws)}
    bare = len(draws)
    parents: list[list[int]] = [[] for _ in range(bare + 1)]
    jumps = [0] * bare
    for number, position in enumerate(draws):
        for _, after in position.moves():
            child = bare if after.is_bare else numbers.get(after)
            if child is not None:
                parents[child].append(number)
                jumps[number] += 1

    forcers: dict[Position, set[bool]] = {position: set() for position in draws}
    for side in (True, False):
        wanting = [
            1 if it.white_moves == side else n
            for it, n in zip(draws, jumps, strict=True)
        ]
        ended = [bare]
        while ended:
            for parent in parents[ended.pop()]:
                wanting[parent] -= 1
                if wanting[parent] == 0:
                    forcers[draws[parent]].add(side)
                    ended.append(parent)
    return forcers


def draws(binary: Binary, games: list[str]) -> str:
    rows = []
    for game in games:
        start = read(binary.ask("build", game)[0]["position"])
        lines = binary.lines("export", game, "--value", "draw")
        forcers = forced_bare([read(json.loads(line)["position"]) for line in lines])
        tally = Counter(len(sides) for sides in forcers.values())
        who = {
            (): "Neither",
            (True,): "White",
            (False,): "Black",
            (False, True): "Either",
        }
        at_start = who[tuple(sorted(forcers[start]))] if start in forcers else "No draw"
        counts = (len(forcers), tally[2], tally[1], tally[0])
        rows.append([f"`{game}`", *(f"{count:,}" for count in counts), at_start])
    header = "Game|Draws|Either side|One side only|Neither side|From the start"
    return table(header, "lrrrrl", rows)


def count(binary: Binary, game: str, *filters: str) -> int:
    return sum(1 for _ in binary.lines("export", game, *filters))


def zugzwangs(binary: Binary, games: list[str]) -> str:
    rows = []
    for game in games:
        binary.ask("build", game)
        # `stats` counts one side to move, and `export` lists both.
        positions = 2 * sum(
            row["positions"] for row in binary.ask("stats", game)[0]["tables"]
        )
        found = (
            count(binary, game, "--zugzwang", "--value", it) for it in ("loss", "draw")
        )
        rows.append([f"`{game}`", *(f"{it:,}" for it in (positions, *found))])
    return table("Game|Positions|Lost for having to move|Drawn for it", "lrrr", rows)


def must_capture(binary: Binary, game: str) -> int:
    """The wins of more than one jump in which every jump that keeps the win is a capture."""

    def exported(*filters: str) -> set[Position]:
        lines = binary.lines("export", game, *filters)
        return {read(json.loads(line)["position"]) for line in lines}

    wins, losses = exported("--value", "win"), exported("--value", "loss")

    def wins_quietly(position: Position) -> bool:
        return any(
            after.white.bit_count() == position.white.bit_count()
            and after in (wins if after.white_moves == position.white_moves else losses)
            for _, after in position.moves()
        )

    longer = exported("--value", "win", "--distance", "2..")
    return sum(not wins_quietly(position) for position in longer)


def captures(binary: Binary, games: list[str]) -> str:
    rows = []
    for game in games:
        binary.ask("build", game)
        wins, single = (
            count(binary, game, "--value", "win", "--distance", "2..", *flags)
            for flags in ([], ["--only-capture"])
        )
        found = (must_capture(binary, game), single)
        shares = (f"{it:,} ({it / wins:.1%})" for it in found)
        rows.append([f"`{game}`", f"{wins:,}", *shares])
    header = "Game|Wins|Every winning jump is a capture|Just one jump wins, a capture"
    return table(header, "lrrr", rows)


def turns(binary: Binary, games: list[str]) -> str:
    rows = []
    for game in games:
        start = read(binary.ask("perft", game, "0")[0]["position"])
        reached = {start}
        for _ in range(start.jumps):
            reached = {after for position in reached for _, after in position.moves()}
        sequences = int(binary.ask("perft", game, str(start.jumps))[0]["count"])
        rows.append([f"`{game}`", f"{sequences:,}", f"{len(reached):,}"])
    return table("Game|Sequences of jumps|Distinct positions", "lrr", rows)


def main() -> int:
    args = options(__doc__).parse_args()
    binary = Binary(args.binary, args.tables)
    kinds: dict[str, Callable[[list[str]], str]] = {
        kind.__name__: partial(kind, binary)
        for kind in (draws, zugzwangs, captures, turns)
    }
    return 0 if refill("answers.md", kinds, args.check) else 1


if __name__ == "__main__":
    sys.exit(main())
