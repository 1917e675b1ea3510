"""The tone and the word that a step or a lemma is marked with."""

from typing import Literal

from checker.report import words
from checker.report.escaping import escaped
from checker.results.result import Exit, LemmaResult, StepResult

Tone = Literal["good", "trusted", "conditional", "doubt", "suspect", "bad", "quiet"]


def tone_of(result: StepResult) -> Tone:
    if result.exit not in (Exit.AS_DECLARED, Exit.UNKNOWN):
        return "bad"
    if result.suspect:
        return "suspect"
    tones: dict[str, Tone] = {"proved": "good", "cited": "trusted", "conditional": "conditional"}
    return tones.get(result.verdict, "doubt" if result.counts or result.is_erratum else "quiet")


def label_of(result: StepResult) -> str:
    return "erratum" if result.is_erratum else "not followed" if tone_of(result) == "quiet" else words.code_of(result)


def needs_attention(result: StepResult) -> bool:
    return result.exit != Exit.AS_DECLARED or result.suspect


def is_surveyed(result: LemmaResult) -> bool:
    return bool(result.steps) and all(each.step.surveyed and not each.strict for each in result.steps)


def lemma_tone(result: LemmaResult) -> Tone:
    tones = set(map(tone_of, result.steps))
    if "bad" in tones or "suspect" in tones:
        return "bad" if "bad" in tones else "suspect"
    if is_surveyed(result):
        return "quiet"
    if result.blockers or not result.lemma.is_concluded:
        return "doubt"
    return "trusted" if result.citations else "good"


def badge(label: str, tone: Tone, about: str = "") -> str:
    return f'<span class="badge {tone}" title="{escaped(about)}">{escaped(label)}</span>'


def aside(label: str, items: list[str]) -> str:
    return f'<p class="aside">{label} {"; ".join(items)}</p>' if items else ""
