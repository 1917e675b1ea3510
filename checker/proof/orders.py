"""O, Ω, Θ, o and ω, and "for large n", as statements about constants."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from checker.proof.facts import Fact, Misuse, Vocabulary
from checker.proof.source import Span
from checker.proof.texts import Written
from checker.terms import ZERO, Term, at_most, conjuncts, is_condition, make, oriented, subterms, unequal, variable
from checker.terms.printing import spelling


@dataclass
class Regime:
    """Where one claim is to hold. Its constants may depend on the `fixed` variables, and on no others."""

    vocabulary: Vocabulary
    large: tuple[Term, ...] = ()
    small: tuple[Term, ...] = ()
    fixed: tuple[Term, ...] = ()
    bound: tuple[Term, ...] = ()  # the ε of o and ω, once there is one
    universal: bool = False  # on the far left of a chain, O(g) stands for every function of that order
    factors: list[Term] = field(default_factory=list)  # the C or ε of each order so far
    constants: list[Term] = field(default_factory=list)

    def order(self, kind: str, bound: Written, place: Span) -> Written:
        """The number that O(bound), or one of its relatives, stands for."""
        if kind == "Theta":
            raise Misuse("`f == Theta(g)` must be a whole claim; in a chain or a formula, use O or Omega")
        if kind in ("O", "Omega"):
            factor = self._constant("C", self.fixed, arbitrary=self.universal)
        elif self.universal:
            raise Misuse(f"{kind}(...) belongs on the right of a relation")
        elif not self.large and not self.small:
            raise Misuse(f"{kind}(...) needs a limit: add large=n or small=x after the claim")
        else:
            self.bound = self.bound or (variable(self.vocabulary.fresh("ε")),)
            factor = self.bound[0]
        self.factors.append(factor)
        parts = [Written(factor, place), _magnitude(bound)]
        op, parts = ("*", parts) if kind in ("O", "o") else ("/", parts[::-1])
        return Written(make(op, *(part.term for part in parts)), place, tuple(parts))

    def check_side(self, side: Term, earlier: Sequence[Term]) -> None:
        """Raises Misuse where "there is a C" or "for every ε" would be read otherwise than an author means it."""
        if not self.factors:
            return
        parts = subterms(side)
        if any(each in self.factors for each in subterms(*filter(is_condition, parts))):
            raise Misuse("an order of growth inside a condition can be read in two ways; name its constant")
        if self.bound and self.bound[0] not in parts and self.bound[0] in subterms(*earlier):
            raise Misuse("nothing but another o(...) or omega(...) can follow one in a chain; end the chain there")

    @property
    def is_universal(self) -> bool:
        """Whether an order stands on the far left. The constant of another may depend on it; an earlier one may not."""
        return any(each.op == "call" and self.vocabulary.opaques[each.name].arbitrary for each in self.factors)

    def taken(self) -> tuple[Term, ...]:
        """The constants that have been said to exist since the last call."""
        constants, self.constants = tuple(self.constants), []
        return constants

    def check_reachable(self, assumed: Iterable[Fact]) -> None:
        """Raises Misuse if an assumption plainly keeps a variable out of its regime, where any claim would hold."""
        for name in (each for each in self.small if each.op == "int"):
            raise Misuse(f"{spelling(name.name)} is an integer, so it cannot tend to 0")
        parts = (oriented(part) for fact in assumed if fact.is_plain for part in conjuncts(fact.body))
        for bound in (part for part in parts if part.op in ("<", "<=", "==")):
            for low, high in {bound.args, bound.args[::-1]} if bound.op == "==" else [bound.args]:
                is_capped = low in self.large and high.variables <= set(self.fixed)
                is_floored = high in self.small and low.variables <= set(self.fixed) and low is not ZERO
                if is_capped or (is_floored and low.op != "neg" and not (low.op == "num" and low.value < 0)):
                    raise Misuse(f"{bound} is assumed, so {low if is_capped else high} cannot tend to its limit")

    def conditions(self) -> list[Term]:
        """That the variables are far enough into the regime, with a threshold of its own at each call."""
        if not self.large and not self.small:
            return []
        threshold = self._constant("N", (*self.bound, *self.fixed))
        return [
            *(make(">", each, ZERO) for each in self.bound),
            *(make(">=", each, threshold) for each in self.large),
            *(unequal(each, ZERO) for each in self.small),
            *(at_most(threshold * make("Abs", each), 1) for each in self.small),
        ]

    def _constant(self, name: str, given: tuple[Term, ...], *, arbitrary: bool = False) -> Term:
        constant = self.vocabulary.declare(name, "Pos", arbitrary=arbitrary, constant=True)(*given)
        if not arbitrary:
            self.constants.append(constant)
        return constant


def order_relations(regime: Regime, kind: str, equation: Written) -> list[Written]:
    """What `f == O(g)` and its relatives mean, given f == g."""
    left, right = equation.parts
    relations = []
    for each in ("O", "Omega") if kind == "Theta" else (kind,):
        sides = _magnitude(left), regime.order(each, right, right.place)
        term = make("<=" if each in ("O", "o") else ">=", *(side.term for side in sides))
        relations.append(replace(equation, term=term, parts=sides))
    return relations


def _magnitude(written: Written) -> Written:
    return Written(make("Abs", written.term), written.place, (written,))
