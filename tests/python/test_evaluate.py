"""`evaluate` on perfect, stalling and random players, and `audit` on the stalling one."""

import json
import math
import subprocess
import sys

import knightbreak as kb
import numpy as np
import pytest
from conftest import COMMAND, GAMES, ROOT


def from_tables(tb, game, scores):
    """The policy that plays the legal action with the highest score."""

    def policy(planes, jumps_left, legal):
        truth = tb.analyse_many(planes, game, jumps_left=jumps_left)
        return np.where(legal, scores(truth), -np.inf).argmax(axis=1)

    return policy


def audit(tables, game, options, *player):
    """The report on a player that makes no mistake, and must fail all the same."""
    line = [COMMAND, "audit", game, "--json", "--tables", tables, *options, "--"]
    done = subprocess.run(
        [*line, sys.executable, *player, tables], capture_output=True, check=False
    )
    report = json.loads(done.stdout)
    assert (done.returncode, report["wrong"], report["breakdown"]) == (1, 0, None)
    return report


def slowest(truth):
    return 1000 * truth.best + truth.action_distances


@pytest.mark.parametrize("game", GAMES)
def test_a_perfect_player_converts_and_holds_all(tb, game):
    result = tb.evaluate(from_tables(tb, game, lambda it: it.fastest), game, size=300)
    assert (result.mistake_rate, result.converted, result.held) == (0, 1, 1)


def test_a_stalling_player_makes_no_mistake_and_is_found_out(tmp_path):
    tb = kb.build("4x6", tmp_path)
    result = tb.evaluate(from_tables(tb, "4x6", slowest), "4x6", size=300)
    assert (result.mistake_rate, result.held) == (0, 1) and result.converted < 0.5

    report = audit(tmp_path, "4x6", [], ROOT / "tests/data/stalling-player.py")
    assert report["games"]["wins"]["loop"] > 50


def test_a_player_that_wanders_with_no_loop_runs_out_of_turns(tb):
    wanderer = """
import random, sys, knightbreak as kb
tb, chance = kb.Tablebase(sys.argv[1]), random.Random(0)
for line in sys.stdin:
    truth = tb.analyse(line.strip(), "chess")
    keeping = [it.move for it in truth.moves if it.value == truth.value]
    print(chance.choice(keeping or ["none"]), flush=True)
"""
    report = audit(
        tb.folder,
        "chess:KRvK",
        ["--sample=100", "--games=20", "--show=20"],
        "-c",
        wanderer,
    )
    slow = [it for it in report["games"]["failures"] if it["kind"] == "too_long"]
    assert len(slow) == report["games"]["wins"]["too_long"] > 0
    assert all(len(it["moves"]) == it["distance"] + 201 for it in slow)


@pytest.mark.parametrize("game", ["4x4", "3x6j3"])
def test_the_rates_are_those_of_the_sample(tb, game):
    data = tb.sample(game, 2500, balanced=True)
    result = tb.evaluate(lambda planes, left, legal: legal.argmax(axis=1), data)
    data = data[data.values >= 0]
    assert result.sample.positions == data.positions

    mistakes = ~data.best[np.arange(len(data)), data.legal.argmax(axis=1)]
    trials = (data.action_values == -1).any(axis=1) | (
        (data.values == 1) & (data.action_values == 0).any(axis=1)
    )
    assert np.array_equal(result.mistakes, mistakes)
    assert result.mistake_rate == mistakes.sum() / trials.sum()
    assert not (result.kept & mistakes).any() and (~result.kept & ~mistakes).any()
    assert 0 < result.converted == result.kept[data.values == 1].mean() < 1
    assert 0 < result.held == result.kept[data.values == 0].mean() < 1


def test_the_seed_picks_the_positions_and_no_positions_give_nan(tb):
    def first(planes, jumps_left, legal):
        return legal.argmax(axis=1)

    one, same, other = (tb.evaluate(first, "4x4", size=50, seed=it) for it in (1, 1, 2))
    assert one.sample.positions == same.sample.positions != other.sample.positions
    assert np.array_equal(one.kept, same.kept) and len(one.kept) == 50
    assert one.sample.values.tolist() == [1] * 25 + [0] * 25
    assert math.isnan(tb.evaluate(first, tb.sample("4x4", 9, value="win")).held)


@pytest.mark.parametrize(
    ("policy", "game", "cause"),
    [
        (lambda planes, left, legal: legal.argmin(axis=1), "4x4", "is not legal in"),
        (lambda planes, left, legal: legal, "4x4", "must be integers of the shape"),
        (None, "4x4", "`policy`"),
        (print, "chess:KRvK", "`audit`"),
    ],
)
def test_bad_input_is_refused(tb, policy, game, cause):
    with pytest.raises(kb.InputError, match=cause):
        tb.evaluate(policy, game, size=9)
