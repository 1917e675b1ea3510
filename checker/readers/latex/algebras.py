"""Steps that would be true of real numbers, and may be meant of sets, matrices or complex numbers."""

from collections.abc import Sequence

from checker.readers.latex.formula.context import Context
from checker.readers.latex.formula.meaning import Meaning, linked
from checker.readers.latex.formula.symbols import Symbol, read_symbol
from checker.readers.latex.formula.usage import SECTION
from checker.readers.latex.layout.items import Unread
from checker.terms import Term, subterms

_LINEAR = ("+", "-", "neg")
_RING = (*_LINEAR, "*", "**", "real", "==", "!=")


def refuse_other_algebras(goal: Meaning, facts: Sequence[Meaning], context: Context) -> None:
    """Raises Unread."""
    left, right = goal.term.args
    if left is right:
        return
    # An identity of real numbers holds of complex ones too. An order, or what follows from an equation, does not.
    tied = linked([fact.term for fact in facts], goal.term)
    given = [fact for fact in facts if any(each.name in tied for each in fact.term.variables)]
    for meaning in (*[goal] * (goal.term.op != "=="), *given):
        if name := _complex_in_product(meaning, context):
            raise _may_be("complex or the like", [name])
    if goal.term.op not in ("==", "!="):
        return
    symbols = {q.key: q.symbol for q in goal.quantities() if q.symbol and not context.is_number(q.symbol)}
    sets = [key for key, symbol in symbols.items() if context.shows("set", symbol.family, SECTION)]
    if sets and len(sets) == len(goal.term.variables) and (left.args or right.args):
        raise _may_be("sets", sets)
    analytic = {each.name for part in subterms(goal.term) if _is_analytic(part) for each in part.variables}
    unordered = {key for key, symbol in symbols.items() if symbol.stem.lstrip("\\")[0].isupper()}
    unordered |= {key for key, symbol in symbols.items() if context.shows("member", symbol.stem, SECTION)} - analytic
    shared = {each for each in goal.term.variables if each.name in unordered} - _used_as_numbers(goal.term)
    ordered = _orders(goal.term, shared) if len(shared) > 1 else set()
    if swapped := sorted((a.name, b.name) for a, b in ordered if (b, a) in ordered):
        raise _may_be("matrices or the like, and their order matters here", swapped[0])


def _is_analytic(term: Term) -> bool:
    """Whether it means nothing in a group or a ring."""
    return term.op not in _RING or (term.op == "**" and term.args[0].op == "E")


def _may_be(kind: str, keys: Sequence[str]) -> Unread:
    names = ", ".join(keys)
    return Unread(f"{names} may be {kind}; for real numbers, add `% stepcheck: real {names}`")


def _complex_in_product(meaning: Meaning, context: Context) -> str:
    """A symbol that the text takes for complex, in a part that is more than a sum of real multiples."""
    for _, part in meaning.places():
        inner = [each for each in part.parts if each.shape == "complex"]
        is_scaling = len(inner) == 1 and (part.term.op == "*" or (part.term.op == "/" and inner[0] is part.parts[0]))
        if part.shape == "complex" and inner and part.term.op not in _LINEAR and not is_scaling:
            for quantity in part.quantities():
                symbol = written.symbol if (written := read_symbol(quantity.items, 0)) else None
                if symbol and context.shape(symbol) == "complex" and _is_said_complex(symbol, context):
                    return symbol.key
    return ""


def _is_said_complex(symbol: Symbol, context: Context) -> bool:
    """In its section, or for good in another if this one gives the letter no value of its own."""
    is_elsewhere = symbol.stem == "z" or context.shows("object", symbol.key)
    return context.shows("complex", symbol.stem, SECTION) or (
        is_elsewhere and not context.shows("bound", symbol.key, SECTION)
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
