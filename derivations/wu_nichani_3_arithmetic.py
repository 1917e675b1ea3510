"""Wu and Nichani (2021): the calculations of section 3. A name that ends in _printed holds an erratum."""

from sympy import Abs, E, Min, ceiling, exp, log, sqrt

from checker import Int, Nat, NonNeg, Pos, Real, assume, by, calc, cases, constant, erratum, have, lemma, statement

from .probability import mix

# Proposition 3.1, Lemma 3.2 and Lemma 3.3

@lemma("Proposition 3.1 and Lemmas 3.2, 3.3: raising a failure probability, for γ <= M")
def mixture(γ: NonNeg, M: NonNeg, d: Real, δ: Real):
    assume(0 <= d <= δ <= 1, γ <= M)
    calc(mix(γ, M, d) <= mix(γ, M, δ))


@lemma("Proposition 3.1, with the smaller of γ and L")
def mixture_with_minimum(γ: NonNeg, L: NonNeg, d: Real, δ: Real):
    assume(0 <= d <= δ <= 1)
    calc(mix(Min(γ, L), L, d) <= mix(Min(γ, L), L, δ) <= mix(γ, L, δ))


@lemma("Lemma 3.2(1), the inserted terms")
def inserted_terms(R: Real, r: Real, Ri: Real, ri: Real):
    """R and r are the risk and the loss at z_i; Ri and ri are the same after replacing z_i."""
    calc((R - r) + (r - ri) + (Ri - R) == Ri - ri)


@lemma("Lemma 3.2(1), the triangle inequality")
def triangle(gap: Real, G: Real, u: Real, w: Real, x: Real, n: Int):
    """G is the sum of the g_i, and u and w are the sums of the inserted terms."""
    assume(n >= 1, n*gap == G + u + w, Abs(u) <= n*x, Abs(w) <= n*x)
    calc(Abs(Abs(n*gap) - Abs(G)) <= Abs(u) + Abs(w) <= 2*n*x)


@lemma("Lemma 3.2(1), dividing by n")
def dividing_printed(gap: Real, G: Real, x: NonNeg, n: Int):
    assume(n >= 1, Abs(Abs(n*gap) - Abs(G)) <= 2*n*x)
    calc(Abs(Abs(gap) - Abs(G)) <= 2*x | erratum("the sum of the g_i must be divided by n too"))


@lemma("Lemma 3.2(1), dividing by n, corrected")
def dividing(gap: Real, G: Real, x: NonNeg, n: Int):
    assume(n >= 1, Abs(Abs(n*gap) - Abs(G)) <= 2*n*x)
    calc(Abs(Abs(gap) - Abs(G)/n) <= 2*x)


@lemma("Lemma 3.2(3), the uniform bound")
def uniform_bound_printed(R: Real, r: Real, Rj: Real, rj: Real, L: NonNeg):
    """g_i is R - r, and Rj - rj after replacing z_j."""
    assume(0 <= R <= L, 0 <= r <= L, 0 <= Rj <= L, 0 <= rj <= L)
    calc(Abs((R - r) - (Rj - rj)) <= L | erratum("g_i lies in [-L, L], so it can move by 2L"))


@lemma("Lemma 3.2(3), the uniform bound 2L")
def uniform_bound(R: Real, r: Real, Rj: Real, rj: Real, L: NonNeg):
    assume(0 <= R <= L, 0 <= r <= L, 0 <= Rj <= L, 0 <= rj <= L)
    calc(Abs((R - r) - (Rj - rj)) <= Abs(R - Rj) + Abs(r - rj) <= 2*L)


@lemma("Lemma 3.2(3), in g_i's own variable")
def own_variable_printed(R: Real, r: Real, ri: Real, γ: NonNeg, L: NonNeg, δ: Real):
    """Replacing z_i leaves the risk R alone, and changes the loss from r to ri."""
    assume(0 <= R <= L, 0 <= r <= L, 0 <= ri <= L, 0 <= δ <= 1)
    calc(Abs((R - r) - (R - ri)) <= 2*mix(γ, L, sqrt(δ)) | erratum("the statement omits j != i, which the proof has"))


@lemma("Lemma 3.2(3), the difference on the good event")
def good_event_printed(d: NonNeg, γ: NonNeg, δ: Real):
    assume(d <= γ, 0 <= δ <= 1)
    calc(d <= sqrt(δ) | erratum("'bounded by √δ' should be 'bounded by γ', as the next sentence has it"))


# Lemma 3.4

def scale(p, l):
    return 2*sqrt(p*2**l)


def good(γ, M, δ, p):
    return γ + 2*δ**(1/(8*(p-1)))*M


@lemma("Section 3.1, the partitions")
def partitions(k: Nat, l: Nat):
    assume(l <= k)
    have(2**(k-l)*2**l == 2**k, 2**(l+1) - 2**l == 2**l)


@lemma("Lemma 3.4, on the good event")
def on_good_event(γ: NonNeg, M: NonNeg, δ: Real, d: NonNeg, p: Real, l: Nat):
    assume(0 <= δ <= 1, d <= sqrt(δ), p >= 2)
    calc(scale(p, l)*(γ + 2*d**(1/(4*(p-1)))*M) <= scale(p, l)*good(γ, M, δ, p))


@lemma("Lemma 3.4, the bound at each R")
def at_each(x: NonNeg, d: NonNeg, γ: NonNeg, M: NonNeg, δ: Real, p: Real, l: Nat):
    """x is the norm given R, and d is δ(R). The naive bound holds on the good event too."""
    assume(0 <= δ <= 1, p >= 2, x <= scale(p, l)*(γ + 2*d**(1/(4*(p-1)))*M), x <= scale(p, l)*M)
    on_good_event(γ, M, δ, Min(d, sqrt(δ)), p, l)
    have(d > sqrt(δ) or x <= scale(p, l)*good(γ, M, δ, p))


@lemma("Lemma 3.4, averaging over R")
def averaging(G: NonNeg, B: NonNeg, δ: Real, bad: NonNeg, p: Real):
    """G and B bound the norm given R on the good event, and everywhere."""
    assume(0 <= δ <= 1, bad <= sqrt(δ), p >= 2)
    have(Min(G, B)**p <= G**p, Min(G, B)**p <= B**p)
    calc(mix(Min(G, B)**p, B**p, bad) <= mix(Min(G, B)**p, B**p, sqrt(δ)) <= mix(G**p, B**p, sqrt(δ)))


@lemma("Lemma 3.4, the p-th root")
def pth_root(x: NonNeg, γ: NonNeg, M: NonNeg, δ: Real, p: Real, l: Nat):
    assume(0 <= δ <= 1, p >= 2, x**p <= mix((scale(p, l)*good(γ, M, δ, p))**p, (scale(p, l)*M)**p, sqrt(δ)))
    have(x**p <= scale(p, l)**p*((1 - sqrt(δ))*good(γ, M, δ, p)**p + sqrt(δ)*M**p))
    calc(
        x
        <= (scale(p, l)**p*((1 - sqrt(δ))*good(γ, M, δ, p)**p + sqrt(δ)*M**p))**(1/p)
        <= 2*sqrt(p*2**l)*(γ + 2*δ**(1/(8*(p-1)))*M + δ**(1/(2*p))*M)
        <= 2*sqrt(p*2**l)*(γ + 3*δ**(1/(8*(p-1)))*M)
    )


# Theorem 3.5

def delivered(γ, M, δ, p):
    """What Lemma 3.4 gives at the parameters that Lemma 3.3 delivers."""
    return mix(γ, M, sqrt(δ)) + 3*sqrt(δ)**(1/(8*(p-1)))*M


@lemma("Theorem 3.5, invoking Lemma 3.4")
def invoking_printed(γ: NonNeg, M: NonNeg, δ: Real, p: Real):
    assume(0 <= δ <= 1, p >= 2)
    calc(
        delivered(γ, M, δ, p)
        <= γ + 3*δ**(1/(8*(p-1)))*M | erratum("Lemma 3.4 is applied at (γ, δ), but Lemma 3.3 delivers √δ for δ")
    )


@lemma("Theorem 3.5, invoking Lemma 3.4 with any constant")
def invoking_any_constant_printed(γ: NonNeg, M: NonNeg, δ: Real, p: Real):
    assume(0 <= δ <= 1, p >= 2, γ <= M)
    c = constant()
    calc(delivered(γ, M, δ, p) <= c*(γ + 3*δ**(1/(8*(p-1)))*M) | erratum("the exponent is wrong, not a constant"))


@lemma("Theorem 3.5, invoking Lemma 3.4, corrected")
def invoking(γ: NonNeg, M: NonNeg, δ: Real, p: Real):
    assume(0 <= δ <= 1, p >= 2)
    calc(delivered(γ, M, δ, p) <= γ + 4*δ**(1/(16*(p-1)))*M)


@lemma("Theorem 3.5, one block")
def one_block(x: Real, moments: NonNeg, X: NonNeg, p: Real, l: Nat):
    """x is the norm of the block's sum, and `moments` is the sum of the p-th moments of its terms."""
    assume(p >= 2, x <= 3*sqrt(2*p*2**l)*(1/2**l*moments)**(1/p), moments <= 2**l*(scale(p, l)*X)**p)
    calc(
        x
        <= 3*sqrt(2*p*2**l)*((scale(p, l)*X)**p)**(1/p)
        == 3*sqrt(2*p*2**l)*scale(p, l)*X
        == 6*sqrt(2)*p*2**l*X
    )


def depth(n):
    """The k for which the n functions are padded to 2**k."""
    return ceiling(log(n, 2))


@lemma("Theorem 3.5, padding")
def padding(n: Int):
    assume(n >= 1)
    have(depth(n) >= 0, n <= 2**depth(n) <= 2*n)


@lemma("Theorem 3.5, the sum over levels")
def levels_printed(X: NonNeg, p: Real, n: Int):
    assume(n >= 1, p >= 2)
    calc(
        depth(n)*(6*sqrt(2)*p*2**depth(n)*X)
        <= 12*sqrt(2)*p*n*X*log(n) | erratum("this count of the levels needs log to base 2")
    )


@lemma("Theorem 3.5, the sum over levels, if log is to base 2")
def levels_base_2(n: Int, k: Nat):
    """A block of padding alone adds nothing. So level l counts fewer than n + 2^l terms, and not all 2^k."""
    assume(n >= 2, n <= 2**k, 2**k < 2*n)
    have(k - 1 < log(n, 2))
    with cases(k*n + 2**k - 1 <= 2*n*log(n, 2)):
        if k >= 4:
            calc(k*n + 2**k - 1 <= k*n + 2*n <= 2*n*(k - 1) <= 2*n*log(n, 2))
        elif k == 3:
            calc(k*n + 2**k - 1 == 3*n + 7 <= 2*n*log(5, 2) <= 2*n*log(n, 2))
        elif k == 2:
            calc(k*n + 2**k - 1 == 2*n + 3 <= 2*n*log(3, 2) <= 2*n*log(n, 2))
        else:
            calc(k*n + 2**k - 1 <= n + 1 <= 2*n*log(n, 2))


@lemma("Theorem 3.5, the sum over levels, corrected")
def levels(X: NonNeg, p: Real, n: Int):
    assume(n >= 1, p >= 2)
    calc(depth(n)*(6*sqrt(2)*p*2**depth(n)*X) <= 12*sqrt(2)*p*n*X*depth(n) | by(padding(n)))


# Theorem 3.7

@lemma("Theorem 3.7, quoting Lemma 3.2")
def quoting_printed(γ: NonNeg, L: NonNeg, δ1: Real):
    assume(0 <= δ1 <= 1)
    calc(
        2*(1 - sqrt(δ1))*γ + 2*sqrt(δ1)*L
        <= 2*(1 - sqrt(δ1))*γ + L*sqrt(δ1) | erratum("Lemma 3.2 gives 2L√δ₁, as the next line has it")
    )


def moment_printed(γ, L, δ1, p, n):
    return 24*sqrt(2)*p*n*(γ + 3*δ1**(1/(16*(p-1)))*L)*log(n) + 4*sqrt(p*n)*L


@lemma("Theorem 3.7, folding the constants")
def folding(γ: NonNeg, L: NonNeg, δ1: Real, p: Real, n: Int):
    assume(0 <= δ1 <= 1, p >= 2, n >= 1)
    calc(
        12*sqrt(2)*p*n*(2*(1 - sqrt(δ1))*γ + L*sqrt(δ1) + 3*sqrt(δ1)**(1/(8*(p-1)))*L)*log(n) + 4*sqrt(p*n)*L
        <= 12*sqrt(2)*p*n*(2*γ + 2*L*sqrt(δ1) + 3*δ1**(1/(16*(p-1)))*L)*log(n) + 4*sqrt(p*n)*L
        <= 24*sqrt(2)*p*n*(γ + 3*δ1**(1/(16*(p-1)))*L)*log(n) + 4*sqrt(p*n)*L
    )


def moment(a, γ, L, δ1, p, n):
    return 24*sqrt(2)*p*n*(γ + 5*δ1**(1/(a*(p-1)))*L)*depth(n) + 8*sqrt(p*n)*L


@lemma("Theorem 3.7, folding the constants, corrected")
def folding_corrected(γ: NonNeg, L: NonNeg, δ1: Real, p: Real, n: Int):
    assume(0 <= δ1 <= 1, p >= 2, n >= 1)
    calc(
        12*sqrt(2)*p*n*(2*mix(γ, L, sqrt(δ1)) + 4*sqrt(δ1)**(1/(16*(p-1)))*(2*L))*depth(n) + 4*sqrt(p*n)*(2*L)
        <= 12*sqrt(2)*p*n*(2*γ + 2*L*sqrt(δ1) + 8*δ1**(1/(32*(p-1)))*L)*depth(n) + 8*sqrt(p*n)*L
        <= moment(32, γ, L, δ1, p, n)
    )


@lemma("Theorem 3.7, folding the constants, without Lemma 3.3")
def folding_direct(γ: NonNeg, L: NonNeg, δ1: Real, p: Real, n: Int):
    assume(0 <= δ1 <= 1, p >= 2, n >= 1)
    calc(
        12*sqrt(2)*p*n*(2*mix(γ, L, sqrt(δ1)) + 3*sqrt(δ1)**(1/(8*(p-1)))*(2*L))*depth(n) + 4*sqrt(p*n)*(2*L)
        <= 12*sqrt(2)*p*n*(2*γ + 2*L*sqrt(δ1) + 6*δ1**(1/(16*(p-1)))*L)*depth(n) + 8*sqrt(p*n)*L
        <= moment(16, γ, L, δ1, p, n)
    )


@lemma("Theorem 3.7, p >= 2")
def range_of_p_printed(δ2: Real):
    assume(0 < δ2 < 1)
    calc(log(E/δ2) >= 2 | erratum("Theorem 3.5 needs p >= 2, which is δ₂ <= 1/e"))


@lemma("Theorem 3.7, p >= 2 for δ₂ <= 1/e")
def range_of_p(δ2: Real):
    assume(0 < δ2 <= 1/E)
    calc(log(E/δ2) >= 2)


@lemma("Theorem 3.7, from log(e/δ₂) to log(1/δ₂), for δ₂ <= 1/e")
def absorbing(δ2: Real):
    assume(0 < δ2 <= 1/E)
    calc(log(E/δ2) - 1 == log(1/δ2))
    calc(log(E/δ2) <= 2*log(1/δ2))


def rate(c1, c2, a, γ, L, δ1, δ2, n):
    """The first two terms of the theorem's bound. The printed a is 16."""
    return c1*(γ + δ1**(1/(a*log(1/δ2)))*L)*log(n)*log(1/δ2) + c2*L*sqrt(log(1/δ2)/n)


@lemma("Theorem 3.7, the tail of the sum")
def tail_printed(γ: NonNeg, L: NonNeg, δ1: Real, δ2: Real, n: Int):
    assume(0 <= δ1 <= 1, 0 < δ2 <= 1/E, n >= 1)
    c1, c2 = constant(), constant()
    calc(
        E*moment_printed(γ, L, δ1, log(E/δ2), n)
        <= rate(c1, c2, 16, γ, L, δ1, δ2, n) | erratum("this bounds the sum divided by n; it cancels Lemma 3.2's slip")
    )


@lemma("Theorem 3.7, a constant algorithm")
def constant_algorithm_printed(L: Pos, δ2: Real, n: Int):
    """With a fair loss of 0 or L and odd n, the gap is surely at least L/(2n), and γ = δ₁ = 0."""
    assume(0 < δ2 < 1, n == 3)
    c1, c2 = constant(), constant()
    calc(L/(2*n) <= rate(c1, c2, 16, 0, L, 0, δ2, n) | erratum("the theorem is false for δ₂ near 1"))


@lemma("Theorem 3.7, the tail of the mean, corrected")
def tail_of_mean(a: Pos, γ: NonNeg, L: NonNeg, δ1: Real, δ2: Real, n: Int):
    assume(0 <= δ1 <= 1, 0 < δ2 <= 1/E, n >= 1)
    λ = log(1/δ2)
    absorbing(δ2)
    have(depth(n) <= 2*log(n))
    calc(
        E*moment(a, γ, L, δ1, log(E/δ2), n)/n
        == 24*sqrt(2)*E*log(E/δ2)*(γ + 5*δ1**(1/(a*λ))*L)*depth(n) + 8*E*L*sqrt(log(E/δ2)/n)
        <= 24*sqrt(2)*E*(2*λ)*(5*(γ + δ1**(1/(a*λ))*L))*(2*log(n)) + 8*E*L*sqrt(2*λ/n)
        == rate(480*sqrt(2)*E, 8*sqrt(2)*E, a, γ, L, δ1, δ2, n)
        <= rate(1846, 31, a, γ, L, δ1, δ2, n)
    )


@lemma("Theorem 3.7, the last step")
def last_line(by_markov: Real, B: Real, γ: NonNeg, L: NonNeg, δ1: Real):
    assume(0 <= δ1 <= 1, by_markov <= B)
    calc(by_markov + 2*mix(γ, L, sqrt(δ1)) <= B + 2*γ + 2*sqrt(δ1)*L)


@lemma("Theorem 3.7, the regime where it is effective")
def effective_regime(δ1: NonNeg, δ2: Real, n: Int, a: Pos, b: Pos):
    """δ₁ = exp(-Ω(n)) and δ₂ = Ω(1/poly(n)), with their constants named."""
    assume(n >= 2, δ1 <= exp(-a*n), n**(-b) <= δ2 < 1)
    calc(δ1**(1/(16*log(1/δ2))) <= exp(-a*n/(16*b*log(n))))


@lemma("Theorem 3.7, the strong case fails less often")
def strong_case(δ1: Real, δ2: Real):
    assume(0 <= δ1 <= 1)
    statement(1 - δ1 - δ2 >= 1 - sqrt(δ1) - δ2)
    calc(δ1 <= sqrt(δ1))
