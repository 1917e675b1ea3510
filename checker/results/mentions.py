"""The stretches of text that stand for each part of a formula. Repairs edit them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from checker.proof.source import Span
from checker.proof.texts import Given, Meanings, Text, Written
from checker.terms import BINDERS, Captured, Path, Term, substitute


@dataclass(frozen=True)
class Mention:
    """A stretch of text that stands for the part of a formula at `path`."""

    path: Path
    span: Span
    sign: Span | None = None
    parts: tuple[Span, ...] = ()  # of its arguments, if all are written within it
    names: Meanings | None = None  # None where each variable goes by its own name
    is_name: bool = False  # it only names that part, which is written elsewhere
    is_whole: bool = False  # a whole definition or argument, which no operator around it can split
    definition: Path | None = None  # where the innermost definition that holds it is used
    is_argument: bool = False  # given to a lemma or a fact, directly or through definitions
    is_foreign: bool = False  # in the statement of what is applied


def mentions(text: Text, term: Term) -> list[Mention]:
    """Outermost first. `term` is what the text has become."""
    meanings: dict[tuple[int, int], Meanings] = {}

    def after(names: Meanings, given: Sequence[Given]) -> Meanings:
        if (key := (id(names), len(given))) not in meanings:
            meanings[key] = _after(names, given)
        return meanings[key]

    def visit(written: Written, given: Sequence[Given], term: Term, at: Mention) -> Iterator[Mention]:
        at = replace(at, is_foreign=any(isinstance(value, Written) for each in given for value in each.values()))
        for span, names in written.uses:
            yield replace(at, span=span, names=after(names, given), is_name=True)
            at = replace(at, is_whole=True, definition=at.path)
        own, shape = replace(at, span=written.span, names=after(written.names, given)), written.term
        for index, each in enumerate(given if not written.parts else ()):
            if isinstance(value := each.get(shape, shape), Written):
                yield replace(own, is_name=True)
                argument = Mention(at.path, value.span, is_whole=True, is_argument=True)
                yield from visit(value, given[index + 1 :], term, argument)
                return
            shape = value if value.op == shape.op else shape
        if (shape.op, shape.name, len(shape.args)) != (term.op, term.name, len(term.args)):
            yield replace(own, is_name=True)  # a variable that a case has set, or a function given by a formula
            return
        yield replace(own, sign=written.sign, parts=tuple(part.place for part in written.parts))
        is_binder = term.op in BINDERS and bool(written.parts)
        inner = ({written.parts[1].term: term.args[1]}, *given) if is_binder else given
        for index, part in enumerate(written.parts):
            if not (is_binder and index == 1):
                yield from visit(part, inner, term.args[index], replace(at, path=(*at.path, index), is_whole=False))

    return list(visit(text.written, text.given, term, Mention((), text.written.span)))


def _after(names: Meanings, given: Sequence[Given]) -> Meanings:
    for each in given:
        values = {old: new.term if isinstance(new, Written) else new for old, new in each.items()}
        before, names = names, {}
        for name, term in before.items():
            with suppress(Captured):  # the name has no meaning with these arguments
                names[name] = substitute(term, values)
    return names
