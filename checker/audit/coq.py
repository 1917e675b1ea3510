"""Each row of the kernel's tables as a theorem of Coq.

The statements are written from the very terms that the kernel uses, every time, so the two cannot drift.
"""

import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from checker.audit.findings import Findings, Missing
from checker.audit.statements import scalar_row, structured_row
from checker.kernel.scalar.axioms import AXIOMS, statement
from checker.kernel.theories import laws
from checker.kernel.theories.table import ROWS, row

SECONDS = 600  # for one file
# All that the standard library's real numbers rest on. An admitted lemma would show up beside these.
ALLOWED = frozenset(
    {
        "ClassicalDedekindReals.sig_forall_dec",
        "ClassicalDedekindReals.sig_not_dec",
        "Classical_Prop.classic",
        "FunctionalExtensionality.functional_extensionality_dep",
    }
)
# These speak of named laws, of samples as a whole or of conditional means of vectors, which Meaning.v does not define.
UNSTATED = frozenset(
    {*laws.ROWS, "inner_of_given", "known_vector_later", "known_member", "known_vector_member", "freeze"}
    | {
        "independent_past",
        "independent_vector_past",
        "independent_rest",
        "exchange_pair",
        "exchange_two",
        "replace_one",
    }
)
_SUBJECT = "rows of the tables proved in Coq"
_GENERATED = "(* Generated from the tables in checker/kernel by `make audit`. *)"


def propositions() -> dict[str, str]:
    """Each row as Coq states it."""
    if shared := AXIOMS.keys() & ROWS.keys():
        raise ValueError(f"both tables have a row called {min(shared)}")
    scalar = {name: scalar_row(*statement(text)) for name, text in AXIOMS.items()}
    return {**scalar, **{name: structured_row(*row(name)) for name in ROWS if name not in UNSTATED}}


def audit_rows(rows: Mapping[str, str], sources: Path, work: Path, export: Path | None = None) -> Findings:
    """Compile the proofs in `sources` against the table, in the empty folder `work`."""
    if not (shutil.which("coqc") and shutil.which("coqdep")):
        raise Missing("Coq is not installed: `apt-get install coq` on Debian and Ubuntu, `brew install coq` on macOS")
    if not (sources / "Meaning.v").is_file():
        raise Missing(f"{sources} does not hold the Coq proofs: they are in proofs/coq of stepcheck's source (--coq)")
    modules = sorted(Path(shutil.copy(path, work)).stem for path in sources.glob("*.v"))
    (work / "Table.v").write_text(table(rows))
    if export:
        export.mkdir(parents=True, exist_ok=True)
        shutil.copy(work / "Table.v", export)
    (work / "Audit.v").write_text(_all_rows(list(rows), modules))
    try:
        order = _run(work, "coqdep", "-sort", "Audit.v").split()
        printed = [_run(work, "coqc", "-noglob", Path(name).stem + ".v") for name in order][-1]
    except _Failed as failure:
        return Findings(_SUBJECT, 0, len(rows), (str(failure),))
    assumed = set(re.findall(r"^\S+", printed, re.MULTILINE)) - {"Axioms:", "Closed"}
    faults = tuple(f"the proofs assume {name}" for name in sorted(assumed - ALLOWED))
    faults += () if assumed or "Closed" in printed else ("Coq did not print the proofs' assumptions",)
    return Findings(_SUBJECT, 0 if faults else len(rows), len(rows), faults)


def table(rows: Mapping[str, str]) -> str:
    lines = [_GENERATED, "Require Import Reals Stepcheck.Meaning.", "Open Scope R_scope."]
    lines += [f"Definition {name} : Prop := {text}." for name, text in rows.items()]
    return "\n".join(lines) + "\n"


def _all_rows(names: Sequence[str], modules: Sequence[str]) -> str:
    """One theorem that needs every row, as the table states it, so that one question shows all that is assumed."""
    lines = [_GENERATED, "Require Stepcheck.Table.", *(f"Require Import Stepcheck.{module}." for module in modules)]
    lines += [f"Definition row_{name} : Stepcheck.Table.{name} := {name}." for name in names]
    lines.append(f"Definition all_rows := {''.join(f'(conj row_{name} ' for name in names)}I{')' * len(names)}.")
    return "\n".join([*lines, "Print Assumptions all_rows.\n"])


class _Failed(Exception):
    pass


def _run(work: Path, program: str, *arguments: str) -> str:
    command = [program, "-Q", ".", "Stepcheck", *arguments]
    try:
        done = subprocess.run(command, cwd=work, capture_output=True, text=True, timeout=SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise _Failed(f"{program} took more than {SECONDS} s on {arguments[-1]}") from None
    if done.returncode:
        raise _Failed(f"{program} rejects {arguments[-1]}{_theorem_at(work, done.stderr)}\n{done.stderr.strip()}")
    return done.stdout


def _theorem_at(work: Path, message: str) -> str:
    places = re.findall(r'File "(?:\./)?(\w+\.v)", line (\d+)', message)
    before = "\n".join((work / places[-1][0]).read_text().splitlines()[: int(places[-1][1])]) if places else ""
    names = re.findall(r"^(?:Theorem |Lemma |Definition row_)(\w+)", before, re.MULTILINE)
    return f", at {names[-1]}" if names else ""
