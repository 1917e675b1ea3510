"""The bridge to Z3, which only ever sees polynomials.

Every other part of a term becomes a variable of its own. That is sound: a system with no solution for any
values of those variables has none for the values that they really take. Z3's own `/`, `^`, `exp` and `log` are
never used, as they give wrong answers.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache

import z3
from flint import fmpz

from checker.terms import Term
from checker.terms.domains import is_natural_literal

Check = Callable[[z3.Solver], z3.CheckSatResult]

MAX_DEGREE = 24  # a higher power is left whole
REPLAY_EFFORT = 200_000_000  # in Z3's own units; the search never spends more on one question
_EASY_EFFORT = 5_000
_SPELLING = {"==": "=", "!=": "distinct", "neg": "-"}
_refuted: set[str] = set()  # scripts that Z3 has found unsatisfiable in this process


def polynomial_parts(term: Term) -> tuple[Term, ...] | None:
    """The arguments that a term is a polynomial or formula in, or None if it is left whole."""
    if term.op in ("/", "**"):
        right = term.args[1]
        scaled = term.op == "/" and right.op == "num" and right.value != 0
        raised = term.op == "**" and is_natural_literal(right) and right.value <= MAX_DEGREE
        return term.args[:1] if scaled or raised else None
    return term.args if term.op in ("num", "+", "-", "*", "neg", "<", "<=", "==", "!=", "and", "or") else None


def smt_script(formulas: Sequence[Term], integers: bool) -> str:
    """SMT-LIB 2 that asserts the formulas. Unless `integers`, integers are relaxed to reals."""
    lines: list[str] = []
    names: dict[Term, str] = {}

    def write(term: Term) -> str:
        if term.op == "num":
            return _numeral(term.value)
        if term not in names:
            parts = polynomial_parts(term)
            body = "" if parts is None else combine(term, [write(part) for part in parts])
            name = names[term] = f"t{len(names)}"
            if parts is None and integers and term.op in ("int", "floor"):
                lines.append(f"(declare-const {name} Int)")
                names[term] = f"(to_real {name})"
            elif parts is None:
                lines.append(f"(declare-const {name} Real)")
            elif len(body) < 200 or term.op not in ("+", "-", "*", "/", "**", "neg"):
                names[term] = body
            else:
                lines.append(f"(define-fun {name} () Real {body})")
        return names[term]

    def combine(term: Term, parts: list[str]) -> str:
        match term.op:
            case "/":
                return f"(* {_numeral(1 / term.args[1].value)} {parts[0]})"
            case "**":
                return f"(* 1.0 {' '.join(parts * int(term.args[1].value)) or '1.0'})"
            case "and" | "or" if len(parts) < 2:
                return parts[0] if parts else "true" if term.op == "and" else "false"
        return f"({_SPELLING.get(term.op, term.op)} {' '.join(parts)})"

    assertions = [f"(assert {write(formula)})" for formula in formulas]
    return "\n".join(lines + assertions)


def _numeral(value: Fraction) -> str:
    size = f"{fmpz(abs(value.numerator))}.0"
    size = size if value.denominator == 1 else f"(/ {size} {fmpz(value.denominator)}.0)"
    return size if value >= 0 else f"(- {size})"


def solve(script: str, effort: int = REPLAY_EFFORT, check: Check = z3.Solver.check) -> str:
    """Z3's answer: "unsat", "sat" or "unknown". The search passes a `check` that interrupts Z3 when time is up."""
    if script in _refuted:
        return "unsat"
    # A new context costs more than an easy question. A hard one gets its own, so that earlier ones cannot sway it.
    answer = _ask(script, _context_for_easy_questions(), _EASY_EFFORT, check)
    if answer == "unknown":
        answer = _ask(script, z3.Context(), effort, check)
    if answer == "unsat":
        _refuted.add(script)
    return answer


_context_for_easy_questions = cache(z3.Context)


def _ask(script: str, context: z3.Context, effort: int, check: Check) -> str:
    solver = z3.Solver(ctx=context) if " Int)" in script else z3.Tactic("qfnra-nlsat", context).solver()
    solver.set("rlimit", effort)
    solver.from_string(script)  # raises on any error in the script
    return str(check(solver))
