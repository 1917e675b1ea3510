"""The arithmetic of a step about sums, random variables or vectors: each such quantity becomes a plain variable.

Samples of the outline only suggest changes. What is proved is always the step itself.
"""

from collections.abc import Iterator
from dataclasses import replace

from checker.model.document import Step
from checker.model.repair import Case
from checker.repair.candidates import Workbench, plainest
from checker.repair.proving import Prover
from checker.repair.sites import Change, Edit, Sites
from checker.terms import (
    CONNECTIVES,
    FUNCTIONS,
    RELATIONS,
    ZERO,
    Sequent,
    Term,
    at_most,
    conjuncts,
    is_structured,
    rebuild,
    sort_of,
    variable,
    variables_of,
)

_ARITHMETIC = {"num", "real", "int", "pi", "E", "+", "-", "*", "/", "**", "neg", *FUNCTIONS, *RELATIONS, *CONNECTIVES}
_NEVER_NEGATIVE = ("Lp", "norm", "Var", "Prob", "Ind")


def outlined_changes(case: Case, sites: Sites, deadline: float) -> Iterator[tuple[float, Change]]:
    """Changes that mend the outline, each with its cost but for what it does to the neighbours."""
    names: dict[Term, Term] = {}
    step = outline_of(case.step, names)
    if step is None:
        return
    bench = Workbench(Case(step, case.sources), Prover(deadline))
    bench.variables = [x for x in bench.variables if x not in names.values()]
    for each in () if bench.samples.is_blind else plainest(bench.single_edits()):
        if each.change and all(edit.site.path in sites for edit in each.change.edits):
            edits = tuple(Edit(sites[edit.site.path], edit.template) for edit in each.change.edits)
            yield each.cost, replace(each.change, edits=edits)


def is_arithmetic(step: Step) -> bool:
    """Whether the step seems to use only what is stated about its sums and expectations, and none of their laws."""
    names: dict[Term, Term] = {}
    outline = outline_of(step, names)
    if outline is None or outline.sequent is None:
        return False
    goal = outline.sequent.goal
    quantities = goal.variables & set(names.values())
    stated = variables_of(*(each for each in outline.sequent.hypotheses if each.size > 3 or len(each.variables) > 1))
    return all(x in stated or all(x in side.variables for side in goal.args) for x in quantities)


def outline_of(step: Step, names: dict[Term, Term]) -> Step | None:
    """`names` gains a variable for each quantity. None if the goal is not about numbers."""

    def plain(term: Term) -> Term:
        if term.op in _ARITHMETIC:
            return rebuild(term, map(plain, term.args))
        return names.setdefault(term, variable(f"#{len(names)}")) if sort_of(term) == "number" else term

    if type(step.sequent) is not Sequent:
        return None
    goal, stated = plain(step.sequent.goal), [plain(it) for each in step.sequent.hypotheses for it in conjuncts(each)]
    if is_structured(Sequent((), (), goal)):
        return None
    stated = [each for each in stated if not is_structured(Sequent((), (), each))]
    used = variables_of(*stated, goal)
    signs = [at_most(ZERO, x) for term, x in names.items() if x in used and term.op in _NEVER_NEGATIVE]
    signs += [at_most(x, 1) for term, x in names.items() if x in used and term.op in ("Prob", "Ind")]
    return replace(step, sequent=Sequent(used, (*signs, *stated), goal))
