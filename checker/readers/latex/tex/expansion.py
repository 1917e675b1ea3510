r"""Macro expansion, conditionals and \input, without running TeX.

Where a condition cannot be decided both branches are read, and a macro that they define differently is unreadable.
"""

import itertools
import operator
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from checker.proof.source import InputError, Source
from checker.readers.latex.tex import includes, markdown, overlays
from checker.readers.latex.tex.includes import Missing
from checker.readers.latex.tex.macros import DEFINERS, UNREADABLE, Macro, expand, read_signature, same_meaning
from checker.readers.latex.tex.project import Project, candidates, in_any_case
from checker.readers.latex.tex.spelling import intended_directive
from checker.readers.latex.tex.stream import Stream
from checker.readers.latex.tex.tokens import (
    DIRECTIVE,
    END,
    ENTER,
    LEAVE,
    MISSING,
    MISSPELT,
    OVERLAY,
    PARAGRAPH,
    Token,
    as_typed,
    lex,
    text_of,
)
from checker.readers.latex.tex.vocabulary import (
    ARGUMENTS,
    DISPLAYS,
    FONTS,
    KNOWN,
    LAYOUTS,
    PROOFS,
    SAME,
    STATEMENTS,
    commands,
)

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
# Commands that take a test, and then two branches in braces.
_CHOICES = commands("ifthenelse @ifundefined iftoggle @ifpackageloaded")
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


@dataclass
class _File:
    name: str
    folders: tuple[Path, ...]  # where its own inputs are looked for first, after \import or \subfile


class Expander:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.stream = Stream()
        self.macros: dict[str, Macro] = {}
        self.groups: list[_Group] = []
        self.conditions: list[bool] = []  # for each open conditional, whether it was decided
        self.open_files: list[_File] = []
        self.lexers: dict[str, Callable[[str, str], Iterator[Token]]] = {}
        self.directives: list[Token] = []  # all that were reached
        self.missing: list[Missing] = []
        self.outer_conditions: int | None = None  # how many were open at \begin{document}; None before it
        self.outer_files = 1  # how many were open there
        self.reads_subpreambles = False
        self.previous = ""  # the last token given out
        self.packages: set[str] = set()
        self.statements: dict[str, str] = {}  # environments made by \newtheorem, with their headings
        self.is_global = False
        self.files_read, self.allowance = 0, 2 * MAX_PRODUCED
        self.commands: dict[str, Callable[[Token], Token | None]] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys(_CHOICES, self._choose),
            **dict.fromkeys(includes.INPUTS | includes.IMPORTS, self._input),
            **dict.fromkeys(includes.PACKAGES, self._package),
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
            "\\IfFileExists": self._if_exists,
            **dict.fromkeys(includes.EXCERPTS, self._excerpt),
        }

    def read(self, source: Source, *, plain: bool = False) -> Iterator[Token]:
        """The expanded tokens of a source. Macros defined in it stay for the next."""
        self.stream, self.open_files, self.outer_conditions = Stream(), [], None
        own = (Path(source.file).parent,) if "{subfiles}" in source.text else ()
        self._enter(source, own, plain=plain)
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
            elif text == MISSPELT:
                raise self._misspelt(token)
            elif text == DIRECTIVE:
                self.directives.append(token)
                written = self.project.sources[token.file].text
                self.stream.push([*lex(written, token.file, token.start, token.end), token.saying(END)])
            elif text == LEAVE:
                self.open_files.pop()
            self.previous = text
            yield token

    def read_up_to(self, chapter: Source, tokens: Iterator[Token]) -> bool:
        """Goes on with a reading only for its macros, until it includes the chapter. False if it never does."""
        kept = self.directives[:], self.missing[:], self.conditions[:]
        try:
            body = itertools.takewhile(lambda token: token.text != "\\end{document}", tokens)
            return any(token.text == ENTER and token.file == chapter.file for token in body)
        finally:
            self.directives, self.missing, self.conditions = kept

    def _enter(self, source: Source, folders: tuple[Path, ...], *, plain: bool = False) -> None:
        self.open_files.append(_File(source.file, folders))
        self.allowance += MAX_GROWTH * len(source.text)
        lexer = self.lexers[source.file] = markdown.lex_markdown if plain else lex
        edge = Token(ENTER, source.file, 0, 0)
        self.stream.enter(itertools.chain([edge], lexer(source.text, source.file), [edge.saying(LEAVE)]))

    def _misspelt(self, token: Token) -> InputError:
        text = self.project.sources[token.file].text
        right = f"stepcheck: {intended_directive(text[token.start : token.end]) or '...'}"
        in_formula = any(group.closer == "\\]" for group in self.groups) or text.endswith("<!--", 0, token.start)
        is_html = self.lexers[token.file] is not lex and not in_formula and not text.endswith("%", 0, token.start)
        right = f"<!-- {right} -->" if is_html else f"% {right}"
        return self.project.error(
            f"this is nearly a directive, and would be taken for a comment\nwrite `{right}`", token
        )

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
        if token.text in overlays.COMMANDS:
            overlays.carry_out(token, self.stream, as_script=self.previous in ("^", "_"))
            if self.stream.produced > MAX_PRODUCED:
                raise self._error(f"the text in {token.text} is too long or too deeply nested; check its braces", token)
            return None
        if token.text in overlays.EXTENDED or (token.text == "\\\\" and "beamer.cls" in self.packages):
            self.stream.overlay()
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
        slides = [] if name.rstrip("*") in DISPLAYS | LAYOUTS else self.stream.overlay()
        if name in overlays.ENVIRONMENTS:
            return token.saying(OVERLAY + text_of(slides)) if name != "alertenv" else None
        if name == "document" and not self._begins_paper():
            return None
        self.groups.append(_Group(f"\\end{{{name}}}", {}))
        if macro := self.macros.get(f"begin {name}"):
            self._use(token, macro)
        return token.saying(f"\\begin{{{name}}}")

    def _end(self, token: Token) -> Token | None:
        name = self._plain_text(self.stream.argument())
        if name in overlays.ENVIRONMENTS or (name == "document" and not self._ends_paper(token)):
            return None
        closing = token.saying(f"\\end{{{name}}}")
        if (macro := self.macros.get(f"end {name}")) is None:
            return closing
        self.stream.push([closing])
        return self._use(token, macro)

    def _begins_paper(self) -> bool:
        r"""At \begin{document}. What was missing before the paper's own was part of the preamble."""
        if self.outer_conditions is not None:
            return False
        self.outer_conditions, self.outer_files = len(self.conditions), len(self.open_files)
        self.missing = [replace(each, is_harmless=not each.text) for each in self.missing]
        return True

    def _ends_paper(self, token: Token) -> bool:
        r"""At \end{document}. That of an included file ends only that file, and one that TeX may skip, nothing."""
        if len(self.open_files) > self.outer_files:
            self._endinput(token)
            return False
        return False not in self.conditions[self.outer_conditions :]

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
        self.stream.argument()
        self._branch(token, "\\ifcase")

    def _branch(self, token: Token, test: str) -> None:
        first, second = self.stream.argument(), self.stream.argument()
        self.stream.push([token.saying(test), *first, token.saying("\\else"), *second, token.saying("\\fi")])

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

    def _file_name(self) -> str:
        r"""In braces, or as TeX's own \input takes it: up to a space or a command."""
        tokens: list[Token] = []
        if self.stream.accept("{"):
            tokens = self.stream.until(("}",))
        else:
            token = self.stream.take_solid()
            while token and token.text != " " and (token.text[0] not in "\\%}" or token.text in self.macros):
                tokens.append(token)
                token = self.stream.take()
            self.stream.push([token] if token else [])
        here, job = Path(self.open_files[-1].name).parent, Path(self.open_files[0].name).stem
        name = self._plain_text(tokens[:500]).replace("\\jobname", job)
        name = name.replace("\\currfiledir", os.path.relpath(here, self.project.folder or here) + "/")
        return re.sub(r'\\(string|detokenize|subfix)|\\(?=_)|[{}"\0]', "", name).strip()

    def _folders(self) -> list[Path]:
        """Where a file is looked for: as TeX does, then beside the file that asks, then from the project's roots."""
        if (main := self.project.folder) is None:
            return []
        listed = re.findall(r"\{([^{}]*)\}", text_of(self.macros.get("\\input@path", Macro()).body))
        asking = self.open_files[-1]
        return [
            *asking.folders,
            main,
            *(main / it for it in listed),
            Path(asking.name).parent,
            *self.project.files.folders,
        ]

    def _find(self, name: str, token: Token, folders: list[Path], *, is_optional: bool = False) -> Source | None:
        """A file that cannot be read is recorded as missing."""
        in_figure = any(group.closer[5:-1].rstrip("*") in includes.FIGURES for group in self.groups)
        found = includes.look_for(name, token, folders, self.project, in_figure=in_figure, is_optional=is_optional)
        if not isinstance(found, Missing):
            return found
        self.missing.append(found)
        if not found.is_harmless and token.text not in includes.PACKAGES:
            self.stream.push([token.saying(f"{MISSING} {name}")])
        return None

    def _input(self, token: Token) -> None:
        command, folders, inner = token.text, self._folders(), self.open_files[-1].folders
        self.files_read += 1
        if self.files_read > MAX_FILES:
            raise self._error(f"more than {MAX_FILES:,} files are read through {command}", token)
        self.stream.accept("*")
        if command in ("\\includestandalone", "\\markdownInput"):
            self.stream.optional()
        folder = self._file_name() if command in includes.IMPORTS else ""
        name = self._file_name()
        if command in includes.IMPORTS and not command.startswith("\\sub"):  # its folder is from the main file's
            folders = folders[len(inner) :] + list(inner)
        is_optional = command == "\\InputIfFileExists"
        found, absent = (self.stream.argument(), self.stream.argument()) if is_optional else ([], [])
        source = self._find(os.path.join(folder, name), token, folders, is_optional=is_optional)
        if source is None:
            self.stream.push(absent)
            return
        names = [each.name for each in self.open_files]
        if source.file in names:
            raise self._error(
                f"cyclic {command}: {' -> '.join([*names[names.index(source.file) :], source.file])}", token
            )
        path = Path(source.file)
        if command in includes.IMPORTS:
            inner = (Path(os.path.normpath(path.joinpath(*[".."] * len(Path(name).parts)))), *inner)
        elif command.startswith("\\subfile"):
            inner = (path.parent, *inner)
        self._enter(source, inner, plain=path.suffix.lower() in markdown.SUFFIXES)
        if found:
            self.stream.push([*filter(None, [self.stream.next()]), *found])

    def _excerpt(self, token: Token) -> Token:
        self.missing.append(Missing(token, f"{token.text} takes part of a file, which is not followed", False))
        return token.saying(f"{MISSING} of {token.text}")

    def _if_exists(self, token: Token) -> None:
        """A package or a font that is not in the project may still be installed, so then both branches are read."""
        name, files = self._file_name(), self.project.files
        paths = candidates(name, self._folders())
        if any(files.exists(path) or in_any_case(path, files) for path in paths):
            test = "\\iftrue"
        else:
            test = "\\ifcase" if includes.holds_no_lemma(name) else "\\iffalse"
        self._branch(token, test)

    def _package(self, token: Token) -> Token | None:
        options = text_of(self.stream.optional() or [])
        names = [name.strip() for name in self._plain_text(self.stream.argument()).split(",")]
        if token.text == "\\documentclass" and self.outer_conditions is not None:
            self._skip_subpreamble()
            return None
        self.reads_subpreambles |= bool(re.search("subpreambles(?! *= *false)", options))
        for name in reversed(names):
            if (file := name + includes.PACKAGES[token.text]) not in self.packages:
                self.packages.add(file)
                if source := self._find(file, token, self._folders(), is_optional=True):
                    self._enter(source, self.open_files[-1].folders)
                elif name in _PACKAGES:
                    self.stream.push([token.saying(each.text) for each in lex(_PACKAGES[name], "")])
        return token

    def _skip_subpreamble(self) -> None:
        """The packages subfiles, standalone and docmute ignore an included file's preamble. Its directives stay."""
        passed: list[Token] = []
        while not self.reads_subpreambles and (token := self.stream.next()) is not None:
            passed.append(token)
            if [each.text for each in passed[-4:]] == ["\\begin", "{", "document", "}"]:
                passed[:-4] = [each for each in passed[:-4] if each.text in (DIRECTIVE, MISSPELT)]
                break
            if token.text == LEAVE:
                break
        self.stream.push(passed)
        self.stream.produced = 0
