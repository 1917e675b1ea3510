"""`fix --write` leaves a lemma that holds as printed, or leaves it alone. `annotate --write` only adds comments."""

import re

import pytest

EXPANSION = r"LEMMA \label{a} <<real x>> Then \[ (x+1)^2 \ge 4x. \] PROOF \[ (x+1)^2 = (x-1)^2 + 4x \ge 4x. \] QED"


def test_a_slip_in_a_proof_is_mended(stepcheck, paper):
    right = paper(EXPANSION).read_text()
    file = paper(EXPANSION.replace("(x-1)^2", "(x-1)^3"))
    assert stepcheck("fix", file, "--write").code == 0
    assert file.read_text() == right


def test_a_statement_is_weakened_only_if_its_lemma_is_named(stepcheck, paper):
    file = paper(r"LEMMA \label{a} <<assume x \ge 0>> Then \[ (x+1)^2 \ge 5x. \] END")
    before = file.read_text()
    assert "it changes what the lemma states" in stepcheck("fix", file, "--write").err
    assert file.read_text() == before
    assert stepcheck("fix", "paper.tex::a", "--write").code == 0
    assert file.read_text() != before


@pytest.mark.parametrize(
    "text",
    [
        r"LEMMA <<assume L > 0>> <<let h = \frac{3}{L}>> With the usual step, \[ L h^2 \le h. \] END",
        r"LEMMA <<assume L > 0>> <<let h = \frac{3}{L}>> With $h = \frac{3}{L}$, \[ L h^2 \le h. \] END",
        EXPANSION.replace("(x-1)^2", "(x-1)^3").replace("QED", r"Hence $\sin x \ge x + y$. QED"),
        r"LEMMA <<assume x > 0>> Then \[ 3x \le 2x. \] PROOF \[ 3x \le x \le 2x. \] QED",
        r"LEMMA <<assume x > 0>> All is well. PROOF Suppose not. Then \[ 2x \le x, \] a contradiction. QED",
        r"In the field with five elements, \[ 2 \cdot 3 = 1. \]",
    ],
    ids=[
        "a directive",
        "a definition",
        "a second fault",
        "a conclusion that the proof repeats",
        "a contradiction",
        "surveyed",
    ],
)
def test_no_edit_is_made_unless_the_whole_lemma_then_holds_as_printed(stepcheck, paper, text):
    file = paper(text)
    before = file.read_bytes()
    stepcheck("fix", file, "--write")
    assert file.read_bytes() == before


def test_annotate_turns_premises_into_directives(stepcheck, paper):
    file = paper("LEMMA\nLet $x \\ge 1$.\nThen\n\\[ x^2 \\ge x. \\]\nEND")
    before = file.read_text()
    assert "would be proved" in stepcheck("annotate", file).err
    assert file.read_text() == before
    stepcheck("annotate", file, "--write")
    assert re.sub("% stepcheck.*", "", file.read_text()).split() == before.split()
    assert stepcheck("verify", file, "--format", "json").data["lemmas"][0]["status"] == "proved"
