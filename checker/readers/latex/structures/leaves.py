"""Symbols, function values and what stays opaque, as variables or as functions of all that they depend on."""

import re
from collections.abc import Sequence
from dataclasses import replace

from checker.readers.latex.formula.meaning import Meaning, Origin, Quantity, combined
from checker.readers.latex.formula.opaque import is_volatile, mentions, symbols_in
from checker.readers.latex.formula.symbols import Symbol, is_letter
from checker.readers.latex.layout.items import Items, Unread, lists_in, spell
from checker.readers.latex.structures.setting import Setting
from checker.terms import ONE, applied, is_random, symbol, variable

_OFTEN_FIXED = re.compile(r"[a-dk-nptBCKLMNRT]|\\(alpha|beta|gamma|delta|eta|lambda|mu|rho|sigma|tau|(var)?epsilon)")


def leaf(meaning: Meaning, setting: Setting, *, vector: bool = False) -> Meaning:
    quantity = meaning.quantity
    assert quantity
    own = quantity.symbol
    if not quantity.items:
        raise Unread("an expression is missing")
    if own and own.key in setting.bound:
        if (setting.bound[own.key].shape == "vector") != vector:
            raise Unread(f"{own.key} is used both as a number and as a vector")
        return replace(setting.bound[own.key], where=meaning.where)
    if own and (indices := indices_of(own, quantity.origin, setting)) is not None:
        if not indices and not setting.is_averaged:
            setting.found.outside.add(own.key)
        return named(meaning, own, indices, setting, vector=vector)
    is_random_here = setting.is_averaged or _mentions_random(quantity, setting)
    is_declared = own is None and spell(quantity.items) in setting.scope.declared
    is_declared &= not setting.is_averaged or _mentions_random(quantity, setting)  # else it has two names
    arguments = _enclosing(quantity, setting)
    key = " ".join([quantity.key, *(each.term.name for each in arguments)])  # it may mention others that are free
    made = _made(meaning, replace(quantity, key=key, is_declared=is_declared), arguments, vector, is_random_here)
    if not quantity.facts or made.term is meaning.term:
        return made
    size = combined("Abs", made)  # it has the range that the facts would give, at every index and outcome
    return combined("Min", size, Meaning(ONE)) if quantity.facts[1:] else size


def indices_of(own: Symbol, origin: Origin, setting: Setting) -> list[Meaning] | None:
    """The arguments of a member of a sequence; none for a plain symbol; None if they cannot be told."""
    letters = letters_in((*own.index, *own.upper))
    varies = bool(letters & {*setting.bound, *origin.definitions.values})
    if not own.slots:
        return None if varies else []
    if varies:
        setting.found.sequences.add(own.pattern)
    elif own.pattern not in setting.known.sequences:
        return []
    fixed = replace(setting, is_averaged=False, is_nested=True, found=replace(setting.found, outside=set()))
    try:
        indices = [setting.number(setting.read(slot, origin), fixed) for slot in own.slots]
    except Unread:
        return None
    return None if setting.is_averaged and any(_may_be_drawn(each, setting) for each in indices) else indices


def named(meaning: Meaning, own: Symbol, indices: list[Meaning], setting: Setting, *, vector: bool) -> Meaning:
    assert meaning.quantity
    quantity, scope = meaning.quantity, setting.scope
    is_declared = setting.is_declared(own) and setting.is_vector(own) == vector
    if indices:  # a sequence of integers has no term
        is_declared &= not own.is_among(scope.integers - {own.head}) and not _is_function(own, setting)
        quantity = replace(quantity, key=own.pattern, name=own.head_name, spelling=own.pattern)
    else:
        is_declared &= own.key in scope.declared or vector or own.is_among(scope.randoms)
    is_random_here, remark = own.is_among(scope.randoms), ""
    if setting.is_averaged and not is_random_here:
        is_random_here = not _is_fixed(own, quantity.origin, setting)
        is_declared &= not is_random_here
        remark = "" if is_random_here or is_declared else f"assumes {own.key} is not random"
    made = _made(meaning, replace(quantity, is_declared=is_declared), indices, vector, is_random_here)
    return replace(made, remark=remark)


def function_value(meaning: Meaning, arguments: Sequence[Meaning], setting: Setting, *, vector: bool) -> Meaning:
    r"""`f(x)`, `f_t(x)` or `\nabla f(x)`, with its arguments already unfolded."""
    quantity = meaning.quantity
    assert quantity
    own, prefix = next(symbols_in(quantity.items[quantity.items[0].text == "\\nabla" :])), ""
    if quantity.items[0].text == "\\nabla":
        prefix = "\\nabla "
    indices = indices_of(own, quantity.origin, setting)
    if indices is None:
        raise Unread(f"cannot read the index of {own.key}")
    head = prefix + (own.pattern if indices else own.key)
    is_declared = _is_function(own, setting) and setting.is_vector(own) == vector and not prefix
    is_declared |= vector and bool(prefix) and prefix + own.key in setting.scope.declared
    is_random_here = own.is_among(setting.scope.randoms) or (setting.is_averaged and not is_declared)
    name = ("grad_" if prefix else "") + (own.head_name if indices else own.name)
    function = replace(quantity, key=head + "()", name=name, symbol=own, spelling=head, is_declared=is_declared)
    return _made(meaning, function, [*indices, *arguments], vector, is_random_here)


def _made(meaning: Meaning, quantity: Quantity, arguments: Sequence[Meaning], vector: bool, random: bool) -> Meaning:
    """A name in two roles is two symbols, so that nothing said of one is taken to hold of the other."""
    if not (arguments or vector or random):
        return replace(meaning, term=variable(quantity.key), quantity=quantity)
    role = "".join("v" if each.shape == "vector" else "n" for each in arguments) + "V" * vector + "R" * random
    key = f"{quantity.key} {role}"
    term = applied(symbol(key, vector=vector, random=random), *(each.term for each in arguments))
    shape = "vector" if vector else meaning.shape
    return Meaning(term, meaning.where, tuple(arguments), shape=shape, quantity=replace(quantity, key=key, facts=()))


def _is_function(own: Symbol, setting: Setting) -> bool:
    return own.is_among(setting.scope.functions)


def _is_fixed(own: Symbol, origin: Origin, setting: Setting) -> bool:
    """Where directives say what is random, what else they name is not. Elsewhere a constant must look like one."""
    if setting.scope.randoms:
        return setting.is_declared(own)
    is_plain = bool(_OFTEN_FIXED.fullmatch(own.key)) and not origin.context.shows("random", own.stem)
    is_plain &= own.key not in (setting.found.measure or "")
    return is_plain and own.key in setting.known.outside and not setting.scope.is_held


def _may_be_drawn(index: Meaning, setting: Setting) -> bool:
    """As the index of a sample is, in stochastic gradient descent."""
    if is_random(index.term):
        return False
    return any(
        not each.symbol or (each.key not in setting.bound and not _is_fixed(each.symbol, each.origin, setting))
        for each in index.quantities()
    )


def _mentions_random(quantity: Quantity, setting: Setting) -> bool:
    randoms = setting.scope.randoms
    return bool(randoms) and (
        spell(quantity.items) in randoms
        or _uses_definitions(quantity)
        or any(s.is_among(randoms) for s in symbols_in(quantity.items))
    )


def _uses_definitions(quantity: Quantity) -> bool:
    definitions = quantity.origin.definitions
    return bool(mentions(quantity.items) & {*definitions.values, *definitions.formulas})


def _enclosing(quantity: Quantity, setting: Setting) -> list[Meaning]:
    """The bound variables that an opaque quantity could depend on."""
    if not setting.bound:
        return []
    origin = quantity.origin
    if origin.tree.kind == "order" or is_volatile(quantity.items, origin.context) or _uses_definitions(quantity):
        return [setting.bound[key] for key in sorted(setting.bound)]
    return [setting.bound[key] for key in sorted(letters_in(quantity.items) & setting.bound.keys())]


def letters_in(items: Items) -> set[str]:
    """Its symbols, and its letters: an index may also be in words or in code."""
    found = mentions(items)
    for item in (item for part in lists_in(items) for item in part):
        found |= {item.text} if is_letter(item.text) else set(re.findall(r"\b[A-Za-z]\b", item.word))
    return found
