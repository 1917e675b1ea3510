"""Drafts directives from the premises of a run, tries them out, and adds those that the trial shows to be missing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from checker.proof.document import Lemma
from checker.proof.source import InputError, Span
from checker.results.editing import Edit, edited
from checker.results.result import Exit, LemmaResult, Run
from checker.run.engine import Progress
from checker.run.reading import Selection, narrowed
from checker.run.session import Session

_ROUNDS = 4
Needs = dict[tuple[Span, str], None]  # directives, each with the step that needs it


@dataclass(frozen=True)
class Draft:
    lemma: Lemma
    edits: tuple[Edit, ...]
    result: LemmaResult | None  # with those edits; None if they cannot be read
    is_kept: bool


def drafts(session: Session, selection: Selection, run: Run, progress: Progress) -> list[Draft]:
    """A lemma that is not checked yet is left alone if it would only fail for what cannot be followed."""
    first = {each.lemma.key: each for each in run.lemmas if each.lemma.key in selection.asked and _is_worth(each)}
    needs: dict[str, Needs] = {key: _needs(each, each) for key, each in first.items()}
    edits: dict[str, tuple[Edit, ...]] = {}
    tried: dict[str, LemmaResult] = {}
    for _ in range(_ROUNDS):
        now = {key: _edits(each, needs[key]) for key, each in first.items()}
        if not (changed := [key for key in now if now[key] != edits.get(key, ())]):
            break
        edits = now
        tried = {key: each for key, each in tried.items() if key not in changed}
        tried |= _tried(session, selection, edits, changed, progress)
        for key in tried:
            needs[key] |= _needs(tried[key], first[key])
    return [
        Draft(each.lemma, edits[key], tried.get(key), _is_kept(each, tried.get(key), selection.picked))
        for key, each in first.items()
        if edits.get(key)
    ]


def _is_worth(result: LemmaResult) -> bool:
    is_open = (each.verdict == "conditional" or each.suspect or each.exit == Exit.FAILED for each in result.steps)
    return result.lemma.text is not None and (any(is_open) or all(each.verdict == "proved" for each in result.steps))


def _needs(result: LemmaResult, original: LemmaResult) -> Needs:
    """A step that is not followed still shows what its symbols are. Nothing is accepted for a suspect one."""
    found: Needs = {}
    displayed = [it.step.location for it in original.steps if it.step.description.startswith("step")]
    now = [it.step.location for it in result.steps if it.step.description.startswith("step")]
    places = dict(zip(now, displayed, strict=False)) if len(now) == len(displayed) else {}
    for each in result.steps:
        is_followed = each.verdict == "conditional" and not each.suspect
        if is_followed or each.suspect or (result.lemma.text and result.lemma.text.is_statement):
            premises = each.premises if is_followed else each.step.premises
            place = places.get(each.step.location, each.step.location)
            found |= {
                (place, premise.directive): None for premise in premises if premise.directive not in ("", "claim")
            }
    return found


def _edits(result: LemmaResult, needs: Needs) -> tuple[Edit, ...]:
    assert result.lemma.text
    is_checked = not all(each.step.surveyed for each in result.steps)
    unproved = {each.step.location for each in result.blockers} if is_checked else None
    return tuple(Edit(*each) for each in result.lemma.text.draft(list(needs), unproved))


def _tried(
    session: Session, selection: Selection, edits: Mapping[str, Sequence[Edit]], keys: Sequence[str], progress: Progress
) -> dict[str, LemmaResult]:
    """Of these lemmas, those whose drafts can be read. One that cannot is found by halving."""
    texts = edited(selection.document.sources, [edit for key in keys for edit in edits[key]])
    try:
        again = session.read(selection.paths, texts)
    except InputError:
        halves = (keys[: len(keys) // 2], keys[len(keys) // 2 :]) if keys[1:] else ()
        return {key: each for half in halves for key, each in _tried(session, selection, edits, half, progress).items()}
    present = {lemma.key for lemma in again.lemmas}
    run = session.check(narrowed(again, present.intersection(keys)), save=False, progress=progress)
    return {each.lemma.key: each for each in run.lemmas if each.lemma.key in keys}


def _is_kept(before: LemmaResult, after: LemmaResult | None, picked: Collection[str]) -> bool:
    if after is None:
        return False
    is_asked = before.lemma.key in picked or not all(each.step.surveyed for each in before.steps)
    return is_asked or not any(it.exit for it in after.steps) or any(it.verdict == "refuted" for it in after.steps)
