"""What the text states, read as the formula of one step is, so that the two can be put together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from checker.display.latex import to_latex
from checker.proof.facts import Fact, Misuse, bound_in
from checker.proof.premises import Premise, Suggested
from checker.proof.relevance import names_in
from checker.prose.clues import Guesses
from checker.prose.matching import Values, instances_of
from checker.prose.statements import Said, is_a_name
from checker.prose.transitivity import follows
from checker.readers.latex.directives.verbs import items_of
from checker.readers.latex.formula.forms import SEPARATORS, mentions, symbols_in
from checker.readers.latex.formula.symbols import is_letter, lone_symbol
from checker.readers.latex.layout.items import ROUND, Items, Unread, lists_in, spell, split_at
from checker.readers.latex.terms.quantifiers import independence
from checker.readers.latex.terms.setting import Findings, Setting
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.translate.formulas import statement_in
from checker.readers.latex.translate.prose import Site
from checker.terms import OUTCOME, Captured, IllSorted, Term, is_condition, sort_of, subterms

_FOR_ALL = re.compile(r"\b(all|every|each|any)\b")
_PHRASES = {
    "convex": ("is convex", "is {}-strongly convex"),
    "concave": ("is concave", "is {}-strongly concave"),
    "lipschitz": ("", "is {}-Lipschitz"),
    "smooth": ("", "is {}-smooth"),
    "increasing": ("is increasing",),
    "decreasing": ("is decreasing",),
    "metric": ("is a metric",),
    "norm": ("is a norm",),
    "projection": ("is a projection onto a convex set",),
}


def read_at(site: Site, items: Items, ranges: Sequence[Items] = (), verb: str = "assume") -> Suggested | None:
    """None if it cannot be read. Its first premise is left for the caller to word.

    The steps of a unit are offered much the same statements. So a reading is used again wherever the declarations are
    the same, and the text gives the same answers to all that the reading asked of it.
    """
    setting, clues = site.setting, site.setting.context.clues
    assert isinstance(clues, Guesses)
    known = clues.letters.readings.setdefault((verb, tuple(items), *map(tuple, ranges)), [])
    scope = (
        setting.context.declared,
        {key: each.term for key, each in setting.bound.items()},
        setting.elements,
        clues.norm,
    )
    for before, answers, read in known:
        if before == scope and all(clues.shows(*question) == answer for question, answer in answers.items()):
            return read
    answers = {}
    context = replace(setting.context, clues=replace(clues, answers=answers))
    plain = replace(setting, context=context, near=site.unit.location, found=Findings(), is_placed=False, regime=None)
    read = _read(items, ranges, verb, plain)
    known.append((scope, answers, read))
    return read


def _read(items: Items, ranges: Sequence[Items], verb: str, setting: Setting) -> Suggested | None:
    try:
        if verb == "independent":
            facts = [Fact(independence(items, setting).term)]
        else:
            goals = statement_in(items, ranges, setting).goals
            facts = [Fact(each.fact.body, each.fact.bound, each.fact.guards) for each in goals]
        for fact in facts:
            sort_of(fact.body)
    except (Unread, Misuse, Captured, IllSorted):
        return None
    return Suggested(tuple(facts), (Premise("text", ""), *dict.fromkeys(setting.found.premises)))


def offered(site: Site, read: Suggested | None, premise: Premise) -> Iterator[Suggested]:
    """Unless the directives plainly say it already."""
    assumed = [each.body for each in site.assumed if each.is_plain]
    if read and not all(it in site.assumed or (it.is_plain and follows([it.body], assumed)) for it in read.facts):
        yield replace(read, premises=(premise, *read.premises[1:]))


def as_stated(site: Site, said: Said) -> Iterator[Suggested]:
    premise = Premise("text", in_words(said.verb, said.text), said.location, said.directive)
    for law in said.laws:
        yield from offered(site, read_at(site, law, said.ranges, said.verb), premise)


def in_words(verb: str, text: str) -> str:
    if verb not in _PHRASES:
        return text if verb == "assume" else f"{text} are {verb}"
    text, word, ranges = text.partition(" for ")
    name, _, constant = text.partition(", ")
    return f"{name} {_PHRASES[verb][bool(constant)].format(constant)}{word}{ranges}"


def for_all_values(site: Site, said: Said) -> Iterator[Suggested]:
    """A definition holds for all its parameters, and an update rule at every step."""
    is_general = said.kind in ("definition", "standing")
    if said.mention.in_statement or said.unit is not site.unit:
        is_general |= bool(_FOR_ALL.search(said.mention.before + said.mention.after))
    is_general |= said.kind == "hypothesis" and _is_only_summed(_parameters(said), site)
    letters = [each for each in _parameters(said) if each not in mentions([it for r in said.ranges for it in r])]
    is_ranged = said.relation is None and " for " in said.text
    if not letters or is_ranged or (said.relation and not is_general):
        return
    left, *others = split_at(said.items, "=", ":=")
    is_explicit = said.kind == "definition" and len(others) == 1 and is_a_name(left, others[0]) and not said.ranges
    own = [_range_of(each, said) for each in letters]
    for law in said.laws:
        if read := read_at(site, law, (*map(items_of, own), *said.ranges)):
            spellings = site.setting.lexicon.spellings
            vectors = {spellings.get(it.name) for fact in read.facts for it in fact.bound if it.op == "vector"}
            ranges = [f"{each} \\in \\mathbb{{R}}^d" if each in vectors else each for each in own]
            directive = f"{said.directive} for {(', ' if ranges == letters else ' for ').join(ranges)}"
            if is_explicit:
                directive = f"let {said.text}" + ("" if left[-1].is_fence(ROUND) else f" for {', '.join(letters)}")
            text = f"{in_words(said.verb, said.text)} for all {', '.join(own)}"
            yield from offered(site, read, Premise("text", text, said.location, directive))


def _range_of(letter: str, said: Said) -> str:
    """A rule that gives x_k from x_{k-1} holds only after the first value, if the text gives that."""
    own = lone_symbol(split_at(said.items, "=", ":=")[0])
    if own and f"{own.head}_{{{letter}-1}}" in spell(said.items):
        firsts = (lone_symbol(each.link.left) for each in said.unit.relations if each.link.relation.text in ("=", ":="))
        starts = [spell(each.index) for each in firsts if each and each.head == own.head]
        if numbers := [int(each) for each in starts if each in ("0", "1")]:
            return f"{letter} = {min(numbers) + 1}, \\dots"
    return letter


def _is_only_summed(letters: Sequence[str], site: Site) -> bool:
    """Whether the step has sums, and none of these letters outside them."""
    spellings = site.setting.lexicon.spellings
    free = {spellings.get(each.name) for each in site.goal.variables}
    return bool(bound_in(site.goal)) and free.isdisjoint(letters)


def _parameters(said: Said) -> list[str]:
    """The free indices on its left, and the arguments of a function that it defines."""
    left = split_at(said.items, *known.RELATIONS)[0]
    summed = {each.inner[0].text for each in said.items if each.text == "_" and "=" in spell(each.inner)}
    letters = [it.text for own in symbols_in(left) for slot in own.slots for it in slot if is_letter(it.text)]
    if (
        left[1:]
        and left[-1].is_fence(ROUND)
        and lone_symbol(left[:-1])
        and (said.relation or said.kind == "definition")
    ):
        given = (
            mentions(said.items[len(left) :]) if said.kind == "definition" else mentions(left)
        )  # f(x) = c is no rule
        letters += [spell(each) for each in split_at(left[-1].inner, *SEPARATORS) if spell(each) in given]
    elif said.relation and said.kind != "definition":  # as in |g(x)| < M
        after = (
            fence
            for part in lists_in(left)
            for head, fence in pairwise(part)
            if is_letter(head.text) or head.text == "'"
        )
        letters += [spell(each.inner) for each in after if each.is_fence(ROUND)]
    letters = [each for each in letters if is_letter(each) and (said.verb == "assume" or each.islower())]
    applied = set(re.findall(r"(\\[A-Za-z]+|[fghF])\(", spell(said.items[len(left) :])))  # as the f of D_f(x, y) is
    return [each for each in dict.fromkeys(letters) if each not in {*summed, *applied, "e", "\\pi"}][:3]


def by_matching(site: Site, said: Said, *, only_indices: bool) -> Iterator[tuple[Values, Suggested]]:
    """A result, with values put in that make it speak of the step's terms."""
    read = read_at(site, said.items, said.ranges) if said.relation else None
    for fact in read.facts if read else ():
        assert read
        names = {each for each in names_in(fact) if isinstance(each, Term)}
        free = names & _indices(fact.body) if only_indices else names
        for values, instance in instances_of(fact, free, site.goal):
            spellings = site.setting.lexicon.spellings
            given = ", ".join(
                f"{to_latex(name, spellings)} = {to_latex(value, spellings)}" for name, value in values.items()
            )
            is_stated = instance.is_plain and (said.unit is not site.unit or said.kind not in ("claim", "aim"))
            directive = f"assume {to_latex(instance.body, spellings)}" if is_stated else ""
            premise = Premise("text", f"{said.text} at {given}", said.location, directive)
            yield values, Suggested((instance,), (premise, *read.premises[1:]))


def in_its_set(site: Site, said: Said, projections: Sequence[tuple[str, str]]) -> Iterator[Suggested]:
    """A projection leaves the points of its set alone. Each comes with the text that names that set."""
    names, *sets = split_at(said.items, "\\in")
    for projection, text in projections if len(sets) == 1 and lone_symbol(sets[0]) else ():
        for name in (spell(each) for each in split_at(names, ",") if lone_symbol(each) and spell(sets[0]) in text):
            law = f"{projection}({name}) = {name}"
            yield from offered(site, read_at(site, items_of(law)), Premise("text", law, said.location, f"assume {law}"))


def _indices(term: Term) -> set[Term]:
    calls = (each for each in subterms(term) if each.name and not is_condition(each))
    given = {name for each in calls for arg in each.args for name in arg.variables}
    return {each for each in given - {OUTCOME} if each.op != "vector"}
