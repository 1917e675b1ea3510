"""What a directive assumes of a symbol that the statement introduces must follow from what the paper says.

It says so in formulas, or in wordings that are known. If it also describes the symbol in other words, those may be
what backs the directive. Then the run passes, but the statement does not count as checked.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from checker.proof.facts import Fact
from checker.proof.relevance import names_in
from checker.prose.matching import instances_of
from checker.prose.passages import Mention
from checker.prose.statements import Said, Statements, heads_in
from checker.prose.suppositions import Suppositions
from checker.prose.transitivity import follows
from checker.readers.latex.directives.properties import LAWS
from checker.readers.latex.directives.verbs import Directive, items_of
from checker.readers.latex.formula.forms import mentions, symbols_in
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import Items, Unread, spell, split_at
from checker.readers.latex.translate.bounds import subject_of
from checker.readers.latex.translate.fidelity import is_spoken_of
from checker.readers.latex.translate.prose import Demand, Site
from checker.terms import Term, is_random, make, oriented, substitute
from checker.terms.domains import domain, partial_parts

_UNSIGNED = re.compile(r"\b(reals?|integers?|arbitrary|signs?|any number|every number)\b")
_ANY = re.compile(r"\b(any|every|all|each|arbitrary|reals?|positive)\b")
_ADVICE = "if the words do say so, add `% stepcheck: claim` to the conclusion"


def unbacked(site: Site, mention: Mention, statements: Statements) -> Iterator[Demand | str]:
    """For a conclusion: what is still to prove, and each directive that is taken on the author's word."""
    paper = Suppositions(site, mention, statements)
    for directive, facts in site.supposed.items():
        if directive.text.partition(" ")[0] not in LAWS:
            yield from _of_assumption(paper, directive, facts)
    for directive in (each for each in site.relation.directives if each.verb == "let"):
        yield from _of_definition(paper, directive)


def _of_assumption(paper: Suppositions, directive: Directive, facts: Sequence[Fact]) -> Iterator[Demand | str]:
    if relation := paper.statements.paper.given.get(directive):
        said = next((each for each in paper.stated if each.relation is relation), None)
        if not said or (not paper.qualifier(said) and not paper.has_lapsed(said)):
            return
    for part in (it for each in facts for it in each.split()):
        heads = _heads(paper, part)
        is_minded = heads & paper.introduced or any(heads & each.heads for each in paper.outside)
        if is_minded and names_in(part) & _relevant(paper) and not _is_settled(paper, part, heads):
            text = directive.text or spell(directive.items)
            if not relation and paper.is_described(heads) and not _is_restated(paper, part):
                yield f"{directive.verb} {text}"
                continue
            others = (it for it in _parts(paper) if it != part and _is_taken(paper, it))
            objection = f"`{directive.verb} {text}` says more than the paper is seen to suppose; {_ADVICE}"
            yield Demand(f"the directive {text}", objection, (*paper.facts, *others), part)


def _of_definition(paper: Suppositions, directive: Directive) -> Iterator[Demand | str]:
    """A `let` of a symbol that the statement introduces must agree with a printed definition."""
    name = next(symbols_in(directive.items), None)
    if not name or name.head not in paper.introduced & heads_in(paper.site.relation.link.items):
        return
    own = paper.statements.of(paper.site.unit)
    equations = [each for each in (*paper.outside, *paper.earlier[::-1], *own) if _defines(each, name.head)]
    objection = f"`let {directive.text}` is not what the paper is seen to define; {_ADVICE}"
    is_number = not mentions(split_at(directive.items, "=")[-1])
    is_any = any(name.head in _names(it) and _ANY.search(_about(it)) for it in paper.passage.mentions)
    if not equations and not paper.refers_elsewhere and (is_any or not is_number):
        is_worded = paper.is_described(frozenset([name.head])) and not is_any
        yield f"let {directive.text}" if is_worded else Demand(f"the directive {directive.text}", objection)
    elif equations and not any(each.relation and each in own for each in equations):  # those are steps already
        for fact in paper.read(equations[0], generally=False):
            yield Demand(f"the directive {directive.text}", objection, paper.site.assumed, fact)


def _parts(paper: Suppositions) -> list[Fact]:
    return [it for each in paper.site.assumed for it in each.split()]


def _relevant(paper: Suppositions) -> set[Term | str]:
    """The names that the conclusion has, or that an assumption ties to those."""
    names = names_in(Fact(paper.site.goal))
    return set(names).union(*(names_in(each) for each in _parts(paper) if names_in(each) & names))


def _is_restated(paper: Suppositions, part: Fact) -> bool:
    """Whether the statement has a formula for it that is not in force, or a weaker bound in its place."""
    for said in (*paper.stated, *paper.outside):
        for fact in paper.read(said, generally=False):
            is_alike = bool(subject_of(fact) and subject_of(part)) and _end(fact) == _end(part)
            is_same = names_in(Fact(fact.body)) >= names_in(Fact(part.body, part.bound)) and said in paper.stated
            is_weaker = fact.body.op == "or" or not paper.is_in_force(said)
            if said.relation and (is_alike or (is_same and is_weaker)):
                return True
    return False


def _heads(paper: Suppositions, fact: Fact) -> frozenset[str]:
    found: set[str] = set()
    for name in names_in(Fact(fact.body, fact.bound)):
        with suppress(Unread):
            found |= heads_in(items_of(paper.site.setting.lexicon.spellings.get(name, "").replace("\\cdot", "0")))
    return frozenset(found)


def _is_taken(paper: Suppositions, part: Fact) -> bool:
    """On the author's word."""
    return not _heads(paper, part) & paper.introduced or _is_granted(paper, part)


def _is_settled(paper: Suppositions, part: Fact, heads: frozenset[str]) -> bool:
    """Whether the prover need not be asked."""
    if _canonical(part) in map(_canonical, paper.facts) or _is_granted(paper, part):
        return True
    if part.is_plain and follows([part.body], [each.body for each in paper.facts if each.is_plain]):
        return True
    printed = [it for each in paper.stated if each.relation for it in paper.read(each, generally=False)]
    printed = printed if part.is_plain else [each for each in printed if not each.is_plain]
    ranged = {name for each in printed if subject_of(each) for name in names_in(Fact(each.body, each.bound))}
    if is_spoken_of(part, printed, ranged) and all(paper.is_in_force(it) for it in paper.stated if it.relation):
        return True  # the reader compares the two
    if any(each.verb in LAWS and each.heads & heads for each in (*paper.stated, *paper.earlier)):
        return not part.is_plain or any(each.name and each.args for each in part.parts)  # one of its laws
    if any(each.heads == heads for each in (*paper.stated, *paper.outside)):
        return _is_quoted(paper, part, paper.outside)
    return paper.refers_elsewhere or _is_quoted(paper, part, [*paper.earlier, *paper.referred])


def _is_quoted(paper: Suppositions, part: Fact, sources: Sequence[Said]) -> bool:
    """Whether one of these says it, perhaps of other values."""
    for fact in (it for each in sources for it in paper.read(each)):
        free = {each for each in names_in(fact) if isinstance(each, Term)}
        is_general = not subject_of(fact) and part.is_plain
        instances = [it for _, it in instances_of(fact, free, part.body)] if is_general else []
        if _canonical(part) in map(_canonical, [fact, *instances]) or follows([part.body], [fact.body]):
            return True
    return False


def _is_granted(paper: Suppositions, part: Fact) -> bool:
    """By a reader, unasked: that a term has a value, or a bound on a symbol whose range the paper leaves open."""
    body, subject = part.body, subject_of(part)
    if body.op == "finite" or (body.op == "==" and body.args[0] is body.args[1]):
        return True
    if subject is None:
        return body.op == "!=" or any(oriented(body) is oriented(each) for each in _domains(paper))
    heads = _heads(paper, Fact(subject, part.bound))
    read = (it for each in (*paper.stated, *paper.outside) for it in paper.read(each, generally=False))
    ranges = (it for each in read for it in (each.body.args if each.body.op == "or" else [each.body]))
    is_bounded = any((other := subject_of(Fact(each))) and other.name == subject.name for each in ranges)
    own = (each for each in paper.passage.mentions if each.in_statement and _names(each) & heads)
    is_free = any(_UNSIGNED.search(_about(each)) and not each.relations for each in own)
    is_simple = subject in body.args and body.op != "==" and not is_random(subject)
    return is_simple and not is_bounded and not is_free


def _domains(paper: Suppositions) -> list[Term]:
    """What it takes for the terms of the statement and its proof to have values."""
    said = (each for each in paper.statements.of(paper.site.unit) if each.relation)
    bodies = (it.body for each in said for it in paper.read(each, generally=False))
    return [it for each in bodies for part in partial_parts(each) for it in domain(part)]


def _defines(said: Said, head: str) -> bool:
    left, *others = split_at(said.items, "=", ":=")
    ends = (left, *others[-1:])
    return bool(others) and any(
        (own := next(symbols_in(it[:1]), None)) and own.head == head and _is_name(it) for it in ends
    )


def _is_name(items: Items) -> bool:
    return bool(lone_symbol(items) or (lone_symbol(items[:-1]) and items[-1].is_fence("( )")))


def _names(mention: Mention) -> set[str]:
    """Those of the symbols that it lists, if it does no more."""
    return {own.head for each in split_at(mention.items, ",") if (own := lone_symbol(each))}


def _about(mention: Mention) -> str:
    """The words that describe a formula."""
    before = re.sub(r"(¤(,| and|, and) )*$", "", mention.before).rpartition("¤")[2][-40:]
    after = re.sub(r"^((,| and|, and) ¤)*", "", mention.after)
    described = re.split("[¤§,]", after)[0] if re.match(" (be|is|are) ", after) else ""
    return f"{before} {described}"


def _end(bound: Fact) -> tuple[Term | str, bool]:
    """Which symbol or sequence it bounds, and whether from above."""
    subject = subject_of(bound)
    assert subject
    return subject.name, oriented(bound.body).args[0] is subject


def _canonical(fact: Fact) -> tuple[Term, frozenset[Term]]:
    """The same for two facts that differ only in the names of what they bind."""
    names = {each: make(each.op, name=f"#{at}") for at, each in enumerate(fact.bound)}
    return oriented(substitute(fact.body, names)), frozenset(oriented(substitute(it, names)) for it in fact.guards)
