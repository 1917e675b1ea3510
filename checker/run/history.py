"""Which steps had a certificate before an edit. Digests say what is unchanged; likeness pairs up the rest."""

import hashlib
import json
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

from checker.proof.document import Lemma, Step
from checker.proof.problem import sequent_of
from checker.run.store import Entry, Store
from checker.terms import Existential, Sequent, digest, show, subterms

FOLLOWED = "followed-"  # before the key of a step, for its proof from earlier steps or from the text
_ALIKE_WITHIN_LEMMA, _ALIKE_ELSEWHERE = 0.4, 0.8
_PROOFS = frozenset({"proof", "rules", "constants"})  # of a scalar step, a structured one, and one with constants
_MOST_PAIRS = 20_000  # past this, an edit has touched so much that only steps of one lemma are compared


def key_of(step: Step) -> str:
    return _key(step.sequent) if step.sequent else "unread-" + _fingerprint(step.unread or step.objection)


@lru_cache(maxsize=20_000)
def _key(sequent: Sequent) -> str:
    if isinstance(sequent, Existential):  # it asks less than the ordinary sequent with the same parts
        return "exist-" + _fingerprint((digest(sequent), sequent.unknowns, sequent.given))
    return digest(sequent)


def _fingerprint(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:20]


def earlier_proofs(lemmas: Sequence[Lemma], store: Store) -> dict[tuple[str, str], Entry]:
    """The `before` of each edited step, by lemma key and digest."""
    by_file: dict[str, list[tuple[Lemma, str, Step]]] = {}
    for lemma in lemmas:
        steps = by_file.setdefault(lemma.location.file, [])
        steps += [(lemma, key_of(step), step) for step in lemma.steps if step.cited is None]
    return {key: entry for file, steps in by_file.items() for key, entry in _paired(steps, store.entries(file)).items()}


def sequent_before(entry: Entry | None) -> Sequent | None:
    try:
        return sequent_of(entry["problem"]) if entry else None
    except (ValueError, TypeError, KeyError):  # the store is not trusted, and this only ever adds a note
        return None


def carried_over(before: Entry, sequent: Sequent, *, needs_point: bool) -> dict[str, Any] | None:
    """An earlier proof of the same goal, in the present names. It holds unless an assumption that it used is gone.

    Without a point that meets the assumptions, it would not show that they now contradict each other.
    """
    old, evidence = sequent_before(before), before.get("evidence")
    if old is None or not isinstance(evidence, dict) or (needs_point and "admitted" not in evidence):
        return None
    parts = [subterms(each.goal) for each in (old, sequent)]
    if [(it.op, it.value) for it in parts[0]] != [(it.op, it.value) for it in parts[1]]:
        return None
    names = {one.name: other.name for one, other in zip(*parts, strict=True) if one.name != other.name}
    renamed = json.loads(re.sub(r"\w+", lambda word: names.get(word[0], word[0]), json.dumps(evidence)))
    if isinstance(renamed.get("admitted"), dict) and "proof" in renamed:
        renamed["admitted"] = dict.fromkeys((each.name for each in sequent.variables), "1") | renamed["admitted"]
    return dict(renamed)


def _paired(steps: list[tuple[Lemma, str, Step]], old: list[tuple[str, str, Entry]]) -> dict[tuple[str, str], Entry]:
    old = [each for each in old if not each[1].startswith(FOLLOWED)]
    present, known = {key for _, key, _ in steps}, {key for _, key, _ in old}
    carried = {(name, key): entry["before"] for name, key, entry in old if "before" in entry}
    moved = {key: before for (_, key), before in carried.items() if not key.startswith("unread")}
    paired = {
        (lemma.key, key): before
        for lemma, key, _ in steps
        if (before := carried.get((lemma.name, key)) or moved.get(key))
    }
    proofs = [(name, key, entry.get("before") or _as_before(key, entry)) for name, key, entry in old]
    lost = [(name, proof) for name, key, proof in proofs if proof and not {key, proof["digest"]} & present]
    known_here = {(name, key) for name, key, _ in old}
    fresh = [
        (lemma, key, _words(show(step.sequent.goal)) if step.sequent else None)
        for lemma, key, step in (steps if lost else ())
        if (key not in known if step.sequent else (lemma.name, key) not in known_here)
    ]
    widely = len(lost) * len(fresh) <= _MOST_PAIRS
    scored = []
    for index, (name, proof) in enumerate(lost):
        matcher = SequenceMatcher(None, (), _words(_claim(proof)), autojunk=False)
        for lemma, key, words in fresh:
            if lemma.name == name or (widely and words):
                least = _ALIKE_WITHIN_LEMMA if lemma.name == name else _ALIKE_ELSEWHERE
                matcher.set_seq1(words or ())
                likeness = least if words is None else matcher.quick_ratio() >= least and matcher.ratio()
                if likeness >= least:
                    scored.append((-likeness, lemma.name != name, index, (lemma.key, key)))
    taken = set()
    for *_, index, place in sorted(scored):
        if index not in taken and place not in paired:
            taken.add(index)
            paired[place] = lost[index][1]
    return paired


def _as_before(key: str, entry: Entry) -> dict[str, Any] | None:
    evidence = entry.get("evidence")
    proved = isinstance(evidence, dict) and not _PROOFS.isdisjoint(evidence) and "witness" not in evidence
    return {"digest": key, **entry} if proved else None


def _claim(entry: Entry) -> str:
    problem = entry.get("problem")
    return str(problem.get("claim")) if isinstance(problem, dict) else ""


def _words(claim: str) -> Sequence[str]:
    return re.findall(r"\w+|\*\*|[<>=!]=|[^\s()]", claim)[:300]
