"""Wu and Nichani (2021), Lemmas 2.6 and 2.7: from the cited inequalities to the moment bounds."""

from sympy import E, log, sqrt

from checker import (
    Fn,
    Int,
    NonNeg,
    Object,
    Real,
    assume,
    base,
    by,
    calc,
    cases,
    cite,
    have,
    induction,
    lemma,
    opaque,
    predicate,
    reals,
    statement,
)

from . import wu_nichani_2_arithmetic as arithmetic
from .probability import markov, markov_at_root, norm, tail
from .wu_nichani_2_arithmetic import b, b_prime, c, split

# f is a function of n independent variables. Both take (f, n, M, γ, δ).
strong_bd = predicate("strong_bd")
weak_bd = predicate("weak_bd")
bounded = predicate("bounded")  # bounded(f, M): |f| <= M surely

centred = opaque("centred", Object)  # f - E[f]
negative = opaque("negative", Object)  # -f
bad_fraction = opaque("bad_fraction", Object)  # bad_fraction(f, γ) is δ(S): the share of z' that move f by over γ
m = opaque("m", NonNeg)  # m(f, q): the q-norm of the positive part of f - E[f]
vplus = opaque("vplus", NonNeg)  # vplus(f, r): the r-norm of V⁺
mixed = opaque("mixed", NonNeg)  # mixed(f, q) = E[V⁺ (f - E[f])₊^(q-2)]
unlucky = opaque("unlucky", NonNeg)  # unlucky(f, γ): the probability of an S at which f can move by over γ
worst = opaque("worst", NonNeg)  # worst(γ, M, t): the s in [0, t] at which (1 - s)γ + sM is largest


@lemma("Lemma 2.6, as used: one moment gives a tail")
def lemma_2_6(Y: Object, B: NonNeg, δ: Real):
    """The bound on the moment depends on p, so only p = log(e/δ) is used."""
    p = log(E/δ)
    assume(0 < δ < 1, norm(Y, p) <= B)
    calc(tail(Y, E*B) <= (1/E)**p | by(markov(Y, p, E*B, 1/E)) == δ/E <= δ)


# Outside theorems and probabilistic facts

@lemma("The Efron-Stein inequality")
def efron_stein(f: Object):
    cite("the Efron-Stein inequality", m(f, 2)**2 <= vplus(f, 1))


@lemma("The Efron-Stein inequality for higher moments")
def efron_stein_extension(f: Object, q: Real):
    assume(q >= 2)
    cite("Boucheron, Lugosi and Massart, Lemma 15.1", m(f, q)**q <= m(f, q-1)**q + (q-1)*mixed(f, q))


@lemma("Hölder's inequality")
def hoelder(f: Object, q: Real):
    assume(q >= 2)
    cite("Hölder's inequality", mixed(f, q) <= vplus(f, q-1)*m(f, q-1)**(q-2))


@lemma("Norms increase")
def norms_increase(f: Object, j: Real, k: Real):
    assume(1 <= j <= k)
    cite("Hölder's inequality: norms increase", m(f, j) <= m(f, k))


@lemma("A norm from its two parts")
def norm_from_parts(f: Object, q: Real):
    assume(q >= 1)
    cite("linearity of expectation", norm(centred(f), q)**q == m(f, q)**q + m(negative(f), q)**q)


@lemma("Strong bounded differences of -f")
def strong_symmetry(f: Object, n: Real, M: NonNeg, γ: NonNeg, δ: Real):
    assume(strong_bd(f, n, M, γ, δ))
    cite("symmetry of Definition 2.4", strong_bd(negative(f), n, M, γ, δ))


@lemma("Weak bounded differences of -f")
def weak_symmetry(f: Object, n: Real, M: NonNeg, γ: NonNeg, δ: Real):
    assume(weak_bd(f, n, M, γ, δ))
    cite("symmetry of Definition 2.4", weak_bd(negative(f), n, M, γ, δ))


@lemma("V⁺ under strong bounded differences")
def strong_split(f: Object, n: Real, M: NonNeg, γ: NonNeg, δ: Real, r: Real):
    assume(n >= 1, 0 <= δ <= 1, r >= 1, strong_bd(f, n, M, γ, δ))
    d = unlucky(f, γ)
    statement(d <= δ, vplus(f, r)**r <= n**r*c(2*r, γ, M, d))
    cite("Definition 2.4", d <= δ)
    cite("splitting E[(V⁺)^r] on the good event", vplus(f, r)**r <= n**r*c(2*r, γ, M, d))


def typical(γ, M, δ):
    return worst(γ**2, M**2, sqrt(δ))


def atypical(f, γ, δ):
    return tail(bad_fraction(f, γ), sqrt(δ))


@lemma("V⁺ under weak bounded differences")
def weak_split(f: Object, n: Real, M: NonNeg, γ: NonNeg, δ: Real, r: Real):
    assume(n >= 1, 0 <= δ <= 1, r >= 1, weak_bd(f, n, M, γ, δ))
    s, bad = typical(γ, M, δ), atypical(f, γ, δ)
    statement(s <= sqrt(δ), bad <= sqrt(δ), vplus(f, r)**r <= n**r*split(r, γ, M, s, bad))
    cite("Definition 2.4, weak form", norm(bad_fraction(f, γ), 1) <= δ)
    markov_at_root(bad_fraction(f, γ), δ)
    cite("the worst δ(S) on the good event", s <= sqrt(δ))
    cite("splitting E[(V⁺)^r] on the good event", vplus(f, r)**r <= n**r*split(r, γ, M, s, bad))


# The recursion and its solution, for any increasing b with ‖V⁺‖_r <= n b_2r²

@lemma("Lemma 2.7, the recursive inequality")
def recursion(f: Object, B: NonNeg, n: Real, q: Real):
    assume(q >= 2, vplus(f, q-1) <= n*B**2)
    calc(
        m(f, q)**q
        <= m(f, q-1)**q + (q-1)*mixed(f, q) | by(efron_stein_extension(f, q))
        <= m(f, q-1)**q + (q-1)*vplus(f, q-1)*m(f, q-1)**(q-2) | by(hoelder(f, q))
        <= m(f, q-1)**q + n*(q-1)*B**2*m(f, q-1)**(q-2)
    )


@lemma("Lemma 2.7, the induction")
def positive_part(f: Object, b: Fn, n: Real, q: Int):
    assume(n >= 1, q >= 2)
    variance = assume(all(vplus(f, r) <= n*b(2*r)**2 for r in reals(1)))
    increasing = assume(all(0 <= b(j) <= b(k) for j in reals(1) for k in reals(j)))
    B, A = b(2*(q-1)), b(2*(q-2))
    second = calc(m(f, 2)**2 <= n*b(2)**2 | by(efron_stein(f), variance(1)))
    claim = m(f, q) <= 2*B*sqrt(q*n)
    with induction(q, claim, start=2, base=by(second, arithmetic.base_2(m(f, 2), b(2), n))) as ih:
        step = recursion(f, B, n, q) | by(variance(q-1))
        with cases(claim):
            if q == 3:
                arithmetic.base_3(m(f, 3), m(f, 2), b(4), b(2), n) | by(second, step, increasing(2, 4))
            else:
                arithmetic.inductive_step(m(f, q), m(f, q-1), B, A, n, q) | by(ih, step, increasing(2*(q-2), 2*(q-1)))


@lemma("Lemma 2.7, the sharper induction, for real q")
def sharper_positive_part(f: Object, b: Fn, n: Real, q: Real):
    assume(n >= 1, q >= 2)
    variance = assume(all(vplus(f, r) <= n*b(2*r)**2 for r in reals(1)))
    increasing = assume(all(0 <= b(j) <= b(k) for j in reals(1) for k in reals(j)))
    B, A = b(2*(q-1)), b(2*(q-2))
    second = calc(m(f, 2)**2 <= n*b(2)**2 | by(efron_stein(f), variance(1)))
    recursion(f, B, n, q) | by(variance(q-1))
    with induction(q, m(f, q) <= B*sqrt(2*q*n), start=2) as ih:
        with base():
            norms_increase(f, q-1, 2)
            arithmetic.sharper_base(m(f, q), m(f, q-1), m(f, 2), B, b(2), n, q) | by(second, increasing(2, 2*(q-1)))
        arithmetic.sharper_step(m(f, q), m(f, q-1), B, A, n, q) | by(ih, increasing(2*(q-2), 2*(q-1)))


@lemma("Lemma 2.7, the moment in terms of b")
def moment_printed(f: Object, b: Fn, n: Real, q: Real):
    assume(n >= 1, q > 1)
    assume(all(vplus(f, r) <= n*b(2*r)**2 for r in reals(1)))
    assume(all(vplus(negative(f), r) <= n*b(2*r)**2 for r in reals(1)))
    assume(all(0 <= b(j) <= b(k) for j in reals(1) for k in reals(j)))
    arithmetic.range_of_q_printed(q)
    positive_part(f, b, n, q)
    positive_part(negative(f), b, n, q)
    norm_from_parts(f, q)
    arithmetic.two_sides_printed(norm(centred(f), q), m(f, q), m(negative(f), q), b(2*(q-1)), n, q)


@lemma("Lemma 2.7, the moment in terms of b, corrected")
def moment(f: Object, b: Fn, n: Real, q: Real):
    assume(n >= 1, q >= 2)
    assume(all(vplus(f, r) <= n*b(2*r)**2 for r in reals(1)))
    assume(all(vplus(negative(f), r) <= n*b(2*r)**2 for r in reals(1)))
    assume(all(0 <= b(j) <= b(k) for j in reals(1) for k in reals(j)))
    sharper_positive_part(f, b, n, q)
    sharper_positive_part(negative(f), b, n, q)
    norm_from_parts(f, q)
    arithmetic.two_sides(norm(centred(f), q), m(f, q), m(negative(f), q), b(2*(q-1)), n, q)


# Strong bounded differences

@lemma("Lemma 2.7, strong: V⁺ in terms of b")
def strong_variance_printed(f: Object, n: Real, M: NonNeg, γ: NonNeg, δ: Real, r: Real):
    assume(n >= 1, 0 <= δ <= 1, r >= 1, strong_bd(f, n, M, γ, δ))
    strong_split(f, n, M, γ, δ, r)
    arithmetic.c_k_printed(γ, M, δ, unlucky(f, γ), 2*r)
    arithmetic.c_to_b(vplus(f, r), c(2*r, γ, M, unlucky(f, γ)), c(2*r, γ, M, δ), n, r)


@lemma("Lemma 2.7, strong: V⁺ in terms of b, for γ <= M")
def strong_variance(f: Object, n: Real, M: NonNeg, γ: NonNeg, δ: Real, r: Real):
    assume(n >= 1, 0 <= δ <= 1, r >= 1, γ <= M, strong_bd(f, n, M, γ, δ))
    strong_split(f, n, M, γ, δ, r)
    arithmetic.c_k(γ, M, δ, unlucky(f, γ), 2*r)
    arithmetic.c_to_b(vplus(f, r), c(2*r, γ, M, unlucky(f, γ)), c(2*r, γ, M, δ), n, r)


@lemma("Lemma 2.7, strong")
def lemma_2_7_strong_printed(f: Object, n: Real, M: NonNeg, γ: NonNeg, δ: Real, q: Real):
    assume(n >= 1, 0 <= δ <= 1, q > 1, strong_bd(f, n, M, γ, δ), bounded(f, M))
    statement(norm(centred(f), q) <= 2*(γ + δ**(1/(2*(q-1)))*M)*sqrt(q*n))
    def B(k): return b(k, γ, M, δ)
    strong_symmetry(f, n, M, γ, δ)
    have(all(vplus(f, r) <= n*B(2*r)**2 | by(strong_variance_printed(f, n, M, γ, δ, r)) for r in reals(1)))
    have(all(
        vplus(negative(f), r) <= n*B(2*r)**2 | by(strong_variance_printed(negative(f), n, M, γ, δ, r)) for r in reals(1)
    ))
    have(all(0 <= B(j) <= B(k) | by(arithmetic.b_increases(γ, M, δ, j, k)) for j in reals(1) for k in reals(j)))
    moment_printed(f, B, n, q)
    arithmetic.b_bound_printed(γ, M, δ, q)
    arithmetic.larger_b(norm(centred(f), q), B(2*(q-1)), γ + δ**(1/(2*(q-1)))*M, n, q)


@lemma("Lemma 2.7, strong, corrected")
def lemma_2_7_strong(f: Object, n: Real, M: NonNeg, γ: NonNeg, δ: Real, q: Real):
    """The printed bound, for real q >= 2 and γ <= M. f need not be bounded."""
    assume(n >= 1, 0 <= δ <= 1, q >= 2, γ <= M, strong_bd(f, n, M, γ, δ))
    statement(norm(centred(f), q) <= 2*(γ + δ**(1/(2*(q-1)))*M)*sqrt(q*n))
    def B(k): return b(k, γ, M, δ)
    strong_symmetry(f, n, M, γ, δ)
    have(all(vplus(f, r) <= n*B(2*r)**2 | by(strong_variance(f, n, M, γ, δ, r)) for r in reals(1)))
    have(all(vplus(negative(f), r) <= n*B(2*r)**2 | by(strong_variance(negative(f), n, M, γ, δ, r)) for r in reals(1)))
    have(all(0 <= B(j) <= B(k) | by(arithmetic.b_increases(γ, M, δ, j, k)) for j in reals(1) for k in reals(j)))
    moment(f, B, n, q)
    arithmetic.b_bound(γ, M, δ, q)
    arithmetic.larger_b(norm(centred(f), q), B(2*(q-1)), γ + δ**(1/(2*(q-1)))*M, n, q)


# Weak bounded differences

@lemma("Lemma 2.7, weak: V⁺ in terms of b'")
def weak_variance_printed(f: Object, n: Real, M: NonNeg, γ: NonNeg, δ: Real, r: Real):
    assume(n >= 1, 0 <= δ <= 1, r >= 1, weak_bd(f, n, M, γ, δ))
    s, bad = typical(γ, M, δ), atypical(f, γ, δ)
    weak_split(f, n, M, γ, δ, r)
    arithmetic.split_printed(γ, M, δ, s, bad, r)
    arithmetic.b_prime_is_b(γ, M, δ, r)
    arithmetic.c_to_b(vplus(f, r), split(r, γ, M, s, bad), c(2*r, sqrt(arithmetic.v(γ, M, δ)), M, sqrt(δ)), n, r)


@lemma("Lemma 2.7, weak: V⁺ in terms of b', for γ <= M")
def weak_variance(f: Object, n: Real, M: NonNeg, γ: NonNeg, δ: Real, r: Real):
    assume(n >= 1, 0 <= δ <= 1, r >= 1, γ <= M, weak_bd(f, n, M, γ, δ))
    s, bad = typical(γ, M, δ), atypical(f, γ, δ)
    weak_split(f, n, M, γ, δ, r)
    arithmetic.split_ordered(γ, M, δ, s, bad, r)
    arithmetic.b_prime_is_b(γ, M, δ, r)
    arithmetic.c_to_b(vplus(f, r), split(r, γ, M, s, bad), c(2*r, sqrt(arithmetic.v(γ, M, δ)), M, sqrt(δ)), n, r)


@lemma("Lemma 2.7, b' increases")
def b_prime_increases(γ: NonNeg, M: NonNeg, δ: Real, j: Real, k: Real):
    assume(0 <= δ <= 1, 1 <= j <= k)
    arithmetic.b_increases(sqrt(arithmetic.v(γ, M, δ)), M, sqrt(δ), j, k)


@lemma("Lemma 2.7, weak")
def lemma_2_7_weak_printed(f: Object, n: Real, M: NonNeg, γ: NonNeg, δ: Real, q: Real):
    assume(n >= 1, 0 <= δ <= 1, q > 1, weak_bd(f, n, M, γ, δ), bounded(f, M))
    statement(norm(centred(f), q) <= 2*(γ + 2*δ**(1/(4*(q-1)))*M)*sqrt(q*n))
    def B(k): return b_prime(k, γ, M, δ)
    weak_symmetry(f, n, M, γ, δ)
    have(all(vplus(f, r) <= n*B(2*r)**2 | by(weak_variance_printed(f, n, M, γ, δ, r)) for r in reals(1)))
    have(all(
        vplus(negative(f), r) <= n*B(2*r)**2 | by(weak_variance_printed(negative(f), n, M, γ, δ, r)) for r in reals(1)
    ))
    have(all(0 <= B(j) <= B(k) | by(b_prime_increases(γ, M, δ, j, k)) for j in reals(1) for k in reals(j)))
    moment_printed(f, B, n, q)
    arithmetic.b_prime_bound(γ, M, δ, q) | by(arithmetic.range_of_q_printed(q))
    arithmetic.larger_b(norm(centred(f), q), B(2*(q-1)), γ + 2*δ**(1/(4*(q-1)))*M, n, q)


@lemma("Lemma 2.7, weak, corrected")
def lemma_2_7_weak(f: Object, n: Real, M: NonNeg, γ: NonNeg, δ: Real, q: Real):
    """The printed bound, for real q >= 2 and γ <= M. f need not be bounded."""
    assume(n >= 1, 0 <= δ <= 1, q >= 2, γ <= M, weak_bd(f, n, M, γ, δ))
    statement(norm(centred(f), q) <= 2*(γ + 2*δ**(1/(4*(q-1)))*M)*sqrt(q*n))
    def B(k): return b_prime(k, γ, M, δ)
    weak_symmetry(f, n, M, γ, δ)
    have(all(vplus(f, r) <= n*B(2*r)**2 | by(weak_variance(f, n, M, γ, δ, r)) for r in reals(1)))
    have(all(vplus(negative(f), r) <= n*B(2*r)**2 | by(weak_variance(negative(f), n, M, γ, δ, r)) for r in reals(1)))
    have(all(0 <= B(j) <= B(k) | by(b_prime_increases(γ, M, δ, j, k)) for j in reals(1) for k in reals(j)))
    moment(f, B, n, q)
    arithmetic.b_prime_bound(γ, M, δ, q)
    arithmetic.larger_b(norm(centred(f), q), B(2*(q-1)), γ + 2*δ**(1/(4*(q-1)))*M, n, q)


@lemma("Remark 2.8, the moment form of bounded differences")
def bounded_differences(f: Object, n: Real, M: NonNeg, γ: NonNeg, δ: Real, q: Real):
    assume(n >= 1, q >= 2, weak_bd(f, n, M, γ, δ))
    cite("Definition 2.4: no difference exceeds M", weak_bd(f, n, M, M, 0))
    calc(
        norm(centred(f), q)
        <= 2*(M + 2*0**(1/(4*(q-1)))*M)*sqrt(q*n) | by(lemma_2_7_weak(f, n, M, M, 0, q))
        == 2*sqrt(q*n)*M
    )
