from verifier.problems.conformal.threshold import Conformal

__all__ = ["Conformal"]
