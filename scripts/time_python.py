#!/usr/bin/env python3
"""Times the Python package on calm positions: `sample` with its masks, then `probe_many` on planes.

Run it with a Python that has a release build of the package, as `pip install .` gives. It builds
the game if need be. Each run opens the tables anew, and the middle run by wall time is printed.
"""

import argparse
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import knightbreak as kb
import numpy as np

T = TypeVar("T")


def measure(work: Callable[[], T]) -> tuple[T, tuple[float, float]]:
    """The result, with its seconds on the wall and on all processors."""
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    return result, (time.perf_counter() - wall, time.process_time() - cpu)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", help="the folder of the tables")
    parser.add_argument("--game", default="5x5r2")
    parser.add_argument("--size", type=int, default=1_000_000)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    kb.build(args.game, args.tables)
    opened = partial(kb.Tablebase, args.tables)

    times: dict[str, list[tuple[float, float]]] = {"sample": [], "probe_many": []}
    for seed in range(args.runs):
        draw = partial(opened().sample, args.game, args.size, seed=seed, calm=True)
        data, seconds = measure(partial(draw, threads=args.threads))
        times["sample"].append(seconds)
        probe = partial(
            opened().probe_many, data.planes, args.game, jumps_left=data.jumps_left
        )
        found, seconds = measure(partial(probe, threads=args.threads))
        times["probe_many"].append(seconds)
        if len(data) != args.size or not np.array_equal(
            found, (data.values, data.distances)
        ):
            sys.exit("the sample is short, or the probes do not agree with it")

    print(f"{args.size:,} calm positions of {args.game}, on {args.threads} threads")
    print("call        seconds  CPU seconds  positions a second")
    for name, runs in times.items():
        wall, cpu = sorted(runs)[len(runs) // 2]
        print(f"{name:10}{wall:9.2f}{cpu:13.2f}{args.size / wall:20,.0f}")


if __name__ == "__main__":
    main()
