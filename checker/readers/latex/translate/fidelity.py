"""That the directives of a statement say no more than it prints."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from checker.proof.document import Reading
from checker.proof.facts import Fact
from checker.proof.identity import difference
from checker.proof.relevance import names_in
from checker.proof.tree import Chain, Claim, Goal, Link, Unchecked, stated
from checker.readers.latex.directives.verbs import Directive
from checker.readers.latex.formula.forms import symbols_in
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import Unread, spell, split_at
from checker.readers.latex.terms.conditions import read_conditions
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.translate.blocks import Frame, Placed
from checker.readers.latex.translate.bounds import side_of, subject_of
from checker.readers.latex.translate.links import Read
from checker.readers.latex.translate.scopes import InScope, Scopes
from checker.terms import ONE, RELATIONS, Term, make, oriented


def is_assumed(read: Read, scope: InScope, *, as_law: bool = False) -> bool:
    """Word for word: by a directive of its own, or else as a law of a named property, which may be concluded."""
    goals = (it for directive, own in scope.supposed.items() if directive.is_law == as_law for it in own)
    assumed = {oriented(part.body) for goal in goals for part in goal.fact.split()}
    parts = [oriented(part.body) for goal in read.goals for part in goal.fact.split()]
    return bool(parts) and assumed.issuperset(parts)


def is_range(read: Read) -> bool:
    """Whether it only puts symbols between numbers."""
    return all(subject_of(part) for goal in read.goals for part in goal.fact.split())


def objections(hypotheses: Sequence[Read], conclusions: Sequence[Read], scopes: Scopes) -> Iterator[Placed]:
    """What is assumed at each conclusion must follow from what is printed of the same symbols."""
    seen: set[object] = set()
    places: Sequence[Read | None] = conclusions or [None]
    for conclusion in places:
        scope = scopes.at(conclusion.relation.directives if conclusion else scopes.unit.stated)
        printed, ranged = _printed(hypotheses, conclusions, conclusion, scopes)
        silent: list[Fact] = []
        checked: list[tuple[Goal, Reading, str]] = []
        for directive, goals in scope.supposed.items():
            for goal in goals:
                for part in goal.fact.split():
                    limits_constant = any(term in part.parts for _, term in scope.declared.unknowns)
                    is_compared = directive.verb == "assume" or _is_superseded(directive, part, printed)
                    if not (is_compared and (limits_constant or is_spoken_of(part, printed, ranged))):
                        silent.append(part)
                        continue
                    text = directive.text or spell(directive.items)
                    objection = f"`{directive.verb} {text}` says more than the statement prints of its symbols"
                    own = Goal(part, scopes.in_directive(directive, scope.declared).written(part.body), goal.ranges)
                    checked.append((own, Reading(objection=objection), text))
        frame = Frame((*printed, *silent))
        for goal, reading, text in checked:
            if (frame, goal.fact) not in seen:
                seen.add((frame, goal.fact))
                link = Link(goal.written, f"the directive {text}", reading=reading, may_repeat=True)
                yield (frame,), Claim((Chain((link,), (goal.fact,), goal.ranges),))
    yield from _defined_ranges(hypotheses, scopes)


def _is_superseded(directive: Directive, part: Fact, printed: Sequence[Fact]) -> bool:
    """Whether the statement prints another bound in the place of one that was given."""
    return directive.verb == "given" and part not in printed and side_of(part) in map(side_of, printed)


def _printed(
    hypotheses: Sequence[Read], conclusions: Sequence[Read], conclusion: Read | None, scopes: Scopes
) -> tuple[list[Fact], set[Term | str]]:
    """The hypotheses that stand at a conclusion, and the symbols that they give a range.

    Once something has been concluded, a new bound on a symbol takes the place of the old one on that side.
    """
    order = {relation: at for at, relation in enumerate(scopes.unit.statement)}
    facts: list[tuple[Fact, int]] = []
    ranged: set[Term | str] = set()
    claims = [*conclusions, *(each for each in hypotheses if scopes.prose.role(each.relation) == "claim")]
    for read in hypotheses:
        at, sentence = order[read.relation], read.relation.sentence
        is_later = conclusion and conclusion is not conclusions[-1] and at > order[conclusion.relation]
        if conclusion and is_later and sentence is not conclusion.relation.sentence:
            break
        part = sum(order[each.relation] < at and each.relation.sentence is not sentence for each in claims)
        new = [each for goal in read.goals for each in goal.fact.split()]
        facts = [(old, number) for old, number in facts if number == part or side_of(old) not in map(side_of, new)]
        facts += [(each, part) for each in (*new, *_conventions(read))]
        ranged |= {
            name
            for each in new
            if (subject := subject_of(each)) and not _is_one_value(each)
            for name in names_in(Fact(subject, each.bound))
        }
        ranged |= _reals(read, scopes)
    for goal in (each for each in (conclusion.goals if conclusion else ()) if not each.fact.bound):
        new = [part for each in goal.fact.guards for part in Fact(each).split()]  # the conditions beside it
        facts = [(old, number) for old, number in facts if side_of(old) not in map(side_of, new)]
        facts += [(each, -1) for each in new]
        ranged |= {name for each in new if subject_of(each) for name in names_in(each)}
    return [fact for fact, _ in facts], ranged


def _is_one_value(fact: Fact) -> bool:
    """As f(0) = 1 is, which says nothing of the laws of f."""
    return fact.is_plain and fact.body.op == "==" and fact.body.args[0].op == "call" and not fact.body.variables


def _conventions(read: Read) -> list[Fact]:
    """An author may count the natural numbers from 1."""
    if not spell(read.relation.link.items).endswith(("\\mathbb{N}", "\\mathbf{N}")):
        return []
    return [Fact(make(">=", each.fact.body.args[0], ONE)) for each in read.goals if each.fact.body.op == ">="]


def _reals(read: Read, scopes: Scopes) -> set[Term | str]:
    """The symbols that it says are any reals, integers or vectors."""
    relation = read.relation
    setting = scopes.setting(scopes.at(relation.directives).declared, relation.event, relation.location)
    try:
        found = read_conditions(relation.link.items, setting) if relation.link.relation.text == "\\in" else None
        terms = [setting.read(each) for each in (*found.reals, *found.integers)] if found else []
        terms += [setting.vector(setting.parse(each), setting) for each in found.vectors] if found else []
        return {each.term.name if each.term.args else each.term for each in terms}
    except Unread:
        return set()


def is_spoken_of(assumed: Fact, printed: Sequence[Fact], ranged: set[Term | str]) -> bool:
    """Whether the statement gives each of its symbols a range, or prints a relation of just those symbols."""
    names = names_in(Fact(assumed.body, assumed.bound))
    is_plain = all(each.op not in ("Mean", "Prob", "Sum") for each in assumed.parts)
    alike = (each for each in printed if not (assumed.bound and _is_one_value(each)))
    is_alike = any(names == names_in(Fact(each.body, each.bound)) for each in alike) and assumed.body.op != "=="
    return bool(names) and assumed.body.op in (*RELATIONS, "or") and ((names <= ranged and is_plain) or is_alike)


def _defined_ranges(hypotheses: Sequence[Read], scopes: Scopes) -> Iterator[Placed]:
    """A symbol that has a printed range cannot have a `let` that is not printed."""
    equations = (each.link for each in scopes.unit.relations if each.link.relation.text in ("=", *known.DEFINITIONS))
    printed = {own.key for link in equations for own in symbols_in(link.items)}
    for relation in (each.relation for each in hypotheses if each.relation.kind != "display"):
        sides = split_at(relation.link.items, ",", *known.RELATIONS)
        for own in filter(None, map(lone_symbol, sides)):
            is_alone = all(lone_symbol(side) or not any(symbols_in(side)) for side in sides[:-1])
            if is_alone and scopes.at(relation.directives).declared.definition(own.key) and own.key not in printed:
                reading = Reading(objection=f"the statement gives {own.key} a range, and a `let` gives it one value")
                yield (), Unchecked(relation.location, spell(relation.link.items), reading)


def demanded(reads: Sequence[Read]) -> Iterator[Placed]:
    """What the words ask of these steps beyond their formulas."""
    checked = (each for each in reads if not (each.relation.mark("skip") or each.relation.mark("erratum")))
    for demand, read in {it: each for each in checked for it in each.doubts.demands}.items():
        assert read.site
        reading, place, claim = Reading(objection=demand.objection), read.relation.location, demand.claim
        if claim is None:
            yield (), Unchecked(place, demand.description, reading)
            continue
        body, *guards = map(read.site.setting.written, (claim.body, *claim.guards))
        link = Link(replace(body, sign=place), demand.description, reading=reading, may_repeat=True)
        yield (Frame(demand.facts),), Claim((Chain((link,), (stated(body, claim.bound, guards),), tuple(guards)),))


def single_points(scope: InScope) -> Iterator[tuple[Directive, str]]:
    """Two bounds that leave one value are likelier a stale directive than an equation."""
    bounds = [
        (directive, oriented(part.body))
        for directive, goals in scope.supposed.items()
        for goal in goals
        for part in goal.fact.split()
        if part.is_plain and part.body.op in ("<=", ">=")
    ]
    for (_, one), (directive, other) in combinations(bounds, 2):
        if one.variables and difference(one.args[1] - one.args[0], other.args[0] - other.args[1]) == 0:
            yield directive, "this range meets an earlier one in a single point; if that is meant, write an equation"
