"""Wu and Nichani (2021), Proposition 3.1 and Lemma 3.2: from a stable algorithm to the functions g_i."""

from sympy import Abs, E, Min, sqrt

from checker import (
    Fn,
    Ind,
    Int,
    NonNeg,
    Object,
    P,
    Random,
    Real,
    assume,
    by,
    calc,
    cases,
    have,
    independent,
    ints,
    joint,
    known,
    lemma,
    opaque,
    reals,
    same_law,
    statement,
)

from . import wu_nichani_3_arithmetic as arithmetic
from .probability import (
    averaged,
    capped,
    differences,
    equal_means,
    frozen,
    likely,
    mean_difference,
    mean_difference_given,
    mean_within,
    mix,
    proper,
    share,
    small_terms,
    whole_mean,
)
from .wu_nichani_2_moments import good_set
from .wu_nichani_3_levels import family, level, moved, others, padding, shift, total, variable

# A is an algorithm with a distribution and a loss. Real numbers name the points and the training sets.
point = opaque("point", Random)  # point(A, i) = z_i
again, test = opaque("again", Random), opaque("test", Random)  # z' and z
loss = opaque("loss")  # loss(A, S, z): of the hypothesis that A learns from S
instability = opaque("instability", Random)  # the largest change in a loss, over i and z, when z' replaces z_i
biases = opaque("biases", Object)  # the family of the g_i


def S(A, n):
    return joint(point(A, j) for j in ints(1, n))


def replaced(A, n, i):
    return joint(again(A) if j == i else point(A, j) for j in ints(1, n))


def drawn(A, n):
    """The points and z' are independent, with one law."""
    return (
        independent(point(A, j) for j in ints(1, n))
        and independent(S(A, n), again(A))
        and all(same_law(point(A, j), again(A)) for j in ints(1, n))
    )


def bounded_loss(A, L):
    return all(0 <= loss(A, s, z) <= L for s in reals() for z in reals())


def changes(A, n):
    return all(
        Abs(loss(A, S(A, n), z) - loss(A, replaced(A, n, i), z)) <= instability(A) for i in ints(1, n) for z in reals()
    )


def setting(A, n, L):
    fresh = independent(joint(S(A, n), again(A)), test(A)) and same_law(again(A), test(A))
    return drawn(A, n) and fresh and bounded_loss(A, L) and changes(A, n) and instability(A) <= L


def gap(A, n, z):
    """R(A_S) - R_emp(A_S), where z is a fresh point."""
    return sum(E[loss(A, S(A, n), z) | S(A, n)] - loss(A, S(A, n), point(A, i)) for i in ints(1, n))/n


def bias(A, n, i):
    """g_i."""
    return E[loss(A, replaced(A, n, i), test(A)) - loss(A, replaced(A, n, i), point(A, i)) | S(A, n)]


def all_biases(A, n):
    return sum(bias(A, n, i) for i in ints(1, n))


def weakly_stable(A, γ, δ):
    """Definition 2.3."""
    return P(instability(A) > γ) <= δ


def strongly_stable(A, n, D, γ, δ):
    """Definition 2.2. D is the largest change over z' too."""
    return known(D, S(A, n)) and instability(A) <= D and P(D > γ) <= δ


@lemma("Strong stability is weak stability")
def strong_is_weak(A: Object, n: Int, D: Random, γ: NonNeg, δ: Real):
    assume(strongly_stable(A, n, D, γ, δ))
    calc(P(instability(A) > γ) <= P(D > γ) <= δ)


@lemma("γ may be taken to be at most L")
def stable_within_range(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real):
    assume(setting(A, n, L), weakly_stable(A, γ, δ))
    capped(instability(A), L, γ, δ)


@lemma("The change in one loss")
def one_change(A: Object, n: Int, i: Int, z: Random):
    assume(1 <= i <= n, changes(A, n))
    have(Abs(loss(A, S(A, n), z) - loss(A, replaced(A, n, i), z)) <= instability(A))


# Proposition 3.1

@lemma("Proposition 3.1, symmetry")
def exchanged(A: Object, n: Int, i: Int):
    assume(1 <= i <= n, drawn(A, n))
    calc(E[loss(A, S(A, n), point(A, i))] == E[loss(A, replaced(A, n, i), again(A))])


@lemma("Proposition 3.1, one term")
def one_term(risk: Random, own: Random, other: Random, S: Random, D: Random, γ: Real, L: Real):
    assume(E[own] == E[other], Abs(risk - other) <= D, D <= L)
    calc(E[E[risk | S] - own] == E[risk - other] <= mix(γ, L, P(D > γ)) | by(mean_difference(risk - other, D, γ, L)))


@lemma("The mean of an average")
def mean_of_average(X: Fn[Random], n: Int, x: Real):
    assume(n >= 1, all(E[X(i)] <= x for i in ints(1, n)))
    calc(E[sum(X(i) for i in ints(1, n))/n] == sum(E[X(i)] for i in ints(1, n))/n <= x)


@lemma("Proposition 3.1, the expected gap")
def expected_gap(A: Object, n: Int, L: NonNeg, γ: NonNeg):
    assume(n >= 1, setting(A, n, L))
    risk, x = loss(A, S(A, n), again(A)), mix(γ, L, P(instability(A) > γ))
    def own(i): return loss(A, S(A, n), point(A, i))
    have(all(
        E[E[risk | S(A, n)] - own(i)] <= x | by(
            exchanged(A, n, i),
            one_change(A, n, i, again(A)),
            one_term(risk, own(i), loss(A, replaced(A, n, i), again(A)), S(A, n), instability(A), γ, L),
        )
        for i in ints(1, n)
    ))
    mean_of_average(lambda i: E[risk | S(A, n)] - own(i), n, x)


@lemma("Proposition 3.1")
def proposition_3_1(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real):
    assume(n >= 1, 0 <= δ <= 1, setting(A, n, L), weakly_stable(A, γ, δ))
    d = P(instability(A) > Min(γ, L))
    calc(
        E[gap(A, n, again(A))]
        <= mix(Min(γ, L), L, d) | by(expected_gap(A, n, L, Min(γ, L)))
        <= (1 - δ)*γ + δ*L | by(stable_within_range(A, n, L, γ, δ), arithmetic.mixture_with_minimum(γ, L, d, δ))
    )


# Lemma 3.2(1)

@lemma("Lemma 3.2(1), inserting the terms")
def inserting(R: Random, r: Random, Ri: Random, ri: Random, S: Random, D: Random, γ: Real, L: Real):
    """R and r are the losses at z and at z_i; Ri and ri are the same after replacing z_i."""
    assume(known(r, S), Abs(R - Ri) <= D, Abs(r - ri) <= D, D <= L)
    calc(
        Abs(E[R | S] - r - E[Ri - ri | S])
        == Abs(E[R - Ri | S] - E[r - ri | S])
        <= 2*mix(γ, L, share(D, γ, S))
        | by(mean_difference_given(R - Ri, D, γ, L, S), mean_difference_given(r - ri, D, γ, L, S))
    )


@lemma("Lemma 3.2(1), the training set tells its own losses")
def own_loss(A: Object, n: Int, i: Int):
    assume(1 <= i <= n)
    have(known(loss(A, S(A, n), point(A, i)), S(A, n)))


@lemma("Lemma 3.2(1), the triangle inequality")
def close_sums(a: Fn, b: Fn, n: Int, x: Real):
    assume(n >= 1, all(Abs(a(i) - b(i)) <= 2*x for i in ints(1, n)))
    one, other = sum(a(i) for i in ints(1, n)), sum(b(i) for i in ints(1, n))
    small_terms(lambda i: a(i) - b(i), n, 2*x)
    calc(Abs(Abs(n*(one/n)) - Abs(other)) <= Abs(sum(a(i) - b(i) for i in ints(1, n))) <= 2*n*x)


def slack(A, n, γ, L):
    return mix(γ, L, share(instability(A), γ, S(A, n)))


@lemma("Lemma 3.2(1), at each training set")
def at_each_set(A: Object, n: Int, L: NonNeg, γ: NonNeg):
    assume(n >= 1, changes(A, n), instability(A) <= L)
    def before(z): return loss(A, S(A, n), z)
    def after(i, z): return loss(A, replaced(A, n, i), z)
    def own(i): return E[before(test(A)) | S(A, n)] - before(point(A, i))
    have(all(
        Abs(own(i) - bias(A, n, i)) <= 2*slack(A, n, γ, L) | by(
            own_loss(A, n, i),
            one_change(A, n, i, test(A)),
            one_change(A, n, i, point(A, i)),
            inserting(
                before(test(A)), before(point(A, i)), after(i, test(A)), after(i, point(A, i)),
                S(A, n), instability(A), γ, L,
            ),
        )
        for i in ints(1, n)
    ))
    close_sums(own, lambda i: bias(A, n, i), n, slack(A, n, γ, L))


def apart(A, n, divisor):
    return Abs(Abs(gap(A, n, test(A))) - Abs(all_biases(A, n))/divisor)


@lemma("Lemma 3.2(1), divided by n")
def divided(A: Object, n: Int, L: NonNeg, γ: NonNeg):
    assume(n >= 1, changes(A, n), instability(A) <= L)
    proper(instability(A), γ, S(A, n))
    arithmetic.dividing(gap(A, n, test(A)), all_biases(A, n), slack(A, n, γ, L), n) | by(at_each_set(A, n, L, γ))


@lemma("Lemma 3.2(1), at a good training set")
def at_good_set(Y: Random, X: Random, D: Random, S: Random, γ: Real, L: Real):
    assume(X <= D, known(D, S), Y <= 2*mix(γ, L, share(X, γ, S)))
    have((D > γ or Y <= 2*γ) | by(good_set(X, D, γ, S)))
    calc(P(Y > 2*γ) <= P(D > γ))


@lemma("Lemma 3.2(1), strong, corrected")
def lemma_3_2_1_strong(A: Object, n: Int, D: Random, L: NonNeg, γ: NonNeg, δ: Real):
    assume(n >= 1, setting(A, n, L), strongly_stable(A, n, D, γ, δ))
    statement(P(apart(A, n, n) > 2*γ) <= δ)
    at_good_set(apart(A, n, n), instability(A), D, S(A, n), γ, L) | by(divided(A, n, L, γ))


@lemma("Lemma 3.2(1), weak")
def lemma_3_2_1_printed(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real):
    assume(n >= 1, 0 <= δ <= 1, γ <= L, setting(A, n, L), weakly_stable(A, γ, δ))
    proper(instability(A), γ, S(A, n))
    x = slack(A, n, γ, L)
    arithmetic.dividing_printed(gap(A, n, test(A)), all_biases(A, n), x, n) | by(at_each_set(A, n, L, γ))
    likely(apart(A, n, 1), instability(A), S(A, n), L, γ, δ, 2)


@lemma("Lemma 3.2(1), weak, corrected")
def lemma_3_2_1(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real):
    assume(n >= 1, 0 <= δ <= 1, γ <= L, setting(A, n, L), weakly_stable(A, γ, δ))
    likely(apart(A, n, n), instability(A), S(A, n), L, γ, δ, 2) | by(divided(A, n, L, γ))


# Lemma 3.2(2) and (3). A second point z'' replaces z_j, for the j at which g_i changes most.

other = opaque("other", Random)  # z''
T = opaque("T", Random)  # T(A, i): S with z''
twice = opaque("twice", Random)  # twice(A, i): S with z' at i and z'' at j
risk = opaque("risk")  # risk(A, s) = R(A_s)
worst = opaque("worst")  # worst(A, s, z): the largest change in a loss when z replaces a point of s
fraction = opaque("fraction")  # fraction(A, γ, s): the paper's δ(s)


def later(A, n, i):
    return worst(A, replaced(A, n, i), other(A))


def at_point(A, n, i, z):
    return loss(A, replaced(A, n, i), test(A)) - loss(A, replaced(A, n, i), z)


def fresh_at(A, n, i):
    """What independence with one law says of S with z' at i."""
    W = replaced(A, n, i)
    return (
        same_law(point(A, i), test(A))
        and independent(point(A, i), W) and independent(test(A), W) and independent(other(A), W)
    )


def bias_at(A, n, i):
    g = biases(A)
    values = level(g, i, 0) == bias(A, n, i) and moved(g, i) == E[at_point(A, n, i, other(A)) | other(A)]
    return values and known(others(g, i), S(A, n)) and known(others(g, i), replaced(A, n, i))


def risk_named(A):
    return all(E[loss(A, s, test(A))] == risk(A, s) for s in reals())


def fraction_named(A, n):
    return (
        instability(A) == worst(A, S(A, n), again(A))
        and same_law(other(A), again(A)) and independent(again(A), S(A, n))
        and all(P(worst(A, s, again(A)) > γ) == fraction(A, γ, s) for γ in reals() for s in reals())
    )


def second_change(A, n, i, z):
    return loss(A, replaced(A, n, i), z) - loss(A, twice(A, i), z)


def both_changes(A, n, i):
    return at_point(A, n, i, point(A, i)) - (loss(A, twice(A, i), test(A)) - loss(A, twice(A, i), point(A, i)))


def change_at(A, n, L, i):
    D = later(A, n, i)
    within = Abs(second_change(A, n, i, test(A))) <= D and Abs(second_change(A, n, i, point(A, i))) <= D and D <= L
    return shift(biases(A), i, 0) == Abs(E[both_changes(A, n, i) | T(A, i)]) and within


def fresh_points(A, n):
    return all(fresh_at(A, n, i) for i in ints(1, n))


def biases_named(A, n):
    return all(bias_at(A, n, i) for i in ints(1, n))


def changes_named(A, n, L):
    return all(change_at(A, n, L, i) for i in ints(1, n))


def unchanged(A, n):
    return all(shift(biases(A), i, 0) == 0 for i in ints(n+1))


def named(A, n, L):
    """The setting, with the definitions of the g_i and of what is made of them."""
    of_algorithm = biases_named(A, n) and risk_named(A) and fraction_named(A, n) and changes_named(A, n, L)
    return setting(A, n, L) and fresh_points(A, n) and of_algorithm and unchanged(A, n) and family(biases(A), n)


@lemma("The sum of the g_i")
def same_sum(A: Object, n: Int):
    assume(n >= 1)
    each = assume(biases_named(A, n))
    have(all(level(biases(A), i, 0) == bias(A, n, i) | by(each) for i in ints(1, n)))
    have(total(biases(A), n) == all_biases(A, n))


@lemma("One loss")
def one_loss(A: Object, L: NonNeg, s: Random, z: Random):
    bounded = assume(bounded_loss(A, L))
    have((0 <= loss(A, s, z) <= L) | by(bounded))


@lemma("Lemma 3.2(2), |g_i| <= L")
def small_bias(A: Object, n: Int, L: NonNeg, i: Int, z: Random, given: Random):
    assume(bounded_loss(A, L))
    s = replaced(A, n, i)
    mean_within(at_point(A, n, i, z), L, given) | by(one_loss(A, L, s, test(A)), one_loss(A, L, s, z))


@lemma("Lemma 3.2(2), two losses with one conditional mean")
def cancelling(g: Random, a: Random, b: Random, W: Random, S: Random, R: Random):
    assume(g == E[a - b | S], E[a | W] == E[b | W], known(R, W), known(R, S))
    have(E[a - b | W] == 0)
    calc(E[g | R] == E[E[a - b | S] | R] == E[a - b | R] == E[E[a - b | W] | R] == 0)


@lemma("Lemma 3.2(2), z_i is as fresh as z")
def centred_bias(A: Object, n: Int, i: Int):
    assume(fresh_at(A, n, i), bias_at(A, n, i), risk_named(A))
    W, g = replaced(A, n, i), biases(A)
    averaged(lambda s, z: loss(A, s, z), lambda s: risk(A, s), test(A), W)
    frozen(lambda s, z: loss(A, s, z), lambda s: risk(A, s), point(A, i), test(A), W)
    cancelling(level(g, i, 0), loss(A, W, test(A)), loss(A, W, point(A, i)), W, S(A, n), others(g, i))


@lemma("Lemma 3.2(2), the padding too")
def centred_any(A: Object, n: Int, i: Int):
    g = biases(A)
    assume(i >= 1, risk_named(A))
    fresh = assume(fresh_points(A, n))
    each = assume(biases_named(A, n))
    zeros = assume(padding(g, n))
    with cases(E[level(g, i, 0) | others(g, i)] == 0):
        if i <= n:
            centred_bias(A, n, i) | by(fresh, each)
        else:
            equal_means(level(g, i, 0), 0, others(g, i)) | by(zeros)


@lemma("Lemma 3.2(2), condition (1) of Theorem 3.5")
def bounded_bias(A: Object, n: Int, L: NonNeg, M: Real, i: Int):
    assume(M >= L, bounded_loss(A, L), bias_at(A, n, i))
    g = biases(A)
    mean_within(level(g, i, 0), M, variable(g, i)) | by(small_bias(A, n, L, i, point(A, i), S(A, n)))
    small_bias(A, n, L, i, other(A), other(A))
    have(Abs(E[level(g, i, 0) | variable(g, i)]) <= M, Abs(moved(g, i)) <= M)


@lemma("Lemma 3.2(2), with and without the outer expectation")
def lemma_3_2_2(A: Object, n: Int, L: NonNeg, M: Real):
    g = biases(A)
    assume(n >= 1, M >= L, bounded_loss(A, L), fresh_points(A, n), risk_named(A), padding(g, n))
    each = assume(biases_named(A, n))
    have(
        all(
            (Abs(E[level(g, i, 0) | variable(g, i)]) <= M and Abs(moved(g, i)) <= M)
            | by(each, bounded_bias(A, n, L, M, i))
            for i in ints(1, n)
        ),
        all(E[level(g, i, 0) | others(g, i)] == 0 | by(centred_any(A, n, i)) for i in ints(1)),
    )


@lemma("Lemma 3.2(3), S with z' at i has the law of S")
def same_sample(A: Object, n: Int, i: Int, h: Fn):
    assume(1 <= i <= n, drawn(A, n))
    have(same_law(point(A, i), again(A)))
    calc(E[h(S(A, n))] == E[h(replaced(A, n, i))])


@lemma("Lemma 3.2(3), so it is as seldom unstable")
def as_seldom(A: Object, n: Int, γ: Real, i: Int):
    assume(1 <= i <= n, drawn(A, n), fresh_at(A, n, i), fraction_named(A, n))
    def bad(s, z): return Ind(worst(A, s, z) > γ)
    def δ(s): return fraction(A, γ, s)
    have(all(E[bad(s, again(A))] == δ(s) for s in reals()))
    W = replaced(A, n, i)
    after = whole_mean(bad(W, other(A)), δ(W), W) | by(frozen(bad, δ, other(A), again(A), W))
    before = whole_mean(bad(S(A, n), again(A)), δ(S(A, n)), S(A, n)) | by(averaged(bad, δ, again(A), S(A, n)))
    calc(
        P(later(A, n, i) > γ)
        == E[δ(W)] | by(after)
        == E[δ(S(A, n))] | by(same_sample(A, n, i, δ))
        == E[bad(S(A, n), again(A))] | by(before)
        == P(instability(A) > γ)
    )


@lemma("Lemma 3.2(3), the two terms")
def two_terms(a: Random, b: Random, aj: Random, bj: Random, T: Random, D: Random, γ: Real, L: Real):
    assume(Abs(a - aj) <= D, Abs(b - bj) <= D, D <= L)
    calc(
        Abs(E[(a - b) - (aj - bj) | T])
        <= Abs(E[a - aj | T]) + Abs(E[b - bj | T])
        <= 2*mix(γ, L, share(D, γ, T))
        | by(mean_difference_given(a - aj, D, γ, L, T), mean_difference_given(b - bj, D, γ, L, T))
    )


@lemma("Lemma 3.2(3), from the two terms to g_i")
def differences_of_bias(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: NonNeg, M: Real, i: Int):
    """M bounds every change of a difference of two losses."""
    assume(γ <= L, bounded_loss(A, L), change_at(A, n, L, i), P(later(A, n, i) > γ) <= δ)
    uniform = assume(all(
        Abs((R - r) - (Rj - rj)) <= M
        for R in reals(0, L) for r in reals(0, L) for Rj in reals(0, L) for rj in reals(0, L)
    ))
    D, change, once, z = later(A, n, i), shift(biases(A), i, 0), replaced(A, n, i), point(A, i)
    a, b, aj, bj = loss(A, once, test(A)), loss(A, once, z), loss(A, twice(A, i), test(A)), loss(A, twice(A, i), z)
    statement(differences(change, M, 2*mix(γ, L, sqrt(δ)), sqrt(δ)))
    one_loss(A, L, once, test(A))
    one_loss(A, L, once, z)
    one_loss(A, L, twice(A, i), test(A))
    one_loss(A, L, twice(A, i), z)
    mean_within((a - b) - (aj - bj), M, T(A, i)) | by(uniform(a, b, aj, bj))
    likely(change, D, T(A, i), L, γ, δ, 2) | by(two_terms(a, b, aj, bj, T(A, i), D, γ, L))


@lemma("A function that never changes")
def no_differences(D: Random, M: NonNeg, γ: NonNeg, δ: NonNeg):
    assume(D == 0)
    have(D <= M, P(D > γ) <= δ)


@lemma("Lemma 3.2(3), the padding too")
def differences_of_any(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real, M: NonNeg, i: Int):
    assume(i >= 1, 0 <= δ <= 1, γ <= L, bounded_loss(A, L), drawn(A, n), fraction_named(A, n), weakly_stable(A, γ, δ))
    assume(all(
        Abs((R - r) - (Rj - rj)) <= M
        for R in reals(0, L) for r in reals(0, L) for Rj in reals(0, L) for rj in reals(0, L)
    ))
    fresh = assume(fresh_points(A, n))
    each = assume(changes_named(A, n, L))
    zeros = assume(unchanged(A, n))
    with cases(differences(shift(biases(A), i, 0), M, 2*mix(γ, L, sqrt(δ)), sqrt(δ))):
        if i <= n:
            seldom = as_seldom(A, n, γ, i) | by(fresh)
            differences_of_bias(A, n, L, γ, δ, M, i) | by(each, seldom)
        else:
            no_differences(shift(biases(A), i, 0), M, 2*mix(γ, L, sqrt(δ)), sqrt(δ)) | by(zeros)


@lemma("Lemma 3.2(3)")
def lemma_3_2_3_printed(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real, i: Int):
    assume(i >= 1, 0 <= δ <= 1, γ <= L, named(A, n, L), weakly_stable(A, γ, δ))
    have(all(
        Abs((R - r) - (Rj - rj)) <= L | by(arithmetic.uniform_bound_printed(R, r, Rj, rj, L))
        for R in reals(0, L) for r in reals(0, L) for Rj in reals(0, L) for rj in reals(0, L)
    ))
    differences_of_any(A, n, L, γ, δ, L, i)


@lemma("Lemma 3.2(3), corrected")
def lemma_3_2_3(A: Object, n: Int, L: NonNeg, γ: NonNeg, δ: Real, i: Int):
    assume(i >= 1, 0 <= δ <= 1, γ <= L, named(A, n, L), weakly_stable(A, γ, δ))
    have(all(
        Abs((R - r) - (Rj - rj)) <= 2*L | by(arithmetic.uniform_bound(R, r, Rj, rj, L))
        for R in reals(0, L) for r in reals(0, L) for Rj in reals(0, L) for rj in reals(0, L)
    ))
    differences_of_any(A, n, L, γ, δ, 2*L, i)
