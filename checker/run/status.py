"""A lemma's status follows from its own steps and from the lemmas that it applies."""

from collections.abc import Iterable

from checker.proof.document import Lemma
from checker.results.result import LemmaResult, StepResult


def with_status(checked: Iterable[tuple[Lemma, tuple[StepResult, ...]]]) -> tuple[LemmaResult, ...]:
    """Each lemma must come after those that it uses."""
    done: dict[str, LemmaResult] = {}
    for lemma, steps in checked:
        used = [done[key] for key in lemma.uses]
        citations = [step for step in steps if step.verdict == "cited"]
        blockers = [step for step in steps if step.verdict not in ("proved", "cited") or step.step.erratum is not None]
        done[lemma.key] = LemmaResult(
            lemma,
            steps,
            _distinct(citations, *(each.citations for each in used)),
            _distinct(blockers, *(each.blockers for each in used)),
            tuple(dict.fromkeys(text for each in used for text in each.granted)),
        )
    return tuple(done.values())


def _distinct(*groups: Iterable[StepResult]) -> tuple[StepResult, ...]:
    return tuple({id(result): result for group in groups for result in group}.values())
