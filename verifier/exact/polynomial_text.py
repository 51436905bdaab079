"""Rational functions as a person would write them: factored, over one line, with few minus signs."""

from collections.abc import Sequence

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from verifier.exact.rationals import from_flint
from verifier.exact.reals import to_flint


def ratio_text(top: fmpq_mpoly, bottom: fmpq_mpoly, names: Sequence[str]) -> str:
    (upper_size, upper), (lower_size, lower) = top.factor(), bottom.factor()
    size = from_flint(upper_size / lower_size)
    for factors in (upper, lower):
        for i, (factor, power) in enumerate(factors):
            if size < 0 and power % 2 and any(coefficient < 0 for coefficient in factor.coeffs()):
                size, factors[i] = -size, (-factor, power)
    above, below = _product(abs(size.numerator), upper, names), _product(size.denominator, lower, names)
    if size == 1 and not lower and len(upper) == 1 and upper[0][1] == 1:
        return polynomial_text(upper[0][0], names)
    text = ("-" if size < 0 else "") + ("*".join(above) or "1")
    return text if not below else f"{text}/{below[0]}" if len(below) == 1 else f"{text}/({'*'.join(below)})"


def _product(size: int, factors: Sequence[tuple[fmpq_mpoly, int]], names: Sequence[str]) -> list[str]:
    texts = [] if size == 1 else [str(to_flint(size))]
    for factor, power in sorted(factors, key=lambda pair: len(pair[0])):
        text = polynomial_text(factor, names)
        texts.append(_power(f"({text})" if len(factor) > 1 else text, power))
    return texts


def polynomial_text(polynomial: fmpq_mpoly, names: Sequence[str]) -> str:
    text = ""
    for powers, size in sorted(polynomial.terms(), key=lambda term: term[1] < 0):
        letters = [_power(name, int(power)) for name, power in zip(names, powers, strict=True) if power]
        factors = letters if abs(size) == 1 and letters else [str(abs(size)), *letters]
        text += (" - " if size < 0 else " + ") + "*".join(factors)
    return text[3:] if text.startswith(" + ") else f"-{text[3:]}"


def univariate_text(coefficients: Sequence[int]) -> str:
    terms: dict[tuple[int, ...], int] = {(power,): size for power, size in enumerate(coefficients)}
    return polynomial_text(fmpq_mpoly_ctx.get(("x", 1)).from_dict(terms), ["x"])


def _power(base: str, exponent: int) -> str:
    return base if exponent == 1 else f"{base}^{exponent}"
