"""Threads, worker processes, progress and Ctrl-C."""

import io
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import knightbreak as kb
import numpy as np
import pytest
from conftest import python


def test_threads_share_a_tablebase(tb):
    def work(shared, seed):
        data = shared.sample("4x4", 3000, seed=seed, calm=True)
        return (
            data.positions,
            np.stack(shared.probe_many(data.planes)).tolist(),
            shared.analyse(data.positions[0]),
        )

    fresh = kb.Tablebase(tb.folder)
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(work, [fresh] * 8, range(8)))
    assert together == [work(tb, seed) for seed in range(8)]


@pytest.mark.parametrize(
    ("method", "workers"), [("fork", 12), ("spawn", 1), ("forkserver", 1)]
)
def test_workers_use_a_tablebase_that_is_busy(tb, method, workers):
    codes = python(Path(__file__).with_name("workers.py"), tb.folder, method, workers)
    assert codes.split() == ["0"] * workers


def test_progress_is_told_up_to_its_end(tb, tmp_path):
    planes = tb.sample("4x4", 20_000).planes
    for call in [
        lambda progress: kb.build("4x4", tmp_path, progress=progress),
        lambda progress: tb.sample("4x4", 5000, progress=progress),
        lambda progress: tb.probe_many(planes, progress=progress),
    ]:
        told = []
        call(told.append)
        assert all(it.stage and 0 <= it.fraction <= 1 for it in told)
        assert str(told[-1]).split().count("100%") == 1


@pytest.mark.parametrize("progress", [True, False])
def test_a_terminal_gets_a_line_that_is_wiped(tb, monkeypatch, progress):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stderr", terminal)
    monkeypatch.setattr("knightbreak._progress.QUIET_SECONDS", 0)
    tb.sample("4x4", 10, progress=progress)
    line = "exporting 4x4 100%"
    assert terminal.getvalue().endswith(f"\r{line}\r{' ' * len(line)}\r") == progress


def test_an_exception_of_the_progress_function_stops_a_build(tmp_path):
    with pytest.raises(ZeroDivisionError):
        kb.build("5x5r2", tmp_path, progress=lambda _: 1 / 0)
    assert not (tmp_path / "5x5-k10.kbt").exists()


# Each call would take far longer than the test waits. That it tells of its progress
# meanwhile shows that the interpreter's lock is free.
@pytest.mark.parametrize(
    "call",
    [
        "kb.build('5x6r2', scratch, threads=1, memory='1G', progress=tell)",
        "tb.sample('km1:KQvK', 10**6, zugzwang=True, threads=1, progress=tell)",
        "tb.probe_many(np.broadcast_to(kb.Position('4x4').planes, (3 * 10**8, 2, 4, 4)), progress=tell)",
    ],
)
def test_ctrl_c_stops_a_call_and_leaves_the_tablebase_sound(tb, tmp_path, call):
    script = f"""
import signal, sys, knightbreak as kb, numpy as np
signal.signal(signal.SIGINT, signal.default_int_handler)
tb, scratch = kb.Tablebase(sys.argv[1]), sys.argv[2]
def tell(progress):
    print("ended" if progress.fraction == 1 else "working", flush=True)
try:
    {call}
except KeyboardInterrupt:
    print("stopped", tb.probe("4x4").distance)
"""
    line = [sys.executable, "-c", script, tb.folder, tmp_path]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "working\n"
            child.send_signal(signal.SIGINT)
            rest, _ = child.communicate(timeout=60)
        finally:
            child.kill()
    assert (
        child.returncode == 0 and rest.endswith("stopped 10\n") and "ended" not in rest
    )
