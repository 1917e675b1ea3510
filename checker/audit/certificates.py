"""A second opinion on every leaf of a store of certificates."""

import hashlib
import importlib.util
from collections.abc import Iterator, Sequence
from pathlib import Path

from checker.audit.findings import Findings, Missing
from checker.audit.leaves import Leaf, leaves_of, stored_proofs
from checker.run.workers import Workers

LEAST_SHARE = 0.98  # of each kind of leaf, to be confirmed: an audit that mostly times out shows nothing
_REPLAY_SECONDS = 300
_SUBJECTS = {
    "arithmetic": "arithmetic leaves confirmed by cvc5",
    "ring": "ring steps confirmed by cvc5",
    "enclosure": "enclosures confirmed by mpmath",
}


def audit_store(folder: Path, workers: Workers, seconds: float, export: Path | None = None) -> Iterator[Findings]:
    if absent := [name for name in ("cvc5", "mpmath") if not importlib.util.find_spec(name)]:
        raise Missing(f"{' and '.join(absent)} must be installed: `pip install {' '.join(absent)}`")
    leaves, replayed = _collect(folder, workers)
    yield replayed
    if export:
        _export([leaf for leaf in leaves if leaf.rule != "enclosure"], export)
    for rule, subject in _SUBJECTS.items():
        yield second_opinions(subject, [leaf for leaf in leaves if leaf.rule == rule], workers, seconds)


def _collect(folder: Path, workers: Workers) -> tuple[list[Leaf], Findings]:
    proofs: dict[str, list[str]] = {}
    faults: list[str] = []
    for file in sorted(folder.rglob("*.json")):
        try:
            proofs.update(stored_proofs(file))
        except (OSError, ValueError, RecursionError) as error:
            faults.append(f"{file.as_posix()} cannot be read: {error}")
    if not proofs and not faults:
        raise Missing(f"there are no proofs in {folder.as_posix()}: run `stepcheck verify` first, or see --proofs")
    leaves: dict[Leaf, None] = {}
    total = len(proofs) + len(faults)
    answers = workers.map(lambda place: workers.call(leaves_of, place, proofs[place], seconds=_REPLAY_SECONDS), proofs)
    for place, answer in zip(proofs, answers, strict=True):
        faults += [f"{place}: {why}" for why in (*answer.items, answer.stopped) if isinstance(why, str)]
        leaves.update(dict.fromkeys(item for item in answer.items if isinstance(item, Leaf)))
    return list(leaves), Findings("stored proofs accepted by the kernel", total - len(faults), total, tuple(faults))


def second_opinions(subject: str, leaves: Sequence[Leaf], workers: Workers, seconds: float) -> Findings:
    from checker.audit import intervals, smt

    def ask(leaf: Leaf) -> str:
        job, library = (intervals.opinion, "mpmath") if leaf.rule == "enclosure" else (smt.opinion, "cvc5")
        answer = workers.call(job, leaf, seconds, seconds=seconds, imports=(library,))
        return answer.items[0] if answer.items else str(answer.stopped)

    opinions = list(zip(leaves, workers.map(ask, leaves), strict=True))
    faults = [f"{leaf.place}: a counterexample to {leaf.conclusion}" for leaf, said in opinions if said == "disputed"]
    undecided = [f"{leaf.place}: {said}" for leaf, said in opinions if said not in ("confirmed", "disputed")]
    confirmed = len(leaves) - len(faults) - len(undecided)
    if len(undecided) > (1 - LEAST_SHARE) * len(leaves):
        faults.append(f"fewer than {LEAST_SHARE:.0%} are confirmed; a larger --timeout may help")
    return Findings(subject, confirmed, len(leaves), tuple(faults), tuple(undecided))


def _export(leaves: Sequence[Leaf], folder: Path) -> None:
    from checker.audit.smt import exported

    folder.mkdir(parents=True, exist_ok=True)
    for leaf in leaves:
        script = exported(leaf)
        name = f"{leaf.rule}-{hashlib.sha256(script.encode()).hexdigest()[:16]}.smt2"
        (folder / name).write_text(f"; {leaf.place!a}\n{script}")
