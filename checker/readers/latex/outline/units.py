"""A paper as units. A statement and its proof are one, and so is each stretch of text between them."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import islice, takewhile

from checker.proof.source import Span
from checker.readers.latex.directives.verbs import BLOCKS, Directive
from checker.readers.latex.formula.forms import mentions
from checker.readers.latex.layout.items import Item, Unread
from checker.readers.latex.outline.marks import Marks
from checker.readers.latex.outline.relations import Relation, Relations
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.tex.events import Event
from checker.readers.latex.tex.project import Project
from checker.readers.latex.tex.tokens import Token, as_typed, text_of

InForce = tuple[Directive, ...]
_REFERENCE = re.compile(r"\\(?:ref|cref|Cref|autoref)\*?\s*\{([^{}]*)\}")
_NAMES = re.compile(rf"\bof\b|^(proof\W*(for )?)?({'|'.join(known.STATEMENTS)})\b", re.IGNORECASE)
_TITLE = re.compile(r"\A\s*\[([^\]]{1,200})\]")
_RESTATED = re.compile(r"(?i)restate|repeat|again|formal|full version|^\W*\w*\W*$")
_OPENS_PROOF = re.compile(r"(^|\n)\s*Proof\b(?! [a-z]+ [a-z])")


@dataclass(eq=False)
class Unit:
    title: str
    fallback: str  # its name, if it has no label: "text", "proof" or the kind of statement
    location: Span
    label: str = ""
    statement: list[Relation] = field(default_factory=list)
    body: list[Relation | InForce] = field(default_factory=list)  # its proof or text, and where each block of it opens
    stated: InForce = ()  # at the end of its statement
    statement_events: list[int] = field(default_factory=list)
    body_events: list[int] = field(default_factory=list)
    has_directive: bool = False
    has_proof: bool = False
    objection: str | None = None  # why it cannot be told what this proof belongs to

    @property
    def is_statement(self) -> bool:
        return self.fallback not in ("text", "proof")

    @property
    def relations(self) -> list[Relation]:
        return [*self.statement, *(each for each in self.body if isinstance(each, Relation))]


@dataclass(frozen=True)
class Paper:
    events: Sequence[Event]
    project: Project
    formulas: Mapping[int, list[Item] | Unread]  # by the number of their event
    units: Sequence[Unit]
    statements: Mapping[str, Unit]  # by label
    given: Mapping[Directive, Relation]
    directives: Sequence[tuple[Unit, InForce]]  # what is in force after each directive, which is the last of them
    late: Set[Directive]  # each ends the last line of a display


@dataclass
class _Frame:
    name: str  # of an environment; "" for a file, and "%proof" for a proof that has no environment
    outside: InForce
    start: InForce  # at its start, or at that of its item
    unit: Unit | None = None
    is_statement: bool = False
    before_items: InForce | None = None


def paper_of(events: Sequence[Event], project: Project, headings: Mapping[str, str]) -> Paper:
    relations = Relations(events, project)
    marks, walk = Marks(relations), _Walk(events, project, headings)
    for part in marks.parts:
        if isinstance(part, Relation):
            walk.relation(part)
        elif isinstance(part, Directive):
            walk.directive(part)
        else:
            walk.event(*part)
    walk.finish()
    return Paper(
        events, project, relations.formulas, walk.units, walk.labelled, marks.given, walk.directives, marks.late
    )


class _Walk:
    def __init__(self, events: Sequence[Event], project: Project, headings: Mapping[str, str]) -> None:
        self.events, self.project, self.headings = events, project, headings
        self.units: list[Unit] = []
        self.labelled: dict[str, Unit] = {}
        self.directives: list[tuple[Unit, InForce]] = []
        self.in_force: InForce = ()
        self.frames = [_Frame("%all", (), ())]
        self.branches: list[tuple[int, InForce]] = []  # of conditionals that were not decided, with their depth
        self.text: Unit | None = None
        self.section = ""
        self.unproved: Unit | None = None  # the statement that a proof would now belong to
        self.referred: list[str] = []  # since its end
        self.orphans: list[Unit] = []
        self.number = 0
        self.in_preamble = any(event.kind == "begin" and event.text == "document" for event in events)

    def place(self) -> tuple[Unit, bool]:
        """The unit that the walk is in, and whether in its statement."""
        if frame := next((each for each in reversed(self.frames) if each.unit), None):
            assert frame.unit
            return frame.unit, frame.is_statement
        if self.text is None:
            self.text = self.new_unit(self.section or "Text", "text")
        return self.text, False

    def new_unit(self, title: str, fallback: str) -> Unit:
        self.units.append(Unit(title, fallback, self.project.span(as_typed(self.events[self.number].token))))
        self.text = None
        return self.units[-1]

    def relation(self, relation: Relation) -> None:
        if not self.in_preamble:
            unit, in_statement = self.place()
            relation.directives = self.in_force
            unit.has_directive |= bool(self.in_force or relation.marks)
            (unit.statement if in_statement else unit.body).append(relation)

    def directive(self, directive: Directive) -> None:
        frame, (unit, in_statement) = self.frames[-1], self.place()
        unit.has_directive = True
        if directive.verb == "proves":
            if self.labelled.get(directive.text) is not unit:
                raise self.project.error("put `proves` on the line after the start of a proof", directive.token)
            return
        if directive.verb == "end":
            if self.in_force == frame.start:
                raise self.project.error(
                    "nothing to end: no directive of this environment or file is in force", directive.token
                )
            self.in_force = frame.start
            return
        if directive.verb == "step":
            self.end_base(directive)
        elif directive.verb in ("case", "otherwise"):
            last = _last_of(self.in_force, "case", "otherwise", "step")
            if last >= len(frame.start) and self.in_force[last].verb != "step":
                self.in_force = self.in_force[:last]
        self.in_force += (directive,)
        self.directives.append((unit, self.in_force))
        if directive.verb in BLOCKS:
            if in_statement:
                raise self.project.error(f"`{directive.verb}` belongs in a proof", directive.token)
            unit.body.append(self.in_force)

    def end_base(self, step: Directive) -> None:
        """The induction now ends with its step, also if that stands in an item or an environment of its own."""
        last = _last_of(self.in_force, "induction", "step")
        if last < 0 or self.in_force[last].verb == "step":
            raise self.project.error("`step` needs an `induction` before it", step.token)
        self.in_force = self.in_force[: last + 1]
        for frame in self.frames:
            frame.outside, frame.start = frame.outside[:last], frame.start[:last]
            frame.before_items = frame.before_items and frame.before_items[:last]

    def event(self, number: int, event: Event) -> None:
        self.number = number
        match event.kind:
            case "begin":
                self.begin(event)
            case "enter":
                self.frames.append(_Frame("", self.in_force, self.in_force))
            case "end" | "leave":
                self.end(event.text)
            case "section":
                self.begin_section(event)
            case "heading":
                self.heading(event.token)
            case "branch":
                self.branch(event.text)
            case "reference":
                self.referred.append(event.text)
            case "label" if self.frames[-1].is_statement and (unit := self.frames[-1].unit):
                unit.label, self.labelled[event.text] = unit.label or event.text, unit
            case "words" if self.unproved and _OPENS_PROOF.search(event.text):
                self.begin_proof("%proof", "", [])
            case "words" if "•" in event.text and not self.frames[-1].unit:
                frame = self.frames[-1]
                frame.before_items = self.in_force if frame.before_items is None else frame.before_items
                self.in_force = frame.start = frame.before_items
        if not self.in_preamble:
            unit, in_statement = self.place()
            (unit.statement_events if in_statement else unit.body_events).append(number)

    def branch(self, command: str) -> None:
        """TeX may pass over a branch, so what is assumed in one holds only there."""
        if command in ("\\else", "\\fi") and self.branches:
            depth, outside = self.branches.pop()
            self.in_force = outside if depth == len(self.frames) else self.in_force
        if command != "\\fi":
            self.branches.append((len(self.frames), self.in_force))

    def begin(self, event: Event) -> None:
        name = event.text.rstrip("*")
        self.in_preamble &= name != "document"
        heading = self.headings.get(event.text) or self.headings.get(name, "")
        if event.text in known.PROOFS:
            title = text_of(event.tokens)
            is_named = _NAMES.search(title) or title[:1] == "\\" or event.text == "proofof"
            self.begin_proof(event.text, title if is_named else "", _REFERENCE.findall(title) if is_named else [])
        elif self.is_checked_remark(event.text, {name.lower(), heading.lower()}) or (
            (heading or name.lower() in known.STATEMENTS) and {name.lower(), heading.lower()}.isdisjoint(known.ASIDES)
        ):
            self.begin_statement(event.text, heading if heading.isalpha() else name.title())
        else:
            self.frames.append(_Frame(event.text, self.in_force, self.in_force))

    def is_checked_remark(self, name: str, kinds: Set[str]) -> bool:
        """A remark or an example that holds a directive is checked as a statement is, unless it stands in one."""
        if kinds.isdisjoint(known.REMARKS) or any(each.unit for each in self.frames if each.name[:1] != "%"):
            return False
        inside = takewhile(lambda it: (it.kind, it.text) != ("end", name), islice(self.events, self.number, None))
        return any(each.kind == "directive" for each in inside)

    def begin_statement(self, name: str, kind: str) -> None:
        if self.frames[-1].name == "%proof":
            self.end("%proof")
        ahead = self.events[self.number + 1 : self.number + 9]
        said = ({"inline": f"${text_of(it.tokens)}$", "reference": "\0"}.get(it.kind, it.text) for it in ahead)
        title = " ".join(found[1].split()) if (found := _TITLE.match("".join(said))) else ""
        unit = self.new_unit(
            f"{kind} ({title.replace(chr(0), '').strip()})" if title.strip("\0") else kind, kind.lower()
        )
        outside = self.in_force
        if "\0" in title and _RESTATED.search(title):  # it is checked as the original is
            original = self.labelled.get(next(each.text for each in ahead if each.kind == "reference"))
            self.in_force = _merged(original.stated, outside) if original else outside
        unit.has_directive = bool(self.in_force)
        self.frames.append(_Frame(name, outside, self.in_force, unit, is_statement=True))

    def begin_proof(self, name: str, title: str, labels: list[str]) -> None:
        """A proof belongs to the statement that it names, or that its section names, or that it directly follows."""
        for event in self.events[self.number + 1 : self.number + 8]:
            typed = self.project.sources[event.token.file].text[event.token.start : event.token.end]
            if event.kind == "proves" or (event.kind == "directive" and typed.startswith("proves")):
                labels = [event.text or typed.removeprefix("proves").strip()]
                if event.kind == "directive" and labels[0] not in self.labelled:
                    raise self.project.error(f"no earlier statement has the label {labels[0]}", event.token)
        waiting = [unit for each in self.referred if (unit := self.labelled.get(each)) and not unit.has_proof]
        statement = self.unproved if all(each is self.unproved for each in waiting) else None
        if labels or title:
            statement = self.labelled.get(labels[0]) if labels else None
        elif not self.unproved and self.frames[-1].name in ("%section", "%proof") and self.frames[-1].unit:
            statement = self.frames[-1].unit
        if self.frames[-1].name == "%proof" and statement is not self.frames[-1].unit:
            self.end("%proof")
        outside, self.unproved, self.text = self.in_force, None, None
        if statement:
            self.in_force, statement.has_proof = _merged(statement.stated, outside), True
        elif not (statement := next((each.unit for each in reversed(self.frames) if each.unit), None)):
            statement = self.new_unit("Proof", "proof")
            self.orphans.append(statement)
        self.frames.append(_Frame(name, outside, self.in_force, statement))

    def begin_section(self, event: Event) -> None:
        title = text_of(event.tokens)
        if self.frames[-1].name == "%proof":
            self.end("%proof")
        if self.frames[-1].name == "%section" and (self.frames[-1].unit, event.text) != (None, "\\subsection"):
            self.end("%section")
        self.section = " ".join("".join(it.text for it in event.tokens if it.text[0] not in "\\{}$%").split())
        self.unproved, self.text, self.referred = None, None, []
        labels = _REFERENCE.findall(title)
        if re.search(r"(?i)\bproof\b", title) and len(labels) == 1 and labels[0] in self.labelled:
            self.begin_proof("%section", title, labels)

    def heading(self, token: Token) -> None:
        """Plain text has no environments. Its headings bound statements and proofs, but not directives."""
        text = self.project.sources[token.file].text[token.start : token.end].strip("#*_ \t")
        last = self.frames.pop() if self.frames[-1].name == "%heading" else None
        if last and last.unit and last.is_statement:
            last.unit.stated = self.in_force
        start = self.frames[-1].start
        if text == "Proof":
            self.frames.append(_Frame("%heading", (), start, last.unit if last else None))
            return
        self.section, kind = text, text.split(" ")[0].lower()
        unit = self.new_unit(text, kind if kind in known.STATEMENTS else "text")
        unit.label = text.lower().replace(" ", "_")
        self.frames.append(_Frame("%heading", (), start, unit, unit.is_statement))

    def end(self, name: str) -> None:
        while any(frame.name == name for frame in self.frames):
            frame = self.frames.pop()
            if frame.unit and frame.is_statement:
                frame.unit.stated = self.in_force
            if frame.unit:
                self.unproved, self.referred, self.text = frame.unit if frame.is_statement else None, [], None
            if frame.name != "%heading" and not (self.in_preamble and frame.name == ""):  # a preamble's files declare
                self.in_force = frame.outside
            if frame.name == name:
                return

    def finish(self) -> None:
        unproved = [each for each in self.units if each.is_statement and each.has_directive and not each.has_proof]
        for orphan in self.orphans:
            if earlier := [each for each in unproved if self.units.index(each) < self.units.index(orphan)]:
                advice = "name its statement in its title, or begin it with `% stepcheck: proves LABEL`"
                line = earlier[-1].location.line
                orphan.objection = f"cannot tell whether this proves the checked statement at line {line}; {advice}"


def _last_of(directives: InForce, *verbs: str) -> int:
    return max((at for at, each in enumerate(directives) if each.verb in verbs), default=-1)


def _merged(stated: InForce, here: InForce) -> InForce:
    """What is in force in a proof. Where it stands, directives cannot say more of its statement's symbols."""
    if here[: len(stated)] == stated:
        return here
    named = {key for each in stated if each not in here for key in mentions(each.items)}
    is_apart = (each for each in here if each not in stated)
    return (*stated, *(each for each in is_apart if each.verb == "assume" or named.isdisjoint(mentions(each.items))))
