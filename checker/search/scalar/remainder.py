"""What a search that failed has left to prove, in the author's variables and notation."""

from collections.abc import Iterable
from fractions import Fraction

from checker.search.scalar.proof import Goal
from checker.terms import ONE, RELATIONS, ZERO, E, Term, make, rebuild, show

_LONGEST_SHOWN = 240


def remainder(root: Goal, open_goals: Iterable[Goal]) -> str:
    """The shortest of the open goals, with the case that it is in. They must be restatements of the root."""
    own = frozenset(root.context.variables)
    readable = [goal for goal in open_goals if goal.formula.op in RELATIONS and _within(goal, own)]
    if not readable:
        return "the whole step"
    context, formula = min(readable, key=lambda goal: _familiar(goal.formula).size + 4 * len(_case(root, goal)))
    text = show(_familiar(formula))
    if case := _case(root, Goal(context, formula)):
        text += f", where {' and '.join(show(_familiar(fact)) for fact in case)}"
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"


def _within(goal: Goal, variables: frozenset[Term]) -> bool:
    return bool(goal.formula.variables or not variables) and variables.issuperset(goal.context.variables)


def _case(root: Goal, goal: Goal) -> list[Term]:
    assumed = (fact for fact, proof in goal.context.facts.items() if proof.rule == "assume" and fact.op in RELATIONS)
    return [fact for fact in assumed if fact not in root.context.facts and fact not in root.formula.args]


def _familiar(term: Term) -> Term:
    """Back from the core language."""
    args = [_familiar(arg) for arg in term.args]
    match term.op, args:
        case "<" | "<=" | "==", [left, right] if left is ZERO and right.op == "-":
            return make(term.op, right.args[1], right.args[0])
        case "exp", [x] if x is ONE:
            return E
        case "exp", [x] if x.op == "*" and x.args[1].op == "log":
            return x.args[1].args[0] ** x.args[0]
        case "**", [base, power] if power.op == "num" and power.value == Fraction(1, 2):
            return make("sqrt", base)
        case "neg", [x] if x.op == "floor" and x.args[0].op == "neg":
            return make("ceiling", x.args[0].args[0])
    return rebuild(term, args)
