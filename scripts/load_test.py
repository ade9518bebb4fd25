#!/usr/bin/env python3
"""Measures `knightbreak serve` on loopback: probes a second, wrong answers, and memory.

It starts a server of its own, and asks it about random positions of a game that has been built.
Every answer is held against the value that `knightbreak export` gives. It needs Linux.
"""

import argparse
import itertools
import json
import re
import selectors
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

REPORT_SECONDS = 10
LENGTH = re.compile(rb"content-length: (\d+)\r\n.*?\r\n\r\n", re.DOTALL)


@dataclass
class Question:
    request: bytes
    answer_starts: bytes


class Client:
    """One connection, which always has one request under way."""

    def __init__(self, port: int, questions: Iterator[Question]) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.questions = questions
        self.ask()

    def ask(self) -> None:
        self.question, self.received = next(self.questions), b""
        self.asked_at = time.perf_counter()
        self.socket.sendall(self.question.request)

    def receive(self) -> bool | None:
        """Whether the answer is right, once all of it has come."""
        chunk = self.socket.recv(1 << 16)
        if not chunk:
            sys.exit("the server closed a connection")
        self.received += chunk
        head = LENGTH.search(self.received)
        if head is None or len(self.received) < head.end() + int(head[1]):
            return None
        return self.received.startswith(self.question.answer_starts, head.end())


def sample(program: list[str], game: str, count: int) -> list[Question]:
    export = [*program, "export", game, "--sample", str(count), "--seed", "1"]
    questions = []
    for line in subprocess.check_output(export).splitlines():
        row = json.loads(line)
        target = f"/api/probe?game={game}&position={quote(row['position'])}"
        request = f"GET {target} HTTP/1.1\r\nHost: localhost\r\n\r\n"
        answer = f'{{"position":"{row["position"]}","value":"{row["value"]}"'
        questions.append(Question(request.encode(), answer.encode()))
    return questions


def resident_mib(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) / 1024


def load(clients: list[Client], seconds: float, pid: int) -> int:
    """Prints a line for each stretch of time and one for the whole. Gives the errors."""
    selector = selectors.DefaultSelector()
    for client in clients:
        selector.register(client.socket, selectors.EVENT_READ, client)
    started, answers, errors = time.perf_counter(), 0, 0
    while (begun := time.perf_counter()) < started + seconds:
        waits = []
        while time.perf_counter() < min(begun + REPORT_SECONDS, started + seconds):
            for key, _ in selector.select(timeout=1):
                if (right := key.data.receive()) is not None:
                    waits.append(time.perf_counter() - key.data.asked_at)
                    errors += not right
                    key.data.ask()
        if not waits:
            sys.exit("the server has stopped answering")
        now, answers = time.perf_counter(), answers + len(waits)
        slow = 1000 * sorted(waits)[len(waits) * 99 // 100]
        print(
            f"{now - started:4.0f} s: {len(waits) / (now - begun):,.0f} probes a second, "
            f"99% within {slow:.1f} ms, {resident_mib(pid):.1f} MiB resident"
        )
    rate = answers / (time.perf_counter() - started)
    print(f"In all: {answers:,} probes, {rate:,.0f} a second, {errors} errors")
    return errors


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="5x5r2")
    parser.add_argument("--binary", default="target/release/knightbreak")
    parser.add_argument("--tables", default="tables")
    parser.add_argument("--connections", type=int, default=64)
    parser.add_argument("--positions", type=int, default=200_000)
    parser.add_argument("--seconds", type=float, default=60)
    args = parser.parse_args()

    program = [args.binary, "--json", "--tables", args.tables]
    questions = itertools.cycle(sample(program, args.game, args.positions))
    with subprocess.Popen(
        [*program, "serve", "--bind", "0"], stdout=subprocess.PIPE
    ) as server:
        try:
            assert server.stdout is not None
            port = urlsplit(json.loads(server.stdout.readline())["url"]).port
            clients = [Client(port, questions) for _ in range(args.connections)]
            return 1 if load(clients, args.seconds, server.pid) else 0
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(main())
