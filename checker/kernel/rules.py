"""The rules of proof. Each takes theorems and gives a theorem, or raises Rejected."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from checker.kernel.certificate import Line, read_steps, within_limits
from checker.kernel.meaning import CORE_RELATIONS, is_integer_valued, negation
from checker.kernel.scalar.arithmetic import smt_script, solve
from checker.kernel.scalar.axioms import AXIOMS, statement
from checker.kernel.scalar.calculus import continuity, derivative, smoothness
from checker.kernel.scalar.enclosure import positive_throughout
from checker.kernel.scalar.ring import identical
from checker.kernel.verdict import Rejected, TooLarge, require
from checker.terms import FALSE, VARIABLE_OPS, ZERO, Term, at_most, conjuncts, is_condition, less, make, substitute


@dataclass(frozen=True)
class Theorem:
    """For all values of the variables, the hypotheses imply the conclusion."""

    hypotheses: frozenset[Term]
    conclusion: Term


Premises = Sequence[Theorem]


def derive(lines: object) -> dict[str, tuple[Line, Theorem]]:
    """Check a certificate. Gives each step with its theorem, by label and in order."""
    steps: dict[str, tuple[Line, Theorem]] = {}
    for line in read_steps(lines):
        try:
            require(line.rule in RULES, "there is no such rule")
            require(line.label not in steps, "its number is taken")
            require(all(label in steps for label in line.premises), "a premise is missing")
            theorem = RULES[line.rule](line, [steps[label][1] for label in line.premises])
            within_limits(theorem.conclusion)
        except (Rejected, RecursionError) as error:
            kind = type(error) if isinstance(error, Rejected) else TooLarge
            raise kind(f"step {line.label} ({line.rule}): {error}") from None
        steps[line.label] = line, theorem
    return steps


def _stated(line: Line, *ops: str) -> Term:
    require(len(line.terms) == 1 and is_condition(line.terms[0]), "it must state one formula")
    require(not ops or line.terms[0].op in ops, "it cannot give a formula of this kind")
    return line.terms[0]


def _resting_on(premises: Premises) -> frozenset[Term]:
    return frozenset().union(*(premise.hypotheses for premise in premises))


def _assume(line: Line, premises: Premises) -> Theorem:
    """A formula implies itself."""
    return Theorem(frozenset({_stated(line)}), _stated(line))


def _axiom(line: Line, premises: Premises) -> Theorem:
    """A row of the table."""
    require(line.detail in AXIOMS, "there is no such axiom")
    conditions, conclusion = statement(AXIOMS[line.detail])
    return Theorem(frozenset(conditions), conclusion)


def _apply(line: Line, premises: Premises) -> Theorem:
    """The first premise holds for all values, so for these; the other premises settle some of its hypotheses."""
    require(premises and len(line.terms) % 2 == 0, "it needs a theorem, and a value for each variable")
    values = dict(zip(line.terms[::2], line.terms[1::2], strict=True))
    for name, value in values.items():
        require(name.op in VARIABLE_OPS and not is_condition(value), "only a variable can be given a value")
        require(name.op != "int" or is_integer_valued(value), "an integer variable needs an integer value")
    general, *settled = premises
    hypotheses = frozenset(within_limits(substitute(each, values)) for each in general.hypotheses)
    left_over = hypotheses - {premise.conclusion for premise in settled}
    return Theorem(left_over | _resting_on(settled), substitute(general.conclusion, values))


def follows(formula: Term, known: Collection[Term]) -> bool:
    """Whether the formula is made, by `and` and `or`, of known formulas and true relations between literals."""
    if formula in known or FALSE in known:
        return True
    if formula.op in ("and", "or"):
        return (all if formula.op == "and" else any)(follows(part, known) for part in formula.args)
    left, right = formula.args
    if left is right:
        return formula.op in ("==", "<=")
    return left.op == right.op == "num" and CORE_RELATIONS[formula.op](left.value, right.value)


def _logic(line: Line, premises: Premises) -> Theorem:
    known = {part for premise in premises for part in conjuncts(premise.conclusion)}
    require(follows(_stated(line), known), "the formula is not among the premises")
    return Theorem(_resting_on(premises), _stated(line))


def _cases(line: Line, premises: Premises) -> Theorem:
    """One of the alternatives holds, and the formula follows from each."""
    require(premises and premises[0].conclusion.op == "or", "the first premise must list the cases")
    alternatives, branches = premises[0].conclusion.args, premises[1:]
    require(len(alternatives) == len(branches), "each case needs a proof")
    require(all(branch.conclusion is _stated(line) for branch in branches), "a case proves something else")
    left_over = (branch.hypotheses - {case} for case, branch in zip(alternatives, branches, strict=True))
    return Theorem(premises[0].hypotheses.union(*left_over), _stated(line))


def _rewrite(line: Line, premises: Premises) -> Theorem:
    """Equals may replace equals, either way round, in the first premise; the other premises are the equations."""
    require(premises and all(each.conclusion.op == "==" for each in premises[1:]), "it needs a formula and equations")
    alike = {pair for each in premises[1:] for pair in (each.conclusion.args, each.conclusion.args[::-1])}

    def same(old: Term, new: Term) -> bool:
        if old is new or (old, new) in alike:
            return True
        if old.args and (old.op, len(old.args)) == (new.op, len(new.args)) and all(map(same, old.args, new.args)):
            alike.add((old, new))
            return True
        return False

    require(same(premises[0].conclusion, _stated(line)), "the formulas differ by more than the equations")
    return Theorem(_resting_on(premises), _stated(line))


def _ring(line: Line, premises: Premises) -> Theorem:
    """An identity of rational functions, given premises that are equations or keep divisors from 0."""
    relations = [premise.conclusion for premise in premises]
    require(all(each.op in ("==", "!=", "<") for each in relations), "a premise must be ==, != or <")
    nonzero = [each.args[0] - each.args[1] for each in relations if each.op != "=="]
    zero = [each.args[0] - each.args[1] for each in relations if each.op == "=="]
    left, right = _stated(line, "==").args
    require(identical(left, right, nonzero, zero), "the sides differ, or a divisor may be 0")
    return Theorem(_resting_on(premises), _stated(line))


def leaf_script(conclusion: Term, premises: Sequence[Term], integers: bool) -> str:
    return smt_script([*premises, negation(conclusion)], integers)


def _arithmetic(line: Line, premises: Premises) -> Theorem:
    """The premises contradict the opposite of the formula, as polynomials."""
    script = leaf_script(_stated(line), [premise.conclusion for premise in premises], line.detail == "integers")
    require(solve(script) == "unsat", "Z3 does not confirm it")
    return Theorem(_resting_on(premises), _stated(line))


def _enclosure(line: Line, premises: Premises) -> Theorem:
    """The premises bound a box, and intervals show the inequality on each piece of it."""
    inequality, bounds = _stated(line, "<", "<="), [premise.conclusion for premise in premises]
    require(positive_throughout(inequality, bounds, line.detail), "intervals do not confirm it")
    return Theorem(_resting_on(premises), inequality)


def _mean_value(line: Line, premises: Premises) -> Theorem:
    """A function that is continuous on [a, b], with a derivative of at least 0 inside, has f(a) <= f(b).

    The premises hold for every x in the interval, because no other hypothesis speaks of x.
    """
    require(len(line.terms) == 4 and len(premises) == 2, "it needs f, x, a, b and two premises")
    require(not any(map(is_condition, line.terms)), "f, x, a and b must be numbers")
    (function, x, start, end), (throughout, inside) = line.terms, premises
    relation = "<" if line.detail == "strict" else "<="
    ends, interior = {at_most(start, x), at_most(x, end)}, {less(start, x), less(x, end)}
    hypotheses = (throughout.hypotheses - ends) | (inside.hypotheses - ends - interior)
    require(x.op == "real", "x must be a real variable")
    require(not any(x in each.variables for each in (start, end, *hypotheses)), "x must be arbitrary")
    require(follows(continuity(function, x), conjuncts(throughout.conclusion)), "continuity is not shown")
    slope = make("and", smoothness(function, x), make(relation, ZERO, derivative(function, x)))
    require(follows(slope, conjuncts(inside.conclusion)), "the derivative's existence or sign is not shown")
    rise = make(relation, substitute(function, {x: start}), substitute(function, {x: end}))
    return Theorem(hypotheses | {make(relation, start, end)}, rise)


def _induction(line: Line, premises: Premises) -> Theorem:
    """What holds at an integer, and passes from each n on to n + 1, holds at every n from there on."""
    require(len(line.terms) == 3 and len(premises) == 2, "it needs a formula, n, a start and two premises")
    (formula, n, start), (base, step) = line.terms, premises
    require(is_condition(formula) and n.op == "int" and is_integer_valued(start), "n and its start must be integers")
    hypotheses = base.hypotheses | (step.hypotheses - {at_most(start, n), formula})
    require(not any(n in each.variables for each in (start, *hypotheses)), "n must be arbitrary")
    require(base.conclusion is substitute(formula, {n: start}), "the base is not the formula at the start")
    require(step.conclusion is substitute(formula, {n: n + 1}), "the step is not the formula at n + 1")
    return Theorem(hypotheses | {at_most(start, n)}, formula)


RULES: Mapping[str, Callable[[Line, Premises], Theorem]] = {
    "assume": _assume,
    "axiom": _axiom,
    "apply": _apply,
    "logic": _logic,
    "cases": _cases,
    "rewrite": _rewrite,
    "ring": _ring,
    "arithmetic": _arithmetic,
    "enclosure": _enclosure,
    "mean_value": _mean_value,
    "induction": _induction,
}
