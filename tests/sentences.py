"""The key of every message that a check or a worked solution can hold. Run this file to list those that zh.po lacks."""

import ast
import re
from pathlib import Path

import verifier
from verifier import Verdict
from verifier.explaining.diagnosis import lesson, lesson_key
from verifier.explaining.language import catalogue
from verifier.teaching.grader import Outcome
from verifier.teaching.site.building import page_sentences
from verifier.worksheet import kinds
from verifier.worksheet.definitions import OwnFormulas
from verifier.worksheet.registry import problem_class, problem_names

SOURCE = Path(verifier.__file__).parent

SPEAKERS = {
    0: "Message Undefined Undecided OverLimit Unreadable InputError UnknownName Misfit Undated Ambiguous Number Figure "
    "infinite joined words fault error __init__",
    1: "refusal Limit check require_length require_distribution _error",
    2: "SourceError not_among undecided_column settings coded",
}
"""The calls that take a message, by its place among their arguments."""


def spoken(folders):
    """The arguments of those calls that are written out as text, whether plain or as an f-string."""
    for path in (path for folder in folders for path in SOURCE.glob(folder)):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            name = isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", ""))
            for place, names in SPEAKERS.items():
                for argument in node.args[place : place + 1] if name in names.split() else ():
                    branches = [argument.body, argument.orelse] if isinstance(argument, ast.IfExp) else [argument]
                    yield from (text for text in branches if isinstance(text, ast.Constant | ast.JoinedStr))


def keys_in(*folders):
    return {text.value for text in spoken(folders) if isinstance(text, ast.Constant) and text.value}


LAYERS = (
    "exact expressions values tables worksheet reading resolving checking proofreading explaining reporting teaching "
    "problems/common"
)
FOREIGN = {
    *("No such file or directory", "Permission denied", "Is a directory", "Not a directory"),
    *(f"did not find expected {what}" for what in ("',' or ']'", "',' or '}'", "key", "node content", "'-' indicator")),
    *(f"{what} are not allowed in this context" for what in ("mapping values", "block sequence entries")),
    *("could not find expected ':'", "found character that cannot start any token", "found unknown escape character"),
    *("found a tab character that violates indentation", "did not find expected comment or line break"),
    "did not find expected hexdecimal number",
    *("found unexpected end of stream", "did not find expected alphabetic or numeric character"),
}
"""The commonest messages of the system and of the YAML parser."""
CORE = [*(f"{layer}/**/*.py" for layer in LAYERS.split()), "cli/console.py", "cli/teaching.py"]


def core_sentences():
    nouns = [f"{{0:,}} {noun}{s}" for noun in ("claim", "case", "row", "place", "passing claim") for s in ("", "s")]
    return (
        keys_in(*CORE)
        | FOREIGN
        | {f"about {heading}" for heading in ("about", "population", "assumption", "weights", "seed")}
        | page_sentences()
        | {verdict.value for verdict in (*Verdict, *Outcome)}
        | {*nouns, "key", "its entries", OwnFormulas.__doc__}
    )


def sheet_classes(kind):
    yield kind
    for step in kind.steps.values():
        if step.child_type and step.child_type is not kind:
            yield from sheet_classes(step.child_type)


def problem_sentences(problem):
    kind, module = problem_class(problem), f"problems/{problem.replace('-', '_')}"
    found = keys_in(f"{module}.py", f"{module}/*.py") | {kind.__doc__, kind.notation, *kind.assumptions}
    found |= {*kind.inputs.told.values(), f"problem {problem}"}
    choices = (field.kind.words for field in kind.inputs.fields.values() if isinstance(field.kind, kinds.Choice))
    found |= {f"choice {word}" for words in choices for word in words if not word.isdigit()}
    found |= {f"role {role}" for field in kind.inputs.fields.values() for role in field.roles}
    found |= {key for name, field in kind.inputs.fields.items() for key in (f"input {name}", field.doc)}
    found |= {key for name in kind.mistakes for key in (lesson(kind, name), lesson_key(kind, name)[0])}
    tabulated = {step.child_type for sheet in sheet_classes(kind) for step in sheet.steps.values() if step.by}
    for sheet in sheet_classes(kind):
        steps = [step for step in sheet.steps.values() if not step.hidden]
        found |= {step.doc for step in steps}
        found |= {step.name.replace("_", " ") for step in steps if sheet in tabulated and not step.child_type}
    return found - {""}


def lacking(keys):
    """A key with no words, such as `{0}.{1}`, needs no translation."""
    return {key for key in keys - catalogue("zh").keys() if re.search("[A-Za-z]", key)}


if __name__ == "__main__":
    import polib

    for key in sorted(lacking(core_sentences().union(*map(problem_sentences, problem_names())))):
        print(polib.POEntry(msgid=key))
