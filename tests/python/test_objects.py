"""Positions, samples and results as Python's objects."""

import copy
import pickle
from xml.etree import ElementTree

import knightbreak as kb
import numpy as np
import pytest

START = "nnnn/4/4/NNNN w"
CUBE = "5/5/5/5/KQ3|5/5/5/5/5|5/5/5/5/5|5/5/5/5/5|k4/5/5/5/5 w"


def test_positions_are_hashed_compared_and_pickled():
    start, one, two = (
        kb.Position("4x4"),
        kb.Position(CUBE, "km1"),
        kb.Position(CUBE, "km2"),
    )
    assert str(start) == START and start != START
    assert len({start, kb.Position(START), kb.Position(start), one, two}) == 3
    assert sorted([start, two, one]) == [one, two, start]
    for position in [start, one, two, kb.Position("3x6j3").play("a1b3")]:
        assert (
            pickle.loads(pickle.dumps(position)) == position == copy.deepcopy(position)
        )
        assert eval(repr(position), {"Position": kb.Position}) == position


def test_best_play_ends_when_the_tables_say(tb):
    position, moves = kb.Position("4x4"), 0
    assert position.calm and position.moves()[:2] == ["a1c2", "a1b3"]
    while position.outcome is None:
        position, moves = position.play(tb.analyse(position).moves[0].move), moves + 1
    assert (moves, position.side, position.outcome) == (10, "white", "loss")
    assert position.moves() == [] and not position.legal.any()
    assert [it.tolist() for it in tb.probe_many([position.planes])] == [[-1], [0]]


@pytest.mark.parametrize(
    ("position", "squares", "men"),
    [
        (("3x6j3",), 18, "♞" * 6),
        ((CUBE, "km1"), 125, "♚♛♚"),
        (("7k/8/8/8/8/8/8/KR6 b", "chess"), 64, "♚♚♜"),
    ],
)
def test_a_position_draws_its_squares_and_men(position, squares, men):
    drawing = ElementTree.fromstring(kb.Position(*position)._repr_svg_())
    assert len(drawing.findall("{*}g/{*}rect")) == squares
    assert "".join(it.text for it in drawing.findall(".//{*}text[@font-size]")) == men


def test_a_sample_is_cut_and_pickled(tb):
    data = tb.sample("4x5k3j2", 50, calm=True)
    everything = list(data.positions)
    assert data.positions[-1] == everything[49] and everything[7] in data.positions
    for rows in [
        slice(3, 9, 2),
        slice(None, None, -1),
        [4, -2],
        data.values == 1,
        slice(0, 0),
    ]:
        part = pickle.loads(pickle.dumps(data[rows]))
        assert list(part.positions) == [everything[it] for it in np.arange(50)[rows]]
        assert part.positions == data.positions[rows]
        for name in [
            "planes",
            "values",
            "jumps_left",
            "best",
            "fastest",
            "action_values",
        ]:
            assert np.array_equal(getattr(part, name), getattr(data, name)[rows])
    assert data.planes.flags.writeable and data.planes.flags.c_contiguous


def test_nothing_gives_empty_arrays(tb):
    data = tb.sample("3x5", 0, balanced=True)
    assert (data.planes.shape, data.best.shape, len(data)) == (
        (0, 2, 5, 3),
        (0, 120),
        0,
    )
    for nothing in [[], data.planes, data.positions]:
        assert [it.shape for it in tb.probe_many(nothing)] == [(0,), (0,)]


def test_planes_of_any_layout_and_integer_type_are_read(tb):
    data = tb.sample("3x5", 60, balanced=True)
    planes = data.planes
    others = [planes.astype(it) for it in [bool, np.int8, ">i4", np.uint64]]
    for given in [
        *others,
        np.asfortranarray(planes),
        planes[..., ::-1],
        list(planes),
        planes.tolist(),
    ]:
        assert np.array_equal(tb.probe_many(given), (data.values, data.distances))


def test_the_folder_is_found_as_the_command_finds_it(tb, tmp_path, monkeypatch):
    monkeypatch.chdir(tb.folder.parent)
    monkeypatch.setenv("KNIGHTBREAK_TABLES", tb.folder.name)
    found = kb.Tablebase()
    monkeypatch.chdir(tmp_path)
    assert found.probe(START) == kb.Result(kb.Position(START), "loss", 10)


def test_every_public_name_has_a_docstring():
    for public in [getattr(it, name) for it in (kb, kb.envs) for name in it.__all__]:
        own = vars(public) if isinstance(public, type) else {}
        members = [it for key, it in own.items() if not key.startswith("_")]
        for it in [
            public,
            *(it for it in members if callable(it) or isinstance(it, property)),
        ]:
            assert it.__doc__, it
