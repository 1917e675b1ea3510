"""Displays to chains: which rows continue which, and what is a reason or a side condition."""

import re
from dataclasses import dataclass, field

from checker.readers.latex import vocabulary as known
from checker.readers.latex.clauses import CONDITION, Clause, Row, doubt, is_tag, read_row
from checker.readers.latex.items import NUMBER, ROUND, ROW, Item, Items, split_at
from checker.readers.latex.symbols import lone_symbol

_REASON = re.compile(r"\s*\(|\W*(by|since|because|as|using|from)\b", re.IGNORECASE)
_QUALIFIER = re.compile(r"\W*(where|with|on|in|at|such|s\.t|subject)\b", re.IGNORECASE)
_RESTRICTION = re.compile(r"\b(large|small|enough|even|odd|prime|otherwise|probability|w\.\s?h?\.?p|a\.e)\b")
_EXPLANATION = re.compile(r"\b(?:so|since|because|by|then|hence|thus|we|as(?! long))\b")
_MODULAR = ("\\pmod", "\\mod")
IN_LOGIC = "the other parts of the implication or alternative that it stands in"
BESIDE = "the condition beside it"


@dataclass(frozen=True, eq=False)
class Link:
    relation: Item
    left: tuple[Item, ...]  # empty if the chain continues an earlier display
    right: tuple[Item, ...]
    references: tuple[str, ...]
    labels: tuple[str, ...]
    conditions: tuple[tuple[Item, ...], ...]  # written beside it, after "for" or "if"
    cautions: tuple[str, ...]  # why it may not be meant for all values
    unread: str | None


Chain = tuple[Link, ...]


@dataclass
class _Asides:
    """What a row holds beside its chains."""

    references: list[str]
    labels: list[str]
    conditions: list[tuple[Item, ...]] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)


@dataclass
class _Thread:
    """A chain as it grows, row by row."""

    clause: Clause
    rows: list[tuple[int, _Asides]]  # each row's asides, with the number of items at its end
    may_continue: bool = False


def chains_of(items: Items, *, is_multline: bool = False) -> list[Chain]:
    threads: list[_Thread] = []
    main: _Thread | None = None
    has_columns = is_logical = False
    waiting: list[str] = []  # references of rows with nothing else in them justify what follows
    for written in split_at(items, ROW):
        row = read_row(written, has_columns=has_columns)
        is_logical |= row.is_logical
        asides, claims = _sort(row)
        if not claims:
            waiting += asides.references
            if main:
                main.rows.append(
                    (len(main.clause.items), _Asides([], asides.labels, asides.conditions, asides.cautions))
                )
            continue
        asides.references += waiting
        waiting, started = [], []
        for clause in claims:
            joint = _joint(main.clause, clause, is_multline) if main and clause is claims[0] else None
            if main and joint is not None:
                thread, old = main, main.clause
                old.items += [*joint, *_without_repeat(old.items[-1], clause.items)]
                old.is_closed, old.is_aligned = clause.is_closed, old.is_aligned or clause.is_aligned
            else:
                thread = _Thread(clause, [], may_continue=not threads)
                threads.append(thread)
            thread.rows.append((len(thread.clause.items), asides))
            started.append((clause.is_aligned, thread))
        aligned = [thread for is_aligned, thread in started if is_aligned]
        has_columns = len(aligned) > 1
        main = aligned[0] if aligned and not row.is_logical else started[-1][1]
    brackets = any(_has_angle_brackets(thread.clause.items) for thread in threads)
    return [chain for thread in threads if (chain := _links(thread, is_logical, brackets))]


def _sort(row: Row) -> tuple[_Asides, list[Clause]]:
    asides = _Asides([name for remark in row.remarks for name in remark.references], row.labels)
    for remark in row.remarks:
        if CONDITION.match(remark.word):
            asides.conditions += remark.args[: _EXPLANATION.split(remark.word)[0].count("$")]
        asides.cautions += [BESIDE] * bool(_RESTRICTION.search(remark.word))
    claims: list[Clause] = []
    for clause in row.clauses:
        first = clause.items[0]
        is_continuation = not claims and (first.text in known.RELATIONS or first.text in known.OPERATORS - {"-"})
        if is_continuation or (not claims and not CONDITION.match(clause.lead)):
            claims.append(clause)
        elif CONDITION.match(clause.lead) and not (not claims and clause is row.clauses[-1] and len(row.clauses) > 1):
            asides.conditions += [tuple(clause.items)] * clause.has_relation
        elif not clause.has_relation:
            if len(clause.items) == 1 and first.is_fence(ROUND) and any(i.text in known.RELATIONS for i in first.inner):
                asides.cautions.append(BESIDE)
            elif (
                claims
                and not (clause.lead or claims[-1].is_closed or is_tag(clause))
                and claims[-1] is _before(row, clause)
            ):
                claims[-1].items.append(
                    doubt(first, "cannot tell whether what follows the gap is a factor; add \\cdot")
                )
            elif claims and not clause.lead and not is_tag(clause):
                asides.cautions.append(BESIDE)  # x = 1, 2
        elif _REASON.match(clause.lead) or _QUALIFIER.match(clause.lead):
            asides.cautions += [BESIDE] * bool(_QUALIFIER.match(clause.lead))
        elif claims and _is_range(clause.items) and not _is_range(claims[0].items) and not clause.lead:
            asides.cautions.append(BESIDE)
        else:
            claims.append(clause)
    return asides, claims


def _before(row: Row, clause: Clause) -> Clause:
    return row.clauses[next(at for at, each in enumerate(row.clauses) if each is clause) - 1]


def _is_range(items: Items) -> bool:
    r"""`x > 0`, `1 \le i \le n` or `x \in A`."""
    sides = split_at(items, *known.RELATIONS)
    if any(item.text == "\\in" for item in items):
        return True
    is_short = all(lone_symbol(side) or (len(side) <= 2 and side and side[-1].text == NUMBER) for side in sides)
    return is_short and any(map(lone_symbol, sides)) and any(side[-1].text == NUMBER for side in sides)


def _joint(above: Clause, clause: Clause, is_multline: bool) -> list[Item] | None:
    """What joins a row's first clause to the chain above, or None if it starts a chain of its own."""
    first = clause.items[0]
    unclear = [doubt(first, "cannot tell whether this row continues the one above; add an operator, or a comma above")]
    if first.text in known.RELATIONS or (first.text in known.OPERATORS and first.text != "-"):
        return []
    if above.is_closed or clause.lead:
        return None if clause.has_relation or first.text != "-" else unclear
    if above.items[-1].text in known.RELATIONS or above.items[-1].text in known.OPERATORS:
        return []
    hangs = is_multline or (clause.is_indented and (above.is_aligned or clause.is_wide or not above.has_relation))
    if first.text == "-":
        if hangs or not clause.has_relation:
            return []
        return None if clause.is_aligned and above.has_relation else unclear
    if not clause.has_relation:
        return (
            None if is_tag(clause) and first.text != "\\dots" and len(clause.items) == 1 else [] if hangs else unclear
        )
    return unclear if hangs or (not above.has_relation and not clause.is_aligned) else None


def _without_repeat(last: Item, items: list[Item]) -> list[Item]:
    """Some authors end a row with a sign and begin the next with it again."""
    if last.text != items[0].text or not (last.text in known.RELATIONS or last.text in known.OPERATORS):
        return items
    if last.text == "-":
        return [doubt(last, "a minus on both sides of a line break is ambiguous: one sign or two; drop one"), *items]
    return items[1:]


def _has_angle_brackets(items: Items) -> bool:
    """Whether < and > are used as brackets, which leaves a relation with nothing on one side."""
    texts = ["", *(item.text for item in items), ""]
    return any(
        (text == ">" and after in ("", "^", "_", "+", *known.RELATIONS))
        or (text == "<" and before in (*known.OPERATORS, *known.RELATIONS))
        for before, text, after in zip(texts, texts[1:], texts[2:], strict=False)
    )


def _links(thread: _Thread, is_logical: bool, has_brackets: bool) -> Chain:
    items = thread.clause.items
    signs = [at for at, item in enumerate(items) if item.text in known.RELATIONS]
    sides = [tuple(side) for side in split_at(items, *known.RELATIONS)]
    unread = None
    if has_brackets:
        unread = "< and > seem to be brackets here; write \\langle and \\rangle"
    elif any(item.text in _MODULAR for item in items):
        unread = "congruences are not read"
    elif len(signs) > 1 and any(item.text in ("\\wedge", "\\vee") for item in items):
        unread = "\\wedge and \\vee are ambiguous here: 'and' and 'or', or a minimum and a maximum; add brackets"
    own: list[list[_Asides]] = [[] for _ in signs]
    number = 0
    for end, asides in thread.rows if signs else ():
        first = number
        while number < len(signs) and signs[number] < end:
            number += 1
        for each in range(first, number) if first < number else [max(number - 1, 0)]:
            is_last = each >= number - 1
            own[each].append(asides if is_last else _Asides(asides.references, [], asides.conditions, asides.cautions))
    cautions = [caution for _, asides in thread.rows for caution in asides.cautions] + [IN_LOGIC] * is_logical
    conditioned = [asides for _, asides in thread.rows if asides.conditions]
    is_shared = len(conditioned) == 1 and conditioned[0] is thread.rows[-1][1]
    links = []
    for number, sign in enumerate(signs):
        conditions = [each for asides in (conditioned if is_shared else own[number]) for each in asides.conditions]
        has_left = sides[number] or (number == 0 and thread.may_continue)
        links.append(
            Link(
                items[sign],
                sides[number],
                sides[number + 1],
                (*items[sign].references, *(name for asides in own[number] for name in asides.references)),
                tuple(label for asides in own[number] for label in asides.labels),
                tuple(conditions),
                tuple(dict.fromkeys(cautions + [BESIDE] * bool(conditioned and not conditions))),
                unread or (None if has_left else "the relation has no left side"),
            )
        )
    return tuple(links)
