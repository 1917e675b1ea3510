"""The ways in which Markdown, MyST, Quarto and R Markdown write mathematics, lemmas and includes."""

import pytest

from checker.proof.source import InputError
from checker.run.reading import read_paths
from checker.terms import show


def claims(steps):
    return [show(step.sequent.goal) if step.sequent else "unread" for step in steps]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "block",
    [
        "```math\nx < 1\n```",
        "~~~~ math\nx < 1\n~~~~",
        "```math\n$$x < 1$$\n```",
        "> ```math\n> x\n> < 1\n> ```",
        "- ```math\n  x < 1\n  ```",
        "```{math}\n:label: a\n:nowrap:\n\nx < 1\n```",
        "```{math}\n---\nlabel: a\n---\nx < 1\n```",
        "```{math} x < 1\n```",
        "```{math}\n\\begin{align}\nx &< 1\n\\end{align}\n```",
        "```{.math}\nx < 1\n```",
        "$$\n\\begin{align*} x &< 1 \\end{align*}\n$$",
        "```{eval-rst}\n.. math::\n   :label: a\n\n   x < 1\n```",
        "```{my-box}\n$$ x < 1 $$\n```",
        "```katex\nx < 1\n```",
        ":::{math}\nx < 1\n:::",
        "$$\nx < 1\n$$ {#eq-a}",
        "```{=latex}\n\\[ x < 1 \\]\n```",
        "```{raw} latex\n\\[ x < 1 \\]\n```",
        "\\begin{alignat}{2} x &< 1 \\end{alignat}",
        "````{note}\n```{math}\nx < 1\n```\n```python\n$$ x < 9 $$\n```\n````",
        "::: {.callout-note}\n$$ x < 1 $$\n:::",
        "```{r}\n$$ x < 9 $$\n```\n$$ x < 1 $$",
        "````\n```math\nx < 9\n```\n````\n$$ x < 1 $$",
    ],
)
def test_a_display_in_each_dialect(read, block, end):
    assert claims(read(f"Text.\n\n{block}\n\n$$ x < 2 $$\n".replace("\n", end), "a.md")) == ["x < 1", "x < 2"]


def test_a_blank_line_separates_the_formulas_of_a_myst_block(read):
    assert claims(read("```{math}\na < b\n\nc < d\n```", "a.md")) == ["a < b", "c < d"]


@pytest.mark.parametrize("opening", ["```python", "<!-- a note"])
def test_a_block_that_never_ends_hides_nothing(read, opening):
    assert claims(read(f"{opening}\n\n$$ x < 1 $$", "a.md")) == ["x < 1"]


@pytest.mark.parametrize(
    ("opening", "proof", "closing"),
    [
        ("```{prf:lemma} A bound\n:label: lem-a", "```{prf:proof}", "```"),
        (":::{prf:lemma}\n:label: lem-a", ":::{prf:proof}", ":::"),
        ("::: {#lem-a}", "::: {.proof}", ":::"),
        ("::: {.lemma #lem-a}", "::: proof", ":::"),
        ("```{lemma, label='lem-a'}", "```{proof}", "```"),
    ],
)
def test_a_directive_holds_in_its_lemma_and_the_proof(read, opening, proof, closing):
    text = f"{opening}\n<!-- stepcheck: assume x > 0 -->\n{closing}\n\n{proof}\n$$ x < 1 $$\n{closing}\n\n$$ x < 2 $$"
    inside, after = read(text, "a.qmd")
    assert (inside.id, len(inside.sequent.hypotheses), after.sequent.hypotheses) == ("lem-a/1", 1, ())


@pytest.mark.parametrize(
    "include",
    ["{{< include part.md >}}", "```{include} part.md\n```", "```{r, child='part.md'}\n```", "\\input{part.md}"],
)
def test_includes(read, tmp_path, include):
    text = f"<!-- stepcheck: real x -->\n{include}\n"
    assert claims(read(text, "a.Rmd", part_md="50% of\n```math\nx < 1\n```")) == ["x < 1"]
    (tmp_path / "part.md").unlink()
    with pytest.raises(InputError, match=r"cannot find the file part\.md"):
        read(text, "a.Rmd")


@pytest.mark.parametrize("name", ["a.md", "a.markdown", "a.qmd", "a.Rmd", "a.mdx"])
def test_a_folder_has_each_kind_of_file(tmp_path, name):
    (tmp_path / name).write_text("```math\nx < 1\n```")
    (tmp_path / "README.md").write_text("Write `% stepcheck: real x` above a display.")
    assert list(read_paths([str(tmp_path)]).document.sources) == [str(tmp_path / name)]
    (tmp_path / name).write_text("<!-- stepcheck real x -->")
    with pytest.raises(InputError, match="nearly a directive"):
        read_paths([str(tmp_path)])
