"""The two documents: planted errors fail where they should, and the docs say what the checker finds."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import checker
from checker.kernel.constants import instance
from checker.kernel.judge import judge
from checker.readers.python import read_python
from checker.search.decide import decide
from checker.terms import Existential, subterms, symbols_of

ROOT = Path(__file__).parents[2]
FILES = sorted((ROOT / "derivations").glob("*.py"))
FINDINGS = (ROOT / "docs" / "findings.md").read_text(encoding="utf-8")
ROWS = [cells for line in FINDINGS.splitlines() if len(cells := line.strip("| ").split(" | ")) == 5 and "`" in cells[4]]


@pytest.fixture(scope="module")
def lemmas():
    found = read_python(FILES).lemmas
    by_name = {lemma.name: lemma for lemma in found}
    assert len(by_name) == len(found), "the docs name lemmas without their files"
    return by_name


def reach(lemmas, name):
    """A lemma and all that it rests on."""
    found, waiting = {}, [name]
    while waiting:
        lemma = lemmas[waiting.pop()]
        found[lemma.name] = lemma
        waiting += [used for key in lemma.uses if (used := key.partition("::")[2]) not in found]
    return found


def errata(lemmas):
    return {name for name, lemma in lemmas.items() if any(step.erratum for step in lemma.steps)}


def edited(text, lemma, old, new):
    start = text.index(old, text.index(f"def {lemma}("))
    assert "\n@lemma" not in text[text.index(f"def {lemma}(") : start]
    return text[:start] + new + text[start + len(old) :], text.count("\n", 0, start) + 1


@pytest.mark.parametrize(
    ("file", "lemma", "old", "new"),
    [
        ("wu_nichani_2_arithmetic.py", "inductive_step", "5/4", "7/4"),
        ("wu_nichani_2_arithmetic.py", "b_prime_bound", "<= γ + 2*δ", "<= γ + 1*δ"),
        ("wu_nichani_3_arithmetic.py", "folding", "(γ + 3*δ1", "(γ + 2*δ1"),
    ],
)
def test_a_planted_error_fails_at_its_step(tmp_path, file, lemma, old, new):
    path = Path(shutil.copytree(ROOT / "derivations", tmp_path / "derivations")) / file
    text, line = edited(path.read_text(encoding="utf-8"), lemma, old, new)
    path.write_text(text, encoding="utf-8")
    report = checker.verify(f"{path}::{lemma}", proofs=tmp_path / "proofs", repair=False, jobs=1, timeout=30)
    refuted = [step for step in report.steps if step.verdict == "refuted"]
    assert report.exit_code == 1
    assert refuted[0].location["line"] == line
    assert refuted[0].witness


def without_definitions(step):
    """Those of the g_i are quantified, so no small model meets them. The arithmetic does not need them."""
    kept = tuple(each for each in step.sequent.hypotheses if all(it.op != "forall" for it in subterms(each)))
    return replace(step, sequent=replace(step.sequent, hypotheses=kept))


def test_a_weaker_lemma_3_4_fails_where_it_is_applied(lemmas, verdict):
    path = ROOT / "derivations" / "wu_nichani_3_levels.py"
    text, _ = edited(path.read_text(encoding="utf-8"), "lemma_3_4", "1/(8*(p-1))", "1/(16*(p-1))")
    before = {step.sequent for lemma in lemmas.values() for step in lemma.steps}
    steps = [step for lemma in read_python([path], {path.as_posix(): text}).lemmas for step in lemma.steps]
    changed = [step for step in steps if step.sequent not in before and not isinstance(step.sequent, Existential)]
    changed = list(map(without_definitions, changed))
    failing = {step.id.partition("/")[0]: step for step in changed if verdict(step) != "proved"}
    assert set(failing) == {"delivered_increment", "direct_increment"}
    for step in failing.values():
        assert verdict(step) == "unsupported"
        assert "by(lemma_3_4(" in text.splitlines()[step.location.line - 1]


def test_the_printed_theorem_rests_on_errata(lemmas):
    blockers = errata(reach(lemmas, "theorem_3_7_printed"))
    assert {"invoking_printed", "dividing_printed", "tail_printed", "range_of_p_printed"} <= blockers


@pytest.mark.parametrize(
    ("theorem", "route"),
    [("theorem_3_7", {"lemma_3_3", "theorem_3_5"}), ("theorem_3_7_direct", {"theorem_3_5_direct"})],
)
def test_a_corrected_theorem_rests_on_the_corrected_lemmas_and_on_no_erratum(lemmas, theorem, route):
    used = reach(lemmas, theorem)
    assert {"lemma_2_6", "lemma_2_7_weak", "lemma_3_2_1", "lemma_3_2_3", "lemma_3_4", *route} <= set(used)
    assert not errata(used)


def test_only_what_is_called_printed_rests_on_an_erratum(lemmas):
    assert {name for name in lemmas if errata(reach(lemmas, name))} == {n for n in lemmas if n.endswith("_printed")}


def test_the_bounds_that_are_not_derived_are_reported_as_cited(lemmas):
    assert all(lemmas[name].is_cited for name in ("second_bound", "third_bound"))
    assert not any(lemmas[name].is_cited for name in ("stability_bound", "sensitivity"))


def test_no_citation_is_mere_arithmetic(lemmas):
    cited = [step for lemma in lemmas.values() for step in lemma.steps if step.cited]
    assert cited
    for step in cited:
        opaque = any("(" in step.notation.get(each.name, "") for each in step.sequent.goal.variables)
        assert opaque or symbols_of(step.sequent.goal), step.id


def test_only_outside_theorems_are_cited(lemmas):
    theorems = {step.cited for lemma in lemmas.values() for step in lemma.steps if step.cited}
    assert theorems == set(re.findall(r"^- (.*)$", FINDINGS.partition("## What is cited")[2], re.MULTILINE))


def test_the_findings_list_every_erratum_once(lemmas):
    assert sorted(row[4].strip("`") for row in ROWS) == sorted(errata(lemmas))


@pytest.mark.parametrize("row", ROWS, ids=[row[4].strip("`") for row in ROWS])
def test_each_finding_has_its_counterexample_and_a_correction(lemmas, verdict, row):
    (step,) = [step for step in lemmas[row[4].strip("`")].steps if step.erratum]
    point = dict(each.split(" = ") for each in row[2].strip("`").split(", "))
    if isinstance(step.sequent, Existential):
        proof = decide(instance(step.sequent, {"family": point}), 30).evidence
        assert judge(step.sequent, {"family": point, "evidence": proof}).verdict == "refuted"
        assert verdict(step) == "refuted", "the search must find such a family itself"
    else:
        assert not step.unstated
        assert judge(step.sequent, {"witness": point}).verdict in ("refuted", "undefined")
    assert not errata(reach(lemmas, re.findall(r"`(\w+)`", row[3])[-1]))


def test_the_findings_name_only_lemmas_that_exist(lemmas):
    assert set(re.findall(r"`(\w+)`", FINDINGS)) - {"explain"} <= set(lemmas)


def test_the_findings_quote_the_corrected_theorem():
    bound = re.search(r"R_emp\| <= (.*)", FINDINGS)[1]
    assert f"    return {bound}\n" in (ROOT / "derivations" / "wu_nichani_3_main.py").read_text(encoding="utf-8")


def test_the_examples_in_the_manual_are_proved(faults):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(encoding="utf-8"), re.DOTALL)
    assert len(blocks) > 3
    assert faults("\n".join(blocks)) == []
