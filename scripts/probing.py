#!/usr/bin/env python3
"""Prints the speed of probes, the size of tables and the speed of `verify`, against release 0.1.

Run `cargo build --release` in both checkouts first. The folder of tables must be that release's,
and hold at least 4x6r2, 6x6, chess:KQvKR and chess:KRBvKR. It is left as it is: a copy is recoded.
Times are processor time, but two threads are held against one by the clock. It needs Linux.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from binary import Binary

CHECKOUT = Path(__file__).resolve().parent.parent
PROBED = ["4x6r2", "6x6", "chess:KQvKR", "chess:KRBvKR"]
VERIFIED = ["4x6r2", "chess:KQvKR"]
POSITIONS = 250_000


def compile_timer(name: str, program: Path, *flags: str) -> Path:
    source = CHECKOUT / "scripts/probing" / f"{name}.rs"
    options = ["--edition=2024", "-Copt-level=3", "-Awarnings", *flags]
    subprocess.run(["rustc", *options, source, "-o", program], check=True)
    return program


def library(checkout: Path) -> list[str]:
    built = checkout / "target/release"
    return [f"--extern=knightbreak={built}/libknightbreak.rlib", f"-L{built}/deps"]


def figures(*command: str | Path) -> dict[str, float]:
    lines = subprocess.check_output(command, text=True).splitlines()
    return {name: float(figure) for name, figure in map(str.split, lines)}


def cpu_seconds(binary: Binary, *args: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    binary.ask(*args)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def print_sizes(ours: Binary, old_tables: Path) -> None:
    """Recodes the copy, and tells of each game of over 1 MB."""
    print(
        "| Game | Bytes in release 0.1 | Bytes | Change |\n| --- | ---: | ---: | ---: |"
    )
    tables = ours.ask("tables", "--recode")
    sizes = {}
    for game in (table["game"] for table in tables):
        sizes[game] = {it["name"]: it["bytes"] for it in ours.ask("tables", game)}
    for game, own in sizes.items():
        old = sum((old_tables / f"{name}.kbt").stat().st_size for name in own)
        new = sum(own.values())
        if old > 1e6:
            print(f"| `{game}` | {old:,} | {new:,} | {new / old - 1:+.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="a checkout of release 0.1")
    parser.add_argument("tables", type=Path, help="tables that it has built")
    parser.add_argument(
        "--syzygy",
        type=Path,
        help="Syzygy's tables of both endings; needs libfathom-dev",
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work, copy = Path(name), Path(name) / "tables"
        shutil.copytree(args.tables, copy)
        ours = Binary(f"{CHECKOUT}/target/release/knightbreak", str(copy))
        release = Binary(f"{args.release}/target/release/knightbreak", str(args.tables))
        print_sizes(ours, args.tables)

        new_timer = compile_timer("ours", work / "new", *library(CHECKOUT))
        old_timer = compile_timer(
            "ours", work / "old", "--cfg=release_0_1", *library(args.release)
        )
        print(
            "\n| Game | Release 0.1 | `probe` | `probe_many` | Two threads against one |"
        )
        print("| --- | ---: | ---: | ---: | ---: |")
        probe_nanos = {}
        for game in PROBED:
            calm = [] if ":" in game else ["--calm"]
            sample = ours.ask("export", game, *calm, f"--sample={POSITIONS}")
            (work / game).write_text("".join(it["position"] + "\n" for it in sample))
            old = figures(old_timer, args.tables, game, work / game)
            new = figures(new_timer, copy, game, work / game)
            if old["answers"] != new["answers"]:
                sys.exit(f"the two releases give different values in {game}")
            cells = [
                f"{new[way]:,.0f} ns ({old['probe'] / new[way]:.1f}×)"
                for way in ("probe", "probe_many")
            ]
            cells = [
                f"`{game}`",
                f"{old['probe']:,.0f} ns",
                *cells,
                f"{new['two_threads']:.2f}×",
            ]
            print(f"| {' | '.join(cells)} |")
            probe_nanos[game] = new["probe"]

        print("\n| `verify` | Release 0.1 | Now |\n| --- | ---: | ---: |")
        for game in VERIFIED:
            before, now = (
                cpu_seconds(it, "verify", game, "--threads=1") for it in (release, ours)
            )
            print(f"| `{game}` | {before:.2f} s | {now:.2f} s |")

        if args.syzygy:
            peer = compile_timer("syzygy", work / "peer")
            print(
                "\n| Ending | Our bytes | Our probe | Syzygy's WDL | Its DTZ | Its probe of WDL |"
            )
            print("| --- | ---: | ---: | ---: | ---: | ---: |")
            for game in (game for game in PROBED if ":" in game):
                ending = game.removeprefix("chess:")
                files = [copy / f"chess-{ending}.kbt"]
                files += [args.syzygy / f"{ending}.rtb{kind}" for kind in "wz"]
                own, wdl, dtz = (file.stat().st_size for file in files)
                theirs = figures(peer, args.syzygy, work / game)["probe"]
                print(
                    f"| {ending} | {own:,} | {probe_nanos[game]:,.0f} ns "
                    f"| {wdl:,} | {dtz:,} | {theirs:,.0f} ns |"
                )


if __name__ == "__main__":
    main()
