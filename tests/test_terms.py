import pickle
from fractions import Fraction

import pytest

from checker.terms import E, ParseError, Sequent, digest, num, parse, parse_with_places, show, substitute, variable


@pytest.mark.parametrize(
    "text",
    ["x/x", "-x**2", "(-x)**2", "2**(-x)", "(a**b)**c", "a - (b - c)", "a/(b*c)", "0 < d <= 1 or not (x == 2)"],
)
def test_text_is_kept_as_written(text):
    assert show(parse(text)) == text


def test_literals_are_exact():
    assert parse("0.10000000000000000001").value == Fraction(10**19 + 1, 10**20)


def test_a_declared_name_shadows_a_constant():
    shadow = variable("E")
    assert parse("E", {"E": shadow}) is shadow
    assert show(shadow + E) == "E + exp(1)"


def test_substitution_is_simultaneous():
    x, y = variable("x"), variable("y")
    assert substitute(x - y, {x: y, y: x}) is y - x


def test_pickling_keeps_identity():
    term = parse("sqrt(x)") * num(Fraction(-1, 3))
    assert pickle.loads(pickle.dumps(term)) is term


def test_places_tell_equal_constants_apart():
    places = dict(parse_with_places("2*(x + 2) <= 3").places())
    assert (places[0, 0].start, places[0, 1, 1].start, places[()].sign) == (0, 7, (10, 12))


def test_digest_tells_integers_from_reals():
    real, integer = variable("n"), variable("n", integer=True)
    assert len({digest(Sequent((n,), (), parse("n > 0", {"n": n}))) for n in (real, integer)}) == 2


@pytest.mark.parametrize(
    ("text", "message", "start"),
    [
        ("x^2", "write \\*\\*", 1),
        ("2x", "write \\*", 1),
        ("sqr(x)", "did you mean sqrt", 0),
        ("(x < 1) + 2", "not a condition", 1),
        ("1e99999", "digits", 0),
        ("(" * 99 + "x" + ")" * 99, "nested", 61),
        ("x <", "found the end", 3),
    ],
)
def test_errors_have_a_place(text, message, start):
    with pytest.raises(ParseError, match=message) as caught:
        parse(text)
    assert caught.value.start == start
