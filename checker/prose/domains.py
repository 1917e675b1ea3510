"""What a unit shows of its sets, of the ranges of its letters, and of what its expectations are given."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from checker.prose.passages import Mention, Passage
from checker.readers.latex.directives.verbs import items_of
from checker.readers.latex.formula.forms import mentions, symbols_in
from checker.readers.latex.formula.symbols import Symbol, lone_symbol
from checker.readers.latex.layout.items import FENCE, Items, Unread, after_scripts, lists_in, spell, split_at
from checker.readers.latex.terms.chance import is_complement
from checker.readers.latex.terms.laws import FIELD
from checker.readers.latex.terms.sets import named_set
from checker.readers.latex.tex import vocabulary as known

_INDICES = ("i", "j", "k", "l", "\\ell")
_LAWS = r"bernoulli|rademacher|poisson|binomial|geometric|gaussian|normal|uniform|exponential|random (?:var|vec|sign)"
_LAWS += r"|(?:¤-)?measurable|martingale|¤ (?:random )?variables?|¤[ -]distribut"
_LAWS += r"|i\.?i\.?d\b|(?<!linearly )independent(?=[,.]| with| and| copies)"
_NAMED_AFTER = re.compile(rf"(?:(?:,| and|, and) ¤)* (?:is|are|be|has|have|follows?) (?:[a-z.-]+,? ){{0,3}}(?:{_LAWS})")
_NAMED_BEFORE = re.compile(rf"(?:{_LAWS})[a-z]*(?: (?:random )?variables?)? $")
_SET_BEFORE = re.compile(r"\b(?:sub)?(?:sets?|class|family) (?:¤(?:,| and) )*$")
_SET_AFTER = re.compile(r"(?:(?:,| and) ¤)* (?:is|are|be) (?:[a-z-]+,? ){0,4}(?:sub)?(?:sets?|class|family)\b")
_CONDITIONAL = re.compile(r"^[^¤§]{0,60}\b(?:condition(?:al|ed|ing)|given)\b[^¤§]{0,50}(¤?)")
_PROBABILITY = re.compile(r"\\Pr|\\math[a-z]+\{P\}|P")
_EXPECTATION = re.compile(r"\\math[a-z]+\{E\}|E")


@dataclass
class Domains:
    members: dict[str, Symbol] = field(default_factory=dict)  # by the family of a set
    counted: set[str] = field(default_factory=set)  # the families of sets that a sum runs over, or that words name
    counts: set[str] = field(default_factory=set)  # the n of [n]
    of_integers: set[str] = field(default_factory=set)
    ranges: dict[str, str] = field(default_factory=dict)  # by letter: what follows it, as in "=1,\dots,n"
    fixed: set[str] = field(default_factory=set)  # the sets and letters under sums and suprema
    lawful: set[str] = field(default_factory=set)  # the stems of what has a law, or is given in an expectation
    events: set[str] = field(default_factory=set)
    conditioning: Items = ()

    def range_of(self, own: Symbol, *, is_finite: bool, is_shaped: bool) -> Items:
        usual = {self.ranges[key] for key in (*_INDICES, "") if key in self.ranges} if own.key in _INDICES else set()
        if own.key in self.ranges or len(usual) == 1:
            return items_of(f"{own.key} {self.ranges.get(own.key) or usual.pop()}")
        if is_finite:
            return items_of(f"{own.key} \\in \\mathsf{{{'I' if own.key in _INDICES else own.name[0].upper()}}}")
        return items_of(f"{own.key} \\in \\mathbb{{R}}{'^d' if is_shaped else ''}")


def domains_of(passage: Passage) -> Domains:
    found = Domains()
    for at, mention in enumerate(passage.mentions):
        _add_worded(found, mention)
        found.conditioning = found.conditioning or _conditioning(mention, passage.mentions[at + 1 : at + 2])
        for part in lists_in(mention.items):
            _add_memberships(found, part)
            _add_operators(found, part)
    found.lawful |= found.events
    found.lawful |= {own.stem for own in _given(split_at(found.conditioning, "\\mid")[-1])}
    return found


def _add_worded(found: Domains, mention: Mention) -> None:
    left = split_at(mention.items, *known.RELATIONS)[0]
    left = list(left[0].inner) if left and left[0].text == FENCE else left
    names = [own for each in split_at(left, ",") if (own := lone_symbol(each))]
    is_drawn = any(item.text == "\\sim" for item in mention.items) and mention.items[-1].text == FENCE
    if is_drawn or _NAMED_AFTER.match(mention.after) or _NAMED_BEFORE.search(mention.before[-60:]):
        found.lawful |= {own.stem for own in names}
    if re.search(
        r"\b(filtration|measurable (with respect to|w\.r\.t\.?)[a-z¤ -]*|independent of) $", mention.before[-60:]
    ):
        found.lawful |= {own.stem for own in names}
    if re.search(r"\b(martingale|adapted)[a-z. ]* to $", mention.before[-60:]):
        found.lawful |= {own.stem for own in names}
    if mention.after.startswith("-measurable") or re.match(r" (is )?(measurable|independent of)", mention.after):
        found.lawful |= {own.stem for own in names}
    if _SET_BEFORE.search(mention.before[-40:]) or _SET_AFTER.match(mention.after):
        found.counted |= {own.family for own in names}
    if re.search(r"\bevents? $", mention.before[-12:]) or re.match(r" (is|be) (an|the) event", mention.after):
        found.events |= {own.stem for own in names}
    if len(names) > 1 and "\\dots" in spell(left) and names[0].slots and names[-1].slots:
        found.ranges.setdefault("", f"={spell(names[0].slots[0])},\\dots,{spell(names[-1].slots[0])}")


def _add_memberships(found: Domains, items: Items) -> None:
    if not any(item.text in ("\\in", "\\subset", "\\subseteq") for item in items):
        return
    for clause in split_at(items, ",", ":", "\\quad", "\\forall", "\\exists"):
        sides = split_at(clause, "\\in", "\\subset", "\\subseteq")
        if len(sides) != 2 or not (own := lone_symbol(sides[0])):
            continue
        if clause[len(sides[0])].text != "\\in":
            if re.fullmatch(r"\[[^,]*\]|.*\\dots.*|\\mathbb\{[NZ]\}", spell(sides[1])):
                found.of_integers.add(own.family)
        elif whole := named_set(sides[1]):
            found.members.setdefault(whole.family, own)
            found.fixed |= {whole.key, own.key} if items[0].text in ("\\exists", "\\forall") else {whole.key}
            found.ranges.setdefault(own.key, f"\\in {whole.key}")
            found.counted |= {whole.family} if whole.stem.startswith("\\math") else set()
        elif own.key in _INDICES and len(sides[1]) == 1:
            found.counts |= mentions(sides[1]) if re.fullmatch(r"\[\w\]", spell(sides[1])) else set()
            found.ranges.setdefault(own.key, f"\\in {spell(sides[1])}")


def _add_operators(found: Domains, items: Items) -> None:
    for at, item in enumerate(items):
        if item.text not in known.BINDERS and item.text not in known.FONTS and item.text not in ("\\Pr", "P", "E"):
            continue
        end = after_scripts(items, at + 1)
        scripts = {each.text: each.inner for each in items[at + 1 : end] if each.args}
        below, operand = scripts.get("_", ()), items[end].inner if items[end:] and items[end].text == FENCE else ()
        if item.text in known.BINDERS - known.INTEGRALS:
            name, *where = split_at(below, "\\in", "=")
            found.fixed |= mentions(below if "\\in" in spell(below) else name[:1])
            if "^" in scripts and where and "\\infty" not in spell(scripts["^"]):
                ends = spell(split_at(where[0], ",", "\\\\")[0]), spell(scripts["^"])
                for each in split_at(name, ","):
                    if not found.ranges.get(spell(each), "").startswith("="):
                        found.ranges[spell(each)] = "=" + ",\\dots,".join(ends)
            elif where and (whole := named_set(where[0])) and item.text in ("\\sum", "\\prod", "\\bigcup"):
                found.counted.add(whole.family)
        elif (is_chance := _PROBABILITY.fullmatch(spell([item]))) or _EXPECTATION.fullmatch(spell([item])):
            found.fixed |= {"c"} if any(map(is_complement, split_at(operand, "|", "\\mid"))) else set()
            body, *given = split_at(operand, "|", "\\mid")
            if is_chance and item.text != "P" and (own := lone_symbol(body[:-1] if is_complement(body) else body)):
                found.events.add(own.stem)
            if len(given) == 1 and len(item.text) > 1:
                found.lawful |= {own.stem for own in _given(given[0])}


def _given(items: Items) -> Iterator[Symbol]:
    for clause in split_at(items, ","):
        own = next(symbols_in(clause), None)
        if own and own.key != "\\sigma":
            yield own


def _conditioning(mention: Mention, following: tuple[Mention, ...]) -> Items:
    r"""From `\mathbb{E}_t[\cdot] = \mathbb{E}[\cdot \mid F_t]`, or "\mathbb{E}_t is conditional on F_t"."""
    left, *right = split_at(mention.items, "=", ":=")
    if not 2 <= len(left) <= 3 or left[1].text != "_" or not _EXPECTATION.fullmatch(spell(left[:1])):
        return ()
    below, given = spell(left[1].inner), ""
    if len(right) == 1 and len(right[0]) == 2 and right[0][1].text == FENCE:
        body, *sides = split_at(right[0][1].inner, "|", "\\mid")
        given = spell(sides[0]) if len(sides) == 1 and (not left[2:] or spell(left[2].inner) == spell(body)) else ""
    elif not right and spell(left[2:]) in ("", "[\\cdot]") and (said := _CONDITIONAL.match(mention.after)):
        names = following[0].items if said[1] and following else ()
        is_named = any(own.slots or FIELD.fullmatch(own.stem) for own in symbols_in(names))
        given = spell(names) if is_named else f"\\mathcal{{F}}_{{{below}}}"
    try:
        return items_of(f"{below} \\mid {given}") if given else ()
    except Unread:
        return ()
