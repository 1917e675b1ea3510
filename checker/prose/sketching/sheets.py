"""The sheet of one printed relation: its readings, and what the text near it says."""

import re
from collections.abc import Sequence
from dataclasses import replace

from checker.proof.source import Span
from checker.prose.clues import Guesses
from checker.prose.passages import Mention
from checker.prose.roles import cue_of
from checker.prose.sketching.grammar import Custom, name_of, sketch_of
from checker.prose.sketching.legends import Surrounding, standard_names
from checker.prose.slips import is_off, words_near
from checker.prose.statements import Statements
from checker.readers.latex.formula.forms import is_plain_argument
from checker.readers.latex.formula.symbols import lone_symbol, read_symbol
from checker.readers.latex.layout.items import FENCE, ROUND, Items, Unread, lists_in, spell, split_at, text_at
from checker.readers.latex.layout.places import location_of
from checker.readers.latex.outline.relations import Relation
from checker.readers.latex.outline.units import Unit
from checker.results.sketch import Comparison, Sheet, parts_of

_SIGNS = {"=": "=", "\\le": "<=", "<": "<", "\\ge": ">=", ">": ">"}
_BEFORE, _AFTER = 1200, 300  # characters of the text that are near
_POSED = re.compile(
    r"\b(solve|find|satisf\w+|such that|so that|if|iff|when(ever)?|unless|condition|constraint|require\w*|want"
    r"|consider|suppose|assume|must|not|no|approximat\w+|true or false)\b[^.§]*$"
)
_WORKED_OUT = re.compile(
    r"\\int|\\sum_[^^]*\^|\\frac\{(d|\\mathrm\{d\}|\\partial)[^{}]*\}\{(d|\\mathrm\{d\}|\\partial)[^{}]*\}."
    r"|(\\?[A-Za-z]+'+|\\nabla(\^\{2\})? ?\\?[A-Za-z]+)\(\\?[a-z]+\)$|\([^()]*[A-Z][^()]*\)\^(\{-1\}|\{\\top\}|T)$"
)
_CALCULUS = re.compile(r"\\int|\\partial|\\lim|\\frac\{(d|\\mathrm\{d\})|'\(|\\nabla")


def sheet_of(
    relation: Relation, mention: Mention, unit: Unit, statements: Statements, guesses: Guesses
) -> Sheet | None:
    """None if it cannot be read even loosely, or may be false on purpose."""
    link, passage = relation.link, statements.passages[unit]
    if (
        link.unread
        or link.listing
        or link.relation.text not in _SIGNS
        or is_off(words_near(mention, passage), link.items)
    ):
        return None

    def distance(other: Mention) -> tuple[bool, int]:
        return other.offset > mention.offset and other.sentence != mention.sentence, abs(other.offset - mention.offset)

    def is_near(other: Mention) -> bool:
        return other.in_statement or -_BEFORE < other.offset - mention.offset < _AFTER

    def place(items: Items) -> Span | None:
        return location_of(items[0].where, statements.paper.project.sources) if items else None

    mentions = sorted(filter(is_near, passage.mentions), key=distance)
    words = passage.words[max(mention.offset - _BEFORE, 0) : mention.offset + _AFTER]
    custom = _custom(mentions, words, guesses)
    readings = []
    for is_greedy in (True, False):
        own = replace(custom, is_greedy=is_greedy, place=place)
        try:
            readings.append(
                Comparison(sketch_of(link.left, own), _SIGNS[link.relation.text], sketch_of(link.right, own))
            )
        except Unread:
            return None
    stated = (
        each
        for each in statements.of(unit)
        if is_near(each.mention)
        and each.kind != "aim"
        and not (each.relation and each.relation.chain == relation.chain)
        if each.mention.offset < mention.offset or each.mention.sentence == mention.sentence
        if each.kind != "claim" or not each.mention.in_statement
    )
    near = sorted(stated, key=lambda each: distance(each.mention))
    around = Surrounding(relation, mention, readings[0], mentions, near, replace(custom, is_greedy=True), guesses)
    if earlier := around.earlier_value:
        readings = [replace(each, left=earlier) for each in readings]
        around = replace(around, goal=readings[0])
    if len({each.name for each in parts_of(around.goal.left, around.goal.right) if each.op == "mean"}) > 1:
        return None  # samples have one measure
    is_chained = sum(each.chain == relation.chain for each in mention.relations) > 1
    is_posed = statements.role(relation) == "hypothesis" or bool(link.conditions and "if" in spell(mention.items))
    is_posed |= not is_chained and cue_of(mention) != "concludes" and bool(_POSED.search(mention.before))
    return Sheet(tuple(dict.fromkeys(readings)), around.legend(), not is_posed)


def is_calculation(relation: Relation, mention: Mention) -> bool:
    """An inline equation that gives the value of a derivative, an integral, a series or a formula in matrices."""
    link = relation.link
    if relation.kind != "inline" or link.unread or link.listing or link.relation.text != "=" or mention.in_statement:
        return False
    is_worked_out = _WORKED_OUT.match(spell(link.left)) and len(spell(link.right)) > 3 and not lone_symbol(link.right)
    return bool(is_worked_out and "\\infty" not in spell(link.right) and not _POSED.search(mention.before))


def _custom(mentions: Sequence[Mention], words: str, guesses: Guesses) -> Custom:
    """The first of the mentions is the formula itself."""
    called, operands, several = set(), set(), dict[str, set[str]]()
    for part in (part for each in mentions for part in lists_in(each.items)):
        for at in range(len(part)):
            if written := read_symbol(part, at):
                after = part[written.end] if written.end < len(part) else None
                if after and (after.text == ":" or (after.is_fence(ROUND) and is_plain_argument(after.inner))):
                    called.add(name_of(written))
                    letters = {spell(each) for each in split_at(after.inner, ",")} if after.args else set()
                    if len(letters) > 1 and letters <= {*"xyzrt", "\\theta"} and not written.symbol.index:
                        several.setdefault(written.symbol.key, letters)
                elif (
                    text_at(part, written.end) != FENCE
                    and (at or after or written.power)
                    and "'" not in written.symbol.key
                ):
                    operands.add(name_of(written))
    text = spell(mentions[0].items)
    variables = set(re.findall(r"(?<![a-z\\]{2})d\}? ?(\\[a-z]+|[a-z])(?![a-z])", text)) if "\\int" in text else set()
    has_matrices = guesses.notation.has_matrices or "vector" in words
    has_primes = bool(_CALCULUS.search(text) or re.search("derivat|differenti|analytic|taylor", words) or "''" in text)
    standard = standard_names(words, mentions, mentions[0], guesses)
    return Custom(
        called, operands, several, standard, has_primes, has_matrices, variables.pop() if len(variables) == 1 else ""
    )
