"""Wu and Nichani (2021), Lemmas 2.6 and 2.7: from the Efron-Stein inequalities to the moment bounds."""

from sympy import Abs, E, Max, log, sqrt

from checker import (
    Fn,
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
    lemma,
    opaque,
    predicate,
    reals,
    statement,
)

from . import wu_nichani_2_arithmetic as arithmetic
from .probability import as_moment, conditioning, fixed, good_event, markov, mix, section, seldom_large, share, whole
from .wu_nichani_2_arithmetic import b, b_prime, c, split, typical

# f is a function of independent variables S.
arity = opaque("arity")  # their number
centred = opaque("centred", Random)  # f(S) - E[f(S)]
negative = opaque("negative", Object)  # -f
bounded = predicate("bounded")  # bounded(f, M): |f| <= M surely
move = opaque("move", Random)  # move(f, S, i) = f(S) - f(S with z' at i), for a random z'
swing = opaque("swing", Object)  # the largest size of a move over i; it depends on S, held fixed, and on z'
worst = opaque("worst", NonNeg)  # worst(f, S): the largest over z' too
vplus = opaque("vplus", NonNeg)  # vplus(f, S): the value of V⁺ at S


def sample(f):
    return fixed(swing(f))


def V(f):
    return vplus(f, sample(f))


def m(f, q):
    return Lp(Max(centred(f), 0), q)


def strong_bd(f, n, M, γ, δ):
    """Definition 2.4."""
    return arity(f) == n and worst(f, sample(f)) <= M and P(worst(f, sample(f)) > γ) <= δ


def weak_bd(f, n, M, γ, δ):
    return arity(f) == n and whole(swing(f)) <= M and P(whole(swing(f)) > γ) <= δ


@lemma("Lemma 2.6, as used: one moment gives a tail")
def lemma_2_6(Y: Random, B: NonNeg, δ: Real):
    """The bound on the moment depends on p, so only p = log(e/δ) is used."""
    p = log(E/δ)
    assume(0 < δ < 1, Lp(Y, p) <= B)
    calc(P(Abs(Y) > E*B) <= (1/E)**p | by(markov(Y, p, E*B, 1/E)) == δ/E <= δ)


# What is cited

@lemma("The Efron-Stein inequality")
def efron_stein(f: Object):
    cite("the Efron-Stein inequality", m(f, 2)**2 <= Lp(V(f), 1))


@lemma("The Efron-Stein inequality for higher moments")
def efron_stein_extension(f: Object, q: Real):
    assume(q >= 2)
    cite(
        "Boucheron, Lugosi and Massart, Lemma 15.1",
        m(f, q)**q <= m(f, q-1)**q + (q-1)*E[V(f)*Max(centred(f), 0)**(q-2)],
    )


@lemma("V⁺, given S")
def vplus_given(f: Object, n: Int, S: Real):
    assume(n >= 1, arity(f) == n)
    cite("conditioning on S", vplus(f, S) == sum(E[Max(move(f, S, i), 0)**2] for i in ints(1, n)))


@lemma("Strong bounded differences of -f")
def strong_symmetry(f: Object, n: Int, M: Real, γ: Real, δ: Real):
    assume(strong_bd(f, n, M, γ, δ))
    cite("symmetry between f and -f", strong_bd(negative(f), n, M, γ, δ))


@lemma("Weak bounded differences of -f")
def weak_symmetry(f: Object, n: Int, M: Real, γ: Real, δ: Real):
    assume(weak_bd(f, n, M, γ, δ))
    cite("symmetry between f and -f", weak_bd(negative(f), n, M, γ, δ))


# The recursion and its solution, for any increasing b with ‖V⁺‖_r <= n b_2r²

@lemma("Lemma 2.7, Hölder's inequality")
def hoelder(V: Random[NonNeg], X: Random[NonNeg], q: Real):
    assume(q >= 2)
    with cases(E[V*X**(q-2)] <= Lp(V, q-1)*Lp(X, q-1)**(q-2)):
        if q == 2:
            pass
        else:
            u, x = E[V**(q-1)], E[X**(q-1)]
            calc(
                E[V*X**(q-2)]
                <= u**(1/(q-1))*x**((q-2)/(q-1))
                == Lp(V, q-1)*Lp(X, q-1)**(q-2)
                | by(as_moment(V, q-1), as_moment(X, q-1), arithmetic.as_norms(u, x, Lp(V, q-1), Lp(X, q-1), q))
            )


@lemma("Lemma 2.7, the recursive inequality")
def recursion(f: Object, B: NonNeg, n: Real, q: Real):
    assume(q >= 2, Lp(V(f), q-1) <= n*B**2)
    X = Max(centred(f), 0)
    calc(
        m(f, q)**q
        <= m(f, q-1)**q + (q-1)*E[V(f)*X**(q-2)] | by(efron_stein_extension(f, q))
        <= m(f, q-1)**q + (q-1)*Lp(V(f), q-1)*m(f, q-1)**(q-2) | by(hoelder(V(f), X, q))
        <= m(f, q-1)**q + n*(q-1)*B**2*m(f, q-1)**(q-2)
    )


@lemma("Lemma 2.7, the induction")
def positive_part(f: Object, b: Fn, n: Real, q: Int):
    assume(n >= 1, q >= 2)
    variance = assume(all(Lp(V(f), r) <= n*b(2*r)**2 for r in reals(1)))
    increasing = assume(all(0 <= b(j) <= b(k) for j in reals(1) for k in reals(j)))
    B, A = b(2*(q-1)), b(2*(q-2))
    second = calc(m(f, 2)**2 <= n*b(2)**2 | by(efron_stein(f), variance(1)))
    increasing(2, 2*(q-1))
    claim = m(f, q) <= 2*B*sqrt(q*n)
    with induction(q, claim, start=2, base=by(second, arithmetic.base_2(m(f, 2), b(2), n))) as ih:
        step = recursion(f, B, n, q) | by(variance(q-1))
        with cases(claim):
            if q == 3:
                arithmetic.base_3(m(f, 3), m(f, 2), b(4), b(2), n) | by(second, step)
            else:
                have(q >= 4)
                arithmetic.inductive_step(m(f, q), m(f, q-1), B, A, n, q) | by(ih, step, increasing(2*(q-2), 2*(q-1)))


@lemma("Lemma 2.7, the sharper induction, for real q")
def sharper_positive_part(f: Object, b: Fn, n: Real, q: Real):
    assume(n >= 1, q >= 2)
    variance = assume(all(Lp(V(f), r) <= n*b(2*r)**2 for r in reals(1)))
    increasing = assume(all(0 <= b(j) <= b(k) for j in reals(1) for k in reals(j)))
    B, A = b(2*(q-1)), b(2*(q-2))
    second = calc(m(f, 2)**2 <= n*b(2)**2 | by(efron_stein(f), variance(1)))
    increasing(2, 2*(q-1))
    recursion(f, B, n, q) | by(variance(q-1))
    with induction(q, m(f, q) <= B*sqrt(2*q*n), start=2) as ih:
        with base():
            have(m(f, q-1) <= m(f, 2))
            arithmetic.sharper_base(m(f, q), m(f, q-1), m(f, 2), B, b(2), n, q) | by(second)
        arithmetic.sharper_step(m(f, q), m(f, q-1), B, A, n, q) | by(ih, increasing(2*(q-2), 2*(q-1)))


@lemma("A norm from its two parts")
def norm_from_parts(f: Object, q: Real):
    assume(q >= 1)
    X, Y = centred(f), centred(negative(f))
    cite("symmetry between f and -f", Y == -X)
    calc(
        Lp(X, q)**q
        == E[Abs(X)**q]
        == E[Max(X, 0)**q] + E[Max(Y, 0)**q]
        == m(f, q)**q + m(negative(f), q)**q
    )


@lemma("Lemma 2.7, the moment in terms of b")
def moment_printed(f: Object, b: Fn, n: Real, q: Real):
    assume(n >= 1, q > 1)
    assume(all(Lp(V(f), r) <= n*b(2*r)**2 for r in reals(1)))
    assume(all(Lp(V(negative(f)), r) <= n*b(2*r)**2 for r in reals(1)))
    assume(all(0 <= b(j) <= b(k) for j in reals(1) for k in reals(j)))
    arithmetic.range_of_q_printed(q)
    positive_part(f, b, n, q)
    positive_part(negative(f), b, n, q)
    norm_from_parts(f, q)
    arithmetic.two_sides_printed(Lp(centred(f), q), m(f, q), m(negative(f), q), b(2*(q-1)), n, q)


@lemma("Lemma 2.7, the moment in terms of b, corrected")
def moment(f: Object, b: Fn, n: Real, q: Real):
    assume(n >= 1, q >= 2)
    assume(all(Lp(V(f), r) <= n*b(2*r)**2 for r in reals(1)))
    assume(all(Lp(V(negative(f)), r) <= n*b(2*r)**2 for r in reals(1)))
    assume(all(0 <= b(j) <= b(k) for j in reals(1) for k in reals(j)))
    sharper_positive_part(f, b, n, q)
    sharper_positive_part(negative(f), b, n, q)
    norm_from_parts(f, q)
    arithmetic.two_sides(Lp(centred(f), q), m(f, q), m(negative(f), q), b(2*(q-1)), n, q)


@lemma("Lemma 2.7, a moment of V⁺ from the good event")
def moment_of_vplus(V: Random[NonNeg], D: Random, s: Real, n: Int, G: NonNeg, M: NonNeg, r: Real):
    """V⁺ is at most nG unless D exceeds s, and always at most nM²."""
    assume(n >= 1, r >= 1, D > s or V <= n*G, V <= n*M**2)
    calc(
        Lp(V, r)**r
        == E[V**r]
        <= mix((n*G)**r, (n*M**2)**r, P(D > s)) | by(good_event(V**r, D, s, (n*G)**r, (n*M**2)**r))
        == n**r*split(r, G, M, P(D > s))
    )


# Strong bounded differences

@lemma("Lemma 2.7, strong: V⁺ at one S")
def strong_vplus(f: Object, n: Int, S: Real):
    assume(n >= 1, arity(f) == n)
    cite("conditioning on S", all(Abs(move(f, S, i)) <= worst(f, S) for i in ints(1, n)))
    have(all(E[Max(move(f, S, i), 0)**2] <= worst(f, S)**2 for i in ints(1, n)))
    calc(vplus(f, S) <= n*worst(f, S)**2 | by(vplus_given(f, n, S)))


def unlucky(f, γ):
    return P(worst(f, sample(f)) > γ)


@lemma("Lemma 2.7, strong: the moments of V⁺")
def strong_split(f: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, r: Real):
    assume(n >= 1, r >= 1, strong_bd(f, n, M, γ, δ))
    strong_vplus(f, n, sample(f))
    calc(
        Lp(V(f), r)**r
        <= n**r*split(r, γ**2, M, unlucky(f, γ)) | by(moment_of_vplus(V(f), worst(f, sample(f)), γ, n, γ**2, M, r))
        == n**r*c(2*r, γ, M, unlucky(f, γ))
    )


@lemma("Lemma 2.7, strong: V⁺ in terms of b")
def strong_variance_printed(f: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, r: Real):
    assume(n >= 1, 0 <= δ <= 1, r >= 1, strong_bd(f, n, M, γ, δ))
    arithmetic.c_k_printed(γ, M, δ, unlucky(f, γ), 2*r)
    strong_split(f, n, M, γ, δ, r)
    arithmetic.c_to_b(Lp(V(f), r), c(2*r, γ, M, unlucky(f, γ)), c(2*r, γ, M, δ), n, r)


@lemma("Lemma 2.7, strong: V⁺ in terms of b, for γ <= M")
def strong_variance(f: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, r: Real):
    assume(n >= 1, 0 <= δ <= 1, r >= 1, γ <= M, strong_bd(f, n, M, γ, δ))
    arithmetic.c_k(γ, M, δ, unlucky(f, γ), 2*r)
    strong_split(f, n, M, γ, δ, r)
    arithmetic.c_to_b(Lp(V(f), r), c(2*r, γ, M, unlucky(f, γ)), c(2*r, γ, M, δ), n, r)


@lemma("Lemma 2.7, strong")
def lemma_2_7_strong_printed(f: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, q: Real):
    assume(n >= 1, 0 <= δ <= 1, q > 1, strong_bd(f, n, M, γ, δ), bounded(f, M))
    statement(Lp(centred(f), q) <= 2*(γ + δ**(1/(2*(q-1)))*M)*sqrt(q*n))
    def B(k): return b(k, γ, M, δ)
    g = negative(f)
    strong_symmetry(f, n, M, γ, δ)
    have(all(Lp(V(f), r) <= n*B(2*r)**2 | by(strong_variance_printed(f, n, M, γ, δ, r)) for r in reals(1)))
    have(all(Lp(V(g), r) <= n*B(2*r)**2 | by(strong_variance_printed(g, n, M, γ, δ, r)) for r in reals(1)))
    have(all(0 <= B(j) <= B(k) | by(arithmetic.b_increases(γ, M, δ, j, k)) for j in reals(1) for k in reals(j)))
    moment_printed(f, B, n, q)
    arithmetic.b_bound_printed(γ, M, δ, q)
    arithmetic.larger_b(Lp(centred(f), q), B(2*(q-1)), γ + δ**(1/(2*(q-1)))*M, n, q)


@lemma("Lemma 2.7, strong, corrected")
def lemma_2_7_strong(f: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, q: Real):
    """The printed bound, for real q >= 2 and γ <= M. f need not be bounded."""
    assume(n >= 1, 0 <= δ <= 1, q >= 2, γ <= M, strong_bd(f, n, M, γ, δ))
    statement(Lp(centred(f), q) <= 2*(γ + δ**(1/(2*(q-1)))*M)*sqrt(q*n))
    def B(k): return b(k, γ, M, δ)
    g = negative(f)
    strong_symmetry(f, n, M, γ, δ)
    have(all(Lp(V(f), r) <= n*B(2*r)**2 | by(strong_variance(f, n, M, γ, δ, r)) for r in reals(1)))
    have(all(Lp(V(g), r) <= n*B(2*r)**2 | by(strong_variance(g, n, M, γ, δ, r)) for r in reals(1)))
    have(all(0 <= B(j) <= B(k) | by(arithmetic.b_increases(γ, M, δ, j, k)) for j in reals(1) for k in reals(j)))
    moment(f, B, n, q)
    arithmetic.b_bound(γ, M, δ, q)
    arithmetic.larger_b(Lp(centred(f), q), B(2*(q-1)), γ + δ**(1/(2*(q-1)))*M, n, q)


# Weak bounded differences

@lemma("Lemma 2.7, weak: V⁺ at one S")
def weak_vplus(f: Object, n: Int, M: NonNeg, γ: NonNeg, S: Real):
    assume(n >= 1, arity(f) == n, whole(swing(f)) <= M)
    D, d = section(swing(f), S), share(swing(f), γ, S)
    def square(i): return Max(move(f, S, i), 0)**2
    statement(vplus(f, S) <= n*mix(γ**2, M**2, d), vplus(f, S) <= n*M**2)
    conditioning(swing(f), γ, M, S)
    moves = cite("conditioning on S", all(Abs(move(f, S, i)) <= D for i in ints(1, n)))
    have(all(
        E[square(i)] <= mix(γ**2, M**2, d) | by(moves(i), good_event(square(i), D, γ, γ**2, M**2)) for i in ints(1, n)
    ))
    have(all(E[square(i)] <= M**2 | by(moves(i)) for i in ints(1, n)))
    vplus_given(f, n, S)


def atypical(f, γ, δ):
    return P(share(swing(f), γ, sample(f)) > sqrt(δ))


@lemma("Lemma 2.7, weak: the moments of V⁺")
def weak_split(f: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, r: Real):
    assume(n >= 1, 0 <= δ <= 1, r >= 1, weak_bd(f, n, M, γ, δ))
    G, D = typical(γ, M, δ), share(swing(f), γ, sample(f))
    each = have(all(
        vplus(f, S) <= n*G | by(weak_vplus(f, n, M, γ, S), arithmetic.below_typical(γ, M, δ, share(swing(f), γ, S)))
        for S in reals() if share(swing(f), γ, S) <= sqrt(δ)
    ))
    always = have(all(vplus(f, S) <= n*M**2 | by(weak_vplus(f, n, M, γ, S)) for S in reals()))
    moment_of_vplus(V(f), D, sqrt(δ), n, G, M, r) | by(each, always)


@lemma("Lemma 2.7, weak: V⁺ in terms of b'")
def weak_variance_printed(f: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, r: Real):
    assume(n >= 1, 0 <= δ <= 1, r >= 1, weak_bd(f, n, M, γ, δ))
    bad = atypical(f, γ, δ)
    arithmetic.split_printed(γ, M, δ, bad, r) | by(seldom_large(swing(f), γ, δ))
    weak_split(f, n, M, γ, δ, r)
    arithmetic.c_to_b_prime(Lp(V(f), r), split(r, typical(γ, M, δ), M, bad), γ, M, δ, n, r)


@lemma("Lemma 2.7, weak: V⁺ in terms of b', for γ <= M")
def weak_variance(f: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, r: Real):
    assume(n >= 1, 0 <= δ <= 1, r >= 1, γ <= M, weak_bd(f, n, M, γ, δ))
    bad = atypical(f, γ, δ)
    arithmetic.split_ordered(γ, M, δ, bad, r) | by(seldom_large(swing(f), γ, δ))
    weak_split(f, n, M, γ, δ, r)
    arithmetic.c_to_b_prime(Lp(V(f), r), split(r, typical(γ, M, δ), M, bad), γ, M, δ, n, r)


@lemma("Lemma 2.7, weak")
def lemma_2_7_weak_printed(f: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, q: Real):
    assume(n >= 1, 0 <= δ <= 1, q > 1, weak_bd(f, n, M, γ, δ), bounded(f, M))
    statement(Lp(centred(f), q) <= 2*(γ + 2*δ**(1/(4*(q-1)))*M)*sqrt(q*n))
    def B(k): return b_prime(k, γ, M, δ)
    g = negative(f)
    weak_symmetry(f, n, M, γ, δ)
    have(all(Lp(V(f), r) <= n*B(2*r)**2 | by(weak_variance_printed(f, n, M, γ, δ, r)) for r in reals(1)))
    have(all(Lp(V(g), r) <= n*B(2*r)**2 | by(weak_variance_printed(g, n, M, γ, δ, r)) for r in reals(1)))
    have(all(0 <= B(j) <= B(k) | by(arithmetic.b_prime_increases(γ, M, δ, j, k)) for j in reals(1) for k in reals(j)))
    moment_printed(f, B, n, q)
    arithmetic.b_prime_bound(γ, M, δ, q) | by(arithmetic.range_of_q_printed(q))
    arithmetic.larger_b(Lp(centred(f), q), B(2*(q-1)), γ + 2*δ**(1/(4*(q-1)))*M, n, q)


@lemma("Lemma 2.7, weak, corrected")
def lemma_2_7_weak(f: Object, n: Int, M: NonNeg, γ: NonNeg, δ: Real, q: Real):
    """The printed bound, for real q >= 2 and γ <= M. f need not be bounded."""
    assume(n >= 1, 0 <= δ <= 1, q >= 2, γ <= M, weak_bd(f, n, M, γ, δ))
    statement(Lp(centred(f), q) <= 2*(γ + 2*δ**(1/(4*(q-1)))*M)*sqrt(q*n))
    def B(k): return b_prime(k, γ, M, δ)
    g = negative(f)
    weak_symmetry(f, n, M, γ, δ)
    have(all(Lp(V(f), r) <= n*B(2*r)**2 | by(weak_variance(f, n, M, γ, δ, r)) for r in reals(1)))
    have(all(Lp(V(g), r) <= n*B(2*r)**2 | by(weak_variance(g, n, M, γ, δ, r)) for r in reals(1)))
    have(all(0 <= B(j) <= B(k) | by(arithmetic.b_prime_increases(γ, M, δ, j, k)) for j in reals(1) for k in reals(j)))
    moment(f, B, n, q)
    arithmetic.b_prime_bound(γ, M, δ, q)
    arithmetic.larger_b(Lp(centred(f), q), B(2*(q-1)), γ + 2*δ**(1/(4*(q-1)))*M, n, q)


@lemma("Remark 2.8, the moment form of bounded differences")
def bounded_differences(f: Object, n: Int, M: NonNeg, q: Real):
    assume(n >= 1, q >= 2, arity(f) == n, whole(swing(f)) <= M)
    calc(
        Lp(centred(f), q)
        <= 2*(M + 2*0**(1/(4*(q-1)))*M)*sqrt(q*n) | by(lemma_2_7_weak(f, n, M, M, 0, q))
        == 2*sqrt(q*n)*M
    )
