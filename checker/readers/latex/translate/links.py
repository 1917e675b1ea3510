"""Printed relations to the links of a proof tree."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from checker.proof import rules
from checker.proof.document import Reading
from checker.proof.facts import Fact, Misuse, is_integer, is_whole
from checker.proof.orders import Regime
from checker.proof.premises import Premise
from checker.proof.source import Source
from checker.proof.tree import Chain, Claim, Goal, Line, Link, Reason, Unchecked, stated, within_regime
from checker.readers.latex.directives.verbs import REGIMES
from checker.readers.latex.formula.context import has
from checker.readers.latex.formula.forms import mentions
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import ROUND, Items, Unread, spell, split_at
from checker.readers.latex.layout.places import macros_in, spelling_of
from checker.readers.latex.outline.relations import Relation
from checker.readers.latex.terms.quantifiers import split_quantifiers
from checker.readers.latex.terms.setting import Findings, Setting
from checker.readers.latex.translate.formulas import Statement, as_named, binds, statement_of
from checker.readers.latex.translate.prose import Doubts, Site
from checker.readers.latex.translate.scopes import Scopes, ranges_of
from checker.terms import RELATIONS, Term, make, subterms
from checker.terms.operators import OUTCOME_BINDERS


@dataclass(frozen=True)
class Read:
    """A relation with what it states. One that has no goals and no complaint only says what is declared."""

    relation: Relation
    goals: tuple[Goal, ...]
    reading: Reading
    site: Site | None = None
    regime: Regime | None = None
    is_supposed: bool = False  # by the words
    doubts: Doubts = field(default_factory=Doubts)


def read_relation(relation: Relation, scopes: Scopes, *, is_checked: bool) -> Read:
    scope, link = scopes.at(relation.directives), relation.link
    setting = scopes.setting(scope.declared, relation.event, relation.location)
    reading = Reading(surveyed=not is_checked)
    try:
        setting = replace(setting, regime=_regime(relation, scopes))
        if spell(link.items) in scope.declared.numbers:
            statement = as_named(link.items, setting)
        elif _is_declaration(relation, setting, scopes) and scopes.prose.role(relation) != "claim":
            return Read(relation, (), reading)
        else:
            statement = statement_of(link, _ranges(relation, setting), setting)
        goals, objection = _goals(statement)
        is_finite = not goals and spell(link.right).endswith("\\infty") and scopes.prose.role(relation) != "hypothesis"
        if is_finite and any(each.op in OUTCOME_BINDERS for each in subterms(setting.read(link.left).term)):
            raise Unread("every expectation is taken to be finite, so that cannot be checked; `cite` or `skip` it")
    except (Unread, Misuse) as error:
        return Read(relation, (), replace(reading, unread=str(error)))
    found = setting.found
    if not goals:
        objection = objection or next((f"no directive says that {each.text}" for each in found.premises), None)
        return Read(relation, (), replace(reading, objection=objection))
    goal, inside = make("and", *(each.fact.body for each in goals)), replace(statement.under.setting, found=Findings())
    supposed = {directive: tuple(each.fact for each in own) for directive, own in scope.supposed.items()}
    claims = tuple(each.fact for each in goals)
    site = Site(scopes.unit, relation, goal, scope.facts, inside, tuple(found.premises), claims, supposed)
    doubts = Doubts() if relation.mark("claim") else scopes.prose.doubts(site)
    unreadable = (spell(each) for each in scope.unreadable if mentions(each) & mentions(link.items))
    reading = replace(
        reading,
        premises=tuple(dict.fromkeys([*found.premises, *scope.premises, *doubts.premises])),
        unstated=(*doubts.unstated, *unreadable),
        notes=tuple(dict.fromkeys(each for each in found.notes if is_checked or " is opaque: " not in each)),
        macros=macros_in(found.places, scopes.lexicon.sources),
    )
    is_supposed = scopes.prose.role(relation) == "hypothesis"
    return Read(relation, goals, reading, site, setting.regime, is_supposed, doubts)


def _regime(relation: Relation, scopes: Scopes) -> Regime | None:
    names: dict[str, list[Term]] = {}
    for directive in (each for each in relation.directives if each.verb in REGIMES):
        with scopes.reading(directive):
            listed = split_at(directive.items, ",") if directive.items else []
            declared = scopes.at(relation.directives).declared
            names.setdefault(directive.verb, []).extend(scopes.variables(listed, directive, declared))
    if not names:
        return None
    large, small, fixed = (tuple(names.get(verb, ())) for verb in ("large", "small", "fixed"))
    regime = Regime(scopes.lexicon.vocabulary, large, small, fixed)
    regime.check_reachable(scopes.at(relation.directives).facts)
    return regime


def _is_declaration(relation: Relation, setting: Setting, scopes: Scopes) -> bool:
    r"""`f : A \to B` and `x \mapsto x^2` claim nothing, nor does `n \to \infty` where a directive says so."""
    link, texts = relation.link, {item.text for item in relation.link.items}
    if spell(link.items) in map(spell, setting.context.declared.notation.limits):
        return True
    if link.relation.text == "\\to" and setting.regime and lone_symbol(link.left):
        tending = {"\\infty": setting.regime.large, "0": setting.regime.small}.get(spell(link.right), ())
        return setting.read(link.left).term in tending
    if _names_entries(link.items):
        return True
    if any(each.verb == "let" and spell(each.items) == spell(link.items) for each in relation.directives):
        is_call = bool(link.left) and link.left[-1].is_fence(ROUND)  # whose parameter has no sort
        return is_call and relation.kind == "inline" and not link.conditions
    whole = scopes.paper.formulas.get(relation.event)
    if "\\mapsto" in texts and isinstance(whole, list) and setting.context.declared.definition(spell(whole[:1]) + "()"):
        return False  # it may differ from the `let`
    return {":", "\\to"} <= texts or link.relation.text in ("\\mapsto", "\\longmapsto")


def _names_entries(items: Items) -> bool:
    r"""As `q = (q_1, \dots, q_n)` does."""
    return bool(re.fullmatch(r"(\\?[A-Za-z]+)=\(\1_\{1\},\\dots,\1_[A-Za-z]\)", spell(items)))


def _ranges(relation: Relation, setting: Setting) -> list[Items]:
    """In the running text, an index that nothing else explains has the range that a directive gives it."""
    found = ranges_of(relation, relation.directives)
    assumed = (each for each in relation.directives if each.verb == "assume" and relation.kind != "display")
    for over in (over for each in assumed for over in split_quantifiers(each.items)[1]):
        declared = setting.context.declared
        letters = mentions(over) & mentions(relation.link.items) - declared.numbers - declared.vectors
        letters -= {each.key for each in declared.definitions}
        if letters and binds(over, relation.link.items) and not any(letters & mentions(each) for each in found):
            found.append(over)
    return found


def _goals(statement: Statement) -> tuple[tuple[Goal, ...], str | None]:
    """With those that something is an integer. And why a sort that is printed is not the one that is declared."""
    setting, under, found = statement.under.setting, statement.under, statement.conditions
    context, objection = setting.context, None
    values = (setting.read(each) for each in found.integers)
    doubtful = [each for each in values if not is_integer(each.term, setting.lexicon.vocabulary.opaques)]
    whole = [setting.written(is_whole(each.term)) for each in doubtful]
    for name in found.vectors:
        if not ((own := lone_symbol(name)) and context.is_vector(own)):
            objection = f"no directive says that {spell(name)} is a vector"
    for name in found.reals:
        if (own := lone_symbol(name)) and has(context.declared.integers, own):
            objection = f"a directive makes {own.key} an integer, and the paper has it real"
    goals = (*statement.goals, *(Goal(stated(it, under.bound, under.guards), it, under.guards) for it in whole))
    return () if objection else goals, objection


def lines_of(
    chain: Sequence[Read], reasons: Sequence[Reason], sources: Mapping[str, Source], *, may_repeat: bool
) -> Iterator[Line]:
    """Those of one printed chain. Links under the same ranges stay together, and give the relation of their ends."""
    together: list[tuple[Read, Goal, Link]] = []
    for number, (read, reason) in enumerate(zip(chain, reasons, strict=True), 1):
        relation, reading = read.relation, read.reading
        typed = spelling_of(relation.link.items, sources)
        if not relation.link.items[1:]:
            description = "formula"
        elif relation.kind == "display":
            description = f"step {number} of {len(chain)}"
        else:
            description = typed
        if relation.mark("skip") or not read.goals:
            yield from _claim(together)
            if not relation.mark("skip") and (reading.unread or reading.objection):
                yield Unchecked(relation.location, description, reading, reason)
        for goal in () if relation.mark("skip") else read.goals:
            if together and (read.regime or together[-1][1].fact.guards != goal.fact.guards):
                yield from _claim(together)
            limits = tuple(read.regime.conditions()) if read.regime else ()
            constants = read.regime.taken() if read.regime else ()
            is_plain = may_repeat and reason.cited is None and reason.erratum is None and not relation.mark("use")
            is_plain &= all(each.directive != "claim" for each in reading.premises)  # the text casts no doubt on it
            claim = replace(goal.written, sign=relation.location)
            premise = Premise("text", typed, relation.location, f"assume {typed}" if read.is_supposed else "")
            shown = premise if goal.fact.is_plain and (read.is_supposed or relation.kind != "display") else None
            together.append((read, goal, Link(claim, description, reason, limits, constants, reading, is_plain, shown)))
    yield from _claim(together)


def _claim(together: list[tuple[Read, Goal, Link]]) -> Iterator[Line]:
    """Empties the list."""
    if together:
        links, (read, first, _) = tuple(link for _, _, link in together), together[0]
        gives = [goal.fact for _, goal, link in together if link.reason.erratum is None]
        gives += ends_of(gives) if len(gives) == len(links) else []
        facts = within_regime(read.regime, links, gives) if read.regime else tuple(gives)
        is_universal = read.regime is not None and read.regime.is_universal
        together.clear()
        yield Claim((Chain(links, facts, first.ranges, is_universal=is_universal),), is_offered=True)


def ends_of(links: Sequence[Fact]) -> list[Fact]:
    """What two or more links say of their first and last sides, if anything."""
    bodies = [each.body for each in links]
    if len(links) < 2 or any(each.op not in RELATIONS for each in bodies):
        return []
    if any(one.args[1] is not other.args[0] for one, other in pairwise(bodies)):
        return []
    try:
        ends = make(rules.compose([each.op for each in bodies]), bodies[0].args[0], bodies[-1].args[1])
    except Misuse:
        return []
    return [Fact(ends, links[0].bound, links[0].guards)]
