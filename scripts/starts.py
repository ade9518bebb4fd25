#!/usr/bin/env python3
"""Searches and certifies the one-rank starts that no table covers, for docs/results.md.

    scripts/starts.py target/release/knightbreak --seconds 600
    scripts/starts.py target/release/knightbreak --seconds 3600 5x7 4x8

Each game gets one thread, no tables, and so many seconds of processor time, which are read from
Linux's /proc. What it has found by then is written as a proof, and `check-proof` must accept that.
The result goes to docs/starts.jsonl unless a better one stands there, and a small proof to proofs/.
"""

import json
import select
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import results
from binary import Binary, Json, processor_seconds
from pages import DOCS, options, refill, table

RECORDS = DOCS / "starts.jsonl"
PROOFS = DOCS.parent / "proofs"
MOST_SHIPPED_BYTES = 50_000


def games() -> list[str]:
    covered = results.read_records()
    every = (
        f"{width}x{height}{turn}"
        for turn in ("", "j2", "j3")
        for height in results.HEIGHTS
        for width in results.WIDTHS
    )
    return [game for game in every if game not in covered]


def search(command: list[str], seconds: float) -> Json:
    """The answer of `solve`, which is stopped once it has had its time. A busy machine would
    make --time mean less."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as running:
        assert running.stdout
        while not select.select([running.stdout], [], [], 0.1)[0]:
            if processor_seconds(running.pid) >= seconds:
                running.terminate()
                break
        answer: Json = json.loads(running.stdout.read())
    if "error" in answer or running.returncode not in (0, 130):
        sys.exit(f"`{' '.join(command)}` failed with exit code {running.returncode}")
    return answer


def certify(binary: Binary, game: str, seconds: int, memory: str, proof: Path) -> Json:
    solve = ["solve", game, "--no-tables", "--threads", "1", "--memory", memory]
    solve += ["--proof", str(proof), "--state", str(proof.with_suffix(".kbs"))]
    found = search(binary.command(*solve), seconds)
    if found["stopped"]:
        # The saved search knows the answer. Only the hunt for a quicker win would go on.
        soon = [] if found["value"] == "unknown" else ["--time", "10"]
        binary.ask(*solve, "--turns", str(found["turns_searched"]), *soon)
    checked = binary.ask("check-proof", str(proof), "--threads", "1")[0]
    bound = "turns_searched" if found["value"] == "unknown" else "distance"
    if any(checked[key] != found[key] for key in ("value", "winner", bound)):
        sys.exit(f"{game}: the search gives {found}, but its proof {checked}")
    keys = ("value", "winner", "distance", "distance_exact", "turns_searched")
    return {
        "game": game,
        **{key: found[key] for key in (*keys, "positions")},
        "limit_seconds": seconds,
        "answers": checked["answers"],
        "bytes": proof.stat().st_size,
    }


def read_records() -> dict[str, Json]:
    return results.read_records(RECORDS)


def worth(record: Json) -> tuple[bool, bool, int, int]:
    """Of two equal results, the open one that has had more time says more."""
    if record["value"] == "unknown":
        return False, False, record["turns_searched"], record["limit_seconds"]
    if not record["distance_exact"] and record["winner"]:
        return True, False, -record["distance"], record["limit_seconds"]
    return True, True, 0, -record["limit_seconds"]


def keep(record: Json, proof: Path) -> None:
    known = read_records().get(record["game"])
    if known and worth(known) > worth(record):
        return
    PROOFS.mkdir(exist_ok=True)
    (PROOFS / proof.name).unlink(missing_ok=True)
    if record["bytes"] <= MOST_SHIPPED_BYTES:
        shutil.copyfile(proof, PROOFS / proof.name)
    results.keep(record, RECORDS)


def outcome(record: Json) -> str:
    if record["value"] == "unknown":
        return f"Open: no win in {record['turns_searched']} turns"
    if record["winner"] and not record["distance_exact"]:
        return f"{record['winner'].title()} in at most {record['distance']}"
    return results.start(record)


def starts(groups: list[str]) -> str:
    records, rows = read_records(), []
    for game in games():
        if game in records and f"j{results.jumps(records[game])}" in groups:
            one = records[game]
            keys = ("limit_seconds", "positions", "answers", "bytes")
            shipped = (PROOFS / f"{game}.kbp").exists()
            proof = f"[shipped](../proofs/{game}.kbp)" if shipped else "not shipped"
            counts = (f"{one[key]:,}" for key in keys)
            rows.append([f"`{game}`", outcome(one), *counts, proof])
    header = "Game|Start|Limit, s|Positions|Answers|Bytes|Proof"
    return table(header, "llrrrrl", rows)


def agree_with_the_tables() -> bool:
    """A start that has since got its tables leaves the page, but must agree with them."""
    truth, sound = results.read_records(), True
    for game, one in read_records().items():
        if game not in truth:
            continue
        distance = truth[game]["distance"]
        if one["value"] == "unknown":
            searched = 2 * one["turns_searched"] * int(results.jumps(one))
            agrees = distance is None or distance > searched
        else:
            same = distance == one["distance"] or not one["distance_exact"]
            agrees = same and one["value"] == truth[game]["value"]
        if not agrees:
            print(f"{game}: the search and the tables disagree", file=sys.stderr)
            sound = False
    return sound


def main() -> int:
    parser = options(__doc__, binary=False)
    parser.add_argument("binary", nargs="?", help="without it, no game is searched")
    parser.add_argument("games", nargs="*", help="by default, all")
    parser.add_argument("--seconds", type=int, default=600, help="for each search")
    parser.add_argument("--memory", default="4G", help="for each search")
    args = parser.parse_intermixed_args()
    for game in args.games or games() if args.binary and not args.check else ():
        with tempfile.TemporaryDirectory() as folder:
            binary, proof = Binary(args.binary, folder), Path(folder, f"{game}.kbp")
            record = certify(binary, game, args.seconds, args.memory, proof)
            keep(record, proof)
        print(f"{game}: {outcome(record)}", flush=True)
    fresh = refill("results.md", {"starts": starts}, args.check)
    return 0 if fresh and agree_with_the_tables() else 1


if __name__ == "__main__":
    sys.exit(main())
