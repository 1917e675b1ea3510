"""Events, relations and directives in the order in which they take effect, with each mark on its relations."""

from collections.abc import Sequence
from dataclasses import replace

from checker.proof.source import Span
from checker.readers.latex.directives.verbs import MARKS, SCOPED, Directive, read_directives
from checker.readers.latex.outline.relations import Relation, Relations
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.tex.events import NOTE, Event
from checker.readers.latex.tex.tokens import as_typed

Part = tuple[int, Event] | Relation | Directive
DISPLAY = "%display"  # an environment round each display that has directives, which end with it


class Marks:
    def __init__(self, relations: Relations) -> None:
        self.relations, self.project = relations, relations.project
        self.parts: list[Part] = []
        self.given: dict[Directive, Relation] = {}  # each `given` becomes one directive for each relation
        self.late: set[Directive] = set()  # on the last line of a display, which they do not govern
        self._waiting: list[Directive] = []
        self._last: list[Relation] = []  # of the last display
        self._last_line: tuple[str, int] | None = None  # on which it ended
        self._notes = 0  # how many footnotes are open
        self._noted: set[Relation] = set()  # those in footnotes
        for number, event in enumerate(relations.events):
            self._visit(number, event)
        self._refuse_waiting("this directive is on no step's line, and no display with a step follows it")

    def _visit(self, number: int, event: Event) -> None:
        if event.kind == "directive":
            for directive in read_directives(event, number, self.project):
                self._outside(directive)
            return
        if event.kind == "end" and (event.text in known.PROOFS or event.text.rstrip("*").lower() in known.STATEMENTS):
            is_started = any(each.event < self._waiting[0].event for each in self._last) if self._waiting else False
            if is_started:  # it would pass to a display that it was not meant for
                self._refuse_waiting(
                    f"no display of this {event.text} follows this directive; put it before the one that it is for"
                )
        self.parts.append((number, event))
        found = self.relations.of(number)
        if event.text == NOTE:
            self._notes += 1 if event.kind == "begin" else -1
        self._noted.update(found if self._notes else ())
        if event.kind in ("display", "unclosed") and number not in self.relations.absorbed:
            self._display(number, found)
        else:
            self.parts += found
            for _, inner in event.directives if event.kind == "inline" else ():
                for directive in read_directives(inner, number, self.project):
                    self._outside(replace(directive, is_alone=False))

    def _refuse_waiting(self, message: str) -> None:
        if self._waiting:
            raise self.project.error(message, self._waiting[0].token)

    def _outside(self, directive: Directive) -> None:
        """At the end of a line, a directive is meant for the formulas of that line too."""
        line = _line(directive.location)
        inline = [] if directive.is_alone else self._inline_on(line)
        if directive.verb == "given":  # what a footnote remarks is no hypothesis
            inline = [each for each in inline if each not in self._noted] or inline
        is_after_display = not directive.is_alone and line == self._last_line
        if directive.verb not in MARKS:
            if is_after_display and directive.verb != "end":
                self.late.add(directive)
            last = [each for each in inline if each.sentence is inline[-1].sentence and not is_after_display]
            is_hoisted = last and directive.verb in ("assume", "case", "otherwise", "let")
            self.parts.insert(self._index(last[0]) if is_hoisted else len(self.parts), directive)
        elif is_after_display or inline:
            shown = (_on_line(self._last, line) or self._last) if is_after_display else []
            self._attach(directive, [*shown, *(each for each in inline if each not in shown)])
        else:
            self._waiting.append(directive)

    def _inline_on(self, line: tuple[str, int]) -> list[Relation]:
        return _on_line([it for it in self.parts[-200:] if isinstance(it, Relation) and it.kind != "display"], line)

    def _display(self, number: int, found: list[Relation]) -> None:
        events = [self.relations.events[at] for at in range(number, number + 8) if self._is_of(at, number)]
        comments = (each for event in events for _, each in event.directives)
        inside = [it for each in comments for it in read_directives(each, number, self.project)]
        if ending := next((each for each in inside if each.verb not in (*SCOPED, *MARKS)), None):
            message = f"a directive inside a display ends with it; put `{ending.verb}` after the display"
            raise self.project.error(message, ending.token)
        scoped = [each for each in inside if each.verb in SCOPED]
        if scoped:
            self.parts.append((number, Event("begin", events[0].token, DISPLAY)))
        pending = list(scoped)
        for relation in sorted(found, key=lambda each: _line(each.location)) if scoped else found:
            while pending and _line(pending[0].location) <= _line(relation.location):
                self.parts.append(pending.pop(0))
            self.parts.append(relation)
        if scoped:
            self.parts += [*pending, (number, Event("end", events[0].token, DISPLAY))]
        waiting, self._waiting = self._waiting, []
        for directive in waiting:
            self._attach(directive, found)
        for directive in (each for each in inside if each.verb in MARKS):
            self._mark_inside(directive, sorted(found, key=lambda each: _line(each.location)), events[0])
        closing = events[-1].closing
        self._last, self._last_line = found, closing and _line(self.project.span(as_typed(closing)))

    def _is_of(self, at: int, number: int) -> bool:
        return at == number or self.relations.absorbed.get(at) == number

    def _mark_inside(self, directive: Directive, found: list[Relation], opening: Event) -> None:
        line = _line(directive.location)
        later = [each for each in found if _line(each.location) > line]
        earlier = [each for each in found if _line(each.location) < line and each.kind == "display"]
        if directive.is_alone and not later:
            self._waiting.append(directive)
        elif directive.is_alone:
            self._attach(directive, _on_line(later, _line(later[0].location)))
        else:
            is_first = line == _line(self.project.span(as_typed(opening.token)))
            own = _on_line(found, line)
            if not any(each.kind == "display" for each in own):
                own += earlier[-1:] or (later if is_first else later[:1])
            self._attach(directive, own)

    def _attach(self, directive: Directive, found: Sequence[Relation]) -> None:
        if not found and directive.verb != "skip":
            raise self.project.error(f"the display that this `{directive.verb}` is for has no step", directive.token)
        if directive.verb in ("erratum", "use") and any(each.kind != "aside" for each in found):
            found = [each for each in found if each.kind != "aside"]
        start = self._index(found[0]) if found else 0
        while start and isinstance(before := self.parts[start - 1], tuple) and before[1].text == DISPLAY:
            start -= 1
        for relation in reversed(found):
            relation.marks.append(directive)
            if directive.verb == "given":
                own = replace(directive, items=relation.link.items, location=relation.location)
                self.given[own] = relation
                self.parts.insert(start, own)

    def _index(self, relation: Relation) -> int:
        return next(at for at in range(len(self.parts) - 1, -1, -1) if self.parts[at] is relation)


def _line(place: Span) -> tuple[str, int]:
    return place.file, place.line


def _on_line(found: Sequence[Relation], line: tuple[str, int]) -> list[Relation]:
    return [each for each in found if _line(each.location) == line]
