import ast
import html
import json
import re
import shutil
import subprocess
import xml.etree.ElementTree as ET

import matplotlib
import pytest
from markdown_it import MarkdownIt
from sentences import CORE, core_sentences, lacking, problem_sentences, spoken
from support import CASES, ROOT

from verifier.authoring.templates import template
from verifier.checking.comparison import pairs, verdict_on
from verifier.checking.statements import reading_of, resolved_answer
from verifier.exact import is_vector
from verifier.explaining.language import Words, catalogue
from verifier.expressions import calculate, latex, parse, plain
from verifier.expressions.printers import notation
from verifier.reading.answers import Answer
from verifier.reading.discovery import find_cases
from verifier.reporting import figures
from verifier.reporting.document import Math, Picture, Working
from verifier.reporting.solution import Solution
from verifier.reporting.values import valid_domain
from verifier.resolving.entries import value_of
from verifier.worksheet.formulas import look_up
from verifier.worksheet.registry import problem_class, problem_names

TEXTBOOK = sorted((ROOT / "cases/textbook").glob("task*"))
NUMERIC = [path for path in CASES if "theorems" not in path.parts]


def numeric_sides(text):
    """The sides of an equation, from the right, for as long as they hold only numbers."""
    sides = re.split(r" = | (?=≈|\\approx)", text.strip())
    is_numeric = [
        not re.search(
            "[^\\W\\d]", re.sub(r"\\(frac|cdot|left|right|bigl|bigr|approx|times|(begin|end)\{pmatrix\})|abs", "", s)
        )
        for s in sides
    ]
    return sides[len(sides) - [*reversed(is_numeric), False].index(False) :]


@pytest.mark.parametrize("path", NUMERIC, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_each_printed_substitution_reads_back_as_its_result(path):
    for case in find_cases([path]):
        domain = valid_domain(case)
        for block in Solution(domain, Words("en"), everything=True).blocks():
            if not isinstance(block, Working):
                continue
            quantity = look_up(domain.reference.sheet, block.name)
            lines = [line for line in block.lines if line[0] not in ("(", "[")]
            formulas = [span.tree for line in lines for span in line if isinstance(span, Math)]
            for printer in (latex, plain):
                equations = [sides for tree in formulas if (sides := numeric_sides(printer(tree)))]
                is_by_entry = is_vector(quantity.value) and len(equations) == len(quantity.value)
                values = quantity.value if is_by_entry else [quantity.value] * len(equations)
                for sides, value in zip(equations, values, strict=True):
                    for side in sides:
                        if re.fullmatch(r"(≈|\\approx) (?!.*(,|&)).*\d.*[/*{].*", side):  # working from six digits
                            rough = calculate(parse(side.partition(" ")[2]).children[0], None)
                            assert abs(rough - value) < abs(value) / 10**4
                            continue
                        reading = reading_of(resolved_answer(Answer(side), quantity, domain.reference).stated[0])
                        assert all(verdict_on(p.stated, p.actual).passes for p in pairs(reading, value)), (
                            side,
                            value_of(reading),
                        )


def test_the_steps_of_task_three_show_their_numbers(cli):
    text = cli("solve", TEXTBOOK[2]).stdout
    assert "c = (1 - ρ)/ρ = (1 - 1/3)/(1/3) = 2" in text
    assert "= 0.8 * 0.25 * 0.1 + 0.2 * 4 * 0.9 = 0.74" in text
    assert text.index("R_T = 0.74") < text.index("c = (1 - ρ)") < text.index("w₁ = ") < text.index("R_T = Σ")


def test_a_solution_works_what_is_asked_and_shows_no_code_names(cli):
    text = cli("solve", TEXTBOOK[1], "--case", 1).stdout
    assert "π̂₀ = (9/7) * 0.31" in text
    assert not re.search(r"[a-z]{3}_[a-z]{3}|singular value|Lipton", text)
    assert "singular value" in cli("solve", TEXTBOOK[1], "--case", 1, "--all").stdout
    assert "target_prior" in cli("solve", TEXTBOOK[1], "--case", 1, "--names").stdout
    assert "[2 - 0.4, 2 + 0.4] = [1.6, 2.4]" in cli("solve", TEXTBOOK[3]).stdout


@pytest.mark.parametrize("language", ["en", "zh"])
def test_markdown_formulas_come_through_a_parser_whole(cli, language):
    text = "".join(cli("solve", path, "--all", "--format", "markdown", "--lang", language).stdout for path in TEXTBOOK)
    parser = MarkdownIt("commonmark").enable("table")
    shown = html.unescape(parser.render(text))
    assert [formula for formula in re.findall(r"\$[^$]+\$", text) if formula not in shown] == []
    assert not re.search(r"operatorname|[一-鿿]\$|\$[一-鿿]", text)


def test_a_matplotlibrc_does_not_reach_a_figure(cli):
    plain_page = cli("solve", TEXTBOOK[3], "--case", 1, "--format", "html").stdout
    with matplotlib.rc_context({"axes.facecolor": "red", "lines.linewidth": 9}):
        assert cli("solve", TEXTBOOK[3], "--case", 1, "--format", "html").stdout == plain_page


def test_a_missing_chinese_font_is_one_line(cli, monkeypatch):
    monkeypatch.setattr(figures, "_installed_fonts", set)
    run = cli("solve", TEXTBOOK[3], "--lang", "zh", "-o", "page.tex")
    assert (run.exit_code, len(run.stderr.splitlines()), "Noto Sans CJK" in run.stderr) == (0, 1, True)


def test_reasons_conventions_assumptions_and_the_execution_table(cli):
    assert "Infinite, because the finite scores hold less mass" in cli("solve", TEXTBOOK[3]).stdout
    assert "结果无定义，因为混淆矩阵奇异。" in cli("solve", TEXTBOOK[1], "--all", "--lang", "zh").stdout
    text = cli("solve", TEXTBOOK[0], "--case", 1).stdout
    assert text.count("pooled, 1") == 2
    assert "- Folds count by their size.\n- The loss is the squared error." in text
    assert "not a test of the final model" in text


def test_the_core_is_translated_and_each_problem_wholly_or_not_at_all():
    chinese = catalogue("zh")
    assert lacking(core_sentences()) == set()
    assert [text for text in spoken(CORE) if isinstance(text, ast.JoinedStr) and "noun" not in ast.unparse(text)] == []
    for problem in problem_names():
        assert problem_class(problem).__doc__ not in chinese or lacking(problem_sentences(problem)) == set()
    for english, translated in chinese.items():
        if "$" in english:
            assert set(re.findall(r"\$.*?\$", english)) == set(re.findall(r"\$.*?\$", translated))
        else:
            assert set(re.findall(r"\{\d.*?\}", translated)) <= set(re.findall(r"\{\d.*?\}", english))


@pytest.mark.parametrize("problem", problem_names())
def test_each_template_passes_and_solves(cli, tmp_path, problem):
    (tmp_path / "case.yaml").write_text(cli("new", problem).stdout, encoding="utf-8")
    assert problem in cli("new").stdout
    assert cli("check", "case.yaml").exit_code == 0
    (solved,) = json.loads(cli("solve", "case.yaml", "--format", "json").stdout)["cases"]
    (checked,) = json.loads(cli("check", "case.yaml", "--json").stdout)["cases"]
    assert all(solved["values"][claim["name"]] == claim["actual"] for claim in checked["claims"])
    assert cli("solve", "case.yaml", "--lang", "zh", "-o", "page.html").exit_code == 0
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert not re.search(r'(src|href)="(?!data:)', page)
    assert all("\\" not in "".join(ET.fromstring(math).itertext()) for math in re.findall("<math.*?</math>", page))


def test_closed_forms_are_printed(cli):
    (solved,) = json.loads(cli("solve", ROOT / "cases/theorems/memorizer.yaml", "--format", "json").stdout)["cases"]
    assert solved["values"]["row_split_error"] == "(1 - r)/2"
    assert "(a + 4*b)/5" in cli("solve", ROOT / "cases/theorems/bias-bound.yaml").stdout


@pytest.mark.parametrize("problem", ["nested-cv", "label-shift", "conformal", "calibration", "rolling-origin"])
def test_figures_are_written_beside_the_document_and_do_not_change(cli, tmp_path, problem):
    (tmp_path / "case.yaml").write_text(template(problem), encoding="utf-8")
    cli("solve", "case.yaml", "-o", "page.md")
    assert "(page-figure-1.svg)" in (tmp_path / "page.md").read_text(encoding="utf-8")
    (case,) = find_cases([tmp_path / "case.yaml"])
    (picture,) = (block for block in Solution(valid_domain(case), Words("en")).blocks() if isinstance(block, Picture))
    assert figures.render(picture, "svg") == (tmp_path / "page-figure-1.svg").read_bytes()


HOSTILE = r"<b>$x^$ \input{a} & *y* [z](w) | #1 ~ 100% _u_ `v`"


@pytest.fixture
def hostile(tmp_path):
    case = template("nested-cv").replace("pooled", f"'{HOSTILE}'").replace("[A, A,", f"['{HOSTILE}', A,")
    (tmp_path / "case.yaml").write_text(f"title: '{HOSTILE}'\n{case}", encoding="utf-8")


def test_titles_and_labels_stay_text(cli, hostile):
    page = cli("solve", "case.yaml", "--format", "html").stdout
    assert "<b>" not in page
    assert "&lt;b&gt;$x^$" in page
    rendered = MarkdownIt("commonmark").enable("table").render(cli("solve", "case.yaml", "--format", "markdown").stdout)
    assert rendered.startswith(r"<h1>&lt;b&gt;$x^$ \input{a} &amp; <em>y</em> [z](w) | #1 ~ 100% <em>u</em>")
    assert not re.search("<b>|<em>|<a ", rendered.partition("</h1>")[2])
    assert (
        r"\input"
        not in cli("solve", "case.yaml", "--format", "latex").stdout
        + cli("solve", "case.yaml", "--format", "macros").stdout
    )


def compiles(path, engine):
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    run = subprocess.run(
        [engine, "-interaction=nonstopmode", "-halt-on-error", path.name], cwd=path.parent, capture_output=True
    )
    return run.returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(("language", "engine"), [("en", "pdflatex"), ("zh", "xelatex")])
def test_the_latex_of_every_problem_compiles(cli, tmp_path, hostile, language, engine):
    others = [template(problem) for problem in problem_names() if problem != "nested-cv"]
    with (tmp_path / "case.yaml").open("a", encoding="utf-8") as stream:
        stream.write("".join(f"---\n{text}" for text in others))
    cli("solve", "case.yaml", "--lang", language, "-o", "book.tex")
    assert (tmp_path / "book.tex").read_text(encoding="utf-8").startswith(f"% !TEX program = {engine}")
    assert compiles(tmp_path / "book.tex", engine)


def test_macros_where_an_input_is_named_like_a_group_of_quantities(cli):
    assert "{origins[5].error}" in cli("solve", ROOT / "cases/methods/backtest.yaml", "--format", "macros").stdout


def test_macros(cli, tmp_path):
    cli("solve", TEXTBOOK[2], "--format", "macros", "-o", "answers.tex")
    assert r"{target_risk}{\ensuremath{\frac{37}{50}}}{\ensuremath{0.74}}" in (tmp_path / "answers.tex").read_text()
    assert r"{\ensuremath{\approx \left( 0.1111, 0.6667 \right)}}" in (tmp_path / "answers.tex").read_text()
    for body, works in (
        (r"\answer{weights[1]} $\answer*{mistake[no_prior_factor].target_risk}$", True),
        (r"\answer{no}", False),
    ):
        document = (
            rf"\documentclass{{article}}\usepackage{{amsmath}}\input{{answers}}\begin{{document}}{body}\end{{document}}"
        )
        (tmp_path / "use.tex").write_text(document)
        assert compiles(tmp_path / "use.tex", "pdflatex") == works


def test_outputs_with_chinese_names_keep_their_figures_apart(cli, tmp_path):
    for name in ("第三章", "第四章"):
        cli("solve", TEXTBOOK[3], "--case", 3, "-o", f"{name}.md")
    assert len(list(tmp_path.glob("*.svg"))) == 2


def test_the_output_never_replaces_an_input(cli, tmp_path, hostile):
    before = (tmp_path / "case.yaml").read_bytes()
    assert cli("solve", "case.yaml", "-o", "case.yaml").exit_code == 2
    assert cli("solve", "case.yaml", "-o", "missing/page.md").exit_code == 2
    assert (tmp_path / "case.yaml").read_bytes() == before


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (r"\dfrac{1}{a-b} + x^{n-1}", "1/(a-b) + x^(n-1)"),
        (r"\frac{1}{n\alpha} + x^{2n} + e^{-x}y", "1/(nα) + x^(2n) + e^(-x)y"),
        (r"\frac{1}{2}x + a / \frac{b}{c}", "(1/2)x + a / (b/c)"),
        (r"\frac{N_{iy}}{n_y} C^{-1}", "N_iy/n_y C^-1"),
    ],
)
def test_a_formula_keeps_its_meaning_as_plain_text(formula, text):
    assert plain(notation(formula)) == text
