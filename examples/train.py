#!/usr/bin/env python3
"""Trains a small policy on the fastest moves, and shows what it converts against best defence.

The model has one hidden layer, and needs only numpy. The plot needs matplotlib.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import knightbreak as kb
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Actions = NDArray[np.intp]
Player = Callable[[Bytes, Bytes, Mask], Actions]

HIDDEN = 256
BATCH = 256
LEARNING_RATE = 0.003
TEST_SHARE = 0.2
MATCH_GAMES = 1000
MATCH_JUMPS = 300
# A distance with fewer test positions than this is left off the plot.
FEWEST_PLOTTED = 50


def split(data: kb.Sample, random: np.random.Generator) -> tuple[kb.Sample, kb.Sample]:
    """The training set and the test set. Each symmetry class goes whole into one.

    Planes are seen from the mover's side, so swapping the colours does not change them.
    That leaves the mirror image, and the smaller of the two images names the class.
    """
    names = [
        min(planes.tobytes(), planes[..., ::-1].tobytes()) for planes in data.planes
    ]
    is_tested = {name: random.random() < TEST_SHARE for name in dict.fromkeys(names)}
    tested = np.array([is_tested[name] for name in names])
    return data[~tested], data[tested]


def features(planes: Bytes, jumps_left: Bytes) -> Floats:
    squares = planes.reshape(len(planes), -1)
    return np.column_stack([squares, jumps_left - 1]).astype(np.float32)


def softmax(scores: Floats, allowed: Mask) -> Floats:
    scores = np.where(allowed, scores, -np.inf)
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Floats = weights / weights.sum(axis=1, keepdims=True)
    return shares


class Policy:
    """Gives each action a score."""

    def __init__(self, inputs: int, actions: int, random: np.random.Generator) -> None:
        shapes = [(inputs, HIDDEN), (HIDDEN,), (HIDDEN, actions), (actions,)]
        self.weights = [
            random.normal(0, 0.1, shape).astype(np.float32) for shape in shapes
        ]

    def forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        """The hidden layer, and the scores."""
        first, first_bias, second, second_bias = self.weights
        hidden = np.maximum(inputs @ first + first_bias, 0)
        return hidden, hidden @ second + second_bias

    def gradients(self, inputs: Floats, legal: Mask, good: Mask) -> list[Floats]:
        """The loss is minus the log of the chance of playing any of the good moves."""
        hidden, scores = self.forward(inputs)
        outer = (softmax(scores, legal) - softmax(scores, good)) / len(inputs)
        inner = outer @ self.weights[2].T * (hidden > 0)
        return [
            inputs.T @ inner,
            inner.sum(axis=0),
            hidden.T @ outer,
            outer.sum(axis=0),
        ]

    def fit(
        self, data: kb.Sample, good: Mask, epochs: int, random: np.random.Generator
    ) -> None:
        """RMSprop, with a rate that falls to nothing."""
        inputs = features(data.planes, data.jumps_left)
        squares = [np.zeros_like(it) for it in self.weights]
        for epoch in range(epochs):
            rate = LEARNING_RATE * (1 - epoch / epochs)
            for rows in np.array_split(
                random.permutation(len(data)), 1 + len(data) // BATCH
            ):
                gradients = self.gradients(inputs[rows], data.legal[rows], good[rows])
                for weight, square, gradient in zip(
                    self.weights, squares, gradients, strict=True
                ):
                    square += 0.01 * (gradient**2 - square)
                    weight -= rate * gradient / np.sqrt(square + 1e-12)

    def __call__(self, planes: Bytes, jumps_left: Bytes, legal: Mask) -> Actions:
        _, scores = self.forward(features(planes, jumps_left))
        actions: Actions = np.where(legal, scores, -np.inf).argmax(axis=1)
        return actions


def random_player(random: np.random.Generator) -> Player:
    return lambda planes, jumps_left, legal: (
        random.random(legal.shape) * legal
    ).argmax(axis=1)


def match(game: str, player: Player, opponent: Player) -> tuple[int, int]:
    """The player's wins and losses from the start. It has White on every other board."""
    boards = kb.Boards(game, MATCH_GAMES)
    has_white, wins, losses = np.arange(MATCH_GAMES) % 2 == 0, 0, 0
    for _ in range(MATCH_JUMPS):
        seen = boards.planes, boards.jumps_left, boards.legal
        its_turn = boards.white_to_move == has_white
        won, done = boards.step(np.where(its_turn, player(*seen), opponent(*seen)))
        wins, losses = wins + (won & its_turn).sum(), losses + (won & ~its_turn).sum()
        if done.all():
            break
    return wins, losses


def plot(result: kb.Evaluation, path: Path) -> None:
    from matplotlib.figure import Figure

    distances = result.sample.distances
    found, counts = np.unique(distances[distances > 0], return_counts=True)
    shown = found[counts >= FEWEST_PLOTTED]
    figure = Figure(figsize=(8, 3.8), dpi=110, layout="constrained")
    axes = figure.subplots()
    for marks, width, colour, label in [
        (~result.mistakes, 0.8, "#ccc", "Its first move keeps the win"),
        (result.kept, 0.5, "#1f5fa8", "It wins against best defence"),
    ]:
        shares = [100 * marks[distances == distance].mean() for distance in shown]
        axes.bar(shown.astype(str), shares, width, color=colour, label=label)
    axes.set(
        xlabel="Distance of the win, in jumps", ylabel="Positions, %", ylim=(0, 100)
    )
    axes.set_title(f"{result.sample.game}: wins held out from training", loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(path, metadata={"Software": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="5x5r2")
    parser.add_argument("--tables", help="the folder of the tables")
    parser.add_argument("--size", type=int, default=200_000)
    parser.add_argument("--epochs", type=int, default=12)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--target",
        choices=["fastest", "best"],
        default="fastest",
        help="the moves to learn: the fastest, or all that keep the value",
    )
    parser.add_argument("--plot", type=Path, help="a PNG or SVG file to write")
    args = parser.parse_args()

    # Positions with a threat stay in, since a player has to finish its games too.
    tablebase = kb.build(args.game, args.tables)
    data = tablebase.sample(
        args.game, args.size, seed=args.seed, balanced=True, value=["win", "draw"]
    )
    random = np.random.default_rng(args.seed)
    train, test = split(data, random)
    if not (train and test):
        parser.error("the sample is too small to split; raise --size")
    policy = Policy(train.planes[0].size + 1, train.legal.shape[1], random)
    policy.fit(train, getattr(train, args.target), args.epochs, random)

    chance = random_player(random)
    results = [tablebase.evaluate(player, test) for player in (policy, chance)]
    print(f"Trained on {len(train):,} positions. On the {len(test):,} others:")
    print(f"{'':8}{'mistakes':>10}{'converted':>11}{'held':>8}")
    for name, it in zip(["model", "chance"], results, strict=True):
        print(f"{name:8}{it.mistake_rate:10.1%}{it.converted:11.1%}{it.held:8.1%}")
    # A game that is named by its knights, such as 8x8k2, has no start.
    if "k" not in args.game.lower():
        wins, losses = match(args.game, policy, chance)
        print(
            f"Of {MATCH_GAMES:,} games against chance, it wins {wins:,} and loses {losses:,}."
        )
    if args.plot:
        plot(results[0], args.plot)


if __name__ == "__main__":
    main()
