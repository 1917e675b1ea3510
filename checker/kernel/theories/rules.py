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
    BINDERS,
    ONE,
    OUTCOME,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    all_of,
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
from checker.terms.operators import CALLS, CONDITIONALS, INTEGERS, OPERATORS, SET_BINDERS
from checker.terms.prefix import from_prefix
from checker.terms.term import apart

_VARIABLES = ("real", "int", "vector", "outcome")
VALUED_BY_PARTS = frozenset(
    {"call", "inner", "Ind", "If", "Mean", "Mean_given", "Sum", "Product", "Maximum", "joint", "joint_family"}
)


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
                    known += statements(fact)
                except TooLarge:
                    raise
                except (Rejected, ValueError) as error:  # a ValueError is a malformed term, or a captured one
                    raise Rejected(f"{rule}: {error}") from None
                except RecursionError:
                    raise Rejected(f"{rule}: it is nested too deeply") from None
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
    is_plainly_whole = is_integer_valued(core(value)) or (value.op in SET_BINDERS and scalar(value).op == "int")
    return is_whole(value) if name.op == "int" and not is_plainly_whole else has_value(value)


def _have(terms: list[Term]) -> Inference:
    """A lemma; or a lemma and the things that it supposes, which gives an implication."""
    require(terms and all(map(is_condition, terms)), "it needs conditions")
    lemma, *supposed = terms
    if not supposed:
        return [Premise(lemma)], lemma
    implication = make("or", *(make("not", each) for each in supposed), lemma)
    sort_of(implication)
    valued = [Premise(has_value(each), tuple(supposed[:at])) for at, each in enumerate(supposed)]
    return [*valued, Premise(lemma, tuple(supposed))], implication


def _detach(terms: list[Term]) -> Inference:
    """The last of some alternatives, where the others fail. Unlike a scalar proof, this shows that it has a value."""
    require(len(terms) == 1 and terms[0].op == "or" and terms[0].args, "it needs alternatives")
    *others, last = terms[0].args
    return [Premise(make("and", terms[0], *(make("not", each) for each in others)))], last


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
    """An atom has a value if its parts do; an indicator's is 1 or 0, and an If's is that of one branch."""
    require(len(terms) == 1 and sort_of(terms[0]) == "number", "it needs a number")
    atom = terms[0]
    if atom.op == "If":
        branches = ((make("not", atom.args[0]), atom.args[1]), (atom.args[0], atom.args[2]))
        needs = [make("or", unless, has_value(branch)) for unless, branch in branches]
        values = [make("or", unless, equal(atom, branch)) for unless, branch in branches]
        return [Premise(make("and", *needs))], make("and", has_value(atom), *values)
    require(atom.op in VALUED_BY_PARTS, "it needs an atom")
    if atom.op != "Ind":
        return [Premise(parts_have_values(atom))], has_value(atom)
    cases = make("and", atom.args[0], equal(atom, ONE)), make("and", make("not", atom.args[0]), equal(atom, ZERO))
    return [Premise(parts_have_values(atom))], make("and", at_most(ZERO, atom), at_most(atom, ONE), make("or", *cases))


def _parts(terms: list[Term]) -> Inference:
    """An atom has a value only if its parts do."""
    require(len(terms) == 1 and terms[0].op in VALUED_BY_PARTS - {"If"}, "it needs an atom")
    atom = terms[0]
    require(sort_of(atom) == "number", "it needs a number")
    limits = atom.args[2:] if atom.op in BINDERS else ()
    return [Premise(has_value(atom))], make("and", parts_have_values(atom), *map(has_value, limits))


def _linear(relation: str, terms: list[Term]) -> Inference:
    """Terms c1, L[f1], c2, L[f2]...: if c1*f1 + c2*f2 + ... <= 0 throughout, then c1*L[f1] + c2*L[f2] + ... <= 0.

    L is the sum over one range, or the expectation, perhaps given one thing. Each is linear, and positive on what is
    positive throughout. A coefficient may be random only if what is given tells its value.
    """
    require(terms and len(terms) % 2 == 0 and all(sort_of(each) == "number" for each in terms), "it needs pairs")
    coefficients, totals = terms[::2], terms[1::2]
    op, limits = totals[0].op, totals[0].args[2:]
    if op == "Mean_given":
        return _linear_given(relation, coefficients, totals)
    require(op in ("Sum", "Mean") and all((x.op, x.args[2:]) == (op, limits) for x in totals), "the ranges differ")
    index = OUTCOME if op == "Mean" else fresh(totals[0].args[1], [x for each in terms for x in each.variables])
    require(not any(index in each.variables for each in coefficients), "a coefficient is random")
    bodies = [each.args[0] if op == "Mean" else substitute(each.args[0], {each.args[1]: index}) for each in totals]
    inside, outside = (make(relation, reduce(add, map(mul, coefficients, each)), ZERO) for each in (bodies, totals))
    needs = [*map(has_value, coefficients)]
    needs += [at_most(make("ceiling", limits[0]), limits[1])] if limits and relation == "<" else []
    return [Premise(make("and", *needs)), Premise(make("forall", inside, index, *limits))], outside


def _linear_given(relation: str, coefficients: list[Term], totals: list[Term]) -> Inference:
    given = totals[0].args[1]
    require(all(each.op == "Mean_given" and each.args[1] is given for each in totals), "they are given other things")
    bodies = [each.args[0] for each in totals]
    inside, outside = (make(relation, reduce(add, map(mul, coefficients, each)), ZERO) for each in (bodies, totals))
    needs = make("and", make("forall", has_value(given), OUTCOME), *(told_by(given, each) for each in coefficients))
    return [Premise(needs), Premise(make("forall", inside, OUTCOME))], outside


def told_by(given: Term, term: Term) -> Term:
    """Statements under which the term is a function of what is given, with nothing else random in it."""
    members = (given, *given.args) if given.op == "joint" else (given,)
    if not is_random(term) or term in members or (term.op == "Mean_given" and term.args[1] is given):
        return TRUE
    if term.op in CONDITIONALS or OUTCOME in term.args:
        return make("known", term, given)
    if term.op not in BINDERS:
        return all_of(told_by(given, arg) for arg in term.args)
    body, bound, *limits = apart(term, given.variables).args
    is_range = INTEGERS in OPERATORS[term.op].ranges and not any(map(is_random, limits))
    each_term = make("forall", told_by(given, body), bound, *(limits if is_range else ()))
    return all_of([*(told_by(given, each) for each in limits), each_term])


def _told(terms: list[Term]) -> Inference:
    """Terms X, Z: a function of what is known is known."""
    require(len(terms) == 2 and sort_of(make("known", *terms)), "it needs a term and what is given")
    x, given = terms
    return [Premise(make("and", parts_have_values(make("Mean_given", x, given)), told_by(given, x)))], make(
        "known", *terms
    )


def _irrelevant(terms: list[Term]) -> Inference:
    """Terms independent(X1, X2...), E[Y | Z], and some of the X that tell Y. If the rest tell Z, it is just E[Y]."""
    require(terms[2:] and terms[0].op == "independent" and terms[1].op == "Mean_given", "it needs independence")
    statement, mean, *own = terms
    rest = [each for each in statement.args if each not in own]
    require(rest and set(own) <= set(statement.args), "it needs some of the members, and not all")
    told = (told_by(make("joint", *members), x) for members, x in zip((own, rest), mean.args, strict=True))
    return [Premise(make("and", statement, parts_have_values(mean), *told))], equal(mean, make("Mean", mean.args[0]))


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
    "detach": _detach,
    "value": _value,
    "parts": _parts,
    "told": _told,
    "irrelevant": _irrelevant,
    "factorise": _factorise,
    **{f"linear {relation}": partial(_linear, relation) for relation in ("<", "<=", "==")},
    **{name: partial(_row, name) for name in ROWS},
}
