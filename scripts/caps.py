#!/usr/bin/env python3
"""Builds games at the least cap that the plan accepts, and holds the peak memory against the cap.

    scripts/caps.py target/release/knightbreak lanes 5x8k4 3x8k5j3 [--ranks 2] [--times 1.5]

It exits with 1 if any process has passed its cap. It needs GNU time, and Open MPI for --ranks.
"""

import argparse
import sys
import tempfile

from binary import MPIRUN, Binary
from performance import MIB, run


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary")
    parser.add_argument("method")
    parser.add_argument("games", nargs="+")
    parser.add_argument("--ranks", help="share each build among so many")
    parser.add_argument("--times", type=float, default=1, help="a multiple of that cap")
    args = parser.parse_args()
    passed = 0
    for game in args.games:
        with tempfile.TemporaryDirectory() as tables:
            build = ["build", game, "--method", args.method]
            planning = ["--dry-run", "--ranks", args.ranks or "1"]
            plan = Binary(args.binary, tables).ask(*build, *planning)[0]
            cap = int(args.times * int(plan["least_memory"]))
            build += ["--tables", tables, "--memory", str(cap)] + ["--mpi"] * bool(
                args.ranks
            )
            launcher = [*MPIRUN, "-n", args.ranks] if args.ranks else None
            done = run([args.binary, *build], launcher)
        passed += done.memory > cap
        share = f"{done.memory / cap:.0%} of {cap / MIB:.0f} MiB"
        print(f"{args.method:<8} {game:<12} {share}, {done.cpu:.1f} s", flush=True)
    return 1 if passed else 0


if __name__ == "__main__":
    sys.exit(main())
