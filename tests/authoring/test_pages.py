import pytest
from support import TASK2, TASK3, with_threshold


def page(case, *marks):
    return (
        f"# Page\n\n```verifier\n{case}```\n\n"
        + " and ".join(f"<!--={name}-->{text}<!--/-->" for name, text in marks)
        + "\n"
    )


@pytest.fixture
def sync(cli, tmp_path):
    def run(text, *options, name="page.md"):
        (tmp_path / name).write_bytes(text.encode())
        outcome = cli("sync", name, *options)
        return outcome.exit_code, (tmp_path / name).read_bytes().decode()

    return run


@pytest.mark.parametrize(
    ("value", "old", "new"),
    [
        ("3/8", "1/2", "3/8"),
        ("3/8", "4", "0.375"),
        ("3/8", "0.5", "0.375"),
        ("1/5", "0.50", "0.20"),
        ("3/8", "50%", "37.5%"),
        ("3/8", r"$50\%$", r"$37.5\%$"),
        ("-3/8", r"$\dfrac{1}{2}$", r"$-\dfrac{3}{8}$"),
        ("3/8", "≈0.50", "≈0.38"),
        ("3/8", r"$\approx 0.5$", r"$\approx 0.4$"),
        ("1/3", "0.5", r"$\approx 0.333$"),
        ("1/3", "33%", r"$\approx 33.3\%$"),
        ("1/3", "$q = 0.5$", r"$q \approx 0.333$"),
        ("0.0004", "≈0.25", "≈0.00040"),
        ("0.054", "≈0.123", "≈0.054"),
        ("1.1", "+0.3", "+1.1"),
        ("-1.1", "+0.3", "-1.1"),
        ("-1.1", "--0.3", "--1.1"),
        ("1.1", "&minus;0.3", "1.1"),
        ("-1.1", "<b>&minus;0.3</b>", "<b>&minus;1.1</b>"),
        ("31000000", "24 million", "31 million"),
        ("31000", "2.4万", "3.1万"),
        ("1/3", "q = 1/2 ≈ 0.50", "q = 1/3 ≈ 0.33"),
        ("1/3", "(1 + 1)/6 = 1/2", "(1 + 1)/6 = 1/3"),
        ("0.00025", "1.5e-3", "2.5e-4"),
        ("0.00025", r"1.5\times 10^{-3}", r"2.5\times 10^{-4}"),
        ("3/8", r"$\infty$", r"$\frac{3}{8}$"),
        ("3/8", " 1/2。", " 3/8。"),
        ("3/8", "", "3/8"),
        ("3/8", "6/16", "6/16"),
    ],
)
def test_a_stale_mark_is_rewritten_in_its_style(sync, value, old, new):
    case = with_threshold(value)
    assert sync(page(case, ("threshold", old))) == (0, page(case, ("threshold", new)))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("target_prior", r"{\pi }_T=(0.4,3/5{)}^T", r"{\pi }_T=(0.3,7/10{)}^T"),
        ("confusion", r"\begin{pmatrix}0.8&0.2\\0.2&0.8\end{pmatrix}", r"\begin{pmatrix}0.8&0.1\\0.2&0.9\end{pmatrix}"),
        ("target_prior", "(0.1, 0.2, 0.7)", "(0.3, 0.7)"),
        ("target_prior", "undefined", "(3/10, 7/10)"),
        ("null_vector", "(1, -1)", "undefined"),
        ("feasible", "False", "True"),
        ("feasible", "否", "是"),
        ("risk", "**0.2**", "**0.13**"),
        ("risk", r"$\boxed{0.2}$", r"$\boxed{0.13}$"),
        ("risk", "１／５", "１３／１００"),
        ("inverse[0, 1]", "−1/8", "−1/7"),
        ("sigma_min", "1/3", r"$\approx 0.346678$"),
    ],
)
def test_vectors_and_words(sync, name, old, new):
    assert sync(page(TASK2, (name, old))) == (0, page(TASK2, (name, new)))


def test_every_other_byte_stays(sync):
    text = (
        "\ufeff"
        + page(TASK3 + "stated:\n  weights: (1/4, 5)  # 注\n", ("target_risk", "0.75")).replace("\n", "\r\n")
        + "é \t\nend"
    )
    assert sync(text) == (0, text.replace("0.75", "0.74").replace("(1/4, 5)", "(1/4, 4)"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n  weights: [0.5, 4]  # note\n", "\n  weights: [0.25, 4]  # note\n"),
        ("\n  weights:\n  - 1/2\n  - 4\n", "\n  weights:\n  - 1/4\n  - 4\n"),
        ("\n  weights: [1, 2, 3]\n", "\n  weights: [1/4, 4]\n"),
        ("\n  weights:\n  target_risk: '0.7'\n", "\n  weights: (1/4, 4)\n  target_risk: '0.74'\n"),
        (' {weights: 1, target_risk: "70%"}', " {weights: '(1/4, 4)', target_risk: \"74%\"}"),
        ("\n  target_risk: |\n    0.7\n  prior_factor: 2\n", "\n  target_risk: |\n    0.74\n  prior_factor: 2\n"),
    ],
)
def test_case_files(sync, old, new):
    assert sync(f"{TASK3}stated:{old}", name="case.yaml") == (0, f"{TASK3}stated:{new}")


def test_check_and_diff_write_nothing(cli, sync):
    text = page(TASK3, ("target_risk", "0.75"))
    assert sync(text, "--check") == sync(text, "--diff") == (1, text)
    assert "+<!--=target_risk-->0.74<!--/-->" in cli("sync", "--diff", "page.md").stdout
    assert "page.md:8" in cli("check", "page.md").stdout
    assert sync(text.replace("0.75", "0.74"), "--check")[0] == 0


@pytest.mark.parametrize(
    "fault",
    [
        "<!--=target_rsk-->1<!--/-->",
        "<!--=target_risk-->about a half<!--/-->",
        "<!--=target_risk-->0.74",
        "0.74<!--/-->",
        "<!--verifier: nowhere.yaml-->",
        "<!--verifier：nowhere.yaml-->",
        "<!-- verifier nowhere.yaml -->",
        "<!--verifer: a.yaml-->",
        "```{verifier}\nproblem: [\n```",
        "```verifier\nproblem: [\n```",
    ],
)
def test_on_an_error_nothing_is_written_to_any_file(cli, tmp_path, fault):
    good = page(TASK3, ("target_risk", "0.75"))
    (tmp_path / "a.md").write_text(good)
    (tmp_path / "b.md").write_text(f"{good}\n{fault}\n")
    assert cli("sync", ".").exit_code == 2
    assert cli("check", "b.md").exit_code == (1 if "about" in fault else 2)
    assert [path.read_text() for path in sorted(tmp_path.iterdir())] == [good, f"{good}\n{fault}\n"]


def test_an_answer_that_is_an_alias_of_an_input_never_rewrites_the_input(sync):
    text = TASK3.replace("source: [", "source: &shares [") + "stated:\n  weights: *shares\n"
    assert sync(text, name="case.yaml") == (2, text)


def test_a_false_bound_is_reported_and_left(sync):
    text = TASK3 + "bounds: [target_risk < 0.5]\n"
    assert sync(text, name="case.yaml") == (1, text)


def test_marks_belong_to_the_nearest_case_and_code_holds_none(cli, tmp_path):
    (tmp_path / "cases.yaml").write_text(f"{TASK3}---\ntitle: Second\n{TASK2}")
    shown = "`<!--=risk-->9<!--/-->`\n\n```html\n<!--=risk-->9<!--/-->\n```\n\n"
    shown += "!!! note\n\n    <!--=rank-->2<!--/-->\n<!-- verified: yes -->\n"
    quoted = "".join(f"> {line}\n" for line in page(with_threshold(2), ("threshold", "2")).splitlines())
    (tmp_path / "page.md").write_text(
        "<!--verifier: cases.yaml#1-->\n<!--=target_risk-->74%<!--/-->\n\n<!-- verifier: cases.yaml#Second -->\n\n"
        f"| risk |\n|---|\n| <!-- = risk -->0.13<!-- / --> |\n\n{shown}\n{quoted}"
    )
    run = cli("check", ".")
    assert (run.exit_code, run.stdout.splitlines()[-1]) == (0, "All 4 claims hold (4 exact).")


@pytest.mark.parametrize(
    "ending",
    [
        "  target_risk: 9",
        "```\n\n| a | b | c |\n|-|-|-|\n| ` | <!--=target_risk-->9<!--/--> | `<!--=risk-->` |\n",
    ],
    ids=["the last line of an unclosed block", "between backticks of other cells"],
)
def test_no_claim_of_a_page_is_passed_over(cli, tmp_path, ending):
    (tmp_path / "page.md").write_text(f"```verifier\n{TASK3}stated:\n  prior_factor: 2\n{ending}")
    assert "1 of 2 claims fails" in cli("check", "page.md").stdout


def test_a_link_and_the_files_mode_survive(cli, tmp_path):
    (tmp_path / "real.md").write_text(page(TASK3, ("target_risk", "0.75")))
    (tmp_path / "real.md").chmod(0o640)
    (tmp_path / "link.md").symlink_to("real.md")
    cli("sync", "link.md")
    assert (tmp_path / "link.md").is_symlink()
    assert ("0.74" in (tmp_path / "real.md").read_text(), (tmp_path / "real.md").stat().st_mode & 0o777) == (
        True,
        0o640,
    )


def test_a_commit_hook_passes_over_other_files(cli, tmp_path):
    (tmp_path / "notes.md").write_text("No case here.")
    (tmp_path / "settings.yaml").write_text("theme: dark")
    assert cli("sync", "--skip-others", "notes.md", "settings.yaml").exit_code == 0
    assert cli("sync", "notes.md").exit_code == 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("case.yaml", "stated:\n  weights: [&x 0.8, 4]\n" + TASK3.replace("[0.8, 0.2]", "[*x, 0.2]")),
        ("case.yaml", "stated:\n  weights: &x [0.1, 0.9]\n" + TASK3.replace("[0.1, 0.9]", "*x")),
        ("case.yaml", f"{TASK3}stated:\n  weights:\n  - 1  # first\n  - 2  # second\n  - 3\n"),
        ("case.yaml", f"{TASK3}stated:\n  weights: [1,  # first\n    2, 3]\n"),
    ],
)
def test_sync_writes_nothing_rather_than_change_an_input_or_lose_a_comment(sync, name, text):
    assert sync(text, name=name) == (2, text)


def test_comments_between_the_entries_of_a_list_stay(sync):
    text = f"{TASK3}stated:\n  weights:\n  - 1/2  # first\n  # between\n  - 4\n"
    assert sync(text, name="case.yaml") == (0, text.replace("1/2  #", "1/4  #"))


def test_a_json_case_stays_json(sync):
    given = '{"problem": "covariate-shift", "given": {"source": [0.8, 0.2], "target": [0.2, 0.8]}, "stated": '
    assert sync(given + '{"weights": [1, 2]}}', name="case.json") == (0, given + '{"weights": ["1/4", 4]}}')
