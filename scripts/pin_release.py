#!/usr/bin/env python3
"""Records a release's JSON and exit codes, which tests/suite/release.rs holds later ones to.

    scripts/pin_release.py OLD/knightbreak > tests/data/release.jsonl

Run it only with a binary that has been released, and never to make a test pass.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Times, sizes, estimates, effort and prose. These fields must stay, but may hold anything.
FREE = {"seconds", "bytes", "error", "message", "patterns", "stderr"}
FREE_IN = {
    "build": {"messages", "bytes_sent", "state_in_memory", "state_on_disk"},
    "--dry-run": {
        *("threads", "memory", "least_memory", "memory_cap"),
        *("disk", "spill_disk", "checkpoint_disk", "time_basis"),
    },
    "solve": {"positions"},
    "proof.kbp": {"answers", "defences"},
}
CLAIMS = """position,value,distance,move
nnnn/4/4/NNNN w,loss,10,a1c2
nnnn/4/4/NNNN b,win,,
nnnn/4/4/NNNN w,loss,8,
"""
INPUTS = {
    "probe - --no-moves": "4x4\nnnn1/2N1/2nN/NN2 w\n4x4j2\n",
    "probe -": "nnnn/4/4/NNN w\n3x4\n",
    "check -": CLAIMS,
    "check - --unit turns": "position,value,distance\n4x4,loss,5\n",
    "check - --game chess": "position,value\n8/8/8/8/8/2k5/8/KR6 w,win\n",
    "check - --perspective white": "position,value\n6x6,win\nnonsense,win\n",
}
RUNS = """
probe 4x4
build 4x4
build 4x4 4x4j2 3x4 3x4k2
build chess:KRvK km1:KQvK km2:KPvK
build 5x5r2 km2:KQvKR --dry-run
build 9x9
build 8x8r4j3
build
probe 4x4
probe 4x4j2 --moves a1b3
probe '4/4/4/4 w'
probe '8/8/8/8/8/2k5/8/KR6 b' --game chess
probe '8/8/8/8/8/2k5/8/KR6 b'
probe 4x4 --game 4x4j2
probe 4x4 --moves a1a2
probe km1
probe 3x5 --build --no-moves
probe '1n2/4/4/N3 w' --tables damaged
probe - --no-moves
probe -
line 4x4
line 3x4
line '8/8/8/8/8/2k5/8/KR6 w' --game chess
perft 4x4j2 4
perft km1 2
stats 4x4
stats 4x4j2 --calm
stats 3x4 --reachable
stats chess:KRvK
stats km1:KQvK --reachable
stats 6x6
verify 4x4
verify km1:KQvK
verify 4x4j2 --sample 50 --seed 1
verify 4x4 --checksums
verify 4x4k1 --tables damaged
verify 6x6
solve 4x4 --tables none --threads 1 --proof proof.kbp
solve 5x5r2 --turns 2 --tables none --threads 1
solve km1
check-proof proof.kbp
check-proof ROOT/tests/data/4x4-v1.kbp
check-proof ROOT/Cargo.toml
check -
check - --unit turns
check - --game chess
check - --perspective white
check missing.csv
audit 3x4 --sample 40 --seed 1 -- python3 ROOT/scripts/example_solver.py
audit 3x4 --sample 20 --seed 1 -- sh -c 'while read -r line; do echo draw; done'
audit 3x4 --sample 20 --seed 1 -- sh -c 'while read -r line; do echo unknown; done'
export 4x4 --sample 5 --seed 3 --best-move
export 4x4j2 --sample 4 --knights 2..3 --value loss --reachable
export 4x4 --sample 3 --only-capture
export 4x4 --sample 3 --zugzwang
export km2:KPvK --sample 4
export km2:KPvK --knights 2
serve --port 99999
completions nothing
"""


def pinned(value: object, free: set[str]) -> object:
    if isinstance(value, dict):
        return {k: "*" if k in free else pinned(v, free) for k, v in value.items()}
    return [pinned(it, free) for it in value] if isinstance(value, list) else value


def record(binary: Path, folder: str, run: str) -> str:
    args, given = shlex.split(run), INPUTS.get(run, "")
    done = subprocess.run(
        [binary, "--json", *(arg.replace("ROOT", str(ROOT)) for arg in args)],
        cwd=folder,
        env=os.environ | {"KNIGHTBREAK_TABLES": "tables"},
        input=given,
        capture_output=True,
        text=True,
        check=False,
    )
    free = FREE.union(*(FREE_IN.get(arg, ()) for arg in args))
    output = [pinned(json.loads(line), free) for line in done.stdout.splitlines()]
    fields = {"args": args, "input": given, "exit": done.returncode, "output": output}
    return json.dumps(fields)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "damaged").mkdir()
        Path(folder, "damaged/4x4-k1.kbt").write_text("not a table")
        for run in RUNS.strip().splitlines():
            print(record(Path(sys.argv[1]).resolve(), folder, run))


if __name__ == "__main__":
    main()
