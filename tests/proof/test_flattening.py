"""With a formula put in for the opaque function, the steps fail at just the points where the claim does."""

from itertools import product

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from checker.kernel.witness import outcome_at, value_of
from checker.terms import ZERO, Sequent, num, parse, substitute, variable

X, Y = variable("x"), variable("y")
FAILS = ("violated", "undefined")

numbers = st.recursive(
    st.sampled_from(["x", "y", "0", "1", "f(x)", "f(1/x)", "f(x/x)", "f(0*(1/y))"]),
    lambda inner: (
        st.builds("f({})".format, inner) | st.builds("({} {} {})".format, inner, st.sampled_from("+-*/"), inner)
    ),
    max_leaves=3,
)
conditions = st.recursive(
    st.builds("({} {} {})".format, numbers, st.sampled_from(["<", "<=", "==", "!="]), numbers),
    lambda inner: (
        st.builds("(not {})".format, inner)
        | st.builds("({} {} {})".format, inner, st.sampled_from(["and", "or"]), inner)
    ),
    max_leaves=3,
)


def concrete(text):
    return parse(text.replace("f(", "Abs(-1 + "))


def outcome(step, point):
    values = {
        each: substitute(concrete(step.notation.get(each.name, each.name)), point) for each in step.sequent.variables
    }
    return outcome_at(step.sequent, {each: value_of(value) or ZERO for each, value in values.items()})


@settings(max_examples=80, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(conditions, conditions)
def test_flattening_keeps_the_meaning(read, assumption, claim):
    text = f"@lemma('t')\ndef t(f: Fn, x: Real, y: Real):\n    assume({assumption})\n    have({claim})\n"
    steps = read(text).lemmas[0].steps
    meant = Sequent((X, Y), (concrete(assumption),), concrete(claim))
    for x, y in product((-1, 0, 1, 2), repeat=2):
        point = {X: num(x), Y: num(y)}
        failing = [step for step in steps if outcome(step, point) in FAILS]
        if outcome_at(meant, point) in FAILS:
            assert failing
        else:
            assert all(step.unstated for step in failing)
