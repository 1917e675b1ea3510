"""A verdict needs evidence for this very sequent."""

import pytest

from checker.kernel.judge import judge
from checker.kernel.verdict import Rejected
from checker.terms import Sequent, parse, variable, variables_of

NAMES = {"n": variable("n", integer=True)}
POSITIVE = ["1 = assume : (< 1 x)", "2 = arithmetic 1 : (< 0 x)"]
ABSURD = ["1 = assume : (< x x)", "2 = arithmetic 1 : (or)"]
NO_GAP = "sin(1)**2 + cos(1)**2 - 1"  # 0, which evaluation cannot tell
GAP_IS_ZERO = [
    "1 = axiom ; pythagoras",
    "2 = apply 1 : x 1",
    "$1 = (- (+ (** (sin 1) 2) (** (cos 1) 2)) 1)",
    "3 = arithmetic 2 : (and (== $1 0) (<= $1 0))",
]


def verdict(claim, assumed, evidence):
    hypotheses, goal = tuple(parse(text, NAMES) for text in assumed), parse(claim, NAMES)
    return judge(Sequent(variables_of(*hypotheses, goal), hypotheses, goal), evidence).verdict


@pytest.mark.parametrize(
    ("claim", "assumed", "evidence", "expected"),
    [
        ("x > 0", ["x > 1"], {"proof": POSITIVE}, "proved"),
        ("x > 0", ["1 < x < 3"], {"proof": POSITIVE, "admitted": {"x": "2"}}, "proved"),
        ("x > 0", ["x < x"], {"contradiction": ABSURD}, "vacuous"),
        ("x > 0", ["x < 1"], {"witness": {"x": "-pi"}}, "refuted"),
        ("1/n > 0", [], {"witness": {"n": "0"}}, "undefined"),
        ("x > 0", [], {"witness": {"x": NO_GAP}, "proof": GAP_IS_ZERO}, "refuted"),
        ("1/x > 0", [], {"witness": {"x": NO_GAP}, "proof": GAP_IS_ZERO}, "undefined"),
    ],
)
def test_accepted(claim, assumed, evidence, expected):
    assert verdict(claim, assumed, evidence) == expected


@pytest.mark.parametrize(
    ("claim", "assumed", "evidence"),
    [
        ("x > 0", [], {"proof": POSITIVE}),
        ("x > 0", ["x > 1 or x < 0"], {"proof": POSITIVE}),
        ("x > 0", ["not x > 1"], {"proof": POSITIVE}),
        ("x > 2", ["x > 1"], {"proof": POSITIVE}),
        ("x > 0", ["x > 1"], {"proof": []}),
        ("x > 0", ["x > 1"], {"proof": [*POSITIVE, "3 = assume : (< 1 x)"]}),
        ("n > 0", ["n > 1"], {"proof": [line.replace(" x", " n") for line in POSITIVE]}),
        ("1/x == 1/x", [], {"proof": ["1 = logic : (== (/ 1 x) (/ 1 x))"]}),
        ("x > 0", ["x > 1"], {"proof": POSITIVE, "admitted": {"x": "1"}}),
        ("x > 0", ["x > 1"], {"proof": POSITIVE, "trust": True}),
        ("x > 0", ["x > 1"], {"contradiction": POSITIVE}),
        ("x > 0", ["x <= x"], {"contradiction": ABSURD}),
        ("x > 0", [], {}),
        ("x > 0", [], ["proof"]),
        ("x > 0", [], None),
        *(("x > 0", [], {"witness": point}) for point in ({"x": "1"}, {}, {"x": -1}, ["x"], {"x": "-"}, {"x": "-y"})),
        ("x < x", [], {"witness": {"x": "0 < 1"}, "proof": GAP_IS_ZERO}),
        ("x > 0", [], {"witness": {"x": "1/0"}}),
        ("x > 0", [], {"witness": {"x": NO_GAP}}),
        ("x > 0", ["x != 0"], {"witness": {"x": "0"}}),
        ("x > 0", ["1/x < 1"], {"witness": {"x": "0"}}),
        ("n > 0", [], {"witness": {"n": "-1/2"}}),
        ("n > 0", [], {"witness": {"n": "-1/2"}, "proof": GAP_IS_ZERO}),
        ("x >= 0", [], {"witness": {"x": NO_GAP}, "proof": GAP_IS_ZERO}),
        ("x > 0", ["x != 0"], {"witness": {"x": NO_GAP}, "proof": GAP_IS_ZERO}),
        ("x < x", [], {"witness": {"x": "1/0"}, "proof": GAP_IS_ZERO}),
        ("x > 0", [], {"witness": {"x": "1"}, "proof": ["1 = assume : (or)"]}),
    ],
)
def test_rejected(claim, assumed, evidence):
    with pytest.raises(Rejected):
        verdict(claim, assumed, evidence)


def test_a_sequent_must_list_its_variables():
    with pytest.raises(ValueError, match="variables"):
        judge(Sequent((), (), parse("x > 0")), {"proof": POSITIVE})
