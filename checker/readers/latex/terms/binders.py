r"""Sums, products and extremes over sets, conditions and several variables, and the size of a set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from checker.proof.facts import is_vector
from checker.proof.texts import Written
from checker.readers.latex.formula.context import has
from checker.readers.latex.formula.extents import free_in
from checker.readers.latex.formula.forms import has_relation, has_sum, is_choice, mentions, symbols_in
from checker.readers.latex.formula.symbols import Symbol, lone_symbol
from checker.readers.latex.formula.tree import Node
from checker.readers.latex.layout.items import NORM, REMARK, ROW, Item, Items, Unread, after_scripts, spell, split_at
from checker.readers.latex.terms import sets, sums
from checker.readers.latex.terms.conditions import condition
from checker.readers.latex.terms.leaves import remember
from checker.readers.latex.terms.ranges import Range, range_of
from checker.readers.latex.terms.setting import Read, Setting
from checker.readers.latex.tex import vocabulary as known
from checker.terms import ONE, TRUE, IllSorted, all_of, constructions, sort_of
from checker.terms.operators import SET_BINDERS

_OPERATORS = {"\\sum": "Sum", "\\prod": "Product", "\\max": "Maximum", "\\min": "Minimum"}
_OPERATORS |= {"\\sup": "Sup", "\\inf": "Inf"}
_COUNTERS = ("i", "j", "k", "l", "m", "n", "N", "\\ell")
_ORDERS = ("<", "\\le")
_MOST_VARIABLES = 4


@dataclass(frozen=True)
class _Scope:
    """One variable: between two integers, or wherever its membership holds."""

    variable: Written
    limits: tuple[Written, ...] = ()
    membership: Written | None = None


def is_binder(tree: Node) -> bool:
    """Whether it starts with a sum, a product or an extreme that takes all the rest."""
    if tree.kind not in ("binder", "other") or not tree.items[1:]:
        return False
    if tree.kind == "binder":
        return tree.text in _OPERATORS or is_choice(tree.items)
    is_listed = tree.items[0].text in _OPERATORS and sets.builder(tree.items[1:]) is not None
    return is_listed or (is_choice(tree.items) and bool(tree.parts) and tree.parts[0].kind == "binder")


def binder(tree: Node, setting: Setting, read: Read) -> Written:
    """Raises Unread."""
    if tree.kind == "binder" and tree.text in _OPERATORS and (plain := sums.over_range(tree, setting, read)):
        return plain
    items, start = tree.items, 1 + (tree.items[0].text == "\\arg")
    op = _OPERATORS.get(items[0].text) or ("ArgMax" if "max" in spell(items[:start]) else "ArgMin")
    body: Items
    scripts, body = (
        {it.text: it for it in items[start : after_scripts(items, start)]},
        items[after_scripts(items, start) :],
    )
    if not body or scripts.keys() - {"_", "^"}:
        raise Unread("it has no range")
    if "_" in scripts:
        clauses = _clauses(scripts["_"].inner)
    elif (sides := sets.builder(body)) and not scripts and op not in ("Sum", "Product"):
        body, clauses = _as_listed(*sides)
    elif not scripts and op in ("Sum", "Product"):
        clauses = _clauses(_only_index(body, setting))
    else:
        raise Unread("it has no range")
    above = scripts["^"].inner if "^" in scripts else ()
    inside, scopes, conditions = scopes_of(op, clauses, above, body, setting)
    keys, term = [setting.lexicon.spellings[each.variable.term.name] for each in scopes], inside.parse(body)
    if scripts or op in ("Sum", "Product"):
        _check_extent(op, term, {own.stem for own in symbols_in(items) if own.key in keys}, items, setting)
    value = inside.number(term, inside) if op.startswith("Arg") else read(term, inside)
    if op not in ("Sum", "Product") and not any(each.variable.term in value.term.variables for each in scopes):
        raise Unread("its variable stands in it only by another name")
    if op.startswith("Arg") and (scopes[1:] or is_vector(scopes[0].variable.term) != (read is setting.vector)):
        raise Unread("it is another kind of point")
    return nested(op, value, scopes, conditions, items, setting)


def nested(
    op: str, body: Written, scopes: Sequence[_Scope], conditions: Sequence[Written], items: Items, setting: Setting
) -> Written:
    """One binder for each variable. The conditions select among the values of the innermost."""
    if conditions and scopes[1:] and op not in ("Sum", "Product", "exists", "forall"):
        raise Unread("its condition ties several variables together")
    for scope in reversed(scopes):
        held = scope.membership.term if scope.membership else TRUE
        selected = all_of(each.term for each in conditions) if conditions else None
        pieces = [body, scope.variable, *scope.limits, *filter(None, [scope.membership]), *conditions]
        try:
            limits = [each.term for each in scope.limits]
            term = constructions.over(op, [body.term], scope.variable.term, limits, held, selected)
            sort_of(term)
        except IllSorted as error:
            raise Unread(str(error)) from None
        body, conditions = setting.built(term, pieces, items if scope is scopes[0] else ()), ()
    return spelt(body, items, setting)


def spelt(made: Written, items: Items, setting: Setting) -> Written:
    """With its spelling kept, for the premise that it has a value."""
    if items and made.term.op in SET_BINDERS:
        remember(made.term, items, setting)
    return made


def _as_listed(head: Items, tail: Items) -> tuple[Items, list[Items]]:
    r"""The term and the clauses of `\{f(x) : x \in A\}` or `\{x \in A : f(x) > 0\}`."""
    if has_relation(head):
        return split_at(head, *known.RELATIONS)[0], [*_clauses(head), *_clauses(tail)]
    is_variable = lone_symbol(head) and spell(split_at(tail, "\\in")[0]) != spell(head)
    return head, [head, *_clauses(tail)] if is_variable else _clauses(tail)


def _only_index(body: Items, setting: Setting) -> Items:
    r"""The i of `\sum a_i`."""
    slots = {spell(slot): slot for own in symbols_in(body) for slot in own.slots if lone_symbol(slot)}
    free = [slot for key, slot in slots.items() if key not in setting.bound and key in free_in(body)]
    if len(free) != 1:
        raise Unread("cannot tell what it runs over")
    return free[0]


def _clauses(below: Items) -> list[Items]:
    r"""`i, j \in A, i \ne j` as `i \in A`, `j \in A` and `i \ne j`."""
    below = below[0].inner if len(below) == 1 and below[0].text == "\\substack" else below
    marked = [Item(":", it.where) if it.text == REMARK and it.word.strip() in ("s.t.", "and") else it for it in below]
    found: list[Items] = []
    for part in filter(None, split_at(marked, ROW, ":", ";")):
        if any(item.text == "\\dots" for item in part):
            found.append(part)
            continue
        names: list[Items] = []
        for clause in split_at(part, ","):
            first, *rest = split_at(clause, *known.RELATIONS)
            if not rest and not lone_symbol(clause):
                raise Unread(f"cannot read {spell(part)} as a range")
            if rest and names and found and _is_open_bound(found[-1]):  # 1 \le i, j \le n
                low = found.pop()
                found += [[*low[:-1], *name, *clause[len(first) :]] for name in (low[-1:], *names, first)]
            elif rest and found and _is_open_bound(found[-1]) and clause[len(first)].text in _ORDERS:
                low = found.pop()
                found += [[*low[:-1], *name, *clause[len(first) :]] for name in (low[-1:], first)]
            elif rest:
                found += [[*name, *clause[len(first) :]] for name in (*names, first)]
            names = [] if rest else [*names, clause]
        if names and found and _is_open_bound(found[-1]):
            raise Unread(f"cannot read {spell(part)} as a range")
        found += names
    return found


def _is_open_bound(clause: Items) -> bool:
    return len(clause) == 3 and clause[1].text in _ORDERS and not mentions(clause[:1])


def scopes_of(
    op: str, clauses: Sequence[Items], above: Items, body: Items, setting: Setting
) -> tuple[Setting, list[_Scope], list[Written]]:
    """The setting under the variables, each of them, and what else they must meet."""
    scopes: list[_Scope] = []
    keys: set[str] = set()
    rest: list[Items] = []
    whole = [*body, *(it for each in clauses if has_relation(each) for it in (Item(",", body[0].where), *each))]
    own = lone_symbol(clauses[0]) if clauses[1:] and op not in ("Sum", "Product") else None
    if own and own.key not in _COUNTERS and own.key in mentions(clauses[1]) and "\\in" not in spell(clauses[1]):
        clauses = [[*clauses[0], Item(":", body[0].where), *clauses[1]], *clauses[2:]]  # all x that meet a condition
    for clause in clauses:
        if any(item.text == ":" for item in clause):
            setting, scope = _scope(op, clause, above, whole, setting)
            scopes.append(scope)
            keys.add(spell(split_at(clause, ":")[0]))
            continue
        ranges, remaining = _ranges_in(op, clause, above, keys, body, setting)
        rest += remaining
        for each in ranges:
            setting, scope = _scope(op, each, above, whole, setting)
            scopes.append(scope)
            keys.add(setting.lexicon.spellings[scope.variable.term.name])
    if not 0 < len(scopes) <= _MOST_VARIABLES:
        raise Unread("cannot tell what it runs over")
    return setting, scopes, [condition(each, setting) for each in rest]


def _ranges_in(
    op: str, clause: Items, above: Items, keys: set[str], body: Items, setting: Setting
) -> tuple[list[Items], list[Items]]:
    """A range for each variable that the clause brings in, and the clause itself if it says more."""
    sides = split_at(clause, *known.RELATIONS)
    signs = [item for item in clause if item.text in known.RELATIONS]
    texts = [each.text for each in signs]

    def is_new(side: Items) -> bool:
        return (own := lone_symbol(side)) is not None and own.key not in keys

    if not signs:
        return [_usual_range(op, clause, setting)], []
    if texts == ["\\in"] and is_new(sides[0]):
        return [clause], []
    if texts == ["="] and is_new(sides[0]) and (above or "\\dots" in spell(clause)):
        return [clause], []
    if above:
        return [], [clause]
    if len(signs) > 1 and set(texts) <= set(_ORDERS) and all(map(is_new, sides[1:-1])):
        return [[*sides[at], signs[at], *sides[at + 1], signs[-1], *sides[-1]] for at in range(len(signs) - 1)], []
    if keys:
        return [], [clause]
    names = _subjects(op, sides, body, setting)
    is_real = op not in ("Sum", "Product") and not any(_is_counter(each, body, setting) for each in names)
    is_whole = texts[0] in (">", "\\ge") and not mentions(sides[1])
    if len(names) == 1 and ((is_real and texts[0] in (">", "\\ge")) or is_whole or not lone_symbol(sides[0])):
        return [[*names[0], Item(":", clause[0].where), *clause]], []
    return [_usual_range(op, each, setting) for each in names], [clause]


def _subjects(op: str, sides: Sequence[Items], body: Items, setting: Setting) -> list[Items]:
    r"""The variables of `j \ne i`, `s > 0` or `\|w\| \le R`."""
    left, right = sides[len(sides) == 3], sides[-1]
    if not lone_symbol(left):
        norm = left[0].inner if left and left[0].args and after_scripts(left, 1) == len(left) else ()
        if not lone_symbol(norm) or not left[0].is_fence("\\lvert \\rvert", "\\lVert \\rVert"):
            raise Unread("cannot tell what it runs over")
        return [norm]
    one, other = spell(left), spell(right)
    is_pair = lone_symbol(right) and other in mentions(body) and other not in setting.bound and len(sides) == 2
    if one in setting.bound:
        if not is_pair:
            raise Unread("cannot tell what it runs over")
        return [right]
    if is_pair and one + other in ("ij", "jk", "kl", "k\\ell", "xy", "uv", "st"):
        setting.guess(f"both {one} and {other} vary in {one}, {other}", "")
        return [left, right]
    return [left]


def _is_counter(name: Items, body: Items, setting: Setting) -> bool:
    """The name alone is only a guess."""
    own, context = lone_symbol(name), setting.context
    if own is None or has(context.declared.integers, own):
        return own is not None
    if own.key not in _COUNTERS or any(own.key in mentions((*it.index, *it.upper)) for it in symbols_in(body)):
        return own.key in _COUNTERS
    if not context.is_number(own):
        setting.guess(f"{own.key} is an integer", f"integer {own.key}", "unstated")
    return not context.is_number(own)


def _usual_range(op: str, name: Items, setting: Setting) -> Items:
    """Of a letter that is written without one."""
    own, context = lone_symbol(name), setting.context
    if own is None or own.index:
        raise Unread(f"cannot read {spell(name)} as a range")
    for key, written in reversed(context.declared.ranges):
        if key == own.key:
            return written
    is_finite = op in ("Sum", "Product", "exists") or own.key in _COUNTERS
    written = context.clues.range_of(own, is_finite=is_finite, is_shaped=context.is_shaped(own))
    setting.guess(f"{spell(written)} wherever it has no range", f"range {spell(written)}")
    return written


def _scope(op: str, written: Items, above: Items, body: Items, setting: Setting) -> tuple[Setting, _Scope]:
    """Of `i = 1` with a limit above, a range of integers, `x \\in A`, `a < x < b`, or `x : CONDITION`."""
    if counted := _counted(op, written, above, body, setting):
        sums.check_limits(counted, setting)
        inside, index = setting.binding(counted.symbol, counted.items, "int", "index")
        return inside, _Scope(index, (counted.low, counted.high))
    name, *stated = split_at(written, ":")
    sides = split_at(name, *known.RELATIONS)
    name, where = sides[len(sides) == 3], sides[1] if len(sides) == 2 else ()
    if not (own := lone_symbol(name)) or own.index or own.upper or above:
        raise Unread(f"cannot read {spell(written)} as a range")
    if op in ("Sum", "Product") and not (where and (sets.is_abstract(where) or where[0].is_fence("\\{ \\}"))):
        raise Unread("it may have infinitely many terms")
    sort, is_told = _sort_of(own, where, stated[0] if stated else written, body, setting)
    sets.check_element(own, body, setting, vector=sort == "vector", is_told=is_told)
    inside, variable = setting.binding(own, name, sort, "element")
    if sets.named_set(where):
        inside = replace(inside, elements=inside.elements | {own.key})
    if where and spell(written[len(name) : len(name) + 1]) == "\\in":
        return inside, _Scope(variable, (), sets.membership(name, where, inside, condition))
    return inside, _Scope(variable, (), condition(stated[0] if stated else written, inside))


def _counted(op: str, written: Items, above: Items, body: Items, setting: Setting) -> Range | None:
    outside = replace(setting, is_averaged=False)
    if above and len(sides := split_at(written, "=")) == 2 and (own := lone_symbol(sides[0])):
        return Range(own, sides[0], outside.read(sides[1]), outside.read(above))
    try:
        with setting.found.attempt():
            found = range_of(written, outside)
            if not (op in ("Sum", "Product") or found.is_whole or _is_counter(found.items, body, setting)):
                key = found.symbol.key
                is_index = any(key in mentions((*each.index, *each.upper)) for each in symbols_in(body))
                if setting.context.is_number(found.symbol) or not is_index or spell(written[:2]) != "1\\le":
                    raise Unread("it may run over real numbers")
                setting.guess(f"{key} is an integer", f"integer {key}", "unstated")
            return found
    except Unread:
        return None


def _sort_of(own: Symbol, where: Items, clause: Items, body: Items, setting: Setting) -> tuple[str, bool]:
    """And whether the range leaves no doubt of it."""
    context = setting.context
    if where:
        sort = sets.sort_in(where, setting)
        is_named = bool(sets.named_set(where))
        is_told = (sets.is_space(where) and "\\times" not in spell(where)) or (is_named and sort != "real")
        if context.is_shaped(own) and sort != "vector" and not sets.is_space(where):
            return "vector", False
        if sort == "vector" and context.clues.sort(own) == "matrix" and not context.is_vector(own):
            raise Unread(f"{own.key} may be a matrix")
        return sort, is_told
    if has(context.declared.integers, own):
        return "int", True
    if context.is_shaped(own) or any(item.is_fence(NORM) and spell(item.inner) == own.key for item in clause):
        is_told = context.clues.sort(own) == "vector" and any(map(context.is_vector, symbols_in(body)))
        return "vector", is_told
    is_index = any(own.key in mentions(each.index) for each in symbols_in(body))
    if not context.is_number(own) and own.key in _COUNTERS:
        setting.guess(f"{own.key} is an integer", f"integer {own.key}", "unstated")
        return "int", True
    if not context.is_number(own) and (is_index or spell(clause) not in (f"{own.key}>0", f"{own.key}\\ge0")):
        if context.clues.sort(own) == "complex":
            raise Unread(f"{own.key} may be complex")
        setting.guess(f"{own.key} runs over real numbers", f"real {own.key}")
    return "real", True


def _check_extent(op: str, body: Node, stems: set[str], items: Items, setting: Setting) -> None:
    sums.refuse_unclear_extent(body, stems, op)
    if has_sum(body.items) and op != "Sum":
        setting.guess(f"{spell(items)} is one quantity", "")


def size(items: Items, whole: Items, setting: Setting) -> Written:
    """The number of elements of a set."""
    for own in sets.sets_in(items):
        if not has(setting.context.declared.sets, own):
            setting.guess(f"{own.key} is a set", f"set {own.key}")
    if (sides := sets.builder(items)) and (has_relation(sides[0]) or lone_symbol(sides[0])):
        inside, scopes, conditions = scopes_of("Sum", [*_clauses(sides[0]), *_clauses(sides[1])], (), sides[1], setting)
        return nested("Sum", inside.written(ONE), scopes, conditions, whole, setting)
    _, _, variable, held = sets.any_element(items, setting, condition)
    return spelt(setting.written(constructions.about_set("card", variable.term, held.term), whole), whole, setting)


def quantified(op: str, below: Items, body: Items, read: sets.Condition, items: Items, setting: Setting) -> Written:
    """An event about some or all of finitely many elements."""
    inside, scopes, conditions = scopes_of("Sum", _clauses(below), (), body, setting)
    if op == "exists":
        return nested(op, read(body, inside), scopes, conditions, items, setting)
    failing = nested("exists", inside.made("not", read(body, inside)), scopes, conditions, (), setting)
    return setting.made("not", failing, items=items)
