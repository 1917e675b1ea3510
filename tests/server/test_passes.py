"""What is read and proved again after an edit."""

import gc
import weakref

import pytest
from server.test_server import PAPER

from checker.proof.source import Source
from checker.readers.latex.translate import lemmas
from checker.run.caches import forget
from checker.run.settings import Settings
from checker.server.board import Board, Buffer
from checker.server.crew import Crew, Recent
from checker.server.papers import BufferSession, OpenPaper
from checker.server.passes import Passes
from checker.terms import oriented, parse


@pytest.fixture(scope="module")
def crew():
    with Crew(1) as workers:
        yield workers


@pytest.fixture
def after(crew, tmp_path, monkeypatch):
    """Gives the labels of the lemmas that are translated after an edit, and the number of searches."""
    file, board, memory, read, jobs = str(tmp_path / "paper.tex"), Board(), Recent(), [], []
    paper = OpenPaper((file,))
    paper.opened = [file]
    translate, call = lemmas.read_relation, crew.call
    monkeypatch.setattr(lemmas, "read_relation", lambda *a, **k: read.append(a[1].unit.label) or translate(*a, **k))
    monkeypatch.setattr(crew, "call", lambda job, *a, **k: jobs.append(job.__name__) or call(job, *a, **k))

    def check(text):
        read.clear(), jobs.clear()
        request = board.put(Buffer("", Source(file, text), 0))
        session = BufferSession(crew, Settings(repair=False), memory, texts=request.texts)
        passes = Passes(request, board.apply, lambda *_: None, lambda: None)
        if request.edit:
            passes.edited_lemma(paper, session, request.edit)
        passes.whole(paper, session)
        return set(read), jobs.count("search")

    assert check(PAPER)[0] == {"squares", "roots", "small", "false"}
    return check


def test_an_edit_of_a_proof_leaves_the_other_lemmas_alone(after):
    assert after(PAPER.replace(r"&\le 2\sqrt{a}", r"&\le 1\sqrt{a} + \sqrt{a}"))[0] == {"roots"}


def test_new_lines_and_words_cost_no_reading(after):
    assert after(PAPER.replace("Some words", "Some\n\nother\nwords")) == (set(), 0)


def test_an_edit_of_a_macro_costs_a_search_only_where_it_is_used(after):
    read, searches = after(PAPER.replace("{#1}^2", "{#1} {#1}"))
    assert "squares" in read
    assert searches == 1


def test_the_memory_of_answers_is_bounded():
    memory = Recent()
    memory.capacity = 2
    for key in "abac":
        memory[key, 1] = key
    assert list(memory.values()) == ["a", "c"]


def test_forgetting_frees_the_terms_that_only_caches_hold():
    term = parse("forgotten >= 12345")
    oriented(term)
    held = weakref.ref(term)
    del term
    gc.collect()
    assert held()
    forget()
    assert held() is None
