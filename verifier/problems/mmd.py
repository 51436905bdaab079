"""Maximum mean discrepancy between the source, reweighted by class, and the target."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import partial, wraps
from itertools import combinations

from flint import arb

from verifier.exact import (
    ONE,
    ZERO,
    Points,
    Scalar,
    Vector,
    concatenated,
    dot,
    each,
    exp,
    gram,
    is_rational,
    limits,
    total,
)
from verifier.exact.numbers.functions import apply
from verifier.messages import Message
from verifier.problems.common.examples import FeatureValues
from verifier.problems.common.features import feature_columns, squared_distance
from verifier.tables.accounting import other_columns
from verifier.values.errors import shown
from verifier.values.labels import Labels, in_order
from verifier.worksheet import Draw, Given, Input, InputError, Inputs, Problem, TableInput, helper, kinds, step

KERNELS = kinds.Choice("linear", "quadratic", "delta", "gaussian")


@wraps(kinds.nonnegative, assigned=(), updated=())
def _class_weights(raw: object) -> Vector | dict[str, Scalar]:
    if hasattr(raw, "keys"):
        return kinds.mapping_of(kinds.nonnegative)(raw)
    return kinds.list_of(kinds.nonnegative)(raw)


class KernelInputs(Inputs):
    bandwidth = Input(kinds.positive, "The bandwidth of the gaussian kernel.")

    def check_bandwidth(self, kernel: str) -> None:
        if kernel == "gaussian":
            self.require("bandwidth", "kernel: gaussian")
        elif self.has("bandwidth"):
            raise InputError(Message("is a setting of the gaussian kernel, but the kernel is {0}", kernel), "bandwidth")


class MMDInputs(KernelInputs):
    features = Input(kinds.column_names, "The columns to use as features. By default, all other columns are used.")
    source = TableInput("The class `y` and the features.", "y", required=True, features=lambda given: given.named())
    target = TableInput("The features.", required=True, features=lambda given: given.named())
    weights = Input(
        _class_weights,
        "The weight of each class, by name or in sorted order. Without it, all are 1.",
        by="given.classes",
        any_index=True,
    )
    kernel = Input(KERNELS, "The kernel.", required=True)
    fixed = ("bandwidth",)

    def named(self) -> Labels:
        if self.has("features"):
            return self.features
        return other_columns(self.source, "y") if self.has("source") else ()

    def check(self) -> None:
        self.check_bandwidth(self.kernel)
        if not (names := self.named()):
            raise InputError("needs at least one feature column", "source")
        numeric = () if self.kernel == "delta" else names
        self.source_columns, self.target_columns = feature_columns([self.source, self.target], names, numeric)
        self.row_weights = self._row_weights() if self.has("weights") else (ONE,) * len(self.source)

    def _row_weights(self) -> Vector:
        cells = self.source.classes("y")
        self.classes = classes = list(self.weights) if isinstance(self.weights, dict) else in_order(cells)
        self.require_length(len(classes), Message("class of {0}", shown(classes)), "weights")
        weights = list(self.weights.values()) if isinstance(self.weights, dict) else self.weights
        return tuple(weights[i] for i in self.source.coded("y", classes, "the classes with a weight"))


class MMD(Problem[MMDInputs]):
    """Whether class weights make the labelled (source) data look like a new (target) population."""

    inputs = MMDInputs
    notation = r"The source has $n$ rows $x_i$ of class $y_i$, the target has $m$ rows $x'_j$, and $k$ is the kernel."
    assumptions = (
        "The statistic is not corrected for sampling noise, so chance alone puts it above zero. It has no p-value.",
    )
    example = {
        "source": {"x": [0, 1, 1, 2], "y": [0, 0, 1, 1]},
        "target": {"x": [1, 2, 2]},
        "weights": ["1/2", "3/2"],
        "kernel": "linear",
    }
    headline = ("mmd_squared",)
    recorded = {"weights_source": "weights"}

    @helper
    def masses(self) -> Vector:
        """The signed measure whose norm is wanted: w/n at each source row, then −1/m at each target row."""
        source, target = self.given.source, self.given.target
        n, m = sum(source.counts), sum(target.counts)
        weighted = source.repeated(self.given.row_weights)
        return (*each(lambda w: w / n, weighted), *(Fraction(-count, m) for count in target.counts))

    @helper
    def points(self) -> Points:
        pairs = zip(self.given.source_columns, self.given.target_columns, strict=True)
        return Points(list(map(concatenated, pairs)), len(self.masses))

    @step(
        r"\mathrm{MMD}^2 = \left\| \frac{1}{n} \sum_i w(y_i) k(x_i, \cdot)"
        r" - \frac{1}{m} \sum_j k(x'_j, \cdot) \right\|^2"
    )
    def mmd_squared(self) -> Scalar:
        """Squared maximum mean discrepancy."""
        kernel, masses = self.given.kernel, self.masses
        if kernel in ("delta", "gaussian"):
            at_point: dict[FeatureValues, Scalar] = defaultdict(Fraction)
            for point, mass in zip(self.points, masses, strict=True):
                at_point[point] += mass
            diagonal = total(mass**2 for mass in at_point.values())
            return diagonal if kernel == "delta" else diagonal + _gaussian_pairs(at_point, self.given.bandwidth)
        # A polynomial kernel is a dot product of moments, so no pair of rows need be formed.
        if kernel == "linear":
            return total(dot(masses, column) ** 2 for column in self.points.columns)
        if (width := len(self.points.columns)) > (size := len(masses)):
            # With more features than rows, there are fewer pairs of rows than moments, so the pairs are used after all.
            products, unit = gram(Points(list(self.points), width))
            return dot(masses, [dot(masses, [(unit + entry) ** 2 for entry in row]) for row in products]) / unit**2
        moments, unit = gram(Points([(ONE,) * size, *self.points.columns], size), masses)
        return total(entry**2 for row in moments for entry in row) / unit**2

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        n, m, kernel = draw.integer(2, 5), draw.integer(1, 4), draw.choice(*KERNELS.words)
        return {
            "source": {"u": draw.reals(n), "v": draw.reals(n), "y": [i % 2 for i in range(n)]},
            "target": {"u": draw.reals(m), "v": draw.reals(m)},
            "weights": [2 * p for p in draw.probabilities(2)],
            "kernel": kernel,
        } | ({"bandwidth": draw.integer(1, 3)} if kernel == "gaussian" else {})


def _gaussian_pairs(at_point: Mapping[FeatureValues, Scalar], bandwidth: Scalar) -> Scalar:
    """Σ c c′ exp(−‖x − x′‖²/2h²) over pairs of different points."""
    at_point = {point: mass for point, mass in at_point.items() if not (isinstance(mass, Fraction) and mass == 0)}
    points = Points(list(zip(*at_point, strict=True)), len(at_point))
    exactly = partial(_by_distance, at_point, bandwidth)
    return points.gaussian_pairs(list(at_point.values()), -1 / (2 * bandwidth**2), exactly)


def _by_distance(at_point: Mapping[FeatureValues, Scalar], bandwidth: Scalar) -> Scalar:
    """The sum of `_gaussian_pairs`, computed with one exponential for each distinct distance."""
    limits.PAIRS.check(math.comb(len(at_point), 2))
    length = math.lcm(*(entry.denominator for point in at_point for entry in point))
    rate = -1 / (2 * (bandwidth * length) ** 2)
    if not is_rational(at_point.values()):
        pairs = combinations(at_point.items(), 2)
        return 2 * total(c * d * exp(rate * squared_distance(x, y) * length**2) for (x, c), (y, d) in pairs)
    unit = math.lcm(*(mass.denominator for mass in at_point.values()))
    points = [([int(entry * length) for entry in point], int(mass * unit)) for point, mass in at_point.items() if mass]
    at_distance: Counter[int] = Counter()
    for (x, mass), (other, other_mass) in combinations(points, 2):
        at_distance[squared_distance(x, other)] += mass * other_mass
    if not any(at_distance.values()):
        return ZERO
    return 2 * apply(lambda r: sum(((r * d).exp() * c for d, c in at_distance.items()), arb(0)), rate) / unit**2
