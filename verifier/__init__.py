"""Exact model-evaluation arithmetic.

>>> from verifier import CovariateShift
>>> CovariateShift(source=[0.8, 0.2], target=[0.2, 0.8], loss=[0.1, 0.9]).target_risk
Fraction(37, 50)
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from verifier.checking.verdicts import Verdict as Verdict
    from verifier.exact.extended import INF as INF
    from verifier.exact.extended import Undefined as Undefined
    from verifier.exact.limits import Undecided as Undecided
    from verifier.exact.rationals import binary_value as binary_value
    from verifier.exact.rationals import rational as rational
    from verifier.exact.reals import Real as Real
    from verifier.problems.bbse import BBSE as BBSE
    from verifier.problems.calibration import Calibration as Calibration
    from verifier.problems.common.learners import Example as Example
    from verifier.problems.common.learners import Learner as Learner
    from verifier.problems.conformal import Conformal as Conformal
    from verifier.problems.conformal_coverage import ConformalCoverage as ConformalCoverage
    from verifier.problems.covariate_shift import CovariateShift as CovariateShift
    from verifier.problems.group_risk import GroupRisk as GroupRisk
    from verifier.problems.horvitz_thompson import HorvitzThompson as HorvitzThompson
    from verifier.problems.label_shift import LabelShift as LabelShift
    from verifier.problems.memorizer import Memorizer as Memorizer
    from verifier.problems.mmd import MMD as MMD
    from verifier.problems.nested_cv import NestedCV as NestedCV
    from verifier.problems.rolling_origin import RollingOrigin as RollingOrigin
    from verifier.problems.shift_test import ShiftTest as ShiftTest
    from verifier.problems.split_audit import SplitAudit as SplitAudit
    from verifier.reporting.runs import check as check
    from verifier.tables import read_table as read_table
    from verifier.values.errors import InputError as InputError
    from verifier.values.errors import MissingInput as MissingInput
else:
    # Names are imported on first use, since the command line and the pytest plugin both start here.
    _HOMES = {
        "reporting.runs": ["check"],
        "checking.verdicts": ["Verdict"],
        "exact.extended": ["INF", "Undefined"],
        "exact.limits": ["Undecided"],
        "exact.rationals": ["binary_value", "rational"],
        "exact.reals": ["Real"],
        "problems.common.learners": ["Example", "Learner"],
        "tables": ["read_table"],
        "values.errors": ["InputError", "MissingInput"],
    }

    def _modules():
        from verifier.problems import PROBLEMS, module_name

        homes = {name: f"verifier.{home}" for home, names in _HOMES.items() for name in names}
        return homes | {name: module_name(problem) for problem, name in PROBLEMS.items()}

    def __getattr__(name):
        if name == "__all__":
            return sorted(_modules())
        if name.startswith("_") or name not in _modules():
            raise AttributeError(f"module 'verifier' has no attribute {name!r}")
        return getattr(import_module(_modules()[name]), name)

    def __dir__():
        return [*_modules(), "__version__"]
