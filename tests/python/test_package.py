"""What the wheel brings beside the module, the manual's code, and the worked example."""

import json
import re
import runpy
import shutil
import signal
import subprocess
import sys
from importlib import metadata, resources
from pathlib import Path

import knightbreak as kb
import numpy as np
import pytest
from conftest import ROOT, python

INSTALLED = Path(sys.executable).with_name("knightbreak")


def test_the_wheel_needs_only_numpy_and_has_its_types():
    always = [it for it in metadata.requires("knightbreak") if "extra ==" not in it]
    assert [re.match(r"\w+", it)[0] for it in always] == ["numpy"]
    assert "Tag: cp310-abi3-" in metadata.distribution("knightbreak").read_text("WHEEL")
    assert all(
        (resources.files(kb) / it).is_file() for it in ["py.typed", "_native.pyi"]
    )


def test_the_command_has_its_exit_codes_and_loads_no_numpy():
    line = [sys.executable, "-X", "importtime", "-m", "knightbreak", "--version"]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    assert done.stdout.startswith(f"knightbreak {kb.__version__} ")
    assert "knightbreak._native" in done.stderr and "numpy" not in done.stderr
    for args, code in [(["moves", "9x9"], "board_size"), (["moves", b"\xff"], "usage")]:
        done = subprocess.run(
            [INSTALLED, "--json", *args], capture_output=True, check=False
        )
        assert (done.returncode, json.loads(done.stdout)["code"]) == (2, code)


def test_ctrl_c_ends_the_command(tb):
    # A job in the background ignores Ctrl-C, and its children would too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    line = [INSTALLED, "export", "4x4", "--tables", tb.folder]
    with subprocess.Popen(line, stdout=subprocess.PIPE) as child:
        assert child.stdout.readline().startswith(b"game,")
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == -signal.SIGINT


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/training.md"])
def test_the_code_of_the_manual_runs_and_gives_what_it_says(page, tmp_path):
    """A comment that is a literal is the value of its line. A small game stands in."""
    shutil.copytree(
        ROOT / "tables", tmp_path / "tables", ignore=shutil.ignore_patterns("[!4]*")
    )
    code = "".join(
        re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    )
    code = code.replace("5x5r2", "4x4").replace("100_000", "100")
    claim = r"""^(\S[^#\n]*?) +# ([("'\[\d-].*)$"""
    code, claims = re.subn(claim, r"assert (\1) == (\2)", code, flags=re.MULTILINE)
    assert claims > 0
    python("-W", "error", "-c", code, cwd=tmp_path, env={})


def test_the_example_learns_and_plots(tb, tmp_path, monkeypatch):
    # On a busy machine, threads that share such small products only wait for each other.
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    plot = tmp_path / "plot.png"
    args = ["4x4", "--tables", tb.folder, "--size=4000", "--epochs=30", "--plot", plot]
    report = python(ROOT / "examples/train.py", *args)
    model, chance = (
        [
            float(it)
            for it in re.search(rf"{name} +(\S+)% +(\S+)% +(\S+)%", report).groups()
        ]
        for name in ["model", "chance"]
    )
    assert (
        model[0] < chance[0] / 2 and model[1] > chance[1] + 20 and model[2] > chance[2]
    )
    wins, losses = map(int, re.search(r"wins (\d+) and loses (\d+)", report).groups())
    assert wins > 4 * losses
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_the_example_lets_no_image_into_the_test_set(tb):
    split = runpy.run_path(ROOT / "examples/train.py")["split"]
    train, test = split(tb.sample("4x4", 8000, calm=True), np.random.default_rng(0))
    seen = {image.tobytes() for it in train.planes for image in (it, it[..., ::-1])}
    assert len(train) + len(test) == 8000 and 1200 < len(test) < 2000
    assert not any(it.tobytes() in seen for it in test.planes)
