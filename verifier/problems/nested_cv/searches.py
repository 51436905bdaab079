"""The scores that scikit-learn keeps of a search, as a log: from a fitted search, or from its saved `cv_results_`."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from verifier.exact import Undefined, Vector, mean
from verifier.messages import Message
from verifier.problems.nested_cv.log import FAILED, read_scores
from verifier.tables import Table, open_table
from verifier.tables.cells import is_missing
from verifier.values.errors import refusal, shown
from verifier.worksheet import InputError, Inputs, TableInput

_COLUMNS = ("fold", "inner", "candidate", "score")
_SPLIT = re.compile(r"split(\d+)_test_(.+)")
_MEAN_SLACK = 10**6  # A saved mean may be off by one part in so many of the largest score.
_HALVING = Message("a halving search scores its candidates on different data, so it has no one inner winner")


def inputs_of_run(result: Mapping[str, Any], metric: str | None) -> dict[str, object]:
    """The inputs of nested-cv for a search inside `cross_validate`. Only attributes are read."""
    if not isinstance(result, Mapping) or "estimator" not in result:
        raise InputError("needs the result of cross_validate(search, X, y, return_estimator=True)")
    searches = list(map(_search_in, result["estimator"]))
    inner_metric, outer_metric = _metrics_of_run(result, searches[0], metric)
    are_alike = len({search.n_splits_ for search in searches}) == 1
    rows: list[tuple[object, ...]] = []
    tried = set()
    for fold, search in enumerate(searches, 1):
        if "n_resources" in search.cv_results_:
            raise InputError(_HALVING)
        names = _told_apart(map(_name, search.cv_results_["params"]))
        tried.add(tuple(names))
        for split in range(search.n_splits_):
            inner = split + 1 if are_alike else f"{fold}-{split + 1}"
            found = search.cv_results_[f"split{split}_test_{inner_metric}"]
            rows += [(fold, inner, name, _or_failed(score)) for name, score in zip(names, found, strict=True)]
        rows.append((fold, "", names[search.best_index_], _or_failed(result[f"test_{outer_metric}"][fold - 1])))
    scores = dict(zip(_COLUMNS, map(list, zip(*rows, strict=True)), strict=True))
    return {"scores": scores, "better": "higher", "search": "random" if len(tried) > 1 else None}


def _search_in(estimator: Any) -> Any:
    if hasattr(estimator, "cv_results_") and hasattr(estimator, "best_index_"):
        return estimator
    if hasattr(estimator, "steps"):
        return _search_in(estimator.steps[-1][1])
    raise InputError(Message("found {0}, but needs a fitted search such as GridSearchCV", type(estimator).__name__))


def _metrics_of_run(result: Mapping[str, Any], search: Any, metric: str | None) -> tuple[str, str]:
    """The score that chose the winner, and the score that is reported. A lone score is called `score`."""
    inner = _metrics_in(search.cv_results_)
    outer = sorted(key.removeprefix("test_") for key in result if key.startswith("test_"))
    refit = search.refit if search.refit in inner else None
    if metric is not None and metric not in (known := sorted({*inner, *outer})):
        raise refusal(metric, Message("one of the scores {0}", ", ".join(known)), "metric")
    chosen = _one_of(inner, refit or metric), _one_of(outer, metric or refit)
    if metric is not None and metric not in chosen:
        raise InputError(Message("cross_validate kept no score called {0}; add it to its scoring", metric), "metric")
    return chosen


def _metrics_in(headers: Iterable[str]) -> list[str]:
    return sorted({match[2] for match in map(_SPLIT.fullmatch, headers) if match})


def _one_of(metrics: Sequence[str], named: str | None) -> str:
    if len(metrics) == 1:
        return metrics[0]
    if named is None or named not in metrics:
        raise InputError(Message("there are several scores; name one of {0} with metric=", ", ".join(metrics)))
    return named


def _or_failed(score: float) -> object:
    return score if score == score else FAILED  # A failed fit scores NaN, which is not equal to itself.


class ScoresInput(TableInput):
    """A log of scores, or a saved `cv_results_`."""

    def read(self, raw: object, earlier: Inputs) -> Table:
        table = open_table(raw, self.roles)
        if not is_saved_search(table):
            return super().read(table, earlier)
        # Parameters and summaries are left out, lest `param_weights` be taken for the weights of the rows.
        needed = re.compile(rf"(mean|split\d+)_test_{re.escape(_metric_of(table))}")
        for name in list(table.places):
            if re.match(r"(param|mean|std|rank|split\d+)_", name) and not needed.fullmatch(name):
                del table.places[name]
        table.field = (self.name,)
        earlier.tables[self.name] = table
        return table


def is_saved_search(table: Table) -> bool:
    return not table.has("inner") and bool(_metrics_in(table.places))


def _metric_of(table: Table) -> str:
    """Of several scores, the one whose mean the user has named as the `score`."""
    metrics = _metrics_in(table.places)
    if (named := table.header("score").casefold().removeprefix("mean_test_")) in metrics and table.has("score"):
        return named
    if len(metrics) > 1 or table.has("score"):
        line = table.origin.settled_by(columns={"score": f"mean_test_{metrics[0]}"})
        raise table.origin.fault(Message("say which of the scores {0} chooses, as in {1}", ", ".join(metrics), line))
    return metrics[0]


def log_of_saved_search(table: Table) -> tuple[Table, dict[str, Vector]]:
    """From a row for each candidate to a row for each fit, with its `score` and any `saved_mean` of its candidate.

    One search is the inner level of one fold.
    """
    if table.has("n_resources") and len(set(table.labels("n_resources"))) > 1:
        raise table.fault(Message("{0}; keep one `iter` with `where`", _HALVING), "n_resources")
    if table.has("count"):
        raise table.fault(Message("this would not be used with {0}; delete it", "cv_results_"), "count")
    metric = _metric_of(table)
    folds = table.keys("fold") if table.has("fold") else ("1",) * len(table)
    parameters = table.read("params", _name_as_saved)
    names = {
        fold: iter(_told_apart(name for name, its_fold in zip(parameters, folds, strict=True) if its_fold == fold))
        for fold in set(folds)
    }
    candidates = [next(names[fold]) for fold in folds]
    count = sum(map(bool, map(_SPLIT.fullmatch, table.places)))
    splits = [f"split{split}_test_{metric}" for split in range(count)]
    if table.has(summary := "score" if table.has("score") else f"mean_test_{metric}"):
        columns = _scores_beside_means(table, splits, summary)
    else:
        columns = {"score": [score for name in splits for score in table.numbers(name)]}
    keys = {
        "fold": list(folds) * count,
        "inner": [split for split in range(1, count + 1) for _ in candidates],
        "candidate": candidates * count,
    }
    log = open_table(keys, _COLUMNS)
    log.field = table.field
    return log, columns


def _scores_beside_means(table: Table, splits: Sequence[str], summary: str) -> dict[str, Vector]:
    """A blank score is a failed fit only where the mean is blank too. Anywhere else it has been lost."""
    has_failed = list(map(_is_blank, table.cells(summary)))

    def read(name: str) -> Vector:
        cells = zip(table.numeric_cells(name), has_failed, strict=True)
        return read_scores(table, name, [FAILED if failed and _is_blank(cell) else cell for cell, failed in cells])

    means, columns = read(summary), list(map(read, splits))
    for row, (saved, *scores) in enumerate(zip(means, *columns, strict=True)):
        if any(isinstance(score, Undefined) for score in scores):
            continue
        # A spreadsheet keeps fewer digits than a float has, but a split that is missing moves the mean far more.
        if isinstance(saved, Undefined) or abs(saved - mean(scores)) > max(map(abs, scores)) / _MEAN_SLACK:
            fault = Message("the splits have the mean {0}; save them all, with all their digits", shown(mean(scores)))
            raise table.fault(fault, summary, row)
    return {"score": [score for column in columns for score in column], "saved_mean": list(means) * len(splits)}


def _is_blank(cell: object) -> bool:
    return cell is None or is_missing(str(cell))


def _told_apart(names: Iterable[str]) -> list[str]:
    """Number the repeats of a name, since a random search may draw one candidate twice."""
    seen, distinct = Counter[str](), []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct


def _name(parameters: Mapping[str, object]) -> str:
    """A function's address is left out, since it differs from one fold's copy to the next."""
    text = ", ".join(f"{key}={value}" for key, value in sorted(parameters.items()))
    return " ".join(re.sub(r" at 0x\w+", "", text).split()) or "default"


def _name_as_saved(cell: object) -> str:
    """A file has the parameters as Python prints a dict. The text is parsed, and never run."""
    if isinstance(cell, Mapping):
        return _name(cell)
    text = re.sub(r" at 0x\w+", "", str(cell))
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        if isinstance(tree := ast.parse(text, mode="eval").body, ast.Dict):
            return _name(
                {_printed(key): _printed(value) for key, value in zip(tree.keys, tree.values, strict=True) if key}
            )
    return " ".join(text.split())


def _printed(node: ast.expr) -> str:
    """A value as `str` gives it, so with no quotes around a word, and no `np.float64(...)` around a number."""
    if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("np.") and len(node.args) == 1:
        node = node.args[0]
    return str(node.value) if isinstance(node, ast.Constant) else ast.unparse(node)
