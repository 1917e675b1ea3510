"""Lines, each with the directives in force at it, to a tree of suppositions, cases and inductions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from checker.proof.facts import Fact
from checker.proof.texts import Written
from checker.proof.tree import Cases, Goal, Induction, Line, Suppose
from checker.readers.latex.directives.verbs import Directive
from checker.readers.latex.layout.items import Unread, spell, split_at
from checker.readers.latex.outline.units import InForce
from checker.readers.latex.terms.conditions import all_of
from checker.readers.latex.translate.scopes import Scopes
from checker.terms import TRUE, is_random, negated


@dataclass(frozen=True)
class Frame:
    """One directive that opens a block. Two that suppose the same facts open the same one."""

    facts: tuple[Fact, ...] = ()
    block: Directive | None = None  # unless it only supposes
    in_force: InForce = field(default=(), compare=False)


Placed = tuple[tuple[Frame, ...], Line | None]  # with None, the block is there though nothing in it is a formula


def frames_of(directives: InForce, scopes: Scopes) -> tuple[Frame, ...]:
    supposed, frames = scopes.at(directives).supposed, []
    for at, directive in enumerate(directives):
        facts = tuple(goal.fact for goal in supposed.get(directive, ()))
        if directive.verb in ("case", "otherwise", "induction", "step", "contradiction"):
            frames.append(Frame(facts, directive, directives[: at + 1]))
        elif facts:
            frames.append(Frame(facts))
    return tuple(frames)


def nested(placed: Sequence[Placed], goal: Goal | None, scopes: Scopes) -> tuple[Line, ...]:
    """`goal` is the statement's conclusion, which cases, inductions and contradictions are about."""
    lines: list[Line] = []
    cases: dict[Frame, tuple[Line, ...]] = {}
    where = 0
    for frame, group in groupby(placed, lambda each: each[0][0] if each[0] else None):
        inner = [(frames[1:], line) for frames, line in group]
        if frame is None:
            lines += [line for _, line in inner if line]
        elif frame.block is None:
            lines.append(Suppose(frame.facts, nested(inner, goal, scopes)))
        elif frame.block.verb in ("case", "otherwise"):  # all of them are one split, which stands at the last
            cases[frame], where = (*cases.get(frame, ()), *nested(inner, goal, scopes)), len(lines)
        else:
            with scopes.reading(frame.block):
                lines.append(_block(frame, inner, goal, scopes))
    if cases:
        lines.insert(where, _cases(cases, goal, scopes))
    return tuple(lines)


def _block(frame: Frame, inner: Sequence[Placed], goal: Goal | None, scopes: Scopes) -> Line:
    directive = frame.block
    assert directive
    if goal is None or not goal.fact.is_plain:
        raise Unread(f"`{directive.verb}` needs a conclusion in symbols, with no range, O() or `exists` in it")
    if directive.verb == "contradiction":
        if is_random(goal.fact.body):
            raise Unread("the conclusion is random, so that it fails does not mean that it fails at every outcome")
        return Suppose((Fact(negated(goal.fact.body)),), nested(inner, None, scopes), is_absurd=True)
    sides = split_at(directive.items, "\\ge")
    steps = [frames[0].block for frames, _ in inner if frames and frames[0].block and frames[0].block.verb == "step"]
    if len(sides) != 2 or not steps or directive.verb != "induction":
        raise Unread("write `induction n \\ge 1` before the base, and `step n` or `step n + 1` before the step")
    declared = scopes.at(frame.in_force).declared
    (counter,), name = scopes.variables(sides[:1], directive, declared), spell(sides[0])
    if spell(steps[0].items) not in ("", name, name + "+1"):
        raise Unread(f"its step must be `step {name}` or `step {name} + 1`")
    is_step = [bool(frames) and frames[0].block is steps[0] for frames, _ in inner]
    base = nested([each for each, flag in zip(inner, is_step, strict=True) if not flag], goal, scopes)
    is_forward = spell(steps[0].items) == name + "+1"
    step = [(frames[1:], line) for (frames, line), flag in zip(inner, is_step, strict=True) if flag]
    start = scopes.in_directive(directive, declared).read(sides[1]).term
    lines = nested(step, None if is_forward else goal, scopes)
    return Induction(goal, counter, start, base, lines, directive.location, is_forward=is_forward)


def _cases(branches: dict[Frame, tuple[Line, ...]], goal: Goal | None, scopes: Scopes) -> Cases:
    """With no conclusion in symbols, they still have to cover everything."""
    conditions: list[Written] = []
    directives = [frame.block for frame in branches if frame.block]
    for frame, directive in zip(branches, directives, strict=True):
        scope = scopes.at(frame.in_force)
        setting, goals = scopes.in_directive(directive, scope.declared), scope.supposed.get(directive, ())
        with scopes.reading(directive):
            if directive.verb == "otherwise" and (directive is not directives[-1] or not conditions):
                raise Unread("`otherwise` comes after all the cases")
            if directive.verb == "case" and (not goals or not all(each.fact.is_plain for each in goals)):
                raise Unread("a case is a comparison, with no range")
        conditions += [all_of([each.written for each in goals], setting)] if goals else []
    goal = goal or Goal(Fact(TRUE), setting.written(TRUE))
    return Cases(goal, tuple(conditions), tuple(branches.values()), directives[0].location)
