"""Known answers for the library operations that the kernel trusts. Each worker checks them before its first job.

python-flint 0.8.0 returned x for `x.neg()`, and with it exp(1) - 1 > 3 was proved.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from importlib import import_module
from typing import Any

Answers = Iterator[tuple[str, bool]]  # an operation, and whether it gave the known answer


def library_fault() -> str | None:
    """A message that names the first library that is wrong, if one is."""
    for package, module, answers in _LIBRARIES:
        try:
            wrong = next((operation for operation, is_right in answers(import_module(module)) if not is_right), None)
            fault = wrong and f"gives a wrong answer for {wrong}"
        except MemoryError:
            raise
        except Exception as error:  # however a library fails, the remedy is the same
            fault = f"does not work ({type(error).__name__}: {error})"
        if fault:
            advice = f"install another version, as with `pip install --upgrade --force-reinstall {package}`"
            return f"the library {package} {fault}, so no verdict could be trusted\n{advice}"
    return None


def _value(point: Any) -> Fraction:
    mantissa, exponent = map(int, point.man_exp())
    return mantissa * Fraction(2) ** exponent


def _balls(flint: Any) -> Answers:
    arb = flint.arb
    x, y, infinity = arb(-3) / arb(4), arb(5) / arb(2), arb.pos_inf()
    yield "arb.man_exp", _value(x) == Fraction(-3, 4) and list(map(int, arb(12).man_exp())) == [3, 2]
    yield "arb.neg", (_value(x.neg(exact=True)), _value(y.neg(exact=True))) == (Fraction(3, 4), Fraction(-5, 2))
    yield "arb.neg", infinity.neg(exact=True) == arb.neg_inf() and _value(-y) == Fraction(-5, 2)
    yield "arb comparisons", x < y and x <= x and y > x and y >= y and x == x and arb.neg_inf() < x < infinity
    yield "arb comparisons", not (y < x or x < x or y <= x or x > y or x > x or x >= y or x == y)
    yield "arb.is_finite", x.is_finite() and not infinity.is_finite() and not x.log().is_finite()
    yield "arb.is_exact", x.is_exact() and not arb.pi().is_exact()
    yield "arb.is_zero", arb(0).is_zero() and not x.is_zero()
    yield "arb.is_integer", arb(3).is_integer() and not y.is_integer() and int(arb(-3).fmpz()) == -3
    with flint.ctx.workprec(64):
        third = arb(flint.fmpq(1, 3))
        yield "arb.lower and arb.upper", _value(third.lower()) < Fraction(1, 3) < _value(third.upper())
        known = {
            "+": (x + y, 1.75),
            "-": (x - y, -3.25),
            "*": (x * y, -1.875),
            "/": (x / y, -0.3),
            "**": (y**x, 2.5**-0.75),
            "pi": (arb.pi(), math.pi),
            "log": (y.log(), math.log(2.5)),
            "gamma": (arb(6).gamma(), 120),
        }
        for name in ("exp", "sin", "cos", "atan", "floor", "ceil"):
            known[name] = getattr(x, name)(), getattr(math, name)(-0.75)
        for name, (ball, value) in known.items():
            yield f"arb's {name}", value - 1e-12 < _value(ball.lower()) <= _value(ball.upper()) < value + 1e-12


def _polynomials(flint: Any) -> Answers:
    big = 10**30 + 1
    yield "fmpz", str(flint.fmpz(big)) == str(big) and int(flint.fmpz(str(-big))) == -big
    yield "fmpz.root", int(flint.fmpz(big**3).root(3)) == big
    ring = flint.fmpq_mpoly_ctx.get(("x", 2), "lex")
    x, y = ring.gens()
    square, difference = (x - y) ** 2, (x + y) * (x - y)
    yield "polynomial arithmetic", square.to_dict() == {(2, 0): 1, (1, 1): -2, (0, 2): 1}
    yield "polynomial arithmetic", (-x * ring.constant(flint.fmpq(1, 2))).to_dict() == {(1, 0): flint.fmpq(-1, 2)}
    yield "polynomial gcd", square.gcd(difference).to_dict() == {(1, 0): 1, (0, 1): -1}
    yield "polynomial division", difference / (x - y) == x + y and (square + 1) % (x - y) == 1
    yield "polynomial tests", (x - x).is_zero() and (x**0).is_one() and (x**0).is_constant()
    yield "polynomial tests", not (x.is_zero() or x.is_one() or x.is_constant() or x == y)


def _solver(z3: Any) -> Answers:
    context = z3.Context()
    for sort, formula, answer in (
        ("Real", "(< (* x x) 0.0)", "unsat"),
        ("Real", "(= (* x x) 2.0)", "sat"),
        ("Real", "(and (< (/ 1.0 3.0) x) (< x (/ 1.0 2.0)))", "sat"),
        ("Int", "(< 0.0 (to_real x) 1.0)", "unsat"),
        ("Int", "(< (- 2.0) (to_real x) 0.0)", "sat"),
    ):
        solver = z3.SimpleSolver(ctx=context) if sort == "Int" else z3.Tactic("qfnra-nlsat", context).solver()
        solver.from_string(f"(declare-const x {sort}) (assert {formula})")
        yield formula, str(solver.check()) == answer


_LIBRARIES: tuple[tuple[str, str, Callable[[Any], Answers]], ...] = (
    ("python-flint", "flint", _balls),
    ("python-flint", "flint", _polynomials),
    ("z3-solver", "z3", _solver),
)
