"""Wu and Nichani (2021), Lemmas 2.6 and 2.7: from the Efron-Stein inequalities to the moment bounds.

Lemma 3.4 uses Lemma 2.7 with some variables held fixed, so all is stated given those, and δ may depend on them.
M bounds every difference, so γ <= M costs nothing.
"""

from sympy import Abs, E, Max, log, sqrt

from checker import (
    Fn,
    Ind,
    Int,
    Lp,
    NonNeg,
    Object,
    P,
    Random,
    Real,
    assume,
    base,
    by,
    calc,
    cases,
    cite,
    have,
    induction,
    ints,
    joint,
    known,
    lemma,
    opaque,
    reals,
    statement,
)

from . import wu_nichani_2_arithmetic as arithmetic
from .probability import (
    good_event_given,
    integrated,
    markov,
    mix,
    proper,
    seldom_large_given,
    share,
    size,
    size_as_moment,
    sizes_increase,
)
from .wu_nichani_2_arithmetic import b, b_prime, c, split, v

# f is a function of independent variables, and of others that are held fixed.
arity = opaque("arity")  # the number of the former
points = opaque("points", Random)  # their values
rest = opaque("rest", Random)  # the others; there may be none
value = opaque("value", Random)  # f(S)
move = opaque("move", Random)  # move(f, i) = f(S) - f(S with z' at i), for a random z'


def sample(f):
    return joint(points(f), rest(f))


def centred(f):
    return value(f) - E[value(f) | rest(f)]


def V(f, σ, n):
    """V⁺ for σ = 1, and that of -f for σ = -1."""
    return sum(E[Max(σ*move(f, i), 0)**2 | sample(f)] for i in ints(1, n))


def m(f, σ, q):
    return size(Max(σ*centred(f), 0), q, rest(f))


def fluctuation(f, q):
    return size(Abs(centred(f)), q, rest(f))


def moves(f, n, D):
    """f has n variables, and D bounds its change when z' replaces any of them."""
    return arity(f) == n and all(Abs(move(f, i)) <= D for i in ints(1, n))


def weak_bd(f, n, D, M, γ, δ):
    return moves(f, n, D) and D <= M and known(δ, rest(f)) and share(D, γ, rest(f)) <= δ


def strong_bd(f, n, D, M, γ, δ):
    """Definition 2.4: the bound does not depend on z'."""
    return weak_bd(f, n, D, M, γ, δ) and known(D, sample(f))


@lemma("Lemma 2.6, as used: one moment gives a tail")
def lemma_2_6(Y: Random, B: NonNeg, δ: Real):
    """The bound on the moment depends on p, so only p = log(e/δ) is used."""
    p = log(E/δ)
    assume(0 < δ < 1, Lp(Y, p) <= B)
    calc(P(Abs(Y) > E*B) <= (1/E)**p | by(markov(Y, p, E*B, 1/E)) == δ/E <= δ)


# What is cited

@lemma("The Efron-Stein inequality")
def efron_stein(f: Object, σ: Real, n: Int):
    assume(arity(f) == n)
    cite("the Efron-Stein inequality", m(f, σ, 2)**2 <= size(V(f, σ, n), 1, rest(f)))


@lemma("The Efron-Stein inequality for higher moments")
def efron_stein_extension(f: Object, σ: Real, n: Int, q: Real):
    assume(q >= 2, arity(f) == n)
    cite(
        "Boucheron, Lugosi and Massart, Lemma 15.1",
        m(f, σ, q)**q <= m(f, σ, q-1)**q + (q-1)*E[V(f, σ, n)*Max(σ*centred(f), 0)**(q-2) | rest(f)],
    )


# The recursion and its solution, for any increasing b with ‖V⁺‖_r <= n b_2r²

@lemma("Lemma 2.7, Hölder's inequality")
def hoelder(V: Random, X: Random, q: Real, R: Random):
    assume(q >= 2, V >= 0, X >= 0)
    with cases(E[V*X**(q-2) | R] <= size(V, q-1, R)*size(X, q-1, R)**(q-2)):
        if q == 2:
            calc(E[V*X**(q-2) | R] == E[V**(q-1) | R] == size(V, q-1, R)*size(X, q-1, R)**(q-2))
        else:
            u, x = E[V**(q-1) | R], E[X**(q-1) | R]
            calc(
                E[V*X**(q-2) | R]
                <= u**(1/(q-1))*x**((q-2)/(q-1))
                == size(V, q-1, R)*size(X, q-1, R)**(q-2)
                | by(arithmetic.as_norms(u, x, size(V, q-1, R), size(X, q-1, R), q))
            )


@lemma("Lemma 2.7, V⁺ is not negative")
def positive_vplus(X: Fn[Random], n: Int, S: Random):
    have(sum(E[Max(X(i), 0)**2 | S] for i in ints(1, n)) >= 0)


@lemma("Lemma 2.7, the recursive inequality")
def recursion(V: Random, X: Random, B: Random, n: Real, q: Real, R: Random):
    def m(q): return size(X, q, R)
    assume(q >= 2, V >= 0, X >= 0, size(V, q-1, R) <= n*B**2, m(q)**q <= m(q-1)**q + (q-1)*E[V*X**(q-2) | R])
    calc(
        m(q)**q
        <= m(q-1)**q + (q-1)*size(V, q-1, R)*m(q-1)**(q-2) | by(hoelder(V, X, q, R))
        <= m(q-1)**q + n*(q-1)*B**2*m(q-1)**(q-2)
    )


def recurs(m, b, n, q):
    return m(q)**q <= m(q-1)**q + n*(q-1)*b(2*(q-1))**2*m(q-1)**(q-2)


@lemma("Lemma 2.7, the induction")
def positive_part(m: Fn, b: Fn, n: Real, q: Int):
    assume(n >= 1, q >= 2, all(m(k) >= 0 for k in reals(1)))
    second = assume(m(2)**2 <= n*b(2)**2)
    step = assume(all(recurs(m, b, n, k) for k in reals(2)))
    increasing = assume(all(0 <= b(j) <= b(k) for j in reals(1) for k in reals(j)))
    B, A = b(2*(q-1)), b(2*(q-2))
    increasing(2, 2*(q-1))
    claim = m(q) <= 2*B*sqrt(q*n)
    with induction(q, claim, start=2, base=by(second, arithmetic.base_2(m(2), b(2), n))) as ih:
        with cases(claim):
            if q == 3:
                arithmetic.base_3(m(3), m(2), b(4), b(2), n) | by(second, step(3))
            else:
                have(q >= 4)
                arithmetic.inductive_step(m(q), m(q-1), B, A, n, q) | by(ih, step(q), increasing(2*(q-2), 2*(q-1)))


@lemma("Lemma 2.7, the sharper induction, for real q")
def sharper_positive_part(m: Fn, b: Fn, n: Real, q: Real):
    assume(n >= 1, q >= 2, all(m(k) >= 0 for k in reals(1)))
    second = assume(m(2)**2 <= n*b(2)**2)
    step = assume(all(recurs(m, b, n, k) for k in reals(2)))
    increasing = assume(all(0 <= b(j) <= b(k) for j in reals(1) for k in reals(j)))
    lower = assume(all(m(k) <= m(2) for k in reals(1, 2)))
    B, A = b(2*(q-1)), b(2*(q-2))
    increasing(2, 2*(q-1))
    step(q)
    with induction(q, m(q) <= B*sqrt(2*q*n), start=2) as ih:
        with base():
            arithmetic.sharper_base(m(q), m(q-1), m(2), B, b(2), n, q) | by(second, lower(q-1))
        arithmetic.sharper_step(m(q), m(q-1), B, A, n, q) | by(ih, increasing(2*(q-2), 2*(q-1)))


def varies(f, σ, n, b, r):
    return size(V(f, σ, n), r, rest(f)) <= n*b(2*r)**2


@lemma("Lemma 2.7, the recursion for one sign")
def one_sign(f: Object, σ: Real, b: Fn[Random], n: Int):
    assume(n >= 1, arity(f) == n)
    variance = assume(all(varies(f, σ, n, b, r) for r in reals(1)))
    def own(q): return m(f, σ, q)
    X = Max(σ*centred(f), 0)
    positive_vplus(lambda i: σ*move(f, i), n, sample(f))
    have(
        all(own(k) >= 0 | by(size_as_moment(X, k, rest(f))) for k in reals(1)),
        own(2)**2 <= n*b(2)**2 | by(efron_stein(f, σ, n), variance(1)),
        all(
            recurs(own, b, n, k)
            | by(efron_stein_extension(f, σ, n, k), variance(k-1), recursion(V(f, σ, n), X, b(2*(k-1)), n, k, rest(f)))
            for k in reals(2)
        ),
    )


@lemma("A norm from its two parts")
def norm_from_parts(X: Random, q: Real, R: Random):
    assume(q >= 1)
    plus, minus = Max(1*X, 0), Max(-1*X, 0)
    calc(
        size(Abs(X), q, R)**q
        == E[Abs(X)**q | R] | by(size_as_moment(Abs(X), q, R))
        == E[plus**q | R] + E[minus**q | R]
        == size(plus, q, R)**q + size(minus, q, R)**q | by(size_as_moment(plus, q, R), size_as_moment(minus, q, R))
    )


@lemma("Lemma 2.7, the moment in terms of b")
def moment_printed(f: Object, b: Fn[Random], n: Int, q: Real):
    assume(n >= 1, q >= 2, arity(f) == n)
    assume(all(varies(f, 1, n, b, r) for r in reals(1)), all(varies(f, -1, n, b, r) for r in reals(1)))
    assume(all(0 <= b(j) <= b(k) for j in reals(1) for k in reals(j)))
    arithmetic.range_of_q_printed(q)
    positive_part(lambda k: m(f, 1, k), b, n, q) | by(one_sign(f, 1, b, n))
    positive_part(lambda k: m(f, -1, k), b, n, q) | by(one_sign(f, -1, b, n))
    norm_from_parts(centred(f), q, rest(f))
    arithmetic.two_sides_printed(fluctuation(f, q), m(f, 1, q), m(f, -1, q), b(2*(q-1)), n, q)


@lemma("Lemma 2.7, one part, corrected")
def one_part(f: Object, σ: Real, b: Fn[Random], n: Int, q: Real):
    assume(n >= 1, q >= 2, arity(f) == n, all(varies(f, σ, n, b, r) for r in reals(1)))
    assume(all(0 <= b(j) <= b(k) for j in reals(1) for k in reals(j)))
    have(all(m(f, σ, k) <= m(f, σ, 2) | by(sizes_increase(Max(σ*centred(f), 0), k, 2, rest(f))) for k in reals(1, 2)))
    sharper_positive_part(lambda k: m(f, σ, k), b, n, q) | by(one_sign(f, σ, b, n))


@lemma("Lemma 2.7, the moment in terms of b, corrected")
def moment(f: Object, b: Fn[Random], n: Int, q: Real):
    assume(n >= 1, q >= 2, arity(f) == n)
    assume(all(varies(f, 1, n, b, r) for r in reals(1)), all(varies(f, -1, n, b, r) for r in reals(1)))
    assume(all(0 <= b(j) <= b(k) for j in reals(1) for k in reals(j)))
    one_part(f, 1, b, n, q)
    one_part(f, -1, b, n, q)
    norm_from_parts(centred(f), q, rest(f))
    arithmetic.two_sides(fluctuation(f, q), m(f, 1, q), m(f, -1, q), b(2*(q-1)), n, q)


@lemma("Lemma 2.7, a moment of V⁺ from the good event")
def moment_of_vplus(V: Random, D: Random, s: Random, n: Int, G: Random[NonNeg], M: NonNeg, r: Real, R: Random):
    """V⁺ is at most nG unless D exceeds s, and always at most nM²."""
    assume(n >= 1, r >= 1, known(G, R), V >= 0, D > s or V <= n*G, V <= n*M**2)
    calc(
        size(V, r, R)**r
        == E[V**r | R] | by(size_as_moment(V, r, R))
        <= mix((n*G)**r, (n*M**2)**r, share(D, s, R)) | by(good_event_given(V**r, D, s, (n*G)**r, (n*M**2)**r, R))
        == n**r*split(r, G, M, share(D, s, R))
    )


@lemma("Lemma 2.7, V⁺ at one S")
def vplus(X: Fn[Random], σ: Real, n: Int, D: Random, M: NonNeg, γ: NonNeg, S: Random):
    """The X(i) are the changes."""
    assume(n >= 1, σ**2 == 1, D <= M)
    each = assume(all(Abs(X(i)) <= D for i in ints(1, n)))
    def square(i): return Max(σ*X(i), 0)**2
    total, x = sum(E[square(i) | S] for i in ints(1, n)), mix(γ**2, M**2, share(D, γ, S))
    have(all(E[square(i) | S] <= x | by(each(i), good_event_given(square(i), D, γ, γ**2, M**2, S)) for i in ints(1, n)))
    have(all(E[square(i) | S] <= M**2 | by(each(i)) for i in ints(1, n)))
    have(total >= 0, total <= n*x, total <= n*M**2)


# Strong bounded differences

@lemma("Lemma 2.7, strong: δ(S) is 0 at a good S")
def good_set(X: Random, D: Random, γ: Real, S: Random):
    assume(X <= D, known(D, S))
    most = calc(share(X, γ, S) <= share(D, γ, S) == Ind(D > γ))
    have((D > γ or share(X, γ, S) == 0) | by(most, proper(X, γ, S)))


@lemma("Lemma 2.7, strong: V⁺ in terms of b")
def strong_variance(f: Object, σ: Real, n: Int, D: Random, M: NonNeg, γ: NonNeg, δ: Random, r: Real):
    assume(n >= 1, σ**2 == 1, 0 <= δ <= 1, r >= 1, γ <= M, strong_bd(f, n, D, M, γ, δ))
    bad = share(D, γ, rest(f))
    vplus(lambda i: move(f, i), σ, n, D, M, γ, sample(f))
    moment_of_vplus(V(f, σ, n), D, γ, n, γ**2, M, r, rest(f)) | by(good_set(D, D, γ, sample(f)))
    proper(D, γ, rest(f))
    arithmetic.c_k(γ, M, δ, bad, 2*r)
    arithmetic.c_to_b(size(V(f, σ, n), r, rest(f)), c(2*r, γ, M, bad), c(2*r, γ, M, δ), n, r)


@lemma("Lemma 2.7, strong")
def lemma_2_7_strong_printed(f: Object, n: Int, D: Random, M: NonNeg, γ: NonNeg, δ: Random, q: Real):
    assume(n >= 1, 0 <= δ <= 1, q >= 2, γ <= M, strong_bd(f, n, D, M, γ, δ))
    statement(fluctuation(f, q) <= 2*(γ + δ**(1/(2*(q-1)))*M)*sqrt(q*n))
    def B(k): return b(k, γ, M, δ)
    have(all(varies(f, 1, n, B, r) | by(strong_variance(f, 1, n, D, M, γ, δ, r)) for r in reals(1)))
    have(all(varies(f, -1, n, B, r) | by(strong_variance(f, -1, n, D, M, γ, δ, r)) for r in reals(1)))
    have(all(0 <= B(j) <= B(k) | by(arithmetic.b_increases(γ, M, δ, j, k)) for j in reals(1) for k in reals(j)))
    moment_printed(f, B, n, q)
    arithmetic.b_bound(γ, M, δ, q)
    arithmetic.larger_b(fluctuation(f, q), B(2*(q-1)), γ + δ**(1/(2*(q-1)))*M, n, q)


@lemma("Lemma 2.7, strong, with its proof mended")
def lemma_2_7_strong(f: Object, n: Int, D: Random, M: NonNeg, γ: NonNeg, δ: Random, q: Real):
    """The printed bound, for real q >= 2. f need not be bounded."""
    assume(n >= 1, 0 <= δ <= 1, q >= 2, γ <= M, strong_bd(f, n, D, M, γ, δ))
    statement(fluctuation(f, q) <= 2*(γ + δ**(1/(2*(q-1)))*M)*sqrt(q*n))
    def B(k): return b(k, γ, M, δ)
    have(all(varies(f, 1, n, B, r) | by(strong_variance(f, 1, n, D, M, γ, δ, r)) for r in reals(1)))
    have(all(varies(f, -1, n, B, r) | by(strong_variance(f, -1, n, D, M, γ, δ, r)) for r in reals(1)))
    have(all(0 <= B(j) <= B(k) | by(arithmetic.b_increases(γ, M, δ, j, k)) for j in reals(1) for k in reals(j)))
    moment(f, B, n, q)
    arithmetic.b_bound(γ, M, δ, q)
    arithmetic.larger_b(fluctuation(f, q), B(2*(q-1)), γ + δ**(1/(2*(q-1)))*M, n, q)


# Weak bounded differences

@lemma("Lemma 2.7, weak: V⁺ in terms of b'")
def weak_variance(f: Object, σ: Real, n: Int, D: Random, M: NonNeg, γ: NonNeg, δ: Random, r: Real):
    assume(n >= 1, σ**2 == 1, 0 <= δ <= 1, r >= 1, γ <= M, weak_bd(f, n, D, M, γ, δ))
    d = share(D, γ, sample(f))
    bad = share(d, sqrt(δ), rest(f))
    vplus(lambda i: move(f, i), σ, n, D, M, γ, sample(f))
    arithmetic.below_typical(V(f, σ, n), n, γ, M, δ, d) | by(proper(D, γ, sample(f)))
    moment_of_vplus(V(f, σ, n), d, sqrt(δ), n, v(γ, M, δ), M, r, rest(f))
    proper(d, sqrt(δ), rest(f))
    arithmetic.split_ordered(γ, M, δ, bad, r) | by(seldom_large_given(D, γ, δ, sample(f), rest(f)))
    arithmetic.c_to_b_prime(size(V(f, σ, n), r, rest(f)), split(r, v(γ, M, δ), M, bad), γ, M, δ, n, r)


@lemma("Lemma 2.7, weak, with its proof mended")
def lemma_2_7_weak(f: Object, n: Int, D: Random, M: NonNeg, γ: NonNeg, δ: Random, q: Real):
    """The printed bound, for real q >= 2. f need not be bounded. The printed proof shares the strong case's gaps."""
    assume(n >= 1, 0 <= δ <= 1, q >= 2, γ <= M, weak_bd(f, n, D, M, γ, δ))
    statement(fluctuation(f, q) <= 2*(γ + 2*δ**(1/(4*(q-1)))*M)*sqrt(q*n))
    def B(k): return b_prime(k, γ, M, δ)
    have(all(varies(f, 1, n, B, r) | by(weak_variance(f, 1, n, D, M, γ, δ, r)) for r in reals(1)))
    have(all(varies(f, -1, n, B, r) | by(weak_variance(f, -1, n, D, M, γ, δ, r)) for r in reals(1)))
    have(all(0 <= B(j) <= B(k) | by(arithmetic.b_prime_increases(γ, M, δ, j, k)) for j in reals(1) for k in reals(j)))
    moment(f, B, n, q)
    arithmetic.b_prime_bound(γ, M, δ, q)
    arithmetic.larger_b(fluctuation(f, q), B(2*(q-1)), γ + 2*δ**(1/(4*(q-1)))*M, n, q)


@lemma("Remark 2.8, the moment form of bounded differences")
def bounded_differences(f: Object, n: Int, D: Random, M: NonNeg, q: Real):
    assume(n >= 1, q >= 2, moves(f, n, D), D <= M)
    have(share(D, M, rest(f)) <= 0)
    calc(
        fluctuation(f, q)
        <= 2*(M + 2*0**(1/(4*(q-1)))*M)*sqrt(q*n) | by(lemma_2_7_weak(f, n, D, M, M, 0, q))
        == 2*sqrt(q*n)*M
    )


@lemma("A bound that holds given R holds for the norm")
def unconditional(X: Random, p: Real, B: NonNeg, R: Random):
    assume(p >= 1, size(Abs(X), p, R) <= B)
    power = calc(Lp(X, p)**p == E[size(Abs(X), p, R)**p] | by(integrated(X, p, R)) <= B**p)
    calc(Lp(X, p) <= B | by(power))
