"""A worked solution as a LaTeX document."""

import re
from collections.abc import Iterable

from verifier.expressions import latex
from verifier.expressions.spelling import GREEK
from verifier.messages import printable
from verifier.reporting import document as doc
from verifier.reporting.formats import Attach

_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "[": "{[}", "]": "{]}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "*": "{*}", "`": r"\textasciigrave{}"}
    | {letter: f"$\\{name}$" for letter, name in GREEK.items()}
    | {"−": "$-$", "≤": r"$\le$", "≥": r"$\ge$", "≈": r"$\approx$", "∞": r"$\infty$", "∈": r"$\in$", "→": r"$\to$"}
    | {"\u2003": r"\quad "}
)

# Neither Latin Modern nor the Chinese fonts have these, and TeX would leave them out.
_OTHER_SCRIPTS = re.compile("[\u0250-\u1dff\u2070-\u2bff]+")
_NARROW_CELL = 5
"""A table with a longer cell gets columns of fixed width, in which lines can break."""
_OTHER_FONT = r"""
\IfFontExistsTF{DejaVu Sans}{\newfontfamily\otherscripts{DejaVu Sans}}{\let\otherscripts\relax}
\tracinglostchars=2"""

_PREAMBLE = r"""% !TEX program = ENGINE
\documentclass[10pt]{article}
FONTS
\usepackage[margin=20mm]{geometry}
\usepackage{amsmath,amssymb,array,booktabs,graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{5pt}
\makeatletter
\renewcommand\section{\@startsection{section}{1}{0pt}{22pt}{2pt}{\Large\bfseries}}
\renewcommand\subsection{\@startsection{subsection}{2}{0pt}{6pt}{1pt}{\large\bfseries}}
\renewcommand\subsubsection{\@startsection{subsubsection}{3}{0pt}{4pt}{1pt}{\bfseries}}
\makeatother
\newenvironment{working}
  {\par\begingroup\raggedright\leftskip=2em\lineskip=4pt\lineskiplimit=4pt\renewcommand{\arraystretch}{1.4}
   \interlinepenalty=200\noindent\hskip-2em\ignorespaces}
  {\par\endgroup}
\newenvironment{points}
  {\list{\textbullet}{\csname @beginparpenalty\endcsname=10000
   \topsep=-3pt\partopsep=0pt\itemsep=0pt\parsep=1pt\leftmargin=1.5em}
   \lineskip=3pt\lineskiplimit=3pt}
  {\endlist\vspace{3pt}}
\begin{document}
\raggedright
"""


def write(blocks: Iterable[doc.Block], attach: Attach) -> str:
    body = "\n\n".join(filter(None, (_block(block, attach) for block in blocks)))
    body = "\n".join(
        line if line.startswith(r"\includegraphics") else _OTHER_SCRIPTS.sub(r"{\\otherscripts \g<0>}", line)
        for line in body.split("\n")
    )
    if re.search("[\u2e80-\u9fff\uff00-\uffef]", body):
        engine, fonts = "xelatex", r"\usepackage[scheme=plain]{ctex}" + _OTHER_FONT
    elif re.search("[^\x00-\xff]", body):
        engine, fonts = "xelatex", r"\usepackage{fontspec}" + _OTHER_FONT
    else:
        engine, fonts = "pdflatex", r"\usepackage[T1]{fontenc}\usepackage{lmodern}"
    return _PREAMBLE.replace("ENGINE", engine).replace("FONTS", fonts) + f"\n{body}\n\n\\end{{document}}\n"


def _block(block: doc.Block, attach: Attach) -> str:
    match block:
        case doc.Heading(level, line, starts_page):
            return "\\clearpage\n" * starts_page + rf"\{'sub' * min(level - 1, 2)}section*{{{_line(line)}}}"
        case doc.Paragraph([doc.Strong()] as title):
            return _line(title) + r"\par\nopagebreak"
        case doc.Paragraph(line):
            return _line(line)
        case doc.Bullets(items):
            return _environment("points", [rf"\item {_line(item)}" for item in items])
        case doc.Working(title, lines):
            shown = " \\\\\n".join(_line(line, r"\displaystyle ") for line in lines).replace("\\\\\n", "\\\\*\n", 1)
            return _environment("working", [_line(title) + r"\quad " * bool(title) + shown])
        case doc.TableBlock(rows, has_header):
            return _grid([[_line(cell) for cell in row] for row in rows], has_header)
        case doc.Picture(caption):
            name = attach(block, "pdf")
            return _environment("center", [rf"\includegraphics{{{name}}}\\*", escape(caption)]) if name else ""


def _grid(rows: list[list[str]], has_header: bool) -> str:
    count = len(rows[0]) - 1
    if max(len(cell) for row in rows for cell in row[1:] or [""]) <= _NARROW_CELL:
        columns = "l" * (count + 1)
    else:
        width = rf"\dimexpr(\linewidth-10em)/{count}-2\tabcolsep-1pt"
        columns = rf"@{{}}>{{\raggedright}}p{{9.4em}}*{{{count}}}{{>{{\raggedright\arraybackslash}}p{{{width}}}}}"
    head, *body = (" & ".join(row) + r" \tabularnewline" for row in rows)
    table = _environment(
        "tabular", [r"\toprule", head, *[r"\midrule"] * has_header, *body, r"\bottomrule"], f"{{{columns}}}"
    )
    # The line above a table says what it holds, so a page does not end between them.
    return rf"\nopagebreak{{\small\renewcommand{{\arraystretch}}{{1.3}}{table}}}"


def _environment(name: str, lines: list[str], arguments: str = "") -> str:
    return "\n".join([rf"\begin{{{name}}}{arguments}", *lines, rf"\end{{{name}}}"])


def _line(line: doc.Line, math_style: str = "") -> str:
    def span(part: str | doc.Math | doc.Code | doc.Strong) -> str:
        match part:
            case doc.Math(tree):
                return f"${math_style}{latex(tree)}$"
            case doc.Code(text):
                return rf"{{\small\ttfamily {escape(text)}}}"
            case doc.Emphasis(text):
                return rf"\emph{{{escape(text)}}}"
            case doc.Strong(text):
                return rf"\textbf{{{escape(text)}}}"
        return escape(part)

    return "".join(map(span, line))


def escape(text: str) -> str:
    return printable(text).translate(_ESCAPES).replace("--", "-{}-")
