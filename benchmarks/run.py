"""Times each job as a whole process, beside its peer in the same run. Needs a Unix, and the `test` extra.

python benchmarks/run.py [--repeat N] [--baselines] [WORD ...]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

HERE = Path(__file__).resolve().parent
TEXTBOOK = HERE.parent / "cases" / "textbook"
BASELINE_SECONDS = 60


@dataclass(frozen=True)
class Job:
    name: str
    goal: float | None
    peer: str = ""
    baseline: str = ""
    prepare: str = ""
    """A call of a function in data.py, with {} for the size."""
    size: int = 0
    files: Callable[[], list[Path]] = lambda: [Path("case.yaml")]


JOBS = [
    Job("A small case with no matrix", 1, files=lambda: [*TEXTBOOK.glob("task3*")]),
    Job("All four textbook tasks", 2.5, files=lambda: sorted(TEXTBOOK.glob("task*"))),
    Job(
        "Conformal threshold, weights", 4, "numpy_threshold", "fraction_threshold", "scores(here, {}, 'weight')", 10**6
    ),
    Job(
        "Conformal threshold, posteriors",
        6,
        "numpy_posterior_threshold",
        "fraction_posterior_threshold",
        "scores(here, {}, 'posterior')",
        10**6,
    ),
    Job("Nested cross-validation", 1, "sklearn_nested_risk", "fraction_nested_risk", "panel(here, {})", 10**5),
    Job("A defined Brier score", None, "pandas_brier", "", "forecasts(here, {})", 10**6),
    Job("raw_prior", 2, "flint_prior", "sympy_prior", "predictions(here, {}, 'raw_prior[0]')", 1000),
    Job("Certified sigma_min", None, "numpy_sigma_min", "", "predictions(here, {}, 'sigma_min')", 300),
]


def run(arguments, folder, limit=None):
    """Seconds, peak megabytes and output of one process, or None if it is stopped at the limit."""
    # A BLAS override would slow only the peers, and a ban on bytecode only a checkout.
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("OPENBLAS_", "PYTHONDONT"))
    }
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], cwd=folder, env=environment, stdout=subprocess.PIPE)
    stopper = threading.Timer(limit or 3600, process.kill)
    stopper.start()
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    stopper.cancel()
    if status and not limit:
        sys.exit(f"{arguments} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return None if status else (time.perf_counter() - start, megabytes, output)


def measure(job, size, options):
    with tempfile.TemporaryDirectory() as folder:
        if job.prepare:  # in a process of its own, since a child inherits its parent's peak memory
            run(["-c", f"from data import *; here = Path({folder!r}); {job.prepare.format(size)}"], HERE)
        ours = ["-m", "verifier", "check", "--json", *map(str, job.files())]
        peer = [str(HERE / "peers.py"), job.peer] if job.peer else ["-c", "import sympy"]
        pairs = [(run(ours, folder), run(peer, folder)) for _ in range(options.repeat + 1)][1:]
        if job.peer:
            exact = json.loads(pairs[0][0][2])["cases"][0]["claims"][0]["actual"].split()[0].lstrip("~")
            assert abs(Fraction(exact) / Fraction(float(pairs[0][1][2])) - 1) < 1e-6, "the peer did another job"
        baseline = ""
        if job.baseline and options.baselines:
            timed = run([str(HERE / "peers.py"), job.baseline], folder, BASELINE_SECONDS)
            baseline = f"{timed[0]:.1f} s" if timed else f"over {BASELINE_SECONDS} s"
    our_time, peer_time = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
    goal = f"{job.goal}×" if job.goal and size == job.size else ""
    cells = [job.name, f"{size:,}" if size else "", f"{our_time:.2f} s", f"{peer_time:.2f} s"]
    cells += [f"{our_time / peer_time:.2f}×", goal, f"{max(pair[0][1] for pair in pairs):.0f} MB", baseline]
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the jobs with one of these words in their name")
    parser.add_argument("--repeat", type=int, default=5, help="timed runs, after one to warm up")
    parser.add_argument("--baselines", action="store_true", help="also time naive Fractions and sympy.Matrix")
    options = parser.parse_args()
    print("| Job | Size | Ours | Peer | Ratio | Goal | Our peak | Naive |\n|" + " --- |" * 8)
    for job in JOBS:
        if not options.words or any(word in job.name for word in options.words):
            for size in dict.fromkeys((job.size // 10, job.size)):
                measure(job, size, options)


if __name__ == "__main__":
    main()
