"""One claim in LaTeX, from the command line."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate

from checker.proof.document import Document, Step
from checker.proof.source import InputError, Source, span_of
from checker.readers.latex.outline.units import Paper, paper_of
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.tex.events import Event
from checker.readers.latex.tex.expansion import Expander
from checker.readers.latex.tex.project import Project
from checker.readers.latex.tex.tokens import ENTER, LEAVE, Token
from checker.readers.latex.translate.lemmas import Library
from checker.readers.latex.translate.prose import Prose
from checker.terms.printing import GREEK

CLAIM = "<claim>"
_WRAPPER = re.compile(rf"\\[][()]|\\(begin|end)\{{({'|'.join(known.DISPLAYS)})\*?\}}|{ENTER}|{LEAVE}")


def read_latex_claim(
    prose: Callable[[Paper], Prose],
    claim: str,
    assume: Sequence[str] = (),
    integers: Sequence[str] = (),
    functions: Sequence[str] = (),
    randoms: Sequence[str] = (),
    vectors: Sequence[str] = (),
) -> Document:
    """A relation or a chain, which may begin with macro definitions. It is read as a display under directives."""
    project = Project(None, {})
    expander = Expander(project)

    def tokens_of(file: str, text: str) -> tuple[Token, ...]:
        project.sources[file] = Source(file, text)
        return tuple(token for token in expander.read(project.sources[file]) if not _WRAPPER.fullmatch(token.text))

    def directive(file: str, verb: str, text: str) -> Event:
        tokens = tokens_of(file, text)
        return Event("directive", Token(verb, file, 0, len(text)), verb, tokens)

    tokens = tokens_of(CLAIM, claim)
    depths = accumulate((token.text == "{") - (token.text == "}") for token in tokens)
    tokens = tuple(token for token, depth in zip(tokens, depths, strict=True) if depth or token.text != "$")
    kinds = {"integer": integers, "random": randoms, "vector": vectors, "function": functions}
    names = [(verb, "\\" + name if name in GREEK else name) for verb, listed in kinds.items() for name in listed]
    events = [directive(f"<{verb} {number}>", verb, name) for number, (verb, name) in enumerate(names, 1)]
    events += [directive(f"<assumption {number}>", "assume", text) for number, text in enumerate(assume, 1)]
    events.append(Event("display", Token("\\[", CLAIM, 0, len(claim)), "\\[", tokens))
    paper = paper_of(events, project, {})
    (unit,) = paper.units
    unit.title, unit.fallback, unit.has_directive = "claim", "proof", True
    unit.label, unit.location = "claim", span_of(project.sources[CLAIM], 0, len(claim))
    lemma = Library(paper, prose(paper), {unit}).lemmas.get(unit)
    if lemma is None or not lemma.steps:
        raise InputError("expected a relation, such as x^2 \\ge 0", unit.location, project.sources[CLAIM])
    steps = tuple(map(_with_real_symbols, lemma.steps))
    return Document((replace(lemma, steps=steps, warnings=(), text=None),), project.sources)


def _with_real_symbols(step: Step) -> Step:
    """Nothing else could say what the symbols of a claim are, so they are real, as in every claim."""
    plain = [each for each in step.premises if each.directive.partition(" ")[0] not in ("", "integer", "log", "norm")]
    unknown = [each.directive.partition(" ")[2] for each in plain if not each.text.endswith("real number")]
    premises = tuple(each for each in step.premises if each not in plain)
    return replace(step, premises=premises, unstated=(*step.unstated, *unknown))
