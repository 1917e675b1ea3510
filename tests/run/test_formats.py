import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from unittest.mock import Mock
from xml.etree import ElementTree

import pytest

from checker.run.session import Session

HOSTILE = r"<script>alert(1)</script> ]]> &\n::error::forged \x1b[31m 100%"


@pytest.fixture
def broken(chain, edit):
    edit(chain, "6*x*y", "7*x*y")
    edit(chain, "Lemma 2", HOSTILE)
    chain.write_text(
        chain.read_text()
        + f'\n\n@lemma("Lemma 3")\ndef last(a: NonNeg):\n    cite("{HOSTILE}", opaque_f(a) <= sqrt(a + a) + sqrt(a))\n'
        + "    calc(opaque_f(a) <= sqrt(a) + 2*sqrt(a) | by(root_of_sum(a, a, 1)))\n"
        + '\n\nopaque_f = opaque("f")\n'
    )
    return chain


def test_an_authors_text_cannot_steer_the_terminal(stepcheck, broken):
    out = stepcheck("verify", "--no-repair").out
    assert "forged" in out
    assert "\x1b" not in out
    assert not re.search(r"^\s*::", out, re.MULTILINE)


def test_github_gets_one_annotation_for_each_failure(stepcheck, broken, edit):
    outcome = stepcheck("verify", "--format", "github", "--no-repair")
    annotation, _ = outcome.out.splitlines()
    assert outcome.code == 1
    assert annotation.startswith("::error file=derivations/chain.py,line=18,col=16,title=stepcheck%3A refuted::")
    assert "100%25" in annotation
    assert "%0Acounterexample" in annotation
    edit(broken, "7*x*y", "7*z")
    assert stepcheck("verify", "--format", "github").out.startswith("::error file=derivations/chain.py,line=18,col=12")


def test_sarif_places_the_failure_and_its_fix(stepcheck, broken):
    log = stepcheck("verify", "--format", "sarif").data
    (run,) = log["runs"]
    (result,) = run["results"]
    assert log["version"] == "2.1.0"
    assert result["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "derivations/chain.py"},
        "region": {"startLine": 18, "startColumn": 16, "endLine": 18, "endColumn": 18},
    }
    (replacement,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
    region, lines = replacement["deletedRegion"], broken.read_text().splitlines(keepends=True)
    old = lines[region["startLine"] - 1]
    new = old[: region["startColumn"] - 1] + replacement["insertedContent"]["text"] + old[region["endColumn"] - 1 :]
    broken.write_text("".join(lines).replace(old, new))
    assert stepcheck("verify").code == 0


def test_junit_has_a_case_for_each_step(stepcheck, broken):
    outcome = stepcheck("verify", "--format", "junit", "--no-repair", "--output", "out/junit.xml")
    root = ElementTree.parse("out/junit.xml").getroot()
    assert (root.get("failures"), root.get("skipped"), root.get("errors")) == ("1", "1", "0")
    assert root.get("tests") == str(len(root.findall("*/testcase")))
    assert "<script>" in root.find("*/testcase[@name='squares/1']/failure").get("message")
    assert "error[refuted]" in outcome.out


def test_output_never_replaces_a_source(stepcheck, chain):
    before = chain.read_bytes()
    assert stepcheck("verify", "--output", chain).code == 2
    assert chain.read_bytes() == before


@pytest.mark.parametrize("name", ["r.json", "r.sarif", "r.xml", "r.html", "r.txt", "github"])
def test_bad_input_replaces_the_last_report_with_the_error(stepcheck, write, edit, folder, name):
    paper = write("paper.tex", "% stepcheck: real x\n\\[ x^2 \\ge 0 \\]")
    command = ["verify", paper, "-o", name, *["--format", "github"] * (name == "github")]
    assert stepcheck(*command).code == 0
    for missing in ("<gone>.tex", "<lost>.tex"):
        outcome, report = stepcheck(*command[:2], missing, *command[2:]), (folder / name).read_text()
        assert (outcome.code, outcome.out) == (2, "")
        assert f"{missing}: no such file" in outcome.err
        assert missing[1:5] in report
        assert "1 proved" not in report
    if name == "r.json":
        assert json.loads(report)["summary"]["exit_code"] == 2
    elif name == "r.sarif":
        assert [each["ruleId"] for each in json.loads(report)["runs"][0]["results"]] == ["bad-input"]
    elif name == "r.xml":
        assert ElementTree.fromstring(report).get("errors") == "1"
    elif name == "r.html":
        assert "<lost>.tex" in Page(report).text


def test_a_run_that_is_interrupted_leaves_no_old_report(stepcheck, chain, write, monkeypatch):
    report = write("report.json", stepcheck("verify", "--format", "json").out)
    monkeypatch.setattr(Session, "check", Mock(side_effect=KeyboardInterrupt))
    assert stepcheck("verify", "-o", report).code == 130
    assert not report.exists()


@pytest.mark.parametrize("name", ["paper.tex", "notes.md", "macros.sty"])
def test_an_error_is_not_written_over_what_may_be_a_source(stepcheck, write, name):
    source = write(name, "$$ x^2 >= 0 $$")
    assert stepcheck("verify", "missing.tex", "-o", source).code == 2
    assert source.read_text() == "$$ x^2 >= 0 $$"


@pytest.mark.parametrize("format", ["text", "json", "html"])
def test_a_proof_says_what_it_took_for_a_constant(stepcheck, write, format):
    write(
        "paper.tex", "% stepcheck: random X\n% stepcheck: assume \\mathbb{E}[X] = 0, Y > 0\n\\[ \\mathbb{E}[XY] = 0 \\]"
    )
    for command in (["check", "E[X*Y] == 0", "--assume", "E[X] == 0", "--random", "X"], ["verify", "paper.tex"]):
        outcome = stepcheck(*command, "--format", format)
        assert outcome.code == 0
        assert "Y is not declared random, so it is a constant" in re.sub("</?m[a-z]+>", "", outcome.out)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.tags if attribute in attributes]


def test_the_report_is_one_offline_page(stepcheck, broken):
    page = Page(stepcheck("verify", "--format", "html").out)
    assert not {"script", "link", "img", "iframe"} & {tag for tag, _ in page.tags}
    assert {link.removeprefix("#") for link in page.values("href")} <= set(page.values("id"))
    assert {"plot", "failing", "curve left", "curve right", "graph", "edge"} <= set(page.values("class"))
    for said in ("<script>alert(1)</script>", "Counterexample", "Taken on trust", "help:"):
        assert said in page.text


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_browser_typesets_the_report(stepcheck, broken, folder):
    """The page forbids scripts, so the test's own copy drops that rule and adds one that measures."""
    page = re.sub(r"<meta http-equiv[^>]*>", "", stepcheck("verify", "--format", "html", "--no-repair").out)
    measure = """<script>const box = (css) => document.querySelector(css).getBoundingClientRect();
        document.title = [box('msup > :last-child').top < box('msup > :first-child').top, box('.failing').width > 0,
                          box('msqrt').width > box('msqrt > *').width, box('.node rect').width > 100,
                          document.documentElement.scrollWidth <= innerWidth];</script>"""
    (folder / "report.html").write_text(page + measure)
    offline = ["--disable-background-networking", "--disable-component-update", "--no-first-run"]
    command = ["chromium", "--headless", *offline, f"--user-data-dir={folder / 'profile'}", "--dump-dom"]
    command += ["--no-sandbox"] * (os.getuid() == 0)  # it refuses to start as root otherwise
    done = subprocess.run([*command, (folder / "report.html").as_uri()], capture_output=True, text=True, check=True)
    assert "<title>true,true,true,true,true</title>" in done.stdout
