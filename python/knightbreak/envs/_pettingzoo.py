"""The environment for PettingZoo."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from .._position import Position
from . import _episode
from ._episode import RENDER_MODES, Episode, Side

AGENTS: dict[Side, str] = {"white": "player_0", "black": "player_1"}
SIDES = {agent: side for side, agent in AGENTS.items()}


def wrapped_env(game: str, max_turns: int, render_mode: str | None) -> Any:
    """The environment in the wrappers that PettingZoo's own board games have."""
    env = KnightBreakEnv(game, max_turns, render_mode)
    guarded = wrappers.TerminateIllegalWrapper(env, illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(guarded))


class KnightBreakEnv(AECEnv):  # type: ignore[misc]
    """See `pettingzoo_env`."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "knight_break_v0",
        "render_modes": RENDER_MODES,
        "render_fps": 2,
        "is_parallelizable": False,
    }

    def __init__(self, game: str, max_turns: int, render_mode: str | None) -> None:
        super().__init__()
        self.render_mode = _episode.render_mode(render_mode)
        self._start = self._episode = Episode.start(game, max_turns)
        self.possible_agents = list(SIDES)
        seen = self.observe(self.possible_agents[0])
        self.observation_spaces = {
            agent: spaces.Dict(
                {key: spaces.Box(0, 1, it.shape, np.int8) for key, it in seen.items()}
            )
            for agent in SIDES
        }
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(len(seen["action_mask"])) for agent in SIDES
        }

    @property
    def position(self) -> Position:
        """Where the game stands."""
        return self._episode.position

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        return {
            "observation": self._episode.observation(SIDES[agent]),
            "action_mask": self._episode.action_mask(SIDES[agent]),
        }

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> None:
        self.agents = list(SIDES)
        self._cumulative_rewards = dict.fromkeys(SIDES, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in SIDES}
        self._enter(self._start)

    def step(self, action: int) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
        else:
            # Only the last jump has a reward, so there is no earlier one to clear.
            self._enter(self._episode.after(action))
            self._accumulate_rewards()

    def _enter(self, episode: Episode) -> None:
        self._episode = episode
        self.agent_selection: str = AGENTS[episode.position.side]
        self.rewards = {agent: episode.reward(side) for agent, side in SIDES.items()}
        self.terminations: dict[str, bool] = dict.fromkeys(SIDES, episode.terminated)
        self.truncations: dict[str, bool] = dict.fromkeys(SIDES, episode.truncated)
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return self._episode.render(self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""
