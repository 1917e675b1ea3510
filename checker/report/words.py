"""What every format says about a result, as plain sentences."""

import shlex
from collections import Counter
from collections.abc import Mapping

from checker.proof.document import Lemma, Step
from checker.proof.problem import text_within
from checker.proof.source import Source, Span
from checker.report.excerpt import place, quoted
from checker.results.repair import Repair
from checker.results.result import VERDICTS, Consequence, Exit, LemmaResult, Run, StepResult, Value
from checker.terms import Term, show

_OUTCOMES = {
    "proved": "is proved",
    "conditional": "holds only given premises that no directive declares",
    "cited": "is cited",
    "refuted": "is false",
    "undefined": "is not defined everywhere",
    "vacuous": "has assumptions that contradict each other",
    "unsupported": "does not follow from the stated facts",
    "unread": "could not be read",
    "unknown": "was neither proved nor refuted",
    "error": "made stepcheck fail; please report this",
}
_INSTEAD = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "==": "!=", "!=": "=="}


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width * 2 // 3].rstrip()} … {text[-width // 3 :].lstrip()}"


def name_of(step: Step) -> str:
    """A premise with its arguments put in can fill a screen."""
    return shortened(step.description, 110)


def is_claim(lemma: Lemma) -> bool:
    return lemma.location.file.startswith("<")


def code_of(result: StepResult) -> str:
    """The verdict, or a more telling name for what went wrong."""
    if result.step.erratum is not None and result.verdict in ("proved", "cited"):
        return "stale-erratum"
    if result.suspect and result.verdict not in ("refuted", "undefined"):
        return "suspect"
    return "uncertified" if result.uncertified else result.verdict


def level_of(result: StepResult) -> str:
    return {Exit.AS_DECLARED: "warning" if result.suspect else "note", Exit.UNKNOWN: "warning"}.get(
        result.exit, "error"
    )


def headline(lemma: Lemma, result: StepResult) -> str:
    outcome = {
        "stale-erratum": "is declared an erratum, but no longer fails",
        "uncertified": "has no valid certificate",
    }.get(code_of(result), _OUTCOMES[result.verdict])
    if result.suspect and not result.counts:
        outcome = "looks like a slip"
    elif result.step.objection and result.verdict == "unsupported":
        outcome = "does not fit the paper"
    if result.is_erratum:
        outcome += ", as declared"
    return f"{'' if is_claim(lemma) else lemma.title + ': '}{name_of(result.step)} {outcome}"


def written(term: Term, step: Step) -> str:
    """A term as the step's author would write it."""
    if step.syntax == "latex":
        from checker.display.latex import to_latex

        return to_latex(term, step.notation)
    return show(term, step.notation)


def point_text(result: StepResult) -> str:
    step = result.step
    if step.sequent is None:
        return ""
    return ", ".join(
        f"{show(name, step.notation)} = {text_within(step.sequent, value)}" for name, value in result.values
    )


def sides_text(result: StepResult, *, by_line: bool = True) -> str:
    """Such as `line 11 = 1  >  line 12 = 1/2`."""
    if not result.sides or not result.step.sequent or not any(result.sides):
        return ""
    spans = [result.step.spans.get((side,)) for side in (0, 1)]
    lines = [f"line {span.line}" for span in spans if span and span.file == result.step.location.file]
    names = lines if by_line and len(set(lines)) == 2 else ["left", "right"]

    def side(name: str, value: Value | None) -> str:
        if value is None:
            return f"{name} has no value" if result.verdict == "undefined" else name
        return f"{name} {'=' if value.exact else '≈'} {value.text}"

    between = f"  {_INSTEAD[result.step.sequent.goal.op]}  " if all(result.sides) else ", "
    return between.join(map(side, names, result.sides))


def counterexample(result: StepResult) -> list[str]:
    """A heading and its lines, or nothing if there is no witness."""
    lines = [line for line in (point_text(result), sides_text(result)) if line] if result.witness is not None else []
    if not lines or not result.witness:
        return ["values", *lines] if lines else []
    if result.verdict == "unsupported":
        return ["the stated facts allow", *lines]
    return ["counterexample (exact; all assumptions hold)", *lines]


def advice(result: StepResult, repair: Repair) -> str:
    """One of the step's repairs, with what is known to come of it."""
    first = repair is result.repairs[0]
    text = ("" if first else "or ") + repair.advice
    if repair.rewords:
        text += ", which also changes what is assumed or cited"
    elif repair.redefines:
        text += ", which changes a macro in all its uses"
    if first and result.downstream and result.downstream.settles_lemma:
        return f"{text}; every step here is then proved"
    if repair.breaks and not (first and result.downstream):
        verb = "are" if repair.breaks[1:] else "is"
        return f"{text}; this step is then proved, but {', '.join(repair.breaks)} {verb} not"
    return f"{text}; this step is then proved" if first else text


def to_paste(repair: Repair, step: Step) -> str:
    """How to state a missing assumption."""
    if step.location.file.startswith("<"):
        return f"--assume {shlex.quote(repair.new)}"
    return f"% stepcheck: assume {repair.new}" if step.syntax == "latex" else f"assume({repair.new})"


def change_text(span: Span, new: str, sources: Mapping[str, Source]) -> str:
    old = quoted(sources[span.file], span)
    return f"{old} becomes {new}" if old and new else f"{new} is inserted" if new else f"{old} goes"


def consequence_text(consequence: Consequence, sources: Mapping[str, Source]) -> str:
    step, repair = consequence.step, consequence.repair
    text = f"{consequence.lemma.title}: {name_of(step)} {_OUTCOMES[consequence.verdict]}"
    if repair and repair.span:
        return f"{text}, until {change_text(repair.span, repair.new, sources)} at {place(repair.span)}"
    return f"{text} at {place(step.location)}" + (f", unless {repair.new}" if repair else "")


_PLURALS = {
    "real number": "real numbers",
    "real vector": "real vectors",
    "real matrix": "real matrices",
    "function": "functions",
}


def premise_texts(result: StepResult) -> list[str]:
    """Each with where it comes from. The symbols that are read as the same kind of thing share a line."""
    lines, names = [], dict[str, list[str]]()
    for each in result.premises:
        name, _, kind = each.text.rpartition(" is a ")
        if kind in _PLURALS and each.origin == "reading":
            names.setdefault(kind, []).append(name)
        elif each.location and each.origin == "text" and not each.text.startswith("what line"):
            lines.append(f"{each.text} (line {each.location.line})")
        else:
            lines.append(f"{each.text} ({each.origin})")
    for kind, own in names.items():
        lines.append(f"{', '.join(own)} {f'are {_PLURALS[kind]}' if own[1:] else f'is a {kind}'} (reading)")
    return lines


def directives_for(result: StepResult) -> list[str]:
    """The comments that would declare its premises, or else say what its symbols are."""
    by_verb: dict[str, list[str]] = {}
    for each in result.premises or result.step.premises:
        verb, _, rest = each.directive.partition(" ")
        if verb == "claim":
            continue
        by_verb.setdefault(each.directive if verb == "assume" else verb, []).append(rest)
    lines = (key if " " in key else f"{key} {', '.join(names)}" for key, names in by_verb.items() if key)
    return [f"% stepcheck: {each}" for each in lines]


def not_random_notes(*results: StepResult) -> list[str]:
    names = list(dict.fromkeys(each.step.notation.get(name, name) for each in results for name in each.not_random))
    said = (
        "is not declared random, so it is a constant"
        if len(names) == 1
        else "are not declared random, so they are constants"
    )
    return [f"{', '.join(names)} {said} inside E and P"] if names else []


def forgettable_notes(result: LemmaResult) -> list[str]:
    """Of its proved steps. A Python derivation gives each name its kind, so there none can be forgotten."""
    proved = (each for each in result.steps if each.verdict == "proved")
    return not_random_notes(*(each for each in proved if each.step.syntax == "latex" or is_claim(result.lemma)))


def reading_notes(result: StepResult) -> list[str]:
    return [*result.step.notes, *not_random_notes(result)]


def remarks(lemma: Lemma, result: StepResult, sources: Mapping[str, Source]) -> list[tuple[str, str]]:
    """Labelled lines of help and notes, other than the repairs themselves."""
    step, code = result.step, code_of(result)
    lines = []
    is_open = result.verdict in ("unknown", "unread", "unsupported", "cited") and not result.suspect
    if is_open or result.reason.startswith("no constants"):
        lines.append(("note", result.reason.removeprefix(f"{_OUTCOMES[result.verdict]}; ")))
    lines += [("given", text) for text in premise_texts(result)]
    if result.counts and not is_claim(lemma) and (directives := directives_for(result)):
        lines += [("add", each) for each in directives]
        lines.append(("help", f"`stepcheck annotate {shlex.quote(lemma.key)}` drafts the directives"))
    if any(each.directive == "claim" for each in result.premises):
        lines.append(("help", "if the formula is meant just as it is read, mark it with `% stepcheck: claim`"))
    if result.verdict == "vacuous" and step.sequent:
        lines.append(("note", "no point meets " + ", ".join(written(each, step) for each in step.sequent.hypotheses)))
    if step.erratum:
        lines.append(("erratum", step.erratum))
    lines += [("note", note) for note in (result.diagnosis.notes if result.diagnosis else ())]
    if result.before and step.surveyed and not result.strict:
        lines.append(("note", "it had a certificate before an edit; if the edit is right, delete its file in proofs/"))
    elif result.before and not result.diagnosis:
        lines.append(("note", f"it had a certificate before an edit, as {show(result.before.goal, step.notation)}"))
    if result.downstream:
        if result.downstream.changes_conclusion:
            lines.append(("note", "this edit changes the lemma's conclusion"))
        lines += [("then", consequence_text(each, sources)) for each in result.downstream.consequences]
    lines += [("note", note) for note in reading_notes(result)]
    hint = {
        "stale-erratum": "if the step is now right, remove the erratum",
        "uncertified": "run `stepcheck verify` to search for one",
        "unknown": "split it into smaller steps, state a missing fact, or raise --timeout",
    }.get(code)
    if code in ("unsupported", "unread") and not (result.repairs or is_claim(lemma) or step.erratum or result.before):
        mend = "rewrite it" if code == "unread" else "state the fact that it needs"
        ways = "`% stepcheck: cite SOURCE` or `% stepcheck: skip`" if step.syntax == "latex" else "`cite`"
        hint = f"{mend}, or mark it with {ways}" if result.counts and not step.objection else None
    return lines + ([("help", hint)] if hint else [])


def rerun(lemma: Lemma) -> str:
    return f"stepcheck verify {shlex.quote(lemma.key)}"


def message(lemma: Lemma, result: StepResult, sources: Mapping[str, Source]) -> list[str]:
    """All that there is to say about a step, for formats that show the source themselves."""
    found = counterexample(result)
    lines = [headline(lemma, result), *([f"{found[0]}: {'; '.join(found[1:])}"] if found else [])]
    for repair in result.repairs:
        where = (
            f"line {repair.span.line}, column {repair.span.column}" if repair.span else to_paste(repair, result.step)
        )
        lines.append(f"help: {advice(result, repair)} ({where})")
    lines += [f"{label}: {text}" for label, text in remarks(lemma, result, sources)]
    return lines + (result.reason.splitlines() if result.verdict == "error" else [])


def status_text(result: LemmaResult) -> str:
    if result.status == "proved_given_citations":
        return "cited" if result.lemma.is_cited else f"proved given {counted(len(result.citations), 'citation')}"
    if result.status == "statement_unchecked":
        return "proved in its steps, but not in its statement"
    return result.status.replace("_", " ")


def fault_text(result: StepResult) -> str:
    """Why a step keeps a lemma from being established."""
    return "is a declared erratum" if result.step.erratum is not None else _OUTCOMES[result.verdict]


def totals(run: Run) -> str:
    results = [result for _, result in run.results()]
    errata = sum(result.is_erratum for result in results)
    counts = Counter(code_of(each) for each in results if not each.is_erratum)
    always = ("proved", "refuted", "unknown")
    others = [code for code in (*VERDICTS, "suspect", "uncertified") if counts[code] and code not in always]
    parts = [f"{counts[code]:,} {code}" for code in (*always, *others)]
    parts += [counted(errata, "erratum", "errata") + " as declared"] if errata else []
    stale = counts["stale-erratum"]
    return ", ".join(parts + ([counted(stale, "stale erratum", "stale errata")] if stale else []))
