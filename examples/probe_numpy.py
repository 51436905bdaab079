"""numpy, used as conformal code commonly uses it."""

import numpy as np


def split_threshold(scores, coverage):
    return np.quantile([*scores, np.inf], coverage, method="inverted_cdf")


def weighted_threshold(scores, weights, test_weight, coverage):
    return np.quantile([*scores, np.inf], coverage, weights=[*weights, test_weight], method="inverted_cdf")
