#!/usr/bin/env python3
"""A small Knight Break solver that speaks the protocol of `knightbreak audit`.

It reads one position a line, and answers each with a value, a distance and a best move.
It holds every position that it meets, so it suits boards of up to about 18 squares.

    knightbreak audit 4x4 -- python3 scripts/example_solver.py
"""

import re
import sys
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

Square = tuple[int, int]  # File and rank, from 0.
LEAPS = [(x, y) for x in (-2, -1, 1, 2) for y in (-2, -1, 1, 2) if abs(x) != abs(y)]
WIN = 10_000  # A win in d scores WIN - d, a loss in d scores d - WIN, and a draw 0.


class Position(NamedTuple):
    """A position, turned so that the side to move plays upward."""

    mine: frozenset[Square]
    yours: frozenset[Square]
    width: int
    height: int
    jumps_left: int
    jumps: int


scores: dict[Position, int] = {}


@cache
def flipped(knights: frozenset[Square], height: int) -> frozenset[Square]:
    return frozenset((x, height - 1 - y) for x, y in knights)


def moves(position: Position) -> Iterator[tuple[Square, Square]]:
    for x, y in position.mine:
        for to in ((x + dx, y + dy) for dx, dy in LEAPS):
            on_board = 0 <= to[0] < position.width and 0 <= to[1] < position.height
            if on_board and to not in position.mine:
                yield (x, y), to


def wins(position: Position, to: Square) -> bool:
    return to[1] == position.height - 1 and to not in position.yours


def play(position: Position, start: Square, to: Square) -> Position:
    mine, yours, width, height, jumps_left, jumps = position
    mine = mine - {start} if to in yours else mine - {start} | {to}
    yours = yours - {to}
    if jumps_left > 1:
        return Position(mine, yours, width, height, jumps_left - 1, jumps)
    mine, yours = flipped(yours, height), flipped(mine, height)
    return Position(mine, yours, width, height, jumps, jumps)


def worth(position: Position, child: Position) -> int:
    """What the move to `child` scores for the player who makes it."""
    score = scores[child] if position.jumps_left > 1 else -scores[child]
    return score - (score > 0) + (score < 0)


def solve(root: Position) -> None:
    """Scores all that can follow from `root`. What never gets decided is a draw."""
    children: dict[Position, list[Position]] = {}
    waiting = [root]
    while waiting:
        position = waiting.pop()
        if position not in scores:
            won = any(wins(position, to) for _, to in moves(position))
            scores[position] = WIN - 1 if won else 0
            if position.mine and not won:
                children[position] = [play(position, *move) for move in moves(position)]
                waiting += children[position]
    changed = True
    while changed:
        changed = False
        for position, options in children.items():
            best = max(worth(position, child) for child in options)
            changed |= best != scores[position]
            scores[position] = best


def read(text: str) -> Position:
    board, side, *turn = text.split()
    ranks = re.sub(r"\d", lambda digit: "." * int(digit[0]), board).split("/")
    if side == "w":
        ranks.reverse()
    width, height = len(ranks[0]), len(ranks)
    squares = [(x, y) for x in range(width) for y in range(height)]
    mine, yours = (
        frozenset((x, y) for x, y in squares if ranks[y][x] == letter)
        for letter in ("Nn" if side == "w" else "nN")
    )
    jumps_left, jumps = map(int, turn[0].split("/")) if turn else (1, 1)
    return Position(mine, yours, width, height, jumps_left, jumps)


def move_text(text: str, position: Position, move: tuple[Square, Square]) -> str:
    """A move as the board of `text` has it, which may be the other way up."""
    upward = text.split()[1] == "w"
    return "".join(
        f"{'abcdefgh'[x]}{y + 1 if upward else position.height - y}" for x, y in move
    )


def answer(text: str) -> str:
    position = read(text)
    solve(position)

    score = scores[position]
    if score == WIN - 1:
        best = next(move for move in moves(position) if wins(position, move[1]))
    else:
        best = max(moves(position), key=lambda m: worth(position, play(position, *m)))
    move = move_text(text, position, best)
    if score == 0:
        return f"draw {move}"
    return f"{'win' if score > 0 else 'loss'} {WIN - abs(score)} {move}"


if __name__ == "__main__":
    for line in sys.stdin:
        # The next position comes only after this answer, so it must not wait in a buffer.
        print(answer(line), flush=True)
