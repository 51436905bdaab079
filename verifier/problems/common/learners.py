"""Learners that fit exactly. In Python, any object with `features` and `fit` can join them."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import MISSING, dataclass, fields
from fractions import Fraction
from functools import partial
from itertools import accumulate
from operator import mul
from typing import Any, NamedTuple, Protocol, runtime_checkable

from verifier.exact import ZERO, Matrix, Scalar, Undefined, Vector, dot, each, limits, mean, total
from verifier.exact.arrays.vectors import is_rational, prepared
from verifier.exact.linalg.matrices import solve
from verifier.messages import Message
from verifier.values.errors import at, refusal
from verifier.values.labels import Labels, folded
from verifier.worksheet import InputError, kinds

Cell = tuple[Any, ...]
"""The values of some features: fractions, or labels."""

Predictor = Callable[[Cell], Scalar]


class Example(NamedTuple):
    """Some identical rows: their features and outcome, their total weight, and how many they are."""

    x: Cell
    y: Scalar
    weight: Scalar
    rows: int = 1


@runtime_checkable
class Learner(Protocol):
    @property
    def features(self) -> Sequence[str]:
        """The columns that make up each `x`, in order."""

    def fit(self, examples: Sequence[Example]) -> Predictor: ...


@dataclass(frozen=True)
class Constant:
    value: Scalar
    features: Labels = ()

    def fit(self, examples: Sequence[Example]) -> Predictor:
        return lambda x: self.value


@dataclass(frozen=True)
class Frequency:
    """The smoothed share of outcomes that are 1, in each cell of the features."""

    smoothing: Scalar = ZERO
    features: Labels = ()
    classes: int = 2

    def fit(self, examples: Sequence[Example]) -> Predictor:
        cells: dict[Cell, list[Example]] = defaultdict(list)
        for example in examples:
            cells[example.x].append(example)
        shares = {x: self._share(members) for x, members in cells.items()}
        return lambda x: shares.get(x, Fraction(1, self.classes))

    def _share(self, examples: Sequence[Example]) -> Scalar:
        weights = [example.weight for example in examples]
        if (denominator := total(weights) + self.classes * self.smoothing) == 0:
            return Fraction(1, self.classes)
        return (dot(weights, [example.y for example in examples]) + self.smoothing) / denominator


@dataclass(frozen=True)
class Ridge:
    """Least Σ w(y − b − x·β)² + penalty × ‖β‖². The intercept b is free."""

    features: Labels
    penalty: Scalar

    def fit(self, examples: Sequence[Example]) -> Predictor:
        xs, ys, weights, _ = zip(*examples, strict=True)
        *design, outcomes = map(prepared, ((Fraction(1),) * len(xs), *zip(*xs, strict=True), ys))
        weighted = list(map(partial(each, mul, prepared(weights)), design))
        products = {(i, j): dot(weighted[i], design[j]) for i in range(len(design)) for j in range(i + 1)}
        normal = Matrix(
            [products[max(i, j), min(i, j)] + (self.penalty if i == j > 0 else 0) for j in range(len(design))]
            for i in range(len(design))
        )
        if (coefficients := solve(normal, [dot(column, outcomes) for column in weighted])) is None:
            raise Undefined("the ridge fit has more than one solution")
        return Linear(coefficients)


@dataclass(frozen=True)
class Linear:
    """An intercept and slopes. Being plain arithmetic, it can predict a whole column at once."""

    coefficients: Vector

    def __call__(self, x: Cell) -> Scalar:
        return sum(map(mul, self.coefficients[1:], x), self.coefficients[0])


@dataclass(frozen=True)
class Neighbors:
    """The weighted mean outcome of the k nearest rows, and of any further rows that are just as near."""

    features: Labels
    k: int

    def fit(self, examples: Sequence[Example]) -> Predictor:
        if sum(example.rows for example in examples) < self.k:
            raise Undefined("there are fewer than {0} rows to take neighbours from", self.k)

        scale = math.lcm(*(entry.denominator for example in examples for entry in example.x))
        axes = [[int(entry * scale) for entry in axis] for axis in zip(*(e.x for e in examples), strict=True)]

        def predict(x: Cell) -> Scalar:
            # In whole multiples of one unit, which keeps the order of the distances.
            finer, distances = math.lcm(*((entry * scale).denominator for entry in x)), [0] * len(examples)
            for axis, here in zip(axes, (int(entry * scale * finer) for entry in x), strict=True):
                distances = [d + (point * finer - here) ** 2 for d, point in zip(distances, axis, strict=True)]
            order = heapq.nsmallest(self.k, range(len(examples)), key=distances.__getitem__)
            reached = accumulate(examples[i].rows for i in order)
            radius = next(distances[i] for i, rows in zip(order, reached, strict=True) if rows >= self.k)
            near = [example for example, distance in zip(examples, distances, strict=True) if distance <= radius]
            if total(weights := [example.weight for example in near]) == 0:
                raise Undefined("every neighbour has weight zero")
            return mean([example.y for example in near], weights)

        return predict


_LEARNERS: dict[str, Any] = {"frequency": Frequency, "constant": Constant, "ridge": Ridge, "neighbors": Neighbors}
_SETTINGS: dict[str, kinds.Reader[Any]] = {
    "features": kinds.column_names,
    "smoothing": kinds.nonnegative,
    "value": kinds.number,
    "penalty": kinds.nonnegative,
    "k": kinds.integer(1),
}


def learner(raw: object) -> Learner:
    """Read `{learner: frequency, smoothing: 1}`."""
    if isinstance(raw, Learner):
        return raw
    if not isinstance(raw, Mapping) or "learner" not in (chosen := kinds.settings(raw, ["learner", *_SETTINGS])):
        raise refusal(raw, "a learner, such as {learner: frequency, smoothing: 1}")
    with at("learner"):
        kind = _LEARNERS[name := kinds.Choice(*_LEARNERS)(chosen.pop("learner"))]
    accepted = {field.name: field for field in fields(kind) if field.name in _SETTINGS}
    settings = {}
    for key, value in kinds.settings(chosen, accepted, Message("setting of {0}", name)).items():
        with at(key):
            settings[key] = _SETTINGS[key](value)
    if missing := [key for key, field in accepted.items() if key not in settings and field.default is MISSING]:
        raise InputError(Message("{0} is missing, and the {1} learner requires it", missing[0], name))
    return kind(**settings)  # type: ignore[no-any-return]


def features_of(learners: Iterable[Learner], *, numeric: bool = False) -> Labels:
    """The features that the learners use, or only those that they do arithmetic on."""
    chosen = (learner for learner in learners if not numeric or isinstance(learner, Ridge | Neighbors))
    return tuple(dict.fromkeys(folded(name) for learner in chosen for name in learner.features))


def predict_cells(learner: Learner, features: Labels, examples: Sequence[Example], cells: Sequence[Cell]) -> Vector:
    """Fit on examples that hold all the `features`, and predict at each cell. The learner sees only its own."""
    if isinstance(learner, Neighbors):
        limits.PAIRS.check(len(examples) * len(cells))
    own = [features.index(folded(name)) for name in learner.features]
    if own != list(range(len(features))):
        examples = [example._replace(x=tuple(example.x[i] for i in own)) for example in examples]
        cells = [tuple(cell[i] for i in own) for cell in cells]
    predict = learner.fit(examples)
    if isinstance(predict, Linear) and own and is_rational(predict.coefficients):
        return each(lambda *x: predict(x), *zip(*cells, strict=True))
    return tuple(map(predict, cells))
