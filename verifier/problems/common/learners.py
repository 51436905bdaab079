"""Learners that fit exactly. In Python, any object with `features` and `fit` can join them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import MISSING, dataclass, fields
from fractions import Fraction
from itertools import compress
from operator import mul, truediv
from typing import Any, Protocol, runtime_checkable

from verifier.exact import (
    ZERO,
    Gram,
    Matrix,
    OnDemand,
    Points,
    Ranking,
    Scalar,
    Undefined,
    Vector,
    each,
    extremes,
    gram,
    is_rational,
    limits,
    mean,
    neighbourhoods,
    total,
    within_reach,
)
from verifier.exact.linalg.matrices import solve
from verifier.expressions.labels import folded
from verifier.messages import Message
from verifier.problems.common.examples import Example, Examples, FeatureValues
from verifier.problems.common.features import squared_distance
from verifier.values.errors import at, refusal, shown
from verifier.values.labels import Labels
from verifier.worksheet import InputError, kinds

Predictor = Callable[[FeatureValues], Scalar]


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
        if isinstance(examples, Examples):
            cells, places = examples.points.in_order()
            by_cell = Ranking(places).totals
            sums = zip(by_cell(examples.weights), by_cell(each(mul, examples.weights, examples.ys)), strict=True)
            shares = {x: self._share(weight, ones) for x, (weight, ones) in zip(cells, sums, strict=True)}
        else:
            groups: dict[FeatureValues, list[Example]] = defaultdict(list)
            for example in examples:
                groups[example.x].append(example)
            shares = {
                x: self._share(total(e.weight for e in group), total(e.weight * e.y for e in group))
                for x, group in groups.items()
            }
        return lambda x: shares.get(x, Fraction(1, self.classes))

    def _share(self, weight: Scalar, ones: Scalar) -> Scalar:
        if (denominator := weight + self.classes * self.smoothing) == 0:
            return Fraction(1, self.classes)
        return (ones + self.smoothing) / denominator


@dataclass(frozen=True)
class Ridge:
    """Least Σ w(y − b − x·β)² + penalty × ‖β‖². The intercept b is free."""

    features: Labels
    penalty: Scalar

    def fit(self, examples: Sequence[Example]) -> Predictor:
        table = Examples.of(examples)
        if "gram" not in table.kept:
            ones = each(lambda weight: weight**0, table.weights)
            table.kept["gram"] = gram(Points([ones, *table.points.columns, table.ys], len(table)), table.weights)
        return self.from_gram(table.kept["gram"])

    def from_gram(self, sums: Gram) -> "Linear":
        """Solve the normal equations. `sums` is the Gram matrix of a column of ones, the features and the outcome."""
        limits.RIDGE_FEATURES.check(len(sums.entries) - 2)
        *normal, outcomes = map(list, sums.entries)
        for i, row in enumerate(normal):
            row.pop()
            row[i] += self.penalty * sums.unit if i else 0
        if (coefficients := solve(Matrix(normal), outcomes[:-1])) is None:  # type: ignore[arg-type]
            raise Undefined("the ridge fit has more than one solution")
        return Linear(coefficients)


@dataclass(frozen=True)
class Linear:
    """An intercept and slopes."""

    coefficients: Vector

    def __call__(self, x: FeatureValues) -> Scalar:
        return sum(map(mul, self.coefficients[1:], x), self.coefficients[0])

    def at_all(self, points: Points) -> Vector | None:
        if not (points.dense and is_rational(self.coefficients)):
            return None
        constant, *slopes = map(Fraction, self.coefficients)
        return points.dense.combination(constant, slopes)


@dataclass(frozen=True)
class Neighbors:
    """The weighted mean outcome of the k nearest rows, and of any further rows that are just as near."""

    features: Labels
    k: int

    def fit(self, examples: Sequence[Example]) -> Predictor:
        table = Examples.of(examples)
        if sum(table.rows) < self.k:
            raise Undefined("there are fewer than {0} rows to take neighbours from", self.k)
        return Nearest(table, self.k)


_WEIGHTLESS = Message("every neighbour has weight zero")


class Nearest:
    def __init__(self, examples: Examples, k: int) -> None:
        self.examples, self.k = examples, k

    def __call__(self, x: FeatureValues) -> Scalar:
        distances = [squared_distance(x, point) for point in self.examples.points]
        near = list(compress(self.examples, within_reach(distances, self.examples.rows, self.k)))
        if total(weights := [example.weight for example in near]) == 0:
            raise Undefined(_WEIGHTLESS)
        return mean([example.y for example in near], weights)

    def at_all(self, points: Points) -> Vector | None:
        examples = self.examples
        sums = Points([each(mul, examples.weights, examples.ys), examples.weights], len(examples)).dense
        if not (sums and points.dense and examples.points.dense):
            limits.PAIRS.check(len(examples) * len(points))
            return None

        def predict(queries: Points) -> Vector:
            near, starts = neighbourhoods(queries, examples.points, examples.rows, self.k)
            try:
                return each(truediv, *(column.take(near).totals(starts) for column in sums.columns))
            except ZeroDivisionError:
                raise Undefined(_WEIGHTLESS) from None

        return OnDemand(points, predict) if extremes(examples.weights)[0] > 0 else predict(points)


_LEARNERS: dict[str, Any] = {"frequency": Frequency, "constant": Constant, "ridge": Ridge, "neighbors": Neighbors}
_SETTINGS: dict[str, kinds.Reader[object]] = {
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


def described(learner: Learner) -> Message:
    """The words that complete "Candidate c predicts ..." for this learner."""
    features = ", ".join(learner.features)
    match learner:
        case Frequency(smoothing=smoothing) if features:
            return Message(
                "the share of ones at each value of {0}, smoothed to (ones + s)/(all + 2s) with s = {1}",
                features,
                shown(smoothing),
            )
        case Frequency(smoothing=smoothing):
            return Message(
                "the overall share of ones, smoothed to (ones + s)/(all + 2s) with s = {0}", shown(smoothing)
            )
        case Ridge(penalty=penalty):
            return Message("by ridge regression on {0}, with penalty {1}", features, shown(penalty))
        case Neighbors(k=k):
            return Message("the mean outcome of the {0} nearest rows in {1}", k, features)
        case Constant(value=value):
            return Message("the constant {0}", shown(value))
    return Message("by {0}", type(learner).__name__)


def features_of(learners: Iterable[Learner], *, numeric: bool = False) -> Labels:
    """The features that the learners use, or only those that they do arithmetic on."""
    chosen = (learner for learner in learners if not numeric or isinstance(learner, Ridge | Neighbors))
    return tuple(dict.fromkeys(folded(name) for learner in chosen for name in learner.features))


def predict_cells(learner: Learner, features: Labels, examples: Sequence[Example], cells: Points) -> Vector:
    """Fit on examples that hold all the `features`, and predict at each cell. The learner sees only those it uses."""
    places = [features.index(folded(name)) for name in learner.features]
    if isinstance(examples, Examples):
        examples = examples.only(places)
    elif places != list(range(len(features))):
        examples = [example._replace(x=tuple(example.x[i] for i in places)) for example in examples]
    predict, points = learner.fit(examples), cells.only(places)
    at_once = predict.at_all if isinstance(predict, Linear | Nearest) else None
    return points.mapped(predict, at_once, cost=len(examples) if isinstance(predict, Nearest) else 0)
