"""What a learner is fitted on."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from verifier.exact import Gram, Points, Scalar, Vector, View

FeatureValues = tuple[Any, ...]
"""The values of some features: fractions, or labels."""


class Example(NamedTuple):
    """Some identical rows: their features and outcome, their total weight, and how many they are."""

    x: FeatureValues
    y: Scalar
    weight: Scalar
    rows: int = 1


class Examples(View[Example]):
    """Many examples, held by column."""

    def __init__(self, points: Points, ys: Vector, weights: Vector, rows: Sequence[int]) -> None:
        self.points, self.ys, self.weights, self.rows = points, ys, weights, rows
        self._positions, self._parts = range(len(ys)), dict[tuple[int, ...], Examples]()
        self.kept: dict[str, Gram] = {}
        """What one learner has worked out that the next may need again."""

    @staticmethod
    def of(examples: Sequence[Example]) -> "Examples":
        if isinstance(examples, Examples):
            return examples
        xs, ys, weights, rows = zip(*examples, strict=True)
        return Examples(Points(list(zip(*xs, strict=True)), len(xs)), ys, weights, rows)

    def _entry(self, position: int) -> Example:
        return Example(self.points[position], self.ys[position], self.weights[position], self.rows[position])

    def __iter__(self) -> Iterator[Example]:
        return map(Example, self.points, self.ys, self.weights, self.rows)

    def only(self, places: Sequence[int]) -> "Examples":
        """The same examples with only the features at these places."""
        if (key := tuple(places)) not in self._parts:
            self._parts[key] = Examples(self.points.only(places), self.ys, self.weights, self.rows)
        return self._parts[key]
