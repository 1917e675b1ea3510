"""Links with their meanings and all that they may rely on, before they become steps."""

from dataclasses import dataclass, field, replace

from checker.readers.latex import vocabulary as known
from checker.readers.latex.chains import BESIDE, Link
from checker.readers.latex.conditions import read_conditions
from checker.readers.latex.context import Context
from checker.readers.latex.directives import Directive, keys_of, with_conditions
from checker.readers.latex.items import Unread, spell
from checker.readers.latex.meaning import Meaning, combined
from checker.readers.latex.scope import Scope
from checker.readers.latex.usage import SECTION, Place, Usage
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
    notes: list[str] = field(default_factory=list)
    marks: list[Directive] = field(default_factory=list)

    def mark(self, verb: str) -> Directive | None:
        return next((mark for mark in self.marks if mark.verb == verb), None)

    @property
    def is_held(self) -> bool:
        return self.scope.is_held or bool(self.marks)


def draft(link: Link, scope: Scope, usage: Usage, place: Place, chain: int) -> Draft:
    made = Draft(link, scope, place, chain, references=link.references, cautions=list(link.cautions))
    for condition in link.conditions:
        try:
            found = read_conditions(condition, lambda side: made.scope.read(side, usage, place))
            inside = with_conditions(made.scope, found, f"read from beside the step: {spell(condition)}")
            made.scope = replace(inside, integers_in_text=inside.integers_in_text | keys_of(found.integers))
        except Unread:
            made.cautions += [BESIDE] * (BESIDE not in made.cautions)
    sign = link.relation
    try:
        if link.unread:
            raise Unread(link.unread)
        if sign.text not in known.COMPARISONS:
            raise Unread(f"{sign.text} does not state an exact comparison of numbers")
        left, right = (made.scope.read(side, usage, place) for side in (link.left, link.right))
        goal = combined(known.COMPARISONS[sign.text], left, right, sign=sign.where)
        _refuse_other_algebras(goal, made.scope.context(usage, place))
        made.goal = goal
    except Unread as error:
        made.unread = str(error)
    return made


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
