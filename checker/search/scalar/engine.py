"""Best-first search of a tree of goals and moves.

A move is a proof with holes. The search always takes the step that looks cheapest: the cost of the moves
that led to it, plus how much more complex its goals are than the first one. So a run of moves that keep
simplifying goes deep at once, and speculation waits. The credit for looking simple wears off as a goal uses up
steps, and a goal that has used many is tested on more points, since it may be false.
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

from checker.search.scalar.complexity import complexity, difficulty
from checker.search.scalar.context import Context
from checker.search.scalar.proof import DeadEnd, Goal, Proof
from checker.terms import Term

Move = tuple[float, Callable[[], Proof]]  # a cost, and how to build the proof; building may raise DeadEnd
Tactic = Callable[[Context, Term], Iterable[Move]]


class Option(NamedTuple):
    cost: float
    tactic: Tactic
    # The tactic only restates the goal, so its result counts as little harder, however long it looks.
    restates: bool = False
    keeps_form: bool = False  # what it leaves of a goal as the author wrote it is still in that form
    # The tactic loses nothing, and whatever else works should still work after it. Once made, other moves wait.
    commits: bool = False


Plan = Callable[[Context, Term, bool], Iterable[Option]]

_COST_OF_A_MOVE = 0.3
_COST_OF_A_RESTATEMENT = 0.05
_MOST_FOR_A_RESTATEMENT = 0.3
_WAIT_FOR_A_COMMITMENT = 1.2
_WAIT_IF_DOUBTED = 20
_PATIENCE = 150  # steps under a goal, after which half of its credit is gone
_DOUBTED_AFTER = 60  # steps
_TOLERANCE = 0.2  # of a priority that has worsened since it was queued


@dataclass(eq=False)
class _Node:
    goal: Goal
    priority: float  # lower is sooner
    as_written: bool
    origin: _Attempt | None = None  # the first move that led here
    committed: _Attempt | None = None
    steps: int = 0  # taken on this goal and those under it
    doubted: bool = False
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

    @property
    def restates(self) -> bool:
        return self.ceiling < math.inf


def _delay(node: _Node) -> float:
    """What has been learnt against working on a goal since it was given its priority."""
    delay = _WAIT_FOR_A_COMMITMENT * bool(node.committed)
    while node.origin:
        parent = node.origin.node
        delay += max(0.0, parent.priority - node.priority) * node.steps / (node.steps + _PATIENCE)
        delay += _WAIT_IF_DOUBTED * node.doubted
        delay += _WAIT_FOR_A_COMMITMENT * (parent.committed not in (None, node.origin))
        node = parent
    return delay


def _only_restated(node: _Node) -> bool:
    return not node.origin or (node.origin.restates and _only_restated(node.origin.node))


def _commit(attempt: _Attempt) -> None:
    """Also for the goals that this one merely restates, or they would do the same work again."""
    attempt.node.committed = attempt
    origin = attempt.node.origin
    if origin and origin.restates and len(origin.proof.holes) == 1 and not origin.node.committed:
        _commit(origin)


class Engine:
    def __init__(self, plan: Plan, root: Goal) -> None:
        self._plan = plan
        self._nodes: dict[Goal, _Node] = {}
        self._queue: list[tuple[float, int, float, _Node, Callable[[], None]]] = []
        self._dormant: dict[_Node, list[Callable[[], None]]] = {}  # of goals that no move waits for now
        self._order = count()
        self._root = self._nodes[root] = _Node(root, 0, as_written=True)
        self._later(0, self._root, partial(self._open, self._root))

    def run(self, steps: float, pause: float) -> Proof | None:
        """Search on for this many steps, or until the clock reads `pause`. Raises OutOfTime."""
        while self._queue and steps > 0 and time.process_time() < pause and not self._root.proof:
            self._root.goal.context.search.seconds_left()
            queued, _, priority, node, action = heapq.heappop(self._queue)
            if not self._wanted(node, set()):
                self._dormant.setdefault(node, []).append(action)
            elif priority + _delay(node) > queued + _TOLERANCE:
                self._later(priority, node, action)
            else:
                steps -= 1
                action()
                self._count_step(node)
        return self._root.proof

    def filling(self, goal: Goal) -> Proof:
        proof = self._nodes[goal].proof
        assert proof
        return proof

    def restatements(self) -> list[Goal]:
        """The open goals that the first has been reduced to with nothing lost."""
        return [node.goal for node in self._nodes.values() if self._wanted(node, set()) and _only_restated(node)]

    def _later(self, priority: float, node: _Node, action: Callable[[], None]) -> None:
        heapq.heappush(self._queue, (priority + _delay(node), next(self._order), priority, node, action))

    def _count_step(self, node: _Node) -> None:
        while node.origin:
            node.steps += 1
            if node.steps == _DOUBTED_AFTER and not node.proof and not _only_restated(node):
                node.doubted = node.goal.context.disproves(node.goal.formula)
            node = node.origin.node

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
            if option.commits and not node.committed:
                attempt.priority -= priority - node.priority
                _commit(attempt)
                self._advance(attempt)
                return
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
        if not goal.context.sampled:  # then the goal may be out of reach, however simple it looks
            hardest = max(hardest, difficulty(*attempt.node.goal))
        priority = attempt.priority + hardest
        if goal not in self._nodes:
            node = self._nodes[goal] = _Node(goal, priority, attempt.as_written, attempt)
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
