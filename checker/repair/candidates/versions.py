"""Other versions of a step's text: the one that was last proved, and those that it quotes from."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, product

from checker.repair.edits.editor import Editor
from checker.repair.edits.sites import FIRST, NAME, OLD, SECOND, Change, Edit, Site, Sites, rational
from checker.repair.edits.writing import Writer
from checker.results.repair import Kind
from checker.terms import RELATIONS, Path, Sequent, Term, conjuncts, make, part_at, substitute, subterms

_COST = -6.0  # below that of any guess
_MOST_DIFFERENCES = 3
_SHORTEST_QUOTED, _LONGEST_LOST, _MOST_ALIKE = 5, 6, 60
_TYPED = {"num", "real", "int", "+", "-", "*", "/", "**", "sqrt", "log"}


def reverts(before: Sequent, editor: Editor, sites: Sites) -> Iterator[Change]:
    """Changes that undo one difference, or all of them, in the goal or in a fact that the step is given."""
    at = _by_place(sites)
    lost = [editor.raised(each) for each in _only_in(before, editor.sequent)]
    for index, formula in enumerate(editor.formulas):
        for old in lost if index else [editor.raised(before.goal)]:
            paths = list(islice(_differences(old, formula.term), _MOST_DIFFERENCES + 1))
            if len(paths) > _MOST_DIFFERENCES or (index and (paths == [()] or not formula.is_given)):
                continue
            ways = [
                [it for site in at.get((index, path), ()) if (it := _undoing(site, part_at(old, path)))]
                for path in paths
            ]
            found = [each[-1] for each in ways if each]
            yield from chain.from_iterable(ways)
            if len({edit.site for each in found for edit in each.edits}) > 1:
                yield Change(found[0].kind, tuple(edit for each in found for edit in each.edits), _COST + 2)


def quotations(sites: Sites, quoted: Iterable[Term]) -> Iterator[Change]:
    """Changes that make a part the same as one that stands elsewhere, from which it may be copied."""
    at, alike = _by_place(sites), dict[str, list[Term]]()
    for part in quoted:
        alike.setdefault(part.op, []).append(part)
    seen = set()
    for site in (each for each in sites if each.term.size >= _SHORTEST_QUOTED):
        others = [each for each in alike.get(site.term.op, []) if 0 <= each.size - site.term.size <= _LONGEST_LOST]
        for other in others[:_MOST_ALIKE]:
            paths = list(islice(_differences(other, site.term), _MOST_DIFFERENCES + 1))
            pairs = [(part_at(other, path), part_at(site.term, path)) for path in paths]
            renumbered = len(paths) <= _MOST_DIFFERENCES and all(old.op == new.op == "num" for old, new in pairs)
            if paths and (renumbered or (len(paths) == 1 and paths[0] and _is_miscopied(*pairs[0]))):
                places = [at.get((site.formula, site.path + path), []) for path in paths]
                for chosen in product(*(each[-1:] if renumbered else each for each in places)):
                    found = [it for each, (old, _) in zip(chosen, pairs, strict=True) if (it := _undoing(each, old))]
                    edits = tuple(edit for each in found for edit in each.edits)
                    if len(edits) == len(paths) and edits not in seen:
                        seen.add(edits)
                        kind = "exponent" if any(edit.site.in_exponent for edit in edits) else found[0].kind
                        yield Change(kind, edits, 0.8 * len(edits) + max(0.0, 1.2 - 0.1 * site.term.size))


def _by_place(sites: Sites) -> dict[tuple[int, Path], list[Site]]:
    found: dict[tuple[int, Path], list[Site]] = {}
    for site in sites:
        found.setdefault((site.formula, site.path), []).append(site)
    return found


def _is_miscopied(old: Term, new: Term) -> bool:
    """Whether `old` is `new` with the other sign, or with one more operation on something that can be typed."""
    if {old.op, new.op} == {"+", "-"} and old.args == new.args:
        return True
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
    return f"before an edit it was proved{', ' if changes else ''}{' and '.join(changes)}"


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


def _undoing(site: Site, old: Term) -> Change | None:
    if old.args and old.args == site.term.args and len(old.args) <= 2 and not old.name:
        template = make(old.op, *(FIRST, SECOND)[: len(old.args)])
        return Change("relation" if old.op in RELATIONS else "sign", (Edit(site, template),), _COST)
    now = site.meaning
    kept = dict(zip(site.term.args, (FIRST, SECOND), strict=False)) if old in site.term.args and site.parts else {}
    template = substitute(old, {**kept, now: OLD} if now in old.args or now.variables else kept)
    if site.spelled(template) is None or (site.term is NAME and OLD not in template.variables and template.args):
        return None
    powered = site.in_exponent or {old.op, now.op} & {"**", "sqrt"}
    kind: Kind = "exponent" if powered else "factor" if old.variables else "constant"
    return Change("sign" if old is -now or now is -old else kind, (Edit(site, template),), _COST)
