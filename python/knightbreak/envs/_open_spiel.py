"""The game for OpenSpiel."""

from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.observation import IIGObserverForPublicInfoGame

from .. import _arguments
from .._errors import InputError
from .._position import Position
from ._episode import SIDES, USUAL_TURNS, Episode

PARAMETERS: dict[str, Any] = {"game": "4x4", "max_turns": USUAL_TURNS}
GAME_TYPE = pyspiel.GameType(
    short_name="python_knight_break",
    long_name="Knight Break",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=PARAMETERS,
)


class KnightBreakGame(pyspiel.Game):  # type: ignore[misc]
    """See `open_spiel_game`."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        params = PARAMETERS | (params or {})
        self._start = Episode.start(params["game"], params["max_turns"])
        info = pyspiel.GameInfo(
            num_distinct_actions=len(self._start.position.legal),
            max_chance_outcomes=0,
            num_players=2,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=self._start.jumps_to_go,
        )
        super().__init__(GAME_TYPE, info, params)

    def new_initial_state(self, position: str | Position | None = None) -> Any:
        """The start, or another position of the game."""
        if position is None:
            return KnightBreakState(self, self._start)
        turns = self.get_parameters()["max_turns"]
        return KnightBreakState(self, self._start.elsewhere(position, turns))

    def make_py_observer(
        self, iig_obs_type: Any = None, params: dict[str, Any] | None = None
    ) -> Any:
        """The board is public. With perfect recall a player sees the whole history."""
        if iig_obs_type is None or (
            iig_obs_type.public_info and not iig_obs_type.perfect_recall
        ):
            if params:
                raise InputError(f"an observer takes no parameters, not {params}")
            return BoardObserver(self._start)
        return IIGObserverForPublicInfoGame(iig_obs_type, params)

    def __reduce__(self) -> tuple[Any, ...]:
        return KnightBreakGame, (self.get_parameters(),)


class KnightBreakState(pyspiel.State):  # type: ignore[misc]
    """A game under way."""

    def __init__(self, game: KnightBreakGame, episode: Episode) -> None:
        super().__init__(game)
        self._episode = episode

    @property
    def position(self) -> Position:
        """Where the game stands."""
        return self._episode.position

    def current_player(self) -> Any:
        if self._episode.is_over:
            return pyspiel.PlayerId.TERMINAL
        return SIDES.index(self.position.side)

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(self.position._inner.actions())

    def _apply_action(self, action: int) -> None:
        if self._episode.is_over:
            raise InputError("the game is over")
        self._episode = self._episode.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        text = self.position._encoding().move_text(player == 0, action)
        return text or f"off the board ({action})"

    def is_terminal(self) -> bool:
        return self._episode.is_over

    def returns(self) -> list[float]:
        return [self._episode.reward(side) for side in SIDES]

    def __str__(self) -> str:
        # Solvers tell states apart by this text, and near the limit a win is a draw.
        return f"{self.position}, {self._episode.jumps_to_go} to go"


class BoardObserver:
    """The board as one player sees it, with the planes first."""

    def __init__(self, start: Episode) -> None:
        ranks, files, planes = start.observation("white").shape
        self.tensor = np.zeros(planes * ranks * files, np.float32)
        self.dict = {"observation": self.tensor.reshape(planes, ranks, files)}

    def set_from(self, state: KnightBreakState, player: int) -> None:
        seen = state._episode.observation(SIDES[player])
        self.dict["observation"][...] = seen.transpose(2, 0, 1)

    def string_from(self, state: KnightBreakState, player: int) -> str:
        return str(state.position)


pyspiel.register_game(GAME_TYPE, KnightBreakGame)


def load(game: str, max_turns: int) -> KnightBreakGame:
    name = _arguments.text("`game`", game)
    return KnightBreakGame({"game": name, "max_turns": max_turns})
