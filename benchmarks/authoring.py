"""Times the jobs of authors and teachers that have no peer, each as a whole process. Needs a Unix.

python benchmarks/authoring.py
"""

import csv
import random
import tempfile
from functools import partial
from pathlib import Path

from run import HERE, run

from verifier.reading.discovery import find_cases

CASES = HERE.parent / "cases"


def stale_marks(folder, count):
    case = f"```verifier\ngiven: {{p: 0.3, v: {list(range(1, 201))}}}\ndefine: {{w: p * v}}\n```\n"
    names = [f"w[{line % 200 + 1}]" if line % 2 else f"p*{line}" for line in range(count)]
    (folder / "page.md").write_text(case + "".join(f"\nIt is <!--={name}-->0.123<!--/--> now.\n" for name in names))
    return ["check", "page.md"], 1


def book(folder, size):
    """Each section has a page of prose, a chain and a share. One chain in fifty is false."""
    draw, sections = random.Random(0), []
    while sum(map(len, sections)) < size:
        part, whole = draw.randint(10, 400), draw.randint(401, 999)
        root = (part / whole) ** 0.5 + 0.02 * (len(sections) % 50 == 0)
        prose = f"In {draw.randint(1990, 2020)} the survey asked $n$ people, and its estimate is $\\hat p$. " * 20
        chain = rf"$$\sqrt{{\frac{{{part}}}{{{whole}}}}} = \sqrt{{{part / whole:.4f}}} \approx {root:.3f}$$"
        sections.append(f"## A survey\n\n{prose}\n\n{chain}\n\nSo {part} of {whole} ({part / whole:.1%}) agreed.\n\n")
    (folder / "book.md").write_text("".join(sections))
    return ["proofread", "book.md"], 1


def variants(_, count):
    return ["vary", *map(str, (CASES / "textbook").glob("task1*")), "--count", str(count), "-o", "key.yaml"], 0


def students(folder, count, slips=1.0):
    """A share `slips` of the answers are false and unlike any other, so each of those is explained afresh."""
    draw, key = random.Random(0), CASES / "class/key.yaml"
    right = [[claim.text for claim in case.claims] for case in find_cases([key])]

    def pair():
        return f"({draw.random():.2f}, {draw.random():.2f})"

    def answers(number):
        false = [f"[{pair()}, {pair()}]", pair(), pair(), pair(), f"{number}/9973"]
        return [slip if draw.random() < slips else true for slip, true in zip(false, right[number % 3], strict=True)]

    rows = [[f"s{number}", number % 3 + 1, *answers(number)] for number in range(count)]
    with (folder / "answers.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([["student", "variant", *"12345"], *rows])
    return ["grade", str(key), "answers.csv", "-o", "graded"], 0


JOBS = [
    ("`proofread`, a book", book, 150_000, 1_500_000),
    ("`check`, stale marks", stale_marks, 500, 5_000),
    ("`vary`, copies of an exercise with new numbers", variants, 3, 30),
    ("`grade`, students with a quarter of their answers false", partial(students, slips=0.25), 300, 3_000),
    ("`grade`, students with every answer false", students, 300, 3_000),
]

if __name__ == "__main__":
    print("| Job | Size | Time | Peak |\n|" + " --- |" * 4)
    for name, prepare, *sizes in JOBS:
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                arguments, status = prepare(Path(folder), size)
                seconds, megabytes, _ = run(["-m", "verifier", *arguments], folder, status)
            print(f"| {name} | {size:,} | {seconds:.1f} s | {megabytes:.0f} MB |", flush=True)
