"""Scores stepcheck and its peers on labelled claim sets, in one run with one time limit.

python benchmarks/claims.py FILE.jsonl... [--peers path/to/peers.py] [--timeout 5] [--set-aside] [--out DIR]

A family is a file. A claim is *solved* if it is true and proved, or fails and is caught (refuted or undefined).
PAR-2 is the total time, an unsolved claim counting twice the limit. Vacuous claims count only if a verdict is wrong.
Times are wall-clock seconds for stepcheck and CPU seconds for the peers, which can only favour the peers.
"""

import argparse
import hashlib
import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Row = dict[str, Any]
PEERS = ("z3", "cvc5", "sympy")
FAILING = ("false", "undefined")
CAUGHT = ("refuted", "undefined")
HEADER = ("family", "tool", "proved", "caught", "wrong", "median s", "PAR-2 s", "peak MB")


@dataclass(frozen=True)
class Answer:
    tool: str
    family: str
    claim: Row
    verdict: str
    seconds: float
    megabytes: float | None  # of the largest process that worked on the family

    @property
    def solved(self) -> bool:
        truth = self.claim["truth"]
        return (truth == "true" and self.verdict == "proved") or (truth in FAILING and self.verdict in CAUGHT)

    @property
    def wrong(self) -> bool:
        truth = self.claim["truth"]
        allowed = {"proved": ("true", "vacuous"), "refuted": FAILING, "undefined": FAILING, "vacuous": ("vacuous",)}
        return truth not in allowed.get(self.verdict, (truth,))


def read_lines(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def is_set_aside(claim: Row) -> bool:
    """A third of the claims, a near miss going with the claim that it is made from."""
    return hashlib.sha256((claim.get("of") or claim["id"]).encode()).digest()[0] % 3 == 0


def measured(command: Sequence[str | Path], output: Path) -> tuple[int, float | None]:
    """Run a command; give its exit status and the peak megabytes of the largest process among it and its children."""
    with output.open("wb") as file, subprocess.Popen(command, stdout=file) as process:
        if not hasattr(os, "wait4"):
            return process.wait(), None
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return process.returncode, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def answers_of(tool: str, file: Path, options: argparse.Namespace, folder: Path) -> Iterator[Answer]:
    claims, results = read_lines(file), folder / f"{tool}-{file.name}"
    limit = ("--timeout", str(options.timeout))
    if tool == "stepcheck":
        command = [sys.executable, "-m", "checker", "batch", file, *limit, "--jobs", str(options.jobs)]
        status, megabytes = measured(command, results)
    else:
        command = [sys.executable, options.peers, file, "--peer", tool, *limit, "--out", results]
        status, megabytes = measured(command, results.with_suffix(".log"))
    rows = read_lines(results) if results.exists() else []
    if [row["id"] for row in rows] != [claim["id"] for claim in claims]:
        sys.exit(f"{tool} answered {len(rows)} of the {len(claims)} claims in {file}, and exited with {status}")
    for claim, row in zip(claims, rows, strict=True):
        yield Answer(tool, file.stem, claim, row["verdict"], row.get("cpu_seconds", row.get("seconds", 0)), megabytes)


def scores(answers: Sequence[Answer], limit: float) -> tuple[str, ...]:
    true = [each for each in answers if each.claim["truth"] == "true"]
    failing = [each for each in answers if each.claim["truth"] in FAILING]
    times = [each.seconds for each in answers if each.solved]
    peak = max((each.megabytes for each in answers if each.megabytes), default=None)
    return (
        *(f"{sum(each.solved for each in group)}/{len(group)}" for group in (true, failing)),
        str(sum(each.wrong for each in answers)),
        f"{statistics.median(times):.3f}" if times else "-",
        f"{sum(times) + 2 * limit * (len(true) + len(failing) - len(times)):.1f}",
        f"{peak:.0f}" if peak else "-",
    )


def markdown(rows: Sequence[Sequence[str]]) -> str:
    """A table whose first row is its header."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def table(answers: Sequence[Answer], limit: float) -> str:
    groups: dict[tuple[str, str], list[Answer]] = {}
    for answer in answers:
        groups.setdefault((answer.family, answer.tool), []).append(answer)
    for answer in answers if len({answer.family for answer in answers}) > 1 else ():
        groups.setdefault(("**all**", answer.tool), []).append(answer)
    return markdown([HEADER, *((*key, *scores(group, limit)) for key, group in groups.items())])


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="claim sets whose rows have a `truth`")
    parser.add_argument("--peers", type=Path, help="the script that scores a peer; without it, stepcheck runs alone")
    parser.add_argument("--peer", action="append", choices=PEERS, help="run only this peer; may be repeated")
    parser.add_argument("--timeout", type=float, default=5, help="seconds a claim (default 5)")
    parser.add_argument("--jobs", type=int, default=1, help="stepcheck's workers (default 1, as for the peers)")
    parser.add_argument("--set-aside", action="store_true", help="also report on the set-aside third")
    parser.add_argument("--out", type=Path, help="keep each tool's results in this folder")
    options = parser.parse_args(arguments)
    for path in filter(None, (*options.files, options.peers)):
        if not path.is_file():
            parser.error(f"there is no file {path}")
    tools = ("stepcheck", *((options.peer or PEERS) if options.peers else ()))
    answers: list[Answer] = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.out or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for tool in tools[::-1]:
            for file in options.files:
                print(f"{file.stem}: {tool}", file=sys.stderr, flush=True)
                answers += answers_of(tool, file, options, folder)
    machine = f"{platform.machine()}, {os.cpu_count()} cores; Python {platform.python_version()}"
    print(f"{options.timeout:g} s a claim; {machine}")
    answers.sort(key=lambda each: ([file.stem for file in options.files].index(each.family), tools.index(each.tool)))
    print(f"\n{table(answers, options.timeout)}")
    if options.set_aside:
        print(f"\nThe set-aside third:\n\n{table([a for a in answers if is_set_aside(a.claim)], options.timeout)}")
    faults = [answer for answer in answers if answer.wrong or answer.verdict in ("error", "invalid")]
    for answer in faults:
        print(f"{answer.tool} says {answer.verdict} of {answer.family} {answer.claim['id']}", file=sys.stderr)
    return int(any(answer.tool == "stepcheck" for answer in faults))


if __name__ == "__main__":
    sys.exit(main())
