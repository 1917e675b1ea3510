"""Wu and Nichani (2021), Theorem 3.7: as printed, and corrected.

Weak stability is the weaker assumption, so it covers the strong case.
"""

from sympy import Abs, E, Min, log, sqrt

from checker import (
    Int,
    Lp,
    NonNeg,
    Object,
    P,
    Pos,
    Random,
    Real,
    assume,
    by,
    calc,
    constant,
    have,
    ints,
    lemma,
    statement,
)

from . import wu_nichani_3_arithmetic as arithmetic
from .probability import capped, differences, either_fails, equal_norms, mix, tails_decrease
from .wu_nichani_2_moments import lemma_2_6
from .wu_nichani_3_arithmetic import depth, moment, moment_printed, rate
from .wu_nichani_3_levels import shift, theorem_3_5, theorem_3_5_direct, theorem_3_5_printed, total
from .wu_nichani_3_stability import (
    all_biases,
    biases,
    gap,
    lemma_3_2_1,
    lemma_3_2_1_printed,
    lemma_3_2_2,
    lemma_3_2_3,
    lemma_3_2_3_printed,
    named,
    same_sum,
    stable_within_range,
    strong_is_weak,
    strongly_stable,
    test,
    weakly_stable,
)


def failure(A, n, t):
    """The probability that the gap is above t."""
    return P(Abs(gap(A, n, test(A))) > t)


@lemma("Theorem 3.7, the differences as quoted")
def quoted_printed(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ1: Real, i: Int):
    assume(i >= 1, 0 <= δ1 <= 1, γ <= L, named(A, n, L), weakly_stable(A, γ, δ1))
    D, quoted = shift(biases(A), i, 0), 2*(1 - sqrt(δ1))*γ + L*sqrt(δ1)
    statement(differences(D, L, Min(quoted, L), sqrt(δ1)))
    lemma_3_2_3_printed(A, n, L, γ, δ1, i)
    tails_decrease(D, 2*mix(γ, L, sqrt(δ1)), quoted) | by(arithmetic.quoting_printed(γ, L, δ1))
    capped(D, L, quoted, sqrt(δ1))


@lemma("Theorem 3.7, the moment bound")
def moment_bound_printed(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ1: Real, p: Real):
    assume(n >= 1, p >= 2, 0 <= δ1 <= 1, γ <= L, named(A, n, L), weakly_stable(A, γ, δ1))
    g, quoted = biases(A), 2*(1 - sqrt(δ1))*γ + L*sqrt(δ1)
    def by_theorem(x): return 12*sqrt(2)*p*n*(x + 3*sqrt(δ1)**(1/(8*(p-1)))*L)*log(n) + 4*sqrt(p*n)*L
    x = Min(quoted, L)
    lemma_3_2_2(A, n, L, L)
    have(all(differences(shift(g, i, 0), L, x, sqrt(δ1)) | by(quoted_printed(A, n, L, γ, δ1, i)) for i in ints(1)))
    calc(
        Lp(total(g, n), p)
        <= by_theorem(x) | by(theorem_3_5_printed(g, n, L, x, sqrt(δ1), p))
        <= by_theorem(quoted)
        <= moment_printed(γ, L, δ1, p, n) | by(arithmetic.folding(γ, L, δ1, p, n))
    )


@lemma("Theorem 3.7, the moment bound, corrected")
def moment_bound(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ1: Real, p: Real):
    assume(n >= 1, p >= 2, 0 <= δ1 <= 1, γ <= L, named(A, n, L), weakly_stable(A, γ, δ1))
    g, x = biases(A), 2*mix(γ, L, sqrt(δ1))
    lemma_3_2_2(A, n, L, 2*L)
    have(all(differences(shift(g, i, 0), 2*L, x, sqrt(δ1)) | by(lemma_3_2_3(A, n, L, γ, δ1, i)) for i in ints(1)))
    calc(
        Lp(total(g, n), p)
        <= 12*sqrt(2)*p*n*(x + 4*sqrt(δ1)**(1/(16*(p-1)))*(2*L))*depth(n) + 4*sqrt(p*n)*(2*L)
        | by(theorem_3_5(g, n, 2*L, x, sqrt(δ1), p))
        <= moment(32, γ, L, δ1, p, n) | by(arithmetic.folding_corrected(γ, L, δ1, p, n))
    )


@lemma("Theorem 3.7, the moment bound, corrected, without Lemma 3.3")
def moment_bound_direct(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ1: Real, p: Real):
    assume(n >= 1, p >= 2, 0 <= δ1 <= 1, γ <= L, named(A, n, L), weakly_stable(A, γ, δ1))
    g, x = biases(A), 2*mix(γ, L, sqrt(δ1))
    lemma_3_2_2(A, n, L, 2*L)
    have(all(differences(shift(g, i, 0), 2*L, x, sqrt(δ1)) | by(lemma_3_2_3(A, n, L, γ, δ1, i)) for i in ints(1)))
    calc(
        Lp(total(g, n), p)
        <= 12*sqrt(2)*p*n*(x + 3*sqrt(δ1)**(1/(8*(p-1)))*(2*L))*depth(n) + 4*sqrt(p*n)*(2*L)
        | by(theorem_3_5_direct(g, n, 2*L, x, sqrt(δ1), p))
        <= moment(16, γ, L, δ1, p, n) | by(arithmetic.folding_direct(γ, L, δ1, p, n))
    )


@lemma("Theorem 3.7, the union bound")
def two_events(gap: Random, G: Random, n: Pos, x: Real, δ1: NonNeg, δ2: Real, B: NonNeg, t: Real):
    """G is the sum of the g_i, and B bounds a moment of it. As printed it is not divided, so n is 1."""
    apart = Abs(Abs(gap) - Abs(G)/n)
    assume(0 < δ2 < 1, P(apart > x) <= sqrt(δ1), Lp(G, log(E/δ2)) <= B, E*B/n + x <= t)
    calc(
        P(Abs(gap) > t)
        <= P(apart > x) + P(Abs(G) > E*B) | by(either_fails(apart, x, Abs(G), E*B, Abs(gap), t))
        <= sqrt(δ1) + δ2 | by(lemma_2_6(G, B, δ2))
    )


@lemma("Equal variables have the same bounds on their moments")
def same_moments(X: Random, Y: Random, p: Real, B: Real):
    assume(p >= 1, X == Y, Lp(X, p) <= B)
    calc(Lp(Y, p) == Lp(X, p) | by(equal_norms(X, Y, p)) <= B)


@lemma("Theorem 3.7")
def theorem_3_7_printed(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ1: Real, δ2: Real):
    assume(n >= 1, 0 <= δ1 <= 1, 0 < δ2 < 1, γ <= L, named(A, n, L), weakly_stable(A, γ, δ1))
    c1, c2, p = arithmetic.tail_printed.c1, arithmetic.tail_printed.c2, log(E/δ2)
    main, B = rate(c1, c2, 16, γ, L, δ1, δ2, n), moment_printed(γ, L, δ1, p, n)
    t = main + 2*γ + 2*sqrt(δ1)*L
    statement(failure(A, n, t) <= sqrt(δ1) + δ2)
    arithmetic.range_of_p_printed(δ2)
    have(δ2 <= 1/E)
    arithmetic.last_line(E*B, main, γ, L, δ1) | by(arithmetic.tail_printed(γ, L, δ1, δ2, n))
    same_moments(total(biases(A), n), all_biases(A, n), p, B) | by(
        same_sum(A, n), moment_bound_printed(A, n, L, γ, δ1, p)
    )
    two_events(gap(A, n, test(A)), all_biases(A, n), 1, 2*mix(γ, L, sqrt(δ1)), δ1, δ2, B, t) | by(
        lemma_3_2_1_printed(A, n, L, γ, δ1)
    )


def bound(a, γ, L, δ1, δ2, n):
    λ = log(1/δ2)
    return 1846*(γ + δ1**(1/(a*λ))*L)*log(n)*λ + 31*L*sqrt(λ/n) + 2*γ + 2*sqrt(δ1)*L


@lemma("Theorem 3.7, corrected, from the moment bound")
def from_moment(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ1: Real, δ2: Real, a: Pos):
    assume(n >= 1, 0 <= δ1 <= 1, 0 < δ2 <= 1/E, γ <= L, named(A, n, L), weakly_stable(A, γ, δ1))
    main, B = rate(1846, 31, a, γ, L, δ1, δ2, n), moment(a, γ, L, δ1, log(E/δ2), n)
    assume(Lp(total(biases(A), n), log(E/δ2)) <= B)
    t = bound(a, γ, L, δ1, δ2, n)
    arithmetic.last_line(E*B/n, main, γ, L, δ1) | by(arithmetic.tail_of_mean(a, γ, L, δ1, δ2, n))
    same_moments(total(biases(A), n), all_biases(A, n), log(E/δ2), B) | by(same_sum(A, n))
    two_events(gap(A, n, test(A)), all_biases(A, n), n, 2*mix(γ, L, sqrt(δ1)), δ1, δ2, B, t) | by(
        lemma_3_2_1(A, n, L, γ, δ1)
    )


@lemma("Theorem 3.7, corrected, for any γ")
def without_range(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ1: Real, δ2: Real, a: Pos):
    assume(n >= 1, 0 <= δ1 <= 1, 0 < δ2 <= 1/E, named(A, n, L), weakly_stable(A, Min(γ, L), δ1))
    assume(Lp(total(biases(A), n), log(E/δ2)) <= moment(a, Min(γ, L), L, δ1, log(E/δ2), n))
    t, smaller = bound(a, γ, L, δ1, δ2, n), bound(a, Min(γ, L), L, δ1, δ2, n)
    calc(
        failure(A, n, t)
        <= failure(A, n, smaller) | by(tails_decrease(Abs(gap(A, n, test(A))), smaller, t))
        <= sqrt(δ1) + δ2 | by(from_moment(A, n, L, Min(γ, L), δ1, δ2, a))
    )


@lemma("Theorem 3.7, corrected")
def theorem_3_7(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ1: Real, δ2: Real):
    """By the paper's route: c₁ = 1846 and c₂ = 31, with 32 for 16 in the exponent, and δ₂ <= 1/e."""
    assume(n >= 1, 0 <= δ1 <= 1, 0 < δ2 <= 1/E, named(A, n, L), weakly_stable(A, γ, δ1))
    statement(failure(A, n, bound(32, γ, L, δ1, δ2, n)) <= sqrt(δ1) + δ2)
    arithmetic.range_of_p(δ2)
    stable_within_range(A, n, L, γ, δ1)
    without_range(A, n, L, γ, δ1, δ2, 32) | by(moment_bound(A, n, L, Min(γ, L), δ1, log(E/δ2)))


@lemma("Theorem 3.7, corrected, without Lemma 3.3")
def theorem_3_7_direct(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ1: Real, δ2: Real):
    """The printed bound, for δ₂ <= 1/e."""
    assume(n >= 1, 0 <= δ1 <= 1, 0 < δ2 <= 1/E, named(A, n, L), weakly_stable(A, γ, δ1))
    statement(failure(A, n, bound(16, γ, L, δ1, δ2, n)) <= sqrt(δ1) + δ2)
    arithmetic.range_of_p(δ2)
    stable_within_range(A, n, L, γ, δ1)
    without_range(A, n, L, γ, δ1, δ2, 16) | by(moment_bound_direct(A, n, L, Min(γ, L), δ1, log(E/δ2)))


@lemma("Theorem 3.7, corrected, under strong stability")
def theorem_3_7_strong(A: Object, n: Int, D: Random, L: NonNeg, γ: NonNeg, δ1: Real, δ2: Real):
    assume(n >= 1, 0 <= δ1 <= 1, 0 < δ2 <= 1/E, named(A, n, L), strongly_stable(A, n, D, γ, δ1))
    theorem_3_7(A, n, L, γ, δ1, δ2) | by(strong_is_weak(A, n, D, γ, δ1))


@lemma("Theorem 3.7, corrected: there are absolute constants")
def constants_exist(γ: NonNeg, L: NonNeg, δ1: Real, δ2: Real, n: Int):
    """The two terms of `tail_of_mean`. The checker finds the constants itself."""
    assume(0 <= δ1 <= 1, 0 < δ2 <= 1/E, n >= 1)
    c1, c2 = constant(), constant()
    λ, p = log(1/δ2), log(E/δ2)
    arithmetic.absorbing(δ2)
    have(depth(n) <= 2*log(n))
    calc(24*sqrt(2)*E*p*(γ + 5*δ1**(1/(32*λ))*L)*depth(n) <= c1*(γ + δ1**(1/(32*λ))*L)*log(n)*λ)
    calc(8*E*L*sqrt(p/n) <= c2*L*sqrt(λ/n))
