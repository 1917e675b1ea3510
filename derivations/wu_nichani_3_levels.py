"""Wu and Nichani (2021), Lemmas 3.3 and 3.4 and Theorem 3.5: the moments of a sum, level by level."""

from sympy import Abs, E, log, sqrt

from checker import (
    Int,
    Lp,
    Nat,
    NonNeg,
    Object,
    P,
    Random,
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
from .probability import (
    conditioning,
    equal_norms,
    fixed,
    good_event,
    likely,
    mean_difference,
    mix,
    over_blocks,
    section,
    seldom_large,
    share,
    small_powers,
    telescoping,
    two_ranges,
    whole,
)
from .wu_nichani_2_moments import (
    arity,
    bounded,
    bounded_differences,
    centred,
    lemma_2_7_weak,
    lemma_2_7_weak_printed,
    swing,
    weak_bd,
)
from .wu_nichani_3_arithmetic import depth, good, scale
from .wu_nichani_3_stability import differences, family, highest, lowest, means_bounded, means_vanish, shift

level = opaque("level", Random)  # level(g, i, l) = g_i^l


def increment(g, i, l):
    return level(g, i, l) - level(g, i, l+1)


def total(g, n):
    return sum(level(g, i, 0) for i in ints(1, n))


# Lemma 3.3. T is z' with the variables that g_i^l depends on, and j is where g_i^l changes most.

under = opaque("under", Object)  # under(g, i, l): the largest change in g_i, with T held fixed
change_at = opaque("change_at", Random)  # change_at(g, i, l, T): the change in g_i at j
level_shift = opaque("level_shift")  # level_shift(g, i, l, T): the size of the change in g_i^l


@lemma("Lemma 3.3, at one T")
def level_change(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, T: Real):
    W, X = under(g, i, l), change_at(g, i, l, T)
    assume(whole(W) <= M)
    statement(level_shift(g, i, l, T) <= M, level_shift(g, i, l, T) <= mix(γ, M, share(W, γ, T)))
    conditioning(W, γ, M, T)
    cite("conditioning on T", level_shift(g, i, l, T) == Abs(E[X]), Abs(X) <= section(W, T))
    have(Abs(E[X]) <= M)
    mean_difference(X, section(W, T), γ, M)


@lemma("Lemma 3.3, over all T")
def level_differences(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: NonNeg, x: Real):
    """x bounds the change if δ(T) <= √δ."""
    assume(differences(shift(g, i, 0), M, γ, δ))
    raised = assume(all(mix(γ, M, d) <= x for d in reals(0, sqrt(δ))))
    W = under(g, i, l)
    statement(differences(shift(g, i, l), M, x, sqrt(δ)))
    cite("conditioning on T", whole(W) == whole(shift(g, i, 0)))
    cite("conditioning on T", whole(shift(g, i, l)) == level_shift(g, i, l, fixed(W)))
    have(differences(W, M, γ, δ))
    always = have(all(level_shift(g, i, l, T) <= M | by(level_change(g, i, l, M, γ, T)) for T in reals()))
    have(all(
        level_shift(g, i, l, T) <= x | by(level_change(g, i, l, M, γ, T), raised(share(W, γ, T)))
        for T in reals() if share(W, γ, T) <= sqrt(δ)
    ))
    always(fixed(W))
    likely(W, lambda T: level_shift(g, i, l, T), γ, δ, x)


@lemma("Lemma 3.3")
def lemma_3_3_printed(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real):
    assume(0 <= δ <= 1, differences(shift(g, i, 0), M, γ, δ))
    x = mix(γ, M, sqrt(δ))
    have(all(mix(γ, M, d) <= x | by(arithmetic.mixture_printed(γ, M, d, sqrt(δ))) for d in reals(0, sqrt(δ))))
    level_differences(g, i, l, M, γ, δ, x)


@lemma("Lemma 3.3, for γ <= M")
def lemma_3_3(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real):
    assume(0 <= δ <= 1, γ <= M, differences(shift(g, i, 0), M, γ, δ))
    x = mix(γ, M, sqrt(δ))
    have(all(mix(γ, M, d) <= x | by(arithmetic.mixture(γ, M, d, sqrt(δ))) for d in reals(0, sqrt(δ))))
    level_differences(g, i, l, M, γ, δ, x)


# Lemma 3.4. W is the largest change in a function over one block of its variables, with the rest, R, held fixed.

width = opaque("width")  # width(W): the size of the block
fluctuation = opaque("fluctuation", Random)  # fluctuation(W): the function less its mean given R
given = opaque("given", Object)  # given(W, R): the function of the block alone
moment_at = opaque("moment_at", NonNeg)  # moment_at(W, p, R): the p-norm of the fluctuation, given R


@lemma("Lemma 3.4, given R")
def given_rest(W: Object, n: Int, M: NonNeg, γ: NonNeg, p: Real, R: Real):
    assume(p >= 1, width(W) == n, whole(W) <= M)
    f = given(W, R)
    statement(weak_bd(f, n, M, γ, share(W, γ, R)), share(W, γ, R) <= 1, moment_at(W, p, R) == Lp(centred(f), p))
    conditioning(W, γ, M, R)
    cite("conditioning on R", arity(f) == n, whole(swing(f)) == section(W, R), moment_at(W, p, R) == Lp(centred(f), p))


@lemma("Lemma 3.4, integrating over R")
def integrating(W: Object, γ: NonNeg, t: Real, p: Real, G: NonNeg, B: NonNeg):
    assume(p >= 1)
    mostly = assume(all(moment_at(W, p, R) <= G for R in reals() if share(W, γ, R) <= t))
    always = assume(all(moment_at(W, p, R) <= B for R in reals()))
    X, D = moment_at(W, p, fixed(W)), share(W, γ, fixed(W))
    calc(
        Lp(fluctuation(W), p)**p
        == E[X**p] | cite("conditioning: the tower property")
        <= (1 - P(D > t))*G**p + P(D > t)*B**p | by(mostly, always, good_event(X**p, D, t, G**p, B**p))
    )


@lemma("Lemma 3.4, |g_i| <= M")
def boundedness_printed(W: Object, M: NonNeg, R: Real):
    have(bounded(given(W, R), M) | erratum("Lemma 2.7 and the naive bound ask for |g_i| <= M; nothing gives it"))


@lemma("Lemma 3.4, the moment given R")
def lemma_3_4_given_printed(W: Object, l: Nat, M: NonNeg, γ: NonNeg, p: Real, R: Real):
    assume(p >= 2, width(W) == 2**l, whole(W) <= M)
    statement(moment_at(W, p, R) <= 2*sqrt(p*2**l)*(γ + 2*share(W, γ, R)**(1/(4*(p-1)))*M))
    given_rest(W, 2**l, M, γ, p, R)
    boundedness_printed(W, M, R)
    lemma_2_7_weak_printed(given(W, R), 2**l, M, γ, share(W, γ, R), p)


@lemma("Lemma 3.4, the moment given R, corrected")
def lemma_3_4_given(W: Object, l: Nat, M: NonNeg, γ: NonNeg, p: Real, R: Real):
    assume(p >= 2, γ <= M, width(W) == 2**l, whole(W) <= M)
    statement(moment_at(W, p, R) <= 2*sqrt(p*2**l)*(γ + 2*share(W, γ, R)**(1/(4*(p-1)))*M))
    given_rest(W, 2**l, M, γ, p, R)
    lemma_2_7_weak(given(W, R), 2**l, M, γ, share(W, γ, R), p)


value = opaque("value", Random)  # value(f) = f(S)


@lemma("Lemma 3.4, the naive bound")
def naive_printed(W: Object, l: Nat, M: NonNeg, p: Real, R: Real):
    assume(p >= 2)
    f = given(W, R)
    boundedness_printed(W, M, R)
    cite("conditioning on R, for a bounded function", Abs(value(f)) <= M)
    calc(moment_at(W, p, R) == Lp(value(f) - E[value(f)], p) | cite("conditioning on R") <= 2*M <= scale(p, l)*M)


@lemma("Lemma 3.4, the naive bound, from bounded differences")
def naive(W: Object, l: Nat, M: NonNeg, p: Real, R: Real):
    assume(p >= 2, width(W) == 2**l, whole(W) <= M)
    statement(moment_at(W, p, R) <= scale(p, l)*M)
    given_rest(W, 2**l, M, M, p, R)
    bounded_differences(given(W, R), 2**l, M, p)


@lemma("Lemma 3.4")
def lemma_3_4_printed(W: Object, l: Nat, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(p >= 2, 0 <= δ <= 1, width(W) == 2**l, differences(W, M, γ, δ))
    statement(Lp(fluctuation(W), p) <= 2*sqrt(p*2**l)*(γ + 3*δ**(1/(8*(p-1)))*M))
    G, B, bad = scale(p, l)*good(γ, M, δ, p), scale(p, l)*M, P(share(W, γ, fixed(W)) > sqrt(δ))
    have(all(
        moment_at(W, p, R) <= G
        | by(lemma_3_4_given_printed(W, l, M, γ, p, R), arithmetic.on_good_event(γ, M, δ, share(W, γ, R), p, l))
        for R in reals() if share(W, γ, R) <= sqrt(δ)
    ))
    have(all(moment_at(W, p, R) <= B | by(naive_printed(W, l, M, p, R)) for R in reals()))
    arithmetic.averaging_printed(γ, M, δ, bad, p, l) | by(seldom_large(W, γ, δ))
    integrating(W, γ, sqrt(δ), p, G, B)
    arithmetic.pth_root(Lp(fluctuation(W), p), 1 - sqrt(δ), γ, M, δ, p, l)


@lemma("Lemma 3.4, corrected")
def lemma_3_4(W: Object, l: Nat, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    """The printed bound, for p >= 2 and γ <= M."""
    assume(p >= 2, 0 <= δ <= 1, γ <= M, width(W) == 2**l, differences(W, M, γ, δ))
    statement(Lp(fluctuation(W), p) <= 2*sqrt(p*2**l)*(γ + 3*δ**(1/(8*(p-1)))*M))
    G, B, bad = scale(p, l)*good(γ, M, δ, p), scale(p, l)*M, P(share(W, γ, fixed(W)) > sqrt(δ))
    have(all(
        moment_at(W, p, R) <= G
        | by(lemma_3_4_given(W, l, M, γ, p, R), arithmetic.on_good_event(γ, M, δ, share(W, γ, R), p, l))
        for R in reals() if share(W, γ, R) <= sqrt(δ)
    ))
    have(all(moment_at(W, p, R) <= B | by(naive(W, l, M, p, R)) for R in reals()))
    arithmetic.averaging(γ, M, δ, bad, p, l) | by(seldom_large(W, γ, δ))
    integrating(W, γ, sqrt(δ), p, G, B)
    arithmetic.pth_root(Lp(fluctuation(W), p), 1, γ, M, δ, p, l)


# Theorem 3.5, one increment

sibling = opaque("sibling", Object)  # sibling(g, i, h, l): the W of g_i^h and the block B^(l+1)(i) less B^l(i)


@lemma("Theorem 3.5, differences over one block")
def on_sibling(g: Object, i: Int, h: Nat, l: Nat, M: NonNeg, γ: Real, δ: Real):
    assume(h <= l, differences(shift(g, i, h), M, γ, δ))
    W = sibling(g, i, h, l)
    statement(width(W) == 2**l, differences(W, M, γ, δ))
    cite("conditioning on the other variables", width(W) == 2**l, whole(W) <= whole(shift(g, i, h)))


@lemma("Theorem 3.5, an increment is a fluctuation")
def as_fluctuation(g: Object, i: Int, l: Nat, p: Real):
    assume(p >= 1)
    cite("conditioning: the tower property", increment(g, i, l) == fluctuation(sibling(g, i, l, l)))
    equal_norms(increment(g, i, l), fluctuation(sibling(g, i, l, l)), p)


@lemma("Theorem 3.5, one increment")
def one_increment_printed(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(p >= 2, 0 <= δ <= 1, differences(shift(g, i, 0), M, γ, δ))
    W, x = sibling(g, i, l, l), mix(γ, M, sqrt(δ))
    on_sibling(g, i, l, l, M, x, sqrt(δ)) | by(lemma_3_3_printed(g, i, l, M, γ, δ))
    calc(
        Lp(increment(g, i, l), p)
        == Lp(fluctuation(W), p) | by(as_fluctuation(g, i, l, p))
        <= scale(p, l)*arithmetic.delivered(γ, M, δ, p) | by(lemma_3_4_printed(W, l, M, x, sqrt(δ), p))
        <= scale(p, l)*(γ + 3*δ**(1/(8*(p-1)))*M) | by(arithmetic.invoking_printed(γ, M, δ, p))
    )


@lemma("Theorem 3.5, one increment, corrected")
def one_increment(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(p >= 2, 0 <= δ <= 1, γ <= M, differences(shift(g, i, 0), M, γ, δ))
    W, x = sibling(g, i, l, l), mix(γ, M, sqrt(δ))
    on_sibling(g, i, l, l, M, x, sqrt(δ)) | by(lemma_3_3(g, i, l, M, γ, δ))
    calc(
        Lp(increment(g, i, l), p)
        == Lp(fluctuation(W), p) | by(as_fluctuation(g, i, l, p))
        <= scale(p, l)*arithmetic.delivered(γ, M, δ, p) | by(lemma_3_4(W, l, M, x, sqrt(δ), p))
        <= scale(p, l)*(γ + 4*δ**(1/(16*(p-1)))*M) | by(arithmetic.invoking(γ, M, δ, p))
    )


@lemma("Theorem 3.5, one increment, without Lemma 3.3")
def direct_increment(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    """The increment is a conditional mean of the fluctuation of g_i itself. This keeps the printed exponent."""
    assume(p >= 2, 0 <= δ <= 1, γ <= M, differences(shift(g, i, 0), M, γ, δ))
    W = sibling(g, i, 0, l)
    on_sibling(g, i, 0, l, M, γ, δ)
    calc(
        Lp(increment(g, i, l), p)
        <= Lp(fluctuation(W), p) | cite("conditioning does not increase a norm")
        <= scale(p, l)*(γ + 3*δ**(1/(8*(p-1)))*M) | by(lemma_3_4(W, l, M, γ, δ, p))
    )


# Theorem 3.5, the sum

means = opaque("means", Object)  # the sum of the E[g_i | Z_i], as a function of the n variables


def increments_within(g, i, l, p, X):
    return Lp(increment(g, i, l), p) <= scale(p, l)*X


def padded(g, k, l):
    return sum(level(g, i, l) for i in ints(1, 2**k))


@lemma("Theorem 3.5, one block")
def block_bound(g: Object, l: Nat, size: Int, j: Int, p: Real, X: NonNeg):
    assume(p >= 2, j >= 1, size >= 1, size == 2**l, means_vanish(g))
    each = assume(all(increments_within(g, i, l, p, X) for i in ints(1)))
    first, last, D = (j-1)*size + 1, j*size, scale(p, l)*X
    block = sum(increment(g, i, l) for i in ints(first, last))
    moments = sum(Lp(increment(g, i, l), p)**p for i in ints(first, last))
    have(all(0 <= Lp(increment(g, i, l), p) <= D | by(each(i)) for i in ints(first, last)))
    small_powers(lambda i: Lp(increment(g, i, l), p), first, last, p, D)
    cite("the Marcinkiewicz-Zygmund inequality", Lp(block, p) <= 3*sqrt(2*p*2**l)*(1/2**l*moments)**(1/p))
    arithmetic.one_block(Lp(block, p), moments, X, p, l)


@lemma("Theorem 3.5, the increments of one level")
def layer(g: Object, k: Nat, l: Int, count: Int, size: Int, p: Real):
    assume(p >= 1, count*size == 2**k)
    equal_norms(padded(g, k, l) - padded(g, k, l+1), sum(increment(g, i, l) for i in ints(1, count*size)), p)


@lemma("Theorem 3.5, one level")
def one_level(g: Object, k: Nat, l: Nat, p: Real, X: NonNeg):
    assume(p >= 2, l < k, means_vanish(g), all(increments_within(g, i, l, p, X) for i in ints(1)))
    D, count, size = 6*sqrt(2)*p*2**l*X, 2**(k-l), 2**l
    have(all(
        Lp(sum(increment(g, i, l) for i in ints((j-1)*size + 1, j*size)), p) <= D | by(block_bound(g, l, size, j, p, X))
        for j in ints(1)
    ))
    calc(
        Lp(padded(g, k, l) - padded(g, k, l+1), p)
        == Lp(sum(increment(g, i, l) for i in ints(1, count*size)), p) | by(layer(g, k, l, count, size, p))
        <= count*D | by(over_blocks(lambda i: increment(g, i, l), count, size, p, D))
        == 6*sqrt(2)*p*2**k*X
    )


@lemma("Theorem 3.5, the conditional means")
def first_term(g: Object, n: Int, k: Nat, M: NonNeg, p: Real):
    assume(1 <= n <= 2**k, p >= 2, family(g, n), means_bounded(g, M), means_vanish(g))
    f = means(g)
    cite("conditioning on Z_i alone", arity(f) == n, whole(swing(f)) <= highest(g) - lowest(g))
    cite("conditioning: the tower property", padded(g, k, k) == centred(f))
    calc(
        Lp(padded(g, k, k), p)
        == Lp(centred(f), p)
        <= 2*sqrt(p*n)*(2*M) | by(bounded_differences(f, n, 2*M, p))
        == 4*sqrt(p*n)*M
    )


@lemma("Theorem 3.5, padding with zeros")
def padding_with_zeros(g: Object, n: Int, size: Int, p: Real):
    assume(1 <= n <= size, p >= 1, family(g, n))
    cite("the setting: the family is padded with zeros", all(level(g, i, 0) == 0 for i in ints(n+1, size)))
    have(sum(level(g, i, 0) for i in ints(n+1, size)) == 0)
    equal_norms(total(g, n), total(g, size), p) | by(two_ranges(lambda i: level(g, i, 0), n, size))


@lemma("Theorem 3.5, telescoping")
def over_levels(g: Object, n: Int, k: Nat, M: NonNeg, p: Real, D: Real):
    assume(1 <= n <= 2**k, p >= 2, family(g, n), means_bounded(g, M), means_vanish(g))
    assume(all(Lp(padded(g, k, l) - padded(g, k, l+1), p) <= D for l in ints(0, k-1)))
    calc(
        Lp(total(g, n), p)
        == Lp(padded(g, k, 0), p) | by(padding_with_zeros(g, n, 2**k, p))
        <= Lp(padded(g, k, k), p) + k*D | by(telescoping(lambda l: padded(g, k, l), k, p, D))
        <= k*D + 4*sqrt(p*n)*M | by(first_term(g, n, k, M, p))
    )


@lemma("Theorem 3.5, all levels")
def all_levels(g: Object, n: Int, k: Nat, M: NonNeg, p: Real, X: NonNeg):
    assume(1 <= n <= 2**k, p >= 2, family(g, n), means_bounded(g, M), means_vanish(g))
    assume(all(increments_within(g, i, l, p, X) for l in ints(0) for i in ints(1)))
    D = 6*sqrt(2)*p*2**k*X
    have(all(Lp(padded(g, k, l) - padded(g, k, l+1), p) <= D | by(one_level(g, k, l, p, X)) for l in ints(0, k-1)))
    over_levels(g, n, k, M, p, D)


@lemma("Theorem 3.5")
def theorem_3_5_printed(g: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(n >= 1, p >= 2, 0 <= δ <= 1, family(g, n), means_bounded(g, M), means_vanish(g))
    each = assume(all(differences(shift(g, i, 0), M, γ, δ) for i in ints(1)))
    X = γ + 3*δ**(1/(8*(p-1)))*M
    statement(Lp(total(g, n), p) <= 12*sqrt(2)*p*n*X*log(n) + 4*sqrt(p*n)*M)
    have(all(
        increments_within(g, i, l, p, X) | by(each(i), one_increment_printed(g, i, l, M, γ, δ, p))
        for l in ints(0) for i in ints(1)
    ))
    arithmetic.levels_printed(X, p, n)
    all_levels(g, n, depth(n), M, p, X) | by(arithmetic.padding(n))


@lemma("Theorem 3.5, from any bound on the increments")
def from_increments(g: Object, n: Int, M: NonNeg, p: Real, X: NonNeg):
    assume(n >= 1, p >= 2, family(g, n), means_bounded(g, M), means_vanish(g))
    assume(all(increments_within(g, i, l, p, X) for l in ints(0) for i in ints(1)))
    statement(Lp(total(g, n), p) <= 12*sqrt(2)*p*n*X*depth(n) + 4*sqrt(p*n)*M)
    arithmetic.levels(X, p, n)
    all_levels(g, n, depth(n), M, p, X) | by(arithmetic.padding(n))


@lemma("Theorem 3.5, corrected")
def theorem_3_5(g: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(n >= 1, p >= 2, 0 <= δ <= 1, γ <= M, family(g, n), means_bounded(g, M), means_vanish(g))
    each = assume(all(differences(shift(g, i, 0), M, γ, δ) for i in ints(1)))
    X = γ + 4*δ**(1/(16*(p-1)))*M
    have(all(
        increments_within(g, i, l, p, X) | by(each(i), one_increment(g, i, l, M, γ, δ, p))
        for l in ints(0) for i in ints(1)
    ))
    from_increments(g, n, M, p, X)


@lemma("Theorem 3.5, corrected, without Lemma 3.3")
def theorem_3_5_direct(g: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(n >= 1, p >= 2, 0 <= δ <= 1, γ <= M, family(g, n), means_bounded(g, M), means_vanish(g))
    each = assume(all(differences(shift(g, i, 0), M, γ, δ) for i in ints(1)))
    X = γ + 3*δ**(1/(8*(p-1)))*M
    have(all(
        increments_within(g, i, l, p, X) | by(each(i), direct_increment(g, i, l, M, γ, δ, p))
        for l in ints(0) for i in ints(1)
    ))
    from_increments(g, n, M, p, X)
