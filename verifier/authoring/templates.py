"""Templates and reference pages, generated from the worksheets."""

from collections.abc import Iterator
from textwrap import wrap
from typing import Any

from verifier.authoring.case_text import answer, flow, input_lines
from verifier.explaining.diagnosis import lesson
from verifier.expressions.printers import notation
from verifier.reporting.document import Block, Bullets, Code, Heading, Line, Math, Paragraph, TableBlock, with_math
from verifier.reporting.formats import markdown
from verifier.worksheet import Input, InputError, Worksheet, kinds
from verifier.worksheet.formulas import look_up
from verifier.worksheet.quantities import Quantity
from verifier.worksheet.registry import problem_class, problem_names
from verifier.worksheet.sheet import Step

_COMMENT_WIDTH = 110


def problem_list() -> str:
    lines = [f"{name:19} {_summary(name)}" for name in problem_names()]
    return "\n".join([*lines, "", "To start a case: verifier new PROBLEM > case.yaml", ""])


def _summary(problem: str) -> str:
    return (problem_class(problem).__doc__ or "").strip().partition("\n")[0]


def template(problem: str) -> str:
    """A commented case that passes as it is."""
    if not (kind := problem_class(problem)).example:
        raise InputError(f"{problem} has no `example` to make a template from")
    lines = [f"# {_summary(problem)}", f"problem: {problem}", "given:"]
    for name, value in kind.example.items():
        lines += [*_comment(_described(kind.inputs.fields[name])), *input_lines(name, value)]
    if others := [field for name, field in kind.inputs.fields.items() if name not in kind.example]:
        lines += [
            "",
            "  # Other inputs:",
            *(line for f in others for line in _comment(f"{f.name}: {_described(f)}", "  ")),
        ]
    lines += [
        "",
        "# Your answers: fractions, decimals, percentages, arithmetic or LaTeX. Mark a rounding with ~.",
        "stated:",
    ]
    for quantity in _headline(problem):
        lines += [
            *_comment(quantity.sheet.steps[str(quantity.step_path[-1])].doc),
            f"  {quantity.name}: {answer(quantity.value)}",
        ]
    return "\n".join([*lines, "", "# `verifier solve --all --names` on this file lists the other quantities.", ""])


def _headline(problem: str) -> list[Quantity]:
    kind = problem_class(problem)
    sheet = kind(**kind.example)
    return [look_up(sheet, name) for name in kind.headline]


def _comment(text: str, indent: str = "") -> list[str]:
    return wrap(text, _COMMENT_WIDTH, initial_indent=f"  # {indent}", subsequent_indent=f"  # {indent}  ")


def _described(field: Input[Any]) -> str:
    choices = f" One of {', '.join(field.kind.words)}." if isinstance(field.kind, kinds.Choice) else ""
    return field.doc + choices + (f" Default: {flow(field.default)}." if field.default is not None else "")


def reference(problem: str) -> str:
    """The reference page of one problem."""
    kind = problem_class(problem)
    example = "\n".join(line for line in template(problem).splitlines() if line and not line.lstrip().startswith("#"))
    opening: list[Block] = [
        Heading(1, [problem]),
        Paragraph([f"{kind.__doc__} In Python: ", Code(f"verifier.{kind.__name__}"), "."]),
    ]
    write = markdown.write
    return (
        write(opening, lambda *_: None)
        + f"\n```verifier\n{example}\n```\n\n"
        + "[Conventions](../conventions.md) explains the terms, and the choices on which libraries differ.\n\n"
        + write(_reference_blocks(problem), lambda *_: None)
    )


def _reference_blocks(problem: str) -> Iterator[Block]:
    kind = problem_class(problem)
    yield Heading(2, ["Inputs"])
    inputs = [
        [[Code(name)], _with_code(f"Required. {_described(f)}" if f.required else _described(f))]
        for name, f in kind.inputs.fields.items()
    ]
    yield TableBlock([[["Name"], ["Meaning"]], *inputs])
    yield Heading(2, ["Quantities"])
    if kind.notation:
        yield Paragraph(with_math(kind.notation))
    yield TableBlock([[["Name"], ["Meaning"], ["Formula"]], *_quantity_rows(kind, "", set())])
    if kind.mistakes:
        yield Heading(2, ["Named mistakes"])
        rows: list[list[Line]] = [[[Code(name)], _with_code(lesson(kind, name))] for name in kind.mistakes]
        yield TableBlock([[["Name"], ["What went wrong"]], *rows])
    yield Heading(2, ["What the arithmetic cannot check"])
    yield Bullets([[assumption] for assumption in kind.assumptions])


def _quantity_rows(kind: type[Worksheet], prefix: str, listed: set[Step[Any]]) -> Iterator[list[Line]]:
    for name, step in kind.steps.items():
        if step.hidden or step in listed:
            continue
        full = f"{prefix[:-1]}[{name}]" if kind.is_family else prefix + name
        if not (child := step.child_type):
            yield [[Code(full)], [step.doc], [Math(notation(step.formula))] if step.formula else []]
            continue
        full += f"[{', '.join(step.by)}]" if step.by else ""
        problem = next((p for p in problem_names() if issubclass(child, problem_class(p))), None)
        inherited = set(problem_class(problem).steps.values()) if problem else set()
        also = f" It has every quantity of {problem}." if problem else ""
        yield [[Code(full)], [step.doc + also], []]
        yield from _quantity_rows(child, f"{full}.", inherited)


def _with_code(text: str) -> Line:
    return [Code(part) if i % 2 else part for i, part in enumerate(text.split("`"))]
