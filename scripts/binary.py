"""Running the knightbreak program, measuring it, and reading its JSON."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# Open MPI on loopback alone.
MPIRUN = [
    *("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"),
    *("--mca", "pml", "ob1", "--mca", "btl", "self,tcp"),
    *("--mca", "btl_tcp_if_include", "lo", "--mca", "oob_tcp_if_include", "lo"),
]


def output_lines(command: list[str]) -> Iterator[str]:
    """The lines that a command prints, as they come. A failure ends the script."""
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
    ) as running:
        yield from running.stdout or ()
    if running.returncode != 0:
        sys.exit(f"`{' '.join(command)}` failed with exit code {running.returncode}")


@dataclass(frozen=True)
class Run:
    """One command. Its memory is the peak resident bytes, of the largest rank if there are several."""

    seconds: float
    core_seconds: float
    memory: int
    output: str


@dataclass(frozen=True)
class Binary:
    path: str
    tables: str

    def command(self, *args: str) -> list[str]:
        return [self.path, "--tables", self.tables, "--json", *args]

    def lines(self, *args: str) -> Iterator[str]:
        return output_lines(self.command(*args))

    def ask(self, *args: str) -> list[Json]:
        return [json.loads(line) for line in self.lines(*args)]

    def measure(self, *args: str, ranks: int = 0) -> Run:
        """Runs a command under GNU time, and under Open MPI if `ranks` is given."""
        with tempfile.NamedTemporaryFile("r") as usage:
            timed = ["/usr/bin/time", "-f", "%e %U %S %M", "-a", "-o", usage.name]
            timed += self.command(*args)
            command = [*MPIRUN, "-n", str(ranks), *timed, "--mpi"] if ranks else timed
            output = "".join(output_lines(command))
            rows = (map(float, line.split()) for line in usage)
            wall, user, system, kib = zip(*rows, strict=True)
        return Run(max(wall), sum(user + system), 1024 * int(max(kib)), output)


def processor_seconds(pid: int) -> float:
    """What a running process has used so far, as Linux's /proc gives it."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
