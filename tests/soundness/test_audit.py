"""The audit passes what is right, and fails on a false axiom, an admitted one, or a library's wrong answer."""

import importlib.util
import json
import re
import shutil
from fnmatch import fnmatch
from pathlib import Path

import pytest
import z3
from soundness import sample

from checker.audit import intervals, smt
from checker.audit.__main__ import main
from checker.audit.certificates import second_opinions
from checker.audit.coq import UNSTATED, audit_rows, propositions
from checker.audit.leaves import Leaf, leaves_of, stored_proofs
from checker.audit.statements import scalar_row, structured_row
from checker.kernel.meaning import core
from checker.kernel.scalar.axioms import statement
from checker.kernel.theories.table import LETTERS, ROWS
from checker.run.workers import Workers
from checker.terms import parse, variable

COQ = Path(__file__).parents[2] / "proofs" / "coq"
needs_coq = pytest.mark.skipif(not shutil.which("coqc"), reason="Coq is not installed")
needs_cvc5 = pytest.mark.skipif(not importlib.util.find_spec("cvc5"), reason="cvc5 is not installed")
DIVISION = "unfold Table.division, div. intros. destruct Req_EM_T; [easy | now field]. Qed."


def leaf(rule, text, detail=""):
    *premises, conclusion = (core(parse(part, {"n": variable("n", integer=True)})) for part in text.split(";"))
    return Leaf(rule, tuple(premises), conclusion, detail, "here")


def test_a_row_as_coq_states_it():
    assert scalar_row(*statement("0 <= x; n != 0 |- sqrt(x)**n/2 > -1/3 or floor(pi) == Abs(-x)")) == (
        "forall (J : Junk) (n : Z) (x : R),\n  (0 <= x) -> ((IZR n) <> 0) -> "
        "(((-1/3) < (div (power (power x (1/2)) (IZR n)) 2)) \\/ ((floor PI) = (Rabs (- x))))"
    )


def test_a_structured_row_owes_the_values_of_its_conclusion():
    assert structured_row([parse("m < n", LETTERS)], parse("Maximum(1/f(i), (i, m, n)) < x", LETTERS)) == (
        "forall (J : Junk) (f : Z -> R) (f_has : Z -> Prop) (m : Z) (n : Z) (x : R),\n  (m < n)%Z -> "
        "((m <= n)%Z /\\ (forall i : Z, (m <= i <= n)%Z -> ((f_has i) /\\ ((f i) <> 0))) /\\ "
        "((Maximum (fun i => (div 1 (f i))) m n) < x))"
    )


def test_independence_and_events_as_coq_states_them():
    premise, conclusion = (parse(text, LETTERS, closed=True) for text in ("independent(X, Y)", "P[X < 0] <= 1"))
    assert structured_row([premise], conclusion).endswith(
        "((forall o : outcome, (X'_has o)) /\\ (forall o : outcome, (Y'_has o)) /\\ "
        "(independent (fun o => (X' o)) (fun o => (Y' o)))) -> "
        "((forall o : outcome, (X'_has o)) /\\ ((Mean (fun o => (Ind ((X' o) < 0)))) <= 1))"
    )


def test_only_the_rows_on_probability_assume_more_of_the_space():
    rows = propositions()
    assert {name for name in rows if "DominatedConvergence" in rows[name]} == {
        "null_event",
        *(name for name in rows if name.startswith("independent_")),
    }
    assert [name for name in rows if "Basis" in rows[name]] == ["independent_vectors"]


def test_every_row_has_a_theorem():
    proofs = "".join(path.read_text() for path in COQ.glob("*.v"))
    assert [name for name in propositions() if f"Theorem {name} : Table.{name}." not in proofs] == []


@needs_coq
@pytest.mark.parametrize(
    ("rows", "proof", "fault"),
    [
        ({"division": "|- x/y*y == x"}, DIVISION, "rejects Proofs.v, at division"),
        ({"division": "|- x/y*y == x"}, "Admitted.", "the proofs assume division"),
        ({"division": "y != 0 |- x/y*y == x", "extra": "|- x/0 == 0"}, DIVISION, "rejects Audit.v, at extra"),
    ],
    ids=["false", "admitted", "unproved"],
)
def test_coq_takes_only_a_true_table(tmp_path, rows, proof, fault):
    (sources := tmp_path / "sources").mkdir()
    shutil.copy(COQ / "Meaning.v", sources)
    head = "Require Import Reals Stepcheck.Meaning. Require Stepcheck.Table.\nTheorem division : Table.division."
    (sources / "Proofs.v").write_text(f"{head}\nProof. {proof}\n")
    findings = audit_rows({name: scalar_row(*statement(text)) for name, text in rows.items()}, sources, tmp_path)
    assert [fault in each for each in findings.faults] == [True]
    assert findings.confirmed == 0


@pytest.mark.parametrize(
    ("rule", "text", "detail", "right"),
    [
        ("arithmetic", "1 < x; x < x**2", "", True),
        ("arithmetic", "1 <= x; x < x**2", "", False),
        ("arithmetic", "0 < n; 1 <= n", "integers", True),
        ("arithmetic", "0 < n; 1 <= n", "", False),
        ("ring", "x != 0; 1/x != 1; (x - 1)/(1 - x) == -1", "", True),
        ("ring", "x != 0; x**30*x**-5 == x**25", "", True),
        ("ring", "r**2 == x; r**4/2 == x*x/2", "", True),
        ("ring", "x/x == 1", "", False),
        ("ring", "1/(1/x) != 0; x/x == 1", "", False),
        ("ring", "x/x == y; y == 1", "", False),
        ("ring", "x != 0; x**-2 == 1/x", "", False),
    ],
)
def test_an_exported_leaf_is_unsatisfiable_just_if_it_is_right(rule, text, detail, right):
    solver = z3.Solver()
    solver.from_string(smt.exported(leaf(rule, text, detail)))
    assert solver.check() == (z3.unsat if right else z3.sat)
    if importlib.util.find_spec("cvc5"):
        assert list(smt.opinion(leaf(rule, text, detail), 600)) == ["confirmed" if right else "disputed"]


@pytest.mark.parametrize(
    ("text", "plan", "expected"),
    [
        ("pi < 22/7", ".", "confirmed"),
        ("22/7 < pi", ".", "disputed"),
        ("0 <= x; 1 <= exp(x)", ".", "confirmed"),
        ("0 <= x; 1 < exp(x)", ".", "disputed"),
        ("0 <= x; x <= 1; x < 3/4", "a..", "disputed"),
        ("0 <= x; x <= 1; sin(x) - atan(x) < sin(x) - atan(x) + 1/100", "+", "confirmed"),
        ("0 <= x; x <= 1; 1/2 <= y; x**y <= 1", ".", "confirmed"),
        ("x <= 0; 0 <= y; x*y <= 0", ".", "confirmed"),
        ("1 <= x; x <= 5/2; floor(x) + Max(x, 3) <= factorial(3) - binomial(4, 4)", ".", "confirmed"),
        ("0 <= x; x <= 1; 0*log(x) <= 1", ".", "undecided"),
        ("-1 <= x; x <= 1; asin(x) < 8/5", ".", "confirmed"),
        ("0 <= x; x <= 1/2; asin(x) - x < asin(x) - x + 1/10", "+", "confirmed"),
        ("0 <= x; x <= 2; asin(x) < 2", ".", "undecided"),
        ("(-8)**(1/3) < 0", ".", "undecided"),
    ],
)
def test_mpmath_on_an_enclosure(text, plan, expected):
    assert list(intervals.opinion(leaf("enclosure", text, f"64 {plan}"), 600)) == [expected]


def test_mpmath_confirms_the_sample():
    leaves = {each for _, lines in sample.proved() for each in leaves_of("", lines) if each.rule == "enclosure"}
    assert {said for each in leaves for said in intervals.opinion(each, 600)} == {"confirmed"}


def test_a_disagreement_fails_and_so_do_too_many_open_leaves():
    right, wrong, unclear = (leaf("enclosure", text, "64 .") for text in ("3 < pi", "4 < pi", "log(0) < 1"))
    with Workers(1) as workers:
        disputed, few, many = (
            second_opinions("", leaves, workers, 600)
            for leaves in ([wrong], [right] * 60 + [unclear], [right, unclear])
        )
    assert disputed.faults == ("here: a counterexample to 4 < pi",)
    assert (few.confirmed, few.faults, few.undecided) == (60, (), ("here: undecided",))
    assert "fewer than 98%" in many.faults[0]


def test_nested_proofs_are_found(tmp_path):
    (file := tmp_path / "a.json").write_text(json.dumps({"facts": [{"premises": [{"proof": ["a"]}]}], "proof": ["b"]}))
    assert [lines for _, lines in stored_proofs(file)] == [["a"], ["b"]]


@needs_cvc5
def test_the_command(tmp_path, capsys):
    store, export = shutil.copytree(sample.FOLDER / "proofs" / "paper_tex", tmp_path / "proofs"), tmp_path / "export"
    command = ["--only", "leaves", "--proofs", str(store), "--jobs", "1", "--timeout", "600"]
    assert main([*command, "--export", str(export)]) == 0
    assert capsys.readouterr().out.endswith("audit passed\n")
    assert list(export.glob("arithmetic-*.smt2"))
    (store / "forged.json").write_text('{"proof": ["1 = arithmetic : (< 1 0)"]}')
    assert main(command) == 1
    assert "forged.json#/proof: step 1 (arithmetic)" in capsys.readouterr().out


def test_what_is_missing_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert main(["--proofs", str(tmp_path)]) == 2
    said = capsys.readouterr().err
    assert "apt-get install coq" in said
    assert "pip install cvc5 mpmath" in said


def test_the_rows_that_coq_cannot_state_are_listed():
    section = (COQ.parents[1] / "docs" / "trust.md").read_text().partition("### Rows that Coq")[2].partition("\n## ")[0]
    listed = re.findall(r"`([\w*]+)`", section)
    assert [name for name in UNSTATED if not any(fnmatch(name, each) for each in listed)] == []
    assert [name for name in propositions() if name in ROWS and any(fnmatch(name, each) for each in listed)] == []
