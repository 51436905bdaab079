"""LaTeX files and notebooks, answers as people write them, and the numbers that no mark covers."""

import json
import shutil

import pytest
from markdown_it import MarkdownIt
from support import ROOT, TASK2, TASK3, refusal, stating

CONFORMAL = "problem: conformal\ngiven: {calibration: {score: [0.1, 0.4]}, coverage: 0.6, prediction: 2}\n"
AUDIT = "problem: split-audit\ngiven:\n  assignments:\n    fold: [1, 1, 1, 1]\n    entity: [A, B, C, D]\n"
AUDIT += "    role: [train, train, train, test]\n"
POINTER = "<!--verifier: case.yaml-->\n"


@pytest.fixture(autouse=True)
def case(tmp_path):
    (tmp_path / "case.yaml").write_text(TASK3)


@pytest.mark.parametrize(
    ("case", "name", "answer", "verdict"),
    [
        (TASK2, "target_prior", "π1=0.7，π0=0.3", "exact"),
        (TASK2, "target_prior", r"$\pi_{T,0} = 0.3,\quad \pi_{T,1} \approx 0.7$", "exact"),
        (TASK2, "target_prior", r"\pi_{S,0} = 0.3, \pi_{S,1} = 0.7", "unreadable"),
        (TASK2, "target_prior", r"\pi_S(0) = 0.3, \pi_S(1) = 0.7", "unreadable"),
        (TASK2, "target_prior", r"\pi_T(0) = 0.3, \pi_T(1) = 0.7", "exact"),
        (TASK2, "target_prior", "weights_0 = 0.3, weights_1 = 0.7", "unreadable"),
        (TASK2, "(target_prior[0], target_prior[1])", "(p_1, p_0) = (0.3, 0.7)", "unreadable"),
        (TASK2, "(target_prior[0], target_prior[1])", "(p_0, p_1) = (0.3, 0.7)", "exact"),
        (TASK2, "target_prior", "0: 0.3, 1: 0.7", "exact"),
        (TASK2, "target_prior", "(p_1, p_0) = (0.7, 0.3)", "exact"),
        (TASK2, "target_prior", "(p_1, p_0) = (0.3, 0.7)", "wrong"),
        (TASK2, "target_prior", "(p_1, p_2) = (0.3, 0.7)", "exact"),
        (TASK2, "target_prior", "π1=0.3, π0=0.7", "wrong"),
        (TASK2, "target_prior", "π1=0.3, π2=0.7", "unreadable"),
        (TASK2, "target_prior", "π0=0.3, π0=0.3", "unreadable"),
        (TASK2, "target_prior[0]", "π_1 = 0.3", "unreadable"),
        (TASK2, "source_prior", "都是 1/2", "exact"),
        (TASK2, "target_prior", "all 0.3", "wrong"),
        (TASK2, "risk", "all 0.13", "unreadable"),
        (TASK2, "risk", "约为 0.1", "rounded"),
        (TASK2, "risk", "0.13 < 0.2 <= 1/5", "exact"),
        (TASK2, "risk", "0.13 < 0.2 < 1/5", "wrong"),
        (TASK2, "risk", "0.12 < 0.2", "wrong"),
        (TASK2, "risk", "R < 0.2", "unreadable"),
        (TASK2, "target_size", "100 examples", "exact"),
        *(
            (TASK2, "target_size", f"100{word}", "unreadable")
            for word in ("万", " thousand", "万个", "倍", " dozen", "k")
        ),
        (TASK2, "rank", "两个", "exact"),
        (TASK2, "rank", "十二", "wrong"),
        (CONFORMAL, "interval", "1.6至2.4", "exact"),
        (CONFORMAL, "interval", "from 1.6 to 2.5", "wrong"),
        (CONFORMAL, "interval", "the whole real line", "wrong"),
        (CONFORMAL.replace("0.6", "0.9"), "interval", r"$\mathbb{R}$", "exact"),
        (AUDIT, "untested_entities", "A–C", "exact"),
        (AUDIT, "untested_entities", "A, B to C", "exact"),
        (AUDIT, "untested_entities", "A to D", "wrong"),
        (AUDIT, "untested_entities", "C to A", "wrong"),
    ],
)
def test_answers_as_people_write_them(case, name, answer, verdict):
    assert stating(case, name, answer).verdict == verdict


def test_what_went_wrong_is_named():
    assert "Write 2 numbers, with commas" in stating(TASK2, "weights", "big").notes[-1]
    assert "13/100 < 1/10 is false" in stating(TASK2, "risk", "0.13 < 0.1").notes[0]
    assert "line 2 has a full-width ，" in refusal(TASK3.replace("0.8, 0.2", "0.8，0.2") + "stated: {target_risk: 1}")
    assert "line 4 has a full-width ：" in refusal(TASK3 + "stated:\n  target_risk：1")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("p.tex", r"\checked{target\_risk}{37\%} % 1", r"\checked{target\_risk}{74\%} % 1"),
        ("p.tex", r"\checked{posterior[1]}{0.5}", r"\checked{posterior[1]}{$\approx 0.111$}"),
        ("p.tex", r"\[\checked{posterior}{(0.5, 0.5)}\]", r"\[\checked{posterior}{\approx (0.111, 0.667)}\]"),
        ("p.tex", r"$\checked{weights[1]/0}{}$", r"$\checked{weights[1]/0}{\text{undefined}}$"),
        (
            "p.tex",
            r"\checked{source_risk, target_risk}{$a=0.1$ and $b=0.2$}",
            r"\checked{source_risk, target_risk}{$a=0.26$ and $b=0.74$}",
        ),
        ("p.md", "So <!--=posterior-->(0.5, 0.5)<!--/-->", r"So <!--=posterior-->$\approx (0.111, 0.667)$<!--/-->"),
        ("p.md", "So <!--=1/0-->2<!--/-->", None),
        ("p.md", "So <!--=weights[2] * inf-->2<!--/-->", r"So <!--=weights[2] * inf-->$\infty$<!--/-->"),
        ("p.md", "权重的总数有<!--=weights[2]-->三个<!--/-->", "权重的总数有<!--=weights[2]-->四个<!--/-->"),
        ("p.md", "源分布是否覆盖：<!--=covered--><!--/-->", "源分布是否覆盖：<!--=covered-->是<!--/-->"),
        ("p.md", "So <!--=weights-->all 4<!--/-->", "So <!--=weights-->(1/4, 4)<!--/-->"),
        ("p.md", "So <!--=weights-->w2 = 1, w1 = 1/2<!--/-->", "So <!--=weights-->w2 = 4, w1 = 1/4<!--/-->"),
    ],
)
def test_sync_writes_in_the_style_of_the_page(cli, tmp_path, name, old, new):
    opening = "% verifier: case.yaml\r\n" if name.endswith("tex") else POINTER
    (page := tmp_path / name).write_bytes(f"{opening}{old}\r\n".encode())
    assert cli("sync", name).exit_code == (0 if new else 2)
    assert page.read_bytes() == f"{opening}{new or old}\r\n".encode()


def test_sync_leaves_a_false_relation_to_its_author(cli, tmp_path):
    (page := tmp_path / "p.md").write_text(POINTER + "So <!--=target_risk-->0.1 < 0.2<!--/-->")
    run = cli("sync", "p.md")
    assert (run.exit_code, "0.74 < 0.2" in page.read_text(), "relation" in run.stdout) == (1, True, True)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (r"\verb|\checked{target_risk}{1}| \newcommand{\checked}[2]{#2} \checked{target_risk}{0.74}", 0),
        ("\\begin{verbatim}\\checked{target_risk}{1}\\end{verbatim}\\checked {target_risk}\n{0.74}", 0),
        (r"5\% \checked{target_risk}{1}", 1),
        (r"\checked{target_risk}{~0.7}", 1),
        (r"\checked{target_risk}{74%}", 2),
        (r"\checked{target_risk} 1", 2),
        ("% verifer: case.yaml\n\\checked{target_risk}{0.74}", 2),
    ],
)
def test_what_latex_shows_is_checked(cli, tmp_path, text, status):
    (tmp_path / "p.tex").write_text(f"% verifier: case.yaml\n{text}\n")
    assert cli("check", "p.tex").exit_code == cli("check", ".").exit_code == status


@pytest.mark.parametrize("style", [{"indent": 1, "ensure_ascii": False}, {"ensure_ascii": True}])
def test_a_notebook_keeps_every_other_byte(cli, tmp_path, style):
    def notebook(risk, weights):
        cells = [
            {"cell_type": "markdown", "source": POINTER + "```\nan open fence ends with its cell"},
            {"source": ["<!--=target_risk-->1<!--/-->"], "cell_type": "code", "outputs": [{"source": "x"}]},
            {
                "source": ['😀 "中"\n', f"<!--=target_risk-->{risk}<!--/--> and <!--=weights-->${weights}$<!--/-->"],
                "cell_type": "markdown",
            },
        ]
        return json.dumps({"cells": cells, "nbformat": 4}, **style).encode()

    (page := tmp_path / "p.ipynb").write_bytes(notebook("0.1", r"(\frac{1}{2}, 4)"))
    assert [cli(command, ".").exit_code for command in ("check", "sync", "check")] == [1, 0, 0]
    assert page.read_bytes() == notebook("0.74", r"(\frac{1}{4}, 4)")
    page.write_bytes(page.read_bytes()[:-5])
    assert "is no notebook" in cli("check", "p.ipynb").stderr


def test_unmarked_numbers_are_counted_and_listed(cli, tmp_path):
    text = (
        "# 2.1 Risk\n1. It is <!--=target_risk-->0.74<!--/-->, not 0.37 or $p_0 = \\frac{1}{4}$, `9`, F1 or [a](b/3).\n"
    )
    (tmp_path / "p.md").write_text(POINTER + text)
    assert "no mark covers 2 of its 3 numbers" in cli("check", "p.md").stdout
    assert "no mark covers 2 of its 3 numbers" in cli("sync", "p.md").stdout
    assert r"p.md:3: 0.37  \frac{1}{4}" in cli("check", "p.md", "--unmarked").stdout
    assert len(json.loads(cli("check", "p.md", "--json").stdout)["pages"][0]["unmarked"]) == 2


@pytest.mark.parametrize(
    "text",
    [
        "<!--=target_risk-->0.74<!--/--> is *it*",
        "So *it* is $R = <!--=target_risk-->0.74<!--/-->$",
        "- <!--=target_risk-->0.74<!--/--> is *it*",
    ],
)
def test_a_mark_that_would_show_wrongly_comes_with_its_mending(cli, tmp_path, text):
    (page := tmp_path / "p.md").write_text(f"{POINTER}\n{text}")
    (advice,) = json.loads(cli("check", "p.md", "--json").stdout)["pages"][0]["advice"]
    mended = advice["message"].partition("; write ")[2]
    page.write_text(f"{POINTER}\n{'So *it* is ' * ('$' in text)}{mended}")
    report = json.loads(cli("check", "p.md", "--json").stdout)
    assert (report["passed"], report["pages"][0]["advice"]) == (True, [])
    assert "<em>it</em>" in MarkdownIt().render(page.read_text())


@pytest.mark.parametrize(
    ("name", "pointer", "mark"),
    [("p.md", POINTER, "<!--=target_risk-->"), ("p.tex", "% verifier: case.yaml\n", r"\checked{target_risk}")],
)
def test_mark_places_what_one_quantity_explains(cli, tmp_path, name, pointer, mark):
    text = "0.74 is the risk, 0.37 a slip and 0.47 a typo, with (0.2, 0.8) and\n"
    text += "$$R_S = 0.26, \\quad w = (1/4, 4).$$\nHere 0.8 is unclear.\n"
    (page := tmp_path / name).write_text(pointer + text)
    run = cli("mark", name)
    assert (page.read_text(), mark in run.stdout) == (pointer + text, True)
    assert "0.47 has no explanation" in run.stderr
    assert "0.37 could be mistake[no_prior_factor].target_risk" in run.stderr
    assert "0.8 could be source[1], target[2]" in run.stderr
    cli("mark", name, "--write")
    report = json.loads(cli("check", name, "--json").stdout)
    names = ["target_risk", "target", "source_risk", "weights"]
    assert ([claim["name"] for claim in report["cases"][0]["claims"]], report["passed"]) == (names, True)
    assert ([n["text"] for n in report["pages"][0]["unmarked"]], report["pages"][0]["advice"]) == (
        ["0.37", "0.47", "0.8"],
        [],
    )


@pytest.mark.parametrize(
    "changes",
    [
        {
            "y:      [1, 1": "y:      [0, 0",
            "[31, 69]": "[40, 93]",
            "1/3,": "2/7,",
            "horizon: 3": "horizon: 12",
            "test_weight: 2": "test_weight: 9",
        },
        {"outer: 3": "outer: 4", "[[80, 10], [20, 90]]": "[[5, 5], [5, 5]]", "[0.8, 0.2]": "[0.7, 0.3]", "70%": "1/3"},
    ],
)
def test_the_chapter_stays_true_and_wholly_marked(cli, tmp_path, changes):
    shutil.copytree(ROOT / "cases/chapter", tmp_path / "chapter")
    text = (inputs := tmp_path / "chapter/inputs.yaml").read_text(encoding="utf-8")
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    inputs.write_text(text, encoding="utf-8")
    assert [cli(command, "chapter").exit_code for command in ("check", "sync", "check")] == [1, 0, 0]
    pages = json.loads(cli("check", "chapter", "--json").stdout)["pages"]
    assert [(page["unmarked"], page["advice"]) for page in pages] == [([], [])] * 2


@pytest.mark.parametrize(
    ("name", "answer", "verdict"),
    [
        ("target_risk", "$R_T = 0.74$", "exact"),
        ("target_risk", "$R = 0.74$", "exact"),
        ("target_risk", "$R_S = 0.74$", "unreadable"),
        ("target_risk", "R_{s} = 0.74", "unreadable"),
        ("target_risk", "$R_T^2 = 0.74$", "unreadable"),
        ("1 - target_risk", "$R_T = 0.26$", "unreadable"),
        ("(source_risk, target_risk)", "(R_S, R_T) = (0.26, 0.74)", "exact"),
        ("(source_risk, target_risk)", "(R_T, R_S) = (0.26, 0.74)", "unreadable"),
        ("weights", "weights[2] = 4, weights[1] = 1/4", "exact"),
        ("weights", "posterior[1] = 1/4, posterior[2] = 4", "unreadable"),
        ("target_risk", "74 percent", "exact"),
        ("target_risk", "0.74 per cent", "wrong"),
        ("weights", "0.25 and 4", "exact"),
        ("weights", "4 和 0.25", "wrong"),
        ("target_risk", r"\begin{aligned} R_T &= 0.02 + 0.72 \\ &= 0.74 \end{aligned}", "exact"),
        ("target_risk", r"\begin{aligned} R_T &= 0.02 + 0.71 \\ &= 0.74 \end{aligned}", "wrong"),
    ],
)
def test_labels_words_and_rows_hide_nothing(name, answer, verdict):
    assert stating(TASK3, name, answer).verdict == verdict


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        (r"$R\approx0.38$, $a\le38\%$, $b\times0.72$", ["0.38", r"38\%", "0.72"]),
        ("It is .99 (p = .05), r=-.91, in v1.2.", [".99", ".05", "-.91"]),
        ("风险为０．７５，即 26％，或为.5，见例2。", ["０．７５", "26％", ".5"]),
        ("Figure 3, Eq. (2.1), 第3章 and ![risk 0.38](a.png) show [0.5](b.md)", ["0.5"]),
    ],
)
def test_which_numbers_count(cli, tmp_path, text, numbers):
    (tmp_path / "p.md").write_text(f"{POINTER}\nSo <!--=target_risk-->0.74<!--/-->. {text}", encoding="utf-8")
    assert [n["text"] for n in json.loads(cli("check", "p.md", "--json").stdout)["pages"][0]["unmarked"]] == numbers


def test_mark_leaves_the_layout_of_latex_alone(cli, tmp_path):
    layout = r"\renewcommand{\arraystretch}{0.74}\setcounter{section}{2}\begin{tabular}{*{2}{c}}\scalebox{0.74}{x}"
    layout += r"\looseness=2 \cmidrule(lr){1-2}"
    layout += r"\mine[0.74]{a}{0.74} \begin{tikzpicture} \draw (0, 0.74); \end{tikzpicture}"
    (page := tmp_path / "p.tex").write_text(f"% verifier: case.yaml\n{layout} \\textbf{{0.74}}")
    cli("mark", "p.tex", "--write")
    assert page.read_text().endswith(layout + r" \textbf{\checked{target_risk}{0.74}}")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.md", POINTER + "\n$$\n\\begin{aligned}\nR_S &= 0.26 \\\\\nR_T\n&= 0.74\n\\end{aligned}\n$$\n"),
        (
            "p.tex",
            "% verifier: case.yaml\n\\begin{align}\nR_S &= 0.26 \\\\\n"
            "R_T &= 0.74 \\\\\n&= 0.74.\\label{a}\n\\end{align}\n",
        ),
    ],
)
def test_aligned_rows_are_marked_and_kept_true(cli, tmp_path, name, text):
    (page := tmp_path / name).write_text(text)
    cli("mark", name, "--write")
    marked = page.read_text()
    (tmp_path / "case.yaml").write_text(TASK3.replace("0.9]", "0.6]"))
    cli("sync", name)
    assert page.read_text() == marked.replace("0.26", "0.2").replace("0.74", "0.5") != marked


def test_a_percentage_in_words_is_marked_and_synced(cli, tmp_path):
    (page := tmp_path / "p.md").write_text(POINTER + "\nIt is target_risk = 74 percent.")
    cli("mark", "p.md", "--write")
    (tmp_path / "case.yaml").write_text(TASK3.replace("0.9]", "0.6]"))
    cli("sync", "p.md")
    assert page.read_text().endswith("<!--=target_risk-->50 percent<!--/-->.")


def test_two_is_counted_and_ranked_in_its_own_words(cli, tmp_path):
    (page := tmp_path / "p.md").write_text(
        POINTER + "\n有<!--=prior_factor-->三<!--/-->个，第<!--=prior_factor-->三<!--/-->个", encoding="utf-8"
    )
    cli("sync", "p.md")
    assert [part[-1] for part in page.read_text(encoding="utf-8").split("<!--/-->")[:2]] == ["两", "二"]


@pytest.mark.parametrize(
    "code",
    [
        *(
            r"\lstinline{a%b}",
            r"\lstinline[x=y]{a%b}",
            r"\lstinline{a}{}",
            r"\mintinline{c}{a % b}",
            r"\mintinline{c}|%|",
        ),
        *(r"\path{a%b}", r"\let\url\relax", r"\verb*|%|", r"\begin{alltt} 5%"),
    ],
)
def test_a_percent_sign_in_code_hides_no_mark(cli, tmp_path, code):
    text = r"\checked{source_risk}{0.26} " + code + r" \checked{target_risk}{0.5} \end{alltt}"
    (tmp_path / "p.tex").write_text(f"% verifier: case.yaml\n{text}\n")
    assert cli("check", "p.tex").exit_code == 1


@pytest.mark.parametrize(("before", "after", "count"), [(" -", "", 1), (" ", "%", 1), (" 0.5-", ".", 0)])
def test_a_sign_beside_a_mark_is_pointed_out(cli, tmp_path, before, after, count):
    (tmp_path / "p.md").write_text(f"{POINTER}\nIt is{before}<!--=target_risk-->0.74<!--/-->{after}")
    assert cli("check", "p.md").stdout.count("beside this mark") == count
