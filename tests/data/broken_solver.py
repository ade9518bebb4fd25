"""The example solver with one classic mistake in it, which the argument names.

It gives values alone where it can, so that a mistake shows only where it changes one.
"""

import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[2] / "scripts"))
solver = __import__("example_solver")
moves, play, solve, worth = solver.moves, solver.play, solver.solve, solver.worth
PASS = ((0, -1), (0, -1))
asked = []


def play_and_stay(position, start, to):
    return play(position._replace(yours=position.yours - {to}), start, to)


def moves_or_pass(position):
    yield from moves(position)
    if position.jumps_left < position.jumps:
        yield PASS


def play_or_pass(position, start, to):
    if (start, to) != PASS:
        return play(position, start, to)
    mine, yours, width, height, _, jumps = position
    mine, yours = solver.flipped(yours, height), solver.flipped(mine, height)
    return solver.Position(mine, yours, width, height, jumps, jumps)


def worth_with_pass(position, child):
    passed = child.jumps_left == child.jumps
    return worth(position._replace(jumps_left=1) if passed else position, child)


def can_end_in_a_draw(root):
    """Whether moves that keep the draw can lead to the bare board."""
    seen, waiting = {root}, [root]
    while waiting:
        position = waiting.pop()
        children = {play(position, *move) for move in moves(position)} - seen
        seen |= children
        waiting += [child for child in children if solver.scores[child] == 0]
    return any(not position.mine for position in seen)


def answer(mistake, line):
    value, distance, *_ = solver.answer(line).split()
    if value == "draw":
        endless = mistake == "endless-play-loses" and not can_end_in_a_draw(asked[-1])
        return "loss" if endless else "draw"
    if mistake == "off-by-one":
        return f"{value} {int(distance) - 1}"
    if mistake == "fixed-depth" and int(distance) > 14:
        return "draw"
    if mistake == "white-view" and line.split()[1] == "b":
        return "win" if value == "loss" else "loss"
    return value


mistake = sys.argv[1]
solver.solve = lambda position: asked.append(position) or solve(position)
if mistake == "far-capture-wins":
    solver.wins = lambda position, to: to[1] == position.height - 1
elif mistake == "capturer-stays":
    solver.play = play_and_stay
elif mistake == "turn-cut-short":
    solver.moves, solver.play = moves_or_pass, play_or_pass
    solver.worth = worth_with_pass
for line in sys.stdin:
    print(answer(mistake, line), flush=True)
