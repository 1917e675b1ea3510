"""The goal of a refuted step of calculus, with the values that its certificate finds for integrals and the like."""

from checker.kernel.analysis.judging import opened, values_in
from checker.kernel.analysis.rules import RULES
from checker.kernel.theories.forms import atoms, normal, statements
from checker.kernel.verdict import Evidence
from checker.terms import RELATIONS, TRUE, Sequent, Term, instantiate, is_scalar, rebuild, substitute
from checker.terms.prefix import from_prefix


def worked_out_goal(sequent: Sequent, evidence: Evidence) -> Term:
    """TRUE, which has no sides, unless both come to plain formulas."""
    sequent = opened(sequent)
    goal = instantiate(sequent.goal, values_in(sequent, evidence["admitted"]["instance"]))
    if goal.op not in RELATIONS:
        return TRUE
    sides, equations = [*map(normal, goal.args)], []
    for step in evidence["false"].get("facts", []):
        facts = statements(RULES[step["rule"]]([from_prefix(text) for text in step["terms"]])[1])
        equations += [each.args for each in facts if each.op == "==" and atoms(each.args[0]) == each.args[:1]]
    for atom, value in reversed(equations):  # each rests on earlier ones
        sides = [substitute(side, {atom: value}) for side in sides]
    return rebuild(goal, sides) if is_scalar(*sides) else TRUE
