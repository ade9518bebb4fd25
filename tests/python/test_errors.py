"""Bad input and bad files give an exception that names the cause."""

import pickle
import random
import shutil

import knightbreak as kb
import numpy as np
import pytest

START = "nnnn/4/4/NNNN w"
CHESS = "7k/8/8/8/8/8/8/KR6 w"


def starts(rows, dtype=np.uint8):
    return np.repeat(kb.Position(START).planes[None], rows, axis=0).astype(dtype)


@pytest.mark.parametrize("row", [0, 19_999])
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({(0, 0, 0): 2}, "only 0 and 1"),
        ({(0, 0, 0): 257}, "only 0 and 1"),
        ({(0, 0, 0): -255}, "only 0 and 1"),
        ({(0, 0, 0): 0}, "counts are unequal"),
        ({(0, 1, 2): 1, (1, 1, 2): 1}, r"both planes have a knight at \[1, 2\]"),
        ({(0, 0, 0): 0, (1, 0, 0): 1, (0, 3, 0): 1, (1, 3, 0): 0}, "far rank"),
    ],
)
def test_an_illegal_position_is_refused_with_its_row(tb, row, changes, cause):
    planes = starts(20_000, np.int32)
    for place, number in changes.items():
        planes[row][place] = number
    with pytest.raises(kb.InputError, match=f"^row {row}: .*{cause}") as raised:
        tb.probe_many(planes, threads=2)
    assert raised.value.row == row


@pytest.mark.parametrize(
    ("given", "options", "cause", "row"),
    [
        (starts(1)[0], {}, r"shape \(n, 2, ranks, files\)", None),
        (np.zeros((1, 3, 4, 4), int), {}, "shape", None),
        (np.zeros((1, 2, 9, 4), int), {}, "9 ranks", None),
        (np.zeros((1, 2, 0, 0), int), {}, "0 ranks", None),
        (starts(1, np.float32), {}, "integers, not float32", None),
        (starts(1, object), {}, "integers, not object", None),
        (starts(1), {"game": "5x5"}, "planes of 5x5", None),
        (starts(1), {"game": "km1:KQvK"}, "has no planes", None),
        (starts(1), {"game": "4x4j2"}, "give `jumps_left`", None),
        (starts(2), {"game": "4x4j2", "jumps_left": [1]}, r"shape \(2,\)", None),
        (starts(2), {"game": "4x4j2", "jumps_left": [1, 3]}, "1 to 2", 1),
        (starts(2), {"jumps_left": [1, 2]}, "unless the game is named", 1),
        ([starts(1)[0], starts(1)[0, :, 1:]], {}, "shape", 1),
        ([starts(1)[0], START], {}, "integers", 1),
        (np.array([[START]]), {}, r"texts must have the shape \(n,\)", None),
        (np.array([b"4x4", b"\xff"]), {}, "not a game", 1),
        ([START], {"jumps_left": 1}, "is for planes", None),
        ([START, "nnnn/4/4/NNN w"], {}, "too short", 1),
        ([START, START, None], {}, "a text or a Position", 2),
        ([START, "\ud800"], {}, "not a game", 1),
        ([START, CHESS], {}, 'add `game="chess"`', 1),
        ([CHESS, kb.Position(START)], {"game": "chess"}, "not a position", 1),
        ([CHESS, "rrr4k/8/8/8/8/8/8/3RRRK1 w"], {"game": "chess"}, "men", 1),
        (START, {}, "a sequence", None),
        ({START}, {}, "a sequence", None),
        (None, {}, "a sequence", None),
    ],
)
def test_a_bad_batch_is_refused(tb, given, options, cause, row):
    with pytest.raises(kb.InputError, match=cause) as raised:
        tb.probe_many(given, **options)
    assert raised.value.row == row


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda tb: kb.Position(START).play("a1a2"), "not a knight's move"),
        (lambda tb: kb.Position(START).play(127), "not legal"),
        (lambda tb: kb.Position(START).move(128), "from 0 to 127"),
        (lambda tb: kb.Position(CHESS, "chess").planes, "no planes"),
        (lambda tb: tb.sample("chess:KRvK", 1).best, "no planes"),
        (lambda tb: tb.sample("4x4", -1), "`size`"),
        (lambda tb: tb.sample("4x4", 1, seed=2**64), "`seed`"),
        (lambda tb: tb.sample("4x4", 1, value="won"), "`value`"),
        (lambda tb: tb.sample("4x4", 1, distance=(5, 3)), "range is empty"),
        (lambda tb: tb.sample("4x4", 1, knights=9), "change `knights`"),
        (
            lambda tb: tb.sample("4x4", 1, value="draw", distance=3),
            "leave out `distance`",
        ),
        (lambda tb: tb.sample("4x4", 9)[..., 0:2], "an index must be"),
        (lambda tb: tb.sample("4x4", 9)[0:2, ...], "an index must be"),
        (lambda tb: tb.stats("4x4", scope="all"), "is no scope"),
        (lambda tb: tb.stats("4x4", scope="open"), "another `scope`"),
        (lambda tb: tb.puzzles("4x4", turns=10**6), "turns, not"),
        (lambda tb: kb.solve("km1"), "Knight Break alone"),
        (lambda tb: kb.solve("4x4", time=float("nan")), "`time`"),
        (lambda tb: tb.analyse_many(2 * starts(1)), "row 0: .*only 0 and 1"),
        (lambda tb: kb.build("9x9", tb.folder), "3 to 8 files"),
        (lambda tb: kb.build("4x4", tb.folder, threads=0), "`threads`"),
        (lambda tb: kb.build("4x4", tb.folder, memory="much"), "such as 512M"),
        (lambda tb: kb.Tablebase(tb.folder / "4x4-k1.kbt"), "is a file"),
    ],
)
def test_a_bad_argument_is_refused(tb, call, cause):
    with pytest.raises(kb.InputError, match=cause):
        call(tb)


def test_any_argument_gives_a_result_or_an_error_of_the_package(tb):
    odd = [
        None,
        -1,
        0,
        3,
        2**64,
        10**5000,
        1.5,
        float("nan"),
        True,
        "",
        "\0",
        "\ud800",
        "x" * 5000,
        b"4x4",
        [],
        [[]],
        [[1], 2],
        (1,),
        (2, 1),
        (None, "a"),
        {},
        object(),
        np.array(1),
        np.ones((2, 2)),
        np.ones((1, 2, 4, 4), bool),
        range(0),
        START,
    ]
    start = kb.Position(START)
    calls = {
        kb.Position: {"text": START, "game": None},
        kb.Position.from_planes: {
            "planes": start.planes,
            "game": None,
            "jumps_left": 1,
            "side": "white",
        },
        kb.Tablebase: {"tables": None},
        start.play: {"move": "a1c2"},
        start.action: {"move": "a1c2"},
        start.move: {"action": 0},
        tb.analyse: {"position": START, "game": None},
        tb.line: {"position": START, "game": None},
        tb.analyse_many: {"planes": starts(1), "game": None, "jumps_left": 1},
        tb.stats: {"game": "3x5", "scope": "calm", "threads": 1},
        tb.evaluate: {"policy": lambda *it: it[2].argmax(1), "game": "3x5", "size": 0},
        kb.Tablebase(tb.folder).load: {"game": "3x5"},
        kb.solve: {"position": "n3/4/4/N3 w", "turns": 1, "time": 1, "memory": "64M"},
        kb.Boards: {"game": START, "n": 1},
        kb.Boards.from_positions: {"positions": [START]},
        kb.Boards(START, 1).reset: {"mask": None},
        lambda actions: kb.Boards(START, 1).step(actions): {"actions": [16]},
        tb.probe_many: {
            "positions": starts(1),
            "game": None,
            "jumps_left": 1,
            "threads": 1,
            "progress": False,
        },
        tb.sample: {
            "game": "3x5",
            "size": 0,
            "seed": 0,
            "value": None,
            "distance": None,
            "knights": None,
            "calm": False,
            "threads": 1,
        },
    }
    refused = 0
    for call, good in calls.items():
        call(**good)
        for name in good:
            for given in odd:
                try:
                    call(**good | {name: given})
                except kb.Error:
                    refused += 1
    assert refused > 400


def test_random_planes_are_refused_or_agree_with_their_text(tb):
    choose, legal = random.Random(3), 0
    for _ in range(500):
        planes = np.zeros((2, 5, 3), np.uint8)
        for plane in [0, 1] * choose.randint(0, 3):
            planes[plane, choose.randrange(5), choose.randrange(3)] = 1
        try:
            found = tb.probe_many(planes[None])
        except kb.InputError:
            continue
        legal += 1
        assert np.array_equal(
            found, tb.probe_many([str(kb.Position.from_planes(planes))])
        )
    assert 100 < legal < 450


def test_a_missing_table_names_what_to_build(tmp_path):
    tb = kb.Tablebase(tmp_path)
    with pytest.raises(kb.MissingTable) as raised:
        tb.probe_many(["N3/4/n3/4 b", START])
    error = pickle.loads(pickle.dumps(raised.value))
    assert (str(error), error.code, error.row) == (
        str(raised.value),
        "missing_table",
        1,
    )
    kb.build(error.fields["game"], tmp_path)
    assert tb.probe(START).distance == 10


@pytest.mark.parametrize("mapped", [True, False])
def test_a_table_that_is_cut_short_is_damaged_until_it_is_back(tb, tmp_path, mapped):
    for table in tb.folder.glob("4x4-*"):
        shutil.copy(table, tmp_path)
    own = kb.Tablebase(tmp_path, mapped=mapped)
    own.probe(START)
    (tmp_path / "4x4-k4.kbt").write_bytes(b"")
    with pytest.raises(kb.Damaged, match="4x4-k4.kbt"):
        own.sample("4x4", 50, calm=True, knights=4)
    assert own.probe("n3/4/4/N3 w").distance == 3
    shutil.copy(tb.folder / "4x4-k4.kbt", tmp_path)
    drawn, right = (it.sample("4x4", 500, seed=1, calm=True) for it in [own, tb])
    assert drawn.distances.tolist() == right.distances.tolist()


def test_work_that_cannot_fit_is_refused_at_once(tb, tmp_path):
    with pytest.raises(kb.ResourceError, match="lower `size`"):
        tb.sample("4x4", 10**15)
    for game, memory in [("8x8r4j3", None), ("5x5r2", "1M")]:
        with pytest.raises(kb.ResourceError):
            kb.build(game, tmp_path, memory=memory)


def test_dropped_draws_and_short_samples_are_told(tb):
    with pytest.warns(kb.Notice, match="add `keep_draws=True`") as told:
        assert tb.sample(
            "4x4", 20, value=["draw", "win"], distance=(3, None)
        ).values.all()
    assert told[0].filename == __file__
    with pytest.warns(kb.Notice, match="only 10,796 of the 20,000"):
        tb.sample("4x4", 20_000, calm=True)
