"""The second pass over a document: follow its environments and directives, and draft a step for each link."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from checker.proof.document import Lemma, Step
from checker.readers.latex.directives.verbs import SCOPED, Directive, read_directive
from checker.readers.latex.displays import Displays
from checker.readers.latex.drafts import Draft
from checker.readers.latex.formula.meaning import Definitions, Meaning
from checker.readers.latex.layout.items import Unread
from checker.readers.latex.lemmas import Library, Unit
from checker.readers.latex.placement import speaks_of, warn_if_late
from checker.readers.latex.prose import title_of
from checker.readers.latex.scope import Scope, after_losses, merged
from checker.readers.latex.statements import with_ranges
from checker.readers.latex.survey import survey
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.tex.events import Event
from checker.readers.latex.tex.project import Project
from checker.readers.latex.tex.tokens import Token, as_typed, text_of
from checker.terms import num

_LONGEST_STATEMENT = 600  # events
_NAMES = re.compile(rf"\bof\b|^(proof\W*(for )?)?({'|'.join(known.STATEMENTS)})\b", re.IGNORECASE)
_REFERENCE = re.compile(r"\\(?:ref|cref|Cref|autoref)\s*\{([^{}]*)\}")


@dataclass
class _Frame:
    name: str  # of an environment, or "" for a file
    outside: Scope
    role: str = ""  # "statement" or "proof"
    undirected: Scope | None = None  # what held before its first directive
    drafts: list[Draft] = field(default_factory=list)  # of a statement's displays so far, or else of the last
    late: list[Directive] = field(default_factory=list)  # those that no display of it follows, so far

    @property
    def is_unknown(self) -> bool:
        return not self.role and self.name not in ("", "document", "math", "itemize", "enumerate")

    def take(self, drafts: list[Draft]) -> None:
        if self.role == "statement":
            self.late = [each for each in self.late if not any(speaks_of(each, draft) for draft in drafts)]
            self.drafts += drafts
        else:
            self.late, self.drafts = [], drafts or self.drafts


@dataclass
class _Statement:
    scope: Scope
    unit: Unit
    outside: Scope
    label: str = ""


class Walk:
    def __init__(self, events: Sequence[Event], project: Project, headings: dict[str, str]) -> None:
        self.events, self.project, self.headings = events, project, headings
        self.survey = survey(events)
        self.library = Library(project, self.survey.usage)
        self.displays = Displays(project, self.survey, events)
        base = self.survey.log_base
        log_base = Meaning(num(base), remark=f"read from the text: \\log is to base {base}") if base else None
        self.scope = Scope(definitions=Definitions(log_base=log_base))
        self.branches: list[tuple[int, Scope]] = []  # of conditionals that were not decided, with their depth
        self.frames: list[_Frame] = []
        self.unit: Unit | None = None
        self.finished: list[Unit] = []
        self.section = ""
        self.open: list[_Statement] = []
        self.unproved: _Statement | None = None  # the statement that a proof would now belong to
        self.labelled: dict[str, _Statement] = {}
        self.supposed: set[Event] = set()
        self.in_preamble = any(event.kind == "begin" and event.text == "document" for event in events)

    def lemmas(self) -> list[Lemma]:
        for number, event in enumerate(self.events):
            self.visit(number, event)
        self.displays.finish()
        self.start(None)
        for unit in self.finished:
            self.library.add(unit)
        return list(self.library.lemmas.values())

    def visit(self, number: int, event: Event) -> None:
        if event.kind == "inline" or (event.kind == "display" and event not in self.supposed):
            self.scope = self.displays.introduced(number, self.scope)
        self.displays.passing(event)
        match event.kind:
            case "begin":
                self.begin(number, event)
            case "enter":
                self.frames.append(_Frame("", self.scope))
            case "end" | "leave":
                self.end(event.text)
            case "section":
                self.section, self.unproved = _plain(event.tokens), None
                self.start(None) if not self.is_in_lemma() else None
            case "heading":
                self.heading(number, event)
            case "label" if self.open and not self.open[-1].label and self.frames[-1].role == "statement":
                self.open[-1].label, self.labelled[event.text] = event.text, self.open[-1]
                if len(self.open) == 1 and not any(frame.role == "proof" for frame in self.frames):
                    self.open[-1].unit.label = event.text
            case "directive":
                self.direct(number, read_directive(event, self.project))
            case "branch":
                self.branch(event.text)
            case "display" if event not in self.supposed:
                in_statement = len(self.open) == 1 and not any(frame.role == "proof" for frame in self.frames)
                drafts = self.displays.read(number, self.scope)
                if isinstance(drafts, Unread):
                    self.problem(event, str(drafts))
                    return
                self.scope = self.displays.interjected(number, self.scope)
                for draft in drafts:
                    draft.in_statement = in_statement
                self.current(event).drafts.extend(drafts) if drafts else None
                for frame in self.frames:
                    frame.take(drafts)
            case "unclosed":
                self.problem(event, f"this formula has no closing {event.text}")
            case "stray" if self.scope.is_held and self.frames and self.frames[-1].is_unknown:
                self.problem(event, f"the environment {self.frames[-1].name} is not read; use `align` or `gather`")
            case "missing" if not self.in_preamble:
                self.problem(event, f"cannot find the file {event.text}, so nothing in it is checked")

    def direct(self, number: int, directive: Directive) -> None:
        frame = self.frames[-1] if self.frames else _Frame("", self.scope)
        if directive.verb in SCOPED:
            frame.undirected = frame.undirected or self.scope
            if self.displays.ends_line(directive) or self.is_before_proof(number):
                warn_if_late(directive, self.displays.last, self.project)
            else:
                frame.late.append(directive)
            self.scope = self.displays.obeyed(directive, self.scope, self.survey.places[number])
        elif directive.verb != "end":
            self.displays.mark(directive)
        elif frame.undirected:
            self.scope, frame.undirected = after_losses(frame.undirected, frame.undirected, self.scope), None
        else:
            raise self.project.error(
                "nothing to end: no directive of this environment or file is in force", directive.token
            )

    def is_before_proof(self, number: int) -> bool:
        """Whether only directives stand between here and the proof of a statement that has a display."""
        ahead = self.events[number : number + _LONGEST_STATEMENT]
        solid = (each for each in ahead if each.kind != "directive" and (each.kind != "words" or each.text.strip()))
        is_next = self.unproved and next((each.text in known.PROOFS for each in solid), False)
        return bool(is_next) and any(draft.in_statement for draft in self.displays.last)

    def branch(self, command: str) -> None:
        """TeX may pass over a branch, so what is assumed in one holds only there."""
        if command in ("\\else", "\\fi") and self.branches:
            depth, outside = self.branches.pop()
            self.scope = replace(outside, is_held=self.scope.is_held) if depth == len(self.frames) else self.scope
        if command != "\\fi":
            self.branches.append((len(self.frames), self.scope))

    def is_in_lemma(self) -> bool:
        return any(frame.role for frame in self.frames)

    def start(self, unit: Unit | None) -> None:
        if self.unit and self.unit is not unit:
            self.finished.append(self.unit)
        self.unit = unit

    def current(self, event: Event) -> Unit:
        if self.unit is None or (not self.is_in_lemma() and self.unit.fallback != "text"):
            self.start(Unit(self.section or "Text", "text", self.project.span(as_typed(event.token))))
        assert self.unit
        return self.unit

    def problem(self, event: Event, reason: str) -> None:
        where = self.project.span(as_typed(event.token))
        is_held = self.scope.is_held or bool(event.directives)
        step = Step("", "formula", where, None, syntax="latex", unread=reason, surveyed=not is_held)
        unit = self.current(event)
        unit.problems.append((len(unit.drafts), step))

    def begin(self, number: int, event: Event) -> None:
        name = event.text.rstrip("*")
        self.in_preamble &= name != "document"
        heading = self.headings.get(event.text) or self.headings.get(name, "")
        is_aside = name.lower() in known.ASIDES or heading.lower() in known.ASIDES
        if event.text in known.PROOFS:
            self.begin_proof(number, event)
        elif (heading or name.lower() in known.STATEMENTS) and not is_aside:
            ahead = self.events[number + 1 : number + _LONGEST_STATEMENT]
            end = next((at for at, each in enumerate(ahead) if each.kind == "end" and each.text == event.text), 0)
            self.begin_statement(number, event.text, heading if heading.isalpha() else name.title(), ahead[:end])
        else:
            self.frames.append(_Frame(event.text, self.scope))

    def begin_statement(self, number: int, name: str, title: str, body: Sequence[Event]) -> None:
        event = self.events[number]
        if not self.is_in_lemma():
            self.start(
                Unit(
                    f"{title} ({own})" if (own := title_of(body)) else title,
                    title.lower(),
                    self.project.span(as_typed(event.token)),
                )
            )
        self.frames.append(_Frame(name, self.scope, "statement"))
        self.displays.settle(self.scope, Scope())
        self.scope, supposed = with_ranges(self.scope, body, self.survey.usage, self.survey.places[number])
        self.supposed |= {each for each in supposed if not each.directives}
        self.open.append(_Statement(self.scope, self.current(event), self.frames[-1].outside))

    def begin_proof(self, number: int, event: Event) -> None:
        title = text_of(event.tokens)
        named = [each.text for each in self.events[number + 1 : number + 8] if each.kind == "proves"]
        named += (
            _REFERENCE.findall(title) if _NAMES.search(title) or title[:1] == "\\" or event.text == "proofof" else []
        )
        statement = self.unproved
        if named or _NAMES.search(title):
            statement = self.labelled.get(named[0]) if named else None
        if not self.is_in_lemma() and not (statement and statement.unit is self.unit):
            name = f"{statement.label}_proof" if statement and statement.label else "proof"
            self.start(Unit("Proof", name, self.project.span(as_typed(event.token))))
        self.frames.append(_Frame(event.text, self.scope, "proof"))
        if statement:
            self.scope = merged(after_losses(self.scope, statement.outside, statement.scope), statement.scope)
        self.displays.settle(self.scope, statement.scope if statement else Scope())
        self.unproved = None

    def end(self, name: str) -> None:
        if not any(frame.name == name for frame in reversed(self.frames)):
            return
        while True:
            frame = self.frames.pop()
            for directive in frame.late:
                warn_if_late(directive, frame.drafts, self.project)
            if frame.drafts:
                self.displays.settled = frame.outside
            if frame.role and frame.drafts:
                self.displays.refuse_waiting(frame.name)
            if frame.role == "statement":
                self.unproved = self.open.pop()
                self.unproved.scope = self.scope
            elif frame.role == "proof":
                self.unproved = None
            if not (self.in_preamble and frame.name == ""):  # what a preamble's files declare is for the document
                self.scope = frame.outside
            if frame.name == name:
                return

    def heading(self, number: int, event: Event) -> None:
        """Plain text has no environments, so here headings name lemmas and bound their ranges, but not directives."""
        token = event.token
        text = self.project.sources[token.file].text[token.start : token.end].strip("#*_ \t")
        if text == "Proof":
            self.displays.settled = self.scope
            return
        self.scope = _without_ranges(self.scope)
        for frame in self.frames:
            frame.undirected = frame.undirected and _without_ranges(frame.undirected)
        self.section = text
        self.start(Unit(text, "text", self.project.span(token), label=text.lower().replace(" ", "_")))
        if text.split(" ")[0].lower() in known.STATEMENTS:
            ahead = self.events[number + 1 : number + _LONGEST_STATEMENT]
            end = next((at for at, each in enumerate(ahead) if each.kind == "heading"), 0)
            is_proved = end and self.project.sources[token.file].text.startswith("Proof", ahead[end].token.end - 5)
            body = ahead[:end] if is_proved else ()
            ranged, _ = with_ranges(self.scope, body, self.survey.usage, self.survey.places[number])
            facts = (*self.scope.facts, *(fact for fact in ranged.facts if fact.note))
            self.scope = replace(
                self.scope, facts=facts, integers_in_text=ranged.integers_in_text, unsure=ranged.unsure
            )


def _without_ranges(scope: Scope) -> Scope:
    facts = tuple(fact for fact in scope.facts if not fact.note)
    released = scope.released if scope.is_held else frozenset()  # a directive that was set aside does not come back
    return replace(scope, facts=facts, integers_in_text=frozenset(), unsure=frozenset(), released=released)


def _plain(tokens: Sequence[Token]) -> str:
    return " ".join("".join(token.text for token in tokens if token.text[0] not in "\\{}$%").split())
