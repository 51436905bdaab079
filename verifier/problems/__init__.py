"""The mathematics: one module or small package per problem, with no I/O."""

from importlib import import_module
from typing import Any

from verifier.values.errors import nearest
from verifier.worksheet import InputError, Problem

PROBLEMS = {
    "nested-cv": "NestedCV",
    "group-risk": "GroupRisk",
    "memorizer": "Memorizer",
    "split-audit": "SplitAudit",
    "label-shift": "LabelShift",
    "shift-test": "ShiftTest",
    "mmd": "MMD",
    "bbse": "BBSE",
    "covariate-shift": "CovariateShift",
    "rolling-origin": "RollingOrigin",
    "conformal": "Conformal",
    "conformal-coverage": "ConformalCoverage",
    "calibration": "Calibration",
    "horvitz-thompson": "HorvitzThompson",
}
"""Each problem's class, which lives in the module named like the problem and is imported when first used."""


def problem_name(typed: str) -> str:
    if (name := typed.casefold().replace("_", "-").replace(" ", "-")) not in PROBLEMS:
        raise InputError(f"unknown problem {typed}; {nearest(name, PROBLEMS)}")
    return name


def module_name(problem: str) -> str:
    return f"{__name__}.{problem.replace('-', '_')}"


def problem_class(problem: str) -> type[Problem[Any]]:
    return getattr(import_module(module_name(problem)), PROBLEMS[problem])  # type: ignore[no-any-return]
