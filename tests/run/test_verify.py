import os
import signal
import subprocess
import sys

import pytest

import checker

FAMILY = """\
from checker import Real, assume, by, calc, cite, erratum, lemma, opaque

f = opaque("f")


@lemma("Cited")
def cited(x: Real):
    cite("Markov", f(x) <= x**2)
    calc(f(x) <= x**2 + 1)


@lemma("Uses a citation")
def user(x: Real):
    calc(f(x) <= x**2 + 1 | by(cited(x)) <= x**2 + 2)


@lemma("Misprint")
def misprint(x: Real):
    calc(2*x <= x | erratum("x may be positive"))


@lemma("Uses a misprint")
def victim(x: Real):
    calc(2*x <= x + 1 | by(misprint(x)))


@lemma("Alone")
def alone(x: Real):
    calc(x <= x + 1)
"""


@pytest.fixture
def family(write):
    return write("derivations/family.py", FAMILY)


def test_a_lemma_that_cites_its_conclusion_is_not_called_proved(stepcheck, write):
    write("derivations/family.py", FAMILY.replace("    calc(f(x) <= x**2 + 1)\n", ""))
    lemmas = stepcheck("verify", "--format", "json").data["lemmas"]
    assert [each["name"] for each in lemmas if each["conclusion_is_cited"]] == ["cited"]
    assert stepcheck("explain", "derivations/family.py::cited").out.splitlines()[0].count(": cited") == 1


def test_status_follows_dependencies(stepcheck, family):
    outcome = stepcheck("verify", "--format", "json")
    lemmas = {each["name"]: each for each in outcome.data["lemmas"]}
    assert outcome.code == 0
    assert {name: each["status"] for name, each in lemmas.items()} == {
        "cited": "proved_given_citations",
        "user": "proved_given_citations",
        "misprint": "not_established",
        "victim": "not_established",
        "alone": "proved",
    }
    assert [each["source"] for each in lemmas["user"]["citations"]] == ["Markov"]
    assert [each["id"] for each in lemmas["victim"]["blocked_by"]] == ["misprint/1"]
    assert [(it["id"], it["verdict"]) for it in outcome.data["steps"] if it["expected"]] == [("misprint/1", "refuted")]
    assert stepcheck("replay").code == 0


def test_the_text_lists_citations_errata_and_what_rests_on_them(stepcheck, family):
    out = stepcheck("verify").out
    for said in ("Markov", "x may be positive", "refuted at x = 1", "Misprint: step 1 of 1 is a declared erratum"):
        assert said in out
    assert "1 erratum as declared" in out.splitlines()[-1]
    assert len(stepcheck("verify", "-q").out.splitlines()) == 1
    assert len(stepcheck("verify", "-v").out) > len(out)


def test_an_erratum_that_stops_failing_fails_the_run(stepcheck, family, edit):
    edit(family, "2*x <= x |", "x <= x |")
    outcome = stepcheck("verify", "derivations/family.py::misprint")
    assert outcome.code == 1
    assert "is declared an erratum, but no longer fails" in outcome.out


def test_picking_a_lemma_checks_what_it_applies_and_no_more(stepcheck, family):
    data = stepcheck("verify", "derivations/family.py::user", "--format", "json").data
    assert [each["name"] for each in data["lemmas"]] == ["cited", "user"]
    assert "did you mean victim?" in stepcheck("verify", "derivations/family.py::victum").err


def test_a_file_given_twice_is_checked_once(stepcheck, chain):
    assert len(stepcheck("verify", chain, chain.absolute(), "./derivations", "--format", "json").verdicts) == 3


def test_explain_prints_the_tree_and_the_proofs(stepcheck, family):
    out = stepcheck("explain", "derivations/family.py::victim").out
    assert out.startswith("Uses a misprint: not established")
    assert "└─ Misprint: not established" in out
    assert "   └─ step 1 of 1 is a declared erratum: x may be positive" in out
    assert "  proof\n    " in out
    one = stepcheck("explain", "derivations/family.py::user/2").out
    assert "cites Markov" in one
    assert ("user/1" in one, "user/2" in one) == (False, True)
    both = stepcheck("explain", "derivations/family.py::user/2", "derivations/family.py::alone").out
    assert ("user/1" in both, "user/2" in both, "alone/1" in both) == (False, True, True)
    assert stepcheck("explain", "derivations/family.py::user/9").code == 2


def test_a_failure_shows_its_place_lines_counterexample_and_values(stepcheck, chain, edit):
    edit(chain, "2*sqrt(δ*b)", "1*sqrt(δ*b)")
    outcome = stepcheck("verify", "-q", "--no-repair")
    lines = outcome.out.splitlines()
    assert outcome.code == 1
    assert lines[:6] == [
        "error[refuted]: Lemma 1: step 2 of 2 is false",
        "  --> derivations/chain.py:12:9",
        "11 |   <= sqrt(a) + sqrt(δ*b) + δ*sqrt(b)",
        "12 |   <= sqrt(a) + 1*sqrt(δ*b)",
        "   |   ^^",
        "  counterexample (exact; all assumptions hold)",
    ]
    assert lines[7] == "    line 11 = 2  >  line 12 = 1"
    assert lines[8] == "  rerun: stepcheck verify derivations/chain.py::root_of_sum"
    assert lines[-1].startswith("2 proved, 1 refuted, 0 unknown")


def test_colour_is_for_terminals_only(stepcheck, chain, monkeypatch):
    assert "\x1b" not in stepcheck("verify").out
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[" in stepcheck("verify").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in stepcheck("verify").out


def test_an_ascii_terminal_is_no_obstacle(start, chain):
    process = start("verify", "--show", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "\\u03b4" in process.communicate()[0]
    assert process.returncode == 0


@pytest.mark.parametrize(("name", "heading"), [("stepcheck.toml", ""), ("pyproject.toml", "[tool.stepcheck]\n")])
def test_settings_are_found_from_a_subfolder(stepcheck, chain, write, folder, monkeypatch, name, heading):
    write(name, f'{heading}paths = ["derivations/chain.py::squares"]\nproofs = "kept"\n')
    monkeypatch.chdir("derivations")
    assert stepcheck("verify", "--format", "json").verdicts == ["proved"]
    assert (folder / "kept/derivations/chain_py/squares.json").exists()


@pytest.mark.parametrize(
    ("text", "said"),
    [("timout = 1", "did you mean timeout?"), ("jobs = true", "jobs must be a whole"), ("[", "not valid TOML")],
)
def test_bad_settings_are_named(stepcheck, chain, write, text, said):
    write("stepcheck.toml", text)
    outcome = stepcheck("verify")
    assert outcome.code == 2
    assert "stepcheck.toml" in outcome.err
    assert said in outcome.err


def test_version(stepcheck):
    assert stepcheck("--version").out == f"stepcheck {checker.__version__}\n"


def test_init_sets_up_a_folder_that_verifies(stepcheck, folder):
    assert stepcheck("init").code == 0
    outcome = stepcheck("verify", "--format", "json")
    assert (outcome.code, set(outcome.verdicts), len(outcome.data["lemmas"])) == (0, {"proved"}, 2)
    assert "stepcheck verify --format github" in (folder / ".github/workflows/stepcheck.yml").read_text()


def test_init_overwrites_and_hides_nothing(stepcheck, write, folder):
    mine = {"Makefile": "paper:\n", "derivations/example.py": "# mine\n", "pyproject.toml": "[tool.stepcheck]\n"}
    for name, text in mine.items():
        write(name, text)
    assert "add a `verify` target" in stepcheck("init").out
    assert {name: (folder / name).read_text() for name in mine} == mine
    assert not (folder / "stepcheck.toml").exists()


def test_watch_checks_again_on_each_save_and_survives_bad_input(start, chain, edit):
    interruptible = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    process = start("watch", "--no-repair", "--jobs", "1", stderr=subprocess.STDOUT, **interruptible)

    def next_round():
        return "".join(iter(lambda: "" if (line := process.stdout.readline()).startswith("watching") else line, ""))

    assert "3 proved" in next_round()
    for old, new, said in [
        ("6*x", "7*x", "1 refuted"),
        ("7*x", "7*z", "z is not declared"),
        ("7*z", "5*x", "3 proved"),
    ]:
        saved = chain.with_name(".saving")
        saved.write_bytes(chain.read_bytes())
        edit(saved, old, new)
        saved.replace(chain)
        assert said in next_round()
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 0


def test_pytest_collects_each_lemma(family, chain, edit, folder):
    def pytest_says(*arguments):
        command = [sys.executable, "-m", "pytest", "-p", "stepcheck_pytest", "-q", *arguments]
        environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return subprocess.run(command, capture_output=True, text=True, env=environment, check=False).stdout

    edit(chain, "6*x*y", "7*x*y")
    out = pytest_says()
    assert "1 failed, 4 passed, 2 xfailed" in out
    assert "Lemma 2: step 1 of 1 is false" in out
    family.rename("elsewhere.py")
    assert "1 passed" in pytest_says("--stepcheck", "elsewhere.py::user")
