"""A probe that a problem offers by name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from verifier.exact import Value
from verifier.worksheet.random_inputs import Draw, Given

Argument = str | Callable[[Any], Value]
"""An input, a column, a formula, or a function of the worksheet."""


@dataclass(frozen=True)
class Evidence:
    """A fault in what a function returned. If there is a `problem`, `found` is false of its `quantity`."""

    fault: str
    exact: object
    found: object
    problem: str = ""
    given: Given = field(default_factory=dict)
    quantity: str = ""


@dataclass(frozen=True)
class Preset:
    quantity: str
    call: Mapping[str, Argument]
    returns: str
    draw: Callable[[Draw], Given] | None = None
    """Draws the inputs, in place of the problem's `arbitrary`."""
    may_refuse: Callable[[Any], bool] = lambda _: False
    """Whether giving no value is a fair convention for this worksheet, although there is one."""
    audit: Callable[[Mapping[str, Any], Any], Evidence | None] | None = None
    """For a task with several right results, this judges the arguments and what was returned."""
