"""Finding the cases that some paths name."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from verifier.reading.cases import Case, read_cases
from verifier.reading.source import Source, SourceError

PAGES = (".md", ".markdown", ".qmd", ".rmd")
CASE_FILES = (".yaml", ".yml")

_LOOKS_LIKE_A_CASE = re.compile(rb"(?im)^\W*(problem|given|stated|bounds)\W*:|\A(\xff\xfe|\xfe\xff)")


def cases_in(source: Source) -> list[Case | SourceError]:
    """A page may have none."""
    try:
        if source.path.suffix.lower() not in PAGES:
            return read_cases(source)
        from verifier.reading.pages import read_page

        return read_page(source)
    except SourceError as error:
        return [error]


def find_cases(paths: Iterable[Path], *, skip_others: bool = False) -> list[Case | SourceError]:
    """The cases in files, pages and folders. Each path must lead to at least one."""
    found: list[Case | SourceError] = []
    for path in dict.fromkeys(paths):
        inside = [
            case
            for file in _files_under(path)
            for case in cases_if_any(file, is_named=file == path and not skip_others)
        ]
        found += inside
        if not inside and not skip_others:
            advice = (
                "needs a .yaml case file, or a page with a `verifier` block or a <!--verifier: case.yaml--> comment"
            )
            found.append(SourceError(path, None, f"nothing to check; {advice}"))
    return without_referenced(found)


def without_referenced(found: list[Case | SourceError]) -> list[Case | SourceError]:
    """A case with no claims of its own is no fault if a page points to it."""
    pointed_to = {_identity(case) for case in found if isinstance(case, Case) and case.shown_at}
    return [
        case
        for case in found
        if not isinstance(case, Case) or case.claims or case.shown_at or _identity(case) not in pointed_to
    ]


def _identity(case: Case) -> tuple[Path, int]:
    return case.tree.place.source.path.resolve(), case.tree.place.line


def _files_under(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if child.name.startswith(".") or child.name == "node_modules" or (child / "pyvenv.cfg").exists():
            continue
        if (child.is_dir() and not child.is_symlink()) or child.suffix.lower() in (*CASE_FILES, *PAGES):
            yield from _files_under(child)


def cases_if_any(file: Path, *, is_named: bool) -> list[Case | SourceError]:
    """A file that was only come across in a folder may be no case file at all."""
    try:
        source = Source.open(file)
    except SourceError as error:
        return [error]
    if file.suffix.lower() in PAGES:
        return cases_in(source) if is_named or re.search(rb"(?i)verifier|<!--\s*[=/]", source.data) else []
    return cases_in(source) if is_named or _LOOKS_LIKE_A_CASE.search(source.data) else []
