"""The worksheet of reported-scores."""

import re
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import combinations

from verifier.exact import ZERO, Interval, Scalar, Undefined, limits
from verifier.exact.numbers.digits import decimal_text
from verifier.exact.numbers.rationals import read_digits
from verifier.messages import Message
from verifier.problems.reported_scores import formulas
from verifier.problems.reported_scores.lattice import Array
from verifier.problems.reported_scores.search import MatrixSearch
from verifier.problems.reported_scores.splits import SplitSearch
from verifier.values.errors import at, refusal
from verifier.values.labels import Labels
from verifier.worksheet import (
    Draw,
    Given,
    Input,
    InputError,
    Inputs,
    MissingInput,
    Overrides,
    Problem,
    helper,
    kinds,
    mistake,
    step,
)

_AVERAGED = ("precision", "recall", "f1")
SCORES = (
    *("accuracy", "error", "tp", "fp", "fn", "tn", *_AVERAGED, "specificity", "npv", "balanced_accuracy"),
    *("kappa", "quadratic_kappa", "mcc"),
    *(f"{average}.{name}" for average in ("macro", "micro", "weighted") for name in _AVERAGED),
    *(f"by_class.{name}[{place}]" for name in _AVERAGED for place in (0, 1)),
)
_OTHER_NAMES = {"sensitivity": "recall", "tpr": "recall", "tnr": "specificity", "ppv": "precision", "dice": "f1"}
_LONGEST_SCORE = 40  # in characters
_LARGEST_SHARE = Fraction(3, 2)  # A score above this is taken for a percentage that lacks its sign.
_NEAR_STEPS = 5  # The values near a score are those up to so many units of its last digit away.
_TP, _FP, _FN, _TN = range(4)  # The order of a matrix's cells in what a search returns.


def _rounding(raw: object) -> tuple[Scalar, Scalar]:
    """The range of values that round to this text, with both ends included. A fraction stands for itself alone."""
    text = str(raw).strip().removeprefix("~").removeprefix("≈").strip().replace("−", "-")
    if len(text) > _LONGEST_SCORE:
        raise refusal(raw, "a score as it was printed, such as 0.842")
    if digits := read_digits(text, limits.PRINTED_EXPONENT):
        return Interval((digits.value - digits.unit / 2, digits.value + digits.unit / 2))
    if not isinstance(value := kinds.number(raw), Fraction) or "." in text:
        raise refusal(raw, "a score as it was printed, such as 0.842")
    return Interval((value, value))


def _scores(raw: object) -> dict[str, tuple[Scalar, Scalar]]:
    for name in map(str, raw) if isinstance(raw, Mapping) else ():
        if ours := _OTHER_NAMES.get(name.casefold()):
            raise InputError(
                Message("unknown {0} {1}; {2}", Message("score"), name, Message("did you mean {0}?", ours)), name
            )
    scores = kinds.mapping_of(_rounding)(typed := kinds.settings(raw, SCORES, Message("score")))
    shares = {name: ends for name, ends in scores.items() if name not in ("tp", "fp", "fn", "tn")}
    # A spreadsheet prints 1.000 as 1, which must not stand for everything above 1/2. So a share with no decimals
    # is given the precision of the coarsest of the other shares, and is exact if there is none.
    bare = [name for name in shares if re.fullmatch(r"[-−+]?\d+", str(typed[name]).strip())]
    half = max(((high - low) / 2 for name, (low, high) in shares.items() if name not in bare), default=ZERO)
    for name, (low, high) in shares.items():
        if name in bare:
            scores[name] = Interval(((low + high) / 2 - half, (low + high) / 2 + half))
        if scores[name][0] > _LARGEST_SHARE:
            raise refusal(typed[name], "a share; for a percentage, write the % sign", name)
    return scores


class ReportedScoresInputs(Inputs):
    positives = Input(kinds.integer(1), "The number of positive examples.")
    negatives = Input(kinds.integer(1), "The number of negative examples.")
    total = Input(
        kinds.integer(2),
        "The number of all examples, in place of `positives` and `negatives`. Every way to divide it is tried.",
    )
    scores = Input(
        _scores,
        "The reported scores, each with the digits that were printed. Any score of `classification` that follows "
        "from a confusion matrix may be given. In Python, write '0.850' as text.",
        required=True,
    )
    zero_division = Input(
        kinds.Choice("undefined", "0", "1", "skip"),
        "The value that the report gives to a score of 0/0.",
        default="undefined",
    )

    def check(self) -> None:
        if self.one_of("positives", "total") == "total":
            self.one_of("negatives", "total")
        else:
            self.require("negatives", "positives")
        for name in filter(self.has, ("positives", "negatives", "total")):
            with at(name):
                limits.COUNT_TOTAL.check(self.known[name])

    def redrawn(self, draw: Draw) -> Given:
        places = max(len(str(text).partition(".")[2]) for text in self.raw["scores"].values())
        positives = draw.integer(1, self.total - 1) if self.has("total") else self.positives
        negatives = self.total - positives if self.has("total") else self.negatives
        return dict(self.raw) | {"scores": _of_some_matrix(draw, positives, negatives, self.scores, places)}


def _of_some_matrix(draw: Draw, positives: int, negatives: int, names: Iterable[str], places: int) -> dict[str, str]:
    sheet = formulas.scored(positives, negatives, draw.integer(0, positives), draw.integer(0, negatives), "0")
    return {name: decimal_text(formulas.score_of(sheet, name), places) for name in names}


class ReportedScores(Problem[ReportedScoresInputs]):
    """Whether any confusion matrix gives the scores that a table reports."""

    inputs = ReportedScoresInputs
    assumptions = ("All the scores were computed on the same test set and then rounded. None is a mean over folds.",)
    example = {"positives": 13, "negatives": 25, "scores": {"recall": "0.615", "accuracy": "0.842"}}
    headline = ("consistent", "solutions", "tp_range", "tn_range")
    yielding = ("total",)
    evidence = {"consistent": ("findings",), "conflict": ("findings",), "witness": ("findings",)}

    @helper
    def search(self) -> MatrixSearch | SplitSearch:
        if self.given.has("total"):
            return SplitSearch(self.given.total, self.given.scores, self.given.zero_division)
        return MatrixSearch(self.given.positives, self.given.negatives, self.given.scores, self.given.zero_division)

    @step()
    def consistent(self) -> bool:
        """Whether some matrix gives all the scores."""
        return self.search.is_possible(tuple(self.given.scores))

    @helper
    def lines(self) -> tuple[Array, Array]:
        if not self.consistent:
            raise Undefined("no matrix gives these scores")
        return self.search.lines(tuple(self.given.scores))

    @step()
    def solutions(self) -> int:
        """How many matrices give all the scores."""
        if not self.consistent:
            return 0
        (tp, _, _, tn), (last_tp, _, _, last_tn) = self.lines
        return sum((last_tp - tp + last_tn - tn + 1).tolist())

    def _range(self, cell: int) -> Interval:
        first, last = self.lines
        return Interval((Fraction(int(first[cell].min())), Fraction(int(last[cell].max()))))

    @step()
    def tp_range(self) -> Interval:
        """Least and greatest number of true positives among those matrices."""
        return self._range(_TP)

    @step()
    def tn_range(self) -> Interval:
        """Least and greatest number of true negatives among those matrices."""
        return self._range(_TN)

    @step()
    def witness(self) -> tuple[int, ...]:
        """The tp, fp, fn and tn of the solution with the least tp, and then the least tn."""
        cells = self.lines[0]
        for place in (_TP, _TN, _FP):  # Across splits, the least fp settles a tie.
            cells = cells[:, cells[place] == cells[place].min()]
        return tuple(cells[:, 0].tolist())

    def _conflicts(self) -> Iterator[Labels]:
        """Every smallest set of scores that cannot hold together."""
        names = tuple(self.given.scores)
        for size in range(1, len(names) + 1):
            impossible = (some for some in combinations(names, size) if not self.search.is_possible(some))
            if first := next(impossible, None):
                yield first
                yield from impossible
                return

    @step()
    def conflict(self) -> Labels:
        """A smallest set of scores that no matrix gives together. It is empty if the scores are consistent."""
        return () if self.consistent else next(self._conflicts())

    @step()
    def findings(self) -> Labels:
        """A matrix that gives the scores, or each smallest set of them that no matrix gives."""
        if self.consistent:
            # The witness needs every solution, and over all splits there may be too many.
            search, names = self.search, tuple(self.given.scores)
            cells = (isinstance(search, SplitSearch) and search.example(names)) or self.witness
            return (Message("All the scores fit tp = {0}, fp = {1}, fn = {2}, tn = {3}.", *cells),)
        return tuple(Message("No matrix fits {0}.", " + ".join(names)) for names in self._conflicts())

    @mistake
    def zero_for_undefined(self) -> Overrides:
        """0/0 was taken as 0. If that is meant, add `zero_division: 0`."""
        return {("given", "zero_division"): "0"}

    @mistake
    def other_positive(self) -> Overrides:
        """The other class was taken for the positive one."""
        if self.swap_fits_by_chance:
            raise MissingInput(Message("a score that would not fit the other class by chance"))
        return {("given", "positives"): self.given.negatives, ("given", "negatives"): self.given.positives}

    @helper
    def swap_fits_by_chance(self) -> bool:
        """Any recall of two digits fits a class of 1,000. So a fit with the classes swapped is a sign of a mistake only
        if it would be lost for at least half of the values near some score that is in conflict."""
        given = self.given

        def fits(changed: Mapping[str, tuple[Scalar, Scalar]]) -> bool:
            swapped = MatrixSearch(given.negatives, given.positives, given.scores | dict(changed), given.zero_division)
            return swapped.is_possible(tuple(given.scores))

        def fits_most_values_near(name: str) -> bool:
            low, high = given.scores[name]
            unit = (high - low) or Fraction(1, 100)  # a fraction has no last digit
            near = [(low + i * unit, high + i * unit) for i in range(-_NEAR_STEPS, _NEAR_STEPS + 1) if i]
            # Past 0 and 1 no share fits at all, so only values on the score's own side of them count.
            near = [ends for ends in near if (ends[1] >= 0 or high < 0) and (ends[0] <= 1 or low > 1)]
            return 2 * sum(fits({name: ends}) for ends in near) > len(near)

        return not self.consistent and fits({}) and all(map(fits_most_values_near, self.conflict))

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        """The scores of a real matrix, perhaps of a test set that has one more negative."""
        positives, negatives = draw.integers(1, 12, 2)
        names = draw.sample(SCORES, draw.integer(1, 4))
        scores = _of_some_matrix(draw, positives, negatives + draw.integer(0, 1), names, draw.integer(1, 3))
        if draw.wants("total"):
            return {"total": positives + negatives, "scores": scores}
        return {"positives": positives, "negatives": negatives, "scores": scores}
