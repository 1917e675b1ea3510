"""Opaque calls to the kernel's symbols, for a step that has a sum, a random variable or a vector.

A call becomes a symbol of its own for each way in which it is given objects, and keeps only the arguments that vary
within the step. With none left, a number that is not random is an ordinary variable. Any interpretation of the opaque
names interprets the symbols so that each term keeps its value, and the other way round.
"""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass

from checker.proof.facts import INTEGER_KINDS, Kind, Opaque, bound_in, is_total, is_vector, is_whole, range_of
from checker.proof.flatten import Flat, Namer, Spellings, arguments_of, atoms_of, head_of, unjoined
from checker.proof.identity import identity, is_tautology
from checker.terms import (
    BINDERS,
    OUTCOME,
    VARIABLE_OPS,
    ZERO,
    Sequent,
    Term,
    applied,
    is_random,
    make,
    rebuild,
    show,
    substitute,
    subterms,
    symbol,
    variable,
    variables_of,
)
from checker.terms.operators import ANALYSIS, CONDITIONALS, LAWS, MATRICES
from checker.terms.parsing import STRUCTURE_NAMES
from checker.terms.printing import spelling

_OF_FUNCTIONS = {*CONDITIONALS, *LAWS, "known", "same_law"}  # these tell of f(X) from what they say of X
_CALLS = ("call", "vector_call", "predicate")


@dataclass(frozen=True)
class _Symbol:
    head: Term
    kept: tuple[int, ...]  # the positions of the arguments that vary


def with_symbols(
    hypotheses: Sequence[Term],
    goal: Term,
    opaques: Mapping[str, Opaque],
    spellings: Spellings,
    *,
    valued: Collection[Term] = (),
    order: Sequence[Term] = (),
    exact: bool = True,
    keeps_arguments: bool = False,
) -> Flat:
    """`valued` are terms that are known to have a value wherever the hypotheses hold; `order` sorts variables.

    Unless `exact`, the sequent need not say so, and a lone f(X) is just another random variable. Only counterexamples
    need either. With `keeps_arguments`, a call keeps all its arguments if one of them varies.
    """
    parts, indices = subterms(goal, *hypotheses), bound_in(goal, *hypotheses)
    bound, valued = (indices | {OUTCOME}, ()) if exact else (indices, valued)
    if any(part.op in _OF_FUNCTIONS for part in parts):
        bound |= {OUTCOME}
    namer = Namer(parts, spellings)
    namer.reserve(*(part.op for part in parts if part.op in ANALYSIS | MATRICES), *BINDERS, *STRUCTURE_NAMES)
    renamed = {part: namer.variable(part) for part in parts if part.op in (*VARIABLE_OPS, "vector")}
    calls: dict[Hashable, list[Term]] = {}
    for atom in sorted(atoms_of(goal, *hypotheses), key=lambda atom: atom.size):
        calls.setdefault(head_of(atom), []).append(atom)

    def varies(arguments: Sequence[Term]) -> bool:
        fixed = all(is_total(each, valued) and bound.isdisjoint(each.variables) for each in arguments)
        return not fixed or len({(identity(each), is_random(each)) for each in arguments}) > 1

    symbols: dict[Hashable, _Symbol] = {}
    for key, atoms in calls.items():
        columns = zip(*map(arguments_of, atoms), strict=True)
        kept = tuple(index for index, column in enumerate(columns) if varies(column))
        if kept and keeps_arguments:
            kept = tuple(range(len(arguments_of(atoms[0]))))
        symbols[key] = _Symbol(_head(atoms[0], kept, opaques[atoms[0].name], namer), kept)
    done = dict(renamed)
    respelled = _respellings([each for part in parts for each in _indices(part)])

    def lowered(term: Term) -> Term:
        if term not in done:
            if term.op in _CALLS:
                found, arguments = symbols[head_of(term)], arguments_of(term)
                value = applied(found.head, *(lowered(respelled[arguments[index]]) for index in found.kept))
                done[term] = make(">", value, ZERO) if term.op == "predicate" else value
            elif term.op == "Lp":
                done[term] = make("Lp", lowered(term.args[0]), lowered(respelled[term.args[1]]))
            else:
                done[term] = rebuild(term, map(lowered, term.args))
        return done[term]

    stated = [each for hypothesis in hypotheses for each in unjoined(hypothesis) if not is_tautology(each)]
    ranges = []
    for atoms in calls.values():
        kind = opaques[atoms[0].name].kind
        if all(indices.isdisjoint(atom.variables) and is_total(lowered(atom)) for atom in atoms):
            ranges += [each for atom in atoms for each in _range(lowered(atom), kind)]
        else:
            ranges += _range_everywhere(lowered(atoms[0]), kind, namer)
    everything, claim = tuple(dict.fromkeys([*ranges, *map(lowered, stated)])), lowered(goal)
    used = variables_of(*everything, claim)
    ordered = tuple(dict.fromkeys([*(renamed[each] for each in order if renamed.get(each) in used), *used]))
    variables = {old: new for old, new in done.items() if new in used}
    return Flat(Sequent(ordered, everything, claim), variables, namer.notation, (), done)


def _indices(part: Term) -> list[Term]:
    return [part.args[1]] if part.op == "Lp" else arguments_of(part) if part.op in _CALLS else []


def _respellings(terms: Sequence[Term]) -> dict[Term, Term]:
    """The shortest of equal terms, so that a(n - 1 + 1) is a(n) at a glance."""
    shortest: dict[Hashable, Term] = {}
    respelled = {}
    for term in sorted(terms, key=lambda term: term.size):
        other = shortest.setdefault((identity(term), is_vector(term)), term) if is_total(term) else term
        respelled[term] = other if other.variables <= term.variables else term
    return respelled


def _head(atom: Term, kept: tuple[int, ...], opaque: Opaque, namer: Namer) -> Term:
    arguments = arguments_of(atom)
    if not kept:
        name = namer.name(atom)
    elif [arg for arg in atom.args if arg is not OUTCOME] == [arguments[index] for index in kept]:
        name = namer.name(make("real", name=atom.name))
    else:
        pattern = substitute(atom, {arguments[index]: variable("·") for index in kept if arguments[index].op != "num"})
        name = namer.name(make("real", name=spelling(atom.name)), text=show(pattern, namer.spellings))
    random = opaque.random or any(is_random(each) for index, each in enumerate(arguments) if index not in kept)
    if kept or random or opaque.kind == "Vector":
        return symbol(name, vector=opaque.kind == "Vector", random=random)
    return variable(name, integer=opaque.kind in INTEGER_KINDS)


def _range(value: Term, kind: Kind) -> list[Term]:
    return [*range_of(value, kind), *([is_whole(value)] if kind in INTEGER_KINDS and value.op != "int" else [])]


def _range_everywhere(call: Term, kind: Kind, namer: Namer) -> list[Term]:
    """That the function of this call has values of its kind, at all arguments."""
    if not _range(call, kind):
        return []
    arguments = [arg for arg in call.args if arg is not OUTCOME]
    bound = [namer.variable(make("vector" if is_vector(arg) else "real", name="x@any")) for arg in arguments]
    conditions = _range(rebuild(call, [*bound, *call.args[len(bound) :]]), kind)
    for each in reversed(bound):
        conditions = [make("forall", condition, each) for condition in conditions]
    return conditions
