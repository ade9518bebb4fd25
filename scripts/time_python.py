#!/usr/bin/env python3
"""Times the Python package: samples, `probe_many` on their planes, and stepping games.

Run it with a Python that has a release build of the package, as `pip install .` gives. It builds
the game if need be. Each run opens the tables anew, and the middle run by wall time is printed.
"""

import argparse
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import TypeVar

import knightbreak as kb
import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

# The arrays that a sample makes on first use.
BY_ACTION = ["action_values", "action_distances", "fastest"]
BOARDS = 4096
STEPS = 100
# A loop over `Position.play` repeats the games of so many of the boards.
LOOPED = 64


class Timings:
    """For each call, its seconds on the wall and on all processors, and its positions."""

    def __init__(self) -> None:
        self.runs: dict[str, list[tuple[float, float, int]]] = defaultdict(list)

    def measure(self, name: str, positions: int, work: Callable[[], T]) -> T:
        wall, cpu = time.perf_counter(), time.process_time()
        result = work()
        seconds = time.perf_counter() - wall, time.process_time() - cpu
        self.runs[name].append((*seconds, positions))
        return result

    def show(self) -> None:
        print(f"{'call':28}  seconds  CPU seconds  positions a second")
        for name, runs in self.runs.items():
            wall, cpu, positions = sorted(runs)[len(runs) // 2]
            print(f"{name:28}{wall:9.3f}{cpu:13.3f}{positions / wall:20,.0f}")


def time_samples(timings: Timings, args: argparse.Namespace, seed: int) -> None:
    opened = partial(kb.Tablebase, args.tables)
    for name, calm in [("sample", False), ("sample, calm", True)]:
        draw = partial(opened().sample, args.game, args.size, seed=seed, calm=calm)
        data = timings.measure(name, args.size, partial(draw, threads=args.threads))
        if not args.sample_only:
            spread = partial(attrgetter(*BY_ACTION), data)
            timings.measure(f"{name}: by action", args.size, spread)
    probe = partial(
        opened().probe_many, data.planes, args.game, jumps_left=data.jumps_left
    )
    found = timings.measure(
        "probe_many, calm", args.size, partial(probe, threads=args.threads)
    )
    truth = data.values, data.distances
    if len(data) != args.size or not np.array_equal(found, truth):
        sys.exit("the sample is short, or the probes do not agree with it")


def random_actions(game: str, seed: int) -> NDArray[np.intp]:
    """(steps, boards): random play, which starts again whenever a game is over."""
    boards, random, steps = kb.Boards(game, BOARDS), np.random.default_rng(seed), []
    for _ in range(STEPS):
        legal = boards.legal
        steps.append((random.integers(1, 256, legal.shape, np.uint8) * legal).argmax(1))
        boards.reset(boards.step(steps[-1])[1])
    return np.array(steps)


def step_boards(game: str, actions: NDArray[np.intp], observe: bool) -> "kb.Boards":
    boards = kb.Boards(game, BOARDS)
    for step in actions:
        if observe:
            _ = boards.planes, boards.jumps_left, boards.legal
        boards.reset(boards.step(step)[1])
    return boards


def step_loop(game: str, actions: list[list[int]], observe: bool) -> list[kb.Position]:
    start, last = kb.Position(game), []
    for steps in actions:
        position = start
        for action in steps:
            if observe:
                _ = position.planes, position.jumps_left, position.legal
            position = position.play(action)
            position = start if position.outcome else position
        last.append(position)
    return last


def time_steps(timings: Timings, game: str, seed: int) -> None:
    actions = random_actions(game, seed)
    for suffix, observe in [("", False), (", with arrays", True)]:
        together = partial(step_boards, game, actions, observe)
        boards = timings.measure(f"Boards.step{suffix}", STEPS * BOARDS, together)
        looped = partial(step_loop, game, actions.T[:LOOPED].tolist(), observe)
        last = timings.measure(f"Position.play{suffix}", STEPS * LOOPED, looped)
        if last != boards.positions[:LOOPED]:
            sys.exit("the boards do not agree with the loop")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", help="the folder of the tables")
    parser.add_argument("--game", default="5x5r2")
    parser.add_argument("--size", type=int, default=1_000_000)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument(
        "--sample-only",
        action="store_true",
        help="leave out the arrays by action and the steps",
    )
    args = parser.parse_args()
    kb.build(args.game, args.tables)

    timings = Timings()
    for seed in range(args.runs):
        time_samples(timings, args, seed)
        if not args.sample_only:
            time_steps(timings, args.game, seed)
    print(f"{args.game}: {args.size:,} positions on {args.threads} threads", end="")
    print("" if args.sample_only else f", and {BOARDS:,} boards on one")
    timings.show()


if __name__ == "__main__":
    main()
