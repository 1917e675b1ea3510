"""Links with their meanings and all that they may rely on, before they become steps."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from checker.readers.latex.algebras import refuse_other_algebras
from checker.readers.latex.captions import described, formulas_in, stated
from checker.readers.latex.chains.asides import BESIDE, has_relation, restricts
from checker.readers.latex.chains.links import Link
from checker.readers.latex.directives.verbs import Directive
from checker.readers.latex.formula.lowering import names_of, symbols_of
from checker.readers.latex.formula.meaning import Meaning, combined
from checker.readers.latex.formula.opaque import mentions, symbols_in
from checker.readers.latex.formula.usage import Place, Usage, has_sum
from checker.readers.latex.introductions import Sentence, notes_on, taken_anew
from checker.readers.latex.layout.items import CURLY, SQUARE, Items, Unread, spell
from checker.readers.latex.narrowing import left_open, reminders, subjects_of, under
from checker.readers.latex.scope import Scope
from checker.readers.latex.tex import vocabulary as known


@dataclass(eq=False)
class Draft:
    link: Link
    scope: Scope
    place: Place
    chain: int
    goal: Meaning | None = None
    unread: str | None = None
    in_statement: bool = False
    references: tuple[str, ...] = ()
    cautions: list[str] = field(default_factory=list)
    unsure: frozenset[str] = frozenset()  # symbols of conditions in its sentence that were not used
    notes: list[str] = field(default_factory=list)
    marks: list[Directive] = field(default_factory=list)

    def mark(self, verb: str) -> Directive | None:
        return next((mark for mark in self.marks if mark.verb == verb), None)

    @property
    def is_held(self) -> bool:
        return self.scope.is_held or bool(self.marks)

    @property
    def in_doubt(self) -> frozenset[str]:
        """An `assume` on a symbol stands in for what the text says of it, unless that is said of this very step."""
        assumed = (names_of(fact.meaning) for fact in self.scope.facts if not fact.note)
        unsure = self.scope.unsure.difference(*assumed) if self.scope.unsure else frozenset()
        return self.unsure | self.scope.released | unsure


def draft(link: Link, scope: Scope, usage: Usage, place: Place, chain: int, in_text: Sequence[Items] = ()) -> Draft:
    made = Draft(link, scope, place, chain, references=link.references, cautions=list(link.cautions))
    scope = taken_anew(_beside(link), scope, scope, usage, place, lasting=False)
    made.scope, is_understood = under(link.conditions, scope, "beside the step", usage, place)
    is_understood &= all(has_relation(each.items) for each in link.conditions) or (
        len(link.conditions) == 1 and bool(subjects_of(link.conditions[0].items))
    )
    if BESIDE not in made.cautions and (not is_understood or _may_be_narrower(link, made.scope, usage, place)):
        made.cautions.append(BESIDE)
    made.notes += ["a remark or a range beside it is neither used nor checked"] * (BESIDE in made.cautions)
    if scope.is_held:
        _heed_reasons(made, in_text, usage)
    sign = link.relation
    try:
        if link.unread:
            raise Unread(link.unread)
        if sign.text not in known.COMPARISONS:
            raise Unread(f"{sign.text} does not state an exact comparison of numbers")
        if whole := next((side for side in (link.left, link.right) if _is_bracketed(side)), None):
            raise Unread(
                f"{spell(whole)} is ambiguous: plain brackets, or a whole or fractional part; write ( ) or \\lfloor"
            )
        left, right = (made.scope.read(side, usage, place) for side in (link.left, link.right))
        goal = combined(known.COMPARISONS[sign.text], left, right, sign=sign.where)
        refuse_other_algebras(goal, [fact.meaning for fact in made.scope.facts], made.scope.context(usage, place))
        made.goal = goal
    except Unread as error:
        made.unread = str(error)
    behind = symbols_of(made.goal) if made.goal else ()  # what a `let` puts in
    made.notes += notes_on(itertools.chain(symbols_in(link.left), symbols_in(link.right), behind), made.scope)
    return made


def _heed_reasons(made: Draft, in_text: Sequence[Items], usage: Usage) -> None:
    """A reason is never assumed. It leaves its symbols in doubt, and a note says how to state it."""
    link, scope = made.link, made.scope
    symbols = mentions(link.left) | mentions(link.right)
    sides = (*link.left, *link.right)
    reasons = [*link.mentioned, *stated(sides, symbols)]
    unsure = scope.unsure | left_open(reasons, scope, usage, made.place) | described(sides)
    made.scope = replace(scope, unsure=unsure)
    unused = [*in_text, *reasons, *link.possible, *formulas_in(link.relation.annotation)]
    made.notes += reminders(unused, symbols, scope, usage, made.place)


def _beside(link: Link) -> Sentence:
    """The ranges beside a step, as prose would give them."""
    words = ["for all ¤" if each.is_universal else "for ¤" for each in link.conditions] + ["if ¤"] * len(link.possible)
    return Sentence("; ".join(words), [*(each.items for each in link.conditions), *link.possible])


def _may_be_narrower(link: Link, scope: Scope, usage: Usage, place: Place) -> bool:
    """Whether what stands beside a step, or over its sign, may be a condition that does not hold anyway."""
    if not all(map(has_relation, link.possible)) or left_open(link.possible, scope, usage, place):
        return True
    if not (note := link.relation.annotation):
        return False
    symbols = mentions(link.left) | mentions(link.right) | scope.declared
    said = spell(note).replace("\\text", "")
    return "?" in said or restricts(said) or bool(left_open(formulas_in(note), scope, usage, place) & symbols)


def _is_bracketed(side: Items) -> bool:
    """Whether square or curly brackets hold a whole side, where they would group nothing."""
    return len(side) == 1 and side[0].is_fence(SQUARE, CURLY) and has_sum(side[0].inner) and not _is_set(side[0].inner)


def _is_set(inner: Items) -> bool:
    return has_relation(inner) or any(item.text in (",", ":", "|") for item in inner)
