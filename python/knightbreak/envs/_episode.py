"""What the environments share: a game of bounded length, and what its players see."""

from dataclasses import dataclass
from typing import Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arguments, _planes
from .._errors import InputError
from .._position import Position

Side: TypeAlias = Literal["white", "black"]

SIDES: tuple[Side, Side] = ("white", "black")
RENDER_MODES = ["ansi", "human"]
USUAL_TURNS = 100
MOST_TURNS = 1_000_000


def observations(
    planes: ArrayLike, jumps_left: ArrayLike, game: str
) -> NDArray[np.int8]:
    """What the side to move sees in an environment, for rows of a `Sample` or of `Boards`.

    The shape is (n, ranks, files, 2 + J), where a turn has J jumps. The first two planes
    are the player's knights and the other's. Then comes a plane of ones for each jump that
    the player has left, so all J are empty while it waits.
    """
    array = _planes.integers("planes", planes)
    encoding = _planes.encoding_of(array.shape, _arguments.game(game), many=True)
    left = _planes.jumps_left_of(jumps_left, encoding, len(array))
    return _stacked(array, left[:, None, None, None], encoding.jumps())


def _stacked(
    planes: NDArray[np.uint8], left: ArrayLike, jumps: int
) -> NDArray[np.int8]:
    seen = np.empty((*planes.shape[:-3], *planes.shape[-2:], 2 + jumps), np.int8)
    seen[..., 0], seen[..., 1] = planes[..., 0, :, :], planes[..., 1, :, :]
    seen[..., 2:] = np.greater(left, np.arange(jumps))
    return seen


@dataclass(frozen=True)
class Episode:
    """Where a game stands, and how many jumps it may still last."""

    position: Position
    jumps_to_go: int

    @staticmethod
    def start(game: str | Position, max_turns: int) -> "Episode":
        position = Position(game)
        turns = _arguments.integer("`max_turns`", max_turns, 1, MOST_TURNS)
        jumps = position._encoding().jumps()
        if position.outcome is not None:
            raise _arguments.refusal("the start", "an unfinished position", position)
        return Episode(position, (2 * turns - 1) * jumps + position.jumps_left)

    def elsewhere(self, position: str | Position, max_turns: int) -> "Episode":
        """A start from another position of the same game."""
        episode = Episode.start(position, max_turns)
        if episode.position._encoding() != self.position._encoding():
            raise InputError(
                f"`{episode.position}` has another board or length of turn than the game"
            )
        return episode

    def after(self, action: str | SupportsIndex) -> "Episode":
        return Episode(self.position.play(action), self.jumps_to_go - 1)

    @property
    def terminated(self) -> bool:
        return self.position.outcome is not None

    @property
    def truncated(self) -> bool:
        return self.jumps_to_go == 0 and not self.terminated

    @property
    def is_over(self) -> bool:
        return self.jumps_to_go == 0 or self.terminated

    def reward(self, side: Side) -> float:
        outcome = self.position.outcome
        if outcome is None or outcome == "draw":
            return 0.0
        return 1.0 if (outcome == "win") == (side == self.position.side) else -1.0

    def observation(self, side: Side) -> NDArray[np.int8]:
        planes, jumps = self.position.planes, self.position._encoding().jumps()
        if side == self.position.side:
            return _stacked(planes, self.position.jumps_left, jumps)
        return _stacked(planes[::-1, ::-1], 0, jumps)

    def action_mask(self, side: Side) -> NDArray[np.int8]:
        return (self.position.legal & (side == self.position.side)).astype(np.int8)

    def __deepcopy__(self, memo: object) -> "Episode":
        return self

    def render(self, mode: str | None) -> str | None:
        text = f"{self.position.diagram()}{self.position}\n"
        if mode == "human":
            print(text)
        return text if mode == "ansi" else None


def render_mode(given: str | None) -> str | None:
    if given is not None and given not in RENDER_MODES:
        raise _arguments.refusal("`render_mode`", '"ansi", "human" or None', given)
    return given
