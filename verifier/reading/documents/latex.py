"""LaTeX as a document. A command that is not known here stays in the text as it was typed, and is doubted."""

import re
from dataclasses import dataclass
from itertools import pairwise

from verifier.messages import Message
from verifier.reading.documents.model import BREAK, OBJECT, SIGNS, Document, Formula, Note, Style, TableSpans, place_in
from verifier.reading.documents.tex_tokens import DISPLAYS, MARK, Token, Tokens, text_of
from verifier.reading.source import Source

_SETTINGS = {
    f"\\{name}": count
    for count, names in enumerate(
        (
            "hline toprule midrule bottomrule addlinespace centering noindent nonumber notag protect relax xspace "
            "bf it em rm sf tt bfseries itshape boldmath tiny scriptsize footnotesize small normalsize large Large "
            "textbf textit textsl textsc textsf textrm texttt textup textnormal emph underline mbox fbox makebox "
            "endhead endfirsthead endfoot endlastfoot begingroup endgroup",
            "label tag index cline cmidrule hspace vspace phantom hphantom vphantom color textcolor colorbox cellcolor "
            "rowcolor scalebox rotatebox raisebox parbox linespread usepackage documentclass hyperlink hypertarget "
            "bibliography bibliographystyle bibitem pagestyle thispagestyle",
            "setlength addtolength setcounter addtocounter resizebox multirow multicolumn rule fontsize",
            "newenvironment renewenvironment definecolor",
        )
    )
    for name in names.split()
}
"""Commands that show nothing themselves, with how many of their arguments are settings. Any more are shown."""
_STYLES_IN_MATH = re.compile(r"\\(?:text(?!color)\w*|[mf]box|underline|rm|bf|it|boldmath)")
_REFERENCE = re.compile(r"\\(?:\w*ref|\w*cite\w*|includegraphics|footnotemark)")
_BLOCK = re.compile(
    r"\\(?:(?:sub)*(?:section|paragraph)|chapter|part|title|caption|footnote|marginpar|item|par|newline)"
)
_SYMBOLS = {
    **{f"\\{sign}": sign for sign in "%$&#_{}"},
    **dict.fromkeys(("~", r"\;", r"\:", "\\ ", "\\\n", "\\\r", r"\quad", r"\qquad"), " "),
    **dict.fromkeys((r"\,", r"\thinspace"), "\u2009"),
    **dict.fromkeys((r"\!", r"\-", r"\/", r"\@"), ""),
    "--": "–",
    "---": "—",
    r"\textendash": "–",
    r"\textemdash": "—",
    r"\textminus": "−",
    r"\textpm": "±",
    r"\texttimes": "×",
    r"\percent": "%",
    r"\textperthousand": "‰",
    r"\ldots": "…",
    r"\dots": "…",
}
_SCRIPTS = {r"\textsuperscript": "^{", r"\textsubscript": "_{"}
_TABLES = {"tabular": 1, "longtable": 1, "tabu": 1, "tblr": 1, "tabular*": 2, "tabularx": 2, "tabulary": 2}
"""The environments that make a table, each with the number of arguments that lay it out."""
_OPENINGS = {r"\(": r"\)", r"\[": r"\]", "$": "$"}
_MATH_DEPTH, _CLOSING_DEPTH = 3, 50
"""How many of the innermost open groups are searched for a formula, and for the group that a closer ends."""
# A length or a number that TeX reads after a command, such as `=400` or `2pt plus 1fil`.
_AMOUNT = r"\s*=?\s*-?[\d.]+ ?(?:pt|mu|e[mx]|[cm]m|in|fil+)?(?: (?:plus|minus) ?[\d.]+ ?[a-z]+)*"


@dataclass
class _Group:
    """What an opening brace, bracket, dollar sign or environment has begun."""

    closer: str
    outer: Style
    shown_closer: str = ""
    is_an_argument: bool = False
    """Whether it belongs to an unknown command, as a group right after it would too."""
    start: int = 0
    """Where its formula, its mark or its latest cell starts in the text."""
    opened: int | None = None
    """For a formula, where its inside starts."""
    table: TableSpans | None = None
    columns: int = 1
    mark: Note | None = None


def read_latex(source: Source) -> Document:
    """Raises `SourceError` and `OverLimit`."""
    return _Reader(source).read()


class _Reader:
    def __init__(self, source: Source) -> None:
        self.document, self.style = Document(source, is_tex=True), Style()
        self.tokens = Tokens(self.document, [*_SETTINGS, *_SYMBOLS, r"\begin", r"\end"])
        self.groups = [_Group("", self.style)]
        self._awaits_arguments = False

    def read(self) -> Document:  # noqa: C901
        document = self.document
        for token in self.tokens:
            is_an_argument, self._awaits_arguments = self._awaits_arguments, False
            match token.kind:
                case "text":
                    self._show(token)
                case "command":
                    self._command(token)
                case "sign":
                    self._sign(token, is_an_argument)
                case "code":
                    if not token.text.startswith((r"\href", r"\begin{comment")):
                        document.add(token.text, token.source, token.start, token.end, Style("code"))
                case "blank":
                    while self.groups[-1].closer in ("]", "$", "$$", r"\)"):  # Those cannot outlast a paragraph.
                        self._close(token, "")
                    document.add_break()
                case "unseen":
                    document.add_break()
                    self._open("seen", Style("unseen"))
                case "seen":
                    self._close_to("seen", token)
                    document.add_break()
                case kind:
                    place = place_in(token.source, token.start, token.end)
                    note_kind = "end" if kind == "end of file" else kind
                    document.notes.append(Note(note_kind, token.text[1:].strip(), (document.length,) * 2, place))  # type: ignore[arg-type]
        while self.groups[1:]:
            self._close(token, "")
        return document

    @property
    def _in_math(self) -> bool:
        return self.style.kind == "math" or any(group.opened is not None for group in self.groups[-_MATH_DEPTH:])

    def _show(self, token: Token, text: str | None = None, style: Style | None = None) -> None:
        text, style = token.text if text is None else text, style or self.style
        if text[:1].isalpha() and re.fullmatch(r"\\[A-Za-z]+", self.document.last_piece):
            self.document.add(" ", token.source, token.start, token.start, style)  # A macro ended the command.
        self.document.add(
            text, token.source, token.start, token.end, style._replace(is_borrowed=True) if token.depth else style
        )

    def _open(self, closer: str, style: Style | None = None, shown_closer: str = "") -> _Group:
        self.groups.append(group := _Group(closer, self.style, shown_closer, start=self.document.length))
        self.style = style or self.style
        return group

    def _open_formula(self, token: Token, closer: str, shown: str | None = None) -> None:
        group = self._open(closer, self.style._replace(kind="math") if self.style.kind == "prose" else None)
        self._show(token, shown)
        group.opened, group.shown_closer = self.document.length, shown or closer

    def _close(self, token: Token, shown: str | None = None) -> None:
        document, group = self.document, self.groups.pop()
        end = document.length
        self._show(token, group.shown_closer if shown is None else shown)
        if group.opened is not None and self.style.kind == "math":
            document.formulas.append(Formula((group.start, document.length), (group.opened, end)))
        if group.mark:
            document.notes.append(group.mark._replace(span=(group.start, end)))
        self.style, self._awaits_arguments = group.outer, group.is_an_argument

    def _close_to(self, closer: str, token: Token) -> bool:
        """Close the group that `closer` ends, and any left open inside it. Gives whether there was such a group."""
        if not any(group.closer == closer for group in self.groups[-_CLOSING_DEPTH:]):
            return False
        while self.groups[-1].closer != closer:
            self._close(token, "")
        self._close(token)
        return True

    def _sign(self, token: Token, is_an_argument: bool) -> None:
        sign, top = token.text, self.groups[-1]
        if sign == "{" or (sign == "[" and is_an_argument):
            is_shown = is_an_argument or self._in_math
            closer = "}" if sign == "{" else "]"
            style = self.style._replace(is_doubtful=True) if is_an_argument else None
            self._open(closer, style, closer * is_shown).is_an_argument = is_an_argument
            self._show(token, sign * is_shown)
        elif sign == "}":
            self._close_to("}", token)
        elif sign == top.closer:
            self._close(token)
        elif sign == "$" and top.closer == "$$" and self.tokens.take(r"\$"):
            self._close(token._replace(text="$$"))
        elif sign == "$" and not self._in_math and (lone := self.tokens.lone_sign(SIGNS)):
            self._show(token._replace(text=f"${lone}$"), SIGNS[lone.strip()])
        elif sign == "$" and not self._in_math:
            closer = "$$" if self.tokens.take(r"\$") else "$"
            self._open_formula(token._replace(text=closer), closer)
        elif sign == "&" and top.table is not None:
            self._end_cell(top)
        else:
            self._show(token, " " if sign in "~$" else None if self._in_math else _SYMBOLS.get(sign))

    def _end_cell(self, group: _Group) -> None:
        assert group.table is not None
        end = self.document.length
        group.table[-1] += [(group.start, end), *[(end, end)] * (group.columns - 1)]
        self.document.add_break()
        group.start, group.columns, self.style = self.document.length, 1, group.outer

    def _command(self, token: Token) -> None:  # noqa: C901
        name, tokens, top = token.text, self.tokens, self.groups[-1]
        if name == MARK:
            self._mark(token)
        elif name in (r"\begin", r"\end"):
            self._environment(token)
        elif name == top.closer:
            self._close(token)
        elif name in _SETTINGS and not (self._in_math and _STYLES_IN_MATH.fullmatch(name)):
            self._setting(name)
        elif re.fullmatch(r"\\\w*(?:skip|kern|penalty)", name):
            tokens.take(_AMOUNT)
        elif _REFERENCE.fullmatch(name):
            self._show(token, OBJECT)
            self._pass_over(name != r"\footnotemark" and name != r"\hyperref")
        elif name in (r"\\", r"\tabularnewline"):
            self._end_line(token)
        elif name == r"\ensuremath":
            if (group := tokens.enclosed()) and not self._in_math:
                self._open_formula(group[0], "}", "$")
            tokens.push(group[1:-1] if group and self.groups[-1] is top else (group or [])[1:])
        elif self._in_math:
            self._show(token)
        elif name in _OPENINGS:
            self._open_formula(token, _OPENINGS[name])
        else:
            self._command_in_prose(token)

    def _command_in_prose(self, token: Token) -> None:
        name, tokens = token.text, self.tokens
        if name in _SYMBOLS:
            self._show(token, _SYMBOLS[name])
            if name[-1].isalpha():
                tokens.take(r"\s+")
        elif name in _SCRIPTS and tokens.take(r"\{"):
            self._open("}", None, "}")
            self._show(token, _SCRIPTS[name])
        elif _BLOCK.fullmatch(name):
            self.document.add_break()
            self._pass_over(0)
            if tokens.take(r"\{"):
                self._open("}", None, BREAK)
        elif not tokens.take(r"(?=\s*=)" + _AMOUNT):  # That is an assignment, such as \tolerance=400.
            self._show(token, style=(doubtful := self.style._replace(is_doubtful=True)))
            tokens.take(r"\*")
            if number := tokens.take(r"\s*-?[\d.]+"):
                self._show(number, style=doubtful)
            self._awaits_arguments = not number

    def _setting(self, name: str) -> None:
        if name == r"\documentclass":
            self._open("preamble", Style("unseen"))
        if name == r"\textbf" and self.tokens.take(r"\{"):
            self._open("}", self.style._replace(is_bold=True))
            return
        if name in (r"\bf", r"\bfseries"):
            self.style = self.style._replace(is_bold=True)
        if name == r"\cmidrule":
            self.tokens.take(r"\(\w*\)")
        if not _SETTINGS[name] and not name.endswith(("rule", "space", "makebox")):
            self.tokens.take(r"\s+")
            return
        first = self._pass_over(_SETTINGS[name]).strip()
        if name == r"\multicolumn" and re.fullmatch(r"[1-9]\d?", first):
            self.groups[-1].columns = int(first)

    def _pass_over(self, count: int) -> str:
        """Pass over a star, any options and `count` arguments. Gives the text of the first argument."""
        tokens = self.tokens
        tokens.take(r"\*")
        options, arguments = [], []
        for position in range(max(count, 1)):
            while (option := tokens.optional()) is not None:
                options += option
            arguments += [tokens.argument()] if position < count else []
        tokens.pass_over([*options, *(token for argument in arguments for token in argument)])
        return text_of(arguments[0]) if arguments else ""

    def _end_line(self, token: Token) -> None:
        self.tokens.take(r"\*")
        if self.tokens.peek() == "[":
            self.tokens.pass_over(self.tokens.optional())
        if (table := self.groups[-1].table) is not None:
            self._end_cell(self.groups[-1])
            table.append([])
        else:
            self._show(token, None if self._in_math else "\n")

    def _environment(self, command: Token) -> None:
        group = self.tokens.enclosed() or []
        name, is_start = text_of(group[1:-1]).strip(), command.text == r"\begin"
        whole = command._replace(text=command.text + text_of(group))
        closer = rf"\end{{{name}}}"
        if name == "document" and is_start:
            self._close_to("preamble", command)
        elif name == "document":
            self.tokens.skip_the_file()
        elif not is_start:
            if self.groups[-1].table is not None and self.groups[-1].closer == closer:
                self._end_cell(self.groups[-1])
            if not self._close_to(closer, whole) and self._in_math:
                self._show(whole)
        elif self._in_math:
            self._open(closer, None, closer)
            self._show(whole)
        elif re.fullmatch(rf"(?:{DISPLAYS}|math)\*?", name):
            self._open_formula(whole, closer)
            if name.startswith("alignat"):
                self._pass_over(1)
        else:
            self.document.add_break()
            is_a_picture = name.endswith("picture") or name == "axis"
            environment = self._open(closer, self.style._replace(is_doubtful=True) if is_a_picture else None, BREAK)
            self._awaits_arguments = name not in _TABLES
            if name in _TABLES:
                self._pass_over(_TABLES[name])
                environment.table = [[]]
                self.document.tables.append(environment.table)

    def _mark(self, command: Token) -> None:
        if not (name := self.tokens.enclosed()) or not (answer := self.tokens.enclosed()):
            raise command.error(
                Message(r"a mark is \checked{name}{answer}, with each brace closed and a percent sign as \%")
            )
        for before, token in pairwise(answer):
            if token.kind == "comment" and before.text.rstrip()[-1:].isdigit():
                raise token.error(r"LaTeX takes the rest of this line for a comment; write \% for a percent sign")
        place = place_in(answer[0].source, answer[0].end, answer[-1].start)
        quantity = " ".join(text_of(name[1:-1]).replace("\\_", "_").split())
        self._open("}").mark = Note("mark", quantity, (0, 0), place)
        self.tokens.push(answer[1:])
