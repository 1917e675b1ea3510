"""Links with their meanings and all that they may rely on, before they become steps."""

from dataclasses import dataclass, field, replace

from checker.readers.latex import vocabulary as known
from checker.readers.latex.asides import BESIDE, has_relation, restricts
from checker.readers.latex.chains import Link
from checker.readers.latex.context import Context
from checker.readers.latex.directives import Directive
from checker.readers.latex.items import CURLY, REMARK, SQUARE, Items, Unread, lists_in, spell, split_at
from checker.readers.latex.lowering import written_in
from checker.readers.latex.meaning import Meaning, combined
from checker.readers.latex.narrowing import left_open, subjects_of, under
from checker.readers.latex.opaque import mentions
from checker.readers.latex.scope import Scope
from checker.readers.latex.usage import SECTION, Place, Usage, has_sum
from checker.terms import Term, subterms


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
        assumed = (written_in(fact.meaning) for fact in self.scope.facts if not fact.note)
        return self.unsure | self.scope.unsure.difference(*assumed) if self.scope.unsure else self.unsure


def draft(link: Link, scope: Scope, usage: Usage, place: Place, chain: int) -> Draft:
    made = Draft(link, scope, place, chain, references=link.references, cautions=list(link.cautions))
    made.scope, is_understood = under(link.conditions, scope, "beside the step", usage, place)
    is_understood &= all(has_relation(each.items) for each in link.conditions) or (
        len(link.conditions) == 1 and bool(subjects_of(link.conditions[0].items))
    )
    if BESIDE not in made.cautions and (not is_understood or _may_be_narrower(link, made.scope, usage, place)):
        made.cautions.append(BESIDE)
    made.notes += ["a remark or a range beside it is neither used nor checked"] * (BESIDE in made.cautions)
    if scope.is_held and (unsure := left_open(link.mentioned, made.scope, usage, place)):
        made.scope = replace(made.scope, unsure=made.scope.unsure | unsure)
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
        _refuse_other_algebras(goal, made.scope.context(usage, place))
        made.goal = goal
    except Unread as error:
        made.unread = str(error)
    return made


def _may_be_narrower(link: Link, scope: Scope, usage: Usage, place: Place) -> bool:
    """Whether what stands beside a step, or over its sign, may be a condition that does not hold anyway."""
    if not all(map(has_relation, link.possible)) or left_open(link.possible, scope, usage, place):
        return True
    if not (note := link.relation.annotation):
        return False
    formulas = [formula for part in lists_in(note) for formula in split_at(part, REMARK)]
    symbols = mentions(link.left) | mentions(link.right) | scope.declared
    said = spell(note).replace("\\text", "")
    return "?" in said or restricts(said) or bool(left_open(formulas, scope, usage, place) & symbols)


def _is_bracketed(side: Items) -> bool:
    """Whether square or curly brackets hold a whole side, where they would group nothing."""
    return len(side) == 1 and side[0].is_fence(SQUARE, CURLY) and has_sum(side[0].inner) and not _is_set(side[0].inner)


def _is_set(inner: Items) -> bool:
    return has_relation(inner) or any(item.text in (",", ":", "|") for item in inner)


def _refuse_other_algebras(goal: Meaning, context: Context) -> None:
    """Refuse an equation that would be true of numbers and may be meant of sets or matrices."""
    left, right = goal.term.args
    if goal.term.op not in ("==", "!=") or left is right or not (left.variables and right.variables):
        return
    symbols = {q.key: q.symbol for q in goal.quantities() if q.symbol and not context.is_number(q.symbol)}
    are_sets = all(context.shows("set", symbol.family, SECTION) for symbol in symbols.values())
    if are_sets and len(symbols) == len(goal.term.variables) and (left.args or right.args):
        names = ", ".join(symbols)
        raise Unread(f"{names} may be sets; if they are numbers, add `% stepcheck: real {names}`")
    capitals = {key for key, symbol in symbols.items() if symbol.stem.lstrip("\\")[0].isupper()}
    shared = {each for each in left.variables & right.variables if each.name in capitals} - _used_as_numbers(goal.term)
    ordered = _orders(goal.term, shared) if len(shared) > 1 else set()
    if swapped := sorted((a.name, b.name) for a, b in ordered if (b, a) in ordered):
        a, b = swapped[0]
        raise Unread(
            f"{a} and {b} may be matrices, and their order matters here; add `% stepcheck: real {a}, {b}` if not"
        )


def _used_as_numbers(term: Term) -> set[Term]:
    numbers: set[Term] = set()
    for part in subterms(term):
        if part.op == "/" or (part.op == "**" and part.args[0].op != "E"):
            numbers |= part.args[1].variables
        elif part.op in ("floor", "ceiling", "Min", "Max", "factorial", "binomial"):
            numbers |= part.variables
    return numbers


def _orders(term: Term, among: set[Term]) -> set[tuple[Term, Term]]:
    """The pairs (a, b) such that expanding the term could multiply a by b, in this order."""
    pairs = set()
    for part in subterms(term):
        if part.op == "*":
            pairs |= {(a, b) for a in part.args[0].variables & among for b in part.args[1].variables & among}
        elif part.op not in ("+", "-", "neg", "/", "Abs", "==", "!="):
            pairs |= {(a, b) for a in part.variables & among for b in part.variables & among}
    return {(a, b) for a, b in pairs if a is not b}
