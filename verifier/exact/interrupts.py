"""Ctrl-C during a long call into flint, which does not look for signals, and while files are being replaced."""

import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

_SLOW_ROWS = 25
"""No call on a matrix with fewer rows takes long."""

may_end_process = threading.Event()
"""Set by the command line. When this package runs inside another program, Ctrl-C waits for flint's call to return."""


def interruptible(rows: int) -> AbstractContextManager[None]:
    """Let Ctrl-C end the process during a call into flint on a matrix with this many rows."""
    may_end = may_end_process.is_set() and threading.current_thread() is threading.main_thread()
    return _default_action() if rows >= _SLOW_ROWS and may_end else nullcontext()


@contextmanager
def _default_action() -> Iterator[None]:
    """No file is being written meanwhile, so the system may end the process on the spot."""
    before = signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, signal.SIG_IGN if before is signal.SIG_IGN else signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """An interrupt waits until the block has ended."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    waiting: list[int] = []
    before = signal.signal(signal.SIGINT, lambda number, _: waiting.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
        for number in waiting[:1]:
            signal.raise_signal(number)
