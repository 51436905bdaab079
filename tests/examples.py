"""Runs the examples of a page of the manual, in their order. `python tests/examples.py PAGE` fills in their output."""

import contextlib
import doctest
import re
import shlex
import sys
import tempfile
from pathlib import Path

from click.testing import CliRunner
from support import ROOT

from verifier.cli import main

BLOCK = re.compile(
    r"(?:`(?P<name>[\w./-]+)`:\n\n)?^(?P<fence>`{3,})(?P<kind>\w+)\n(?P<text>.*?)^(?P=fence)$", re.S | re.M
)
"""A block is saved as a file where the sentence before it ends in the file's name."""


def run(command):
    program, *words = shlex.split(command.partition("  #")[0])
    if program == "cat":
        return 0, Path(*words).read_text(encoding="utf-8")
    if program == "echo":
        outcome = CliRunner().invoke(main, words[3:], input=words[0], catch_exceptions=False)
    else:
        outcome = CliRunner().invoke(main, words, catch_exceptions=False)
    return outcome.exit_code, outcome.output


def with_output(page):
    """The page with what its `console` blocks really print. It works in the current folder, which gets `cases`."""
    Path("cases").symlink_to(ROOT / "cases")
    names = {}
    sys.path.insert(0, str(Path.cwd()))

    def refreshed(block):
        kind, text = block["kind"], block["text"]
        if block["name"]:
            Path(block["name"]).parent.mkdir(parents=True, exist_ok=True)
            Path(block["name"]).write_text(text, encoding="utf-8")
        elif kind == "python":
            exec(text, names)
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
            names.update(test.globs)
        elif kind == "sh":
            # `site` needs npm, so `tests/browser` runs its examples.
            for command in re.findall(r"^verifier (?!site).*", text.replace("\\\n", ""), re.MULTILINE):
                status, output = run(command)
                assert status == 0, f"{command}\n{output}"
        elif kind == "console":
            printed = "".join(f"$ {line}\n{run(line)[1]}" for line in re.findall(r"^\$ (.*)", text, re.MULTILINE))
            return block[0].replace(text, printed)
        return block[0]

    text = BLOCK.sub(refreshed, page.read_text(encoding="utf-8"))
    for name, test in list(names.items()):
        if name.startswith("test_"):
            test()
    return text


if __name__ == "__main__":
    for page in [Path(name).resolve() for name in sys.argv[1:]]:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            page.write_text(with_output(page), encoding="utf-8")
