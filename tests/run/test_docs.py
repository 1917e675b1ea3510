"""The manual's examples, run in order as a reader would. UPDATE_DOCS=1 writes the real output into the pages.

A block with `title="FILE"` is saved as that file, or applied to it if it is a diff. In a `console` block the commands
are run and their output compared; a line of `...` stands for any lines. A `pycon` block is a doctest.
"""

import doctest
import os
import re
import shlex
from pathlib import Path

import pytest

from checker.cli.arguments import build_parser
from checker.run.settings import RULES

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def timeless(text):
    return re.sub(r'(?<="seconds": )[\d.]+|(\d+ replayed, )?[\d.]+(?= s\))', "0.1", text).strip()


def matches(shown, real):
    return re.fullmatch(re.sub(r"(\\ )*(\\\.){3}", "(?s:.*?)", re.escape(timeless(shown))), timeless(real))


@pytest.mark.parametrize(
    "name",
    ["README.md", "docs/tutorial.md", "docs/commands.md", "docs/structures.md", "docs/calculus.md", "docs/matrices.md"],
)
def test_the_examples_do_what_the_page_shows(name, stepcheck, write, edit, monkeypatch):
    page, commands = (ROOT / name).read_text(encoding="utf-8"), 0
    for language, file, body in BLOCK.findall(page):
        if language == "diff":
            sides = ([line[1:] for line in body.splitlines() if line[0] in signs] for signs in (" -", " +"))
            edit(file, *map("\n".join, sides))
        elif file:
            write(file, body)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, {}, name, name, 0)
            doctest.DebugRunner(verbose=False).run(test)
        elif language == "console":
            for command, shown in re.findall(r"^\$ stepcheck (.*)\n((?:(?!\$ ).*\n)*)", body, re.MULTILINE):
                outcome, commands = stepcheck(*shlex.split(command)), commands + 1
                real = outcome.out + outcome.err
                if os.environ.get("UPDATE_DOCS") and not matches(shown, real):
                    old = f"{command}\n{shown}"
                    at = page.index(old, page.index(body))
                    new_body = body.replace(old, f"{command}\n{real}", 1)
                    page, body = page[:at] + f"{command}\n{real}" + page[at + len(old) :], new_body
                    (ROOT / name).write_text(page, encoding="utf-8")
                else:
                    assert matches(shown, real), f"$ stepcheck {command}\n{real}"
    assert commands == page.count("\n$ ") > 0


def test_every_command_option_and_setting_is_in_the_manual():
    page = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    commands = build_parser()._subparsers._group_actions[0].choices
    options = {option for each in commands.values() for option in each._option_string_actions} - {"-h"}
    assert [word for word in (*commands, *options, *RULES) if not re.search(rf"[` ]{word}[` ]", page)] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\(([^):#]+)(?:#[^)]*)?\)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []
