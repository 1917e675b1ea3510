import os
import random
import re
import signal
import subprocess
from contextlib import suppress

import pytest
from lsprotocol import types as lsp
from server.client import Editor

PREAMBLE = r"""\documentclass{article}
\newtheorem{fakt}{Lemma}
\newcommand{\sq}[1]{{#1}^2}
\begin{document}
"""
SQUARES = r"""
\section{Squares}
\begin{lemma}\label{squares}
% stepcheck: real x, y
\[ 6xy \le 3\sq{x} + 3\sq{y} \]
\end{lemma}
"""
ROOTS = r"""
Some words, in a paragraph of their own.

\begin{fakt}\label{roots}
% stepcheck: assume a \ge 0, b \ge 0
\[ \sqrt{a + b} \le 2\sqrt{a} + 2\sqrt{b} \]
\end{fakt}
\begin{proof}
\begin{align*}
  \sqrt{a + b} &\le \sqrt{a} + \sqrt{b} \\
    &\le 2\sqrt{a} + 2\sqrt{b}
\end{align*}
\end{proof}
"""
SURVEYED = r"""
\section{Steps}
\begin{lemma}\label{small}
Suppose that $0 < t \le 1$. Then
\[ t^3 \le t. \]
\end{lemma}
"""
FALSE = r"""
\begin{lemma}\label{false}
% stepcheck: real u, v
\[ (u + v)^2 = u^2 + 5uv + v^2 \]
\end{lemma}
"""
END = "\\end{document}\n"
PAPER = PREAMBLE + SQUARES + ROOTS + SURVEYED + FALSE + END
STATUSES = [
    "proved (1 step)",
    "proved (2 steps)",
    "surveyed: 1 of 1 step followed",
    "not established: a step is false",
]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        with Editor(folder) as started:
            yield started
    assert started.process.returncode == 0


@pytest.fixture
def editor(running, tmp_path):
    """One server for all the tests, each of which has a folder of its own."""
    running.folder = tmp_path
    yield running
    for name in list(running.texts):
        running.close(name)
    running.texts.clear()


def statuses(editor, name="paper.tex"):
    return [title for _, title in editor.lenses(name)]


def marked(editor, name="paper.tex", found=None):
    return [(each.code, editor.text_in(name, each.range)) for each in found or editor.diagnostics(name)]


def test_the_unsaved_text_is_checked_and_no_file_is_written(editor, tmp_path):
    (tmp_path / "paper.tex").write_text(PREAMBLE + SQUARES + END)
    editor.open("paper.tex", PAPER)
    assert statuses(editor) == STATUSES
    (found,) = editor.diagnostics("paper.tex")
    assert (found.code, found.severity, found.source) == ("refuted", lsp.DiagnosticSeverity.Error, "stepcheck")
    assert editor.text_in("paper.tex", found.range) == "5"
    assert "counterexample" in found.message
    assert [each.name for each in tmp_path.rglob("*")] == ["paper.tex"]
    assert not list(tmp_path.parent.glob("papers*/*"))


def test_a_repair_is_a_code_action(editor):
    editor.open("paper.tex", PAPER)
    first = editor.actions("paper.tex", "5uv")[0]
    assert (first.title, first.is_preferred) == ("Repair: 5 becomes 2", True)
    editor.apply("paper.tex", first)
    assert editor.texts["paper.tex"] == PAPER.replace("5uv", "2uv")
    assert editor.diagnostics("paper.tex") == []


def test_a_suspect_step_is_a_warning_with_its_repair(editor):
    editor.open("paper.tex", PREAMBLE + FALSE.replace("% stepcheck: real u, v", "For real $u$ and $v$,") + END)
    (found,) = editor.diagnostics("paper.tex")
    assert (found.code, found.severity) == ("suspect", lsp.DiagnosticSeverity.Warning)
    assert editor.text_in("paper.tex", found.range) == "5"
    editor.apply("paper.tex", editor.actions("paper.tex", "5uv")[0])
    assert statuses(editor) == ["surveyed: 1 of 1 step followed"]


def test_a_repair_moves_with_the_text(editor):
    editor.open("paper.tex", PAPER)
    editor.lenses("paper.tex")
    editor.replace("paper.tex", "Some words", "Two\nlines of words")
    editor.apply("paper.tex", editor.actions("paper.tex", "5uv")[0])
    assert "u^2 + 2uv + v^2" in editor.texts["paper.tex"]


def accepted(editor):
    editor.open("paper.tex", PAPER)
    (action,) = editor.actions("paper.tex", r"\le t.")
    assert action.title == "Accept these premises"
    editor.apply("paper.tex", action)
    assert re.sub(r"%.*|\s", "", editor.texts["paper.tex"]) == re.sub(r"%.*|\s", "", PAPER)
    assert statuses(editor)[2].startswith("proved")
    return action


def test_premises_can_be_accepted(editor):
    assert accepted(editor).edit


def test_directives_are_drafted_late_if_the_editor_allows_it(tmp_path):
    with Editor(tmp_path, resolves=True) as editor:
        assert accepted(editor).edit is None


def test_hover_shows_the_reading_the_premises_or_the_counterexample(editor):
    editor.open("paper.tex", PAPER)
    assert re.search(r"is proved\nread as +6\*x\*y <= 3\*x\*\*2 \+ 3\*y\*\*2", editor.hover("paper.tex", "6xy"))
    assert re.search(r"given: .*t \\le 1 \(line 27\)", editor.hover("paper.tex", "t^3"))
    assert re.search(r"counterexample.*\n  u = ", editor.hover("paper.tex", "(u + v)"))
    assert editor.hover("paper.tex", "Some words") is None


def test_an_authors_text_stays_text_in_a_hover(editor):
    source = "``` [click](command:x) <img src=x> ````"
    editor.open("paper.tex", PAPER.replace(r"3\sq{y} \]", rf"3\sq{{y}} \] % stepcheck: cite {source}"))
    opening, *inside, closing = editor.hover("paper.tex", "6xy").split("\n")
    assert (opening, closing) == ("`````text", "`````")
    assert any(source in line for line in inside)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_positions_are_in_utf16_units_on_the_editors_lines(editor, newline):
    text = PAPER.replace(r"\[ (u + v)", r"😀𝑥 é \[ (u + v)").replace("Some words", "Some\fwords\u2028")
    editor.open("paper.tex", text.replace("\n", newline))
    (found,) = editor.diagnostics("paper.tex")
    assert found.range.start == editor.position("paper.tex", "5uv")
    assert found.range.start.character == len(r"😀𝑥 é \[ (u + v)^2 = u^2 + ") + 2
    editor.apply("paper.tex", editor.actions("paper.tex", "5uv")[0])
    assert editor.texts["paper.tex"] == text.replace("5uv", "2uv").replace("\n", newline)


def test_an_editor_may_count_bytes(tmp_path):
    with Editor(tmp_path, encoding="utf-8") as editor:
        editor.open("paper.tex", PREAMBLE + FALSE.replace(r"\[", r"😀 \[") + END)
        (found,) = editor.diagnostics("paper.tex")
        assert found.range.start.character == len(r"😀 \[ (u + v)^2 = u^2 + ".encode())


def test_the_first_answer_after_an_edit_is_its_verdict(editor):
    editor.open("paper.tex", PAPER)
    editor.lenses("paper.tex")
    editor.replace("paper.tex", "6xy", "7xy")
    assert marked(editor, found=editor.first_answer("paper.tex"))[-1] == ("refuted", "5")
    editor.lenses("paper.tex")
    answers = [each for each in editor.published if each.version == editor.versions["paper.tex"]]
    assert [it.code for it in answers[-1].diagnostics] == ["refuted", "refuted"]
    editor.replace("paper.tex", "7xy", "6xy")
    assert marked(editor, found=editor.first_answer("paper.tex")) == [("refuted", "5")]


def test_a_chapter_is_read_with_the_other_files_as_they_are_in_the_editor(editor, tmp_path):
    (tmp_path / "main.tex").write_text(
        "\\documentclass{book}\n\\input{macros}\n\\begin{document}\n\\input{one}\n" + END
    )
    (tmp_path / "macros.tex").write_text(r"\newcommand{\sq}[1]{{#1}^2}")
    (tmp_path / "one.tex").write_text(SQUARES)
    editor.open("one.tex")
    assert statuses(editor, "one.tex") == ["proved (1 step)"]
    editor.open("macros.tex")
    editor.replace("macros.tex", "^2", "^3")
    assert statuses(editor, "one.tex") == ["not established: a step is false"]
    editor.close("macros.tex")
    assert statuses(editor, "one.tex") == ["proved (1 step)"]
    (tmp_path / "macros.tex").write_text(r"\newcommand{\sq}[1]{{#1}^4}")
    event = lsp.FileEvent(editor.uri("macros.tex"), lsp.FileChangeType.Changed)
    editor.tell(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, lsp.DidChangeWatchedFilesParams([event]))
    assert statuses(editor, "one.tex") == ["not established: a step is false"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"assume a \ge 0, b \ge 0", "assu"),
        (r"assume a \ge 0, b \ge 0", r"assume a \ge \frac{"),
        (r"% stepcheck: assume a", "% stepchek assume a"),
        (r"\label{roots}", r"\label{roo"),
        (r"\end{fakt}", ""),
        (r"\end{proof}", r"\end{pro"),
        (r"\end{align*}", ""),
        (r"\begin{align*}", r"\begin{ali"),
        (r"&\le \sqrt{a} +", r"&\le \sq{a +"),
        (r"&\le \sqrt{a} +", r"&\le \sqrt{a}} + $"),
        (r"2\sqrt{b} \]", r"2\sqrt{b}"),
        (r"\begin{proof}", r"\begin{proof} \iffalse"),
        (r"\begin{proof}", "\\begin{proof}\n% stepcheck: use nothing"),
        (r"\begin{proof}", r"\begin{proof} \input{cha}"),
    ],
)
def test_a_half_typed_lemma_leaves_the_others_checked(editor, old, new):
    editor.open("paper.tex", PAPER.replace(old, new))
    first, broken, *others = statuses(editor)
    assert [first, *others] == [STATUSES[0], *STATUSES[2:]]
    assert broken.startswith("not ")
    *own, last = editor.diagnostics("paper.tex")
    assert own
    assert all(13 <= each.range.start.line <= 23 for each in own)
    assert editor.text_in("paper.tex", last.range) == "5"


def test_nothing_is_checked_without_a_half_typed_directive_that_governs_it(editor):
    editor.open("paper.tex", PAPER.replace("Some words", "% stepcheck: integ\nSome words"))
    assert statuses(editor) == STATUSES[:1]
    assert marked(editor) == [("bad-input", "integ")]


def test_a_lemma_that_uses_a_half_typed_one_waits_for_it(editor):
    user = (
        "\\begin{lemma}\n% stepcheck: real x, y\n\\[ 6xy \\le 4x^2 + 3y^2 \\] % stepcheck: use squares\n\\end{lemma}\n"
    )
    editor.open("paper.tex", PREAMBLE + SQUARES + user + END)
    assert [each.split()[0] for each in statuses(editor)] == ["proved", "proved"]
    editor.replace("paper.tex", "real x, y", "rea")
    assert [each.split(":")[0] for each in statuses(editor)] == ["not checked", "not checked"]
    assert marked(editor) == [("bad-input", "rea")]


@pytest.mark.parametrize(
    ("name", "text", "codes"),
    [
        ("empty.tex", "", []),
        ("notes.md", "$$\n(u + v)^2 = u^2 + v^2 % stepcheck: real u, v\n$$\n", ["refuted"]),
        ("plain.py", "print(", []),
        ("cut.py", "from checker import lemma\n@lemma(", ["bad-input"]),
        (
            "odd.py",
            "from checker import Real, calc, lemma\n@lemma('A')\ndef a(x: Real):\n    calc(x <= x - 1)\n",
            ["refuted"],
        ),
        ("loop.tex", r"\def\a{\a\a} \a", ["bad-input"]),
        ("untitled:Untitled-1", FALSE, ["refuted"]),
    ],
)
def test_other_kinds_of_buffer(editor, name, text, codes):
    editor.open(name, text)
    assert [each.code for each in editor.diagnostics(name)] == codes


def test_bad_settings_are_reported(editor, tmp_path):
    (tmp_path / "stepcheck.toml").write_text("timeout = 'long'")
    editor.open("paper.tex", PAPER)
    (found,) = editor.diagnostics("paper.tex")
    assert "timeout must be" in found.message


def test_a_dead_worker_is_replaced(editor):
    editor.open("paper.tex", PAPER)
    editor.lenses("paper.tex")
    listing = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, text=True, check=True).stdout
    workers = [int(pid) for pid, parent in map(str.split, listing.splitlines()) if int(parent) == editor.process.pid]
    assert workers
    for worker in workers:
        with suppress(ProcessLookupError):  # the server has just ended it, for a job that nobody waited for
            os.kill(worker, signal.SIGKILL)
    editor.replace("paper.tex", "5uv", "(1 + 1)uv")
    assert statuses(editor)[-1] == "proved (1 step)"


def test_the_server_ends_when_its_editor_goes(tmp_path):
    with Editor(tmp_path) as editor:
        editor.open("paper.tex", PAPER)
        editor.process.stdin.close()
        assert editor.wait(editor.process.wait()) == 1


EDITS = [
    ("6xy", "7xy"),
    ("5uv", "2uv"),
    ("{#1}^2", "{#1}^4"),
    (r"a \ge 0, b", r"a \ge 1, b"),
    ("real x, y", "rea x, y"),
    (r"\end{proof}", r"\end{proo"),
    (r"t \le 1$", r"t \le 2$"),
    ("Some words", "Some\n\nmore 😀 words"),
    (r"&\le \sqrt{a} +", r"&\le \sqrt{a}/2 +"),
    (r"\section{Steps}", "\\section{Steps}\n% stepcheck: assume v = 0"),
    (r"\begin{document}", "\\begin{document}\n\n\n"),
    ("$w = 2z$", "$w = 3z$"),
    ("Throughout, ", "Throughout, $u = 0$ and "),
    ("of their own.", r"of their own, and $z \in \mathbb{R}^d$."),
    ("use squares", "cite squares"),
]
LINKED = r"""
Throughout, let $w = 2z$.
\begin{lemma}
We have \[ w^2 = 4z^2. \]
\end{lemma}
\begin{lemma}
% stepcheck: real x, y
\[ 6xy \le 4x^2 + 3y^2 \] % stepcheck: use squares
\end{lemma}
"""


def answers(editor, name="paper.tex"):
    found = [(each.range, each.code, each.message.split("\n")[0]) for each in editor.diagnostics(name)]
    hovers = [editor.hover(name, each) for each in ("t^3", "w^2", "(u + v)", r"&\le 2", r"\le 4x")]
    return found, editor.lenses(name), hovers


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_reaches_every_lemma_that_it_affects(editor, edit):
    """Under another name, a text is read and checked with nothing left standing."""
    text = PAPER.replace(SURVEYED, LINKED + SURVEYED)
    editor.open("other.tex", text.replace(*edit, 1))
    expected = answers(editor, "other.tex")
    editor.close("other.tex")
    editor.open("paper.tex", text)
    editor.lenses("paper.tex")
    editor.replace("paper.tex", *edit)
    assert answers(editor) == expected


@pytest.mark.parametrize("seed", range(3))
def test_after_random_edits_the_answers_are_those_of_a_fresh_server(editor, tmp_path, seed):
    chance, made = random.Random(seed), set()
    editor.open("paper.tex", PAPER.replace(SURVEYED, LINKED + SURVEYED))
    editor.lenses("paper.tex")
    for _ in range(14):
        edit = chance.choice(EDITS)
        editor.replace("paper.tex", *(edit[::-1] if edit in made else edit))
        made ^= {edit}
        chance.choice([editor.lenses, editor.first_answer, editor.first_answer, len])("paper.tex")
    with Editor(tmp_path) as fresh:
        fresh.open("paper.tex", editor.texts["paper.tex"])
        assert answers(editor) == answers(fresh)
