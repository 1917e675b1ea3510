"""`check` and `batch`. The labels in tests/data/spine.jsonl and traps.jsonl are model-labelled."""

import json
import os
from pathlib import Path

import pytest

from checker.proof.problem import problem_of, sequent_of
from checker.run import jobs
from checker.terms import Sequent, make, rebuild, substitute, variable

DATA = Path(__file__).parents[1] / "data"
VERDICTS = {"true": "proved", "false": "refuted", "undefined": "undefined", "vacuous": "vacuous"}


def rows_of(name):
    return [json.loads(line) for line in (DATA / name).read_text().splitlines()]


def disguised(row):
    """The same claim with other names, and with its sums, products and assumptions in the opposite order."""

    def mirrored(term):
        args = [mirrored(arg) for arg in term.args]
        return make(term.op, *reversed(args)) if term.op in ("+", "*") else rebuild(term, args)

    sequent = sequent_of(row)
    names = {old: variable(f"v{9 - n}", integer=old.op == "int") for n, old in enumerate(sequent.variables)}
    goal, *assumed = (mirrored(substitute(term, names)) for term in (sequent.goal, *sequent.hypotheses))
    return row | problem_of(Sequent(tuple(reversed(names.values())), tuple(reversed(assumed)), goal))


@pytest.fixture
def batch(stepcheck, write):
    def run(rows, *options):
        write("set.jsonl", "".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows))
        outcome = stepcheck("batch", "set.jsonl", *options)
        return outcome.code, [json.loads(line) for line in outcome.out.splitlines()]

    return run


@pytest.mark.parametrize("change", [dict, disguised])
def test_the_steps_of_lemma_2_7_and_theorem_3_7_get_their_labels(batch, change):
    rows = [change(row) for row in rows_of("spine.jsonl")]
    _, results = batch(rows, "--timeout", "60")
    assert {each["id"]: each["verdict"] for each in results} == {row["id"]: VERDICTS[row["truth"]] for row in rows}


def test_no_trap_gets_a_wrong_verdict(batch):
    rows = rows_of("traps.jsonl")
    _, results = batch(rows, "--timeout", "1")
    allowed = {truth: {verdict, "unknown"} for truth, verdict in VERDICTS.items()}
    allowed["false"].add("undefined")  # a claim may be violated at one point and undefined at another
    allowed["vacuous"].add("proved")
    for row, result in zip(rows, results, strict=True):
        assert result["verdict"] in allowed[row["truth"]], row["id"]
        assert not (row["truth"] == "vacuous" and result.get("admitted")), row["id"]
    assert sum(result["verdict"] != "unknown" for result in results) > len(rows) / 2


def test_a_bad_line_is_invalid_and_the_rest_still_run(batch):
    good = {"id": "good", "real": ["x"], "int": [], "assume": [], "claim": "x**2>=0", "truth": "false"}
    bad = ["{", "[1]", "[" * 100_000, "x" * 1_100_000, {"id": "no claim"}, good | {"assume": "x > 0"}]
    bad += [good | {"claim": "y > 0"}, good | {"claim": "x + 1"}, good | {"int": ["x"]}, good | {"real": ["x", "a b"]}]
    code, results = batch([*bad, "", good])
    assert [each["verdict"] for each in results] == ["invalid"] * len(bad) + ["proved"]
    assert results[6]["reason"] == "claim, column 1: 'y' is not declared"
    assert results[-1]["problem"] == {key: good[key] for key in ("real", "int", "assume", "claim")}
    assert (code, os.listdir()) == (2, ["set.jsonl"])


@pytest.mark.parametrize(
    ("arguments", "verdicts", "code"),
    [
        (["x**2 >= 0"], ["proved"], 0),
        (["n**2 >= n", "--int", "n"], ["proved"], 0),
        (["n**2 >= n"], ["refuted"], 1),
        (["-x<=1", "--assume", "-1<x"], ["proved"], 0),
        (["x/x == 1"], ["undefined"], 1),
        (["x > 5", "--assume", "x < 0", "--assume", "x > 1"], ["vacuous"], 1),
        (["x <= x + 2 <= x + 1"], ["proved", "refuted"], 1),
    ],
)
def test_check_gives_each_link_a_verdict_and_stores_nothing(stepcheck, arguments, verdicts, code):
    outcome = stepcheck("check", *arguments, "--format", "json", "--no-repair")
    assert (outcome.verdicts, outcome.code, os.listdir()) == (verdicts, code, [])


def test_a_result_has_the_shape_of_the_contract(stepcheck):
    data = stepcheck("check", "n <= 2", "--int", "n", "--assume", "0 <= n <= 3", "--format", "json").data
    assert {"version": 1}.items() <= data.items()
    assert {
        "id": "claim/1",
        "verdict": "refuted",
        "expected": False,
        "location": {"file": "<claim>", "line": 1, "column": 3},
        "problem": {"real": [], "int": ["n"], "assume": ["0 <= n <= 3"], "claim": "n <= 2"},
        "witness": {"n": "3"},
    }.items() <= data["steps"][0].items()
    assert (data["summary"]["refuted"], data["lemmas"][0]["status"]) == (1, "not_established")


@pytest.mark.parametrize(
    ("claim", "shown"),
    [
        ("1/3 >= 1/2", "left = 1/3  <  right = 1/2"),
        ("pi <= 3.1415926", "left ≈ 3.1415927  >  right ≈ 3.1415926"),
        ("log(0) <= 1", "left has no value, right = 1"),
    ],
)
def test_both_sides_are_shown_to_as_many_digits_as_tell_them_apart(stepcheck, claim, shown):
    assert shown in stepcheck("check", claim, "--no-repair").out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["check", "x^2 >= 0"], "x^2 >= 0\n   |  ^"),
        (["check", "sqr(x) >= 0"], "did you mean sqrt?"),
        (["check", "x >= 0", "--assume", "x >"], "<assumption 1>:1:4"),
        (["check", "a <= b >= c"], "both <= and >="),
        (["check", "n >= 0", "--int", "m"], "'m' is declared an integer"),
        (["check", "(" * 500 + "x" + ")" * 500 + " > 0"], "nested more than"),
        (["check", "x <= 1e99999999"], "digits"),
        (["check", "__import__('os').mkdir('evil') > 0"], "unknown function"),
        (["check", "x > 0", "--timeout", "nan"], "positive number of seconds"),
        (["check", "x > 0", "--jobs", "0"], "whole number"),
        (["check", r"\sqrt{x} \le 1"], "check --latex"),
        (["check", "x >= 0", "--assume", "x > 0, x < 1"], "join conditions with `and`"),
        (["check", "x > 0", "x > 1"], "its own --assume"),
        (["verify", "--repiar"], "did you mean --repair?\n  `stepcheck verify --help`"),
        (["fix", "--no-repair"], "`stepcheck fix` has no option --no-repair"),
        (["--quiet", "verify"], "options go after the command"),
        (["verify", "-o", ""], "expected a file's name"),
        (["verify", ".", "--quiet", "missing.py"], "missing.py: no such file"),
        (["batch", "missing.jsonl"], "cannot read missing.jsonl"),
        (["verify", "missing.py"], "missing.py: no such file"),
        (["verify"], "stepcheck init"),
        (["verify", "."], "nothing to check"),
        ([], "usage"),
    ],
)
def test_bad_input_gets_a_clear_message(stepcheck, arguments, said):
    outcome = stepcheck(*arguments)
    assert (outcome.code, outcome.out, os.listdir()) == (2, "", [])
    assert said in outcome.err
    assert "Traceback" not in outcome.err


def test_a_counterexample_that_gives_e_a_value_says_why(stepcheck):
    assert "Euler's number is E" in stepcheck("check", "e**x >= 1 + x", "--no-repair").out
    assert "Euler" not in stepcheck("check", "e**2 >= 1 + x", "--no-repair").out


def test_a_tower_of_powers_does_not_hang(stepcheck):
    assert stepcheck("check", "9**9**9**9 > x", "--timeout", "1", "--no-repair").code in (1, 3)


def test_a_search_that_overruns_is_unknown(stepcheck, replace_job):
    replace_job(jobs.search, sum, range(10**18))
    outcome = stepcheck("check", "x**2 >= 0", "--timeout", "0.1")
    assert outcome.code == 3
    assert "stopped at the time limit of 0.1 s" in outcome.out


def test_a_fault_in_the_search_is_never_unknown(stepcheck, batch, replace_job):
    replace_job(jobs.search, divmod, 1, 0)
    outcome = stepcheck("check", "x**2 >= 0")
    assert outcome.code == 4
    assert "ZeroDivisionError" in outcome.out
    code, results = batch([{"claim": "x**2 >= 0"}] * 2)
    assert (code, [each["verdict"] for each in results]) == (4, ["error", "error"])


def test_claims_may_have_sums_random_variables_and_vectors(stepcheck):
    proved = stepcheck("check", "E[X]**2 <= E[X**2]", "--random", "X")
    assert (proved.code, "assumes: " in proved.out) == (0, True)
    arguments = ("Sum(a(i), (i, 1, n)) >= 0", "--function", "a", "--int", "n", "--format", "json")
    (step,) = stepcheck("check", *arguments).data["steps"]
    assert (step["verdict"], step["problem"], step["witness"]) == ("refuted", None, None)
    assert (step["statement"]["function"], "n" in step["model"]) == (["a"], True)
    assert "a(1) = " in stepcheck("check", *arguments[:-2]).out
    assert "∑</mo>" in stepcheck("check", *arguments[:-1], "html").out
    assert stepcheck("check", "norm(u) >= 0", "--vector", "u", "--int", "u").code == 2
