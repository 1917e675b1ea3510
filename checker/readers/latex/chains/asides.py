"""What a row says beside its claims. A condition is used only if the whole phrase that gives it is understood."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from checker.readers.latex.chains.clauses import Clause, Row, doubt, is_tag
from checker.readers.latex.formula.forms import has_relation, mentions
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import BARS, ROUND, TAG, Item, Items, split_at
from checker.readers.latex.tex import vocabulary as known

_OPENING = r"(?:for|if(?! and only)|when|whenever|provided|assuming|as long as)\b"
_CONDITION = re.compile(rf"\W*{_OPENING}", re.IGNORECASE)
_WHOLE = re.compile(
    rf"[ (\[,]*{_OPENING}(?: that|(?P<all> all| any| every| each))?(?P<kind> real(?: numbers?)?| integers?)?"
    r" (?P<formulas>\$(?: (?:,|(?:, )?and|with|such that) \$)*)[ .,:;()\]]*"
)
_REASON = re.compile(r"\s*\(|\W*(by|since|because|as|using|from)\b", re.IGNORECASE)
_QUALIFIER = re.compile(r"\W*(where|with|on|in|at|such|s\.t|subject)\b", re.IGNORECASE)
_AWAITS = re.compile(r"\b(since|because|as|using|by|from|where|with|on|in|at|that|to|and|s\.t\.?)[\s:]*$")
_CHANGES = re.compile(r"\bmod(ulo)?\b|\b(not|never|false that)(?=\W*$)(?!.*\$)")
_CONSEQUENCE = re.compile(r"\b(?:so|then|hence|thus|we)\b")
_EXPLANATION = re.compile(rf"{_CONSEQUENCE.pattern}|\b(?:since|because|by|using|(?<!long )as(?! long))\b")


@dataclass(frozen=True, eq=False)
class Condition:
    """A range that is part of a claim, as in "for all x > 0"."""

    items: tuple[Item, ...]
    is_universal: bool = False  # it takes x anew
    is_integer: bool = False


@dataclass
class Asides:
    references: list[str]
    labels: list[str]
    conditions: list[Condition] = field(default_factory=list)


@dataclass
class _Phrase:
    after: int  # so many claims of the row
    words: str = ""  # with a $ for each formula
    formulas: list[Items] = field(default_factory=list)

    @property
    def said(self) -> str:
        """Without the explanation that may follow."""
        return _EXPLANATION.split(self.words.lower())[0]


def conditions_in(words: str, formulas: Sequence[Items]) -> list[Condition]:
    """Those of "for all $ and $", with a formula for each $. There are none if any other word is in it."""
    whole = _WHOLE.fullmatch(" ".join(re.findall(r"[a-z]+|\S", words.lower())))
    if not whole or len(formulas) < words.count("$"):
        return []
    found: list[Condition] = []
    for joint, formula in zip(whole["formulas"].split("$")[:-1], formulas, strict=False):
        if joint == " , " and formula:
            found[-1] = replace(found[-1], items=(*found[-1].items, Item(",", formula[0].where), *formula))
        elif found:
            found.append(Condition(tuple(formula)))
        else:
            found.append(Condition(tuple(formula), bool(whole["all"]), "integer" in (whole["kind"] or "")))
    return found


def sort(row: Row) -> tuple[list[Clause], list[Asides], list[Items]]:
    """The claims of a row, the asides of each, and its other formulas. A row with no claim has one set of asides."""
    claims, phrases = _parted(row)
    references = [name for part in row.parts if isinstance(part, Item) for name in part.references]
    asides = [Asides(list(references), row.labels) for _ in range(len(claims) or 1)]
    places = sorted({0} | {phrase.after for phrase in phrases if _CONDITION.match(phrase.words)})
    leads = any(phrase.after == 0 for phrase in phrases if _CONDITION.match(phrase.words))
    # Either one condition leads all the claims, or each claim is followed by its own.
    is_placed = len(claims) <= 1 or (places == [0] if leads else places[-1] == len(claims))
    for phrase in phrases:
        found = conditions_in(phrase.said, phrase.formulas) if is_placed else []
        start = places[max(places.index(phrase.after) - 1, 0)] if found else 0
        for each in asides[start : phrase.after or None]:
            each.conditions += found
        if claims and (word := _CHANGES.search(phrase.said)):
            claim = claims[max(phrase.after - 1, 0)]
            claim.items.append(doubt(claim.items[-1], f"the word '{word[0]}' beside it is not understood"))
    used = {item for each in asides for condition in each.conditions for item in condition.items}
    used |= {item for claim in claims for item in claim.items}
    formulas = (each for part in row.parts for each in (part.args if isinstance(part, Item) else [part.items]))
    return claims, asides, [each for each in formulas if each and each[0] not in used]


def _parted(row: Row) -> tuple[list[Clause], list[_Phrase]]:
    """The claims, and the phrases between them."""
    claims: list[Clause] = []
    phrases: list[_Phrase] = []
    phrase: _Phrase | None = None
    for before, part, following in zip([None, *row.parts], row.parts, [*row.parts[1:], None], strict=False):
        if isinstance(part, Item):
            own = phrase if phrase and not _starts_phrase(phrase, part) else _Phrase(len(claims))
            if own is not phrase:
                phrases.append(own)
            own.words, own.formulas = f"{own.words} {part.word}", [*own.formulas, *part.args]
            phrase = phrase if part.text == TAG else own
            continue
        first, has_own = part.items[0], isinstance(following, Item) and bool(_CONDITION.match(following.word))
        if phrase and _belongs(phrase, part, bool(claims), has_own, is_last=part is row.clauses[-1]):
            phrase.words += ", $" if phrase.words.rstrip().endswith("$") else " $"
            phrase.formulas.append(part.items)
        elif not claims or part.has_relation:
            is_bare = bool(claims) and not part.lead and not has_own and not is_range(claims[0].items)
            if not (is_bare and is_range(part.items) and mentions(part.items) & mentions(claims[0].items)):
                claims.append(part)
            if phrase:
                phrase.words, phrase = re.sub(r"\band\W*$", "", phrase.words), None
        elif before is claims[-1] and not (
            part.lead or is_tag(part) or (first.is_fence(ROUND) and has_relation(first.inner))
        ):
            reason = "what follows the comma is a second value; write a step for each"
            reason = reason if claims[-1].is_closed else "what follows the gap is a factor; add \\cdot"
            claims[-1].items.append(doubt(first, f"cannot tell whether {reason}"))
    return claims, phrases


def _starts_phrase(before: _Phrase, words: Item) -> bool:
    is_quantifier = words.word.strip().startswith("for all") and bool(conditions_in(before.words, before.formulas))
    return words.text == TAG or is_quantifier or before.words.endswith(")") or words.word.lstrip().startswith("(")


def _belongs(phrase: _Phrase, clause: Clause, has_claims: bool, has_own: bool, *, is_last: bool) -> bool:
    """Whether a formula is a part of the phrase before it, and not a claim."""
    if not has_claims and clause.items[0].text in known.RELATIONS | known.OPERATORS - {"-"}:
        return False
    if not _CONDITION.match(phrase.words) or phrase.said != phrase.words.lower():
        is_reason = _REASON.match(clause.lead) or _QUALIFIER.match(clause.lead)
        if is_reason and clause.has_relation:
            is_awaited = bool(_AWAITS.search(phrase.words.lower()))
            return (is_awaited or not clause.is_detached) if has_claims else (is_awaited and not is_last)
        return has_claims and bool(clause.lead) and not clause.has_relation
    if not has_claims and is_last and clause.has_relation:
        return not phrase.formulas and phrase.words.rstrip()[-1] not in ",:"
    if not phrase.formulas or not clause.has_relation or not has_relation(phrase.formulas[-1]):
        return True
    return is_range(clause.items) and not has_own


def _is_simple(side: Items) -> bool:
    return bool(lone_symbol(side[0].inner if len(side) == 1 and side[0].is_fence(BARS) else side))


def is_range(items: Items) -> bool:
    r"""`x > 0`, `1 \le i \le n`, `|x| \le \pi/2` or `x \in A`."""
    sides = split_at(items, *known.RELATIONS)
    varying = [side for side in sides if not side or mentions(side) - {"\\pi"}]
    is_bounded = 0 < len(varying) < len(sides) and all(map(_is_simple, varying))
    is_counted = len(sides) == 2 and _is_simple(sides[0]) and {",", "\\dots"} <= {item.text for item in sides[1]}
    return is_bounded or is_counted or any(item.text == "\\in" for item in items)
