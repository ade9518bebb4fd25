#!/usr/bin/env python3
"""Stops builds in the worst ways, and checks that each still ends in the same bytes.

    scripts/torture.py target/release/knightbreak 6x5 [--faults 200] [--mpi] [--full-disk]

The tests in tests/suite make each fault once, on small games. This makes them at random moments of
a large build, one after another. Each method gets a share of the faults, which are kills and signals.
A fault counts only if it lands before the build is done, and every kind must land equally often.
When a build finishes, its files are held against those of a clean one, and the faults go on in an
empty folder.

--mpi also stops and kills ranks, and needs Open MPI and a binary with that feature.
--full-disk also fills a small file system of its own, and needs root to mount it.
"""

import argparse
import contextlib
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from signal import (
    SIG_DFL,
    SIGABRT,
    SIGCONT,
    SIGHUP,
    SIGINT,
    SIGKILL,
    SIGSTOP,
    SIGTERM,
    SIGUSR1,
    Signals,
    signal,
)

from binary import MPIRUN

STOPPED, LACKING = 130, 3
REQUESTS = [SIGINT, SIGTERM, SIGHUP, SIGUSR1]
# A kind of fault that comes too late so many times in a row ends the script.
MOST_MISSES = 20
DISK_BYTES = 512 << 20

Build = subprocess.Popen[str]


def resize(disk: Path, size: int) -> bool:
    # A size of 0 would mean no limit.
    command = ["mount", "-o", f"remount,size={max(size, 1)}", str(disk)]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


@dataclass
class Trial:
    """Builds in one folder. Each method that makes a fault tells whether it landed."""

    binary: str
    game: str
    method: str
    folder: Path
    rng: random.Random
    # What a clean build takes.
    seconds: float = 60.0
    # What was in the folder when the latest build started.
    found: set[Path] = field(default_factory=set)
    # Whether that build finished.
    done: bool = False

    def start(self, ranks: int = 0) -> Build:
        def prepare() -> None:
            for request in REQUESTS:
                signal(request, SIG_DFL)

        command = [self.binary, "build", self.game, "--tables", str(self.folder)]
        command += ["--method", self.method, "--threads", str(self.rng.randint(1, 4))]
        command += ["--checkpoint", str(self.seconds / 10)]
        if ranks:
            command = [*MPIRUN, "-n", str(ranks), *command, "--mpi"]
        self.found = self.files()
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=prepare,  # noqa: PLW1509 (this script has one thread)
        )

    def files(self) -> set[Path]:
        walk = os.walk(self.folder)
        return {Path(folder, name) for folder, _, names in walk for name in names}

    def at_work(self, ranks: int = 0) -> Build:
        """A build that has worked for a random time. Starting ranks may take longer than the game."""
        build = self.start(ranks)
        while build.poll() is None and self.files() <= self.found:
            time.sleep(0.002)
        time.sleep(self.rng.uniform(0, self.seconds / 4))
        return build

    def expect(self, build: Build, *codes: int, saying: str = "") -> bool:
        """Whether the build ended with one of these codes. Otherwise it must have finished."""
        _, messages = build.communicate(timeout=600)
        code, self.done = build.returncode, build.returncode == 0
        as_expected = self.done or (code in codes and saying in messages)
        if not as_expected or "panicked" in messages or "damaged" in messages:
            raise Failure(f"exit code {code}: {messages}")
        new = self.files() - self.found
        if code in (STOPPED, LACKING) and any(it.match(".draft-*") for it in new):
            raise Failure(f"a draft was left behind: {messages}")
        return not self.done

    def kill(self) -> bool:
        build = self.at_work()
        build.kill()
        return self.expect(build, -SIGKILL)

    def ask_to_stop(self, request: Signals) -> bool:
        build = self.at_work()
        build.send_signal(request)
        return self.expect(build, STOPPED, saying="saved")

    def insist(self) -> bool:
        """The build is frozen while it saves, so that it is still there for a later signal."""
        build = self.at_work()
        build.terminate()
        time.sleep(0.001)
        build.send_signal(SIGSTOP)
        time.sleep(1.1)
        build.terminate()
        build.send_signal(SIGCONT)
        return self.expect(build, STOPPED)

    def fill_disk(self) -> bool:
        """The file system shrinks to what it holds, which fails if that has just grown."""
        build, disk = self.at_work(), self.folder.parent
        while build.poll() is None and not resize(disk, shutil.disk_usage(disk).used):
            pass
        landed = self.expect(build, LACKING, saying="disk")
        resize(disk, DISK_BYTES)
        return landed

    def interrupt_ranks(self) -> bool:
        """Open MPI waits a second before it ends the ranks, so they are frozen for that long."""
        job = self.at_work(ranks=self.rng.randint(2, 4))
        self.signal_a_rank(job, SIGSTOP)
        job.send_signal(SIGINT)
        return self.expect(job, 1, STOPPED, -SIGINT)

    def kill_a_rank(self) -> bool:
        job = self.at_work(ranks=self.rng.randint(2, 4))
        self.signal_a_rank(job, SIGKILL)
        # Open MPI may abort a rank whose peer is gone, and report that one first.
        return self.expect(job, 1, 128 + SIGKILL, 128 + SIGABRT)

    def signal_a_rank(self, job: Build, sent: Signals) -> None:
        children = ["pgrep", "-P", str(job.pid)]
        ranks = subprocess.run(children, capture_output=True, check=False).stdout
        # The job may be over by now.
        with contextlib.suppress(IndexError, ProcessLookupError):
            os.kill(int(self.rng.choice(ranks.split())), sent)

    def has_tables_of(self, expected: dict[str, bytes]) -> bool:
        return all((self.folder / name).exists() for name in expected)

    def finish(self) -> dict[str, bytes]:
        """Builds to the end, and takes the files away."""
        if not self.done:
            self.expect(self.start())
        files = {
            str(file.relative_to(self.folder)): file.read_bytes()
            for file in self.files()
        }
        shutil.rmtree(self.folder)
        self.done = False
        return files


class Failure(Exception):
    """A build has ended in a way that it must not."""


Faults = dict[str, Callable[[Trial], bool]]


def chosen_faults(args: argparse.Namespace) -> Faults:
    faults: Faults = {"SIGKILL": Trial.kill}
    if not args.only_kills:
        for request in REQUESTS:
            faults[request.name] = partial(Trial.ask_to_stop, request=request)
        faults["a later second SIGTERM"] = Trial.insist
    if args.mpi:
        faults["SIGINT to mpirun"] = Trial.interrupt_ranks
        faults["a lost rank"] = Trial.kill_a_rank
    if args.full_disk:
        faults["a full disk"] = Trial.fill_disk
    return faults


def torture(trial: Trial, faults: Faults, wanted: int) -> dict[str, bytes]:
    started = time.monotonic()
    expected = trial.finish()
    trial.seconds = time.monotonic() - started
    landed: Counter[str] = Counter()
    misses: Counter[str] = Counter()
    builds = 0
    while landed.total() < wanted:
        name = min(faults, key=lambda name: (landed[name], trial.rng.random()))
        try:
            # A job that fails after its last table was not stopped at work.
            hit = faults[name](trial) and (
                trial.done or not trial.has_tables_of(expected)
            )
            landed[name] += hit
            misses[name] = 0 if hit else misses[name] + 1
            if misses[name] == MOST_MISSES:
                raise Failure("it never lands; choose a longer game")
            if trial.has_tables_of(expected) or landed.total() == wanted:
                builds += 1
                if trial.finish() != expected:
                    raise Failure("the files differ from those of a clean build")
        except Failure as failure:
            sys.exit(
                f"{trial.method}, after {landed.total()} faults, {name}: {failure}"
            )
    counts = ", ".join(f"{landed[name]} × {name}" for name in faults)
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
    faults, each = chosen_faults(args), args.faults // len(args.methods)
    if each < len(faults):
        parser.error(f"each method needs at least {len(faults)} faults, one of a kind")

    with tempfile.TemporaryDirectory() as work:
        if args.full_disk:
            mount = ["mount", "-t", "tmpfs", "-o", f"size={DISK_BYTES}", "tmpfs", work]
            subprocess.run(mount, check=True)
        try:
            rng, results = random.Random(args.seed), []
            for method in args.methods:
                trial = Trial(args.binary, args.game, method, Path(work, "tables"), rng)
                results.append(torture(trial, faults, each))
        finally:
            if args.full_disk:
                subprocess.run(["umount", work], check=True)
    calm = [it for it, method in zip(results, args.methods) if method != "turns"]
    if any(files != calm[0] for files in calm):
        sys.exit("the methods wrote different files")


if __name__ == "__main__":
    main()
