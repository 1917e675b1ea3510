"""Plants one slip at a time in true steps, and reports how many are caught and how many are located.

python benchmarks/mutants.py derivations | FILE.jsonl... [--sample N] [--seed N] [--timeout SECONDS] [--verbose]

A mutant is an edit to the text, which is then read, checked and diagnosed like any other, but with no stored
certificate to show what changed. The first step that fails is the one diagnosed. A repair *locates* the slip if it
edits the planted characters and little else, or edits them and brings back the original values of both sides.
Mutants that are proved are counted apart, and sampled as well: one that fails at a sample exits with status 1.

With --reported, nothing is planted: each false claim that names its correction (`of`) is diagnosed instead.
"""

import argparse
import json
import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from claims import is_set_aside

from checker.proof.document import Document, Step
from checker.proof.source import InputError, Source, Span
from checker.readers.claims import CLAIM, read_claim
from checker.repair.sampling.abstraction import Abstraction
from checker.results.editing import Edit, edited
from checker.results.repair import Case, Repair, case_of
from checker.run import jobs
from checker.run.reading import read_paths
from checker.run.settings import Settings
from checker.search.floats import evaluate, truth
from checker.search.sampling import admitted_points
from checker.terms import RELATIONS, Existential, Sequent, Term, all_of, conjuncts, is_structured, positions

KINDS = ("constant", "exponent", "sign", "factor")
OUTCOMES = ("true", "unknown", "unreadable", "caught", "false but proved")
NEARBY = 4  # characters beyond the planted ones that a repair may cover

Reader = Callable[[Mapping[str, str]], Document]


@dataclass(frozen=True)
class Mutant:
    kind: str
    edit: Edit
    source: Source
    readers: tuple[Reader, ...]  # of its own file, and then of all that could use it

    @property
    def place(self) -> tuple[int, int]:
        return self.edit.span.start, self.edit.span.start + len(self.edit.new)

    def __str__(self) -> str:
        span = self.edit.span
        return f"{span.file}:{span.line}:{span.column} {self.source.text[span.start : span.end]} -> {self.edit.new}"


@dataclass(frozen=True)
class Trial:
    mutant: Mutant
    outcome: str
    case: Case | None = None
    original: Step | None = None


def slips(step: Step, sources: Mapping[str, Source], chance: random.Random) -> Iterator[tuple[str, Edit]]:
    assert step.sequent is not None
    terms, latex = dict(positions(step.sequent.goal)), step.syntax == "latex"

    def text(span: Span) -> str:
        return sources[span.file].text[span.start : span.end]

    for path, term in terms.items():
        span, sign = step.spans.get(path), step.signs.get(path)
        if span is None:
            continue
        above = [(terms[path[:depth]].op, index) for depth, index in enumerate(path)]
        raised = any(op == "exp" or (op, index) == ("**", 1) for op, index in above)
        parts = [step.spans.get((*path, index)) for index in range(len(term.args))]
        inside = [p for p in parts if p and p != span and p.file == span.file and span.start <= p.start < span.end]
        if term.op == "num" and text(span).isdigit():
            old = int(term.value)
            new = chance.choice([each for each in (old + 1, old - 1, 2 * old, old // 2 * (old % 2 == 0)) if each > 0])
            yield "exponent" if raised else "constant", Edit(span, f"{{{new}}}" if latex and new > 9 else str(new))
        elif term.op in ("+", "-") and sign and text(sign) == term.op:
            yield "sign", Edit(sign, "+" if term.op == "-" else "-")
        elif len(inside) < len(parts):
            continue
        elif term.op == "neg" and text(span).startswith("-"):
            yield "sign", Edit(span, text(span)[1:])
        elif term.op == "sqrt" or (term.op == "**" and term.args[1].op == "num"):
            yield "exponent", Edit(span, _bracketed(text(inside[0]), term.args[0], "**"))
        elif term.op in ("*", "/"):
            for lost in (1, 0) if term.op == "*" else (1,):
                if term.args[lost].size <= 2:
                    kept = _bracketed(text(inside[1 - lost]), term.args[1 - lost], above[-1][0])
                    yield "factor", Edit(span, kept)


def _bracketed(text: str, term: Term, above: str) -> str:
    loose = ("+", "-", "neg", "*", "/", "**") if above == "**" else ("+", "-")
    return f"({text})" if term.op in loose else text


def mutants_of(document: Document, readers: Callable[[str], tuple[Reader, ...]], chance: random.Random) -> list[Mutant]:
    found: dict[tuple[Span, bool], Mutant] = {}
    for lemma in document.lemmas:
        for step in lemma.steps:
            if is_checked(step):
                for kind, edit in slips(step, document.sources, chance):
                    key = (edit.span, kind == "factor" and edit.new)
                    found.setdefault(key, Mutant(kind, edit, document.sources[edit.span.file], readers(edit.span.file)))
    return list(found.values())


def is_checked(step: Step) -> bool:
    return step.sequent is not None and step.erratum is None and step.cited is None and not step.surveyed


def in_derivations(path: str, chance: random.Random) -> list[Mutant]:
    @cache
    def reader(where: str) -> Reader:
        return lambda texts: read_paths([where], texts).document

    return mutants_of(reader(path)({}), lambda file: (reader(file), reader(path)), chance)


def rows_of(path: str) -> list[dict]:
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines() if line.strip()]


def is_for_tuning(row: dict) -> bool:
    return not is_set_aside(row)


def read_row(row: dict, texts: Mapping[str, str]) -> Document:
    return read_claim(texts.get(CLAIM, row["claim"]), row["assume"], row["int"], row["real"], closed=True, split=False)


def in_claims(path: str, chance: random.Random, wanted: Callable[[dict], bool] = bool) -> list[Mutant]:
    readers = [partial(read_row, row) for row in rows_of(path) if row["truth"] == "true" and wanted(row)]
    return [it for reader in readers for it in mutants_of(reader({}), lambda _, own=reader: (own,), chance)]


@cache
def steps_before(reader: Reader) -> dict[tuple[str, str], Step]:
    return {(lemma.key, step.id): step for lemma in reader({}).lemmas for step in lemma.steps}


@cache
def checked(sequent: Sequent, seconds: float) -> tuple[str, Mapping[Term, Term] | None]:
    judgement = next(jobs.search(sequent, seconds)).judgement
    return (judgement.verdict, judgement.point) if judgement else ("unknown", None)


def tried(mutant: Mutant, seconds: float) -> Trial:
    def fails(step: Step) -> bool:
        return step.sequent not in unchanged and checked(step.sequent, seconds)[0] not in ("proved", "unknown")

    changed: list[Sequent] = []
    for reader in mutant.readers:
        try:
            document = reader(edited({mutant.source.file: mutant.source}, [mutant.edit]))
        except InputError:
            return Trial(mutant, "unreadable")
        before = steps_before(reader)
        unchanged = {step.sequent for step in before.values()}
        steps = {(lemma.key, step.id): step for lemma in document.lemmas for step in lemma.steps}
        if any(step.unread for step in steps.values()):
            return Trial(mutant, "unreadable")
        for at, step in steps.items():
            if is_checked(step) and fails(step):
                case = case_of(step, ((other, False) for other in steps.values()), document.sources)
                beside = tuple(replace(each, failing=fails(each.step)) for each in case.neighbours)
                case = replace(case, neighbours=beside, witness=checked(step.sequent, seconds)[1])
                return Trial(mutant, "caught", case, before.get(at))
        changed = [step.sequent for step in steps.values() if is_checked(step) and step.sequent not in unchanged]
    if any(checked(sequent, seconds)[0] == "unknown" for sequent in changed):
        return Trial(mutant, "unknown")
    return Trial(mutant, "false but proved" if any(map(fails_at_a_sample, changed)) else "true")


def fails_at_a_sample(sequent: Sequent) -> bool:
    if isinstance(sequent, Existential) or is_structured(sequent):
        return False
    return bool(truth(sequent.goal, admitted_points(sequent.variables, sequent.hypotheses, 5000, seed=7), {})[1].any())


def restores(repair: Repair, original: Step | None) -> bool:
    """Whether both sides of the goal have their original values again; after an edit to a fact, those of each fact."""
    if original is None or original.sequent is None:
        return False
    was, now, abstraction = original.sequent, repair.sequent, Abstraction()
    old, new = ([it for each in (*part.hypotheses, part.goal) for it in conjuncts(each)] for part in (was, now))
    if repair.span is None or original.obligation is None:
        old, new = [was.goal], [now.goal]
    pairs = [
        (abstraction.of(one), abstraction.of(other)) for one, other in zip(old, new, strict=False) if one is not other
    ]
    if len(old) != len(new) or not all(one and other and one.op == other.op in RELATIONS for one, other in pairs):
        return False
    whole = abstraction.sequent(was.hypotheses, all_of(one for one, _ in pairs))
    if not all(other.variables <= set(whole.variables) for _, other in pairs):
        return False
    points = admitted_points(whole.variables, whole.hypotheses, 100)
    sides = (pair for one, other in pairs for pair in zip(one.args, other.args, strict=True))
    values = [(evaluate(one, points, {}), evaluate(other, points, {})) for one, other in sides]
    with np.errstate(all="ignore"):
        return not any((abs(one - other) > 2 * (error + more)).any() for (one, error), (other, more) in values)


def locates(repair: Repair, trial: Trial) -> bool:
    span, (start, end) = repair.span, trial.mutant.place
    if span is None or span.file != trial.mutant.source.file or span.end <= start or end <= span.start:
        return False
    return (start - NEARBY <= span.start and span.end <= end + NEARBY) or restores(repair, trial.original)


def repairs_of(case: Case, seconds: float) -> tuple[Repair, ...]:
    diagnoses = list(jobs.diagnose(case, seconds)) if case.witness is not None else []
    return diagnoses[-1].repairs if diagnoses else ()


def report_errors(path: str, seconds: float) -> None:
    """A repair is the correction if both sides have its values. Where only the assumptions differ, any one counts."""
    rows, count = {row["id"]: row for row in rows_of(path)}, Counter[str]()
    for row in (each for each in rows.values() if each["truth"] in ("false", "undefined") and each.get("of") in rows):
        document, right = read_row(row, {}), read_row(rows[row["of"]], {}).lemmas[0].steps[0]
        step = document.lemmas[0].steps[0]
        repairs = repairs_of(Case(step, document.sources, (), checked(step.sequent, seconds)[1]), seconds)
        hits = [restores(each, right) for each in repairs]
        count.update({"errors": 1, "repaired": bool(repairs), "first": any(hits[:1]), "in three": any(hits)})
    print(f"{path}: {count['errors']} errors, {count['repaired']} with a proved repair; ", end="")
    print(f"the correction is first in {count['first']} and among three in {count['in three']}")


def measured(mutants: Sequence[Mutant], seconds: float, verbose: bool) -> tuple[dict[str, Counter[str]], list[float]]:
    counts: dict[str, Counter[str]] = {kind: Counter() for kind in KINDS}
    times = []
    for mutant in mutants:
        trial, count = tried(mutant, seconds), counts[mutant.kind]
        count[trial.outcome] += 1
        if trial.outcome == "false but proved" or (verbose and trial.outcome in ("unknown", "unreadable")):
            print(f"{trial.outcome}: {mutant}", flush=True)
        if trial.case is None:
            continue
        start = time.process_time()
        repairs = repairs_of(trial.case, seconds)
        times.append(time.process_time() - start)
        hits = [locates(each, trial) for each in repairs]
        count.update({"repaired": bool(repairs), "first": any(hits[:1]), "in three": any(hits)})
        count["restored"] += any(restores(each, trial.original) for each in repairs[:1])
        if verbose and not any(hits[:1]):
            print(f"{'not first' if any(hits) else 'missed'}: {mutant}")
            print(f"  {trial.case.step.id}: {trial.case.step.sequent.goal}")
            print("".join(f"    {each.advice}\n" for each in repairs), end="", flush=True)
    return counts, times


def report(name: str, counts: Mapping[str, Counter[str]], times: Sequence[float]) -> None:
    shares = ("repaired", "first", "in three", "restored")
    print(f"\n{name}\n\n| slip | planted | {' | '.join(OUTCOMES + shares)} |\n|{' --- |' * 11}")
    for kind, count in {**counts, "all": sum(counts.values(), Counter())}.items():
        cells = [sum(count[each] for each in OUTCOMES), *(count[each] for each in OUTCOMES)]
        parts = [f"{count[each]} ({count[each] / max(count['caught'], 1):.0%})" for each in shares]
        print(f"| {kind} | {' | '.join(map(str, cells + parts))} |")
    if times:
        print(f"\nRepairs took a median of {statistics.median(times):.2f} CPU s, and at most {max(times):.2f} s.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", help="derivations, or claim sets")
    parser.add_argument("--sample", type=int, default=300, help="mutants for each path; 0 for all (default 300)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--timeout", type=float, default=Settings.timeout, help="seconds a step")
    parser.add_argument("--verbose", action="store_true", help="list the mutants that are not located first")
    parser.add_argument("--set-aside", action="store_true", help="use only the set-aside third of a claim set")
    parser.add_argument("--tuning", action="store_true", help="use only the other two thirds")
    parser.add_argument("--reported", action="store_true", help="score the errors that a claim set lists")
    arguments, status = parser.parse_args(), 0
    for path in arguments.paths:
        if arguments.reported:
            report_errors(path, arguments.timeout)
            continue
        chance = random.Random(arguments.seed)
        wanted = is_set_aside if arguments.set_aside else is_for_tuning if arguments.tuning else bool
        mutants = in_claims(path, chance, wanted) if path.endswith(".jsonl") else in_derivations(path, chance)
        chosen = chance.sample(mutants, min(arguments.sample or len(mutants), len(mutants)))
        counts, times = measured(chosen, arguments.timeout, arguments.verbose)
        report(f"{path}: {len(chosen)} of {len(mutants)} mutants", counts, times)
        status |= any(count["false but proved"] for count in counts.values())
    return status


if __name__ == "__main__":
    sys.exit(main())
