"""The parts of a goal that have text of their own, and what an edit to that text does to a step."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from checker.model.document import Step
from checker.model.repair import Kind
from checker.model.source import Source, Span
from checker.terms import Path, Sequent, Term, positions, replace_at, substitute, subterms, variable

# An edit is a template in these, since the text of a definition stands for another term at each use.
OLD, FIRST, SECOND = (variable(f"#{name}") for name in ("old", "first", "second"))


@dataclass(frozen=True, eq=False)
class Site:
    span: Span
    path: Path  # of its first occurrence
    term: Term
    above: tuple[Term, ...]  # the terms that hold it, from the goal down
    sign: Span | None
    parts: tuple[Span, ...]  # of its arguments, if all are written within it
    bracketed: bool
    scope: frozenset[Term] | None  # in a definition, the variables that it is seen to name; None in the step itself

    @property
    def own(self) -> bool:
        return self.scope is None

    def can_use(self, term: Term) -> bool:
        return self.scope is None or term.variables <= self.scope

    @property
    def role(self) -> tuple[str, int]:
        """The operator above it, and which argument it is."""
        return (self.above[-1].op, self.path[-1]) if self.path else ("", 0)

    @property
    def in_fraction(self) -> bool:
        return bool(self.above) and rational(self.above[-1]) is not None

    @property
    def in_exponent(self) -> bool:
        return any(
            term.op == "exp" or (term.op, at) == ("**", 1) for term, at in zip(self.above, self.path, strict=True)
        )


@dataclass(frozen=True)
class Edit:
    site: Site
    template: Term

    @property
    def changes_operator(self) -> bool:
        return bool(self.template.args) and self.template.args == (FIRST, SECOND)[: len(self.site.term.args)]


@dataclass(frozen=True)
class Change:
    """A candidate repair: one edit, or a few that stand close together."""

    kind: Kind
    edits: tuple[Edit, ...]
    cost: float  # how unlikely the slip that it undoes is, roughly in nats
    advice: str = ""  # if there is a better way to say it than "change this to that"


def contains(outer: Span, inner: Span) -> bool:
    return outer.file == inner.file and outer.start <= inner.start and inner.end <= outer.end


def sites_of(step: Step, sources: Mapping[str, Source]) -> dict[Path, Site]:
    """One for each stretch of text, outermost first."""
    assert step.sequent is not None
    terms = dict(positions(step.sequent.goal))
    spans = _editable(step, terms)
    whole = spans.get((), step.location)
    found: dict[Span, Site] = {}
    for path, term in terms.items():
        span = spans.get(path)
        if span is None or span in found:
            continue
        parts = [part for at in range(len(term.args)) if (part := spans.get((*path, at))) and contains(span, part)]
        above = tuple(terms[path[:depth]] for depth in range(len(path)))
        written = tuple(parts) if len(parts) == len(term.args) else ()
        text = sources[span.file].text
        bracketed = text[span.start - 1 : span.start] + text[span.end : span.end + 1] == "()"
        scope = None if contains(whole, span) else _named_around(path, spans, terms)
        found[span] = Site(span, path, term, above, step.signs.get(path), written, bracketed, scope)
    return {site.path: site for site in found.values()}


def _editable(step: Step, terms: Mapping[Path, Term]) -> dict[Path, Span]:
    """O(x) is read as C*|x|. Its text is that of neither C nor the product, and the text x is not that of |x|."""
    spans = {path: span for path, span in step.spans.items() if path in terms}
    nested = [path for path, span in spans.items() if path and spans.get(path[:-1]) == span]
    blurred = {path[:-1] for path in nested} | {path for path in nested if len(terms[path[:-1]].args) > 1}
    return {path: span for path, span in spans.items() if path not in blurred}


def _named_around(path: Path, spans: Mapping[Path, Span], terms: Mapping[Path, Term]) -> frozenset[Term]:
    """A parameter is placed where its argument is written, so only a variable of the step is placed in a definition."""
    holders = (spans.get(path[:depth]) for depth in range(1, len(path) + 1))
    region = next(each for each in holders if each and contains(each, spans[path]))
    return frozenset(terms[at] for at, span in spans.items() if not terms[at].args and contains(region, span))


class Editor:
    """Applies edits to one step, which may be a neighbour of the step that they were made for."""

    def __init__(self, step: Step) -> None:
        assert step.sequent is not None
        self.step, self.sequent = step, step.sequent
        self._terms = dict(positions(step.sequent.goal))
        self._paths: dict[Span, list[Path]] = {}
        for path, span in _editable(step, self._terms).items():
            self._paths.setdefault(span, []).append(path)

    def goal(self, edits: Iterable[Edit]) -> Term:
        goal = self.sequent.goal
        places = [(path, edit.template) for edit in edits for path in self._paths.get(edit.site.span, ())]
        for path, template in sorted(places, key=lambda place: -len(place[0])):
            old = part_at(goal, path)
            goal = replace_at(
                goal, path, substitute(template, {OLD: old, **dict(zip((FIRST, SECOND), old.args, strict=False))})
            )
        return goal

    def edited(self, edits: tuple[Edit, ...]) -> Sequent:
        """An assumption that may come from an edited definition would change too, so it is not relied on."""
        whole, uses = self.step.spans.get((), self.step.location), set()
        for edit in (each for each in edits if not each.site.own):
            for path in self._paths.get(edit.site.span, ()):
                prefixes = (path[:depth] for depth in range(1, len(path) + 1))
                use = next((at for at in prefixes if not contains(whole, self.step.spans.get(at, whole))), path)
                uses |= {self._terms[use]} if self._terms[use].args else set()
        kept = tuple(each for each in self.sequent.hypotheses if not uses or uses.isdisjoint(subterms(each)))
        return replace(self.sequent, hypotheses=kept, goal=self.goal(edits))


def part_at(term: Term, path: Path) -> Term:
    for index in path:
        term = term.args[index]
    return term


def rational(term: Term) -> Fraction | None:
    """The value of a number or of a fraction of two."""
    if term.op == "/" and term.args[0].op == term.args[1].op == "num" and term.args[1].value:
        return term.args[0].value / term.args[1].value
    return term.value if term.op == "num" else None


Sites = Mapping[Path, Site]
