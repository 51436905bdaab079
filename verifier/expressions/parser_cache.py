"""Building the parser takes a quarter of a small command's time, so it is kept between runs."""

import os
import sys
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

import lark


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "verifier")


def parser_for(grammar: str) -> lark.Lark:
    """Lark's own cache is written in place, where two processes could leave a mixture that misreads a claim."""
    name = f"parser-{sha256(f'{grammar} {lark.__version__} {sys.version}'.encode()).hexdigest()[:32]}"
    with suppress(Exception), (cache_folder() / name).open("rb") as stream:  # After any failure, it is rebuilt.
        return lark.Lark.load(stream)
    parser = lark.Lark(grammar, start="chain", parser="lalr", propagate_positions=True)
    with suppress(OSError, RuntimeError):  # There may be no home folder, or none that can be written.
        cache_folder().mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=cache_folder(), delete=False) as draft:
            parser.save(draft)
        Path(draft.name).replace(cache_folder() / name)
    return parser
