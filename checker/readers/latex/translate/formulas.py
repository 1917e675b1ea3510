"""What one printed relation, or one directive, states."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from checker.proof.orders import order_relations
from checker.proof.texts import Written
from checker.proof.tree import Goal, stated
from checker.readers.latex.chains.links import Link
from checker.readers.latex.formula.forms import has_relation, mentions
from checker.readers.latex.formula.tree import node
from checker.readers.latex.layout.items import Item, Items, Unread, spell, split_at
from checker.readers.latex.terms.comparisons import compared
from checker.readers.latex.terms.conditions import SUBSETS, Conditions, read_conditions
from checker.readers.latex.terms.leaves import opaque
from checker.readers.latex.terms.quantifiers import Quantifiers, quantifiers_of, split_quantifiers, subjects_of
from checker.readers.latex.terms.reading import order_of
from checker.readers.latex.terms.sets import EMPTY
from checker.readers.latex.terms.setting import Setting
from checker.terms import ZERO, Term, is_random


@dataclass(frozen=True)
class Statement:
    under: Quantifiers
    conditions: Conditions

    @property
    def goals(self) -> tuple[Goal, ...]:
        bound, guards = self.under.bound, self.under.guards
        return tuple(Goal(stated(each, bound, guards), each, guards) for each in self.conditions.facts)


def statement_in(items: Items, ranges: Sequence[Items], setting: Setting) -> Statement:
    """Some conditions, with any `for` of their own, under these ranges. Raises Unread."""
    body, own = split_quantifiers(items)
    under = quantifiers_of([*ranges, *own], body, setting)
    return Statement(under, read_conditions(body, under.setting))


def statement_of(link: Link, ranges: Sequence[Items], setting: Setting) -> Statement:
    """Raises Unread. A range whose letter only a sum binds is left out: where it is empty, it would excuse anything."""
    statement = _under(link, ranges, setting)
    terms = [each.term for each in statement.conditions.facts]
    used = {name for each in terms for name in each.variables}
    for guard in statement.under.guards[::-1]:  # the limits of a range that is used may have other letters
        used |= guard.term.variables if _subject(guard.term, statement.under.bound) in used else set()
    idle = {setting.lexicon.spellings[each.name] for each in statement.under.bound if each not in used}
    needed = [each for each in ranges if not terms or not {own.key for own, _ in subjects_of(each)} <= idle]
    return statement if len(needed) == len(ranges) else _under(link, needed, setting)


def _subject(guard: Term, bound: Sequence[Term]) -> Term | None:
    """The innermost variable that it bounds."""
    return next((each for each in bound[::-1] if each in guard.variables), None)


def _under(link: Link, ranges: Sequence[Items], setting: Setting) -> Statement:
    if link.unread:
        raise Unread(link.unread)
    if link.listing:
        return statement_in(link.listing, ranges, setting)
    under = _conditioned(link, ranges, setting)
    is_law = link.relation.text == "\\sim" and not setting.regime
    if is_law or link.relation.text in ("\\in", "\\notin", *SUBSETS) or spell(link.right) in ("\\infty", *EMPTY):
        return Statement(under, read_conditions(link.items, under.setting))
    claims = _orders(link, under.setting) or [compared(link.left, link.relation, link.right, under.setting)]
    return Statement(under, Conditions(claims))


def _conditioned(link: Link, ranges: Sequence[Items], setting: Setting) -> Quantifiers:
    """Beside a step, "for all x > 0" takes x anew. "For x > 0" narrows an x that directives have."""
    declared, binding, restrictions = setting.context.declared, list(ranges), []
    for condition in link.conditions:
        try:
            names = subjects_of(condition.items)
        except Unread:
            names = []
        is_new = bool(names) and declared.numbers.isdisjoint(own.key for own, _ in names)
        is_counted = "\\dots" in spell(condition.items) or condition.is_integer
        if names and (is_new or is_counted or (condition.is_universal and has_relation(condition.items))):
            integers = {own.key for own, _ in names if condition.is_integer}
            declared = replace(declared, integers=declared.integers | integers)
            binding.append(condition.items)
        elif has_relation(condition.items):
            restrictions.append(condition.items)
    setting = replace(setting, context=replace(setting.context, declared=declared))
    under = quantifiers_of(binding, link.items, setting)
    guards = [fact for each in restrictions for fact in read_conditions(each, under.setting).facts]
    if any(is_random(each.term) for each in guards):
        raise Unread("the condition beside it is random, so it cannot select a case")
    return replace(under, guards=(*under.guards, *guards))


def _orders(link: Link, setting: Setting) -> list[Written]:
    """`f = O(g)` and `f = h + O(g)` bound the size of f, or of f - h."""
    *others, last = split_at(link.right, "+")
    if not (setting.regime and link.relation.text == "=" and (kind := order_of(last))):
        return []
    plain = replace(setting, regime=None)
    left, size = plain.read(link.left), plain.read(last[1].inner)
    if others:
        left = plain.made("-", left, plain.read(link.right[: -len(last) - 1]))
    setting.regime.universal = False
    return order_relations(setting.regime, kind, plain.made("==", left, size, items=link.items, sign=link.relation))


def as_named(items: Items, setting: Setting) -> Statement:
    """A relation that cannot be read, as an unknown condition on its letters. A directive may still accept it."""
    whole = opaque(node("other", tuple(items)), setting, vector=False)
    return Statement(Quantifiers(setting), Conditions([setting.made(">", whole, setting.written(ZERO))]))


def binds(over: Items, items: Sequence[Item]) -> bool:
    """Whether a range is that of a letter in these items."""
    try:
        return any(own.key in mentions(items) for own, _ in subjects_of(over))
    except Unread:
        return False
