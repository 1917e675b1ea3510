"""Whether the samples show a step to be a slip.

A step may fail at every sample only because a fact or a reading was missed. So failing is no evidence alone: it takes
an edit after which the sides agree to six digits, which hardly happens by chance.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from typing import Literal

import numpy as np

from checker.premises.spot.edits import Edit, canonical, edits_of, signed_terms
from checker.premises.spot.letters import misplaced_letter
from checker.premises.spot.numerics import Divergent, Unknown, added, scalar, size_of
from checker.premises.spot.shapes import sizes_in
from checker.premises.spot.worlds import Exhausted, Fuel, World
from checker.results.repair import Diagnosis
from checker.results.sketch import Comparison, Legend, Sheet, Sketch, free_in, names_in, number, parts_of, symbol

Outcome = Literal["equal", "less", "greater", "apart", "divergent", "unknown"]
_FAILING = ("less", "greater", "apart", "divergent")
_FUEL = 60_000  # about a second
_SAMPLES, _WIDE_SAMPLES, _SEEDS = 5, 30, 100
_LEAST_PARTS = 12  # of an equation with no calculus in it: a shorter one is likelier one to be solved
_ARITHMETIC = ("number", "symbol", "+", "neg", "*", "/", "^", "call", "prime")


def slip_on(sheet: Sheet) -> Diagnosis | None:
    with np.errstate(all="ignore"), suppress(Exhausted):
        return misplaced_letter(sheet) or _misfit(sheet) or (_by_samples(sheet) if sheet.is_claimed else None)
    return None


def _found(note: str, part: Sketch) -> Diagnosis:
    return Diagnosis((), (note,), part.place)


def _misfit(sheet: Sheet) -> Diagnosis | None:
    """By the sizes that the text declares."""
    legend = sheet.legend
    every = [sizes_in(each, legend) for each in sheet.readings]
    if not all(each.clashes for each in every):
        return None
    whole, *shapes = every[0].clashes[0]
    letters = [[every[0].root(size) for size in each] for each in shapes]
    if not set(legend.tied).isdisjoint(size for each in letters for size in each):
        return None
    one, other = (" by ".join(size if size.isalnum() else "any" for size in each) for each in letters)
    what = f"{one} with {other}" if shapes[0] is not shapes[1] else f"{one} is not square"
    return _found(f"the shapes that the text gives do not fit in {whole.text}: {what}", whole)


def _by_samples(sheet: Sheet) -> Diagnosis | None:
    fuel, goal = Fuel(_FUEL), sheet.readings[0]
    if _defines(goal, sheet.legend) or not names_in(goal.left, goal.right).isdisjoint(sheet.legend.special):
        return None
    trials = [(each, worlds) for each in sheet.readings for worlds in _families(each, sheet.legend, fuel)]
    if goal.sign != "=":
        is_rounded = any("." in each.name for each in parts_of(goal.left, goal.right))
        is_closed = names_in(goal.left) == names_in(goal.right) and not is_rounded
        return (_reversed(trials) if is_closed else None) or _lacking_square(trials)
    outcomes = [[_outcome(each, world) for world in worlds] for each, worlds in trials]
    for (each, worlds), found in zip(trials, outcomes, strict=True):
        if "equal" in found:
            return _narrowed(each, worlds[found.index("equal")]) if len(trials) == 1 or found is outcomes[0] else None
    for (each, worlds), found in zip(trials, outcomes, strict=True):
        failing = [world for world, outcome in zip(worlds, found, strict=True) if outcome in _FAILING]
        if len(failing) > 1 and (edit := _mending(each, failing)):
            return _found(f"it fails at every sample, and holds at each if you {edit.advice}", edit.part)
    return None


def _families(goal: Comparison, legend: Legend, fuel: Fuel) -> Iterator[list[World]]:
    """Samples for each way to take the text: with its definitions or without, and with vectors or with numbers."""
    parts = list(parts_of(goal.left, goal.right))
    decays = any(each.op in ("integral", "sum") and number("oo") in parts_of(*each.args[2:]) for each in parts)
    count = _SAMPLES if goal.sign == "=" else _WIDE_SAMPLES
    for own in (legend, replace(legend, definitions={}, source=None))[: 1 + bool(legend.definitions)]:
        sketches = [goal.left, goal.right, *(each.value for each in own.definitions.values())]
        keys = {each.key for each in parts_of(*sketches) if each.op == "symbol"} & own.shapes.keys()
        sizes = sizes_in(goal, own) if keys else None
        for each in own.definitions.values() if sizes else ():
            assert sizes
            sizes.of(each.value)
        first = World(own, sizes, 0, fuel, decays, is_wide=goal.sign != "=")
        is_shaped = sizes is not None and _outcome(goal, first) != "unknown"
        for shaped in [sizes] * is_shaped + [None] * (
            not is_shaped or not keys.isdisjoint(own.guessed) or first.is_wide
        ):
            worlds = (World(own, shaped, seed, fuel, decays, first.is_wide) for seed in range(_SEEDS))
            admitted = islice(filter(None, (_admitted(each, goal) for each in worlds)), 3 * count)
            valued = (each for each in admitted if goal.sign != "=" or _outcome(goal, each) != "unknown")
            yield list(islice(valued, count))


def _admitted(world: World, goal: Comparison) -> World | None:
    """If it meets the text's inequalities. One symbol is moved so that it meets the equation that is rearranged."""
    if not all(_meets(each, goal, world) for each in world.legend.conditions):
        return None
    source = world.legend.source
    if source is None or _compared(source, world) == "equal":
        return world
    own = set(free_in(goal.left, goal.right))
    for x in (each for each in free_in(source.left, source.right) if each in own):
        if x.name not in world.legend.integers and x.key not in world.legend.definitions:
            with suppress(Unknown):
                return _solved(source, x, world)
    return None


def _meets(condition: Comparison, goal: Comparison, world: World) -> bool:
    """At each value of an index that it leaves free, and that the goal sums over."""
    sums = (each for each in parts_of(goal.left, goal.right) if each.op == "sum")
    whole = next((each for each in sums if each.args[1] in free_in(condition.left, condition.right)), None)
    worlds: Iterable[World] = [world]
    with suppress(Unknown):
        if whole and (count := size_of(world.value(whole.args[3], world.top))) < 100:
            worlds = (world.given(whole.args[1].key, scalar(at + 1.0)) for at in range(int(count)))
    return all(_compared(condition, each) != _violation(condition) for each in worlds)


def _violation(goal: Comparison) -> Outcome:
    return "greater" if goal.sign[0] == "<" else "less"


def _solved(equation: Comparison, x: Sketch, world: World) -> World:
    """By the secant method. Raises Unknown."""
    indices, start = [world.value(each, world.top) for each in x.args], world.value(x, world.top)
    history: list[tuple[complex, complex]] = []
    point = start.flat[0]
    for _ in range(14):
        moved = world.given(x.key, scalar(point), indices)
        gap = added(moved.value(equation.left, moved.top), -moved.value(equation.right, moved.top))
        if gap.size > 1 or start.size > 1 or not np.isfinite(gap).all():
            break
        if size_of(gap) < 1e-11 and history:
            return moved
        history.append((point, gap.flat[0]))
        (before, was), (last, now) = history[-2:] if history[1:] else ((0, 0), (point * 1.1, 0))
        point = last - now * (last - before) / (now - was) if now != was else last
    raise Unknown


def _outcome(goal: Comparison, world: World) -> Outcome:
    parts = list(parts_of(goal.left, goal.right))
    if any(each.op == "order" for each in parts) and not world.legend.source:
        return _expanded(goal, world)
    antiderivatives = {each.args[1] for each in parts if each.op == "integral" and not each.args[2:]}
    if len(antiderivatives) == 1:  # they are equal up to a constant
        x = antiderivatives.pop()
        left, right = (Sketch("derivative", (side, x), "of a side") for side in (goal.left, goal.right))
        goal = replace(goal, left=left, right=right)
        return _compared(goal, world) if goal.sign == "=" else "unknown"
    return "unknown" if antiderivatives else _compared(goal, world)


def _compared(goal: Comparison, world: World) -> Outcome:
    world.error = 0.0
    try:
        left, right = (world.value(each, world.top) for each in (goal.left, goal.right))
        gap = added(left, -right)
        terms = [it for side in (goal.left, goal.right) if side.op == "+" for it in side.args]
        scale = max(map(size_of, (left, right, *(world.value(each, world.top) for each in terms))))
    except Divergent:
        return "unknown" if number("oo") in (goal.left, goal.right) else "divergent"
    except Unknown:
        return "unknown"
    if not math.isfinite(scale) or not np.isfinite(gap).all():
        return "unknown"
    if size_of(gap) <= (1e-6 + 3 * world.error) * scale or (scale < 1e-11 and not (left.any() and right.any())):
        return "equal"
    if size_of(gap) < (1e-4 + 20 * world.error) * scale or (scale < 1e-6 and not (left.any() and right.any())):
        return "unknown"
    if gap.size > 1 or np.iscomplexobj(gap):
        return "apart"
    return "less" if gap.item() < 0 else "greater"


def _expanded(goal: Comparison, world: World) -> Outcome:
    """Whether the sides, without their orders, differ by no more than these can make up for."""
    orders = [each for each in parts_of(goal.left, goal.right) if each.op == "order"]
    if not world.legend.tending or any(each.op == "order" for each in (goal.left, goal.right)):
        return "unknown"
    (name, point), ratios = world.legend.tending, []
    try:
        end = world.value(point, world.top)
        for distance in (1 / 16, 1 / 32, 1 / 64):
            near = world.given(symbol(name).key, scalar(1 / distance) if np.isinf(end).any() else end + distance / 2)
            bare, full = (replace(near, order=each, _known={}) for each in (0.0, 1.0))
            left, right, wide_left, wide_right = (
                it.value(side, it.top) for it in (bare, full) for side in (goal.left, goal.right)
            )
            size = size_of(added(wide_left, -left)) + size_of(added(wide_right, -right))
            gap = max(size_of(added(left, -right)) - 1e-11 * size_of(left), 1e-9 * size)
            ratios.append(gap / size if 0 < size < math.inf else math.nan)
    except Unknown:
        return "unknown"
    growth, is_small = [after / before for before, after in pairwise(ratios)], all(it.name == "o" for it in orders)
    if ratios[-1] < 1e-8 or all(each < (0.8 if is_small else 1.2) for each in growth):
        return "equal"
    is_unseen = np.isinf(end).any() and any(
        each.op == "call" or (each.op == "symbol" and each.args) for each in parts_of(goal.left, goal.right)
    )
    return "apart" if not is_unseen and all(each > (0.95 if is_small else 1.7) for each in growth) else "unknown"


def _mending(goal: Comparison, worlds: Sequence[World]) -> Edit | None:
    legend, parts = worlds[0].legend, list(parts_of(goal.left, goal.right))
    is_short = len(parts) < _LEAST_PARTS and all(each.op in _ARITHMETIC for each in parts)
    if is_short and not (legend.source or (legend.definitions and any(each.op == "prime" for each in parts))):
        return None
    if len(parts) < _LEAST_PARTS + 2 and _is_differential_equation(parts):
        return None
    if not names_in(goal.left, goal.right) and all(each.op in _ARITHMETIC for each in parts):
        return None
    orders = [it for each in parts if each.op == "order" for it in parts_of(each)]
    for edit in (
        _rescalings(goal, legend) if orders and legend.source else edits_of(goal, legend, is_flat=not worlds[0].sizes)
    ):
        is_allowed = legend.source or not any(edit.part is each for each in orders)
        if (
            is_allowed
            and all(_outcome(edit.goal, each) == "equal" for each in worlds)
            and _says_something(edit, worlds[0])
        ):
            return edit
    return None


def _is_differential_equation(parts: Sequence[Sketch]) -> bool:
    """A function with no argument is differentiated, and stands there again, or beside another such."""
    called = [each.args[0] for each in parts if each.op == "call"]
    slopes = (each for each in parts if each.op in ("prime", "derivative") and each not in called)
    unknowns = {each.args[0] for each in slopes if each.args[0].op == "symbol"}
    return sum(each in unknowns for each in parts) > 1


def _rescalings(goal: Comparison, legend: Legend) -> Iterator[Edit]:
    """An O may swallow a constant, but no factor that grows."""
    *terms, last = goal.right.args if goal.right.op == "+" else (goal.right,)
    if legend.tending and last.op == "order" and legend.tending[1] == number("oo"):
        for factor in (
            each for each in goal.left.args if goal.left.op == "*" and names_in(each) == {legend.tending[0]}
        ):
            grows = factor.op == "symbol" or factor.name == "sqrt" or (factor.op == "^" and factor.args[1].op != "neg")
            scaled = Sketch("+", (*terms, replace(last, args=(Sketch("*", (factor, *last.args)),))))
            advice = f"multiply {last.text} by {factor.text} too"
            yield from [Edit(0, replace(goal, right=scaled), last, advice)] if grows else []


def _says_something(edit: Edit, world: World) -> bool:
    """An edit that makes the sides the same text, or repeats an earlier formula, undoes a use of some fact."""
    goal, legend = edit.goal, world.legend
    sides = {canonical(goal.left), canonical(goal.right)}
    if any(canonical(each.value) in sides for each in legend.definitions.values()):
        return False
    if legend.source and sides == {canonical(legend.source.left), canonical(legend.source.right)}:
        return False
    terms = Counter[tuple[int, Hashable]]()
    for side, sign in ((goal.left, 1), (goal.right, -1)):
        for term in (each for each in (side.args if side.op == "+" else [side]) if not _vanishes(each, world)):
            terms.update(signed_terms(term, sign))
    return any(terms[-sign, term] != count for (sign, term), count in terms.items())


def _vanishes(term: Sketch, world: World) -> bool:
    with suppress(Unknown):
        return size_of(world.value(term, world.top)) < 1e-14
    return False


def _defines(goal: Comparison, legend: Legend) -> bool:
    """Whether it gives a name a value, perhaps a new one."""
    head, *parameters = goal.left.args if goal.left.op == "call" else (goal.left,)
    is_name = all(each.op == "symbol" for each in (head, *parameters))
    is_law = bool(parameters) and head.key not in legend.definitions and head.name in names_in(goal.right)
    return is_name and not is_law and not (legend.source and not parameters)


def _narrowed(goal: Comparison, world: World) -> Diagnosis | None:
    """It holds here, but not at some values of what the text lets be any real number."""
    for x in (each for each in dict.fromkeys(free_in(goal.left, goal.right)) if each.name in world.legend.reals):
        if x.args or x.key in world.legend.definitions or x.name in world.legend.integers:
            continue
        outcomes = [_outcome(goal, world.given(x.key, scalar(value))) for value in (-0.6, -1.7, 1.7, 2.3)]
        if set(outcomes[:2]) <= set(_FAILING) and set(outcomes[2:]) == {"equal"}:
            return _found(f"it fails for negative {x.text}, but the text allows any real number", x)
    return None


def _reversed(trials: Sequence[tuple[Comparison, list[World]]]) -> Diagnosis | None:
    """The opposite inequality holds at every sample, of whatever sign and size."""
    for goal, worlds in trials:
        wrong = _violation(goal)
        right = "less" if wrong == "greater" else "greater"
        counts = Counter[str]()
        for world in worlds:
            counts[_outcome(goal, world)] += 1
            if counts[right] or counts["apart"]:
                return None
        if counts[wrong] < 5 or not names_in(goal.left):
            return None
    return _found("it fails at every sample, and the opposite inequality holds at each", trials[0][0].right)


def _is_tight(goal: Comparison, worlds: Sequence[World]) -> bool:
    """It holds at every sample, and with equality at some."""
    equal = 0
    for outcome in (_outcome(goal, each) for each in worlds):
        if outcome in (_violation(goal), "apart"):
            return False
        equal += outcome == "equal"
    return equal >= 4


def _lacking_square(trials: Sequence[tuple[Comparison, list[World]]]) -> Diagnosis | None:
    """It fails at some samples. With one more square on a norm, or one less, it fails at none and is tight."""
    goal, worlds = trials[0]
    edits = edits_of(goal, worlds[0].legend, is_flat=True) if worlds else []
    norms = [each for each in edits if (each.part.args[0] if each.part.op == "^" else each.part).name == "norm 2"]
    squares = [each for each in norms if each.advice.startswith(("square", "drop the power"))]
    if not squares or not all(any(_outcome(it, each) == _violation(it) for each in own) for it, own in trials):
        return None
    defined = [it for each, own in trials if each is goal for it in own if it.legend is worlds[0].legend]
    for edit in (each for each in squares if _is_tight(each.goal, defined) and _says_something(each, worlds[0])):
        return _found(f"it fails at some samples, and holds tightly at all if you {edit.advice}", edit.part)
    return None


def is_borne_out(sheet: Sheet) -> bool:
    """Whether an inequality about a smooth function is tight at real ones, so that it fails only for want of facts."""
    goal = sheet.readings[0]
    with np.errstate(all="ignore"), suppress(Exhausted):
        if goal.sign != "=" and sheet.legend.smoothness:
            return _is_tight(goal, next(_families(goal, sheet.legend, Fuel(_FUEL))))
    return False
