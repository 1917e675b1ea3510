"""What a run may do to the files, libraries, tools and services around it."""

import json
import os
import platform
import subprocess
import sys
import tomllib
from pathlib import Path

import flint
import pytest

from checker.report import ci
from checker.run.libraries import library_fault

TRUE = "% stepcheck: real x\n\\[ x^2 \\ge 0 \\]\n"
FALSE = "% stepcheck: real x, y\n\\[ 3xy \\le x^2 + y^2 \\]\n"
SURVEYED = "\\[ 2xy \\le x^2 + y^2 \\]\n"

# Loaded by every Python process of a test, workers included.
FAULTY = {
    "python-flint": "import flint\nclass arb(flint.arb):\n    pass\nreal = flint.arb\n"
    "arb.__truediv__ = lambda x, y: arb(real(x) / real(y))\narb.neg = lambda x, exact=False: x\nflint.arb = arb\n",
    "z3-solver": "import z3\nz3.Solver.check = lambda self: z3.unsat\n",
}


@pytest.mark.parametrize(
    ("library", "command"),
    [
        ("python-flint", ["check", "exp(1) - 1 > 3"]),
        ("z3-solver", ["verify", "paper.tex"]),
        ("z3-solver", ["batch", "claims.jsonl"]),
    ],
)
def test_a_wrong_library_stops_the_run(start, write, folder, library, command):
    write("faulty/sitecustomize.py", FAULTY[library])
    write("paper.tex", FALSE)
    write("claims.jsonl", '{"claim": "x > 0"}')
    process = start(*command, "--jobs", "1", env=os.environ | {"PYTHONPATH": str(folder / "faulty")})
    out, err = process.communicate()
    assert (process.returncode, out) == (2, "")
    assert f"the library {library} gives a wrong answer" in err


def test_a_library_that_lacks_an_operation_is_named(monkeypatch):
    assert library_fault() is None
    monkeypatch.delattr(flint, "fmpq_mpoly_ctx")
    assert "python-flint does not work" in library_fault()


def test_the_flint_with_a_wrong_negation_is_not_admitted():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
    (lowest,) = (each.partition(">=")[2] for each in project["project"]["dependencies"] if "flint" in each)
    assert tuple(map(int, lowest.split("."))) >= (0, 9)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("refs.bib", "@book{a}"),
        ("package.json", '{\n "version": "1.0"}'),
        ("data.xml", '<?xml version="1.0"?><data/>'),
        ("index.html", "<!doctype html><title>Home</title>"),
        ("other.sarif", '{\n "$schema": "sarif", "runs": []}'),
        ("build.log", "error: no space left\n"),
    ],
)
@pytest.mark.parametrize("path", ["paper.tex", "missing.tex"])
def test_a_report_replaces_no_file_but_a_report(stepcheck, write, name, text, path):
    write("paper.tex", TRUE)
    file = write(name, text)
    outcome = stepcheck("verify", path, "-o", name)
    assert (outcome.code, f"will not write over {name}" in outcome.err, file.read_text()) == (2, True, text)


@pytest.mark.parametrize("format", ["text", "json", "github", "sarif", "junit", "html"])
def test_a_report_replaces_an_empty_file_and_every_kind_of_report(stepcheck, write, format):
    write("paper.tex", TRUE)
    report = write("report", "")
    for path, said in [("missing.tex", "missing.tex"), ("paper.tex", ""), ("gone.tex", "gone.tex")]:
        assert "will not" not in stepcheck("verify", path, "--format", format, "-o", report).err
        assert said in report.read_text()


def test_a_first_look_leaves_nothing_beside_the_paper(stepcheck, write, cache):
    paper = write("paper.tex", SURVEYED)
    replayed = [stepcheck("verify", paper, "--format", "json").data["summary"]["replayed"] for _ in range(2)]
    assert (replayed, os.listdir(), len(list(cache.rglob("*.json")))) == ([0, 1], ["paper.tex"], 1)
    write("paper.tex", SURVEYED.replace("2xy", "3xy"))
    assert stepcheck("verify", paper, "--no-repair").code == 0  # as on a machine with no cache


def test_the_cache_never_stands_in_for_a_certificate_that_was_not_committed(stepcheck, write):
    paper = write("paper.tex", "\\[ 2^{10} \\ge 10^3 \\]")
    assert stepcheck("verify", paper).code == 0
    assert stepcheck("replay", paper, "--strict").code == 1
    assert stepcheck("verify", paper, "--strict").code == 0
    assert stepcheck("replay", paper, "--strict").code == 0


def test_only_the_lemmas_with_directives_are_kept_in_proofs(stepcheck, write):
    write("paper.tex", f"{SURVEYED}\\begin{{lemma}}\\label{{a}}\n{TRUE}\\end{{lemma}}")
    for _ in range(2):
        assert stepcheck("verify", "paper.tex").code == 0
        assert [path.name for path in Path("proofs").rglob("*.json")] == ["a.json"]


def test_a_cache_that_cannot_be_written_costs_only_time(stepcheck, write, folder, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / write("a-file", "")))
    outcome = stepcheck("verify", write("paper.tex", SURVEYED))
    assert (outcome.code, outcome.err) == (0, "")


@pytest.mark.parametrize("first", ["x", "1", "x + 1"])
def test_definitions_that_double_at_each_level_are_past_the_limit_on_size(stepcheck, write, first):
    levels = "".join(f"def f{n + 1}(x): return f{n}(f{n}(x))\n" for n in range(45))
    lemma = '@lemma("a")\ndef a(x: Real):\n    calc(f45(x) >= x)\n'
    outcome = stepcheck("verify", write("a.py", f"from checker import *\ndef f0(x): return {first}\n{levels}{lemma}"))
    assert (outcome.code, "operations" in outcome.err) == (2, True)


@pytest.mark.parametrize("place", ["checker.py", "tests/checker.py", "checker/__init__.py"])
@pytest.mark.parametrize("other", ["notes.txt", "derivations/a.tex", "stepcheck.toml"])
def test_pytest_works_in_a_project_with_its_own_checker(write, place, other):
    write(place, "OWN = True")
    write(other, "")
    write("tests/test_own.py", "import checker\ndef test_own():\n    assert checker.OWN")
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True, check=False)
    assert (done.returncode, "1 passed" in done.stdout) == (0, True), done.stdout + done.stderr
    assert ("no lemma is collected" in done.stdout) == (other == "stepcheck.toml")


@pytest.mark.parametrize("has_git", [True, False])
def test_github_gets_paths_from_the_root_of_the_repository(stepcheck, write, folder, monkeypatch, has_git):
    if has_git:
        write(".git/config", "")
    else:
        monkeypatch.setenv("GITHUB_WORKSPACE", str(folder))
    write("paper/a b.tex", FALSE)
    write("paper/bad.tex", "% stepcheck: asume")
    monkeypatch.chdir("paper")
    Path("link.tex").symlink_to("a b.tex")
    for given, file in [("a b.tex", "a b"), ("link.tex", "a b"), ("bad.tex", "bad")]:
        assert stepcheck("verify", given, "--format", "github").out.startswith(f"::error file=paper/{file}.tex,")
        (run,) = stepcheck("verify", given, "--format", "sarif").data["runs"]
        uris = {line.split('"')[3] for line in json.dumps(run, indent=0).splitlines() if line.startswith('"uri"')}
        assert uris == {f"paper/{file}.tex".replace(" ", "%20")}


def test_sarif_has_all_that_github_requires(stepcheck):
    (run,) = stepcheck("verify", "missing.tex", "--format", "sarif").data["runs"]
    for rule in run["tool"]["driver"]["rules"]:
        assert all(0 < len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription", "help"))
    (place,) = run["results"][0]["locations"]
    assert place["physicalLocation"]["artifactLocation"]["uri"] == "missing.tex"


def test_githubs_limits_are_kept_and_what_they_hide_is_counted(stepcheck, write, monkeypatch):
    monkeypatch.setattr(ci, "MOST_RESULTS", 5)
    monkeypatch.setattr(ci, "LONGEST_MESSAGE", 20)
    write("paper.tex", "\\[ 2 + 2 \\le 3 \\]\n" * 12)
    *marks, notice, _ = stepcheck("verify", "paper.tex", "--format", "github", "--no-repair").out.splitlines()
    assert (len(marks), notice.startswith("::notice"), len(marks[0].rpartition("::")[2])) == (12, True, 20)
    (run,) = stepcheck("verify", "paper.tex", "--format", "sarif", "--no-repair").data["runs"]
    assert (len(run["results"]), "7 more results" in json.dumps(run["invocations"])) == (5, True)


def test_fix_keeps_every_byte_of_a_file_in_mixed_encodings(start):
    before = "Hölder, ".encode() + "Hölder\r\n".encode("latin-1") + FALSE.replace("\\le", "≤").encode()
    Path("paper.tex").write_bytes(before)
    process = start("fix", "paper.tex", "--write", "--jobs", "1", text=False)
    assert before.splitlines()[0] in process.communicate()[0]
    assert Path("paper.tex").read_bytes() == before.replace(b"3xy", b"2xy")


@pytest.mark.parametrize("format", ["text", "json", "github", "sarif", "junit", "html"])
def test_a_byte_that_is_not_utf_8_is_never_read_as_mathematics(stepcheck, format):
    Path("paper.tex").write_bytes(b"\\section{H\xf6lder}\n% stepcheck: real x\n\\[ x \xb7 2 = 2x \\]")
    assert stepcheck("verify", "paper.tex", "--format", format, "-o", "report").code == 1
    assert "unread" in Path("report").read_text(encoding="utf-8")


def test_the_command_says_when_the_system_is_not_supported(stepcheck, monkeypatch):
    assert stepcheck("check", "1 < 2").err == ""
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    assert "supports Linux and macOS. On Windows" in stepcheck("check", "1 < 2").err
