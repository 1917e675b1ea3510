"""The rules that join steps into a proof: chains, instances, lemma application, induction and cases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from checker.proof.facts import (
    INTEGER_KINDS,
    Fact,
    Kind,
    Misuse,
    Opaque,
    bound_in,
    has_value,
    is_integer,
    is_total,
    is_vector,
    is_whole,
    numbers_in,
    range_of,
)
from checker.proof.obligation import Scope
from checker.proof.source import Span
from checker.proof.steps import Hints, Proof, owe_fact, owe_meaning, owe_values
from checker.proof.texts import Written
from checker.terms import (
    OUTCOME,
    ZERO,
    Term,
    any_of,
    equal,
    is_random,
    less,
    make,
    negated,
    num,
    rebuild,
    show,
    substitute,
)
from checker.terms.parsing import MAX_DEPTH, MAX_SIZE
from checker.terms.printing import spelling
from checker.terms.term import OUTCOME_BINDERS


@dataclass(frozen=True)
class Abstraction:
    """A function given by a formula, which may lack a value at some arguments. A random variable takes none."""

    parameters: tuple[Term, ...]
    written: Written

    @property
    def body(self) -> Term:
        return self.written.term


@dataclass(frozen=True)
class Theorem:
    """What a lemma offers to those that apply it."""

    title: str
    parameters: Mapping[str, Term | Opaque]  # a variable, a vector or an object; a function or a random variable
    premises: tuple[Fact, ...]  # the ranges of its variables included
    conclusion: tuple[Fact, ...]
    constants: Mapping[str, Opaque]  # those that it says exist

    @property
    def facts(self) -> tuple[Fact, ...]:
        return (*self.premises, *self.conclusion)


def compose(relations: Sequence[str]) -> str:
    """The relation between the two ends of a chain."""
    kinds = set(relations) - {"=="}
    if "!=" in kinds and len(relations) > 1:
        raise Misuse("!= cannot be part of a chain")
    if kinds & {"<", "<="} and kinds & {">", ">="}:
        raise Misuse("this chain goes both up and down, so it says nothing about its ends; split it")
    return min(kinds, key=len, default="==")


def instance_of(fact: Fact, values: Sequence[Written]) -> Fact:
    given = dict(zip(fact.bound, values, strict=True))
    terms = {name: value.term for name, value in given.items()}
    return _bounded(fact.rewritten(lambda term: substitute(term, terms), given))


def instantiate(proof: Proof, scope: Scope, fact: Fact, values: Sequence[Written], place: Span, hints: Hints) -> None:
    """Owe that these values are in the range of a quantified fact."""
    for name, value in zip(fact.bound, values, strict=True):
        _owe_member(proof, scope, name, value, hints)
    for guard in instance_of(fact, values).conditions():
        owe_fact(proof, scope, guard, place, "condition {} of an instance", hints)


@dataclass(frozen=True)
class _Substitution:
    values: dict[Term, Term]
    functions: dict[str, Abstraction]
    given: dict[Term, Written]

    def __call__(self, fact: Fact) -> Fact:
        return _bounded(fact.rewritten(lambda term: _specialised(term, self.values, self.functions)[0], self.given))


def _substitution(theorem: Theorem, arguments: Mapping[str, Written | Abstraction]) -> _Substitution:
    made = _Substitution({}, {}, {})
    for name, argument in arguments.items():
        parameter = theorem.parameters[name]
        if is_random(argument.body if isinstance(argument, Abstraction) else argument.term):
            _check_random(theorem, name)
        if isinstance(parameter, Opaque) and isinstance(argument, Abstraction):
            made.functions[parameter.name] = argument
            made.given.update({} if argument.parameters else {parameter(): argument.written})
        elif isinstance(parameter, Term) and isinstance(argument, Written):
            made.values[parameter], made.given[parameter] = argument.term, argument
        else:
            raise TypeError(f"the wrong sort of argument for {name}")
    return made


def conclusion_of(theorem: Theorem, arguments: Mapping[str, Written | Abstraction]) -> tuple[Fact, ...]:
    return tuple(map(_substitution(theorem, arguments), theorem.conclusion))


def apply(
    proof: Proof,
    scope: Scope,
    theorem: Theorem,
    arguments: Mapping[str, Written | Abstraction],
    place: Span,
    hints: Hints,
) -> None:
    """Owe the theorem's premises for these arguments.

    The theorem is about functions with a value everywhere. It applies to a formula extended by 1 where that has
    none, so whatever is taken from the theorem must not touch those points.
    """
    rewritten, plain = _substitution(theorem, arguments), Hints(hints.facts)
    values, functions = rewritten.values, rewritten.functions
    for name, argument in arguments.items():
        parameter = theorem.parameters[name]
        if isinstance(parameter, Opaque) and isinstance(argument, Abstraction):
            _owe_range(proof, scope, name, argument, parameter.kind, place, plain)
        elif isinstance(parameter, Term) and isinstance(argument, Written):
            _owe_member(proof, scope, parameter, argument, plain)

    def owe_formulas(term: Term, guards: Sequence[Term]) -> None:
        inner = scope.supposing(*guards) if guards else scope
        whole, results = _specialised(term, values, functions)
        if bound_in(term) and not all(map(is_total, results)):  # only the terms of a sum count, and not other indices
            owe_meaning(proof, inner, whole, place, "each function given", plain)
        else:
            owe_values(proof, inner, results, place, "each function given", plain)

    premises = [rewritten(premise) for premise in theorem.premises]
    for original, premise in zip(theorem.premises, premises, strict=True):
        for index, guard in enumerate(original.guards):
            owe_formulas(guard, premise.guards[:index])
    if hints.erratum is not None:  # about the plain premises, as one step
        together = make("and", *(premise.body for premise in premises if premise.is_plain))
        owe_fact(proof, scope, Fact(together), place, f"premise {{}} of {theorem.title}", hints)
        premises = [premise for premise in premises if not premise.is_plain]
    written = [each for each in arguments.values() if isinstance(each, Written)]
    for premise in premises:
        owe_fact(proof, scope, premise, place, f"premise {{}} of {theorem.title}", plain, written)
    for original in theorem.conclusion:
        owe_formulas(original.body, rewritten(original).guards)


def begin_induction(
    proof: Proof, scope: Scope, counter: Term, claim: Fact, start: Term, place: Span, *, is_forward: bool = False
) -> tuple[Scope, Scope, Fact]:
    """The scopes of the base and of the step, and the induction hypothesis. Each scope owes the claim.

    What is proved is "the assumptions imply the claim", for every value of the counter from `start` on. So the step
    has the claim at counter - 1 only because it proves the assumptions there.
    """
    if counter in scope.pinned:
        raise Misuse(f"{counter} has one value in this case, so there is nothing to induct on")
    if is_random(start):
        raise Misuse("the start of an induction cannot be random")
    if counter in start.variables:
        raise Misuse(f"the start of an induction on {counter} cannot depend on {counter}")
    owe_fact(proof, scope, Fact(make(">=", counter, start)), place, "the induction covers the range: {}")
    if counter.op == "int" and is_integer(start, proof.opaques):
        base = _case(scope, equal(counter, start), proof.opaques)
    else:
        base = scope.assuming(Fact(make(">=", counter, start)), Fact(less(counter, _successor(start))))
    step = scope.assuming(Fact(make(">=", counter, _successor(start))))
    previous = {counter: counter - 1}
    for fact in scope.assumed:
        if counter in fact.parts:
            owe_fact(proof, step, fact.substituted(previous), place, "assumption {} of the induction hypothesis")
    if is_forward:  # the same step, with n + 1 for n
        following = [fact.substituted({counter: counter + 1}) for fact in scope.assumed if counter in fact.parts]
        return base, scope.assuming(*following, claim), claim
    hypothesis = claim.substituted(previous)
    return base, step.assuming(hypothesis), hypothesis


def begin_cases(proof: Proof, scope: Scope, conditions: Sequence[Written], *, otherwise: bool) -> list[Scope]:
    """The scope of each branch of an if, elif, ... and, with `otherwise`, of the final else."""
    if not otherwise:
        covered = Fact(any_of(each.term for each in conditions))
        owe_fact(proof, scope, covered, conditions[0].span, "the cases cover everything: {}")
    scopes = []
    for condition in conditions:
        owe_meaning(proof, scope, condition.term, condition.span, "the condition of a case")
        scopes.append(_case(scope, condition, proof.opaques))
        scope = scope.supposing(negated(condition.term))
    return [*scopes, scope] if otherwise else scopes


def _case(scope: Scope, condition: Term | Written, opaques: Mapping[str, Opaque]) -> Scope:
    """With q == 3, write 3 for q: then m(q - 1) is m(2), and powers of q are numbers."""
    term = condition.term if isinstance(condition, Written) else condition
    if term.op == "==":
        name, value = term.args
        free = name.op in ("int", "real") and name not in scope.pinned
        if free and value.op == "num" and (name.op == "real" or is_integer(value, opaques)):
            return replace(scope, pinned={**scope.pinned, name: value}, owed=set(scope.owed))
    return scope.supposing(condition)


def _successor(term: Term) -> Term:
    return num(term.value + 1) if term.op == "num" else term + 1


def _check_random(theorem: Theorem, name: str) -> None:
    """A lemma about plain numbers holds outcome by outcome. One that speaks of outcomes itself does not."""
    parameter = theorem.parameters[name]
    if isinstance(parameter, Opaque) and parameter.random:
        return
    if any(part is OUTCOME or part.op in OUTCOME_BINDERS for fact in theorem.facts for part in fact.parts):
        raise Misuse(f"{name} is not random in {theorem.title}, which speaks of randomness; this argument is")


def _owe_member(proof: Proof, scope: Scope, name: Term, value: Written, hints: Hints) -> None:
    """That `value` is something that the variable or object `name` ranges over."""
    if not is_total(value.term):
        owe_values(
            proof, scope, numbers_in(value.term), value.place, f"the argument {show(value.term)}", hints, [value]
        )
    if name.op == "int" and not is_integer(value.term, proof.opaques):
        description = f"the argument {show(value.term)} for {spelling(name.name)} is an integer"
        owe_fact(proof, scope, Fact(_integrality(value.term, proof.opaques)), value.place, description, hints)


def _integrality(term: Term, opaques: Mapping[str, Opaque]) -> Term:
    """A condition that holds just where the term is an integer."""
    base = term.args[0] if term.op == "**" else ZERO
    if base.op == "num" and base.value >= 2 and all(is_integer(each, opaques) for each in term.args):
        return make(">=", term.args[1], ZERO)
    return is_whole(term)


def _owe_range(
    proof: Proof, scope: Scope, name: str, function: Abstraction, kind: Kind, place: Span, hints: Hints
) -> None:
    body = function.body
    goals = list(range_of(body, kind))
    if kind in INTEGER_KINDS and not is_integer(body, proof.opaques):
        goals.append(is_whole(body))
    if not function.parameters:
        owe_values(proof, scope, [body], place, f"the argument {show(body)}", hints, [function.written])
    # Outcomes cannot be selected, so a random formula owes its range everywhere.
    guards = () if is_total(body) or is_random(body) or not function.parameters else (has_value(body),)
    for goal in goals:
        fact = Fact(goal, function.parameters, guards)
        owe_fact(proof, scope, fact, place, f"the function given for {name} is {kind}", hints)


def _specialised(
    term: Term, values: Mapping[Term, Term], functions: Mapping[str, Abstraction]
) -> tuple[Term, list[Term]]:
    """The term with all arguments put in at once, and what the calls of the given functions have become."""
    done, results = dict(values), []

    def visit(part: Term) -> Term:
        if part not in done:
            args = [visit(arg) for arg in part.args]
            done[part] = rebuild(part, args)
            if part.op in ("call", "vector_call") and part.name in functions:
                function = functions[part.name]
                done[part] = _called(function, args[: len(function.parameters)])
                results.extend([done[part]] if function.parameters else [])
            _bounded(Fact(done[part]))
        return done[part]

    return visit(term), results


def _called(function: Abstraction, args: list[Term]) -> Term:
    pairs = dict(zip(function.parameters, args, strict=True))
    result = substitute(function.body, pairs)
    for parameter, arg in pairs.items():
        if parameter not in function.body.variables and not is_total(arg):
            nothing = ZERO * (make("norm", arg) if is_vector(arg) else arg)
            # A call has no value where an argument has none, used or not.
            result = (1 + nothing) * result if is_vector(result) else result + nothing
    return result


def _bounded(fact: Fact) -> Fact:
    if any(term.depth > MAX_DEPTH or term.size > MAX_SIZE for term in (fact.body, *fact.guards)):
        raise Misuse(f"with these arguments the result is more than {MAX_DEPTH} operations deep or {MAX_SIZE:,} long")
    return fact
