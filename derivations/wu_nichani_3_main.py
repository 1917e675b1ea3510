"""Wu and Nichani (2021), Theorem 3.7: as printed, and corrected.

Weak stability is the weaker assumption, so it covers the strong case.
"""

from sympy import Abs, E, Min, log, sqrt

from checker import Int, NonNeg, Object, Real, assume, by, calc, constant, have, lemma, reals, statement

from . import wu_nichani_3_arithmetic as arithmetic
from .probability import at, norm, tail, tail_decreases, union_bound
from .wu_nichani_2_moments import lemma_2_6
from .wu_nichani_3_arithmetic import depth, mix, moment, moment_printed, rate
from .wu_nichani_3_levels import theorem_3_5, theorem_3_5_printed, weaker_differences
from .wu_nichani_3_stability import (
    biases,
    gap,
    lemma_3_2_1,
    lemma_3_2_1_printed,
    lemma_3_2_2,
    lemma_3_2_3,
    lemma_3_2_3_printed,
    seldom_unstable,
    setting,
    share,
    stable_within_range,
    strong_is_weak,
    strongly_stable,
    sum_at,
    total,
    unstable,
    weakly_stable,
)


@lemma("Theorem 3.7, the moment bound")
def moment_bound_printed(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ1: Real, p: Real):
    assume(n >= 1, p >= 2, 0 <= δ1 <= 1, setting(A, n, L), weakly_stable(A, γ, δ1))
    g, quoted = biases(A), 2*(1 - sqrt(δ1))*γ + L*sqrt(δ1)
    lemma_3_2_2(A, n, L, L)
    lemma_3_2_3_printed(A, n, L, γ, δ1)
    weaker_differences(g, L, 2*mix(γ, L, sqrt(δ1)), sqrt(δ1), quoted) | by(arithmetic.quoting_printed(γ, L, δ1))
    calc(
        norm(total(g), p)
        <= moment_printed(γ, L, δ1, p, n)
        | by(theorem_3_5_printed(g, n, L, quoted, sqrt(δ1), p), arithmetic.folding(γ, L, δ1, p, n))
    )


@lemma("Theorem 3.7, the moment bound, corrected")
def moment_bound(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ1: Real, p: Real):
    assume(n >= 1, p >= 2, 0 <= δ1 <= 1, γ <= L, setting(A, n, L), weakly_stable(A, γ, δ1))
    g = biases(A)
    lemma_3_2_2(A, n, L, 2*L)
    lemma_3_2_3(A, n, L, γ, δ1)
    calc(
        norm(total(g), p)
        <= moment(γ, L, δ1, p, n)
        | by(theorem_3_5(g, n, 2*L, 2*mix(γ, L, sqrt(δ1)), sqrt(δ1), p), arithmetic.folding_corrected(γ, L, δ1, p, n))
    )


@lemma("Theorem 3.7, the two events")
def two_events(A: Object, γ: NonNeg, δ1: NonNeg, δ2: Real, B: NonNeg, t: Real):
    """B bounds a moment of the sum of the g_i, and t bounds the gap whenever δ(S) and the sum are both small."""
    assume(0 < δ2 < 1, weakly_stable(A, γ, δ1), norm(total(biases(A)), log(E/δ2)) <= B)
    assume(all(
        Abs(at(gap(A), S)) <= t for S in reals() if share(A, γ, S) <= sqrt(δ1) if Abs(sum_at(A, S)) <= E*B
    ))
    seldom_unstable(A, γ, δ1)
    lemma_2_6(total(biases(A)), B, δ2)
    calc(tail(gap(A), t) <= sqrt(δ1) + δ2 | by(union_bound(unstable(A, γ), sqrt(δ1), total(biases(A)), E*B, gap(A), t)))


@lemma("Theorem 3.7")
def theorem_3_7_printed(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ1: Real, δ2: Real):
    assume(n >= 1, 0 <= δ1 <= 1, 0 < δ2 < 1, setting(A, n, L), weakly_stable(A, γ, δ1))
    c1, c2, p = arithmetic.tail_printed.c1, arithmetic.tail_printed.c2, log(E/δ2)
    main, B = rate(c1, c2, 16, γ, L, δ1, δ2, n), moment_printed(γ, L, δ1, p, n)
    t = main + 2*γ + 2*sqrt(δ1)*L
    statement(tail(gap(A), t) <= sqrt(δ1) + δ2)
    arithmetic.range_of_p_printed(δ2)
    have(all(
        Abs(at(gap(A), S)) <= t | by(
            lemma_3_2_1_printed(A, n, L, γ, δ1, S),
            arithmetic.tail_printed(γ, L, δ1, δ2, n),
            arithmetic.last_line(at(gap(A), S), sum_at(A, S), 1, E*B, main, γ, L, δ1),
        )
        for S in reals() if share(A, γ, S) <= sqrt(δ1) if Abs(sum_at(A, S)) <= E*B
    ))
    two_events(A, γ, δ1, δ2, B, t) | by(moment_bound_printed(A, n, L, γ, δ1, p))


@lemma("Theorem 3.7, corrected, for γ <= L")
def within_range(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ1: Real, δ2: Real):
    assume(n >= 1, 0 <= δ1 <= 1, 0 < δ2 <= 1/E, γ <= L, setting(A, n, L), weakly_stable(A, γ, δ1))
    p = log(E/δ2)
    main, B = rate(1846, 31, 32, γ, L, δ1, δ2, n), moment(γ, L, δ1, p, n)
    t = main + 2*γ + 2*sqrt(δ1)*L
    arithmetic.range_of_p(δ2)
    have(all(
        Abs(at(gap(A), S)) <= t | by(
            lemma_3_2_1(A, n, L, γ, δ1, S),
            arithmetic.tail_of_mean(γ, L, δ1, δ2, n),
            arithmetic.last_line(at(gap(A), S), sum_at(A, S), n, E*B, main, γ, L, δ1),
        )
        for S in reals() if share(A, γ, S) <= sqrt(δ1) if Abs(sum_at(A, S)) <= E*B
    ))
    two_events(A, γ, δ1, δ2, B, t) | by(moment_bound(A, n, L, γ, δ1, p))


@lemma("Theorem 3.7, corrected")
def theorem_3_7(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ1: Real, δ2: Real):
    """c₁ = 1846 and c₂ = 31, with 32 for 16 in the exponent, and δ₂ <= 1/e."""
    assume(n >= 1, 0 <= δ1 <= 1, 0 < δ2 <= 1/E, setting(A, n, L), weakly_stable(A, γ, δ1))
    λ = log(1/δ2)
    t = 1846*(γ + δ1**(1/(32*λ))*L)*log(n)*λ + 31*L*sqrt(λ/n) + 2*γ + 2*sqrt(δ1)*L
    statement(tail(gap(A), t) <= sqrt(δ1) + δ2)
    smaller = rate(1846, 31, 32, Min(γ, L), L, δ1, δ2, n) + 2*Min(γ, L) + 2*sqrt(δ1)*L
    stable_within_range(A, n, L, γ, δ1)
    calc(
        tail(gap(A), t)
        <= tail(gap(A), smaller) | by(tail_decreases(gap(A), smaller, t))
        <= sqrt(δ1) + δ2 | by(within_range(A, n, L, Min(γ, L), δ1, δ2))
    )


@lemma("Theorem 3.7, corrected, under strong stability")
def theorem_3_7_strong(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ1: Real, δ2: Real):
    assume(n >= 1, 0 <= δ1 <= 1, 0 < δ2 <= 1/E, setting(A, n, L), strongly_stable(A, γ, δ1))
    theorem_3_7(A, n, L, γ, δ1, δ2) | by(strong_is_weak(A, γ, δ1))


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
