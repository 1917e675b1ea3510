"""One claim in LaTeX, from the command line."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from checker.proof.document import Document
from checker.proof.source import InputError, Source, span_of
from checker.readers.latex.chains.links import chains_of
from checker.readers.latex.directives.verbs import obey, refuse_words, without_dollars
from checker.readers.latex.drafts import Draft, draft
from checker.readers.latex.formula.opaque import symbols_in
from checker.readers.latex.formula.usage import Usage, clues_in
from checker.readers.latex.layout.items import Item, Unread
from checker.readers.latex.layout.typesetting import typeset
from checker.readers.latex.layout.unicode import single_characters
from checker.readers.latex.lemmas import Library, Unit
from checker.readers.latex.scope import Scope
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.tex.expansion import Expander
from checker.readers.latex.tex.project import Project
from checker.readers.latex.tex.tokens import ENTER, LEAVE, Token
from checker.terms.printing import GREEK

CLAIM = "<claim>"
_PLACE = (0, 0, 0)
_WRAPPER = re.compile(rf"\\[][()]|\\(begin|end)\{{({'|'.join(known.DISPLAYS)})\*?\}}|{ENTER}|{LEAVE}")


def read_latex_claim(
    claim: str,
    assume: Sequence[str] = (),
    integers: Sequence[str] = (),
    functions: Sequence[str] = (),
    randoms: Sequence[str] = (),
    vectors: Sequence[str] = (),
) -> Document:
    """A relation or a chain, which may begin with macro definitions. Its plain symbols are real numbers."""
    project, usage = Project(None, {}), Usage()
    expander = Expander(project)

    def items_of(file: str, text: str) -> list[Item]:
        source = project.sources[file] = Source(file, text)
        tokens = single_characters([token for token in expander.read(source) if not _WRAPPER.fullmatch(token.text)])
        try:
            refuse_words(tokens if file.startswith("<assumption") else [])
            items = typeset(without_dollars(tokens) if file != CLAIM else _unwrapped(tokens))
        except Unread as error:
            raise _error(str(error), source) from None
        for clue in clues_in(items):
            usage.record(clue, _PLACE)
        return items

    items, scope = items_of(CLAIM, claim), Scope(is_held=True)
    kinds = {"integer": integers, "random": randoms, "vector": vectors, "function": functions}
    given = [(verb, "\\" * (name in GREEK) + name) for verb, names in kinds.items() for name in names]
    declarations = len(given)
    for number, (verb, text) in enumerate([*given, *(("assume", each) for each in assume)], 1):
        file = f"<assumption {number - declarations}>" if verb == "assume" else f"<{verb} {number}>"
        try:
            scope = obey(verb, items_of(file, text), scope, usage, (number, 0, 0))
        except Unread as error:
            raise _error(str(error), project.sources[file]) from None
    source = project.sources[CLAIM]
    unit = Unit("claim", "claim", span_of(source, 0, len(claim)), label="claim")
    for number, chain in enumerate(chains_of(items), 1):
        links = [link for link in chain if link.relation.text not in known.DEFINITIONS]
        unit.drafts += [_declaring(draft(link, scope, usage, _PLACE, number)) for link in links]
    if not unit.drafts:
        raise _error(_why_no_relation(items, scope, usage), source)
    library = Library(project, usage)
    library.add(unit)
    return Document(tuple(library.lemmas.values()), project.sources)


def _unwrapped(tokens: list[Token]) -> list[Token]:
    r"""Without the dollars around the claim; those in a \text stay."""
    depths = accumulate((token.text == "{") - (token.text == "}") for token in tokens)
    return [token for token, depth in zip(tokens, depths, strict=True) if depth or token.text != "$"]


def _declaring(made: Draft) -> Draft:
    """Nothing else could say what the symbols of a claim are, so those that look like real numbers are declared."""
    meanings = [made.goal, *(fact.meaning for fact in made.scope.facts)] if made.goal else []
    parts = [part for meaning in meanings for _, part in meaning.places() if part.shape == "scalar"]
    keys = {part.quantity.key for part in parts if part.quantity and part.quantity.symbol} - {"i", "\\mathrm{i}"}
    keys = {key for key in keys if not re.search(r"\^\{\([^)]*[A-Za-z]", key)}  # x^{(n)} may be meant as a power
    for quantity in (part.quantity for part in parts if part.quantity and part.quantity.origin.tree.kind == "binder"):
        shape = quantity.origin.context.shape
        keys |= {each.pattern for each in symbols_in(quantity.items) if shape(each) == "scalar" and each.key != "i"}
    made.scope = replace(made.scope, declared=made.scope.declared | keys)
    return made


def _why_no_relation(items: list[Item], scope: Scope, usage: Usage) -> str:
    try:
        scope.read(items, usage, _PLACE)
    except Unread as error:
        return f"expected a relation, such as x^2 \\ge 0; also, {error}"
    return "expected a relation, such as x^2 \\ge 0"


def _error(message: str, source: Source) -> InputError:
    return InputError(message, span_of(source, 0, len(source.text)), source)
