"""What the text calls a matrix, a set or a complex number is not read as a real number."""

import pytest

from checker.terms import show, subterms


def goal(read, words, formula):
    (step,) = read(rf"{words} \[ {formula} \]")
    return step.unread or show(step.sequent.goal)


@pytest.mark.parametrize(
    "words",
    [
        "Let $a, b$ be matrices.",
        r"Let $a$ and $b$ be $n \times n$ matrices.",
        r"Let $a, b \in \mathbb{R}^{n \times n}$.",
        "Let $a$, $b$ be quaternions.",
        "For linear operators $a$ and $b$,",
    ],
)
def test_a_product_of_matrices_is_opaque(read, words):
    assert goal(read, words, "ab = ba") == "ab == ba"


@pytest.mark.parametrize("words", [r"Let $a, b \in G$.", "Let $a, b$ be elements of a group."])
def test_members_of_an_unknown_set_need_not_commute(read, words):
    assert "their order matters" in goal(read, words, "ab = ba")
    assert goal(read, words, "a + b = b + a") == "a + b == b + a"


@pytest.mark.parametrize(
    "words",
    [
        r"Let $a, b \in [0, 1]$.",
        r"Let $a, b \in \mathbb{C}$.",
        "Let $a$ and $b$ be the eigenvalues of a matrix.",
        "Let $a$ and $b$ be matrix entries.",
        "% stepcheck: real a, b\nLet $a, b \\in G$.",
    ],
)
def test_numbers_commute(read, words):
    assert goal(read, words, "ab = ba") == "a*b == b*a"


@pytest.mark.parametrize(
    "words",
    [
        r"Let $z \in \mathbb{C}$.",
        r"Let $z \in \mathbb{F}_p$.",
        "Let $z$ be a complex number.",
        "Let $z$ be a root of unity.",
        "For complex $z$,",
        "Let $z = x + iy$.",
        "Let $z = 1 + i$.",
        r"Let $z = re^{i\theta}$.",
    ],
)
@pytest.mark.parametrize("formula", [r"z^2 \ge 0", r"z^2 + 1 \ne 0", "e^z > 0"])
def test_no_order_is_taken_for_granted_of_a_complex_number(read, words, formula):
    assert goal(read, words, formula).endswith("add `% stepcheck: real z`")


@pytest.mark.parametrize(
    "words",
    [
        r"Let $z \in \mathbb{R}$ and $w \in \mathbb{C}$.",
        r"Let $z \in \mathbb{Z}_{\ge 0}$.",
        r"Let $z = \sum_i a_i$.",
        "Let $z$ be the sample complexity.",
        "Let $z$ be the dimension of the matrix $A$.",
        "Let $z$ be the operator norm.",
        "Let $z$ be a symmetric random variable.",
        "% stepcheck: real z\nLet $z \\in \\mathbb{C}$.",
    ],
)
def test_a_real_number_near_other_things_is_still_read(read, words):
    assert goal(read, words, r"z^2 \ge 0") == "z**2 >= 0"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(z + 1)^2 = z^2 + 2z + 1", "(z + 1)**2 == z**2 + 2*z + 1"),
        (r"|z|^2 \ge 0", "abs_z**2 >= 0"),
        ("|z|^2 = z^2", "abs_z**2 == z**2"),
    ],
)
def test_identities_carry_over_to_complex_numbers_and_a_modulus_is_opaque(read, formula, expected):
    assert goal(read, r"Let $z \in \mathbb{C}$.", formula) == expected


@pytest.mark.parametrize("words", ["Let $A, B$ be sets.", r"Let $A, B \subseteq X$.", "Let $A$ and $B$ be events."])
def test_sets_do_not_cancel_and_their_sizes_are_opaque(read, words):
    assert "may be sets" in goal(read, words, "(A - B) + B = A")
    assert goal(read, words, r"|A + B| \le |A| + |B|") == "abs_ApB <= abs_A + abs_B"


def test_a_positive_matrix_is_no_number(read):
    (step,) = read(r"\begin{lemma} Let $A$ be a matrix. Let $A > 0$. Then \[ A^2 > 0 \] \end{lemma}")
    assert show(step.sequent.goal) == "A2 > 0"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $u, v$ be vectors in a complex Hilbert space. Then \[ \langle u, v\rangle = \langle v, u\rangle \]",
        r"Let $z \in \mathbf{C}$. Then \[ |z|^2 = z^2 \]",
    ],
)
def test_other_ways_to_say_complex_keep_a_quantity_opaque(read, text):
    (step,) = read(text)
    assert {each.op for each in subterms(step.sequent.goal)} <= {"==", "**", "num", "real"}
