"""One attempt each at a wrong verdict or a crash. A trial takes a seeded generator, and says what came of it."""

import contextlib
import io
import json
import random
import tempfile
import traceback
from fractions import Fraction
from pathlib import Path

from checker.display.latex import to_latex
from checker.kernel.judge import judge
from checker.kernel.rules import derive
from checker.kernel.theories.rules import RULES as STRUCTURED_RULES
from checker.kernel.verdict import Rejected, TooLarge
from checker.proof.problem import problem_of
from checker.proof.source import InputError
from checker.prose import Text
from checker.readers.claims import read_claim, read_rows
from checker.readers.latex.claims import read_latex_claim
from checker.readers.python import read_python
from checker.run.papers import read_latex
from checker.run.store import Store
from checker.search.decide import decide
from checker.search.outcome import Decided
from checker.search.scalar import ProofSearch
from checker.search.theories.models import find_model
from checker.search.theories.proving import find_proof
from checker.terms import IllSorted, is_structured, parse, show, sort_of, substitute, subterms, variables_of
from checker.terms.prefix import from_prefix, to_prefix

from . import corrupting, planting, reference, sample
from .expressions import VALUES, random_point

PROVER_STEPS, SECONDS = 150, 2


class Wrong(Exception):
    """A verdict or a theorem that is false."""


@contextlib.contextmanager
def about(case):
    """Any failure shows its input."""
    try:
        yield
    except Exception as error:
        error.add_note(f"the input was {ascii(case)[:3000]}")
        raise


def verdict_of(sequent, evidence):
    try:
        return judge(sequent, evidence)
    except Rejected:
        return None


def check(chance, sequent, judgement, failing=None):
    """Hold a judgement against the reference: at its own point, at a point known to fail, and at random ones."""
    if judgement is None:
        return "rejected"
    if is_structured(sequent):
        return judgement.verdict
    if judgement.point is not None:
        expected = {"refuted": ("violated",), "undefined": ("undefined",), "proved": ("holds",)}[judgement.verdict]
        try:
            point = {x: reference.value(value, {}) for x, value in judgement.point.items()}
        except reference.TooClose:
            return judgement.verdict
        if reference.outcome(sequent, point) not in (*expected, None):
            raise Wrong(f"{judgement.verdict}, but not so at {point}")
    allowed = {"proved": ("outside", "holds", None), "vacuous": ("outside", None)}.get(judgement.verdict)
    if allowed and failing is not None:
        raise Wrong(f"{judgement.verdict}, but it fails at {failing}")
    for point in (random_point(chance, sequent.variables) for _ in range(10 if allowed else 0)):
        if reference.outcome(sequent, point) not in allowed:
            raise Wrong(f"{judgement.verdict}, but not so at {point}")
    return judgement.verdict


def prover(chance):
    """The proof search alone, with no refuter before it, on a claim that fails."""
    sequent, point = planting.planted(chance)
    with about(problem_of(sequent)):
        key = "contradiction" if chance.random() < 0.1 else "proof"
        lines = ProofSearch(sequent, SECONDS, contradiction=key != "proof").run(PROVER_STEPS)
        try:
            return check(chance, sequent, judge(sequent, {key: lines}), point) if lines else "no proof"
        except TooLarge:
            return "no proof"


def whole_search(chance):
    """Prover and refuter together, on a claim that fails or on one that may be true."""
    fails = chance.random() < 0.6
    sequent, point = (
        planting.planted(chance) if fails else (planting.slipped(chance, planting.true_claim(chance)), None)
    )
    with about(problem_of(sequent)):
        outcome = decide(sequent, SECONDS / 2)
        return check(chance, sequent, outcome.judgement, point) if isinstance(outcome, Decided) else "unknown"


def witness(chance):
    """The kernel on the planted point, or on another point that is passed off as a witness."""
    sequent, point = planting.planted(chance)
    point = point if chance.random() < 0.5 else random_point(chance, sequent.variables)
    written = {x.name: str(value + chance.choice([0] * 9 + [Fraction(1, 2)])) for x, value in point.items()}
    with about((problem_of(sequent), written)):
        return check(chance, sequent, verdict_of(sequent, {"witness": written}))


def changed_step(chance):
    """If the kernel takes a changed step, the theorem that it gives must hold, whatever stands for lacking values."""
    steps = corrupting.with_a_changed_step(chance, corrupting.steps_of(tuple(chance.choice(sample.proved())[1])))
    with about(lines := corrupting.written(steps)):
        try:
            theorem = derive(lines)[steps[-1].label][1]
        except Rejected:
            return "rejected"
        hypotheses = sorted(theorem.hypotheses, key=show)
        for _ in range(15):
            point, junk = random_point(chance, variables_of(*hypotheses, theorem.conclusion)), chance.choice(VALUES)
            with contextlib.suppress(reference.TooClose):
                failed = not reference.truth(theorem.conclusion, point, junk)
                if failed and all(reference.truth(each, point, junk) for each in hypotheses):
                    raise Wrong(f"{theorem} fails at {point}")
    return "still right"


def changed_claim(chance):
    """A proof replayed against a false variant of its claim, as it is or edited to match."""
    while True:
        original, lines = chance.choice(sample.proved())
        parts, steps = (*original.hypotheses, original.goal), corrupting.steps_of(tuple(lines))
        if chance.random() < 0.3:
            sequent = planting.slipped(chance, original)
        else:
            old = chance.choice(subterms(*parts))
            new = planting.lookalike(chance, old)
            *hypotheses, goal = (substitute(each, {old: new}) for each in parts)
            sequent, steps = planting.closed(hypotheses, goal), corrupting.with_the_same_edit(steps, old, new)
        if (point := planting.failing_point(chance, sequent, 10)) is not None:
            break
    with about((problem_of(sequent), lines := corrupting.written(steps))):
        return check(chance, sequent, verdict_of(sequent, {"proof": lines}), point)


def structured_prover(chance):
    """The prover for sums and expectations, on a variant of a true step that fails in a finite model."""
    while True:
        with contextlib.suppress(IllSorted):
            sequent = planting.slipped(chance, chance.choice(sample.structured())[0])
            if is_structured(sequent) and all(sort_of(each) for each in (*sequent.hypotheses, sequent.goal)):
                break
    with about(problem_of(sequent)):
        if not (found := find_model(sequent, SECONDS, thorough=False)):
            return "no model"
        if (proof := find_proof(sequent, SECONDS)) is not None:
            judge(sequent, {"rules": proof})
            raise Wrong(f"proved, but {found.judgement.verdict} by {found.evidence}")
    return "no proof"


def structured_rule(chance):
    """A rule for sums and expectations on changed terms: no finite model may meet its premises and fail its fact."""
    uses = [fact for fact in corrupting.facts_in([row[2] for row in sample.structured()]) if fact["terms"]]
    rule = chance.choice(sorted({fact["rule"] for fact in uses} - {"have", "general"}))  # these two add assumptions
    terms = [from_prefix(text) for text in chance.choice([fact for fact in uses if fact["rule"] == rule])["terms"]]
    try:
        terms = [from_prefix(to_prefix(term)) for term in corrupting.with_a_part_swapped(chance, terms)]
        premises, fact = STRUCTURED_RULES[rule](terms)
        sequent = planting.closed([premise.goal for premise in premises], fact)
        for each in (*sequent.hypotheses, fact):
            sort_of(each)
    except (Rejected, ValueError):
        return "rejected"
    with about((rule, terms)):
        if is_structured(sequent) and (found := find_model(sequent, SECONDS, thorough=False)):
            raise Wrong(f"{sequent} is {found.judgement.verdict} by {found.evidence}")
    return "still right"


def garbled_evidence(chance):
    sequent, verdict, evidence = chance.choice(sample.decided() + sample.structured())
    with about((problem_of(sequent), evidence := corrupting.garbled_data(chance, evidence))):
        judgement = verdict_of(sequent, evidence)
        if judgement and (judgement.verdict == "proved") != (verdict == "proved"):
            raise Wrong(f"{judgement.verdict}, though it was {verdict}")
        return check(chance, sequent, judgement)


def reading(read, *arguments):
    with about(arguments):
        try:
            read(*arguments)
        except InputError:
            return "refused"
    return "read"


def claim_reader(chance):
    problem = problem_of(chance.choice(sample.decided())[0] if chance.random() < 0.5 else planting.arbitrary(chance)[0])
    if chance.random() < 0.5:
        return reading(read_claim, corrupting.garbled(chance, problem["claim"]), problem["assume"])
    line = corrupting.garbled(chance, json.dumps(corrupting.garbled_data(chance, problem)))
    return reading(lambda text: list(read_rows(io.BytesIO(text.encode()))), line)


def python_reader(chance):
    path = sample.FOLDER / "lemmas.py"
    return reading(read_python, [path], {path.as_posix(): corrupting.garbled(chance, path.read_text(encoding="utf-8"))})


def latex_reader(chance):
    if chance.random() < 0.5:
        claim = to_latex(parse(problem_of(planting.arbitrary(chance)[0])["claim"]))
        return reading(read_latex_claim, Text, corrupting.garbled(chance, claim))
    path = sample.FOLDER / "paper.tex"
    return reading(read_latex, path, {path.as_posix(): corrupting.garbled(chance, path.read_text(encoding="utf-8"))})


def store_reader(chance):
    text = chance.choice(sorted(sample.FOLDER.glob("proofs/**/*.json"))).read_text(encoding="utf-8")
    whole = chance.random() < 0.8
    text = json.dumps(corrupting.garbled_data(chance, json.loads(text))) if whole else corrupting.garbled(chance, text)
    with tempfile.TemporaryDirectory() as folder, about(text):
        Path(folder, "lemma.json").write_text(text, encoding="utf-8")
        store = Store(Path(folder), sample.FOLDER, writable=False)
        found = [store.entries(str(sample.FOLDER / name)) for name in ("lemmas.py", "paper.tex")]
    return "read" if any(found) else "refused"


# How many of each `make soak` runs. The first eight make over 100,000 claims and certificates.
SOAK = {
    prover: 10_000,
    whole_search: 5_000,
    witness: 25_000,
    changed_step: 40_000,
    changed_claim: 10_000,
    garbled_evidence: 10_000,
    structured_prover: 300,
    structured_rule: 1_000,
    claim_reader: 5_000,
    python_reader: 3_000,
    latex_reader: 5_000,
    store_reader: 2_000,
}


def run(trial, number, seed=0):
    return trial(random.Random(f"{trial.__name__}/{seed}/{number}"))


def run_all(trial, numbers, seed):
    """A job for a worker."""
    for number in numbers:
        try:
            yield number, run(trial, number, seed), ""
        except Exception as error:
            yield number, "WRONG" if isinstance(error, Wrong) else "CRASH", traceback.format_exc(limit=-4)
