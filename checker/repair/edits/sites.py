"""The stretches of text that a repair may change, and changes to them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from checker.proof.document import Step
from checker.proof.source import Span
from checker.proof.texts import Meanings
from checker.results.formulas import Formula, formulas_of
from checker.results.mentions import Mention
from checker.results.repair import Case, Kind
from checker.terms import BINDERS, OUTCOME, VARIABLE_OPS, Path, Term, is_condition, part_at, substitute, variable

# An edit is a template in these, since the text of a definition stands for another term at each use.
OLD, FIRST, SECOND, VALUE = (variable(f"#{name}") for name in ("old", "first", "second", "value"))
HOLES = frozenset({OLD, FIRST, SECOND, VALUE})
NAME = variable("#name")


@dataclass(frozen=True, eq=False)
class Site:
    formula: int  # of its first occurrence; 0 is the goal
    mention: Mention
    term: Term  # NAME if it only names what is written elsewhere
    meaning: Term
    above: tuple[Term, ...]  # the terms that hold it, from the whole formula down
    holder: "Site | None"  # the text that it is an argument of
    bracketed: bool
    written_args: tuple[Term, ...]  # with NAME for each that is only named here
    scope: frozenset[Term] | None  # the variables that it can name besides those of its mention; None for all

    @property
    def span(self) -> Span:
        return self.mention.span

    @property
    def path(self) -> Path:
        return self.mention.path

    @property
    def sign(self) -> Span | None:
        return self.mention.sign

    @property
    def parts(self) -> tuple[Span, ...]:
        return self.mention.parts

    @property
    def own(self) -> bool:
        """Whether it stands in the step's own line."""
        return not self.formula and self.mention.definition is None and not self.mention.is_foreign

    @property
    def role(self) -> tuple[str, int]:
        """The operator whose argument it is written as, and which argument."""
        return (self.above[-1].op, self.path[-1]) if self.path and not self.mention.is_whole else ("", 0)

    @property
    def in_fraction(self) -> bool:
        return self.role[0] == "/" and rational(self.above[-1]) is not None

    @cached_property
    def in_exponent(self) -> bool:
        return any(
            term.op == "exp" or (term.op, at) == ("**", 1) for term, at in zip(self.above, self.path, strict=True)
        )

    @cached_property
    def indices(self) -> tuple[Term, ...]:
        """Of the sums that it stands in."""
        return tuple(
            term.args[1] for term, at in zip(self.above, self.path, strict=True) if term.op in BINDERS and not at
        )

    @cached_property
    def _spellings(self) -> dict[Term, Term]:
        names = sorted((self.mention.names or {}).items(), key=lambda each: each[0] == each[1].name)
        return {term: variable(name) for name, term in names if term.name or term.variables}

    def spelled(self, term: Term) -> Term | None:
        """The term in the names that are in reach here, or None if they do not suffice."""
        if term.variables <= HOLES:
            return term
        hidden = {*(self.mention.names or ()), *(each.name for each in self.indices)}
        unnamed = substitute(term, dict.fromkeys((*self._spellings, *self.indices), NAME))
        if any(x.name in hidden for x in unnamed.variables):  # here the name means something else
            return None
        if self.scope is None:
            return term
        spelled = substitute(term, self._spellings)
        return spelled if spelled.variables - HOLES - {OUTCOME} <= {*self.scope, *self._spellings.values()} else None

    def meanings_with(self, names: Meanings) -> dict[Term, Term]:
        """What each term that has a name here becomes, where the same text is read with these names."""
        return {term: names.get(name.name, term) for term, name in self._spellings.items()}

    def nameable(self, variables: Sequence[Term]) -> tuple[Term, ...]:
        """The numbers that one name gives here, those among the step's `variables` first."""
        named = [each for each in self._spellings if each.variables and not is_condition(each)]
        known = [each for each in (*variables, *self.indices) if self.spelled(each)]
        return tuple(dict.fromkeys([*known, *(each for each in named if each.variables <= {*variables, OUTCOME})]))


Sites = Sequence[Site]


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


def sites_of(case: Case, formulas: Sequence[Formula]) -> list[Site]:
    """One for each stretch of text, outermost first.

    What the step is given is changed only in the arguments of a lemma, or where another step checks that text. So an
    assumption or a citation is never reworded to suit the goal.
    """
    checked = {it.span for each in case.neighbours for it in _own_mentions(each.step)}
    found: dict[Span, Site] = {}
    for index, formula in enumerate(formulas):
        innermost: dict[Path, Site] = {}
        outermost = {each.path: each for each in reversed(formula.mentions)}
        for mention in formula.mentions:
            is_own = not mention.is_foreign and (not index or mention.is_argument)
            if mention.span in found:
                innermost.pop(mention.path, None)
            elif is_own or mention.span in checked:
                path, span, text = mention.path, mention.span, case.sources[mention.span.file].text
                term = part_at(formula.term, path)
                if mention.is_name and (is_condition(term) or term.op == "object"):
                    continue
                holder = innermost.get(path[:-1]) if path and not mention.is_whole else None
                names = [(it := outermost.get((*path, at))) is not None and it.is_name for at in range(len(term.args))]
                found[span] = innermost[path] = Site(
                    index,
                    mention,
                    NAME if mention.is_name else term,
                    term,
                    tuple(part_at(formula.term, path[:depth]) for depth in range(len(path))),
                    holder,
                    text[span.start - 1 : span.start] + text[span.end : span.end + 1] == "()",
                    tuple(NAME if is_name else arg for is_name, arg in zip(names, term.args, strict=True)),
                    _scope(formula, mention, text),
                )
    return list(found.values())


def _own_mentions(step: Step) -> Iterator[Mention]:
    return (each for each in formulas_of(step, given=False)[0].mentions if not each.is_foreign)


def _scope(formula: Formula, mention: Mention, text: str) -> frozenset[Term] | None:
    """A definition is taken to reach the variables that it is seen to name, and a file its symbols."""
    if mention.names is None and mention.definition is None:
        return None
    leaves = [(it, term) for it in formula.mentions if (term := part_at(formula.term, it.path)).op in VARIABLE_OPS]
    if mention.names is None:
        region = next(it.span for it in formula.mentions if it.span.holds(mention.span))
        return frozenset(term for it, term in leaves if region.holds(it.span))
    leaves = [(it, term) for it, term in leaves if it.span.file == mention.span.file and not it.is_name]
    return frozenset(
        term for it, term in leaves if text[it.span.start : it.span.end] not in {**(it.names or {}), **mention.names}
    )


def rational(term: Term) -> Fraction | None:
    """The value of a number or of a fraction of two."""
    if term.op == "/" and term.args[0].op == term.args[1].op == "num" and term.args[1].value:
        return term.args[0].value / term.args[1].value
    return term.value if term.op == "num" else None
