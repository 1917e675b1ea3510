"""What the directives in force at one place declare and assume."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from checker.proof.facts import Fact, Misuse, is_whole
from checker.proof.premises import Premise
from checker.proof.source import Span
from checker.proof.tree import Goal, stated
from checker.readers.latex.directives.declarations import declare, define, definition_in, key_of, with_sort
from checker.readers.latex.directives.verbs import ASSUMING, Directive
from checker.readers.latex.formula.context import Context, Declarations
from checker.readers.latex.formula.forms import mentions, symbols_in
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import Items, Unread, spell, split_at
from checker.readers.latex.outline.relations import Relation
from checker.readers.latex.outline.units import InForce, Paper, Unit
from checker.readers.latex.terms.conditions import Conditions
from checker.readers.latex.terms.quantifiers import independence, quantifiers_of, split_quantifiers, subjects_of
from checker.readers.latex.terms.reading import setting_for
from checker.readers.latex.terms.sets import is_abstract
from checker.readers.latex.terms.setting import Lexicon, Setting
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.translate.formulas import Statement, as_named, binds, statement_in, statement_of
from checker.readers.latex.translate.prose import Prose
from checker.terms import Term, conjuncts, is_random
from checker.terms.operators import CONDITIONALS


@dataclass(frozen=True)
class InScope:
    declared: Declarations
    supposed: Mapping[Directive, tuple[Goal, ...]]  # what each `assume`, `given` and `case` says
    premises: tuple[Premise, ...]  # that reading those has relied on
    unreadable: tuple[Items, ...]  # relations that are accepted, but not understood

    @property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(goal.fact for goals in self.supposed.values() for goal in goals)


class Scopes:
    """Those of one unit. Sorts hold of all its assumptions, in whichever order the directives stand."""

    def __init__(self, paper: Paper, unit: Unit, lexicon: Lexicon, prose: Prose) -> None:
        self.paper, self.unit, self.lexicon, self.prose = paper, unit, lexicon, prose
        self.constants: dict[Directive, list[tuple[str, Term]]] = {}
        self._known: dict[InForce, InScope] = {}

    def setting(self, declared: Declarations, event: int, near: Span, *, in_directive: bool = False) -> Setting:
        return setting_for(self.lexicon, Context(declared, self.prose.clues(self.unit, event), in_directive), near)

    def in_directive(self, directive: Directive, declared: Declarations) -> Setting:
        return replace(self.setting(declared, directive.event, directive.location, in_directive=True), is_placed=False)

    @contextmanager
    def reading(self, directive: Directive) -> Iterator[None]:
        try:
            yield
        except (Unread, Misuse) as error:
            raise self.paper.project.error(f"cannot read this directive: {error}", directive.token) from None

    def at(self, directives: InForce) -> InScope:
        if directives not in self._known:
            self._known[directives] = self._scope(directives)
        return self._known[directives]

    def _scope(self, directives: InForce) -> InScope:
        declared, defined = Declarations(), {}
        for at, directive in enumerate(directives):
            with self.reading(directive):
                declared = declare(directive.verb, directive.items, declared)
                if self._is_definition(directive, directives[:at]):
                    declared = define(definition_in(directive.items, declared, set()), declared)
                elif directive.verb in (*ASSUMING, "case"):
                    defined[directive] = declared.definitions
                    declared = self._naming(directive, directives, declared)
        declared = self._with_constants(directives, declared)
        # A `let` also holds of earlier assumptions, but one in a proof takes its symbol anew.
        outer = [
            it for each in directives if each in self.unit.stated or not self.unit.is_statement for it in each.items
        ]
        later = tuple(each for each in declared.definitions if each.value[0] in outer)
        supposed, premises, unreadable = {}, [], []
        for directive, definitions in defined.items():
            setting = self.in_directive(directive, replace(declared, definitions=(*later, *definitions)))
            with self.reading(directive):
                statement, is_read = self._statement(directive, directives, setting)
                supposed[directive] = self._goals(statement)
            premises += setting.found.premises
            unreadable += [] if is_read else [directive.items]
        return InScope(declared, supposed, tuple(dict.fromkeys(premises)), tuple(unreadable))

    def _is_definition(self, directive: Directive, earlier: InForce) -> bool:
        """Whether a `given` formula gives a value to a symbol that no directive has mentioned."""
        relation = self.paper.given.get(directive)
        if relation is None or relation.link.relation.text not in ("=", ":=") or relation.link.conditions:
            return False
        link, own = relation.link, lone_symbol(relation.link.left)
        is_general = link.relation.text == ":=" and bool(link.left) and len(split_at(link.items, ":=", "=")) == 2
        head = next(symbols_in(link.left), None)
        if head is None or not ((own and not own.slots) or (is_general and lone_symbol(link.left[:1]))):
            return False
        others = (it for each in (*(it.items for it in earlier), link.right) for it in symbols_in(each))
        return all(each.head != head.head for each in others) and len(split_at(link.left, *known.OPERATORS)) == 1

    def _naming(self, directive: Directive, directives: InForce, declared: Declarations) -> Declarations:
        """With the symbols that an assumption mentions, and the sorts that it gives them."""
        sides = [side for clause in split_at(directive.items, ",") for side in split_at(clause, *known.RELATIONS)]
        lone = {own.key for side in sides if (own := lone_symbol(side))}
        if lone == mentions(directive.items) and len(lone) == 1:  # a range makes e or π a variable
            declared = replace(declared, numbers=declared.numbers | (lone & {"e", "\\pi"}))
        sorts = declared
        for each in directives[directives.index(directive) + 1 :]:
            sorts = declare(each.verb, each.items, sorts) if each.verb != "let" else sorts
        setting = self.in_directive(directive, replace(sorts, definitions=declared.definitions))
        statement = self._statement(directive, directives, setting)[0]
        for field, key in setting.found.named:
            declared = replace(declared, **{field: getattr(declared, field) | {key}})
        found = statement.conditions
        for verb, names in (("integer", found.integers), ("real", found.reals), ("vector", found.vectors)):
            is_member = (
                each for each in names if (own := lone_symbol(each)) and (not statement.under.bound or own.slots)
            )
            declared = with_sort(verb, list(is_member), declared)
        return declared

    def _statement(self, directive: Directive, directives: InForce, setting: Setting) -> tuple[Statement, bool]:
        """And whether it could be read."""
        relation = self.paper.given.get(directive)
        if directive.verb == "independent":
            body, ranges = split_quantifiers(directive.items)
            under = quantifiers_of(ranges, body, setting)
            return Statement(under, Conditions([independence(body, under.setting)])), True
        try:
            with setting.found.attempt():
                if relation is None:
                    return statement_in(directive.items, (), setting), True
                if is_quantifier(relation, directives):
                    return Statement(quantifiers_of((), (), setting), Conditions()), True
                return statement_of(relation.link, ranges_of(relation, directives), setting), True
        except Unread:
            is_inexact = any(item.text in known.VAGUE_RELATIONS | known.OTHER_RELATIONS for item in directive.items)
            is_single = sum(item.text in known.RELATIONS for item in directive.items) == 1
            if relation is None and (not is_inexact or not is_single or "\\infty" in spell(directive.items[-1:])):
                raise
            return as_named(directive.items, setting), False

    def _goals(self, statement: Statement) -> tuple[Goal, ...]:
        """Also refuses `assume S = X + Y` of a constant S, which would say that X + Y never varies."""
        setting, under = statement.under.setting, statement.under
        for part in (part for each in statement.conditions.facts for part in conjuncts(each.term)):
            for name, value in (part.args, part.args[::-1]) if part.op == "==" else ():
                if name in self.lexicon.items and is_random(value) and not is_random(name):
                    key = self.lexicon.spellings[name]
                    if value is part.args[0] and value.op in CONDITIONALS and key in setting.context.declared.stated:
                        continue  # E[Y | G] = c, of a c that is declared real, means just that
                    raise Unread(
                        f"{key} is a constant, yet is assumed equal to what is random; write `let` or `random {key}`"
                    )
        others = [setting.read(each) for each in statement.conditions.integers if not lone_symbol(each)]
        whole = [setting.written(is_whole(each.term)) for each in others]
        return (*statement.goals, *(Goal(stated(it, under.bound, under.guards), it, under.guards) for it in whole))

    def _with_constants(self, directives: InForce, declared: Declarations) -> Declarations:
        """`exists C for a` says that there is a positive C which depends on a alone."""
        for directive in (each for each in directives if each.verb == "exists"):
            if directive not in self.constants:
                with self.reading(directive):
                    names, ranges = split_quantifiers(directive.items)
                    fixed = self.variables([it for each in ranges for it in split_at(each, ",")], directive, declared)
                    self.constants[directive] = [self._constant(each, fixed) for each in split_at(names, ",")]
            unknowns = (*declared.unknowns, *self.constants[directive])
            declared = replace(declared, unknowns=unknowns, numbers=declared.numbers | dict(unknowns).keys())
        return declared

    def _constant(self, name: Items, fixed: tuple[Term, ...]) -> tuple[str, Term]:
        key = key_of(name, is_quantity=False)
        own = lone_symbol(name)
        term = self.lexicon.vocabulary.declare(own.name if own else "C", "Pos", constant=True)(*fixed)
        self.lexicon.spellings[term] = self.lexicon.spellings[term.name] = key
        return key, term

    def variables(self, names: Sequence[Items], directive: Directive, declared: Declarations) -> tuple[Term, ...]:
        terms = tuple(self.in_directive(directive, declared).read(each).term for each in names)
        if any(each.op not in ("real", "int") for each in terms):
            raise Unread("expected the names of numbers, separated by commas")
        return terms


def is_quantifier(relation: Relation, directives: InForce) -> bool:
    """Whether a printed range, as in "for $i = 1, \\dots, n$", only says which indices its sentence is about."""
    items = relation.link.items
    try:
        keys = {own.key for own, _ in subjects_of(items)} if relation.may_quantify else set()
    except Unread:
        return False
    free, bound = set(), set()
    for directive in (each for each in directives if each.verb in ("assume", "case", "let", "induction")):
        try:
            body, ranges = split_quantifiers(directive.items)
            own = {symbol.key for each in ranges for symbol, _ in subjects_of(each)}
        except Unread:  # reading the directive reports that
            continue
        sides = split_at(body, ",", *known.RELATIONS)
        free |= {symbol.key for side in sides if (symbol := lone_symbol(side))} - own
        bound |= own
    indices = {key for each in relation.sentence for own in symbols_in(each.link.items) for key in mentions(own.index)}
    is_counted = "\\dots" in spell(items) or (items[-1].is_fence("[ ]") and "," not in spell(items[-1].inner))
    before = relation.sentence[: relation.sentence.index(relation)] if relation in relation.sentence else []
    if is_abstract(split_at(items, "\\in")[-1]) and relation.link.relation.text == "\\in":  # "... for all x \in A"
        indices |= {key for each in before for key in mentions(each.link.items)}
    return bool(keys) and (is_counted or (keys.isdisjoint(free) and keys <= indices | bound))


def ranges_of(relation: Relation, directives: InForce) -> list[Items]:
    """Those in its sentence that quantify it, each after any that its limits mention."""
    others = (each for each in relation.sentence if each is not relation and each.may_quantify)
    found: list[Items] = []
    for other in [each for each in others if is_quantifier(each, directives)][::-1]:
        if binds(other.link.items, [*relation.link.items, *(item for each in found for item in each)]):
            found.insert(0, other.link.items)
    return sorted(found, key=lambda each: sum(binds(other, each) for other in found))
