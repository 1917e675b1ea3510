"""A certificate to the few moves that carry its idea. Signs, ring steps and having a value are folded away."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from checker.advice.tidying import tidied
from checker.kernel.certificate import Line, read_steps
from checker.kernel.matrices.rules import RULES as STRUCTURE_RULES
from checker.kernel.meaning import core, negation
from checker.kernel.rules import Theorem, derive
from checker.kernel.verdict import Evidence
from checker.results.argument import Method, Move, Part
from checker.search.scalar.functions import TRANSCENDENTAL
from checker.terms import ZERO, Sequent, Term, conjuncts, make, substitute, variable
from checker.terms.prefix import from_prefix

SHORT = 14  # moves
_DEPTHS = (99, 7, 5, 4, 3, 2, 1)
_SMALL = 6  # the size of a term whose sign needs no comment
_OBVIOUS = re.compile(r"division|.*_(positive|nonnegative|nonzero|cases)")
_MINOR = re.compile(r".*_(increasing|monotone|antitone|zero|one|of_.*|as_exp|negated)")
_BOOKKEEPING = ("value", "parts", "detach", "square", "count", "empty", "single", "split", "shift", "reverse")
_ORDERS = ("<", "<=")


def outline(sequent: Sequent, lines: object) -> tuple[Move, ...]:
    """The moves of a proof that the kernel accepts. The deepest are folded until it is short."""
    steps = derive(lines)
    for depth in _DEPTHS:
        moves = _needed(_Outliner(steps, sequent).proof(depth), set())
        if sum(move.length for move in moves) <= SHORT:
            break
    return moves


def outline_of_facts(sequent: Sequent, evidence: Evidence) -> tuple[Move, ...]:
    """The same for a step with sums, expectations or vectors: a move for each fact that its proof sets down."""
    moves: list[Move] = []
    facts = evidence["rules"].get("facts", [])
    for fact in (fact for fact in facts if fact["rule"] not in _BOOKKEEPING):
        formula = tidied(STRUCTURE_RULES[fact["rule"]]([from_prefix(text) for text in fact["terms"]])[1])
        if all(move.formula is not formula for move in moves):
            moves.append(Move(len(moves) + 1, "law", formula, _laws_in({"facts": [fact]})))
    laws = _laws_in({**evidence["rules"], "facts": [fact for fact in facts if fact["rule"] in _BOOKKEEPING]})
    return *moves, Move(len(moves) + 1, "algebra", sequent.goal, laws, tuple(move.number for move in moves))


def _laws_in(evidence: Evidence) -> tuple[str, ...]:
    laws = []
    for fact in evidence.get("facts", []):
        if fact["rule"] not in ("value", "parts", "detach", "have", "general"):
            laws.append(fact["rule"])
        laws += [law for premise in fact["premises"] for law in _laws_in(premise)]
    axioms = [line.detail for line in read_steps(evidence.get("proof", [])) if line.rule == "axiom"]
    return tuple(dict.fromkeys([*laws, *(name for name in axioms if not _OBVIOUS.fullmatch(name))]))


def _needed(moves: Sequence[Move], used: set[int]) -> tuple[Move, ...]:
    """The last move, and those that lead to it or that `used` names."""
    kept = []
    for move in reversed(moves):
        if move is moves[-1] or move.number in used:
            used.update(move.uses)
            parts = [replace(part, moves=_needed(part.moves, used)) for part in reversed(move.parts)]
            kept.append(replace(move, parts=tuple(reversed(parts))))
    return tuple(reversed(kept))


@dataclass(frozen=True)
class _Support:
    """What a formula rests on: moves that are written out, and laws that are not."""

    uses: tuple[int, ...] = ()
    laws: tuple[str, ...] = ()


def _joined(supports: Iterable[_Support]) -> _Support:
    supports = list(supports)
    laws = dict.fromkeys(law for each in supports for law in each.laws)
    return _Support(tuple(sorted({use for each in supports for use in each.uses})), tuple(laws))


@dataclass(frozen=True, eq=False)
class _Scope:
    """A lemma is proved in general and then applied, so its steps are read with the values put in."""

    values: Mapping[Term, Term] = field(default_factory=dict)
    settled: Mapping[Term, _Support] = field(default_factory=dict)

    def read(self, term: Term) -> Term:
        return substitute(term, self.values)


class _Outliner:
    def __init__(self, steps: Mapping[str, tuple[Line, Theorem]], sequent: Sequent) -> None:
        self._steps, self._goal = steps, sequent.goal
        self._names = {each.name for each in sequent.variables}
        self._largest = 2 * sequent.goal.size + 30  # a formula that has swollen past this explains nothing
        self._moves: list[Move] = []
        self._numbers = count(1)
        self._done: dict[tuple[str, _Scope], _Support] = {}

    def proof(self, depth: int) -> tuple[Move, ...]:
        *_, last = self._steps
        goal = core(self._goal)
        root, wanted = self._steps[last][0], {goal, *conjuncts(goal)}
        # The other premises of the last step show that the goal has a value.
        main = [label for label in root.premises if root.rule == "logic" and self._conclusion(label) in wanted]
        self._conclude(goal, main or [last], _Scope(), depth)
        return tuple(self._moves)

    def _conclusion(self, label: str) -> Term:
        return self._steps[label][1].conclusion

    def _conclude(self, formula: Term, labels: Iterable[str], scope: _Scope, depth: int) -> None:
        """Makes sure that the moves end in this formula."""
        support = _joined(self._walk(label, scope, depth) for label in labels)
        last = self._moves[-1] if self._moves else None
        if not last or support.uses != (last.number,) or last.formula is not tidied(formula):
            self._write("algebra", formula, support)

    def _write(
        self, method: Method, formula: Term, support: _Support, terms: Iterable[Term] = (), parts: Iterable[Part] = ()
    ) -> _Support:
        number, formula = next(self._numbers), tidied(formula)
        terms, parts = tuple(map(tidied, terms)), tuple(parts)
        self._moves.append(Move(number, method, formula, support.laws, support.uses, terms, parts))
        return _Support((number,))

    def _part(self, assumption: Term | None, label: str, scope: _Scope, depth: int) -> Part:
        outer, self._moves = self._moves, []
        self._conclude(scope.read(self._conclusion(label)), [label], scope, depth)
        inner, self._moves = self._moves, outer
        return Part(assumption and tidied(assumption), tuple(inner))

    def _walk(self, label: str, scope: _Scope, depth: int) -> _Support:
        if (label, scope) not in self._done:
            self._done[label, scope] = self._visit(label, scope, depth)
        return self._done[label, scope]

    def _visit(self, label: str, scope: _Scope, depth: int) -> _Support:
        line, formula = self._steps[label][0], scope.read(self._conclusion(label))

        def beneath(depth: int, labels: Iterable[str] = line.premises) -> _Support:
            return _joined(self._walk(each, scope, depth) for each in labels)

        def written(method: Method, *terms: Term, law: tuple[str, ...] = ()) -> _Support:
            return self._write(method, formula, _joined([_Support(laws=law), beneath(depth - 1)]), terms)

        if line.rule == "assume":
            return scope.settled.get(formula, _Support())
        if line.rule == "axiom":
            return _Support(laws=() if _OBVIOUS.fullmatch(line.detail) else (line.detail,))
        if line.rule not in ("mean_value", "induction"):
            if _is_plain_sign(formula):
                support = self._folded(line, scope)
                return replace(support, laws=tuple(law for law in support.laws if not _MINOR.fullmatch(law)))
            if formula.op == "==" and line.rule != "cases":
                return self._folded(line, scope)
        if depth <= 0:
            return self._folded(line, scope)
        if line.rule not in ("apply", "mean_value", "induction", "cases") and tidied(formula).size > self._largest:
            return beneath(depth)
        match line.rule:
            case "apply" if (general := self._steps[line.premises[0]][0]).rule == "axiom":
                return beneath(depth) if _OBVIOUS.fullmatch(general.detail) else written("law")
            case "apply":
                return self._applied(line, scope, depth)
            case "cases":
                return self._cases(line, formula, scope, depth)
            case "mean_value" | "induction":
                return self._along(line, formula, scope, depth)
            case "rewrite" if shape := _telling_shape(scope.read(self._conclusion(line.premises[0])), formula):
                return written("sign", shape)
            case "enclosure" if line.detail.count(".") > 1 or not tidied(formula).variables:
                return self._write("intervals", formula, beneath(0))
            case "enclosure" if _is_transcendental(tidied(formula)):
                return _joined([beneath(depth), _Support(laws=("enclosure",))])
        return beneath(depth)

    def _folded(self, line: Line, scope: _Scope) -> _Support:
        if line.rule == "apply":
            return self._applied(line, scope, 0)
        own = _Support(laws=(line.rule,) if line.rule in ("mean_value", "induction") else ())
        return _joined([*(self._walk(each, scope, 0) for each in line.premises), own])

    def _applied(self, line: Line, scope: _Scope, depth: int) -> _Support:
        general, *rest = line.premises
        settled = {scope.read(self._conclusion(each)): self._walk(each, scope, depth) for each in rest}
        values = {name: scope.read(value) for name, value in zip(line.terms[::2], line.terms[1::2], strict=True)}
        inner = _Scope({**scope.values, **values}, {**scope.settled, **settled})
        found = self._walk(general, inner, depth)
        return found if found.uses else _joined([found, *settled.values()])

    def _cases(self, line: Line, formula: Term, scope: _Scope, depth: int) -> _Support:
        source, *branches = line.premises
        cases = [scope.read(each) for each in self._conclusion(source).args]
        if len(cases) == 2 and cases[0] is formula and cases[1] is negation(formula):
            # By contradiction, which is how a monotone function is taken off both sides.
            opposite = self._conclusion(source).args[1]
            support = self._apart_from(opposite, branches[1], scope, depth - 1)
            return self._write("law", formula, support) if tidied(formula).size <= self._largest else support
        support = self._walk(source, scope, depth - 1)
        parts = [self._part(case, each, scope, depth - 1) for case, each in zip(cases, branches, strict=True)]
        return self._write("cases", formula, support, parts=parts)

    def _apart_from(self, hypothesis: Term, label: str, scope: _Scope, depth: int) -> _Support:
        """What follows from a false hypothesis is not true, so it is never written out."""
        supports, waiting, seen = [], [label], set()
        while waiting:
            line, theorem = self._steps[each := waiting.pop()]
            if each in seen:
                continue
            seen.add(each)
            if hypothesis not in theorem.hypotheses:
                supports.append(self._walk(each, scope, depth))
            elif line.rule in ("cases", "mean_value", "induction"):
                supports.append(self._folded(line, _Scope(scope.values)))
            elif line.rule == "apply":
                supports.append(self._walk(line.premises[0], _Scope(), 0))
                waiting += line.premises[:0:-1]
            else:
                waiting += line.premises[::-1]
        return _joined(supports)

    def _along(self, line: Line, formula: Term, scope: _Scope, depth: int) -> _Support:
        """Both rules bind a variable, which gets a name of its own."""
        subject, bound, *ends = line.terms
        names = "tsuvw" if line.rule == "mean_value" else "kjil"
        name = next(each for primes in count() for it in names if (each := it + "'" * primes) not in self._names)
        self._names.add(name)
        fresh = variable(name, integer=bound.op == "int")
        inner = _Scope({**scope.values, bound: fresh})
        ends, first, second = [scope.read(each) for each in ends], *line.premises
        if line.rule == "induction":
            base, step = (
                self._part(None, first, inner, depth - 1),
                self._part(inner.read(subject), second, inner, depth - 1),
            )
            self._names.remove(name)
            return self._write("induction", formula, _Support(), [fresh, *ends], [base, step])
        slope = self._steps[second][0]  # its other premises show that there is a derivative
        sign = slope.premises[-1] if slope.rule == "logic" and slope.premises else second
        inside = self._part(make("chain", make("<", ends[0], fresh), make("<", fresh, ends[1])), sign, inner, depth - 1)
        self._names.remove(name)
        return self._write("derivative", formula, _Support(), [inner.read(subject), fresh, *ends], [inside])


def _is_plain_sign(formula: Term) -> bool:
    if formula.op in ("and", "or"):
        return formula.op == "or" and any(map(_is_plain_sign, formula.args))
    smaller, larger = sorted(tidied(formula).args, key=lambda side: side.size)
    is_small = smaller.op == "num" and larger.size <= _SMALL and not _is_transcendental(larger)
    return formula.op == "!=" or smaller is larger or is_small


def _is_transcendental(term: Term) -> bool:
    return term.size > 3 and (term.op in TRANSCENDENTAL or any(map(_is_transcendental, term.args)))


def _telling_shape(before: Term, after: Term) -> Term | None:
    """The product, quotient or sum whose sign is plain, if the step has just put a gap into that form."""
    if after.op not in _ORDERS or after.args[0] is not ZERO:
        return None
    shape, gap = tidied(before.args[1]), tidied(after.args[1])
    scaled = shape.op in ("*", "/") and any(arg.op == "num" for arg in shape.args)
    telling = shape.op in ("*", "/", "**", "+") and not scaled and shape is not gap
    return shape if telling and gap.size > _SMALL and shape.size <= 2 * gap.size else None
