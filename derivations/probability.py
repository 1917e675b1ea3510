"""The facts about random variables that both documents rely on. Only those about conditioning are cited."""

from sympy import Abs, E, sqrt

from checker import (
    Fn,
    Ind,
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
    induction,
    ints,
    lemma,
    opaque,
    reals,
)


def mix(γ, M, δ):
    """The mean of a difference that is M with probability δ, and γ otherwise."""
    return (1 - δ)*γ + δ*M


@lemma("Markov's inequality for a moment")
def markov(X: Random, p: Real, t: NonNeg, u: NonNeg):
    assume(p >= 1, Lp(X, p) <= t*u)
    calc(P(Abs(X) > t) <= u**p)


@lemma("Tails decrease")
def tails_decrease(X: Random, s: Real, t: Real):
    assume(s <= t)
    calc(P(X > t) <= P(X > s))


@lemma("Splitting an expectation on the good event")
def good_event(X: Random, D: Random, s: Real, G: Real, B: Real):
    """X is at most G unless D exceeds s, and always at most B."""
    assume(D > s or X <= G, X <= B)
    calc(E[X] <= E[G + (B - G)*Ind(D > s)] == mix(G, B, P(D > s)))


@lemma("The mean of a difference that is seldom above γ")
def mean_difference(X: Random, D: Random, γ: Real, M: Real):
    assume(Abs(X) <= D, D <= M)
    calc(Abs(E[X]) <= E[Abs(X)] <= mix(γ, M, P(D > γ)) | by(good_event(Abs(X), D, γ, γ, M)))


@lemma("The norm of a variable that is never negative")
def as_moment(X: Random[NonNeg], p: Real):
    assume(p >= 1)
    calc(Lp(X, p) == E[X**p]**(1/p))


@lemma("Equal variables have equal norms")
def equal_norms(X: Random, Y: Random, p: Real):
    assume(p >= 1, X == Y)
    calc(Lp(X, p) == Lp(Y, p))


@lemma("The union bound over two events")
def either_fails(X: Random, r: Real, Y: Random, s: Real, Z: Random, t: Real):
    assume(X > r or Y > s or Z <= t)
    calc(P(Z > t) <= P(X > r) + P(Y > s))


@lemma("The union bound over m events")
def union_bound(X: Fn[Random], t: Real, m: Nat, u: Real):
    assume(all(P(X(j) > t) <= u for j in ints(1, m)))
    calc(P(any(X(j) > t for j in ints(1, m))) <= sum(P(X(j) > t) for j in ints(1, m)) <= m*u)


@lemma("A sum of small terms")
def small_terms(a: Fn, n: Nat, x: Real):
    assume(all(Abs(a(i)) <= x for i in ints(1, n)))
    calc(Abs(sum(a(i) for i in ints(1, n))) <= n*x)


@lemma("A sum of small powers")
def small_powers(a: Fn, first: Int, last: Int, p: Real, D: NonNeg):
    assume(p >= 1, first <= last)
    each = assume(all(0 <= a(i) <= D for i in ints(first, last)))
    have(all(0 <= a(i)**p <= D**p | by(each(i)) for i in ints(first, last)))
    have(0 <= sum(a(i)**p for i in ints(first, last)) <= (last - first + 1)*D**p)


@lemma("Splitting a sum")
def two_ranges(X: Fn[Random], m: Nat, n: Int):
    assume(m <= n)
    calc(sum(X(i) for i in ints(1, n)) == sum(X(i) for i in ints(1, m)) + sum(X(i) for i in ints(m+1, n)))


@lemma("Minkowski's inequality")
def minkowski(X: Random, Y: Random, p: Real):
    assume(p >= 1)
    calc(Lp(X + Y, p) <= Lp(X, p) + Lp(Y, p))


@lemma("Minkowski's inequality for k terms")
def minkowski_sum(X: Fn[Random], k: Nat, p: Real, D: Real):
    assume(p >= 1, all(Lp(X(l), p) <= D for l in ints(0, k-1)))
    calc(Lp(sum(X(l) for l in ints(0, k-1)), p) <= sum(Lp(X(l), p) for l in ints(0, k-1)) <= k*D)


@lemma("Telescoping, and the triangle inequality")
def telescoping(T: Fn[Random], k: Nat, p: Real, D: Real):
    assume(p >= 1, all(Lp(T(l) - T(l+1), p) <= D for l in ints(0, k-1)))
    steps = sum(T(l) - T(l+1) for l in ints(0, k-1))
    calc(
        Lp(T(0), p)
        == Lp(T(k) + steps, p) | by(equal_norms(T(0), T(k) + steps, p))
        <= Lp(T(k), p) + Lp(steps, p) | by(minkowski(T(k), steps, p))
        <= Lp(T(k), p) + k*D | by(minkowski_sum(lambda l: T(l) - T(l+1), k, p, D))
    )


@lemma("The triangle inequality over consecutive blocks")
def over_blocks(X: Fn[Random], count: Nat, size: Nat, p: Real, D: Real):
    def between(first, last): return sum(X(i) for i in ints(first, last))
    assume(p >= 1)
    each = assume(all(Lp(between((j-1)*size + 1, j*size), p) <= D for j in ints(1)))
    earlier, latest = between(1, (count-1)*size), between((count-1)*size + 1, count*size)
    with induction(count, Lp(between(1, count*size), p) <= count*D, start=0) as ih:
        calc(
            Lp(between(1, count*size), p)
            == Lp(earlier + latest, p)
            <= Lp(earlier, p) + Lp(latest, p) | by(minkowski(earlier, latest, p))
            <= (count-1)*D + D | by(ih, each(count))
        )


# Conditioning. W names a difference that depends on two independent things, the first of which is held fixed.

whole = opaque("whole", Random[NonNeg])  # whole(W): the difference, with both random
fixed = opaque("fixed", Random)  # fixed(W): the first, whose outcomes are named by real numbers
section = opaque("section", Random[NonNeg])  # section(W, S): the difference when the first is S
share = opaque("share", NonNeg)  # share(W, γ, S) is δ(S): the chance that it is then above γ


@lemma("Conditioning")
def conditioning(W: Object, γ: Real, M: Real, S: Real):
    assume(whole(W) <= M)
    cite("conditioning", section(W, S) <= M, share(W, γ, S) == P(section(W, S) > γ))


@lemma("A fraction with mean δ seldom exceeds √δ")
def seldom_large(W: Object, γ: Real, δ: NonNeg):
    assume(P(whole(W) > γ) <= δ)
    cite("conditioning: the tower property", E[share(W, γ, fixed(W))] == P(whole(W) > γ))
    calc(P(share(W, γ, fixed(W)) > sqrt(δ)) <= sqrt(δ))


@lemma("What holds where δ(S) <= √δ is likely")
def likely(W: Object, Y: Fn, γ: Real, δ: NonNeg, x: Real):
    assume(P(whole(W) > γ) <= δ)
    small = assume(all(Y(S) <= x for S in reals() if share(W, γ, S) <= sqrt(δ)))
    calc(
        P(Y(fixed(W)) > x)
        <= P(share(W, γ, fixed(W)) > sqrt(δ)) | by(small)
        <= sqrt(δ) | by(seldom_large(W, γ, δ))
    )
