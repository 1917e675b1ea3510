"""The directives that say what a symbol is."""

import re
from collections.abc import Sequence
from dataclasses import replace

from checker.readers.latex.formula.context import IDENTITIES, Declarations, Definition
from checker.readers.latex.formula.forms import SEPARATORS, has_relation, mentions
from checker.readers.latex.formula.symbols import ANY_INDEX, is_letter, lone_symbol
from checker.readers.latex.layout.items import NUMBER, ROUND, Items, Unread, spell, split_at, text_at
from checker.readers.latex.terms.calculus import ARROWS
from checker.readers.latex.terms.quantifiers import split_quantifiers, subjects_of
from checker.readers.latex.terms.standard import SPECIAL
from checker.readers.latex.tex import vocabulary as known


def declare(verb: str, items: Items, old: Declarations) -> Declarations:
    """Raises Unread. A directive that declares nothing changes nothing."""
    match verb:
        case "log" if spell(items) in ("0", "1"):
            raise Unread("a logarithm cannot have this base")
        case "log":
            return replace(old, log_base=tuple(items))
        case "norm":
            return replace(old, is_euclidean=spell(items) == "2", has_other_norm=spell(items) != "2")
        case "expectation" if any(item.text in ("|", "\\mid") for item in items):
            return replace(old, conditionings=(*old.conditionings, tuple(items)))
        case "range":
            named = subjects_of(items)
            if len(named) != 1 or not has_relation(items):
                raise Unread("write `range i = 1, \\dots, n` or `range x \\in A`")
            return replace(old, ranges=(*old.ranges, (named[0][0].key, tuple(items))))
        case "expectation":
            return replace(old, measure=spell(items))
        case "large" | "small" | "fixed":
            return replace(
                old, numbers=old.numbers | {key_of(each, is_quantity=False) for each in split_at(items, ",")}
            )
        case "standard":
            keys = {key_of(each, is_quantity=False) for each in split_at(items, ",")}
            for key in sorted(
                it for it in keys if it not in (*SPECIAL, *IDENTITIES) and (it[-1] != "'" or it.endswith("''"))
            ):
                raise Unread(f"{key} has no standard meaning; these have: f', I, {', '.join(SPECIAL)}")
            return replace(old, notation=replace(old.notation, standard=old.notation.standard | keys))
        case "limit":
            sides = split_at(items, *known.RELATIONS)
            if len(sides) != 2 or not lone_symbol(sides[0]) or not sides[1] or items[len(sides[0])].text not in ARROWS:
                raise Unread("write it as `limit x \\to 0`")
            return replace(old, notation=replace(old.notation, limits=(*old.notation.limits, tuple(items))))
        case "assume" | "case":
            ties = {tie for each in split_at(items, ",") for tie in ties_in(each)}
            old = with_sort("matrix", _in_a_space_of_matrices(split_quantifiers(items)[0]), old)
            return replace(old, notation=replace(old.notation, ties=old.notation.ties | ties))
        case "let":
            body, ranges = split_quantifiers(items)
            general = {own.key for each in ranges for own, _ in subjects_of(each)}
            for each in split_at(body, ",", ";"):
                old = define(definition_in(each, old, general), old)
            return old
        case "integer" | "real" | "vector" | "matrix" | "random" | "constant" | "function" | "set":
            names = split_at(items, ",")
            return with_sort(verb, [each for each in names if spell(each) != "\\dots"], old)
    return old


def _in_a_space_of_matrices(items: Items) -> list[Items]:
    r"""The A and B of `A, B \in \mathbb{R}^{m \times n}`."""
    found, listed = list[Items](), list[Items]()
    for clause in split_at(items, ","):
        name, *space = split_at(clause, *known.RELATIONS)
        listed.append(name)
        if space:
            is_matrix = re.fullmatch(r"\\in\\mathbb\{R\}\^\{[^{}]+\\times[^{}]+\}", spell(clause[len(name) :]))
            found += [each for each in listed if is_matrix and lone_symbol(each)]
            listed = []
    return found


def ties_in(items: Items) -> set[tuple[str, str]]:
    """The symbol that an equation gives a value, with each that the value mentions."""
    left, *others = split_at(items, "=", ":=")
    own = lone_symbol(left)
    return {(own.key, key) for side in others for key in mentions(side)} if own else set()


def with_sort(verb: str, names: Sequence[Items], old: Declarations) -> Declarations:
    keys = frozenset(key_of(name, is_quantity=verb not in ("function", "set")) for name in names)
    symbols = [symbol for name in names if (symbol := lone_symbol(name))]
    keys |= {each.pattern for each in symbols if any(mentions(slot) for slot in each.slots)}  # a_i stands for a_1 too
    if verb == "integer":
        return replace(_as_numbers(keys, old), integers=old.integers | keys)
    keys |= {each.key + ANY_INDEX for each in symbols}
    match verb:
        case "real":
            return replace(_as_numbers(keys, old), integers=old.integers - keys)
        case "vector":
            return replace(old, vectors=old.vectors | keys, numbers=old.numbers - keys, stated=old.stated | keys)
        case "matrix":
            return replace(with_sort("vector", names, old), matrices=old.matrices | keys)
        case "set":
            return replace(old, sets=old.sets | keys)
        case "function":
            return replace(old, functions=old.functions | keys)
    randoms, constants = old.randoms - keys, old.constants - keys
    randoms, constants = (randoms | keys, constants) if verb == "random" else (randoms, constants | keys)
    return replace(old, randoms=randoms, constants=constants, numbers=old.numbers | (keys - old.vectors))


def _as_numbers(keys: frozenset[str], old: Declarations) -> Declarations:
    """No `let` of them applies any more. A function that is said to have such values stays one."""
    definitions = tuple(each for each in old.definitions if each.key.removesuffix("()") not in keys)
    numbers, stated = old.numbers | keys, old.stated | keys
    return replace(old, numbers=numbers, stated=stated, vectors=old.vectors - keys, definitions=definitions)


def key_of(name: Items, *, is_quantity: bool = True) -> str:
    if symbol := lone_symbol(name):
        return symbol.key
    if text_at(name, 0) == "\\nabla" and (symbol := lone_symbol(name[1:])):
        return "\\nabla " + symbol.key
    is_run = all(lone_symbol([item]) for item in name) and text_at(name, 0) != "\\Delta"
    is_split = any(item.text in known.RELATIONS | known.SIGNS for item in name) or text_at(name, 0) == NUMBER
    has_operator = any(item.text in known.BINDERS or item.text in known.DERIVATIVES for item in name[:1])
    if (
        not is_quantity
        or not name
        or (is_run and any(item.gap for item in name[1:]))
        or (is_split and not has_operator)
    ):
        raise Unread(f"expected names separated by commas, found {spell(name) or 'nothing'}")
    return spell(name)


def definition_in(items: Items, old: Declarations, general: set[str]) -> Definition:
    """`a_k = ...` defines every member, unless a directive has said what k is and no range takes it anew."""
    sides = split_at(items, "=", ":=")
    if len(sides) != 2 or not sides[0] or not sides[1]:
        raise Unread("write `let NAME = EXPRESSION`")
    left, right = sides
    if left[-1].is_fence(ROUND) and (head := lone_symbol(left[:-1])):
        names = [lone_symbol(part) for part in split_at(left[-1].inner, *SEPARATORS)]
        parameters = tuple(dict.fromkeys(name.key for name in names if name))
        if len(parameters) == len(names):
            return Definition(head.key + "()", tuple(right), parameters)
    key, own = key_of(left), lone_symbol(left)
    if key in mentions(right):
        raise Unread(f"{key} is defined in terms of itself")
    letters = tuple(dict.fromkeys(map(spell, own.slots))) if own else ()
    is_free = all(is_letter(each) and (each in general or each not in old.numbers) for each in letters)
    if own and letters and is_free and len(letters) == len(own.slots) and set(letters) <= mentions(right) | general:
        return Definition(own.pattern, tuple(right), letters)
    return Definition(key, tuple(right))


def define(new: Definition, old: Declarations) -> Declarations:
    name = new.key.removesuffix("()")
    if old.definition(new.key) and any(name in mentions(each.value) for each in old.definitions):
        raise Unread(f"{name} stands in an earlier `let`, so it cannot be defined anew; give it another letter")
    if new.key.endswith("()"):
        return replace(old, definitions=(*old.definitions, new), functions=old.functions | {name})
    return replace(old, definitions=(*old.definitions, new))
