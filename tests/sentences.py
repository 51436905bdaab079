"""Every English sentence that a worked solution can hold, gathered from the source."""

import ast
from pathlib import Path

import verifier
from verifier.problems import PROBLEMS, problem_class

SOURCE = Path(verifier.__file__).parent
SPEAKERS = {"Undefined", "undefined_entry", "infinite", "Phrase", "words"}


def sheet_classes(kind):
    yield kind
    for step in kind.steps.values():
        if step.child_type and step.child_type is not kind:
            yield from sheet_classes(step.child_type)


def sentences():
    found = set()
    for kind in map(problem_class, PROBLEMS):
        found |= {f"input {name}" for name in kind.inputs.fields}
        found |= {kind.__doc__, kind.notation, *kind.assumptions}
        for sheet in sheet_classes(kind):
            steps = [step for step in sheet.steps.values() if not step.hidden]
            found |= {step.doc for step in steps}
            if sheet.__name__ in ("TestedFit", "OuterFold", "Origin"):
                found |= {step.name.replace("_", " ") for step in steps if not step.child_type}
    for folder in ("problems", "exact", "reporting"):
        for path in (SOURCE / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                is_call = isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant)
                if is_call and getattr(node.func, "id", getattr(node.func, "attr", "")) in SPEAKERS:
                    found.add(node.args[0].value)
    return found - {""}
