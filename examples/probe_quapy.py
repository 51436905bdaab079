"""QuaPy's exact solver, which is documented to raise for a matrix that lacks full rank."""

import numpy as np
from quapy.method.aggregative import ACC


def target_prior(confusion_counts, target_counts):
    counts, target = np.array(confusion_counts), np.array(target_counts)
    prior = ACC.solve_adjustment(counts / counts.sum(axis=0), target / target.sum(), "inversion", "exact-raise")
    # QuaPy leaves negative shares to a later step, so they are turned away here.
    return prior if prior.min() > -1e-9 else None
