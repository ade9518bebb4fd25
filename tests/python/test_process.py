"""Sharing a process with other code: its memory, its forks and its signals."""

import re
import shutil
import signal
import subprocess
import sys

import pytest
from conftest import python


def test_a_cap_counts_what_the_process_holds_and_its_advice_works(tmp_path):
    script = """
import re, sys, knightbreak as kb, numpy as np
held = np.ones(200 << 20, np.uint8)
try:
    kb.build("5x5k5", sys.argv[1], memory="1K")
except kb.ResourceError as error:
    print(error)
    kb.build("5x5k5", sys.argv[1], memory=re.search('"(.*)"', str(error))[1], threads=1)
print(open("/proc/self/status").read())
"""
    said = python("-c", script, tmp_path)
    cap = int(
        re.search(r'holds \d+ MiB already; give `memory="(\d+)M"` or more', said)[1]
    )
    assert int(re.search(r"VmHWM:\s+(\d+)", said)[1]) <= cap << 10 < 300 << 10


@pytest.mark.parametrize("end", ["raise KeyboardInterrupt", "os._exit(0)"])
def test_a_worker_forked_during_a_build_does_not_keep_its_lock(tmp_path, end):
    script = f"""
import fcntl, os, pathlib, sys, knightbreak as kb
scratch = pathlib.Path(sys.argv[1], "chess-KQvKR.scratch")
def is_locked():
    with open(scratch / "lock") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False
def fork(progress):
    if (scratch / "lock").exists() and is_locked():
        if os.fork() == 0:
            sys.stdin.read()
            print(is_locked(), flush=True)
            os._exit(0)
        {end}
try:
    kb.build("chess:KQvKR", sys.argv[1], threads=1, progress=fork)
except KeyboardInterrupt:
    pass
"""
    line = [sys.executable, "-c", script, tmp_path]
    with subprocess.Popen(
        line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as parent:
        assert parent.wait(300) == 0
        assert parent.communicate(timeout=60)[0] == "False\n"


# The other handler comes before the table is opened, after it, or between two tables.
@pytest.mark.parametrize(
    "order",
    [
        "tb.probe('4x4')",
        "other(); tb.probe('4x4')",
        "tb.probe('4x4'); other()",
        "tb.probe('4x4'); other(); tb.probe('n3/4/4/N3 w')",
    ],
)
def test_only_the_bus_errors_of_tables_are_survived(tb, tmp_path, order):
    for table in tb.folder.glob("4x4-*"):
        shutil.copy(table, tmp_path)
    script = f"""
import faulthandler, mmap, os, resource, tempfile, knightbreak as kb
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
tb, other = kb.Tablebase("."), faulthandler.enable
{order}
os.truncate("4x4-k4.kbt", 0)
try:
    tb.probe("4x4")
except kb.Damaged:
    print("damaged", flush=True)
with tempfile.TemporaryFile() as file:
    file.truncate(1)
    foreign = mmap.mmap(file.fileno(), 1)
    file.truncate(0)
    foreign[0]
"""
    line = [sys.executable, "-c", script]
    done = subprocess.run(
        line, cwd=tmp_path, capture_output=True, text=True, timeout=60, check=False
    )
    assert (done.stdout, done.returncode) == ("damaged\n", -signal.SIGBUS)
    assert ("Bus error" in done.stderr) == ("other" in order)
