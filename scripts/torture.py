#!/usr/bin/env python3
"""Stops builds in the worst ways, and checks that each still ends in the same bytes.

    scripts/torture.py target/release/knightbreak 6x5 [--faults 200] [--mpi] [--full-disk]

Each method gets half of the faults, in a random order: kills, signals that ask to stop, and limits
on memory, open files and file size. When a build finishes, its files are held against those of a
clean one, and the faults go on in an empty folder.

--mpi also stops and kills ranks, and needs Open MPI and a binary with that feature.
--full-disk also fills a small file system of its own, and needs root to mount it.
"""

import argparse
import contextlib
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from binary import MPIRUN

STOPPED, LACKING = 130, 3
REQUESTS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1]
# Each limit, with the range of its logarithm to base 2.
LIMITS = {
    "address space": (resource.RLIMIT_AS, 25.0, 28.0),
    "data": (resource.RLIMIT_DATA, 22.0, 26.0),
    "open files": (resource.RLIMIT_NOFILE, 2.5, 4.0),
    "file size": (resource.RLIMIT_FSIZE, 6.0, 22.0),
}

Build = subprocess.Popen[str]


@dataclass
class Trial:
    binary: str
    game: str
    method: str
    folder: Path
    rng: random.Random
    seconds: float = 60.0

    def start(self, ranks: int = 0, limit: tuple[int, int] | None = None) -> Build:
        def prepare() -> None:
            for request in REQUESTS:
                signal.signal(request, signal.SIG_DFL)
            if limit:
                resource.setrlimit(limit[0], (limit[1], limit[1]))

        command = [self.binary, "build", self.game, "--tables", str(self.folder)]
        command += ["--method", self.method, "--threads", str(self.rng.randint(1, 4))]
        command += ["--checkpoint", str(self.seconds / 10)]
        if ranks:
            command = [*MPIRUN, "-n", str(ranks), *command, "--mpi"]
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=prepare,  # noqa: PLW1509 (this script has one thread)
        )

    def let_work(self, least: float = 0.05) -> None:
        time.sleep(least + self.rng.uniform(0, self.seconds / 4))

    def expect(self, build: Build, fault: str, *codes: int) -> str | None:
        """The fault, or None if the build finished in spite of it."""
        _, messages = build.communicate(timeout=600)
        if build.returncode not in (0, *codes) or "panicked" in messages:
            sys.exit(f"{fault}: exit code {build.returncode}: {messages}")
        if build.returncode in (STOPPED, LACKING) and any(
            self.folder.rglob(".draft-*")
        ):
            sys.exit(f"{fault}: a draft was left behind: {messages}")
        return fault if build.returncode else None

    def forget_drafts(self) -> None:
        """A kill may leave one. The next build removes it, unless it fails before that."""
        for draft in self.folder.rglob(".draft-*"):
            draft.unlink()

    def kill(self) -> str | None:
        build = self.start()
        self.let_work()
        build.kill()
        return self.expect(build, "SIGKILL", -signal.SIGKILL)

    def ask_to_stop(self) -> str | None:
        self.forget_drafts()
        build, request = self.start(), self.rng.choice(REQUESTS)
        self.let_work()
        for _ in range(self.rng.randint(1, 2)):
            build.send_signal(request)
        return self.expect(build, request.name, STOPPED)

    def limit(self) -> str | None:
        self.forget_drafts()
        name, (kind, least, most) = self.rng.choice(list(LIMITS.items()))
        build = self.start(limit=(kind, int(2 ** self.rng.uniform(least, most))))
        return self.expect(build, f"a limit on {name}", LACKING)

    def strike_ranks(self) -> str | None:
        self.forget_drafts()
        job = self.start(ranks=self.rng.randint(2, 4))
        self.let_work(least=1.0)
        if self.rng.random() < 0.5:
            job.send_signal(signal.SIGUSR1)
            return self.expect(job, "SIGUSR1 to mpirun", STOPPED)
        children = ["pgrep", "-P", str(job.pid)]
        ranks = subprocess.run(children, capture_output=True, check=False).stdout
        # The job may be over by now.
        with contextlib.suppress(IndexError, ProcessLookupError):
            os.kill(int(self.rng.choice(ranks.split())), signal.SIGKILL)
        # Open MPI may abort a rank whose peer is gone, and report that one first.
        return self.expect(
            job, "a lost rank", 1, 128 + signal.SIGKILL, 128 + signal.SIGABRT
        )

    def fill_disk(self) -> str | None:
        self.forget_drafts()
        build, filler = self.start(), self.folder.parent / "filler"
        self.let_work()
        while build.poll() is None:
            try:
                with open(filler, "ab", buffering=0) as file:
                    file.write(bytes(1 << 22))
            except OSError:
                time.sleep(0.001)
        filler.unlink(missing_ok=True)
        return self.expect(build, "a full disk", LACKING)

    def finish(self) -> dict[str, bytes]:
        """Builds to the end, and takes the files away."""
        self.expect(self.start(), "no fault")
        files = {file.name: file.read_bytes() for file in self.folder.iterdir()}
        shutil.rmtree(self.folder)
        return files


def torture(
    trial: Trial, faults: list[Callable[[Trial], str | None]], wanted: int
) -> dict[str, bytes]:
    started = time.monotonic()
    expected = trial.finish()
    trial.seconds = time.monotonic() - started
    met: Counter[str] = Counter()
    builds = 0
    while met.total() < wanted:
        fault = trial.rng.choice(faults)(trial)
        met.update([fault] if fault else [])
        if not fault or met.total() == wanted:
            builds += 1
            if trial.finish() != expected:
                sys.exit(f"{trial.method}: the files differ, after {dict(met)}")
    counts = ", ".join(f"{count} × {fault}" for fault, count in met.most_common())
    print(f"{trial.method}: {builds} builds ended in the same bytes, after {counts}")
    return expected


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary")
    parser.add_argument("game")
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--methods", nargs="+", default=["counters", "lanes"])
    parser.add_argument("--only-kills", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--mpi", action="store_true")
    parser.add_argument("--full-disk", action="store_true")
    args = parser.parse_args()
    faults: list[Callable[[Trial], str | None]] = [Trial.kill]
    faults += [] if args.only_kills else [Trial.ask_to_stop, Trial.limit]
    faults += [Trial.strike_ranks] * args.mpi + [Trial.fill_disk] * args.full_disk

    with tempfile.TemporaryDirectory() as work:
        if args.full_disk:
            subprocess.run(
                ["mount", "-t", "tmpfs", "-o", "size=512m", "tmpfs", work], check=True
            )
        try:
            rng, results = random.Random(args.seed), []
            for method in args.methods:
                trial = Trial(args.binary, args.game, method, Path(work, "tables"), rng)
                results.append(torture(trial, faults, args.faults // len(args.methods)))
        finally:
            if args.full_disk:
                subprocess.run(["umount", work], check=True)
    if any(files != results[0] for files in results):
        sys.exit("the methods wrote different files")


if __name__ == "__main__":
    main()
