"""What every command shares: how it ends on bad input or Ctrl-C, and how it shows progress."""

import gc
import io
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path)
INTERRUPTED = 130


class Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        if os.environ.get("NO_COLOR"):
            ctx.color = False
        # Tables are millions of objects with no cycles, which the collector would otherwise walk again and again.
        ctx.call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
        gc.set_threshold(5_000_000)
        try:
            return self._invoke_or_refuse(ctx)
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(INTERRUPTED)

    def _invoke_or_refuse(self, ctx: click.Context) -> Any:
        from verifier.exact.limits import Undecided
        from verifier.reading.source import SourceError
        from verifier.worksheet import InputError

        try:
            return super().invoke(ctx)
        except (SourceError, InputError, Undecided) as error:
            complain(error)
            ctx.exit(2)


def complain(error: object) -> None:
    from verifier.reporting.terminal import printable

    click.echo(f"{click.style('error:', fg='red', bold=True)} {printable(str(error))}", err=True)


@contextmanager
def progress(text: str) -> Iterator[Callable[[str], None]]:
    """On a terminal, a spinner with the current task, once the work has taken a second."""
    current, finished = [text], threading.Event()

    def spin() -> None:
        from rich.console import Console
        from rich.text import Text

        from verifier.reporting.terminal import printable

        with Console(stderr=True).status("") as status:
            seconds = 1.0
            while not finished.is_set():
                status.update(Text(f"{printable(current[-1])} ({seconds:.0f} s; Ctrl-C stops)"))
                seconds += 0.2
                finished.wait(0.2)

    timer = threading.Timer(1, spin)
    if sys.stderr.isatty():
        timer.start()
    try:
        yield current.append
    finally:
        finished.set()
        timer.cancel()
        if timer.is_alive():
            timer.join()
