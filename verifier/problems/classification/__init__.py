"""The scores of a classifier, from its predictions or its confusion matrix."""

from verifier.problems.classification.scores import Classification as Classification
