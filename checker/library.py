"""Standard concentration inequalities, as lemmas that a derivation can import and apply.

Each use must prove the hypotheses. Like any derivation this file is read and not run, and what it cites is reported.
"""

from sympy import Abs, E, Product, cosh, exp, log, sinh, sqrt
from sympy.abc import i

from checker import (
    Fn,
    Int,
    Nat,
    NonNeg,
    P,
    Pos,
    Random,
    Real,
    Set,
    Var,
    assume,
    by,
    calc,
    card,
    cite,
    filtration,
    finite,
    have,
    independent,
    induction,
    ints,
    joint,
    known,
    lemma,
    nonempty,
    rademacher,
    reals,
    statement,
)


def total(X, n):
    return sum(X(i) for i in ints(1, n))


def deviation(X, n):
    return sum(X(i) - E[X(i)] for i in ints(1, n))


@lemma("Chernoff's method")
def chernoff(Y: Random, λ: Pos, ψ: Real, t: Real):
    assume(E[exp(λ*Y)] <= exp(ψ))
    calc(P(Y >= t) <= E[exp(λ*Y)]/exp(λ*t) <= exp(ψ - λ*t))


@lemma("The generating function of an independent sum")
def independent_sum(X: Fn[Random], f: Fn, ψ: Fn, n: Int):
    assume(independent(X(i) for i in ints(1, n)), all(E[exp(f(i, X(i)))] <= exp(ψ(i)) for i in ints(1, n)))
    calc(
        E[exp(sum(f(i, X(i)) for i in ints(1, n)))]
        == Product(E[exp(f(i, X(i)))], (i, 1, n))
        <= exp(total(ψ, n))
    )


@lemma("Hoeffding's lemma")
def hoeffding_lemma(X: Random, a: Real, b: Real, λ: Real):
    assume(a <= X <= b)
    calc(E[exp(λ*(X - E[X]))] <= exp(λ**2*(b - a)**2/8))


@lemma("Hoeffding's inequality, for either tail")
def hoeffding_signed(X: Fn[Random], a: Fn, b: Fn, n: Int, t: Pos, σ: Real):
    v = sum((b(i) - a(i))**2 for i in ints(1, n))
    assume(v > 0, σ**2 == 1, independent(X(i) for i in ints(1, n)))
    within = assume(all(a(i) <= X(i) <= b(i) for i in ints(1, n)))
    statement(P(σ*deviation(X, n) >= t) <= exp(-2*t**2/v))
    λ = 4*t/v
    each = have(all(
        E[exp(σ*λ*(X(i) - E[X(i)]))] <= exp((σ*λ)**2*(b(i) - a(i))**2/8)
        | by(within(i), hoeffding_lemma(X(i), a(i), b(i), σ*λ))
        for i in ints(1, n)
    ))
    bound = calc(
        E[exp(λ*(σ*deviation(X, n)))]
        == E[exp(sum(σ*λ*(X(i) - E[X(i)]) for i in ints(1, n)))]
        <= exp(sum((σ*λ)**2*(b(i) - a(i))**2/8 for i in ints(1, n)))
        | by(each, independent_sum(X, lambda i, x: σ*λ*(x - E[X(i)]), lambda i: (σ*λ)**2*(b(i) - a(i))**2/8, n))
        == exp(λ**2*v/8)
    )
    calc(P(σ*deviation(X, n) >= t) <= exp(λ**2*v/8 - λ*t) | by(bound, chernoff(σ*deviation(X, n), λ, λ**2*v/8, t)))


@lemma("Hoeffding's inequality")
def hoeffding(X: Fn[Random], a: Fn, b: Fn, n: Int, t: Pos):
    v = sum((b(i) - a(i))**2 for i in ints(1, n))
    assume(v > 0, independent(X(i) for i in ints(1, n)), all(a(i) <= X(i) <= b(i) for i in ints(1, n)))
    D = deviation(X, n)
    calc(P(D >= t) <= P(1*D >= t) <= exp(-2*t**2/v) | by(hoeffding_signed(X, a, b, n, t, 1)))


@lemma("Hoeffding's inequality, for both tails of an average")
def hoeffding_average(X: Fn[Random], a: Real, b: Real, n: Int, ε: Pos):
    assume(n >= 1, a < b, independent(X(i) for i in ints(1, n)), all(a <= X(i) <= b for i in ints(1, n)))
    v, D = sum((b - a)**2 for i in ints(1, n)), deviation(X, n)
    have(v == n*(b - a)**2)
    calc(
        P(Abs(D/n) >= ε)
        <= P(1*D >= n*ε) + P(-1*D >= n*ε)
        <= 2*exp(-2*(n*ε)**2/v) | by(
            hoeffding_signed(X, lambda i: a, lambda i: b, n, n*ε, 1),
            hoeffding_signed(X, lambda i: a, lambda i: b, n, n*ε, -1),
        )
        == 2*exp(-2*n*ε**2/(b - a)**2)
    )


@lemma("Hoeffding's lemma for a martingale difference")
def conditional_hoeffding(D: Random, G: Random, c: Pos, λ: Real):
    assume(Abs(D) <= c, E[D | G] == 0)
    chord = have(exp(λ*D) <= cosh(λ*c) + D*sinh(λ*c)/c)
    calc(E[exp(λ*D) | G] <= cosh(λ*c) | by(chord) <= exp(λ**2*c**2/2))


@lemma("One more martingale difference")
def peeling(S: Random, D: Random, G: Random, λ: Real, K: Real):
    assume(known(S, G), E[exp(λ*D) | G] <= K)
    calc(E[exp(λ*(S + D))] <= K*E[exp(λ*S)])


@lemma("The generating function of a martingale")
def martingale(D: Fn[Random], F: Fn[Random], c: Fn[Pos], n: Int, k: Nat, λ: Real):
    assume(k <= n, filtration(F(i) for i in ints(0, n)), all(known(D(i), F(i)) for i in ints(1, n)))
    centred = assume(all(E[D(i) | F(i - 1)] == 0 for i in ints(1, n)))
    small = assume(all(Abs(D(i)) <= c(i) for i in ints(1, n)))
    def v(k): return sum(c(i)**2 for i in ints(1, k))
    with induction(k, E[exp(λ*total(D, k))] <= exp(λ**2*v(k)/2), start=0) as ih:
        earlier = total(D, k - 1)
        conditional_hoeffding(D(k), F(k - 1), c(k), λ) | by(centred(k), small(k))
        calc(
            E[exp(λ*total(D, k))]
            == E[exp(λ*(earlier + D(k)))]
            <= exp(λ**2*c(k)**2/2)*E[exp(λ*earlier)] | by(peeling(earlier, D(k), F(k - 1), λ, exp(λ**2*c(k)**2/2)))
            <= exp(λ**2*c(k)**2/2)*exp(λ**2*v(k - 1)/2) | by(ih)
            == exp(λ**2*v(k)/2)
        )


@lemma("Azuma's inequality")
def azuma(D: Fn[Random], F: Fn[Random], c: Fn[Pos], n: Int, t: Pos):
    """The D(i) are martingale differences for the filtration F."""
    assume(n >= 1, filtration(F(i) for i in ints(0, n)), all(known(D(i), F(i)) for i in ints(1, n)))
    assume(all(E[D(i) | F(i - 1)] == 0 for i in ints(1, n)), all(Abs(D(i)) <= c(i) for i in ints(1, n)))
    v = sum(c(i)**2 for i in ints(1, n))
    have(v > 0)
    martingale(D, F, c, n, n, t/v)
    calc(
        P(total(D, n) >= t)
        <= exp((t/v)**2*v/2 - t/v*t) | by(chernoff(total(D, n), t/v, (t/v)**2*v/2, t))
        == exp(-t**2/(2*v))
    )


@lemma("A maximum, by the generating functions")
def soft_maximum(X: Fn[Random], A: Set, λ: Pos, K: Real):
    M = max(X(a) for a in A)
    assume(finite(A), nonempty(A), all(E[exp(λ*X(a))] <= K for a in A))
    calc(exp(λ*E[M]) <= E[exp(λ*M)] <= sum(E[exp(λ*X(a))] for a in A) <= card(A)*K)


@lemma("The maximum of sub-Gaussian variables")
def maximal_inequality(X: Fn[Random], A: Set, v: Pos):
    λ, M = sqrt(2*log(card(A))/v), max(X(a) for a in A)
    assume(finite(A), card(A) >= 2)
    each = assume(all(E[exp(s*X(a))] <= exp(v*s**2/2) for a in A for s in reals()))
    statement(E[M] <= sqrt(2*v*log(card(A))))
    at_λ = have(all(E[exp(λ*X(a))] <= exp(v*λ**2/2) | by(each(a, λ)) for a in A))
    soft_maximum(X, A, λ, exp(v*λ**2/2)) | by(at_λ)


@lemma("A Rademacher sum is sub-Gaussian")
def rademacher_sum(σ: Fn[Random], x: Fn, n: Int, r: Real, s: Real):
    assume(independent(σ(i) for i in ints(1, n)), sum(x(i)**2 for i in ints(1, n)) <= r**2)
    signs = assume(all(rademacher(σ(i)) for i in ints(1, n)))
    each = have(all(E[exp(s*x(i)*σ(i))] <= exp((s*x(i))**2/2) | by(signs(i)) for i in ints(1, n)))
    calc(
        E[exp(s*sum(σ(i)*x(i) for i in ints(1, n)))]
        == E[exp(sum(s*x(i)*σ(i) for i in ints(1, n)))]
        <= exp(sum((s*x(i))**2/2 for i in ints(1, n)))
        | by(each, independent_sum(σ, lambda i, z: s*x(i)*z, lambda i: (s*x(i))**2/2, n))
        <= exp(r**2*s**2/2)
    )


@lemma("Massart's lemma")
def massart(σ: Fn[Random], x: Fn, A: Set, n: Int, r: Pos):
    """Each a in A names a vector with the coordinates x(a, i), and of length at most r."""
    assume(finite(A), card(A) >= 2, independent(σ(i) for i in ints(1, n)), all(rademacher(σ(i)) for i in ints(1, n)))
    short = assume(all(sum(x(a, i)**2 for i in ints(1, n)) <= r**2 for a in A))
    def X(a): return sum(σ(i)*x(a, i) for i in ints(1, n))
    have(all(
        E[exp(s*X(a))] <= exp(r**2*s**2/2) | by(short(a), rademacher_sum(σ, lambda i: x(a, i), n, r, s))
        for a in A for s in reals()
    ))
    calc(
        E[max(X(a) for a in A)]
        <= sqrt(2*r**2*log(card(A))) | by(maximal_inequality(X, A, r**2))
        == r*sqrt(2*log(card(A)))
    )


@lemma("Bernstein's inequality")
def bernstein(X: Fn[Random], b: NonNeg, v: Pos, n: Int, t: NonNeg):
    assume(independent(X(i) for i in ints(1, n)), sum(Var(X(i)) for i in ints(1, n)) <= v)
    assume(all(X(i) - E[X(i)] <= b for i in ints(1, n)))
    cite("Bernstein's inequality", P(deviation(X, n) >= t) <= exp(-t**2/(2*(v + b*t/3))))


def sample(X, n):
    return joint(X(j) for j in ints(1, n))


def replaced(X, n, i, z):
    return joint(z if j == i else X(j) for j in ints(1, n))


@lemma("McDiarmid's inequality")
def mcdiarmid(f: Fn, X: Fn[Random], A: Set, c: Fn, n: Int, t: NonNeg):
    """The points lie in A, and f(sample) moves by at most c(i) when any z in A replaces the i-th."""
    v, Y = sum(c(i)**2 for i in ints(1, n)), f(sample(X, n))
    assume(v > 0, independent(X(i) for i in ints(1, n)), all(X(i) in A for i in ints(1, n)))
    assume(all(Abs(Y - f(replaced(X, n, i, z))) <= c(i) for i in ints(1, n) for z in A))
    cite("McDiarmid's inequality", P(Y - E[Y] >= t) <= exp(-2*t**2/v))


@lemma("The Efron-Stein inequality")
def efron_stein(f: Fn, X: Fn[Random], n: Int):
    """Each term on the right is the variance in one point, given all the others."""
    Y = f(sample(X, n))
    assume(independent(X(i) for i in ints(1, n)))
    cite("the Efron-Stein inequality", Var(Y) <= sum(E[Var(Y, given=replaced(X, n, i, 0))] for i in ints(1, n)))
