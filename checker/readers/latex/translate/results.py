"""Labelled results, as theorems that a later step can apply."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from checker.proof.facts import Fact, Opaque, is_vector
from checker.proof.flatten import atoms_of, equations
from checker.proof.relevance import names_in
from checker.proof.rules import Abstraction, Theorem, conclusion_of
from checker.proof.source import Span
from checker.proof.texts import Written
from checker.proof.tree import Application, Known
from checker.readers.latex.directives.declarations import key_of
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import Items, Unread, spell, split_at
from checker.readers.latex.terms.setting import Setting
from checker.terms import OUTCOME, Term, is_random, substitute
from checker.terms.operators import CALLS


@dataclass(frozen=True)
class Result:
    premises: tuple[Fact, ...]
    conclusion: tuple[Fact, ...]
    lemma: str  # the key of the lemma that shows it
    is_checked: bool


def applied(label: str, result: Result, replacements: Items, place: Span, setting: Setting) -> Application:
    """The result with `x = ..., y = ...` put in at once. Its other letters mean what they do here. Raises Unread."""
    given = {}
    for pair in split_at(replacements, ",") if replacements else ():
        if len(sides := split_at(pair, "=", ":=")) != 2:
            raise Unread("write `with x = ..., y = ...`")
        given[key_of(sides[0])] = sides[1]
    lexicon, facts = setting.lexicon, (*result.premises, *result.conclusion)
    terms = [term for fact in facts for term in (fact.body, *fact.guards)]
    names = {name for fact in facts for name in names_in(fact) if isinstance(name, Term)}
    parts = [each for each in (*sorted(names, key=lambda it: it.name), *atoms_of(*terms)) if each in lexicon.items]
    has_construct = any(each.name in lexicon.constructs for each in parts)
    parameters: dict[str, Term] = {}
    arguments: dict[str, Written] = {}
    for part in parts:
        items = lexicon.items[part]
        key = own.key if (own := lone_symbol(items)) else spell(items)
        if key not in given and part not in names:
            continue
        read = setting.vector if is_vector(part) else setting.number
        value = read(setting.parse(given.get(key, items)), setting)
        if value.term is not part and has_construct and (part not in names or is_vector(part)):
            raise Unread(f"{key} cannot be replaced, as something opaque in that result may depend on it")
        if part not in names:
            _check_apart(key, part, terms)
        parameters[key], arguments[key] = part, value
    if unknown := sorted(given.keys() - parameters.keys()):
        raise Unread(f"{unknown[0]} does not occur in that result")
    return Application(_theorem(label, result, parameters, setting), _arguments(parameters, arguments), place)


def _check_apart(key: str, member: Term, terms: Sequence[Term]) -> None:
    """a_1 can be replaced alone only if no other a_i in the result may be the same."""
    alike = [each for each in atoms_of(*terms) if each.name == member.name]
    is_bound = any(
        not each.variables <= frozenset().union(*(it.variables for it in terms)) | {OUTCOME} for each in alike
    )
    if is_bound or any(equations(one, other) is not None for one, other in combinations(alike, 2)):
        raise Unread(f"{key} is one member of a sequence, and cannot be replaced alone")


def _theorem(label: str, result: Result, parameters: dict[str, Term], setting: Setting) -> Theorem:
    """A member or a random variable that is replaced becomes a parameter of its own."""
    opaques = setting.lexicon.vocabulary.opaques
    own: dict[str, Term | Opaque] = dict(parameters)
    renamed = {}
    for key, part in parameters.items():
        if part.op in CALLS:
            kind = opaques[part.name].kind
            own[key] = opaque = setting.lexicon.vocabulary.declare(key, kind, arbitrary=True, random=is_random(part))
            renamed[part] = opaque()

    def rewritten(facts: Sequence[Fact]) -> tuple[Fact, ...]:
        return tuple(each.rewritten(lambda term: substitute(term, renamed)) for each in facts)

    return Theorem(label, own, rewritten(result.premises), rewritten(result.conclusion), {})


def _arguments(parameters: dict[str, Term], values: dict[str, Written]) -> dict[str, Written | Abstraction]:
    return {key: Abstraction((), each) if parameters[key].op in CALLS else each for key, each in values.items()}


def recalled(label: str, result: Result, place: Span, setting: Setting) -> Known:
    """A mere reference owes nothing: it gives the result, in the same letters, wherever its premises hold."""
    use = applied(label, result, (), place, setting)
    values = {key: each for key, each in use.arguments.items() if isinstance(each, Written)}
    if any(each.term.op not in ("real", "int", "vector") for each in values.values()):
        raise Unread("a letter of it has a definition here")
    if any(use.theorem.parameters[key].op == "int" != each.term.op for key, each in values.items()):  # type: ignore[union-attr]
        raise Unread("a letter is an integer there, and not here")
    premises = conclusion_of(replace(use.theorem, conclusion=use.theorem.premises), values)
    if not all(each.is_plain and not is_random(each.body) for each in premises):
        raise Unread("its premises cannot be told point by point")
    guards = tuple(part.body for each in premises for part in each.split())
    return Known(tuple(Fact(it.body, it.bound, (*guards, *it.guards)) for it in conclusion_of(use.theorem, values)))
