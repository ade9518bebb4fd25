"""Running the knightbreak program, and reading its JSON."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

# Open MPI on loopback alone.
MPIRUN = [
    *("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"),
    *("--mca", "pml", "ob1", "--mca", "btl", "self,tcp"),
    *("--mca", "btl_tcp_if_include", "lo", "--mca", "oob_tcp_if_include", "lo"),
]


@dataclass(frozen=True)
class Binary:
    path: str
    tables: str | None

    def lines(self, *args: str, text: str = "") -> Iterator[str]:
        """The lines of JSON that a command prints, given this input. A failure ends the script."""
        tables = ["--tables", self.tables] if self.tables else []
        command = [self.path, *tables, "--json", *args]
        # Through a second pipe, each side could wait for the other.
        with tempfile.TemporaryFile("w+", encoding="utf-8") as given:
            given.write(text)
            given.seek(0)
            with subprocess.Popen(
                command, stdin=given, stdout=subprocess.PIPE, text=True
            ) as running:
                yield from running.stdout or ()
        if running.returncode != 0:
            sys.exit(
                f"`{' '.join(command)}` failed with exit code {running.returncode}"
            )

    def ask(self, *args: str, text: str = "") -> list[Json]:
        return [json.loads(line) for line in self.lines(*args, text=text)]
