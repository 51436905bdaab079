"""The distributions, against SciPy and mpmath, and on the values that a textbook states exactly."""

import math
import pickle
import random
from fractions import Fraction
from functools import partial

import mpmath
import pytest
from flint import arb
from scipy import stats

from verifier import exact
from verifier.exact import HALF, INF, ONE, OverLimit, Real, Undecided, Undefined, exp, log, sqrt
from verifier.exact.numbers.digits import significant_text
from verifier.exact.numbers.distributions import (
    dbinom,
    dpois,
    pbeta,
    pbinom,
    pchisq,
    pf,
    pnorm,
    ppois,
    pt,
    qbeta,
    qchisq,
    qf,
    qnorm,
    qt,
)
from verifier.exact.numbers.intervals import Interval
from verifier.exact.numbers.reals import ROUGH_BITS, ends_of, real

F = Fraction
LAWS = [
    (pnorm, qnorm, stats.norm, 2),
    (pt, qt, stats.t, 1),
    (pchisq, qchisq, stats.chi2, 1),
    (pf, qf, stats.f, 2),
    (pbeta, qbeta, stats.beta, 2),
]


@pytest.fixture(autouse=True)
def _many_digits():
    with mpmath.workdps(90):
        yield


def mp(value):
    return mpmath.mpf(value.numerator) / value.denominator


def assert_encloses(value, reference):
    """Each ball holds the reference, and a false neighbour on either side is told from the value."""
    reference = F(mpmath.nstr(reference, 70))
    slack, gap = abs(reference) / 10**60, abs(reference) / 10**40
    for bits in (ROUGH_BITS, 128):
        low, high = ends_of(real(value).ball(bits))
        assert low - slack <= reference <= high + slack
    assert reference - gap < value < reference + gap


def parameter(draw, digits):
    """From 0.5 up to a power of ten, and as often whole as not."""
    size = F(round(10 ** draw.uniform(0.7, digits + 1)), 10)
    return draw.choice([size, F(math.ceil(size))])


@pytest.mark.parametrize(("chance", "quantile", "law", "count"), LAWS)
def test_chances_and_quantiles_are_scipys(chance, quantile, law, count):
    draw = random.Random(0)
    for digits in [2] * 25 + [7] * 6:
        parameters = [parameter(draw, digits) for _ in range(count)]
        p = draw.choice([F(draw.randint(1, 999), 1000), F(1, 10 ** draw.randint(2, 9))])
        x = law.ppf(float(p), *map(float, parameters))
        assert float(quantile(p, *parameters)) == pytest.approx(x, rel=1e-7, abs=0)
        assert float(chance(F(x), *parameters)) == pytest.approx(law.cdf(x, *map(float, parameters)), rel=1e-7, abs=0)


def test_counts_are_scipys():
    draw = random.Random(1)
    for digits in [2] * 40 + [6] * 10:
        n, p = int(parameter(draw, digits)) + 1, F(draw.randint(1, 99), 100)
        k, rate = round(n * p + draw.gauss(0, 2) * math.sqrt(n * p * (1 - p))), n * p
        ours = dbinom(k, n, p), pbinom(k, n, p), 1 - pbinom(k, n, p), dpois(k, rate), ppois(k, rate), 1 - ppois(k, rate)
        binomial, poisson = stats.binom(n, float(p)), stats.poisson(float(rate))
        theirs = [own(k) for law in (binomial, poisson) for own in (law.pmf, law.cdf, law.sf)]
        assert list(map(float, ours)) == pytest.approx(theirs, rel=1e-7, abs=0)


def lower_t(x, df):
    return mpmath.betainc(df / 2, 0.5, 0, df / (df + x * x), regularized=True) / 2


def test_enclosures_hold_mpmaths_values():
    draw = random.Random(2)
    for _ in range(30):
        a, b, x = parameter(draw, 3), parameter(draw, 2), F(draw.randint(1, 999), 1000)
        assert_encloses(pbeta(x, a, b), mpmath.betainc(mp(a), mp(b), 0, mp(x), regularized=True))
        assert_encloses(pchisq(2 * x * a, a), mpmath.gammainc(mp(a / 2), 0, mp(x * a), regularized=True))
        assert_encloses(pt(-sqrt(50 * x), sqrt(a)), lower_t(mpmath.sqrt(mp(50 * x)), mpmath.sqrt(mp(a))))
        assert_encloses(pnorm(x, a / 100, b), mpmath.ncdf(mp(x), mp(a / 100), mp(b)))


@pytest.mark.parametrize("p", [F(1, 10**300), F(1, 10**12), F(1, 40), F(49, 100)])
@pytest.mark.parametrize("df", [HALF, ONE, F("17.3"), F(1001)])
def test_a_quantile_lies_between_the_ends_of_its_enclosure(p, df):
    for quantile, chance in [
        (qt(p, df), partial(lower_t, df=mp(df))),
        (qchisq(p, df), lambda x: mpmath.gammainc(mp(df) / 2, 0, x / 2, regularized=True)),
        (qchisq(1 - p, df), lambda x: mpmath.gammainc(mp(df) / 2, x / 2, regularized=True)),
        (qbeta(p, df, 3), lambda x: mpmath.betainc(mp(df), 3, 0, x, regularized=True)),
    ]:
        low, high = quantile.enclosure()
        assert (chance(mp(low)) - mp(p)) * (chance(mp(high)) - mp(p)) < 0
        assert high - low < abs(low) / 10**20


def test_far_tails_keep_their_digits():
    assert_encloses(pnorm(-40), mpmath.ncdf(-40))
    assert_encloses(2 - 2 * pnorm(200), 2 * mpmath.ncdf(-200))
    assert_encloses(1 - pchisq(500, 3), mpmath.gammainc(1.5, 250, regularized=True))
    assert_encloses(qt(F(1, 10**12), 1), -mpmath.cot(mpmath.pi / 10**12))
    assert_encloses(1 - pt(6, 10**7), lower_t(6, mpmath.mpf(10**7)))
    assert float(1 - pnorm(10)) == pytest.approx(stats.norm.sf(10), rel=1e-13, abs=0)
    assert float(pickle.loads(pickle.dumps(1 - pnorm(30)))) == pytest.approx(stats.norm.sf(30), rel=1e-12, abs=0)
    assert significant_text(qnorm(F(1, 10**300)), 12) == f"{stats.norm.ppf(1e-300):.10f}"
    assert 0 < pnorm(-(10**7)) < pnorm(10**7) < 1


def test_a_wide_argument_is_bounded_at_the_right_corners():
    def around(middle):
        return Real(lambda _: arb(middle, 0.25))

    for function, middles in [(pf, (1, 9, 7)), (pf, (4, 9, 7)), (pchisq, (3, 9)), (pchisq, (14, 9))]:
        for place in range(len(middles)):
            before, middle, after = middles[:place], middles[place], middles[place + 1 :]
            low, high = function(*before, around(middle), *after).enclosure()
            assert all(low < function(*before, middle + step, *after) < high for step in (F(-6, 25), F(6, 25)))


def test_exact_values_are_fractions():
    cases = {
        HALF: [pnorm(0), pnorm(3, 3, 2), pt(0, sqrt(7)), pf(1, 7, 7), pbinom(10**6, 2_000_001, HALF)],
        0: [
            *(qnorm(HALF), qt(HALF, 3), pchisq(-1, 3), pf(0, 1, 2), pnorm(-INF), pt(-INF, 2), qchisq(0, 3)),
            *(dbinom(HALF, 3, HALF), pbinom(-1, 3, HALF), dpois(INF, 1), dpois(1, 0)),
        ],
        1: [
            *(pnorm(INF), pf(INF, 1, 2), pbeta(2, 1, 1), qbeta(1, 2, 3), ppois(INF, 2), ppois(0, 0)),
            *(dbinom(0, 0, HALF), dbinom(3, 3, 1), pbinom(0, 3, 0), qt(F(3, 4), 1)),
        ],
        F(3, 4): [pt(1, 1)],
        F(7, 27): [pbeta(F(1, 3), 2, 2)],
        19: [qf(F("0.95"), 2, 2)],
        F(137781, 262144): [pbinom(F("2.9"), 10, F(1, 4))],
    }
    for expected, values in cases.items():
        assert [(type(value), value) for value in values] == [(Fraction, expected)] * len(values)
    assert qnorm(1) == qt(1, 3) == qchisq(1, 3) == qf(1, 2, 3) == -qnorm(0, 1, 2) == -qt(0, 3) == INF


def test_binomial_tails_are_sums_of_their_terms():
    for n, p in [(1, HALF), (9, F(2, 7)), (10, HALF), (30, F("0.99")), (6, 1 / sqrt(2)), (3, exp(-1))]:
        for k in range(n + 1):
            assert pbinom(k, n, p) == sum(dbinom(j, n, p) for j in range(k + 1))


def test_a_long_binomial_value_is_put_off_and_a_huge_one_is_enclosed():
    n, k, p = 4_000, 1_300, F(3, 10)
    terms = [math.comb(n, j) * 3**j * 7 ** (n - j) for j in range(k + 1)]
    for value, top in [(dbinom(k, n, p), terms[-1]), (pbinom(k, n, p), sum(terms))]:
        assert value.is_put_off
        assert value == F(top, 10**n) != value + F(1, 10**n)
    assert significant_text(pbinom(300_500, 10**6, p), 8) == f"{stats.binom.cdf(300_500, 10**6, 0.3):.8f}"
    assert pbinom(400_000, 10**6, p) + pbinom(599_999, 10**6, 1 - p) == 1
    assert float(pbinom(90, 200, 1 / sqrt(5))) == pytest.approx(stats.binom.cdf(90, 200, 5**-0.5))
    assert float(dbinom(90, 200, 1 / sqrt(5))) == pytest.approx(stats.binom.pmf(90, 200, 5**-0.5))


LOW, HIGH, Z = F("0.025"), F("0.975"), F("1.96")
IDENTITIES = [
    lambda: (pnorm(1), pnorm(5, 3, 2)),
    lambda: (pnorm(-Z), 1 - pnorm(Z)),
    lambda: (pnorm(-log(2)), 1 - pnorm(log(2))),
    lambda: (pt(-sqrt(2), sqrt(7)), 1 - pt(sqrt(2), sqrt(7))),
    lambda: (qnorm(LOW), -qnorm(HIGH)),
    lambda: (qt(LOW, F("7.3")), -qt(HIGH, F("7.3"))),
    lambda: (qbeta(LOW, 8, 3), 1 - qbeta(HIGH, 3, 8)),
    lambda: (qf(LOW, 3, 7), 1 / qf(HIGH, 7, 3)),
    lambda: (qnorm(HIGH) ** 2, qchisq(F("0.95"), 1)),
    lambda: (qt(HIGH, 9) ** 2, qf(F("0.95"), 1, 9)),
    lambda: (2 * pnorm(-sqrt(3)), 1 - pchisq(3, 1)),
    lambda: (2 * pt(-sqrt(3), 7), 1 - pf(3, 1, 7)),
    lambda: (pt(Z, INF), pnorm(Z)),
    lambda: (qf(HIGH, 3, INF), qchisq(HIGH, 3) / 3),
    lambda: (pnorm(qnorm(HIGH)), HIGH),
    lambda: (pt(qt(LOW, 5), 5), LOW),
    lambda: (pchisq(qchisq(HIGH, 5), 5), HIGH),
    lambda: (qnorm(pnorm(Z)), Z),
    lambda: (qbeta(F(1, 4), 2, 1), HALF),
    lambda: (pt(F(3, 2), 4), F(112, 125)),
    lambda: (pt(1, 2), HALF + 1 / sqrt(12)),
    lambda: (pchisq(3, 2), 1 - exp(F(-3, 2))),
    lambda: (qchisq(F("0.95"), 2), -2 * log(F("0.05"))),
    lambda: (ppois(2, 3), F(17, 2) * exp(-3)),
    lambda: (ppois(2, 7), sum(dpois(k, 7) for k in range(3))),
    lambda: (dpois(500, 400), dpois(500, 400)),
]


@pytest.mark.parametrize("sides", IDENTITIES)
def test_an_identity_is_decided_and_its_neighbour_is_false(sides):
    left, right = sides()
    assert float(left) == pytest.approx(float(right), rel=1e-12)
    assert left == right
    assert right - F(1, 10**60) < left < right + F(1, 10**60)


def test_values_that_differ_only_in_a_parameter_have_unlike_terms():
    tiny = F(1, 10**60)
    assert pt(2, 7) < pt(2, 7 + tiny)
    assert pbeta(HALF, F(7, 3), sqrt(2)) < pbeta(HALF, F(7, 3), sqrt(2) + tiny)
    assert qchisq(LOW, 7) < qchisq(LOW, 7 + tiny)
    assert pchisq(qchisq(LOW, 7), 7 + tiny) < LOW
    assert qbeta(F(1, 4) + tiny, 2, 1) > HALF
    with pytest.raises(Undecided):
        assert qbeta(F(1, 4) + tiny**5, 2, 1) == HALF


def test_a_span_is_bounded_by_its_ends():
    span = Interval(F(1, 5), F(3, 5))
    for function in (
        pnorm,
        qnorm,
        partial(pt, df=3),
        partial(qf, df1=3, df2=5),
        partial(ppois, 2),
        partial(pbinom, 2, 5),
    ):
        bounds = function(span)
        assert all(bounds.low <= function(x) <= bounds.high for x in (span.low, HALF, span.high))
    with pytest.raises(Undecided):
        pt(1, span)


def test_a_long_column_gives_what_its_entries_do():
    xs = exact.prepared([F(row, 1201) for row in range(1, 1201)])
    for function, operands in [(pt, (xs, 5)), (pbinom, (2, 5, xs)), (dbinom, (2, 5, xs)), (dpois, (2, xs))]:
        column = exact.broadcast(function, *operands)
        assert column[700] == function(*(xs[700] if x is xs else x for x in operands))


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        *((pnorm, x) for x in [(0, 0, 0), (0, INF), (Undefined("it has none"),)]),
        *((qnorm, x) for x in [(2,), (-HALF,), (INF,), (HALF, 0, -1)]),
        *((function, (HALF, 0)) for function in (pt, qt, pchisq, qchisq)),
        *((function, (HALF, 1, -1)) for function in (pf, qf, pbeta, qbeta)),
        *((function, x) for function in (dbinom, pbinom) for x in [(1, HALF, HALF), (1, -1, HALF), (9, 3, 2)]),
        *((function, (-1, rate)) for function in (dpois, ppois) for rate in (-1, INF)),
    ],
)
def test_an_argument_outside_the_domain_is_undefined(function, arguments):
    with pytest.raises(Undefined):
        function(*arguments)


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (pt, (1, 10**9)),
        (qchisq, (HALF, F(1, 10**9))),
        (pbinom, (1, 10**9, HALF)),
        (dpois, (10**9, 1)),
        (ppois, (10**9, 1)),
    ],
)
def test_a_parameter_past_the_limit_is_refused(function, arguments):
    with pytest.raises(OverLimit):
        function(*arguments)
