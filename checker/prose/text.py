"""The prose of one paper, as the reader asks about it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from checker.proof.document import Step, Suggestions
from checker.proof.source import Span
from checker.prose import copying, doubts, suggestions
from checker.prose.clues import Guesses, Letters, conventions_of, letters_of
from checker.prose.drafting import Drafter
from checker.prose.leftovers import leftovers
from checker.prose.passages import Mention, Passage, passage_of
from checker.prose.roles import role_of
from checker.prose.sketching.sheets import is_calculation, sheet_of
from checker.prose.statements import Statements
from checker.prose.usage import SECTION, survey
from checker.readers.latex.layout.items import spell
from checker.readers.latex.outline.relations import Relation
from checker.readers.latex.outline.units import Paper, Unit
from checker.readers.latex.translate.prose import Doubts, Role, Site
from checker.results.sketch import Sheet


class Text:
    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.passages = {unit: passage_of(unit, paper) for unit in paper.units}
        self.mentions: dict[int, tuple[Mention, Passage]] = {
            each.event: (each, passage) for passage in self.passages.values() for each in passage.mentions
        }
        self.usage, self.places = survey(paper, list(self.passages.values()))
        self.conventions = conventions_of(list(self.passages.values()))
        self._letters: dict[Unit, Letters] = {}
        self._roles: dict[Relation, Role | None] = {}

    @cached_property
    def statements(self) -> Statements:
        return Statements(self.paper, self.passages, self.role)

    @cached_property
    def words(self) -> str:
        return "\n".join(each.words for each in self.passages.values())

    def clues(self, unit: Unit, event: int) -> Guesses:
        if unit not in self._letters:
            self._letters[unit] = letters_of(self.passages[unit], self.usage, self.places[event])
        letters, said = self._letters[unit], self.conventions
        # A directive from elsewhere is read as the unit's own formulas are.
        first = min(unit.statement_events or unit.body_events or [event])
        place = (event, *self.places[max(event, first)][1:])
        is_near = any(self.places[at][SECTION] == place[SECTION] for at in said.other_norms)
        norm = "introduced" if said.norm == "other" and not is_near else said.norm
        return Guesses(
            self.usage,
            place,
            letters,
            said.log_base,
            norm,
            letters.measure,
            said.is_counted_from_one,
            said.has_own_gamma,
        )

    def role(self, relation: Relation) -> Role | None:
        if relation not in self._roles:
            found = self.mentions.get(relation.event)
            self._roles[relation] = role_of(relation, *found) if found else None
        return self._roles[relation]

    def is_calculation(self, relation: Relation) -> bool:
        found = self.mentions.get(relation.event)
        return found is not None and self.role(relation) != "hypothesis" and is_calculation(relation, found[0])

    def says_more(self, unit: Unit) -> str:
        return leftovers(self.passages[unit], self.role)

    def doubts(self, site: Site) -> Doubts:
        found = self.mentions.get(site.relation.event)
        return (
            doubts.doubts_at(site, *found, self.role(site.relation), self.words, self.statements) if found else Doubts()
        )

    def sheet(self, relation: Relation, unit: Unit) -> Sheet | None:
        found = self.mentions.get(relation.event)
        return sheet_of(relation, found[0], unit, self.statements, self.clues(unit, relation.event)) if found else None

    def text_of(self, unit: Unit, sites: Mapping[Span, Site]) -> "UnitText":
        return UnitText(self, unit, sites)


@dataclass(frozen=True)
class UnitText:
    text: Text
    unit: Unit
    sites: Mapping[Span, Site]  # by the place of each relation

    @property
    def is_statement(self) -> bool:
        return self.unit.is_statement

    def suggest(self, step: Step, *, is_refuted: bool) -> Suggestions:
        site = self.sites.get(step.location)
        found = self.text.mentions.get(site.relation.event) if site else None
        if not (site and found):
            return Suggestions()
        return suggestions.suggestions_at(site, found[0], self.text.statements, is_refuted=is_refuted)

    def miscopied(self, step: Step) -> tuple[Span, str] | None:
        relation = next((each for each in self.unit.relations if each.location == step.location), None)
        return copying.miscopied(relation, self.unit, self.text.paper.project.sources) if relation else None

    @property
    def wording(self) -> tuple[str, ...]:
        passage = self.text.passages[self.unit]
        return passage.words, *(spell(each.items) for each in passage.mentions)

    def sheet(self, step: Step) -> Sheet | None:
        """For a spot check."""
        relation = next((each for each in self.unit.relations if each.location == step.location), None)
        return self.text.sheet(relation, self.unit) if relation else None

    def draft(self, needs: Sequence[tuple[Span, str]], unproved: Collection[Span] | None) -> list[tuple[Span, str]]:
        return Drafter(self.unit, self.text.statements).draft(needs, unproved)
