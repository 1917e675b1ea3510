"""Whatever holds a directive, or is included by something that does, is checked or the run fails and says why."""

import os
from pathlib import Path

import pytest

from checker.proof.source import InputError
from checker.run.reading import read_paths
from checker.terms import show


def lemma(number):
    return f"\\begin{{lemma}}\\label{{l{number}}}\n% stepcheck: real x\n\\[ x \\le {number} \\]\n\\end{{lemma}}\n"


def document(body, preamble="", kind="{article}"):
    return f"\\documentclass{kind}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def bounds(*paths, **options):
    """The right side of each step that is read."""
    steps = [step for each in read_paths(paths, **options).lemmas for step in each.steps]
    return " ".join(show(step.sequent.goal.args[1]) if step.sequent else "unread" for step in steps)


@pytest.mark.parametrize(
    "command",
    [
        r"\input{ch/a}",
        r"\input{ ch/a.tex }",
        r'\input{"ch/a"}',
        r"\input ch/a Some words",
        "\\input ch/a.tex\n\n",
        r"\input ch/a\relax",
        r"\include{./ch/a}",
        r"\includeonly{other}\include{ch/a}",
        r"\subfile{ch/a}",
        r"\subfileinclude{ch/a}",
        r"\includestandalone[width=1cm]{ch/a}",
        *(rf"\{sub}{verb}{{ch/}}{{a}}" for sub in ("", "sub") for verb in ("import", "inputfrom", "includefrom")),
        r"\import*{ch}{a.tex}",
        r"\InputIfFileExists{ch/a}{}{\input{gone}}",
        r"\InputIfFileExists{gone}{\input{gone}}{\input{ch/a}}",
        r"\IfFileExists{ch/a.tex}{\input{ch/a}}{\input{gone}}",
        r"\IfFileExists{gone.tex}{\input{gone}}{\input{ch/a}}",
        r"\def\folder{ch}\input{\folder/a}",
        r"\newcommand{\chap}[1]{\input{ch/#1}}\chap{a}",
        r"\makeatletter\def\input@path{{other/}{ch/}}\makeatother\input{a}",
    ],
)
def test_every_way_to_include_a_file(write, command):
    write("ch/a.tex", lemma(1))
    write("main.tex", document(command + lemma(2)))
    assert bounds("main.tex") == bounds(".") == "1 2"


@pytest.mark.parametrize("kind", ["[main]{subfiles}", "{standalone}", "{article}"])
@pytest.mark.parametrize("command", ["subfile", "input"])
def test_a_document_within_a_document_ends_only_its_own_file(write, kind, command):
    write("a.tex", document(lemma(r"\C"), r"\def\C{9}", kind) + r"\[ x \le 8 \]")
    write("main.tex", document(rf"\{command}{{a}} \[ x \le 2 \] \{command}{{a}}", r"\def\C{1}"))
    assert bounds("main.tex") == "1 2 1"


def test_a_stray_end_in_a_chapter_hides_nothing_after_it(write):
    write("a.tex", lemma(1) + r"\end{document}")
    write("main.tex", document(r"\input{a}" + lemma(2)))
    assert bounds("main.tex") == "1 2"


def test_an_excerpt_of_a_file_is_refused(write):
    write("main.tex", document(lemma(1) + r"\ExecuteMetaData[other.tex]{tag}"))
    with pytest.raises(InputError, match="takes part of a file"):
        bounds("main.tex")


def test_a_subfile_alone_has_its_main_files_preamble_and_its_own_folder(write):
    write("main.tex", document("", r"\def\C{1}"))
    write("ch/a.tex", document(r"\input{p}", kind="[../main.tex]{subfiles}"))
    write("ch/p.tex", lemma(r"\C"))
    write("p.tex", lemma(9))
    assert bounds("ch/a.tex") == "1"


def test_a_chapter_that_ends_the_document_only_when_compiled_alone(write):
    opening = r"\ifx\whole\undefined\documentclass{article}\begin{document}\fi"
    write("a.tex", opening + lemma(1) + r"\ifx\whole\undefined\end{document}\fi")
    write("main.tex", document(r"\input{a}" + lemma(2), r"\def\whole{}"))
    assert (bounds("main.tex"), bounds("a.tex")) == ("1 2", "1")
    write("main.tex", document(r"\ifdefined\short\end{document}\fi" + lemma(2)))
    assert bounds("main.tex") == "2"


@pytest.mark.parametrize("command", [r"\import{ch/}{c}", r"\subfile{ch/c}"])
def test_an_imported_file_looks_in_its_own_folder_first(write, command):
    files = {"p": 1, "ch/p": 2, "ch/d/p": 3, "d/p": 4}
    for name, number in files.items():
        write(f"{name}.tex", lemma(number))
    write("ch/c.tex", r"\input{p}\subimport{d/}{p}\import{d/}{p}")
    write("main.tex", document(command + r"\input{p}"))
    assert bounds("main.tex") == "2 3 4 1"


@pytest.mark.parametrize("name", ["gone", "sec.2", "v1.2/proof.tex", r"\undefined/a"])
def test_a_missing_file_fails_a_paper_with_a_directive_anywhere(write, name):
    write("main.tex", document(f"\\input{{{name}}}\n{lemma(1)}"))
    with pytest.raises(InputError, match="cannot find the file") as error:
        bounds("main.tex")
    assert error.value.span.line == 4
    write("main.tex", document(f"\\input{{{name}}}"))
    assert bounds("main.tex") == "unread"


@pytest.mark.parametrize(
    "main",
    [
        document(r"\input{Figures/a}"),
        document(r"\InputIfFileExists{figures/A}{}{}"),
        document(r"\IfFileExists{figures/A.tex}{\input{figures/A}}{}"),
        document("", r"\input{figures/A}"),
        document(lemma(2), r"\usepackage{Mine}"),
    ],
)
def test_a_name_in_the_wrong_case_is_shown_with_the_right_one(write, main):
    write("figures/a.tex", lemma(1))
    write("mine.sty", r"\def\C{1}")
    write("main.tex", main)
    if os.path.exists("MAIN.tex"):
        pytest.skip("this file system ignores case")
    with pytest.raises(InputError, match=r"did you mean (figures/a\.tex|mine\.sty)"):
        bounds("main.tex")


@pytest.mark.parametrize(
    ("body", "preamble"),
    [
        (r"\input{plot.pdf_tex}", ""),
        (r"\input{figures/plot}", ""),
        (r"\input{\jobname.bbl}", ""),
        (r"\begin{figure*}\resizebox{1cm}{!}{\input{plot}}\end{figure*}", ""),
        (r"\includestandalone{plot}", ""),
        ("", r"\input{some-package}"),
        (r"\input xy ", ""),
    ],
)
def test_a_missing_file_that_cannot_hold_a_lemma_is_a_warning(stepcheck, write, body, preamble):
    write("main.tex", document(f"% stepcheck: real x\n{body}\\[ x^2 \\ge 0 \\]", preamble))
    outcome = stepcheck("verify", "main.tex")
    assert (outcome.code, outcome.err.count("warning: main.tex:"), "cannot find" in outcome.err) == (0, 1, True)


@pytest.mark.parametrize("paths", [("arxiv.tex", "venue.tex"), (".",), ("shared.tex",), ("shared.tex::s",)])
def test_a_shared_chapter_is_read_under_each_main_file(write, paths):
    write("shared.tex", lemma(r"\C").replace(r"l\C", "s"))
    write("venue.tex", document(r"\input{shared}", r"\def\C{2}"))
    write("arxiv.tex", document(r"\input{shared}", r"\def\C{1}"))
    assert bounds(*paths) == "1 2"
    assert [step.id for each in read_paths(paths).lemmas for step in each.steps] == ["s/1", "s@venue/1"]


def test_a_shared_lemma_that_reads_the_same_is_checked_once(write):
    write("shared.tex", lemma(1))
    for name in ("a.tex", "b.tex"):
        write(name, document(r"\input{shared}"))
    assert bounds(".") == "1"


def test_main_files_that_share_a_body_or_wrap_one_another(write):
    write("body.tex", "\\begin{document}" + lemma(r"\C") + "\\end{document}")
    write("a.tex", r"\documentclass{article}\def\C{1}\input{body}")
    write("b.tex", r"\documentclass{article}\providecommand\C{2}\input{body}")
    write("c.tex", r"\def\C{3}\input{b}")
    write("d.tex", document(lemma(4)))
    assert set(bounds(".").split()) >= {"1", "3", "4"}
    assert "2" in bounds(".").split()


def test_a_folder_has_the_files_that_nothing_includes(write):
    write("main.tex", document("%\\input{old}\n\\iffalse\\input{older}\\fi" + lemma(1)))
    write("old.tex", lemma(2))
    write("older.ltx", lemma(3))
    assert (bounds("main.tex"), bounds(".")) == ("1", "1 2 3")


@pytest.mark.parametrize(("name", "text"), [("a.inc", lemma(2)), ("a.rst", ".. stepcheck: real x\n.. math:: x < 1")])
def test_a_directive_in_a_file_that_cannot_be_read_fails_the_folder(write, name, text):
    write("main.tex", document(lemma(1)))
    write(name, text)
    with pytest.raises(InputError, match=f"{name} holds a directive"):
        bounds(".")
    write("main.tex", document(f"\\input{{{name}}}{lemma(1)}"))
    assert bounds(".").endswith("1")


@pytest.mark.parametrize(
    "text",
    [document(lemma(1)) + lemma(2), lemma(1) + "\\endinput\n" + lemma(2), lemma(1) + rf"\iffalse {lemma(2)} \fi"],
)
def test_a_directive_that_tex_passes_over_is_reported(write, text):
    write("main.tex", text)
    assert bounds("main.tex") == "1"
    (warning,) = read_paths(["main.tex"]).warnings
    assert "TeX passes over" in warning


@pytest.mark.parametrize("environment", ["verbatim", "comment"])
def test_verbatim_text_hides_a_lemma_only_if_it_ends(write, environment):
    write("main.tex", rf"{lemma(1)}\begin{{{environment}}}{lemma(2)}\end{{{environment}}}")
    assert (bounds("main.tex"), read_paths(["main.tex"]).warnings) == ("1", ())
    write("main.tex", rf"{lemma(1)}\begin{{{environment}}}{lemma(2)}")
    assert bounds("main.tex") == "1 2"


def test_a_directive_in_a_picture_is_refused(write):
    write("main.tex", rf"{lemma(1)}\begin{{tikzpicture}}{lemma(2)}\end{{tikzpicture}}")
    with pytest.raises(InputError, match="inside a picture"):
        bounds("main.tex")


@pytest.fixture
def project(folder, write, monkeypatch):
    """The current folder, with a secret beside it."""
    write("private.env", r"\[ SECRET \le 7 \]")
    (folder / "project").mkdir()
    monkeypatch.chdir(folder / "project")
    return folder / "project"


@pytest.mark.parametrize("in_repository", [False, True])
@pytest.mark.parametrize(
    "command",
    [r"\input{../private.env}", r"\input{ROOT/private.env}", r"\input{link}", r"\import{up/}{private.env}"],
)
def test_nothing_outside_the_project_is_read(stepcheck, write, project, command, in_repository):
    if in_repository:
        write(".git/config", "")
    Path("link.tex").symlink_to("../private.env")
    Path("up").symlink_to("..")
    write("main.tex", document(command.replace("ROOT", str(project.parent))))
    for path in ("main.tex", "."):
        outcome = stepcheck("verify", path, "--format", "json")
        assert (outcome.code, "SECRET" in outcome.out + outcome.err) == (2, False)
        assert "include-folders" in outcome.err
    write("stepcheck.toml", 'include-folders = [".."]')
    assert stepcheck("verify", "main.tex", "--format", "json", "--no-repair").verdicts == ["unsupported"]


def test_a_repository_is_read_throughout_but_for_gits_own_folder(write, project):
    write(".git/config", lemma(9))
    write("common/a.tex", lemma(1))
    write("paper/main.tex", document(r"\input{../common/a}"))
    Path("paper/linked").symlink_to("../common")
    assert bounds("paper/main.tex") == "1"
    write("paper/main.tex", document(""))
    assert bounds("paper") == "1"
    write("paper/main.tex", document(r"\input{../.git/config}"))
    Path("paper/link.tex").symlink_to("../../private.env")
    for path in ("paper/main.tex", "paper/link.tex"):
        with pytest.raises(InputError, match="outside the project"):
            bounds(path)


def test_a_chapter_takes_no_preamble_from_outside_its_repository(write, project):
    write("../main.tex", document(r"\input{project/a}", r"\def\C{1}"))
    write("a.tex", "% !TeX root = ../main.tex\n" + lemma(r"\C"))
    assert bounds("a.tex") == "1"
    write(".git/config", "")
    assert bounds("a.tex") == "unread"


def test_a_derivation_imports_nothing_from_outside_the_project(stepcheck, write, project):
    write("../private.py", "SECRET = = 1")
    write("a.py", "from checker import lemma\nfrom ..private import x\n")
    outcome = stepcheck("verify", "a.py")
    assert (outcome.code, "SECRET" in outcome.err, "outside the project" in outcome.err) == (2, False, True)


@pytest.mark.parametrize(
    "body",
    [
        r"\renewcommand{\most}{2}\input{ch/a}\renewcommand{\most}{3}",
        r"\input{notation}\include{ch/a}",
        r"{\def\most{2}\input{ch/a}}",
        r"\def\most{2}{\def\most{3}}\iftrue\input{gone}\input{ch/a}\fi",
    ],
)
def test_a_chapter_alone_has_the_macros_in_force_where_it_is_included(write, body):
    write("ch/a.tex", lemma(r"\most"))
    write("notation.tex", lemma(7) + r"\renewcommand{\most}{2}")
    write("main.tex", document(body, r"\newcommand{\most}{1}"))
    assert bounds("ch/a.tex") == "2"
    assert read_paths(["ch/a.tex"]).warnings == ()


def test_a_chapter_that_is_not_included_has_only_the_preambles_macros(write):
    write("ch/a.tex", "% !TeX root = ../main.tex\n" + lemma(r"\most"))
    write("main.tex", document(r"\gdef\most{2}", r"\newcommand{\most}{1}"))
    assert bounds("ch/a.tex") == "1"


def test_a_fault_before_a_chapter_is_only_a_warning(write):
    write("ch/a.tex", lemma(r"\most"))
    write("main.tex", document("\\def\\most{2}\n\\def\\a{\\a\\a}\\a\\input{ch/a}"))
    assert bounds("ch/a.tex") == "2"
    (warning,) = read_paths(["ch/a.tex"]).warnings
    assert "main.tex:5" in warning
    assert "are not known" in warning
