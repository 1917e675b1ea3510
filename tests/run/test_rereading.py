"""The first look that `watch` takes at a saved file."""

from pathlib import Path

import pytest

from checker.readers.python import read_python
from checker.run.rereading import Rereader

HEAD = "from checker import Real, by, calc, lemma\n"
BASE = HEAD + '@lemma("base")\ndef base(x: Real):\n    calc(x <= x + 1)\n'
TOP = HEAD + 'from base import base\n@lemma("top")\ndef top(y: Real):\n    calc(y <= y + 2 | by(base(y)))\n'


@pytest.fixture
def reader(write):
    reader = Rereader()
    reader.read([write("base.py", BASE), write("top.py", TOP)])
    return reader


def test_it_gives_the_steps_that_a_full_reading_does(reader, edit):
    edit("top.py", "y + 2", "y + 3")
    (lemma,) = reader.preview("top.py").lemmas
    assert lemma.steps == read_python([Path("top.py")]).lemmas[-1].steps


def test_bad_input_is_left_to_the_full_reading(reader, edit):
    edit("top.py", "y + 2", "y +")
    assert reader.preview("top.py") is None


def test_it_never_rests_on_the_files_old_text(reader, edit):
    edit("base.py", "x + 1)\n", 'x)\nfrom top import top\n@lemma("last")\ndef last(z: Real):\n    top(z)\n')
    assert reader.preview("base.py") is None
