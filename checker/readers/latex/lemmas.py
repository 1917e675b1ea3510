"""The drafts of a statement and its proof, or of a stretch of text, to a lemma."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby

from checker.display.latex import to_latex
from checker.proof.document import Lemma, Step
from checker.proof.source import Span
from checker.readers.latex.directives.verbs import Directive, read_in_directive
from checker.readers.latex.drafts import Draft
from checker.readers.latex.formula.lowering import written_in
from checker.readers.latex.formula.meaning import Meaning, combined, is_quantified, is_total
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.formula.usage import Usage
from checker.readers.latex.layout.items import Unread, spell, split_at
from checker.readers.latex.results import Result, conclusion, instance, result_of, same_kinds
from checker.readers.latex.scope import Fact
from checker.readers.latex.steps import step_of
from checker.readers.latex.tex.project import Project

_IMPLIED = {"<": ("<", "<=", "!="), ">": (">", ">=", "!="), "==": ("==", "<=", ">=")}


@dataclass(eq=False)
class Unit:
    """What will be one lemma."""

    title: str
    fallback: str  # its name, if it has no label
    location: Span
    label: str = ""
    drafts: list[Draft] = field(default_factory=list)
    problems: list[tuple[int, Step]] = field(default_factory=list)  # what has no links, after so many drafts


@dataclass
class Library:
    """The lemmas so far. A step can use only what stands before it, so no argument is circular."""

    project: Project
    usage: Usage
    lemmas: dict[str, Lemma] = field(default_factory=dict)
    results: dict[str, Result] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)

    def add(self, unit: Unit) -> None:
        if not unit.drafts and not unit.problems:
            return
        name = self._name(unit)
        chains = [list(links) for _, links in groupby(unit.drafts, lambda draft: draft.chain)]
        steps: list[Step] = []
        problems, seen = unit.problems[::-1], 0
        uses: dict[str, None] = {}
        stated: set[Span] = set()
        for chain in chains:
            while problems and problems[-1][0] <= seen:
                steps.append(problems.pop()[1])
            seen += len(chain)
            shown = _shown_by_proof(chain[0], chains) if len(chain) == 1 and chain[0].in_statement else None
            for number, draft in enumerate(chain, 1):
                if not draft.mark("skip") and not (shown and _restates(draft, shown)):
                    made, used = self._steps(draft, shown)
                    steps += [*made[:-1], replace(made[-1], description=f"step {number} of {len(chain)}")]
                    stated |= {step.location for step in made if draft.in_statement}
                    uses |= {self.lemmas[each].key: None for each in used if each in self.lemmas}
                if not draft.in_statement or draft.mark("cite"):
                    self._register(chain, number, name)
        steps += [step for _, step in reversed(problems)]
        statement = [chain for chain in chains if chain[0].in_statement]
        for chain in statement:
            for number in range(1, len(chain) + 1):
                self._register(chain, number, name)
        if unit.label and (result := result_of(statement, name)):
            self.results[unit.label] = result
        if steps:
            # The statement's steps are numbered last: an edit can make one needless, and must not renumber the proof.
            order = sorted(range(len(steps)), key=lambda at: steps[at].location in stated)
            ids = {at: f"{name}/{number}" for number, at in enumerate(order, 1)}
            numbered = tuple(replace(step, id=ids[at]) for at, step in enumerate(steps))
            title = f"{unit.title} {name}" if unit.title.lower() == unit.fallback and unit.label else unit.title
            self.lemmas[name] = Lemma(name, title, unit.location, numbered, tuple(uses))

    def _name(self, unit: Unit) -> str:
        labels = [label for draft in unit.drafts for label in draft.link.labels if unit.fallback == "text"]
        wanted = re.sub(r"[^\w:.-]", "_", unit.label or next(iter(labels), unit.fallback))
        wanted = name = wanted.replace("::", ":")
        while name in self.counts:
            self.counts[wanted] += 1
            name = f"{wanted}_{self.counts[wanted]}"
        self.counts[name] = 1
        return name

    def _register(self, chain: list[Draft], number: int, lemma: str) -> None:
        """A label on a row stands for its link, and for the chain down to it."""
        for label in chain[number - 1].link.labels:
            if result := result_of([chain[:number], chain[number - 1 : number]], lemma):
                self.results[label] = result

    def _steps(self, draft: Draft, shown: Meaning | None) -> tuple[list[Step], list[str]]:
        """The premises that the draft owes, then the draft itself; and the lemmas that it uses."""
        sources, steps, used = self.project.sources, [], []
        facts: list[Fact] = []
        if draft.goal is None or draft.mark("cite"):
            return [step_of(draft, draft.goal, (), sources)], []
        asked = [mark for mark in draft.marks if mark.verb == "use"]
        for mark in asked:
            result, values = self._asked_for(mark, draft)
            try:
                applied = instance(result, values, draft.scope)
            except Unread as error:
                raise self.project.error(f"cannot use {mark.text}: {error}", mark.token) from None
            for premise in applied.owed:
                step = step_of(draft, premise, facts, sources)
                claim = to_latex(step.sequent.goal, step.notation) if step.sequent else ""
                steps.append(replace(step, description=f"premise {claim} of {mark.text}"))
            facts += [Fact(fact, f"uses {mark.text}") for fact in applied.facts]
            used.append(result.lemma)
        for label in dict.fromkeys(draft.references):
            if label not in [mark.text for mark in asked] and (found := self._referred_to(label, draft)):
                facts += found
                used.append(self.results[label].lemma)
        step = step_of(draft, draft.goal, facts, sources)
        if shown and step.unstated:
            step = step_of(draft, draft.goal, [*facts, Fact(shown, "uses the chain in its proof")], sources)
        return [*steps, step], used

    def _asked_for(self, mark: Directive, draft: Draft) -> tuple[Result, dict[str, Meaning]]:
        result = self.results.get(mark.text)
        if result is None:
            message = f"no earlier result that can be used has the label {mark.text}; "
            message += "it must be a display that is read, with all of its conditions"
            raise self.project.error(message, mark.token)
        if not result.is_held:
            message = f"{mark.text} is only surveyed; put it in the scope of a directive, or `cite` it"
            raise self.project.error(message, mark.token)
        values = {}
        try:
            for pair in split_at(mark.items, ",") if mark.items else ():
                sides = split_at(pair, "=", ":=")
                if len(sides) != 2:
                    raise Unread("write `with x = ..., y = ...`")
                key = symbol.key if (symbol := lone_symbol(sides[0])) else spell(sides[0])
                values[key] = read_in_directive(sides[1], draft.scope, self.usage, draft.place)
        except Unread as error:
            raise self.project.error(f"cannot use {mark.text}: {error}", mark.token) from None
        return result, values

    def _referred_to(self, label: str, draft: Draft) -> list[Fact]:
        """A mere reference owes nothing: it gives the result, in the same letters, wherever its premises hold."""
        result = self.results.get(label)
        if result is None or draft.goal is None:
            return []
        if draft.is_held and not result.is_held:
            draft.notes.append(f"{label} is not used: it is only surveyed")
            return []
        try:
            applied = instance(result, {}, draft.scope)
        except Unread:
            return []
        # "Where the premises hold" would be at each outcome, while an expectation needs them at all outcomes.
        is_random = bool(applied.owed) and any(each.randoms for each in (draft.scope, *result.scopes))
        if is_random or not all(is_total(premise.term) and not is_quantified(premise) for premise in applied.owed):
            draft.notes.append(f"{label} is not used: add `% stepcheck: use {label}` to have its premises checked")
            return []
        unless = [combined("not", premise) for premise in applied.owed]
        facts = [fact for fact in applied.facts if written_in(fact) & written_in(draft.goal)]
        return [Fact(combined("or", *unless, fact) if unless else fact, f"uses {label}") for fact in facts]


def _shown_by_proof(claim: Draft, chains: list[list[Draft]]) -> Meaning | None:
    """What the proof shows of a side of the statement, if it assumes nothing that the statement does not."""
    if claim.goal is None or not claim.is_held or claim.marks:
        return None
    given = {fact.meaning.term for fact in claim.scope.facts}
    for chain in reversed(chains):
        shown = None if chain[0].in_statement else conclusion(chain)
        if shown and shown.term.args[0] in claim.goal.term.args:
            assumed = {fact.meaning.term for link in chain for fact in link.scope.facts}
            if assumed <= given and all(same_kinds(link.scope, claim.scope) for link in chain):
                return shown
    return None


def _restates(claim: Draft, shown: Meaning) -> bool:
    """Whether the statement is just the two ends of the chain, and so stands or falls with its steps."""
    assert claim.goal
    stated, op = claim.goal.term, shown.term.op
    return stated.args == shown.term.args and stated.op in _IMPLIED.get(op, (op,))
