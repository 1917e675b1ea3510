"""What a first run makes of some LaTeX documents: the chains that it finds and follows, and the slips that it marks.

    python benchmarks/latex_survey.py MAIN.tex... [--follow] [--plant] [--one-in N] [--results FILE]
    python benchmarks/latex_survey.py --scaling

Chains are counted a second time by pattern, in the text as typed, with no code from the reader. `--follow` gives the
share of the steps of chains in proofs that is proved or conditional, and prints every alarm. `--plant` changes one
numeral, power or sign in one such step of each chain. A slip is found if that step or the next becomes suspect or
refuted. One after which both are still followed is no slip, and is not counted.
"""

import argparse
import json
import random
import re
import tempfile
import time
import tracemalloc
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from checker.files import Files
from checker.proof.document import Document, Lemma
from checker.proof.source import Source, Span
from checker.prose.text import Text, UnitText
from checker.readers.latex.layout.places import exact_span
from checker.readers.latex.outline.relations import Relation
from checker.report.data import step_data
from checker.results.editing import Edit, edited
from checker.results.result import StepResult
from checker.run.papers import read_latex, readings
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
                    if len(signs) > 1:
                        yield signs
                    signs = []
                signs.append(piece.start())
                is_broken = False
            is_broken |= depth == 0 and (word == "\\\\" or bool(_BREAK.fullmatch(word)))
            previous = previous if word.isspace() or word == "&" else word
        if len(signs) > 1:
            yield signs


def measure(document: Document) -> Counter[str]:
    steps = [step for lemma in document.lemmas for step in lemma.steps]
    at = {(step.location.file, step.location.start): step for step in steps}
    counts = Counter(characters=sum(len(source.text) for source in document.sources.values()))
    for file, source in document.sources.items():
        for signs in chains_by_pattern(source.text):
            counts["by pattern"] += 1
            counts["found"] += all((file, sign) in at for sign in signs)
    links = [((lemma.key, step.chain), step) for lemma in document.lemmas for step in lemma.steps if step.chain]
    lengths = Counter(chain for chain, _ in links)
    chained = [step for chain, step in links if lengths[chain] > 1]
    counts.update({"chains": sum(length > 1 for length in lengths.values()), "chain steps": len(chained)})
    counts.update({"read": sum(not step.unread for step in chained), "all steps": len(steps)})
    return counts


def links_of(lemma: Lemma) -> list[list[Relation]]:
    """The displayed chains of its proof."""
    assert isinstance(lemma.text, UnitText)
    unit, chains = lemma.text.unit, defaultdict(list)
    for each in unit.body if unit.fallback != "text" else ():
        if isinstance(each, Relation) and each.kind == "display":
            chains[each.chain].append(each)
    return [chain for chain in chains.values() if len(chain) > 1]


def sampled(document: Document, one_in: int) -> list[Lemma]:
    """By its place alone, so that two versions of the reader are measured on the same proofs."""
    places = ((each, f"{Path(each.location.file).name}:{each.location.line}") for each in document.lemmas)
    return [each for each, place in places if zlib.crc32(place.encode()) % one_in == 0 and links_of(each)]


def first_run(document: Document, one_in: int, jobs: int) -> dict[tuple[str, int], StepResult]:
    """The results of the sampled proofs, by lemma and by the number of the relation in it."""
    lemmas, workers = tuple(replace(each, uses=()) for each in sampled(document, one_in)), Workers(jobs)
    try:
        run = Session(workers, Settings(jobs=jobs, repair=False)).check_document(Document(lemmas, document.sources))
    finally:
        workers.shutdown()
    return {(lemma.key, number_of(result.step.location, lemma)): result for lemma, result in run.results()}


def number_of(place: Span, lemma: Lemma) -> int:
    assert isinstance(lemma.text, UnitText)
    return next((at for at, each in enumerate(lemma.text.unit.relations) if each.location == place), -1)


def is_alarm(result: StepResult | None) -> bool:
    return result is not None and (result.suspect or result.verdict in ("refuted", "undefined"))


def is_followed(result: StepResult | None) -> bool:
    return result is not None and result.verdict in ("proved", "conditional")


def slips_in(link: Relation, sources: Mapping[str, Source]) -> Iterator[Edit]:
    """On its right side, outside subscripts and macros."""
    pending = [link.link.right]
    for items in pending:
        for at, item in enumerate(items):
            pending += item.args if item.text != "_" else ()
            span = exact_span(item.where, sources)
            typed = sources[span.file].text[span.start : span.end] if span else ""
            if not span or item.where.tokens[item.where.start].call:
                continue
            if typed.isdigit():
                yield Edit(span, str(int(typed) + 1) if typed != "9" else "8")
            elif typed in ("^2", "^{2}"):
                yield Edit(span, " ")
            elif typed in ("+", "-") and at:
                yield Edit(span, "-" if typed == "+" else "+")


def planted(path: Path, document: Document, before: Mapping, arguments: argparse.Namespace) -> Counter[str]:
    chance, edits, places = random.Random(0), [], []
    for lemma in sampled(document, arguments.one_in):
        for chain in links_of(lemma):
            options = [(at, edit) for at, link in enumerate(chain) for edit in slips_in(link, document.sources)]
            keys = [(lemma.key, number_of(link.location, lemma)) for link in chain]
            if options and not any(is_alarm(before.get(key)) for key in keys):
                at, edit = chance.choice(options)
                edits.append(edit)
                places.append(keys[at : at + 2])
    after = first_run(read(path, edited(document.sources, edits)), arguments.one_in, arguments.jobs)
    counts: Counter[str] = Counter()
    for edit, keys in zip(edits, places, strict=True):
        if not all(is_followed(after.get(key)) for key in keys):
            is_found = any(is_alarm(after.get(key)) for key in keys)
            was_followed = any(is_followed(before.get(key)) for key in keys)
            counts.update(planted=1, caught=is_found)
            counts.update({"planted in followed": was_followed, "caught in followed": was_followed and is_found})
            if was_followed and not is_found:
                print(f"missed: {edit.span.file}:{edit.span.line}:{edit.span.column}: {edit.new!r}")
    return counts


def followed(document: Document, results: Mapping, one_in: int) -> Counter[str]:
    links = [(lemma, link) for lemma in sampled(document, one_in) for chain in links_of(lemma) for link in chain]
    found = [results.get((lemma.key, number_of(link.location, lemma))) for lemma, link in links]
    for result in (each for each in results.values() if is_alarm(each) or each.verdict == "error"):
        place, advice = result.step.location, [each.advice for each in result.repairs[:1]]
        why = result.diagnosis.notes if result.diagnosis else [result.reason[-600:]]
        print(f"{result.verdict}: {place.file}:{place.line}: {'; '.join([*why, *advice])}")
    counts = Counter({"in proofs": len(found), "followed": sum(map(is_followed, found))})
    seconds = round(sum(each.seconds for each in results.values()))
    return counts + Counter(checked=len(results), alarms=sum(map(is_alarm, results.values())), seconds=seconds)


def read(path: Path, texts: Mapping[str, str]) -> Document:
    return next(readings(path, Files([path.parent.parent], texts), Text)).document


def report(name: str, counts: Counter[str]) -> None:
    found, read = counts["found"] / max(counts["by pattern"], 1), counts["read"] / max(counts["chain steps"], 1)
    print(
        f"{name}: {counts['characters']:,} characters in {counts['milliseconds'] / 1000:.1f} s; "
        f"found {counts['found']} of {counts['by pattern']} chains by pattern ({found:.1%}); "
        f"{counts['chains']} chains with {counts['chain steps']} steps, {read:.1%} read; "
        f"{counts['all steps']} steps in all"
    )
    shares = {"followed": "in proofs", "alarms": "checked", "caught": "planted"}
    for part, whole in {**shares, "caught in followed": "planted in followed"}.items():
        if counts[whole]:
            print(f"    {part}: {counts[part]} of {counts[whole]} {whole} ({counts[part] / counts[whole]:.1%})")
    if counts["seconds"]:
        print(f"    {counts['seconds']} s of search", flush=True)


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
    parser.add_argument("--follow", action="store_true", help="check the proofs that have chains")
    parser.add_argument("--plant", action="store_true", help="and then again, with slips planted in them")
    parser.add_argument("--one-in", type=int, default=1, metavar="N", help="only a fixed sample of those proofs")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--results", type=Path, metavar="FILE", help="write each step's result, as JSON Lines")
    parser.add_argument("--scaling", action="store_true")
    arguments = parser.parse_args()
    total: Counter[str] = Counter()
    lines = []
    for path in arguments.paths:
        start = time.process_time()
        document = read(path, {})
        counts = measure(document) + Counter(milliseconds=round(1000 * (time.process_time() - start)))
        if arguments.follow or arguments.plant:
            results = first_run(document, arguments.one_in, arguments.jobs)
            lines += [json.dumps(step_data(each, document.sources)) + "\n" for each in results.values()]
            counts += followed(document, results, arguments.one_in)
            counts += planted(path, document, results, arguments) if arguments.plant else Counter()
        report(str(path), counts)
        total += counts
    if arguments.results:
        arguments.results.write_text("".join(lines), encoding="utf-8")
    if len(arguments.paths) > 1:
        report("total", total)
    if arguments.scaling:
        scaling()


if __name__ == "__main__":
    main()
