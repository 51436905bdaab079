"""skada's weights from a domain classifier that knows the true posterior."""

import numpy as np
from skada import DiscriminatorReweightAdapter
from sklearn.base import BaseEstimator, ClassifierMixin


class Oracle(ClassifierMixin, BaseEstimator):
    """Its one feature is the chance of class 1, which skada gives to the target."""

    def fit(self, x, y):
        return self

    def predict_proba(self, x):
        return np.hstack([1 - x, x])


def density_ratio(posterior, target_share):
    x = np.array([*posterior, target_share])[:, None]
    domains = np.array([1] * len(posterior) + [-1])
    adapter = DiscriminatorReweightAdapter(Oracle()).fit(x, sample_domain=domains)
    return adapter.compute_weights(x, sample_domain=domains)[:-1]
