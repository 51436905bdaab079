"""Three ways to get a distribution when none solves Cπ = q. They need not agree."""

from typing import TYPE_CHECKING

from verifier.exact import ZERO, Undefined, Vector, normalized
from verifier.exact.linalg.matrices import identity_matrix
from verifier.exact.linalg.projection import best_mixture, nearest_distribution
from verifier.exact.linalg.simplex import Polytope
from verifier.problems.label_shift.inputs import CLASSES
from verifier.worksheet import Part, step

if TYPE_CHECKING:
    from verifier.problems.label_shift.prior import LabelShift  # noqa: F401

_BY = f"parent.{CLASSES}"


class Repairs(Part["LabelShift"]):
    is_family = True

    @step(r"\pi_{\mathrm{clip}} = \frac{\max(\hat{\pi}_y, 0)}{\sum_z \max(\hat{\pi}_z, 0)}", by=_BY)
    def clip(self) -> Vector:
        """Negative shares set to zero, and the rest rescaled."""
        return normalized([max(share, ZERO) for share in self.parent.raw_prior])

    @step(r"\pi_{\mathrm{proj}} = \arg\min_{\pi} \|\pi - \hat{\pi}\|_2", by=_BY)
    def project(self) -> Vector:
        """The distribution nearest to the solution."""
        return nearest_distribution(self.parent.raw_prior)

    @step(r"\pi_{\mathrm{ls}} = \arg\min_{\pi} \|C \pi - q\|_2", by=_BY)
    def least_squares(self) -> Vector:
        """The distribution whose predictions come nearest to the target's."""
        shift = self.parent
        if shift.is_defined("raw_prior") and shift.feasible:
            return shift.raw_prior
        best = best_mixture(shift.confusion, shift.target_rates)
        if not shift.identifiable:
            equally_good = Polytope(shift.confusion, shift.confusion.times(best))
            if any(low != high for low, high in map(equally_good.range_of, identity_matrix(len(best)))):
                raise Undefined("many distributions come equally near")
        return best
