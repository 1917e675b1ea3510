"""Papers as Overleaf and arXiv give them."""

import gzip
import io
import os
import tarfile
import zipfile
from pathlib import Path

import pytest

from checker.run import archives

LEMMA = b"% stepcheck: real x, y\n\\[ 3xy \\le x^2 + y^2 \\]\n"
PAPER = {
    "main.tex": b"\\documentclass{article}\\usepackage{mine}\\begin{document}\\input{sec/a}\\end{document}",
    "mine.sty": b"\\def\\sq#1{#1^2}",
    "sec/a.tex": LEMMA.replace(b"x^2", b"\\sq{x}"),
    "figure.pdf": b"%PDF\0",
    "__MACOSX/._main.tex": b"\0\5",
}


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files):
    """A member whose content is a str is a link."""
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"./{name}")
            if isinstance(content, str):
                entry.type, entry.linkname, content = tarfile.SYMTYPE, content, b""
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "inside"),
    [
        ("paper.zip", zipped(PAPER), "sec/a.tex"),
        ("paper.zip", zipped({f"top/{name}": content for name, content in PAPER.items()}), "top/sec/a.tex"),
        ("paper.tar", tarred(PAPER), "sec/a.tex"),
        ("paper.tar.gz", gzip.compress(tarred(PAPER)), "sec/a.tex"),
        ("paper.tgz", gzip.compress(tarred(PAPER)), "sec/a.tex"),
        ("2101.01234v2", gzip.compress(tarred(PAPER)), "sec/a.tex"),
        ("2101.01234v2", tarred(PAPER), "sec/a.tex"),
        ("2101.01234v2", gzip.compress(LEMMA), "main.tex"),
        ("paper.tex.gz", gzip.compress(LEMMA), "paper.tex"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_is_checked_in_place(stepcheck, name, data, inside):
    Path(name).write_bytes(data)
    for path in (name, f"{name}/{inside}", f"{name}::text"):
        (step,) = stepcheck("verify", path, "--format", "json", "--no-repair").data["steps"]
        assert (step["verdict"], step["location"]["file"], step["location"]["line"]) == (
            "refuted",
            f"{name}/{inside}",
            2,
        )
    assert os.listdir() == [name]


def test_a_repair_is_shown_and_never_written(stepcheck):
    Path("paper.zip").write_bytes(data := zipped(PAPER))
    assert "+\\[ 2xy" in stepcheck("fix", "paper.zip").out
    outcome = stepcheck("fix", "paper.zip", "--write")
    assert (outcome.code, "cannot change the archive paper.zip" in outcome.err) == (2, True)
    assert Path("paper.zip").read_bytes() == data


BAD = {
    "not a zip": b"<html>Please log in</html>",
    "only the typeset paper": gzip.compress(b"%PDF-1.5"),
    "damaged or cut short": zipped(PAPER)[:-30],
    "cut short (Compressed": gzip.compress(tarred(PAPER))[:-30],
    "breaks off": tarred({"a.tex": LEMMA, "b.tex": LEMMA})[:1100],
    "leads outside it": zipped({"../a.tex": LEMMA}),
    "outside it: /a.tex": zipped({"/a.tex": LEMMA}),
    "leads outside the project": zipped({"a.tex": b"\\input{../private}"}),
    "cannot find the file link": tarred({"a.tex": LEMMA + b"\\input{link}", "link.tex": "../private.tex"}),
    "larger than 8 MB": zipped({"a.tex": b" " * 8_000_001}),
    "more than 10 entries": zipped({f"{number}.png": b"" for number in range(11)}),
    "more than 9 MB": gzip.compress(b" " * 9_000_001),
    "unpacks to more": zipped({f"{number}.bib": b" " * 5_000_000 for number in range(2)}),
    "nothing to check": zipped({"figure.png": b""}),
    "not read from an archive": zipped({"a.py": b"from checker import lemma"}),
}


@pytest.mark.parametrize("said", BAD)
def test_a_bad_archive_gets_a_clear_message(stepcheck, write, monkeypatch, said):
    monkeypatch.setattr(archives, "MAX_ENTRIES", 10)
    monkeypatch.setattr(archives, "MAX_UNPACKED", 9_000_000)
    write("private.tex", "\\[ 1 < 2 \\]")
    Path("paper.zip").write_bytes(BAD[said])
    outcome = stepcheck("verify", "paper.zip")
    assert (outcome.code, said in outcome.err) == (2, True), outcome.err
    assert sorted(os.listdir()) == ["paper.zip", "private.tex"]
