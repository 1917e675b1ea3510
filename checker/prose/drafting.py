"""The directives that would declare a unit's premises, and where each goes. Only comments are added."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from checker.proof.source import Source, Span, span_of
from checker.prose.doubts import is_chosen
from checker.prose.roles import cue_of
from checker.prose.statements import Said, Statements
from checker.readers.latex.chains.asides import is_range
from checker.readers.latex.directives.verbs import items_of
from checker.readers.latex.formula.forms import mentions, symbols_in
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import Items, Unread, split_at
from checker.readers.latex.outline.relations import Relation
from checker.readers.latex.outline.units import Unit
from checker.readers.latex.terms.quantifiers import split_quantifiers
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.tex.markdown import SUFFIXES
from checker.readers.latex.tex.tokens import as_typed

Insertion = tuple[Span, str]
_LISTED = (
    "integer",
    "real",
    "vector",
    "matrix",
    "random",
    "constant",
    "function",
    "set",
)  # their names can share a line
_WIDTH = 100


@dataclass(frozen=True)
class Drafter:
    unit: Unit
    statements: Statements

    def draft(self, needs: Sequence[tuple[Span, str]], unproved: Collection[Span] | None) -> list[Insertion]:
        """`needs` are directives, each with the step that needs it. In a checked unit, only `unproved` is open."""
        if not self.unit.is_statement or self.unit.location.file.lower().endswith((*SUFFIXES, ".txt")):
            return list(self._in_displays(needs))
        printed = [it for it in self.statements.of(self.unit) if it.relation and not it.relation.marks]
        supposed = [each for each in printed if each.kind not in ("claim", "reason")]
        open_ones = [each for each in supposed if unproved is None or each.location in unproved]
        named = self._names(supposed, [directive for _, directive in needs])
        open_ones = [each for each in open_ones if not any(it.startswith(f"let {each.text}") for it in named)]
        heads = {own.head for each in named for own in islice(symbols_in(_subject(each)), 1)}
        wanted = [
            *named,
            *(it for _, it in needs if not _is_about(it, heads) and it.replace("assume", "let") not in named),
        ]
        top = [it for it in open_ones if self._is_general(it, printed)]
        local = [it for it in open_ones if it not in top and (not it.mention.in_statement or self._is_in_item(it))]
        first = min((each.mention.offset for each in printed if each.kind == "claim"), default=None)
        given = [it for it in top if it.mention.in_statement and (first is None or it.mention.offset < first)]
        given = [
            it for it in [*given, *local] if self._can_be_given(it, [*given, *local]) and not self._is_case(it, local)
        ]
        in_place = {f"assume {each.text}" for each in supposed}
        lines = [each for each in wanted if each not in in_place]
        lines += [f"assume {each.text}" for each in top if each not in given]
        found = [self._at_start(_merged(lines, [it.text for it in given if it.mention.in_statement]))] if lines else []
        found += dict.fromkeys(self._given(each) for each in given)
        for each in (it for it in local if it not in given):
            verb = "case" if self._is_case(each, local) else "assume"
            found.append(self._before(self._opening(each.mention.event), [f"{verb} {each.text}"]))
        return found

    def _is_general(self, said: Said, printed: Sequence[Said]) -> bool:
        """Whether a hypothesis of the statement is one of all its conclusions."""
        claims = [each.mention for each in printed if each.kind == "claim" and each.mention.in_statement]
        if not said.mention.in_statement or self._is_in_item(said):
            return False
        is_single = len({each.sentence for each in claims}) <= 1
        return is_single or (said.mention.offset < claims[0].offset and cue_of(said.mention) != "limits")

    def _names(self, supposed: Sequence[Said], wanted: Sequence[str]) -> list[str]:
        """A `let` for each general definition, and for each new letter that the proof defines once.

        Where the statement says that a symbol exists, the proof's symbol of that letter is its witness.
        """
        stated = [each for each in self.statements.passages[self.unit].mentions if each.in_statement]
        chosen = {own.stem: own.key for it in stated if is_chosen(it) for own in islice(symbols_in(it.items), 1)}
        taken = {key for each in stated for key in mentions(each.items)} - {*chosen.values()}
        defined = [(it, lone_symbol(split_at(it.items, "=", ":=")[0])) for it in supposed if it.kind == "definition"]
        keys = Counter(own.key for _, own in defined if own)
        found = [each for each in wanted if each.startswith("let ")]
        for said, own in ((it, own) for it, own in defined if own and not it.mention.in_statement and not it.ranges):
            assert own
            is_plain = (
                not any(map(mentions, own.slots)) and sum(it.key == own.key for it in symbols_in(said.items)) == 1
            )
            if is_plain and keys[own.key] == 1 and own.key not in taken and "," not in (it.text for it in said.items):
                found.append(f"let {said.text}")
                found += [f"let {chosen[own.stem]} = {own.key}"] if chosen.get(own.stem, own.key) != own.key else []
        return list(dict.fromkeys(found))

    def _is_in_item(self, said: Said) -> bool:
        """Of a list of claims. In a list of conditions, each holds for the whole statement."""
        opening, bullet, _ = self.statements.passages[self.unit].words[: said.mention.offset].partition("•")
        is_of_conditions = re.search(r"\b(suppose|assume|satisf\w+|such that|conditions)\b[^.]*$", opening)
        return said.mention.in_statement and bool(bullet) and not is_of_conditions

    def _is_case(self, said: Said, local: Sequence[Said]) -> bool:
        cases = [
            each for each in local if each.kind == "condition" and re.search(r"\b(if|when|case)\b", each.mention.before)
        ]
        return len(cases) > 1 and said in cases

    def _can_be_given(self, said: Said, accepted: Sequence[Said]) -> bool:
        """`given` takes a whole line or a whole display, so all that stands there must be accepted."""
        relations = [each.relation for each in accepted]
        assert said.relation
        if said.mention.is_display:
            return all(each in relations or each.may_quantify for each in said.mention.relations) and self._opens_line(
                said
            )
        line = (said.location.file, said.location.line)
        beside = [it for it in self.unit.relations if (it.location.file, it.location.line) == line]
        rest = self._rest_of_line(self._end_of(said.relation))
        is_whole = rest.count("$") % 2 == 0 and not re.search(r"(?<!\\)%|\\(begin|\[|\()|\$\$", rest)
        return is_whole and all(each in relations or each.may_quantify for each in beside)

    def _given(self, said: Said) -> Insertion:
        if said.mention.is_display:
            return self._before(self._opening(said.mention.event), ["given"])
        assert said.relation
        end = self._end_of(said.relation)
        at = end.end + len(self._rest_of_line(end))
        return span_of(self._source(end), at, at), " % stepcheck: given"

    def _at_start(self, directives: Sequence[str]) -> Insertion:
        """After the line that begins the statement, unless its text begins there too."""
        start, events = self.unit.location, self.statements.paper.events
        formulas = (self._opening(at) for at in self.unit.statement_events if events[at].kind in ("inline", "display"))
        first = next((each for each in formulas if (each.file, each.line) == (start.file, start.line)), None)
        rest = self._rest_of_line(start)
        is_titled = first and rest[: first.start - start.end].count("[") > rest[: first.start - start.end].count("]")
        if (first and not is_titled) or "\\end" in rest:
            return self._before(
                first or span_of(self._source(start), start.end + rest.index("\\end"), start.end), directives
            )
        source = self._source(start)
        at = source.line_starts[min(start.line, len(source.line_starts) - 1)]
        return self._before(span_of(source, at, at), directives)

    def _in_displays(self, needs: Sequence[tuple[Span, str]]) -> Iterator[Insertion]:
        """Outside a statement, directives go inside each display, and so end with it."""
        events = {each.location: each.event for each in self.unit.relations if each.kind == "display"}
        for event in dict.fromkeys(events[place] for place, _ in needs if place in events):
            lines = _merged([directive for place, directive in needs if events.get(place) == event], [])
            token = self.statements.paper.events[event].tokens[0]
            if token.call is None:
                source = self.statements.paper.project.sources[token.file]
                at = token.end if token.text == " " else token.start
                yield self._before(span_of(source, at, at), lines)

    def _before(self, place: Span, directives: Sequence[str]) -> Insertion:
        """On lines of their own. In the middle of a line, a % keeps the break from printing a space."""
        source = self._source(place)
        newline = found[0] if (found := re.search(r"\r\n?|\n", source.text)) else "\n"
        start = place.start - place.column + 1
        lines = "".join(f"% stepcheck: {each}{newline}" for each in directives)
        if source.text[start : place.start].strip():
            return span_of(source, place.start, place.start), f"%{newline}{lines}"
        return span_of(source, start, start), lines

    def _opening(self, event: int) -> Span:
        """Of a formula; or of its line, if it is the first relation there."""
        paper = self.statements.paper
        place = paper.project.span(as_typed(paper.events[event].token))
        earlier = (it for it in self.unit.relations if (it.location.file, it.location.line) == (place.file, place.line))
        before = self._source(place).text[place.start - place.column + 1 : place.start]
        if any(each.event < event for each in earlier) or re.search(r"\\(begin|end|item|\])|\$\$", before):
            return place
        start = place.start - place.column + 1
        return place if before.count("$") % 2 else span_of(self._source(place), start, start)

    def _opens_line(self, said: Said) -> bool:
        return not any(it.location.line == said.location.line and it.kind == "inline" for it in self.unit.relations)

    def _end_of(self, relation: Relation) -> Span:
        paper = self.statements.paper
        event = paper.events[relation.event]
        end = paper.project.span(as_typed(event.closing or event.token))
        return end if end.line == relation.location.line else relation.location

    def _rest_of_line(self, place: Span) -> str:
        return re.split(r"[\r\n]", self._source(place).text[place.end : place.end + 5000], maxsplit=1)[0]

    def _source(self, place: Span) -> Source:
        return self.statements.paper.project.sources[place.file]


def _subject(definition: str) -> Items:
    try:
        return items_of(re.split(r"=|\\coloneqq|\\defeq|\\triangleq", definition.partition(" ")[2])[0])
    except Unread:
        return ()


def _is_about(directive: str, heads: Collection[str]) -> bool:
    """Whether it gives a sort or a sign to what a `let` defines."""
    verb, _, text = directive.partition(" ")
    try:
        items = split_quantifiers(items_of(text))[0]
    except Unread:
        return False
    own = lone_symbol(split_at(items, *known.RELATIONS)[0])
    is_sign = verb in ("real", "integer", "function") or (verb == "assume" and is_range(items))
    return own is not None and own.head in heads and is_sign


def _merged(directives: Sequence[str], given: Sequence[str]) -> list[str]:
    """Sorts first, on one line each. A number that an assumption compares needs none."""
    pairs = [each.partition(" ")[::2] for each in dict.fromkeys(directives) if each]
    assumed = [text for verb, text in pairs if verb == "assume"]
    named = {key for text in (*assumed, *given) for key in _compared(text)}
    named |= {text for verb, text in pairs if verb in ("integer", "random", "vector", "matrix")}
    lines = []
    for verb in _LISTED:
        names = [text for own, text in pairs if own == verb and not (verb == "real" and text in named)]
        lines += [f"{verb} {', '.join(names)}"] if names else []
    lines += [f"{verb} {text}" for verb, text in pairs if verb not in (*_LISTED, "assume")]
    plain = ""
    for text in assumed:
        if " for " in text or "," in text or not _compared(text) or re.search(r"\\in|\\sim|\\subset|\\to", text):
            lines.append(f"assume {text}")
        elif plain and len(plain) + len(text) < _WIDTH and not re.match(r"\s*[A-Za-z\\]+\s*(<|\\le)", text):
            lines[lines.index(plain)] = plain = f"{plain}, {text}"
        else:
            lines.append(plain := f"assume {text}")
    return lines


def _compared(text: str) -> set[str]:
    try:
        items = items_of(text)
    except Unread:
        return set()
    is_order = any(item.text in ("<", ">", "\\le", "\\ge") for item in items) and " for " not in text
    return {own.key for side in split_at(items, ",", *known.RELATIONS) if is_order and (own := lone_symbol(side))}
