"""`python -m checker.audit`, which `make audit` runs: `stepcheck audit`, and the Coq proofs that only a clone has."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from checker.audit.certificates import audit_store
from checker.audit.coq import audit_rows, propositions
from checker.audit.findings import Findings
from checker.audit.running import run_parts
from checker.run.workers import Workers, usable_cores


def main(arguments: Sequence[str] | None = None) -> int:
    """0 if all is confirmed, 1 for a fault, 2 if a part could not run."""
    options = _parser().parse_args(arguments)
    parts = {"axioms": _axioms, "leaves": _leaves}
    try:
        return run_parts(*(part(options) for name, part in parts.items() if options.only in (None, name)))
    except BrokenPipeError:  # nobody is reading any more
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2


def _axioms(options: argparse.Namespace) -> Iterator[Findings]:
    with tempfile.TemporaryDirectory() as work:
        yield audit_rows(propositions(), options.coq, Path(work), options.export)


def _leaves(options: argparse.Namespace) -> Iterator[Findings]:
    with Workers(options.jobs) as workers:
        yield from audit_store(options.proofs, workers, options.timeout, options.export)


def _parser() -> argparse.ArgumentParser:
    def positive(text: str) -> int:
        if not 0 < int(text) < 1_000_000:
            raise ValueError
        return int(text)

    parser = argparse.ArgumentParser(
        "python -m checker.audit",
        description="Proves the kernel's tables in Coq, and re-checks stored certificates with cvc5 and mpmath.",
    )
    add = parser.add_argument
    add("--only", choices=("axioms", "leaves"), help="run one half of the audit")
    add("--proofs", type=Path, default=Path("proofs"), metavar="DIR", help="the certificates (default: proofs)")
    add("--coq", type=Path, default=Path("proofs/coq"), metavar="DIR", help="the Coq proofs (default: proofs/coq)")
    add("--export", type=Path, metavar="DIR", help="also write the Coq statements and each leaf's SMT-LIB 2 here")
    add("--timeout", type=positive, default=6, metavar="SECONDS", help="for each leaf (default: 6)")
    add("--jobs", type=positive, default=usable_cores(), metavar="N", help="worker processes (default: all cores)")
    return parser


if __name__ == "__main__":
    sys.exit(main())
