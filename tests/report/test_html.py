import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from checker.proof.premises import Premise
from checker.report import html
from checker.report.html.mathml import formula, latex_of, mathml, sentence
from checker.report.html.typesetter import without_tags
from checker.results.repair import Diagnosis, Repair
from checker.results.result import Run, StepResult
from checker.run.advising import with_manuscripts
from checker.run.reading import read_paths
from checker.run.status import with_status
from checker.terms import parse

PAPER = r"""\documentclass{article}
\newtheorem{theorem}{Theorem}[section]
\newtheorem{lemma}[theorem]{Lemma}
\newcommand{\step}{\eta}
\newcommand{\al}[1]{\begin{align}#1\end{align}}
\newcommand{\lemref}[1]{\hyperref[#1]{Lemma~\ref*{#1}}}
\title{On $\step$}
\begin{document}
\section{Bounds}
See \cref{lem:secret} and \eqref{last}, after H\"older --- \emph{twice}\footnote{Or more.}.
\begin{theorem}Nothing.\end{theorem}
\begin{lemma}[Squares]\label{lem:secret}
We have \[ (a + \step)^2 \ge 0. \]
\end{lemma}
\begin{proof}[Proof of \lemref{lem:secret}]
\al{
  (a + \step)^2 &= a^2 + 3a\step + \step^2 \nonumber \\[2pt]
  &\ge \begin{cases} 0 & a \\ 0 & b \end{cases} && \text{as $\step$ is real}
  \intertext{and so}
  [a] &\le b \label{last}
}
\end{proof}
\end{document}
"""


def unsupported(step):
    return StepResult(step, "unsupported", "it does not follow")


@pytest.fixture
def report(tmp_path, monkeypatch):
    """The page for some text, with verdicts that are made up."""
    monkeypatch.chdir(tmp_path)

    def make(text=PAPER, result=unsupported, name="paper.tex", pick=""):
        (tmp_path / name).write_text(text, encoding="utf-8")
        selection = read_paths([name + pick])
        lemmas = with_status((lemma, tuple(map(result, lemma.steps))) for lemma in selection.lemmas)
        page = html.page(with_manuscripts(Run(lemmas, selection.document.sources), selection))
        return page.partition("</style>")[2]

    return make


def text_of(markup):
    return " ".join(re.sub("[\u2061-\u2064]", "", without_tags(markup)).split())


def rows(page):
    return re.findall(r'<div class="equation.*', page)


def test_it_reads_like_the_paper(report):
    page = report()
    assert "<h1>On <math><mi>η</mi></math></h1>" in page
    for said in (
        "1 Bounds",
        "See Lemma 1.2 and (2), after Hölder — twice [Or more.].",
        "Lemma 1.2 (Squares). We have",
        "Proof of Lemma 1.2.",
        "as η is real",
    ):
        assert said in text_of(page)
    assert "\\" not in text_of(re.sub("<aside>.*?</aside>", "", page))
    assert [re.search('"tag">(.*?)<', each)[1] for each in rows(page)] == ["", "", "(1)", "(2)"]
    assert text_of(rows(page)[3]).startswith("[a]≤b")


def test_each_mark_stands_beside_its_own_row(report):
    def result(step):
        if step.location.line != 17:
            return unsupported(step)
        return StepResult(step, "proved", "").on([Premise("unstated", r"\step > 0")])

    marks = [text_of(re.search("<summary>.*?</summary>", each)[0]) for each in rows(report(result=result))]
    assert marks == ["not followed", "conditional if η>0", "not followed", "not followed"]


def test_what_was_not_followed_is_quiet_and_never_green(report):
    page = report()
    assert '<p class="finding quiet">0 of 4 steps could be followed (0%).' in page
    assert "good" not in page
    assert 'class="details' not in page


def test_conditional_steps_are_not_green_either(report):
    page = report(result=lambda step: StepResult(step, "proved", "").on([Premise("reading", "a is real")]))
    assert '<p class="finding quiet">4 of 4 steps could be followed (100%).' in page


def test_a_checked_paper_is_green(report):
    page = report("% stepcheck: real x\n\\[ x^2 \\ge 0 \\]", lambda step: StepResult(step, "proved", ""))
    assert '<p class="finding good">The one step is proved.</p>' in page


def test_a_suspect_comes_first_with_its_evidence_and_its_edit(report):
    def result(step):
        if step.location.line != 17:
            return unsupported(step)
        three = next(span for span in step.spans.values() if PAPER[span.start : span.end] == "3")
        repair = Repair("constant", three, "2", step.sequent, "change this 3 to 2")
        return replace(unsupported(step), suspect=True, diagnosis=Diagnosis((repair,), ("one edit mends it",)))

    head, _, paper = report(result=result).partition("<article")
    assert '<p class="finding suspect">1 step looks like a slip.' in head
    assert "<del>3</del><ins>2</ins>" in head
    for said in ("Proof of Lemma 1.2", "(a+η)2=a2+3aη+η2", "one edit mends it"):
        assert said in text_of(head)
    assert 'href="#card-1"' in rows(paper)[1]
    assert re.search('href="#(line.*?)"', head)[1] in rows(paper)[1]


def test_a_chapter_has_the_macros_of_its_main_file(report, tmp_path):
    main = r"\documentclass{book}\newcommand{\step}{\eta}\begin{document}Unasked \input{one}\end{document}"
    (tmp_path / "main.tex").write_text(main)
    page = report(r"Chapter text \[ \step \le 1 \]", name="one.tex")
    assert "Chapter text η≤1" in text_of(page)
    assert "Unasked" not in page


def test_a_lemma_that_is_picked_stands_alone(report):
    text = text_of(report(pick="::lem:secret"))
    assert "Lemma 1.2 (Squares)" in text
    assert "Hölder" not in text


def test_markdown_keeps_its_digits_and_brackets(report):
    page = report("# Notes\n\nIn 2 steps (or 3), $x$ is small:\n\n$$ x \\le 1 $$\n", name="notes.md")
    assert "Notes In 2 steps (or 3), x is small: x≤1" in text_of(page)


@pytest.mark.parametrize(
    "place",
    [
        "%s",
        "$%s$",
        r"$\text{%s}$",
        r"$\operatorname{%s}$",
        r"$\color{%s} x$",
        r"\section{%s}",
        r"\title{%s}",
        r"\begin{lemma}[%s] \[ y \le 2 \] \end{lemma}",
        r"\[ y \le 2 \tag{%s} \]",
        r"\ref{%s}",
        r"\verb|%s|",
    ],
)
def test_what_the_author_wrote_stays_text(report, place):
    tags = []

    class Tags(HTMLParser):
        def handle_starttag(self, tag, attrs):
            tags.extend([tag, *dict(attrs)])

    Tags().feed(report(place % '"><script onload=f>1</script>' + r" \[ x \le 1 \]"))
    assert "math" in tags
    assert not {"script", "onload"} & set(tags)


@pytest.mark.parametrize("latex", [r"\sqrt" * 1100 + " x", "{" * 2900 + "}" * 2900, r"\not" * 1400, "x^" * 50_000])
def test_a_deep_formula_does_not_crash_the_converter(latex):
    assert formula(latex).startswith(("<math", "<code"))


def test_a_formula_that_cannot_be_typeset_is_shown_as_written():
    assert mathml(r"\left( a < b") is None
    assert formula(r"\left( a < b") == r"<code>\left( a &lt; b</code>"


def test_only_the_formulas_of_a_message_are_typeset():
    typeset = sentence(r"x_{t + 1} is a real number, as \eta > 0; \unknown stays", str)
    assert re.sub("<math>.*?</math>", "@", typeset) == r"@ is a real number, as \eta &gt; 0; \unknown stays"
    assert re.sub("<math>.*?</math>", "@", sentence(r"if \eta > 0, then", str)) == "if @, then"
    assert re.sub("<math>.*?</math>", "@", sentence(r"f is \mu-strongly convex", str)) == "@ is @-strongly convex"


def test_a_table_keeps_its_rows_and_a_heading_has_one_full_stop(report):
    more = r"\begin{tabular}{ll}one & two\\ three & four\end{tabular}\begin{proof}[Proof of it.]Plain.\end{proof}"
    page = report(PAPER.replace(r"\end{document}", more + r"\end{document}"))
    assert re.search(r"<p>one\s+two\s*</p>.*<p>\s*three\s+four</p>", page, re.DOTALL)
    assert "Proof of it. Plain." in without_tags(page)


@pytest.mark.parametrize(
    ("claim", "reads"),
    [
        ("a - (b - c)", "a−(b−c)"),
        ("(a + b)*c", "(a+b)c"),
        ("2*3", "2⋅3"),
        ("(-a)**2", "(−a)2"),
        ("delta1 <= Abs(gamma_k)", "δ1≤|γk|"),
    ],
)
def test_a_term_keeps_the_brackets_that_matter(claim, reads):
    assert text_of(formula(latex_of(parse(claim), {}, "python"))).replace("·", "⋅") == reads
