"""Each row of the axiom table as a theorem of Coq.

The statements are written from the very terms that the kernel uses, every time, so the two cannot drift.
"""

import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from checker.audit.findings import Findings, Missing
from checker.kernel.axioms import statement
from checker.terms import Term, variables_of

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
_SUBJECT = "axioms proved in Coq"
_INFIX = {"+": "+", "-": "-", "*": "*", "<": "<", "<=": "<=", "==": "=", "!=": "<>", "and": "/\\", "or": "\\/"}
_PREFIX = {"/": "div", "**": "power", "neg": "-", "Abs": "Rabs", "Min": "Rmin", "Max": "Rmax"}
_GENERATED = "(* Generated from checker/kernel/axioms.py by `make audit`. *)"


def audit_axioms(axioms: Mapping[str, str], sources: Path, work: Path, export: Path | None = None) -> Findings:
    """Compile the proofs in `sources` against the table, in the empty folder `work`."""
    if not (shutil.which("coqc") and shutil.which("coqdep")):
        raise Missing("Coq is not installed: `apt-get install coq` on Debian and Ubuntu, `brew install coq` on macOS")
    if not (sources / "Meaning.v").is_file():
        raise Missing(f"{sources} does not hold the Coq proofs: they are in proofs/coq of stepcheck's source (--coq)")
    modules = sorted(Path(shutil.copy(path, work)).stem for path in sources.glob("*.v"))
    (work / "Table.v").write_text(table(axioms))
    if export:
        export.mkdir(parents=True, exist_ok=True)
        shutil.copy(work / "Table.v", export)
    (work / "Audit.v").write_text(_all_rows(list(axioms), modules))
    try:
        order = _run(work, "coqdep", "-sort", "Audit.v").split()
        printed = [_run(work, "coqc", "-noglob", Path(name).stem + ".v") for name in order][-1]
    except _Failed as failure:
        return Findings(_SUBJECT, 0, len(axioms), (str(failure),))
    assumed = set(re.findall(r"^\S+", printed, re.MULTILINE)) - {"Axioms:", "Closed"}
    faults = tuple(f"the proofs assume {name}" for name in sorted(assumed - ALLOWED))
    faults += () if assumed or "Closed" in printed else ("Coq did not print the proofs' assumptions",)
    return Findings(_SUBJECT, 0 if faults else len(axioms), len(axioms), faults)


def table(axioms: Mapping[str, str]) -> str:
    lines = [_GENERATED, "Require Import Reals Stepcheck.Meaning.", "Open Scope R_scope."]
    for name, row in axioms.items():
        conditions, conclusion = statement(row)
        names = sorted(variables_of(*conditions, conclusion), key=lambda x: x.name)
        binders = "".join(f" ({x.name} : {'Z' if x.op == 'int' else 'R'})" for x in names)
        body = " -> ".join(map(_written, (*conditions, conclusion)))
        lines.append(f"Definition {name} : Prop := forall (J : Junk){binders},\n  {body}.")
    return "\n".join(lines) + "\n"


def _written(term: Term) -> str:
    args = [_written(arg) for arg in term.args]
    match term.op:
        case "num":
            return f"({term.value})" if term.value < 0 or term.value.denominator > 1 else str(term.value)
        case "real":
            return term.name
        case "int":
            return f"(IZR {term.name})"
        case "pi":
            return "PI"
        case "and" | "or" if not args:
            return "True" if term.op == "and" else "False"
    if term.op in _INFIX:
        return f"({f' {_INFIX[term.op]} '.join(args)})"
    return f"({_PREFIX.get(term.op, term.op)} {' '.join(args)})"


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
