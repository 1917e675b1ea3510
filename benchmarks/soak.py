"""The long soundness run: generated claims, corrupted certificates, fuzzed readers, and every mutant of the kernel.

python benchmarks/soak.py [--share 0.1] [--seed N] [--only KIND]... [--again KIND/NUMBER]
"""

import argparse
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path.insert(0, str(TESTS))

from soundness import trials  # noqa: E402

from checker.run.workers import Workers, usable_cores  # noqa: E402

KINDS = {trial.__name__: trial for trial in trials.SOAK}
BATCH, BATCH_SECONDS = 50, 120
FAULTS = ("WRONG", "CRASH", "STOPPED")


def outcomes(workers: Workers, kind: str, numbers: range, seed: int) -> Iterator[tuple[int, str, str]]:
    """Each trial's number, outcome and details. One that kills or hangs its worker loses no other."""
    while numbers:
        answer = workers.call(trials.run_all, KINDS[kind], numbers, seed, seconds=BATCH_SECONDS)
        yield from answer.items
        numbers = numbers[len(answer.items) :]
        if numbers and not answer.items:
            yield numbers[0], "STOPPED", str(answer.stopped)
            numbers = numbers[1:]


def soak(workers: Workers, kind: str, count: int, seed: int) -> bool:
    start, seen, shown = time.monotonic(), Counter[str](), set()
    batches = [range(first, min(first + BATCH, count)) for first in range(0, count, BATCH)]
    for batch in workers.map(lambda numbers: list(outcomes(workers, kind, numbers, seed)), batches):
        for number, outcome, details in batch:
            seen[outcome] += 1
            cause = [line for line in details.splitlines() if line.startswith("  File ")][-1:]
            if outcome in FAULTS and (outcome != "CRASH" or tuple(cause) not in shown):
                shown.add(tuple(cause))
                print(f"{outcome}: --seed {seed} --again {kind}/{number}\n{details}", flush=True)
    tally = ", ".join(f"{number:,} {outcome}" for outcome, number in seen.most_common())
    print(f"{kind}: {count:,} trials in {time.monotonic() - start:.0f} s: {tally}", flush=True)
    return not any(seen[fault] for fault in FAULTS)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--share", type=float, default=1, help="of the full number of trials")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", action="append", choices=[*KINDS, "mutants"])
    parser.add_argument("--again", metavar="KIND/NUMBER", help="run one trial in this process")
    parser.add_argument("--jobs", type=int, default=usable_cores())
    options = parser.parse_args()
    if options.again:
        kind, _, number = options.again.partition("/")
        if kind not in KINDS or not number.isdecimal():
            parser.error(f"--again takes KIND/NUMBER, where KIND is one of {', '.join(KINDS)}")
        print(trials.run(KINDS[kind], int(number), options.seed))
        return 0
    chosen = options.only or [*KINDS, "mutants"]
    with Workers(options.jobs) as workers:
        counts = {kind: round(trials.SOAK[KINDS[kind]] * options.share) for kind in chosen if kind in KINDS}
        passed = [soak(workers, kind, count, options.seed) for kind, count in counts.items()]
    if "mutants" in chosen:
        passed.append(subprocess.run([sys.executable, "-m", "soundness.mutants"], cwd=TESTS).returncode == 0)
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
