#!/usr/bin/env python3
"""Builds one game by several means, and prints the time and the peak memory of each.

    scripts/scaling.py target/release/knightbreak 6x6 "" "--memory 512M" "4: --threads 1"

Each of the means is a list of options for `build`. With `N:` in front, N ranks run on loopback,
which needs Open MPI and a binary with the feature `mpi`. Times are also given as ratios to the
first, and all files must equal the first's. It needs GNU time.
"""

import json
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from torture import MPIRUN

MIB = 1 << 20


@dataclass
class Run:
    seconds: float
    peak: int
    tables: list[dict[str, Any]]
    files: dict[str, bytes]


def run(binary: str, game: str, means: str, keep: Path) -> Run:
    ranks, _, options = means.rpartition(":")
    peaks, folder = keep / "peaks", keep / "tables"
    command = ["/usr/bin/time", "-f", "%M", "-a", "-o", str(peaks), binary, "build"]
    command += [game, "--json", "--tables", str(folder), *shlex.split(options)]
    if ranks:
        command = [*MPIRUN.split(), "-n", ranks, *command, "--mpi"]
    started = time.monotonic()
    built = subprocess.check_output(command, stdin=subprocess.DEVNULL)
    seconds = time.monotonic() - started
    files = {file.name: sha256(file.read_bytes()).digest() for file in folder.iterdir()}
    peak = 1024 * max(map(int, peaks.read_text().split()))
    return Run(seconds, peak, json.loads(built)["tables"], files)


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    binary, game, *all_means = sys.argv[1:]
    first = None
    for means in all_means:
        with tempfile.TemporaryDirectory() as work:
            this = run(binary, game, means, Path(work))
        first = first or this
        if this.files != first.files:
            sys.exit(f"`{means}` gave other files")
        entries = sum(table["entries"] for table in this.tables)
        spilled = max(table["work"]["state_on_disk"] for table in this.tables)
        messages = sum(table["work"]["messages"] for table in this.tables)
        print(
            f"{game} {means or '(defaults)'}: {this.seconds:.1f} s"
            f" ({this.seconds / first.seconds:.2f}x), peak {this.peak / MIB:.1f} MiB"
            f" ({this.peak / first.peak:.0%}), spilled {spilled / MIB:.0f} MiB,"
            f" {sum(table['bytes'] for table in this.tables):,} bytes of tables,"
            f" {entries:,} entries, {messages / entries:.2f} messages each",
            flush=True,
        )


if __name__ == "__main__":
    main()
