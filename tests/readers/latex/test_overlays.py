"""Beamer's overlays are not relations, and what different slides show is never read as one formula."""

import pytest

from checker.proof.source import InputError
from checker.terms import show


def claims(steps):
    return [show(step.sequent.goal) if step.sequent else "unread" for step in steps]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \uncover<3>{a \le b + c} \]",
        r"\[ \alert<2>{a} \le \alert{b} + \structure<+->{c} \]",
        r"\[ a \le b \only<2>{+ c} \]",
        r"\[ a \le b \only{+ c}<2-> \]",
        r"\[ \onslide<1->{a} \le \visible<2-3,5>{b} \onslide<3-> + c \]",
        r"\[ a \le \only<2-| handout:0>{b} + \action<alert@1>{c} \]",
        r"\[ \uncover<+->{a} \le \uncover<+->{b} + \uncover<.->{c} \]",
        r"\[ a \le \textcolor<2>{red}{b} + {\color<3>{red} c} \]",
        r"\[ a \le \alt<2>{b}{b} + c \]",
        r"\begin{align} a \pause \uncover<2->{&\le b \\} \pause[3] &\quad + c \end{align}",
        r"\begin{align} a &\le b \\<2-> &\quad + c \end{align}",
        r"\begin{itemize}[<+->] \item<2-> \[ a \le b + c \] \end{itemize}",
        r"\begin{lemma}<2->[A bound] \[ a \le b + c \] \end{lemma}",
        r"\[ a \le \begin{onlyenv}<2> b \end{onlyenv} + c \]",
        r"\newcommand<>{\red}[1]{{\color#2{red}#1}} \[ \red<2>{a} \le \red{b}<3> + \red{c} \]",
        r"\renewcommand{\alert}[1]{#1 + c} \[ a \le \alert{b} \]",
    ],
)
def test_a_formula_is_read_as_its_fullest_slide_shows_it(read, text):
    assert claims(read(r"\documentclass{beamer}" + text)) == ["a <= b + c"]


@pytest.mark.parametrize(
    "side",
    [
        r"\only<1>{b}\only<2>{c}",
        r"\only<+>{b}\only<+>{c}",
        r"\only<-2>{b}\only<3->{c}",
        r"\alt<2>{b}{c}",
        r"\temporal<2>{b}{c}{d}",
        r"b \invisible<1->{+ c}",
    ],
)
def test_alternatives_are_unread(read, side):
    assert claims(read(rf"\[ 0 \le a \le {side} \]")) == ["0 <= a", "unread"]


def test_whole_displays_on_different_slides_are_each_read(read):
    text = r"\only<1>{\[ a < 1 \]} \only<2>{\[ a < 2 \]} \alt<3>{\[ a < 3 \]}{\[ a < 4 \]}"
    assert claims(read(text)) == ["a < 1", "a < 2", "a < 3", "a < 4"]


def test_overlays_nested_without_end_are_refused(read):
    with pytest.raises(InputError, match="too deeply nested"):
        read(r"\only<1>{" * 5000)


def test_an_overlay_as_an_exponent_stays_whole(read):
    assert claims(read(r"\[ a^\alert<2>{12} < 1 \]")) == ["a**12 < 1"]


def test_a_proof_with_an_overlay_still_names_its_statement(read):
    lemmas = "\\begin{lemma}\\label{a}\n% stepcheck: assume x > 1\n\\end{lemma}\\begin{lemma}\\end{lemma}"
    (step,) = read(lemmas + r"\begin{proof}<2->[Proof of Lemma~\ref{a}] \[ x > 0 \] \end{proof}")
    assert list(map(show, step.sequent.hypotheses)) == ["x > 1"]
