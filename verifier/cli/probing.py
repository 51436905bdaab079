"""`verifier probe`."""

import sys
from ast import literal_eval
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout, suppress
from functools import partial
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import Any

import click

from verifier.cli.console import PATH, progress, say
from verifier.version import __version__


@click.command()
@click.argument("target", required=False)
@click.argument("function", required=False, metavar="[MODULE:FUNCTION]")
@click.option("--call", multiple=True, metavar="PARAMETER=NAME", help="Pass an input, a column or a formula.")
@click.option("--with", "constants", multiple=True, metavar="PARAMETER=VALUE", help="Pass a constant.")
@click.option("--take", default="", metavar="PART", help="The attribute, key or index of the result to compare.")
@click.option("--given", multiple=True, metavar="NAME=VALUE", help="Fix an input, or a shape such as size(x)=2.")
@click.option("--where", multiple=True, metavar="RELATION", help="Try only inputs for which this holds.")
@click.option("--dtype", metavar="TYPE", help="Pass numpy arrays of float64, float32, int64 or int32.")
@click.option("--rtol", metavar="X", help="The relative tolerance.  [default: by the type and the conditioning]")
@click.option("--atol", metavar="X", help="The absolute tolerance.  [default: the same]")
@click.option("--rows", type=click.IntRange(1), help="The most rows in an input, for a slow function.")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same inputs.")
@click.option("--examples", type=click.IntRange(1), default=500, show_default=True, help="How many inputs to draw.")
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Write the cases that reproduce the faults.")
def probe(
    target: str | None, function: str | None, constants: tuple[str, ...], output: Path | None, **options: Any
) -> None:
    """Test float code against the exact value, or list the presets.

    TARGET is PROBLEM.QUANTITY, such as classification.f1, or CASE.yaml#NAME for a step that a case defines, or a
    preset.
    """
    from verifier.reading.source import SourceError
    from verifier.reporting.output import write_files
    from verifier.reporting.terminal import counted
    from verifier.testing import probing
    from verifier.testing.targets import presets
    from verifier.values.kinds import assignments

    if target is None:
        for name, (_, preset) in presets().items():
            say(f"{name}({', '.join(preset.call)})\n    returns {preset.returns}")
        say("\nAny PROBLEM.QUANTITY is a target too. `verifier new` lists the problems.")
        say("So is a step that a case defines, as CASE.yaml#NAME.")
        return
    if function is None or ":" not in function:
        raise click.UsageError("name the function as MODULE:FUNCTION, such as mylib.conformal:threshold")
    options |= {"call": assignments(options["call"]), "given": _literals(assignments(options["given"]))}
    with progress(f"Probing {function}"), redirect_stdout(sys.stderr):
        search = probing.probe(target, partial(_imported(function), **_literals(assignments(constants))), **options)
        defined = search.target.defined
        modules = (Path(file) for module in list(sys.modules.values()) if (file := getattr(module, "__file__", None)))
        if output and output.resolve() in map(Path.resolve, [*modules, *(defined.case.files if defined else ())]):
            raise SourceError(output, None, "is an input, and would be lost; choose another output")
        found = list(search)
        reports = list(map(str, found))
    for report in reports:
        say(f"{report}\n")
    if defined:
        say("\n    ".join(["The inputs were drawn like the case's own:", *search.target.sentences()]) + "\n")
    outcome = f"{counted(len(found), 'kind')} of fault" if found else "No disagreement"
    run = f"verifier {__version__}, {target}, {function}, seed {options['seed']}"
    say(f"{outcome} in {len(search.calls):,} inputs ({run}).")
    if output and (cases := [disagreement.case for disagreement in found if disagreement.case]):
        write_files({output: "---\n".join(cases).encode()})
    raise SystemExit(int(bool(found)))


def _literals(texts: Mapping[str, str]) -> dict[str, Any]:
    """Python's numbers, lists, True and None. Anything else is text."""
    values: dict[str, Any] = dict(texts)
    for name, text in texts.items():
        with suppress(ValueError, SyntaxError, TypeError):
            values[name] = literal_eval(text)
    return values


def _imported(reference: str) -> Callable[..., Any]:
    module, _, name = reference.rpartition(":")
    sys.path.insert(0, str(Path.cwd()))
    sys.dont_write_bytecode = True  # it would be left in the working directory
    try:
        function = attrgetter(name)(import_module(module.removesuffix(".py").replace("/", ".")))
    except (Exception, SystemExit) as error:  # noqa: BLE001 (importing runs the user's code)
        raise click.UsageError(f"cannot load {reference}: {type(error).__name__}: {error}") from None
    if not callable(function):
        raise click.UsageError(f"{reference} is not a function")
    return function  # type: ignore[no-any-return]
