"""The facts about random variables that both documents rely on."""

from sympy import Abs, E, Min, sqrt

from checker import (
    Fn,
    Ind,
    Int,
    Lp,
    Nat,
    NonNeg,
    P,
    Pos,
    Random,
    Real,
    assume,
    by,
    calc,
    have,
    independent,
    induction,
    ints,
    known,
    lemma,
    reals,
    same_law,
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


@lemma("A tail bound holds further out")
def as_seldom_above(X: Random, s: Real, t: Real, δ: Real):
    assume(s <= t, P(X > s) <= δ)
    calc(P(X > t) <= P(X > s) <= δ)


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


# Conditioning. S and R are what is held fixed, and D bounds a difference.

def share(D, γ, S):
    """δ(S): the chance, given S, that the difference is above γ."""
    return P(D > γ, given=S)


def differences(D, M, γ, δ):
    """Weak bounded differences, for a function whose changes are at most D."""
    return D <= M and P(D > γ) <= δ


def size(X, p, R):
    """The p-norm, given R, of a variable that is never negative."""
    return E[X**p | R]**(1/p)


@lemma("γ may be taken to be at most M")
def capped(D: Random, M: Real, γ: Real, δ: Real):
    assume(differences(D, M, γ, δ))
    calc(P(D > Min(γ, M)) <= P(D > γ) <= δ)


@lemma("Splitting a conditional expectation on the good event")
def good_event_given(X: Random, D: Random, s: Random, G: Random, B: Real, R: Random):
    assume(known(G, R), D > s or X <= G, X <= B)
    calc(E[X | R] <= E[G + (B - G)*Ind(D > s) | R] == mix(G, B, share(D, s, R)))


@lemma("The conditional mean of a difference that is seldom above γ")
def mean_difference_given(X: Random, D: Random, γ: Real, M: Real, S: Random):
    assume(Abs(X) <= D, D <= M)
    calc(Abs(E[X | S]) <= E[Abs(X) | S] <= mix(γ, M, share(D, γ, S)) | by(good_event_given(Abs(X), D, γ, γ, M, S)))


@lemma("A conditional mean keeps a bound")
def mean_within(X: Random, M: Real, S: Random):
    assume(Abs(X) <= M)
    calc(Abs(E[X | S]) <= M)


@lemma("The size of a conditional mean")
def mean_size(X: Random, D: Random, S: Random):
    assume(Abs(X) <= D)
    calc(Abs(E[X | S]) <= E[Abs(X) | S] <= E[D | S])


@lemma("A conditional mean of a variable with conditional mean 0")
def still_centred(X: Random, Y: Random, S: Random, R: Random):
    assume(Y == E[X | S], E[X | R] == 0)
    calc(E[Y] == E[E[X | S]] == E[X] == E[E[X | R]] == 0)


@lemma("A difference of two conditional means")
def mean_of_difference(X: Random, Y: Random, Z: Random, R: Random, T: Random):
    assume(Y == E[X | T], E[E[X | R] | T] == Z)
    calc(Y - Z == E[X | T] - E[E[X | R] | T] == E[X - E[X | R] | T])


@lemma("The mean of a sum of centred terms")
def centred_sum(X: Fn[Random], n: Int, Y: Random):
    assume(all(E[X(i)] == 0 for i in ints(1, n)), Y == sum(X(i) for i in ints(1, n)))
    calc(E[Y] == E[sum(X(i) for i in ints(1, n))] == sum(E[X(i)] for i in ints(1, n)) == 0)


@lemma("Equal variables have equal conditional means")
def equal_means(X: Random, Y: Random, S: Random):
    assume(X == Y)
    calc(E[X | S] == E[Y | S])


@lemma("The tower property")
def nested(X: Random, Y: Random, Z: Random, S: Random, R: Random):
    assume(known(R, S), Y == E[X | S], Z == E[X | R])
    calc(E[Y | R] == E[E[X | S] | R] == E[X | R] == Z)


@lemma("Averaging over an independent point")
def averaged(f: Fn, h: Fn, X: Random, S: Random):
    assume(independent(X, S), all(E[f(s, X)] == h(s) for s in reals()))
    calc(E[f(S, X) | S] == h(S))


@lemma("Averaging over a fresh point")
def frozen(f: Fn, h: Fn, X: Random, Y: Random, S: Random):
    """h(s) is the mean of f(s, Y), and X has the law of Y."""
    assume(independent(X, S), same_law(X, Y))
    mean = assume(all(E[f(s, Y)] == h(s) for s in reals()))
    have(all(E[f(s, X)] == h(s) | by(mean(s)) for s in reals()))
    averaged(f, h, X, S)


@lemma("The mean of a conditional mean")
def whole_mean(X: Random, Y: Random, S: Random):
    assume(E[X | S] == Y)
    calc(E[X] == E[E[X | S]] == E[Y])


@lemma("What holds to within every η holds")
def without_slack(x: Real, y: Real):
    nearly = assume(all(x <= y + η for η in reals() if η > 0))
    have(x <= y | by(nearly((x - y)/2 if x > y else 1)))


@lemma("A conditional probability lies in [0, 1]")
def proper(D: Random, γ: Random, S: Random):
    have(0 <= share(D, γ, S) <= 1)


@lemma("A fraction with mean δ seldom exceeds √δ")
def seldom_large(D: Random, γ: Real, δ: NonNeg, S: Random):
    assume(P(D > γ) <= δ)
    have(E[share(D, γ, S)] == P(D > γ))
    calc(P(share(D, γ, S) > sqrt(δ)) <= sqrt(δ))


@lemma("Markov's inequality at √δ, given R")
def markov_given(X: Random, δ: Random[NonNeg], R: Random):
    assume(known(δ, R), X >= 0, E[X | R] <= δ)
    calc(share(X, sqrt(δ), R) <= sqrt(δ))


@lemma("A fraction with mean δ seldom exceeds √δ, given R")
def seldom_large_given(D: Random, γ: Real, δ: Random[NonNeg], S: Random, R: Random):
    assume(known(R, S), known(δ, R), share(D, γ, R) <= δ)
    have(E[share(D, γ, S) | R] == share(D, γ, R))
    markov_given(share(D, γ, S), δ, R)


@lemma("What grows with δ(S) is seldom above its value at √δ")
def likely(Y: Random, D: Random, S: Random, M: Real, γ: Real, δ: NonNeg, c: Pos):
    assume(γ <= M, P(D > γ) <= δ, Y <= c*mix(γ, M, share(D, γ, S)))
    calc(P(Y > c*mix(γ, M, sqrt(δ))) <= P(share(D, γ, S) > sqrt(δ)) <= sqrt(δ) | by(seldom_large(D, γ, δ, S)))


@lemma("A conditional norm and its moment")
def size_as_moment(X: Random, p: Real, R: Random):
    assume(p >= 1, X >= 0)
    have(E[X**p | R] >= 0, size(X, p, R) >= 0, size(X, p, R)**p == E[X**p | R])


@lemma("Conditional norms increase")
def sizes_increase(X: Random, p: Real, q: Real, R: Random):
    assume(1 <= p <= q, X >= 0)
    have(E[X**p | R] <= E[X**q | R]**(p/q))
    calc(size(X, p, R) <= size(X, q, R))


@lemma("A norm from the conditional norms")
def integrated(X: Random, p: Real, R: Random):
    assume(p >= 1)
    calc(Lp(X, p)**p == E[Abs(X)**p] == E[E[Abs(X)**p | R]] == E[size(Abs(X), p, R)**p])


@lemma("Conditioning does not increase a norm")
def contraction(X: Random, p: Real, R: Random):
    assume(p >= 1)
    have(Abs(E[X | R]) <= E[Abs(X) | R])
    sizes_increase(Abs(X), 1, p, R)
    have(Abs(E[X | R])**p <= E[Abs(X)**p | R])
    have(E[Abs(E[X | R])**p] <= E[Abs(X)**p])
    calc(Lp(E[X | R], p) <= Lp(X, p))
