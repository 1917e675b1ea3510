"""The head of the report: what was found, and how much of the text that covers."""

from collections import Counter
from collections.abc import Iterator, Sequence

from checker.report import words
from checker.report.escaping import escaped
from checker.report.html.marks import Tone, is_surveyed, label_of, tone_of
from checker.results.result import Run, StepResult

_ORDER: tuple[Tone, ...] = ("bad", "suspect", "doubt", "good", "trusted", "conditional", "quiet")
_MEANINGS = {
    "conditional": "A conditional step is proved from the premises beside it, which nobody has confirmed.",
    "quiet": "A step that was not followed is unchecked: it may be right or wrong.",
}


def overview(run: Run) -> Iterator[str]:
    results = [result for _, result in run.results()]
    counts = Counter((tone_of(result), label_of(result)) for result in results)
    order = sorted(counts, key=lambda each: _ORDER.index(each[0]))
    tone, finding = _finding(run, results)
    yield f'<p class="finding {tone}">{finding}</p><div class="bar">'
    yield from (f'<span class="{each[0]}" style="flex: {counts[each]}"></span>' for each in order)
    yield '</div><p class="legend">'
    for each in order:
        label = "errata" if each[1] == "erratum" and counts[each] > 1 else each[1]
        yield f'<span class="{each[0]}">{counts[each]:,} {escaped(label)}</span>'
    meanings = [text for tone, text in _MEANINGS.items() if any(each[0] == tone for each in counts)]
    if any(map(is_surveyed, run.lemmas)):
        meanings.append("Where there is no directive, only displayed relations and stated results count as steps.")
    yield f'</p><p class="aside">{" ".join(meanings)}</p>'


def _finding(run: Run, results: Sequence[StepResult]) -> tuple[Tone, str]:
    """Green only if every step and every statement is accounted for."""
    tones, total = Counter(map(tone_of, results)), words.counted(len(results), "step")
    errata = sum(each.is_erratum for each in results)
    unchecked = sum(each.status == "statement_unchecked" and not is_surveyed(each) for each in run.lemmas)
    found = [
        (tones["bad"], "step fails", "steps fail"),
        (tones["suspect"], "step looks like a slip", "steps look like slips"),
        (tones["doubt"] - errata, "step is undecided", "steps are undecided"),
    ]
    said = [f"{words.counted(*each)}." for each in found if each[0]]
    followed = tones["good"] + tones["conditional"]
    if tones["quiet"] or tones["conditional"]:
        coverage = f"{followed:,} of {total} could be followed ({100 * followed // len(results)}%)."
        said = [*said, coverage] if said else [coverage, "No slip was found."]
    elif not said:
        subject = "The one step is" if len(results) == 1 else f"All {total} are"
        said = [f"{subject} {'proved' if followed == len(results) else 'as declared'}."]
    if unchecked:
        said.append(f"{words.counted(unchecked, 'statement is', 'statements are')} not checked.")
    tone: Tone = "quiet" if tones["quiet"] or tones["conditional"] or unchecked or not followed else "good"
    return next((each for each, (count, *_) in zip(_ORDER, found, strict=False) if count), tone), " ".join(said)
