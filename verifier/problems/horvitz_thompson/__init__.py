from verifier.problems.horvitz_thompson.estimator import HorvitzThompson

__all__ = ["HorvitzThompson"]
