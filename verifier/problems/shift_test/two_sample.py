"""Two-sample tests of whether a predictor's outputs have shifted."""

from array import array
from collections.abc import Sequence
from fractions import Fraction

from verifier.exact import (
    ONE,
    Positions,
    Ranking,
    Scalar,
    Vector,
    concatenated,
    counted,
    distinct,
    each,
    extremes,
    total,
)
from verifier.exact.numbers.distributions import pchisq
from verifier.problems.shift_test.permutations import fisher_p_value, ks_p_value
from verifier.values.labels import Labels, in_order, numbered
from verifier.worksheet import Draw, Given, Input, InputError, Inputs, Problem, TableInput, helper, kinds, step

_scores = kinds.list_of(kinds.number)


class ShiftTestInputs(Inputs):
    source_counts = Input(kinds.counts, "Source examples by prediction.", by="given.outcomes")
    target_counts = Input(kinds.counts, "Target examples by prediction.", by="given.outcomes")
    source_scores = Input(_scores, "In place of counts: the source's soft scores.")
    target_scores = Input(_scores, "In place of counts: the target's soft scores.")
    source_records = TableInput(
        "In place of counts or scores: a table of the source, with a column `predicted` or `score`.",
        "predicted",
        "score",
    )
    target_records = TableInput("A table like `source_records`, for the target.", "predicted", "score")

    def check(self) -> None:
        source = str(self.one_of("source_counts", "source_scores", "source_records"))
        self.one_of("target_counts", "target_scores", "target_records")
        self.require(source.replace("source", "target"), source)
        if source == "source_records":
            self._read_records()
        elif source == "source_counts":
            self.require_length(len(self.source_counts), "prediction", "target_counts")
            self.outcomes: Labels = numbered(len(self.source_counts), 0)

    def tallied(self, side: str) -> tuple[Vector, Positions]:
        """One sample's scores, and how often each occurs."""
        scores = self.source_scores if side == "source" else self.target_scores
        if (table := self.tables.get(f"{side}_records")) and table.has("count"):
            return table.used["score"], array("q", table.counts)
        return scores, array("q", [1]) * len(scores)

    def _read_records(self) -> None:
        tables = {"source": self.source_records, "target": self.target_records}
        if self.source_records.has("score") and self.source_records.has("predicted"):
            raise InputError("has both predicted and score, which are tested differently; keep one", "source_records")
        if self.source_records.has("score"):
            self.known |= {f"{side}_scores": table.expanded(table.numbers("score")) for side, table in tables.items()}
            return
        self.outcomes = outcomes = in_order(
            name for table in tables.values() for name in distinct(table.classes("predicted"))
        )
        for side, table in tables.items():
            counts = counted(table.coded("predicted", outcomes, "the classes"), len(outcomes), table.counts)
            self.known[f"{side}_counts"] = tuple(map(Fraction, counts))


class ShiftTest(Problem[ShiftTestInputs]):
    """Whether a model's predictions on two samples, the source and the target, differ by more than chance."""

    inputs = ShiftTestInputs
    notation = (
        r"$O$ is an observed count, $E$ is its expectation, and $k$ is the number of distinct predictions "
        r"(outcomes). $F_S$ and $F_T$ are the empirical distribution functions of the source and target scores."
    )
    assumptions = (
        "All examples are independent, and the predictor was not fitted on them.",
        "A shift in the predictions does not show which kind of shift caused it.",
    )
    example = {"source_counts": [12, 8], "target_counts": [5, 15]}
    headline = ("pearson", "degrees", "p_value")

    @helper
    def table(self) -> tuple[Vector, Vector, Vector]:
        """Source, target and pooled counts, of the outcomes that either sample has."""
        seen = [(a, b, a + b) for a, b in zip(self.given.source_counts, self.given.target_counts, strict=True) if a + b]
        source, target, pooled = zip(*seen, strict=True)
        return source, target, pooled

    @step(r"\chi^2 = \sum \frac{(O - E)^2}{E}")
    def pearson(self) -> Scalar:
        """Pearson's statistic, with no continuity correction."""
        *samples, pooled = self.table
        everyone = total(pooled)
        expected = [[size * whole / everyone for whole in pooled] for size in map(total, samples)]
        return total((o - e) ** 2 / e for row in zip(samples, expected, strict=True) for o, e in zip(*row, strict=True))

    @step("k")
    def outcomes(self) -> int:
        """Outcomes that either sample has. The others are dropped."""
        return len(self.table[2])

    @step(r"\nu = k - 1")
    def degrees(self) -> int:
        """Degrees of freedom."""
        return self.outcomes - 1

    @step(r"P(\chi^2_{\nu} \ge \chi^2)")
    def pearson_p_value(self) -> Scalar:
        """Large-sample p-value of Pearson's statistic."""
        if self.pearson == 0:
            return ONE
        return 1 - pchisq(self.pearson, self.degrees)

    @helper
    def running_counts(self) -> tuple[Vector, Vector]:
        """How many source scores, and how many target scores, lie at or below each distinct score."""
        (source, n), (target, m) = map(self.given.tallied, ("source", "target"))
        ranking, none = Ranking(concatenated([source, target])), array("q", [0])
        return ranking.running_totals(n + none * len(m)), ranking.running_totals(none * len(n) + m)

    @step(r"D = \max_s |F_S(s) - F_T(s)|")
    def ks(self) -> Scalar:
        """Kolmogorov-Smirnov statistic."""
        source, target = self.running_counts
        return extremes(each(lambda a, b, n, m: abs(a / n - b / m), source, target, n=source[-1], m=target[-1]))[1]

    @step("p")
    def p_value(self) -> Scalar:
        """Exact p-value, by the Fisher-Freeman-Halton test for counts and Kolmogorov-Smirnov for scores."""
        if self.given.has("source_counts"):
            source, _, pooled = self.table
            return fisher_p_value(_whole(source), _whole(pooled))
        source, target = self.running_counts
        checkpoints = set(_whole(each(lambda a, b: a + b, source, target)))
        return ks_p_value(int(source[-1]), int(target[-1]), checkpoints, self.ks)

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        """Counts with empty outcomes and mirror-image tables, or scores with ties."""
        if draw.wants("source_scores", "ks") or (not draw.wanted and draw.integer(0, 1)):
            return {name: draw.reals(draw.integer(1, 5)) for name in ("source_scores", "target_scores")}
        source = draw.counts(5, size := draw.integer(1, 4))
        target = draw.choice(draw.counts(5, size), draw.sample(source, size))
        source, target = draw.large(
            [source, target], most=(100 if size == 2 else 3) if draw.wants("p_value") else 2**31
        )
        return {"source_counts": source, "target_counts": target}


def _whole(counts: Vector) -> Sequence[int]:
    return [int(count) for count in counts]
