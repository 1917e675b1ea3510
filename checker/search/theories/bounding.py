"""A guess at an upper bound for a term, whatever the value of one variable, from the bounds that are known."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from checker.kernel.theories.forms import atoms, bilinear, normal
from checker.search.theories.algebra import TOTALS, calls_in, frame_of, names_in, sides, tidy
from checker.search.theories.basics import bodies_at, matches
from checker.search.theories.scopes import Scope, opened
from checker.search.theories.state import ProofState
from checker.terms import ONE, ZERO, Captured, Term, at_most, conjuncts, make, substitute

_LINKS = 2  # of a chain of known bounds


def upper_bound(state: ProofState, scope: Scope, term: Term) -> Term | None:
    return _Bounds(state, [scope]).upper(term, _LINKS)


class _Bounds:
    def __init__(self, state: ProofState, scopes: Sequence[Scope]) -> None:
        self.state, self.scopes, self.moving = state, scopes, {each.z for each in scopes}

    def moves(self, term: Term) -> bool:
        return not self.moving.isdisjoint(term.variables)

    def known(self, term: Term) -> Iterator[tuple[Term, Term]]:
        """Pairs of a term and one that is no less, about the calls of this one."""
        calls, names = calls_in(term), names_in(term)
        related = [each for each in self.state.known if names_in(each) & names]
        stated = [part for each in self.scopes for part in conjuncts(each.condition)]
        for each in (*stated, *(body for statement in related for body in bodies_at(statement, calls))):
            if not (relation := sides(normal(each.args[-1] if each.op == "or" else each))):
                continue
            op, low, high = relation
            yield from [(low, high), (high, low)] if op == "==" else [(low, high)]
            if low.op == "Abs":
                yield from ((low.args[0], high), (-low.args[0], high))
            if low.op in ("sqrt", "inner"):
                yield (low.args[0], high**2) if low.op == "sqrt" else (make("sqrt", low), make("sqrt", high))
            for atom in (atom for atom in atoms(bilinear(low - high)) if atom.op in ("Sup", "MaxOver")):
                for point in matches(atom, calls):
                    with suppress(Captured):
                        below = normal(substitute(atom.args[0].args[0], {atom.args[1]: point}))
                        yield from ((x, atom) for x in (below, *(s * x for x in _within_abs(below) for s in (1, -1))))

    def upper(self, term: Term, links: int) -> Term | None:
        return self.signed(term, 1, links)

    def signed(self, term: Term, sign: int, links: int) -> Term | None:
        """A bound on the term times the sign."""
        if not self.moves(term):
            return term if sign > 0 else -term
        pairs = [
            each for low, high in self.known(term) if links and low is not high for each in ((low, high), (-high, -low))
        ]
        rests = [(tidy(sign * term - low), high) for low, high in pairs]
        for rest, high in sorted(rests, key=lambda pair: self.moves(pair[1])):
            if not self.moves(rest) and (bound := self.upper(high, links - 1)):
                return tidy(rest + bound)
        return self.by_parts(term, sign, links)

    def size(self, term: Term, links: int) -> Term | None:
        if not self.moves(term):
            return make("Abs", term)
        up, down = self.signed(term, 1, links), self.signed(term, -1, links)
        return up and down and (up if down in (up, ZERO) else make("Max", up, down))

    def by_parts(self, term: Term, sign: int, links: int) -> Term | None:
        op, args = term.op, term.args
        is_even = op == "**" and args[1].op == "num" and args[1].value % 2 == 0
        is_square = is_even or (op == "inner" and args[0] is args[1])
        if sign < 0 and (is_square or op in ("exp", "Abs", "sqrt", "Ind")):
            return ZERO
        match op:
            case "neg":
                return self.signed(args[0], -sign, links)
            case "+" | "-":
                left, right = (
                    self.signed(args[0], sign, links),
                    self.signed(args[1], sign if op == "+" else -sign, links),
                )
                return left and right and left + right
            case "*" | "/" if op == "*" or not self.moves(args[1]):
                return self.product(args[0], args[1] if op == "*" else 1 / args[1], sign, links)
            case "Abs":
                return self.size(args[0], links)
            case "**" if not self.moves(args[1]):
                return (size := self.size(args[0], links)) and size ** args[1]
            case "exp" | "sqrt" | "log" | "Max" | "Min":
                bounds = [self.signed(arg, sign, links) for arg in args]
                return sign * make(op, *(tidy(sign * x) for x in bounds if x)) if all(bounds) else None
            case "Ind" | "sin" | "cos" | "tanh":
                return ONE
            case "inner" if not is_square:
                one, other = (self.upper(normal(make("norm", arg)), links) for arg in args)
                return one and other and one * other
            case "Sup" | "MaxOver":
                scope, body = opened(term, *self.moving)
                return _Bounds(self.state, [*self.scopes, scope]).signed(body, sign, links)
            case _ if op in TOTALS and not any(map(self.moves, args[2:])):
                frame = frame_of(term, *self.moving)
                return (bound := self.signed(frame.body(term), sign, links)) and normal(frame.total(bound))
        return None

    def product(self, one: Term, other: Term, sign: int, links: int) -> Term | None:
        for factor, rest in ((one, other), (other, one)):
            for own in (1, -1) if not self.moves(factor) else ():
                if self.state.shows(at_most(ZERO, own * factor)):
                    return (bound := self.signed(rest, sign * own, links)) and tidy(own * factor * bound)
        if sign < 0 and all(self.signed(each, -1, links) is ZERO for each in (one, other)):
            return ZERO
        sizes = self.size(one, links), self.size(other, links)
        return sizes[0] and sizes[1] and sizes[0] * sizes[1]


def _within_abs(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "Abs" else ()
