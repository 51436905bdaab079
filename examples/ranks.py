"""Some libraries take absolute residuals, while scores may be negative. A threshold needs only their order."""

import functools


def on_ranks(threshold):
    @functools.wraps(threshold)
    def adapted(scores, coverage):
        distinct = sorted(set(scores))
        rank = threshold([distinct.index(score) + 1.0 for score in scores], coverage)
        return rank if rank == float("inf") else distinct[round(rank) - 1]

    return adapted
