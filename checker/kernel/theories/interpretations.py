"""What a model says of the things that no table of entries can hold: formulas, laws and sets.

Each part turns a sequent into another, and every model in which that one fails gives one in which the first does.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from checker.kernel.meaning import is_integer_valued
from checker.kernel.theories.forms import closed, has_value, is_total, normal, strict
from checker.kernel.theories.laws import LAWS
from checker.kernel.theories.rules import require_proof
from checker.kernel.theories.table import LETTERS, row
from checker.kernel.verdict import Rejected, require
from checker.terms import (
    BINDERS,
    ONE,
    OUTCOME,
    ZERO,
    Sequent,
    Term,
    all_of,
    any_of,
    conjuncts,
    equal,
    fresh,
    instantiate,
    is_condition,
    is_random,
    make,
    num,
    oriented,
    rebuild,
    show,
    sort_of,
    substitute,
    subterms,
    unequal,
    variable,
    variables_of,
)
from checker.terms.domains import definition
from checker.terms.operators import CALLS, SET_BINDERS
from checker.terms.prefix import from_prefix

MAX_ELEMENTS = 12
_MAY_SKIP_A_PART = {"and", "or", "If", "where", *BINDERS}


@dataclass(frozen=True)
class Interpreted:
    hypotheses: tuple[Term, ...]
    goal: Term
    shown: Mapping[Term, Term] = field(default_factory=dict)  # what was chosen, for a reader: each as a name and value
    keeps_values: bool = True  # whether the original goal lacks a value wherever this one does

    @property
    def sequent(self) -> Sequent:
        return Sequent(variables_of(self.goal, *self.hypotheses), self.hypotheses, self.goal)


def interpreted(sequent: Sequent, written: Mapping[str, Any]) -> Interpreted:
    """Raises Rejected unless each part of what is written is shown to be right."""
    found = Interpreted(sequent.hypotheses, sequent.goal)
    try:
        found = with_formulas(found, _terms(written, "formulas"))
        if "conditions" in written:
            found = _from_conditions(found, _terms(written, "conditions"), _terms(written, "claim"), written["proof"])
    except (KeyError, ValueError) as error:  # a missing proof; a malformed term, or a captured one
        raise Rejected(f"cannot read the model: {error}") from None
    return with_sets(without_laws(found), written.get("sets", {}), written.get("points") is True)


def _terms(written: Mapping[str, Any], key: str) -> list[Term]:
    require(isinstance(written.get(key, []), list), f"the model's {key} must be a list")
    return [from_prefix(str(text)) for text in written.get(key, [])]


def with_formulas(found: Interpreted, terms: Sequence[Term]) -> Interpreted:
    """Terms f(x), x**2, c, 1...: each function is given by a formula with a value everywhere, and each variable too."""
    formulas, shown = {}, dict(found.shown)
    for letter, value in zip(terms[::2], terms[1::2], strict=True):
        parameters = letter.args if letter.op in CALLS else (letter,)
        require(all(each.op in ("real", "int", "vector", "outcome") for each in parameters), "only a letter has one")
        require(len(set(parameters)) == len(parameters), "a formula's variables must differ")
        require(sort_of(letter) == sort_of(value) and is_total(normal(value)), "a formula must always have a value")
        require(letter.op != "int" or is_integer_valued(value), "an integer needs an integer value")
        require(is_random(letter) or not is_random(value), "only a random letter can have a random formula")
        require(not any(part.op in _MAY_SKIP_A_PART for part in subterms(value)), "a formula must be a plain one")
        shown[variable(show(letter))] = value
        formulas[letter] = strict(letter, value)
    if not formulas:
        return found
    goal, *hypotheses = (instantiate(each, formulas) for each in (found.goal, *found.hypotheses))
    return replace(found, hypotheses=tuple(hypotheses), goal=goal, shown=shown)


def _from_conditions(found: Interpreted, conditions: list[Term], claims: list[Term], proof: object) -> Interpreted:
    """The conditions imply the hypotheses. If there is a claim, then the goal is false where that is."""
    require(all(map(is_condition, conditions)), "a model's conditions must be conditions")
    known, wanted, goal = list(conditions), list(found.hypotheses), found.goal
    if claims:
        goal = claims[0]
        require(all(sort_of(x) == "condition" and not is_random(x) for x in (goal, found.goal)), "it has no opposite")
        known.append(make("not", goal))
        wanted.append(make("not", found.goal))
    require_proof(closed(make("and", *known)), make("and", *closed(make("and", *wanted))), proof)
    return Interpreted(tuple(conditions), goal, found.shown, keeps_values=not claims)


def without_laws(found: Interpreted) -> Interpreted:
    """There are independent random variables with any laws. Nothing else may then be asked of them."""
    parts = [part for each in found.hypotheses for part in conjuncts(each)]
    laws = {part: law for part in parts if (law := _quantified(part)[0]).op in LAWS}
    if not laws:
        return found
    names = {law.args[0].name for law in laws.values()}
    require(len(names) == len(laws), "a random variable can have only one law")
    kept, shown = [], dict(found.shown)
    for part in parts:
        if part in laws:
            law, indices = _quantified(part)
            require(_is_family(law.args[0], indices), "only a letter can be given a law")
            parameters = dict(zip((LETTERS["a"], LETTERS["b"]), law.args[1:], strict=False))
            valued = [has_value(each) for each in law.args[1:] if each.op not in ("num", "real", "int")]
            in_range = substitute(row(f"{law.op}_parameters")[1], parameters)
            kept.append(_in_place_of_body(part, all_of([*valued, in_range])))
            shown[variable(f"law of {show(law.args[0])}")] = make("call", *law.args[1:], name=law.op)
        elif not _is_granted(part, names):
            kept.append(part)
    require(not any(x.name in names for x in subterms(found.goal, *kept)), "no finite model has such a law")
    return replace(found, hypotheses=tuple(kept), shown=shown)


def _quantified(statement: Term) -> tuple[Term, list[Term]]:
    if statement.op != "forall":
        return statement, []
    body, indices = _quantified(statement.args[0])
    return body, [statement.args[1], *indices]


def _in_place_of_body(statement: Term, body: Term) -> Term:
    if statement.op != "forall":
        return body
    return rebuild(statement, [_in_place_of_body(statement.args[0], body), *statement.args[1:]])


def _is_family(x: Term, indices: Sequence[Term]) -> bool:
    """Whether it is a random letter, with an entry of its own at each value of the indices."""
    is_letter = x.op == "call" and x.args[-1:] == (OUTCOME,)
    return is_letter and all(each.op in ("int", "real", "num") for each in x.args[:-1]) and {*indices} <= {*x.args[:-1]}


def _is_granted(statement: Term, names: set[str]) -> bool:
    """Whether it says that distinct entries of these letters are independent."""
    if statement.op == "independent_family":
        x, index, *limits = statement.args
        has_limits = all(is_total(normal(each)) for each in limits)
        return x.name in names and _is_family(x, [index]) and has_limits
    members = {x.name for x in statement.args if _is_family(x, [])} & names
    return statement.op == "independent" and len(members) == len(statement.args)


def with_sets(found: Interpreted, sets: object, as_points: bool = False) -> Interpreted:
    """Each named set has the listed integers as elements, or the distinct points that they number."""
    if not isinstance(sets, Mapping) or not all(isinstance(each, list) for each in sets.values()):
        raise Rejected("a model gives each set as a list")
    elements = [each for listed in sets.values() for each in listed]
    require(all(type(each) is int and abs(each) <= MAX_ELEMENTS for each in elements), "an element is a small integer")
    parts = subterms(found.goal, *found.hypotheses)
    if not sets and not any(part.op in SET_BINDERS for part in parts):
        return found
    universe = _Universe(sets, min(elements, default=1), max(elements, default=0), as_points)
    goal, *hypotheses = map(universe.over_ranges, (found.goal, *found.hypotheses))
    shown = dict(found.shown)
    for name, sort in universe.sorts.items():
        points = [universe.element(sort, num(each)) for each in range(universe.low, universe.high + 1)]
        hypotheses += [unequal(x, y) for at, x in enumerate(points) for y in points[:at] if x.op != "num"]
        shown[variable(name)] = variable(f"{{{', '.join(show(universe.element(sort, num(x))) for x in sets[name])}}}")
    return replace(found, hypotheses=tuple(dict.fromkeys(hypotheses)), goal=goal, shown=shown)


@dataclass(frozen=True)
class _Universe:
    sets: Mapping[str, list[int]]
    low: int
    high: int
    as_points: bool
    sorts: dict[str, str] = field(default_factory=dict)  # of the elements of each set that was met

    def element(self, sort: str, index: Term) -> Term:
        if sort == "vector":
            return make("vector_call", index, name="v'")
        return make("call", index, name="x'") if self.as_points else index

    def over_ranges(self, term: Term) -> Term:
        """With a range of integers for each set, wherever its condition leaves finitely many candidates."""
        if self.is_named(term):
            return self.membership(term.args[0])
        require(term.op not in CALLS or term.name not in self.sets, "a set is also used as a function")
        if term.op in SET_BINDERS and (written_out := definition(term)):
            return self.over_ranges(written_out)
        if term.op not in SET_BINDERS and (term.op != "forall" or term.args[2:]):
            return rebuild(term, map(self.over_ranges, term.args))
        body, x = term.args
        i = fresh(variable("i", integer=True), body.variables)
        if self.is_guarded(body, x) if term.op == "forall" else self.confines(body.args[1], x):
            require(x.op != "int" or not self.as_points, "a point need not be an integer")
            element, limits = self.element(sort_of(x), i), [num(self.low), num(self.high)]
        elif term.op != "forall" and (limits := _limits(body.args[1], x)):
            element, limits = i, [*map(self.over_ranges, limits)]
        else:
            return rebuild(term, map(self.over_ranges, term.args))
        body = self.over_ranges(substitute(body, {x: element}))
        return make("forall", body, i, *limits) if term.op == "forall" else _folded(term.op, body, element, i, limits)

    def is_named(self, condition: Term) -> bool:
        return condition.op == "in" and condition.args[0].op == "call" and condition.args[0].name in self.sets

    def membership(self, call: Term) -> Term:
        """Each set of a family A(i) is the part of the listed one where the entry A(i, x) is positive."""
        args = [self.over_ranges(arg) for arg in call.args if arg is not OUTCOME]
        require(args, "a set needs an element")
        x = args[-1]
        require(self.sorts.setdefault(call.name, sort_of(x)) == sort_of(x), "a set has elements of two sorts")
        listed = [equal(x, self.element(sort_of(x), num(each))) for each in self.sets[call.name]]
        if len(call.args) == 1:
            return any_of(listed or [unequal(x, x)])
        return make("and", make("in", rebuild(call, [*args, *call.args[len(args) :]])), any_of(listed))

    def confines(self, condition: Term, x: Term) -> bool:
        """Whether it is false, and has a value, at each x that is in no named set."""
        if self.is_named(condition):
            args = [arg for arg in condition.args[0].args if arg is not OUTCOME]
            return args[-1:] == [x] and is_total(normal(condition))
        if condition.op == "or":
            return all(self.confines(part, x) for part in condition.args)
        return condition.op == "and" and any(self.confines(part, x) for part in _reached(condition.args))

    def is_guarded(self, body: Term, x: Term) -> bool:
        """Whether it holds of each x that is in no named set."""
        if body.op == "forall" and body.args[1] is not x:
            return all(is_total(normal(each)) for each in body.args[2:]) and self.is_guarded(body.args[0], x)
        guards = [part.args[0] for part in _reached(body.args) if part.op == "not"] if body.op == "or" else []
        return any(self.confines(guard, x) for guard in guards)


def _reached(parts: Sequence[Term]) -> Sequence[Term]:
    """The parts of an `and` or an `or` that come after none which may lack a value."""
    count = next((at for at, part in enumerate(parts) if not is_total(normal(part))), len(parts))
    return parts[: count + 1]


def _limits(condition: Term, x: Term) -> list[Term]:
    """Of an integer whose condition begins by bounding it on both sides."""
    first = [each.args for each in map(oriented, conjuncts(condition)[:2]) if each.op in ("<", "<=")]
    limits = [low for low, other in first if other is x] + [high for other, high in first if other is x]
    is_bounded = sorted(pair.index(x) for pair in first if x in pair) == [0, 1]
    has_links = any(part.op == "chain" and part.args[2:] for part in subterms(condition))  # each would need a value
    return limits if x.op == "int" and is_bounded and not has_links and x not in make("and", *limits).variables else []


def _folded(op: str, body: Term, element: Term, i: Term, limits: Sequence[Term]) -> Term:
    """A binder over a set, as one over the range of its candidates. Of several maximisers it takes the first."""
    term, condition = body.args

    def over(name: str, value: Term, otherwise: Term, among: Term = condition) -> Term:
        return make(name, make("If", among, value, otherwise), i, *limits)

    def largest(value: Term, among: Term = condition) -> Term:
        return over("Maximum", value, over("Minimum", value, ZERO, among), among) + ZERO / over("Sum", ONE, ZERO, among)

    match op:
        case "SumOver":
            return over("Sum", term, ZERO)
        case "ProductOver":
            return over("Product", term, ONE)
        case "Sup" | "MaxOver":
            return largest(term)
        case "ArgMax":
            return substitute(element, {i: -largest(-i, make("and", condition, equal(term, largest(term))))})
    raise Rejected("a model does not enumerate a set")
