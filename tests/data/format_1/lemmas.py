from sympy import exp, log, sqrt

from checker import Fn, Int, NonNeg, Real, assume, by, calc, cite, induction, ints, lemma


@lemma("A root of a mixture")
def mixture(γ: NonNeg, M: NonNeg, δ: Real):
    assume(0 <= δ <= 1)
    v = (1 - δ) * γ**2 + δ * M**2
    calc(sqrt(v) <= sqrt(1 - δ) * γ + sqrt(δ) * M <= γ + sqrt(δ) * M)


@lemma("A tail")
def tail(risk: Real, n: Int, ε: Real, δ: Real):
    assume(0 < δ < 1, ε > 0, n >= log(1 / δ) / ε**2)
    cite("Hoeffding", risk <= exp(-n * ε**2))
    calc(risk <= exp(-n * ε**2) <= δ)


@lemma("Both at once")
def both(γ: NonNeg, δ: Real):
    assume(0 <= δ <= 1)
    calc(sqrt((1 - δ) * γ**2 + δ) <= γ + sqrt(δ) | by(mixture(γ, 1, δ)) <= γ + 1)


@lemma("Halving")
def halving(a: Fn[NonNeg], t: Int):
    assume(t >= 0, a(0) <= 1)
    shrinks = assume(all(a(k) <= a(k - 1) / 2 for k in ints(1)))
    with induction(t, a(t) <= 2**-t, start=0) as ih:
        calc(a(t) <= a(t - 1) / 2 | by(shrinks(t)) <= 2**-t | by(ih))
