"""Best-first search of a tree of goals and moves.

A move is a proof with holes. The search always takes the step that looks cheapest: the cost of the moves
that led to it, plus how much more complex its goals are than the first one. So a run of moves that keep
simplifying goes deep at once, and speculation waits.
"""

from __future__ import annotations

import heapq
import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import NamedTuple

from checker.search.prove.complexity import complexity, difficulty
from checker.search.prove.context import Context
from checker.search.prove.proof import DeadEnd, Goal, Proof
from checker.terms import Term

Move = tuple[float, Callable[[], Proof]]  # a cost, and how to build the proof; building may raise DeadEnd
Tactic = Callable[[Context, Term], Iterable[Move]]


class Option(NamedTuple):
    cost: float
    tactic: Tactic
    # The tactic only restates the goal, so its result counts as little harder, however long it looks.
    restates: bool = False
    keeps_form: bool = False  # what it leaves of a goal as the author wrote it is still in that form


Plan = Callable[[Context, Term, bool], Iterable[Option]]

_COST_OF_A_MOVE = 0.3
_COST_OF_A_RESTATEMENT = 0.05
_MOST_FOR_A_RESTATEMENT = 0.3


@dataclass(eq=False)
class _Node:
    goal: Goal
    priority: float
    as_written: bool
    proof: Proof | None = None
    waiting: list[_Attempt] = field(default_factory=list)


@dataclass(eq=False)
class _Attempt:
    node: _Node
    proof: Proof
    priority: float
    ceiling: float  # on the difficulty that its goals count as
    as_written: bool
    filled: int = 0


class Engine:
    def __init__(self, plan: Plan, root: Goal) -> None:
        self._plan = plan
        self._nodes: dict[Goal, _Node] = {}
        self._queue: list[tuple[float, int, _Node, Callable[[], None]]] = []
        self._dormant: dict[_Node, list[Callable[[], None]]] = {}  # of goals that no move waits for now
        self._order = count()
        self._root = self._nodes[root] = _Node(root, 0, as_written=True)
        self._later(0, self._root, partial(self._open, self._root))

    def run(self, steps: float, pause: float) -> Proof | None:
        """Search on for this many steps, or until the clock reads `pause`. Raises OutOfTime."""
        while self._queue and steps > 0 and time.monotonic() < pause and not self._root.proof:
            self._root.goal.context.search.seconds_left()
            _, _, node, action = heapq.heappop(self._queue)
            if self._wanted(node, set()):
                steps -= 1
                action()
            elif not node.proof:
                self._dormant.setdefault(node, []).append(action)
        return self._root.proof

    def filling(self, goal: Goal) -> Proof:
        proof = self._nodes[goal].proof
        assert proof
        return proof

    def closest_open_goal(self) -> Goal:
        """The simplest goal that, with the others of its move, would finish the proof."""
        return min((node for node in self._nodes.values() if self._wanted(node, set())), key=lambda n: n.priority).goal

    def _later(self, priority: float, node: _Node, action: Callable[[], None]) -> None:
        heapq.heappush(self._queue, (priority, next(self._order), node, action))

    def _wanted(self, node: _Node, seen: set[_Node]) -> bool:
        if node.proof or node in seen:
            return False
        seen.add(node)
        return node is self._root or any(self._wanted(attempt.node, seen) for attempt in node.waiting)

    def _open(self, node: _Node) -> None:
        context, formula = node.goal
        if proof := context.show(formula):
            self._close(node, proof)
            return
        for option in self._plan(context, formula, node.as_written):
            self._later(node.priority + option.cost, node, partial(self._propose, node, option))

    def _propose(self, node: _Node, option: Option) -> None:
        try:
            for cost, build in option.tactic(*node.goal):
                priority = node.priority + option.cost + cost
                self._later(priority, node, partial(self._build, node, build, priority, option))
        except DeadEnd:
            return

    def _build(self, node: _Node, build: Callable[[], Proof], priority: float, option: Option) -> None:
        try:
            proof = build()
        except DeadEnd:
            return
        assert proof.conclusion is node.goal.formula, build
        if node.goal not in proof.holes:
            own, restates = difficulty(*node.goal), option.restates
            base = priority + (_COST_OF_A_RESTATEMENT if restates else _COST_OF_A_MOVE) - own
            attempt = _Attempt(
                node,
                proof,
                base,
                own + _MOST_FOR_A_RESTATEMENT if restates else math.inf,
                node.as_written and option.keeps_form,
            )
            # Weighing the new goals takes their normal forms, so a move that makes the goal longer waits.
            growth = max((complexity(each.formula) for each in proof.holes), default=0) - complexity(node.goal.formula)
            self._later(priority + (0 if restates else min(0.5, growth / 4)), node, partial(self._advance, attempt))

    def _advance(self, attempt: _Attempt) -> None:
        """Turn to the first hole that is not filled."""
        holes = attempt.proof.holes
        while attempt.filled < len(holes) and (node := self._nodes.get(holes[attempt.filled])) and node.proof:
            attempt.filled += 1
        if attempt.filled == len(holes):
            self._close(attempt.node, attempt.proof)
            return
        goal = holes[attempt.filled]
        hardest = min(attempt.ceiling, max(difficulty(*each) for each in holes[attempt.filled :]))
        priority = attempt.priority + hardest
        if goal not in self._nodes:
            node = self._nodes[goal] = _Node(goal, priority, attempt.as_written)
            self._later(priority - 1, node, partial(self._open, node))
        node = self._nodes[goal]
        node.waiting.append(attempt)
        for action in self._dormant.pop(node, ()):
            self._later(priority, node, action)

    def _close(self, node: _Node, proof: Proof) -> None:
        if not node.proof:
            node.proof = proof
            for attempt in node.waiting:
                if not attempt.node.proof:
                    self._advance(attempt)
