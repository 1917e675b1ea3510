"""Wu and Nichani (2021), Lemmas 3.3 and 3.4 and Theorem 3.5: the moments of a sum, level by level."""

from sympy import Abs, E, Min, log, sqrt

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
    have,
    ints,
    known,
    lemma,
    opaque,
    statement,
)

from . import wu_nichani_3_arithmetic as arithmetic
from .probability import (
    centred_sum,
    contraction,
    differences,
    equal_means,
    equal_norms,
    good_event,
    integrated,
    likely,
    mean_difference_given,
    mean_of_difference,
    mean_size,
    mean_within,
    mix,
    nested,
    over_blocks,
    proper,
    seldom_large,
    share,
    small_powers,
    still_centred,
    telescoping,
    two_ranges,
)
from .wu_nichani_2_moments import (
    arity,
    bounded_differences,
    centred,
    fluctuation,
    lemma_2_7_weak,
    move,
    moves,
    rest,
    unconditional,
    value,
)
from .wu_nichani_3_arithmetic import depth, good, scale

# g is a family g_1, ..., g_n of functions of n independent variables Z_i, padded with zeros.
variable = opaque("variable", Random)  # variable(g, i) = Z_i
others = opaque("others", Random)  # others(g, i): all the variables but Z_i
level = opaque("level", Random)  # level(g, i, l) = g_i^l, and so g_i for l = 0
kept = opaque("kept", Random)  # kept(g, i, l): Z_i, and the variables outside the block B^l(i)
told = opaque("told", Random)  # told(g, i, l): those and z'; the paper's T
shift = opaque("shift", Random[NonNeg])  # shift(g, i, l): the largest change in g_i^l when z' replaces a Z_j, j != i
change = opaque("change", Random)  # change(g, i, l): that in g_i itself, at the same j
moved = opaque("moved", Random)  # moved(g, i): E[g_i | Z_i], with z' for Z_i
sibling = opaque("sibling", Object)  # sibling(g, i, h, l): g_i^h as a function of the block B^(l+1)(i) less B^l(i)
means = opaque("means", Object)  # means(g, k): the sum of the g_i^k = E[g_i | Z_i], as a function of the n variables


# The paper's definitions of these, which the lemmas take as hypotheses

def conditional(g):
    return all(level(g, i, l) == E[level(g, i, 0) | kept(g, i, l)] for i in ints() for l in ints(0))


def growing(g):
    return all(known(kept(g, i, l+1), kept(g, i, l)) for i in ints() for l in ints(0))


def shifts(g):
    return all(
        shift(g, i, l) == Abs(E[change(g, i, l) | told(g, i, l)]) and Abs(change(g, i, l)) <= shift(g, i, 0)
        for i in ints() for l in ints(0)
    )


def block_sizes(g):
    return all(arity(sibling(g, i, h, l)) == 2**l for i in ints() for h in ints(0) for l in ints(h))


def block_values(g):
    return all(value(sibling(g, i, h, l)) == level(g, i, h) for i in ints() for h in ints(0) for l in ints(h))


def block_moves(g):
    """A block does not hold Z_i. Past its last variable, nothing moves."""
    return all(
        Abs(move(sibling(g, i, h, l), j)) <= shift(g, i, h)
        for i in ints() for h in ints(0) for l in ints(h) for j in ints(1)
    )


def block_rests(g):
    return all(
        E[value(sibling(g, i, l, l)) | rest(sibling(g, i, l, l))] == E[level(g, i, l) | kept(g, i, l+1)]
        for i in ints() for l in ints(0)
    )


def sum_of_means(g, n, k):
    """Nothing is held fixed in this function."""
    f = means(g, k)
    return value(f) == padded(g, k, k) and arity(f) == n and E[value(f) | rest(f)] == E[value(f)]


def mean_moves(g, n, k):
    return all(move(means(g, k), i) == E[level(g, i, 0) | variable(g, i)] - moved(g, i) for i in ints(1, n))


def means_of(g, n, k):
    return sum_of_means(g, n, k) and mean_moves(g, n, k)


def defined(g):
    blocks = block_sizes(g) and block_values(g) and block_moves(g) and block_rests(g)
    return conditional(g) and growing(g) and shifts(g) and blocks


def padding(g, n):
    return all(level(g, i, 0) == 0 for i in ints(n+1))


def family(g, n):
    return defined(g) and padding(g, n) and means_of(g, n, depth(n))


def means_bounded(g, n, M):
    """Condition (1) of Theorem 3.5. It holds at z' as it does at Z_i."""
    return all(Abs(E[level(g, i, 0) | variable(g, i)]) <= M and Abs(moved(g, i)) <= M for i in ints(1, n))


def means_vanish(g):
    """Condition (2)."""
    return all(E[level(g, i, 0) | others(g, i)] == 0 for i in ints(1))


def padded(g, k, l):
    return sum(level(g, i, l) for i in ints(1, 2**k))


def increment(g, i, l):
    return level(g, i, l) - level(g, i, l+1)


def total(g, n):
    return sum(level(g, i, 0) for i in ints(1, n))


@lemma("Lemma 3.3, a change in g_i^l is a mean of changes in g_i")
def mean_shift(g: Object, i: Int, l: Nat):
    named = assume(shifts(g))
    X, D, T = change(g, i, l), shift(g, i, 0), told(g, i, l)
    calc(shift(g, i, l) == Abs(E[X | T]) | by(named) <= E[D | T] | by(named, mean_size(X, D, T)))


@lemma("Lemma 3.3")
def lemma_3_3(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real):
    D, T = shift(g, i, 0), told(g, i, l)
    assume(0 <= δ <= 1, γ <= M, shifts(g), differences(D, M, γ, δ))
    statement(differences(shift(g, i, l), M, mix(γ, M, sqrt(δ)), sqrt(δ)))
    have(shift(g, i, l) <= E[D | T] | by(mean_shift(g, i, l)))
    have(shift(g, i, l) <= M | by(mean_within(D, M, T)))
    calc(
        P(shift(g, i, l) > mix(γ, M, sqrt(δ)))
        <= P(shift(g, i, l) > 1*mix(γ, M, sqrt(δ)))
        <= sqrt(δ) | by(mean_difference_given(D, D, γ, M, T), likely(shift(g, i, l), D, T, M, γ, δ, 1))
    )


# Lemma 3.4. f is a function of one block of variables, with the rest, R, held fixed.

@lemma("Lemma 3.4, the moment given R")
def lemma_3_4_given(f: Object, l: Nat, D: Random, M: NonNeg, γ: NonNeg, p: Real):
    assume(p >= 2, γ <= M, moves(f, 2**l, D), D <= M)
    d = share(D, γ, rest(f))
    statement(fluctuation(f, p) <= 2*sqrt(p*2**l)*(γ + 2*d**(1/(4*(p-1)))*M))
    proper(D, γ, rest(f))
    lemma_2_7_weak(f, 2**l, D, M, γ, d, p)


@lemma("Lemma 3.4, the naive bound")
def naive(f: Object, l: Nat, D: Random, M: NonNeg, p: Real):
    """The paper has it from |g_i| <= M. Bounded differences give it too."""
    assume(p >= 2, moves(f, 2**l, D), D <= M)
    statement(fluctuation(f, p) <= scale(p, l)*M)
    bounded_differences(f, 2**l, D, M, p)


@lemma("Lemma 3.4, integrating over R")
def integrating(X: Random, d: Random, δ: Real, p: Real, G: NonNeg, B: NonNeg):
    """X is the norm given R, and d is δ(R)."""
    assume(p >= 2, 0 <= δ <= 1, 0 <= X <= B, d > sqrt(δ) or X <= G, P(d > sqrt(δ)) <= sqrt(δ))
    calc(
        E[X**p]
        <= mix(Min(G, B)**p, B**p, P(d > sqrt(δ))) | by(good_event(X**p, d, sqrt(δ), Min(G, B)**p, B**p))
        <= mix(G**p, B**p, sqrt(δ)) | by(arithmetic.averaging(G, B, δ, P(d > sqrt(δ)), p))
    )


@lemma("Lemma 3.4")
def lemma_3_4(f: Object, l: Nat, D: Random, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(p >= 2, 0 <= δ <= 1, γ <= M, moves(f, 2**l, D), differences(D, M, γ, δ))
    statement(Lp(centred(f), p) <= 2*sqrt(p*2**l)*(γ + 3*δ**(1/(8*(p-1)))*M))
    X, d = fluctuation(f, p), share(D, γ, rest(f))
    naive(f, l, D, M, p)
    arithmetic.at_each(X, d, γ, M, δ, p, l) | by(lemma_3_4_given(f, l, D, M, γ, p), proper(D, γ, rest(f)))
    integrating(X, d, δ, p, scale(p, l)*good(γ, M, δ, p), scale(p, l)*M) | by(seldom_large(D, γ, δ, rest(f)))
    arithmetic.pth_root(Lp(centred(f), p), γ, M, δ, p, l) | by(integrated(centred(f), p, rest(f)))


# Theorem 3.5, one increment

@lemma("Theorem 3.5, differences over one block")
def on_sibling(g: Object, i: Int, h: Nat, l: Nat):
    assume(h <= l)
    size = assume(block_sizes(g))
    each = assume(block_moves(g))
    f = sibling(g, i, h, l)
    have(
        arity(f) == 2**l | by(size),
        all(Abs(move(f, j)) <= shift(g, i, h) | by(each) for j in ints(1, 2**l)),
    )


@lemma("Theorem 3.5, the levels are a reversed martingale")
def next_level(g: Object, i: Int, l: Nat):
    mean = assume(conditional(g))
    within = assume(growing(g))
    nested(level(g, i, 0), level(g, i, l), level(g, i, l+1), kept(g, i, l), kept(g, i, l+1)) | by(
        mean, within
    )


@lemma("Theorem 3.5, an increment is a fluctuation")
def as_fluctuation(g: Object, i: Int, l: Nat, p: Real):
    assume(p >= 1, conditional(g), growing(g))
    own = assume(block_values(g))
    mean = assume(block_rests(g))
    f = sibling(g, i, l, l)
    have(value(f) == level(g, i, l) | by(own))
    have(E[value(f) | rest(f)] == E[level(g, i, l) | kept(g, i, l+1)] | by(mean))
    equal_norms(increment(g, i, l), centred(f), p) | by(next_level(g, i, l))


@lemma("Theorem 3.5, an increment is a mean of the fluctuation of g_i")
def as_mean(g: Object, i: Int, l: Nat):
    mean = assume(conditional(g))
    own = assume(block_values(g))
    f, T = sibling(g, i, 0, l), kept(g, i, l)
    same = equal_means(level(g, i, 0), value(f), T) | by(own)
    cite("Fubini's theorem", E[E[value(f) | rest(f)] | T] == level(g, i, l+1))
    mean_of_difference(value(f), level(g, i, l), level(g, i, l+1), rest(f), T) | by(same, mean)


@lemma("Theorem 3.5, one increment, as the lemmas deliver it")
def delivered_increment(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(p >= 2, 0 <= δ <= 1, γ <= M, defined(g), differences(shift(g, i, 0), M, γ, δ))
    f, x = sibling(g, i, l, l), mix(γ, M, sqrt(δ))
    on_sibling(g, i, l, l)
    lemma_3_3(g, i, l, M, γ, δ)
    calc(
        Lp(increment(g, i, l), p)
        == Lp(centred(f), p) | by(as_fluctuation(g, i, l, p))
        <= scale(p, l)*arithmetic.delivered(γ, M, δ, p) | by(lemma_3_4(f, l, shift(g, i, l), M, x, sqrt(δ), p))
    )


@lemma("Theorem 3.5, one increment")
def one_increment_printed(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(p >= 2, 0 <= δ <= 1, γ <= M, defined(g), differences(shift(g, i, 0), M, γ, δ))
    calc(
        Lp(increment(g, i, l), p)
        <= scale(p, l)*arithmetic.delivered(γ, M, δ, p) | by(delivered_increment(g, i, l, M, γ, δ, p))
        <= scale(p, l)*(γ + 3*δ**(1/(8*(p-1)))*M) | by(arithmetic.invoking_printed(γ, M, δ, p))
    )


@lemma("Theorem 3.5, one increment, corrected")
def one_increment(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(p >= 2, 0 <= δ <= 1, γ <= M, defined(g), differences(shift(g, i, 0), M, γ, δ))
    calc(
        Lp(increment(g, i, l), p)
        <= scale(p, l)*arithmetic.delivered(γ, M, δ, p) | by(delivered_increment(g, i, l, M, γ, δ, p))
        <= scale(p, l)*(γ + 4*δ**(1/(16*(p-1)))*M) | by(arithmetic.invoking(γ, M, δ, p))
    )


@lemma("Theorem 3.5, one increment, without Lemma 3.3")
def direct_increment(g: Object, i: Int, l: Nat, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    """The increment is a conditional mean of the fluctuation of g_i itself. This keeps the printed exponent."""
    assume(p >= 2, 0 <= δ <= 1, γ <= M, defined(g), differences(shift(g, i, 0), M, γ, δ))
    f, T = sibling(g, i, 0, l), kept(g, i, l)
    on_sibling(g, i, 0, l)
    as_mean(g, i, l)
    calc(
        Lp(increment(g, i, l), p)
        == Lp(E[centred(f) | T], p) | by(equal_norms(increment(g, i, l), E[centred(f) | T], p))
        <= Lp(centred(f), p) | by(contraction(centred(f), p, T))
        <= scale(p, l)*(γ + 3*δ**(1/(8*(p-1)))*M) | by(lemma_3_4(f, l, shift(g, i, 0), M, γ, δ, p))
    )


# Theorem 3.5, the sum

def increments_within(g, i, l, p, X):
    return Lp(increment(g, i, l), p) <= scale(p, l)*X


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


@lemma("Theorem 3.5, each level has mean 0")
def centred_level(g: Object, i: Int, k: Nat):
    assume(i >= 1)
    mean = assume(conditional(g))
    zero = assume(means_vanish(g))
    still_centred(level(g, i, 0), level(g, i, k), kept(g, i, k), others(g, i)) | by(mean, zero)


@lemma("Theorem 3.5, the sum of the conditional means is centred")
def no_mean(g: Object, n: Int, k: Nat):
    assume(conditional(g), sum_of_means(g, n, k), means_vanish(g))
    f = means(g, k)
    have(all(E[level(g, i, k)] == 0 | by(centred_level(g, i, k)) for i in ints(1, 2**k)))
    have(padded(g, k, k) == centred(f) | by(centred_sum(lambda i: level(g, i, k), 2**k, value(f))))


@lemma("Theorem 3.5, each variable is in one term of that sum")
def small_moves(g: Object, n: Int, k: Nat, M: NonNeg):
    each = assume(mean_moves(g, n, k))
    bounded = assume(means_bounded(g, n, M))
    have(all(Abs(move(means(g, k), i)) <= 2*M | by(each, bounded) for i in ints(1, n)))


@lemma("Theorem 3.5, the conditional means")
def first_term(g: Object, n: Int, k: Nat, M: NonNeg, p: Real):
    assume(1 <= n <= 2**k, p >= 2, conditional(g), padding(g, n), means_of(g, n, k))
    assume(means_bounded(g, n, M), means_vanish(g))
    f = means(g, k)
    small_moves(g, n, k, M)
    no_mean(g, n, k)
    bounded_differences(f, n, 2*M, 2*M, p)
    calc(
        Lp(padded(g, k, k), p)
        == Lp(centred(f), p) | by(equal_norms(padded(g, k, k), centred(f), p))
        <= 2*sqrt(p*n)*(2*M) | by(unconditional(centred(f), p, 2*sqrt(p*n)*(2*M), rest(f)))
        == 4*sqrt(p*n)*M
    )


@lemma("Theorem 3.5, padding with zeros")
def padding_with_zeros(g: Object, n: Int, size: Int, p: Real):
    assume(1 <= n <= size, p >= 1)
    zeros = assume(padding(g, n))
    have(all(level(g, i, 0) == 0 | by(zeros) for i in ints(n+1, size)))
    have(sum(level(g, i, 0) for i in ints(n+1, size)) == 0)
    equal_norms(total(g, n), total(g, size), p) | by(two_ranges(lambda i: level(g, i, 0), n, size))


@lemma("Theorem 3.5, telescoping")
def over_levels(g: Object, n: Int, k: Nat, M: NonNeg, p: Real, D: Real):
    assume(1 <= n <= 2**k, p >= 2, conditional(g), padding(g, n), means_of(g, n, k))
    assume(means_bounded(g, n, M), means_vanish(g))
    assume(all(Lp(padded(g, k, l) - padded(g, k, l+1), p) <= D for l in ints(0, k-1)))
    calc(
        Lp(total(g, n), p)
        == Lp(padded(g, k, 0), p) | by(padding_with_zeros(g, n, 2**k, p))
        <= Lp(padded(g, k, k), p) + k*D | by(telescoping(lambda l: padded(g, k, l), k, p, D))
        <= k*D + 4*sqrt(p*n)*M | by(first_term(g, n, k, M, p))
    )


@lemma("Theorem 3.5, all levels")
def all_levels(g: Object, n: Int, k: Nat, M: NonNeg, p: Real, X: NonNeg):
    assume(1 <= n <= 2**k, p >= 2, conditional(g), padding(g, n), means_of(g, n, k))
    assume(means_bounded(g, n, M), means_vanish(g))
    assume(all(increments_within(g, i, l, p, X) for l in ints(0) for i in ints(1)))
    D = 6*sqrt(2)*p*2**k*X
    have(all(Lp(padded(g, k, l) - padded(g, k, l+1), p) <= D | by(one_level(g, k, l, p, X)) for l in ints(0, k-1)))
    over_levels(g, n, k, M, p, D)


@lemma("Theorem 3.5")
def theorem_3_5_printed(g: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(n >= 1, p >= 2, 0 <= δ <= 1, γ <= M, family(g, n), means_bounded(g, n, M), means_vanish(g))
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
    assume(n >= 1, p >= 2, family(g, n), means_bounded(g, n, M), means_vanish(g))
    assume(all(increments_within(g, i, l, p, X) for l in ints(0) for i in ints(1)))
    statement(Lp(total(g, n), p) <= 12*sqrt(2)*p*n*X*depth(n) + 4*sqrt(p*n)*M)
    arithmetic.levels(X, p, n)
    all_levels(g, n, depth(n), M, p, X) | by(arithmetic.padding(n))


@lemma("Theorem 3.5, corrected")
def theorem_3_5(g: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(n >= 1, p >= 2, 0 <= δ <= 1, γ <= M, family(g, n), means_bounded(g, n, M), means_vanish(g))
    each = assume(all(differences(shift(g, i, 0), M, γ, δ) for i in ints(1)))
    X = γ + 4*δ**(1/(16*(p-1)))*M
    have(all(
        increments_within(g, i, l, p, X) | by(each(i), one_increment(g, i, l, M, γ, δ, p))
        for l in ints(0) for i in ints(1)
    ))
    from_increments(g, n, M, p, X)


@lemma("Theorem 3.5, corrected, without Lemma 3.3")
def theorem_3_5_direct(g: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, p: Real):
    assume(n >= 1, p >= 2, 0 <= δ <= 1, γ <= M, family(g, n), means_bounded(g, n, M), means_vanish(g))
    each = assume(all(differences(shift(g, i, 0), M, γ, δ) for i in ints(1)))
    X = γ + 3*δ**(1/(8*(p-1)))*M
    have(all(
        increments_within(g, i, l, p, X) | by(each(i), direct_increment(g, i, l, M, γ, δ, p))
        for l in ints(0) for i in ints(1)
    ))
    from_increments(g, n, M, p, X)
