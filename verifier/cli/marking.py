"""`verifier mark`."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from verifier.cli.console import PATH, progress, say

if TYPE_CHECKING:
    from verifier.authoring.proposals import Spot
    from verifier.reading.documents.model import Document

_KEYS = "123456789abcdefghijklm"


@click.command()
@click.argument("page", type=PATH)
@click.option("--write", is_flag=True, help="Put the marks in, instead of printing a diff.")
@click.option("--interactive", "-i", is_flag=True, help="Ask about each number that is in doubt, and then write.")
def mark(page: Path, write: bool, interactive: bool) -> None:
    """Mark each number of a page that can only be one quantity.

    The others are listed. One with no explanation may be a typing error.
    """
    from verifier.authoring.marking import marked
    from verifier.authoring.proposals import spots_of
    from verifier.authoring.sync import diff_of
    from verifier.messages import printable
    from verifier.reading.discovery import page_of
    from verifier.reading.source import Source, SourceError
    from verifier.reporting.output import rewrite_files

    if page.suffix.lower() == ".mdx":
        raise SourceError(page, None, "MDX has no HTML comments, so it would not compile with marks")
    with progress(f"Marking {page}"):
        spots, document = spots_of(read := page_of(Source.open(page))), read.document
    names = {spot: spot.name for spot in spots if spot.name}
    if interactive:
        names |= _asked(document, [s for s in spots if s.explanation.names and not (s in names or s.is_doubtful)])
    outcome, is_written = marked(document, names), False
    try:
        if write or interactive:
            rewrite_files(outcome.files)
            is_written = True
    finally:
        if not is_written:  # After a refusal, the answers to the questions are in the diff.
            say("".join(diff_of(*file) for file in outcome.files) if interactive or not write else "", end="")
    ends = {spot.span[1] for spot in names}  # A calculation is settled once its result has a name.
    left = [spot for spot in spots if spot in outcome.refused or not (spot.span[1] in ends or spot.is_minor)]
    for spot in left:
        finding = replace(spot, is_doubtful=spot.is_doubtful or spot in outcome.refused).finding
        text = " ".join(document.text[slice(*spot.span)].split())
        say(printable(f"{document.place(*spot.span)}: {text} {finding}"), aside=True)
    several, done = sum(bool(spot.explanation.names) for spot in left), len(names) - len(outcome.refused)
    counts = f"{done}. Left to choose: {several}. With no explanation: {len(left) - several}."
    say(f"{'Marked' if is_written else 'To mark'}: {counts}", aside=True)
    if several and not interactive:
        say("`verifier mark --interactive` asks about each.", aside=True)


def _asked(document: "Document", spots: Sequence["Spot"]) -> Iterator[tuple["Spot", str]]:
    """An interruption keeps the answers so far."""
    from verifier.messages import printable

    for number, spot in enumerate(spots, 1):
        (start, end), text = spot.span, document.text
        parts = (text[max(start - 50, 0) : start], text[start:end], text[end : end + 30])
        before, own, after = (printable(part.replace("\n\n", " | ").replace("\n", " ")) for part in parts)
        say(f"\n{printable(str(document.place(start, end)))} ({number} of {len(spots)})", aside=True)
        say(f"  {before}{click.style(f'»{own}«', bold=True)}{after}", aside=True)
        names, key = list(spot.explanation.names), ">"
        while key == ">":
            choices = dict(zip(_KEYS, names, strict=False))
            names = names[len(choices) :] + names[: len(choices)]
            more = {">": "more"} if len(names) > len(choices) else {}
            keys = choices | more | {"s": "skip", "q": "save and quit"}
            say("  " + "  ".join(f"[{key}] {printable(name)}" for key, name in keys.items()), aside=True)
            while (key := _key()) not in keys:
                pass
        if key == "q":
            return
        if key in choices:
            yield spot, choices[key]


def _key() -> str:
    try:
        key = click.getchar() if sys.stdin.isatty() else sys.stdin.read(1)
    except (KeyboardInterrupt, EOFError):
        return "q"
    return "s" if sys.stdin.isatty() and key in " \r\n" else key.lower() or "q"
