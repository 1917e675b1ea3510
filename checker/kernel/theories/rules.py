"""Proofs about sums, expectations and vectors: some facts, each by a rule from premises, and then a scalar proof.

    {"facts": [{"rule": name, "terms": [prefix text, ...], "premises": [proof, ...]}, ...], "proof": [line, ...]}

A premise is proved in the same way, from all that is known by then. Within a proof the outcome is a variable like
any other: a random statement speaks of that one outcome, and only `forall` speaks of them all.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import add, mul

from checker.kernel.meaning import core, holds, is_integer_valued, is_whole
from checker.kernel.rules import derive, follows
from checker.kernel.theories.forms import (
    atoms,
    bilinear,
    has_value,
    is_total,
    parts_have_values,
    scalar,
    statements,
)
from checker.kernel.theories.table import ROWS, row
from checker.kernel.verdict import Rejected, TooLarge, require
from checker.terms import (
    ONE,
    OUTCOME,
    RELATIONS,
    ZERO,
    Term,
    at_most,
    conjuncts,
    equal,
    fresh,
    instantiate,
    is_condition,
    is_random,
    make,
    sort_of,
    substitute,
)
from checker.terms.prefix import from_prefix
from checker.terms.structures import CALLS

_VARIABLES = ("real", "int", "vector", "outcome")


@dataclass(frozen=True)
class Premise:
    goal: Term
    assuming: tuple[Term, ...] = ()
    arbitrary: Term | None = None  # all that was known of this variable is forgotten

    def within(self, known: Sequence[Term]) -> list[Term]:
        kept = [each for each in known if self.arbitrary not in each.variables]
        return kept + [each for condition in self.assuming for each in statements(condition)]


Inference = tuple[list[Premise], Term]  # if the premises hold, so does the fact
Rules = Mapping[str, Callable[[list[Term]], Inference]]


def require_proof(known: Sequence[Term], goal: Term, evidence: object, rules: Rules | None = None) -> None:
    """Raises Rejected unless the evidence shows that the goal has a value and holds wherever all that is known does."""
    require(isinstance(evidence, Mapping) and isinstance(evidence.get("facts", []), list), "this is not a proof")
    assert isinstance(evidence, Mapping)
    known, rules = list(known), rules or RULES
    for step in evidence.get("facts", []):
        match step:
            case {"rule": str(rule), "terms": list(texts), "premises": list(proofs)} if rule in rules:
                try:
                    premises, fact = rules[rule]([from_prefix(str(text)) for text in texts])
                    require(len(premises) == len(proofs), "each premise needs a proof")
                    for premise, proof in zip(premises, proofs, strict=True):
                        require_proof(premise.within(known), premise.goal, proof, rules)
                except TooLarge:
                    raise
                except (Rejected, ValueError) as error:  # a ValueError is a malformed term, or a captured one
                    raise Rejected(f"{rule}: {error}") from None
                except RecursionError:
                    raise Rejected(f"{rule}: it is nested too deeply") from None
                known += statements(fact)
            case _:
                raise Rejected("this is not an instance of a rule")
    rest = make("and", *(each for each in statements(goal) if each not in known))
    require(is_plain(rest), "a quantified statement or independence is not established")
    require(not lacking_values(known, rest), "a part of the goal is not shown to have a value")
    allowed = {part for each in filter(is_plain, known) for part in conjuncts(holds(scalar(each)))}
    if steps := list(derive(evidence.get("proof", [])).values()):
        require(steps[-1][1].hypotheses <= allowed, "the proof assumes something that is not given")
        allowed.update(conjuncts(steps[-1][1].conclusion))
    require(follows(holds(scalar(rest)), allowed), "the proof ends in another statement")


def is_plain(statement: Term) -> bool:
    """Whether the scalar kernel can be told of it."""
    return all(each.op != "forall" and sort_of(each) == "condition" for each in conjuncts(statement))


def lacking_values(known: Sequence[Term], goal: Term) -> list[Term]:
    """The goal's atoms that may have no value. Both sides of a relation that holds have one."""
    doubtful = [atom for atom in atoms(bilinear(goal)) if not is_total(atom)]
    valued = {atom for each in known if doubtful and each.op in RELATIONS for atom in atoms(bilinear(each))}
    return [atom for atom in doubtful if atom not in valued]


def _admitted(name: Term, value: Term) -> Term:
    """What a term needs in order to stand for a variable."""
    require(name.op in _VARIABLES and sort_of(name) == sort_of(value), "a value is of the wrong sort")
    return is_whole(value) if name.op == "int" and not is_integer_valued(core(value)) else has_value(value)


def _have(terms: list[Term]) -> Inference:
    """A lemma; or a lemma and what it supposes, which gives an implication."""
    require(len(terms) in (1, 2) and all(map(is_condition, terms)), "it needs one condition or two")
    if len(terms) == 1:
        return [Premise(terms[0])], terms[0]
    lemma, supposed = terms
    implication = make("or", make("not", supposed), lemma)
    sort_of(implication)
    return [Premise(has_value(supposed)), Premise(lemma, (supposed,))], implication


def _opened(terms: list[Term]) -> tuple[Term, Term, tuple[Term, ...]]:
    """A quantified statement's variable, its body at a value, and what says that the value is in its range."""
    require(len(terms) == 2 and terms[0].op == "forall", "it needs a quantified statement and a value")
    (body, bound, *limits), value = terms[0].args, terms[1]
    _admitted(bound, value)
    within = (at_most(limits[0], value), at_most(value, limits[1])) if limits else ()
    return bound, substitute(body, {bound: value}), within


def _general(terms: list[Term]) -> Inference:
    """What holds of a variable of which nothing else is known holds of all."""
    bound, body, within = _opened(terms)
    statement, x = terms
    require(x.op == bound.op and x not in statement.variables, "the variable must be arbitrary")
    return [Premise(make("and", *map(has_value, statement.args[2:]))), Premise(body, within, x)], statement


def _instance(terms: list[Term]) -> Inference:
    bound, body, within = _opened(terms)
    return [Premise(make("and", terms[0], _admitted(bound, terms[1]), *within))], body


def _value(terms: list[Term]) -> Inference:
    """An atom has a value if its parts do; an indicator's is 1 or 0."""
    require(len(terms) == 1 and sort_of(terms[0]) == "number", "it needs a number")
    atom = terms[0]
    require(atom.op in ("call", "inner", "Ind", "Mean", "Sum", "Product", "Maximum"), "it needs an atom")
    if atom.op != "Ind":
        return [Premise(parts_have_values(atom))], has_value(atom)
    cases = make("and", atom.args[0], equal(atom, ONE)), make("and", make("not", atom.args[0]), equal(atom, ZERO))
    return [Premise(parts_have_values(atom))], make("and", at_most(ZERO, atom), at_most(atom, ONE), make("or", *cases))


def _linear(relation: str, terms: list[Term]) -> Inference:
    """Terms c1, L[f1], c2, L[f2]...: if c1*f1 + c2*f2 + ... <= 0 throughout, then c1*L[f1] + c2*L[f2] + ... <= 0.

    L is the expectation or the sum over one range. Both are linear, and positive on what is positive throughout.
    """
    require(terms and len(terms) % 2 == 0 and all(sort_of(each) == "number" for each in terms), "it needs pairs")
    coefficients, totals = terms[::2], terms[1::2]
    op, limits = totals[0].op, totals[0].args[2:]
    require(op in ("Sum", "Mean") and all((x.op, x.args[2:]) == (op, limits) for x in totals), "the ranges differ")
    index = OUTCOME if op == "Mean" else fresh(totals[0].args[1], [x for each in terms for x in each.variables])
    require(not any(index in each.variables for each in coefficients), "a coefficient is random")
    bodies = [each.args[0] if op == "Mean" else substitute(each.args[0], {each.args[1]: index}) for each in totals]
    inside, outside = (make(relation, reduce(add, map(mul, coefficients, each)), ZERO) for each in (bodies, totals))
    needs = [*map(has_value, coefficients)]
    needs += [at_most(make("ceiling", limits[0]), limits[1])] if limits and relation == "<" else []
    return [Premise(make("and", *needs)), Premise(make("forall", inside, index, *limits))], outside


def _factorise(terms: list[Term]) -> Inference:
    """Terms independent(X1, X2...), z1, g1, z2, g2...: E[g1(X1)*g2(X2)...] is the product of the expectations."""
    require(terms and terms[0].op == "independent" and len(terms) == 2 * len(terms[0].args) + 1, "it needs pairs")
    factors = []
    for x, name, function in zip(terms[0].args, terms[1::2], terms[2::2], strict=True):
        require(name.op in ("real", "vector") and sort_of(name) == sort_of(x), "a variable is of the wrong sort")
        require(sort_of(function) == "number" and not is_random(function), "a function must not be random")
        factors.append(substitute(function, {name: x}))
    whole = make("Mean", reduce(mul, factors))
    premise = make("and", terms[0], parts_have_values(whole))
    return [Premise(premise)], equal(whole, reduce(mul, [make("Mean", each) for each in factors]))


def _row(name: str, terms: list[Term]) -> Inference:
    """A row of the table, with a term for each letter: k, n + 1, f(i), 1/i..."""
    values = dict(zip(terms[::2], terms[1::2], strict=True))
    for letter, value in values.items():
        parameters = letter.args if letter.op in CALLS else (letter,)
        require(all(each.op in _VARIABLES for each in parameters), "only a letter can be given a term")
        require(sort_of(letter) == sort_of(value), "a value is of the wrong sort")
    admitted = [_admitted(letter, value) for letter, value in values.items() if letter.op not in CALLS]
    premises, conclusion = row(name)
    surely = [make("forall", each, OUTCOME) if is_random(each) else each for each in premises]
    goals = [make("and", *admitted), *(instantiate(each, values) for each in surely)]
    return [Premise(goal) for goal in goals], instantiate(conclusion, values)


RULES: Mapping[str, Callable[[list[Term]], Inference]] = {
    "have": _have,
    "general": _general,
    "instance": _instance,
    "value": _value,
    "factorise": _factorise,
    **{f"linear {relation}": partial(_linear, relation) for relation in ("<", "<=", "==")},
    **{name: partial(_row, name) for name in ROWS},
}
