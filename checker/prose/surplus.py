"""What a statement supposes in words, set against its directives. Each finding keeps a step from being proved."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from checker.proof.facts import Fact
from checker.proof.identity import difference
from checker.prose.passages import Mention, Passage
from checker.prose.printed import plain_setting, values_in
from checker.prose.roles import cue_of
from checker.prose.sentences import sentences_of
from checker.prose.statements import heads_in
from checker.prose.wordings import Worded, worded_in
from checker.readers.latex.chains.asides import is_range
from checker.readers.latex.directives.properties import LAWS
from checker.readers.latex.directives.verbs import items_of
from checker.readers.latex.formula.context import has
from checker.readers.latex.formula.forms import mentions, symbols_in
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import REMARK, Unread, spell, split_at
from checker.readers.latex.terms.conditions import read_conditions
from checker.readers.latex.terms.quantifiers import split_quantifiers
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.translate.prose import Demand, Site
from checker.terms import (
    Term,
    substitute,
    subterms,
)
from checker.terms.structures import is_vector

_LISTED = r"(?:\s*(?:,|,?\s*and)\s*¤)*"
_CALLED = re.compile(
    rf"{_LISTED}\s*(be|is|are|on the) (an? )?(\w+ )?(?P<kind>real(?: number| line|(?=[.,]))|random variable)s?\b"
)
_CALLED_BEFORE = re.compile(r"\b(?P<kind>real( number)?|random variable)s? (¤(,| and) )*$")
_SAYS_MORE = re.compile(r"®|\b(small|large[rs]?t?|smaller|enough|suitabl\w+|above|before|assumptions?|order\w*)\b")
_DESCRIBES = re.compile(r"\b(that(?! [¤§])|which|whose|their|it is|they are|summing|and the)\b")
_OPPOSITES = {"convex": "concave", "concave": "convex", "increasing": "decreasing", "decreasing": "increasing"}
_ON = re.compile(r"\b(convex|concave|lipschitz|smooth|\w*creasing)( continuous)?( function)? on (the interval )?$")
_ON_HALF_LINE = re.compile(r"\s*(be|is) [a-z -]+ on the (?P<sign>positive|non-?negative) (reals?|axis|half|numbers)")
_SEQUENCE = re.compile(r"(\(|\\\{)(?P<head>\\?\w+?)_\{?\w\}?(\)|\\\})_\{\w ?(\\ge|=) ?(?P<low>\d)\}(\^.*)?")
_WHOLE = re.compile(r"\b(integers?|integral|natural|whole|number of|even|odd|count\w*|index|indices)\b")
_COUNTERS = (*"dijklmnpqrstHKLMNT", "\\ell")
_COUNTING = ("call", "Sum", "Product", "factorial", "binomial")
_IN_THE_LIMIT = re.compile(
    r"\b(large|small|enough|sufficiently|eventually|tends?|grows?|asymptotic\w*|near|close|exists?)\b"
)
_ABSOLUTE = re.compile(r"\b(absolute|universal|numerical)( positive)? constants? (¤\s*(,|and)\s*)*$")
_ABSOLUTE_AFTER = re.compile(rf"{_LISTED}\s*(be|is|are) (an? |some )?(positive )?(absolute|universal|numerical)\b")
_FREE_OF = re.compile(
    r"\b(independent(ly)? of|not depend(ing)? on|uniform(ly)? (in|over)( all)?) (¤\s*(,|and|or)\s*)*$"
)
_ONLY_ON = re.compile(r"\bdepend\w* (only on|on (?=¤[¤, and]* (only|alone)))\s*(?P<list>¤(\s*(,|,? and)\s*¤)*)")
_WEAKER = r"(?<!quasi-)(?<!quasi)(?<!log-)(?<!locally )(?<!locally ¤-)"
_NAMES = {
    "convex": "convex|linear|affine", "concave": "concav|linear|affine", "lipschitz": "lipschitz|contract|expansive",
    "smooth": "smooth|lipschitz", "increasing": "creasing|monoton", "decreasing": "creasing|monoton",
}  # fmt: skip
_LESS_INDEPENDENT = re.compile(
    r"\b((un)?correlated|dependent|exchangeable|(pairwise|conditionally)[ -]independent|two of [a-z ]+ independent)\b"
)
_OTHER_SETTING = re.compile(
    r"\b(complex(-valued)? (plane|matri\w+|vectors?|entries)|hermitian|unitary"
    r"|(a|any|every|commutative) (ring|group|algebra)|banach|normed|degrees|integer division)\b"
)
_ANY_NORM = re.compile(r"\b(any|every|arbitrary|general) norm\b")


def surplus(site: Site, passage: Passage, everything: str) -> Iterator[str]:
    """For a claim in a statement. `everything` is the words of the whole paper."""
    words = passage.words[: passage.statement_end]
    stated = [each for each in passage.mentions if each.in_statement and not each.is_note]
    supposed = [each for each in stated if each.relations and cue_of(each) not in ("", "concludes")]
    sentences = (each for each in sentences_of(passage) if each.mentions[0].in_statement)
    worded = [it for each in sentences for it in worded_in(each, passage)]
    if not _SAYS_MORE.search(words) and not _DESCRIBES.search(re.split(r"\bthen\b", words)[0]):
        yield from _of_unnamed(site, stated, supposed, everything)
    yield from _of_properties(site, worded, stated, supposed, words)
    yield from _of_constants(site, stated, words)
    yield from _of_limits(site, passage)
    yield from _of_sorts(site, stated, words, everything)


def _of_sorts(site: Site, stated: Sequence[Mention], words: str, everything: str) -> Iterator[str]:
    """A declaration that the words contradict."""
    declared, own = site.setting.context.declared, mentions(site.relation.link.items)
    for mention in stated:
        called = _CALLED.match(mention.after) or _CALLED_BEFORE.search(mention.before)
        for name in (
            filter(None, map(lone_symbol, split_at(mention.items, ",", "\\in", *known.COMPARISONS))) if called else ()
        ):
            assert called
            is_real = called["kind"].startswith("real")
            if name.key in own and has(declared.integers if is_real else declared.constants, name):
                yield f"{name.key} is {'an integer' if is_real else 'constant'}, though it is called a {called['kind']}"
    yield from _of_integers(site, stated, everything)
    if word := _OTHER_SETTING.search(words):
        is_angle = any(each.op in ("sin", "cos", "tan") for each in subterms(site.goal))
        if is_angle or word[0] != "degrees":
            yield f"all is real, Euclidean and in radians, though the text has '{word[0]}'"
    if declared.is_euclidean and (word := _ANY_NORM.search(words)):
        yield f"the norm is Euclidean, though the text has '{word[0]}'"
    is_independent = any(each.verb == "independent" for each in site.relation.directives)
    if is_independent and (weaker := _weaker_than_independent(site, words)):
        yield f"the random variables are mutually independent, though the text has '{weaker}'"
    bases = (each.text for each in site.relation.directives if each.verb == "log" and "e" not in each.text)
    if re.search(r"natural log|log\w* (is|are) natural", words) and "\\ln" not in spell(
        [item for each in stated for item in each.items]
    ):
        yield from (f"\\log is to base {each}, though the text has the natural logarithm" for each in bases)


def _of_integers(site: Site, stated: Sequence[Mention], everything: str) -> Iterator[str]:
    """A directive makes an integer of what has only a range, and is neither named nor used as one."""
    ranges = [each.items for each in stated if each.relations and is_range(each.items) and not each.is_display]
    printed = " ".join(spell(each.items) for each in stated)
    if _WHOLE.search(everything) or re.search(r"\\math(bb|bf)\{[NZ]\}|\\dots|\\in\\\{", printed):
        return
    counted = {name for each in subterms(site.goal) if each.op in _COUNTING for name in each.variables}
    indices = {key for each in stated for own in symbols_in(each.items) for key in mentions(own.index)}
    for value in sorted(site.goal.variables - counted, key=str):
        key = site.setting.lexicon.spellings.get(value, "")
        own = (
            [spell(each) for each in ranges if key in mentions(each)]
            if value.op == "int" and key not in indices
            else []
        )
        if any(re.search(r"\\in[\[(].*,", each) or key not in _COUNTERS for each in own):
            yield f"{key} is an integer, though the text only gives it a range"


def _weaker_than_independent(site: Site, words: str) -> str | None:
    """The word for it, if the statement has no plain independence as well."""
    found = _LESS_INDEPENDENT.search(words)
    if not found or re.search(r"independent|i\.?i\.?d", _LESS_INDEPENDENT.sub("", words)):
        return None
    lists = (each.items for each in site.relation.directives if each.verb == "independent")
    is_pairs = all(len(split_at(each, ",")) == 2 and "\\dots" not in spell(each) for each in lists)
    return None if is_pairs and re.match("pairwise|two", found[0]) else found[0]


def _of_unnamed(site: Site, stated: Sequence[Mention], supposed: Sequence[Mention], everything: str) -> Iterator[str]:
    """The statement says what a function is, and a directive gives it a property that the paper never names."""
    described = {it for each in stated if re.match(r"\s*(be|is) ", each.after) for it in heads_in(each.items[:1])}
    described -= {it for each in supposed if "\\to" not in spell(each.items) for it in heads_in(each.items)}
    for text in dict.fromkeys(each.text for each in site.relation.directives if each.verb == "assume"):
        verb, head, _ = _property(text) or ("", "", "")
        is_described = head in described & heads_in(site.relation.link.items) and verb in _NAMES
        if is_described and not re.search(f"{_WEAKER}({_NAMES[verb]})", everything):
            yield f"`{text}` is meant, though the paper does not say so of {head}"


def _property(text: str) -> tuple[str, str, str] | None:
    """The verb, the subject and the constant, if this is the directive of a named property."""
    verb, _, rest = text.partition(" ")
    try:
        subject, *constants = split_at(split_quantifiers(items_of(rest))[0], ",")
    except Unread:
        return None
    own = next(symbols_in(subject), None)
    return (verb, own.head, "".join(map(spell, constants))) if verb in LAWS and own else None


def _of_properties(
    site: Site, worded: Sequence[Worded], stated: Sequence[Mention], supposed: Sequence[Mention], words: str
) -> Iterator[str]:
    """A directive names a property, and the statement gives its subject another."""
    said = list(filter(None, (_property(each.directive) for each in worded)))
    named = {each.text: _property(each.text) for each in site.relation.directives if each.verb == "assume"}
    heads = heads_in(site.relation.link.items)
    for text, (verb, head, constant) in ((text, it) for text, it in named.items() if it and it[1] in heads):
        own = [value for name, subject, value in said if (name, subject) == (verb, head)]
        about = [each for each in supposed if head in heads_in(each.items[:1])]
        if own and not (verb.endswith("creasing") and "monoton" in words and "creasing" not in words):
            # the prover is not asked about constants, so any difference counts
            differs = bool(constant) and not any(_is_equal(constant, each, site) for each in own)
            differs &= any(own) or "strong" not in words
        elif verb == "probabilities":
            is_summed = any(re.search(r"\\sum|\+|\\Delta", spell(each.items)) for each in supposed)
            is_listed = any(head in heads_in(it.items) and "\\dots" in spell(it.items) for it in stated)
            differs = (
                (bool(about) or is_listed)
                and not is_summed
                and not re.search(r"probabilit|distribution|simplex|sum", words)
            )
        else:
            is_opposite = any((name, subject) == (_OPPOSITES.get(verb), head) for name, subject, _ in said)
            is_opposite |= any(head in heads_in(each.items) and _is_called_opposite(each, verb) for each in stated)
            is_defined = any(it.link.relation.text in ("=", ":=") for each in about for it in each.relations)
            is_opposite |= verb == "lipschitz" and any((name, it) == ("smooth", head) for name, it, _ in said)
            is_either = verb.endswith("creasing") and "monoton" in words
            differs = is_opposite or ((is_defined or is_either) and verb not in words and verb in _OPPOSITES)
        if differs:
            yield f"`{text}` is meant, though the statement says otherwise of {head}"


def _is_called_opposite(mention: Mention, verb: str) -> bool:
    return verb in _OPPOSITES and bool(re.match(rf"\s*(be|is) (an? )?(strictly )?{_OPPOSITES[verb]}\b", mention.after))


def _is_equal(one: str, other: str, site: Site) -> bool:
    try:
        terms = [plain_setting(site).read(items_of(each)).term for each in (one, other) if each]
    except Unread:  # it may hold a macro
        return True
    return len(terms) == 2 and difference(*terms) == 0


def outside_domains(site: Site, passage: Passage) -> Iterator[Demand]:
    """A named property holds everywhere, and the words give it an interval, in which each argument must then lie."""
    if not any(each.verb == "assume" and _property(each.text) for each in site.relation.directives):
        return
    spellings, setting = site.setting.lexicon.spellings, plain_setting(site)
    for subject, interval in _intervals([each for each in passage.mentions if each.in_statement]):
        calls = (each for each in subterms(site.goal) if each.op == "call" and len(each.args) == 1)
        arguments = (each.args[0] for each in calls if subject in ("", _head(spellings.get(each.name, ""))))
        with suppress(Unread):
            letter = items_of("\\upsilon")
            inside, point = setting.binding(next(symbols_in(letter)), letter, "real", "all")
            within = read_conditions(items_of(f"\\upsilon \\in {interval}"), inside).facts
            for argument in dict.fromkeys(arguments) if interval[:1] in ("(", "[") else ():
                if argument.variables <= site.goal.variables and not is_vector(argument):
                    objection = f"the property is only given on {interval}, and an argument may lie outside"
                    for claim, bound in product(site.claims, within):
                        inner = Fact(substitute(bound.term, {point.term: argument}), claim.bound, claim.guards)
                        yield Demand(
                            f"the arguments in {spell(site.relation.link.items)}", objection, site.assumed, inner
                        )


def _head(spelling: str) -> str:
    return spelling.partition("_")[0]


def _intervals(stated: Sequence[Mention]) -> Iterator[tuple[str, str]]:
    r"""Each with its function, if that is plain: "convex on [0, 1]", "on the positive reals", `f : [0, 1] \to ...`."""
    for mention in stated:
        if _ON.search(mention.before):
            yield "", spell(mention.items)
        if word := _ON_HALF_LINE.match(mention.after):
            yield spell(mention.items), "(0,\\infty)" if word["sign"] == "positive" else "[0,\\infty)"
        parts = split_at(mention.items, ":", "\\colon", "\\to")
        if len(parts) == 3 and lone_symbol(parts[0]):
            yield spell(parts[0]), spell(parts[1])
        if first := _SEQUENCE.fullmatch(spell(mention.items)):
            yield first["head"], f"[{first['low']},\\infty)"


def _of_constants(site: Site, stated: Sequence[Mention], words: str) -> Iterator[str]:
    """A constant or a threshold may depend on more than the words allow."""
    regime, declared = site.setting.regime, site.setting.context.declared
    depends = set(regime.fixed if regime else ())
    depends |= {name for _, term in declared.unknowns for name in term.variables}
    allowed = {
        value
        for found in _ONLY_ON.finditer(words)
        for each in stated
        if found.start("list") <= each.offset < found.end()
        for value in values_in(each.items, site)
    }
    barred = depends - allowed if allowed else set()
    for mention in stated:
        if _ABSOLUTE.search(mention.before) or _ABSOLUTE_AFTER.match(mention.after):
            values = (each for each in values_in(mention.items, site) if each.args)
            barred |= {name for each in values for name in each.variables}
            barred |= {it for it in values_in(mention.items, site) if _is_renamed(it, mention, site)}
        elif _FREE_OF.search(mention.before) and not allowed and len(declared.unknowns) <= 1:
            barred |= depends.intersection(values_in(mention.items, site))
    if names := sorted(site.setting.lexicon.spellings.get(each, str(each)) for each in barred):
        yield f"the constant may depend on {', '.join(names)}, though the text says that it does not"


def _is_renamed(value: Term, mention: Mention, site: Site) -> bool:
    """Whether a `let` makes the symbol stand for another."""
    definition = site.setting.context.declared.definition
    return value in value.variables and any(definition(key) for key in mentions(mention.items[:1]))


def _of_limits(site: Site, passage: Passage) -> Iterator[str]:
    """`large`, `small` and `exists` make a statement say less, so its words or its formulas must do so too."""
    words, own = passage.words[: passage.statement_end], mentions(site.relation.link.items)
    printed = " ".join(spell(each.items) for each in passage.mentions if each.in_statement)
    for directive in site.relation.directives:
        names = mentions(split_at(directive.items, REMARK)[0]) & own
        if directive.verb in ("large", "small") and names:
            has_order = re.search(r"\\to|\\gg|\\ll|(\b[Oo]\}?|\\Omega|\\omega|\\Theta)\(", printed)
            if not has_order and not _IN_THE_LIMIT.search(words):
                yield f"the statement is only about {directive.verb} {directive.text}, though it does not say so"
        for other in passage.mentions if directive.verb == "exists" else ():
            is_any = re.search(r"\b(all|any|every|each)( (positive|constants?|real|numbers?))* $", other.before)
            if other.in_statement and is_any and (shared := mentions(other.items[:1]) & names):
                yield f"the statement is about one {min(shared)}, though it speaks of any"
