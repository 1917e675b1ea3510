"""Mohri, "Learning with Sample-Dependent Hypothesis Sets" (slides): the general bound and the stability bounds.

The slides sketch their proofs, so the steps between the cited facts are ours. A name that ends in _printed holds an
erratum.
"""

from sympy import Abs, E, Max, Min, exp, log, sqrt

from checker import (
    Fn,
    Int,
    NonNeg,
    O,
    Object,
    P,
    Pos,
    Random,
    Real,
    Set,
    assume,
    by,
    calc,
    cases,
    cite,
    erratum,
    finite,
    have,
    lemma,
    o,
    opaque,
    reals,
    statement,
    sup,
)

from .mohri_stability import average_diameter, bounded_mean, excess, excesses, sensitive, sensitivity, stable, unit_loss
from .probability import tails_decrease

# H is a family of hypothesis sets for samples of m points, with a distribution and a loss.
ghost = opaque("ghost", Random)  # (H, m, n, ε): the largest R_T(h) - R_S(h), for the U where it most often passes ε/2
transductive = opaque("transductive")  # (H, m, n): the largest transductive Rademacher complexity
rademacher = opaque("rademacher")  # (H, m)
diameter = opaque("diameter")
max_diameter = opaque("max_diameter")

BY_COMPLEXITY = "the slides' bound on the expectation by Rademacher complexity"


@lemma("Transductive Rademacher variables")
def transductive_variables(m: Int, n: Int, on_T: Real, on_S: Real):
    assume(m >= 1, n >= 1)
    up, down = (m + n)/n, -(m + n)/m
    have(n/(m + n) + m/(m + n) == 1)
    have(up*n/(m + n) + down*m/(m + n) == 0)
    have(up**2*n/(m + n) + down**2*m/(m + n) == (m + n)**2/(m*n))
    have((up*on_T + down*on_S)/(m + n) == on_T/n - on_S/m)


@lemma("A Rademacher complexity of a fixed set is not negative")
def sign_of_complexity(X: Fn[Random], H: Set, h: Real):
    """X(h) is the correlation of the losses of h with the signs."""
    best = sup(X(each) for each in H)
    assume(h in H, E[X(h)] == 0, finite(best))
    calc(E[best] >= E[X(h)] == 0)


# The general bound

def last_term(m, n):
    return sqrt((1/m + 1/n)**3*m*n)


def deviation(m, n, δ):
    return 3*sqrt((1/m + 1/n)*log(2/δ))


@lemma("General bound, a loss with values in ℝ")
def general_loss_printed(B: Pos):
    """One fixed hypothesis with a fair loss of 0 or B: for m = n = 1 the gap is B/2 with probability 1/2."""
    calc(B/2 <= deviation(1, 1, 1/4) + 2*last_term(1, 1) | erratum("the loss must lie in an interval of length 1"))


@lemma("General bound, its last term")
def general_last_term(m: Int, n: Int):
    assume(m >= 1, n >= 1)
    have(2*last_term(m, n) == 2*(m + n)**(3/2)/(m*n), 2*last_term(m, m) == 4*sqrt(2/m))


@lemma("Symmetrization, the condition on ε")
def symmetrization_printed(m: Int, n: Int, ε: Pos):
    """Chebyshev's inequality on the ghost sample T, which has n points."""
    assume(m >= 1, n >= 1, m*ε**2 >= 2)
    calc(1/(4*n)/(ε/2)**2 <= 1/2 | erratum("mε² >= 2 should be nε² >= 2"))


@lemma("Symmetrization, a memorising algorithm")
def symmetrization_example_printed(m: Int, ε: Pos, risk: Real):
    """h_S has no training error, so the left side is 1. With n = 1, T shows an error with probability `risk`."""
    assume(ε < risk <= 1, m*ε**2 >= 2)
    calc(1 <= 2*risk | erratum("the lemma is false if n is small"))


@lemma("Symmetrization, corrected")
def symmetrization(H: Object, m: Int, n: Int, ε: Pos):
    assume(m >= 1, n >= 1, n*ε**2 >= 2, unit_loss(H))
    have(1/(4*n)/(ε/2)**2 <= 1/2)
    cite("the symmetrization lemma (Gat 2001)", P(excess(H, m) > ε) <= 2*P(ghost(H, m, n, ε) > ε/2))


@lemma("General bound, its ε is large enough")
def large_enough(m: Int, n: Int, ε: Real):
    assume(m >= 1, n >= 1, ε >= 2*last_term(m, n))
    calc(n*ε**2 >= 4*n*(1/m + 1/n)**3*m*n >= 27)


def without_replacement(m, n, t):
    α = m*n/(m + n - 1/2)/(1 - 1/(2*Max(m, n)))
    return exp(-2*t**2/(α*(1/m + 1/n)**2))


@lemma("General bound, inverting the concentration bound")
def general_inversion(m: Int, n: Int, δ: Real):
    assume(m >= 1, n >= 1, 0 < δ < 1)
    calc(2*without_replacement(m, n, deviation(m, n, δ)/2) <= δ)


@lemma("General learning bound, for a loss in [0, 1] and δ < 1")
def general_bound(H: Object, m: Int, n: Int, δ: Real):
    """The complexity is not negative if there is a hypothesis: `sign_of_complexity`."""
    assume(m >= 1, n >= 1, 0 < δ < 1, unit_loss(H), transductive(H, m, n) >= 0)
    ε = 2*transductive(H, m, n) + deviation(m, n, δ) + 2*last_term(m, n)
    Φ, t = ghost(H, m, n, ε), deviation(m, n, δ)/2
    cite(BY_COMPLEXITY, E[Φ] <= transductive(H, m, n) + last_term(m, n))
    calc(
        P(excess(H, m) > ε)
        <= 2*P(Φ > ε/2) | by(large_enough(m, n, ε), symmetrization(H, m, n, ε))
        <= 2*P(Φ > E[Φ] + t) | by(tails_decrease(Φ, E[Φ] + t, ε/2))
        <= 2*without_replacement(m, n, t) | cite("McDiarmid's inequality without replacement (Cortes et al. 2008)")
        <= δ | by(general_inversion(m, n, δ))
    )


# Cited rates, properties and the example

@lemma("The three rates of algorithmic stability")
def rates(m: Int, β: NonNeg):
    assume(m >= 3)
    calc(β*log(m) + 1/sqrt(m) <= β*log(m)**2 + 1/sqrt(m) <= 4*β*sqrt(m) + 1/sqrt(m) <= O(β*sqrt(m) + 1/sqrt(m)))


@lemma("Concentration of the empirical Rademacher complexity")
def concentration(m: Int, β: NonNeg, c: NonNeg, δ: Real):
    """McDiarmid's deviation: a point of T moves it by β + 1/m, and a point of S by β."""
    assume(m >= 1, β <= c/m, 0 < δ < 1)
    calc(
        sqrt((m*(β + 1/m)**2 + m*β**2)*log(2/δ)/2)
        <= sqrt(((1 + c)**2 + c**2)*log(2/δ))/sqrt(2*m)
    )


@lemma("The complexity is at most that of the union")
def union_is_richer(X: Fn[Random], own: Fn[Random], union: Fn[Random]):
    """own and union are positive on the two random sets of hypotheses, and X(h) is h's correlation with the signs."""
    small, large = sup(X(h) for h in reals() if own(h) > 0), sup(X(h) for h in reals() if union(h) > 0)
    assume(finite(small), finite(large), all(own(h) <= union(h) for h in reals()))
    calc(E[small] <= E[large])


@lemma("Example, linear hypotheses")
def example(m: Int, Λ: NonNeg, squares: NonNeg, r: NonNeg):
    """The first line is Massart's lemma for the 2m points and their negatives. r is r_(S∪T)."""
    assume(m >= 1, squares <= m*r**2)
    rT = sqrt(squares/m)
    calc(
        Λ*r*sqrt(squares)*sqrt(2*log(2*(2*m)))/m
        == rT*r*Λ*sqrt(2*log(4*m)/m)
        <= r**2*Λ*sqrt(2*log(4*m)/m)
    )


# The stability bounds

def mcdiarmid_term(m, β, δ):
    return (1 + 2*β*m)*sqrt(log(1/δ)/(2*m))


@lemma("Stability bound, a loss with values in ℝ")
def stability_loss_printed(B: Pos):
    """One fixed hypothesis with a fair loss of 0 or B: for m = 1 the gap is B/2 with probability 1/2."""
    calc(B/2 <= mcdiarmid_term(1, 0, 1/4) | erratum("the loss must lie in an interval of length 1"))


def change(m, risk, same, new):
    """Of Ψ(S, S), from the changes in the risk, in the loss at the m - 1 common points, and at the new point."""
    return Abs(risk - ((m - 1)*same + new)/m)


@lemma("Stability bound, the sensitivity of Ψ")
def sensitivity_printed(m: Int, β: NonNeg, Δ: NonNeg, risk: Real, same: Real, new: Real):
    assume(m >= 1, Abs(risk) <= β, Abs(same) <= β, Abs(new) <= 1)
    calc(change(m, risk, same, new) <= 1/m + Δ | erratum("1/m + Δ should be 1/m + 2β, which gives the theorem"))


@lemma("McDiarmid's inequality")
def mcdiarmid(H: Object, m: Int, c: Pos, t: NonNeg):
    assume(m >= 1, sensitive(H, c))
    Ψ = excess(H, m)
    cite("McDiarmid's inequality", P(Ψ > E[Ψ] + t) <= exp(-2*t**2/(m*c**2)))


@lemma("Stability bound, inverting McDiarmid's inequality")
def inversion(m: Int, β: NonNeg, δ: Real):
    assume(m >= 1, 0 < δ < 1)
    calc(exp(-2*mcdiarmid_term(m, β, δ)**2/(m*(1/m + 2*β)**2)) == δ)


@lemma("Hypothesis stability bound, for a loss in [0, 1] and δ < 1")
def stability_bound(H: Object, m: Int, β: NonNeg, δ: Real):
    assume(m >= 1, 0 < δ < 1, unit_loss(H), stable(H, m, β), excesses(H))
    Ψ, t = excess(H, m), mcdiarmid_term(m, β, δ)
    bound = Min(2*rademacher(H, m), β + average_diameter(H)) + t
    cite(BY_COMPLEXITY, E[Ψ] <= 2*rademacher(H, m))
    bounded_mean(H, m, β)
    sensitivity(H, m, β)
    calc(
        P(Ψ > bound)
        <= P(Ψ > E[Ψ] + t) | by(tails_decrease(Ψ, E[Ψ] + t, bound))
        <= exp(-2*t**2/(m*(1/m + 2*β)**2)) | by(mcdiarmid(H, m, 1/m + 2*β, t))
        == δ | by(inversion(m, β, δ))
    )


def first(H, m, β, δ):
    return 2*rademacher(H, m) + (1 + 2*β*m)*sqrt(1/(2*m)*log(1/δ))


def second(Δ, m, β, δ):
    return sqrt(E)*(β + Δ) + 4*sqrt((1/m + 2*β)*log(6/δ))


def feldman_vondrak(stability, m, δ):
    return 47*stability*log(m)*log(5*m**3/δ) + sqrt(4/m*log(4/δ))


@lemma("Three bounds, the first")
def first_bound(H: Object, m: Int, β: NonNeg, δ: Real):
    assume(m >= 1, 0 < δ < 1, unit_loss(H), stable(H, m, β), excesses(H))
    sharper = Min(2*rademacher(H, m), β + average_diameter(H)) + mcdiarmid_term(m, β, δ)
    calc(
        P(excess(H, m) > first(H, m, β, δ))
        <= P(excess(H, m) > sharper) | by(tails_decrease(excess(H, m), sharper, first(H, m, β, δ)))
        <= δ | by(stability_bound(H, m, β, δ))
    )


@lemma("Three bounds, the second")
def second_bound(H: Object, m: Int, β: NonNeg, δ: Real):
    assume(m >= 1, 0 < δ < 1, unit_loss(H), stable(H, m, β))
    cite("differential privacy (Feldman and Vondrak 2018)", P(excess(H, m) > second(diameter(H), m, β, δ)) <= δ)


@lemma("Three bounds, the stability of a selection")
def selection_printed(β: NonNeg, Δ: NonNeg, x: Real, u: Real, w: Real, y: Real):
    """x and y are the two selections' losses at z. They pass through u and w, in a set whose sample holds z."""
    assume(Abs(x - u) <= β, Abs(u - w) <= Δ, Abs(w - y) <= β)
    calc(Abs(x - y) <= β + Δ | erratum("Δmax covers only points of the sample, so it takes 2β + Δmax"))


@lemma("Three bounds, the stability of a selection, corrected")
def selection(β: NonNeg, Δ: NonNeg, x: Real, u: Real, w: Real, y: Real):
    assume(Abs(x - u) <= β, Abs(u - w) <= Δ, Abs(w - y) <= β)
    calc(Abs(x - y) <= 2*β + Δ <= 3*β + Δ)


@lemma("Three bounds, the third")
def third_bound(H: Object, m: Int, β: NonNeg, δ: Real):
    """A selection is (2β + Δmax)-stable, by `selection`, and so (3β + Δmax)-stable."""
    assume(m >= 1, 0 < δ < 1, unit_loss(H), stable(H, m, β))
    bound = feldman_vondrak(3*β + max_diameter(H), m, δ)
    cite("the stability bound of Feldman and Vondrak", P(excess(H, m) > bound) <= δ)


@lemma("The least of three bounds")
def least_of_three(X: Random, a: Real, b: Real, c: Real, δ: Real):
    """None of the three is random, so the least is one of them and no union bound is needed."""
    assume(P(X > a) <= δ, P(X > b) <= δ, P(X > c) <= δ)
    with cases(P(X > Min(a, b, c)) <= δ):
        if Min(a, b, c) == a:
            tails_decrease(X, a, Min(a, b, c))
        elif Min(a, b, c) == b:
            tails_decrease(X, b, Min(a, b, c))
        else:
            tails_decrease(X, c, Min(a, b, c))


@lemma("Three bounds, their minimum")
def three_bounds(H: Object, m: Int, β: NonNeg, δ: Real):
    assume(m >= 1, 0 < δ < 1, unit_loss(H), stable(H, m, β), excesses(H))
    a, b, c = first(H, m, β, δ), second(diameter(H), m, β, δ), feldman_vondrak(3*β + max_diameter(H), m, δ)
    statement(P(excess(H, m) > Min(a, b, c)) <= δ)
    first_bound(H, m, β, δ)
    second_bound(H, m, β, δ)
    third_bound(H, m, β, δ)
    least_of_three(excess(H, m), a, b, c, δ)


@lemma("The McDiarmid term vanishes for β = O(1/m)")
def vanishing(m: Int, β: NonNeg, c: Pos):
    assume(m >= 1, β <= c/m)
    calc((1 + 2*β*m)/sqrt(m) <= (1 + 2*c)/sqrt(m) <= o(1), large=m, fixed=c)
