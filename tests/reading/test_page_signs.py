"""Whatever resembles a mark, a pointer or a case block is checked, refused, or shown as code."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support import TASK3, report

OPENING = f"```verifier\n{TASK3}```\n\nIt is <!--=target_risk-->0.74<!--/-->.\n\n"
FALSE_MARK = "<!--=target_risk-->0.99<!--/-->"
FALSE_BLOCK = f"```verifier\n{TASK3}stated: {{target_risk: 0.99}}\n```"

PIECES = [
    *["\n", "\n", "\n\n", " ", "    ", "\t", "text", "`", "``", "\\", "\\`", "*", "$", "[", "](", ")", '"', "!["],
    *[
        "\n```\n",
        "\n````\n",
        "\n~~~\n",
        "\n```python\n",
        "\n```{note}\n",
        "\n:::{tip}\n",
        "\n    ```\n",
        "\n!!! note\n",
    ],
    *["\n> ", "\n- ", "\n1. ", "\n# ", "\n---\n", "|", "\n| a | b |\n|-|-|\n", "\n[a]: ", "<a href='", "'>", "<div>\n"],
    *["<!-- ", " -->", "<!-- don`t -->", "<pre>", "</pre>", "<http://a`b>", "\r\n", "\r"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)


def is_shown_as_code(page):
    """By the rendered page, which the reader of pages never looks at."""
    html = MarkdownIt("commonmark").enable("table").render(page)
    in_image = re.search(r"!\[.*`.*0\.99.*`.*\]\(", page, re.DOTALL)  # code in a description is not rendered
    return any("0.99" in code for code in re.findall(r"<code[^>]*>(.*?)</code>", html, re.DOTALL)) or in_image


@pytest.mark.slow
@settings(max_examples=1500)
@given(texts, st.sampled_from([FALSE_MARK, FALSE_MARK, FALSE_BLOCK]), texts)
def test_a_false_claim_anywhere_fails_the_page_or_is_shown_as_code(before, claim, after):
    page = OPENING + before + claim + after
    assert not report(page, Path("page.md")).passed or is_shown_as_code(page)


@pytest.mark.parametrize(
    "text",
    [
        f"```{{note}}\n{FALSE_MARK}\n```",
        f"````{{admonition}} Title\n```{{tip}}\n{FALSE_MARK}\n```\n````",
        f"```{{admonition}} It is {FALSE_MARK}\n```",
        f"````{{note}}\n{FALSE_BLOCK}\n````",
        "!!! note\n\n    " + FALSE_BLOCK.replace("\n", "\n    "),
        f"<a title='`'>{FALSE_MARK}`",
        "<!--\n= target_risk\n-->0.99<!--\n/\n-->",
        "<!--＝target_risk-->0.99<!--／-->",
    ],
)
def test_claims_that_are_checked(text):
    assert report(OPENING + text, Path("page.md")).exit_status == 1


@pytest.mark.parametrize(
    "text",
    [
        f"````{{note}}\nWrite `{FALSE_MARK}`, or\n```\n{FALSE_MARK}\n```\n````",
        f"```{{code-block}} markdown\n{FALSE_MARK}\n```",
        f"```{{r}}\n# {FALSE_MARK}\n```",
        f"````markdown\n{FALSE_BLOCK}\n````",
        "<!-- ===== Results ===== --> <!-- /TOC --> <!-- include: menu.yml --> <!-- verified: yes -->",
        "::: verifier.check",
        "<!-- verifier checks this page --> <!-- verified against results.json -->",
    ],
)
def test_code_and_other_comments_are_left_alone(text):
    assert report(OPENING + text, Path("page.md")).passed


@pytest.mark.parametrize(
    "text",
    [
        "<!—=target_risk—>0.99<!—/—>",
        "<!-=target_risk->0.99<!-/->",
        "<!--=target_risk 0.99",
        f"<details>\n{FALSE_BLOCK}\n</details>",
        f"<!--\n{FALSE_BLOCK}\n-->",
        f"<!--\n{TASK3}-->",
        f":::{{verifier}}\n{TASK3}:::",
        "<!--verifier-->",
        "<!-- verifier other -->",
        "<!-- the next numbers come from other.yaml -->",
        '<!-- case file: "other.yaml" -->',
        "[//]: # (verifier: other.yaml)",
        "\\<!\\--=target_risk\\--\\>0.99",
        f":::verifier\n{TASK3}:::",
        f"```verify\n{TASK3}```",
        "<!-- other.yaml -->",
        "<!-- case: other.yaml#1 -->",
        "<!--verify: other.yaml-->",
        "<!--verifier = other.yaml-->",
    ],
)
def test_what_only_resembles_a_claim_is_refused(tmp_path, text):
    (tmp_path / "other.yaml").write_text(TASK3)
    (error,) = report(OPENING + text, tmp_path / "page.md").errors
    assert error.line in (8, 9)
