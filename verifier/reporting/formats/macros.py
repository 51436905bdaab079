r"""A file of LaTeX macros: `\answer{name}` is the exact value, and `\answer*{name}` the decimal."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from verifier.checking.domain import Domain
from verifier.exact import Infinity, Real, Value, is_vector, scalars_of
from verifier.explaining.closed_forms import Branch
from verifier.explaining.language import Words
from verifier.expressions import latex
from verifier.reporting.document import Line, Math
from verifier.reporting.formats.latex import escape
from verifier.reporting.typesetting import Typesetter
from verifier.reporting.values import solved_quantities
from verifier.worksheet.names import quantity_names
from verifier.worksheet.quantities import Quantity

_MOST_ENTRIES = 100
"""A longer vector gets no macros for its single entries."""

_COMMANDS = r"""% Written by verifier. \answer{name} is the exact value, and \answer*{name} the decimal. Needs amsmath.
\makeatletter
\providecommand{\verifier@key}[1]{\expandafter\zap@space\detokenize{#1} \@empty}
\providecommand{\verifier@use}[2]{\ifcsname verifier@#1@\verifier@key{#2}\endcsname
  \csname verifier@#1@\verifier@key{#2}\endcsname
  \else\PackageError{verifier}{There is no answer named \detokenize{#2}}{Regenerate the answers.}\fi}
\DeclareRobustCommand{\answer}{\@ifstar{\verifier@use{decimal}}{\verifier@use{exact}}}
\ifdefined\AddToNoCaseChangeList\AddToNoCaseChangeList{\answer}\fi
\providecommand{\verifier@set}[3]{%
  \expandafter\def\csname verifier@exact@\verifier@key{#1}\endcsname{#2}%
  \expandafter\def\csname verifier@decimal@\verifier@key{#1}\endcsname{#3}}
"""


def write(domains: Sequence[Domain], words: Words, *, only_inputs: bool = False) -> str:
    """With several cases, a name starts with the number of its case, as in `2:risk`."""
    lines = []
    for number, domain in enumerate(domains, 1):
        prefix = f"{number}:" if len(domains) > 1 else ""
        sheet = domain.reference.sheet
        numeric = (name for name, value in sheet.given.known.items() if isinstance(value, int | Fraction | tuple))
        inputs = [name for name in numeric if name not in sheet.steps]
        claimed = [claim.name for claim in domain.case.claims if not claim.is_bound]
        names = inputs if only_inputs else [*inputs, *quantity_names(sheet), *claimed]
        for solved in solved_quantities(domain, dict.fromkeys(names)):
            for name, branches in _with_entries(solved.name, solved.branches, solved.quantity):
                if not re.search(r"[\\{}%#^~\x00-\x1f]", name):  # TeX could not take such a name as an argument
                    exact, decimal = (_latex(branches, Typesetter(words, decimals)) for decimals in (False, True))
                    lines.append(rf"\verifier@set{{{prefix}{name}}}{{{exact}}}{{{decimal}}}")
    return _COMMANDS + "\n".join([*dict.fromkeys(lines), r"\makeatother", ""])


def _with_entries(
    name: str, branches: Sequence[Branch], quantity: Quantity | None
) -> Iterator[tuple[str, Sequence[Branch]]]:
    if branches:
        yield name, branches
    if quantity and len(branches) == 1 and is_vector(value := branches[0].value) and len(value) <= _MOST_ENTRIES:
        for i, part in enumerate(value):
            yield from _with_entries(quantity.entry(i).name, [Branch(part)], quantity.entry(i))


def _latex(branches: Sequence[Branch], setter: Typesetter) -> str:
    def written(line: Line) -> str:
        return "".join(
            latex(span.tree) if isinstance(span, Math) else rf"\text{{{escape(str(span))}}}" for span in line
        )

    def value(of: Value) -> str:
        is_decimal = (
            setter.decimals
            and setter.is_mathematical(of)
            and all(isinstance(x, int | Fraction | Real | Infinity) for x in scalars_of(of))
        )
        return written([Math(setter.in_decimals(of))] if is_decimal else setter.line(of))

    if len(branches) == 1:
        return rf"\ensuremath{{{value(branches[0].value)}}}"
    rows = r" \\ ".join(f"{value(b.value)} & {written(setter.condition(b.conditions))}" for b in branches)
    return rf"\ensuremath{{\begin{{cases}} {rows} \end{{cases}}}}"
