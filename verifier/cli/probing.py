"""`verifier probe`."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import Any

import click

from verifier import __version__
from verifier.cli.console import PATH, progress, say


@click.command()
@click.argument("target", required=False)
@click.argument("function", required=False, metavar="[MODULE:FUNCTION]")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same inputs.")
@click.option("--examples", type=click.IntRange(1), help="How many inputs to try.  [default: 500]")
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Write the cases that reproduce the faults.")
def probe(target: str | None, function: str | None, seed: int, examples: int | None, output: Path | None) -> None:
    """Test float code against the exact value, or list the targets."""
    from verifier.reporting.output import write_files
    from verifier.reporting.terminal import counted
    from verifier.testing import probing
    from verifier.testing.targets import TARGETS

    if target is None:
        for name, each in TARGETS.items():
            say(f"{name}({each.signature})\n    returns {each.returns}")
        return
    if function is None or ":" not in function:
        raise click.UsageError("name the function as MODULE:FUNCTION, such as mylib.conformal:threshold")
    examples = examples or probing.EXAMPLES
    with progress(f"Probing {function}"), redirect_stdout(sys.stderr):
        found = list(probing.probe(target, _imported(function), seed=seed, examples=examples))
    for disagreement in found:
        say(f"{disagreement}\n")
    rule = TARGETS[target].rule
    outcome = f"{counted(len(found), 'kind')} of fault" if found else f"No disagreement in {examples} inputs"
    say(f"{outcome}, where {rule} (verifier {__version__}: probe {target} {function} --seed {seed}).")
    if output and (cases := [disagreement.case for disagreement in found if disagreement.case]):
        write_files({output: "---\n".join(cases).encode()})
    raise SystemExit(int(bool(found)))


def _imported(reference: str) -> Callable[..., Any]:
    module, _, name = reference.rpartition(":")
    sys.path.insert(0, str(Path.cwd()))
    try:
        function = attrgetter(name)(import_module(module.removesuffix(".py").replace("/", ".")))
    except (Exception, SystemExit) as error:  # noqa: BLE001 (importing runs the user's code)
        raise click.UsageError(f"cannot load {reference}: {type(error).__name__}: {error}") from None
    if not callable(function):
        raise click.UsageError(f"{reference} is not a function")
    return function  # type: ignore[no-any-return]
