import re

import pytest

from checker.run.session import Session
from checker.run.settings import Settings

_SHORT = {"LEMMA": r"\begin{lemma}", "PROOF": r"\end{lemma}\begin{proof}", "QED": r"\end{proof}", "END": r"\end{lemma}"}


@pytest.fixture
def paper(write):
    """Saves paper.tex. `<<assume x > 0>>` is a directive on a line of its own, and `<!given>` one that ends a line."""

    def save(text):
        text = re.sub(r"<<(.*?)>>", r"\n% stepcheck: \1\n", text)
        text = re.sub(r"<!(.*?)>", r"% stepcheck: \1\n", text)
        return write("paper.tex", re.sub("|".join(_SHORT), lambda word: _SHORT[word[0]], text) + "\n")

    return save


@pytest.fixture
def check(paper, workers):
    def run(text):
        session = Session(workers, Settings(repair=False, timeout=30, survey_timeout=4))
        return session.check(session.read([str(paper(text))]), save=False)

    return run


@pytest.fixture
def faults(check):
    """The verdicts that fail the run, by what their steps are called."""

    def run(text):
        return {each.step.description: each.verdict for _, each in check(text).results() if each.exit}

    return run
