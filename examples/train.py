#!/usr/bin/env python3
"""Trains a small policy on a balanced sample, and shows how often its move throws a value away.

The model has one hidden layer, and needs only numpy. The plot needs matplotlib.
"""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

import knightbreak as kb
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

HIDDEN = 256
BATCH = 256
LEARNING_RATE = 0.003
TEST_SHARE = 0.2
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


def features(data: kb.Sample) -> Floats:
    planes = data.planes.reshape(len(data), -1)
    return np.column_stack([planes, data.jumps_left - 1]).astype(np.float32)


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

    def gradients(self, inputs: Floats, legal: Mask, best: Mask) -> list[Floats]:
        """The loss is minus the log of the chance of playing any of the best moves."""
        hidden, scores = self.forward(inputs)
        outer = (softmax(scores, legal) - softmax(scores, best)) / len(inputs)
        inner = outer @ self.weights[2].T * (hidden > 0)
        return [
            inputs.T @ inner,
            inner.sum(axis=0),
            hidden.T @ outer,
            outer.sum(axis=0),
        ]

    def fit(self, data: kb.Sample, epochs: int, random: np.random.Generator) -> None:
        """RMSprop, with a rate that falls to nothing."""
        inputs, squares = features(data), [np.zeros_like(it) for it in self.weights]
        for epoch in range(epochs):
            rate = LEARNING_RATE * (1 - epoch / epochs)
            for rows in np.array_split(
                random.permutation(len(data)), 1 + len(data) // BATCH
            ):
                gradients = self.gradients(
                    inputs[rows], data.legal[rows], data.best[rows]
                )
                for weight, square, gradient in zip(
                    self.weights, squares, gradients, strict=True
                ):
                    square += 0.01 * (gradient**2 - square)
                    weight -= rate * gradient / np.sqrt(square + 1e-12)

    def choose(self, data: kb.Sample) -> NDArray[np.intp]:
        _, scores = self.forward(features(data))
        actions: NDArray[np.intp] = np.where(data.legal, scores, -np.inf).argmax(axis=1)
        return actions


class Score(NamedTuple):
    """How often the model, and a random legal move, throw the value away."""

    label: str
    positions: int
    model: float
    chance: float


def examine(policy: Policy, test: kb.Sample) -> list[Score]:
    """A score for the wins of each distance, for the draws, and for all."""
    thrown = ~test.best[np.arange(len(test)), policy.choose(test)]
    by_chance = 1 - test.best.sum(axis=1) / test.legal.sum(axis=1)
    wins = np.unique(test.distances[test.values == 1])
    groups = {f"win in {distance}": test.distances == distance for distance in wins}
    groups |= {"draw": test.values == 0, "all": np.ones(len(test), np.bool_)}
    return [
        Score(label, int(rows.sum()), thrown[rows].mean(), by_chance[rows].mean())
        for label, rows in groups.items()
        if rows.any()
    ]


def plot(scores: list[Score], game: str, path: Path) -> None:
    from matplotlib.figure import Figure

    shown = [
        it for it in scores if it.positions >= FEWEST_PLOTTED and it.label != "all"
    ]
    places = np.arange(len(shown))
    figure = Figure(figsize=(8, 3.8), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.bar(
        places,
        [100 * it.chance for it in shown],
        0.8,
        color="#ccc",
        label="A random legal move",
    )
    axes.bar(
        places,
        [100 * it.model for it in shown],
        0.5,
        color="#1f5fa8",
        label="The model",
    )
    axes.set_xticks(places, [it.label.removeprefix("win in ") for it in shown])
    axes.set(
        xlabel="Distance of the win, in jumps",
        ylabel="Value thrown away, %",
        ylim=(0, 100),
    )
    axes.set_title(f"{game}: calm positions held out from training", loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(path, metadata={"Software": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="5x5r2")
    parser.add_argument("--tables", help="the folder of the tables")
    parser.add_argument("--size", type=int, default=50_000)
    parser.add_argument("--epochs", type=int, default=12)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plot", type=Path, help="a PNG or SVG file to write")
    args = parser.parse_args()

    # A lost position has no value to throw away.
    tablebase = kb.build(args.game, args.tables)
    data = tablebase.sample(
        args.game,
        args.size,
        seed=args.seed,
        calm=True,
        balanced=True,
        value=["win", "draw"],
    )
    random = np.random.default_rng(args.seed)
    train, test = split(data, random)
    if not (train and test):
        parser.error("the sample is too small to split; raise --size")
    policy = Policy(features(train).shape[1], train.legal.shape[1], random)
    policy.fit(train, args.epochs, random)

    scores = examine(policy, test)
    print(
        f"Trained on {len(train):,} positions. On the others, the value is thrown away by:"
    )
    print(f"{'':10}{'positions':>10}{'the model':>11}{'chance':>8}")
    for label, positions, model, chance in scores:
        print(f"{label:10}{positions:10,}{model:11.1%}{chance:8.1%}")
    if args.plot:
        plot(scores, args.game, args.plot)


if __name__ == "__main__":
    main()
