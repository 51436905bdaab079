"""The half-width of a crepes interval around a prediction of 0."""

import numpy as np
from crepes import ConformalRegressor
from ranks import on_ranks


@on_ranks
def split_threshold(scores, coverage):
    return ConformalRegressor().fit(np.array(scores)).predict_int(np.zeros(1), confidence=coverage)[0, 1]
