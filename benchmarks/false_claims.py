"""Times a false claim beside a true one, on each job of run.py and on some that have no peer. Needs a Unix.

python benchmarks/false_claims.py [--repeat N] [--keep FOLDER] [WORD ...]

The true claim is the value to six places, and the false one is that plus 0.0137.
"""

import argparse
import json
import re
import statistics
import tempfile
from fractions import Fraction
from pathlib import Path

from run import JOBS, Job, prepare, run

CHECK = ["-m", "verifier", "check", "--json"]
FURTHER_JOBS = [
    Job(
        "AUC, precision, log loss and F1, weighted rows in 5 folds",
        None,
        prepare="weighted_folds(here, {})",
        size=10**6,
    ),
    Job("Accuracy and macro F1, 1,000 classes", None, prepare="many_classes(here, {})", size=50_000),
    Job("Accuracy and log loss, 1,000 classes", None, prepare="many_probabilities(here, {})", size=5_000),
    Job("Backtests of many series, 20 forecasts each", None, prepare="many_series(here, {})", size=1_000),
    Job("Paired test", None, prepare="disagreements(here, {})", size=300_000),
    Job("Largest entry of a softmax", None, prepare="softmax(here, {})", size=200_000),
]


def write_claims(folder):
    head = (folder / "case.yaml").read_text().partition("bounds:")[0]
    claims = json.loads(run([*CHECK, "case.yaml"], folder)[2])["cases"][0]["claims"]
    values = {own["name"].partition(" >")[0]: Fraction(own["actual"].split()[0].lstrip("~")) for own in claims}
    for name, error in (("true", 0), ("false", 0.0137)):
        stated = {quantity: f"~{float(value) + error:.6f}" for quantity, value in values.items()}
        (folder / f"{name}.yaml").write_text(f"{head}stated: {stated}\n")


def measure(job, folder, repeat):
    prepare(job, job.size, folder)
    write_claims(folder)
    pairs = [(run([*CHECK, "true.yaml"], folder), run([*CHECK, "false.yaml"], folder, status=1)) for _ in range(repeat)]
    (true, true_peak), (false, false_peak) = (
        [statistics.median(pair[side][i] for pair in pairs) for i in (0, 1)] for side in (0, 1)
    )
    cells = [
        job.name,
        f"{job.size:,}",
        f"{true:.2f} s",
        f"{false:.2f} s",
        f"{false / true:.1f}×",
        f"{true_peak:.0f} MB",
        f"{false_peak / true_peak:.1f}×",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the jobs with one of these words in their name")
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="leave the inputs in this folder")
    options = parser.parse_args()
    print("| Job | Size | True | False | Ratio | Peak when true | Ratio of peaks |\n|" + " --- |" * 7)
    with tempfile.TemporaryDirectory() as temporary:
        for job in (*JOBS, *FURTHER_JOBS):
            if job.prepare and (not options.words or any(word in job.name for word in options.words)):
                (folder := (options.keep or Path(temporary)) / re.sub(r"\W+", "-", job.name)).mkdir(
                    parents=True, exist_ok=True
                )
                measure(job, folder, options.repeat)


if __name__ == "__main__":
    main()
