import re
import runpy
import sys
from random import Random

import pytest
from examples import with_output
from hypothesis import find
from support import ROOT, blocks, report

import verifier.problems
from verifier import check
from verifier.expressions.printers import notation
from verifier.reporting.formats.mathml import mathml
from verifier.testing import strategies
from verifier.testing.stress import flattened
from verifier.testing.targets import presets
from verifier.worksheet import Draw, registry

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
# The page on adding a problem has a test of its own, since its module has to lie among the problems.
GUIDES = sorted(set((ROOT / "docs").glob("*.md")) - {ROOT / "docs/adding-a-problem.md"})


def test_the_numbers_in_the_docs_are_true():
    assert check(ROOT / "README.md", ROOT / "ARCHITECTURE.md", ROOT / "docs").passed


def test_generated_pages_are_current():
    pages = runpy.run_path(str(ROOT / "docs/generate.py"))["pages"]()
    assert [path.name for path, text in pages.items() if path.read_text(encoding="utf-8") != text] == []


@pytest.fixture
def screening(tmp_path, monkeypatch):
    """The manual's module, as if it lay among the other problems."""
    (folder := tmp_path / "problems").mkdir()
    (folder / "screening.py").write_text(blocks("docs/adding-a-problem.md", "python")[0])
    monkeypatch.setattr(verifier.problems, "__path__", [*verifier.problems.__path__, str(folder)])
    monkeypatch.setattr(registry, "_shipped", registry._shipped.__wrapped__)
    monkeypatch.setattr(registry, "_REGISTERED", {})


@pytest.mark.usefixtures("screening")
def test_a_new_problem_is_one_module_and_one_case(cli, tmp_path):
    (case,) = blocks("docs/adding-a-problem.md", "yaml")
    (tmp_path / "right.yaml").write_text(case)
    (tmp_path / "slip.yaml").write_text(case.replace("1/12", "0.9"))
    assert cli("check", "right.yaml").exit_code == 0
    for language in ("en", "zh"):
        assert "The accuracy was taken for" in cli("check", "slip.yaml", "--lang", language).stdout
        assert "frac{1}{12}" in cli("solve", "right.yaml", "--lang", language, "--format", "latex").stdout
    for command in (["new", "screening"], ["vary", "right.yaml"]):
        assert report(cli(*command).stdout).passed
    drawn = find(strategies.inputs("screening"), lambda given: given["accuracy"] > 0.5)
    assert verifier.Screening(**drawn).precision > drawn["prevalence"]


@pytest.mark.parametrize("page", [ROOT / "README.md", *GUIDES], ids=lambda page: page.name)
def test_the_examples_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    assert with_output(page) == page.read_text(encoding="utf-8")


def test_ci_runs_the_readmes_test_command():
    assert blocks("README.md", "sh")[0].splitlines()[-1] in (ROOT / ".ci/run").read_text().splitlines()


def test_the_page_in_the_authoring_guide_passes():
    (page,) = re.findall(
        r"````markdown\n(.*?)<!--verifier:", (ROOT / "docs/pages.md").read_text(encoding="utf-8"), re.DOTALL
    )
    assert report(page, ROOT / "page.md").passed


def test_every_preset_and_every_key_of_a_strategy_is_documented():
    text = (ROOT / "docs/probing.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"^\| `([a-z-]+)` \|(.*)", text, re.MULTILINE))
    assert set(presets()) <= set(rows)
    # A problem with no draws of its own has the keys of its example, and needs no row.
    for problem in (name for name in registry.problem_names() if "arbitrary" in vars(registry.problem_class(name))):
        kind, draw = registry.problem_class(problem), Draw(Random(0).randint)
        keys = {
            key for _ in range(20) for path in flattened(kind.arbitrary(draw), kind.inputs) for key in path.split(".")
        }
        assert keys <= set(re.findall(r"`(\w+)`", rows[problem])), problem


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_no_formula_of_a_problem_leaves_a_command_in_its_mathml():
    pages = (page.read_text(encoding="utf-8") for page in (ROOT / "docs/problems").glob("*.md"))
    formulas = {formula for text in pages for formula in re.findall(r"\$([^$\n]+)\$", text)}
    assert len(formulas) > 100
    assert [formula for formula in formulas if "\\" in mathml(notation(formula))] == []
