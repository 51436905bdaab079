"""Random polynomial and piecewise bounds, judged by a solver that shares no code with ours."""

import operator
import random
from collections import Counter
from fractions import Fraction

import pytest
import z3
from support import bounding

RELATIONS = {"<": operator.lt, "<=": operator.le, "!=": operator.ne, ">=": operator.ge, ">": operator.gt}
POLYNOMIAL = {"({} + {})": operator.add, "({} - {})": operator.sub, "({} * {})": operator.mul}
POLYNOMIAL["({} - {})^2"] = lambda a, b: (a - b) * (a - b)
PIECEWISE = POLYNOMIAL | {
    "min({}, {})": lambda a, b: z3.If(a < b, a, b),
    "max({}, {})": lambda a, b: z3.If(a > b, a, b),
    "abs({} - {})": lambda a, b: z3.Abs(a - b),
}


def constant(value):
    return f"({value})", z3.RealVal(str(value))


def formula(rng, symbols, forms, depth):
    """As text, and as a term of z3."""
    if depth == 0 and rng.random() < 0.3:
        return constant(Fraction(rng.randint(-3, 3), rng.randint(1, 3)))
    if depth == 0:
        return (name := rng.choice(symbols)), z3.Real(name)
    form = rng.choice(list(forms))
    texts, terms = zip(*(formula(rng, symbols, forms, rng.randrange(depth)) for _ in "ab"), strict=True)
    return form.format(*texts), forms[form](*terms)


def extent(rng, name):
    low, high = sorted(rng.sample(range(-2, 3), 2))
    left, right = rng.choices(["<", "<="], k=2)
    inside = z3.And(RELATIONS[left](low, z3.Real(name)), RELATIONS[right](z3.Real(name), high))
    return f"{low} {left} {name} {right} {high}", inside


def is_possible(*conditions):
    solver = z3.SolverFor("QF_NRA")
    outcome = solver.check(*conditions)
    assert outcome != z3.unknown
    return outcome == z3.sat


@pytest.mark.slow
@pytest.mark.parametrize("forms", [POLYNOMIAL, PIECEWISE], ids=["polynomial", "piecewise"])
@pytest.mark.parametrize("symbols", ["x", "xy", "xyz"])
def test_verdicts_agree_with_z3(symbols, forms):
    rng, seen = random.Random(f"{symbols} {len(forms)}"), Counter()
    for _ in range(20):
        text, term = formula(rng, symbols, forms, depth=3)
        ranges, inside = zip(*(extent(rng, name) for name in symbols), strict=True)
        sign = rng.choice(list(RELATIONS))
        fails = {k: is_possible(*inside, z3.Not(RELATIONS[sign](term, z3.Q(k, 4)))) for k in range(-12, 13)}
        # The bounds on either side of where the truth changes are the hardest, and many of them are tight.
        edges = [j for k in range(-12, 12) if fails[k] != fails[k + 1] for j in (k, k + 1)]
        for k in edges[:2] or [0]:
            result = bounding(bound := f"{text} {sign} {k}/4", *ranges)
            seen[result.verdict] += 1
            assert result.verdict in ("wrong" if fails[k] else "proved", "undecided"), (bound, ranges)
            if result.verdict == "wrong" and all(type(x) is Fraction for x in result.counterexample.values()):
                there = (z3.Real(name) == constant(x)[1] for name, x in result.counterexample.items())
                assert is_possible(*inside, *there, z3.Not(RELATIONS[sign](term, z3.Q(k, 4)))), (bound, ranges)
    assert min(seen["proved"], seen["wrong"]) >= 10
    assert seen["undecided"] <= (0 if symbols == "x" else 2)
