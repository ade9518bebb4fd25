#!/usr/bin/env python3
"""Builds the games of docs/results.jsonl from nothing, and holds them against their digests.

    scripts/digests.py target/release/knightbreak --most-entries 1e8 --method lanes

Options that it does not know are passed on to `build`. A game is counted apart if the method
does not make the kind of table that is on record for it. `cargo test` covers the
games of up to 1.5 million entries. All of them take some core-hours.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter

from binary import Binary, Json
from results import read_records, recorded_method

REFUSED = 2


def outcome(record: Json, command: list[str]) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        return "refused" if done.returncode == REFUSED else "FAILED"
    digest = sum(int(one["digest"], 16) for one in json.loads(done.stdout)["tables"])
    return "same" if f"{digest % 2**64:016x}" == record["digest"] else "DIFFERENT"


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("binary")
    parser.add_argument("--most-entries", type=float, default=float("inf"))
    parser.add_argument("--games", nargs="+", help="only these games")
    parser.add_argument(
        "--method", help="by default, the quickest for the kind on record"
    )
    args, for_build = parser.parse_known_args()
    records = read_records()
    if unknown := set(args.games or ()) - set(records):
        parser.error(f"no digest is published for {', '.join(sorted(unknown))}")
    chosen = [records[game] for game in args.games or records]
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as tables:
        build = [args.binary, "--json", "--tables", tables, "build"]
        for record in sorted(chosen, key=lambda it: it["entries"]):
            if record["entries"] <= args.most_entries:
                usual = recorded_method(Binary(args.binary, tables), record["game"])
                method = args.method or usual
                command = [*build, record["game"], "--method", method, *for_build]
                same_kind = (method == "turns") == (usual == "turns")
                found = outcome(record, command) if same_kind else "refused"
                counts[found] += 1
                print(f"{record['game']:<8} {found}", flush=True)
    print(", ".join(f"{count} {found}" for found, count in counts.items()))
    return 0 if counts["same"] and set(counts) <= {"same", "refused"} else 1


if __name__ == "__main__":
    sys.exit(main())
