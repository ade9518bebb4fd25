#!/usr/bin/env python3
"""Gathers what is known of each game's start into the explorer's published.json.

It reads docs/results.jsonl, docs/starts.jsonl, and the proofs of no win that neither records.
"""

import json
import struct
import sys
from pathlib import Path

import results
import starts
from binary import Json
from pages import DOCS, options

PUBLISHED = DOCS.parent / "src/web/page/published.json"
# The version and the horizon, where docs/solve.md places them.
HEADER = struct.Struct("<8xI17xB")
NO_WIN = 2
FOR_EVER = 255


def from_record(record: Json) -> Json:
    if record["value"] == "unknown":
        return {"value": "unknown", "turns": record["turns_searched"]}
    if record["value"] == "draw":
        return {"value": "draw"}
    bound = {} if record.get("distance_exact", True) else {"bound": True}
    return {"value": record["value"], "distance": record["distance"], **bound}


def from_proof(path: Path) -> Json:
    version, horizon = HEADER.unpack_from(path.read_bytes())
    if version != NO_WIN or horizon == FOR_EVER:
        sys.exit(f"{path} solves a game that has no record; run scripts/starts.py")
    return {"value": "unknown", "turns": horizon}


def text() -> str:
    records = starts.read_records() | results.read_records()
    known = {game: from_record(it) for game, it in records.items() if it["value"]}
    proofs = (path for path in starts.PROOFS.glob("*.kbp") if path.stem not in known)
    known |= {path.stem: from_proof(path) for path in proofs}
    lines = (f'  "{it}": {{ {json.dumps(known[it])[1:-1]} }}' for it in sorted(known))
    return "{\n" + ",\n".join(lines) + "\n}\n"


def main() -> int:
    if not options(__doc__, binary=False).parse_args().check:
        PUBLISHED.write_text(text())
    elif PUBLISHED.read_text() != text():
        print(f"{PUBLISHED} is out of date; run this without --check", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
