from verifier.problems.label_shift.prior import LabelShift

__all__ = ["LabelShift"]
