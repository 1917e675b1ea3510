"""Sets the language server and an unchanged `verify` against one pass of pdflatex, and measures how they scale.

python benchmarks/editor.py [MAIN.tex [--file CHAPTER.tex]] [--only edit verify scale memory] [--edits 1000]

With no paper it writes one of 30 pages. A paper's folder is copied first. CPU time and memory are those of the process
with its workers, and are read from /proc, so this needs Linux. On a busy machine, trust the CPU times.
"""

import argparse
import json
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from server.client import Editor

PARTS = ("edit", "verify", "scale", "memory")
SECTIONS = 30  # of about a page each
PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[margin=1in]{geometry}
\usepackage{amsmath, amssymb, amsthm, graphicx, xcolor, hyperref}
\newtheorem{lemma}{Lemma}[section]
\newcommand{\norm}[1]{\left\lVert #1 \right\rVert}
\newcommand{\inner}[2]{\left\langle #1, #2 \right\rangle}
\newcommand{\R}{\mathbb{R}}
\newcommand{\eps}{\varepsilon}
\begin{document}
"""
# Each @ becomes a number that differs from section to section, so that no step can reuse another's certificate.
SECTION = r"""
\section{Steps of size one in @}

We now turn to a method that keeps an iterate $x_t \in \R^d$ and moves it against a direction $g_t$. The analysis has
the same outline as before: one inequality controls a single round, a second turns a sum of roots into something that
can be added up, and a third chooses the step size $\eta$. None of them is sharp in every regime, and we make no attempt
to optimise the constants. What matters for the sequel is only that they do not depend on the dimension $d$, nor on the
number $T$ of rounds. The reader who is willing to take them on trust may pass to the next section, where they are
combined, and come back when a particular estimate is needed.

\begin{lemma}\label{roots-@}
% stepcheck: assume a \ge 0, b \ge 0, 0 \le \delta \le 1
For $a \ge 0$, $b \ge 0$ and $0 \le \delta \le 1$, we have
\[ \sqrt{@a + \delta b} + \delta\sqrt{b} \le \sqrt{@a} + 2\sqrt{\delta b}. \]
\end{lemma}
\begin{proof}
The root is subadditive, and a number between zero and one is at most its own root. So
\begin{align*}
  \sqrt{@a + \delta b} + \delta\sqrt{b}
    &\le \sqrt{@a} + \sqrt{\delta b} + \delta\sqrt{b} \\
    &\le \sqrt{@a} + 2\sqrt{\delta b}. \qedhere
\end{align*}
\end{proof}

Lemma~\ref{roots-@} is used with $a$ the variance of the noise and $b$ the square of its range, as in the usual passage
from one form of Bernstein's inequality to the other. The next lemma is the only place where the geometry enters. It
holds in any inner product space, and its proof is a matter of expanding a square, which we write out since the sign of
the cross term is easily mistaken.

\begin{lemma}[One round]\label{round-@}
Let $x, g, u \in \R^d$ and $\eta > 0$, and put $y = x - @\eta g$. Then
\begin{equation}\label{one-round-@}
  \norm{y - u}^2 = \norm{x - u}^2 - 2 \cdot @\eta \inner{g}{x - u} + @^2\eta^2 \norm{g}^2.
\end{equation}
\end{lemma}
\begin{proof}
By the definition of $y$, and since the inner product is bilinear,
\begin{align*}
  \norm{y - u}^2 &= \norm{x - u - @\eta g}^2 \\
    &= \norm{x - u}^2 - 2 \cdot @\eta \inner{g}{x - u} + @^2\eta^2 \norm{g}^2.
\end{align*}
This is the claim.
\end{proof}

Summing \eqref{one-round-@} over the rounds makes the distances telescope. What is left is a bound with two terms, of
which one falls and the other grows with $\eta$. It is tempting to balance them exactly, but the best step depends on
quantities that the method does not know, so we record how much is lost by a step that is merely small enough. The loss
is a constant factor, which the examples at the end of the paper show cannot be avoided by any method of this kind.

\begin{lemma}[Small steps]\label{small-@}
Suppose that $L > 0$, $\eps > 0$ and $0 < \eta \le \frac{1}{@L}$. Then
\[ \eta\eps - \frac{@L\eta^2}{2}\eps \ge \frac{\eta\eps}{2}. \]
\end{lemma}
\begin{proof}
We take out the common factor, and use the bound on the step:
\begin{align*}
  \eta\eps - \frac{@L\eta^2}{2}\eps &= \eta\eps\left(1 - \frac{@L\eta}{2}\right) \\
    &\ge \eta\eps\left(1 - \frac{1}{2}\right) \\
    &= \frac{\eta\eps}{2}. \qedhere
\end{align*}
\end{proof}

In practice the constant $L$ is found by halving the step until the function falls by the amount that
Lemma~\ref{small-@} promises. Each halving costs one evaluation, and the number of halvings over a whole run is
logarithmic in the first guess, so we leave it out of the count.
"""

Times = tuple[float, float]  # seconds on the wall clock, and of CPU time
Row = tuple[str, str, str]


def generated(folder: Path, sections: int) -> Path:
    folder.mkdir()
    body = "".join(SECTION.replace("@", str(number + 2)) for number in range(sections))
    (folder / "paper.tex").write_text(f"{PREAMBLE}{body}\\end{{document}}\n")
    return folder / "paper.tex"


def timed(folder: Path, *command: str) -> Times:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start, before = time.perf_counter(), used()
    subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    return time.perf_counter() - start, used() - before


def typeset(main: Path) -> Times:
    return timed(main.parent, "pdflatex", "-interaction=batchmode", main.name)


def verify(main: Path) -> Times:
    return timed(main.parent, sys.executable, "-m", "checker", "verify", main.name)


def family(pid: int) -> list[Path]:
    """The process and its workers."""
    members = [str(pid)]
    for thread in os.listdir(f"/proc/{pid}/task"):
        with suppress(OSError):  # the thread has ended
            members += Path(f"/proc/{pid}/task/{thread}/children").read_text().split()
    return [Path(f"/proc/{each}") for each in dict.fromkeys(members)]


def cpu_seconds(pid: int) -> float:
    """By the clocks of the live processes. One that has ended counts for its parent, in whole ticks."""
    ended = sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[13:15]))
    seconds = ended / os.sysconf("SC_CLK_TCK")
    for each in family(pid):
        with suppress(OSError):  # the worker has ended
            seconds += time.clock_gettime(~int(each.name) << 3 | 2)  # what clock_getcpuclockid gives
    return seconds


def megabytes(pid: int, field: str) -> list[float]:
    sizes = []
    for each in family(pid):
        with suppress(OSError):  # the worker has ended
            sizes += [int(size) / 1024 for size in re.findall(rf"{field}:\s*(\d+)", (each / "status").read_text())]
    return sizes


def waited(editor: Editor, change: Callable[[], None], answer: Callable[[], object]) -> Times:
    before, start = cpu_seconds(editor.process.pid), time.perf_counter()
    change()
    answer()
    return time.perf_counter() - start, cpu_seconds(editor.process.pid) - before


def medians(times: list[Times]) -> Times:
    return statistics.median(wall for wall, _ in times), statistics.median(cpu for _, cpu in times)


def shown(times: Times) -> str:
    return f"{times[0]:.3f} s, CPU {times[1]:.3f} s"


def against(times: Times, other: Times) -> str:
    return f"{shown(times)}; ratio {times[0] / other[0]:.2f}, CPU {times[1] / other[1]:.2f}"


def edits_of(main: Path, file: Path, count: int, verdict: str) -> list[str]:
    """Texts that each put a new factor after one relation sign, of steps with this verdict, spread over the file."""
    command = [sys.executable, "-m", "checker", "verify", main.name, "--format", "json", "--no-repair"]
    steps = json.loads(subprocess.run(command, cwd=main.parent, capture_output=True, check=False).stdout)["steps"]
    text = file.read_bytes().decode()
    starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]
    places = [it["location"] for it in steps if it["verdict"] == verdict]
    offsets = [starts[it["line"] - 1] + it["column"] - 1 for it in places if main.parent / it["file"] == file]
    ends = [found.end() for at in offsets if (found := re.compile(r"(\\[lg]eq?\b|[=<>])\s*&?").match(text, at))]
    chosen = (ends[number * 37 % len(ends)] for number in range(count if ends else 0))
    return [rf"{text[:at]} \tfrac{{1}}{{{number + 2}}} {text[at:]}" for number, at in enumerate(chosen)]


def editing(main: Path, file: Path, runs: int) -> Iterator[Row]:
    """Each edit makes a step that was never seen. It takes turns with pdflatex, so a busy spell slows them alike."""
    for verdict, kind in (("proved", "checked"), ("conditional", "surveyed")):
        if texts := edits_of(main, file, runs, verdict):
            yield from edited(main, str(file.relative_to(main.parent)), texts, kind)


def edited(main: Path, name: str, texts: list[str], kind: str) -> Iterator[Row]:
    first, settled, passes, agreed = [], [], [], 0
    with Editor(main.parent) as editor:
        editor.open(name)
        original = editor.texts[name]
        for text in texts:
            editor.type(name, original)
            editor.lenses(name)
            passes.append(typeset(main))
            first.append(waited(editor, lambda new=text: editor.type(name, new), lambda: editor.first_answer(name)))
            settled.append(waited(editor, lambda: None, lambda: editor.lenses(name)))
            early, late = ([it.code for it in each(name)] for each in (editor.first_answer, editor.diagnostics))
            agreed += early == late
    yield "one pass of pdflatex", shown(medians(passes)), ""
    yield f"an edit of a {kind} step, to its verdict", against(medians(first), medians(passes)), "0.2"
    yield "  the slowest of them", against(max(first, key=lambda each: each[1]), medians(passes)), ""
    yield "  then repairs, and the whole paper", shown(medians(settled)), ""
    yield "  first answers that stood", f"{agreed} of {len(texts)}", ""


def verifying(main: Path, runs: int) -> Iterator[Row]:
    verify(main)
    again, passes = zip(*((verify(main), typeset(main)) for _ in range(runs)), strict=True)
    yield "an unchanged verify", against(medians(again), medians(passes)), "1"
    main.write_bytes(main.read_bytes() + b"\n")
    yield "  after an edit", against(verify(main), medians(passes)), ""


def scaling(folder: Path, pages: int) -> Iterator[Row]:
    """`pages` are those of the smaller paper. With few, start-up flatters the ratios."""
    measured = []
    for sections in (pages, 10 * pages):
        main = generated(folder / f"scale-{sections}", sections)
        first, again = verify(main), verify(main)
        with Editor(main.parent) as editor:
            opening = waited(editor, lambda it=editor: it.open("paper.tex"), lambda it=editor: it.lenses("paper.tex"))
            measured.append((first, again, opening, megabytes(editor.process.pid, "VmHWM")[0]))
    small, large = measured
    for at, what in enumerate(("a first verify", "an unchanged verify", "opening in the server")):
        yield f"ten times the text: {what}", against(large[at], small[at]), "12"
    yield "ten times the text: the server's peak", f"{large[3]:.0f} MB; ratio {large[3] / small[3]:.2f}", "12"


def remembering(main: Path, file: Path, edits: int) -> Iterator[Row]:
    """Every other edit undoes the last. The author pauses ten times, and then the whole paper is checked."""
    name, sizes = str(file.relative_to(main.parent)), []
    texts = edits_of(main, file, edits // 2, "proved") or edits_of(main, file, edits // 2, "conditional")
    with Editor(main.parent) as editor:
        editor.open(name)
        editor.lenses(name)
        original = editor.texts[name]
        for number, text in enumerate((it for each in texts for it in (each, original)), 1):
            editor.type(name, text)
            editor.first_answer(name)
            if number % max(edits // 10, 1) == 0:
                editor.lenses(name)
                sizes.append(megabytes(editor.process.pid, "VmRSS"))
    yield f"MB over {edits:,} edits: the server", " ".join(f"{each[0]:.0f}" for each in sizes), "flat"
    yield "  its workers", " ".join(f"{sum(each[1:]):.0f}" for each in sizes), "flat"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("main", nargs="?", type=Path)
    parser.add_argument("--file", help="the one to edit, from the main file's folder (default: the main file)")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--pages", type=int, default=10, help="of the smaller paper in `scale`")
    parser.add_argument("--edits", type=int, default=1000)
    arguments = parser.parse_args()
    if not shutil.which("pdflatex"):
        sys.exit("this needs pdflatex")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        if arguments.main:
            paper = shutil.copytree(arguments.main.parent, folder / "paper") / arguments.main.name
        else:
            paper = generated(folder / "paper", SECTIONS)
        file = paper.parent / (arguments.file or paper.name)
        typeset(paper)
        log = paper.with_suffix(".log").read_text(errors="replace")
        if not (pages := re.search(r"Output written on .*?\((\d+ pages?)", log, re.DOTALL)):
            sys.exit("pdflatex cannot typeset this paper")
        print(f"{paper.name}: {pages[1]}; {os.cpu_count()} cores at a load of {os.getloadavg()[0]:.1f}")
        parts = {
            "edit": editing(paper, file, arguments.runs),
            "verify": verifying(paper, arguments.runs),
            "scale": scaling(folder, arguments.pages),
            "memory": remembering(paper, file, arguments.edits),
        }
        for what, figure, target in (row for part in arguments.only for row in parts[part]):
            print(f"{what:<44}{figure}{f'  (target {target})' if target else ''}", flush=True)


if __name__ == "__main__":
    main()
