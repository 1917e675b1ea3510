"""`fix` and `annotate`: the diff goes to standard output, ready for `git apply`, and all else to standard error."""

import difflib
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path

from rich.text import Text

from checker.cli.output import emit, is_terminal, progress_bar
from checker.files import read_source
from checker.proof.source import InputError, Source, encoded
from checker.report import words
from checker.report.excerpt import place
from checker.report.terminal import line, totals_line, warning_lines
from checker.results.editing import edited
from checker.results.result import Exit
from checker.run.annotating import Draft, drafts
from checker.run.following import fixes
from checker.run.session import Session
from checker.run.writing import write_atomically

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def fix(session: Session, arguments: Namespace) -> Exit:
    with progress_bar() as progress:
        selection = session.read(arguments.paths)
        run = session.check(selection, progress=progress)
        origin, rechecker = session.rechecker(selection, run, progress)
        trial, made = fixes(origin, rechecker, selection.picked)
    emit(warning_lines([*run.warnings, *rechecker.warnings]), sys.stderr)
    sources = origin.document.sources
    texts = edited(sources, trial.edits)
    for file in sorted(texts):
        _print_diff(sources[file], texts[file])
    for each in made:
        at, repair = each.place, each.repair
        step = trial.results[at].step if at in trial.results else None
        if repair and repair.span and each.objection:
            change = words.change_text(repair.span, repair.new, sources)
            why = f"{change}, which is for you to decide, as {each.objection}"
            said = line(f"{place(repair.span)}: ", (why, "yellow"))
        elif repair and repair.span:
            said = line(f"{place(repair.span)}: ", (words.change_text(repair.span, repair.new, sources), "green"))
        elif step and at in trial.failing():
            why = f"needs an assumption, which is for you to add: {words.to_paste(repair, step)}" if repair else ""
            if trial.results[at].verdict == "conditional":
                why = "needs no edit, but directives for its premises, which `stepcheck annotate` drafts"
            said = line(f"{place(step.location)}: ", (f"{step.id} {why or 'has no proved repair'}", "yellow"))
        else:
            continue
        emit([said], sys.stderr)
    count = words.counted(len(trial.edits), "edit")
    if not texts:
        emit([line("nothing to change"), totals_line(run)], sys.stderr)
    elif not arguments.write:
        emit([line(f"{count}; apply with `stepcheck fix --write`")], sys.stderr)
    else:
        write_edits(sources, texts)
        run = session.check(session.read(arguments.paths))
        emit([line(f"made {count}"), totals_line(run)], sys.stderr)
    return run.exit


def annotate(session: Session, arguments: Namespace) -> Exit:
    with progress_bar() as progress:
        selection = session.read(arguments.paths)
        run = session.check(selection, progress=progress)
        made = drafts(session, selection, run, progress)
    emit(warning_lines(run.warnings), sys.stderr)
    sources, kept = selection.document.sources, [each for each in made if each.is_kept]
    texts = edited(sources, [edit for each in kept for edit in each.edits])
    for file in sorted(texts):
        _print_diff(sources[file], texts[file])
    emit(map(_draft_line, made), sys.stderr)
    count = words.counted(len(kept), "lemma")
    if not texts:
        emit([line("nothing to add")], sys.stderr)
    elif arguments.write:
        write_edits(sources, texts)
        emit([line(f"annotated {count}; each `assume` is now taken on your word, so read them")], sys.stderr)
    else:
        emit([line(f"directives for {count}; read them, then add them with `stepcheck annotate --write`")], sys.stderr)
    return Exit.AS_DECLARED


def _draft_line(draft: Draft) -> Text:
    lemma, result = draft.lemma, draft.result
    if result is None:
        said = "left alone, as its premises cannot be written as directives"
    elif not result.blockers:
        said = f"would be {words.status_text(result)}"
    else:
        first = result.blockers[0]
        more = f", and {len(result.blockers) - 1} more" if result.blockers[1:] else ""
        said = f"{words.name_of(first.step)} {words.fault_text(first)}{more}"
        said = f"would fail: {said}" if draft.is_kept else f"left alone: {said}; name {lemma.key} to draft it anyway"
    is_green = result is not None and not result.blockers
    return line(f"{place(lemma.location)}: {lemma.title} ", (said, "green" if is_green else "yellow"))


def write_edits(sources: Mapping[str, Source], texts: Mapping[str, str]) -> None:
    """Every file is looked over before any is written."""
    contents = {file: encoded(text) for file, text in texts.items()}
    for file in contents:
        if read_source(file).text != sources[file].text:
            raise InputError(f"{file} has changed since it was read, so nothing was written; run this again")
        if not os.access(file, os.W_OK):
            raise InputError(f"{file} is read-only, so nothing was written")
    for file, content in contents.items():
        try:
            write_atomically(Path(file), content)
        except OSError as error:
            raise InputError(f"cannot write {file}, which is unchanged: {error.strerror or error}") from None


def _print_diff(source: Source, text: str) -> None:
    lines = list(_diff(source, text))
    if is_terminal(sys.stdout):
        emit(line((each.rstrip("\r\n"), _COLOURS.get(each[0], ""))) for each in lines)
        return
    sys.stdout.flush()
    sys.stdout.buffer.write(os.fsencode("".join(lines[:2])) + encoded("".join(lines[2:])))
    sys.stdout.buffer.flush()


def _diff(source: Source, text: str) -> Iterator[str]:
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", each) for each in (source.text, text))
    for each in difflib.unified_diff(old, new, f"a/{source.file}", f"b/{source.file}"):
        yield each if each.endswith("\n") else f"{each}\n\\ No newline at end of file\n"
