"""A directive holds from where it stands, so one that follows the steps that it is meant for has come too late."""

from collections.abc import Sequence

from checker.readers.latex.directives.verbs import Directive
from checker.readers.latex.drafts import Draft
from checker.readers.latex.formula.opaque import mentions
from checker.readers.latex.layout.items import lists_in, split_at
from checker.readers.latex.tex.project import Project
from checker.readers.latex.tex.tokens import as_typed


def warn_if_late(directive: Directive, drafts: Sequence[Draft], project: Project) -> None:
    """Puts a warning on the first of these earlier steps that it speaks of."""
    if draft := next((each for each in drafts if speaks_of(directive, each)), None):
        line = project.span(as_typed(directive.token)).line
        advice = f"the directive at line {line} stands after this step and does not apply to it; move it up"
        draft.notes.append(f"warning: {advice}")


def speaks_of(directive: Directive, draft: Draft) -> bool:
    sides = (*draft.link.left, *draft.link.right)
    if directive.verb == "log":
        return any(item.text in ("\\log", "\\lg") for part in lists_in(sides) for item in part)
    subjects = list(directive.items)
    if directive.verb == "let":  # only the names that it defines
        subjects = [item for each in split_at(subjects, ",", ";") for item in split_at(each, "=", ":=")[0]]
    return bool(_families(mentions(subjects)) & _families(mentions(sides)))


def _families(keys: set[str]) -> set[tuple[str, str]]:
    """What is said of a_i may be meant for a_1."""
    return {key.partition("_")[:2] for key in keys}
