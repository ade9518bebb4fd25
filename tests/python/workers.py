"""Uses one tablebase in worker processes, while threads of this one keep it busy."""

import multiprocessing
import sys
import tempfile
import threading

import knightbreak as kb

GAME = "3x6j3"


def work(tb, seed):
    data = tb.sample(GAME, 50, seed=seed, calm=True)
    values, _ = tb.probe_many(data.planes, GAME, jumps_left=data.jumps_left)
    with tempfile.TemporaryDirectory() as folder:
        built = kb.build("3x4", folder).probe("3x4")
    return data.positions, values.tolist(), tb.analyse(data.positions[0]), built


def check(tb, seed, expected):
    assert work(tb, seed) == expected


def main(folder, method, workers):
    tb, stop = kb.Tablebase(folder), threading.Event()
    expected = work(tb, 1)

    def keep_busy():
        while not stop.is_set():
            tb.sample(GAME, 2000)

    busy = [threading.Thread(target=keep_busy) for _ in range(2)]
    for thread in busy:
        thread.start()
    try:
        for _ in range(int(workers)):
            worker = multiprocessing.get_context(method).Process(
                target=check, args=(tb, 1, expected)
            )
            worker.start()
            worker.join(120)
            code = worker.exitcode
            worker.kill()
            print(code)
    finally:
        stop.set()


if __name__ == "__main__":
    main(*sys.argv[1:])
