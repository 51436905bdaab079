"""The known problems. A module registers those that it defines, each under the name of its class."""

import pkgutil
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType

from verifier.messages import Message, joined
from verifier.values.errors import InputError, nearest
from verifier.worksheet.problem import AnyProblem, Problem

_PACKAGE = "verifier.problems"
_REGISTERED: dict[str, type[AnyProblem]] = {}


def register(module: ModuleType) -> list[type[AnyProblem]]:
    """Registers a module's problems. If some class has an `example`, those without one are taken for helpers."""
    classes = [kind for kind in vars(module).values() if isinstance(kind, type) and issubclass(kind, Problem)]
    defined = [kind for kind in classes if f"{kind.__module__}.".startswith(f"{module.__name__}.")]
    problems = [kind for kind in defined if "example" in vars(kind)] or defined
    for kind in problems:
        _add(kind)
    return problems


def _add(kind: type[AnyProblem]) -> None:
    """No plug-in can take the place of another problem, so that what is installed cannot change a verdict."""
    name = name_of(kind.__name__)
    home = _shipped().get(name) or _REGISTERED.get(name, kind).__module__
    if not f"{kind.__module__}.".startswith(f"{home}."):
        raise InputError(Message("there is a problem called {0} already; give the class another name", name))
    _REGISTERED[name] = kind


def load_plugin(path: Path) -> None:
    """Run a Python file that the user has named, and register its problems."""
    name = f"verifier_plugin_{sha256(bytes(path.resolve())).hexdigest()[:12]}"
    with _loading(str(path)):
        spec = spec_from_loader(name, loader := SourceFileLoader(name, str(path)))
        assert spec is not None
        sys.modules[name] = module = module_from_spec(spec)
        loader.exec_module(module)
        if not register(module):
            raise InputError("it defines no subclass of Problem")


@contextmanager
def _loading(plugin: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:  # noqa: BLE001 (loading runs the user's code)
        reason = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(Message("the plug-in {0} cannot be loaded: {1}", plugin, reason)) from None


@cache
def _load_installed() -> list[InputError]:
    """Loads the installed plug-ins, each a module or a class, and returns the errors of those that fail."""
    from importlib.metadata import entry_points

    errors = []
    for entry in entry_points(group=_PACKAGE):
        try:
            with _loading(entry.value):
                found = entry.load()
                if isinstance(found, type):
                    _add(found)
                else:
                    register(found)
        except InputError as error:
            errors.append(error)
    return errors


def name_of(class_name: str) -> str:
    """`NestedCV` is `nested-cv`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", class_name).lower()


@cache
def _shipped() -> dict[str, str]:
    """The module of each built-in problem. They are named alike, so that none is imported before it is used."""
    names = (module.name for module in pkgutil.iter_modules(import_module(_PACKAGE).__path__))
    return {name.replace("_", "-"): f"{_PACKAGE}.{name}" for name in names if name != "common"}


def is_shipped(name: str) -> bool:
    return name in _shipped()


def problem_names() -> list[str]:
    _load_installed()
    return sorted({*_shipped(), *_REGISTERED})


def problem_name(typed: str) -> str:
    name = typed.casefold().replace("_", "-").replace(" ", "-")
    if name not in _shipped() and name not in problem_names():
        hint = nearest(name, problem_names())
        advice = [] if hint.endswith("?") else [Message("a problem of your own needs --plugin")]
        hints = joined("{0}; {1}", [hint, *advice, *(error.message for error in _load_installed())])
        raise InputError(Message("unknown problem {0}; {1}", typed, hints))
    return name


def problem_class(name: str) -> type[AnyProblem]:
    if name in _shipped() and name not in _REGISTERED:
        register(import_module(_shipped()[name]))
    return _REGISTERED[name]
