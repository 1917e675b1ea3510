"""The range of a sum or a product: shifting, reversing, splitting and unrolling it."""

from itertools import combinations

from checker.kernel.theories.forms import normal
from checker.search.theories.algebra import Frame, at, constant_gap, expand, frame_of, names_in, separate, tidy, unused
from checker.search.theories.state import FULL, LINEAR, ProofState
from checker.terms import ONE, Term, at_most, less, num, sort_of

_LONGEST_UNROLLED = 4
_MOST_PAIRS = 120


def sums_and_products(state: ProofState) -> list[Term]:
    """The sums that linearity cannot take apart, and all products."""
    sums = [x for x in state.atoms("Sum") if sort_of(x) == "number" and list(expand(x.args[0]).values()) == [1]]
    return [atom for atom in sums if atom.args[0] is not ONE] + state.atoms("Product")


def _row(name: str, atom: Term) -> str:
    return name if atom.op == "Sum" else f"product_{name}"


def ranges(state: ProofState) -> None:
    """Sums of the same terms over different ranges, in terms of pieces that they share."""
    for one, other in list(combinations(sums_and_products(state), 2))[:_MOST_PAIRS]:
        if one.op == other.op and names_in(one.args[0]) == names_in(other.args[0]):
            moved = _aligned(state, one, other)
            if moved and moved.args[2:] != other.args[2:]:
                _cut(state, other, moved.args[2], moved.args[3])
    for atom in sums_and_products(state):
        _unroll(state, atom)
        _exchange(state, atom)


def _aligned(state: ProofState, one: Term, other: Term) -> Term | None:
    """The first sum, with its index moved so that it has the second's terms."""
    frame = frame_of(one, other)
    i, (low, high) = frame.index, frame.limits
    wanted = tidy(at(other, i))
    if one.args[0] is other.args[0]:
        return one
    for k in dict.fromkeys([*map(num, (1, -1, 2, -2)), tidy(other.args[2] - low), tidy(other.args[3] - high)]):
        if tidy(at(one, i - k)) is wanted and state.over(_row("shift", one), frame, f=(i, at(one, i)), k=k):
            return respelled(state, one.op, Frame(i, (low + k, high + k)), at(one, i - k), at(other, i))
    k = tidy(other.args[2] + high)
    if one.op == "Sum" and tidy(at(one, k - i)) is wanted and state.over("reverse", frame, f=(i, at(one, i)), k=k):
        return respelled(state, one.op, Frame(i, (k - high, k - low)), at(one, k - i), at(other, i))
    return None


def respelled(state: ProofState, op: str, frame: Frame, old: Term, new: Term) -> Term:
    """The total of `new`, with the fact that it equals that of `old`."""
    if old is not new and op == "Sum":
        state.linear("==", frame, [(ONE, old), (-ONE, new)])
    elif old is not new:
        state.over("product_equal", frame, f=(frame.index, old), g=(frame.index, new))
    return normal(frame.total(new, op))


def _cut(state: ProofState, atom: Term, low: Term, high: Term) -> None:
    """The least range that holds both the sum's and this one, cut at the ends of each."""
    starts, ends = _in_order(state, atom.args[2], low), _in_order(state, atom.args[3], high)
    if not starts or not ends:
        return
    i = unused("i", atom, low, high, integer=True)
    first, last, f = starts[0], ends[1], (i, at(atom, i))
    for start, end in (atom.args[2:], (low, high)):
        if start is not first:
            state.row(_row("split", atom), f=f, m=first, k=tidy(start - 1), n=last)
        if end is not last:
            state.row(_row("split", atom), f=f, m=start, k=end, n=last)


def _in_order(state: ProofState, one: Term, other: Term) -> tuple[Term, Term] | None:
    if (gap := constant_gap(one, other)) is not None:
        return (one, other) if gap <= 0 else (other, one)
    return next((pair for pair in ((one, other), (other, one)) if state.shows(at_most(*pair))), None)


def _unroll(state: ProofState, atom: Term) -> None:
    frame = frame_of(atom)
    (low, high), f = frame.limits, (frame.index, frame.body(atom))
    length = constant_gap(high + 1, low)
    if length is None or length <= 0:
        state.over(_row("empty", atom), frame, f=f)
    elif length <= _LONGEST_UNROLLED:
        for k in (tidy(low + offset) for offset in range(int(length))):
            if constant_gap(high, k):
                state.row(_row("split", atom), f=f, m=k, k=k, n=high)
            state.row(_row("single", atom), f=f, m=k, n=k if constant_gap(high, k) else high)


def _exchange(state: ProofState, atom: Term) -> None:
    frame = frame_of(atom)
    if atom.op == "Sum" and (body := frame.body(atom)).op == "Sum":
        inner = frame_of(body, frame.index, atom)
        f = (frame.index, inner.index, inner.body(body))
        if inner.limits == (frame.limits[0], frame.index):
            state.over("exchange_triangle", frame, f=f)
        elif not any(frame.index in limit.variables for limit in inner.limits):
            state.over("exchange", frame, f=f, j=inner.limits[0], k=inner.limits[1])


def interchanges(state: ProofState) -> None:
    """A sum of multiples of sums, with the inner index outside."""
    for atom in state.atoms("Sum", derived=False):
        frame = frame_of(atom, *state.focus)
        body = frame.body(atom)
        parts = separate(body, lambda factor: factor.op == "Sum") if sort_of(atom) == "number" else {}
        if len(parts) != 1 or (whole := next(iter(parts))).op != "Sum" or not state.first_time("interchange", atom):
            continue
        inner = frame_of(whole, frame.index, *state.focus)
        if not any(frame.index in limit.variables for limit in inner.limits):
            term = tidy(parts[whole] * inner.body(whole))
            if state.over("exchange", frame, f=(frame.index, inner.index, term), j=inner.limits[0], k=inner.limits[1]):
                state.linear("==", frame, [(ONE, body), (-ONE, inner.total(term))], LINEAR)
                state.rewrites[atom] = normal(inner.total(frame.total(term)))


def empty_or_not(state: ProofState) -> None:
    """Most rules need a range to have terms, or at least not to run backwards."""
    for low, high in dict.fromkeys(atom.args[2:] for atom in state.atoms("Sum", "Product", derived=False)):
        if not state.parent and not state.shows(at_most(low, high)) and state.cases(less(high, low), FULL):
            return
