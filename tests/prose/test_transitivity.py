"""What the reader takes to be plain at a glance must be so at zero, at negative values and between integers."""

import pytest

from checker.prose.transitivity import follows
from checker.terms import negated, parse


def facts(text):
    return [parse(each) for each in text.split(";")]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("Abs(x) < 1; x >= 1", True),
        ("Abs(x) <= 1; x >= 1", False),
        ("Abs(x) < 1/2; x <= -1/2", True),
        ("Abs(x) <= 1/2; x <= -1/2", False),
        ("Abs(x) <= 0; x > 0", True),
        ("Abs(x) <= 0; x >= 0", False),
        ("Abs(x) > 1; x < 0", False),
        ("Abs(x) == 1; x < 0", False),
    ],
)
def test_a_bound_on_an_absolute_value_bounds_both_sides(given, expected):
    bound, other = facts(given)
    assert follows([negated(other)], [bound]) == expected


def test_one_side_does_not_bound_an_absolute_value():
    assert follows(facts("x > -1; x < 1"), facts("Abs(x) < 1"))
    assert not follows(facts("Abs(x) < 1"), facts("x < 1"))
    assert not follows(facts("x >= 1"), facts("Abs(x) == 1"))


def test_signs_pass_to_sums_products_and_quotients():
    assert follows(facts("a*b > 0; a/b + a > 0; a*c >= 0"), facts("a > 0; b > 0; c >= 0"))
    assert not follows(facts("a*c > 0"), facts("a > 0; c >= 0"))
    assert not follows(facts("a/c >= 0"), facts("a > 0; c >= 0"))


def test_a_shift_by_a_number_has_its_direction():
    assert follows(facts("m - 1 < n; m < n + 1"), facts("m <= n"))
    assert not follows(facts("m + 1 <= n"), facts("m < n"))
