"""High powers of a literal are worked out by the ring rule, and only to their true values."""

import pytest

from checker.kernel.rules import derive
from checker.kernel.verdict import Rejected


def ring(power, value):
    return derive([f"1 = ring : (== (** {power}) {value})"])["1"][1]


@pytest.mark.parametrize(
    ("power", "right", "wrong"),
    [
        ("2 32", 2**32, 2**32 + 1),
        ("-2 33", -(2**33), 2**33),
        ("2 -32", f"1/{2**32}", 2**32),
        ("3/2 30", f"{3**30}/{2**30}", 3**30),
        ("0 30", 0, 1),
    ],
)
def test_a_high_power_of_a_literal(power, right, wrong):
    assert ring(power, right).hypotheses == frozenset()
    with pytest.raises(Rejected):
        ring(power, wrong)


@pytest.mark.parametrize(("power", "value"), [("0 -30", 0), ("0 -30", 1), ("-2 61/2", 2**30), ("-2 61/2", -(2**30))])
def test_a_power_with_no_value_is_given_none(power, value):
    with pytest.raises(Rejected):
        ring(power, value)
