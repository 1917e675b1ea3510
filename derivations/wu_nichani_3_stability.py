"""Wu and Nichani (2021), Proposition 3.1 and Lemma 3.2: from a stable algorithm to the functions g_i."""

from sympy import Abs, Min, sqrt

from checker import (
    Int,
    NonNeg,
    Object,
    Real,
    assume,
    by,
    calc,
    cite,
    have,
    lemma,
    opaque,
    predicate,
    reals,
    statement,
)

from . import wu_nichani_3_arithmetic as arithmetic
from .probability import at, markov_at_root, mean, norm, tail
from .wu_nichani_3_arithmetic import mix

# A is an algorithm with a distribution and a loss. setting(A, n, L): it gets n i.i.d. points, and 0 <= loss <= L.
setting = predicate("setting")
strongly_stable = predicate("strongly_stable")  # (A, γ, δ), Definition 2.2
weakly_stable = predicate("weakly_stable")  # (A, γ, δ), Definition 2.3

# g is a family g_1, ..., g_n of functions of n independent variables, padded with zeros.
family = predicate("family")  # family(g, n)
means_bounded = predicate("means_bounded")  # means_bounded(g, M): |E[g_i | Z_i]| <= M
means_vanish = predicate("means_vanish")  # means_vanish(g): E[g_i | all but Z_i] = 0
differences = predicate("differences")  # (g, M, γ, δ): g_i has these weak bounded differences but in Z_i

gap = opaque("gap", Object)  # R(A_S) - R_emp(A_S)
biases = opaque("biases", Object)  # the paper's g_i, for an algorithm
total = opaque("total", Object)  # the sum of a family
unstable = opaque("unstable", Object)  # unstable(A, γ) is δ(S): the share of z' that move a loss by over γ
risk_terms = opaque("risk_terms", Object)  # the sum over i of the inserted terms about the risk
loss_terms = opaque("loss_terms", Object)  # and of those about the loss at z_i
change = opaque("change", Object)  # the change in the loss at z' when z' replaces z_1


@lemma("Strong stability is weak stability")
def strong_is_weak(A: Object, γ: NonNeg, δ: Real):
    assume(strongly_stable(A, γ, δ))
    cite("Definitions 2.2 and 2.3", weakly_stable(A, γ, δ))


@lemma("No loss moves by more than L")
def stable_within_range(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real):
    assume(setting(A, n, L), weakly_stable(A, γ, δ))
    cite("Definition 2.3: no loss moves by more than L", weakly_stable(A, Min(γ, L), δ))


@lemma("Proposition 3.1, the expected gap")
def expected_gap(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real):
    assume(setting(A, n, L), weakly_stable(A, γ, δ))
    d = tail(change(A), γ)
    statement(d <= δ, mean(gap(A)) <= mix(γ, L, d))
    cite("Definition 2.3", d <= δ)
    calc(
        mean(gap(A))
        == mean(change(A)) | cite("symmetry of the sample")
        <= mix(γ, L, d) | cite("splitting an expectation on the good event")
    )


@lemma("Proposition 3.1")
def proposition_3_1_printed(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real):
    assume(0 <= δ <= 1, setting(A, n, L), weakly_stable(A, γ, δ))
    expected_gap(A, n, L, γ, δ)
    calc(mean(gap(A)) <= (1 - δ)*γ + δ*L | by(arithmetic.mixture_printed(γ, L, tail(change(A), γ), δ)))


@lemma("Proposition 3.1, with its proof corrected")
def proposition_3_1(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real):
    assume(0 <= δ <= 1, setting(A, n, L), weakly_stable(A, γ, δ))
    stable_within_range(A, n, L, γ, δ)
    expected_gap(A, n, L, Min(γ, L), δ)
    calc(mean(gap(A)) <= (1 - δ)*γ + δ*L | by(arithmetic.mixture_with_minimum(γ, L, tail(change(A), Min(γ, L)), δ)))


# Lemma 3.2(1). It holds at each S where δ(S) is small, which is likely.

def sum_at(A, S):
    return at(total(biases(A)), S)


def share(A, γ, S):
    return Abs(at(unstable(A, γ), S))


@lemma("Lemma 3.2(1), at one training set")
def at_one_set(A: Object, n: Int, L: NonNeg, γ: NonNeg, S: Real):
    assume(n >= 1, setting(A, n, L))
    u, w, x = at(risk_terms(A), S), at(loss_terms(A), S), mix(γ, L, share(A, γ, S))
    cite("linearity of expectation", n*at(gap(A), S) == sum_at(A, S) + u + w)
    cite("splitting the mean over z' on the good event", Abs(u) <= n*x, Abs(w) <= n*x)
    arithmetic.triangle(at(gap(A), S), sum_at(A, S), u, w, x, n)


@lemma("Lemma 3.2(1), δ(S) is seldom large")
def seldom_unstable(A: Object, γ: NonNeg, δ: NonNeg):
    assume(weakly_stable(A, γ, δ))
    cite("Definition 2.3", norm(unstable(A, γ), 1) <= δ)
    markov_at_root(unstable(A, γ), δ)


@lemma("Lemma 3.2(1), δ(S) is seldom above 0")
def seldom_unstable_strong(A: Object, γ: NonNeg, δ: NonNeg):
    assume(strongly_stable(A, γ, δ))
    cite("Definition 2.2", tail(unstable(A, γ), 0) <= δ)


@lemma("Lemma 3.2(1), strong")
def lemma_3_2_1_strong_printed(A: Object, n: Int, L: NonNeg, γ: NonNeg, S: Real):
    assume(n >= 1, setting(A, n, L), share(A, γ, S) == 0)
    at_one_set(A, n, L, γ, S)
    arithmetic.dividing_printed(at(gap(A), S), sum_at(A, S), γ, n)


@lemma("Lemma 3.2(1), strong, corrected")
def lemma_3_2_1_strong(A: Object, n: Int, L: NonNeg, γ: NonNeg, S: Real):
    assume(n >= 1, setting(A, n, L), share(A, γ, S) == 0)
    at_one_set(A, n, L, γ, S)
    arithmetic.dividing(at(gap(A), S), sum_at(A, S), γ, n)


@lemma("Lemma 3.2(1), weak")
def lemma_3_2_1_printed(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real, S: Real):
    assume(n >= 1, 0 <= δ <= 1, setting(A, n, L), share(A, γ, S) <= sqrt(δ))
    at_one_set(A, n, L, γ, S)
    arithmetic.mixture_printed(γ, L, share(A, γ, S), sqrt(δ))
    arithmetic.dividing_printed(at(gap(A), S), sum_at(A, S), mix(γ, L, sqrt(δ)), n)


@lemma("Lemma 3.2(1), weak, corrected")
def lemma_3_2_1(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real, S: Real):
    assume(n >= 1, 0 <= δ <= 1, γ <= L, setting(A, n, L), share(A, γ, S) <= sqrt(δ))
    at_one_set(A, n, L, γ, S)
    arithmetic.mixture(γ, L, share(A, γ, S), sqrt(δ))
    arithmetic.dividing(at(gap(A), S), sum_at(A, S), mix(γ, L, sqrt(δ)), n)


@lemma("Lemma 3.2(2), without the outer expectation")
def lemma_3_2_2(A: Object, n: Int, L: NonNeg, M: Real):
    assume(setting(A, n, L), M >= L)
    statement(family(biases(A), n), means_bounded(biases(A), M), means_vanish(biases(A)))
    have(all(Abs(R - r) <= M for R in reals(0, L) for r in reals(0, L)))
    cite("the definition of g_i", family(biases(A), n))
    cite("monotonicity of expectation", means_bounded(biases(A), M))
    cite("z_i and z have one distribution", means_vanish(biases(A)))


@lemma("Lemma 3.2(3), from the two terms to g_i")
def differences_of_biases(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real, M: Real, x: Real):
    """M bounds every change of g_i, and x each of its two terms if δ(S) <= √δ."""
    assume(0 <= δ <= 1, setting(A, n, L), weakly_stable(A, γ, δ))
    assume(all(
        Abs((R - r) - (Rj - rj)) <= M
        for R in reals(0, L) for r in reals(0, L) for Rj in reals(0, L) for rj in reals(0, L)
    ))
    assume(all(mix(γ, L, d) <= x for d in reals(0, sqrt(δ))))
    cite("Markov's inequality, and splitting the mean over z'", differences(biases(A), M, 2*x, sqrt(δ)))


@lemma("Lemma 3.2(3)")
def lemma_3_2_3_printed(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real):
    assume(0 <= δ <= 1, setting(A, n, L), weakly_stable(A, γ, δ))
    have(all(
        Abs((R - r) - (Rj - rj)) <= L | by(arithmetic.uniform_bound_printed(R, r, Rj, rj, L))
        for R in reals(0, L) for r in reals(0, L) for Rj in reals(0, L) for rj in reals(0, L)
    ))
    x = mix(γ, L, sqrt(δ))
    have(all(mix(γ, L, d) <= x | by(arithmetic.mixture_printed(γ, L, d, sqrt(δ))) for d in reals(0, sqrt(δ))))
    differences_of_biases(A, n, L, γ, δ, L, x)


@lemma("Lemma 3.2(3), corrected")
def lemma_3_2_3(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real):
    assume(0 <= δ <= 1, γ <= L, setting(A, n, L), weakly_stable(A, γ, δ))
    have(all(
        Abs((R - r) - (Rj - rj)) <= 2*L | by(arithmetic.uniform_bound(R, r, Rj, rj, L))
        for R in reals(0, L) for r in reals(0, L) for Rj in reals(0, L) for rj in reals(0, L)
    ))
    x = mix(γ, L, sqrt(δ))
    have(all(mix(γ, L, d) <= x | by(arithmetic.mixture(γ, L, d, sqrt(δ))) for d in reals(0, sqrt(δ))))
    differences_of_biases(A, n, L, γ, δ, 2*L, x)
