"""Losses of a prediction, the choice of the least, and the range of losses that cannot be observed."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import mul

from verifier.exact import HALF, ONE, Interval, Scalar, Undefined, Vector, broadcast, dot, each, extremes, infinite, log
from verifier.messages import Message
from verifier.values.errors import shown
from verifier.values.labels import Labels
from verifier.worksheet import Input, InputError, Inputs, MissingInput, kinds


def squared(prediction: Scalar, y: Scalar) -> Scalar:
    return (prediction - y) ** 2


def absolute(prediction: Scalar, y: Scalar) -> Scalar:
    return abs(prediction - y)


def zero_one(prediction: Scalar, y: Scalar) -> Scalar:
    """Class 1 is predicted above one half, so a tie goes to class 0."""
    return abs(y - (prediction > HALF))


def log_losses(probabilities: Vector) -> Vector:
    """The log loss of each case, from the probability that was given to its actual outcome."""
    if extremes(probabilities)[0] > 0:
        return broadcast(mul, -ONE, broadcast(log, probabilities))
    certain_miss = infinite("an outcome that happened was given probability 0")
    return tuple(-log(p) if p else certain_miss for p in probabilities)


def _binary_log_losses(predictions: Vector, ys: Vector) -> Vector:
    if (ends := extremes(predictions))[0] < 0 or ends[1] > 1:
        raise Undefined("a prediction is outside 0 to 1, so it has no log loss")
    return log_losses(each(lambda p, y: y * p + (1 - y) * (1 - p), predictions, ys))


LOSSES: dict[str, Callable[[Vector, Vector], Vector]] = {
    "squared": partial(each, squared),
    "absolute": partial(each, absolute),
    "zero-one": partial(each, zero_one),
    "log": _binary_log_losses,
}


def least(names: Sequence[str], scores: Vector) -> Labels:
    """Every name with the least score, in order."""
    best = min(scores)
    return tuple(name for name, score in zip(names, scores, strict=True) if score == best)


def observed(losses: Sequence[Scalar | None]) -> Vector:
    unknown = Undefined("a loss that it needs is unknown")
    return tuple(unknown if loss is None else loss for loss in losses)


class BoundedLosses(Inputs):
    """Inputs in which some losses may be `unknown`."""

    loss_range = Input(kinds.interval, "The least and greatest possible loss.", default=(0, 1))

    def range_holding(self, losses: Sequence[Scalar | None]) -> tuple[Scalar, Scalar]:
        """The loss range, which is of no use unless the known losses lie in it."""
        low, high = self.loss_range
        if known := [loss for loss in losses if loss is not None]:
            for loss in extremes(known):
                if not low <= loss <= high and self.has("loss_range"):
                    raise InputError(
                        Message("found {0}, but the loss {1} is outside it", shown(self.loss_range), shown(loss)),
                        "loss_range",
                    )
                if not low <= loss <= high:
                    raise MissingInput(
                        Message("loss_range (the loss {0} is outside the default of 0 to 1)", shown(loss))
                    )
        return low, high

    def mean_range(self, masses: Vector, losses: Sequence[Scalar | None], seen: Sequence[bool]) -> Interval:
        """The least and greatest Σ mass × loss, when each loss that is unseen or unknown may be any in the range."""
        known = [loss if visible else None for loss, visible in zip(losses, seen, strict=True)]
        has_gap = any(loss is None and mass != 0 for mass, loss in zip(masses, known, strict=True))
        ends = self.range_holding(losses) if has_gap else self.loss_range
        return Interval(dot(masses, [end if loss is None else loss for loss in known]) for end in ends)
