"""Words that may make a step say more, or less, than its formula does. They only ever weaken a verdict."""

import re
from collections.abc import Iterator

from checker.proof.facts import Fact, bound_in
from checker.proof.premises import Premise
from checker.proof.relevance import names_in
from checker.prose.backing import unbacked
from checker.prose.conventions import other_conventions, unusual_variances
from checker.prose.leftovers import unknown_words
from checker.prose.passages import Mention, Passage
from checker.prose.roles import cue_of
from checker.prose.statements import Statements, heads_in
from checker.prose.surplus import outside_domains, surplus
from checker.prose.transitivity import follows
from checker.prose.usage import clues_from_prose
from checker.prose.widening import ANY_AFTER, beyond_block, unmade, wider
from checker.readers.latex.chains.asides import is_range
from checker.readers.latex.directives.verbs import Directive
from checker.readers.latex.formula.context import has
from checker.readers.latex.formula.forms import has_relation, mentions, symbols_in
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import REMARK, TAG, WORD, Items, Unread, lists_in, spell, split_at
from checker.readers.latex.terms.conditions import read_conditions
from checker.readers.latex.terms.laws import FIELD
from checker.readers.latex.terms.quantifiers import split_quantifiers, subjects_of
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.translate.prose import Demand, Doubts, Role, Site
from checker.terms import BINDERS, ZERO, at_most, is_random, less, subterms
from checker.terms.operators import OUTCOME_BINDERS

_ABSURD = re.compile(
    r"\b(suppose not|contradict\w*|absurd\w*|impossible|contrary|nonsense|contrapos\w+|counterexample|would)\b"
)
_OTHER_CASE = re.compile(
    r"\b(otherwise|else|if not|converse(ly)?|(other|opposite|remaining|second|third|last|general|complementary) "
    r"(case|values?|direction|regime|range)|case (2|3|ii|b|two)\b|other hand|in general|always"
    r"|in (any|each|either|all|both) cases?"
    r"|regardless|unconditionally|no such|without (any|this|that|such|the)\b|(above|below|beyond|outside) (this|that)"
    r"|(larger|smaller|all other|other) values|not (needed|necessary|required)|drop\w*)\b"
)
_VAGUE = re.compile(
    r"\b(sufficiently|enough|eventually|loss of generality|wlog|w\.l\.o\.g|by symmetry|with (high )?probability"
    r"|w\.\s?h?\.?p|on (the|this|that) event|almost (surely|every\w*)|up to|mod(ulo)?|convention|in the field"
    r"|at the (optimum|minimum|maximum|\w+ point)|(even|odd) (?!if|when|though|for|more|better)\w+s"
    r"|characteristic (\w+|¤)(?=,))\b"
)
_SOME = re.compile(
    r"\b(exists?|there (is|are)|some"
    r"|(absolute|universal|suitable|numerical) constants?)\b[a-z\s,¤]{0,50}$"
)
_NARROWS = re.compile(
    r"\b(even|odd|prime|large|small|distinct|coprime|power of|multiple of|divisible|root|solution"
    r"|optim\w+|m(in|ax)imi[sz]\w+"
    r"|convex|concave|lipschitz|smooth|(in|de)creasing|monoton\w+|independent|i\.i\.d|centered|mean|unit|orthogonal"
    r"|probability|bounded|linear|symmetric|diagonal|singular|gaussian|uniform\w*|sorted|acute|sides|angles"
    r"|at (most|least)|(less|greater|smaller|larger) than)\b"
)
_DENIED = re.compile(
    r"\b((not|never) (true|the case|hold|have|follow)\b[^,;]*"
    r"|(false|wrong|never|fails?) (that|to hold)?\s*"
    r"|cannot have |nor |(there (is|are|exists?)|for) no [a-z ¤,]*|exactly one [a-z ]*:? ?)$"
)
_DENIED_AFTER = re.compile(
    r"\s*(is (false|wrong|impossible|not true)|fails|(does not|cannot|need not|never) hold"
    r"|has no (\w+ )?(solution|root)|(holds |is true )?for (no|exactly|only|at most)\b)"
)
_SOLVED = re.compile(r"\b(solutions?|roots?) (of|to)( the \w+)? $")
_BOTH_WAYS = re.compile(
    r"\b(if and only if|iff|only (if|when)|conversely|equivalent|exactly when|precisely when|vice versa)\b"
)
_ESTIMATED = re.compile(
    r"\s*(is|be|are|denotes?)\b[a-z\s-]{0,40}"
    r"(estimat|data-dependent|adaptive|empirical|from the (sample|data)|stopping)"
)
_QUALIFIES = re.compile(
    r"\b((large|small)(?! terms?)|even|odd|prime|positive|negative|otherwise|unless|except|or|iff|if|for|when|on)\b"
)
_WHOLE = re.compile(r"\b(integers?|natural numbers?)\b")
_EXPLAINS = re.compile(r"\b(since|because|follows from|recall that|we used?( that)?)[\s:]*$")
_KINDS = {
    "vector": "a vector or a matrix",
    "complex": "complex",
    "set": "a set",
    "random": "random",
    "called": "a function",
}


def is_chosen(mention: Mention) -> bool:
    """Whether the text says of a symbol that there is one."""
    return not mention.is_display and bool(_SOME.search(mention.before))


def doubts_at(
    site: Site, mention: Mention, passage: Passage, role: Role | None, everything: str, statements: Statements
) -> Doubts:
    """`everything` is the words of the whole paper."""
    if (
        not site.relation.directives
        and not site.relation.marks
        and not (site.unit.has_directive and site.unit.is_statement)
    ):
        return Doubts((), tuple(_about_numbers(site, mention, passage)))
    texts = [*_against_proof(site, mention, passage, role), *_of_sorts(site, passage)]
    texts += other_conventions(site, passage) if role != "hypothesis" else ()
    texts += surplus(site, passage, everything) if mention.in_statement and role != "hypothesis" else ()
    premises = (Premise("reading", text, None, "claim") for text in dict.fromkeys(texts))
    unstated = dict.fromkeys(_against_refutation(site, mention, passage, role))
    found: list[Demand | str] = []
    is_claimed = role != "hypothesis" or (mention.before == "here " and not is_range(mention.items))
    if is_claimed and not any(each.verb in ("cite", "given") for each in site.relation.marks):
        found += [
            *wider(site, mention, passage),
            *beyond_block(site, mention, passage),
            *unmade(site, mention, passage),
            *outside_domains(site, passage),
        ]
    is_last = not any(it.relations for it in passage.mentions if it.in_statement and it.offset > mention.offset)
    if mention.in_statement and (role == "claim" or (role is None and is_last)):
        found += unbacked(site, mention, statements)
    demands = tuple(each for each in found if isinstance(each, Demand))
    return Doubts(tuple(premises), tuple(unstated), demands, tuple(each for each in found if isinstance(each, str)))


def _about_numbers(site: Site, mention: Mention, passage: Passage) -> Iterator[str]:
    """With no directive in force, a false relation of numbers may be rounded, absurd on purpose, or in another ring."""
    if names_in(Fact(site.goal)):
        return
    parts, goal = subterms(site.goal), site.goal.args[0]
    if any(part.op == "log" and len(part.args) == 1 for part in parts) and "\\log" in spell(site.relation.link.items):
        yield "the base of \\log"
    if goal.op == "==" and any(part.op == "num" and part.value.denominator > 1 for part in parts):
        yield "the rounding of its decimals"
    if all(side.op == "num" or (side.op == "neg" and side.args[0].op == "num") for side in goal.args):
        yield "whether it is a contradiction, reached on purpose"
    near = passage.words[max(mention.offset - 300, 0) : mention.offset + 200]
    rings = (spell(each.items) for each in passage.sentence_of(mention))
    if (
        _ABSURD.search(near)
        or re.search(r"\b(field|ring|mod(ulo|ular)?|binary|base|false|wrong)\b", near)
        or any(re.search(r"\\mathbb\{[ZF]\}[_/]", each) for each in rings)
    ):
        yield "what the words around it say"
    if cue_of(mention) in ("supposes", "limits"):
        yield "whether the text claims it or only supposes it"


def _against_refutation(site: Site, mention: Mention, passage: Passage, role: Role | None) -> Iterator[str]:
    relation, verbs = site.relation, {each.verb for each in site.relation.directives}
    own, part = mentions(relation.link.items), _part_of(mention, passage)
    if role == "hypothesis" and mention.in_statement:
        yield "it, as the statement only supposes it; accept it with `% stepcheck: given` on its line"
    elif role == "hypothesis" or (role is None and relation.kind != "display"):
        yield f"whether the text claims it; if it is supposed, add `% stepcheck: assume {spell(relation.link.items)}`"
    if (
        not mention.in_statement
        and "contradiction" not in verbs
        and (word := _ABSURD.search(passage.words[part.start : part.stop]))
    ):
        yield f"the argument by '{word[0]}'; add `% stepcheck: contradiction` where it begins"
    beside = " ".join(
        item.word.lower() for each in _with_notes(mention.items) for item in each if item.text in (REMARK, TAG, WORD)
    )
    said = f"{passage.words[part.start : mention.offset]} {beside} {mention.after}"
    if word := _VAGUE.search(said if site.unit.is_statement else said[-400:]):
        yield f"what '{word[0]}' means here"
    if word := _QUALIFIES.search(beside):
        yield from [f"the words beside it, such as '{word[0]}'"] if not relation.link.conditions else []
    if "otherwise" not in verbs and (
        word := re.search(r"\b(otherwise|else|if not|(other|remaining|opposite) case)\b", said[-400:])
    ):
        yield f"the case that '{word[0]}' begins"
    if re.search(r"[¤§][\s,]*or( else)? $", mention.before) or re.match(r"[\s,]*or( else)? [¤§]", mention.after):
        yield "the other alternative, after or before 'or'"
    if _DENIED.search(mention.before) or _DENIED_AFTER.match(mention.after) or _SOLVED.search(mention.before):
        yield "whether the text claims it, or only speaks of it"
    if any(item.text in known.IMPLICATIONS for item in mention.items):
        yield "the other parts of the implication that it stands in"
    yield from _of_symbols(site, own, passage)
    yield from _of_reasons(site, mention, passage, own)
    yield from _of_reading(site)
    yield from (f"whether {each}" for each in other_conventions(site, passage))
    yield from unusual_variances(site)
    if not any("\\times" in spell(each.items) for each in relation.directives):
        sizes = (spell(each.items) for each in passage.mentions if each.in_statement and not each.relations)
        yield from (f"the size {each}" for each in sizes if re.fullmatch(r"\d+\\times ?\d+", each))
    if site.setting.regime or site.setting.context.declared.unknowns:  # such a step is not posed again with the text
        others = (each for each in passage.mentions if each.relations and cue_of(each) not in ("", "concludes"))
        for other in (each for each in others if each is not mention and mentions(each.items) & own):
            is_settled = "\\to" in spell(other.items) or all(each.marks for each in other.relations)
            yield from [] if is_settled or _is_in(other, site) else [spell(other.items)]
    for root in (
        item for each in lists_in(relation.link.items) for item in each if item.text == "\\sqrt" and item.args[1:]
    ):
        if not _is_signed(root.inner, site):
            yield "whether a negative number has a root"
    if any(each.op == "log" for each in subterms(site.goal)) and site.setting.context.clues.is_repeated("0 log 0"):
        yield "the convention for 0 \\log 0"


def _with_notes(items: Items) -> Iterator[Items]:
    """All lists of items, with those over a sign or under a brace."""
    for part in lists_in(items):
        yield part
        for item in part:
            for note in (item.annotation, *(caption for _, caption in item.captions)):
                yield from lists_in(note)


def _of_reasons(site: Site, mention: Mention, passage: Passage, own: set[str]) -> Iterator[str]:
    """What may be given as a reason or a range, in a form that a counterexample is not made to meet."""
    if mention.is_display and _EXPLAINS.search(mention.before):
        yield "whether the text claims it, or only recalls it"
    if spell(site.relation.link.relation.annotation) == "?":
        yield "whether the text claims it, or only asks"
    for other in passage.mentions:
        is_next = 0 <= other.sentence - mention.sentence <= 2 and other.offset > mention.offset
        is_reason = other.is_note or (other.is_display and _EXPLAINS.search(other.before))
        if is_next and is_reason and other.relations and mentions(other.items) & own:
            yield f"the reason {spell(other.items)}"
        if other.sentence == mention.sentence and not other.relations and re.search(r"\b(on|in|over) $", other.before):
            yield from [f"the range {spell(other.items)}"] if spell(other.items)[:1] in ("(", "[") else []
    for item in (item for part in lists_in(site.relation.link.items) for item in part):
        for content, caption in item.captions:
            is_stacked = any(each.args and any(map(has_relation, each.args)) for each in caption)
            if is_stacked or ((name := lone_symbol(caption)) and name.key in own):
                yield f"what the brace says of {spell(content)}"


def _of_reading(site: Site) -> Iterator[str]:
    """Where the directives are likelier at fault than the step."""
    lexicon, parts = site.setting.lexicon, subterms(site.goal)
    if any(each.op == "call" and each.name.startswith("norm") for each in parts):
        yield "the norm, which is not Euclidean"
    for part in (each for each in parts if each.name in lexicon.elemental):
        if (name := lexicon.spellings[part.name]) not in site.setting.context.declared.sets:
            yield f"what is known of {name}" if "value" not in name else "what is known of the class of functions"
    for part in (each for each in parts if each.name in lexicon.constructs and is_random(each)):
        if (text := spell(lexicon.items.get(part, ()))) not in site.setting.context.declared.randoms:
            yield f"whether {text} is random; say `constant` or `random`"
    summed = {each.args[0].name for each in parts if each.op in BINDERS} | {
        it.name for each in parts if each.op in BINDERS for it in subterms(each.args[0]) if each.args[1] in it.args
    }
    for fact in (each for each in site.assumed if each.is_plain and not bound_in(each.body)):
        for member in (each for each in fact.parts if each.op == "call" and each.name in summed and each.args):
            if member.args[0].op in ("int", "real") and member.args[0] not in site.goal.variables:
                yield f"the terms other than {lexicon.spellings.get(member, 'one')}, as the `assume` has no `for`"


def _part_of(mention: Mention, passage: Passage) -> range:
    """The words of the statement, or of the proof or text, that a formula stands in."""
    if mention.in_statement:
        return range(passage.statement_end)
    return range(max(passage.statement_end, mention.offset - 3000), mention.offset + 1500)


def _is_signed(radicand: Items, site: Site) -> bool:
    try:
        return follows([at_most(ZERO, site.setting.read(radicand).term)], [each.body for each in site.assumed])
    except Unread:
        return False


def _of_symbols(site: Site, own: set[str], passage: Passage) -> Iterator[str]:
    """What is said in words of a symbol of the step. An `assume` on it stands in for a mere description."""
    assumed = {key for each in site.relation.directives if each.verb != "real" for key in mentions(each.items)}
    assumed -= {
        key
        for each in site.relation.directives
        if each.verb in ("function", "random", "vector", "matrix")
        for key in mentions(each.items)
    }
    assumed |= {
        key
        for each in site.relation.directives
        if each.verb in ("assume", "given", "let")
        for key in mentions(each.items)
    }
    for mention in (each for each in passage.mentions if not each.is_display and len(each.items) < 12):
        subjects = {
            it.key for name in split_at(split_at(mention.items, *known.RELATIONS)[0], ",") if (it := lone_symbol(name))
        }
        for key in sorted(subjects & own):
            near = f"{mention.before[-40:].rpartition('¤')[2]} {mention.after[:70].partition('¤')[0]}"
            is_unknown = key not in dict(site.setting.context.declared.unknowns)
            if is_unknown and _SOME.search(mention.before):
                yield f"whether {key} is any number or a suitable one; for the second, add `% stepcheck: exists {key}`"
            elif _WHOLE.search(near) and key not in site.setting.context.declared.integers:
                yield f"whether {key} is an integer"
            elif word := _NARROWS.search(near):
                if key not in assumed or word[0] in ("even", "odd", "prime", "large", "small", "distinct"):
                    yield f"what '{word[0]}' says of {key}"
            elif key not in assumed and re.match(r"\s*(is|be|denotes?|are) the\b", mention.after):
                yield f"what the text says that {key} is"
            elif key not in assumed and mention.in_statement and (unknown := _unknown_about(mention)):
                yield f"what '{unknown[0]}' says of {key}"


def _unknown_about(mention: Mention) -> list[str]:
    """The words that are not understood in what is supposed of a symbol, as in "let $A$ and $B$ commute"."""
    if mention.relations or cue_of(mention) not in ("supposes", "limits"):
        return []
    after = re.split(r"[¤§,]|\b(?:then|we|one)\b", re.sub(r"^((,| and|, and) ¤)*", "", mention.after))[0]
    before = re.split(r"[¤§,]", re.sub(r"(¤(,| and|, and) )*$", "", mention.before))[-1]
    return unknown_words(f"{before}¤{after}")


def _against_proof(site: Site, mention: Mention, passage: Passage, role: Role | None) -> Iterator[str]:
    relation = site.relation
    if _DENIED.search(mention.before) or _DENIED_AFTER.match(mention.after):
        yield "the text does not deny it"
    if (
        mention.in_statement
        and role != "hypothesis"
        and (word := _BOTH_WAYS.search(passage.words[: passage.statement_end]))
    ):
        yield f"'{word[0]}' claims no converse, which would not be checked"
    if relation.mark("cite"):
        yield from (f"{key} is not chosen to suit it" for key in _chosen(site, passage))
    if role == "hypothesis":
        return
    own = mentions(relation.link.items)
    yield from _of_dots(site)
    for directive in (each for each in relation.directives if each.verb in ("assume", "given", "case")):
        if shared := mentions(directive.items) & own:
            yield from _ended(directive, shared, site, mention, passage)
    yield from _freed(site, mention, passage)


def _of_dots(site: Site) -> Iterator[str]:
    """Dots may count down, where the sum that they are read as has no terms."""
    sums = (each for each in subterms(site.goal) if each.op == "Sum" and "\\dots" in spell(site.relation.link.items))
    if any(follows([less(each.args[3], each.args[2])], [it.body for it in site.assumed]) for each in sums):
        yield "the dots stand for no terms, and do not count down"


def _freed(site: Site, mention: Mention, passage: Passage) -> Iterator[str]:
    """A proof or a later passage lets something be arbitrary, whatever it is, and older directives still bind it."""
    heads, relations = heads_in(site.relation.link.items), site.unit.relations
    for other in (each for each in passage.mentions if not each.in_statement and each.offset < mention.offset):
        is_real = re.search(r"\blet $", other.before) and spell(other.items).endswith("\\in\\mathbb{R}")
        is_any = is_real or (ANY_AFTER.match(other.after) and not other.relations)
        shared = heads_in(other.items) & heads - {"\\mathbb{R}"} if is_any else set()
        named = [each for each in site.relation.directives if _heads_of(each) & shared]
        if named and not re.search(r"\b(with|such that|satisfying|integers?|in)\b", other.after[:60]):
            is_old = named[-1] in site.unit.stated or any(named[-1].event < it.event < other.event for it in relations)
            if is_old and any(each.verb in ("assume", "given", "let", "independent", "integer") for each in named):
                yield f"the directives on {spell(other.items)} still hold where the text takes it anew"


def _heads_of(directive: Directive) -> frozenset[str]:
    """The symbols that it is about: not its bound variables, nor those in the value of a `let`."""
    if directive.verb == "let":
        return heads_in(directive.items[:1])
    try:
        body, ranges = split_quantifiers(directive.items)
        return heads_in(body) - {own.head for each in ranges for own, _ in subjects_of(each)}
    except Unread:
        return heads_in(directive.items)


def _chosen(site: Site, passage: Passage) -> Iterator[str]:
    declared = site.setting.context.declared
    for mention in (each for each in passage.mentions if _SOME.search(each.before) and not each.is_display):
        own = next(symbols_in(mention.items), None)
        if own and own.key in mentions(site.relation.link.items) and own.key not in dict(declared.unknowns):
            yield own.key


def _ended(directive: Directive, shared: set[str], site: Site, mention: Mention, passage: Passage) -> Iterator[str]:
    """An assumption that the text makes for one case, and that is still in force in what may be the next."""
    is_local = site.unit.is_statement and directive not in site.unit.stated
    start = next((each for each in passage.mentions if each.event > directive.event), None)
    if not is_local:  # then it is one that the text prints as a condition
        conditions = (
            each
            for each in passage.mentions
            if each.in_statement == mention.in_statement and each.offset < mention.offset
        )
        printed = [it for it in conditions if it.relations and mentions(it.items) & shared and _is_in(it, site)]
        start = next(
            (
                each
                for each in printed[::-1]
                if re.search(r"\b(if|when|whenever|suppose|assume|case|for)\b", each.before)
            ),
            None,
        )
    claims = [it for it in passage.mentions if start and start.offset <= it.offset < mention.offset and it.relations]
    first = next((each for each in claims if each.is_display or cue_of(each) == "concludes"), None)
    if first and (word := _OTHER_CASE.search(passage.words[first.offset : mention.offset] + mention.after[:60])):
        yield f"{spell(directive.items)} is still meant after '{word[0]}'; `% stepcheck: end` would end it"
    if (
        start
        and not first
        and re.search(r"\b(even (when|if|for)|possibly|in practice|typically|e\.g|say)\b[^.]{0,20}$", start.before)
    ):
        yield f"the text requires {spell(start.items)}, and does not merely allow it"


def _is_in(mention: Mention, site: Site) -> bool:
    try:
        printed = read_conditions(mention.items, site.setting).facts
    except Unread:
        return False
    return bool(printed) and follows([each.term for each in printed], [each.body for each in site.assumed])


def _of_sorts(site: Site, passage: Passage) -> Iterator[str]:
    """A symbol that is read as a number, and that the words call something else."""
    context = site.setting.context
    own = {it for it in symbols_in(site.relation.link.items) if context.is_number(it)}
    randoms = {it for it in own if has(context.declared.randoms, it)}  # that is how an event or a σ-field is declared
    own -= {it for it in randoms if context.clues.is_event(it) or FIELD.fullmatch(it.stem)}
    is_averaged = any(part.op in OUTCOME_BINDERS for part in subterms(site.goal))
    for mention in (each for each in passage.mentions if not each.is_display and len(each.items) < 12):
        traits = {it for it in clues_from_prose(mention.before, mention.items, mention.after) if it[0] in _KINDS}
        around = f"{mention.before[-30:]}¤{mention.after[:60]}"
        if is_averaged and _ESTIMATED.match(mention.after):
            traits |= {("random", it.stem) for it in symbols_in(mention.items[:1])}
        for symbol in sorted(own, key=lambda it: it.key):
            for trait in (
                trait
                for trait, name in traits
                if name in (symbol.stem, symbol.family) and symbol.key in mentions(mention.items)
            ):
                is_settled = has(context.declared.randoms | context.declared.constants, symbol) or not is_averaged
                is_weak = has(context.declared.stated, symbol) and not re.search(
                    "complex|matri|operator|quaternion", around
                )
                if not (is_settled if trait == "random" else is_weak):
                    yield f"{symbol.key} is a fixed real number, though the text has it be {_KINDS[trait]}"
