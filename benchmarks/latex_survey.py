"""How much of some LaTeX documents the reader finds and reads, and how its time grows with their length.

    python benchmarks/latex_survey.py MAIN.tex... [--verdicts SECONDS] [--one-in N] [--sample N] [--results FILE]
    python benchmarks/latex_survey.py --scaling

Chains are counted a second time by pattern, in the text as typed, with no code from the reader.
"""

import argparse
import json
import random
import re
import tempfile
import time
import tracemalloc
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from checker.proof.document import Document, Step
from checker.report.data import step_data
from checker.run.papers import read_latex
from checker.run.session import Session
from checker.run.settings import Settings
from checker.run.workers import Workers

_COMMENT = re.compile(r"(?<!\\)%.*|\\iffalse\b(?s:.*?)\\fi\b|\\begin\{(comment|verbatim)\}(?s:.*?)\\end\{\1\}")
_DISPLAY = re.compile(
    r"\\begin\{((?:equation|align|gather|multline|eqnarray|displaymath)\*?)\}.*?\\end\{\1\}"
    r"|(?<!\\)\\\[.*?\\\]|\$\$.*?\$\$",
    re.DOTALL,
)
_PIECE = re.compile(r"\\(?:begin|end)\{(?:cases|array|\w*matrix)\}|\\[A-Za-z]+|:=|=:|\\?.", re.DOTALL)
_COMPARISON = re.compile(r"[=<>]|\\(?:leq?|geq?|leqslant|geqslant|neq?)")
_BREAK = re.compile(r"[,;]|\\(?:implies|iff|Rightarrow|forall|text|mbox|q?quad)")


def chains_by_pattern(text: str) -> Iterator[list[int]]:
    """The positions of the signs in each run of two or more comparisons, outside brackets, with no break between."""
    text = _COMMENT.sub(lambda comment: " " * len(comment[0]), text)
    for display in _DISPLAY.finditer(text):
        depth, signs, is_broken, previous = 0, [], False, ""
        for piece in _PIECE.finditer(text, *display.span()):
            word = piece[0]
            depth += word in ("{", "(", "[", "\\{") or word.startswith("\\begin{")
            depth -= word in ("}", ")", "]", "\\}") or word.startswith("\\end{")
            if depth == 0 and _COMPARISON.fullmatch(word):
                if is_broken and previous != "\\\\":
                    yield from [signs] * (len(signs) > 1)
                    signs = []
                signs.append(piece.start())
                is_broken = False
            is_broken |= depth == 0 and (word == "\\\\" or bool(_BREAK.fullmatch(word)))
            previous = previous if word.isspace() or word == "&" else word
        yield from [signs] * (len(signs) > 1)


def measure(document: Document) -> Counter[str]:
    steps = [step for lemma in document.lemmas for step in lemma.steps]
    at = {(step.location.file, step.location.start): step for step in steps}
    counts = Counter(characters=sum(len(source.text) for source in document.sources.values()))
    for file, source in document.sources.items():
        for signs in chains_by_pattern(source.text):
            counts["by pattern"] += 1
            counts["found"] += all((file, sign) in at for sign in signs)
    lengths = Counter(step.chain for step in steps if step.chain)
    chained = [step for step in steps if step.chain and lengths[step.chain] > 1]
    counts.update({"chains": sum(length > 1 for length in lengths.values()), "chain steps": len(chained)})
    counts.update({"read": sum(not step.unread for step in chained), "all steps": len(steps)})
    return counts


def is_sampled(step: Step, one_in: int) -> bool:
    """By its place alone, so that two versions of the reader are measured on the same steps."""
    return zlib.crc32(f"{Path(step.location.file).name}:{step.location.start}".encode()) % one_in == 0


def verdicts(document: Document, seconds: float, one_in: int) -> list[dict]:
    lemmas = (
        replace(lemma, steps=tuple(step for step in lemma.steps if is_sampled(step, one_in)), uses=())
        for lemma in document.lemmas
    )
    sample = Document(tuple(lemma for lemma in lemmas if lemma.steps), document.sources)
    workers = Workers(1)
    try:
        run = Session(workers, Settings(survey_timeout=seconds, jobs=1, repair=False)).check_document(sample)
    finally:
        workers.shutdown()
    return [step_data(result, run.sources) for _, result in run.results()]


def report(name: str, counts: Counter[str]) -> None:
    found, read = counts["found"] / max(counts["by pattern"], 1), counts["read"] / max(counts["chain steps"], 1)
    print(
        f"{name}: {counts['characters']:,} characters in {counts['milliseconds'] / 1000:.1f} s; "
        f"found {counts['found']} of {counts['by pattern']} chains by pattern ({found:.1%}); "
        f"{counts['chains']} chains with {counts['chain steps']} steps, {read:.1%} read; "
        f"{counts['all steps']} steps in all"
    )


def scaling() -> None:
    derivation = (Path(__file__).parents[1] / "derivations" / "stability_chains.tex").read_text(encoding="utf-8")
    head, body = derivation.split("\\end{document}")[0].split("\\begin{document}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "long.tex")
        for copies in (10, 100):
            path.write_text(f"{head}\\begin{{document}}{body * copies}\\end{{document}}", encoding="utf-8")
            start = time.process_time()
            read_latex(path)
            seconds = time.process_time() - start
            tracemalloc.start()
            read_latex(path)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            print(f"{copies} copies: {seconds:.2f} s, {peak / 1e6:.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--verdicts", type=float, metavar="SECONDS", help="also check each step, with this timeout")
    parser.add_argument("--one-in", type=int, default=1, metavar="N", help="check only a fixed sample of the steps")
    parser.add_argument("--results", type=Path, metavar="FILE", help="write each step's result, as JSON Lines")
    parser.add_argument("--sample", type=int, default=0, help="print so many random proved steps, to compare")
    parser.add_argument("--scaling", action="store_true")
    arguments = parser.parse_args()
    total: Counter[str] = Counter()
    results = []
    for path in arguments.paths:
        start = time.process_time()
        document = read_latex(path)
        counts = measure(document) + Counter(milliseconds=round(1000 * (time.process_time() - start)))
        report(str(path), counts)
        total += counts
        if arguments.verdicts:
            results += (checked := verdicts(document, arguments.verdicts, arguments.one_in))
            print("   ", dict(Counter(result["verdict"] for result in checked).most_common()), flush=True)
    if arguments.results:
        arguments.results.write_text("".join(json.dumps(result) + "\n" for result in results), encoding="utf-8")
    if total:
        report("total", total)
    for verdict, count in Counter(result["verdict"] for result in results).most_common():
        print(f"{verdict}: {count} ({count / len(results):.1%})")
    proved = [result for result in results if result["verdict"] == "proved"]
    failed = [result for result in results if result["verdict"] in ("refuted", "undefined", "vacuous", "error")]
    for result in failed + random.Random(0).sample(proved, min(arguments.sample, len(proved))):
        place = result["location"]
        print(f"{place['file']}:{place['line']}: {result['verdict']}: {result['problem']}")
    if arguments.scaling:
        scaling()


if __name__ == "__main__":
    main()
