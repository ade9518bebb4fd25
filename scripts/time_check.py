#!/usr/bin/env python3
"""Times `knightbreak check` on one million claims and on ten million, with its peak memory.

The claims are about 5x5r2, whose tables must be built. Each needs a table: nine in ten are
decided in 3 jumps or more, and the rest are draws. The longer file is the shorter ten times over.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MILLION = 1_000_000
KINDS = [(MILLION * 9 // 10, "--distance=3.."), (MILLION // 10, "--value=draw")]


def write_claims(binary: str, path: Path) -> None:
    with path.open("wb") as file:
        for count, kind in KINDS:
            export = [binary, "export", "5x5r2", f"--sample={count}", kind]
            subprocess.run(export, stdout=file, check=True)


def repeat(source: Path, times: int, target: Path) -> None:
    # Not through this process's memory, whose peak its children would inherit.
    with target.open("wb") as file:
        subprocess.run(["cat", *[source] * times], stdout=file, check=True)


def measure(command: list[str], claims: int) -> tuple[float, float]:
    """The seconds and the peak MiB of a check, which must find all its claims true."""
    with tempfile.TemporaryFile("w+") as summary:
        start = time.monotonic()
        child = subprocess.Popen(command, stdout=summary, stderr=summary)
        _, _, usage = os.wait4(child.pid, 0)
        seconds = time.monotonic() - start
        summary.seek(0)
        report = summary.read()
    if f"{claims:,} claims: all true." not in report:
        sys.exit(f"the check went wrong:\n{report[-2000:]}")
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", nargs="?", default="target/release/knightbreak")
    parser.add_argument(
        "--keep", type=Path, help="a file that keeps the million claims"
    )
    args = parser.parse_args()
    binary = args.binary
    with tempfile.TemporaryDirectory() as folder:
        short, long = args.keep or Path(folder, "short.csv"), Path(folder, "long.csv")
        if not short.exists():
            write_claims(binary, short)
        repeat(short, 10, long)
        print("      claims  seconds  peak MiB")
        runs = []
        for path, claims in [(short, MILLION), (long, 10 * MILLION)]:
            seconds, memory = measure([binary, "check", str(path)], claims)
            print(f"{claims:12,}{seconds:9.2f}{memory:10.1f}", flush=True)
            runs.append((seconds, memory))
        times, memories = (after / before for before, after in zip(*runs, strict=True))
        print(f"{'ratio':>12}{times:9.2f}{memories:10.2f}")


if __name__ == "__main__":
    main()
