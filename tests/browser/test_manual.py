"""The manual's `site` commands, which need npm."""

import re
import shlex

import pytest
from examples import run, with_output
from support import ROOT


@pytest.mark.parametrize("name", ["teachers.md", "exercises.md"])
def test_the_site_of_the_manual_is_built(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = with_output(ROOT / "docs" / name)
    (command,) = re.findall(r"^verifier site.*(?= --serve)", text, re.MULTILINE)
    status, output = run(command)
    words = shlex.split(command)
    assert status == 0, output
    assert words[words.index("--title") + 1] in (tmp_path / "site/index.html").read_text(encoding="utf-8")
