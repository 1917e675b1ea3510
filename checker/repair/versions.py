"""Other versions of a step's text: the one that was last proved, and those that it quotes from."""

from collections.abc import Iterator
from itertools import islice

from checker.model.repair import Case, Kind
from checker.repair.sites import FIRST, OLD, SECOND, Change, Edit, Site, Sites, part_at, rational
from checker.repair.writing import Writer
from checker.terms import RELATIONS, Path, Sequent, Term, conjuncts, make, substitute, subterms

_COST = -6.0  # below that of any guess
_MOST_DIFFERENCES = 3
_SHORTEST_QUOTED, _LONGEST_LOST, _MOST_ALIKE = 5, 6, 16
_TYPED = {"num", "real", "int", "+", "-", "*", "/", "**", "sqrt", "log"}


def reverts(before: Sequent, now: Sequent, sites: Sites) -> Iterator[Change]:
    """Changes that undo one difference, or all of them."""
    if not before.goal.variables <= set(now.variables):
        return
    changes = [_undoing(sites.get(path), part_at(before.goal, path)) for path in _differences(before.goal, now.goal)]
    found = [each for each in changes if each]
    if len(changes) <= _MOST_DIFFERENCES:
        yield from found
        if len({edit.site for each in found for edit in each.edits}) > 1:
            yield Change(found[0].kind, tuple(edit for each in found for edit in each.edits), _COST + 2)


def quotations(case: Case, sites: Sites) -> Iterator[Change]:
    """Changes that make a part the same as one in an assumption or in another line, from which it may be copied."""
    assert case.step.sequent is not None
    goal, alike = case.step.sequent.goal, dict[str, list[Term]]()
    lines = [side for each in case.neighbours if each.step.sequent for side in each.step.sequent.goal.args]
    for part in subterms(*case.step.sequent.hypotheses, *(each for each in lines if each not in goal.args)):
        alike.setdefault(part.op, []).append(part)
    seen, known = set(), goal.variables.union(case.step.sequent.variables)
    for site in (each for each in sites.values() if each.term.size >= _SHORTEST_QUOTED):
        others = [each for each in alike.get(site.term.op, []) if 0 <= each.size - site.term.size <= _LONGEST_LOST]
        for other in (each for each in others[:_MOST_ALIKE] if each.variables <= known | site.term.variables):
            paths = list(islice(_differences(other, site.term), _MOST_DIFFERENCES + 1))
            pairs = [(part_at(other, path), part_at(site.term, path)) for path in paths]
            renumbered = len(paths) <= _MOST_DIFFERENCES and all(old.op == new.op == "num" for old, new in pairs)
            if renumbered or (len(paths) == 1 and paths[0] and _has_lost(*pairs[0])):
                found = [
                    _undoing(sites.get(site.path + path), old) for path, (old, _) in zip(paths, pairs, strict=True)
                ]
                edits = tuple(edit for each in found if each for edit in each.edits)
                if found and found[0] and len(edits) == len(paths) and edits not in seen:
                    seen.add(edits)
                    kind = "exponent" if any(edit.site.in_exponent for edit in edits) else found[0].kind
                    yield Change(kind, edits, 0.8 * len(edits) + max(0.0, 1.2 - 0.1 * site.term.size))


def _has_lost(old: Term, new: Term) -> bool:
    """Whether `old` is `new` with one more operation, on something that can be typed."""
    rest = [each for each in old.args if each is not new]
    plain = all(part.op in _TYPED for part in subterms(*rest))
    return old.op in ("*", "/", "**", "sqrt", "neg") and len(rest) < len(old.args) and plain


def lost_assumptions(before: Sequent, now: Sequent) -> list[Term]:
    return [each for each in _only_in(before, now) if each.variables <= set(now.variables)]


def history_note(before: Sequent, now: Sequent, writer: Writer) -> str:
    paths = list(_differences(before.goal, now.goal))
    said = []
    for path in paths:
        old, new = part_at(before.goal, path), part_at(now.goal, path)
        said.append(
            f"{old.op} for {new.op}" if old.args == new.args != () else f"{writer.term(old)} for {writer.term(new)}"
        )
    changes = [f"with {', '.join(dict.fromkeys(said))}"] if paths else []
    if len(set(said)) > _MOST_DIFFERENCES:
        changes = [f"as {writer.term(before.goal)}"]
    if lost := _only_in(before, now):
        changes.append(f"assuming {', '.join(map(writer.term, lost[:_MOST_DIFFERENCES]))}")
    return f"before an edit it was proved{', ' * bool(changes)}{' and '.join(changes)}"


def _only_in(before: Sequent, now: Sequent) -> list[Term]:
    kept = {part for each in now.hypotheses for part in conjuncts(each)}
    return [part for each in before.hypotheses for part in conjuncts(each) if part not in kept]


def _differences(old: Term, new: Term, path: Path = ()) -> Iterator[Path]:
    if old is new or (rational(old) is not None and rational(old) == rational(new)):
        return
    if old.op == new.op and len(old.args) == len(new.args) > 0 and old not in new.args and new not in old.args:
        for index, pair in enumerate(zip(old.args, new.args, strict=True)):
            yield from _differences(*pair, (*path, index))
    else:
        yield path


def _undoing(site: Site | None, old: Term) -> Change | None:
    if site is None:
        return None
    if old.args and old.args == site.term.args and len(old.args) <= 2:
        template = make(old.op, *(FIRST, SECOND)[: len(old.args)])
        return Change("relation" if old.op in RELATIONS else "sign", (Edit(site, template),), _COST)
    kept = dict(zip(site.term.args, (FIRST, SECOND), strict=False)) if old in site.term.args and site.parts else {}
    template = substitute(old, {**kept, site.term: OLD} if site.term in old.args or site.term.variables else kept)
    if not all(map(site.can_use, template.variables - {OLD, FIRST, SECOND})):
        return None
    powered = site.in_exponent or {old.op, site.term.op} & {"**", "sqrt"}
    kind: Kind = "exponent" if powered else "factor" if old.variables else "constant"
    return Change("sign" if old is -site.term or site.term is -old else kind, (Edit(site, template),), _COST)
