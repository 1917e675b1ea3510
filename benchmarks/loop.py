"""Times the author's loop. Each figure is the median of some runs of the real command, in a scratch folder.

python benchmarks/loop.py [--runs 3] [--derivations derivations]
"""

import argparse
import itertools
import os
import platform
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

COMMAND = [sys.executable, "-m", "checker"]
HEADER = "from sympy import sqrt\nfrom checker import NonNeg, Real, assume, calc, lemma\n"
# Two steps. The constants differ from copy to copy, so that no step can reuse another's certificate.
LEMMA = """
@lemma("Lemma {k}")
def lemma_{k}(a: NonNeg, b: NonNeg, δ: Real):
    assume(0 <= δ <= 1)
    calc(sqrt({k}*a + δ*b) + δ*sqrt(b) <= sqrt({k}*a) + sqrt(δ*b) + δ*sqrt(b) <= sqrt({k}*a) + 2*sqrt(δ*b))
"""


def verify(folder: Path, *arguments: str, afresh: bool) -> float:
    if afresh:
        shutil.rmtree(folder / "proofs", ignore_errors=True)
    start = time.perf_counter()
    done = subprocess.run(
        [*COMMAND, "verify", "--quiet", "--timeout", "60", *arguments], cwd=folder, capture_output=True
    )
    if done.returncode:
        sys.exit(f"verify exited with {done.returncode}:\n{done.stdout.decode()}{done.stderr.decode()}")
    return time.perf_counter() - start


def generated(folder: Path, lemmas: int) -> str:
    name = f"generated_{lemmas}.py"
    (folder / name).write_text(HEADER + "".join(LEMMA.format(k=k + 2) for k in range(lemmas)), encoding="utf-8")
    return name


def watch_delays(folder: Path) -> list[float]:
    """From saving a one-line edit to the line of totals. A step is broken, then mended, in each derivation file."""
    texts = {
        file: f"{file.read_text(encoding='utf-8')}\n{HEADER}{LEMMA.format(k=k)}"
        for k, file in enumerate(sorted(folder.glob("derivations/**/*.py")), 2)
    }
    for file, text in texts.items():
        file.write_text(text, encoding="utf-8")
    command = [*COMMAND, "watch", "--quiet", "--timeout", "60"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True, encoding="utf-8") as process:

        def wait_for(words: str) -> None:
            assert process.stdout
            if not any(words in line for line in process.stdout):
                sys.exit("watch ended early")

        try:
            delays = []
            for (file, text), (constant, refuted) in itertools.product(texts.items(), [("1", 1), ("3", 0)]):
                wait_for("watching")
                time.sleep(1)
                start = time.perf_counter()
                file.write_text(f"+ {constant}*sqrt".join(text.rsplit("+ 2*sqrt", 1)), encoding="utf-8")
                wait_for(f"proved, {refuted} refuted")
                delays.append(time.perf_counter() - start)
            return delays
        finally:
            process.send_signal(signal.SIGTERM)


def ratio(first: float, second: float) -> str:
    return f"{first:.1f} s / {second:.1f} s = {first / second:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--derivations", type=Path, default=Path(__file__).parents[1] / "derivations")
    arguments = parser.parse_args()

    def medians(*timers: Callable[[], float]) -> list[float]:
        """The timers take turns, so that a busy spell of the machine slows them alike."""
        rounds = [[timer() for timer in timers] for _ in range(arguments.runs)]
        return [statistics.median(times) for times in zip(*rounds, strict=True)]

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(arguments.derivations, folder / "derivations")
        one, two, replayed = medians(
            lambda: verify(folder, "--jobs", "1", afresh=True),
            lambda: verify(folder, "--jobs", "2", afresh=True),
            lambda: verify(folder, "--jobs", "2", afresh=False),
        )
        delays = watch_delays(folder)
        few, many = medians(*(lambda n=n: verify(folder, generated(folder, n), afresh=True) for n in (50, 500)))
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    rows = [
        ("`verify` from certificates, against from none", ratio(replayed, two), "at most 0.25"),
        ("1 job, against 2", ratio(one, two), "at least 1.6"),
        ("1,000 steps, against 100", ratio(many, few), "at most 12"),
        ("`watch`, save to verdict", f"{statistics.median(delays):.2f} s, at worst {max(delays):.2f} s", "at most 1 s"),
    ]
    for row in [("what", "measured", "aim"), ("---",) * 3, *rows]:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
