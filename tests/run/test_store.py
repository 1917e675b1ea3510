import errno
import json
import os
import shutil
from pathlib import Path

import pytest

SQUARES = Path("proofs/derivations/chain_py/squares.json")


def stored(folder="proofs"):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def replayed(outcome):
    return [step["replayed"] for step in outcome.data["steps"]]


@pytest.fixture
def verified(stepcheck, chain):
    assert stepcheck("verify").code == 0
    return chain


def test_certificates_repeat_byte_for_byte_across_processes(verified, start, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    assert start("verify", "--proofs", elsewhere, "--jobs", "2").wait() == 0
    assert stored(elsewhere) == stored()
    assert json.loads(SQUARES.read_text())["version"] == 1


def test_unchanged_files_are_not_rewritten(stepcheck, verified):
    before = SQUARES.stat()
    assert replayed(stepcheck("verify", "--format", "json")) == [True, True, True]
    assert (SQUARES.stat().st_ino, SQUARES.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_only_a_changed_step_is_searched_again(stepcheck, verified, edit):
    edit(verified, "2*sqrt(δ*b)", "3*sqrt(δ*b)")
    assert replayed(stepcheck("verify", "--format", "json")) == [True, False, True]
    assert len(json.loads(SQUARES.with_name("root_of_sum.json").read_text())["steps"]) == 2


def test_renaming_and_moving_cost_nothing_and_leave_nothing_behind(stepcheck, verified, edit):
    edit(verified, "def squares", "# moved down\ndef Renamed")
    verified.rename("derivations/moved.py")
    assert replayed(stepcheck("verify", "--format", "json")) == [True, True, True]
    assert {Path(name).parent.name for name in stored()} == {"moved_py"}
    assert len(stored()) == 2


def test_pruning_spares_what_was_not_checked_and_what_is_not_ours(stepcheck, verified, write):
    write("proofs/derivations/chain_py/notes.json", '{"mine": 1}')
    write("derivations/other.py", verified.read_text().replace("6*x*y", "5*x*y"))
    assert stepcheck("verify").code == 0
    before = stored()
    assert stepcheck("verify", "derivations/chain.py::squares").code == 0
    assert stepcheck("verify", "derivations/other.py").code == 0
    assert stored() == before
    assert "derivations/chain_py/notes.json" in before


def test_undoing_a_bad_edit_is_free(stepcheck, verified, edit):
    before = stored()
    edit(verified, "6*x*y", "7*x*y")
    for _ in range(2):
        broken = stepcheck("verify", "--no-repair")
        assert "it had a certificate before an edit, as 6*x*y" in broken.out
    edit(verified, "7*x*y", "6*x*y")
    assert replayed(stepcheck("verify", "--format", "json")) == [True, True, True]
    assert stored() == before


@pytest.mark.parametrize("broken", [r"3n + n^3 + \sum_{i=1}^n i^2 \ge 6", r"3n + n^3 + n^2 \ge 6"])
def test_a_step_with_a_sum_keeps_its_last_proof_too(stepcheck, write, edit, broken):
    true = r"3n + n^3 + \sum_{i=1}^n i^2 \ge 4"
    paper = write("paper.tex", f"% stepcheck: integer n\n% stepcheck: assume n \\ge 1\n\\[ {true} \\]")
    assert stepcheck("verify", paper, "--format", "json").verdicts == ["proved"]
    edit(paper, true, broken)
    outcome = stepcheck("verify", paper, "--format", "json")
    assert (outcome.verdicts, outcome.err) == (["refuted"], "")
    assert "before an edit, as 3*n + n**3 + Sum(" in stepcheck("verify", paper, "--no-repair").out
    edit(paper, broken, true)
    assert stepcheck("replay", paper, "--format", "json").verdicts == ["proved"]


def test_replay_needs_every_certificate_and_writes_none(stepcheck, verified):
    assert stepcheck("replay").code == 0
    SQUARES.unlink()
    outcome = stepcheck("replay")
    assert outcome.code == 1
    assert "Lemma 2: step 1 of 1 has no valid certificate" in outcome.out
    assert not SQUARES.exists()


def test_replay_loads_neither_numpy_nor_sympy(verified, start):
    process = start("replay", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in process.communicate()[1].splitlines()}
    assert process.returncode == 0
    assert "checker.kernel.rules" in imported
    assert not imported & {"numpy", "sympy"}


@pytest.mark.parametrize(
    "alter",
    [
        lambda entry: entry["evidence"]["proof"].pop(),
        lambda entry: entry["evidence"].update(proof="trust me"),
        lambda entry: entry.update(evidence={"witness": {"x": "1", "y": "1"}}),
        lambda entry: entry.update(evidence=None),
        lambda entry: entry["problem"].update(claim="1 <= 0"),
    ],
)
def test_an_altered_certificate_is_rejected(stepcheck, verified, alter):
    before = stored()
    file = json.loads(SQUARES.read_text())
    alter(*file["steps"].values())
    SQUARES.write_text(json.dumps(file))
    outcome = stepcheck("replay", "--format", "json")
    assert (outcome.code, outcome.verdicts) == (1, ["proved", "proved", "unknown"])
    outcome = stepcheck("verify")
    assert outcome.code == 0
    assert "rejected" in outcome.err
    assert stored() == before


def test_a_true_steps_certificate_does_not_prove_a_false_one(stepcheck, verified, edit):
    (honest,) = json.loads(SQUARES.read_text())["steps"].values()
    edit(verified, "6*x*y", "7*x*y")
    stepcheck("verify", "--no-repair")
    file = json.loads(SQUARES.read_text())
    next(iter(file["steps"].values()))["evidence"] = honest["evidence"]
    SQUARES.write_text(json.dumps(file))
    assert stepcheck("replay", "--format", "json").verdicts[2] == "unknown"
    assert stepcheck("verify", "--format", "json", "--no-repair").verdicts[2] == "refuted"


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> theirs\n", "merge conflict"),
        (lambda text: "[" * 100_000, "not a certificate file"),
        (lambda text: json.dumps(json.loads(text) | {"steps": {"a": []}}), "not a certificate file"),
    ],
)
def test_a_damaged_file_is_named_and_mended(stepcheck, verified, damage, said):
    before = stored()
    SQUARES.write_text(damage(SQUARES.read_text()))
    assert stepcheck("replay").code == 1
    outcome = stepcheck("verify")
    assert outcome.code == 0
    assert str(SQUARES) in outcome.err
    assert said in outcome.err
    assert stored() == before


def test_a_newer_format_is_left_alone(stepcheck, verified, edit):
    edit(SQUARES, '"version": 1', '"version": 2')
    before = stored()
    outcome = stepcheck("verify")
    assert (outcome.code, stored()) == (0, before)
    assert "newer" in outcome.err


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EROFS])
def test_a_full_or_read_only_disk_loses_nothing(stepcheck, verified, edit, monkeypatch, number):
    def refuse(descriptor):
        raise OSError(number, os.strerror(number))

    before = stored()
    edit(verified, "6*x*y", "5*x*y")
    monkeypatch.setattr(os, "fsync", refuse)
    outcome = stepcheck("verify")
    assert (outcome.code, stored()) == (0, before)
    assert f"could not save certificates in proofs: {os.strerror(number)}" in outcome.err


def test_two_runs_at_once_agree(verified, start):
    before = stored()
    shutil.rmtree("proofs")
    runs = [start("verify", "--jobs", "1") for _ in range(2)]
    assert [(run.communicate()[1], run.returncode) for run in runs] == [("", 0), ("", 0)]
    assert stored() == before
