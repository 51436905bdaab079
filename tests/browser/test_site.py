"""What a student does, from the first page on."""

import base64
import json
import re
import zipfile

import pytest
from marionette_driver.keys import Keys
from playwright.sync_api import expect
from steps import TASK2, choose, exercise, own, press
from support import ROOT

import verifier
from verifier.reporting.machine import report_data

ASK = "async ([job, details]) => (await import('./engine.js')).ask(job, details)"


def test_the_first_screen_judges_each_line_as_it_is_typed(page):
    expect(page.locator(".mark")).to_have_text(["✓ exact", "✗ wrong", "✓ exact", "✓ exact"])
    (box := page.get_by_label("Check your working")).fill(
        "n = 40\nA long remark, which a phone has to wrap.\nk = n * 0.3 = 21"
    )
    expect(page.locator(".findings")).to_contain_text("It comes to 12. Two digits are swapped.")
    line_height = box.evaluate("box => parseFloat(getComputedStyle(box).lineHeight)")
    assert page.locator(".mark").bounding_box()["y"] - box.bounding_box()["y"] > 2.9 * line_height
    choose(page, "paper.tex", b"\\section{A}\r\n$\\frac{3}{8} = 0.357$")
    expect(page.locator(".findings")).to_contain_text("Line 2")
    press(page, "Restore the example")
    page.get_by_text("Earlier work").click()
    page.locator(".drafts li", has_text="n = 40").get_by_role("button").first.click()
    page.reload()
    expect(box).to_have_value(re.compile("n = 40"))


def test_own_formulas_are_checked_and_a_refusal_marks_its_field(page):
    own(page)
    page.get_by_label("Value 1").fill("[1, 3]/2")
    press(page, "Check")
    expect(page.get_by_label("Value 1")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Value 1").fill("12 15 11 18")
    press(page, "Check")
    expect(page.locator(".results")).to_contain_text("This is the first wrong step.")
    press(page, "Clear")
    expect(page.get_by_label("Value 1")).to_have_value("")


def test_a_file_of_predictions_is_mapped_filtered_and_checked(page):
    own(page, "classification")
    rows = ["a,1,0.9,1", "a,0,0.8,1", "a,1,0.7,1", "a,0,0.1,1", "a,0,0.2,1", "b,1,0.1,1"]
    choose(page, "run.csv", "\n".join(["model,y_true,y_prob,sample_weight", *rows]).encode())
    page.locator("[data-key='role y_true']").select_option("actual")
    page.locator("[data-key='role y_prob']").select_option("probability")
    page.get_by_text("Use only some rows").click()
    page.locator("[data-key='where model']").select_option("a")
    page.get_by_label("Quantity 1").select_option("auc")
    page.get_by_label("Your answer 1").fill("0.8333333333333334")
    press(page, "Check")
    expect(page.locator(".refusal")).to_contain_text("run.csv, column sample_weight")
    press(page, "Ignore sample_weight")
    expect(page.locator(".results")).to_contain_text("The claim holds")


def test_the_list_of_quantities_follows_the_inputs(page):
    own(page, "nested-cv")
    page.get_by_label("Outer", exact=True).fill("4")
    page.get_by_label("Quantity 1").focus()
    page.get_by_label("Quantity 1").select_option("fold[4].risk")


def test_enter_keeps_the_place_and_an_edit_clears_later_marks(page):
    exercise(page, "Nested evaluation")
    (field := page.locator("#part-20")).fill("1, 1, 1, 1")
    before = field.bounding_box()["y"]
    field.press("Enter")
    expect(page.locator("#part-20-feedback")).to_contain_text("This is the first wrong step.")
    assert abs(field.bounding_box()["y"] - before) < 2
    expect(field).to_be_focused()
    page.locator("#part-2").fill("1")
    expect(page.locator("#part-20-feedback")).to_be_empty()


def test_firefox_takes_the_main_path(firefox, address):
    def find(text):
        """It waits for the element, and raises if none comes."""
        return firefox.find_element("xpath", f"//*[contains(text(), '{text}')]")

    firefox.navigate(address)
    firefox.find_element("id", "working").send_keys("3/8 = 0.357")
    find("It comes to 0.375.")
    find("Practise").click()
    find(TASK2).click()
    firefox.find_element("id", "part-6").send_keys("13%" + Keys.ENTER)
    find("Points: 1 of 8.")
    find("Check my own").click()
    firefox.find_element("css selector", ".formula input").send_keys(Keys.ENTER)
    assert find("claims fails").text == "1 of 3 claims fails (1 exact, 1 rounded, 1 wrong)."


def test_a_slip_is_diagnosed_and_mended_and_survives_a_reload(page):
    exercise(page)
    prior, risk, lead = page.locator("#part-3"), page.locator("#part-6"), page.locator(".lead")
    prior.fill("(31/100, 0.69)")
    expect(page.locator("#part-3-preview mfrac").first).to_have_text("31100")
    risk.fill("0.131")
    risk.press("Enter")
    expect(lead).to_contain_text("Your first wrong step is (3). Points: 0.5 of 8.")
    expect(feedback := page.locator("#part-3-feedback")).to_contain_text("The share of predictions was taken for")
    expect(page.locator("#part-6-feedback")).to_contain_text("This follows from your answer to (3).")
    assert "0.7" not in feedback.inner_text()
    feedback.get_by_text("Show the answer").click()
    assert "0.7" in feedback.inner_text()

    prior.fill("0.3, 0.7")
    risk.fill("risk")
    press(page, "Check")
    expect(page.locator("#part-6-feedback")).to_contain_text("risk is not among the inputs")
    risk.fill("13%")
    page.reload()
    expect(prior).to_have_value("0.3, 0.7")
    press(page, "Check")
    expect(lead).to_have_text("Points: 2 of 8.")
    press(page, "中文")
    expect(lead).to_have_text("得分：2／8。")
    press(page, "完整解答")
    expect(page.locator(".solution figure img")).to_be_visible()
    press(page, "再来一道类似的")
    expect(prior).to_have_value("")


def test_an_own_case_is_checked_shared_and_downloaded(page, tmp_path):
    own(page, "label-shift")
    for place, count in {(1, 1): "80", (1, 2): "10", (2, 1): "20", (2, 2): "90"}.items():
        page.get_by_label("Confusion counts, row {}, column {}".format(*place)).fill(count)
    page.get_by_label("Target counts").fill("31, 69")
    page.get_by_label("Your answer 2").fill("(0.3, 0.7)")
    page.get_by_label("Your answer 4").fill("0.14")
    press(page, "Check")
    expect(page.locator(".results")).to_contain_text("1 of 2 claims fails (1 exact, 1 wrong).")
    with page.expect_download() as download:
        press(page, "Download the case")
    download.value.save_as(tmp_path / "case.yaml")
    assert [r.verdict for r in verifier.check(tmp_path / "case.yaml").cases[0].results] == ["exact", "wrong"]

    press(page, "Share as a link")
    link = page.get_by_label("This link holds").input_value()
    page.evaluate("localStorage.clear()")
    page.goto("about:blank")
    page.goto(link)
    expect(page.get_by_label("Target counts")).to_have_value("31, 69")
    page.goto(link[:-9])
    expect(page.get_by_role("heading", level=1)).to_have_text("This page cannot be shown")


def test_a_footer_is_not_left_out_of_the_next_table(page, tmp_path):
    rows = "id,score\n1,0.25\n2,0.5\n"
    (with_total := tmp_path / "total.csv").write_text(rows + "Total,0.75\n")
    (clean := tmp_path / "clean.csv").write_text(rows)
    own(page, "conformal")
    page.locator("form input[type=file]").first.set_input_files(with_total)
    page.get_by_label("Your answer 3").fill("1/2")
    press(page, "Check")
    press(page, "Leave out the last rows: 1")
    expect(page.locator("form")).to_contain_text("Rows: 2.")
    page.locator("form input[type=file]").first.set_input_files(clean)
    expect(page.locator("form")).to_contain_text("clean.csv")
    press(page, "Check")
    expect(page.locator(".results")).to_contain_text("clean.csv (utf-8): 2 rows")


def test_a_chosen_table_is_read_as_it_was_saved(page, tmp_path):
    (table := tmp_path / "分数.csv").write_bytes("备注;score\n甲;0,5\n乙;0,25\n".encode("gbk"))
    own(page, "conformal")
    page.locator("form input[type=file]").first.set_input_files(table)
    page.get_by_label("Your answer 3").fill("1/2")
    press(page, "Check")
    expect(page.locator(".results")).to_contain_text("The claim holds")
    with page.expect_download() as download:
        press(page, "Download the case")
    assert zipfile.ZipFile(download.value.path()).read("calibration.csv") == table.read_bytes()
    press(page, "Worked solution")
    expect(page.locator(".results math").first).to_be_visible()


def test_a_job_can_be_cancelled_and_run_again(page):
    exercise(page)
    page.evaluate(
        "import('./engine.js').then(({ ask }) => void ask('proofread', { kind: 'txt', text: '1+1=2\\n'.repeat(2e5) }))"
    )
    press(page, "Check")
    press(page, "Cancel")
    expect(page.locator(".lead")).to_contain_text("Cancelled.")
    press(page, "Check")
    expect(page.locator(".lead")).to_have_text("Points: 0 of 8.")


def test_markup_in_a_case_or_an_answer_stays_text(page):
    exercise(page, "<img src=x")
    page.locator("#part-1").fill(r"\text{<img src=x>} + p_{<b>}")
    press(page, "Check")
    press(page, "Worked solution")
    expect(page.locator("#part-1-feedback")).to_contain_text("Unreadable")
    expect(page.locator(".solution")).to_contain_text("<img src=x")
    page.locator("#part-1").fill("1/3")
    press(page, "Check")
    expect(page.locator("#part-1-feedback p math").first).to_be_visible()
    expect(page.locator("img, main script, b")).to_have_count(0)


def test_the_browser_gives_the_native_json_on_every_shipped_case(page, monkeypatch):
    for folder in sorted(path for path in (ROOT / "cases").iterdir() if path.is_dir()):
        monkeypatch.chdir(folder)
        files = {path.name: base64.b64encode(path.read_bytes()).decode() for path in sorted(folder.glob("*.*"))}
        native = report_data(verifier.check("."))
        reply = page.evaluate(ASK, ["check", {"files": files}])
        assert native["passed"]
        assert reply.get("report") == json.loads(json.dumps(native)), reply.get("error", folder)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_screen_fits_a_phone_and_passes_axe(page, language):
    def inspect():
        page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text("utf-8"))
        found = page.evaluate("axe.run()")["violations"]
        assert [(own["id"], own["nodes"][0]["html"][:200]) for own in found] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 375

    if language == "zh":
        press(page, "中文")
    expect(page.locator("header")).to_contain_text("漂移" if language == "zh" else "Shift <b>")
    inspect()
    page.locator("header button").first.click()
    inspect()
    page.keyboard.press("Escape")
    page.locator("nav a").nth(1).click()
    page.locator(".contents").first.wait_for()
    inspect()
    page.locator(".contents a").first.click()
    page.locator("#part-2").fill("1, 2")
    for button in page.locator("form .actions button").all()[:2]:
        button.click()
    page.locator(".solution table").first.wait_for()
    page.locator("#part-2-feedback p").first.wait_for()
    inspect()
    page.locator("nav a").last.click()
    page.locator("form:has(.formula) button[type=submit]").click()
    page.locator(".findings").wait_for()
    inspect()
    for problem, shown in (("label-shift", ".matrix"), ("regression", ".rows")):
        page.locator("#problem").select_option(problem)
        page.locator(shown).first.wait_for()
        inspect()
