"""The half-width of a MAPIE interval around a prediction of 0."""

import numpy as np
from mapie.regression import SplitConformalRegressor
from ranks import on_ranks
from sklearn.dummy import DummyRegressor


@on_ranks
def split_threshold(scores, coverage):
    zero = DummyRegressor(strategy="constant", constant=0).fit([[0]], [0])
    model = SplitConformalRegressor(zero, confidence_level=coverage).conformalize(np.zeros((len(scores), 1)), scores)
    return model.predict_interval([[0]], allow_infinite_bounds=True)[1][0, 1, 0]
