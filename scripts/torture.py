#!/usr/bin/env python3
"""Stops builds in the worst ways, and checks that each still ends in the same bytes.

    scripts/torture.py target/release/knightbreak 5x5r2 [--mpi] [--full-disk]

--mpi also kills ranks, and needs Open MPI and a binary with that feature.
--full-disk also fills a small file system of its own, and needs root to mount it.
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

MPIRUN = (
    "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1"
    " --mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo"
)


@dataclass
class Trial:
    binary: str
    game: str
    rng: random.Random
    seconds: float = 0.0

    def start(
        self, folder: Path, *options: str, ranks: int = 0
    ) -> subprocess.Popen[str]:
        command = [self.binary, "build", self.game, "--tables", str(folder), *options]
        if ranks:
            command = [*MPIRUN.split(), "-n", str(ranks), *command, "--mpi"]
        quiet = subprocess.DEVNULL
        return subprocess.Popen(
            command, stdin=quiet, stdout=quiet, stderr=subprocess.PIPE, text=True
        )

    def finish(self, folder: Path) -> dict[str, bytes]:
        build = self.start(folder)
        _, messages = build.communicate()
        if build.returncode != 0:
            sys.exit(f"the build failed: {messages}")
        return {file.name: file.read_bytes() for file in folder.iterdir()}

    def often(self) -> list[str]:
        return ["--checkpoint", str(self.seconds / 200)]

    def kill_at_random(self, folder: Path, wanted: int) -> str:
        resumed = 0
        for _ in range(wanted):
            threads = str(self.rng.randint(1, 4))
            build = self.start(folder, "--threads", threads, *self.often())
            time.sleep(self.rng.uniform(0, 3 * self.seconds / wanted))
            build.kill()
            resumed += "from its checkpoint" in build.communicate()[1]
            if build.returncode != -signal.SIGKILL:
                sys.exit("the build ended before its last kill; choose a larger game")
        return f"killed {wanted} times, {resumed} of them after resuming inside a tier"

    def lose_ranks(self, folder: Path) -> str:
        for ranks in (2, 4, 3):
            job = self.start(folder, "--threads", "1", *self.often(), ranks=ranks)
            time.sleep(1 + self.rng.uniform(0, self.seconds / 4))
            ids = subprocess.check_output(["pgrep", "-P", str(job.pid)]).split()
            os.kill(int(self.rng.choice(ids)), signal.SIGKILL)
            _, messages = job.communicate(timeout=60)
            if job.returncode == 0 or "rank" not in messages:
                sys.exit(f"the job did not report its lost rank: {messages}")
        return "lost a rank of 2, of 4 and of 3"

    def fill_disk(self, folder: Path) -> str:
        build = self.start(folder, *self.often())
        time.sleep(self.rng.uniform(0.2, 0.6) * self.seconds)
        while build.poll() is None:
            try:
                with open(folder / "filler", "ab", buffering=0) as filler:
                    filler.write(bytes(1 << 22))
            except OSError:
                time.sleep(0.001)
        _, messages = build.communicate()
        (folder / "filler").unlink()
        if build.returncode != 3 or "free some disk space" not in messages:
            sys.exit(f"the build did not report the full disk: {messages}")
        return "filled the disk and freed it"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary")
    parser.add_argument("game")
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--mpi", action="store_true")
    parser.add_argument("--full-disk", action="store_true")
    args = parser.parse_args()
    trial = Trial(args.binary, args.game, random.Random(args.seed))

    with tempfile.TemporaryDirectory() as name:
        work, started = Path(name), time.monotonic()
        expected = trial.finish(work / "plain")
        trial.seconds = time.monotonic() - started

        def judge(folder: Path, story: str) -> None:
            if trial.finish(folder) != expected:
                sys.exit(f"{story}: the files differ")
            print(f"{story}: the same bytes", flush=True)

        judge(work / "killed", trial.kill_at_random(work / "killed", args.kills))
        if args.mpi:
            judge(work / "ranks", trial.lose_ranks(work / "ranks"))
        if args.full_disk:
            small = work / "small"
            small.mkdir()
            size = f"size={100 * sum(map(len, expected.values()))}"
            mount = ["mount", "-t", "tmpfs", "-o", size, "tmpfs", str(small)]
            subprocess.run(mount, check=True)
            try:
                judge(small, trial.fill_disk(small))
            finally:
                subprocess.run(["umount", str(small)], check=True)


if __name__ == "__main__":
    main()
