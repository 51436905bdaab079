"""The tails of the beta and gamma distributions, and their quantiles, as balls at the precision in force.

A beta variable X is taken by its odds X/(1 − X), which keep their digits at both ends. So every argument is positive.
"""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from flint import arb, ctx

from verifier.exact.numbers.reals import precision

_ZERO, _UNKNOWN = arb(0), arb("nan")
_MOST_STEPS = 100
"""The steps of Newton's method after which the search for a quantile gives up."""
_GUARD_BITS = 32
"""The extra precision at which a tail is computed at exact points."""
_LARGE = arb(2**10)
"""From here on, an argument magnifies rounding errors so much that arb is given exact points and more bits."""


class Tail(NamedTuple):
    """The chance of lying on one side of x, as a function of x and of the distribution's shapes."""

    at: Callable[..., arb]
    directions: tuple[int, ...]
    """For each argument, 1 if the chance rises with it, and −1 if it falls."""
    density: Callable[..., arb]
    """The density of log x, which only guides the search for a quantile."""

    def bounds(self, *balls: arb) -> arb:
        if min(map(arb.rel_accuracy_bits, balls)) > _tight_bits() and all(_ZERO < x < _LARGE for x in balls):
            return self.at(*balls)
        if not all(x > 0 and x.is_finite() for x in balls):
            return _UNKNOWN
        # arb is slow and loose on a wide ball. The chance is monotone in each argument, so two corners bound it.
        least, most = (
            [x.upper() if direction == side else x.lower() for x, direction in zip(balls, self.directions, strict=True)]
            for side in (-1, 1)
        )
        with precision(ctx.prec + _GUARD_BITS):
            return self.at(*least) if least == most else self.at(*least).union(self.at(*most))

    def quantile(self, chance: arb, *shapes: arb) -> arb:
        """The x at which the tail has this chance.

        The density of log x is log-concave for all shapes, and so are its tails. Newton's method on the logarithm of
        the tail therefore closes in from one side, once it has crossed over. That only makes the search quick.
        """
        # It starts at the mode of log x, which is log(a/b) or log a.
        start = log_x = (shapes[0] / shapes[1] if len(shapes) == 2 else shapes[0]).log().mid()
        for _ in range(_MOST_STEPS):
            tail = self.bounds(x := log_x.exp().mid(), *shapes)
            step = self.directions[0] * (chance / tail).log() * tail / self.density(x, *shapes)
            if not step.is_finite():
                break
            if (tolerance := (1 + abs(log_x)) / 2 ** _tight_bits()) > abs(step) or step.contains(0):
                reach = tolerance + 16 * abs(step).upper()
                low, high = (log_x - reach).exp().mid(), (log_x + reach).exp().mid()
                # The tail is continuous and strictly monotone. If it is on opposite sides of the chance at these two
                # points, the one x at which it has that chance lies between them.
                less, more = (self.bounds(end, *shapes) for end in (low, high)[:: self.directions[0]])
                return low.union(high) if less < chance < more else _UNKNOWN
            farthest = 1 + abs(log_x - start)  # or else the first step could land far beyond the quantile
            log_x = (log_x + step.mid().max(-farthest).min(farthest)).mid()
        return _UNKNOWN


def _tight_bits() -> int:
    """The right bits that a ball needs to count as tight at the precision in force."""
    return int(ctx.prec) * 3 // 4


def _beta(odds: arb, a: arb, b: arb) -> arb:
    """Where X is near 1, arb is quicker and tighter on 1 − X, which has the shapes b and a.

    Below the mean, the chance is about exp(−a/odds) or more, so computing it as 1 minus the upper tail loses under
    2a/odds bits, which are added to the precision. Either formula gives a true enclosure.
    """
    if (is_above := odds * b > 2 * a) or (odds > _LARGE and a < 500 * odds):
        with precision(ctx.prec + (0 if is_above else int(2 * float(a / odds)))):
            return 1 - (1 / (1 + odds)).beta_lower(b, a, regularized=1)
    return (odds / (1 + odds)).beta_lower(a, b, regularized=1)


def _beta_density(odds: arb, a: arb, b: arb) -> arb:
    return (a * odds.log() - (a + b) * odds.log1p() + (a + b).lgamma() - a.lgamma() - b.lgamma()).exp()


def _upper_gamma(x: arb, a: arb) -> arb:
    return x.gamma_upper(a, regularized=1)


def _lower_gamma(x: arb, a: arb) -> arb:
    """arb's own `gamma_lower` takes seconds for a shape of some hundreds, and may then give no digit."""
    if (rest := 1 - _upper_gamma(x, a)).rel_accuracy_bits() > _tight_bits() or not x < a:
        return rest
    # The chance is xᵃ e⁻ˣ/Γ(a + 1) times 1 + x/(a + 1) + x²/((a + 1)(a + 2)) + ... (DLMF 8.7.1). After the k-th term,
    # each is at most r = x/(a + k) times the one before. Since r < 1, they add up to at most r/(1 − r) times the k-th.
    term = total = arb(1)
    negligible = arb(2) ** -ctx.prec
    for k in count(1):
        term *= x / (a + k)
        total += term
        if not term > negligible:
            break
    return total.union(total + term * x / (a + k - x)) * _gamma_density(x, a) / a


def _gamma_density(x: arb, a: arb) -> arb:
    return (a * x.log() - x - a.lgamma()).exp()


BETA = Tail(_beta, (1, -1, 1), _beta_density)
LOWER_GAMMA = Tail(_lower_gamma, (1, -1), _gamma_density)
UPPER_GAMMA = Tail(_upper_gamma, (-1, 1), _gamma_density)
