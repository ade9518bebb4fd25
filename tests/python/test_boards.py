"""`Boards`, against the same games played one move at a time from their texts."""

import pickle

import knightbreak as kb
import numpy as np
import pytest


@pytest.mark.parametrize("game", ["3x4", "4x4j2", "3x8", "8x4", "5x5r2", "8x8r4j3"])
def test_boards_step_as_positions_do(game):
    boards, random = kb.Boards(game, 24), np.random.default_rng(1)
    plain, wins = [kb.Position(game)] * 24, 0
    for _ in range(150):
        assert boards.positions == plain
        assert np.array_equal(boards.planes, [it.planes for it in plain])
        assert np.array_equal(boards.legal, [it.legal for it in plain])
        assert boards.jumps_left.tolist() == [it.jumps_left for it in plain]
        assert boards.white_to_move.tolist() == [it.side == "white" for it in plain]

        moves = [random.choice(it.moves()) if it.moves() else None for it in plain]
        pairs = list(zip(plain, moves, strict=True))
        won, done = boards.step([it.action(move) if move else -1 for it, move in pairs])
        plain = [it.play(move) if move else it for it, move in pairs]
        assert done.tolist() == [it.outcome is not None for it in plain]
        for (before, move), after, has_won in zip(pairs, plain, won, strict=True):
            winning = "win" if before.side == after.side else "loss"
            assert has_won == (move is not None and after.outcome == winning)
        wins += won.sum()

        # Some finished boards wait for a while.
        mask = done & (random.random(24) < 0.5)
        boards.reset(mask)
        plain = [
            kb.Position(game) if new else it
            for it, new in zip(plain, mask, strict=True)
        ]
    assert wins > 0


def test_every_action_is_legal_or_refused_and_a_refusal_changes_nothing():
    start = kb.Position("n1n/1n1/N2/N1N b 2/3")
    for action in range(-1, len(start.legal) + 1):
        boards = kb.Boards(start, 2)
        actions = [start.legal.argmax(), action]
        if action in np.flatnonzero(start.legal):
            boards.step(actions)
            assert boards.positions[1] == start.play(start.move(action))
        else:
            with pytest.raises(kb.InputError, match=f"^row 1: action {action} is not"):
                boards.step(actions)
            assert boards.positions == [start, start]


def test_boards_have_starts_of_their_own_and_are_pickled(tb):
    starts = list(tb.sample("4x5k3j2", 5).positions)
    boards = kb.Boards.from_positions(starts)
    planes = boards.planes
    boards.step(boards.legal.argmax(axis=1).astype(np.uint8))
    copy = pickle.loads(pickle.dumps(boards))
    assert copy.positions == boards.positions != starts
    copy.reset()
    assert copy.positions == starts
    assert np.array_equal(copy.planes, planes) and planes.flags.writeable


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: kb.Boards("4x4", 0), "`n`"),
        (lambda: kb.Boards("4x4", 2**40), "`n`"),
        (lambda: kb.Boards("4x4k2", 1), "start"),
        (lambda: kb.Boards("km1", 1), "only Knight Break"),
        (lambda: kb.Boards.from_positions([]), "at least one"),
        (lambda: kb.Boards.from_positions("4x4"), "a sequence"),
        (lambda: kb.Boards.from_positions(["4x4", "4x4j2"]), "length of turn"),
        (lambda: kb.Boards("4x4", 2).step([16]), r"shape \(2,\)"),
        (lambda: kb.Boards("4x4", 1).step([16.0]), "integers"),
        (lambda: kb.Boards("4x4", 2).reset([0, 1]), "booleans"),
        (lambda: kb.Boards("4x4", 2).reset([True]), r"shape \(2,\)"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(kb.InputError, match=cause):
        call()
