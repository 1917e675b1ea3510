"""Wu and Nichani (2021), Proposition 3.1 and Lemma 3.2: from a stable algorithm to the functions g_i."""

from sympy import Abs, E, Min, sqrt

from checker import (
    Fn,
    Int,
    NonNeg,
    Object,
    P,
    Random,
    Real,
    assume,
    by,
    calc,
    cite,
    have,
    ints,
    lemma,
    opaque,
    predicate,
    reals,
    statement,
)

from . import wu_nichani_3_arithmetic as arithmetic
from .probability import conditioning, fixed, likely, mean_difference, mix, section, share, small_terms, whole

# A is an algorithm with a distribution and a loss, and S is a training set.
setting = predicate("setting")  # setting(A, n, L): it gets n i.i.d. points, and 0 <= loss <= L
instability = opaque("instability", Object)  # the largest change in a loss, over i and z; S is held fixed, z' is not
worst_case = opaque("worst_case")  # worst_case(A, S): the largest over z' too
gap = opaque("gap")  # gap(A, S) = R(A_S) - R_emp(A_S)
biases = opaque("biases", Object)  # the paper's family g_i, for an algorithm
sum_at = opaque("sum_at")  # sum_at(A, S): their sum at S

# g is a family g_1, ..., g_n of functions of n independent variables, padded with zeros.
family = predicate("family")  # family(g, n)
means_vanish = predicate("means_vanish")  # means_vanish(g): E[g_i | all but Z_i] = 0
lowest, highest = opaque("lowest"), opaque("highest")  # of E[g_i | Z_i], over all i and Z_i
shift = opaque("shift", Object)  # shift(g, i, l): the largest change in g_i^l when z' replaces a Z_j with j != i


def training_set(A):
    return fixed(instability(A))


def strongly_stable(A, γ, δ):
    """Definition 2.2."""
    return P(worst_case(A, training_set(A)) > γ) <= δ


def weakly_stable(A, γ, δ):
    """Definition 2.3."""
    return P(whole(instability(A)) > γ) <= δ


def means_bounded(g, M):
    return -M <= lowest(g) and highest(g) <= M


def differences(W, M, γ, δ):
    """Weak bounded differences, for a function whose largest change is W."""
    return whole(W) <= M and P(whole(W) > γ) <= δ


@lemma("Strong stability is weak stability")
def strong_is_weak(A: Object, γ: NonNeg, δ: Real):
    assume(strongly_stable(A, γ, δ))
    cite("conditioning on S", whole(instability(A)) <= worst_case(A, training_set(A)))
    calc(P(whole(instability(A)) > γ) <= P(worst_case(A, training_set(A)) > γ) <= δ)


@lemma("No loss moves by more than L")
def within_range_of_loss(A: Object, n: Int, L: NonNeg):
    assume(setting(A, n, L))
    cite("the setting: the loss lies in [0, L]", whole(instability(A)) <= L)


@lemma("γ may be taken to be at most L")
def stable_within_range(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real):
    assume(setting(A, n, L), weakly_stable(A, γ, δ))
    within_range_of_loss(A, n, L)
    calc(P(whole(instability(A)) > Min(γ, L)) <= P(whole(instability(A)) > γ) <= δ)


# Proposition 3.1

change = opaque("change", Random)  # change(A, i): of the loss at z'_i, when z'_i replaces z_i
instability_at = opaque("instability_at", Random)  # instability_at(A, i): the instability for z' = z'_i


@lemma("Proposition 3.1, the expected gap")
def expected_gap(A: Object, n: Int, L: NonNeg, γ: NonNeg):
    assume(n >= 1, setting(A, n, L))
    d = P(whole(instability(A)) > γ)
    copies = cite(
        "symmetry of the sample",
        all(Abs(change(A, i)) <= instability_at(A, i) <= L for i in ints(1, n)),
        all(P(instability_at(A, i) > γ) == d for i in ints(1, n)),
    )
    have(all(
        E[change(A, i)] <= mix(γ, L, d) | by(copies(i), mean_difference(change(A, i), instability_at(A, i), γ, L))
        for i in ints(1, n)
    ))
    calc(
        E[gap(A, training_set(A))]
        == E[sum(change(A, i) for i in ints(1, n))/n] | cite("symmetry of the sample")
        == sum(E[change(A, i)] for i in ints(1, n))/n
        <= mix(γ, L, d)
    )


@lemma("Proposition 3.1")
def proposition_3_1_printed(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real):
    assume(n >= 1, 0 <= δ <= 1, setting(A, n, L), weakly_stable(A, γ, δ))
    d = P(whole(instability(A)) > γ)
    calc(
        E[gap(A, training_set(A))]
        <= mix(γ, L, d) | by(expected_gap(A, n, L, γ))
        <= (1 - δ)*γ + δ*L | by(arithmetic.mixture_printed(γ, L, d, δ))
    )


@lemma("Proposition 3.1, with its proof corrected")
def proposition_3_1(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real):
    assume(n >= 1, 0 <= δ <= 1, setting(A, n, L), weakly_stable(A, γ, δ))
    d = P(whole(instability(A)) > Min(γ, L))
    calc(
        E[gap(A, training_set(A))]
        <= mix(Min(γ, L), L, d) | by(expected_gap(A, n, L, Min(γ, L)))
        <= (1 - δ)*γ + δ*L | by(stable_within_range(A, n, L, γ, δ), arithmetic.mixture_with_minimum(γ, L, d, δ))
    )


# Lemma 3.2(1). It holds at each S where δ(S) is small, which `seldom_large` shows to be likely.

risk, loss = opaque("risk"), opaque("loss")  # risk(A, S) = R(A_S), and loss(A, S, i) is the loss of A_S at z_i
new_risk, new_loss = opaque("new_risk", Random), opaque("new_loss", Random)  # the same when z' replaces z_i


def δ_at(A, γ, S):
    return share(instability(A), γ, S)


def risk_term(A, S, i):
    return risk(A, S) - new_risk(A, S, i)


def loss_term(A, S, i):
    return new_loss(A, S, i) - loss(A, S, i)


def inserted(term, A, n, S):
    return sum(E[term(A, S, i)] for i in ints(1, n))


@lemma("Lemma 3.2(1), inserting the terms")
def inserting(A: Object, n: Int, L: NonNeg, S: Real):
    assume(n >= 1, setting(A, n, L))
    cite(
        "conditioning on S",
        n*gap(A, S) == sum(risk(A, S) - loss(A, S, i) for i in ints(1, n)),
        sum_at(A, S) == sum(E[new_risk(A, S, i) - new_loss(A, S, i)] for i in ints(1, n)),
    )
    calc(n*gap(A, S) == sum_at(A, S) + inserted(risk_term, A, n, S) + inserted(loss_term, A, n, S))


@lemma("Lemma 3.2(1), averaging over z'")
def small_means(X: Fn[Random], D: Random, n: Int, γ: Real, L: Real):
    assume(n >= 1, D <= L)
    each = assume(all(Abs(X(i)) <= D for i in ints(1, n)))
    x = mix(γ, L, P(D > γ))
    have(all(Abs(E[X(i)]) <= x | by(each(i), mean_difference(X(i), D, γ, L)) for i in ints(1, n)))
    small_terms(lambda i: E[X(i)], n, x)


@lemma("Lemma 3.2(1), at one training set")
def at_one_set(A: Object, n: Int, L: NonNeg, γ: NonNeg, S: Real):
    assume(n >= 1, setting(A, n, L))
    D, u, w = section(instability(A), S), inserted(risk_term, A, n, S), inserted(loss_term, A, n, S)
    conditioning(instability(A), γ, L, S) | by(within_range_of_loss(A, n, L))
    cite("conditioning on S", all(Abs(risk_term(A, S, i)) <= D for i in ints(1, n)))
    cite("conditioning on S", all(Abs(loss_term(A, S, i)) <= D for i in ints(1, n)))
    small_means(lambda i: risk_term(A, S, i), D, n, γ, L)
    small_means(lambda i: loss_term(A, S, i), D, n, γ, L)
    arithmetic.triangle(gap(A, S), sum_at(A, S), u, w, mix(γ, L, δ_at(A, γ, S)), n) | by(inserting(A, n, L, S))


@lemma("Lemma 3.2(1), δ(S) is 0 at a good S")
def good_set(A: Object, n: Int, L: NonNeg, γ: NonNeg, S: Real):
    assume(setting(A, n, L), worst_case(A, S) <= γ)
    conditioning(instability(A), γ, L, S) | by(within_range_of_loss(A, n, L))
    cite("conditioning on S", section(instability(A), S) <= worst_case(A, S))
    calc(δ_at(A, γ, S) == P(section(instability(A), S) > γ) == 0)


@lemma("Lemma 3.2(1), strong")
def lemma_3_2_1_strong_printed(A: Object, n: Int, L: NonNeg, γ: NonNeg, S: Real):
    assume(n >= 1, setting(A, n, L), worst_case(A, S) <= γ)
    arithmetic.dividing_printed(gap(A, S), sum_at(A, S), γ, n) | by(good_set(A, n, L, γ, S), at_one_set(A, n, L, γ, S))


@lemma("Lemma 3.2(1), strong, corrected")
def lemma_3_2_1_strong(A: Object, n: Int, L: NonNeg, γ: NonNeg, S: Real):
    assume(n >= 1, setting(A, n, L), worst_case(A, S) <= γ)
    arithmetic.dividing(gap(A, S), sum_at(A, S), γ, n) | by(good_set(A, n, L, γ, S), at_one_set(A, n, L, γ, S))


@lemma("Lemma 3.2(1), weak")
def lemma_3_2_1_printed(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real, S: Real):
    assume(n >= 1, 0 <= δ <= 1, setting(A, n, L), δ_at(A, γ, S) <= sqrt(δ))
    at_one_set(A, n, L, γ, S)
    arithmetic.mixture_printed(γ, L, δ_at(A, γ, S), sqrt(δ))
    arithmetic.dividing_printed(gap(A, S), sum_at(A, S), mix(γ, L, sqrt(δ)), n)


@lemma("Lemma 3.2(1), weak, corrected")
def lemma_3_2_1(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real, S: Real):
    assume(n >= 1, 0 <= δ <= 1, γ <= L, setting(A, n, L), δ_at(A, γ, S) <= sqrt(δ))
    at_one_set(A, n, L, γ, S)
    arithmetic.mixture(γ, L, δ_at(A, γ, S), sqrt(δ))
    arithmetic.dividing(gap(A, S), sum_at(A, S), mix(γ, L, sqrt(δ)), n)


@lemma("Lemma 3.2(2), without the outer expectation")
def lemma_3_2_2(A: Object, n: Int, L: NonNeg, M: Real):
    assume(setting(A, n, L), M >= L)
    statement(family(biases(A), n), means_bounded(biases(A), M), means_vanish(biases(A)))
    have(all(Abs(R - r) <= L for R in reals(0, L) for r in reals(0, L)))
    cite("the setting: each g_i is a function of the n points", family(biases(A), n))
    cite("conditioning keeps the bounds on g_i", means_bounded(biases(A), L))
    cite("symmetry between z_i and z", means_vanish(biases(A)))


# Lemma 3.2(3). T is S with the z'_j that replaces z_j, for the j at which g_i changes most. It is held fixed.

later = opaque("later", Object)  # later(A, i): the instability of S with z' at i, under z'_j
bias_shift = opaque("bias_shift")  # bias_shift(A, i, T): the size of the change in g_i
R, r = opaque("R", Random), opaque("r", Random)  # (A, i, T): the risk and the loss at z_i, with z' at i
Rj, rj = opaque("Rj", Random), opaque("rj", Random)  # and with z'_j at j too


def within(x, L):
    return 0 <= x <= L


@lemma("Lemma 3.2(3), at one T")
def bias_change(A: Object, n: Int, L: NonNeg, γ: NonNeg, M: Real, i: Int, T: Real):
    assume(setting(A, n, L), whole(later(A, i)) <= L)
    uniform = assume(all(
        Abs((R - r) - (Rj - rj)) <= M
        for R in reals(0, L) for r in reals(0, L) for Rj in reals(0, L) for rj in reals(0, L)
    ))
    D, x = section(later(A, i), T), mix(γ, L, share(later(A, i), γ, T))
    a, b, aj, bj = R(A, i, T), r(A, i, T), Rj(A, i, T), rj(A, i, T)
    statement(bias_shift(A, i, T) <= M, bias_shift(A, i, T) <= 2*x)
    conditioning(later(A, i), γ, L, T)
    mean = cite("conditioning on T", bias_shift(A, i, T) == Abs(E[(a - b) - (aj - bj)]))
    close = cite("conditioning on T", Abs(a - aj) <= D, Abs(b - bj) <= D)
    cite("the setting: the loss lies in [0, L]", within(a, L), within(b, L), within(aj, L), within(bj, L))
    have(bias_shift(A, i, T) <= M | by(mean, uniform(a, b, aj, bj)))
    calc(
        bias_shift(A, i, T)
        <= Abs(E[a - aj]) + Abs(E[b - bj]) | by(mean)
        <= 2*x | by(close, mean_difference(a - aj, D, γ, L), mean_difference(b - bj, D, γ, L))
    )


@lemma("Lemma 3.2(3), from the two terms to g_i")
def differences_of_bias(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: NonNeg, M: Real, x: Real, i: Int):
    """M bounds every change of g_i, and x each of its two terms if δ(T) <= √δ."""
    assume(setting(A, n, L), weakly_stable(A, γ, δ))
    assume(all(
        Abs((R - r) - (Rj - rj)) <= M
        for R in reals(0, L) for r in reals(0, L) for Rj in reals(0, L) for rj in reals(0, L)
    ))
    raised = assume(all(mix(γ, L, d) <= x for d in reals(0, sqrt(δ))))
    W = later(A, i)
    statement(differences(shift(biases(A), i, 0), M, 2*x, sqrt(δ)))
    cite("symmetry between z_i and z'", whole(W) <= L, P(whole(W) > γ) <= P(whole(instability(A)) > γ))
    cite("conditioning on T", whole(shift(biases(A), i, 0)) == bias_shift(A, i, fixed(W)))
    always = have(all(bias_shift(A, i, T) <= M | by(bias_change(A, n, L, γ, M, i, T)) for T in reals()))
    have(all(
        bias_shift(A, i, T) <= 2*x | by(bias_change(A, n, L, γ, M, i, T), raised(share(W, γ, T)))
        for T in reals() if share(W, γ, T) <= sqrt(δ)
    ))
    always(fixed(W))
    likely(W, lambda T: bias_shift(A, i, T), γ, δ, 2*x)


@lemma("Lemma 3.2(3)")
def lemma_3_2_3_printed(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real, i: Int):
    assume(0 <= δ <= 1, setting(A, n, L), weakly_stable(A, γ, δ))
    have(all(
        Abs((R - r) - (Rj - rj)) <= L | by(arithmetic.uniform_bound_printed(R, r, Rj, rj, L))
        for R in reals(0, L) for r in reals(0, L) for Rj in reals(0, L) for rj in reals(0, L)
    ))
    x = mix(γ, L, sqrt(δ))
    have(all(mix(γ, L, d) <= x | by(arithmetic.mixture_printed(γ, L, d, sqrt(δ))) for d in reals(0, sqrt(δ))))
    differences_of_bias(A, n, L, γ, δ, L, x, i)


@lemma("Lemma 3.2(3), corrected")
def lemma_3_2_3(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real, i: Int):
    assume(0 <= δ <= 1, γ <= L, setting(A, n, L), weakly_stable(A, γ, δ))
    have(all(
        Abs((R - r) - (Rj - rj)) <= 2*L | by(arithmetic.uniform_bound(R, r, Rj, rj, L))
        for R in reals(0, L) for r in reals(0, L) for Rj in reals(0, L) for rj in reals(0, L)
    ))
    x = mix(γ, L, sqrt(δ))
    have(all(mix(γ, L, d) <= x | by(arithmetic.mixture(γ, L, d, sqrt(δ))) for d in reals(0, sqrt(δ))))
    differences_of_bias(A, n, L, γ, δ, 2*L, x, i)
