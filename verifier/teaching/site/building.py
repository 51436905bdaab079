"""The files of a site. Questions and worked solutions are set here, so that they show before Python has loaded."""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from html import escape
from pathlib import Path

from verifier.authoring.exercises import Variations
from verifier.exact import Scalar
from verifier.explaining.language import ENGLISH, Words
from verifier.messages import LANGUAGES, Message, OwnText
from verifier.reading.cases import Case, read_cases
from verifier.reading.source import Source, SourceError
from verifier.reporting.authored import line_of
from verifier.reporting.document import Heading
from verifier.reporting.formats import html
from verifier.reporting.output import write_folder
from verifier.reporting.solution import Solution
from verifier.teaching.sheets import QuestionSheet
from verifier.teaching.site.forms import form, topic_of
from verifier.teaching.site.runtime import runtime
from verifier.teaching.site.working import EXAMPLE, proofread
from verifier.worksheet.registry import is_shipped, problem_names

STATIC = Path(__file__).with_name("static")
_GENERATED = ("exercises", "runtime")


def page_sentences() -> set[str]:
    """What the scripts say, as `t("...")`."""
    scripts = (path.read_text(encoding="utf-8") for path in STATIC.glob("*.js"))
    return {key for script in scripts for key in re.findall(r'\bt\(\s*"([^"]+)"', script)}


@dataclass
class Site:
    title: OwnText
    variants: int
    carried: Scalar
    on_start: Callable[[Message], None] = lambda _: None
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[Message] = field(default_factory=list)
    count: int = 0

    def write(self, cases: Sequence[Case], folder: Path) -> None:
        # An interrupted build leaves only folders and hidden drafts.
        others = (path for path in folder.rglob("[!.]*") if path.is_file())
        if not (folder / "runtime/wheels.json").exists() and any(others):
            raise SourceError(folder, None, "holds other files than a site, which might be lost; choose a new folder")
        families = [self._family(case) for case in cases if self._is_exercise(case)]
        self.count = len(families)
        for words in map(Words, LANGUAGES):
            self._add_language(families, words)
        self.on_start(Message("Fetching Python for the browser"))
        self.files |= runtime()
        self._add_scripts()
        # An exercise that was withdrawn must not stay online.
        outdated = [path for name in _GENERATED for path in (folder / name).glob("*.*")]
        write_folder(folder, {Path(name): data for name, data in self.files.items()}, outdated=outdated)

    def _add(self, name: str, data: object) -> None:
        self.files[name] = json.dumps(data, ensure_ascii=False).encode(errors="replace")

    def _add_language(self, families: list[list[Case]], words: Words) -> None:
        """The first screen's example comes with its verdicts, so that it shows them before Python has loaded."""
        example = {"text": words(EXAMPLE), "kind": "txt"}
        site = {
            "title": words(self.title),
            "sentences": {key: words(key) for key in sorted(page_sentences())},
            "exercises": [self._listed(family, words) for family in families],
            "example": example | {"reply": proofread(example, words)},
        }
        self._add(f"site-{words.language}.json", site)
        self._add(f"forms-{words.language}.json", [form(name, words) for name in problem_names() if is_shipped(name)])

    def _add_scripts(self) -> None:
        """The first page holds its style and a starter, so that it can show a wait and recover from a failure."""
        texts = {path.name: path.read_text(encoding="utf-8") for path in STATIC.glob("*.*")}
        starter, style, keeper = (texts.pop(name) for name in ("start.js", "style.css", "offline.js"))
        blanks = {
            "STARTER_HASH": b64encode(sha256(starter.encode()).digest()).decode(),
            "STARTER": starter,
            "STYLE": style,
        }
        blanks["TITLE"] = escape(self.title)
        texts["index.html"] = re.sub("@(\\w+)@", lambda blank: blanks[blank[1]], texts["index.html"])
        self.files |= {name: text.encode() for name, text in texts.items()}
        kept = sorted(name for name in self.files if not name.endswith(".bin"))
        build = sha256(b"".join(map(self.files.__getitem__, kept))).hexdigest()[:16]
        self.files["offline.js"] = keeper.replace('"@BUILD@"', json.dumps({"name": build, "files": kept})).encode()

    def _is_exercise(self, case: Case) -> bool:
        if case.problem and not is_shipped(case.problem):
            raise case.place.error("a plug-in's problem cannot run in the browser; `define` its steps in the case")
        if not case.part_names:
            self.notes.append(case.place.error("left out, since it has no `stated` answers").explanation)
        return bool(case.part_names)

    def _family(self, case: Case) -> list[Case]:
        """A case, and others like it."""
        self.on_start(Message("Varying {0}", case.place))
        QuestionSheet(case, ENGLISH)  # It refuses a false key before any time is spent.
        family = [case]
        try:
            for text in Variations(case, seed=0).texts(self.variants) if self.variants else ():
                family += [
                    own for own in read_cases(Source(Path("variant.yaml"), text.encode())) if isinstance(own, Case)
                ]
        except SourceError as error:
            self.notes.append(Message("{0}: has no variants: {1}", case.place, error.message))
        else:
            if self.variants and len(family) == 1:
                self.notes.append(Message("{0}: no variant was found", case.place))
        return family

    def _listed(self, family: list[Case], words: Words) -> dict[str, object]:
        self.on_start(Message("Solving {0}", family[0].place))
        sheets = [QuestionSheet(case, words) for case in family]
        for number, sheet in enumerate(sheets[1:], 1):
            sheet.title = [*sheet.title, words(" (variant {0})", number)]
        case = family[0]
        topic = next((words(text) for key, text in case.about.items() if key.casefold() == "topic"), "")
        return {
            "title": html.line(sheets[0].title),
            "topic": topic or (topic_of(case.problem, words) if case.problem else ""),
            "parts": len(sheets[0].prompts),
            "ids": list(map(self._exercise, sheets)),
        }

    def _exercise(self, sheet: QuestionSheet) -> str:
        """Its name follows its content, so that saved answers never meet another question."""
        case, language = sheet.case, sheet.words.language
        keys = {
            key: value
            for key, value in case.keys.items()
            if key not in ("stated", "bounds", "parts", "question", "vary")
        }
        points = {p.name: {"points": str(p.points)} for p in sheet.prompts}
        tables = {name: b64encode(data).decode() for name, data in _tables(case)}
        own = keys | {"stated": dict.fromkeys(case.part_names, ""), "parts": points}
        exercise = json.dumps({"case": own, "tables": tables, "carried": str(self.carried)})
        name = sha256((exercise + case.question).encode(errors="replace")).hexdigest()[:10]
        parts = [
            {"name": p.name, "context": html.line(p.context), "shape": p.shape, "worth": sheet.worth(p)}
            | {"prompt": html.line(p.line), "answer": html.line(p.answer)}
            for p in sheet.prompts
        ]
        problem = html.write(sheet.problem, language, is_page=False)
        question = {
            "title": html.line(sheet.title),
            "problem": problem,
            "instruction": sheet.instruction,
            "parts": parts,
        }
        own_lessons = (own.lesson for own in case.kind.mistakes.values() if isinstance(own.lesson, OwnText))
        lessons = {sheet.words(text): html.line(line_of(text, sheet.words)) for text in own_lessons}
        self._add(
            f"exercises/{name}-{language}.json", question | {"exercise": exercise, "lessons": lessons, "tables": tables}
        )
        blocks = list(Solution(sheet.domain, sheet.words).blocks())
        start = [i for i, block in enumerate(blocks) if isinstance(block, Heading) and block.level == 2][1]
        self._add(f"exercises/{name}-{language}-solution.json", html.write(blocks[start:], language, is_page=False))
        return name


def _tables(case: Case) -> Iterator[tuple[str, bytes]]:
    """Only this case's, though its file may have read others."""
    mentioned = json.dumps(case.typed_inputs)
    return ((name, data) for name, data in case.tree.place.source.tables.items() if json.dumps(name) in mentioned)
