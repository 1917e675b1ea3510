"""Whatever edit is made, its text must read back as the step that was proved."""

from fractions import Fraction
from functools import partial

import numpy as np
import pytest

from checker.prose import Text
from checker.readers.claims import read_claim
from checker.readers.latex.claims import read_latex_claim
from checker.repair.candidates.numbers import parameters_of
from checker.repair.candidates.slips import slips
from checker.repair.edits.editor import Editor
from checker.repair.edits.sites import Change, sites_of
from checker.repair.edits.writing import Writer
from checker.results.editing import Edit, edited
from checker.results.repair import Case
from checker.run.reading import read_paths
from checker.search.floats import approximate
from checker.terms import make, num

VALUES = [num(1), num(12), num(Fraction(5, 2)), num(-3), 2 * make("sqrt", num(2))]
DERIVATION = """\
from checker import Pos, calc, lemma

def half(x):
    return x/2 + 1

@lemma("Shared text")
def shared(a: Pos, b: Pos):
    c = a - 3*b
    calc(2*half(a + 4)**2 - half(b)*c <= (a  # a remark
         + b)/c)
"""


def sides(goal):
    points = {x: np.random.default_rng(list(x.name.encode())).uniform(1.2, 1.9, 3) for x in goal.variables}
    with np.errstate(all="ignore"):
        return [np.broadcast_to(approximate(side, points, {}), 3) for side in goal.args]


def misread(read, text, every=2):
    """How many edits were written, and the text of those that mean something else."""
    document = read(text)
    step = document.lemmas[0].steps[0]
    writer, editor = Writer(step, document.sources), Editor(step)
    sites = sites_of(Case(step, document.sources), editor.formulas)
    changes = list(slips(sites, step.sequent.variables[:2], (step.sequent.goal,), (), writer))
    changes += [
        Change("constant", it[0], 0) for dial in parameters_of(sites) for each in VALUES if (it := dial.edits(each))
    ]
    count, wrong = 0, []
    for change in changes[::every]:
        if written := writer.replacement(change):
            (new,) = edited(document.sources, [Edit(*written)]).values()
            meant, found = editor.edited(change.edits).goal, read(new).lemmas[0].steps[0].sequent
            count += 1
            if (
                not found
                or found.goal.op != meant.op
                or not np.allclose(sides(found.goal), sides(meant), equal_nan=True)
            ):
                wrong.append(f"{written[1]}  in  {new}")
    return count, wrong


@pytest.mark.parametrize(
    "claim",
    [
        "2*x**2/(3*y) - (x - 1)*y <= -x**-2 + sqrt(x*y)/4",
        "(1/2)**x*(x + y)**(3/2) - 2/x/y < 1 - (1 - x) + Max(x, 2*y) - exp(-x/2)",
        "x - -y*1.5 == 2**3**x - log(x, 2)**2*(y)",
    ],
)
def test_claim_text(claim):
    count, wrong = misread(read_claim, claim)
    assert count > 100 and not wrong


@pytest.mark.parametrize(
    "claim",
    [
        r"2x^2 y - \frac12 \sqrt2 x\le\frac{3}{4y}(x-1) + e^{-x/2}",
        r"\alpha\log x + 3\sqrt{x}\left(1 - \frac{\alpha}{2}\right)^2 \geq 2\cdot 3^x - |x - 1|",
        r"x y^2 \le \log_{2}(y) + \Bigl(x y\Bigr)",
        r"x/2 + \log^2(2y) - \max\{x, 2y\} < \sqrt x\, 2^y - \log_2 x",
        r"\newcommand{\rate}[2]{\frac{1}{#1(#2-1)}} x^{\rate{4}{y}} \le 2(x+y)\exp(-y)",
    ],
)
def test_latex(claim):
    count, wrong = misread(partial(read_latex_claim, Text), claim, every=3)
    assert count > 30 and not wrong


def test_a_derivation_whose_definitions_are_used_twice(tmp_path):
    path = tmp_path / "shared.py"
    path.write_text(DERIVATION)
    count, wrong = misread(lambda text: read_paths([str(path)], {str(path): text}).document, DERIVATION)
    assert count > 100 and not wrong
