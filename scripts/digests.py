#!/usr/bin/env python3
"""Builds the games of docs/results.jsonl from nothing, and holds them against their digests.

    scripts/digests.py target/release/knightbreak --most-entries 1e8 --method lanes
    scripts/digests.py target/release/knightbreak --games 5x5r2 4x7 --cap 1.5 --ranks 2

Options that it does not know are passed on to `build`. A game is passed over if the method does not
make the kind of table that is on record for it. `cargo test` covers the games of up to 1.5 million
entries; all of them take some core-hours. It needs GNU time, and Open MPI for --ranks.
"""

import argparse
import json
import sys
import tempfile

from binary import Binary, Json
from results import read_records, recorded_method


def outcome(
    binary: Binary, record: Json, args: argparse.Namespace, for_build: list[str]
) -> str:
    usual = recorded_method(binary, record["game"])
    method = args.method or usual
    if (method == "turns") != (usual == "turns"):
        return "passed over"
    build, cap = ["build", record["game"], "--method", method, *for_build], None
    if args.cap:
        plan = binary.ask(*build, "--dry-run", "--ranks", str(args.ranks or 1))[0]
        cap = int(args.cap * int(plan["least_memory"]))
        build += ["--memory", str(cap)]
    done = binary.measure(*build, ranks=args.ranks)
    if json.loads(done.output)["digest"] != record["digest"]:
        return "DIFFERENT"
    return (
        f"OVER THE CAP: {done.memory / cap:.0%}"
        if cap and done.memory > cap
        else "same"
    )


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("binary")
    parser.add_argument("--most-entries", type=float, default=float("inf"))
    parser.add_argument("--games", nargs="+", help="only these games")
    parser.add_argument("--method", help="by default, the quickest")
    parser.add_argument("--ranks", type=int, default=0, help="build on so many")
    within = "build within this multiple of the least memory, and check the peak"
    parser.add_argument("--cap", type=float, help=within)
    args, for_build = parser.parse_known_args()
    records, found = read_records(), []
    if unknown := set(args.games or ()) - set(records):
        parser.error(f"no digest is published for {', '.join(sorted(unknown))}")
    for game in sorted(args.games or records, key=lambda it: records[it]["entries"]):
        if records[game]["entries"] <= args.most_entries:
            with tempfile.TemporaryDirectory() as tables:
                binary = Binary(args.binary, tables)
                found.append(outcome(binary, records[game], args, for_build))
            print(f"{game:<8} {found[-1]}", flush=True)
    return 0 if set(found) - {"passed over"} == {"same"} else 1


if __name__ == "__main__":
    sys.exit(main())
