"""A page is judged as its reader sees it, and neither `sync` nor `mark` loses or changes what an author wrote."""

import json
import re
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support import TASK2, TASK3

from verifier.authoring import marking, proposals, sync
from verifier.reading.pages import GUARD, Page
from verifier.reading.source import Source

CASE = "given: {a: 0.3, horizon: 3, sold: 24, risk: 0.375, folds: [97.1, 98.1, 99.1]}\ndefine: {neg: -a}\n"
POINTERS = {"md": "<!--verifier: case.yaml-->\n\n", "tex": "% verifier: case.yaml\n"}


@pytest.fixture
def run(cli, tmp_path):
    """Gives the outcome, and the page as it is afterwards."""

    def command(arguments, text, case=CASE, **options):
        kind = "tex" if re.search(r"\\checked|\\begin\{document|\\tolerance", text) else "md"
        (tmp_path / "case.yaml").write_text(case)
        (page := tmp_path / f"p.{kind}").write_text(POINTERS[kind] + text)
        outcome = cli(*arguments.split(), page.name, **options)
        return outcome, page.read_text().removeprefix(POINTERS[kind])

    return command


def marks(text):
    """`«a|0.3»` as a mark in Markdown."""
    return re.sub(
        r"«(.*?)\|(.*?)»", lambda m: f"<!--{'=' * (':' not in m[1])}{m[1]}-->{m[2]}<!--/-->", text, flags=re.S
    )


FALSE = [
    *("is –«a|0.3»", "is **−**«a|0.3»", "is &minus;«a|0.3»", "is $-$«a|0.3»", "is --«a|0.3»", "为-«a|0.3»"),
    *("was about minus «a|0.3»", "Bias: minus «a|0.3»", "is «a + 0.7|one» third"),
    *("is -$«a|0.3»", "is «a|0.3» %", "is «a|$0.3$»％", "is «a|0.3» per cent", "is «a|0.3»<sup>2</sup>"),
    *("is «sold|24»0", "is 1«sold|24»", "is «sold|24».5", "is «sold|24»,000", "is «sold|24»²", "is «sold|24»e3"),
    *(
        "is «sold|24» million",
        "有«sold|24»万",
        "is «sold|24»k",
        "is «sold|24» bn",
        "is «a|0.3» × 10^3",
        "is 0.«horizon|3»",
    ),
    *("is «numbers: a|$b = -0.3$»", r"is «numbers: a|$0.3\%$»", "is «numbers: _, horizon|$Y_{2s+4}$»"),
    *(r"$b = - \checked{a}{0.3}$", r"$\checked{a}{0.3}^2$", r"\textminus\checked{a}{0.3}", r"\checked{a}{0.3}~\%"),
    *(r"\def\m{$-$}is \m\checked{a}{0.3}", r"\def\v{0.4}\checked{a}{\v}", r"\checked{sold}{24}{,}000"),
    *(r"\def\r#1{\checked{a}{#1}} \r{0.3} \r{0.4}", r"\def\r{\checked{a}{0.3}} is -\r"),
    r"\documentclass{x}\title{\checked{a}{0.4}}\begin{document}\checked{a}{0.3}\end{document}",
    r"\section[\checked{a}{0.4}]{\checked{a}{0.3}}",
    *(r"$-\mathbf{\checked{a}{0.3}}$", r"$-\checked{a}{\bm{0.3}}$", r"$\textcolor{red}{\checked{a}{0.3}}\%$"),
    *(r"is -«a|$\mathbf{0.3}$»", r"is «numbers: a|$-{\bf 0.3}$»", "is «sold * 100|2,500»"),
    *("is «a|0.3»–0.5%", "is «numbers: sold|24k»", "为负«a|0.3»", "is minus «a|0.3»", "is «sold|24» to 30 million"),
    *("is «a, risk|0.3–37.5%»", "is «(a, risk)|0.3–37.5%»", "is («a|0.3» ± 1)%", r"is «numbers: _, a|$(5 \pm 0.3)\%$»"),
    "a ![is «a|0.4»](b.png) «a|0.3»",
]
TRUE = [
    *("is «horizon|3»–«sold|24»", "a «horizon|3»-day wait", "COVID-«sold|24»", "is - «a|0.3»", "is —«a|0.3»"),
    *("is –«neg|0.3»", "is «a|30»%", "is («horizon|3»,«sold|24»)", "is «sold|24». 5 more", "is 3 «sold|$24$» 5"),
    *("is «sold * 10^6|24» million", "重«sold|24»千克", "is ≈«1/3|0.33»", "is «a, _|$a = 0.3, b = 7$»"),
    *("is «numbers: horizon, neg, _|$s - 3 = -0.3^2$»", r"is «numbers: a, 1/3|$30\%, x \approx 0.33$»"),
    *(r"$b - \checked{a}{0.3}$", r"$x^{\checked{horizon}{3}}$", r"\checked{a}{0.3}\footnote{2 more}"),
    *(r"\checked{neg}{$-$0.3} $\checked{sold}{24}^\circ$", r"\def\v{0.3}\checked{a}{\v}"),
    r"\checked{a}{0.3} \iffalse \checked{a}{0.4} \fi \end{document} \checked{a}{0.4}",
    *(r"$-\mathbf{\checked{neg}{0.3}}$", r"$\frac{\checked{a}{0.3}}{2} \sqrt{1}\checked{a}{0.3}$"),
    *("is «sold * 100|2,400»", r"$\checked{sold * 100}{2{,}400}$", r"$\sim$\checked{1/3}{33\%}"),
    *("is «numbers: a, risk|30–37.5%»", "is «(a, risk)|30%–37.5%»", "为负«neg|0.3»", "is «numbers: sold|$24k$»"),
    *("is «a, risk|30–37.5%»", "is «risk, a|0.375 ± 0.3»", r"is «numbers: risk, a|$(37.5 \pm 30)\%$»"),
    r"$100(1 - \checked{a}{0.3})\%$",
    r"\checked{numbers: _, horizon}{$Y_{2s+3}$}",
]


@pytest.mark.parametrize("text", FALSE + TRUE)
def test_a_mark_is_judged_as_its_reader_sees_the_number(run, text):
    assert run("check", marks(text))[0].exit_code == int(text in FALSE)


def test_a_page_is_checked_with_the_bounds_of_its_case(run):
    case, text = CASE + "bounds: [a > risk]", marks("It is «a|0.3».")
    assert (run("check", text, case)[0].exit_code, run("sync", text, case)[0].exit_code) == (1, 1)
    assert "no mark follows" in run("check", "It is 0.3.", case)[0].stderr


def test_a_pointer_that_latex_may_pass_over_decides_nothing(run):
    text = "\\ifdefined\\x\n% verifier: case.yaml\n\\checked{a}{0.3}\\fi"
    assert [run("check", text + more)[0].exit_code for more in ("", r" \checked{a}{0.3}")] == [0, 2]


def test_included_files_are_one_page_and_a_pointer_ends_with_its_file(cli, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "case.yaml").write_text(CASE)
    (tmp_path / "parts/own.yaml").write_text("given: {a: 7}")
    (part := tmp_path / "parts/one.tex").write_text("\\r{0.4}\n% verifier: own.yaml\n\\checked{a}{6} and 11")
    main = "% verifier: case.yaml\n\\def\\r#1{\\checked{a}{#1}}\\input{parts/one} \\r{0.3} \\input{nowhere}"
    (tmp_path / "main.tex").write_text(main)
    assert "2 of 3 claims fail" in (report := cli("check", ".").stdout)
    assert "main.tex: not checked: the included file nowhere" in report
    assert "one.tex: no mark covers 1 of its 3 numbers" in report
    assert (cli("sync", ".").exit_code, cli("check", ".").exit_code) == (0, 0)
    assert part.read_text() == "\\r{0.3}\n% verifier: own.yaml\n\\checked{a}{7} and 11"
    part.write_text(r"\input{main}")
    assert "includes itself" in cli("check", "main.tex").stderr


def test_the_outputs_of_a_notebook_are_said_to_be_unchecked(cli, tmp_path):
    text = marks("```verifier\ngiven: {a: 3}\n```\nIt is «a|3».")
    cells = [{"cell_type": "markdown", "source": text}, {"cell_type": "code", "source": "", "outputs": [{"text": "4"}]}]
    (tmp_path / "p.ipynb").write_text(json.dumps({"cells": cells}))
    outcome = cli("check", "p.ipynb")
    assert (outcome.exit_code, "every number" in outcome.stdout) == (0, False)
    assert "not checked: the outputs of its code" in outcome.stdout


def test_the_advice_for_a_mark_inside_an_index_works(run):
    report = json.loads(run("check --json", marks("So $Y_{2s+«horizon|3»}$."))[0].stdout)
    assert run("check", "So " + report["pages"][0]["advice"][0]["message"].partition("write ")[2])[0].exit_code == 0


@pytest.mark.parametrize(
    "text",
    [
        "So «a|(1 + 2)/6 = 1/2»",
        "So «a|1/4 + 1/4»",
        r"So «a|$\sqrt{2}$»",
        "«a|\n$$\\begin{aligned} a &= 0.2 + 0.3 \\\\\n&= 0.5 \\end{aligned}$$\n»",
        "So «100 * a|31»%",
        "So «numbers: a/9|$x + 0.5$»",
        r"\def\v{0.4}\checked{a}{\v}",
        r"\checked{a/9}{\num{0.5}}",
        r"$\mathbf{\checked{a}{50}}\%$",
        r"So «numbers: a|$-\mathbf{0.5}$»",
        *("So «a|300» per 1,000", "So «a|250» cases per thousand", "即«a|25»个百分点"),
        *("So «a|28.5» percentage points", "So «a|30»", r"\checked{a}{25000} per 100{,}000"),
        "| Group | Risk (%) |\n|-|-|\n| Men | «a|28.5» |\n\nAnd",
        "| Group | Men |\n|-|-|\n| Sales in millions | «sold * 10^6|23» |\n\nAnd",
    ],
)
def test_what_sync_cannot_update_stays_and_is_reported(run, text):
    other = r" \checked{sold}{%d}" if "checked" in text else " «sold|%d»"
    outcome, after = run("sync", marks(text + other % 1))
    assert (outcome.exit_code, after, "stays" in outcome.stdout) == (1, marks(text + other % 24), True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("So «numbers: horizon, _|$Y_{s+2} / 7$»", "So «numbers: horizon, _|$Y_{s+3} / 7$»"),
        ("So «numbers: size(folds)|$Y_{s+2}$»", "So «numbers: size(folds)|$Y_{s+3}$»"),
        ("So «1000 * a|250» per 1,000", "So «1000 * a|300» per 1,000"),
        ("So «a|0.2» at the 5% level", "So «a|0.3» at the 5% level"),
        (
            "One in about «5/a|24», 1 in «5/a|24» or «5 * a|2».",
            r"One in about «5/a|16.7», 1 in «5/a|$\approx 16.7$» or «5 * a|1.5».",
        ),
        ("So 1/2 and «5/a|24»", "So 1/2 and «5/a|50/3»"),
        ("So «1 - a/75|≈94%» or «1 - a/75|≈0.94»", "So «1 - a/75|≈99.6%» or «1 - a/75|≈0.996»"),
        ("So «numbers: a, risk|10–20%»", "So «numbers: a, risk|30–37.5%»"),
        ("So «numbers: sold, risk|$x^2 = 1$»", "So «numbers: sold, risk|$x^{24} = 0.375$»"),
        (r"So «numbers: sold, sold|$\frac12$»", r"So «numbers: sold, sold|$\frac{24}{24}$»"),
        ("So «numbers: neg, neg, _, a|$1 - 2^2 + b = -5$»", "So «numbers: neg, neg, _, a|$-0.3 - (-0.3)^2 + b = 0.3$»"),
        (r"So «numbers: a/9|$b \approx 0.50$»", r"So «numbers: a/9|$b \approx 0.033$»"),
        ("So «(a/2.7, 5a)|$(1/9, 4)$»", "So «(a/2.7, 5a)|$(1/9, 3/2)$»"),
        ("分数0.1、0.2之中，阈值为«a|∞»", "分数0.1、0.2之中，阈值为«a|0.3»"),
        ("So ≈«a/9|0.5» or «a/9|0.5»", "So ≈«a/9|0.03» or «a/9|≈0.0333»"),
        (r"\checked{neg}{$-$0.5} \checked{a}{$-$0.5}", r"\checked{neg}{$-$0.3} \checked{a}{0.3}"),
        (r"\checked{neg}{0.5} \checked{neg}{$-50$\%}", r"\checked{neg}{$-$0.3} \checked{neg}{$-30$\%}"),
        (r"\checked{sold * 10^5}{1{,}250}", r"\checked{sold * 10^5}{2{,}400,000}"),
        (r"$\checked{neg}{0.5}^k - \checked{neg}{0.5}$", r"$\checked{neg}{(-0.3)}^k - \checked{neg}{(-0.3)}$"),
        (r"$2x \checked{a}{- 0.5} = \checked{a}{-0.5}$", r"$2x \checked{a}{+ 0.3} = \checked{a}{0.3}$"),
        ("So −1, «numbers: neg|$b = 0.5$»", "So −1, «numbers: neg|$b = -0.3$»"),
        ("So *x* «a|-0.5»", "So *x* «a|+ 0.3»"),
        (r"\checked{risk, a}{$\mathbf{0.5}_{\pm 0.1}$}", r"\checked{risk, a}{$\mathbf{0.375}_{\pm 0.3}$}"),
        (r"$b = \checked{a/9}{0.5}$", r"$b = \checked{a/9}{\frac{1}{30}}$"),
        (r"\checked{neg}{\textbf{--0.5}} \checked{a}{--5\%}", r"\checked{neg}{\textbf{--0.3}} \checked{a}{30\%}"),
        (r"\def\v{\checked{a}{0.1}} \v, \v", r"\def\v{\checked{a}{0.3}} \v, \v"),
    ],
)
def test_sync_writes_what_fits_its_place(run, old, new):
    outcome, after = run("sync", marks(old))
    assert (outcome.exit_code, after) == (0, marks(new))


@pytest.mark.parametrize(("command", "module", "name"), [("sync", sync, "_edits"), ("mark --write", marking, "marked")])
def test_an_edit_that_is_made_meanwhile_stays(run, tmp_path, monkeypatch, command, module, name):
    original = getattr(module, name)

    def interrupted(*arguments):
        (tmp_path / "p.md").write_text("A new paragraph.")
        return original(*arguments)

    monkeypatch.setattr(module, name, interrupted)
    outcome, after = run(command, marks("It is «a|0.4», and 0.375."))
    assert (outcome.exit_code, after, "has changed" in outcome.stderr) == (2, "A new paragraph.", True)


@pytest.mark.parametrize(
    ("case", "old", "new"),
    [
        (
            TASK2 + "\n",
            "It has 100 negatives. The 0–1 risk is 0.13.",
            "It has 100 negatives. The 0–1 risk is «risk|0.13».",
        ),
        (
            TASK3,
            r"So $\rho = 1/3$, but 1/3 and ρ = 1/3.",
            r"So «target_share|$\rho = 1/3$», but 1/3 and ρ = «target_share|1/3».",
        ),
        ("given: {sensitivity: 0.95}", "It is 95% (95% CI 90 to 98).", None),
        (CASE, "So 0.3, 30%, 24 and horizon = 3.", "So 0.3, 30%, 24 and horizon = «horizon|3»."),
        (CASE, r"So $98.1 \pm 1.0$ or 98.1 ± 1.0.", r"So «folds|$98.1 \pm 1.0$» or «folds|98.1 ± 1.0»."),
        (CASE, r"GPT-0.375, Llama 0.375 and $37.5$%", r"GPT-0.375, Llama 0.375 and «risk|$37.5$%»"),
        (
            CASE,
            "$$\n\\begin{aligned}\nr &= 0.375\n\\end{aligned}\n$$",
            "«risk|\n$$\n\\begin{aligned}\nr &= 0.375\n\\end{aligned}\n$$\n»",
        ),
        (CASE, r"So 0.375–1.2%, \$0.375 and p < 0.375 in 0.375 seconds", None),
        ("given: {n: 12500}", "有n = 1.25万人", "有n = «n|1.25万»人"),
        (CASE + "decimals: rounded", "So 0.38 and 9 ± 0.375", None),
        (CASE, "风险是**0.375**，", "风险是«risk|**0.375**»，"),
        (CASE, "So $b = 7, r = 0.375$", "So «_, risk|$b = 7, r = 0.375$»"),
        (CASE, "$$ r = 0.375 $$ {#eq-r}", "«risk|\n$$ r = 0.375 $$ {#eq-r}\n»"),
        (CASE, "So $2 \\times 0.375 = b$, 0.375², -0.375 and 0.375 million", None),
        (CASE, "![a](b){width=0.375} <script>a = 0.375</script> <a b=0.375>\n\n```{image} a\n:scale: 0.375\n```", None),
        (CASE, r"\tolerance=0.375 \foo 0.375 \def\v{0.375} \v", None),
    ],
)
def test_mark_ties_only_what_is_sure(run, case, old, new):
    assert run("mark --write", old, case)[1] == marks(new or old)


def test_mark_does_not_mention_an_event_or_the_number_of_an_item(run):
    assert "p.md" not in run("mark", "1\\. If Y=1 or $Y = 0$, then", TASK3)[0].stderr


def test_mark_asks_about_the_rest_with_one_key_each(run):
    outcome, after = run("mark --interactive", "So 3 or $Y_{2s+3}$, three, 24 and 0.3.", input="1\n11sq")
    assert after == marks("So «horizon|3» or «numbers: _, horizon|$Y_{2s+3}$», «horizon|three», 24 and 0.3.")
    assert "[1] sold" in outcome.stderr


def test_mdx_is_not_marked(cli, tmp_path):
    (tmp_path / "p.mdx").write_text("```verifier\ngiven: {a: 0.375}\n```\nIt is 0.375.")
    assert "MDX" in cli("mark", "--write", "p.mdx").stderr


PIECES = ["0.375", "0.375", "24", " ", " ", "风险", "a", "，", ".", "*", "**", "_", "`", "$", "\\", "[", "]", "(", ")"]
PIECES += [
    "\n",
    "\n\n",
    "\n- ",
    "\n> ",
    "\n# ",
    "\n    ",
    "|",
    "\n|a|b|\n|-|-|\n",
    "<b>",
    "&",
    "#",
    ";",
    "!",
    "~~",
    "<",
    ">",
]


def rendered(text):
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    return re.sub(r"<!--(?:=|numbers|/).*?-->", "", html).replace(GUARD, "").split()


@pytest.mark.slow
@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), min_size=2, max_size=9).map("".join))
def test_marking_never_changes_the_rendered_page(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "p.md"
    page = Page(Source(path, (before := "```verifier\ngiven: {risk: 0.375, sold: 24}\n```\n\n" + text).encode()))
    spots = [spot for spot in proposals.spots_of(page) if spot.explanation.names and not spot.is_doubtful]
    for _, data in marking.marked(page.document, {spot: spot.explanation.names[0] for spot in spots}).files:
        assert rendered(data.decode()) == rendered(before)
        assert Page(Source(path, data)).document.text.split() == page.document.text.split()


def test_sync_keeps_the_counts_of_a_ratio(cli, tmp_path):
    page = "```verifier\ngiven: {p: 3/65}\n```\nIt is <!--=p-->$60/250 = 0.24$<!--/-->."
    (tmp_path / "p.md").write_text(page)
    assert (cli("sync", "p.md").exit_code, (tmp_path / "p.md").read_text()) == (1, page)


def test_mark_keeps_a_label_beside_its_formula(cli, tmp_path):
    (tmp_path / "p.qmd").write_text("```verifier\ngiven: {y: 0.8637}\n```\nIt is $$y = 0.8637$$ {#eq-a} as shown.")
    cli("mark", "--write", "p.qmd")
    assert "$$ {#eq-a}" in (tmp_path / "p.qmd").read_text() and cli("check", "p.qmd").exit_code == 0


@pytest.mark.parametrize(
    "text",
    [
        r"\SI{\checked{n}{24}}{\percent}",
        r"\checked{n}{24}\,000",
        r"$\checked{n}{24}\,000$",
        r"$\checked{n}{24}\frac12$",
    ],
)
def test_latex_that_goes_on_from_a_mark_is_part_of_its_number(cli, tmp_path, text):
    (tmp_path / "c.yaml").write_text("given: {n: 24}")
    (tmp_path / "p.tex").write_text(f"% verifier: c.yaml\nIt is {text} here.\n")
    assert cli("check", "p.tex").exit_code == 1


def test_sync_mixes_no_separators_of_thousands(cli, tmp_path):
    (tmp_path / "c.yaml").write_text("given: {n: 1234567, m: 2500}")
    page = "% verifier: c.yaml\n" + r"\checked{n}{1\,200} and \checked{m}{1\,200}"
    (tmp_path / "p.tex").write_text(page)
    assert cli("sync", "p.tex").exit_code == 1
    assert (tmp_path / "p.tex").read_text() == page.replace(r"{m}{1\,200}", r"{m}{2\,500}")


@pytest.mark.parametrize("text", ["$<!--=n/3-->12.50<!--/--> a month", "<!--=n-->21<!--/-->st"])
def test_sync_leaves_a_price_or_an_ordinal_that_it_would_garble(cli, tmp_path, text):
    page = f"```verifier\ngiven: {{n: 25}}\n```\nIt is {text}."
    (tmp_path / "p.md").write_text(page)
    assert (cli("sync", "p.md").exit_code, (tmp_path / "p.md").read_text()) == (1, page)


def test_a_mark_covers_only_its_half_of_a_ratio_and_none_goes_into_raw_latex(cli, tmp_path):
    page = "```verifier\ngiven: {x: 56, r: 0.0875}\n```\nSo <!--=x-->56<!--/-->/400, a \\textbf{rate of 0.0875}."
    (tmp_path / "p.qmd").write_text(page)
    assert "56/400" in cli("check", "--unmarked", "p.qmd").stdout
    cli("mark", "--write", "p.qmd")
    assert (tmp_path / "p.qmd").read_text() == page


def test_mark_reads_a_number_of_a_formula_with_its_rounding_sign_and_its_thin_space(run):
    text = r"\begin{document} $PPV = \frac{170}{170+588} \approx 22.4\%$ of 9\,800 \end{document}"
    said = run("mark", text, "given: {n: 9800}\ndefine: {ppv: 170/758}")[0].stderr
    assert ("could be ppv" in said, "could be n" in said, "has no ≈" in said) == (True, True, False)


@pytest.mark.parametrize(
    "text",
    [
        "Risk > «risk|0.375»",
        "The risk is above «risk|0.375»",
        "So «numbers: p_value|$p < 0.25$»",
        "a p-value below «p_value|0.25»",
    ],
)
def test_a_bound_is_not_marked_as_the_value_that_it_bounds(run, text):
    outcome, _ = run("check", marks(text), "given: {risk: 0.375, p_value: 0.25}")
    assert (outcome.exit_code, "under `bounds`" in outcome.stderr) == (2, True)


def test_a_threshold_may_be_marked(run):
    text = "A risk above «risk_limit|0.375», or a coverage of at least «coverage|0.9»"
    assert run("check", marks(text), "given: {risk_limit: 0.375, coverage: 0.9}")[0].exit_code == 0


def test_a_number_that_is_said_of_another_quantity_is_not_tied(run):
    case = "given: {log_loss: 0.474, average_precision: 0.717}"
    text = "The log loss is 0.717, and the average precision is %s."
    assert run("mark --write", text % "0.717", case)[1] == marks(text % "«average_precision|0.717»")


@pytest.mark.parametrize(
    "text",
    [
        r"So «numbers: x * 100|$x \approx 1{,}234$»",
        r"So «numbers: x|$x \approx \$12.34$»",
        "So «x|≈€12.34» or ≈£«x|12.34»",
    ],
)
def test_a_rounding_sign_reaches_over_separators_and_currency_signs(run, text):
    assert [run("check", marks(text), f"given: {{x: {x}}}")[0].exit_code for x in (12.344, 12.36)] == [0, 1]


def test_a_price_stays_a_price(run):
    text = r"It costs \$\checked{p}{%s} or \checked{p}{€%s}, and $\frac{1}{2}$ of it."
    assert run("sync", text % ("35", "12.35"), "given: {p: 39.9}")[1] == text % ("39.90", "39.90")
    outcome, after = run("sync", loss := marks(r"Profit \$«p|35»."), "given: {p: -3000}")
    assert (outcome.exit_code, after) == (1, loss)


def test_the_zeros_of_a_tied_result_are_digits(run):
    text = r"So «numbers: a, _, v|$1000 \times 1.05 %s 1100$»."
    exit_codes = [
        run("check", marks(text % sign), "given: {a: 1000, v: 1100}")[0].exit_code for sign in ("=", "\\approx")
    ]
    assert exit_codes == [1, 0]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            r"«numbers: _, r, _, y|$1000 \times 1.1^{10} = 2593.74$»",
            r"«numbers: _, r, _, y|$1000 \times 1.035^{10} = 1410.60$»",
        ),
        ("«numbers: r/3, r|$0.5 + b = 1.5$»", "«numbers: r/3, r|$0.345 + b = 1.035$»"),
        ("«numbers: 1/12, r|$0.5 + b = 1.5$»", "«numbers: 1/12, r|$0.0833333 + b = 1.035$»"),
        (
            r"«numbers: y, y|$a \approx 1.5 \\ b \approx 1.5$»",
            r"«numbers: y, y|$a \approx 1410.6 \\ b \approx 1410.6$»",
        ),
        (r"«numbers: r, _, _|$0.85 \pm 1.96 \times 0.02$»", r"«numbers: r, _, _|$1.035 \pm 1.96 \times 0.02$»"),
        ("«x|$0.03 < 0.05$»", "«x|$0.0496 < 0.05$»"),
    ],
)
def test_a_new_rounding_has_the_digits_that_its_sentence_needs(run, old, new):
    case = "given: {k: 1}\ndefine: {r: 1.035, x: 0.0496, y: 1000 * r^10}\ndecimals: rounded"
    outcome, after = run("sync", marks(f"So {old}"), case)
    assert (outcome.exit_code, after) == (0, marks(f"So {new}"))


SURVEY = "given: {owners: 90, homes: 250}\ndefine: {p: owners/homes, se: sqrt(p * (1 - p)/homes)}"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("So $p = 90/250 = 0.36$", "So «numbers: owners, homes, p|$p = 90/250 = 0.36$»"),
        (
            r"So $\sqrt{0.36(1 - 0.36)/250} \approx 0.0304$",
            r"So «numbers: p, _, p, homes, se|$\sqrt{0.36(1 - 0.36)/250} \approx 0.0304$»",
        ),
        ("So $p = 90/250 = 0.36, se ≈ 0.0304$", "So «numbers: owners, homes, p, se|$p = 90/250 = 0.36, se ≈ 0.0304$»"),
        (r"So $9/25 = 0.36$ or $p = 90/250 = 9/25$", "So «p|$9/25 = 0.36$» or «p|$p = 90/250 = 9/25$»"),
        (
            r"\begin{document}$\frac{90}{250} = 0.36$\end{document}",
            r"\begin{document}$\frac{\checked{owners}{90}}{\checked{homes}{250}} = \checked{p}{0.36}$\end{document}",
        ),
    ],
)
def test_mark_asks_about_each_number_of_a_calculation(run, old, new):
    assert not re.search("numbers:|checked", run("mark --write", old, SURVEY)[1])
    assert run("mark -i", old, SURVEY, input="1" * 9)[1] == marks(new)
    assert run("check", marks(new), SURVEY)[0].exit_code == 0


def test_operands_that_mark_tied_follow_their_inputs(run):
    _, page = run("mark -i", r"So $\sqrt{0.36(1 - 0.36)/250} \approx 0.0304$", SURVEY, input="1" * 9)
    outcome, after = run("sync", page, SURVEY.replace("90", "100"))
    assert (outcome.exit_code, r"\sqrt{0.4(1 - 0.4)/250} \approx 0.0310" in after) == (0, True)


def test_both_halves_of_a_fraction_cover_it(run):
    text = r"$\frac{\checked{sold}{24}}{\checked{horizon}{3}}$"
    assert "every number in digits has a mark" in run("check", text)[0].stdout


def test_a_number_that_passes_a_thousand_is_grouped_as_its_page_is(run):
    assert run("sync", marks("Of 20,000, «100 * sold|800»."))[1] == marks("Of 20,000, «100 * sold|2,400».")
    assert run("sync", marks("Of 20000, «100 * sold|800»."))[1] == marks("Of 20000, «100 * sold|2400».")


def test_a_short_input_is_not_rounded_unless_the_page_says_so(run):
    case = "given: {alpha: 0.025, share: 0.123456}\ndecimals: rounded"
    assert run("check", marks("So «alpha|0.03»"), case)[0].exit_code == 1
    assert run("check", marks("So «alpha|≈0.03» and «share|0.12»"), case)[0].exit_code == 0
    assert run("sync", marks("So «alpha|0.05»"), case)[1] == marks("So «alpha|0.025»")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"«numbers: q, _, 1000 * q|$0.99 \times 1000 = 990$»", r"«numbers: q, _, 1000 * q|$0.986 \times 1000 = 986$»"),
        (
            r"$\checked{q}{0.99} \times 1000 = \checked{1000 * q}{990}$",
            r"$\checked{q}{0.986} \times 1000 = \checked{1000 * q}{986}$",
        ),
        (r"«numbers: q, _, 1000 * q|$0.99 \times 1000 = 986$»", None),
        ("«50/81, 63/81|62–78%»", None),
        ("«50/81, 63/81|60–70%»", "«50/81, 63/81|62–78%»"),
        ("1 in «23/3|8», and $84/120 = 0.7$", "1 in «23/3|7.67», and $84/120 = 0.7$"),
    ],
)
def test_sync_where_decimals_are_rounded(run, old, new):
    outcome, after = run("sync", marks(f"So {old}"), "given: {p: 0.014}\ndefine: {q: 1 - p}\ndecimals: rounded")
    assert (outcome.exit_code, after) == (0, marks(f"So {new or old}"))


def test_a_denominator_keeps_its_thousands(run):
    assert "94/1,880" in run("check --unmarked", marks("So «sold|24» and 94/1,880."))[0].stdout


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("«numbers: a, b, a/b|$12/40 = 0.3$»", "«numbers: a, b, a/b|$13/40 = 0.325$»"),
        ("«numbers: a, b, a/b|$20/40 = 50\\%$»", "«numbers: a, b, a/b|$13/40 = 32.5\\%$»"),
        ("«numbers: a, b, a/b|$12/40 \\approx 0.3$»", "«numbers: a, b, a/b|$13/40 \\approx 0.3$»"),
        ("«numbers: a, _, a/41|$14/41 = 0.34$»", "«numbers: a, _, a/41|$13/41 = 0.32$»"),
        ("«numbers: a, _, a/128|$14/128 = 0.11$»", "«numbers: a, _, a/128|$13/128 = 0.10$»"),
        ("«numbers: a, b, a/b|$13/40 = 0.33$»", None),
    ],
)
def test_a_result_that_changes_is_given_in_full_if_it_is_short(run, old, new):
    outcome, after = run("sync", marks(f"So {old}"), "given: {a: 13, b: 40}\ndecimals: rounded")
    assert (outcome.exit_code, after) == (0, marks(f"So {new or old}"))


@pytest.mark.parametrize("comma", ["{,}", "\\,"])
def test_working_may_group_its_thousands(run, comma):
    case, working = "given: {rate: 0.03, n: 49600}\ndefine: {alarms: rate * n}", rf"0.03 \times 49{comma}600 = 1{comma}"
    assert run("check", marks(f"So «alarms|${working}488$»"), case)[0].exit_code == 0
    assert run("sync", marks(f"So «alarms|${working}489$»"), case)[1] == marks(f"So «alarms|${working}488$»")
    assert "could be n\n" in run("mark", f"So ${working}488$", case)[0].stderr


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("«r1|12%» − «r0|5%» = «100 * (r1 - r0)|7» points", "«r1|13%» − «r0|4.5%» = «100 * (r1 - r0)|8.5» points"),
        ("«n|800» × «r0|0.05» = «n * r0|40» cases", "«n|900» × «r0|0.045» = «n * r0|40.5» cases"),
        ("«numbers: r1, n, n * r1|$0.288889 × 900 = 260$»", "«numbers: r1, n, n * r1|$0.13 × 900 = 117$»"),
        ("«r0|5%» of «n|800», and 2 + 2 = 4", "«r0|5%» of «n|900», and 2 + 2 = 4"),
    ],
)
def test_a_calculation_in_prose_is_rewritten_as_one(run, old, new):
    outcome, after = run(
        "sync", marks(f"So {old}"), "given: {r1: 0.13, n: 900}\ndefine: {r0: 54/1200}\ndecimals: rounded"
    )
    assert (outcome.exit_code, after) == (0, marks(f"So {new}"))


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("96/704 ≈ 0.136.", "«numbers: ill, well, odds|96/704 ≈ 0.136»."),
        ("odds = 96/704 ≈ 0.136 here", "odds = «numbers: ill, well, odds|96/704 ≈ 0.136» here"),
        ("(96 + 704 = 800)", "(«numbers: ill, well, everyone|96 + 704 = 800»)"),
        ("96/1,140 ≈ 8.4%.", "«numbers: ill, town, share|96/1,140 ≈ 8.4%»."),
    ],
)
def test_mark_asks_about_each_number_of_a_calculation_in_prose(run, text, marked):
    case = "given: {ill: 96, well: 704, town: 1140}\ndefine: {odds: ill/well, everyone: ill + well, share: ill/town}"
    outcome, after = run("mark --write", f"So {text}", case)
    assert (after, "Left to choose: 3." in outcome.stderr) == (f"So {text}", True)
    assert run("mark -i", f"So {text}", case, input="111")[1] == marks(f"So {marked}")
    assert run("check", marks(f"So {marked}"), case)[0].exit_code == 0


def test_counts_before_a_result_are_not_reduced(run):
    outcome, after = run("sync", marks("So «odds|96/704» ≈ «odds|0.136»"), "given: {a: 117}\ndefine: {odds: a / 783}")
    assert (outcome.exit_code, "96/704" in after) == (1, True)


@pytest.mark.parametrize(
    "text",
    ["twenty-«x|five»", "«x|five»-sixths", "«x|five» and a half", "«4 * x|twenty»-one", "a hundred and «x|five»"],
)
def test_a_part_of_a_number_in_words_is_no_number(run, text):
    page = marks(f"We saw {text} cases.")
    assert run("check", page, "given: {x: 5, y: 20}")[0].exit_code == 1
    assert run("sync", page, "given: {x: 3}")[1] == page
    unmarked = re.sub("<!--.*?-->", "", page)
    assert run("mark -i", unmarked, "given: {x: 5, y: 20}", input="11")[1] == unmarked


@pytest.mark.parametrize("text", ["F1 = «f|0.8437»", "R² = «f|0.8437»", "x1 + y = «f|0.8437»", "P(Y = 1) = «f|0.8437»"])
def test_a_name_with_a_digit_starts_no_calculation(run, text):
    unmarked = re.sub("<!--.*?-->", "", page := marks(f"So {text}."))
    assert run("mark --write", unmarked, "given: {f: 0.8437}")[1] == page


@pytest.mark.parametrize("old", ["«low|0.3»--«high|2.3»", "«low|0.3»–«high|2.3»", "«low, high|0.3--2.3»"])
def test_a_minus_does_not_merge_with_the_dash_of_a_range(run, old):
    outcome, after = run("sync", marks(f"So {old}."), "given: {low: -2.4, high: -0.6}")
    assert outcome.exit_code == 0
    assert re.fullmatch(r"So -2.4(--|–)\$-0.6\$\.", re.sub("<!--.*?-->", "", after))


def test_a_calculation_that_sync_makes_loose_is_reported(run):
    case = "given: {p: 0.051}\ndefine: {n: 10000 * p * (1 - p)}\ndecimals: rounded"
    page = marks(r"So «numbers: _, p, _, n|$10000 \times 0.05 \times 0.95 = 475$»." + "\n\nAnd 2/3 = 0.66.")
    outcome, after = run("sync", page, case)
    assert (outcome.exit_code, outcome.stdout.count("is loose")) == (1, 1)
    outcome = run("check", after, case)[0]
    assert (outcome.exit_code, outcome.stdout.count(": loose: ")) == (0, 2)


def test_a_decimal_divisor_is_a_number_of_its_own(run):
    assert "1/0" not in run("check --unmarked", marks("So «numbers: _, a|$1/0.3$»."))[0].stdout


def test_a_calculation_with_a_power_is_not_marked_unasked_in_latex(run):
    page = r"\begin{document}So $3540^2/480 = 26107.5$.\end{document}"
    outcome, after = run("mark --write", page, "given: {a: 3540, b: 480}\ndefine: {ssr: a^2/b}")
    assert (after, "could be ssr" in outcome.stderr) == (page, True)


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs Pandoc")
def test_pandoc_prints_what_latex_marks_hold(cli, tmp_path):
    (tmp_path / "verifier.sty").write_text(cli("new", "verifier.sty").stdout)
    page = r"\documentclass{article}\usepackage{verifier}\begin{document}So \checked{risk}{74\%}.\end{document}"
    arguments = ["pandoc", "--from=latex", "--to=plain"]
    assert subprocess.check_output(arguments, input=page, text=True, cwd=tmp_path).strip() == "So 74%."


def test_a_pointer_by_title_shows_the_error_of_its_case(run):
    page, case = (
        marks("<!--verifier: case.yaml#a-->\n\nSo «x|1»."),
        "title: a\ngivn: {x: 1}\n---\ntitle: b\ngiven: {x: 1}",
    )
    assert "givn" in run("check", page, case)[0].stderr


@pytest.mark.parametrize(("old", "new"), [("12345.678", "23456.789"), ("1234567.89", "2345678.91")])
def test_a_long_operand_keeps_its_places(run, old, new):
    def page(number):
        return marks(rf"So «numbers: a/1, _, a|${number} \times 1 = {number}$».")

    outcome, after = run("sync", page(old), f"given: {{a: {new}}}\ndecimals: rounded")
    assert (outcome.exit_code, after) == (0, page(new))
