"""Solvers that do not give exact values, or not always. The argument names one.

They play Knight Break with one jump a turn, by the example solver's rules.
"""

import random
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[2] / "scripts"))
solver = __import__("example_solver")
DEPTH = 4
cache = {}


def random_move(line):
    position = solver.read(line)
    move = random.Random(line).choice(sorted(solver.moves(position)))
    return solver.move_text(line, position, move)


def wins_within(position, depth, breadth):
    """Whether the mover wins by one of its first `breadth` moves."""
    moves = sorted(solver.moves(position))[:breadth] if depth > 0 else []
    return any(
        solver.wins(position, to)
        or loses_within(solver.play(position, start, to), depth - 1, breadth)
        for start, to in moves
    )


def loses_within(position, depth, breadth):
    moves = list(solver.moves(position))
    return bool(moves) and all(
        not solver.wins(position, to)
        and wins_within(solver.play(position, start, to), depth - 1, breadth)
        for start, to in moves
    )


def search(line, breadth):
    if wins_within(solver.read(line), DEPTH, breadth):
        return "win"
    if loses_within(solver.read(line), DEPTH, breadth):
        return "loss"
    return f"unknown {DEPTH}"


def value(line):
    return solver.answer(line).split()[0]


def poor_at_draws(line):
    luck = random.Random(line).random()
    if value(line) == "draw":
        return "unknown" if luck < 0.3 else "win a1a1" if luck < 0.4 else "win"
    return "draw" if luck < 0.05 else value(line)


def slowest_win(line):
    """Keeps the value, and puts off a win for as long as it can."""
    position = solver.read(line)

    def worth(move):
        if solver.wins(position, move[1]):
            return solver.WIN
        child = solver.play(position, *move)
        solver.solve(child)
        return solver.worth(position, child)

    winning = [move for move in sorted(solver.moves(position)) if worth(move) > 0]
    if not winning:
        return solver.answer(line).split()[-1]
    return solver.move_text(line, position, min(winning, key=worth))


answer = {
    "random": random_move,
    "perfect": lambda line: solver.answer(line).split()[-1],
    "stalling": slowest_win,
    "modest": lambda line: f"unknown {random_move(line)}",
    "sound-search": lambda line: search(line, None),
    "narrow-search": lambda line: search(line, 2),
    # Its key leaves out the side to move.
    "faulty-cache": lambda line: cache.setdefault(line.split()[0], value(line)),
    "poor-at-draws": poor_at_draws,
}[sys.argv[1]]
for line in sys.stdin:
    print(answer(line), flush=True)
