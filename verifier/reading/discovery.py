"""Finding what some paths hold. Each file of a folder gives cases, is a record, or is listed as passed over."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from verifier.exact import limits
from verifier.messages import Message
from verifier.reading.cases import Case, read_cases
from verifier.reading.source import Source, SourceError, file_bytes

if TYPE_CHECKING:
    from verifier.reading.pages import Page

PAGES = (".md", ".markdown", ".mdx", ".myst", ".qmd", ".rmd", ".ipynb", ".tex")
CASE_FILES = (".yaml", ".yml", ".json")

# A key of a case, at the start of a line or inside braces: `given:` or `{"stated":`.
_CASE_KEY = re.compile(r"""(?im)(?:^[^\w\n]*|[{,]\s*["']?)(problem|given|define|stated|bounds)["']?\s*[:：]""")
# The opening of a case in JSON: `"problem": "label-shift", "given": {`.
_PROBLEM = re.compile(r'"problem"\s*:\s*"[A-Za-z_-]+"\s*,\s*"\w+"\s*:\s*\{')
_RECORD = re.compile(r'"format"\s*:\s*"verifier-record"')

CaseOrError = Case | SourceError


@dataclass
class Discovery:
    files: dict[Path, list[CaseOrError]] = field(default_factory=dict)
    """The cases and errors of each file that has any."""
    records: list[Path] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    included: set[Path] = field(default_factory=set)

    @property
    def cases(self) -> list[CaseOrError]:
        """A case needs no claims if a page points to it, and a pointer needs no marks if its page has others."""
        found = [case for cases in self.files.values() for case in cases]
        pointed_to = {_origin(case) for case in found if isinstance(case, Case) and case.shown_at}
        marked = {id(case.place.source.page) for case in found if isinstance(case, Case) and case.claims}
        return [
            case
            for case in found
            if not isinstance(case, Case)
            or case.claims
            or (id(case.place.source.page) not in marked if case.shown_at else _origin(case) not in pointed_to)
        ]


def _origin(case: Case) -> tuple[Path, int]:
    return case.tree.place.source.path.resolve(), case.tree.place.line


def is_page(path: Path) -> bool:
    return path.suffix.lower() in PAGES


def page_of(source: Source) -> "Page":
    """Raises `SourceError`."""
    from verifier.reading.pages import Page

    page: Page = source.page or Page(source)
    return page


def cases_in(source: Source) -> list[CaseOrError]:
    """The cases of a case file or a page. A page may have none."""
    try:
        return page_of(source).cases if is_page(source.path) else read_cases(source)
    except SourceError as error:
        return [error]


def find_cases(paths: Iterable[Path], *, skip_others: bool = False) -> list[CaseOrError]:
    """The cases in files, pages and folders, for a job that has no use for records."""
    return discover(paths, skip_others=skip_others, with_records=False).cases


def discover(paths: Iterable[Path], *, skip_others: bool = False, with_records: bool = True) -> Discovery:
    """Each path must lead to something to check, unless `skip_others` is set."""
    found = Discovery()
    holds_something: dict[Path, bool] = {}
    for path in dict.fromkeys(paths):
        files = list(files_under(path, found, (*CASE_FILES, *PAGES)))
        for file in files:
            if (key := location(file)) not in holds_something or (file == path and not holds_something[key]):
                holds_something[key] = _add(file, found, file == path and not skip_others, with_records)
        if not skip_others and not any(holds_something[location(file)] for file in files):
            advice = Message(
                "needs a case file, or a page with a `verifier` block or a <!--verifier: case.yaml--> comment"
            )
            found.files.setdefault(path, [SourceError(path, None, Message("nothing to check; {0}", advice))])
    # A file that a page includes has been read as a part of that page, with the cases and macros that it has there.
    found.files = {file: cases for file, cases in found.files.items() if file.resolve() not in found.included}
    found.skipped = [file for file in found.skipped if not (is_page(file) and file.resolve() in found.included)]
    return found


def location(path: Path) -> Path:
    """One spelling of a path. A linked file stays apart from its target, since its tables are those beside the link."""
    return path.parent.resolve() / path.name if path.is_symlink() and not path.is_dir() else path.resolve()


def files_under(
    path: Path, found: Discovery, endings: Sequence[str], visited: set[Path] | None = None
) -> Iterator[Path]:
    visited = set() if visited is None else visited
    try:
        if not path.is_dir():
            yield path
        elif (real := path.resolve()) not in visited:  # a link may lead back
            visited.add(real)
            for child in sorted(path.iterdir()):
                is_foreign = child.name.startswith(".") or child.name == "node_modules"
                is_folder = child.is_dir() and not (child / "pyvenv.cfg").exists()
                if not is_foreign and (is_folder or child.suffix.lower() in endings):
                    yield from files_under(child, found, endings, visited)
                else:
                    found.skipped.append(child)
    except OSError as error:
        found.files[path] = [SourceError(path, None, Message("cannot be read: {0}", Message(str(error.strerror))))]


def _add(file: Path, found: Discovery, is_named: bool, with_records: bool) -> bool:
    """Add a file to what was found, and say whether it holds anything to check."""
    try:
        kind = _kind_of(file, is_named)
        cases = []
        if kind == "cases" and file.suffix.lower() == ".zip":
            from verifier.reading.archives import source_in

            cases = cases_in(source_in(file))
        elif kind == "cases":
            cases = cases_in(source := Source.open(file))
            found.included.update(source.included if source.page and cases else ())
    except SourceError as error:
        kind, cases = "cases", [error]
    if cases:
        found.files[file] = cases
        return True
    if kind == "record" and with_records:
        found.records.append(file)
        return True
    found.skipped.append(file)
    return False


def _kind_of(file: Path, is_named: bool) -> Literal["cases", "record", "other"]:
    suffix = file.suffix.lower()
    if is_named and suffix != ".json":
        return "cases"
    if not is_named and file.exists() and (not file.is_file() or file.stat().st_size > limits.TABLE_BYTES.most):
        return "other"
    # Read leniently, so that a case in the wrong encoding is refused rather than passed over.
    text = file_bytes(file, limits.TABLE_BYTES).replace(b"\0", b"").decode(errors="ignore")
    if suffix in PAGES:
        from verifier.reading.signs import may_hold_claims

        if suffix == ".ipynb":  # some programs escape the brackets of a comment
            text = text.replace("\\u003c", "<").replace("\\u003e", ">")
        return "cases" if may_hold_claims(text, is_tex=suffix == ".tex") else "other"
    if suffix == ".json" and _RECORD.search(text):
        return "record"
    keys = {key.casefold() for key in _CASE_KEY.findall(text)}
    if suffix == ".json":  # much other JSON has a "problem", our own reports included
        has_claims = not keys.isdisjoint({"stated", "bounds"}) and '"verdict"' not in text
        has_inputs = "given" in keys and (is_named or _PROBLEM.search(text))
        if len(keys) > 1 and (has_claims or has_inputs):
            return "cases"
        return "record" if is_named else "other"
    return "cases" if keys - {"define"} else "other"
