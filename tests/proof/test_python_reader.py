import runpy
from pathlib import Path

import pytest

from checker.files import MAX_BYTES, read_source
from checker.proof.problem import problem_of, sequent_of
from checker.proof.source import InputError, encoded
from checker.readers.python import read_python

HEAD = "@lemma('t')\ndef t(x: Real, n: Int, f: Fn, A: Object):\n"


def body(*lines):
    return HEAD + "".join(f"    {line}\n" for line in lines)


def text_at(source, span):
    return source.text[span.start : span.end]


def goal(document):
    return repr(document.lemmas[-1].steps[-1].sequent.goal)


def test_terms_are_read_as_written(read):
    document = read(body("calc(x/x + 0.10000000000000000001 <= x**(1/4)*Rational(1, 3) - S.Half)"))
    assert goal(document) == "x/x + 10000000000000000001/100000000000000000000 <= x**(1/4)*(1/3) - 1/2"


def test_definitions_splice_in_from_any_file(read):
    other = "x = Symbol('x')\nsquare = x**2\ndef twice(y):\n    z = y + y\n    return z\n"
    text = "import other\nfrom .other import twice as double\n" + body("calc(double(other.square) >= 0)")
    assert goal(read(text, other=other)) == "x**2 + x**2 >= 0"


def test_nothing_is_run(read, tmp_path):
    marker = tmp_path / "ran"
    with pytest.raises(InputError, match="read and not run"):
        read("from other import *\n" + body("calc(x <= x)"), other=f"open({str(marker)!r}, 'w')\n")
    assert not marker.exists()


def test_only_applied_lemmas_of_other_files_are_included_and_come_first(read):
    other = "@lemma('a')\ndef a():\n    calc(0 < 1)\n@lemma('b')\ndef b():\n    calc(0 < 2)\n"
    text = "from other import a, b\n" + body("later()") + "@lemma('l')\ndef later():\n    a()\n"
    document = read(text, other=other)
    assert [lemma.name for lemma in document.lemmas] == ["a", "later", "t"]
    assert document.lemmas[1].uses == (document.lemmas[0].key,)


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r")])
def test_places_count_characters_in_the_file_as_saved(tmp_path, encoding, newline):
    lines = [
        "from checker import *",
        "@lemma('é')",
        "def t(é: Real):",
        "    v = 7*é",
        "    calc((é + é)  # <= (",
        "  <= v)",
    ]
    path = tmp_path / "a.py"
    path.write_bytes(newline.join(lines).encode(encoding))
    document = read_python([path])
    step, source = document.lemmas[0].steps[0], document.sources[path.as_posix()]
    assert encoded(source.text) == path.read_bytes()
    assert (step.location.line, step.location.column, text_at(source, step.location)) == (6, 3, "<=")
    assert [text_at(source, step.spans[each]) for each in [(0,), (0, 1), (1,), (1, 0)]] == ["é + é", "é", "7*é", "7"]
    assert text_at(source, step.signs[(1,)]) == "*"


def test_a_link_after_a_marker_is_placed_at_its_own_sign(read):
    document = read(body("calc(x <= (x + 1) | cite('a < b') | by() < (x + 2) | erratum('no'))"))
    (source,) = document.sources.values()
    assert [text_at(source, step.location) for step in document.lemmas[0].steps] == ["<=", "<"]


def test_opaque_calls_keep_the_author_s_spelling(read):
    step = read("@lemma('t')\ndef t(ϵ: Real, m: Fn):\n    calc(m(ϵ - 1) <= ϵ)").lemmas[0].steps[0]
    assert sorted(step.notation.values()) == ["m(ϵ - 1)", "ϵ"]
    assert all(each.name.isidentifier() for each in step.sequent.variables)


def test_overrides_replace_a_file_s_text(read, tmp_path):
    (source,) = read(body("calc(x <= 1)")).sources.values()
    edited = read_python([tmp_path / "main.py"], {source.file: source.text.replace("<= 1", "<= 2")})
    assert goal(edited) == "x <= 2"


DOUBLING = "d0 = 1\n" + "".join(f"d{i + 1} = d{i} + d{i}\n" for i in range(40))
MISTAKES = [
    (body("calc(x <= )"), ")", "syntax error"),
    (body("calc(y <= x)"), "y", "y is not declared"),
    (body("calc(sqr(x) <= x)"), "sqr", "not declared"),
    (body("calc(x^2 >= 0)"), "^", "write ** for a power"),
    (body("calc(x(n + 1) >= 0)"), "x", "write * for a product"),
    (body("calc(0 <= x >= 1)"), "0 <= x >= 1", "both up and down"),
    (body("calc(x + 1)"), "x + 1", "expected a condition"),
    (body("calc(x <= 1, 1 <= 2)"), "calc(x <= 1, 1 <= 2)", "one chain"),
    (body("calc(x is n)"), "is", "expected one of"),
    (body("calc(A <= 1)"), "A", "this is an object"),
    (body("calc(sqrt(x, 2) <= 1)"), "sqrt(x, 2)", "does not take 2 arguments"),
    (body("calc(f(x) <= f(x, x))"), "f(x, x)", "elsewhere f takes"),
    (body("calc(x <= 1 | by(x <= 1))"), "x <= 1", "named fact"),
    (body("calc(x | erratum('e') <= 1)"), "erratum('e')", "after the right side"),
    (body("calc((x <= 1 <= 2) | erratum('e'))"), "x <= 1 <= 2", "one link"),
    (body("calc(x <= 1)", "assume(x <= 1)"), "assume(x <= 1)", "before its first step"),
    (body("assume(x <= O(1))", "calc(x <= 1)"), "O(1)", "name the constant"),
    (body("calc(x == o(n))"), "x == o(n)", "needs a limit"),
    (body("calc(x == 1 + O(n))"), "1 + O(n)", "whole claim"),
    (body("x <= 1"), "x <= 1", "no effect"),
    (body("x = 1"), "x", "already has a meaning"),
    (body("for k in ints(1): pass"), "for k in ints(1): pass", "write all("),
    (body("have(all(k > 0 for k in range(3)))"), "range", "not declared"),
    (body("have(x > 0 or all(1/k > 0 for k in ints()))"), "all(1/k > 0 for k in ints())", "whole assumption"),
    (body("t(x, n, f, A)"), "t(x, n, f, A)", "t applies t"),
    (body("u()") + "@lemma('u')\ndef u():\n    t(1, 1, 1, 1)", "t(1, 1, 1, 1)", "t applies u applies t"),
    (body("u()") + "@lemma('u')\ndef u(y: Real):\n    calc(y <= y)", "u()", "needs a value for y"),
    (body("with induction(n, x > 0, start=n): pass"), "induction(n, x > 0, start=n)", "cannot depend on n"),
    (body("with induction(n, x > 0, start=0) as ih:", "    with base(): have(x > 0 | by(ih))"), "ih", "not declared"),
    (body("with cases(x > 0):", "    if x > 0: h = have(x > 0)", "have(x > 0 | by(h))"), "h", "not declared"),
    (body("h = statement(x > 0)"), "h = statement(x > 0)", "cannot use it"),
    (body("calc(1e99999 <= x)"), "1e99999", "digits"),
    ("@lemma('t')\ndef t(x):\n    calc(x <= x)", "x", "say what x is"),
    ("@lemma('t')\ndef t(l: Real, ℓ: Real):\n    calc(l <= ℓ)", "ℓ: Real", "one name"),
    ("def t(x: Real):\n    calc(x <= x)", "calc(x <= x)", "needs @lemma"),
    ("import numpy", "numpy", "cannot find numpy.py"),
    ("from sympy import zeta", "zeta", "not supported"),
    ("a = 1\na = 2", "a", "defined twice"),
    ("a = b\nb = a + 1\n" + body("calc(a <= x)"), "b", "in terms of itself"),
    ("p = Symbol('x', positive=True)\n" + body("calc(p > 0)"), "Symbol('x', positive=True)", "not in flags"),
    (DOUBLING + body("calc(d40 <= x)"), "d13 + d13", "long"),
]


@pytest.mark.parametrize(("text", "place", "message"), MISTAKES, ids=[each[2] for each in MISTAKES])
def test_a_mistake_gets_its_place_and_a_message(read, text, place, message):
    with pytest.raises(InputError) as caught:
        read(text)
    assert message in caught.value.message
    assert text_at(caught.value.source, caught.value.span) == place


@pytest.mark.parametrize("term", ["(" * 5000 + "x" + ")" * 5000, "+".join(["x"] * 5000), "-" * 900 + "x"])
def test_deep_terms_are_refused(read, term):
    with pytest.raises(InputError):
        read(body(f"calc({term} <= 1)"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no such file"),
        ("x".encode("utf-16"), "UTF-16"),
        (b"a\0", "not a text"),
        (b"a" * (MAX_BYTES + 1), "larger"),
    ],
    ids=["missing", "utf-16", "binary", "large"],
)
def test_unreadable_files_are_refused(tmp_path, content, message):
    if content:
        (tmp_path / "a.py").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_source(tmp_path / "a.py")


def test_a_comment_or_a_title_need_not_be_in_utf_8(tmp_path):
    (path := tmp_path / "a.py").write_bytes(
        b"from checker import *\n@lemma('\xe9')\ndef t(x: Real): cite('\xe9', x < 1)"
    )
    assert read_python([path]).lemmas[0].steps[0].location.column == 29


def test_a_derivation_can_still_be_imported_by_python():
    names = runpy.run_path(str(Path(__file__).parents[2] / "derivations" / "probability.py"))
    with pytest.raises(RuntimeError, match="read and not run"):
        names["tails_decrease"](None, 0, 1)


@pytest.mark.parametrize(
    ("lines", "said", "place"),
    [
        (["v = n**2", "calc(Sum(v, (n, 1, 3)) == 3*n**2)"], "not on the index n", "v"),
        (["calc(Sum(square, (n, 1, 3)) == 14)"], "not on the index n", "square"),
        (["calc(total == 14)"], "not on the index n", "square"),
        (["v = f(n)", "assume(all(v <= 1 for n in ints(1)))"], "not on the index n", "v"),
        (["g = lambda t: t*n", "calc(max(g(1) for n in ints(1, 2)) == 2)"], "not on the index n", "g(1)"),
        (["calc(Sum(square, (alias, 1, 3)) == 14)"], "not on the index", "square"),
        (["def g(i): v = i**2; return Sum(v, (i, 1, 3))", "calc(g(2) == 12)"], "rename the index", "i"),
        (["i = 2*x", "v = i**2", "have(Product(v, (i, 1, 2)) == 4)"], "rename the index", "i"),
        (["assume(x <= 5*K)", "K = 5", "calc(x <= K)"], "further down", "K"),
        (["statement(x <= K)", "K = 5", "calc(x <= K)"], "further down", "K"),
        (["g = lambda t: K*t", "K = 5", "calc(g(1) == 1)"], "further down", "K"),
        (["with cases(x <= x):", "    if independent(x, n): pass", "    else: pass"], "follow", "independent(x, n)"),
        (["have(all(k > 0 for k in ints(1) if independent(x, n)))"], "follow", "independent(x, n)"),
    ],
)
def test_what_has_two_readings_or_none_is_refused_at_its_place(read, lines, said, place):
    shared = "K = 1\nn, alias = symbols('n n')\nsquare = n**2\ntotal = Sum(square, (n, 1, 3))\n"
    with pytest.raises(InputError, match=said) as raised:
        read(shared + body(*lines))
    assert text_at(raised.value.source, raised.value.span) == place


def test_a_name_that_claim_text_cannot_hold_keeps_its_meaning_and_spelling(read):
    text = "@lemma('t')\ndef t(a·a: Real, x̂: Real, x_: Real, a: Real):\n    calc(a·a + x̂ >= x_ + a)\n"
    (step,) = read(text).lemmas[0].steps
    assert sequent_of(problem_of(step.sequent)) == step.sequent
    assert [step.notation.get(each.name, each.name) for each in step.sequent.variables] == ["a·a", "x̂", "x_", "a"]


def test_an_index_may_take_a_parameter_s_name(faults):
    assert faults(body("g = lambda t: t**2", "calc(Sum(g(n), (n, 1, 3)) == 14)")) == []
