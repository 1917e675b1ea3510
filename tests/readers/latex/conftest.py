import pytest

from checker.run.papers import read_latex


@pytest.fixture
def read(tmp_path):
    def steps(text, name="paper.tex", **files):
        for stem, content in files.items():
            (tmp_path / stem.replace("_", ".")).write_text(content, encoding="utf-8")
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return [step for lemma in read_latex(tmp_path / name).lemmas for step in lemma.steps]

    return steps
