"""Arithmetic and ring leaves as SMT-LIB 2, and cvc5's opinion of them."""

from collections.abc import Iterator
from functools import reduce

from checker.audit.leaves import Leaf, Opinion
from checker.kernel.rules import leaf_script
from checker.kernel.scalar.arithmetic import MAX_DEGREE, smt_script
from checker.kernel.scalar.ring import divisor_of, is_atom, skeleton
from checker.terms import ONE, ZERO, Term, any_of, equal, num, unequal

# No one setting is best on all nonlinear problems. Each gets an equal share of the time.
_SETTINGS = ({"nl-cov": "true"}, {"nl-cov": "true", "nl-ext": "none"}, {"nl-cov": "false", "nl-ext-tplanes": "true"})


def exported(leaf: Leaf) -> str:
    """A whole script for any solver, which is unsatisfiable if the leaf is right."""
    if leaf.rule == "ring":
        premises = [_cleared(each, each.op == "==") for each in leaf.premises]
        body = smt_script([*premises, _cleared(leaf.conclusion, False)], integers=False)
    else:
        body = leaf_script(leaf.conclusion, leaf.premises, leaf.detail == "integers")  # the very text that Z3 sees
    logic = "QF_NIRA" if " Int)" in body else "QF_NRA"
    return f"(set-logic {logic})\n{body}\n(check-sat)\n"


def _cleared(relation: Term, same: bool) -> Term:
    """A divisor is 0, or the sides are the same (or differ): in polynomials, with no factor cancelled."""
    difference = relation.args[0] - relation.args[1]
    fractions: dict[Term, tuple[Term, Term]] = {}
    for part in skeleton(difference):
        whole = is_atom(part) or part.op == "num"
        fractions[part] = (part, ONE) if whole else _combined(part, *(fractions[arg] for arg in part.args))
    vanishing = [equal(fractions[divisor][0], ZERO) for divisor in filter(None, map(divisor_of, fractions))]
    return any_of([*vanishing, (equal if same else unequal)(fractions[difference][0], ZERO)])


def _combined(part: Term, *args: tuple[Term, Term]) -> tuple[Term, Term]:
    (a, b), (c, d) = args[0], args[-1]
    match part.op:
        case "neg":
            return -a, b
        case "+" | "-":
            left, right, bottom = (a, c, b) if b is d else (_product(a, d), _product(c, b), _product(b, d))
            return left + right if part.op == "+" else left - right, bottom
        case "*":
            return _product(a, c), _product(b, d)
        case "/":
            return (a / c, b) if d is ONE and c.op == "num" and c.value else (_product(a, d), _product(b, c))
    power = int(c.value)
    return (_raised(a, power), _raised(b, power)) if power >= 0 else (_raised(b, -power), _raised(a, -power))


def _product(left: Term, right: Term) -> Term:
    return left if right is ONE else right if left is ONE else left * right


def _raised(base: Term, power: int) -> Term:
    """In pieces small enough that the script spells each of them out."""
    pieces = [MAX_DEGREE] * (power // MAX_DEGREE) + [power % MAX_DEGREE]
    return ONE if base is ONE else reduce(_product, (base ** num(piece) for piece in pieces))


def opinion(leaf: Leaf, seconds: float) -> Iterator[Opinion]:
    """A job for a worker that can be killed: cvc5 overruns its own time limit."""
    script = exported(leaf)
    for setting in _SETTINGS:
        answer = _ask(script, {**setting, "tlimit-per": str(max(1, int(1000 * seconds / len(_SETTINGS))))})
        if answer in ("sat", "unsat"):
            yield "confirmed" if answer == "unsat" else "disputed"
            return
    yield "undecided"


def _ask(script: str, options: dict[str, str]) -> str:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    for name, value in options.items():
        solver.setOption(name, value)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "leaf")
    printed = ""
    while not (command := parser.nextCommand()).isNull():
        printed += command.invoke(solver, parser.getSymbolManager())
    if "(error" in printed:
        raise ValueError(f"cvc5 cannot read the script: {printed}")
    return printed.strip()
