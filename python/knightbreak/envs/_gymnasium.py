"""The environment for Gymnasium."""

from typing import Any, TypeAlias, cast

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .. import _arguments
from .._arguments import Folder
from .._errors import InputError
from .._position import Position
from .._tablebase import Tablebase
from . import _episode
from ._episode import RENDER_MODES, SIDES, USUAL_TURNS, Episode, Side

Observation: TypeAlias = NDArray[np.int8]
Info: TypeAlias = dict[str, Any]

ID = "knightbreak/KnightBreak-v0"


class KnightBreakEnv(gymnasium.Env[Observation, int | np.integer[Any]]):
    """See `gymnasium_env`."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        tables: Tablebase | Folder = None,
        side: str = "white",
        epsilon: float = 0.0,
        max_turns: int = USUAL_TURNS,
        render_mode: str | None = None,
    ) -> None:
        if side not in (*SIDES, "random"):
            raise _arguments.refusal("`side`", '"white", "black" or "random"', side)
        self.render_mode = _episode.render_mode(render_mode)
        self._tables = tables if isinstance(tables, Tablebase) else Tablebase(tables)
        self._sides = [it for it in SIDES if side in (it, "random")]
        self._epsilon = _arguments.number("`epsilon`", epsilon, 0, 1)
        self._max_turns = max_turns
        self._start = self._episode = Episode.start(game, max_turns)
        self._side: Side = self._sides[0]
        self._is_running = False

        start = self._tables.probe(self.position)
        wins_at_once = (
            start.value == "win" and (start.distance or 0) <= self.position.jumps_left
        )
        if wins_at_once and self._sides != [self.position.side]:
            raise InputError(
                f"{game} is won before the agent could move; "
                f'give `side="{self.position.side}"`'
            )
        shape = self._episode.observation(self._side).shape
        self.observation_space = spaces.Box(0, 1, shape, np.int8)
        self.action_space = spaces.Discrete(len(self.position.legal))

    @property
    def position(self) -> Position:
        """Where the game stands."""
        return self._episode.position

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that learners with masks call."""
        return self._episode.action_mask(self._side).astype(np.bool_)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        if options and "position" in options:
            self._episode = self._start.elsewhere(options["position"], self._max_turns)
            self._side = self.position.side
        else:
            self._episode = self._start
            self._side = self._sides[self.np_random.integers(len(self._sides))]
        self._is_running = True
        self._let_opponent_move()
        return self._seen()

    def step(
        self, action: int | np.integer[Any]
    ) -> tuple[Observation, float, bool, bool, Info]:
        if not self._is_running:
            raise gymnasium.error.ResetNeeded("no game is under way; call `reset`")
        legal = self.action_masks()
        is_legal = legal[_arguments.integer("an action", action, 0, len(legal) - 1)]
        if is_legal:
            self._episode = self._episode.after(action)
            self._let_opponent_move()
        # If the opponent's first turn has bared the board, no action is at fault.
        forfeits = not (is_legal or self._episode.is_over)
        reward = -1.0 if forfeits else self._episode.reward(self._side)
        terminated = forfeits or self._episode.terminated
        self._is_running = not (terminated or self._episode.truncated)
        observation, info = self._seen()
        return observation, reward, terminated, self._episode.truncated, info

    def _let_opponent_move(self) -> None:
        while self.position.side != self._side and not self._episode.is_over:
            if self.np_random.random() < self._epsilon:
                moves = self.position.moves()
            else:
                truth = self._tables.analyse(self.position)
                best = truth.value, truth.distance
                moves = [
                    it.move for it in truth.moves if (it.value, it.distance) == best
                ]
            move = moves[self.np_random.integers(len(moves))]
            self._episode = self._episode.after(move)

    def _seen(self) -> tuple[Observation, Info]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self._episode.action_mask(self._side)}
        return self._episode.observation(self._side), info

    def render(self) -> Any:
        return self._episode.render(self.render_mode)


gymnasium.register(ID, f"{__name__}:KnightBreakEnv")


def make(**arguments: Any) -> KnightBreakEnv:
    """An environment with the `spec` that makes more like it. It needs no wrapper."""
    return cast(KnightBreakEnv, gymnasium.make(ID, **arguments).unwrapped)
