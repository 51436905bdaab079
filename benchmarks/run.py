"""Times each job as a whole process, beside its peer in the same run. Needs a Unix, and the `test` extra.

python benchmarks/run.py [--repeat N] [--tenth] [WORD ...]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

HERE = Path(__file__).resolve().parent
TEXTBOOK = HERE.parent / "cases" / "textbook"


@dataclass(frozen=True)
class Job:
    name: str
    goal: float | None
    peer: str = ""
    prepare: str = ""
    """A call of a function in data.py, with {} for the size."""
    size: int = 0
    files: Callable[[], list[Path]] = lambda: [Path("case.yaml")]


JOBS = [
    Job("A small case", 0.4, files=lambda: [*TEXTBOOK.glob("task3*")]),
    Job("The four tasks in cases/textbook", None, files=lambda: sorted(TEXTBOOK.glob("task*"))),
    Job("AUC, log loss and F1", 0.4, "sklearn_scores", "classifier(here, {})", 10**6),
    Job("Brier score, as your own formula", None, "pandas_brier", "forecasts(here, {})", 10**6),
    Job("A grouped mean", 1, "pandas_grouped_mean", "results(here, {})", 10**6),
    Job("Conformal threshold, weights", 1, "numpy_threshold", "scores(here, {}, 'weight')", 10**6),
    Job(
        "Conformal threshold, domain classifier", 1, "numpy_posterior_threshold", "scores(here, {}, 'posterior')", 10**6
    ),
    Job("Nested CV, frequency learner", 0.5, "sklearn_nested_risk", "panel(here, {} // 10)", 10**6),
    Job("Nested CV, ridge, 30 features", 1.5, "sklearn_ridge", "tuning(here, {}, 30, 'ridge')", 442),
    Job("Nested CV, ridge, 5 features", 1.5, "sklearn_ridge", "tuning(here, {}, 5, 'ridge')", 10**5),
    Job("Nested CV, ridge, groups of unequal size", 1, "sklearn_grouped_ridge", "uneven_entities(here, {})", 10**5),
    Job("Nested CV, neighbours", 2, "sklearn_neighbors", "tuning(here, {}, 5, 'neighbors')", 3000),
    Job("Rolling ridge", 1, "numpy_backtest", "walk(here, {})", 10**4),
    Job("Label shift: class shares", 1.2, "flint_prior", "predictions(here, {}, 'raw_prior[0]')", 1000),
    Job("Label shift: norm of the inverse", 3, "numpy_sensitivity", "predictions(here, {}, 'sensitivity')", 500),
    Job("Label shift: least singular value", None, "numpy_sigma_min", "predictions(here, {}, 'sigma_min')", 300),
    Job(
        "Label shift: confidence intervals",
        2,
        "scipy_confidence_range",
        "predictions(here, {}, 'confidence_range[0, 2]')",
        40,
    ),
    Job("Label shift from probabilities, 10 classes", 1.5, "pandas_soft_prior", "soft_predictions(here, {})", 10**5),
    Job("bbse, ridge", 2, "sklearn_black_box", "black_box(here, {}, 2)", 10**5),
    Job("bbse, 100 classes", 2, "sklearn_black_box", "black_box(here, {}, 100)", 10**5),
    Job("Gaussian MMD, 5 features", 3, "sklearn_mmd", "clouds(here, {}, 5, 'gaussian')", 2000),
    Job("Quadratic MMD, 768 features", 1.5, "numpy_mmd", "clouds(here, {}, 768, 'quadratic')", 50),
    Job("Exact KS p-value", 1, "scipy_test", "two_samples(here, {}, 'score')", 10**4),
    Job("Tail probabilities of Student's t", 2, "scipy_t_tails", "t_statistics(here, {})", 10**4),
    Job("Fisher's 2 × 2 test", 1, "scipy_test", "two_samples(here, {}, 'predicted')", 10**5),
]


def run(arguments, folder, status=0):
    """Seconds, peak megabytes and output of one process."""
    # A BLAS override would slow only the peers, and a ban on bytecode only a checkout.
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("OPENBLAS_", "PYTHONDONT"))
    }
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], cwd=folder, env=environment, stdout=subprocess.PIPE)
    output = process.stdout.read()
    _, ending, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(ending) != status:
        sys.exit(f"{arguments} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, megabytes, output


def prepare(job, size, folder):
    if job.prepare:  # in a process of its own, since a child inherits its parent's peak memory
        run(["-c", f"from data import *; here = Path({str(folder)!r}); {job.prepare.format(size)}"], HERE)


def measure(job, size, options):
    with tempfile.TemporaryDirectory() as folder:
        prepare(job, size, folder)
        ours = ["-m", "verifier", "check", "--json", *map(str, job.files())]
        peer = [str(HERE / "peers.py"), job.peer] if job.peer else ["-c", "import sympy"]
        pairs = [(run(ours, folder), run(peer, folder)) for _ in range(options.repeat + 1)][1:]
        if job.peer:
            exact = json.loads(pairs[0][0][2])["cases"][0]["claims"][0]["actual"].split()[0].lstrip("~")
            assert abs(Fraction(exact) / Fraction(float(pairs[0][1][2])) - 1) < 1e-6, "the peer did another job"
    our_time, peer_time = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
    goal = f"{job.goal}×" if job.goal and size == job.size else ""
    cells = [job.name, f"{size:,}" if size else "", f"{our_time:.2f} s", f"{peer_time:.2f} s"]
    cells += [f"{our_time / peer_time:.2f}×", goal, f"{max(pair[0][1] for pair in pairs):.0f} MB"]
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the jobs with one of these words in their name")
    parser.add_argument("--repeat", type=int, default=5, help="timed runs, after one to warm up")
    parser.add_argument("--tenth", action="store_true", help="also run each job at a tenth of its size")
    options = parser.parse_args()
    print("| Job | Size | Ours | Peer | Ratio | Goal | Our peak |\n|" + " --- |" * 7)
    for job in JOBS:
        if not options.words or any(word in job.name for word in options.words):
            for size in dict.fromkeys((job.size // 10 if options.tenth else job.size, job.size)):
                measure(job, size, options)


if __name__ == "__main__":
    main()
