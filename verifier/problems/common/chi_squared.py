"""The chi-squared approximation to the distribution of a test statistic."""

from flint import arb

from verifier.exact import ONE, Scalar
from verifier.exact.numbers.functions import apply


def chi_squared_tail(statistic: Scalar, degrees: int) -> Scalar:
    if statistic == 0:
        return ONE
    return apply(lambda x: (x / 2).gamma_upper(arb(degrees) / 2, regularized=1), statistic)
