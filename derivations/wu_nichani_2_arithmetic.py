"""Wu and Nichani (2021), "Sharpening high probability generalization bounds for almost everywhere stable learning
algorithms": the calculations of section 2. A name that ends in _printed holds an erratum.
"""

from sympy import E, Min, exp, floor, log, sqrt

from checker import Int, NonNeg, O, Omega, Pos, Real, assume, by, calc, constant, erratum, have, lemma, statement


def c(k, γ, M, δ):
    return γ**k*(1 - δ) + M**k*δ


def b(k, γ, M, δ):
    return c(k, γ, M, δ)**(1/k)


def v(γ, M, δ):
    return (1 - sqrt(δ))*γ**2 + sqrt(δ)*M**2


def c_prime(r, γ, M, δ):
    return (1 - sqrt(δ))*v(γ, M, δ)**r + sqrt(δ)*M**(2*r)


def b_prime(k, γ, M, δ):
    """With δ' = √δ, b' is b for the values √v and M and the weight √δ."""
    return b(k, sqrt(v(γ, M, δ)), M, sqrt(δ))


# Theorems 2.1 and 2.5 are quoted from other papers. Only their edges are checked.

@lemma("Theorem 2.1, a constant algorithm")
def theorem_2_1_printed(n: Int, L: Pos, δ: Real):
    """With a fair loss of 0 or L and odd n, the gap is surely at least L/(2n), and γ = 0."""
    assume(n == 1, 0 < δ < 1)
    c2 = constant()
    calc(L/(2*n) <= c2*L*sqrt(log(1/δ)/n) | erratum("the bound tends to 0 as δ tends to 1; it needs δ <= 1/e"))


@lemma("Theorem 2.1, a constant algorithm, for δ <= 1/e")
def theorem_2_1(n: Int, L: Pos, δ: Real):
    assume(n >= 1, 0 < δ <= 1/E)
    c2 = constant()
    calc(L/(2*n) <= c2*L*sqrt(log(1/δ)/n))


def kutin_niyogi(n, M, γ, δ, τ):
    return 2*exp(-τ**2/(8*n*γ**2)) + 2*n*M*δ/γ


@lemma("Theorem 2.5, its bound has a value for γ > 0")
def theorem_2_5(n: Int, M: NonNeg, γ: Pos, δ: Real, τ: Pos):
    assume(n >= 1, 0 <= δ <= 1, M >= γ)
    calc(kutin_niyogi(n, M, γ, δ, τ) >= 0)


# Lemma 2.7: the constants c_k and b_k

@lemma("Lemma 2.7, the Hölder pair")
def hoelder_pair(q: Real):
    assume(q > 2)
    calc(1/(q-1) + 1/((q-1)/(q-2)) == 1)


@lemma("Lemma 2.7, Hölder's bound in terms of norms")
def as_norms(u: NonNeg, x: NonNeg, V: Real, m: Real, q: Real):
    """u and x are moments of order q - 1, and V and m are the norms."""
    assume(q > 2, V == u**(1/(q-1)), m == x**(1/(q-1)))
    calc(u**(1/(q-1))*x**((q-2)/(q-1)) == V*m**(q-2))


@lemma("Lemma 2.7, c_k for γ <= M")
def c_k(γ: NonNeg, M: NonNeg, δ: Real, d: Real, k: Real):
    """d is the true probability of a bad training set."""
    assume(0 <= d <= δ <= 1, k >= 2, γ <= M)
    calc(c(k, γ, M, d) <= c(k, γ, M, δ))


@lemma("Lemma 2.7, c_k with the smaller of γ and M")
def c_k_with_minimum(γ: NonNeg, M: NonNeg, δ: Real, d: Real, k: Real):
    assume(0 <= d <= δ <= 1, k >= 2)
    calc(c(k, Min(γ, M), M, d) <= c(k, Min(γ, M), M, δ) | by(c_k(Min(γ, M), M, δ, d, k)) <= c(k, γ, M, δ))


@lemma("Lemma 2.7, from c to b")
def c_to_b(V: NonNeg, x: NonNeg, y: Real, n: Real, r: Real):
    """V is the r-norm of V⁺, and y is c_2r."""
    assume(n >= 1, r >= 1, V**r <= n**r*x, x <= y)
    calc(V <= (n**r*x)**(1/r) == n*x**(1/r) <= n*y**(1/r) == n*(y**(1/(2*r)))**2)


@lemma("Lemma 2.7, b_k increases")
def b_increases(γ: NonNeg, M: NonNeg, δ: Real, j: Real, k: Real):
    assume(0 <= δ <= 1, 1 <= j <= k)
    calc(b(j, γ, M, δ) <= b(k, γ, M, δ))


# Lemma 2.7: the induction. m2, m3, m and previous are m_2, m_3, m_q and m_(q-1); B and A are b_2(q-1) and b_2(q-2).

@lemma("Lemma 2.7, base case q = 2")
def base_2(m2: NonNeg, b2: NonNeg, n: Real):
    assume(n >= 1, m2**2 <= n*b2**2)
    calc(m2 <= sqrt(n*b2**2) == b2*sqrt(n) <= 2*b2*sqrt(2*n))


@lemma("Lemma 2.7, base case q = 3")
def base_3(m3: NonNeg, m2: NonNeg, b4: NonNeg, b2: NonNeg, n: Real):
    assume(n >= 1, b2 <= b4, m2**2 <= n*b2**2, m3**3 <= m2**3 + 2*n*b4**2*m2)
    statement(m3 <= 2*b4*sqrt(3*n))
    have(m2 <= b2*sqrt(n))
    calc(m3**3 <= n**(3/2)*(b2**3 + 2*b4**2*b2) <= 3*n**(3/2)*b4**3)


@lemma("Lemma 2.7, inductive step")
def inductive_step(m: NonNeg, previous: NonNeg, B: NonNeg, A: NonNeg, n: Real, q: Int):
    assume(n >= 1, q >= 4, A <= B, previous <= 2*A*sqrt((q-1)*n))
    assume(m**q <= previous**q + n*(q-1)*B**2*previous**(q-2))
    statement(m <= 2*B*sqrt(q*n))
    calc(
        m**q
        <= previous**q + n*(q-1)*B**2*previous**(q-2)
        <= n**(q/2)*(2**q*(q-1)**(q/2)*A**q + (q-1)*2**(q-2)*B**2*A**(q-2)*(q-1)**(q/2-1))
        <= n**(q/2)*(2**q*(q-1)**(q/2)*B**q + 2**(q-2)*(q-1)**(q/2)*B**q)
        == n**(q/2)*B**q*2**q*5/4*(q-1)**(q/2)
        <= n**(q/2)*B**q*2**q*q**(q/2)
    )


@lemma("Lemma 2.7, the range of q")
def range_of_q_printed(q: Real):
    """Theorem 3.7 uses the lemma at q = log(e/δ₂)."""
    assume(q >= 2)
    have((q == floor(q)) | erratum("the induction reaches only integers; rounding q up costs a constant"))


@lemma("Lemma 2.7, from the positive part to the norm")
def two_sides_printed(whole: NonNeg, plus: NonNeg, minus: NonNeg, B: NonNeg, n: Real, q: Real):
    assume(n >= 1, q >= 2, whole**q == plus**q + minus**q, plus <= 2*B*sqrt(q*n), minus <= 2*B*sqrt(q*n))
    calc(whole <= 2*B*sqrt(q*n) | erratum("m_q bounds only the positive part; both parts cost a factor 2**(1/q)"))


# The same induction with √2 for 2 and real q leaves room for both parts.

@lemma("Lemma 2.7, sharper base for 2 <= q <= 3")
def sharper_base(m: NonNeg, previous: NonNeg, m2: NonNeg, B: NonNeg, b2: NonNeg, n: Real, q: Real):
    assume(n >= 1, 2 <= q <= 3, b2 <= B, previous <= m2, m2**2 <= n*b2**2)
    assume(m**q <= previous**q + n*(q-1)*B**2*previous**(q-2))
    statement(m <= B*sqrt(2*q*n))
    have(previous <= B*sqrt(n))
    calc(
        m**q
        <= (B*sqrt(n))**q + n*(q-1)*B**2*(B*sqrt(n))**(q-2)
        == n**(q/2)*B**q*q
        <= n**(q/2)*B**q*(2*q)**(q/2)
    )


@lemma("Lemma 2.7, sharper inductive step")
def sharper_step(m: NonNeg, previous: NonNeg, B: NonNeg, A: NonNeg, n: Real, q: Real):
    assume(n >= 1, q >= 3, A <= B, previous <= A*sqrt(2*(q-1)*n))
    assume(m**q <= previous**q + n*(q-1)*B**2*previous**(q-2))
    statement(m <= B*sqrt(2*q*n))
    have(previous <= B*sqrt(2*(q-1)*n))
    calc(
        m**q
        <= (B*sqrt(2*(q-1)*n))**q + n*(q-1)*B**2*(B*sqrt(2*(q-1)*n))**(q-2)
        == (2*n)**(q/2)*B**q*3/2*(q-1)**(q/2)
        <= (2*n)**(q/2)*B**q*q**(q/2)
    )


@lemma("Lemma 2.7, the room for a second part")
def two_powers(plus: NonNeg, minus: NonNeg, B: NonNeg, n: Real, q: Real):
    assume(n >= 1, q >= 2, plus <= B*sqrt(2*q*n), minus <= B*sqrt(2*q*n))
    calc(plus**q + minus**q <= 2*(B*sqrt(2*q*n))**q <= (2*B*sqrt(q*n))**q)


@lemma("Lemma 2.7, both parts")
def two_sides(whole: NonNeg, plus: NonNeg, minus: NonNeg, B: NonNeg, n: Real, q: Real):
    assume(n >= 1, q >= 2, whole**q == plus**q + minus**q, plus <= B*sqrt(2*q*n), minus <= B*sqrt(2*q*n))
    statement(whole <= 2*B*sqrt(q*n))
    calc(whole**q == plus**q + minus**q <= (2*B*sqrt(q*n))**q | by(two_powers(plus, minus, B, n, q)))


# Lemma 2.7: the bounds on b and b'

@lemma("Lemma 2.7, the bound on b for q >= 2")
def b_bound(γ: NonNeg, M: NonNeg, δ: Real, q: Real):
    assume(0 <= δ <= 1, q >= 2)
    calc(b(2*(q-1), γ, M, δ) <= γ + δ**(1/(2*(q-1)))*M)


def split(r, G, M, bad):
    """E[(V⁺/n)^r] is at most this if V⁺/n is at most G, but for an event of probability `bad`."""
    return (1 - bad)*G**r + bad*M**(2*r)


@lemma("Lemma 2.7, V⁺ while δ(S) <= √δ")
def below_typical(x: Real, n: Pos, γ: NonNeg, M: NonNeg, δ: Real, s: NonNeg):
    """x is V⁺, and s is δ(S)."""
    assume(0 <= δ <= 1, γ <= M, x <= n*((1 - s)*γ**2 + s*M**2))
    have(s > sqrt(δ) or x <= n*v(γ, M, δ))


@lemma("Lemma 2.7, the split at δ' for γ <= M")
def split_ordered(γ: NonNeg, M: NonNeg, δ: Real, bad: NonNeg, r: Real):
    assume(0 <= δ <= 1, bad <= sqrt(δ), r >= 1, γ <= M)
    have(γ**2 <= v(γ, M, δ), v(γ, M, δ)**r <= M**(2*r))
    calc(split(r, v(γ, M, δ), M, bad) <= c_prime(r, γ, M, δ))


@lemma("Lemma 2.7, the choice δ' = √δ for 0 < δ < 1")
def delta_prime(δ: Real):
    assume(0 < δ < 1)
    have(sqrt(δ) > δ, δ/sqrt(δ) == sqrt(δ))


@lemma("Lemma 2.7, from c' to b'")
def c_to_b_prime(V: NonNeg, x: NonNeg, γ: NonNeg, M: NonNeg, δ: Real, n: Real, r: Real):
    assume(0 <= δ <= 1, n >= 1, r >= 1, V**r <= n**r*x, x <= c_prime(r, γ, M, δ))
    y = c(2*r, sqrt(v(γ, M, δ)), M, sqrt(δ))
    have(y == c_prime(r, γ, M, δ))
    c_to_b(V, x, y, n, r)


@lemma("Lemma 2.7, b' increases")
def b_prime_increases(γ: NonNeg, M: NonNeg, δ: Real, j: Real, k: Real):
    assume(0 <= δ <= 1, 1 <= j <= k)
    b_increases(sqrt(v(γ, M, δ)), M, sqrt(δ), j, k)


@lemma("Lemma 2.7, the b' chain for q >= 2")
def b_prime_bound(γ: NonNeg, M: NonNeg, δ: Real, q: Real):
    assume(0 <= δ <= 1, q >= 2)
    calc(
        b_prime(2*(q-1), γ, M, δ)
        == ((1 - sqrt(δ))*v(γ, M, δ)**(q-1) + sqrt(δ)*M**(2*(q-1)))**(1/(2*(q-1)))
        <= sqrt((1 - sqrt(δ))*γ**2 + sqrt(δ)*M**2) + δ**(1/(4*(q-1)))*M
        <= γ + δ**(1/4)*M + δ**(1/(4*(q-1)))*M
        <= γ + 2*δ**(1/(4*(q-1)))*M
    )


@lemma("Lemma 2.7, a larger b")
def larger_b(x: Real, B: Real, bound: Real, n: Real, q: Real):
    assume(n >= 1, q >= 1, x <= 2*B*sqrt(q*n), B <= bound)
    calc(x <= 2*bound*sqrt(q*n))


@lemma("Lemma 2.7, an example with q < 2")
def example_printed(a: Real, q: Real):
    """n = 2, and f is 1 if both points fall in a set of probability a: γ = 0, M = 1, δ = 2a - a²."""
    assume(0 < a < 1, q > 1)
    calc(
        (a**2*(1 - a**2)**q + (1 - a**2)*a**(2*q))**(1/q)
        <= 2*(2*a - a**2)**(1/(2*(q-1)))*sqrt(2*q) | erratum("the lemma is false for q near 1")
    )


# Remark 2.8

@lemma("Remark 2.8, between the uniform and the trivial bound")
def remark_2_8_limits(γ: NonNeg, M: NonNeg, δ: Real, n: Real, q: Real):
    assume(0 <= δ <= 1, n >= 1, q >= 2)
    calc(2*γ*sqrt(q*n) <= 2*(γ + δ**(1/(2*(q-1)))*M)*sqrt(q*n) <= 2*(γ + M)*sqrt(q*n))


@lemma("Remark 2.8, δ = 0")
def remark_2_8_uniform(γ: NonNeg, M: NonNeg, δ: Real, n: Real, q: Real):
    assume(δ == 0, n >= 1, q >= 2)
    calc(2*(γ + δ**(1/(2*(q-1)))*M)*sqrt(q*n) == 2*γ*sqrt(q*n))


@lemma("Remark 2.8, δ must be small relative to q")
def remark_2_8_ineffective(δ: Real, q: Real):
    assume(q >= 2, exp(-(q-1)) <= δ <= 1)
    calc(δ**(1/(2*(q-1))) == Omega(1))


@lemma("Remark 2.8, the rate")
def remark_2_8_rate(δ: NonNeg, n: Int, q: Real, a: Pos, K: Pos):
    """δ = exp(-Ω(n)) and q = O(log n), with their constants named."""
    assume(n >= 2, δ <= exp(-a*n), 2 <= q <= K*log(n))
    calc(δ**(1/(2*(q-1))) <= exp(-a*n/(2*K*log(n))) <= exp(-Omega(n/log(n))), fixed=(a, K))


@lemma("Remark 2.8, the cost of weak bounded differences")
def remark_2_8_weak(γ: NonNeg, M: NonNeg, δ: Real, q: Real):
    assume(0 <= δ <= 1, q >= 2)
    calc(γ + δ**(1/(2*(q-1)))*M <= γ + 2*δ**(1/(4*(q-1)))*M <= O(γ + δ**(1/(4*(q-1)))*M))


@lemma("Remark 2.8, V⁺")
def remark_2_8_printed(γ: NonNeg, d: NonNeg, n: Int):
    """Each of the n differences is d."""
    assume(n >= 1, d <= γ)
    calc(n*d**2 <= γ | erratum("V⁺ <= γ should be V⁺ <= nγ²"))


@lemma("Remark 2.8, V⁺ <= nγ²")
def remark_2_8(γ: NonNeg, d: NonNeg, n: Int):
    assume(n >= 1, d <= γ)
    calc(n*d**2 <= n*γ**2)
