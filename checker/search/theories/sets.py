"""Sums and products over finite sets, and terms that a condition selects."""

from contextlib import suppress

from checker.kernel.theories.forms import atoms, bilinear, is_total, normal
from checker.search.theories.algebra import (
    TOTALS,
    Frame,
    calls_in,
    frame_of,
    shallow,
    sides,
    tidy,
)
from checker.search.theories.basics import bodies_at
from checker.search.theories.scopes import Scope, closed_parts, opened, points_in_hand, some_point, valued
from checker.search.theories.solving import solved
from checker.search.theories.state import LINEAR, PLAIN, ProofState
from checker.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Captured,
    Term,
    any_of,
    at_most,
    conjuncts,
    equal,
    make,
    sort_of,
    substitute,
    subterms,
)
from checker.terms.operators import SET_BINDERS

_MOST_POINTS = 3
_MOST_SETS = 5


def parts_with_values(state: ProofState) -> None:
    """A sum or an expectation that is known to have a value has a finite set, and a value in each term."""
    for each in [each for each in state.focus[1:] if each.op in RELATIONS and each in state.known]:
        for atom in atoms(bilinear(each)):
            is_over_set = atom.op in (*TOTALS, "Product", "call") and any(x.op in SET_BINDERS for x in subterms(atom))
            if is_over_set and not is_total(atom) and state.first_time("parts", atom):
                state.apply("parts", atom)


def elements(state: ProofState) -> None:
    """The sizes of sets are not negative, and their elements are in them."""
    for atom in closed_parts(state.focus, "Count", "Nth"):
        scope, place = opened(atom, *state.focus)
        if state.is_at_hand(atom) and state.first_time("element", atom):
            if atom.op == "Count":
                scope.row(state, "size")
            elif scope.has(atom) not in state.known:
                scope.row(state, "element", k=place)
        if atom.op == "Nth":
            state.focus += [each for each in conjuncts(scope.has(atom)) if each in state.known]


def value_of_element(state: ProofState, atom: Term) -> bool:
    scope, place = opened(atom)
    return scope.row(state, "element", k=place)


def value_of_size(state: ProofState, atom: Term) -> bool:
    """A set is finite if it is one point, within a range or a finite set, or a union of finite sets."""
    scope = opened(atom, *state.known)[0]
    z, condition = scope.z, scope.condition
    if condition.op == "==" and condition.args[0] is z and z not in condition.args[1].variables:
        return scope.row(state, "size_of_single", y=condition.args[1])
    if condition.op == "or" and condition.args[1:]:
        one, other = Scope(z, any_of(condition.args[:-1])), Scope(z, condition.args[-1])
        if one.row(state, "size_of_union", B=other.letter):
            union = Scope(z, make("or", one.condition, other.condition))
            return union.size is atom or _within(state, scope, union)
    if z.op == "int" and _as_range(state, scope, ONE):
        return True
    others = [_same_variable(each, scope) for each in valued(state, "Count") if each.args[1].op == z.op]
    points = [x for each in conjuncts(condition) if each.op == "==" for x in each.args if z not in x.variables]
    others += [Scope(z, equal(z, point)) for point in points if sort_of(point) == sort_of(z)]
    return any(_within(state, scope, other) for other in others)


def _same_variable(size: Term, scope: Scope) -> Scope:
    return Scope(scope.z, normal(substitute(size.args[0].args[1], {size.args[1]: scope.z})))


def _within(state: ProofState, scope: Scope, other: Scope, term: Term = ONE, op: str = "Sum") -> bool:
    return scope.row(state, f"subset_{op.lower()}", B=other.letter, f=(scope.z, term))


def _as_range(state: ProofState, scope: Scope, term: Term) -> bool:
    ends = scope.ends()[:2]
    for low, high in (ends, ends[::-1]) if len(ends) == 2 else ():
        if state.row("within_range", A=scope.letter, f=(scope.z, term), m=low, n=high):
            whole = Frame(scope.z, (low, high)).total(make("If", scope.condition, term, ZERO))
            state.rewrites[scope.bind("SumOver", term)] = normal(whole)
            return True
    return False


def over_set(atom: Term, *others: Term) -> tuple[Scope, Term] | None:
    """The set and the term of a sum or a product that runs through one."""
    if atom.op not in ("Sum", "Product") or atom.args[2] is not ONE or atom.args[3].op != "Count":
        return None
    scope, frame = opened(atom.args[3], atom, *others)[0], frame_of(atom, *others)
    with suppress(Captured):
        term = substitute(frame.body(atom), {scope.bind("Nth", frame.index): scope.z})
        return (scope, normal(term)) if frame.index not in term.variables and sort_of(term) == "number" else None
    return None


def single_elements(state: ProofState) -> None:
    """One term of a sum of terms that are not negative; and a set with an element has a size of at least 1."""
    for atom in state.parts("Sum"):
        if not (found := over_set(atom, *state.focus)):
            continue
        (scope, term), frame = found, frame_of(atom, *state.focus)
        points = points_in_hand(state, scope, term)[:_MOST_POINTS] or [*filter(None, [some_point(state, scope)])]
        for y in points:
            if state.first_time("one element", atom, y) and scope.row(state, "one_element", y=y, f=(scope.z, term)):
                own = frame.body(scope.bind("SumOver", make("If", equal(scope.z, y), term, ZERO)))
                state.linear("<=", frame, [(ONE, own), (-ONE, frame.body(atom))], LINEAR)


def nonempty(state: ProofState) -> None:
    """What a division by the size of a set needs."""
    for atom in closed_parts([state.goal], "Count") if not state.parent else ():
        scope = opened(atom, *state.known)[0]
        if not state.shows(at_most(ONE, atom)) and (y := some_point(state, scope)):
            scope.row(state, "size_of_single", y=y)
            _within(state, Scope(scope.z, equal(scope.z, y)), scope)


def subsets(state: ProofState) -> None:
    """Sums over several sets, as sums over the largest or over their union."""
    atoms_ = state.atoms("Sum", "Product", derived=False)
    found = {atom: each for atom in atoms_ if (each := over_set(atom, *state.focus))}
    scopes = list(dict.fromkeys(scope for scope, _ in found.values()))[:_MOST_SETS]
    for atom, (scope, term) in found.items():
        if scope.z.op == "int" and atom.op == "Sum" and _as_range(state, scope, term):
            state.attend(atom)
    if len(scopes) < 2 or len({scope.z for scope in scopes}) > 1:
        return
    whole = next((big for big in scopes if all(each is big or _within(state, each, big) for each in scopes)), None)
    if not whole and _reindexed(state, found):
        return
    whole = whole or Scope(scopes[0].z, any_of(each.condition for each in scopes))
    for atom, (scope, term) in found.items():
        if scope != whole and _within(state, scope, whole, term, atom.op):
            selected = make("If", scope.condition, term, ZERO if atom.op == "Sum" else ONE)
            state.rewrites[atom] = whole.bind(f"{atom.op}Over", selected)
            state.attend(atom)


def _reindexed(state: ProofState, found: dict[Term, tuple[Scope, Term]]) -> bool:
    """Where one sum has f(z) and another f(g(z)), for a g that a formula or a hypothesis inverts."""
    for atom, (target, term) in found.items():
        for scope, other in (each for each in found.values() if each[0] != target and target.z.op == "real"):
            z = scope.z
            arguments = [arg for call in calls_in(other) for arg in call.args if z in arg.variables and arg is not z]
            for g in dict.fromkeys(arguments):
                for h in filter(None, [solved(g, make("real", name="w'"), z), *_inverses(state, g, z)]):
                    values = {"f": (z, term), "g": (z, g), "h": (z, substitute(h, {make("real", name="w'"): z}))}
                    if atom.op == "Sum" and state.row("reindex", LINEAR, A=scope.letter, B=target.letter, **values):
                        state.rewrites[atom] = scope.bind("SumOver", substitute(term, {z: g}))
                        return True
    return False


def _inverses(state: ProofState, g: Term, z: Term) -> list[Term]:
    """The functions h for which a hypothesis says h(g(z)) == z."""
    bodies = [body for each in state.stated("forall") for body in bodies_at(each, calls_in(g))]
    sides_ = [side for body in bodies for part in subterms(body) if part.op == "==" for side in part.args]
    return [make("call", z, name=side.name) for side in sides_ if side.op == "call" and side.args == (g,)]


def branches(state: ProofState) -> None:
    """An If has the value of one branch."""
    for atom in state.atoms("If", derived=False):
        if sort_of(atom) != "number" or state.asks_only_values:
            continue
        if state.first_time("branches", atom):
            state.apply("value", atom)
            state.focus += [equal(atom, branch) for branch in atom.args[1:]]
        for unless, branch in zip((make("not", atom.args[0]), atom.args[0]), atom.args[1:], strict=True):
            if equal(atom, branch) not in state.known and state.shows(make("not", unless)):
                state.apply("detach", normal(make("or", unless, equal(atom, branch))))


def selections(state: ProofState) -> None:
    """A sum whose terms are selected by a comparison of the index: one term, all but one, or part of the range."""
    for atom in state.atoms("Sum"):
        frame = frame_of(atom, *state.focus)
        body = frame.body(atom)
        flags = [part for part in shallow(body) if part.op in ("Ind", "If") and part.args[0].op in RELATIONS]
        if not flags or sort_of(body) != "number" or not state.first_time("selected", atom):
            continue
        over = over_set(atom, *state.focus)
        x = over[0].bind("Nth", frame.index) if over else frame.index
        for flag in flags:
            if (k := _compared_with(flag.args[0], x)) and frame.index not in k.variables:
                if flag.args[0].op in ("==", "!="):
                    _one_selected(state, atom, flag, k)
                elif not over:
                    _part_selected(state, atom, frame, flag, k)
                break


def _compared_with(relation: Term, x: Term) -> Term | None:
    if x in relation.args:
        return relation.args[relation.args[0] is x]
    return solved(relation.args[0] - relation.args[1], ZERO, x) if x.op == "int" and sides(relation) else None


def _taken(body: Term, flag: Term, holds: bool) -> Term:
    """The body where the flag's condition holds, or fails."""
    one, other = flag.args[1:] if flag.op == "If" else (ONE, ZERO)
    return tidy(substitute(body, {flag: one if holds else other}))


def _one_selected(state: ProofState, atom: Term, flag: Term, k: Term) -> None:
    frame, over = frame_of(atom, *state.focus), over_set(atom, *state.focus)
    body, is_equation = frame.body(atom), flag.args[0].op == "=="
    elsewhere = _taken(body, flag, not is_equation)
    extra = tidy(_taken(body, flag, is_equation) - elsewhere)
    if over:
        scope, element = over[0], over[0].bind("Nth", frame.index)
        done = scope.row(state, "one_element", y=k, f=(scope.z, substitute(extra, {element: scope.z})))
    else:
        element, done = frame.index, state.over("one_index", frame, k=k, f=(frame.index, extra))
    if done:
        picked = make("If", equal(element, k), extra, ZERO)
        state.linear("==", frame, [(-ONE, body), (ONE, elsewhere), (ONE, picked)], PLAIN)


def _part_selected(state: ProofState, atom: Term, frame: Frame, flag: Term, k: Term) -> None:
    op, left, right = flag.args[0].op, *flag.args[0].args
    holds_early = frame.index in left.variables
    last = k if (op == "<=") == holds_early else tidy(k - 1)  # of the early part
    body, (low, high) = frame.body(atom), frame.limits
    if frame.index in right.variables and holds_early:
        return
    if state.over("split", frame, f=(frame.index, body), k=last):
        for limits, holds in (((low, last), holds_early), ((tidy(last + 1), high), not holds_early)):
            state.linear("==", Frame(frame.index, limits), [(ONE, body), (-ONE, _taken(body, flag, holds))])
