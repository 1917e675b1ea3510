"""A directive that comes too late for its step is not passed over in silence."""

import pytest

from checker.proof.source import InputError

STEP = r"\[ x^2 \ge \log x + a_1 \]"
ASSUME = "\n% stepcheck: assume x \\ge 1\n"
PROOF = r"\begin{proof} \[ x > 0 \] \end{proof}"


def lemma(body):
    return rf"\begin{{lemma}} {body} \end{{lemma}}"


def warnings(steps):
    return [note for step in steps for note in step.notes if note.startswith("warning: ")]


@pytest.mark.parametrize(
    "text",
    [
        lemma(STEP + ASSUME) + PROOF,
        lemma(STEP + ASSUME + r"\[ y > 0 \]"),
        lemma(STEP) + ASSUME + PROOF,
        lemma(STEP + "\n% stepcheck: log 2\n"),
        lemma(STEP + "\n% stepcheck: let x = 2\n"),
        lemma(STEP + "\n% stepcheck: assume a_i \\ge 0 for i\n"),
        STEP + ASSUME,
        f"\n{STEP} {ASSUME.lstrip()} \\[ x > 0 \\]",
        rf"\[ x^2 \ge x {ASSUME} \]",
    ],
)
def test_a_directive_after_its_step_draws_one_warning(read, text):
    steps = read(text)
    assert not steps[0].sequent.hypotheses
    assert warnings(steps) == warnings(steps[:1])
    assert warnings(steps) == [
        "warning: the directive at line 2 stands after this step and does not apply to it; move it up"
    ]


@pytest.mark.parametrize(
    "text",
    [
        lemma(ASSUME + STEP) + PROOF,
        lemma(STEP + ASSUME + STEP),
        lemma(STEP + "\n% stepcheck: assume y > 0\n") + PROOF,
        lemma(STEP + "\n% stepcheck: let v = 2x\n") + PROOF,
        lemma(STEP) + rf"\begin{{proof}} {ASSUME} {STEP} \end{{proof}}",
        lemma(STEP) + ASSUME + lemma(STEP),
    ],
)
def test_a_directive_for_what_follows_draws_none(read, text):
    assert not warnings(read(text))


@pytest.mark.parametrize("mark", ["skip", "cite Markov", "erratum", "use main"])
def test_a_mark_after_the_last_display_of_a_statement_does_not_pass_to_its_proof(read, mark):
    with pytest.raises(InputError, match="no display of this lemma follows"):
        read(lemma(f"{STEP}\n% stepcheck: {mark}\n") + PROOF)
