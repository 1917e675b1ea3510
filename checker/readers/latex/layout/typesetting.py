"""Tokens of a formula to items: commands take their arguments, and what only affects looks is dropped."""

import re
from collections.abc import Sequence
from dataclasses import replace

from checker.readers.latex.layout.fences import CLOSERS, MAX_NESTING, OPENERS, fenced
from checker.readers.latex.layout.items import (
    APART,
    BLOCK,
    DOUBT,
    GROUP,
    LABEL,
    LAYOUT,
    REMARK,
    ROW,
    SPACED,
    TAG,
    TOUCHING,
    WIDE,
    WORD,
    Item,
    Items,
    Unread,
    Where,
    spell,
)
from checker.readers.latex.layout.joining import is_digit, joined, word_of
from checker.readers.latex.layout.unicode import ROOT, single_characters
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.tex.tokens import PARAGRAPH, Token, seen_from
from checker.readers.latex.tex.vocabulary import commands, words

# Widths in eighteenths of a \quad. A run of spaces that is over half of one sets things apart as it does.
_SPACES = {
    **dict.fromkeys(commands(", thinspace"), 3),
    **dict.fromkeys(commands(": > medspace"), 4),
    **dict.fromkeys(commands("; thickspace space") | {"\\ ", "~"}, 5),
    **dict.fromkeys(commands("enspace enskip"), 9),
}
_NARROW = re.compile(r" *(-|0?\.[0-4][0-9]* *e|[0-9] *(pt|mu))")
_INVISIBLE = commands(
    "! displaystyle textstyle scriptstyle scriptscriptstyle nonumber notag limits nolimits qedhere qed allowbreak "
    "nobreak negthinspace negmedspace negthickspace mathstrut strut small footnotesize scriptsize tiny large Large "
    "normalsize displaybreak allowdisplaybreaks middle delimsize mathopen mathclose MoveEqLeft / - begingroup endgroup "
    "IEEEnonumber IEEEyesnumber nobreakspace hfil noindent normalfont"
)
_INVISIBLE_WITH_ARGUMENT = commands("phantom vphantom hphantom color vspace index footnote noalign")
_TRANSPARENT = commands("ensuremath lefteqn mathrel mathbin mathord mathinner mathpunct shoveleft shoveright")
_BOXES = commands("boxed smash mathclap mathllap mathrlap textcolor underbrace overbrace underbracket cancel")
_SIZE = re.compile(r"\\(left|right|[bB]igg?[lrm]?)")
_SIDED = {"|": ("\\lvert", "\\rvert"), "\\|": ("\\lVert", "\\rVert"), "<": ("\\langle",) * 2, ">": ("\\rangle",) * 2}
_LENGTH = r" *-? *[0-9.]+ *(pt|mm|cm|em|ex|in|mu|bp)"
_CONNECTIVES = words("and or if for where when whenever otherwise else so with since by as then thus hence iff on in")


def typeset(tokens: Sequence[Token]) -> list[Item]:
    """Raises Unread if the formula is too malformed to have a structure."""
    return _Typesetter(single_characters(tokens)).content("")


class _Typesetter:
    def __init__(self, tokens: list[Token], depth: int = 0) -> None:
        self.tokens = tokens
        self.texts = [known.SAME.get(token.text, token.text) for token in tokens]
        self.index, self.depth = 0, depth

    def peek(self) -> str:
        """The next token that is not a blank."""
        while self.index < len(self.texts) and self.texts[self.index] in (" ", PARAGRAPH):
            self.index += 1
        return self.texts[self.index] if self.index < len(self.texts) else ""

    def here(self, start: int) -> Where:
        end = self.index
        while end > start + 1 and self.texts[end - 1] == " ":
            end -= 1
        return Where(self.tokens, start, end)

    def accept(self, text: str) -> bool:
        start = self.index
        found = self.peek() == text
        self.index = self.index + 1 if found else start
        return found

    def content(self, closer: str) -> list[Item]:
        items = self.until(closer)
        for index, item in enumerate(items):
            if item.text in ("\\over", "\\choose"):
                halves = (tuple(fenced(joined(half))) for half in (items[:index], items[index + 1 :]))
                where = Where(self.tokens, items[0].where.start, items[-1].where.end)
                return [Item("\\frac" if item.text == "\\over" else "\\binom", where, tuple(halves))]
        return fenced(joined(items))

    def until(self, closer: str) -> list[Item]:
        items: list[Item] = []
        gap, width = TOUCHING, 0
        while self.index < len(self.texts):
            text = self.texts[self.index]
            if text == closer:
                self.index += 1
                return items
            if text in (" ", PARAGRAPH) or text in _SPACES:
                gap = max(gap, SPACED if text in _SPACES else APART)
                self.index += 1
                width += _SPACES.get(text, 0)
            elif made := self.item():
                if width > 9:
                    items.append(Item(WIDE, made[0].where))
                items += [replace(made[0], gap=gap) if gap else made[0], *made[1:]]
                gap, width = TOUCHING, 0
        if closer:
            raise Unread(f"a closing {closer} is missing")
        return items

    def argument(self) -> tuple[Item, ...]:
        if self.accept("{"):
            return tuple(item for item in self.content("}") if item.text not in LAYOUT or item.text == ROW)
        if self.peek() in ("", "}"):
            raise Unread("a command lacks its argument")
        return tuple(joined(self.item()))

    def raw(self, opener: str = "{", closer: str = "}") -> range:
        """Pass over an argument that is not mathematics."""
        if not self.accept(opener):
            self.index += opener == "{" and self.peek() != ""
            return range(self.index - (opener == "{"), self.index)
        start, depth = self.index, 1
        while depth and self.index < len(self.texts):
            depth += (self.texts[self.index] == opener) - (self.texts[self.index] == closer)
            self.index += 1
        return range(start, self.index - 1)

    def skip(self, pattern: str) -> None:
        """Pass over tokens whose first characters match."""
        if found := re.match(pattern, "".join(text[0] for text in self.texts[self.index : self.index + 16])):
            self.index += found.end()

    def written(self, indices: range) -> str:
        return "".join(self.tokens[index].text for index in indices).strip()

    def item(self) -> list[Item]:
        """What the next token, with its arguments, prints."""
        start, text = self.index, self.texts[self.index]
        self.index += 1
        if text[0] != "\\" and text not in "{^_#√":
            return [Item(text, Where(self.tokens, start, self.index))]
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise Unread(f"the formula is nested more than {MAX_NESTING} deep")
        made = self.looks(text, start)
        made = self.command(text, start) if made is None else made
        self.depth -= 1
        return made

    def looks(self, text: str, start: int) -> list[Item] | None:
        """Commands that space, size or decorate."""
        if text in _INVISIBLE:
            if text in ("\\MoveEqLeft", "\\displaybreak"):
                self.raw("[", "]")
            return []
        if text in _INVISIBLE_WITH_ARGUMENT:
            self.raw("[", "]")
            self.raw()
            return []
        if text.endswith("penalty"):
            self.skip(r" *=? *-?[0-9]+")
            return []
        if text in ("\\hskip", "\\kern", "\\mkern", "\\mskip", ROW):
            if text == ROW:
                self.accept("*")
            self.skip(rf" *\[({_LENGTH}|[-0-9.]*\\) *\]" if text == ROW else _LENGTH)
            is_narrow = text != ROW and _NARROW.match(self.written(range(start + 1, self.index)))
            return [] if is_narrow else [Item(ROW if text == ROW else WIDE, self.here(start))]
        if text in ("\\quad", "\\qquad", "\\hfill", "\\hspace", "\\mspace"):
            self.accept("*")
            length_text = self.written(self.raw()) if text.endswith("space") else ""
            return [] if _NARROW.match(length_text) else [Item(WIDE, self.here(start))]
        if _SIZE.fullmatch(text):
            return self.sized(text, start)
        if text in _TRANSPARENT:
            return self.until("}") if self.accept("{") else []
        if text in _BOXES:
            self.raw("[", "]")
            if text == "\\textcolor":
                self.raw()
            content = self.argument()
            if "brac" in text and self.accept("_" if "under" in text else "^"):
                caption = self.annotation(self.raw()) if self.peek() == "{" else self.argument()
                content = _captioned(content, caption)
            return [Item(GROUP, self.here(start), (content,))]
        return None

    def sized(self, size: str, start: int) -> list[Item]:
        if self.peek() == "{" and self.texts[self.index + 2 : self.index + 3] == ["}"]:
            self.index += 3
            text = self.texts[self.index - 2]
        elif (text := self.peek()) in OPENERS | CLOSERS | {*_SIDED, ".", "/"}:
            self.index += 1
        else:
            return []
        side = 0 if size == "\\left" or size[-1] == "l" else 1 if size == "\\right" or size[-1] == "r" else None
        if text in _SIDED and (side is not None or text in "<>"):
            text = _SIDED[text][side or 0]
        where = self.here(start)
        if text == "." or (text == "\\{" and self.peek() in ("\\begin{array}", "\\begin{aligned}", "\\begin{matrix}")):
            return []
        return [Item(text, where, word=size)]

    def command(self, text: str, start: int) -> list[Item]:
        if text == "{":
            content = tuple(self.content("}"))
            return [Item(GROUP, self.here(start), (content,))]
        if text.startswith("\\begin{"):
            return self.environment(text[7:-1], start)
        if text in known.TEXTS or text in ("\\tag", "\\intertext", "\\shortintertext", "\\eqno"):
            new_row = [Item(ROW, self.here(start))] if text.endswith("intertext") else []
            return [*new_row, self.remark(text, start)]
        if text in known.REFERENCES or text == "\\label":
            name = self.written(self.raw())
            if text == "\\label":
                return [Item(LABEL, self.here(start), word=name)]
            return [Item(REMARK, self.here(start), references=tuple(name.split(",")))]
        if text in ("\\overset", "\\underset", "\\xrightarrow"):
            return self.annotated(text, start)
        if text in known.FONT_SWITCHES:
            end = self.index
            while end < len(self.texts) and (self.texts[end].isalnum() or self.texts[end] == " "):
                end += 1
            letters = [Item(self.texts[at], Where(self.tokens, at, at + 1)) for at in range(self.index, end)]
            self.index = end
            return [self.styled(known.FONT_SWITCHES[text], joined([i for i in letters if i.text != " "]), start)]
        if text == "#" and "#" in self.texts[self.index : self.index + 60]:  # code, as some preprocessors mark it
            end = self.texts.index("#", self.index)
            code, self.index = self.written(range(self.index, end)), end + 1
            where = self.here(start)
            if re.fullmatch(r"[\w.]+", code):
                return [Item("\\mathtt", where, ((Item(WORD if code[1:] else code, where, word=code),),))]
            return [Item(BLOCK, where, ((Item(WORD, where, word=code),),), "code")]
        if text == ROOT and (self.peek() == "(" or is_digit(self.peek())):
            return [self.unicode_root(start)]
        text = {ROOT: "\\sqrt", "\\mathop": "\\operatorname"}.get(text, text)
        return self.with_arguments(text, start) if text in known.ARGUMENTS else [Item(text, self.here(start))]

    def unicode_root(self, start: int) -> Item:
        digits: list[Item] = []
        while self.index < len(self.texts) and is_digit(self.texts[self.index]):
            digits += self.item()
        if not digits:
            inside = self.raw("(", ")")
            self.texts[inside.stop], self.index = "}", inside.start
        content = tuple(joined(digits) or self.content("}"))
        return Item("\\sqrt", self.here(start), (content,))

    def with_arguments(self, text: str, start: int) -> list[Item]:
        if text == "\\operatorname":
            self.accept("*")
        index = (tuple(self.content("]")),) if text == "\\sqrt" and self.accept("[") else ()
        arguments = tuple(self.argument() for _ in range(known.ARGUMENTS[text]))
        if text in known.FONTS or text == "\\operatorname":
            return [self.styled(text, arguments[0], start)]
        item = Item(text, self.here(start), arguments + index)
        last, ahead = self.texts[self.index - 1], "".join(self.texts[self.index : self.index + 12])
        rest = re.match(r"\.?[0-9]+" if is_digit(last) else r"[0-9A-Za-z]+|\\[a-z]+" if last == "-" else "$^.", ahead)
        if rest and self.tokens[self.index].start == self.tokens[self.index - 1].end:
            typed = self.written(range(start, self.index - 1))
            reason = f"{typed}{last}{rest[0]} is ambiguous: TeX prints {typed}{{{last}}} and then {rest[0]}, "
            return [item, Item(DOUBT, item.where, word=f"{reason}not {typed}{{{last}{rest[0]}}}; write the braces")]
        if last != "}" and self.is_inside_macro(start):
            reason = f"{text} before a macro is ambiguous: TeX takes its first symbol, not all of it; write the braces"
            return [item, Item(DOUBT, item.where, word=reason)]
        return [item]

    def is_inside_macro(self, command: int) -> bool:
        """Whether an argument has just ended in the middle of a macro that was written after its command."""
        call = self.tokens[self.index - 1].call
        following = next((token for token in self.tokens[self.index : self.index + 2] if token.text != " "), None)
        return bool(call and following and seen_from(following, call) and not seen_from(self.tokens[command], call))

    def styled(self, font: str, content: Items, start: int) -> Item:
        where, word = self.here(start), word_of(content)
        font = font if font == "\\operatorname" else "\\math" + known.FONTS[font]
        if font in ("\\operatorname", "\\mathrm") and len(content) == 1 and content[0].text in known.BINDERS:
            return replace(content[0], where=where)
        if font in ("\\operatorname", "\\mathrm") and (f"\\{word}" in known.FUNCTIONS or word in ("max", "min", "Pr")):
            return Item(f"\\{word}", where)
        if font == "\\mathit" and len(content) == 1 and len(word) == 1:
            return replace(content[0], where=where)
        named = len(word) > 1 or (word and font == "\\operatorname")
        return Item(font, where, ((Item(WORD, where, word=word),) if named else tuple(content),))

    def environment(self, name: str, start: int) -> list[Item]:
        bare = name.rstrip("*")
        is_layout = bare in known.LAYOUTS or (bare == "array" and not self.written(range(start)))
        is_layout &= "\\{" not in self.texts[max(start - 2, 0) : start]
        if re.match(r"\[[tbc]\]", "".join(self.texts[self.index : self.index + 3])):
            self.index += 3
        if bare in ("array", "alignedat"):
            self.raw()
        if is_layout:
            return self.until(f"\\end{{{name}}}")
        content = tuple(self.content(f"\\end{{{name}}}"))
        return [Item(BLOCK, self.here(start), (content,), name)]

    def prose(self, indices: range) -> tuple[str, tuple[tuple[Item, ...], ...], tuple[str, ...]]:
        """The words, with a $ for each formula; the formulas; the labels referred to."""
        resume, self.index = self.index, indices.start
        said, formulas, references = "", [], []
        while self.index < indices.stop:
            text, self.index = self.tokens[self.index].text, self.index + 1
            if text in ("$", "\\("):
                formulas.append(tuple(self.content("$" if text == "$" else "\\)")))
                said += "$"
            elif text in known.REFERENCES:
                references += self.written(self.raw()).split(",")
            elif text not in ("{", "}", "\\$") and text not in _INVISIBLE and text not in known.FONT_SWITCHES:
                said += " " if text in _SPACES else "" if text in known.TEXTS else text
        self.index = resume
        return said, tuple(formulas), tuple(name.strip() for name in references)

    def remark(self, command: str, start: int) -> Item:
        self.accept("*")
        said, formulas, references = self.prose(self.raw("(", ")") if self.peek() == "(" else self.raw())
        where = self.here(start)
        if command not in known.TEXTS:
            return Item(TAG, where, formulas, said, references=references)
        if re.fullmatch(r"[A-Za-z][A-Za-z0-9-]*", said) and said.lower() not in _CONNECTIVES and not references:
            return self.styled(known.TEXTS[command], [Item(WORD if said[1:] else said, where, word=said)], start)
        if said.strip() in (".", ",", ";", "") and not references:
            return Item(said.strip() or WIDE, where)
        if said == "$":
            return Item(GROUP, where, formulas)
        return Item(REMARK, where, formulas, said, references=references)

    def annotated(self, command: str, start: int) -> list[Item]:
        self.raw("[", "]")
        note = self.raw()
        if command == "\\xrightarrow":
            return [Item("\\to", self.here(start))]
        said, formulas, references = self.prose(note)
        base = [item for item in self.argument() if item.text not in LAYOUT]
        where = self.here(start)
        if len(base) == 1 and base[0].text in known.RELATIONS:
            said = re.sub(r"\\math[a-z]+|\W", "", said)
            if base[0].text == "=" and re.fullmatch("defn?|df|triangle|Delta", said or _symbol_in(formulas)):
                return [Item(":=", where)]
            if base[0].text == "=" and said in ("d", "D", "law", "dist") and "(" not in self.written(note):
                return [Item("\\sim", where)]  # equal in distribution
            return [replace(base[0], references=references, annotation=self.annotation(note))]
        if len(base) == 1 and "brace" in self.written(range(note.stop, min(note.stop + 4, self.index))):
            if base[0].text == GROUP:  # the note is the brace's caption
                return [replace(base[0], where=where, args=(_captioned(base[0].inner, self.annotation(note)),))]
            return [replace(each, where=where) for each in _captioned(base, self.annotation(note))]
        if (
            len(base) == 1
            and (base[0].text in known.BINDERS or (base[0].args and word_of(base)))
            and command == "\\underset"
        ):
            resume, self.index = self.index, note.start - (self.texts[note.start - 1] == "{")
            below, self.index = self.argument(), resume
            return [replace(base[0], where=where), Item("_", where, (below,))]
        return [Item(DOUBT, where, word=f"{command} on {spell(base)} is not understood")]

    def annotation(self, note: range) -> tuple[Item, ...]:
        try:
            return tuple(_Typesetter(self.tokens[note.start : note.stop], self.depth).content(""))
        except Unread:
            return ()


def _symbol_in(formulas: Sequence[Items]) -> str:
    return "".join(spell(formula) for formula in formulas).lstrip("\\")


def _captioned(content: Items, caption: Items) -> tuple[Item, ...]:
    """The content of a brace. Its first item keeps both, since the braces around it may not last."""
    if not content or not caption:
        return tuple(content)
    first, *rest = content
    return (replace(first, captions=(*first.captions, (tuple(content), tuple(caption)))), *rest)
