"""`% stepcheck:` comments. One that cannot be read is an error, as dropping it would check a different claim."""

import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from checker.readers.latex.directives.conditions import Conditions, read_conditions
from checker.readers.latex.directives.quantifiers import for_all, independent, split_quantifiers
from checker.readers.latex.formula.lowering import substituted, written_in
from checker.readers.latex.formula.meaning import Formula, Meaning, combined
from checker.readers.latex.formula.opaque import mentions, symbols_in
from checker.readers.latex.formula.symbols import ANY_INDEX, lone_symbol
from checker.readers.latex.formula.usage import Place, Usage, clues_in
from checker.readers.latex.layout.items import LAYOUT, NUMBER, ROUND, Item, Items, Unread, spell, split_at, text_at
from checker.readers.latex.layout.typesetting import typeset
from checker.readers.latex.layout.unicode import single_characters
from checker.readers.latex.scope import Fact, Scope
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.tex.events import Event
from checker.readers.latex.tex.project import Project
from checker.readers.latex.tex.tokens import Token, as_typed

SCOPED = ("assume", "integer", "real", "vector", "random", "independent", "function", "let", "log")
ON_STEPS = ("cite", "skip", "erratum", "use")
_VERBS = (*SCOPED, *ON_STEPS, "end")
_SHORT_WORDS = known.words("if is in by as to be of on at an no so not odd all any the are iff for let see has big")
_WORDS = re.compile(r"(?<=[ ?])(and|or|for( +(all|each|every|any))?)(?= )")
_USE = re.compile(r"(?:\\[A-Za-z]*ref\s*\{(?P<braced>[^{}]+)\}|(?P<bare>[^\s\\]+))\s*(?P<with>with\b|$)")


@dataclass(frozen=True, eq=False)
class Directive:
    verb: str
    token: Token
    text: str  # what follows the verb, as typed; for `use`, the label
    items: tuple[Item, ...]  # its mathematics
    is_alone: bool  # on a line of its own


def read_directive(event: Event, project: Project) -> Directive:
    token, source = event.token, project.sources[event.token.file]
    typed = source.text[token.start : token.end]
    verb = re.match(r"[A-Za-z]*", typed)[0]  # type: ignore[index]
    if verb not in _VERBS:
        close = difflib.get_close_matches(verb, _VERBS, 1, 0.5)
        advice = f"did you mean {close[0]}?" if close else "expected one of " + ", ".join(_VERBS)
        raise project.error(f"unknown directive {verb or typed!r}; {advice}", token)
    text, skipped = typed[len(verb) :].strip(), len(verb)
    line = source.text[token.start - project.span(token).column + 1 : token.start]
    tokens = single_characters(event.tokens)[skipped:]
    if verb == "use":
        if not (use := _USE.match(text)):
            raise project.error("write `use LABEL` or `use LABEL with x = ..., y = ...`", token)
        after = token.start + typed.index(text, skipped) + use.end()
        first = next((at for at, each in enumerate(tokens) if as_typed(each).start >= after), len(tokens))
        text, tokens = use["braced"] or use["bare"], tokens[first:]
    try:
        items = typeset(without_dollars(tokens)) if verb in (*SCOPED, "use") else []
        refuse_words(tokens if verb in ("assume", "let", "use", "independent", "log") else [])
    except Unread as error:
        raise project.error(f"cannot read this directive: {error}", token) from None
    if verb in SCOPED and not items:
        raise project.error(f"`{verb}` needs something after it", token)
    if verb == "end" and text:
        raise project.error("`end` takes nothing after it", token)
    is_alone = bool(re.fullmatch(r"\s*(%+|<!--)\s*stepcheck\s*:\s*", line, re.IGNORECASE))
    return Directive(verb, token, text, tuple(item for item in items if item.text not in LAYOUT), is_alone)


def without_dollars(tokens: list[Token]) -> list[Token]:
    """Dollars are not needed in a directive, and a bare "and", "or" or "for all" is words."""
    tokens = [token for token in tokens if token.text != "$"]
    letters = "".join(token.text if len(token.text) == 1 else "?" for token in tokens)
    for word in reversed(list(_WORDS.finditer(letters))):
        start, end = word.span()
        if letters[:start].count("{") == letters[:start].count("}"):
            first, last = tokens[start], tokens[end - 1]
            tokens[start:end] = [first.saying("\\text"), first.saying("{"), *tokens[start:end], last.saying("}")]
    return tokens


def refuse_words(tokens: Sequence[Token]) -> None:
    """English among the mathematics would be read as a product of letters."""
    letters = "".join(token.text if len(token.text) == 1 else "?" for token in tokens if token.text != "$")
    letters = _WORDS.sub(",", letters)
    for word in re.finditer(r"(?<![A-Za-z_^])[A-Za-z][a-z]+(?![A-Za-z_^(])", letters):
        before, after = letters[: word.start()], letters[word.end() :]
        is_long = len(word[0]) > 3 and bool(set(word[0]) & set("aeiou")) and word[0] != "".join(sorted(word[0]))
        is_beside_operand = re.search(r"[\w)}\]] $", before) or re.match(r" [\w(]", after) or not before.strip()
        is_short = word[0] in _SHORT_WORDS and is_beside_operand and (before.strip() or word[0] in ("not", "if", "all"))
        if before.count("{") == before.count("}") and (is_long or is_short):
            raise Unread(f"the word '{word[0]}' is not understood; write a formula, with \\cdot if this is a product")


def obey(verb: str, items: Items, scope: Scope, usage: Usage, place: Place) -> Scope:
    """The scope after a directive. Raises Unread."""
    scope = replace(scope, is_held=True)
    for clue in clues_in(items):
        usage.record(clue, place)
    if verb == "assume":
        scope = replace(scope, released=scope.released.difference(*(each.names for each in symbols_in(items))))
    if verb in ("assume", "independent"):
        body, ranges = split_quantifiers(items)
        if ranges or verb == "independent":
            return _assume_for_all(verb, body, ranges, scope, usage, place)
        return _assume(items, scope, usage, place)
    if verb == "let":
        for definition in split_at(items, ",", ";"):
            scope = _let(definition, scope, usage, place)
        return scope
    if verb == "log":
        base = read_in_directive(items, scope, usage, place)
        if base.term.op == "num" and base.term.value in (0, 1):
            raise Unread("a logarithm cannot have this base")
        return replace(scope, definitions=replace(scope.definitions, log_base=base))
    names = split_at(items, ",")
    keys = frozenset(_key(name, is_quantity=verb != "function") for name in names)
    symbols = [symbol for name in names if (symbol := lone_symbol(name))]
    keys |= {each.pattern for each in symbols if any(mentions(slot) for slot in each.slots)}  # a_i stands for a_1 too
    sequences = {each.key + ANY_INDEX for each in symbols if verb != "integer"}
    scope = replace(scope, declared=scope.declared | keys | sequences, recast=scope.recast - keys)
    scope = scope.without_values(keys) if verb in ("real", "integer") else scope
    if verb == "vector":
        return replace(scope, vectors=scope.vectors | keys)
    if verb == "function":
        return replace(scope, functions=scope.functions | keys)
    scope = replace(scope, scalars=scope.scalars | keys, functions=scope.functions - keys)
    if verb == "random":
        return replace(scope, randoms=scope.randoms | keys)
    integers = scope.integers | keys if verb == "integer" else scope.integers - keys
    return replace(scope, integers=integers, vectors=scope.vectors - keys)


def read_in_directive(items: Items, scope: Scope, usage: Usage, place: Place) -> Meaning:
    usage.record(("base", "e"), (place[0], -1, -1))  # a bare e here is Euler's number, unless it was declared
    return scope.read(items, usage, place)


def _key(name: Items, *, is_quantity: bool) -> str:
    if symbol := lone_symbol(name):
        return symbol.key
    if text_at(name, 0) == "\\nabla" and (symbol := lone_symbol(name[1:])):
        return "\\nabla " + symbol.key
    is_run = all(lone_symbol([item]) for item in name)
    if (
        not is_quantity
        or (is_run and text_at(name, 0) != "\\Delta")
        or any(item.text in known.RELATIONS | known.OPERATORS or item.text == NUMBER for item in name)
    ):
        raise Unread(f"expected names separated by commas, found {spell(name) or 'nothing'}")
    return spell(name)


def _assume(items: Items, scope: Scope, usage: Usage, place: Place) -> Scope:
    sides = [side for clause in split_at(items, ",") for side in split_at(clause, *known.RELATIONS)]
    if (keys := {symbol.key for side in sides if (symbol := lone_symbol(side))}) == mentions(items) and len(keys) == 1:
        scope = replace(scope, scalars=scope.scalars | keys & {"e", "\\pi"})  # a range makes it a variable
    found = read_conditions(items, lambda side: read_in_directive(side, scope, usage, place), strictly=True)
    everything = (*found.facts, *found.integers, *found.reals, *found.vectors)
    named = {quantity.key for meaning in everything for quantity in meaning.quantities() if quantity.symbol}
    scope = with_conditions(scope, found, "")
    return replace(scope, declared=scope.declared | named, integers=scope.integers | keys_of(found.integers))


def _assume_for_all(verb: str, items: Items, ranges: list[Items], scope: Scope, usage: Usage, place: Place) -> Scope:
    def read(side: Items, inside: Scope) -> Meaning:
        return read_in_directive(side, inside, usage, place)

    def body(written: Items, inside: Scope) -> list[Meaning]:
        if verb == "independent":
            return [independent(written, lambda side: read(side, inside))]
        found = read_conditions(written, lambda side: read(side, inside), strictly=True)
        if found.vectors or not (found.facts or found.integers):
            raise Unread("only comparisons can be assumed over a range; use `vector` or `real` for the rest")
        return [*found.facts, *(combined("==", combined("floor", each), each) for each in found.integers)]

    facts = for_all(items, ranges, body, read, scope)
    bound = {part.parts[1].term.name for fact in facts for _, part in fact.places() if part.term.op == "forall"}
    symbols = [each.symbol for fact in facts for each in fact.quantities() if each.symbol]
    named = {each.pattern if mentions((*each.index, *each.upper)) & bound else each.key for each in symbols} - bound
    return replace(scope, facts=(*scope.facts, *map(Fact, facts)), declared=scope.declared | named)


def with_conditions(scope: Scope, found: Conditions, note: str) -> Scope:
    """What is compared by < or lies in an interval is a number, whatever the letter is elsewhere."""
    ordered = [fact for fact in found.facts if fact.term.op not in ("==", "!=")]
    numbers = [*found.integers, *found.reals, *ordered]
    scalars = {q.key for meaning in numbers for q in meaning.quantities() if q.symbol and "\\mathbf" not in q.key}
    reals = {each.term.name for each in found.unbounded}
    return replace(
        scope,
        facts=(*scope.facts, *(Fact(fact, note) for fact in found.facts)),
        integers=scope.integers - reals,
        integers_in_text=scope.integers_in_text - reals,
        scalars=scope.scalars | scalars,
        vectors=scope.vectors | keys_of(found.vectors),
    )


def keys_of(meanings: Iterable[Meaning]) -> frozenset[str]:
    keys = [meaning.quantity.key if meaning.quantity else None for meaning in meanings]
    if None in keys:
        raise Unread("only a symbol can be said to lie in this set")
    return frozenset(filter(None, keys))


def _let(items: Items, scope: Scope, usage: Usage, place: Place) -> Scope:
    sides = split_at(items, "=", ":=")
    if len(sides) != 2 or not sides[0]:
        raise Unread("write `let NAME = EXPRESSION`")
    (left, right), old = sides, scope.definitions
    if left[-1].is_fence(ROUND) and (head := lone_symbol(left[:-1])):
        names = [lone_symbol(part) for part in split_at(left[-1].inner, ",")]
        parameters = tuple(dict.fromkeys(name.key for name in names if name))
        if len(parameters) == len(names):
            return _let_function(head.key, parameters, right, scope, usage, place)
    key = _key(left, is_quantity=True)
    value = read_in_directive(right, scope, usage, place)
    if key in mentions(right):
        raise Unread(f"{key} is defined in terms of itself")
    values = {name: substituted(each, {key: value}, textually=True) for name, each in old.values.items()} | {key: value}
    facts = tuple(
        replace(fact, meaning=substituted(fact.meaning, {key: value}, textually=True)) for fact in scope.facts
    )
    scalars = scope.scalars | {key} if value.shape == "scalar" else scope.scalars
    return replace(_accounted(key, scope), facts=facts, scalars=scalars, definitions=replace(old, values=values))


def _let_function(
    key: str, parameters: tuple[str, ...], body: Items, scope: Scope, usage: Usage, place: Place
) -> Scope:
    old = scope.definitions
    values = {name: value for name, value in old.values.items() if name not in parameters}
    if (
        any(quantity.key in parameters for value in values.values() for quantity in value.quantities())
        and mentions(body) & values.keys()
    ):
        raise Unread(f"a parameter of {key} also stands in an earlier `let`; give it another letter")
    inside = replace(scope, scalars=scope.scalars | set(parameters), definitions=replace(old, values=values))
    meaning = read_in_directive(body, inside, usage, place)
    formulas = {**old.formulas, key: Formula(parameters, meaning)}
    scope = _accounted(key, scope)
    return replace(scope, functions=scope.functions | {key}, definitions=replace(old, formulas=formulas))


def _accounted(key: str, scope: Scope) -> Scope:
    """A new `let` says what a symbol that the text took anew now is, unless an old fact on it lives on."""
    is_clear = not any(key in written_in(fact.meaning) for fact in scope.facts)
    return replace(scope, retaken=scope.retaken - {key}) if is_clear else scope
