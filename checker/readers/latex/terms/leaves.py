"""Symbols, the values of functions, and what has no rule and so stays opaque."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from checker.proof.facts import Kind, is_vector
from checker.proof.texts import Written
from checker.readers.latex.formula.context import Definition, has
from checker.readers.latex.formula.forms import SEPARATORS, mentions, symbols_in
from checker.readers.latex.formula.names import ORDERS
from checker.readers.latex.formula.symbols import Symbol, identifier, is_letter, lone_symbol, read_symbol
from checker.readers.latex.formula.tree import Node, node
from checker.readers.latex.layout.items import ROUND, Items, Unread, after_scripts, lists_in, spell, split_at
from checker.readers.latex.layout.places import spelling_of
from checker.readers.latex.terms.setting import Findings, Mismatch, Read, Setting
from checker.readers.latex.terms.shapes import is_matrix, is_matrix_valued, is_shaped
from checker.readers.latex.tex import vocabulary as known
from checker.terms import Term, is_random, make

_MOST_EXPANSIONS = 5_000  # of definitions, in one formula
ESTIMATE = re.compile(r"\\(wide)?(hat|tilde)|\\bar|\\overline")
_KINDS: dict[str, Kind] = {"norm": "NonNeg", "probability": "Probability", "indicator": "Probability"}
_PREFIXES = {"norm": "norm_", "inner": "inner_", "expectation": "mean_", "probability": "prob_", "indicator": "ind_"}


def symbol_of(tree: Node, setting: Setting, *, vector: bool, read: Read | None = None) -> Written:
    """Only the reader of matrices, which gives itself as `read`, may ask for one."""
    own, declared = tree.symbol, setting.context.declared
    assert own
    if vector and not read and is_matrix(own, setting):
        raise Mismatch(f"{own.key} is a matrix")
    if value := setting.arguments.get(own.key) or setting.bound.get(own.key):
        if is_vector(value.term) != vector:
            raise Mismatch(f"{own.key} is used both as a number and as a vector")
        return value if own.key in setting.arguments else setting.written(value.term, tree.items)
    if definition := declared.definition(own.key) or (own.slots and declared.definition(own.pattern)):
        indices = _indices(own, setting) if definition.parameters else []
        return expanded(definition, indices or [], setting, read or (setting.vector if vector else setting.number))
    if (constant := dict(declared.unknowns).get(own.key)) and not vector:
        return setting.written(constant, tree.items)
    indices = _indices(own, setting)
    if indices is None:
        indices, key = _letters((*own.index, *own.upper), setting), own.key
    else:
        key = own.pattern if indices else own.key
    kind, random = _sort(own, own.key, setting, vector=vector), _is_random(own, setting, vector=vector)
    if indices or random:
        function = setting.lexicon.function(own.head_name if indices else own.name, key, kind, indices, random=random)
        setting.lexicon.spellings.setdefault(function.name, key)
        term = function(*(each.term for each in indices))
    else:
        term = setting.lexicon.variable(own, {"Int": "int", "Vector": "vector"}.get(kind, "real"))
    return _spelt(term, tree.items, indices, setting)


def _spelt(term: Term, items: Items, parts: Sequence[Written], setting: Setting) -> Written:
    remember(term, items, setting)
    return setting.written(term, items, *parts)


def remember(term: Term, items: Items, setting: Setting) -> None:
    """How the paper writes it."""
    lexicon = setting.lexicon
    is_literal = not setting.arguments or not mentions(items) & setting.arguments.keys()
    if term not in lexicon.items and is_literal:
        lexicon.items[term], lexicon.spellings[term] = items, spelling_of(items, lexicon.sources)
        if term.name:
            lexicon.spellings.setdefault(term.name, lexicon.spellings[term])


def _sort(own: Symbol, key: str, setting: Setting, *, vector: bool) -> Kind:
    """Of a symbol's values."""
    context, declared = setting.context, setting.context.declared
    is_declared = has(declared.numbers, own) or context.is_function(own) or context.is_vector(own)
    if is_declared and context.is_vector(own) != vector:
        raise Mismatch(f"{key} is {'not ' if vector else ''}declared to be a vector")
    guess = "real" if has(declared.stated, own) else context.clues.sort(own)
    if guess == "count" and not vector:
        setting.guess(f"{key} is an integer", f"integer {key}", "unstated")
    if is_declared or setting.is_index:
        is_whole = has(declared.integers, own) or guess == "count" or (guess == "integer" and not is_declared)
        return "Vector" if vector else "Int" if is_whole else "Real"
    if vector:
        verb = "matrix" if context.is_matrix(own) else "vector"
        setting.guess(f"{key} is a real {'matrix' if guess == 'matrix' else 'vector'}", f"{verb} {key}")
        return "Vector"
    if guess == "matrix" and not context.in_directive:
        raise Mismatch(f"{key} may be a matrix or a set; for a number, add `% stepcheck: real {key}`")
    if guess == "integer" and not context.in_directive:
        setting.guess(f"{key} is an integer", f"integer {key}", "unstated")
    elif guess != "count":
        if context.in_directive and any(mentions(slot) & setting.bound.keys() for slot in own.slots):
            setting.found.named.append(("numbers", own.pattern))  # what is assumed of every member
        setting.name("numbers", key, f"{key} is a real number", f"real {key}")
    return "Int" if guess == "count" or (guess == "integer" and not context.in_directive) else "Real"


def _is_random(own: Symbol, setting: Setting, *, vector: bool, is_called: bool = False) -> bool:
    """Inside E or P, only a plain number is constant without a directive that says so."""
    context, declared = setting.context, setting.context.declared
    if has(declared.randoms, own) or has(declared.constants, own):
        return has(declared.randoms, own)
    is_declared = has(declared.numbers, own) or context.is_function(own) or context.is_vector(own)
    if not is_declared and context.clues.is_random(own) and (setting.is_averaged or not context.in_directive):
        setting.guess(f"{own.key} is random", f"random {own.key}")
        return True
    if setting.is_averaged and (vector or is_called or own.slots or ESTIMATE.match(own.key)):
        setting.guess(f"{own.key} is not random", f"constant {own.key}")
    return False


def _indices(own: Symbol, setting: Setting) -> list[Written] | None:
    """The arguments of a member of a sequence; none for a plain symbol; None if they cannot be told."""
    if not own.slots:
        return None if own.index or own.upper else []
    inside = replace(setting, is_index=True)
    try:
        with setting.found.attempt():
            return [argument(inside.parse(slot), inside) for slot in own.slots]
    except Unread:
        return None


def argument(tree: Node, setting: Setting) -> Written:
    return (setting.given if is_shaped(tree, setting) else setting.number)(tree, setting)


def expanded(definition: Definition, values: Sequence[Written], setting: Setting, read: Read) -> Written:
    """A definition is put in as text: its i is that of any sum that it stands in, unless there is another i."""
    name = definition.key.removesuffix("()")
    if len(values) != len(definition.parameters):
        raise Unread(f"{name} was defined with {len(definition.parameters)} argument(s)")
    setting.found.expansions += 1
    if definition.key in setting.expanding or setting.found.expansions > _MOST_EXPANSIONS:
        raise Unread(f"{name} is defined in terms of itself, or through too many other definitions")
    for key, _ in _free_symbols(definition.value) if setting.shadowed else ():
        if key in setting.shadowed and key not in (*definition.parameters, *re.findall(r"\\?[A-Za-z]+", name)[1:]):
            advice = f"give {name} an index or an argument, or bind another letter"
            raise Unread(
                f"the {key} in the `let` of {name} may be the fixed one or the one that is bound here; {advice}"
            )
    arguments = dict(zip(definition.parameters, values, strict=True))
    inside = replace(setting, arguments=arguments, expanding=(*setting.expanding, definition.key)).knowing(arguments)
    return read(inside.parse(definition.value), inside)


def call_of(tree: Node, setting: Setting, *, vector: bool, prefix: str = "") -> Written:
    r"""`f(x)`, `f_t(x, y)` or, with a prefix, `\nabla f(x)`."""
    own, context, fence = tree.symbol, setting.context, tree.items[-1]
    if own is None or tree.kind != "call" or own.key in setting.arguments:
        raise Unread("it is not a plain call")
    parts = split_at(fence.inner, *SEPARATORS)
    values = [argument(setting.parse(part), setting) for part in parts]
    if own.key in setting.bound:
        if vector or prefix or tree.text or own.key not in setting.elements:
            raise Unread("it is not a plain call")
        return _value_of(setting.bound[own.key], values, tree, setting)
    if not prefix + tree.text and (definition := context.declared.definition(own.key + "()")):
        return expanded(definition, values, setting, setting.vector if vector else setting.number)
    indices = _indices(own, setting)
    if indices is None:
        indices, head = _letters((*own.index, *own.upper), setting), own.key
    else:
        head = own.pattern if indices else own.key
    key = prefix + own.key
    is_declared = key in context.declared.vectors if prefix else context.is_function(own)
    if is_declared and not prefix and context.is_vector(own) != vector:
        raise Mismatch(f"the values of {key} are {'not ' if vector else ''}declared to be vectors")
    if not is_declared and not prefix:
        setting.name("functions", key, f"{key} is a function", f"function {key}")
    if vector and not (is_declared if prefix else context.is_vector(own)):
        verb, what = ("matrix", "matrices") if is_matrix_valued(tree, setting) and not prefix else ("vector", "vectors")
        setting.guess(f"the values of {key} are {what}", f"{verb} {key}")
    kind: Kind = "Vector" if vector else "Int" if has(context.declared.integers, own) else "Real"
    form = fence.word + "".join(item.text for item in fence.inner if item.text in SEPARATORS)
    name = ("grad_" if prefix else "") + (own.head_name if indices else own.name) + ("_inv" if tree.text else "")
    random = _is_random(own, setting, vector=vector, is_called=True)
    arguments = [*indices, *values]
    function = setting.lexicon.function(name, prefix + head + tree.text + form, kind, arguments, random=random)
    setting.lexicon.spellings.setdefault(function.name, prefix + head + tree.text)
    term = function(*(each.term for each in arguments))
    return setting.written(term, tree.items, *arguments) if prefix else _spelt(term, tree.items, arguments, setting)


def _value_of(element: Written, values: list[Written], tree: Node, setting: Setting) -> Written:
    """An element of a class of functions, at these arguments."""
    fence, arguments = tree.items[-1], [element, *values]
    form = fence.word + "".join(item.text for item in fence.inner if item.text in SEPARATORS)
    function = setting.lexicon.function("value_of", form, "Real", arguments, random=False)
    setting.lexicon.spellings.setdefault(function.name, "\\operatorname{value}")
    setting.lexicon.elemental.add(function.name)
    return _spelt(function(*(each.term for each in arguments)), tree.items, arguments, setting)


def member_of(value: Written, own: Symbol, setting: Setting) -> Written:
    """That it lies in the set of this name, which is an unknown function that is positive just at its elements."""
    indices = _indices(own, setting)
    is_known = any(map(setting.context.declared.definition, own.names)) or own.key in {
        *setting.bound,
        *setting.arguments,
    }
    if indices is None or is_known:
        raise Unread(f"cannot read the set {own.key}; write bounds")
    name, key = (own.head_name, own.pattern) if indices else (own.name, own.key)
    arguments, random = [*indices, value], _is_random(own, setting, vector=True)
    function = setting.lexicon.function(name, key + " set", "Real", arguments, random=random)
    setting.lexicon.spellings.setdefault(function.name, key)
    setting.lexicon.elemental.add(function.name)
    return setting.written(make("in", function(*(each.term for each in arguments))))


def other_norm(tree: Node, inside: Written, setting: Setting) -> Written:
    """An unknown function of a vector, and of the letters in its subscript. Its laws take a directive."""
    below = tree.items[1].inner if tree.items[1:] else ()
    if is_random(inside.term) or definitions_in(below, setting) or setting.is_averaged:
        raise Unread("it may be a norm of random variables")
    arguments, key = [inside, *_letters(below, setting)], f"\\|\\cdot\\|{spell(tree.items[1:])}"
    function = setting.lexicon.function(f"norm_{identifier(tree.text)}", key, "NonNeg", arguments, random=False)
    setting.lexicon.spellings.setdefault(function.name, key)
    return _spelt(function(*(each.term for each in arguments)), tree.items, arguments[:1], setting)


def opaque(tree: Node, setting: Setting, *, vector: bool, matrix: bool = False) -> Written:
    """One unknown function of the letters in it, the same wherever it is spelled the same."""
    context, items, spelling = setting.context, tree.items, spell(tree.items)
    definitions = definitions_in(items, setting)
    texts = [items, *(each.value for each in definitions)]
    key, arguments = " where ".join(map(spell, texts)), [it for each in texts for it in _letters(each, setting)]
    shape = "matrix" if matrix else "vector"
    key += " as a matrix" if matrix else ""
    is_volatile = tree.kind == "order" or _is_volatile(items, setting)
    if is_volatile:  # no two O(x) are equal, nor one and the same in two terms of a sum
        token = items[0].where.tokens[items[0].where.start]
        key += f" at {setting.near.file}:{setting.near.start} {token.start} {items[0].where.start}"
        arguments += [setting.bound[each] for each in sorted(setting.bound)]
    written = [each for text in texts for each in symbols_in(text)]
    random = any(has(context.declared.randoms, each) or context.clues.is_random(each) for each in written)
    random = (random and tree.kind not in ("expectation", "probability")) or _has_conditional(tree, random)
    random = (random or setting.is_averaged) and spelling not in context.declared.constants
    random |= spelling in context.declared.randoms or any(is_random(it.term) for it in arguments)
    is_named = spelling in (context.declared.vectors if vector else context.declared.numbers)
    if is_volatile or not is_named or mentions(items) & _passed(setting):
        what = f"is a {shape}" if vector else "has a real value"
        if vector:
            setting.guess(f"{spelling} {what}", f"{shape} {spelling}", "unstated")
        else:
            setting.name("numbers", spelling, f"{spelling} {what}", f"real {spelling}", "unstated")
    is_abs = tree.kind == "apply" and tree.text == "Abs"
    kind: Kind = "Vector" if vector else "NonNeg" if is_abs else _KINDS.get(tree.kind, "Real")
    kind = "Int" if spelling in context.declared.integers and kind == "Real" else kind
    arguments = list({each.term: each for each in arguments}.values())
    function = setting.lexicon.function(_name(tree, is_abs), key, kind, arguments, random=random)
    setting.lexicon.constructs.add(function.name)
    return _spelt(function(*(each.term for each in arguments)), items, (), setting)


def _has_conditional(tree: Node, mentions_random: bool) -> bool:
    """An expectation with a bar or a subscript may leave something random."""
    marks = (item.text for part in lists_in(tree.items) for item in part)
    return mentions_random and any(text in ("|", "\\mid", "\\lvert", "\\rvert", "_", ";") for text in marks)


def _passed(setting: Setting) -> set[str]:
    """The parameters that stand for something other than their own letter."""
    return {key for key, each in setting.arguments.items() if setting.lexicon.spellings.get(each.term.name) != key}


def definitions_in(items: Items, setting: Setting) -> list[Definition]:
    found: dict[Definition, None] = {}
    pending = [items]
    for text in pending:
        for own in symbols_in(text):
            for key in (own.key, own.pattern, own.key + "()"):
                if (definition := setting.context.declared.definition(key)) and definition not in found:
                    found[definition] = None
                    pending.append(definition.value)
    return list(found)


def _letters(items: Items, setting: Setting) -> list[Written]:
    """The numbers that some items depend on, and the vectors that are bound or passed in."""
    inside, found = replace(setting, is_index=True, is_placed=False, is_averaged=False), []
    context, passed = setting.context, [*setting.arguments.values()]
    for own, written in _free_symbols(items):
        if value := setting.arguments.get(own) or setting.bound.get(own):
            found.append(value)
        elif (symbol := lone_symbol(written)) and not symbol.slots and not context.declared.definition(own):
            is_guessed = not context.is_shaped(symbol) and not context.is_called(symbol)
            if context.is_number(symbol) or (is_guessed and context.constant(symbol) == "variable"):
                with suppress(Unread):  # with findings of its own, as nothing rests on what the letter is
                    tree = node("symbol", tuple(written), symbol=symbol)
                    found.append(symbol_of(tree, replace(inside, found=Findings()), vector=False))
    found = list({each.term: each for each in found}.values())
    return [each for each in found if each in passed or not is_random(each.term)]


def _free_symbols(items: Items, bound: frozenset[str] = frozenset()) -> Iterator[tuple[str, Items]]:
    """Each key with its items. An index is taken to be bound only in the product that follows its sum."""
    for term in split_at(items, *known.SIGNS, *known.RELATIONS, ","):
        inner = bound
        for at, item in enumerate(term):
            if item.text in known.BINDERS - known.INTEGRALS:
                below = (each.inner for each in term[at + 1 : after_scripts(term, at + 1)] if each.text == "_")
                inner |= {own.key for each in below if (own := lone_symbol(split_at(each, "=", "\\in")[0]))}
            if (written := read_symbol(term, at)) and written.symbol.key not in inner:
                yield written.symbol.key, [each for each in term[at : written.end] if each is not written.power]
            for letter in re.findall(r"\b[A-Za-z]\b", "" if is_letter(item.text) else item.word):  # as in code
                yield letter, ()
            for arg in item.args:
                yield from _free_symbols(arg, inner)


def _is_volatile(items: Items, setting: Setting) -> bool:
    """Whether the same spelling may stand for different values."""
    for part in lists_in(items):
        for index in range(len(part)):
            after, written = after_scripts(part, index + 1), read_symbol(part, index)
            is_call = written and after < len(part) and part[after].is_fence(ROUND)
            if written and is_call and ORDERS.fullmatch(written.symbol.stem):  # noqa: SIM102
                if not setting.context.is_function(written.symbol):
                    return True
    return any(item.text in ("\\pm", "\\mp") for item in items)


def _name(tree: Node, is_abs: bool) -> str:
    text = spell(tree.parts[0].items if tree.kind in _PREFIXES and tree.kind != "inner" and tree.parts else tree.items)
    text = re.sub(r"\\([lr][vV]ert|[lr]angle|frac|cdot)", "", text).replace("(", "_").replace("[", "_")
    words = "_".join(filter(None, identifier(text).split("_")))[:16].rstrip("_")
    name = ("abs_" if is_abs else _PREFIXES.get(tree.kind, "")) + words
    return name if name[:1].isalpha() and name[1:] else "q_" + name
