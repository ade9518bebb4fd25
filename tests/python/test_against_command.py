"""The module gives what the command gives, and its masks what `analyse` gives."""

import shutil

import knightbreak as kb
import numpy as np
import pytest
from conftest import ENDINGS, GAMES

NUMBERS = {"win": 1, "draw": 0, "loss": -1}


def columns(answers):
    values = [NUMBERS[it["value"]] for it in answers]
    return values, [-1 if it["distance"] is None else it["distance"] for it in answers]


def assert_same_sample(data, rows):
    assert len(rows) > 0
    assert [str(it) for it in data.positions] == [row["position"] for row in rows]
    assert (data.values.tolist(), data.distances.tolist()) == columns(rows)


@pytest.mark.parametrize("game", GAMES + ENDINGS)
@pytest.mark.parametrize("switches", [[], ["calm"], ["calm", "balanced"]])
def test_a_seed_gives_the_sample_of_export(tb, command, game, switches):
    flags = [f"--{name}" for name in switches]
    rows = command("export", game, "--sample=200", "--seed=5", "--best-moves", *flags)
    data = tb.sample(game, 200, seed=5, **dict.fromkeys(switches, True))
    assert_same_sample(data, rows)
    if game in GAMES:
        for position, best, row in zip(data.positions, data.best, rows, strict=True):
            assert set(map(position.move, np.flatnonzero(best))) == set(
                row["moves"].split()
            )


@pytest.mark.parametrize(
    ("filters", "flags"),
    [
        ({"value": "loss"}, "--value=loss"),
        ({"value": ["draw", "win"], "calm": True}, "--value=draw,win --calm"),
        ({"distance": 3}, "--distance=3"),
        ({"distance": (4, 6)}, "--distance=4..6"),
        ({"distance": range(4, 7)}, "--distance=4..6"),
        ({"distance": "5.."}, "--distance=5.."),
        ({"distance": (5, None), "keep_draws": True}, "--distance=5.. --keep-draws"),
        ({"knights": (None, 2)}, "--knights=..2"),
        ({"reachable": True}, "--reachable"),
        ({"only_move": True}, "--only-move"),
        ({"only_capture": True}, "--only-capture"),
        ({"zugzwang": True}, "--zugzwang"),
    ],
)
def test_each_filter_is_that_of_export(tb, command, filters, flags):
    rows = command("export", "4x4", "--sample=20", *flags.split())
    assert_same_sample(tb.sample("4x4", 20, **filters), rows)


def test_a_sample_of_many_parts_is_whole_with_any_threads(tb, command):
    rows = command("export", "4x4", "--sample=40000")
    for threads in [1, 3]:
        data = tb.sample("4x4", 40_000, threads=threads)
        assert_same_sample(data, rows)
        for given in [data.planes, data.positions, [row["position"] for row in rows]]:
            values, distances = tb.probe_many(given, threads=threads)
            assert (values.tolist(), distances.tolist()) == columns(rows)


@pytest.mark.parametrize("game", GAMES + ENDINGS)
def test_probes_are_those_of_the_command(tb, command, game):
    data = tb.sample(game, 150, seed=1, balanced=True)
    texts, name = [str(it) for it in data.positions], data.positions[0].game
    answers = command("probe", "-", "--game", name or "", text="\n".join(texts))
    for text, answer in zip(texts, answers, strict=True):
        result, analysis = tb.probe(text, game=name), tb.analyse(text, game=name)
        assert (result.value, result.distance) == (answer["value"], answer["distance"])
        assert (analysis.value, analysis.distance) == (result.value, result.distance)
        moves = [vars(it) | {"position": str(it.position)} for it in analysis.moves]
        assert moves == answer["moves"]

    unmapped = kb.Tablebase(tb.folder, mapped=False)
    found = [
        tb.probe_many(texts, game=name),
        tb.probe_many(np.array(texts), game=name),
        tb.probe_many(np.array(texts, np.bytes_), game=name),
        tb.probe_many([text.encode() for text in texts], game=name),
        tb.probe_many(iter(data.positions)),
        tb.probe_many(data.positions, game=name),
        unmapped.probe_many(data.positions),
    ]
    if game in GAMES:
        found.append(tb.probe_many(data.planes, game, jumps_left=data.jumps_left))
    for values, distances in found:
        assert (values.dtype, distances.dtype) == (np.int8, np.int16)
        assert (values.tolist(), distances.tolist()) == columns(answers)


@pytest.mark.parametrize("game", GAMES)
def test_masks_and_planes_are_those_of_analyse_and_of_the_text(tb, game):
    data = tb.sample(game, 300, seed=2, balanced=True)
    _, _, ranks, files = data.planes.shape
    assert game.startswith(f"{files}x{ranks}")
    assert (data.planes.dtype, data.legal.dtype, data.best.dtype) == (
        np.uint8,
        bool,
        bool,
    )
    assert (data.legal != data.best).any()
    assert {it.side for it in data.positions} == {"white", "black"}
    leaps = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]

    for row, position in enumerate(data.positions):
        white = position.side == "white"

        def plain_action(move, white=white):
            a, b, c, d = (
                ord(it) - ord(zero) for it, zero in zip(move, "a1a1", strict=True)
            )
            b, d = (b, d) if white else (ranks - 1 - b, ranks - 1 - d)
            return (leaps.index((c - a, d - b)) * ranks + b) * files + a

        analysis = tb.analyse(position)
        legal = {plain_action(it.move): it for it in analysis.moves}
        best = {action for action, it in legal.items() if it.value == analysis.value}
        assert set(np.flatnonzero(data.legal[row])) == set(legal)
        assert set(np.flatnonzero(data.best[row])) == best
        assert np.array_equal(position.legal, data.legal[row])
        values, distances = np.full((2, len(position.legal)), [[-2], [-1]])
        values[list(legal)], distances[list(legal)] = columns(
            list(map(vars, legal.values()))
        )
        assert np.array_equal(data.action_values[row], values)
        assert np.array_equal(data.action_distances[row], distances)
        fastest = {it for it in best if legal[it].distance == analysis.distance}
        assert set(np.flatnonzero(data.fastest[row])) == fastest
        for action, rated in legal.items():
            assert (position.action(rated.move), position.move(action)) == (
                action,
                rated.move,
            )
            assert position.play(action) == position.play(rated.move) == rated.position

        board = np.array(
            [line.split()[1:] for line in position.diagram().splitlines()[:-1]]
        )
        board = board[::-1] if white else board
        planes = [board == letter for letter in ("Nn" if white else "nN")]
        assert np.array_equal(data.planes[row], planes)
        assert np.array_equal(position.planes, planes)
        left = data.jumps_left[row]
        assert left == position.jumps_left
        assert (
            kb.Position.from_planes(planes, game, jumps_left=left, side=position.side)
            == position
        )


@pytest.mark.parametrize("game", GAMES)
def test_analyse_many_gives_the_arrays_of_a_sample(tb, game):
    """So large a sample rates its moves in batches, and `analyse_many` one by one."""
    data = tb.sample(game, 5000, balanced=True)
    again = tb.analyse_many(data.planes, game, jumps_left=data.jumps_left)
    for name in ["values", "best", "fastest", "action_values", "action_distances"]:
        assert np.array_equal(getattr(data, name), getattr(again, name))
    assert np.array_equal([it.planes for it in again.positions], data.planes)
    assert (data.action_values.dtype, data.action_distances.dtype) == (
        np.int8,
        np.int16,
    )


@pytest.mark.parametrize("game", GAMES + ENDINGS)
def test_a_line_is_that_of_the_command(tb, command, game):
    for position in tb.sample(game, 9, balanced=True).positions:
        [answer] = command("line", position, "--game", position.game or "")
        line = tb.line(str(position), position.game)
        moves = [vars(it) | {"position": str(it.position)} for it in line.moves]
        found = [line.value, line.distance, moves, line.end]
        assert found == [answer[it] for it in ["value", "distance", "moves", "end"]]


@pytest.mark.parametrize("scope", ["legal", "calm", "reachable"])
def test_stats_are_those_of_the_command(tb, command, scope):
    flags = [] if scope == "legal" else [f"--{scope}"]
    [printed] = command("stats", "3x5", *flags)
    del printed["digest"], printed["published"]
    assert tb.stats("3x5", scope=scope) == printed


@pytest.mark.parametrize(
    ("game", "filters", "flags"),
    [
        ("3x5", {}, ""),
        ("4x4", {"men": (6, None), "duals": 0}, "--men=6.. --duals=0"),
        (
            "chess:KRvK",
            {"quiet": True, "waiting": True, "tries": "1.."},
            "--quiet --waiting --tries=1..",
        ),
    ],
)
def test_puzzles_are_those_of_the_command(tb, command, game, filters, flags):
    rows = command(
        "puzzles", game, "--turns=3", "--count=4", "--seed=2", *flags.split()
    )
    puzzles = tb.puzzles(game, turns=3, count=4, seed=2, **filters)
    assert [vars(it) | {"position": str(it.position)} for it in puzzles] == rows


def test_too_few_puzzles_come_with_a_notice(tb):
    with pytest.warns(kb.Notice, match="only 0 of the 9"):
        assert tb.puzzles("3x5", turns=50) == []


@pytest.mark.parametrize("game", ["4x4", "3x6j3"])
def test_a_search_finds_the_value_of_the_tables_and_proves_it(
    tb, command, game, tmp_path
):
    truth = tb.analyse(game)
    for tables in [None, tb.folder]:
        found = kb.solve(game, tables, proof=True, memory="64M")
        assert (found.value, found.distance) == (truth.value, truth.distance)
        assert len(found.turn) == truth.position.jumps_left and not found.stopped
        (tmp_path / "proof").write_bytes(found.proof)
        assert command("check-proof", tmp_path / "proof")[0]["value"] == truth.value


def test_a_search_keeps_to_its_limits():
    shallow, hurried = kb.solve("4x4", turns=2), kb.solve("8x8r2", time=0.05)
    assert (shallow.value, shallow.turns_searched, shallow.proof) == (
        "unknown",
        2,
        None,
    )
    assert (hurried.value, hurried.stopped) == ("unknown", True)


def test_loaded_tables_answer_without_their_files(tb, tmp_path):
    loaded, data = kb.build("3x5", tmp_path), tb.sample("3x5", 500, balanced=True)
    loaded.load("3x5")
    shutil.rmtree(tmp_path)
    assert np.array_equal(loaded.probe_many(data.planes), (data.values, data.distances))


def test_masks_are_mirrored_as_the_manual_says(tb):
    data = tb.sample("3x5", 100, balanced=True)
    mirrored = data.legal.reshape(-1, 8, 5, 3)[:, ::-1, :, ::-1].reshape(100, -1)
    images = [kb.Position.from_planes(it) for it in data.planes[..., ::-1]]
    assert np.array_equal([it.legal for it in images], mirrored)


def test_a_build_makes_the_tables_of_the_command(tb, command, tmp_path):
    def digests(folder):
        return {it.name: it.read_bytes() for it in folder.glob("3x6j3-*.kbt")}

    command("build", "3x6j3", "--tables", tmp_path)
    assert len(digests(tmp_path)) == 3
    assert digests(tmp_path) == digests(tb.folder)


def test_tables_of_open_starts_give_the_same_answers(tb, command, tmp_path):
    command("build", "3x6j3", "--method", "turns", "--tables", tmp_path)
    by_starts = kb.Tablebase(tmp_path)
    theirs, ours = (it.sample("3x6j3", 500, calm=True) for it in (tb, by_starts))
    for name in ("planes", "values", "distances", "best", "action_distances"):
        assert np.array_equal(getattr(theirs, name), getattr(ours, name))
