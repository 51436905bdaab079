"""What becomes of the two classes as a threshold moves over the distinct scores."""

from verifier.exact import ONE, Ranking, Scalar, Undefined, Vector, dot, each


class Curves:
    """At each distinct score in ascending order: the weight of each class there, and at or below it."""

    def __init__(self, scores: Vector, is_positive: Vector, weights: Vector | None) -> None:
        ranking, sides = Ranking(scores), (is_positive, each(lambda y: 1 - y, is_positive))
        masses = sides if weights is None else [each(lambda y, w: y * w, side, weights) for side in sides]
        self.positives, self.negatives = map(ranking.totals, masses)
        self.positives_below, self.negatives_below = map(ranking.running_totals, masses)
        self.all_positives, self.all_negatives = self.positives_below[-1], self.negatives_below[-1]

    def auc(self) -> Scalar:
        if self.all_positives == 0 or self.all_negatives == 0:
            raise Undefined("it needs a positive and a negative case")
        beaten = each(lambda below, tied: below - tied / 2, self.negatives_below, self.negatives)
        return dot(self.positives, beaten) / (self.all_positives * self.all_negatives)

    def average_precision(self, *, inclusive: bool = True) -> Scalar:
        """The sum of each rise in recall times the precision at its score.

        Without `inclusive`, the precision is taken just above the score, and is 1 where no case scores higher.
        """
        if self.all_positives == 0:
            raise Undefined("it needs a positive case")

        def precision(p: Scalar, n: Scalar, p_below: Scalar, n_below: Scalar) -> Scalar:
            tp = self.all_positives - p_below + p * (ONE * inclusive)
            fp = self.all_negatives - n_below + n * (ONE * inclusive)
            is_empty = tp + fp == 0  # added to both sides, so that 0/0 is 1 with no `if`
            return (tp + is_empty) / (tp + fp + is_empty)

        at_each = each(precision, self.positives, self.negatives, self.positives_below, self.negatives_below)
        return dot(self.positives, at_each) / self.all_positives
