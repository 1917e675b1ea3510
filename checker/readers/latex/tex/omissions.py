"""What a reading left out. Whatever holds a directive, or is included beside one, is checked or the run fails."""

from collections.abc import Iterator, Sequence

from checker.readers.latex.tex.events import Event
from checker.readers.latex.tex.expansion import Expander
from checker.readers.latex.tex.tokens import DIRECTIVE, MISSPELT, Token, as_typed, lex


def omissions(events: Sequence[Event], expander: Expander, files: Sequence[str]) -> Iterator[str]:
    """Raises InputError for an omission that may hide a lemma, and yields a warning for each other in `files`."""
    project = expander.project

    def at(token: Token) -> str:
        span = project.span(as_typed(token))
        return f"{span.file}:{span.line}"

    directives = [each for event in events for each in (event, *(inner for _, inner in event.directives))]
    obeyed = {(each.token.file, each.token.start) for each in directives if each.kind == "directive"}
    for token in expander.directives:
        if (token.file, token.start) not in obeyed:
            raise project.error("a directive is not read inside a picture, a title or a label; move it out", token)
    for missing in expander.missing:
        is_asked_for = bool(obeyed) or any(token.text == DIRECTIVE for token in lex(missing.text, ""))
        if missing.is_harmless:
            yield f"{at(missing.token)}: {missing.reason}"
        elif is_asked_for:
            advice = "it may hold a lemma, so mend this line or comment it out"
            raise project.error(f"{missing.reason}\n{advice}", as_typed(missing.token))
    for file in files:
        text = project.sources[file].text
        has_more = text.lower().count("check") > sum(own == file for own, _ in obeyed)
        tokens = expander.lexers[file](text, file) if has_more else ()
        passed = [each for each in tokens if each.text in (DIRECTIVE, MISSPELT) and (file, each.start) not in obeyed]
        if passed:
            more = f" and {len(passed) - 1} more" if passed[1:] else ""
            yield f"{at(passed[0])}: TeX passes over the text with this directive{more}, so that text is not checked"
