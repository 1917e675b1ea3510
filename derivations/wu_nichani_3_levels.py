"""Wu and Nichani (2021), Lemmas 3.3 and 3.4 and Theorem 3.5: the moments of a sum, level by level."""

from sympy import Abs, log, sqrt

from checker import (
    Int,
    Nat,
    NonNeg,
    Object,
    Real,
    assume,
    by,
    calc,
    cite,
    erratum,
    have,
    ints,
    lemma,
    opaque,
    reals,
    statement,
)

from . import wu_nichani_3_arithmetic as arithmetic
from .probability import at, markov_at_root, norm, tail
from .wu_nichani_2_moments import (
    bounded,
    bounded_differences,
    centred,
    lemma_2_7_weak,
    lemma_2_7_weak_printed,
    weak_bd,
    worst,
)
from .wu_nichani_3_arithmetic import depth, good, mix, scale
from .wu_nichani_3_stability import differences, family, means_bounded, means_vanish, total

level = opaque("level", Object)  # level(g, l): the family of the g_i^l
increment = opaque("increment", Object)  # increment(g, i, l) = g_i^l - g_i^(l+1)
given = opaque("given", Object)  # given(g, i, l, R): g_i^l at R, a function of the 2**l variables left
bad_given = opaque("bad_given", Object)  # bad_given(g, i, l, γ) is δ(R)
block = opaque("block", Object)  # block(g, l, j): the sum of the increments over the j-th set of level l
layer = opaque("layer", Object)  # layer(g, l): the sum of the increments over all i
means = opaque("means", Object)  # the sum of the E[g_i | Z_i]


@lemma("Weaker bounded differences")
def weaker_differences(g: Object, M: Real, γ: Real, δ: Real, larger: Real):
    assume(differences(g, M, γ, δ), γ <= larger)
    cite("Definition 2.4 is monotone in γ", differences(g, M, larger, δ))


# Lemma 3.3

@lemma("Lemma 3.3, conditioning")
def conditioning(g: Object, l: Nat, M: NonNeg, γ: NonNeg, δ: Real):
    assume(0 <= δ <= 1, differences(g, M, γ, δ))
    d = worst(γ, M, sqrt(δ))
    statement(d <= sqrt(δ), differences(level(g, l), M, mix(γ, M, d), sqrt(δ)))
    cite("the worst δ(T) on the good event", d <= sqrt(δ))
    cite("Jensen's and Markov's inequalities, given T", differences(level(g, l), M, mix(γ, M, d), sqrt(δ)))


@lemma("Lemma 3.3")
def lemma_3_3_printed(g: Object, l: Nat, M: NonNeg, γ: NonNeg, δ: Real):
    assume(0 <= δ <= 1, differences(g, M, γ, δ))
    d = worst(γ, M, sqrt(δ))
    conditioning(g, l, M, γ, δ)
    arithmetic.mixture_printed(γ, M, d, sqrt(δ))
    weaker_differences(level(g, l), M, mix(γ, M, d), sqrt(δ), mix(γ, M, sqrt(δ)))


@lemma("Lemma 3.3, for γ <= M")
def lemma_3_3(g: Object, l: Nat, M: NonNeg, γ: NonNeg, δ: Real):
    assume(0 <= δ <= 1, γ <= M, differences(g, M, γ, δ))
    d = worst(γ, M, sqrt(δ))
    conditioning(g, l, M, γ, δ)
    arithmetic.mixture(γ, M, d, sqrt(δ))
    weaker_differences(level(g, l), M, mix(γ, M, d), sqrt(δ), mix(γ, M, sqrt(δ)))


# Lemma 3.4

def δ_at(g, i, l, γ, R):
    return Abs(at(bad_given(g, i, l, γ), R))


def moment_at(g, i, l, R, p):
    """The p-norm of the increment, given R."""
    return norm(centred(given(g, i, l, R)), p)


@lemma("Lemma 3.4, the differences given R")
def differences_given(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real, R: Real):
    assume(differences(level(g, l), M, γ, δ))
    d = δ_at(g, i, l, γ, R)
    cite("the definition of δ(R)", d <= 1, weak_bd(given(g, i, l, R), 2**l, M, γ, d))


@lemma("Lemma 3.4, δ(R) is seldom large")
def seldom_bad(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: NonNeg):
    assume(differences(level(g, l), M, γ, δ))
    cite("the tower property", norm(bad_given(g, i, l, γ), 1) <= δ)
    markov_at_root(bad_given(g, i, l, γ), δ)


@lemma("Lemma 3.4, integrating over R")
def integrating(g: Object, i: Int, l: Nat, γ: NonNeg, t: NonNeg, p: Real, G: NonNeg, B: NonNeg):
    assume(p >= 1)
    assume(all(moment_at(g, i, l, R, p) <= G for R in reals() if δ_at(g, i, l, γ, R) <= t))
    assume(all(moment_at(g, i, l, R, p) <= B for R in reals()))
    bad = tail(bad_given(g, i, l, γ), t)
    cite("splitting the mean over R on the good event", norm(increment(g, i, l), p)**p <= (1 - bad)*G**p + bad*B**p)


@lemma("Lemma 3.4, |g_i| <= M")
def boundedness_printed(g: Object, i: Int, l: Nat, M: NonNeg, R: Real):
    have(bounded(given(g, i, l, R), M) | erratum("Lemma 2.7 and the naive bound ask for |g_i| <= M; nothing gives it"))


@lemma("Lemma 3.4, the moment given R")
def lemma_3_4_given_printed(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real, p: Real, R: Real):
    assume(p >= 2, differences(level(g, l), M, γ, δ))
    d = δ_at(g, i, l, γ, R)
    statement(moment_at(g, i, l, R, p) <= 2*sqrt(p*2**l)*(γ + 2*d**(1/(4*(p-1)))*M))
    differences_given(g, i, l, M, γ, δ, R)
    boundedness_printed(g, i, l, M, R)
    lemma_2_7_weak_printed(given(g, i, l, R), 2**l, M, γ, d, p)


@lemma("Lemma 3.4, the moment given R, corrected")
def lemma_3_4_given(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real, p: Real, R: Real):
    assume(p >= 2, γ <= M, differences(level(g, l), M, γ, δ))
    d = δ_at(g, i, l, γ, R)
    statement(moment_at(g, i, l, R, p) <= 2*sqrt(p*2**l)*(γ + 2*d**(1/(4*(p-1)))*M))
    differences_given(g, i, l, M, γ, δ, R)
    lemma_2_7_weak(given(g, i, l, R), 2**l, M, γ, d, p)


@lemma("Lemma 3.4, the naive bound")
def naive_printed(g: Object, i: Int, l: Nat, M: NonNeg, p: Real, R: Real):
    assume(p >= 2)
    boundedness_printed(g, i, l, M, R)
    calc(moment_at(g, i, l, R, p) <= 2*M | cite("Minkowski's inequality, for a bounded function") <= scale(p, l)*M)


@lemma("Lemma 3.4, the naive bound, from bounded differences")
def naive(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real, p: Real, R: Real):
    assume(p >= 2, differences(level(g, l), M, γ, δ))
    differences_given(g, i, l, M, γ, δ, R)
    bounded_differences(given(g, i, l, R), 2**l, M, γ, δ_at(g, i, l, γ, R), p)


@lemma("Lemma 3.4")
def lemma_3_4_printed(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(p >= 2, 0 <= δ <= 1, differences(level(g, l), M, γ, δ))
    statement(norm(increment(g, i, l), p) <= 2*sqrt(p*2**l)*(γ + 3*δ**(1/(8*(p-1)))*M))
    G, B = scale(p, l)*good(γ, M, δ, p), scale(p, l)*M
    have(all(
        moment_at(g, i, l, R, p) <= G
        | by(lemma_3_4_given_printed(g, i, l, M, γ, δ, p, R))
        | by(arithmetic.on_good_event(γ, M, δ, δ_at(g, i, l, γ, R), p, l))
        for R in reals() if δ_at(g, i, l, γ, R) <= sqrt(δ)
    ))
    have(all(moment_at(g, i, l, R, p) <= B | by(naive_printed(g, i, l, M, p, R)) for R in reals()))
    seldom_bad(g, i, l, M, γ, δ)
    integrating(g, i, l, γ, sqrt(δ), p, G, B)
    arithmetic.averaging_printed(γ, M, δ, tail(bad_given(g, i, l, γ), sqrt(δ)), p, l)
    arithmetic.pth_root(norm(increment(g, i, l), p), 1 - sqrt(δ), γ, M, δ, p, l)


@lemma("Lemma 3.4, corrected")
def lemma_3_4(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    """The printed bound, for p >= 2 and γ <= M."""
    assume(p >= 2, 0 <= δ <= 1, γ <= M, differences(level(g, l), M, γ, δ))
    statement(norm(increment(g, i, l), p) <= 2*sqrt(p*2**l)*(γ + 3*δ**(1/(8*(p-1)))*M))
    G, B = scale(p, l)*good(γ, M, δ, p), scale(p, l)*M
    have(all(
        moment_at(g, i, l, R, p) <= G
        | by(lemma_3_4_given(g, i, l, M, γ, δ, p, R))
        | by(arithmetic.on_good_event(γ, M, δ, δ_at(g, i, l, γ, R), p, l))
        for R in reals() if δ_at(g, i, l, γ, R) <= sqrt(δ)
    ))
    have(all(moment_at(g, i, l, R, p) <= B | by(naive(g, i, l, M, γ, δ, p, R)) for R in reals()))
    seldom_bad(g, i, l, M, γ, δ)
    integrating(g, i, l, γ, sqrt(δ), p, G, B)
    arithmetic.averaging(γ, M, δ, tail(bad_given(g, i, l, γ), sqrt(δ)), p, l)
    arithmetic.pth_root(norm(increment(g, i, l), p), 1, γ, M, δ, p, l)


# Theorem 3.5

def increments_within(g, i, l, p, X):
    return norm(increment(g, i, l), p) <= scale(p, l)*X


@lemma("The Marcinkiewicz-Zygmund inequality")
def marcinkiewicz_zygmund(g: Object, l: Nat, j: Int, p: Real, D: NonNeg):
    assume(p >= 2, means_vanish(g), all(norm(increment(g, i, l), p) <= D for i in ints(1)))
    cite("the Marcinkiewicz-Zygmund inequality", norm(block(g, l, j), p) <= 3*sqrt(2*p*2**l)*(1/2**l*2**l*D**p)**(1/p))


@lemma("Minkowski's inequality over the blocks of a level")
def over_blocks(g: Object, n: Int, k: Nat, l: Nat, p: Real, D: Real):
    assume(p >= 1, l < k, n <= 2**k, family(g, n), all(norm(block(g, l, j), p) <= D for j in ints(1)))
    cite("Minkowski's inequality", norm(layer(g, l), p) <= 2**(k-l)*D)


@lemma("Minkowski's inequality over the telescoping sum")
def over_levels(g: Object, n: Int, k: Nat, p: Real, D: Real):
    assume(p >= 1, n <= 2**k, family(g, n), all(norm(layer(g, l), p) <= D for l in ints(0, k-1)))
    cite("telescoping, and Minkowski's inequality", norm(total(g), p) <= norm(means(g), p) + k*D)


@lemma("Theorem 3.5, the conditional means")
def first_term(g: Object, n: Int, M: NonNeg, p: Real):
    assume(n >= 1, p >= 2, family(g, n), means_bounded(g, M), means_vanish(g))
    cite("each E[g_i | Z_i] depends on one variable", weak_bd(means(g), n, 2*M, 2*M, 0))
    calc(
        norm(means(g), p)
        == norm(centred(means(g)), p) | cite("the tower property")
        <= 2*sqrt(p*n)*(2*M) | by(bounded_differences(means(g), n, 2*M, 2*M, 0, p))
        == 4*sqrt(p*n)*M
    )


@lemma("Theorem 3.5, one level")
def one_level(g: Object, n: Int, k: Nat, l: Nat, p: Real, X: NonNeg):
    assume(p >= 2, l < k, n <= 2**k, family(g, n), means_vanish(g))
    assume(all(increments_within(g, i, l, p, X) for i in ints(1)))
    D = 6*sqrt(2)*p*2**l*X
    have(all(
        norm(block(g, l, j), p) <= D
        | by(marcinkiewicz_zygmund(g, l, j, p, scale(p, l)*X), arithmetic.one_block(X, p, l))
        for j in ints(1)
    ))
    calc(norm(layer(g, l), p) <= 2**(k-l)*D | by(over_blocks(g, n, k, l, p, D)) == 6*sqrt(2)*p*2**k*X)


@lemma("Theorem 3.5, all levels")
def all_levels(g: Object, n: Int, M: NonNeg, p: Real, X: NonNeg):
    assume(n >= 1, p >= 2, family(g, n), means_bounded(g, M), means_vanish(g))
    assume(all(increments_within(g, i, l, p, X) for l in ints(0) for i in ints(1)))
    k = depth(n)
    D = 6*sqrt(2)*p*2**k*X
    arithmetic.padding(n)
    have(all(norm(layer(g, l), p) <= D | by(one_level(g, n, k, l, p, X)) for l in ints(0, k-1)))
    calc(
        norm(total(g), p)
        <= norm(means(g), p) + k*D | by(over_levels(g, n, k, p, D))
        <= k*D + 4*sqrt(p*n)*M | by(first_term(g, n, M, p))
    )


@lemma("Theorem 3.5, one increment")
def one_increment_printed(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(p >= 2, 0 <= δ <= 1, differences(g, M, γ, δ))
    lemma_3_3_printed(g, l, M, γ, δ)
    calc(
        norm(increment(g, i, l), p)
        <= scale(p, l)*arithmetic.delivered(γ, M, δ, p)
        | by(lemma_3_4_printed(g, i, l, M, mix(γ, M, sqrt(δ)), sqrt(δ), p))
        <= scale(p, l)*(γ + 3*δ**(1/(8*(p-1)))*M) | by(arithmetic.invoking_printed(γ, M, δ, p))
    )


@lemma("Theorem 3.5, one increment, corrected")
def one_increment(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(p >= 2, 0 <= δ <= 1, γ <= M, differences(g, M, γ, δ))
    lemma_3_3(g, l, M, γ, δ)
    calc(
        norm(increment(g, i, l), p)
        <= scale(p, l)*arithmetic.delivered(γ, M, δ, p) | by(lemma_3_4(g, i, l, M, mix(γ, M, sqrt(δ)), sqrt(δ), p))
        <= scale(p, l)*(γ + 4*δ**(1/(16*(p-1)))*M) | by(arithmetic.invoking(γ, M, δ, p))
    )


@lemma("Theorem 3.5")
def theorem_3_5_printed(g: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(n >= 1, p >= 2, 0 <= δ <= 1, family(g, n), means_bounded(g, M), means_vanish(g), differences(g, M, γ, δ))
    X = γ + 3*δ**(1/(8*(p-1)))*M
    statement(norm(total(g), p) <= 12*sqrt(2)*p*n*X*log(n) + 4*sqrt(p*n)*M)
    have(all(
        increments_within(g, i, l, p, X) | by(one_increment_printed(g, i, l, M, γ, δ, p))
        for l in ints(0) for i in ints(1)
    ))
    arithmetic.levels_printed(X, p, n)
    all_levels(g, n, M, p, X)


@lemma("Theorem 3.5, corrected")
def theorem_3_5(g: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(n >= 1, p >= 2, 0 <= δ <= 1, γ <= M)
    assume(family(g, n), means_bounded(g, M), means_vanish(g), differences(g, M, γ, δ))
    X = γ + 4*δ**(1/(16*(p-1)))*M
    statement(norm(total(g), p) <= 12*sqrt(2)*p*n*X*depth(n) + 4*sqrt(p*n)*M)
    have(all(
        increments_within(g, i, l, p, X) | by(one_increment(g, i, l, M, γ, δ, p)) for l in ints(0) for i in ints(1)
    ))
    arithmetic.levels(X, p, n)
    all_levels(g, n, M, p, X)
