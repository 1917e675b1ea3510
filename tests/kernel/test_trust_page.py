"""docs/trust.md stays true. Run this file with `python` to bring its sizes up to date."""

import re
from pathlib import Path

from checker.kernel.rules import RULES, Theorem, derive
from checker.terms import parse

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs" / "trust.md"
SIZE_ROW = re.compile(r"^(\| (`[^|]*`) \|.*\| )([0-9,]+) \|$", re.MULTILINE)


def lines_of(cell):
    places = [place for pattern in re.findall(r"`(.*?)`", cell) for place in ROOT.glob(pattern)]
    files = [file for place in places for file in (place.rglob("*.py") if place.is_dir() else [place])]
    return sum(len(file.read_bytes().splitlines()) for file in files)


def test_the_sizes():
    rows = [(cell, int(size.replace(",", ""))) for _, cell, size in SIZE_ROW.findall(PAGE.read_text(encoding="utf-8"))]
    assert len(rows) > 5
    assert [cell for cell, size in rows if not 0.9 * size < lines_of(cell) < 1.1 * size] == [], __doc__


def test_the_rules():
    section = PAGE.read_text(encoding="utf-8").partition("| rule |")[2].partition("\n\n")[0]
    assert {name for row in section.splitlines()[2:] for name in re.findall(r"\w+", row.split("|")[1])} == set(RULES)


def test_the_example():
    lines = re.search(r"```text\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1].splitlines()
    assert derive(lines)["5"][1] == Theorem(frozenset({parse("1 < x")}), parse("0 < log(x)"))


if __name__ == "__main__":
    text = SIZE_ROW.sub(lambda row: f"{row[1]}{round(lines_of(row[2]), -1):,} |", PAGE.read_text(encoding="utf-8"))
    PAGE.write_text(text, encoding="utf-8")
