"""Tables that the tests share, and the command that they are held against."""

import json
import os
import subprocess
import sys
from pathlib import Path

import knightbreak as kb
import pytest

ROOT = Path(__file__).parents[2]
# A narrow board shows ranks and files mixed up, which a square one would hide.
GAMES = ["4x4", "3x5", "4x5k3j2", "3x6j3"]
ENDINGS = ["chess:KRvK", "km1:KQvK"]
# The command that the wheel brings, unless another is named.
COMMAND = os.environ.get(
    "KNIGHTBREAK_BINARY", str(Path(sys.executable).with_name("knightbreak"))
)


@pytest.fixture(scope="session")
def tb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    for game in GAMES + ENDINGS:
        kb.build(game, folder)
    return kb.Tablebase(folder)


@pytest.fixture(scope="session")
def command(tb):
    def run(*args, text=None):
        line = [COMMAND, "--json", "--tables", tb.folder, *map(str, args)]
        done = subprocess.run(
            line, input=text, capture_output=True, text=True, check=True
        )
        return [json.loads(answer) for answer in done.stdout.splitlines()]

    return run


def python(*args, **options):
    """What another interpreter prints. It must succeed, and a hang fails the test."""
    line = [sys.executable, *map(str, args)]
    done = subprocess.run(
        line, capture_output=True, text=True, timeout=300, check=False, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
