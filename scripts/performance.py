#!/usr/bin/env python3
"""Measures every figure of docs/performance.md in one run, and rewrites its tables.

    RUSTFLAGS=-Csymbol-mangling-version=v0 cargo build --release --features mpi
    scripts/performance.py target/release/knightbreak RELEASE --tables DIR --yardstick PROGRAM

RELEASE is a checkout of commit c982fa4, after `cargo build --release`.
The flag keeps each vector kernel's name for the profile.
It needs Linux, GNU time, perf and Open MPI, a quiet machine, 8 GB of memory and about 20 minutes.
--parts measures only some tables, and --check prints them and leaves the page alone.
"""

import hashlib
import json
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from binary import MPIRUN, Binary, Json
from pages import Kinds, options, refill, table
from results import calm_method

MIB = 1 << 20
# The parts of a build, by words of a function's mangled name. The first match counts.
PARTS = [
    ("Digest and tallies", "7summary"),
    ("Coding the table", "5store"),
    ("Setting panels up", "7opening|7tactics|5prune"),
    ("Jumps", "4jump|4rows"),
    ("Captures", "7capture|4feed"),
    ("Changes of turn, and the log", "6mailer|5lanes4pass"),
    ("Lanes to slots", "5slots"),
    ("Tables of sets", "5lanes|5rayon"),
    ("Seeding", "4seed|6needed|8foregone|5exits|7parries|5lower"),
    ("Un-moves", "4news|6unmove"),
    ("Counters and messages", "8counters|6kernel"),
]


@dataclass
class Run:
    """One command. Its memory is the peak resident size, of the largest rank if there are several."""

    wall: float
    cpu: float
    memory: int
    result: Json

    def total(self, name: str) -> int:
        tables = self.result["tables"]
        return sum(one.get(name, (one["work"] or {}).get(name, 0)) for one in tables)

    def digests(self) -> list[str]:
        return [one["digest"] for one in self.result["tables"]]


def run(command: list[str], launcher: list[str] | None = None) -> Run:
    with tempfile.NamedTemporaryFile("r") as usage:
        timed = ["/usr/bin/time", "-f", "%U %S %M", "-a", "-o", usage.name, *command]
        started = time.monotonic()
        output = subprocess.check_output(
            [*(launcher or []), *timed], stdin=subprocess.DEVNULL, text=True
        )
        wall = time.monotonic() - started
        ranks = [list(map(float, line.split())) for line in usage]
    cpu = sum(user + system for user, system, _ in ranks)
    memory = 1024 * int(max(kib for *_, kib in ranks))
    return Run(wall, cpu, memory, json.loads(output) if "--json" in command else {})


def file_hashes(folder: str) -> list[bytes]:
    return [
        hashlib.sha256(file.read_bytes()).digest()
        for file in sorted(Path(folder).iterdir())
    ]


def copy_bandwidth() -> float:
    """The bytes that one core copies in a second, at best."""
    source, target, best = b"1" * (256 * MIB), bytearray(256 * MIB), float("inf")
    for _ in range(8):
        started = time.monotonic()
        memoryview(target)[:] = source
        best = min(best, time.monotonic() - started)
    return len(source) / best


def mib(count: float) -> str:
    return f"{count / MIB:,.0f} MiB" if count >= 10 * MIB else f"{count / MIB:.2f} MiB"


@dataclass
class Meter:
    binary: str
    release: str
    yardstick: str | None
    probing_options: list[str]
    interpreter: str
    runs: dict[tuple[str, str, str], Run] = field(default_factory=dict)
    files: dict[tuple[str, str], list[bytes]] = field(default_factory=dict)

    def build(self, binary: str, game: str, means: str = "") -> Run:
        """Builds into an empty folder, once. `N:` before the options stands for N ranks."""
        if (binary, game, means) not in self.runs:
            self.runs[binary, game, means] = self.build_anew(binary, game, means)
        return self.runs[binary, game, means]

    def build_anew(self, binary: str, game: str, means: str) -> Run:
        ranks, _, given = means.rpartition(":")
        with tempfile.TemporaryDirectory() as folder:
            command = [binary, "build", game, "--json", "--tables", folder]
            command += shlex.split(given) + ["--mpi"] * bool(ranks)
            done = run(command, [*MPIRUN, "-n", ranks] if ranks else None)
            hashes = file_hashes(folder)
        if self.files.setdefault((binary, game), hashes) != hashes:
            sys.exit(f"{game} {means}: the files differ")
        return done

    def machine(self, _: list[str]) -> str:
        described = Path("/proc/cpuinfo").read_text()
        name, family, model = (
            re.findall(rf"^{key}\s*: (.*)", described, re.MULTILINE)
            for key in ("model name", "cpu family", "model")
        )
        version = subprocess.check_output([self.binary, "--version"], text=True)
        path = version.rpartition(": ")[2].strip(")\n")
        processor = f"{name[0]}, family {family[0]}, model {model[0]}"
        row = [processor, str(len(name)), f"`{path}`", time.strftime("%Y-%m-%d")]
        return table("Processor|Cores|Instructions|Measured", "lrll", [row])

    def building(self, games: list[str]) -> str:
        def row(game: str) -> list[str]:
            method = calm_method(Binary(self.binary, None), game)
            now = self.build(self.binary, game, f"--method {method}" * ("j" in game))
            old = self.build(self.release, game)
            if now.digests() != old.digests():
                sys.exit(f"{game}: the digests are not the release's")
            largest = max(now.result["tables"], key=lambda one: int(one["entries"]))
            return [
                f"`{game}`",
                largest["work"]["method"],
                f"{now.total('entries') / 1e6:,.0f}",
                f"{old.wall:.1f} s",
                f"{now.wall:.1f} s",
                f"**{old.wall / now.wall:.1f}**",
                f"{now.total('entries') / now.cpu / 1e6:.1f}",
                f"{mib(now.memory)} ({now.memory / old.memory:.2f})",
                f"{mib(now.total('bytes'))} ({now.total('bytes') / old.total('bytes'):.2f})",
            ]

        header = "Game|Method|Entries, millions|Release|Now|Ratio|Millions a core-second|Memory|Disk"
        return table(header, "llrrrrrrr", map(row, games))

    def whole_turns(self, games: list[str]) -> str:
        def row(game: str) -> list[str]:
            with tempfile.TemporaryDirectory() as folder:
                command = [game, "--json", "--tables", folder]
                built = run([self.binary, "build", *command])
                proved = run([self.binary, "verify", *command])
            starts = built.total("entries")
            return [
                f"`{game}`",
                f"{starts:,}",
                f"{built.cpu:.1f} s",
                f"{built.cpu / starts * 1e6:.1f} µs",
                mib(built.memory),
                mib(built.total("bytes")),
                f"{proved.cpu:.1f} s",
            ]

        header = "Game|Open starts|Build|For each|Memory|Disk|Proof"
        return self.machine([]) + "\n" + table(header, "lrrrrrr", map(row, games))

    def means(self, cases: list[str]) -> str:
        """A case is a game and its means, with commas for spaces: `6x6/2:--threads,1`."""

        def row(case: str) -> list[str]:
            game, means = case.replace(",", " ").split("/")
            plain, this = (self.build(self.binary, game, it) for it in ("", means))
            ranks, _, given = means.rpartition(":")
            spilled = max(one["work"]["state_on_disk"] for one in this.result["tables"])
            return [
                f"`{game}`",
                f"{ranks} ranks, `{given}`" if ranks else f"`{given}`",
                f"{this.wall:.1f} s ({this.wall / plain.wall:.2f})",
                f"{mib(this.memory)} ({this.memory / plain.memory:.2f})",
                mib(spilled) if spilled else "-",
                f"{this.total('bytes_sent') / this.total('entries'):.2f}",
            ]

        header = "Game|Means|Time|Memory|Spilled|Bytes sent for each entry"
        return table(header, "llrrrr", map(row, cases))

    def scaling(self, games: list[str]) -> str:
        def row(game: str) -> list[str]:
            one = self.build(self.binary, game, "--threads 1").wall
            with ThreadPoolExecutor() as pool:
                both = [
                    pool.submit(self.build_anew, self.binary, game, "--threads 1")
                    for _ in range(2)
                ]
            apart = sum(one / each.result().wall for each in both)
            together = one / self.build(self.binary, game, "--threads 2").wall
            return [f"`{game}`", f"{one:.1f} s", f"{together:.2f}", f"{apart:.2f}"]

        header = "Game|One thread|Two threads do|Two separate builds do"
        return table(header, "lrrr", map(row, games))

    def against_yardstick(self, games: list[str]) -> str:
        def row(game: str) -> list[str]:
            width, height, ranks = (*map(int, re.findall(r"\d", game)), 1)[:3]
            size = map(str, (width, height, width * ranks))
            plain = run([str(self.yardstick), *size]).wall
            one, two = (
                self.build(self.binary, game, f"--threads {count}").wall
                for count in (1, 2)
            )
            ours = (f"{wall:.1f} s ({plain / wall:.1f})" for wall in (one, two))
            return [f"`{game}`", f"{plain:.1f} s", *ours]

        return table("Game|Yardstick|One thread|Two threads", "lrrr", map(row, games))

    def shares(self, game: str) -> Counter[str]:
        with tempfile.TemporaryDirectory() as work:
            data, build = f"{work}/perf.data", [self.binary, "build", game]
            record = ["perf", "record", "-q", "-F", "499", "-o", data]
            subprocess.check_output([*record, *build, "--tables", f"{work}/tables"])
            report = ["perf", "report", "-q", "-i", data, "--no-demangle"]
            lines = subprocess.check_output([*report, "--sort", "sym"], text=True)
        shares: Counter[str] = Counter()
        for share, place, name in re.findall(r"([\d.]+)%\s+\[(.)\] (\S+)", lines):
            parts = (part for part, words in PARTS if re.search(words, name))
            rest = "The system" if place == "k" else "Allocating, copying and the rest"
            shares[next(parts, rest)] += round(100 * float(share))
        return shares

    def profile(self, games: list[str]) -> str:
        columns = [self.shares(game) for game in games]
        parts = [part for part, _ in PARTS]
        parts += ["Allocating, copying and the rest", "The system"]
        rows = [
            [
                part,
                *(
                    f"{it[part] / 100:.0f}%" if it[part] >= 50 else "-"
                    for it in columns
                ),
            ]
            for part in parts
        ]
        bandwidth, runs = (
            copy_bandwidth(),
            [self.build(self.binary, it) for it in games],
        )
        moved = [it.total("state_moved") / it.cpu for it in runs]
        rows += [
            ["*Core-nanoseconds for each entry*"]
            + [f"{1e9 * it.cpu / it.total('entries'):.1f}" for it in runs],
            ["*Bytes of state moved for each entry*"]
            + [f"{it.total('state_moved') / it.total('entries'):.1f}" for it in runs],
            [f"*That for each core, against a copy at {bandwidth / 1e9:.1f} GB/s*"]
            + [f"{rate / bandwidth:.1%}" for rate in moved],
        ]
        header = "|".join(["Part", *(f"`{game}`" for game in games)])
        return table(header, "l" + "r" * len(games), rows)

    def verifying(self, games: list[str]) -> str:
        def seconds(binary: str, game: str) -> float:
            with tempfile.TemporaryDirectory() as folder:
                run([binary, "build", game, "--tables", folder])
                return run([binary, "verify", game, "--tables", folder]).wall

        def row(game: str) -> list[str]:
            old, now = (seconds(it, game) for it in (self.release, self.binary))
            return [f"`{game}`", f"{old:.1f} s", f"{now:.1f} s", f"{old / now:.2f}"]

        return table("Game|Release|Now|Ratio", "lrrr", map(row, games))

    def probing(self, _: list[str]) -> str:
        script = Path(__file__).with_name("probing.py")
        timed = subprocess.check_output([script, *self.probing_options], text=True)
        return f"{self.machine([])}\n{timed}"

    def python(self, games: list[str]) -> str:
        command = [self.interpreter, str(Path(__file__).with_name("time_python.py"))]
        with tempfile.TemporaryDirectory() as folder:
            command += ["--tables", folder, "--game", *games]
            timed = subprocess.check_output(command, text=True)
        return f"{self.machine([])}\n```text\n{timed}```\n"


def main() -> int:
    parser = options(__doc__, binary=False)
    parser.add_argument("binary", help="the knightbreak program")
    parser.add_argument("release", help="a checkout of the first release")
    parser.add_argument("--tables", help="tables for probing.py, built by that release")
    parser.add_argument("--syzygy", help="passed on to probing.py")
    parser.add_argument(
        "--yardstick", help="a solver that is run as `calm W H KNIGHTS`"
    )
    parser.add_argument("--python", help="a Python that has the package installed")
    parser.add_argument("--parts", nargs="+", help="only these tables")
    args = parser.parse_args()
    probing = [args.release, args.tables] + ["--syzygy", args.syzygy] * bool(
        args.syzygy
    )
    release = f"{args.release}/target/release/knightbreak"
    meter = Meter(args.binary, release, args.yardstick, probing, args.python)
    parts = [meter.machine, meter.building, meter.means, meter.scaling]
    parts += [meter.profile, meter.whole_turns, meter.verifying]
    parts += [meter.against_yardstick] if args.yardstick else []
    parts += [meter.probing] if args.tables else []
    parts += [meter.python] if args.python else []

    def shown(text: str) -> str:
        print(text, flush=True)
        return text

    kinds: Kinds = {
        part.__name__: lambda subjects, part=part: shown(part(subjects))
        for part in parts
        if not args.parts or part.__name__ in args.parts
    }
    refill("performance.md", kinds, args.check)
    return 0


if __name__ == "__main__":
    sys.exit(main())
