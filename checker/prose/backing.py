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
_ANY = re.compile(r"^(?!.*\bthe\b).*\b(any|every|all|each|arbitrary|reals?|positive)\b")
_IS_THE = re.compile(r" (be|is|denotes?|for) (the|their|its)\b")
_ADVICE = "if the words do say so, add `% stepcheck: claim` to the conclusion"


def unbacked(site: Site, mention: Mention, statements: Statements) -> Iterator[Demand | str]:
    """For a conclusion: what is still to prove, and each directive that is taken on the author's word."""
    paper = Suppositions(site, mention, statements)
    for directive, facts in site.supposed.items():
        if not directive.is_law:
            yield from _of_assumption(paper, directive, facts)
    for directive in (each for each in site.relation.directives if each.verb == "let"):
        yield from _of_definition(paper, directive)


def _of_assumption(paper: Suppositions, directive: Directive, facts: Sequence[Fact]) -> Iterator[Demand | str]:
    if relation := paper.statements.paper.given.get(directive):
        said = next((each for each in paper.stated if each.relation is relation), None)
        if not said or (not paper.qualifier(said) and not paper.has_lapsed(said)):
            return
    for part in (it for each in facts for it in each.split()):
        heads, text = _heads(paper, part), directive.text or spell(directive.items)
        if not relation and (rule := _other_rule(paper, part)):
            objection = f"`{directive.verb} {text}` is not what the text has defined; {_ADVICE}"
            yield Demand(f"the directive {text}", objection, (*(it for it in _parts(paper) if it != part), rule), part)
            continue
        is_minded = heads & paper.introduced or any(heads & each.heads for each in paper.outside)
        if is_minded and names_in(part) & _relevant(paper) and not _is_settled(paper, part, heads):
            is_worded = paper.is_described(heads) or _may_be_law(paper, part, heads)
            if not relation and is_worded and not _is_restated(paper, part):
                yield f"{directive.verb} {text}"
                continue
            others = (it for it in _parts(paper) if it != part and _is_taken(paper, it))
            objection = f"`{directive.verb} {text}` says more than the paper is seen to suppose; {_ADVICE}"
            yield Demand(f"the directive {text}", objection, (*paper.facts, *others), part)


def _of_definition(paper: Suppositions, directive: Directive) -> Iterator[Demand | str]:
    """A `let` of a symbol that the statement introduces must agree with a printed definition."""
    name = next(symbols_in(directive.items), None)
    if not name or name.head not in heads_in(paper.site.relation.link.items):
        return
    own = paper.statements.of(paper.site.unit)
    equations = [each for each in (*paper.outside, *paper.defined, *own) if _defines(each, name.head)]
    objection = f"`let {directive.text}` is not what the paper is seen to define; {_ADVICE}"
    is_number = not mentions(split_at(directive.items, "=")[-1])
    is_any = any(name.head in _names(it) and _ANY.search(_about(it)) for it in paper.passage.mentions)
    is_elsewhere = paper.refers_elsewhere or any(_defines(each, name.head) for each in paper.earlier)
    if not equations and name.head in paper.introduced and not is_elsewhere and (is_any or not is_number):
        is_worded = not is_any and any(
            name.head in _names(it) and _IS_THE.match(it.after) for it in paper.passage.mentions
        )
        is_worded |= not is_any and paper.is_described(frozenset([name.head]))
        yield f"let {directive.text}" if is_worded else Demand(f"the directive {directive.text}", objection)
    elif equations and not any(each.relation and each in own for each in equations):  # those are steps already
        is_alike = equations[0].heads <= heads_in(directive.items) or equations[0] in paper.outside
        for fact in paper.read(equations[0], generally=False):
            demand = Demand(f"the directive {directive.text}", objection, paper.site.assumed, fact)
            yield demand if is_alike else f"let {directive.text}"


def _parts(paper: Suppositions) -> list[Fact]:
    return [it for each in paper.site.assumed for it in each.split()]


def _relevant(paper: Suppositions) -> set[Term | str]:
    """The names that the conclusion has, or that an assumption ties to those."""
    names = names_in(Fact(paper.site.goal))
    return set(names).union(*(names_in(each) for each in _parts(paper) if names_in(each) & names))


def _may_be_law(paper: Suppositions, part: Fact, heads: frozenset[str]) -> bool:
    """Of a named property, in a form that the prover may not reach. That of monotonicity it does."""
    named = (each for each in (*paper.stated, *paper.earlier) if each.verb in LAWS and each.heads & heads)
    return any(not each.verb.endswith("creasing") for each in named) and any(it.name and it.args for it in part.parts)


def _other_rule(paper: Suppositions, part: Fact) -> Fact | None:
    """What the text has set its left side to, if that is another formula of the same symbols."""
    if part.body.op != "==" or _canonical(part) in map(_canonical, paper.facts):
        return None
    for said in paper.defined:
        for fact in (it for it in paper.read(said, generally=False) if it.body.op == "=="):
            if fact.is_plain and fact.body.args[0] is part.body.args[0]:
                return fact if fact.body is not part.body and names_in(fact) == names_in(part) else None
    return None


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
    if any(each.heads == heads for each in (*paper.stated, *paper.outside)):
        return _is_quoted(paper, part, [*paper.outside, *(it for it in paper.stated if it.verb in LAWS)])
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
    is_usual = any(each.op == "num" and each.value in (0, 1, 2, 3) for each in body.args)
    return is_simple and is_usual and not is_bounded and not is_free and not _replaces(paper, subject)


def _replaces(paper: Suppositions, subject: Term) -> bool:
    """Whether a printed hypothesis ties it to other symbols, and the directives have only bounds in its place."""
    tied = [names_in(Fact(each.body, each.bound)) for each in _parts(paper)]
    printed = (it for each in paper.stated if each.kind != "definition" for it in paper.read(each, generally=False))
    joint = (names_in(it) for it in printed if it.is_plain and subject in it.parts and not subject_of(it))
    return any(len(names) > 1 and all(len(names & each) < 2 for each in tied) for names in joint)


def _domains(paper: Suppositions) -> list[Term]:
    """What it takes for the terms of the statement and its proof to have values."""
    said = (each for each in paper.statements.of(paper.site.unit) if each.relation)
    bodies = (it.body for each in said for it in paper.read(each, generally=False))
    return [it for each in bodies for part in partial_parts(each) for it in domain(part)]


def _defines(said: Said, head: str) -> bool:
    left, *others = split_at(said.items, "=", ":=")
    ends = (left, *others[-1:])
    return bool(others) and any(
        (own := next(symbols_in(it), None)) and own.head == head and _is_name(it) for it in ends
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
    described = re.split("[¤§,]", after)[0] if re.match(" (be|is|are|has|have) ", after) else ""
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
