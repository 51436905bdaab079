"""Seeded inputs for the benchmarks: a CSV file, and a case that makes one claim about it."""

from pathlib import Path

import numpy as np
import pandas as pd


def write_case(folder: Path, problem: str, given: str, quantity: str) -> None:
    # The claim is a bound that holds, so the whole value is needed and no time goes on explaining a failure.
    (folder / "case.yaml").write_text(f"problem: {problem}\ngiven: {given}\nbounds: ['{quantity} > -1000']\n")


def scores(folder: Path, size: int, weighting: str) -> None:
    random = np.random.default_rng(0)
    second = random.lognormal(0, 0.5, size) if weighting == "weight" else random.uniform(0.05, 0.95, size)
    table = pd.DataFrame({"score": abs(random.normal(size=size)), weighting: second})
    table.to_csv(folder / "data.csv", index=False, float_format="%.17g")
    share = ", target_share: 1/3" * (weighting == "posterior")
    write_case(folder, "conformal", f"{{calibration: data.csv, test_weight: 1, coverage: 0.9{share}}}", "threshold")


def panel(folder: Path, size: int) -> None:
    random = np.random.default_rng(0)
    x = random.integers(0, 10, 10 * size)
    y = (random.random(10 * size) < 0.3 + 0.04 * x).astype(int)
    pd.DataFrame({"entity": np.repeat(np.arange(size), 10), "x": x, "y": y}).to_csv(folder / "data.csv", index=False)
    pooled, binned = "{learner: frequency, smoothing: 1}", "{learner: frequency, smoothing: 1, features: [x]}"
    given = f"{{records: data.csv, outer: 5, inner: 4, candidates: {{pooled: {pooled}, binned: {binned}}}}}"
    write_case(folder, "nested-cv", given, "risk")


def predictions(folder: Path, classes: int, quantity: str) -> None:
    """100 source and 100 target records per class, predicted rightly 70% of the time."""
    random = np.random.default_rng(0)

    def predict(actual):
        return np.where(random.random(len(actual)) < 0.7, actual, random.integers(0, classes, len(actual)))

    actual = np.arange(100 * classes) % classes
    pd.DataFrame({"actual": actual, "predicted": predict(actual)}).to_csv(folder / "data.csv", index=False)
    target = predict(random.integers(0, classes, 100 * classes))
    pd.DataFrame({"predicted": target}).to_csv(folder / "target.csv", index=False)
    write_case(folder, "label-shift", "{source_records: data.csv, target_records: target.csv}", quantity)


def forecasts(folder: Path, size: int) -> None:
    random = np.random.default_rng(0)
    p = random.random(size)
    pd.DataFrame({"p": p, "y": (random.random(size) < p).astype(int)}).to_csv(folder / "data.csv", index=False)
    case = "given: {rows: data.csv}\ndefine: {brier: mean((rows.p - rows.y)^2)}\nbounds: [brier > -1000]\n"
    (folder / "case.yaml").write_text(case)
