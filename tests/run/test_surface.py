"""What scripts rely on. A name may be added here and to docs/commands.md; none may go or change."""

import inspect
import json
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pytest

import checker
from checker.cli.arguments import FORMATS, build_parser
from checker.proof.premises import Premise
from checker.proof.source import InputError
from checker.readers.claims import declare_symbols, read_claim
from checker.report.data import error_data, run_data, step_data
from checker.results.repair import Diagnosis, Repair, Slack
from checker.results.result import Consequence, Downstream, LemmaResult, Run, StepResult, Value
from checker.run.settings import RULES
from checker.terms import ONE, Existential, variable

MANUAL = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
WORK, REPAIR = "-h --help --timeout -j --jobs --proofs", "--repair --no-repair"
DETAIL = "--show -q --quiet -v --verbose"
REPORT = f"{DETAIL} --format -o --output"
OPTIONS = {
    "verify": f"{WORK} {REPAIR} {REPORT} --strict",
    "check": f"{WORK} {REPAIR} {REPORT} --assume --int --function --random --vector --matrix --latex",
    "batch": f"{WORK} {REPAIR} --format",
    "replay": f"{WORK} {REPAIR} {REPORT} --strict",
    "watch": f"{WORK} {REPAIR} {DETAIL} --strict",
    "explain": f"{WORK} {REPAIR} --strict",
    "fix": f"{WORK} --strict --write",
    "annotate": f"{WORK} --strict --write",
    "tighten": f"{WORK} --strict --format",
    "audit": f"{WORK} --export",
    "init": "-h --help",
    "server": "-h --help --stdio",
}
CHANGE = "kind start end location new problem statement constants sharp"
RESULT = """id verdict expected reason seconds location problem witness repairs lemma description statement model
    constants sides admitted taken_for_granted notation notes erratum surveyed replayed premises uses suspect"""
# By the key that holds the object, or a list of them.
KEYS = {
    "report": "version steps lemmas summary warnings error",
    "summary": """steps proved conditional cited refuted undefined vacuous unsupported unread unknown error
        errata suspect surveyed replayed failed seconds exit_code""",
    "error": "message location",
    "location": "file line column",
    "steps": f"{RESULT} slack",
    "problem": "real int assume claim",
    "statement": "real int assume claim function random vector",
    "constants": "names may_depend_on",
    "sides": "value exact",
    "repairs": f"{CHANGE} advice downstream",
    "repair": f"{CHANGE} advice",
    "slack": f"{CHANGE} old",
    "downstream": "id lemma location verdict repair",
    "lemmas": "id name title location status steps uses citations blocked_by checked_under taken_for_granted"
    " conclusion_is_cited",
    "premises": "text origin location directive",
    "citations": "id location source",
    "blocked_by": "id location verdict",
}
BY_VARIABLE = ("witness", "model", "admitted", "notation")
CHECKING = {
    "check": "relation assume integers functions randoms vectors matrices latex timeout repair",
    "verify": "paths proofs timeout jobs repair strict",
    "Result": """id lemma verdict expected reason seconds location problem witness statement model repairs notes
        taken_for_granted premises suspect relation assumptions to_json""",
    "Report": "steps lemmas summary warnings exit_code to_json",
    "InputError": "",
    "InternalError": "",
}
AUTHORING = """Cov Fn Ind Int Lp Nat NonNeg O Object Omega P Pos Random Real Theta Var Vector assume base by calc cases
    cite constant erratum have independent induction inner ints lemma norm o omega opaque predicate reals statement
    vectors above below asymptotically bounded eventually continuous differentiable
    Entropy KL Set argmax argmin bernoulli binomial_law card exponential filtration finite gaussian geometric iid
    inf joint known nonempty poisson rademacher same_law subgaussian sup uniform
    Matrix Identity Gradient Hessian trace det rank frobenius opnorm lambda_min lambda_max dim"""


def as_sets(table):
    return {name: set(words.split()) for name, words in table.items()}


def undocumented(table, heading):
    section = MANUAL.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return set(" ".join(table.values()).split()) - set(re.findall(r"`(\w+)`", section))


def commands():
    return build_parser()._subparsers._group_actions[0].choices


def test_the_commands_options_and_settings():
    assert {name: set(each._option_string_actions) for name, each in commands().items()} == as_sets(OPTIONS)
    assert FORMATS == ("text", "json", "github", "sarif", "junit", "html")
    assert set(RULES) == {"paths", "include-folders", "proofs", "timeout", "survey-timeout", "jobs", "repair", "strict"}


@pytest.mark.parametrize(("command", "option"), [("check", "--proofs"), ("batch", "--proofs"), ("batch", "--format")])
def test_an_option_that_is_only_accepted_says_so(command, option):
    assert commands()[command]._option_string_actions[option].help.startswith("has no effect")


@pytest.fixture
def full_run():
    """Made up, so that every key is reached whatever the searches find."""
    document = read_claim("x <= 2*C*y")
    (lemma,) = document.lemmas
    (step,) = lemma.steps
    sequent, span = step.sequent, step.location
    point = dict.fromkeys(sequent.variables, ONE)
    asked = Existential(sequent.variables, (), sequent.goal, (variable("C"),), (variable("y"),))
    structured = read_claim("E[X] <= a(1) + norm(u)", symbols=declare_symbols(["a"], ["X"], ["u"])).lemmas[0].steps[0]
    repair = Repair("constant", span, "3", asked, "change it")
    downstream = Downstream(True, False, (Consequence(lemma, step, "refuted", repair),))
    failing = StepResult(replace(step, sequent=asked), "refuted", "", point=point, sides=(Value("1", True), None))
    results = (
        replace(failing, diagnosis=Diagnosis((repair,)), downstream=downstream, before=sequent),
        StepResult(step, "proved", "", point=point, slack=(Slack("constant", span, "2", "1", sequent, True),)),
        StepResult(structured, "refuted", "", point={}),
        StepResult(step, "conditional", "", premises=(Premise("text", "x > 0", span, "assume x > 0"),)),
        StepResult(step, "cited", "Markov"),
    )
    return Run((LemmaResult(lemma, results, results[4:], results[:1]),), document.sources)


def test_the_keys_of_the_json(full_run):
    found = defaultdict(set)

    def visit(holder, value):
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, dict) and holder not in BY_VARIABLE:
                found[holder] |= set(each)
                for key, part in each.items():
                    visit(key, part)

    visit("report", [run_data(full_run), error_data(InputError("bad"))])
    assert found == as_sets(KEYS)
    assert not undocumented(KEYS, "JSON")


def test_unspecified_constants_stand_beside_the_problem(full_run):
    data = step_data(full_run.lemmas[0].steps[0], full_run.sources)
    assert data["constants"] == data["repairs"][0]["constants"] == {"names": ["C"], "may_depend_on": ["y"]}
    assert set(data["problem"]["real"]) == set(data["witness"]) == {"x", "C", "y"}


def test_every_line_of_batch_has_every_key(stepcheck, write):
    write("set.jsonl", '{"claim": "1 < 2"}\n{"claim": "2 < 1"}\n{')
    lines = stepcheck("batch", "set.jsonl").out.splitlines()
    assert [set(json.loads(line)) for line in lines] == [set(RESULT.split())] * 3


def test_the_names_in_python(full_run):
    assert set(checker.__all__) == {*CHECKING, *AUTHORING.split()}
    report = checker.Report(full_run)
    found = {name: set(inspect.signature(getattr(checker, name)).parameters) for name in ("check", "verify")}
    for each in (report, report.steps[0]):
        found[type(each).__name__] = {name for name in dir(each) if not name.startswith("_")}
    assert found.items() <= as_sets(CHECKING).items()
    assert not undocumented(CHECKING, "From Python")


def test_audit_checks_the_stored_proofs(stepcheck, chain, write):
    pytest.importorskip("cvc5")
    assert "run `stepcheck verify` first" in stepcheck("audit").err
    stepcheck("verify", f"{chain}::squares", "--proofs", "kept")
    command = ["audit", "--proofs", "kept", "--timeout", "600"]
    outcome = stepcheck(*command, "--export", "smt")
    assert (outcome.code, outcome.out.splitlines()[-1]) == (0, "audit passed")
    assert list(Path("smt").glob("*.smt2"))
    write("kept/forged.json", '{"proof": ["1 = arithmetic : (< 1 0)"]}')
    assert stepcheck(*command).code == 1
