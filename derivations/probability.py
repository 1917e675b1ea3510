"""Random variables, and the general facts about them that both documents rely on.

An outcome, such as a training set, is named by a real number, so `all(... for S in reals())` reads "surely".
"""

from sympy import Abs, sqrt

from checker import NonNeg, Object, Real, assume, by, calc, cite, lemma, opaque, reals

at = opaque("at")  # at(X, S): the value of X at the outcome S
mean = opaque("mean")  # E[X]
norm = opaque("norm", NonNeg)  # norm(X, p) = E[|X|^p]^(1/p)
tail = opaque("tail", NonNeg)  # tail(X, t) = P[|X| > t]
above = opaque("above", NonNeg)  # above(X, t) = P[X > t]


@lemma("Markov's inequality")
def markov(X: Object, p: Real, t: NonNeg, u: NonNeg):
    assume(p >= 1, norm(X, p) <= t*u)
    cite("Markov's inequality", tail(X, t) <= u**p)


@lemma("A fraction with mean δ seldom exceeds √δ")
def markov_at_root(X: Object, δ: NonNeg):
    assume(norm(X, 1) <= δ)
    calc(tail(X, sqrt(δ)) <= sqrt(δ) | by(markov(X, 1, sqrt(δ), sqrt(δ))))


@lemma("The union bound")
def union_bound(X: Object, r: Real, Y: Object, s: Real, Z: Object, t: Real):
    assume(all(Abs(at(Z, S)) <= t for S in reals() if Abs(at(X, S)) <= r if Abs(at(Y, S)) <= s))
    cite("the union bound", tail(Z, t) <= tail(X, r) + tail(Y, s))


@lemma("Two-sided tails decrease")
def tail_decreases(X: Object, s: Real, t: Real):
    assume(s <= t)
    cite("monotonicity of probability", tail(X, t) <= tail(X, s))


@lemma("Upper tails decrease")
def above_decreases(X: Object, s: Real, t: Real):
    assume(s <= t)
    cite("monotonicity of probability", above(X, t) <= above(X, s))
