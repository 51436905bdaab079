r"""The tokens that LaTeX would typeset: with files included, simple macros expanded, and `\iffalse` passed over."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from verifier.exact import limits
from verifier.messages import Message
from verifier.reading.documents.model import Document, place_in
from verifier.reading.source import Source, SourceError

DISPLAYS = "equation|align|alignat|gather|multline|eqnarray|displaymath|flalign"
MARK = r"\checked"

_OPTIONS = r"(?:\[[^\]\n]*\])?+"
_INLINE_CODE = rf"\\(?:[vV]erb\*?+|lstinline{_OPTIONS}|mintinline{_OPTIONS}\{{\w+\}}|(?:url|nolinkurl|path)(?=[{{|]))"
_CODE_BLOCKS = r"\w*[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?|Sinput|Soutput"
_ALLTT = re.compile(r"\\begin\{alltt\}.*?(?:\\end\{alltt\}|\Z)", re.DOTALL)
_TOKEN = re.compile(
    r"(?P<text>(?:[^\\%${}\[\]&~#*\n-]++|-(?!-)|\n(?![ \t\r]*\n))+)"
    rf"|(?P<code>\\begin\{{(?P<block>{_CODE_BLOCKS})\}}.*?(?:\\end\{{(?P=block)\}}|\Z)"
    rf"|{_INLINE_CODE}(?P<bar>[^A-Za-z{{\s])[^\n]*?(?P=bar)|(?:{_INLINE_CODE}|\\href)\{{(?:[^{{}}]|\{{[^{{}}]*\}})*+\}})"
    r"|(?P<command>\\[A-Za-z][A-Za-z@]*|\\.)|(?P<comment>%[^\r\n]*(?:\r?\n[ \t]*(?=\S))?)|(?P<blank>\n\s*\n)"
    r"|(?P<sign>#\d|---?|.)",
    re.DOTALL,
)
_DEFINING = re.compile(r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator|[gex]?def)")
# A macro whose body has one of these commands is not expanded, unless it holds a mark.
_INTRICATE = re.compile(r"\\(?:\w*@.*|[gex]?def|let|csname|expandafter|noexpand|if(?:mmode|x|num|dim|case|defined)?)")
# The commands that include a file, and then the conditions that take operands, with their number of arguments.
_INCLUDING = {r"\input": 1, r"\include": 1, r"\subfile": 1, r"\import": 2, r"\subimport": 2}
_OPERANDS = {r"\ifx": 2, r"\ifdefined": 1, r"\ifnum": 1, r"\ifdim": 1, r"\ifcase": 1, r"\ifodd": 1}


class Token(NamedTuple):
    """`kind` is a group of the pattern above, a kind of note, or `unseen` and `seen` round a part that is not shown."""

    kind: str
    text: str
    source: Source
    start: int
    depth: int = 0
    """How many macros lie between it and what the author typed at this point."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def error(self, message: str) -> SourceError:
        return place_in(self.source, self.start, self.end).error(message)


class _Macro(NamedTuple):
    body: Sequence[Token]
    parameters: int = 0
    default: Sequence[Token] | None = None


def text_of(tokens: Sequence[Token] | None) -> str:
    return "".join(token.text for token in tokens or () if token.kind != "comment")


class Tokens:
    """Iterating expands. The other methods take what comes next as it stands."""

    def __init__(self, document: Document, reserved: Sequence[str]) -> None:
        """The `reserved` commands keep their usual meaning, whatever the author defines."""
        self._document, self._reserved = document, {MARK, *reserved}
        self._waiting: list[Token] = []
        self._macros: dict[str, _Macro] = {}
        self._conditions: dict[str, bool | None] = {r"\iftrue": True, r"\iffalse": False}
        self._scopes: list[list[str]] = [[]]
        """For each open group or branch, the names that were defined in it."""
        self._branches: list[bool] = []
        """For each open condition, whether its value is known."""
        self._open_files: list[Path] = []
        self._sources = document.source.included
        self._work = 0
        self._open(document.source)

    def __iter__(self) -> Iterator[Token]:
        while self._waiting:
            token = self._waiting.pop()
            if token.kind == "command" and token.text not in self._reserved and self._obey(token):
                continue
            if token.text in ("{", r"\begin", r"\begingroup") or token.kind in ("branch", "unseen"):
                self._scopes.append([])
            elif token.text in ("}", r"\end", r"\endgroup") or token.kind in ("end", "seen"):
                self._forget_the_scope()
            elif token.kind == "end of file":
                self._open_files.pop()
            yield token

    def _forget_the_scope(self) -> None:
        """The group may be an argument of a condition, so what was defined in it is neither kept nor undone."""
        for name in self._scopes.pop() if self._scopes[1:] else ():
            self._macros.pop(name, None)
            if name in self._conditions:
                self._conditions[name] = None

    def push(self, tokens: Sequence[Token]) -> None:
        self._work += len(tokens)
        limits.EXPANSION.check(self._work)
        self._waiting += reversed(tokens)

    def pass_over(self, tokens: Sequence[Token] | None) -> None:
        """What is not shown here may be shown elsewhere, so a mark in it is still read."""
        if tokens and any(token.text == MARK for token in tokens):
            self.push([tokens[0]._replace(kind="unseen", text=""), *tokens, tokens[-1]._replace(kind="seen", text="")])

    def peek(self) -> str:
        return self._waiting[-1].text if self._waiting else ""

    def take(self, pattern: str) -> Token | None:
        """The start of the next token, if it matches. A command is taken whole or not at all."""
        if not self._waiting or (token := self._waiting[-1]).kind not in ("text", "sign", "command"):
            return None
        match = (re.match if token.kind == "text" else re.fullmatch)(pattern, token.text)
        if not (match and match[0]):
            return None
        rest = token._replace(text=token.text[match.end() :], start=token.start + match.end())
        self._waiting[-1:] = [rest] if rest.text else []
        return token._replace(text=match[0])

    def lone_sign(self, signs: Collection[str]) -> str | None:
        """Takes the rest of a formula such as `$-$`."""
        if len(self._waiting) < 2 or self.peek().strip() not in signs or self._waiting[-2].text != "$":
            return None
        sign, self._waiting[-2:] = self.peek(), []
        return sign

    def enclosed(self, opening: str = "{", closing: str = "}") -> list[Token] | None:
        """What the next brackets hold, with the brackets. Nothing is taken unless they come next and are closed."""
        waiting, first = self._waiting, len(self._waiting) - 1
        while first > 0 and (
            waiting[first].kind == "comment" or (waiting[first].kind == "text" and waiting[first].text.isspace())
        ):
            first -= 1
        if first < 0 or waiting[first].text != opening:
            return None
        depth = 0
        for last in range(first, -1, -1):
            text = waiting[last].text
            depth += (text == "{") - (text == "}")
            if depth == 0 and text == closing:
                tokens, waiting[last:] = waiting[last : first + 1][::-1], []
                return tokens
            if depth < 0 or waiting[last].kind == "end of file" or (opening != "{" and waiting[last].kind == "blank"):
                break
        self._work += first - last
        limits.EXPANSION.check(self._work)
        return None

    def optional(self) -> list[Token] | None:
        return (tokens := self.enclosed("[", "]")) and tokens[1:-1]

    def argument(self) -> list[Token]:
        if tokens := self.enclosed():
            return tokens[1:-1]
        self.take(r"\s+")
        return [token] if (token := self.take(r"\\(?:[A-Za-z@]+|.)|[^{}]")) else []

    def skip_the_file(self) -> None:
        while self._waiting[-1].kind != "end of file":
            self._waiting.pop()

    def _obey(self, command: Token) -> bool:  # noqa: C901
        """Whether it is a command that is carried out here."""
        name = command.text
        if macro := self._macros.get(name):
            return self._expand(command, macro)
        if _DEFINING.fullmatch(name):
            self._define(command)
        elif name == r"\let":
            new, _, old = text_of(self.argument()), self.take(r"\s*="), text_of(self.argument())
            self._name(new, self._macros.get(old))
            if old in self._conditions:
                self._conditions[new] = self._conditions[old]
        elif name == r"\newif":
            self._conditions[text_of(self.argument())] = False
        elif (switch := re.fullmatch(r"\\(\w+)(true|false)", name)) and rf"\if{switch[1]}" in self._conditions:
            self._conditions[rf"\if{switch[1]}"] = switch[2] == "true"
            self._scopes[-1].append(rf"\if{switch[1]}")
        elif self._is_a_condition(name):
            self._condition(command)
        elif name in (r"\else", r"\fi") and self._branches:
            self._end_of_branch(command)
        elif name in _INCLUDING:
            self._include(command)
        elif name == r"\endinput" and all(self._branches):
            self.skip_the_file()
        else:
            return False
        return True

    def _define(self, command: Token) -> None:
        self.take(r"\*")
        name, parameters, default = text_of(self.argument()).strip(), 0, None
        if command.text.endswith("def"):
            while self.take(r"#\d"):
                parameters += 1
        elif count := re.fullmatch(r"\d", text_of(self.optional()).strip()):
            parameters, default = int(count[0]), self.optional()
        body = (self.enclosed() or [])[1:-1]
        has_a_mark = any(token.text == MARK for token in body)
        if command.text == r"\providecommand" and name in self._macros:
            return
        is_simple = has_a_mark or not any(_INTRICATE.fullmatch(token.text) for token in body if token.kind == "command")
        is_an_operator = command.text == r"\DeclareMathOperator"
        self._name(name, _Macro(body, parameters, default) if is_simple and not is_an_operator else None)
        if not parameters:
            self.pass_over(body)

    def _name(self, name: str, macro: _Macro | None) -> None:
        self._macros.pop(name, None)
        if macro:
            self._macros[name] = macro
        self._scopes[-1].append(name)

    def _expand(self, command: Token, macro: _Macro) -> bool:
        if command.depth > limits.NESTING.most:  # It calls itself, and TeX has a way to stop that we do not follow.
            return False
        arguments = []
        if macro.default is not None:
            option = self.optional()
            arguments.append(option if option is not None else [token._replace(depth=1) for token in macro.default])
        arguments += [self.argument() for _ in range(macro.parameters - len(arguments))]
        if not macro.parameters and command.text[-1].isalpha() and text_of(macro.body[-1:]) != r"\xspace":
            self.take(r"\s+")
        named = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
        self.push(
            [new for token in macro.body for new in named.get(token.text, [token._replace(depth=command.depth + 1)])]
        )
        return True

    def _is_a_condition(self, name: str) -> bool:
        r"""Commands such as `\ifthenelse` take their branches in braces, and have no `\fi`."""
        return name in self._conditions or (name.startswith(r"\if") and name != r"\iff" and self.peek() != "{")

    def _condition(self, command: Token) -> None:
        is_zero = command.text == r"\if" and self.take(r"\s*0(?!0)")
        value = False if is_zero else self._conditions.get(command.text)
        for _ in range(_OPERANDS.get(command.text, 0)):
            self.argument()
        if command.text in _OPERANDS:
            self.take(r"[\d\s]*[<=>]\s*[-\d.]+\w*")
        if value is None:
            self.push([command._replace(kind="branch", text="")])
        if value is not False or self._skip_the_branch(command) == r"\else":
            self._branches.append(value is not None)

    def _end_of_branch(self, command: Token) -> None:
        if not self._branches[-1]:
            self.push([command._replace(kind="else" if command.text == r"\else" else "end", text="")])
        elif command.text == r"\else":
            self._skip_the_branch(command)
        if self._branches[-1] or command.text == r"\fi":
            self._branches.pop()

    def _skip_the_branch(self, opening: Token) -> str:
        r"""Gives the `\else` or `\fi` that ends it."""
        depth = 0
        while (token := self._waiting.pop()).kind != "end of file":
            if depth == 0 and token.text in (r"\else", r"\fi"):
                return token.text
            if token.text == r"\newif":
                self.argument()
            depth += (token.kind == "command" and self._is_a_condition(token.text)) - (token.text == r"\fi")
        raise opening.error(Message(r"this {0} has no \fi", opening.text))

    def _include(self, command: Token) -> None:
        groups = [self.enclosed() for _ in range(_INCLUDING[command.text])]
        tokens = [token for group in groups if group for token in group[1:-1]]
        if not tokens and (bare := self.take(r"\s*\S+")):
            tokens = [bare]
        name = "".join(text_of(self._macros[t.text].body if t.text in self._macros else [t]) for t in tokens).strip()
        folders = (self._document.source.path.parent, command.source.path.parent)
        paths = (folder / (name + ending) for folder in folders for ending in (".tex", ""))
        try:
            path = next(filter(Path.is_file, paths), None)
        except (OSError, ValueError):
            path = None
        if path and path.resolve() in self._open_files:
            raise command.error(Message("{0} includes itself", name))
        source = path and (self._sources.get(path.resolve()) or Source.open(path))
        # A file in another encoding is no reason to refuse the page, unless it has marks.
        if source and (MARK.encode() in source.data or source.data.decode(errors="ignore").encode() == source.data):
            self._open(self._sources.setdefault(source.path.resolve(), source))
        else:
            self._document.unread.append(Message("the included file {0}", name))

    def _open(self, source: Source) -> None:
        self._open_files.append(source.path.resolve())
        text = _ALLTT.sub(lambda block: block[0].replace("%", " "), source.text)  # There it starts no comment.
        tokens = [Token(match.lastgroup or "", match[0], source, match.start()) for match in _TOKEN.finditer(text)]
        self.push([Token("file", "", source, 0), *tokens, Token("end of file", "", source, len(text))])
