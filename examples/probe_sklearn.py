"""scikit-learn's calibration curve, grouped splitter and time-series splitter."""

import numpy as np
from sklearn.calibration import calibration_curve
from sklearn.model_selection import GroupKFold, TimeSeriesSplit


def ece(probabilities, labels, bins):
    frequency, forecast = calibration_curve(labels, probabilities, n_bins=bins, pos_label=1)
    # The curve comes without the sizes of its bins, so they are found again from its own edges.
    sizes = np.bincount(np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], probabilities))
    return np.average(abs(frequency - forecast), weights=sizes[sizes > 0])


def group_split(entities, folds):
    return GroupKFold(folds).split(entities, groups=entities)


def last_trainable(origin, horizon, delay):
    times = range(-1, origin + 1)  # it makes at least two splits, so it needs one row more
    *_, (train, _) = TimeSeriesSplit(2, test_size=1, gap=horizon + delay - 1).split(times)
    return times[train[-1]]
