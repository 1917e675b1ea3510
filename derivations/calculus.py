"""One short argument each with a derivative, an integral, a series and an expansion."""

from sympy import Integral, Limit, O, Sum, cosh, diff, exp, factorial, gamma, log, oo
from sympy.abc import j, n, t, y

from checker import Fn, Nat, Pos, Real, assume, asymptotically, calc, differentiable, have, lemma


@lemma("The cumulant generating function of a coin has curvature at most 1/4")
def coin(p: Pos, t: Real):
    assume(p < 1)
    total = 1 - p + p * exp(t)
    calc(diff(log(total), t, 2)
         == diff(p * exp(t) / total, t)
         == (1 - p) * p * exp(t) / total**2
         <= 1 / 4)


@lemma("The score is the density's derivative over the density")
def score(f: Fn[Pos], t: Real):
    assume(differentiable(f(t), t))
    have(diff(log(f(t)), t) == diff(f(t), t) / f(t))


@lemma("The moments of an exponential law")
def moments(k: Nat, c: Pos):
    calc(Integral(t**k * c * exp(-c * t), (t, 0, oo))
         == Integral(y**k * exp(-y), (y, 0, oo)) / c**k
         == gamma(k + 1) / c**k
         == factorial(k) / c**k)


@lemma("A random sign is sub-Gaussian")
def sign(y: Real):
    calc(cosh(y)
         == Sum(y ** (2 * j) / factorial(2 * j), (j, 0, oo))
         <= Sum(y ** (2 * j) / (2**j * factorial(j)), (j, 0, oo))
         == exp(y**2 / 2))


@lemma("How fast compound interest converges")
def interest(x: Real):
    have(Limit((1 + x / n) ** n, (n, oo)) == exp(x))
    have(asymptotically(n * log(1 + x / n) == x - x**2 / (2 * n) + O(1 / n**2), (n, oo)))
