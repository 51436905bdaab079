"""`verifier solve`, `new`, `sync` and `vary`."""

from pathlib import Path

import click

from verifier.cli.console import PATH, complain, language_option, progress, say
from verifier.cli.documents import cases_at, chosen_format, deliver, format_option, output_option, which_option


@click.command()
@click.argument("case", type=PATH)
@format_option
@language_option
@output_option
@which_option
@click.option("--full", is_flag=True, help="Print every digit and every entry of long values.")
@click.option("--all", "everything", is_flag=True, help="Work every quantity, and not only those that the case asks.")
@click.option("--names", is_flag=True, help="Show the name that each quantity has in a case.")
def solve(
    case: Path, form: str | None, language: str, output: Path | None, number: int | None, **options: bool
) -> None:
    r"""Print the worked solution of a case.

    With -o, Markdown and LaTeX get their figures as files beside the output. The format `macros` defines
    \answer{name} for LaTeX.
    """
    from verifier.explaining.language import Words
    from verifier.reporting.publishing import publish

    chosen = chosen_format(form, output)
    with progress(f"Solving {case}"):
        cases = cases_at(case, number)
        publication = publish(cases, chosen, language, output, **options)
    deliver(publication.text, output, cases, publication.figures)
    if publication.lacks_font:
        say(
            Words(language)("Some letters in the figures are missing. For Chinese, install the font Noto Sans CJK."),
            aside=True,
        )


@click.command()
@click.argument("problem", required=False)
def new(problem: str | None) -> None:
    """List the problems, or print a commented case that passes as it is.

    `new verifier.sty` prints the package that defines LaTeX's marks.
    """
    from verifier.authoring.templates import problem_list, template
    from verifier.worksheet.registry import problem_name

    if problem == "verifier.sty":
        say((Path(__file__).parents[1] / "authoring" / problem).read_text(encoding="utf-8"), end="")
        return
    say(template(problem_name(problem)) if problem else problem_list(), end="")


@click.command()
@click.argument("paths", nargs=-1, required=True, type=PATH)
@click.option("--check", "only_check", is_flag=True, help="Write nothing, and exit 1 if an answer is stale.")
@click.option("--diff", is_flag=True, help="The same, and print the changes as a diff.")
@click.option("--skip-others", is_flag=True, help="Pass over files that hold no case, as a commit hook must.")
def sync(paths: tuple[Path, ...], only_check: bool, diff: bool, skip_others: bool) -> None:
    """Rewrite the stale answers of pages and case files."""
    from verifier.authoring.sync import diff_of, sync_all
    from verifier.messages import printable
    from verifier.reporting.output import rewrite_files
    from verifier.reporting.terminal import Terminal, counted

    with progress("Recomputing"):
        files, errors = sync_all(paths, skip_others=skip_others)
    for error in errors:
        complain(error)
    if errors:
        say("Nothing was written.", aside=True)
        raise SystemExit(2)
    stale, is_dry = [file for synced in files for file in synced.files], only_check or diff
    if not is_dry:
        rewrite_files(stale)
    changes = [line for synced in files for line in synced.summary()]
    left = list(dict.fromkeys(f"{claim.place}: {reason}" for synced in files for claim, reason in synced.left))
    left += [f"{own.place}: {own.text} is {own.verdict}" for synced in files for own in synced.false_arithmetic]
    say("".join(diff_of(*file) for file in stale) if diff else "".join(f"{printable(c)}\n" for c in changes), end="")
    for line in left:
        say(printable(line), aside=diff)
    for page in (synced.source.page for synced in files if synced.source.page):
        say("\n".join(line for own in page.coverage() for line in Terminal().page_lines(own)), aside=diff)
    summary = f"{'Stale:' if is_dry else 'Rewrote'} {counted(len(changes), 'answer')}." if changes else ""
    summary += f" Left for you to mend: {len(left)}." if left else ""
    say(summary.strip() or "Every answer is up to date.", aside=diff)
    raise SystemExit(int(bool(left or (is_dry and stale))))


@click.command()
@click.argument("case", type=PATH)
@click.option(
    "--count", type=click.IntRange(1, 1000), default=1, show_default=True, help="How many exercises per case."
)
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same exercises.")
@output_option
@which_option
def vary(case: Path, count: int, seed: int, output: Path | None, number: int | None) -> None:
    """Print new exercises of the same shape, each as a passing case.

    The case's `vary` says which inputs to draw. Its bounds still hold, and of its text only placeholders change.
    """
    from verifier.authoring.exercises import Variations

    with progress(f"Varying {case}"):
        cases = cases_at(case, number)
        variations = [Variations(original, seed) for original in cases]
        texts = [text for own in variations for text in own.texts(count)]
    shortfalls = [own.shortfall for own in variations if own.shortfall]
    for shortfall in shortfalls:
        complain(shortfall)
    if texts:
        deliver("---\n".join(texts), output, cases, {})
    raise SystemExit(0 if not shortfalls else 1 if texts else 2)
