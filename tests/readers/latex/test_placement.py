"""A directive that comes too late for its step is not passed over in silence."""

import pytest

from checker.proof.source import InputError
from checker.run.papers import read_latex

STEP = r"\[ x^2 \ge \log x + a_1 \]"
ASSUME = "\n% stepcheck: assume x \\ge 1\n"
PROOF = r"\begin{proof} \[ x > 0 \] \end{proof}"


def lemma(body):
    return rf"\begin{{lemma}} {body} \end{{lemma}}"


@pytest.fixture
def warnings(tmp_path):
    def of(text):
        (path := tmp_path / "paper.tex").write_text(text)
        return [each.partition(".tex:")[2] for lemma in read_latex(path).lemmas for each in lemma.warnings]

    return of


@pytest.mark.parametrize(
    "text",
    [
        lemma(STEP + ASSUME),
        lemma(STEP + "\n% stepcheck: log 2\n"),
        lemma(STEP + "\n% stepcheck: let x = 2\n"),
        lemma(STEP + "\n% stepcheck: assume a_i \\ge 0 for i\n"),
        STEP + ASSUME,
        f"\n{STEP} {ASSUME.lstrip()} \\[ x > 0 \\]",
        rf"\[ x^2 \ge x {ASSUME} \]",
    ],
)
def test_a_directive_after_its_step_draws_one_warning(read, warnings, text):
    assert not read(text)[0].sequent.hypotheses
    (warning,) = warnings(text)
    assert warning.startswith("2: this directive") and warning.endswith("move it up")


@pytest.mark.parametrize("text", [lemma(STEP + ASSUME) + PROOF, lemma(STEP) + ASSUME + PROOF])
def test_a_statement_is_checked_without_a_directive_that_only_its_proof_has(read, text):
    statement, _ = read(text)
    assert not statement.sequent.hypotheses and not statement.surveyed


@pytest.mark.parametrize(
    "text",
    [
        lemma(ASSUME + STEP) + PROOF,
        lemma(STEP + ASSUME + STEP),
        lemma(STEP + "\n% stepcheck: let v = 2x\n") + PROOF,
        lemma(STEP) + rf"\begin{{proof}} {ASSUME} {STEP} \end{{proof}}",
        lemma(STEP) + ASSUME + lemma(STEP),
    ],
)
def test_a_directive_for_what_follows_draws_none(warnings, text):
    assert not warnings(text)


@pytest.mark.parametrize("mark", ["skip", "cite Markov", "erratum", "use main"])
def test_a_mark_after_the_last_display_of_a_statement_does_not_pass_to_its_proof(read, mark):
    with pytest.raises(InputError, match="no display of this lemma follows"):
        read(lemma(f"{STEP}\n% stepcheck: {mark}\n") + PROOF)
