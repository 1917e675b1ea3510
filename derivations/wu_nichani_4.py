"""Wu and Nichani (2021), sections 4 and 5: the applications. A name that ends in _printed holds an erratum."""

from sympy import Abs, E, Max, exp, log, sqrt

from checker import (
    Fn,
    Int,
    NonNeg,
    O,
    Omega,
    P,
    Pos,
    Random,
    Real,
    Theta,
    assume,
    by,
    calc,
    erratum,
    gaussian,
    have,
    ints,
    lemma,
    statement,
)

from .probability import union_bound
from .wu_nichani_2_arithmetic import kutin_niyogi

# 4.1: nearest neighbour interpolation on a grid of k by k squares

@lemma("Section 4.1, distances in the grid")
def grid_distance(x: Real, y: Real, squares: Pos, k: Int):
    assume(k >= 1, Abs(x) <= squares/k, Abs(y) <= squares/k)
    calc(sqrt(x**2 + y**2) <= squares*sqrt(2)/k)


@lemma("Section 4.1, the stability at a point")
def neighbour_stability(u: Real, w: Real, x1: Real, y1: Real, x2: Real, y2: Real, k: Int):
    """u and w are f(x) - f(x_j) and f(x) - f(x_k); the offsets to x_j and x_k are (x1, y1) and (x2, y2)."""
    nearest, second = sqrt(x1**2 + y1**2), sqrt(x2**2 + y2**2)
    assume(k >= 2, Abs(u) <= nearest, Abs(w) <= second, Abs(x1) <= 1/k, Abs(y1) <= 1/k, Abs(x2) <= 2/k, Abs(y2) <= 2/k)
    calc(
        Abs(Abs(u) - Abs(w))
        <= Max(Abs(u), Abs(w))
        <= Max(nearest, second)
        <= 2*sqrt(2)/k | by(grid_distance(x1, y1, 1, k), grid_distance(x2, y2, 2, k))
        <= O(1/k)
    )


@lemma("Section 4.1, some square is empty")
def empty_square(empty: Fn[Random], k: Int, n: Int):
    """empty(j) is 1 if no point falls in square j, and 0 otherwise."""
    assume(k >= 1, n >= 1, all(P(empty(j) > 0) <= (1 - 1/k**2)**n for j in ints(1, k**2)))
    calc(
        P(any(empty(j) > 0 for j in ints(1, k**2)))
        <= k**2*(1 - 1/k**2)**n | by(union_bound(empty, 0, k**2, (1 - 1/k**2)**n))
        <= k**2*exp(-n/k**2)
    )


@lemma("Section 4.1, the failure probability")
def failure_probability(k: Int, n: Int, c: Real):
    """k² = O(n/log n) gives 1/poly(n) if its constant is below 1."""
    assume(k >= 1, n >= 3, c > 1, k**2 <= n/(c*log(n)))
    calc(k**2*exp(-n/k**2) <= n*exp(-c*log(n)) == n**(1 - c))


def stability(n):
    """2√2/k for k² = n/(2 log n)."""
    return 2*sqrt(2)/sqrt(n/(2*log(n)))


@lemma("Section 4.1, the rate")
def rate_printed(n: Real):
    assume(n >= 3)
    calc(stability(n) == 4*sqrt(log(n)/n))
    calc(4*sqrt(log(n)/n) <= O(log(n)/n) | erratum("it is O(√(log n/n)), as the next sentence has it"), large=n)


@lemma("Section 4.1, the rate, corrected")
def rate(n: Real):
    assume(n >= 3)
    calc(stability(n) == Theta(sqrt(log(n)/n)))


@lemma("Section 4.1, polynomial δ₁ and δ₂ leave a constant")
def constant_term(n: Int, a: Pos, c: Pos):
    assume(n >= 2)
    calc((n**(-c))**(1/(16*log(1/n**(-a)))) == exp(-c/(16*a)))


@lemma("Section 4.1, a coarser grid makes Theorem 3.7 effective")
def effective(n: Int, δ1: NonNeg):
    squares = n/(17*log(n)**3)
    assume(n >= 3, δ1 <= squares*exp(-n/squares))
    statement(δ1**(1/(32*log(n))) <= 1/sqrt(n))
    calc(δ1 <= n*exp(-17*log(n)**3) <= exp(-16*log(n)**2))


@lemma("Section 5, Theorem 2.5 is effective for polynomial δ")
def kutin_niyogi_regime(n: Int):
    assume(n >= 2)
    calc(kutin_niyogi(n, 1, 1/n, n**(-4), sqrt(8*log(n)/n)) <= 3/n)


# 4.2: strongly convex ERM

@lemma("Section 4.2, the choice of λ")
def regularisation(ρ: Pos, B: Pos, λ: Pos, n: Int):
    """Stability plus the regulariser, for hypotheses of norm B."""
    assume(n >= 1)
    calc(4*ρ**2/(λ*n) + λ*B**2/2 >= 2*sqrt(2)*ρ*B/sqrt(n) >= Omega(1/sqrt(n)), fixed=(ρ, B))


@lemma("Section 4.2, the stability at λ = 1/√n")
def regularised_stability(ρ: Pos, n: Int):
    assume(n >= 1)
    calc(4*ρ**2/(1/sqrt(n)*n) == 4*ρ**2/sqrt(n) <= O(1/sqrt(n)), fixed=ρ)


@lemma("Section 4.2, the lowest singular value")
def singular_value(N: Pos, d: NonNeg):
    assume(d <= N)
    calc(sqrt(N) - sqrt(N - d) == d/(sqrt(N) + sqrt(N - d)))


@lemma("Section 4.2, its rate for d = n^(1/4)")
def singular_rate(n: Int):
    assume(n >= 1)
    lowest = sqrt(n + n**(1/4)) - sqrt(n)
    have(0 <= lowest <= n**(-1/4)/2)
    have(lowest == O(n**(-1/4)), lowest**2 == O(1/sqrt(n)))


@lemma("Section 4.2, Lipschitz and strongly convex bound the range")
def bounded_range(λ: Pos, ρ: NonNeg, D: NonNeg):
    assume(-ρ*D + λ*D**2/2 <= ρ*D)
    calc(D <= 4*ρ/λ)


def loss(h, y):
    return (y - h)**2/2


@lemma("Section 4.2, strong convexity")
def convexity_printed(h: Real, other: Real, y: Real):
    """h is A_S, `other` is the output after a replacement, and λ = 1."""
    calc(
        loss(h, y) - loss(other, y)
        >= Abs(h - other)*(-Abs(h - y) + Abs(h - other)/2) | erratum("the two losses are the wrong way round")
    )


@lemma("Section 4.2, strong convexity, corrected")
def convexity(h: Real, other: Real, y: Real):
    calc(loss(other, y) - loss(h, y) >= Abs(h - other)*(-Abs(h - y) + Abs(h - other)/2))


@lemma("Section 4.2, the Gaussian tail")
def both_tails(X: Random, t: Pos):
    assume(gaussian(X, 0, 1))
    upper = calc(P(X >= t) <= E[exp(t*X)]/exp(t*t) == exp(-t**2/2))
    lower = calc(P(-X >= t) <= E[exp(-t*X)]/exp(t*t) == exp(-t**2/2))
    calc(P(Abs(X) > t) <= P(X >= t) + P(-X >= t) <= 2*exp(-t**2/2) | by(upper, lower))


@lemma("Section 4.2, the Gaussian tail and its union bound")
def gaussian_tail(x: Fn[Random], n: Int):
    t = n**(1/4)
    assume(n >= 1024)
    normal = assume(all(gaussian(x(j), 0, 1) for j in ints(1, n)))
    have(all(P(Abs(x(j)) > t) <= 2*exp(-t**2/2) | by(normal(j), both_tails(x(j), t)) for j in ints(1, n)))
    calc(
        P(any(Abs(x(j)) > t for j in ints(1, n)))
        <= n*(2*exp(-t**2/2)) | by(union_bound(lambda j: Abs(x(j)), t, n, 2*exp(-t**2/2)))
        == 2*n*exp(-sqrt(n)/2)
        <= exp(-sqrt(n)/4)
    )


@lemma("Section 4.2, the stability for ρ = O(n^(1/4))")
def final_rate(ρ: NonNeg, λ: Pos, K: Pos, n: Int):
    assume(n >= 1, ρ <= K*n**(1/4))
    calc(4*ρ**2/(λ*n) <= 4*K**2/(λ*sqrt(n)) <= O(1/sqrt(n)), fixed=(λ, K))
