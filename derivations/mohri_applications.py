"""Mohri, "Learning with Sample-Dependent Hypothesis Sets" (slides): the applications.

A name that ends in _printed holds an erratum.
"""

from sympy import Abs, E, exp, log, sqrt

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
    Vector,
    assume,
    by,
    calc,
    erratum,
    have,
    inner,
    ints,
    lemma,
    norm,
)

from .mohri_bounds import diameter, first, first_bound, rademacher, second, second_bound
from .mohri_stability import excess, excesses, stable, unit_loss
from .probability import as_seldom_above, tails_decrease, union_bound

# Bagging. The slides show no proof; `count` is the bound on the batches that hold one point which their bound implies.

def count(k, p, m, u):
    return k*p/m + sqrt(2*k*p*u/m)


@lemma("Bagging, weights and batches")
def bagging_setup(k: Int, C: Real, m: Int, p: Int):
    assume(k >= 1, C >= 1, m >= 1, p >= 1)
    have(k*(C/k) >= 1)  # so that some weights are admitted
    have(1 - (1 - 1/m)**p <= p/m)  # a point is in a batch no more often with replacement than without


@lemma("Bagging, the Rademacher term")
def bagging_massart(m: Int, p: Int, μ: NonNeg):
    assume(1 <= p <= m)
    calc(2*μ*sqrt(2*log((2*m)**p)/m) <= 2*μ*sqrt(2*p*log(4*m)/m))


@lemma("Bagging, the stability term")
def bagging_stability(m: Int, k: Int, p: Int, C: Real, μ: NonNeg, βA: NonNeg, δ: Real):
    assume(1 <= p <= m, k >= 1, C >= 1, 0 < δ < 1)
    β = count(k, p, m, log(1/δ))*(C/k)*μ*βA
    calc(1 + 2*β*m == 1 + 2*(p + sqrt(2*p*m*log(1/δ)/k))*C*μ*βA)


@lemma("Bagging, the printed bound converges")
def bagging_converges(m: Int, k: Int, p: Int, ε: Pos, u: NonNeg, μ: NonNeg):
    """p = o(√m) and k = ω(p) say that these assumptions hold for every ε, once m is large. u is log(1/δ)."""
    assume(1 <= p <= m, k >= 1, p <= ε*sqrt(m), p <= ε**2*k)
    have((p + sqrt(2*p*m*u/k))/sqrt(m) <= ε*(1 + sqrt(2*u)))
    have(2*μ*sqrt(2*p*log(4*m)/m) <= 2*μ*sqrt(2*ε*log(4*m))/m**(1/4))


@lemma("Bagging, a count that holds for all m points")
def bagging_count(N: Fn[Random], m: Int, v: Pos, δ: Real):
    """N(j) batches hold point j, and obey Bernstein's inequality. The union bound needs log(2m/δ) and a linear term."""
    u = log(2*m/δ)
    s = sqrt(2*v*u) + 2*u/3
    bernstein = exp(-s**2/(2*(v + s/3)))
    assume(m >= 1, 0 < δ < 1, all(P(N(j) > v + s) <= bernstein for j in ints(1, m)))
    calc(
        P(any(N(j) > v + s for j in ints(1, m)))
        <= m*bernstein | by(union_bound(N, v + s, m, bernstein))
        <= m*exp(-u)
        == δ/2
    )


@lemma("Bagging, that count converges for k = ω(√m log m)")
def bagging_count_converges(m: Int, k: Int, p: Int, u: Pos, ε: Real):
    assume(m >= 1, k >= 1, 0 < ε <= 1, 1 <= p <= ε*sqrt(m), u*sqrt(m) <= ε*k)
    calc((count(k, p, m, u) + 2*u/3)*(m/k)/sqrt(m) <= 4*ε)


# Stochastic strongly convex optimisation

@lemma("Strongly convex, stability and diameter")
def convex_setup(μ: Pos, β: NonNeg, α: Fn[NonNeg], d: Fn[Vector], K: Int, D: Pos, m: Int):
    """d(j) is the change in the j-th of the K outputs, and D bounds their norms."""
    assume(m >= 1, K >= 1, sum(α(j) for j in ints(1, K)) == 1, all(norm(d(j)) <= β for j in ints(1, K)))
    r = 1/(2*μ*D*sqrt(m))
    calc(
        norm(sum(α(j)*d(j) for j in ints(1, K)))
        <= sum(norm(α(j)*d(j)) for j in ints(1, K))
        == sum(α(j)*norm(d(j)) for j in ints(1, K))
        <= sum(α(j)*β for j in ints(1, K))
        == β
    )
    have(μ*(2*r)*D <= 1/sqrt(m))


def convex_bound(m, μ, β, δ):
    return sqrt(E/m) + sqrt(E)*μ*β + 4*sqrt((1/m + 2*μ*β)*log(6/δ))


@lemma("Strongly convex, from the diameter")
def convex(H: Object, m: Int, μ: Pos, β: NonNeg, δ: Real):
    """The slide bounds only the average diameter, but its radius r bounds the diameter too: `convex_setup`."""
    assume(m >= 1, 0 < δ < 1, unit_loss(H), stable(H, m, μ*β), diameter(H) <= 1/sqrt(m))
    Ψ, general = excess(H, m), second(diameter(H), m, μ*β, δ)
    calc(
        P(Ψ > convex_bound(m, μ, β, δ))
        <= P(Ψ > general) | by(tails_decrease(Ψ, general, convex_bound(m, μ, β, δ)))
        <= δ | by(second_bound(H, m, μ*β, δ))
    )


@lemma("Strongly convex, the rate for β = O(1/m)")
def convex_rate(m: Int, μ: Pos, β: NonNeg, δ: Real, c: NonNeg):
    assume(m >= 1, 0 < δ < 1, β <= c/m)
    calc(convex_bound(m, μ, β, δ) <= (sqrt(E)*(1 + μ*c) + 4*sqrt((1 + 2*μ*c)*log(6/δ)))/sqrt(m))


# Sensitive mappings

@lemma("Sensitive mappings, stability")
def mapping_stability(μ: NonNeg, γ: Real, Δ: Real, w: Vector, Φ: Vector, changed: Vector):
    assume(norm(w) <= γ, norm(Φ - changed) <= Δ)
    calc(μ*Abs(inner(w, Φ) - inner(w, changed)) <= μ*norm(w)*norm(Φ - changed) <= μ*γ*Δ)


@lemma("Sensitive mappings, the rate")
def mapping_rate(m: Int, μ: Pos, γ: Pos, Δ: NonNeg, c: Pos):
    assume(m >= 1, Δ <= c/m)
    calc(μ*γ*Δ == O(1/m), fixed=(μ, γ, c))


@lemma("Sensitive mappings, the learning bound")
def mapping_bound(H: Object, m: Int, μ: NonNeg, γ: NonNeg, Δ: NonNeg, δ: Real):
    assume(m >= 1, 0 < δ < 1, unit_loss(H), stable(H, m, μ*γ*Δ), excesses(H))
    bound = 2*rademacher(H, m) + (1 + 2*μ*γ*Δ*m)*sqrt(1/(2*m)*log(1/δ))
    first_bound(H, m, μ*γ*Δ, δ)
    as_seldom_above(excess(H, m), first(H, m, μ*γ*Δ, δ), bound, δ)


# Distillation. f and shifted are the complex models for S and S', and h' is h + shifted - f.

@lemma("Distillation, h' is in H")
def distillation_printed(h: Real, f: Real, shifted: Real, B: Pos):
    """H is the constant functions with values in [-B, B]."""
    assume(Abs(h) <= B, Abs(shifted - f) <= B)
    calc(Abs(h + (shifted - f)) <= B | erratum("H must also be closed under addition"))


@lemma("Distillation, radius and stability")
def distillation_stability(h: Real, f: Real, shifted: Real, γ: NonNeg, β: NonNeg, μ: NonNeg):
    assume(Abs(h - f) <= γ, Abs(f - shifted) <= β)
    other = h + (shifted - f)
    have(Abs(other - shifted) <= γ, μ*Abs(h - other) <= μ*β)


@lemma("Distillation, the learning bound")
def distillation_bound(H: Object, m: Int, μ: NonNeg, β: NonNeg, δ: Real):
    assume(m >= 1, 0 < δ < 1, unit_loss(H), stable(H, m, μ*β), excesses(H))
    bound = 2*rademacher(H, m) + (1 + 2*μ*β*m)*sqrt(1/(2*m)*log(1/δ))
    first_bound(H, m, μ*β, δ)
    as_seldom_above(excess(H, m), first(H, m, μ*β, δ), bound, δ)
