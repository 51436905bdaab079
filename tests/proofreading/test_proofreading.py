"""Proofreading calls a relation wrong only if no ordinary reading makes it true."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verifier import proofread
from verifier.proofreading.documents import proofread_paths
from verifier.reading.source import Source


def read(text, kind="md"):
    return proofread_paths([Source(Path(f"p.{kind}"), text.encode())])


def verdicts(text, kind="md"):
    return " ".join(relation.verdict for relation in read(text, kind).relations)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$0.3 \times 0.5 + 0.1 = p = 0.25$", "exact"),
        (r"$0.3 \times 0.5 + 0.1 = p = 0.26$", "wrong"),
        ("So 52 + 19 = 17 came, and 2*3*4 = 24.", "wrong exact"),
        ("得到（3＋4）×2＝15。", "wrong"),
        (r"$2/3 ≈ 0.67$, $2/3 = 0.66$, $2/3 = 0.68$", "rounded loose wrong"),
        (r"$0.67 \times 30 = 20.2$, $0.7 \times 30 = 20.2$", "loose wrong"),
        ("$3 \\times 2467 = 7{,}400$, and $76 = 41 + 17 + 9$", "rounded wrong"),
        (r"$1/4 + 1/4 = 3/4 = 0.75$", "wrong exact"),
        (r"$1/4 + 1/4 = 3/4 = 0.5$", "wrong"),
        (r"$3/8 = 37.5$, $\log(8) = 3$, $12/2 \times 3 = 2$, $1 + 5/2 = 3.0$", "loose loose loose loose"),
        ("It takes 3 / 100 = 30 ms, or 3 / 100 = 41 ms.", "loose wrong"),
        ("So 1200 * 2000 = 2.4 million, not 1200 * 2000 = 2.9 million.", "exact wrong"),
        (r"$2\frac{1}{2} + 1 = 3.5$, $2(3) = 6$, $[1 + 2]4 = 12$", "exact exact exact"),
        (r"$10 \pm 1.96 \times 2 = (6.08, 13.92)$ or $10 \pm 1.96 \times 2 = (6.08, 14.92)$", "exact wrong"),
        ("The NNT is $1/0.03 = 34$, rounded up, and not $1/0.03 = 34$.", "loose wrong"),
        ("So 84/1200 = 0.07 per 1,000, or 84/1200 * 1000 = 70 per 1,000.", "exact"),
        ("Of 200 patients, 30 (60%) of the 50 smokers. Of 200 patients, 30 (60%) of them left.", "wrong"),
        ("Roughly 600 of 2,000 (31%) came, and 600 of 2,000 (31%) left.", "wrong"),
        (r"So 5.25% − 1.50% = 375 basis points, \$500 − \$700 = (\$200), and 20% × \$50 = \$1,000.", "wrong"),
        ("Recall at 1/2 = 0.55, and fold 2/5 = 0.805.", ""),
        ("So 12 × 12 = 140, 120 + 135 = 260, 12 × 12 ≈ 140 and 1000/7 = 140.", "loose loose rounded rounded"),
        *((f"It is $2 + 2 = 5${' ' * gap}so the model fails.", "wrong") for gap in range(1, 8)),
        ("Year 1 -- 100 × 1.05 = 105.", ""),
        (r"So $1200 \times 5000 = 6$ million, and not $1200 \times 5000 = 7$ million.", "exact wrong"),
        ("$204/240 = 0.95$ -- a good recall.", "wrong"),
        (r"$3/4 < 0.7$ and $3/4 \le 0.75$", "wrong exact"),
        ("$$\\begin{aligned} a &= 1 + 2 \\\\ &\\quad + 3 \\\\ &= 6 \\\\ -2 + 1 &= -1 \\end{aligned}$$", "exact exact"),
        (r"$$a &= 1 + 1 & b &= 2 + 1 \\ &= 2 & &= 3$$ and $1 + 1/2 + 1/4 \cdots = 2$, $1/3 = 0.33\dots$", "rounded"),
        (r"$a = 5 \times 2 = 10 ~~~ b = 3 + 1$", ""),
        (r"$\begin{array}{c} 3 & 0.4 \\ \geq 4 & 0 \end{array}$ \only<5-6>30, $1/3 = 0.33333333333333331$", "loose"),
        ("Step 2 - 3 × 4 = 12, and $10 + $5 = $16.\nSo 15% of 240 = 48 or $1 + 1 = 2$", "wrong wrong exact"),
        ("30 + 45 = 70, 30 + 45 = 80, 30 + 35 = 60, 45/60 = 70%, 6 + 8 ≈ 10", "wrong loose loose wrong rounded"),
        ("So 12 + 34 = 64 in all, and 1/4 + 1/4 = 1 in 2", "wrong"),
        ("17÷5＝3……4，19÷5＝3余4", ""),
        (r"$72\,\text{km/h} = 72/3.6 = 20\,\text{m/s}$ or $3 + 4\,\text{m} = 8\,\text{m}$", "exact wrong"),
        ("3.5 million × 4 = 12 million, 3.5万 × 4 = 14万", "wrong exact"),
        ("$3$ + $4$ = 8, and `12 days * 3 = 35 days`", "wrong wrong"),
        ("It helped 3 of 8 patients (37.5%), or 40% (3/8), and 8人中有3人（35%）。", "exact loose wrong"),
        ("So (50 - 40)/40 = 30%, 13/40 ≈ 30%, 121/400 = 30% and about 40% (3/8).", "loose rounded rounded rounded"),
        ("Half of 10 + 2 = 7, x - 2 + 3 = 9, f(1 + 1) = 7, 1 + 2 = 9 squared and 7 + 7 = 2 mod 12", ""),
        (r"$\pi = 0.4$, $0 = 1$, 1 km = 1000 m, $2 + 2 \ne 5$, $1 + \dots + 4 = 9$, $x^2 + 1 = 5$", ""),
        (r"$96\pi ≈ 310.6$, $96\pi ≈ 301.6$, $36\pi = 113.04$, $4\pi = 12$", "wrong rounded loose loose"),
        (r"$100\pi = 40$, $\pi^{(0)} = 0.46$, $\pi(3) = 2\pi(1)$, $0.3\pi = 600$, $2\pi_1 = 9$", ""),
        (r"So 180° − 90° − 35° = 65°, $90^\circ - 35^\circ = 55^\circ$ and 350° + 20° = 10°.", "wrong exact"),
        ("Of the 240 homes surveyed, 54 (25.2%) had one. Among 8 men, 2 (25%) did.", "wrong exact"),
        ("$3/100 = 30$\n\nMB is the unit of the next paragraph.", "wrong"),
        ("`2 + 2 == 5` <!-- 2 + 2 = 5 -->\n\n```\n2 + 2 = 5\n```", ""),
        (
            "So $2 + 2 = 5$ <!--verifier-ignore-->\nand $2 + 2 = 5$\n\n$$\n2 + 2 = 5\n$$\n<!--verifier-ignore-->",
            "wrong",
        ),
    ],
)
def test_chains(text, expected):
    assert verdicts(text) == expected


@pytest.mark.parametrize(
    ("text", "actual", "slip"),
    [
        ("41 + 17 + 9 = 76", "67", "swapped"),
        ("$0.05/4 = 0.125$", "0.0125", "factor of 10"),
        ("$2 \\times 102 - 218 = 14$", "-14", "sign"),
        ("1,200 * 3 = 3,700", "3,600", ""),
        ("-log(0.002) = 2.07", "6.21", "base e"),
        ("4.5^2 = 9", "20.25", ""),
        ("3/8 = 42.0%", "37.5%", ""),
    ],
)
def test_the_right_value_is_given_in_the_style_of_the_text(text, actual, slip):
    (relation,) = read(text).relations
    assert (relation.verdict, relation.actual, slip in relation.message) == ("wrong", actual, True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("p = 0.2\nq = 1 - p = 0.7\nv = p * q = 0.14\nw = 2q = 1.6", "wrong exact exact"),
        ("1. Let n = 8, p = 1/4\n2. m = n p\n   = 2\np = 0.5\nn p = 2", "exact wrong"),
        ("p = 0.2\rq = 1 - p\r\n = 0.7", "wrong"),
        ("P(A) = 0.3\nP(B) = 1 - P(A) = 0.7\nx = y + 1\nx = 3 + 1 = 4", "exact exact"),
        ("s = sqrt(2) = 1.41\ns^2 = 2\nIn all, 3 + 4 = 8 came.\n1 + 1 = 3 # verifier-ignore", "rounded exact wrong"),
        ("r = 6\nB = πr² = 36π ≈ 131.1 cm²\nC = 2 pi r = 37.7\n3.14 < π", "exact wrong rounded exact"),
        ("π = 0.4\n100π = 40\nπ(1 - π) = 0.42\nlog10(100) = 3", "exact wrong wrong"),
        ("a = 1, b = 7, c = 6\nb² - 4ac = 52\nab = y + 1\nab + 1 = 9", "wrong"),
        ("m = 2 kg\ng = 9.8 m/s²\nh = 5 m\nm g h = 98 J\nm g = 16.9 N", "exact wrong"),
        ("g = 9.8\nm = 250 g = 0.25 kg\nW = mg = 3.45 N\nv = 6\np = mv = 1.6 kg m/s", "wrong wrong"),
        ("t = 1.43\n3t + 5 = 20\n3t = 16\n3 * 2 = 7\nt = 5\n3t = 16", "exact wrong wrong"),
        ("半径 r = 5 cm，高h = 12 cm\n底面积 S = 3.14 × r² = 78.5（平方厘米）\n体积 V = S × h = 924", "exact wrong"),
        ("x = 2\ntwice x = 4\nside c = 15\nc + x = 18", "wrong"),
        (
            "g = 9\nQ1. r = 0.1\nQ2. Now 5%\nV = 80/r = 80/0.05 = 1700\nw = 2/r\nw + 1 = 41\n2g = 19\nr + 1 = 1.1",
            "wrong wrong exact",
        ),
        ("n = 0.2 mol, V = 250 mL\nn/V = 0.0008 mol/L\nn/V = 0.8 mol/L\n3 km + 400 m = 403 km", "loose"),
        ("250 g / 1000 = 0.25 kg\n5 mg/kg * 20 kg = 100 mg\n2 m * 3 m = 6 m²", "exact exact exact"),
        ("2又1/3 + 1/2 = 17/6\n1/2 + 5/6 = 1又2/3\n3分之1 + 1 = 4/3", "exact wrong"),
        ("m = 0.5   c = 4 ohm\tΔT = 8\nQ = mcΔT = 61\na = 2, t = 3\ns = 1/2 at^2 = 9", "wrong exact"),
        ("x = (7 + 5)/4 = 4 or x = (7 - 5)/4 = 0.5\nx = 1 + 1 = 3或x = 2 + 2 = 4", "wrong exact wrong exact"),
        ("45/60 = 75%\n(45/55) x 100% = 81.8%\nq = 50% (1/6) = 1/12", "exact rounded exact"),
        ("（1）精确率 P = 0.84\n（2）F1 = 2P = 1.86\n(2)P = 1.68", "wrong exact"),
        ("m = 3\ny = 2 m\ny + 1 = 7\nm + m = 2 m\n# m = 4\nm + 1 = 5", "exact exact wrong"),
    ],
)
def test_a_sheet_keeps_its_names_and_blames_a_slip_once(text, expected):
    assert verdicts(text, "txt") == expected


def test_a_line_that_is_partly_checked_lists_the_rest_as_unread():
    report = read("a = 2\nv = a * 3 = 6 = z * 2 = 7 kg m\n2 * a > 1 + 4", "txt")
    assert [relation.text for relation in report.unread] == ["z * 2 = 7 kg m"]
    assert [relation.text for relation in read("Q = m * c = 1500 J = 1.5 kJ", "txt").unread] == [
        "m * c = 1500 J",
        "1500 J = 1.5 kJ",
    ]
    assert (report.failures[-1].actual, report.failures[-1].message) == ("4", "The other side is 5.")


def table(header, *rows):
    return "\n".join(f"| {row.replace(' ', ' | ')} |" for row in (header, "- " * header.count(" ") + "-", *rows))


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        (table("M Avg A B", "a 15.0 10.0 20.0", "b 25.0 20.0 30.0", "c 36.0 30.0 40.0"), ["35.0"]),
        (table("M A B Avg", "a 10.0 20.0 17.0", "b 20.0 30.0 27.0", "c 30.0 40.0 37.0"), []),
        (table("M A B C", "a 10 20 30", "b 11 21 31", "Total 21 41 71"), ["61"]),
        (table("M A B Δ", "a 1.0 2.5 +1.5", "b 3.0 2.5 -0.5", "c 1.0 4.0 +3.5"), ["3.0"]),
        (table("M P R F1", "a 90.0 80.0 84.7", "b 60.0 80.0 70.0", "c 60.0 80.0 66.0"), ["68.6"]),
        (
            table(
                "M A B Total Avg",
                "a 10 30 40 20",
                "b 20 40 60 30",
                "c 30 60 90 54",
                "d 11 13 24 12",
                "Total 71 143 214 107",
            ),
            ["45"],
        ),
        (
            table("M A B Total", "a 12 15 27", "b 20 18 48", "c 31 36 67", "d 17 21 38", "Mean 20 29 42.5"),
            ["38"],
        ),
        (table("M A B Total(kWh)", "a 12 15 27", "b 20 18 83", "c 31 36 67", "Total 63 69 132"), ["38"]),
        (table("G n", "a 10(25%)", "b 18(45%)", "c 12(35%)"), ["30"]),
        ("The best is bold.\n\n" + table("M A B C", "a 1 **5** **1**", "b **2** 4 2", "c 3 3 3"), [""]),
        (table("M A B C", "a 1 **5** **1**", "b **2** 4 2", "c 3 3 3"), []),
    ],
)
def test_tables(text, wrong):
    assert [relation.actual for relation in read(text).failures] == wrong


def test_the_command(cli, tmp_path):
    (tmp_path / "main.tex").write_text("\\def\\n{3}\\input{part}")
    (tmp_path / "part.tex").write_text("\n$\\n{} + 1 = 5$, $2/3 = 0.66$, $1:2 = 2:4$")
    outcome = cli("proofread", ".")
    assert (outcome.exit_code, outcome.stdout.splitlines()[0]) == (1, "part.tex:2: wrong: 3{} + 1 = 5")
    assert [own["text"] for own in json.loads(cli("proofread", ".", "--json").stdout)["unread"]] == ["1:2 = 2:4"]
    assert [cli("proofread", "-", *more, input="2/3 = 0.66").exit_code for more in ([], ["--strict"])] == [0, 1]
    assert cli("proofread", "nowhere.md").exit_code == 2


def test_check_and_sync_proofread_what_no_mark_holds_to_a_case(cli, tmp_path):
    page = "```verifier\ngiven: {a: 0.25}\n```\nSo <!--numbers: _, a, _-->$1 - 0.2 = 0.8$<!--/-->."
    (tmp_path / "p.md").write_text(page)
    outcome = cli("sync", "p.md")
    assert (outcome.exit_code, "1 - 0.25 = 0.8" in outcome.stdout) == (0, False)  # 0.75 rounds to it.
    (tmp_path / "p.md").write_text(page.replace("0.25", "0.45"))
    assert [cli(command, "p.md").exit_code for command in ("sync", "check")] == [1, 1]


@pytest.mark.parametrize("comment", ["verifier-ignore", "verifier-ignore: false on purpose"])
def test_check_honours_the_comment_that_excuses_a_line(cli, tmp_path, comment):
    (tmp_path / "c.yaml").write_text("given: {a: 1}")
    (tmp_path / "p.md").write_text(f"<!--verifier: c.yaml-->\nIs <!--=a-->1<!--/-->.\n\n2 + 2 = 5 <!--{comment}-->")
    (tmp_path / "p.tex").write_text(f"% verifier: c.yaml\n\\checked{{a}}{{1}}\n$2 + 2 = 5$ % {comment}\n")
    assert [cli("check", page).exit_code for page in ("p.md", "p.tex")] == [0, 0]


def test_a_total_with_too_little_evidence_is_unread():
    assert [relation.text for relation in read(table("M A B Total", "a 10 20 30", "b 12 30 52")).unread] == [
        "b, Total: 52"
    ]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("<!--=p-->0.3<!--/--> < <!--=q-->0.24<!--/-->", 1),
        ("<!--=p-->0.3<!--/--> > <!--=q-->0.24<!--/-->", 0),
        ("<!--numbers: n, _-->$24 < 3$<!--/-->", 1),
        ("<!--=n-->24<!--/--> × <!--=p-->0.3<!--/--> = <!--=q-->0.24<!--/-->", 1),
        ("<!--=p-->0.3<!--/--> = 40%", 1),
        ("<!--=p-->0.3<!--/--> = 30%", 0),
        ("negative <!--=p-->0.3<!--/-->", 1),
        ("<!--=n-->24<!--/-->½", 1),
        ("a study about <!--=n + p-->24<!--/--> patients", 1),
        ("about <!--=1/n-->0.042<!--/-->", 0),
    ],
)
def test_true_marks_do_not_excuse_a_false_statement_about_them(cli, tmp_path, text, status):
    (tmp_path / "p.md").write_text(f"```verifier\ngiven: {{p: 0.3, q: 0.24, n: 24}}\n```\nIt is {text} here.")
    assert cli("check", "p.md").exit_code == status


numbers = st.decimals(-999, 999, places=2)


@given(numbers, numbers, numbers, st.integers(0, 3), st.sampled_from(["md", "tex", "txt"]))
def test_a_right_rounding_is_never_wrong_and_a_far_one_always_is(a, b, c, places, kind):
    value = round(Fraction(a) * Fraction(b) - Fraction(c), places)
    for stated, is_wrong in ((value, False), (abs(value) * 3 + 123, True)):
        (relation,) = read(f"({a}) * ({b}) - ({c}) = {float(stated):.{places}f}", kind).relations
        assert (relation.verdict == "wrong") == is_wrong or abs(stated / 100 - value) < 11


PIECES = [*"0129 =≈<+-*/^(),.%$!{}&|\n", "0.5", "1e9999", "9" * 30, " ms", " million", "x", "±", "sqrt(", "log"]
PIECES += [r"\frac", r"\\", r"\text{a}", r"\binom{5}", " of ", "\n|Total|Avg|\n|-|-|\n", "²", "10^", "[", "]", "$$"]


@settings(max_examples=1000)
@given(
    st.lists(st.sampled_from(PIECES), max_size=6),
    st.lists(st.sampled_from(PIECES), max_size=6),
    st.sampled_from(["md", "tex", "txt"]),
)
def test_any_text_gets_a_report(left, right, kind):
    report = read("".join(["2", *left, "=", *right, "1"]), kind)
    assert all(relation.text and relation.place.line for relation in report.relations)


def test_a_link_is_reported_at_its_equals_sign():
    assert read("$$\nx &= 64/4 \\\\\n&= 17\n$$").failures[0].place.line == 3


@pytest.mark.parametrize(
    ("text", "kind", "expected", "unread"),
    [
        ("3 apples + 4 apples = 8 apples, and 1 day + 2 days = 3 days", "md", "wrong exact", 0),
        ("150 km / 2.5 h = 60 km/h, but 5 kg - 2 kg = 3000 g and 3 km + 400 m = 3.4 km", "md", "exact", 2),
        ("45% - 30% = 15 percentage points, so 2 1/2 + 1 = 3.5", "md", "exact exact", 0),
        (r"$\sum_{i=1}^{10} i = 56$, $\sin(30) = 0.6$, and half of 10 + 2 = 7", "md", "", 3),
        (r"$\SI{3}{\meter} + \SI{4}{\meter} = \SI{8}{\meter}$, $1/4 = \SI{25}{\percent}$", "tex", "wrong exact", 0),
        (
            "d = 150 km\nt = 30 min\nv = d / t = 300 km/h\ne = d + 20 km = 180 km\ne * 2 = 360 km",
            "txt",
            "loose wrong exact",
            0,
        ),
        ("132/48,000 = 2.75 per 1,000 people, or 132/48,000 = 275 cases per 100,000", "md", "", 2),
        (r"$2 \times 3 = 6$ and $4 \times 5 = 20$, so 2*3 = 6 then 4*5 = 20", "txt", "exact exact exact exact", 0),
        ("$|3 - 5| = 7$，找回：20－13.5＝7.5（元）。", "md", "wrong wrong", 0),
        ("|n|a|b|Total|\n|--|--|--|--|\n|x|11|2|13|\n|y|14|5|19|\n|z|6|7|31|", "txt", "exact exact wrong", 0),
        (
            "nights = 3\nhotel = 3 nights x $100 = $300\n$200 + 5% = $210\n6 h x $85/h = $540",
            "txt",
            "exact loose wrong",
            0,
        ),
        ("150 km / 2.5 h = 70 km/h, 2 weeks × 8 hours = 80 hours, 72 km/h × 10 s = 200 m", "md", "wrong", 2),
        ("$$\n\\begin{aligned}\nb &= \\frac{1}{2} (0.8 + 0.9) \\\\\n &= 0.95\n\\end{aligned}\n$$", "txt", "wrong", 0),
        ("|s|n|k|Rate|\n|-|-|-|-|\n|a|230|190|82.6%|\n|b|100|77|77.0%|\n|Total|330|267|80.9%|", "md", "exact exact", 1),
        ("Q4) 15% of 240 = 38 so 240 - 38 = 202\na) 30/56 ~ 0.636\n8P2 = 65", "txt", "wrong exact wrong", 1),
        ("1.7 - 1.1^2 = 1.7 - 1.21 = 0.59", "txt", "exact wrong", 0),
        ("a = 3 km + 400 m\nb = a * 2 = 6.8", "txt", "", 1),
        ("total cost = 12 * 3\ntax = total cost * 0.1 = 4.6\nm = 4\n2 m + 1 = 9", "txt", "wrong exact", 0),
    ],
)
def test_working_with_words_is_judged_or_counted(text, kind, expected, unread):
    assert (verdicts(text, kind), len(read(text, kind).unread)) == (expected, unread)


def test_the_right_value_keeps_a_word_of_scale():
    assert [own.actual for own in read("3.5 million × 4 = 12 million, 3.5万 × 4 = 15万").failures] == [
        "14 million",
        "14万",
    ]


def test_what_a_folder_leaves_unread_is_listed(tmp_path, cli):
    (tmp_path / "main.tex").write_text(r"\input{gone} $1 + 1 = 2$")
    (tmp_path / "scan.pdf").write_text("")
    output = cli("proofread", tmp_path).stdout
    assert "not checked: the included file gone" in output
    assert "scan.pdf" in output


def test_a_name_in_a_sheet_keeps_an_irrational_value_exactly():
    report = proofread(text="a = sqrt(2)\na^2 > 2\na^2 < 2\na^2 = 2\nb = 3*a\nb = 4.24\nb + 1 = 5.42")
    assert [own.verdict for own in report.relations if own.place.line != 6] == ["wrong", "wrong", "exact", "wrong"]


def test_a_share_with_a_stray_percent_sign_is_given_its_true_percentage():
    assert [(found.verdict, found.actual) for found in read("So 84/1200 = 0.07%.").relations] == [("loose", "7.00%")]


@pytest.mark.parametrize("kind", ["md", "txt"])
def test_a_conversion_is_counted_as_unread(kind):
    report = read(r"$250 \text{ mL} = 0.025 \text{ L}$", kind)
    assert (len(report.relations), len(report.unread)) == (0, 1)


def test_hypotheses_claim_nothing_and_a_distribution_is_no_name():
    report = read("H0: p = 0.5\nH1: p > 0.5\npnorm(1.96) = 0.025", "txt")
    assert (report.relations, [found.text for found in report.unread]) == ([], ["pnorm(1.96) = 0.025"])
    assert read("3/8 * 100 = 37.5%", "txt").relations[0].actual == "37.5%"


def test_a_lone_total_that_does_not_fit_is_counted_as_unread():
    report = read("| Item | Cost |\n|-|-|\n| A | 7,200 |\n| B | 20,000 |\n| C | 500 |\n| Total | 29,700 |")
    assert (len(report.relations), len(report.unread)) == (0, 1)


def test_the_support_in_a_row_of_means_is_not_accused():
    table = "|Class|P|R|Support|\n|-|-|-|-|\n|a|0.9|0.5|10|\n|b|0.5|0.9|10|\n|macro avg|0.70|0.70|%d|"
    assert ["wrong" in verdicts(table % support) for support in (20, 17)] == [False, True]
