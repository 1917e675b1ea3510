"""Times the author's loop, by running the real command in a scratch folder. It wants two idle cores.

python benchmarks/loop.py [--runs 1] [--derivations derivations] [--only replay formats watch scale jobs]

`jobs` sets 1 job against 2 on the derivations. It is slow, so by default only `scale` measures that, on its own steps.
"""

import argparse
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

COMMAND = [sys.executable, "-m", "checker"]
OPTIONS = ["--quiet"]
HEADER = "import checker as bench\nimport sympy as maths\n"  # under names that no derivation has taken
# Two steps. The constants differ from copy to copy, so that no step can reuse another's certificate.
PYTHON = """
@bench.lemma("Timed {k}")
def timed_{k}(a: bench.NonNeg, b: bench.NonNeg, δ: bench.Real):
    bench.assume(0 <= δ <= 1)
    bench.calc(
        maths.sqrt({k}*a + δ*b) + δ*maths.sqrt(b)
        <= maths.sqrt({k}*a) + maths.sqrt(δ*b) + δ*maths.sqrt(b)
        <= maths.sqrt({k}*a) + {c}*maths.sqrt(δ*b)
    )
"""
LATEX = r"""\begin{{lemma}}\label{{timed}}
% stepcheck: assume a \ge 0, b \ge 0, 0 \le \delta \le 1
\[ \sqrt{{{k}a + \delta b}} + \delta\sqrt b \le \sqrt{{{k}a}} + {c}\sqrt{{\delta b}} \]
\end{{lemma}}
"""
END = "\\end{document}"

Row = tuple[str, str, str]


def verify(folder: Path, *arguments: str, afresh: bool) -> float:
    if afresh:
        shutil.rmtree(folder / "proofs", ignore_errors=True)
    start = time.perf_counter()
    done = subprocess.run([*COMMAND, "verify", *OPTIONS, *arguments], cwd=folder, capture_output=True, check=False)
    if done.returncode:
        sys.exit(f"verify exited with {done.returncode}:\n{done.stdout.decode()}{done.stderr.decode()}")
    return time.perf_counter() - start


def medians(runs: int, *timers: Callable[[], float]) -> list[float]:
    """The timers take turns, so that a busy spell of the machine slows them alike."""
    rounds = [[timer() for timer in timers] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def ratio(first: float, second: float) -> str:
    return f"{first:.1f} s / {second:.1f} s = {first / second:.2f}"


def replay(folder: Path, runs: int) -> Iterator[Row]:
    searched, replayed = medians(
        runs, lambda: verify(folder, "--jobs", "2", afresh=True), lambda: verify(folder, "--jobs", "2", afresh=False)
    )
    yield "`verify` from certificates, against from none", ratio(replayed, searched), "at most 0.25"


def formats(folder: Path, runs: int) -> Iterator[Row]:
    """From stored certificates, where a format's cost shows most. An edit keeps a run from repeating the last."""
    verify(folder, afresh=False)
    file = min((folder / "derivations").rglob("*.py"))

    def timer(format: str) -> float:
        file.write_bytes(file.read_bytes() + b"# again\n")
        start = os.times()
        verify(folder, "--format", format, afresh=False)
        end = os.times()
        return end.children_user + end.children_system - start.children_user - start.children_system

    text, data = medians(runs, partial(timer, "text"), partial(timer, "json"))
    yield "`--format json` against text, in CPU time", ratio(data, text), "at most 1.2"


def jobs(folder: Path, runs: int) -> Iterator[Row]:
    one, two = medians(runs, *(partial(verify, folder, "--jobs", count, afresh=True) for count in "12"))
    yield "1 job against 2, on the derivations", ratio(one, two), "at least 1.6"


def with_lemma(file: Path, text: str, k: int, constant: int) -> str:
    """The file with one more lemma, which holds if `constant` is at least 2."""
    if file.suffix == ".py":
        return f"{text}\n{HEADER}{PYTHON.format(k=k, c=constant)}"
    return text.replace(END, LATEX.format(k=k, c=constant) + END)


def watch(folder: Path, runs: int) -> Iterator[Row]:
    """A step is broken and then mended in the largest file, the one with the most imports, and a LaTeX file."""
    texts = {file: file.read_text(encoding="utf-8") for file in sorted((folder / "derivations").rglob("*.*"))}
    modules = [file for file in texts if file.suffix == ".py"]
    measures = (lambda file: len(texts[file]), lambda file: sum(other.stem in texts[file] for other in modules))
    papers = [file for file in texts if END in texts[file]]
    files = list(dict.fromkeys([*(max(modules, key=each) for each in measures if modules), *papers[:1]]))
    for k, file in enumerate(files, 2):
        file.write_text(with_lemma(file, texts[file], k, 2), encoding="utf-8")
    delays = []
    with subprocess.Popen([*COMMAND, "watch", *OPTIONS], cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as child:

        def wait_for(words: str) -> None:
            assert child.stdout
            if not any(words in line for line in child.stdout):
                sys.exit("watch ended early")

        try:
            for k, file in enumerate(files, 2):
                for constant in (each for run in range(runs) for each in (1, 3 + run)):
                    wait_for("watching")
                    time.sleep(0.5)
                    start = time.perf_counter()
                    file.write_text(with_lemma(file, texts[file], k, constant), encoding="utf-8")
                    wait_for(f"proved, {int(constant < 2)} refuted")
                    delays.append(time.perf_counter() - start)
        finally:
            child.terminate()
    measured = f"median {statistics.median(delays):.2f} s, at worst {max(delays):.2f} s, of {len(delays)} edits"
    yield "`watch`, from a save to its verdict", measured, "at most 1 s"


def scale(folder: Path, runs: int) -> Iterator[Row]:
    def timer(steps: int, count: int) -> Callable[[], float]:
        lemmas = (PYTHON.format(k=k + 2, c=2) for k in range(steps // 2))
        (folder / f"steps_{steps}.py").write_text(HEADER + "".join(lemmas), encoding="utf-8")
        return partial(verify, folder, f"steps_{steps}.py", "--jobs", str(count), afresh=True)

    few, many, alone = medians(runs, timer(100, 2), timer(1000, 2), timer(1000, 1))
    yield "1,000 steps against 100", ratio(many, few), "at most 12"
    yield "1 job against 2, on the 1,000 steps", ratio(alone, many), "at least 1.6"


def main() -> None:
    parts = {"replay": replay, "watch": watch, "scale": scale, "formats": formats, "jobs": jobs}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=1, help="each figure is the median of this many")
    parser.add_argument("--derivations", type=Path, default=Path(__file__).parents[1] / "derivations")
    parser.add_argument("--only", nargs="+", choices=parts, default=["replay", "formats", "watch", "scale"])
    arguments = parser.parse_args()
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| what | measured | aim |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        shutil.copytree(arguments.derivations, Path(name, "derivations"), ignore=shutil.ignore_patterns("__pycache__"))
        if (stored := arguments.derivations.parent / "proofs").is_dir():  # it saves `formats` a search
            shutil.copytree(stored, Path(name, "proofs"))
        for part in (part for key, part in parts.items() if key in arguments.only):
            for row in part(Path(name), arguments.runs):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
