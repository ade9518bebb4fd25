"""Each environment under its library's own tests, and against the tables."""

import pickle

import gymnasium
import knightbreak as kb
import numpy as np
import pyspiel
import pytest
from conftest import python
from gymnasium.utils.env_checker import check_env
from knightbreak import envs
from open_spiel.python.algorithms import minimax
from pettingzoo.test import api_test, render_test, seed_test

both_turns = pytest.mark.parametrize("game", ["4x4", "3x6j3"])
both_turns_to_a_win = pytest.mark.parametrize("game", ["4x4", "4x6j3"])
SHUFFLE = {
    "4x4": ["a1b3", "d4c2", "b3a1", "c2d4"],
    "3x6j3": ["a1c2", "c2a1", "a1c2", "a6c5", "c5a6", "a6c5"],
}


def fastest(tb, position):
    return position.action(tb.analyse(position).moves[0].move)


@both_turns
def test_pettingzoos_own_tests_pass(game):
    api_test(envs.pettingzoo_env(game))
    api_test(envs.pettingzoo_env(game, max_turns=1))
    seed_test(lambda: envs.pettingzoo_env(game))
    render_test(
        lambda render_mode=None: envs.pettingzoo_env(game, render_mode=render_mode)
    )


@both_turns
def test_gymnasiums_own_tests_pass(tb, game):
    check_env(envs.gymnasium_env(game, tables=tb))
    check_env(envs.gymnasium_env(game, tb.folder, side="random", epsilon=0.5))


@both_turns
def test_open_spiels_own_tests_pass(game):
    for turns in [1, 100]:
        spiel = envs.open_spiel_game(game, max_turns=turns)
        pyspiel.random_sim_test(spiel, num_sims=10, serialize=True, verbose=False)


@pytest.mark.parametrize(("game", "turns"), [("3x4", 4), ("3x4j3", 1)])
def test_open_spiels_solver_agrees_with_the_tables(tb, game, turns):
    """Within the limit it must find every win, and none beyond it."""
    kb.build(game, tb.folder)
    spiel, data = (
        envs.open_spiel_game(game, max_turns=turns),
        tb.sample(game, 150, balanced=True),
    )
    found = set()
    for position, value, distance in zip(
        data.positions, data.values, data.distances, strict=True
    ):
        state = spiel.new_initial_state(position)
        jumps = (
            spiel.max_game_length() - (3 if "j3" in game else 1) + position.jumps_left
        )
        solved, _ = minimax.alpha_beta_search(spiel, state)
        assert solved == (value if distance <= jumps else 0), position
        found.add(solved)
    assert found == {-1, 0, 1}


@both_turns_to_a_win
def test_pettingzoo_follows_the_turns_and_rewards_the_winner(tb, game):
    kb.build(game, tb.folder)
    env, truth = envs.pettingzoo_env(game), tb.probe(game)
    env.reset()
    movers, totals = [], {}
    for agent in env.agent_iter():
        seen, totals[agent], terminated, truncated, _ = env.last()
        if terminated or truncated:
            env.step(None)
            continue
        position = env.unwrapped.position
        [wanted] = envs.observations([position.planes], position.jumps_left, game)
        assert np.array_equal(seen["observation"], wanted)
        assert np.array_equal(wanted[..., :2].transpose(2, 0, 1), position.planes)
        assert (wanted[..., 2:].sum(axis=2) == position.jumps_left).all()

        waiting = env.observe("player_1" if agent == "player_0" else "player_0")
        assert not (
            waiting["action_mask"].any() or waiting["observation"][..., 2:].any()
        )
        assert np.array_equal(waiting["observation"][::-1, :, 1::-1], wanted[..., :2])
        movers.append(agent)
        env.step(fastest(tb, position))
    jumps, white = kb.Position(game).jumps_left, {"win": 1, "loss": -1}[truth.value]
    assert movers == [f"player_{it // jumps % 2}" for it in range(truth.distance)]
    assert totals == {"player_0": white, "player_1": -white}


@both_turns
def test_a_game_that_is_cut_short_is_truncated_or_drawn(game):
    turns = 2 if game == "4x4" else 1
    env = envs.pettingzoo_env(game, max_turns=turns)
    state = envs.open_spiel_game(game, max_turns=turns).new_initial_state()
    env.reset()
    for move in SHUFFLE[game]:
        assert not (state.is_terminal() or any(env.truncations.values()))
        env.step(state.position.action(move))
        state.apply_action(state.string_to_action(move))
    assert state.is_terminal() and state.returns() == [0, 0]
    assert env.last()[1:4] == (0, False, True) and all(env.truncations.values())


@both_turns_to_a_win
@pytest.mark.parametrize("side", ["white", "black"])
def test_gymnasiums_opponent_is_perfect(tb, game, side):
    kb.build(game, tb.folder)
    env, truth = envs.gymnasium_env(game, tb, side=side), tb.probe(game)
    wins = (truth.value == "win") == (side == "white")
    for seed in range(5):
        env.reset(seed=seed)
        steps, terminated = 0, False
        while not terminated:
            assert env.position.side == side
            _, reward, terminated, _, _ = env.step(fastest(tb, env.position))
            steps += 1
        jumps = kb.Position(game).jumps_left
        own = [it // jumps % 2 == (side == "black") for it in range(truth.distance)]
        assert (reward, steps) == (1 if wins else -1, sum(own))


def test_a_weakened_opponent_loses_games_that_are_won(tb):
    env, rewards = envs.gymnasium_env("4x4", tb, epsilon=0.5), set()
    for seed in range(20):
        env.reset(seed=seed)
        ends = [False]
        while not any(ends):
            _, reward, *ends, _ = env.step(fastest(tb, env.position))
        rewards.add(reward)
    assert {1, -1} <= rewards


def test_gymnasium_truncates_forfeits_and_starts_anywhere(tb):
    env = envs.gymnasium_env("4x4", tb, max_turns=1)
    _, info = env.reset()
    assert np.array_equal(info["action_mask"], env.action_masks())
    assert env.step(fastest(tb, env.position))[1:4] == (0, False, True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env.reset()
    assert env.step(env.action_masks().argmin())[1:4] == (-1, True, False)
    env.reset(options={"position": "4/4/1n2/N3 b"})
    assert env.step(env.position.action("b2d1"))[1:4] == (1, True, False)


def test_environments_are_copied_and_made_by_name(tb):
    env = envs.gymnasium_env("3x6j3", tb)
    seen, _ = gymnasium.make_vec(env.spec, 2).reset(seed=0)
    assert np.array_equal(seen[0], pickle.loads(pickle.dumps(env)).reset()[0])

    spiel = envs.open_spiel_game("3x6j3", max_turns=7)
    for copy in [pickle.loads(pickle.dumps(spiel)), pyspiel.load_game(str(spiel))]:
        state = copy.new_initial_state()
        tensor = np.reshape(
            state.observation_tensor(0), copy.observation_tensor_shape()
        )
        assert np.array_equal(tensor.transpose(1, 2, 0), seen[0])
        assert copy.max_game_length() == 42

    aec = pickle.loads(pickle.dumps(envs.pettingzoo_env("3x6j3")))
    aec.reset()
    assert np.array_equal(aec.last()[0]["observation"], seen[0])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda tb: envs.pettingzoo_env("km1"), "no planes"),
        (lambda tb: envs.pettingzoo_env("4x4", render_mode="rgb"), "`render_mode`"),
        (lambda tb: envs.open_spiel_game("4x4", max_turns=0), "`max_turns`"),
        (
            lambda tb: envs.open_spiel_game("4x4").new_initial_state("3x5"),
            "another board",
        ),
        (lambda tb: envs.gymnasium_env("4x4", tb, side="red"), "`side`"),
        (lambda tb: envs.gymnasium_env("4x4", tb, epsilon=2), "`epsilon`"),
        (
            lambda tb: envs.gymnasium_env("n3/4/N3/4 w", tb, side="black"),
            "before the agent",
        ),
        (lambda tb: envs.gymnasium_env("6x6", tb), "build"),
    ],
)
def test_bad_input_is_refused(tb, call, cause):
    with pytest.raises(kb.Error, match=cause):
        call(tb)


def test_without_the_libraries_the_rest_works_and_the_extra_is_named():
    code = """
import sys
sys.modules.update(dict.fromkeys(["gymnasium", "pettingzoo", "pyspiel"]))
from knightbreak import *
for make in [envs.gymnasium_env, envs.pettingzoo_env, envs.open_spiel_game]:
    try:
        make("4x4")
    except ImportError as error:
        print(str(error).split("[")[-1])
"""
    assert python("-c", code).split() == [
        "gymnasium]'`",
        "pettingzoo]'`",
        "open-spiel]'`",
    ]
