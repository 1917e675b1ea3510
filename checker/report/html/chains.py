"""Steps that stand in no paper, such as those of a Python derivation, typeset from their terms."""

from collections.abc import Iterator, Mapping, Sequence

from checker.proof.document import Lemma
from checker.proof.source import Source
from checker.report import words
from checker.report.escaping import escaped
from checker.report.excerpt import line_text, place
from checker.report.html.cards import details
from checker.report.html.marks import aside, badge, label_of, tone_of
from checker.report.html.mathml import predicate_of
from checker.report.html.typesetter import Typesetter
from checker.results.result import LemmaResult, StepResult
from checker.terms import RELATIONS, Term

_SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "<": "&lt;", ">": "&gt;"}
_ONE_LINE = 40  # the size of a lone relation that fits on a line


def lemma_steps(result: LemmaResult, sources: Mapping[str, Source], cards: Mapping[int, str]) -> Iterator[str]:
    """Links of one chain stand together, where its first link is; proved premises and the like are folded away."""
    stated = [(it.step, it.step.sequent.hypotheses) for it in result.steps if it.step.sequent]
    stated = [(step, hypotheses) for step, hypotheses in stated if hypotheses]
    common = [it for it in stated[0][1] if all(it in each for _, each in stated)] if stated else []
    yield aside("Given", [Typesetter(stated[0][0]).term(each) for each in common])
    yield from (f'<p class="aside">{escaped(note)}</p>' for note in words.forgettable_notes(result))
    chains: dict[int, list[StepResult]] = {}
    routine = []
    has_chain = any(each.step.chain is not None for each in result.steps)
    for index, each in enumerate(result.steps):
        if has_chain and each.step.chain is None and tone_of(each) == "good":
            routine.append(each)
        else:
            chains.setdefault(-1 - index if each.step.chain is None else each.step.chain, []).append(each)
    for links in chains.values():
        yield from chain(result.lemma, links, sources, common, cards)
    if routine:
        yield f'<details><summary class="aside">{words.counted(len(routine), "further step")}, proved</summary>'
        yield from chain(result.lemma, routine, sources, common, cards)
        yield "</details>"


def chain(
    lemma: Lemma,
    links: Sequence[StepResult],
    sources: Mapping[str, Source],
    known: Sequence[Term],
    cards: Mapping[int, str],
) -> Iterator[str]:
    """`cards` has the anchors of the steps, by `id`, whose details stand elsewhere on the page."""
    last = None
    yield '<div class="chain">'
    for result in links:
        step, tone, typesetter = result.step, tone_of(result), Typesetter(result.step)
        goal = step.sequent and step.sequent.goal
        about = result.reason if result.verdict == "cited" else words.shortened(step.description, 70)
        about = about if step.chain is None or result.verdict == "cited" else f"line {step.location.line}"
        mark = badge(label_of(result), tone, place(step.location))
        if id(result) in cards:
            mark = f'<a href="#{cards[id(result)]}">{mark}</a>'
        mark += f" <small>{escaped(about)}</small>"
        is_link = goal and goal.op in RELATIONS and not predicate_of(goal, step.notation)
        if goal and is_link and (goal.size > _ONE_LINE or (len(links) > 1 and step.chain is not None)):
            if goal.args[0] is not last:
                yield _row("", typesetter.term(goal.args[0], display=True), "")
            last = goal.args[1]
            yield _row(f'<b class="{tone}">{_SIGNS[goal.op]}</b>', typesetter.term(last, display=True), mark)
        else:
            last = None
            yield _row("", typesetter.term(goal, display=True) if goal else _as_written(result, sources), mark)
        if tone not in ("good", "trusted", "quiet") and id(result) not in cards:
            yield details(lemma, result, sources, typesetter, known)
    yield "</div>"


def _row(sign: str, formula: str, mark: str) -> str:
    cells = f'<div class="sign">{sign}</div><div class="scroll">{formula}</div><div class="mark">{mark}</div>'
    return f'<div class="row">{cells}</div>'


def _as_written(result: StepResult, sources: Mapping[str, Source]) -> str:
    span = result.step.location
    return f"<code>{escaped(line_text(sources[span.file], span.line).strip()[:200])}</code>"
