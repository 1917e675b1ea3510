"""O, Ω, Θ, o and ω, and "for large n", as statements about constants."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from checker.proof.facts import Misuse, Vocabulary
from checker.proof.source import Span
from checker.proof.steps import Proof
from checker.proof.texts import Written
from checker.terms import ZERO, Term, at_most, is_condition, make, subterms, unequal, variable
from checker.terms.printing import spelling


@dataclass
class Regime:
    """Where one claim is to hold. Its constants may depend on the `fixed` variables, and on no others."""

    proof: Proof
    vocabulary: Vocabulary
    large: tuple[Term, ...] = ()
    small: tuple[Term, ...] = ()
    fixed: tuple[Term, ...] = ()
    bound: tuple[Term, ...] = ()  # the ε of o and ω, once there is one
    universal: bool = False  # on the far left of a chain, O(g) stands for every function of that order
    factors: list[Term] = field(default_factory=list)  # the C or ε of each order so far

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

    def check_chosen(self, named: Sequence[Term]) -> None:
        """The constant of an order may depend on that of one on the far left. One of these, made earlier, may not."""
        if any(each.op == "call" and self.proof.opaques[each.name].arbitrary for each in self.factors):
            for name in (spelling(each.name) for each in named if each not in self.proof.unchosen):
                raise Misuse(f"an order on the far left stands for every constant, so {name} cannot be chosen here")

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
            self.proof.unchosen.append(constant)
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
