#!/usr/bin/env python3
"""Plays Black's rules for 4x4 against every defence, and draws their diagrams in the docs.

    scripts/strategy.py

It needs no tables. The rules are those of docs/answers.md, where White opens from a1 or b1.
"""

import sys

from pages import options, refill
from plain_rules import Position, read

START = read("nnnn/4/4/NNNN w")
# The way to each position that must be learnt, and Black's jump there.
LEARNT = [
    ("a1b3 a4c3 c1d3", "b4d3"),
    ("a1b3 a4c3 c1a2", "b4a2"),
    ("a1c2 a4c3 c1b3", "b4c2"),
    ("a1c2 a4c3 c1a2", "d4c2"),
    ("a1c2 a4c3 c1d3", "d4c2"),
    ("b1c3 d4b3 d1b2", "c4b2"),
    ("a1c2 a4c3 c1d3 d4c2 d3b2", "c4b2"),
    ("b1a3 a4c3 d1c3 d4b3 a3c2", "b4c2"),
    ("a1c2 a4c3 c1d3 d4c2 d1c3", "c4b2"),
    ("b1a3 a4c3 d1c3 d4b3 a1b3", "b4c2"),
]
MOST_JUMPS = 5
DIAGRAMS_A_ROW = 5


def wins_at_once(position: Position) -> bool:
    return any(after.winner for _, after in position.moves())


def is_unstoppable(position: Position) -> bool:
    """Whether Black threatens to win, and still does after any jump of White's."""
    return wins_at_once(position._replace(white_moves=False)) and all(
        not after.winner and wins_at_once(after) for _, after in position.moves()
    )


def choices(position: Position) -> list[Position]:
    """What each jump that the rules allow leads to."""
    moves = dict(position.moves())
    learnt = [jump for way, jump in LEARNT if START.play(way) == position]
    quiet = {name: it for name, it in moves.items() if it.white == position.white}
    return (
        [after for after in moves.values() if after.winner]
        or [after for after in moves.values() if is_unstoppable(after)]
        or [moves[jump] for jump in learnt]
        or [quiet[jump] for jump in ("a4c3", "d4b3") if jump in quiet][:1]
    )


def always_wins(position: Position, jumps: int) -> bool:
    """Whether the rules win within so many of Black's jumps, with Black to move."""
    if position.winner or jumps == 0 or not (allowed := choices(position)):
        return False
    return all(
        after.winner
        or not after.is_bare
        and all(always_wins(reply, jumps - 1) for _, reply in after.moves())
        for after in allowed
    )


def diagram(position: Position, jump: str) -> list[str]:
    def cell(square: int) -> str:
        white, black = position.white >> square & 1, position.black >> square & 1
        return "N" if white else "n" if black else "."

    ranks = [
        f"{rank + 1} " + " ".join(cell(8 * rank + file) for file in range(4))
        for rank in reversed(range(4))
    ]
    takes = position.play(jump).white != position.white
    return [*ranks, "  a b c d", f"  {jump[:2]}{'x' if takes else '-'}{jump[2:]}"]


def diagrams(_: list[str]) -> str:
    boards = [diagram(START.play(way), jump) for way, jump in LEARNT]
    rows = (
        "\n".join(
            "".join(f"{part:<15}" for part in line).rstrip()
            for line in zip(*boards[first : first + DIAGRAMS_A_ROW], strict=True)
        )
        for first in range(0, len(boards), DIAGRAMS_A_ROW)
    )
    return "```text\n" + "\n\n".join(rows) + "\n```\n"


def main() -> int:
    args = options(__doc__, binary=False).parse_args()
    for opening, position in START.moves():
        if opening[0] in "ab" and not always_wins(position, MOST_JUMPS):
            sys.exit(f"the rules do not win in {MOST_JUMPS} jumps after {opening}")
    kinds = {"diagrams": diagrams}
    return (
        0 if all(refill(it, kinds, args.check) for it in ("answers.md", "ru.md")) else 1
    )


if __name__ == "__main__":
    sys.exit(main())
