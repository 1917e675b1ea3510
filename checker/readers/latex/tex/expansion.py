r"""Macro expansion, conditionals and \input, without running TeX.

Where a condition cannot be decided both branches are read, and a macro that they define differently is unreadable.
"""

import itertools
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from checker.proof.source import InputError, Source
from checker.readers.latex.tex.macros import DEFINERS, UNREADABLE, Macro, expand, read_signature, same_meaning
from checker.readers.latex.tex.markdown import lex_markdown
from checker.readers.latex.tex.project import Project
from checker.readers.latex.tex.stream import Stream
from checker.readers.latex.tex.tokens import (
    DIRECTIVE,
    END,
    ENTER,
    LEAVE,
    MISSING,
    PARAGRAPH,
    Token,
    as_typed,
    lex,
    text_of,
)
from checker.readers.latex.tex.vocabulary import ARGUMENTS, DISPLAYS, FONTS, KNOWN, PROOFS, SAME, STATEMENTS, commands

MAX_DEPTH = 400  # of macros within macros
MAX_PRODUCED = 200_000  # tokens from one use of a macro
MAX_GROWTH = 30  # tokens from all macros, for each character read
MAX_FILES = 5_000
MAX_BRACES = 255  # within each other, as in TeX
MAX_DIGITS = 10_000

# Authors restyle these, with TeX programming that changes nothing of their meaning.
_FIXED = re.compile(
    r"\\(begin|end|left|right|label|ref|eqref|cref|Cref|autoref|tag|item|par|input|include|chapter|(sub)*section"
    r"|paragraph|footnote|caption|newtheorem|qedhere|\\)"
)
_CONDITIONAL = re.compile(
    r"\\if(true|false|x|num|dim|odd|case|cat|defined|csname|[mvh]mode|inner|void|[hv]box|eof|pdf|xetex|luatex|@.*)?"
)
# Commands that choose between braced branches, with their number of arguments.
_CHOICES = {"\\ifthenelse": 3, "\\IfFileExists": 3, "\\@ifundefined": 3, "\\iftoggle": 3, "\\@ifpackageloaded": 3}
_LOOKING_AHEAD = ("\\@ifnextchar", "\\futurelet", "\\setbox", "\\mathpalette", "\\mathchoice")
# These are macros themselves, so a macro that stands for an argument is all of it, as in \frac1\total.
_WHOLE_ARGUMENTS = frozenset({"\\frac", "\\binom", *FONTS})
_GROUPS = {"{": "}", "\\begingroup": "\\endgroup", "\\bgroup": "\\egroup", "\\[": "\\]", "\\(": "\\)"}
# These give the macro that they name a meaning which is not followed here.
_OBSCURING = commands(
    "pgfmathsetmacro pgfmathtruncatemacro csdef csgdef csedef cslet csletcs LetLtxMacro NewCommandCopy "
    "RenewCommandCopy appto preto gappto apptocmd pretocmd patchcmd g@addto@macro"
)
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_PACKAGES = {
    "physics": r"\DeclarePairedDelimiter\abs||\DeclarePairedDelimiter\norm\|\|\def\dd{\mathrm{d}}",
    "commath": r"\DeclarePairedDelimiter\abs||\DeclarePairedDelimiter\norm\|\|\def\dif{\mathrm{d}}",
}


@dataclass
class _Group:
    closer: str
    shadowed: dict[str, Macro | None]


class Expander:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.stream = Stream()
        self.macros: dict[str, Macro] = {}
        self.groups: list[_Group] = []
        self.conditions: list[bool] = []  # for each open conditional, whether it was decided
        self.open_files: list[str] = []
        self.packages: set[str] = set()
        self.statements: dict[str, str] = {}  # environments made by \newtheorem, with their headings
        self.is_global = False
        self.files_read, self.allowance = 0, 2 * MAX_PRODUCED
        self.commands: dict[str, Callable[[Token], Token | None]] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys(_CHOICES, self._choose),
            **dict.fromkeys(("\\input", "\\include", "\\subfile", "\\import", "\\subimport"), self._input),
            **dict.fromkeys(("\\usepackage", "\\RequirePackage", "\\documentclass"), self._package),
            **dict.fromkeys(("\\newenvironment", "\\renewenvironment"), self._environment),
            **dict.fromkeys(("\\xspace", "\\protect", "\\relax", "\\long"), lambda _: None),
            **dict.fromkeys(("\\else", "\\fi"), self._end_branch),
            **dict.fromkeys(_OBSCURING, self._obscure),
            "\\let": self._let,
            "\\global": self._global,
            "\\newif": self._newif,
            "\\newtheorem": self._newtheorem,
            "\\begin": self._begin,
            "\\end": self._end,
            "\\csname": self._csname,
            "\\expandafter": self._expandafter,
            "\\@ifstar": self._ifstar,
            "\\AtBeginDocument": lambda _: self.stream.push(self.stream.argument()),
            "\\endinput": self._endinput,
        }

    def read(self, source: Source, *, plain: bool = False) -> Iterator[Token]:
        """The expanded tokens of a source. Macros defined in it stay for the next."""
        self.stream, self.open_files = Stream(), []
        self._enter(source, plain)
        digits = 0
        while (token := self.stream.next()) is not None:
            text = token.text
            if (digits := digits + 1 if text.isdigit() else 0) > MAX_DIGITS:
                raise self._error(f"this number has more than {MAX_DIGITS:,} digits", token)
            if text == "{" and sum(group.closer == "}" for group in self.groups[-MAX_BRACES:]) == MAX_BRACES:
                raise self._error(f"braces are nested more than {MAX_BRACES} deep", token)
            if text[0] == "\\":
                if (result := self._command(token)) is None:
                    continue
                token, text = result, result.text
            if text in _GROUPS:
                self.groups.append(_Group(_GROUPS[text], {}))
            elif text in _GROUPS.values() or text.startswith("\\end{"):
                self._close_group(text)
            elif text == DIRECTIVE:
                written = self.project.sources[token.file].text
                self.stream.push([*lex(written, token.file, token.start, token.end), token.saying(END)])
            elif text == LEAVE:
                self.open_files.pop()
            yield token

    def _enter(self, source: Source, plain: bool = False) -> None:
        self.open_files.append(source.file)
        self.allowance += MAX_GROWTH * len(source.text)
        tokens = (lex_markdown if plain else lex)(source.text, source.file)
        edge = Token(ENTER, source.file, 0, 0)
        self.stream.enter(itertools.chain([edge], tokens, [edge.saying(LEAVE)]))

    def _error(self, message: str, token: Token) -> InputError:
        return self.project.error(message, as_typed(token))

    def _command(self, token: Token) -> Token | None:
        """Carry out a command. What is returned goes to the reader, and is not expanded again."""
        if (macro := self.macros.get(token.text)) is not None:
            if macro is UNREADABLE:
                return token.saying(token.text + "?")
            if not macro.builtin:
                return self._use(token, macro)
            token = token.saying(macro.builtin)
        if (command := self.commands.get(token.text)) is not None:
            return command(token)
        if (name := SAME.get(token.text, token.text)) in _WHOLE_ARGUMENTS:
            self.stream.brace(ARGUMENTS[name], self.macros)
        return self._conditional(token) if token.text.startswith("\\if") and self._opens(token.text) else token

    def _use(self, token: Token, macro: Macro) -> Token | None:
        body = expand(token, macro, self.stream)
        self.allowance -= len(body) + 1
        depth = token.call.depth if token.call else 0
        if depth > MAX_DEPTH or self.stream.produced > MAX_PRODUCED or self.allowance < 0:
            programmed = False in self.conditions or any("@" in each.text for each in (token, *macro.body))
            if self.allowance < 0 or not programmed:
                raise self._error(f"{token.text} expands without end: a macro loop; check its definition", token)
            self.macros[token.text] = UNREADABLE  # TeX would end this loop, by a test that is not followed here
            self.stream.produced = 0
            return token.saying(token.text + "?")
        self.stream.push(body)
        return None

    def _set(self, name: str, macro: Macro) -> None:
        is_global, self.is_global = self.is_global, False
        if _FIXED.fullmatch(name) or name in self.commands:
            return
        if False in self.conditions:
            known = self.macros.get(name)
            macro = macro if known is None or same_meaning(known, macro) else UNREADABLE
        if is_global:
            for group in self.groups:
                group.shadowed.pop(name, None)
        elif self.groups:
            self.groups[-1].shadowed.setdefault(name, self.macros.get(name))
        self.macros[name] = macro

    def _close_group(self, closer: str) -> None:
        if self.groups and (self.groups[-1].closer == closer or any(g.closer == closer for g in self.groups[-8:])):
            while True:
                group = self.groups.pop()
                for name, macro in group.shadowed.items():
                    self.macros.pop(name, None)
                    self.macros.update({name: macro} if macro else {})
                if group.closer == closer:
                    return

    def _global(self, _: Token) -> None:
        self.is_global = True

    def _define(self, token: Token) -> None:
        name, macro = DEFINERS[token.text](token, self.stream)
        self.is_global |= token.text in ("\\gdef", "\\xdef")
        if token.text in ("\\edef", "\\xdef") and any(each.text in self.macros for each in macro.body):
            macro = UNREADABLE
        if any(each.text in _LOOKING_AHEAD for each in macro.body):
            macro = UNREADABLE
        provided = token.text.lower().startswith("\\provide")
        if not (provided and (name in self.macros or name in KNOWN)):
            self._set(name, macro)

    def _let(self, _: Token) -> None:
        name = self.stream.take_solid()
        self.stream.accept("=")
        if name and (meaning := self.stream.take_solid()):
            self._set(name.text, self.macros.get(meaning.text) or Macro(builtin=meaning.text))

    def _obscure(self, _: Token) -> None:
        if (name := "\\" + text_of(self.stream.argument()).lstrip("\\")) in self.macros:
            self._set(name, UNREADABLE)
        self.stream.argument()

    def _newif(self, token: Token) -> None:
        name = text_of(self.stream.argument())
        self._set(name, Macro(builtin="\\iffalse"))
        for value in ("true", "false"):
            self._set(f"\\{name[3:]}{value}", Macro(tuple(map(token.saying, ("\\let", name, f"\\if{value}")))))

    def _newtheorem(self, _: Token) -> None:
        self.stream.accept("*")
        name = text_of(self.stream.argument())
        self.stream.optional()
        self.statements[name] = text_of(self.stream.argument())

    def _environment(self, _: Token) -> None:
        self.stream.accept("*")
        name, parameters = text_of(self.stream.argument()), read_signature(self.stream)
        opening, closing = self.stream.argument(), self.stream.argument()
        known = name.rstrip("*") in DISPLAYS or name in PROOFS or name in STATEMENTS
        if not known and any(token.text in ("\\begin", "\\[", "$") for token in opening):
            self._set(f"begin {name}", Macro(tuple(opening), parameters))
            self._set(f"end {name}", Macro(tuple(closing)))

    def _begin(self, token: Token) -> Token | None:
        name = self._plain_text(self.stream.argument())
        self.groups.append(_Group(f"\\end{{{name}}}", {}))
        if macro := self.macros.get(f"begin {name}"):
            self._use(token, macro)
        return token.saying(f"\\begin{{{name}}}")

    def _end(self, token: Token) -> Token | None:
        name = self._plain_text(self.stream.argument())
        closing = token.saying(f"\\end{{{name}}}")
        if (macro := self.macros.get(f"end {name}")) is None:
            return closing
        self.stream.push([closing])
        return self._use(token, macro)

    def _plain_text(self, tokens: list[Token]) -> str:
        """A name or a number, with the macros in it that only stand for text."""
        for _ in range(4):
            if len(tokens) < 100:
                tokens = [each for t in tokens for each in (self.macros[t.text].body if t.text in self.macros else [t])]
        return text_of(tokens)

    def _csname(self, token: Token) -> None:
        self.stream.push([token.saying("\\" + self._plain_text(self.stream.until(("\\endcsname",))))])

    def _expandafter(self, _: Token) -> None:
        first, second = self.stream.take(), self.stream.take()
        if second and (second.text in ("\\csname", "\\else", "\\fi") or second.text in self.macros):
            second = self._command(second)
        self.stream.push([token for token in (first, second) if token])

    def _ifstar(self, _: Token) -> None:
        starred, bare = self.stream.argument(), self.stream.argument()
        self.stream.push(starred if self.stream.accept("*") else bare)

    def _choose(self, token: Token) -> None:
        _, *branches = (self.stream.argument() for _ in range(_CHOICES[token.text]))
        self.stream.push(
            [token.saying("\\ifcase"), *branches[0], token.saying("\\else"), *branches[1], token.saying("\\fi")]
        )

    def _opens(self, text: str) -> bool:
        macro = self.macros.get(text)
        if macro is UNREADABLE:
            return text.startswith("\\if")
        return bool(_CONDITIONAL.fullmatch(macro.builtin if macro else text))

    def _conditional(self, token: Token) -> Token | None:
        holds = self._decide(token.text)
        if holds is None:
            self.conditions.append(False)
            return token  # so a formula that holds it is unread
        if holds or self._skip_branch(token) == "\\else":
            self.conditions.append(True)
        return None

    def _decide(self, test: str) -> bool | None:
        if test in ("\\iftrue", "\\iffalse", "\\ifmmode"):
            return test != "\\iffalse"  # only mathematics is read, so a macro is wanted as it is there
        if test == "\\ifdefined":
            return text_of(self.stream.argument()) in self.macros or None  # a package or the command line may define it
        if test == "\\if":  # \if0 is a usual way to comment out
            pair = [token for _ in range(2) if (token := self.stream.take())]
            self.stream.push(pair[1:] if pair and pair[0].text.isdigit() else pair)
            if len(pair) == 2 and pair[0].text.isdigit() and (pair[1].text in (" ", PARAGRAPH, DIRECTIVE)):
                return False
        if test == "\\ifx":
            one, other = (token.text if (token := self.stream.take()) else "" for _ in range(2))
            if one in self.macros and other in self.macros:
                return same_meaning(self.macros[one], self.macros[other])
            return one == other or (None if one[:1] == other[:1] == "\\" else False)
        if test == "\\ifnum":
            left, sign, right = self._number(), self.stream.take_solid(), self._number()
            if left is not None and right is not None and sign and sign.text in _COMPARISONS:
                return bool(_COMPARISONS[sign.text](left, right))
        return None

    def _number(self) -> int | None:
        tokens = [token] if (token := self.stream.take_solid()) else []
        while tokens and tokens[-1].text.isdigit() and (token := self.stream.take()):
            if not token.text.isdigit():
                self.stream.push([token])
                break
            tokens.append(token)
        digits = self._plain_text(tokens)
        return int(digits) if re.fullmatch("[0-9]{1,9}", digits) else None

    def _skip_branch(self, start: Token) -> str:
        depth = 0
        while (token := self.stream.next()) is not None and token.text not in (LEAVE, END):
            if depth == 0 and token.text in ("\\else", "\\fi"):
                return token.text
            depth += (token.text.startswith("\\if") and self._opens(token.text)) - (token.text == "\\fi")
        raise self._error("this conditional has no \\fi, so the rest of the file would go unchecked", start)

    def _end_branch(self, token: Token) -> Token | None:
        decided = bool(self.conditions) and self.conditions[-1]
        if token.text == "\\else" and decided:
            self._skip_branch(token)
        if self.conditions and (decided or token.text == "\\fi"):
            self.conditions.pop()
        return None if decided else token

    def _endinput(self, token: Token) -> None:
        if not self.conditions:
            self.stream.current, self.stream.pending = iter([token.saying(LEAVE)]), []

    def _input(self, token: Token) -> Token | None:
        self.stream.accept("*")
        folder = self._plain_text(self.stream.argument()) + "/" if token.text.endswith("import") else ""
        name = self._plain_text(self.stream.until(("}",) if self.stream.accept("{") else (" ",))[:50])
        name = (folder + name).split("\\par")[0].strip('"')
        source = self.project.find(name, ".tex", self.open_files[-1])
        if source is None:
            return token.saying(f"{MISSING} {name}") if re.fullmatch(r"[^.\\]*(\.tex)?", name.split("/")[-1]) else None
        if source.file in self.open_files:
            cycle = " -> ".join([*self.open_files[self.open_files.index(source.file) :], source.file])
            raise self._error(f"cyclic {token.text}: {cycle}", token)
        self.files_read += 1
        if self.files_read > MAX_FILES:
            raise self._error(f"more than {MAX_FILES:,} files are read through {token.text}", token)
        self._enter(source)
        return None

    def _package(self, token: Token) -> Token:
        self.stream.optional()
        suffix = ".cls" if token.text == "\\documentclass" else ".sty"
        for name in reversed([name.strip() for name in text_of(self.stream.argument()).split(",")]):
            if name + suffix not in self.packages:
                self.packages.add(name + suffix)
                if source := self.project.find(name + suffix, "", self.open_files[-1]):
                    self._enter(source)
                elif name in _PACKAGES:
                    texts = [each.text for each in lex(_PACKAGES[name], "")]
                    self.stream.push([token.saying(text) for text in texts])
        return token
