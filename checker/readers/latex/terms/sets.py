"""Sets, by what it means to lie in one. Numbers stand for the elements of a set that holds no vectors."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from checker.proof.facts import is_vector
from checker.proof.texts import Written
from checker.readers.latex.formula.context import has
from checker.readers.latex.formula.forms import SEPARATORS, has_relation, is_choice, mentions, symbols_in
from checker.readers.latex.formula.symbols import Symbol, lone_symbol, read_symbol
from checker.readers.latex.layout.items import CURLY, FENCE, ROUND, Item, Items, Unread, spell, split_at
from checker.readers.latex.terms.leaves import argument, definitions_in, member_of
from checker.readers.latex.terms.setting import Setting
from checker.terms import is_random, make, substitute

EMPTY = ("\\emptyset", "\\varnothing")
SUCH_THAT = (":", "|", "\\mid")
_OPERATIONS = {"\\cup": "or", "\\cap": "and", "\\setminus": "and", "\\backslash": "and"}
_EXTREMES = {"ArgMax": "MaxOver", "ArgMin": "MinOver"}
Condition = Callable[[Items, Setting], Written]  # reads any conditions as one


def named_set(items: Items) -> Symbol | None:
    r"""A or \mathcal{H}_k, but none of the sets of numbers, of which more is meant than a name says."""
    own = lone_symbol(items)
    return own if own and not re.fullmatch(r"\\mathbb\{.*|\\mathbf\{[RNZQC]\}", own.stem) else None


def is_abstract(items: Items) -> bool:
    """Whether a set is more than an interval, a list or a set of numbers."""
    return bool(named_set(items) or _operation(items) or builder(items) or is_choice(items))


def builder(items: Items) -> tuple[Items, Items] | None:
    r"""The two sides of `\{x \in A : x > 0\}`."""
    sides = split_at(items[0].inner, *SUCH_THAT) if len(items) == 1 and items[0].is_fence(CURLY) else []
    return (sides[0], sides[1]) if len(sides) == 2 and all(sides) else None


def _operation(items: Items) -> tuple[str, list[list[Item]]] | None:
    items = items[0].inner if len(items) == 1 and items[0].is_fence(ROUND) else items
    signs = {item.text for item in items} & _OPERATIONS.keys()
    return (min(signs), split_at(items, *signs)) if len(signs) == 1 else None


def membership(subject: Items, where: Items, setting: Setting, condition: Condition) -> Written:
    """Raises Unread. To lie in a set does not make a thing a number, so a lone symbol needs no sort."""
    is_lone = lone_symbol(subject) is not None
    if operation := _operation(where):
        sign, (first, *others) = operation
        parts = [membership(subject, each, setting, condition) for each in (first, *others)]
        parts[1:] = parts[1:] if sign in ("\\cup", "\\cap") else [setting.made("not", each) for each in parts[1:]]
        return setting.made(_OPERATIONS[sign], *parts)
    if not subject or not where:
        raise Unread("an expression is missing")
    if not is_abstract(where):
        return condition([*subject, Item("\\in", where[0].where), *where], setting)
    value = argument(setting.parse(subject), replace(setting, is_index=is_lone))
    if own := named_set(where):
        return member_of(value, own, setting)
    if sides := builder(where):
        return _in_built_set(value, *sides, setting, condition)
    return _is_optimal(value, argument(setting.parse(where), setting), setting)


def _in_built_set(value: Written, head: Items, tail: Items, setting: Setting, condition: Condition) -> Written:
    name = split_at(head, "\\in", ">", "\\ge")[0]
    if not (own := lone_symbol(name)) or own.index:
        raise Unread(f"cannot read {spell(head)} as the variable of a set")
    check_element(own, tail, setting, vector=is_vector(value.term), is_told=is_space(head[len(name) + 1 :]))
    inside, variable = setting.binding(own, name, "vector" if is_vector(value.term) else "real", "element")
    parts = [condition(each, inside) for each in (head, tail) if each is tail or has_relation(each)]
    return setting.written(substitute(make("and", *(each.term for each in parts)), {variable.term: value.term}))


def _is_optimal(value: Written, choice: Written, setting: Setting) -> Written:
    r"""`x \in \arg\min ...` says that x is some such point, and not which."""
    if choice.term.op not in _EXTREMES or is_vector(value.term) != is_vector(choice.term):
        raise Unread("cannot read the set of optimal points")
    if is_random(choice.term) and not is_random(value.term):
        raise Unread("what is optimal is random")
    body, held = (substitute(each, {choice.term.args[1]: value.term}) for each in choice.term.args[0].args)
    return setting.written(make("and", held, make("==", body, make(_EXTREMES[choice.term.op], *choice.term.args))))


def is_space(where: Items) -> bool:
    """Whether a set shows by its form what kind of thing it holds."""
    parts = operation[1][:1] if (operation := _operation(where)) else [where]
    return bool(where) and not any(map(is_abstract, parts))


def sort_in(where: Items, setting: Setting) -> str:
    """Of the elements: "int", "real" or "vector"."""
    context, text = setting.context, spell(where)
    if operation := _operation(where):
        sorts = {sort_in(each, setting) for each in operation[1][: None if operation[0] == "\\cup" else 1]}
        return sorts.pop() if len(sorts) == 1 else "real"
    if sides := builder(where):
        name, *space = split_at(sides[0], "\\in")
        own = lone_symbol(name)
        return sort_in(space[0], setting) if space else "vector" if own and context.is_shaped(own) else "real"
    if own := named_set(where):
        return _sort_in_named(own, setting)
    if re.match(r"\\mathbb\{R\}(_\{[^{}]*\})?\^\{?[^-+*<>]", text):
        return "vector"
    is_counted = "\\dots" in text or (len(where) == 1 and where[0].is_fence("[ ]") and "," not in text)
    return "int" if is_counted or re.match(r"\\math(bb|bf)\{[NZ]\}", text) else "real"


def _sort_in_named(own: Symbol, setting: Setting) -> str:
    context = setting.context
    if context.is_vector(own) or has(context.declared.integers, own):
        return "vector" if context.is_vector(own) else "int"
    member = context.clues.member_of(own)
    if member and context.is_shaped(member):
        if not context.is_vector(member):
            setting.guess(f"the elements of {own.key} are vectors", f"vector {own.key}")
        return "vector"
    if context.clues.holds_integers(own):
        setting.guess(f"the elements of {own.key} are integers", f"integer {own.key}")
        return "int"
    return "real"


def check_element(own: Symbol, body: Items, setting: Setting, *, vector: bool, is_told: bool = False) -> None:
    """A bound letter may be anything if it is only applied or passed to functions. Else its sort is a premise."""
    context = setting.context
    parts = (it for it in symbols_in(body) if it.family == own.family + "_" and it.key not in setting.bound)
    if any(it.slots and spell(it.index) != "0" for it in parts) or own.key in ("e", "\\pi"):
        raise Unread(f"what has an index may be a coordinate of {own.key}")
    is_declared = context.is_vector(own) if vector else context.is_number(own)
    if is_told or is_declared or not (definitions_in(body, setting) or any(_as_operand(own, body))):
        return
    if context.is_function(own) or context.clues.is_called(own, nearby=True):
        raise Unread(f"{own.key} may be a function")
    if (sort := context.clues.sort(own)) in ("matrix", "complex") or (sort == "vector" and not vector):
        raise Unread(f"{own.key} may be no real number")
    if vector:
        setting.guess(f"{own.key} is a real vector", f"vector {own.key}")
    else:
        setting.name("numbers", own.key, f"{own.key} is a real number", f"real {own.key}")


def _as_operand(own: Symbol, items: Items) -> Iterator[bool]:
    """For each place where the letter is neither applied, nor a whole argument or index, nor said to lie in a set."""
    at = 0
    while at < len(items):
        written = read_symbol(items, at)
        if written is None:
            yield from (each for arg in items[at].args for each in _as_operand(own, arg))
            at += 1
            continue
        at, following = written.end, items[written.end : written.end + 1]
        is_call = bool(following) and following[0].text == FENCE and following[0].is_fence(ROUND)
        if written.symbol.key == own.key and not is_call and spell(following) not in ("\\in", "\\notin", "\\ne"):
            yield True
        others = [*written.symbol.slots, *(split_at(following[0].inner, *SEPARATORS) if is_call else ())]
        others = [each for each in others if spell(each) != own.key]
        yield from (it for each in others for it in _as_operand(own, each))
        if written.power and own.key in mentions(written.power.inner):
            yield True
        at += is_call


def any_element(where: Items, setting: Setting, condition: Condition) -> tuple[Setting, Items, Written, Written]:
    """A new variable: the setting under it, its name, itself, and that it lies in the set."""
    taken = mentions(where) | setting.bound.keys()
    letter = next((each for each in ("\\varsigma", "\\varpi", "\\varrho") if each not in taken), None)
    name = [Item(letter or "", where[0].where)] if where else []
    if not (own := lone_symbol(name)):
        raise Unread("cannot read the set")
    inside, variable = replace(setting, is_placed=False).binding(own, name, sort_in(where, setting), "element")
    return inside, name, variable, membership(name, where, inside, condition)


def is_set(items: Items, setting: Setting) -> bool:
    """Whether what stands between bars is one, so that they count it."""
    context = setting.context
    if operation := _operation(items):
        return all(is_set(each, setting) for each in operation[1][:1])
    if not (own := named_set(items)):
        return builder(items) is not None
    is_other = context.is_number(own) or context.is_vector(own) or own.key in setting.bound
    return has(context.declared.sets, own) or (not is_other and context.clues.is_counted(own))


def sets_in(items: Items) -> list[Symbol]:
    """The named sets that a set is made of."""
    if operation := _operation(items):
        return [it for each in operation[1] for it in sets_in(each)]
    return [own] if (own := named_set(items)) else []
