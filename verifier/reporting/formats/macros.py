r"""A file of LaTeX macros: `\answer{name}` is the exact value, and `\answer*{name}` the decimal."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from verifier.checking.domain import Domain
from verifier.exact.text import is_vector
from verifier.reporting.document import Math
from verifier.reporting.formats.latex import escape
from verifier.reporting.language import Words
from verifier.reporting.typesetting import Typesetter
from verifier.reporting.values import solve_all
from verifier.worksheet.names import Quantity

_MOST_ENTRIES = 100

_COMMANDS = r"""% Written by verifier. \answer{name} is the exact value, and \answer*{name} the decimal. Needs amsmath.
\makeatletter
\providecommand{\verifier@use}[2]{\ifcsname verifier@#1@\detokenize{#2}\endcsname
  \csname verifier@#1@\detokenize{#2}\endcsname
  \else\PackageError{verifier}{There is no answer named \detokenize{#2}}{Regenerate the answers.}\fi}
\DeclareRobustCommand{\answer}{\@ifstar{\verifier@use{decimal}}{\verifier@use{exact}}}
\providecommand{\verifier@set}[3]{%
  \expandafter\def\csname verifier@exact@\detokenize{#1}\endcsname{#2}%
  \expandafter\def\csname verifier@decimal@\detokenize{#1}\endcsname{#3}}
"""


def write(domains: Sequence[Domain], words: Words) -> str:
    """With several cases, a name starts with the number of its case, as in `2:risk`."""
    lines = []
    for number, domain in enumerate(domains, 1):
        prefix = f"{number}:" * (len(domains) > 1)
        claimed = [claim.name for claim in domain.case.claims if claim.name.startswith("mistake")]
        for solved in (*solve_all(domain), *solve_all(domain, [name for name in claimed if " " not in name])):
            for name, value in _with_entries(solved.name, solved.value, solved.quantity):
                if not re.search(r"[\\{}%#^~\x00-\x1f]", name):  # TeX could not take such a name as an argument
                    exact, decimal = (_latex(value, Typesetter(words, decimals)) for decimals in (False, True))
                    lines.append(rf"\verifier@set{{{prefix}{name}}}{{{exact}}}{{{decimal}}}")
    return _COMMANDS + "\n".join([*lines, r"\makeatother", ""])


def _with_entries(name: str, value: Any, quantity: Quantity | None) -> Iterator[tuple[str, Any]]:
    yield name, value
    if quantity and is_vector(value) and len(value) == len(quantity.value) <= _MOST_ENTRIES:
        for i, part in enumerate(value):
            yield from _with_entries(quantity.entry(i).name, part, quantity.entry(i))


def _latex(value: Any, setter: Typesetter) -> str:
    line = setter.result(value)[-1:] if setter.decimals and isinstance(value, Fraction) else setter.line(value)
    return "".join(
        rf"\ensuremath{{{span.latex}}}" if isinstance(span, Math) else rf"\text{{{escape(str(span))}}}" for span in line
    )
