"""Parts of the audit, run one after another and printed as they finish."""

import sys
from collections.abc import Iterable

from checker.audit.findings import Findings, Missing


def run_parts(*parts: Iterable[Findings]) -> int:
    """0 if all is confirmed, 1 for a fault, 2 if a part could not run."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))  # deep terms are pickled for the workers
    statuses = set()
    for part in parts:
        try:
            for findings in part:
                _print(findings)
                statuses.add(1 if findings.faults else 0)
        except BrokenPipeError:
            raise
        except (Missing, OSError) as error:
            print(f"error: {_printable(str(error))}", file=sys.stderr, flush=True)
            statuses.add(2)
    print("audit failed" if 1 in statuses else "audit incomplete" if 2 in statuses else "audit passed")
    return 1 if 1 in statuses else max(statuses)


def _print(findings: Findings) -> None:
    print(f"{'FAILED' if findings.faults else 'ok':6} {findings.confirmed:,} of {findings.total:,} {findings.subject}")
    for label, notes in (("fault", findings.faults), ("not confirmed", findings.undecided)):
        for note in notes:
            print(f"  {label}: {_printable(note)}".replace("\n", "\n    "))
    sys.stdout.flush()


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)
