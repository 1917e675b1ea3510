"""Opaque calls to the kernel's symbols, for a step that has a sum, a random variable or a vector.

A call becomes a symbol of its own for each way in which it is given objects, and keeps only the arguments that vary
within the step. With none left, a number that is not random is an ordinary variable. Any interpretation of the opaque
names interprets the symbols so that each term keeps its value, and the other way round.
"""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass

from checker.model.facts import INTEGER_KINDS, Opaque, bound_in, is_total, is_vector, is_whole, range_of
from checker.model.flatten import Flat, Namer, arguments_of, atoms_of, head_of, unjoined
from checker.model.identity import identity, is_evident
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
from checker.terms.printing import spelling
from checker.terms.structures import SIGNATURES

_CALLS = ("call", "vector_call", "predicate")


@dataclass(frozen=True)
class _Symbol:
    head: Term
    kept: tuple[int, ...]  # the positions of the arguments that vary


def with_symbols(
    hypotheses: Sequence[Term],
    goal: Term,
    opaques: Mapping[str, Opaque],
    spellings: Mapping[str, str],
    *,
    valued: Collection[Term] = (),
    order: Sequence[Term] = (),
) -> Flat:
    """The sequent need not say that the `valued` terms have values. `order` sorts its variables."""
    parts, bound = subterms(goal, *hypotheses), bound_in(goal, *hypotheses) | {OUTCOME}
    namer = Namer(parts, spellings)
    namer.reserve(*BINDERS, *SIGNATURES, "P", "independent", "surely")
    renamed = {part: namer.variable(part) for part in parts if part.op in (*VARIABLE_OPS, "vector")}
    calls: dict[Hashable, list[Term]] = {}
    for atom in sorted(atoms_of(goal, *hypotheses), key=lambda atom: atom.size):
        calls.setdefault(head_of(atom), []).append(atom)

    def varies(arguments: Sequence[Term]) -> bool:
        fixed = all(is_total(each, valued) and bound.isdisjoint(each.variables) for each in arguments)
        return not fixed or len(set(map(identity, arguments))) > 1

    symbols: dict[Hashable, _Symbol] = {}
    for key, atoms in calls.items():
        columns = zip(*map(arguments_of, atoms), strict=True)
        kept = tuple(index for index, column in enumerate(columns) if varies(column))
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

    stated = [each for hypothesis in hypotheses for each in unjoined(hypothesis) if not is_evident(each)]
    ranges = [each for atoms in calls.values() for each in _ranges(lowered(atoms[0]), opaques[atoms[0].name], namer)]
    everything, claim = tuple(dict.fromkeys([*ranges, *map(lowered, stated)])), lowered(goal)
    used = variables_of(*everything, claim)
    ordered = tuple(dict.fromkeys([*(renamed[each] for each in order if renamed.get(each) in used), *used]))
    variables = {old: new for old, new in done.items() if new in used}
    return Flat(Sequent(ordered, everything, claim), variables, namer.notation, ())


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
    if kept or opaque.random or opaque.kind == "Vector":
        return symbol(name, vector=opaque.kind == "Vector", random=opaque.random)
    return variable(name, integer=opaque.kind in INTEGER_KINDS)


def _ranges(call: Term, opaque: Opaque, namer: Namer) -> list[Term]:
    """That the function of this call has values of its kind, at all arguments."""
    if opaque.kind in ("Real", "Predicate", "Vector"):
        return []
    arguments = [arg for arg in call.args if arg is not OUTCOME]
    bound = [namer.variable(make("vector" if is_vector(arg) else "real", name="x@any")) for arg in arguments]
    value = rebuild(call, [*bound, *call.args[len(bound) :]])
    conditions = list(range_of(value, opaque.kind))
    if opaque.kind in INTEGER_KINDS and (arguments or is_random(call)):
        conditions.append(is_whole(value))
    for each in reversed(bound):
        conditions = [make("forall", condition, each) for condition in conditions]
    return conditions
