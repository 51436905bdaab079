"""Long inputs take other paths than short ones. They must agree with the definitions, above all at near ties."""

import random
from fractions import Fraction
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verifier import INF, Calibration, Conformal, CovariateShift, NestedCV, Real, rational
from verifier.exact.arrays import columns, sequences, vectors
from verifier.exact.arrays.byte_columns import pack
from verifier.exact.arrays.columns import Column
from verifier.expressions import value_text
from verifier.testing import strategies

near_ties = st.builds(
    lambda base, nudge, power: base + Fraction(nudge, 10**power),
    st.fractions(-1, 1, max_denominator=7),
    st.integers(-1, 1),
    st.sampled_from([17, 19, 40]),
)
decimal_texts = st.from_regex(r"-?[0-9]{1,22}(\.[0-9]{1,22})?([eE][+-]?[0-9]{1,2})?", fullmatch=True)


def as_long(compute, *, shared_bits=columns.SHARED_BITS):
    """The result when every input counts as long."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sequences, "LONG", 1)
        patch.setattr(columns, "SHARED_BITS", shared_bits)
        return compute()


@given(st.lists(decimal_texts, min_size=1, max_size=8))
def test_packed_decimals_are_read_as_one_at_a_time(cells):
    assert list(pack(cells).decimals()) == list(map(rational, cells))


@pytest.mark.parametrize("cell", ["", "1 2", "1.2.3", "1e", "-", "nan", "1\0002", "１", "1\n2", "0x1", "1_0"])
def test_packed_decimals_decline_anything_else(cell):
    packed = pack(["1", cell, "2"])
    assert packed is None or packed.decimals() is None


@given(st.lists(st.tuples(near_ties, near_ties.filter(bool)), min_size=1, max_size=8), st.sampled_from([0, 2000]))
def test_column_arithmetic(pairs, shared_bits):
    def formula(a, b):
        return abs(1 - a * b) / b + (a - b) ** 2 / 3

    left, right = zip(*pairs, strict=True)
    expected = list(map(formula, left, right))
    column = as_long(lambda: vectors.each(formula, left, right), shared_bits=shared_bits)
    assert isinstance(column, Column)
    assert list(column) == expected
    assert column.extremes() == (min(expected), max(expected))
    assert as_long(lambda: vectors.total(column), shared_bits=shared_bits) == sum(expected)


@given(st.lists(st.tuples(near_ties, near_ties), min_size=1, max_size=12), st.sampled_from([0, 2000]))
def test_ranking_and_running_totals(pairs, shared_bits):
    keys, weights = zip(*pairs, strict=True)
    ranking = as_long(lambda: vectors.Ranking(keys), shared_bits=shared_bits)
    totals = as_long(lambda: ranking.running_totals(weights), shared_bits=shared_bits)
    assert list(ranking.values) == sorted(set(keys))
    for value, found in zip(ranking.values, totals, strict=True):
        expected = sum(weight for key, weight in pairs if key <= value)
        assert expected - Fraction(1, 10**60) < found == expected


@pytest.mark.slow
@given(strategies.inputs("nested-cv"), st.sampled_from(["entity", "row"]), st.sampled_from(["none", "shrink"]))
def test_nested_cv(inputs, weighting, calibration):
    inputs["candidates"]["line"] = {"learner": "ridge", "features": ["x"], "penalty": 1}

    def summary():
        sheet = NestedCV(**inputs, weighting=weighting, calibration=calibration)
        return sheet.risk, list(sheet.fold[1].losses), list(sheet.final.base), list(sheet.final.prediction)

    assert as_long(summary) == summary()


@given(strategies.inputs("calibration"))
def test_calibration(inputs):
    def summary():
        sheet = Calibration(**inputs)
        return sheet.ece, sheet.brier, sheet.within_bin, list(sheet.isotonic), sheet.shrinkage

    assert as_long(summary) == summary()


def test_a_threshold_exactly_on_a_sum_of_unlike_fractions():
    generator = random.Random(0)
    posteriors = [f"0.{generator.randrange(10**8, 10**9)}" for _ in range(1200)]
    weights = [Fraction(e) / (1 - Fraction(e)) for e in posteriors]
    boundary = list(accumulate(weights))[999] / (sum(weights) + 1)

    def sheet(coverage):
        table = {"score": range(1, 1201), "posterior": posteriors}
        return Conformal(calibration=table, target_share="1/2", test_weight=1, coverage=coverage)

    assert [sheet(boundary + Fraction(k, 10**200)).threshold for k in (-1, 0, 1)] == [1000, 1000, 1001]
    assert sheet(1).threshold == INF
    total = sheet(1).total_mass
    assert isinstance(total, Real)
    assert total.fraction() == sum(weights) + 1
    assert value_text(total).startswith("~")
    records = {"loss": [1] * 1200, "posterior": posteriors}
    assert CovariateShift(records=records, target_share="1/2").sample.normalized_risk == 1
