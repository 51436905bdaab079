"""The known problems. A module registers those that it defines, each under the name of its class."""

import pkgutil
import re
from functools import cache
from importlib import import_module
from types import ModuleType

from verifier.messages import Message
from verifier.values.errors import InputError, nearest
from verifier.worksheet.problem import AnyProblem, Problem

_PACKAGE = "verifier.problems"
_REGISTERED: dict[str, type[AnyProblem]] = {}


def register(module: ModuleType) -> None:
    """A class with no example of its own is only a part of a problem."""
    for kind in vars(module).values():
        is_own = isinstance(kind, type) and f"{kind.__module__}.".startswith(f"{module.__name__}.")
        if is_own and issubclass(kind, Problem) and "example" in vars(kind):
            _REGISTERED[name_of(kind.__name__)] = kind


def name_of(class_name: str) -> str:
    """`NestedCV` is `nested-cv`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", class_name).lower()


@cache
def _shipped() -> dict[str, str]:
    """Our own modules are named like their problems, so that none is imported before it is used."""
    names = (module.name for module in pkgutil.iter_modules(import_module(_PACKAGE).__path__))
    return {name.replace("_", "-"): f"{_PACKAGE}.{name}" for name in names if name != "common"}


def problem_names() -> list[str]:
    return sorted({*_shipped(), *_REGISTERED})


def problem_name(typed: str) -> str:
    if (name := typed.casefold().replace("_", "-").replace(" ", "-")) not in problem_names():
        raise InputError(Message("unknown problem {0}; {1}", typed, nearest(name, problem_names())))
    return name


def problem_class(name: str) -> type[AnyProblem]:
    if name not in _REGISTERED:
        register(import_module(_shipped()[name]))
    return _REGISTERED[name]
