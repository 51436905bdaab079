from verifier.problems.nested_cv.protocol import NestedCV

__all__ = ["NestedCV"]
