import io
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.cli.editing import write_edits
from checker.files import read_source
from checker.proof.source import InputError, Source, span_of
from checker.readers.claims import read_claim
from checker.results.editing import Edit, before_edits, edited
from checker.results.repair import Diagnosis, Repair
from checker.results.result import StepResult
from checker.run import jobs
from checker.run.proofreading import proofread

STATED = """\
from checker import NonNeg, by, calc, cite, lemma, opaque

f = opaque("f")


@lemma("Lemma 1")
def first(a: NonNeg):
    cite("elsewhere", f(a) <= a + a + a)
    calc(f(a) <= 2*a)
"""
USER = """\
from checker import NonNeg, by, calc, lemma

from first import f, first


@lemma("Lemma 2")
def second(b: NonNeg):
    calc(5*f(b) <= 10*b | by(first(b)))
"""


def test_a_failure_points_at_its_likely_cause(stepcheck, chain, edit):
    assert stepcheck("verify").code == 0
    edit(chain, "2*sqrt(δ*b)", "1*sqrt(δ*b)")
    lines = stepcheck("verify", "-q").out.splitlines()
    assert lines[3:5] == ["12 |   <= sqrt(a) + 1*sqrt(δ*b)", "   |                ^ likely cause"]
    assert lines[8].startswith("  help: change this 1 to 2")
    assert lines[9] == "12 |   <= sqrt(a) + 2*sqrt(δ*b)"
    assert "  note: this edit changes the lemma's conclusion" in lines


def test_each_repair_in_json_is_a_proved_edit_of_the_claim(stepcheck, write):
    claim = "3*x*y  <=  x**2+y**2"
    write("set.jsonl", json.dumps({"id": "a", "real": ["x", "y"], "claim": claim}))
    assert stepcheck("batch", "set.jsonl").data["repairs"] == []
    result = stepcheck("batch", "set.jsonl", "--repair").data
    assert (result["verdict"], result["problem"]["claim"]) == ("refuted", claim)
    assert 1 <= len(result["repairs"]) <= 3
    for repair in result["repairs"]:
        if repair["kind"] == "assumption":
            assert stepcheck("check", claim, "--assume", repair["new"]).code == 0
        else:
            assert stepcheck("check", claim[: repair["start"]] + repair["new"] + claim[repair["end"] :]).code == 0


@pytest.mark.parametrize("job", [(divmod, 1, 0), (map, eval, ["__import__('os').abort()"])])
def test_a_fault_in_the_repairs_neither_changes_nor_loses_the_verdict(stepcheck, replace_job, job):
    replace_job(jobs.diagnose, *job)
    outcome = stepcheck("check", "x <= 0", "--format", "json")
    assert (outcome.code, outcome.verdicts) == (1, ["refuted"])
    assert ("ZeroDivisionError" in outcome.err) == (job[0] is divmod)


@pytest.mark.parametrize(
    ("job", "command"),
    [
        (jobs.diagnose, ["fix"]),
        (jobs.diagnose, ["batch", "claims.jsonl", "--repair"]),
        (jobs.slack, ["tighten"]),
        (jobs.plot, ["verify", "--format", "html", "--no-repair"]),
        (jobs.outline, ["explain", "derivations/chain.py::root_of_sum", "--no-repair"]),
    ],
)
def test_a_fault_in_any_later_job_is_a_warning(stepcheck, chain, edit, write, replace_job, job, command):
    edit(chain, "2*sqrt(δ*b)", "1*sqrt(δ*b)")
    write("claims.jsonl", '{"id": "a", "claim": "x <= 0"}')
    replace_job(job, divmod, 1, 0)
    outcome = stepcheck(*command)
    assert outcome.code == 1
    assert "the verdict stands" in outcome.err
    assert "ZeroDivisionError" in outcome.err


def test_replay_repairs_a_stored_counterexample_unless_told_not_to(stepcheck, chain, edit):
    edit(chain, "6*x*y", "7*x*y")
    stepcheck("verify", "--no-repair")
    for options, repaired in (([], True), (["--no-repair"], False)):
        step = stepcheck("replay", "--format", "json", *options).data["steps"][2]
        assert (step["verdict"], step["replayed"], bool(step["repairs"])) == ("refuted", True, repaired)


def test_a_step_that_loses_its_random_variable_is_repaired_as_a_scalar_one(stepcheck, write, edit):
    lost = "% stepcheck: random X\n% stepcheck: assume X \\ge 0, \\mathbb{E}[X] \\le 1, x \\le \\mathbb{E}[X]\n"
    paper = write("paper.tex", f"{lost}% stepcheck: real x\n\\[ x + 1 \\le 2 \\]")
    assert stepcheck("verify", paper).code == 0
    edit(paper, lost, "")
    outcome = stepcheck("verify", paper, "--format", "json")
    assert (outcome.verdicts, outcome.err) == (["refuted"], "")


def test_a_premise_that_a_repair_makes_known_is_mended(stepcheck, write):
    text = (
        "from checker import Real, assume, calc, lemma\n\n"
        "@lemma('needs')\ndef needs(x: Real):\n    assume(x >= 1)\n    calc(x <= x**2)\n\n"
        "@lemma('gives')\ndef gives(y: Real):\n    assume(y >= 1)\n    needs(y/2)\n"
    )
    write("derivations/premise.py", text)
    repairs = stepcheck("verify", "--format", "json").data["steps"][-1]["repairs"]
    edits = [text[: it["start"]] + it["new"] + text[it["end"] :] for it in repairs if it["kind"] != "assumption"]
    assert text.replace("y/2", "y") in edits


@pytest.mark.parametrize(
    ("claim", "options", "right"),
    [
        (r"\sum_{i=1}^n 2i = n^2", ["--latex", "--int", "n", "--assume", r"n \ge 1"], r"\sum_{i=1}^n (2i - 1) = n^2"),
        (
            r"\mathrm{Var}(X) = \mathbb{E} X^2 - \mathbb{E} X",
            ["--latex", "--random", "X"],
            r"\mathrm{Var}(X) = \mathbb{E} X^2 - (\mathbb{E} X)^{2}",
        ),
        ("Sum(i*x, (i, 1, 3)) == 6*i*x", [], "i*Sum(i*x, (i, 1, 3)) == 6*i*x"),
    ],
)
def test_an_edit_keeps_its_meaning_under_a_sum_or_an_expectation(stepcheck, claim, options, right):
    repairs = stepcheck("check", claim, *options, "--format", "json").data["steps"][0]["repairs"]
    edits = [claim[: it["start"]] + it["new"] + claim[it["end"] :] for it in repairs if it["kind"] != "assumption"]
    assert right in edits
    assert all(stepcheck("check", each, *options).code == 0 for each in edits)


@pytest.mark.parametrize(("new", "kept"), [("2", True), ("(1 + 1)", True), ("3", False), ("(", False)])
def test_an_edit_to_a_claim_is_shown_only_if_its_text_is_proved(workers, new, kept):
    document, meant = (read_claim(f"{factor}*x*y <= x**2 + y**2") for factor in (4, 2))
    step, (source,) = document.lemmas[0].steps[0], document.sources.values()
    repair = Repair("constant", span_of(source, 0, 1), new, meant.lemmas[0].steps[0].sequent, "change this")
    result = StepResult(step, "refuted", "", diagnosis=Diagnosis((repair,)))
    assert proofread(result, document.sources, read_claim, workers, 60).repairs == (repair,) * kept


IN_LEMMA = "from checker import *\n\n@lemma('t')\ndef t(x: Pos, L: Pos):\n    "


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", IN_LEMMA + "b = 2/L\n    assume(x <= b)\n    calc(x*L <= b*L <= 1)\n"),
        ("a.py", IN_LEMMA + "b = 2/L\n    cite('a book', x <= b)\n    calc(x*L <= b*L <= 1)\n"),
        ("a.py", IN_LEMMA + "calc(x <= 3*L | cite('a book') <= 2*L)\n"),
        ("a.tex", "% stepcheck: let b = 2/L\n% stepcheck: assume L > 0, x \\le b\n\\[ x L \\le b L \\le 1 \\]\n"),
    ],
    ids=["assumption", "citation", "cited link", "latex"],
)
def test_an_edit_to_what_is_trusted_says_so_and_is_left_to_the_author(stepcheck, write, name, text):
    write(name, text)
    assert "which also changes what is assumed or cited" in stepcheck("verify", name).out
    stepcheck("fix", name, "--write")
    trusted = "3*L" if "3*L" in text else "b = 2/L"
    assert trusted in Path(name).read_text()


def test_no_assumption_is_offered_on_a_quantified_variable(stepcheck, write):
    write("a.py", IN_LEMMA + "have(all(k**2*x >= 2*k*x for k in ints(1)))\n")
    repairs = stepcheck("verify", "a.py", "--format", "json").data["steps"][-1]["repairs"]
    assert repairs
    assert not [each for each in repairs if each["kind"] == "assumption" and "k" in each["new"]]


def test_a_repair_is_followed_into_the_files_that_use_its_lemma(stepcheck, write):
    write("derivations/first.py", STATED)
    write("derivations/user.py", USER)
    step = stepcheck("verify", "derivations/first.py", "--format", "json").data["steps"][-1]
    (later,) = step["repairs"][0]["downstream"]
    assert (step["repairs"][0]["new"], later["lemma"]) == ("3", "derivations/user.py::second")
    assert later["repair"]["location"]["file"] == "derivations/user.py"
    assert "then: Lemma 2: step 1 of 1" in stepcheck("verify", "derivations/first.py", "-q").out
    assert stepcheck("fix", "--write").code == 0
    assert Path("derivations/first.py").read_text() == STATED.replace("2*a", "3*a")


@pytest.mark.parametrize(("encoding", "mark", "end"), [("utf-8", "\ufeff", "\r\n"), ("latin-1", "", "\n")])
def test_fix_changes_no_other_byte(stepcheck, folder, monkeypatch, encoding, mark, end):
    lines = [f"{mark}Hölder  ", r"% stepcheck: assume a \ge 0, b \ge 0", r"\[ (a+b)^2 \le 2 (a^2 + b^2) \]  % é"]
    right, paper = end.join(lines).encode(encoding), folder / "paper.tex"
    paper.write_bytes(right)
    paper.chmod(0o640)
    assert stepcheck("verify", "paper.tex").code == 0
    paper.write_bytes(right.replace(b"le 2", b"le 1"))
    monkeypatch.setattr("sys.stdout", diff := io.TextIOWrapper(io.BytesIO()))  # in the file's encoding, for git apply
    assert stepcheck("fix", "paper.tex", "--write").code == 0
    assert b"\n+" + lines[2].encode(encoding) in diff.buffer.getvalue()
    assert (paper.read_bytes(), paper.stat().st_mode & 0o777) == (right, 0o640)


def test_fix_alone_only_shows_the_diff(stepcheck, chain, edit):
    edit(chain, "2*sqrt(δ*b)", "1*sqrt(δ*b)")
    before = chain.read_bytes()
    outcome = stepcheck("fix")
    assert (outcome.code, chain.read_bytes()) == (1, before)
    assert outcome.out.startswith("--- a/derivations/chain.py\n+++ b/derivations/chain.py\n")
    assert "\n-        <= sqrt(a) + 1*sqrt(δ*b)\n+        <= sqrt(a) + 2*sqrt(δ*b)\n" in outcome.out


def test_fix_never_adds_an_assumption(stepcheck, write):
    text = "% stepcheck: real x\n\\[ \\sqrt{x} \\ge 0 \\]\n"
    paper = write("paper.tex", text)
    outcome = stepcheck("fix", paper, "--write")
    assert (outcome.code, paper.read_text()) == (1, text)
    assert "% stepcheck: assume" in outcome.err


def test_fix_refuses_if_a_file_changed_meanwhile(write):
    sources = {name: read_source(write(name, "old")) for name in ("a.tex", "b.tex")}
    write("b.tex", "the author's")
    with pytest.raises(InputError, match="has changed"):
        write_edits(sources, dict.fromkeys(sources, "new"))
    assert [Path(name).read_text() for name in sources] == ["old", "the author's"]


def test_a_surveyed_step_says_what_it_needs_and_the_directive_works(stepcheck, write):
    paper = write("paper.tex", "\\[ \\eta^2 \\le \\eta^2 + 2\\gamma \\]\n")
    (step,) = stepcheck("verify", paper, "--format", "json").data["steps"]
    assert (step["verdict"], step["premises"][0]["origin"]) == ("conditional", "unstated")
    write("paper.tex", "".join(f"% stepcheck: {each['directive']}\n" for each in step["premises"]) + paper.read_text())
    assert stepcheck("verify", paper, "--format", "json").verdicts == ["proved"]


def test_tighten_finds_slack(stepcheck, chain, edit):
    edit(chain, "2*sqrt(δ*b)", "3*sqrt(δ*b)")
    outcome = stepcheck("tighten", f"{chain}::root_of_sum")
    assert outcome.code == 0
    assert "^ 3 can be 2" in outcome.out


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.integers(0, 26), min_size=6, max_size=6, unique=True), st.permutations([0, 2, 4]), st.text("012"))
def test_a_place_in_edited_text_maps_back(cuts, order, new):
    source = Source("a", "abcdefghijklmnopqrstuvwxyz")
    first, second, kept = (span_of(source, *sorted(cuts)[at : at + 2]) for at in order)
    edits = [Edit(first, new), Edit(second, "#")]
    after = Source("a", edited({"a": source}, edits)["a"])
    start = after.text.index(source.text[kept.start : kept.end])
    assert before_edits(span_of(after, start, start + kept.end - kept.start), {"a": source}, edits) == kept
    assert before_edits(span_of(after, after.text.index("#"), len(after.text)), {"a": source}, edits) is None


DEFINED = "from checker import Pos, assume, calc, cite, lemma\ndef step(L):\n    return 3 / L\n"
RANGE = '@lemma("Range")\ndef bounded(L: Pos, η: Pos):\n    {}η <= step(L))\n    calc(L * η <= 3)\n'
DESCENT = '@lemma("Descent")\ndef descent(L: Pos):\n    calc(L * step(L) ** 2 <= step(L))\n'
BY_LET = r"""% stepcheck: assume L > 0
% stepcheck: let b = \frac{3}{L}
\begin{lemma}
% stepcheck: assume 0 < \eta \le b
\[ L \eta \le 3 \]
\end{lemma}
\begin{lemma} \[ L b^2 \le b \] \end{lemma}
"""


@pytest.mark.parametrize(("name", "text"), [("a.py", DEFINED + RANGE.format("assume(") + DESCENT), ("a.tex", BY_LET)])
def test_fix_leaves_a_definition_that_another_lemma_assumes(stepcheck, write, name, text):
    write(name, text)
    assert "as it changes what is assumed or cited" in stepcheck("fix", name, "--write").err
    assert Path(name).read_text(encoding="utf-8") == text


def test_fix_leaves_a_definition_that_an_imported_file_cites(stepcheck, write):
    text = DEFINED + RANGE.format('cite("elsewhere", ')
    write("a.py", text)
    write("b.py", "from checker import Pos, calc, lemma\nfrom a import step\n" + DESCENT)
    assert "becomes" in stepcheck("fix", "b.py", "--write").err
    assert Path("a.py").read_text(encoding="utf-8") == text


@pytest.mark.parametrize(
    "step", [r"\[ 2x \le x^2 + \frac{1}{2}, \] since $x \ge 2$.", r"Suppose, for contradiction, that \[ x^2 < 0. \]"]
)
def test_fix_leaves_a_step_that_the_prose_may_justify(stepcheck, write, step):
    text = f"% stepcheck: real x\n{step}\n"
    write("a.tex", text)
    assert "nothing to change" in stepcheck("fix", "a.tex", "--write").err
    assert Path("a.tex").read_text() == text


def test_fix_edits_the_use_of_a_macro_and_not_its_definition(stepcheck, write):
    preamble = "\\newcommand{\\sq}[1]{#1^2}\n% stepcheck: real a, b\n"
    write("a.tex", preamble + r"\[ \sq{(a+b)} \le \sq{a} + \sq{b} \]")
    assert stepcheck("fix", "a.tex", "--write").code == 0
    assert Path("a.tex").read_text().startswith(preamble)


def test_a_slip_that_only_the_definition_of_a_macro_can_mend_is_left_to_the_author(stepcheck, write):
    text = "\\newcommand{\\both}{(a+b)^2 = a^2 + 3ab + b^2}\n% stepcheck: real a, b\n\\[ \\both \\]\n"
    write("a.tex", text)
    said = stepcheck("fix", "a.tex", "--write").err
    assert "3 becomes 2, which is for you to decide, as it changes a macro" in said
    assert Path("a.tex").read_text() == text


def test_a_power_of_a_macro_makes_no_double_superscript(stepcheck, write):
    write("a.tex", "\\newcommand{\\xs}{x^*}\n% stepcheck: real x, \\xs\n\\[ (x - \\xs)^2 = x^2 - 2x\\xs + \\xs \\]")
    assert stepcheck("fix", "a.tex", "--write").code == 0
    assert Path("a.tex").read_text().endswith(r"2x\xs + {\xs}^{2} \]")
