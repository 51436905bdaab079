from verifier.problems.shift_test.two_sample import ShiftTest

__all__ = ["ShiftTest"]
