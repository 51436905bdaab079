"""The same jobs done by other means. Run as `python peers.py NAME` in the folder that holds the data.

Each function imports what it needs, since start-up is part of the time.
"""

import csv
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path


def rows(name="data.csv"):
    with Path(name).open() as stream:
        return list(csv.reader(stream))[1:]


def numpy_threshold(from_posteriors=False):
    import numpy as np

    scores, weights = np.loadtxt("data.csv", delimiter=",", skiprows=1, unpack=True)
    weights = 2 * weights / (1 - weights) if from_posteriors else weights
    return np.quantile(np.append(scores, np.inf), 0.9, weights=np.append(weights, 1), method="inverted_cdf")


def numpy_posterior_threshold():
    return numpy_threshold(from_posteriors=True)


def fraction_threshold(from_posteriors=False):
    pairs = sorted((Fraction(score), Fraction(second)) for score, second in rows())
    weights = [2 * e / (1 - e) if from_posteriors else e for _, e in pairs]
    needed, mass = Fraction(9, 10) * (sum(weights) + 1), 0
    for (score, _), weight in zip(pairs, weights, strict=True):
        if (mass := mass + weight) >= needed:
            return float(score)
    return float("inf")


def fraction_posterior_threshold():
    return fraction_threshold(from_posteriors=True)


def sklearn_nested_risk():
    import numpy as np
    import pandas as pd
    from sklearn.base import BaseEstimator
    from sklearn.model_selection import GridSearchCV, KFold, cross_val_score

    class Frequency(BaseEstimator):
        def __init__(self, binned=False):
            self.binned = binned

        def fit(self, x, y):
            cells = x[:, 0] * self.binned
            self.shares_ = (np.bincount(cells, y, 10) / 10 + 1) / (np.bincount(cells, minlength=10) / 10 + 2)
            return self

        def predict(self, x):
            return self.shares_[x[:, 0] * self.binned]

    # The rows are in order of entity and every entity has ten, so plain folds keep entities whole, at least cost.
    table, loss = pd.read_csv("data.csv"), "neg_mean_squared_error"
    search = GridSearchCV(Frequency(), {"binned": [False, True]}, cv=KFold(4), scoring=loss)
    return -cross_val_score(search, table[["x"]].to_numpy(), table.y.to_numpy(), cv=KFold(5), scoring=loss).mean()


def fraction_nested_risk():
    def splits(data, count):
        size = len(data) // count
        return [(data[: i * size] + data[(i + 1) * size :], data[i * size : (i + 1) * size]) for i in range(count)]

    def risk(train, test, binned):
        ones, totals = Counter(), Counter()
        for x, y in train:
            ones[x * binned] += Fraction(y, 10)
            totals[x * binned] += Fraction(1, 10)
        return sum(((ones[x * binned] + 1) / (totals[x * binned] + 2) - y) ** 2 for x, y in test) / len(test)

    def winner(train):
        return min((0, 1), key=lambda binned: sum(risk(*split, binned) for split in splits(train, 4)))

    data = [(int(x), int(y)) for _, x, y in rows()]
    return float(sum(risk(train, test, winner(train)) for train, test in splits(data, 5)) / 5)


def count_tables():
    pairs = Counter((int(predicted), int(actual)) for actual, predicted in rows())
    target = Counter(int(predicted) for (predicted,) in rows("target.csv"))
    classes = range(1 + max(actual for _, actual in pairs))
    return [[pairs.get((i, j), 0) for j in classes] for i in classes], [[target[i]] for i in classes]


def flint_prior():
    from flint import fmpz_mat

    counts, target = count_tables()
    return float(fmpz_mat(counts).solve(fmpz_mat(target))[0, 0]) / len(counts)


def sympy_prior():
    from sympy import Matrix

    counts, target = count_tables()
    return float(Matrix(counts).LUsolve(Matrix(target))[0]) / len(counts)


def numpy_sigma_min():
    import numpy as np

    counts = np.array(count_tables()[0])
    return np.linalg.svd(counts / counts.sum(), compute_uv=False)[-1]


def pandas_brier():
    import pandas as pd

    table = pd.read_csv("data.csv")
    return ((table.p - table.y) ** 2).mean()


if __name__ == "__main__":
    print(globals()[sys.argv[1]]())
