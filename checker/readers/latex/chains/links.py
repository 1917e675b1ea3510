"""Displays to chains: which rows continue which, and what is a reason or a side condition."""

from dataclasses import dataclass, replace

from checker.readers.latex.chains.asides import Asides, Condition, sort
from checker.readers.latex.chains.clauses import Clause, doubt, is_tag, read_row
from checker.readers.latex.formula.extents import refusal
from checker.readers.latex.formula.symbols import is_letter
from checker.readers.latex.layout.items import BLOCK, GROUP, ROUND, ROW, Item, Items, split_at
from checker.readers.latex.tex import vocabulary as known

_MODULAR = ("\\pmod", "\\mod", "\\pod")


@dataclass(frozen=True, eq=False)
class Link:
    relation: Item
    left: tuple[Item, ...]  # empty if the chain continues an earlier display
    right: tuple[Item, ...]
    references: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    conditions: tuple[Condition, ...] = ()  # written beside it, after "for" or "if"
    unread: str | None = None
    listing: tuple[Item, ...] = ()  # in place of the sides, for a formula such as `a, b > 0`

    @property
    def items(self) -> tuple[Item, ...]:
        return self.listing or (*self.left, self.relation, *self.right)


Chain = tuple[Link, ...]


@dataclass
class _Thread:
    """A chain as it grows, row by row."""

    clause: Clause
    rows: list[tuple[int, Asides]]  # each row's asides, with the number of items at its end
    may_continue: bool = False


def chains_of(items: Items, *, is_multline: bool = False) -> tuple[list[Chain], list[Items]]:
    """The chains, and the formulas that stand beside them."""
    others: list[Items] = []
    threads: list[_Thread] = []
    main: _Thread | None = None
    has_columns = False
    waiting: list[str] = []  # references of rows with nothing else in them justify what follows
    for written in split_at(items, ROW):
        row = read_row(written, has_columns=has_columns)
        claims, asides, beside = sort(row)
        others += beside if claims or main else [*beside, *(each.items for each in asides[0].conditions)]
        if not claims:
            waiting += asides[0].references
            if main:
                main.rows.append((len(main.clause.items), replace(asides[0], references=[])))
            continue
        started: list[tuple[bool, _Thread]] = []
        for clause, own in zip(claims, asides, strict=True):
            own.references += waiting
            if started and not started[-1][1].clause.has_relation and clause.lead.strip() in ("", "and"):
                clause.items.insert(
                    0, doubt(clause.items[0], "a list before a relation is not read; write a step for each")
                )
            joint = _joint(main.clause, clause, is_multline) if main and clause is claims[0] else None
            if main and joint is not None:
                thread, old = main, main.clause
                old.items += [*joint, *_without_repeat(old.items[-1], clause.items)]
                old.is_closed, old.is_aligned = clause.is_closed, old.is_aligned or clause.is_aligned
            else:
                thread = _Thread(clause, [], may_continue=not threads)
                threads.append(thread)
            thread.rows.append((len(thread.clause.items), own))
            started.append((clause.is_aligned, thread))
        waiting = []
        aligned = [thread for is_aligned, thread in started if is_aligned]
        has_columns = len(aligned) > 1
        main = aligned[0] if aligned and not row.is_logical else started[-1][1]
    brackets = any(_has_angle_brackets(thread.clause.items) for thread in threads)
    return [chain for thread in threads if (chain := _links(thread, brackets) or _hidden(thread.clause))], others


def _hidden(clause: Clause) -> Chain:
    """What has no relation that is read may still make a claim, which must not go unmentioned."""
    for item in clause.items:
        is_wrapper = item.text in (BLOCK, GROUP, "\\operatorname", *known.FONTS)
        is_wrapper |= item.is_fence(ROUND) and all(each is item or each.text[0] == "\\" for each in clause.items)
        if is_wrapper and any(each.text in known.COMPARISONS for each in item.inner):
            reason = "a relation inside brackets, a font or a table is not read; write it in `aligned` or `gathered`"
        elif (item.text[0] == "\\" or not item.text.isascii()) and not (
            item.text in known.KNOWN or is_letter(item.text)
        ):
            reason = str(refusal(item))
        else:
            continue
        return (Link(item, (), (), unread=reason),)
    return ()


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


def _links(thread: _Thread, has_brackets: bool) -> Chain:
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
    own: list[list[Asides]] = [[] for _ in signs]
    number = 0
    for end, asides in thread.rows if signs else ():
        first = number
        while number < len(signs) and signs[number] < end:
            number += 1
        for each in range(first, number) if first < number else [max(number - 1, 0)]:
            is_last = each >= number - 1
            own[each].append(asides if is_last else replace(asides, labels=[]))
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
                unread or (None if has_left else "the relation has no left side"),
            )
        )
    return tuple(links)
