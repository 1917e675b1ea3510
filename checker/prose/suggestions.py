"""The facts that the text offers to a step, and those that a reader would grant unasked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from checker.proof.document import Suggestions
from checker.proof.facts import Fact, Misuse
from checker.proof.premises import Origin, Premise, Suggested
from checker.proof.relevance import names_in
from checker.proof.source import Span
from checker.prose.evident import follows
from checker.prose.passages import Mention
from checker.prose.statements import Said, Statements, heads_in, items_of
from checker.readers.latex.formula.forms import symbols_in
from checker.readers.latex.layout.items import Items, Unread
from checker.readers.latex.terms.setting import Findings
from checker.readers.latex.translate.formulas import statement_in
from checker.readers.latex.translate.prose import Site

MOST_OFFERS = 24
_LOOKS_BACK = 6  # statements of other units, for each symbol


def suggestions_at(site: Site, mention: Mention, statements: Statements) -> Suggestions:
    own, heads = statements.by_unit[site.unit], heads_in(site.relation.link.items)
    passage = statements.passages[site.unit]
    labels = [*site.relation.references, *(label for at, label in passage.references if at < passage.statement_end)]
    referred = [each for label in dict.fromkeys(labels) for each in statements.by_label.get(label, ())]
    usable = [each for each in own if _may_use(each, site, mention)]
    usable.sort(key=lambda each: (not each.mention.in_statement, abs(each.mention.offset - mention.offset)))
    chosen = _linked([*usable, *referred], heads)
    heads = heads.union(*(each.heads for each in chosen if each.kind == "definition"))
    for head in sorted(heads):
        earlier = [
            it
            for it in statements.by_head.get(head, ())
            if it.mention.event < mention.event and it.unit is not site.unit
        ]
        chosen += [it for it in earlier[::-1] if it.kind not in ("condition", "claim") and it not in chosen][
            :_LOOKS_BACK
        ]
    offers = [offer for each in chosen if (offer := _offer(each, site))][:MOST_OFFERS]
    binding = [each for each in (*own, *referred, *chosen) if _binds(each, site, referred)]
    return Suggestions((*offers, *_unstated(site, offers)), *_binding(_linked(binding, heads), site))


def _may_use(said: Said, site: Site, mention: Mention) -> bool:
    """Earlier claims of the same unit are offered by the proof itself, and the conclusion never is."""
    relation, other = said.relation, said.mention
    if relation and (relation is site.relation or relation.chain == site.relation.chain):
        return False
    if said.kind == "claim":
        return (
            not other.in_statement
            and other.offset < mention.offset
            and not site.unit.has_directive
            and bool(relation and relation.kind != "display")
        )
    if said.kind == "condition":
        return 0 <= mention.sentence - other.sentence <= 3
    return other.in_statement or other.sentence <= mention.sentence + 1


def _binds(said: Said, site: Site, referred: Sequence[Said]) -> bool:
    is_near = said.unit is site.unit or said in referred or said.kind == "standing"
    is_own = said.relation is not None and said.relation.chain == site.relation.chain
    return is_near and not is_own and (said.kind != "claim" or (said in referred and not said.unit.is_statement))


def _linked(statements: Sequence[Said], heads: frozenset[str]) -> list[Said]:
    """Those about these symbols, and then those about the symbols that the first bring in."""
    first = [each for each in dict.fromkeys(statements) if each.heads & heads]
    wider = heads.union(*(each.heads for each in first))
    return first + [
        each for each in dict.fromkeys(statements) if each not in first and each.heads and each.heads <= wider
    ]


def _binding(statements: Sequence[Said], site: Site) -> tuple[tuple[Suggested, ...], tuple[str, ...]]:
    """Those that can be read, and the text of the others."""
    read = [(each, _read(each.items, each.ranges, site)) for each in statements]
    offers = (offer for each, found in read if found and (offer := _offer(each, site)))
    return tuple(offers), tuple(each.text for each, found in read if found is None and not _is_accepted(each))


def _is_accepted(said: Said) -> bool:
    relation = said.relation
    return relation is not None and (bool(relation.marks) or {":", "\\to"} <= {item.text for item in said.items})


def _read(items: Items, ranges: Sequence[Items], site: Site) -> tuple[tuple[Fact, ...], list[Premise]] | None:
    """As the step's own symbols are read. Under a quantifier of the step, its variable is the same."""
    setting = replace(site.setting, found=Findings(), is_placed=False, regime=None)
    try:
        goals = statement_in(items, ranges, setting).goals
    except (Unread, Misuse):
        return None
    return tuple(Fact(each.fact.body, each.fact.bound, each.fact.guards) for each in goals), setting.found.premises


def _offer(said: Said, site: Site) -> Suggested | None:
    return _suggested(said.items, said.ranges, said.text, "text", said.location, site)


def _suggested(
    items: Items, ranges: Sequence[Items], text: str, origin: Origin, place: Span | None, site: Site
) -> Suggested | None:
    """None if it cannot be read, or if the directives plainly say it already."""
    facts, readings = _read(items, ranges, site) or ((), [])
    assumed = [each.body for each in site.assumed if each.is_plain]
    if all(each in site.assumed or (each.is_plain and follows([each.body], assumed)) for each in facts):
        return None
    return Suggested(facts, (Premise(origin, text, place, f"assume {text}"), *readings))


def _unstated(site: Site, offers: Sequence[Suggested]) -> Iterator[Suggested]:
    """A sign for each number that neither a directive nor the text gives one."""
    context = site.setting.context
    stated = [fact for each in offers for fact in each.facts if fact.is_plain and len(names_in(fact)) == 1]
    for own in {each.key: each for each in symbols_in(site.relation.link.items)}.values():
        if (
            context.is_number(own)
            or context.is_shaped(own)
            or context.is_called(own)
            or own.key not in _undeclared(site)
        ):
            continue
        is_counted = context.clues.sort(own) in ("integer", "count")
        for bound in (r"\ge 1",) if is_counted else (r"\ge 0", "> 0"):
            text = f"{own.key} {bound}"
            offer = _suggested(items_of(text), (), text, "unstated", None, site)
            if offer and not any(names_in(each) == names_in(offer.facts[0]) for each in stated):
                yield offer


def _undeclared(site: Site) -> set[str]:
    return {each.directive.partition(" ")[2] for each in site.guesses}
