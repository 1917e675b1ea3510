"""The command line's grammar and help."""

import argparse
import difflib
import os
import re
from collections.abc import Callable
from typing import Any, NoReturn

from checker.run.settings import RULES
from checker.version import __version__

FORMATS = ("text", "json", "github", "sarif", "junit", "html")
_REPAIR = "look for proved repairs (default: on)"
_EPILOGUE = """\
examples:
  stepcheck init                      set up this folder, with a working example
  stepcheck verify paper.tex          check every chain in a paper
  stepcheck check "log(1 + x) <= x" --assume "x > -1"

exit codes:
  0 all is as declared    1 a step failed    2 bad input or usage
  3 nothing failed, but something is unknown    4 an internal error

`stepcheck COMMAND --help` describes a command."""


class _Parser(argparse.ArgumentParser):
    def _parse_optional(self, arg_string: str) -> Any:
        """`-1<x` is a condition, not an option."""
        if re.match(r"-[^-].*[<>=≤≥≠\\]", arg_string):
            return None
        return super()._parse_optional(arg_string)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        """Paths may follow options, and each command itself refuses what is left over, so as to name its own help."""
        arguments, rest = super().parse_known_args(args, namespace)
        if option := next((each.partition("=")[0] for each in rest if each.startswith("-")), None):
            close = difflib.get_close_matches(option, self._option_string_actions, 1, 0.8)
            otherwise = "; options go after the command" if self._subparsers else ""
            advice = f"; did you mean {close[0]}?" if close else otherwise
            self.error(f"`{self.prog}` has no option {option}{advice}")
        if rest and hasattr(arguments, "paths"):
            arguments.paths += rest
        elif rest:
            advice = "; quote the claim, and give each condition its own --assume" * hasattr(arguments, "claim")
            self.error(f"unexpected argument {rest[0]!r}{advice}")
        return arguments, []

    def error(self, message: str) -> NoReturn:
        """The mistake comes first, not under a screen of usage."""
        if found := re.match(r"argument COMMAND: invalid choice: '(.*?)' \(choose from (.*)\)", message):
            close = difflib.get_close_matches(found[1], re.findall(r"\w+", found[2]), 1)
            meant = f"verify {found[1]}" if os.path.exists(found[1]) else next(iter(close), None)
            advice = f"did you mean `stepcheck {meant}`?" if meant else "the command comes first, and then its options"
            message = f"there is no command {found[1]!r}; {advice}"
        self.exit(2, f"error: {message}\n  `{self.prog} --help` shows the usage\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="stepcheck",
        description="Checks the calculations in papers: a proof or a counterexample for each step.",
        epilog=_EPILOGUE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"stepcheck {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")

    def command(name: str, summary: str, *examples: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name,
            help=summary,
            description=summary[0].upper() + summary[1:] + ".",
            epilog="examples:\n" + "\n".join(f"  stepcheck {name} {example}".rstrip() for example in examples),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )

    verify = command("verify", "check files or folders", "paper.tex --show", "derivations/x.py::lemma", "--format json")
    _paths(verify)
    _report(verify)

    check = command(
        "check",
        "check one relation or chain",
        '"2**n >= n + 1" --assume "n >= 0" --int n',
        r"--latex '\sqrt{a+b} \le \sqrt a + \sqrt b' --assume 'a, b \ge 0'",
    )
    check.add_argument("claim", metavar="CLAIM")
    check.add_argument("--assume", action="append", default=[], metavar="A", help="a condition; may be repeated")
    check.add_argument("--int", action="append", default=[], metavar="NAME", help="an integer; others are real")
    for kind, what in (
        ("function", "a function or sequence"),
        ("random", "a random variable"),
        ("vector", "a vector"),
        ("matrix", "a matrix"),
    ):
        check.add_argument(f"--{kind}", action="append", default=[], metavar="NAME", help=what)
    check.add_argument("--latex", action="store_true", help="read the claim and assumptions as LaTeX")
    _work(check, proofs="has no effect: check neither reads nor stores certificates")
    _report(check)

    batch = command("batch", "check a claim set, and print one JSON result a line", "claims.jsonl --timeout 5")
    batch.add_argument("file", metavar="FILE.jsonl", help="one claim a line, or - for standard input")
    batch.add_argument("--format", choices=("text", "json"), help="has no effect: the output is always JSON Lines")
    _work(
        batch,
        proofs="has no effect: batch neither reads nor stores certificates",
        repair="look for proved repairs (default: off)",
    )

    replay = command("replay", "check from stored certificates alone", "", "paper.tex --proofs proofs")
    _paths(replay, repair="look for proved repairs of steps whose stored counterexample fails the run (default: on)")
    _report(replay)

    watch = command("watch", "check again whenever a file is saved", "paper.tex")
    _paths(watch)
    _detail(watch)

    server = command("server", "serve an editor, by the Language Server Protocol on standard input and output", "")
    server.add_argument("--stdio", action="store_true", help="has no effect: some editors pass it")

    explain = command("explain", "show what a lemma rests on, and its proofs in words", "x.py::lemma", "x.py::lemma/3")
    _paths(explain)

    fix = command("fix", "show the best proved repair of each failing step as a diff", "paper.tex", "paper.tex --write")
    _paths(fix, repair=None)
    fix.add_argument("--write", action="store_true", help="apply the diff")

    annotate = command("annotate", "draft the directives that declare each premise, as a diff", "paper.tex --write")
    _paths(annotate, repair=None)
    annotate.add_argument("--write", action="store_true", help="apply the diff")

    tighten = command("tighten", "report constants in proved steps that could be better", "x.py::lemma")
    _paths(tighten, repair=None)
    tighten.add_argument("--format", choices=("text", "json"), default="text", help="default: text")

    audit = command("audit", "check the stored proofs again, with cvc5 and mpmath", "", "--export smt")
    _work(audit, timeout="for each question put to them (default: 10)", repair=None)
    audit.add_argument("--export", metavar="DIR", help="also write each question for cvc5 here, as SMT-LIB 2")

    init = command("init", "set up a folder: an example, settings, a make target and a CI workflow", "", "my-paper")
    init.add_argument("folder", nargs="?", default=".", metavar="FOLDER", help="default: the current one")
    return parser


def _paths(parser: argparse.ArgumentParser, repair: str | None = _REPAIR) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="a LaTeX, Markdown or Python file, folder, archive or FILE::lemma (default: settings, or derivations/)",
    )
    _work(parser, repair=repair)
    parser.add_argument("--strict", action="store_true", default=None, help="let surveyed LaTeX steps fail the run too")


def _work(
    parser: argparse.ArgumentParser,
    *,
    timeout: str = "for one step (default: 10)",
    proofs: str = "where certificates are kept (default: proofs/)",
    repair: str | None = _REPAIR,
) -> None:
    """Each keyword is the help of its option. With None, the command does not take it."""
    seconds, jobs = _as_setting("timeout", float), _as_setting("jobs", int)
    parser.add_argument("--timeout", type=seconds, metavar="SECONDS", help=timeout)
    parser.add_argument("-j", "--jobs", type=jobs, metavar="N", help="worker processes (default: one a core, up to 8)")
    parser.add_argument("--proofs", metavar="DIR", help=proofs)
    if repair:
        parser.add_argument("--repair", action=argparse.BooleanOptionalAction, help=repair)


def _report(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, help="default: what the suffix of -o's file implies, or text")
    parser.add_argument(
        "-o", "--output", type=_file_name, metavar="FILE", help="write the report here, and print failures and totals"
    )
    _detail(parser)


def _detail(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--show", action="store_true", help="print how each step was read")
    parser.add_argument("-q", "--quiet", action="store_true", help="print only failures and totals")
    parser.add_argument("-v", "--verbose", action="store_true", help="print every step")


def _file_name(text: str) -> str:
    if text in ("", "-"):  # the first is what an unset variable gives
        raise argparse.ArgumentTypeError("expected a file's name; for standard output, leave this option out")
    return text


def _as_setting(name: str, convert: Callable[[str], Any]) -> Callable[[str], Any]:
    valid, wanted = RULES[name]

    def read(text: str) -> Any:
        try:
            if valid(value := convert(text)):
                return value
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"expected {wanted}, found {text!r}")

    return read
