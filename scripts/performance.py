#!/usr/bin/env python3
"""Measures the figures of docs/performance.md in one run, and rewrites its tables.

    scripts/performance.py target/release/knightbreak

It needs Linux, GNU time, a quiet machine, 4 GB of memory, and about five minutes on two cores. The
page's comments name what is measured. A wrong answer from any command ends the run.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from binary import Binary, Json, processor_seconds
from pages import options, refill, table

CONNECTIONS = 16


def mib(count: float) -> str:
    size = count / 2**20
    return f"{size:,.0f} MiB" if size >= 10 else f"{size:.2f} MiB"


def serving_seconds(binary: Binary, claims: list[Json]) -> float:
    """The server's processor time to probe these positions, over several connections at once."""
    serve = binary.command("serve", "--bind", "127.0.0.1:0")
    with subprocess.Popen(serve, stdout=subprocess.PIPE) as server:
        assert server.stdout
        url = json.loads(server.stdout.readline())["url"].rstrip("/")
        direct = build_opener(ProxyHandler({}))

        def agrees(claim: Json) -> bool:
            query = urlencode({"position": claim["position"]})
            with direct.open(f"{url}/api/probe?{query}") as answer:
                return bool(json.load(answer)["value"] == claim["value"])

        try:
            with ThreadPoolExecutor(CONNECTIONS) as pool:
                if not all(pool.map(agrees, claims)):
                    sys.exit("the server has given a wrong value")
            return processor_seconds(server.pid)
        finally:
            server.terminate()


@dataclass
class Meter:
    """Each method fills one kind of table. In a subject, commas stand for spaces."""

    program: str
    work: str

    def fresh(self) -> Binary:
        return Binary(self.program, tempfile.mkdtemp(dir=self.work))

    def machine(self, _: list[str]) -> str:
        described = Path("/proc/cpuinfo").read_text()
        name, family, model = (
            re.findall(rf"^{key}\s*: (.*)", described, re.MULTILINE)[0]
            for key in ("model name", "cpu family", "model")
        )
        version = subprocess.check_output([self.program, "--version"], text=True)
        return (
            f"{name} (family {family}, model {model}), {os.cpu_count()} cores, "
            f"`{version.strip()}`, {time.strftime('%Y-%m-%d')}.\n"
        )

    def building(self, cases: list[str]) -> str:
        def row(case: str) -> list[str]:
            binary, (game, *given) = self.fresh(), case.split(",")
            built = binary.measure("build", game, *given)
            tables = json.loads(built.output)["tables"]
            largest = max(tables, key=lambda one: one["entries"])
            return [
                f"`{case.replace(',', ' ')}`",
                largest["work"]["method"],
                f"{sum(one['entries'] for one in tables):,}",
                f"{built.seconds:.1f} s",
                mib(built.memory),
                mib(sum(one["bytes"] for one in tables)),
                "-" if given else f"{binary.measure('verify', game).seconds:.1f} s",
            ]

        header = "Build|Method|Entries|Time|Memory|Disk|`verify`"
        return table(header, "llrrrrr", map(row, cases))

    def plans(self, cases: list[str]) -> str:
        def row(case: str) -> list[str]:
            binary, args = self.fresh(), case.split(",")
            plan = binary.ask("build", *args, "--dry-run")[0]
            built = binary.measure("build", *args)
            works = [one["work"] for one in json.loads(built.output)["tables"]]
            spill = max(work["state_on_disk"] for work in works)
            return [
                f"`{' '.join(args)}`",
                f"{plan['core_seconds']:.1f}/{built.core_seconds:.1f}",
                f"{int(plan['peak_memory']) >> 20}/{built.memory >> 20}",
                f"{int(plan['spill_disk']) >> 20}/{spill >> 20}",
            ]

        return table("Build|Seconds|Memory, MiB|Spill, MiB", "lrrr", map(row, cases))

    def searching(self, cases: list[str]) -> str:
        def row(case: str) -> list[str]:
            binary = self.fresh()
            proof = Path(binary.tables, "proof.kbp")
            solved = binary.measure("solve", *case.split(","), "--proof", str(proof))
            return [
                f"`{case.replace(',', ' ')}`",
                f"{json.loads(solved.output)['positions']:,}",
                f"{solved.seconds:.2f} s",
                f"{proof.stat().st_size:,} B",
                f"{binary.measure('check-proof', str(proof)).seconds:.2f} s",
            ]

        header = "Search|Positions|Time|Proof|`check-proof`"
        return table(header, "lrrrr", map(row, cases))

    def answering(self, subjects: list[str]) -> str:
        """The subjects are a game and a number of claims. The server gets one in 25 of them."""
        binary, game, count = self.fresh(), subjects[0], int(subjects[1])
        binary.ask("build", game)
        claims = [
            line
            for tenths, kind in [(9, "--distance=3.."), (1, "--value=draw")]
            for line in binary.lines(
                "export", game, kind, f"--sample={count * tenths // 10}", "--seed=1"
            )
        ]
        path = Path(binary.tables, "claims.jsonl")
        path.write_text("".join(claims), encoding="utf-8")
        checked = binary.measure("check", str(path), "--summary")
        served = [json.loads(line) for line in claims[::25]]
        rows = (
            [f"`{command}`", f"{positions:,}", f"{1e6 * seconds / positions:.1f} µs"]
            for command, positions, seconds in [
                ("check", len(claims), checked.core_seconds),
                ("serve", len(served), serving_seconds(binary, served)),
            ]
        )
        return table("Command|Positions|Processor time for each", "lrr", rows)


def main() -> None:
    parser = options(__doc__, binary=False)
    parser.add_argument("binary", help="the knightbreak program, built with --release")
    kinds = ["machine", "building", "plans", "searching", "answering"]
    parser.add_argument("--only", nargs="+", choices=kinds, default=kinds)
    args = parser.parse_args()
    if args.check:
        parser.error("times differ from run to run, so there is nothing to check")
    with tempfile.TemporaryDirectory() as work:
        meter = Meter(args.binary, work)
        for kind in args.only:
            print(f"{kind}…", flush=True)
            refill("performance.md", {kind: getattr(meter, kind)}, check=False)


if __name__ == "__main__":
    main()
