"""What every command shares: how it ends on bad input or Ctrl-C, and how it shows progress."""

import atexit
import gc
import io
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import click

from verifier.messages import LANGUAGES, Message

PATH = click.Path(path_type=Path)
INTERRUPTED = 130

language_option = click.option(
    "--lang", "language", type=click.Choice(LANGUAGES), default="en", help="The language of what is printed.",
    callback=lambda context, _, language: context.meta.setdefault("language", language),
)  # fmt: skip


def _load_plugins(context: click.Context, _: object, paths: tuple[Path, ...]) -> None:
    for path in paths:
        from verifier.worksheet.registry import load_plugin

        load_plugin(path)


plugin_option = click.option(
    "--plugin", type=PATH, multiple=True, metavar="FILE.py", expose_value=False, callback=_load_plugins,
    help="Run this Python file, and use the problems that it defines.",
)  # fmt: skip


class Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def main(self, *arguments: Any, **keywords: Any) -> Any:
        # Our matrix products are small. Threads gain little on them, and cost tenfold where the cores are busy.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        atexit.register(gc.freeze)  # A last collection of everything that was imported would only delay the exit.
        try:
            return super().main(*arguments, **keywords)
        except OSError as error:  # click prints help and usage itself
            _give_up(sys.stdout, error)
            raise SystemExit(2) from None

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        if os.environ.get("NO_COLOR"):
            ctx.color = False
        # Tables are many objects with no cycles, which the collector would walk again and again at its usual pace.
        # Worksheets do have cycles, so full passes come sooner than usual, and a long job holds no garbage.
        ctx.call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
        gc.set_threshold(100_000, 2, 4)
        try:
            return self._invoke_or_refuse(ctx)
        except KeyboardInterrupt:
            say("\nInterrupted.", aside=True)
            ctx.exit(INTERRUPTED)

    def _invoke_or_refuse(self, ctx: click.Context) -> Any:
        from verifier.exact import Undecided
        from verifier.exact.interrupts import may_end_process
        from verifier.reading.source import SourceError
        from verifier.worksheet import InputError

        may_end_process.set()
        ctx.call_on_close(may_end_process.clear)
        try:
            return super().invoke(ctx)
        except (SourceError, InputError, Undecided) as error:
            complain(error)
            ctx.exit(2)


def say(text: str, *, end: str = "\n", aside: bool = False) -> None:
    """Print, on standard error if it is an `aside`. A reader that stops early leaves the exit status as it is."""
    try:
        click.echo(text + end, nl=False, err=aside)
    except OSError as error:
        _give_up(sys.stderr if aside else sys.stdout, error)
        if not aside and not isinstance(error, BrokenPipeError):
            raise SystemExit(2) from None


def _give_up(stream: TextIO, error: OSError) -> None:
    """Python flushes the stream again as it exits, and would then report a status of its own."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    if stream is sys.stdout and not isinstance(error, BrokenPipeError):
        complain(
            error if error.filename or not error.errno else Message("the output cannot be written: {0}", error.strerror)
        )


def complain(error: object) -> None:
    from verifier.explaining.language import Words
    from verifier.messages import printable

    context = click.get_current_context(silent=True)
    words = Words(context.meta.get("language", "en") if context else "en")
    say(f"{click.style(words('error:'), fg='red', bold=True)} {printable(words.phrase(error))}", aside=True)


@contextmanager
def progress(text: str) -> Iterator[Callable[[str], None]]:
    """On a terminal, a spinner with the current task, once the work has taken a second."""
    current, finished = [text], threading.Event()

    def spin() -> None:
        from rich.console import Console
        from rich.text import Text

        from verifier.messages import printable

        with Console(stderr=True).status("") as status:
            status.console.show_cursor()  # an interrupt inside flint would leave it hidden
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
