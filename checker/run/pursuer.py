"""Hands the steps that are to be pursued to the workers, and keeps track of them."""

from collections.abc import Mapping, MutableMapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Any

from checker.proof.document import Lemma
from checker.proof.source import Source
from checker.results.result import StepResult
from checker.run import spotting
from checker.run.pursuing import Pursuit, concluded, pursue, question_of
from checker.run.settings import Settings
from checker.run.store import Entry, Store
from checker.run.workers import Workers

_PATIENCE = 5  # times its limit, for a surveyed step that looks as if it would follow
Memory = MutableMapping[tuple[str, float], Any]  # decisions and pursuits by key and budget, for runs in a row


@dataclass
class Pursuer:
    workers: Workers
    settings: Settings
    sources: Mapping[str, Source]
    store: Store | None = None
    search: bool = True
    memory: Memory | None = None
    futures: list[Future[Any]] = field(default_factory=list)
    _by_lemma: dict[str, dict[str, Future[Pursuit]]] = field(default_factory=dict)
    _spotted: dict[str, Future[spotting.Spotted]] = field(default_factory=dict)

    def submit(self, lemma: Lemma, results: Sequence[StepResult]) -> bool:
        """Whether any of its steps is to be pursued."""
        own = self._by_lemma[lemma.key] = {}
        followed = set()  # in the last run
        for question in filter(None, (question_of(each, lemma, self.sources) for each in results)):
            seconds, stored = self._seconds(question.step.surveyed), None
            if self.store:
                stored = self.store.find(lemma, question.key)
            if self.memory is not None and (question.fingerprint, seconds) in self.memory:
                stored = self.memory[question.fingerprint, seconds]
            if stored and "evidence" in stored:
                followed.add(question.step.id)
            own[question.step.id] = self.workers.submit(
                pursue,
                self.workers,
                question,
                stored,
                seconds,
                min(self.settings.timeout, _PATIENCE * seconds),
                search=self.search,
            )
        self.futures += own.values()
        self._spot_check(lemma, [each for each in results if each.step.id not in followed])
        return bool(own) or not self._spotted[lemma.key].done()

    def _spot_check(self, lemma: Lemma, results: Sequence[StepResult]) -> None:
        def is_known(fingerprint: str) -> bool:
            stored = self.store.find(lemma, spotting.KEY) if self.store else None
            return stored == {"tried": fingerprint} or (fingerprint, 0.0) in (self.memory or ())

        fingerprint, sheets = spotting.sheets_of(lemma, results, is_known) if self.search else ("", {})
        if sheets:
            self._spotted[lemma.key] = self.workers.submit(spotting.spot_check, self.workers, fingerprint, sheets)
            self.futures.append(self._spotted[lemma.key])
        else:
            self._spotted[lemma.key] = Future()
            self._spotted[lemma.key].set_result(spotting.Spotted(fingerprint))

    def _seconds(self, is_surveyed: bool) -> float:
        settings = self.settings
        return (
            min(settings.timeout, settings.survey_timeout) if is_surveyed and not settings.strict else settings.timeout
        )

    def is_done(self, lemma: Lemma) -> bool:
        return self._spotted[lemma.key].done() and all(each.done() for each in self._by_lemma[lemma.key].values())

    def entries(self, lemma: Lemma) -> dict[str, Entry]:
        pursuits = (each.result() for each in self._by_lemma[lemma.key].values())
        found = {each.question.key: entry for each in pursuits if (entry := each.entry)}
        spotted = self._spotted[lemma.key].result().entry
        is_kept = any("tried" in each for each in found.values())  # a lemma that is all proved stores only proofs
        return found | ({spotting.KEY: spotted} if spotted and is_kept else {})

    def concluded(self, lemma: Lemma, results: Sequence[StepResult]) -> tuple[StepResult, ...]:
        pursuits = {name: each.result() for name, each in self._by_lemma[lemma.key].items()}
        for each in pursuits.values() if self.memory is not None else ():
            if self.memory is not None and each.entry:
                self.memory[each.question.fingerprint, self._seconds(each.question.step.surveyed)] = each.entry
        spotted = self._spotted[lemma.key].result()
        if self.memory is not None and spotted.entry:
            self.memory[spotted.fingerprint, 0.0] = spotted
        pursuits |= {name: replace(each, slip=None) for name, each in pursuits.items() if spotted.clears(name)}
        return spotting.with_slips(concluded(lemma, results, pursuits), spotted)
