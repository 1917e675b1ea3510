"""Edits as text in the author's syntax. What an edit keeps is copied as typed, with the brackets that it needs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from checker.display.latex import to_latex
from checker.proof.document import Step
from checker.proof.problem import text_within
from checker.proof.source import Source, Span, span_of
from checker.repair.edits.sites import FIRST, OLD, SECOND, Change, Edit, Site
from checker.terms import (
    BINDERS,
    FUNCTIONS,
    OUTCOME,
    RELATIONS,
    E,
    Term,
    conjuncts,
    make,
    num,
    show,
    substitute,
    subterms,
    variable,
)

_SUM, _SIGN, _PRODUCT, _POWER, _ATOM = range(5)
_LEVELS = {"+": _SUM, "-": _SUM, "neg": _SIGN, "*": _PRODUCT, "/": _PRODUCT, "**": _POWER, "matmul": _PRODUCT}
_NEEDED = {
    ("+", 1): _PRODUCT,
    ("-", 1): _PRODUCT,
    ("neg", 0): _PRODUCT,
    ("*", 0): _SIGN,
    ("*", 1): _PRODUCT,
    ("matmul", 0): _SIGN,
    ("matmul", 1): _POWER,
    ("transpose", 0): _ATOM,
    ("/", 0): _SIGN,
    ("/", 1): _POWER,
    ("**", 0): _ATOM,
    ("**", 1): _ATOM,
}
_NEEDED_IN_LATEX = {**_NEEDED, **{(op, 0): _PRODUCT for op in BINDERS}, ("Mean", 0): _ATOM, ("Var", 0): _ATOM}
_HOLES = frozenset({OLD, FIRST, SECOND})
_FENCED = {"Abs", "floor", "ceiling"}
_SAME_LEVEL = ({"+", "-"}, RELATIONS)
_OPENS = re.compile(r"(\(|\[|\\\{|,|\||\\l[vV]ert|\\lfloor|\\lceil)\s*$")
_CLOSES = re.compile(r"\s*(\\right|\\[bB]igg?r?)?\s*(\)|\]|\\\}|,|\||\\r[vV]ert|\\rfloor|\\rceil)")
_BEGINS_GROUP = re.compile(r"\s*((\\left|\\[bB]igg?l?)?\s*[(\[]|\\[dt]?frac)")
_CONTROL_WORD = re.compile(r"\\[A-Za-z]+$")
_TAKES_TOKEN = re.compile(r"([_^]|\\sqrt|\\[dt]?frac\s*(\w|\\[A-Za-z]+|\{[^{}]*\})?)\s*$")
_PLAIN_FACTORS = re.compile(r"(\\(?!log|ln|sum|prod|int|sup|inf|m[ai][xn]|sin|cos|tan|exp)|[^\\/])*")
_EXPECTATION = re.compile(r"\\(math(bb|bf|rm|sf)|operatorname)?\s*\{?E\b")
_LONGEST_QUOTED = 32

Text = tuple[str, int]  # with how tightly it binds


class Unwritable(Exception):
    """The edit cannot be said at that place."""


@dataclass(frozen=True)
class Writer:
    step: Step
    sources: Mapping[str, Source]

    def typed(self, span: Span) -> str:
        return self.sources[span.file].text[span.start : span.end]

    def replacement(self, change: Change) -> tuple[Span, str] | None:
        """One stretch of text and what replaces it, or None if the change cannot be written."""
        try:
            pieces = sorted((self._piece(edit) for edit in change.edits), key=lambda piece: piece[0].start)
        except Unwritable:
            return None
        first, text = pieces[0]
        source, end = self.sources[first.file], first.end
        for span, new in pieces[1:]:
            if span.file != first.file or span.start < end:
                return None
            text, end = text + source.text[end : span.start] + new, span.end
        while pieces[1:] and text.count("(") > text.count(")") and source.text[end : end + 1] not in ("", "\n"):
            text, end = text + source.text[end], end + 1  # so that it reads as a whole
        return span_of(source, first.start, end), self._with_single_superscripts(text)

    def advice(self, change: Change, span: Span, new: str) -> str:
        old, new = " ".join(self.typed(span).split()), " ".join(new.split())
        if change.advice:
            return change.advice
        if not new:
            return f"remove this {old}"
        return f"change this {old} to {new}" if len(old) <= _LONGEST_QUOTED else f"change this to {new}"

    def term(self, term: Term) -> str:
        """Decimals of the step stay decimals."""
        sequent = self.step.sequent
        assert sequent is not None
        typed = set(subterms(term)) & set(subterms(*sequent.hypotheses, sequent.goal))
        decimals = {each: text for each in typed if each.value.denominator > 20 and (text := _decimal(each))}
        notation = {**self.step.notation, **{text: text for text in decimals.values()}}
        term = substitute(term, {each: variable(text) for each, text in decimals.items()})
        if self.step.syntax == "latex":
            return to_latex(term, notation)
        return show(term, notation) if self.step.notation else text_within(sequent, term)

    def condition(self, condition: Term) -> str:
        parts = conjuncts(condition) if condition.op == "and" else (condition,)
        return (", " if self.step.syntax == "latex" else " and ").join(map(self.term, parts))

    def can_name(self, term: Term, file: str) -> bool:
        """Whether the text of the term would mean the term. A derivation has only the functions that it imports."""
        if self.step.syntax == "latex":
            return True
        names = {part.op for part in subterms(term) if part.op in FUNCTIONS or part.op in ("E", "pi")}
        text = self.sources[file].text
        imported = file.startswith("<") or all(re.search(rf"(?<![\w.]){name}\b", text) for name in names)
        named = [*(term.variables - _HOLES - {OUTCOME}), *(part for part in subterms(term) if part.args and part.name)]
        spelt = (self.step.notation.get(x.name, x.name).partition("@")[0] for x in named)
        return imported and all(name.isidentifier() or name in text for name in spelt)

    def _with_single_superscripts(self, text: str) -> str:
        r"""TeX refuses \xs^2 where \xs is x^*."""
        for typed in sorted(self.step.macros.superscripted, key=len):
            text = re.sub(rf"{re.escape(typed)}(?=\s*\^)", lambda it: f"{{{it[0]}}}", text)
        return text

    def _piece(self, edit: Edit) -> tuple[Span, str]:
        site, template = edit.site, edit.site.spelled(edit.template)
        if template is None:
            raise Unwritable
        if edit.changes_operator and (new := self._operator(site, template.op)):
            if site.sign is None:
                raise Unwritable
            return site.sign, self._spaced(site.sign, new)
        if template.op == "sqrt" and not self.can_name(make("sqrt", OLD), site.span.file):
            template = template.args[0] ** (num(1) / 2)
        if template.op in RELATIONS or not self.can_name(template, site.span.file):
            raise Unwritable
        source, start, end = self.sources[site.span.file], site.span.start, site.span.end
        is_raised = template.op == "**" and template.args[0] is OLD and site.term.op in _LEVELS
        if is_raised and site.bracketed and site.role[0] in _LEVELS.keys() - {"**"}:  # its brackets will serve
            return span_of(source, start - 1, end + 1), self._written(template, site)[0]
        new, old = self._fitted(site, self._written(template, site)), self.typed(site.span)
        if template is SECOND and old.endswith(new) and self.step.syntax == "python":
            return span_of(source, start, end - len(new)), ""
        if template is FIRST and old.startswith(new) and self.step.syntax == "python":
            return span_of(source, start + len(new), end), ""
        return site.span, self._spaced(site.span, new)

    def _operator(self, site: Site, op: str) -> str:
        """The text for the sign alone, if changing that leaves the rest to be read as before."""
        pair, latex = {site.term.op, op}, self.step.syntax == "latex"
        if any(pair <= level for level in _SAME_LEVEL):
            if site.sign and not latex and self.typed(site.sign) not in (site.term.op, "≤", "≥", "≠", "−"):
                return ""
            return self.term(make(op, variable("x"), variable("x")))[1:-1].strip() if op in RELATIONS else op
        if latex or site.sign is None or not site.span.holds(site.sign):
            return ""
        if pair <= FUNCTIONS.keys() and self.can_name(make(op), site.span.file):
            return op
        return op if pair == {"*", "/"} else ""

    def _written(self, template: Term, site: Site) -> Text:
        if template is OLD:
            return self._kept(site.span, site.term)
        if template in _HOLES:
            if not site.parts:
                raise Unwritable
            return self._kept(site.parts[template is SECOND], site.written_args[template is SECOND])
        if not template.variables & _HOLES:
            return self._fresh(template, site)
        parts = [self._written(arg, site) for arg in template.args]
        return self._in_latex(template.op, parts) if self.step.syntax == "latex" else _in_python(template.op, parts)

    def _kept(self, span: Span, term: Term) -> Text:
        is_bare_e = term is E and self.step.syntax == "latex"  # which is Euler's number only under an exponent
        return self._levelled(self.term(E) if is_bare_e else self.typed(span), term)

    def _fresh(self, term: Term, site: Site) -> Text:
        if site.term.op == "num" and "." in self.typed(site.span) and (decimal := _decimal(term)):
            return decimal, _ATOM
        return self._levelled(self.term(term), term)

    def _levelled(self, text: str, term: Term) -> Text:
        level = _LEVELS.get(term.op, _ATOM)
        if term.op == "num":
            level = _SIGN if term.value < 0 else _PRODUCT if "/" in text or "frac" in text else _ATOM
        if self.step.syntax == "latex":
            if re.search(r"\\\\|&|%|\\(left|right)\.", text):
                raise Unwritable
            if level > _SIGN and (_takes_in(text) or term.op in BINDERS):
                level = min(level, _PRODUCT)
            elif level == _ATOM and (term.op in FUNCTIONS.keys() - _FENCED or "^" in text):
                level = _POWER
        return text, min(level, _SIGN) if text.startswith("-") else level

    def _in_latex(self, op: str, parts: list[Text]) -> Text:
        first, last = parts[0][0], parts[-1][0]
        match op:
            case "+" | "-":
                return f"{first} {op} {self._within(parts[1], _PRODUCT)}", _SUM
            case "neg":
                return f"-{self._within(parts[0], _PRODUCT)}", _SIGN
            case "transpose":
                return rf"{self._within(parts[0], _ATOM)}^\top", _POWER
            case "*" | "matmul":
                left, right = self._within(parts[0], _SIGN), self._within(parts[1], _PRODUCT)
                if _takes_in(left):
                    left = self._within((left, _SUM), _ATOM)
                plain = left.isdigit()
                dot = re.match(r"[0-9.]|\\[dt]?frac" if plain else r"[0-9.(\[]|\\left|\\[bB]ig", right)
                glue = r" \cdot " if dot else "" if plain else " "
                return left + glue + right, _SIGN if left.startswith("-") else _PRODUCT
            case "/":
                return rf"\frac{{{first}}}{{{last}}}", _PRODUCT
            case "**":
                return f"{self._within(parts[0], _ATOM)}^{{{last}}}", _POWER
        holes = (FIRST, SECOND)[: len(parts)]
        spellings = {**self.step.notation, FIRST.name: "A", SECOND.name: "B"}
        return re.sub(
            r"\b[AB]\b", lambda it: first if it[0] == "A" else last, to_latex(make(op, *holes), spellings)
        ), _POWER

    def _within(self, text: Text, level: int) -> str:
        if text[1] < level and self.step.syntax == "latex" and "frac" in text[0]:
            return rf"\left({text[0]}\right)"
        return _within(text, level)

    def _fitted(self, site: Site, text: Text) -> str:
        """With the brackets that its surroundings need."""
        source = self.sources[site.span.file].text
        before, after = source[max(site.span.start - 40, 0) : site.span.start], source[site.span.end :][:40]
        needed = (_NEEDED if self.step.syntax == "python" else _NEEDED_IN_LATEX).get(site.role, _SUM)
        if self.step.syntax == "python":
            needed = _ATOM if re.search(r"\*\*[-+\s]*$", before) else needed
            enclosed = before.rstrip().endswith("(") and after.lstrip().startswith(")")
            return text[0] if enclosed else _within(text, needed)
        op = site.role[0]
        braced = before.rstrip().endswith("{") and after.lstrip().startswith("}")
        if braced and (op in ("/", "sqrt", "binomial") or site.role == ("**", 1) or before.rstrip()[-2:-1] in "^_"):
            return text[0]
        if _TAKES_TOKEN.search(before):
            return text[0] if len(text[0]) == 1 else f"{{{text[0]}}}"
        opened, closed = _OPENS.search(before), _CLOSES.match(after)
        if opened and closed and (op in FUNCTIONS or opened[1] in "(["):
            return text[0]
        fraction = re.fullmatch(r"\\frac\{\w+\}\{\w+\}", text[0])
        needed = _ATOM if op in FUNCTIONS or (op == "/" and not fraction) else needed
        new = self._within(text, needed)
        bases = len(site.path) - (site.role == ("**", 0))
        follows_factor = bases > 0 and (site.above[bases - 1].op, site.path[bases - 1]) == ("*", 1)
        if follows_factor and not re.search(r"\\(cdot|times)\s*$", before):
            starts_anew = re.match(r"\(|\\left", new) or (re.match(r"[0-9]|\\frac", new) and site.term.op != "num")
            new = rf"\cdot {new}" if starts_anew or (before.rstrip()[-1:] + new[0]).isdigit() else new
        if op == "*" and _BEGINS_GROUP.match(after) and not (fraction or new[-1].isdigit()):
            new += r" \cdot "
        return new

    def _spaced(self, span: Span, new: str) -> str:
        """A control word ends at the first character that is not a letter."""
        if self.step.syntax == "python":
            return new
        text = self.sources[span.file].text
        joins_left = new[:1].isalpha() and _CONTROL_WORD.search(text[max(span.start - 40, 0) : span.start])
        joins_right = text[span.end : span.end + 1].isalpha() and _CONTROL_WORD.search(new)
        return (" " if joins_left else "") + new + (" " if joins_right else "")


def _takes_in(text: str) -> bool:
    r"""Whether a factor or an exponent after it would be read as a part of it, as after \log n."""
    if _EXPECTATION.search(text) and not text.endswith(("]", ")")):
        return True
    return not _PLAIN_FACTORS.fullmatch(text) and not text.endswith(")")


def _decimal(term: Term) -> str | None:
    decimal = Decimal(term.value.numerator) / term.value.denominator
    return f"{decimal:f}" if term.value > 0 and decimal == term.value else None


def _within(text: Text, level: int) -> str:
    return text[0] if text[1] >= level else f"({text[0]})"


def _in_python(op: str, parts: list[Text]) -> Text:
    if op == "transpose":
        return f"{_within(parts[0], _ATOM)}.T", _ATOM
    if op not in _LEVELS:
        return f"{op}({', '.join(text for text, _ in parts)})", _ATOM
    texts = [_within(part, _NEEDED.get((op, index), _SUM)) for index, part in enumerate(parts)]
    text = f"-{texts[0]}" if op == "neg" else (f" {op} " if op in "+-" else "@" if op == "matmul" else op).join(texts)
    return text, min(_LEVELS[op], _SIGN) if text.startswith("-") else _LEVELS[op]
