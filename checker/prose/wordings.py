"""What a sentence says of its symbols in words, as the directives that would say the same."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from checker.prose.passages import Mention, Passage
from checker.prose.sentences import Sentence, pattern
from checker.readers.latex.directives.verbs import items_of
from checker.readers.latex.formula.forms import has_relation, mentions, symbols_in
from checker.readers.latex.formula.symbols import is_letter, lone_symbol, read_symbol
from checker.readers.latex.layout.items import FENCE, ROUND, Items, spell, split_at, text_at
from checker.readers.latex.terms.sets import named_set
from checker.readers.latex.tex import vocabulary as known

# A "member" is a number, or each of a list with dots. A "family" is such a list as a whole.
Subject = Literal["member", "matrix", "function", "family", "sequence"]
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_VALUE = rf"(¤(?!-)|(?:{'|'.join(_NUMBERS)}|\d+)\b)"
_NO_SET = r"(?! (?:sets?|subsets?|combinations?|hulls?|body|cones?|domains?|programs?|poly\w+|optimi\w+|conjugates?)\b)"
_AT_MOST = r"(?:(?:is|are) )?(?:at most|bounded (?:above )?by|no (?:more|larger|greater) than|does not exceed)"
_NO_LAW = r"(?! (?:random|distrib|about|around|function|set|group|interval))"
_ORTHOGONAL = r"orthogonal(?! (?:to|project|comple|vector|bas|column|row))"
_WITH = r"(?: \w+){0,2} with (?:\w+ )?(?:constant|parameter|modulus|factor) (¤)"
_LAW = r"(?:[ -](?:distributed|distribution|law|random|variables?)){0,2},? (?:with|of) (?:common )?"
_MASSES = r"(?:(?:probability )?(?:mass functions?|distributions?)|pmfs?)"
# In a directive, <S> is the subject, <1> and <2> are the phrase's values, and <sum> and <count> are of a family.
_WORDINGS: Sequence[tuple[str, Subject, str]] = (
    (r"positive(?![ -](?:semi|defin|part|probability(?! [a-z]+s\b)))", "member", "assume <S> > 0"),
    (r"non-?negative(?! defin)|natural numbers?", "member", r"assume <S> \ge 0"),
    (r"negative(?![ -](?:semi|defin|part|log|grad))", "member", "assume <S> < 0"),
    (r"non-?positive", "member", r"assume <S> \le 0"),
    (r"non-?zero", "member", r"assume <S> \ne 0"),
    (rf"strictly between {_VALUE} and {_VALUE}", "member", r"assume <S> \in (<1>, <2>)"),
    (rf"(?<!strictly )between {_VALUE} and {_VALUE}", "member", r"assume <S> \in [<1>, <2>]"),
    (r"(?:in|within|to) (?:the (?:\w+ )?(?:interval|range) )?(¤)", "member", r"assume <S> \in <interval>"),
    (r"in the (?:closed )?unit interval", "member", r"assume <S> \in [0, 1]"),
    (r"(?:a|the) (?:\w+ )?probability(?= ?[,.]|$| and| of| that)", "member", r"assume <S> \in [0, 1]"),
    (rf"(?:at most|no (?:more|larger|greater) than|bounded (?:from )?above by"
     rf"|(?:(?<=not )|(?<=no ¤ ))exceeds?) {_VALUE}",
     "member",
     r"assume <S> \le <1>"),
    (rf"(?:at least|no (?:less|smaller) than|bounded (?:from )?below by) {_VALUE}", "member", r"assume <S> \ge <1>"),
    (rf"(?<!no )(?:less|smaller) than {_VALUE}", "member", "assume <S> < <1>"),
    (rf"(?<!no )(?:greater|larger|bigger) than {_VALUE}", "member", "assume <S> > <1>"),
    (rf"bounded (?:in (?:absolute value|magnitude) )?by {_VALUE}", "member", r"assume |<S>| \le <1>"),
    (rf"(?:norms?|lengths?) {_AT_MOST} {_VALUE}", "member", r"assume \|<S>\| \le <1>"),
    (r"unit[ -](?:vectors?|norm|length)", "member", r"assume \|<S>\| = 1"),
    (r"(?:average|(?:sample|empirical|arithmetic) mean|mean) of (?:[a-z-]+ ){0,4}(¤)", "member",
     r"assume <S> = \frac{1}{<count>} <sum>"),
    (r"sum of (?:(?!square)[a-z-]+ ){0,4}(¤)", "member", "assume <S> = <sum>"),
    (rf"(?:(?<=sum )|(?<=sums )|(?<=add )|(?<=summing ))(?:up )?to {_VALUE}", "family", "assume <sum> = <1>"),
    (r"probability (?:vectors?|distributions?|mass functions?|weights)|(?:probability )?simplex", "family",
     "probabilities <member> for <range>"),
    (r"positive (?:entries|coordinates|components|masses|probability vectors?)|full support", "family",
     "assume <member> > 0 for <range>"),
    (r"independent(?! of)|i\.?i\.?d\b\.?", "family", "independent <S>"),
    (r"identically distributed|i\.?i\.?d\b\.?", "family", r"assume <member> \sim \mathrm{Law}(<first>) for <range>"),
    (r"independent of (?:the (?:¤-)?[a-z-]+ )?(¤)", "member", "independent <S>, <1>"),
    (r"martingale differences?(?: sequence)? (?:[a-z.]+ ){1,5}(¤)", "sequence",
     r"assume \mathbb{E}[<S> \mid <earlier>] = 0 for <index>"),
    (r"(?:martingale differences?(?: sequence)?|martingale|adapted) (?:[a-z.]+ ){1,5}(¤)", "sequence",
     r"assume \sigma(<S>) \subseteq <now> for <index>"),
    (r"martingale (?!diff)(?:[a-z.]+ ){1,5}(¤)", "sequence",
     r"assume \mathbb{E}[<S> \mid <earlier>] = <before> for <index>"),
    (r"supermartingale (?:[a-z.]+ ){1,5}(¤)", "sequence",
     r"assume \mathbb{E}[<S> \mid <earlier>] \le <before> for <index>"),
    (r"submartingale (?:[a-z.]+ ){1,5}(¤)", "sequence",
     r"assume \mathbb{E}[<S> \mid <earlier>] \ge <before> for <index>"),
    (r"filtration", "sequence", r"assume \sigma(<before>) \subseteq <S> for <index>"),
    (r"minimi[sz]e[sr]?(?: of)? (?:[a-z -]{0,30} )?(¤) (?:over|on|in) (¤)", "member",
     r"assume <S> \in \arg\min_{<s> \in <2>} <head>(<s>)"),
    (r"maximi[sz]e[sr]?(?: of)? (?:[a-z -]{0,30} )?(¤) (?:over|on|in) (¤)", "member",
     r"assume <S> \in \arg\max_{<s> \in <2>} <head>(<s>)"),
    (rf"{_MASSES} (?:on|over) (?:[a-z-]+ ){{0,4}}(¤)", "function", r"assume \sum_{<s> \in <1>} <S>(<s>) = 1"),
    (rf"{_MASSES} (?:on|over) (?:[a-z-]+ ){{0,4}}(¤)", "function", r"assume <S>(<s>) \ge 0 for <s> \in <1>"),
    (rf"positive {_MASSES} (?:on|over) (?:[a-z-]+ ){{0,4}}(¤)", "function", r"assume <S>(<s>) > 0 for <s> \in <1>"),
    (r"(?:functions|maps|losses)(?: (?:from|on) (?:[a-z]+ ){0,2}¤)? (?:into|to|(?:with|taking) values in) (¤)",
     "member",
     r"assume <r>(<s>) \in <interval> for <r> \in <S> for <s>"),
    (rf"(?:functions|maps|losses)(?: on ¤)?,? (?:that are |each )?(?:uniformly )?bounded by {_VALUE}", "member",
     r"assume |<r>(<s>)| \le <1> for <r> \in <S> for <s>"),
    (r"(?:positive|non-?zero) probability(?! vector| mass| distr)", "member", r"assume \Pr[<S>] > 0"),
    (r"(?:functions?|maps?)(?: (?:from|on) (?:[a-z-]+ ){0,3}(?:¤))? (?:into|to) (¤)", "function",
     r"assume <S>(<s>) \in <interval> for <s>"),
    (r"non-?empty", "member", r"assume <S> \ne \emptyset"),
    (r"finite(?=[ ,]+(?:[a-z-]+ ){0,2}(?:sub)?(?:sets?|class|famil|collection)| ?[,.]| and)", "member",
     r"assume |<S>| < \infty"),
    (r"subset of (¤)", "member", r"assume <S> \subseteq <1>"),
    (r"(?:of (?:size|cardinality)|with|has) (¤)(?= elements)|of cardinality (¤)", "member", "assume |<S>| = <1>"),
    (r"bounded(?: [a-z-]+){0,3} on (?:[a-z-]+ ){0,4}(¤)", "function", r"assume \sup_{<s> \in <1>} |<S>(<s>)| < \infty"),
    (r"(¤)-measurable|measurable (?:with respect to|w\.r\.t\.?) (?:the (?:¤-)?[a-z-]+ )?(¤)", "member",
     r"assume \sigma(<S>) \subseteq <1>"),
    (r"rademacher(?! complex| averag)|(?:uniform(?:ly)? )?random signs?", "member", r"assume <S> \sim \mathrm{Rad}"),
    (rf"bernoulli{_LAW}(?:parameter|mean|(?:success )?probability) (¤)", "member",
     r"assume <S> \sim \mathrm{Ber}(<1>)"),
    (rf"poisson{_LAW}(?:parameter|mean|rate|intensity) {_VALUE}", "member", r"assume <S> \sim \mathrm{Poi}(<1>)"),
    (rf"exponential(?:ly)?{_LAW}(?:parameter|rate) {_VALUE}", "member", r"assume <S> \sim \mathrm{Exp}(<1>)"),
    (rf"exponential(?:ly)?{_LAW}mean {_VALUE}", "member", r"assume <S> \sim \mathrm{Exp}(\frac{1}{<1>})"),
    (r"standard exponential", "member", r"assume <S> \sim \mathrm{Exp}(1)"),
    (r"fair (?:coin|bit)", "member", r"assume <S> \sim \mathrm{Ber}(\frac{1}{2})"),
    (r"uniform(?:ly)?(?: [a-z]+){0,3} (?:on|over|in|from) the unit interval", "member",
     r"assume <S> \sim \mathrm{Unif}[0, 1]"),
    (rf"(?:normal|gaussian)(?:ly)?{_LAW}mean {_VALUE} and standard deviation {_VALUE}", "member",
     r"assume <S> \sim \mathcal{N}(<1>, (<2>)^2)"),
    (rf"geometric(?:ally)?{_LAW}(?:parameter|success probability) (¤)", "member", r"assume <S> \sim \mathrm{Geo}(<1>)"),
    (rf"binomial(?:ly)?{_LAW}(?:parameters )?(¤)(?: trials)? and (?:[a-z]+ ){{0,2}}(¤)", "member",
     r"assume <S> \sim \mathrm{Bin}(<1>, <2>)"),
    (r"uniform(?:ly)?(?: [a-z]+){0,3} (?:on|over|in|from) (?:the interval )?(¤)", "member",
     r"assume <S> \sim \mathrm{Unif}<1>"),
    (r"standard (?:normal|gaussian)(?! (?:random )?vector)", "member", r"assume <S> \sim \mathcal{N}(0, 1)"),
    (rf"(?:normal|gaussian)(?:ly)?{_LAW}mean {_VALUE} and variance {_VALUE}", "member",
     r"assume <S> \sim \mathcal{N}(<1>, <2>)"),
    (rf"(?:cente?red|mean[ -]zero|zero[ -]mean) (?:normal|gaussian){_LAW}variance {_VALUE}", "member",
     r"assume <S> \sim \mathcal{N}(0, <1>)"),
    (r"mean[ -]zero|zero[ -]mean|cent(?:e?red)", "member", r"assume \mathbb{E}[<S>] = 0"),
    (r"(?:mean|expectation|expected value) (?:is |equals |equal to )?(¤)", "member", r"assume \mathbb{E}[<S>] = <1>"),
    (rf"second moment {_AT_MOST} {_VALUE}", "member", r"assume \mathbb{E}[{<S>}^2] \le <1>"),
    (rf"second moment (?:is |equals |equal to )?{_VALUE}", "member", r"assume \mathbb{E}[{<S>}^2] = <1>"),
    (rf"(?:mean|expectation|expected value) {_AT_MOST} {_VALUE}", "member", r"assume \mathbb{E}[<S>] \le <1>"),
    (rf"(?:absolute value|magnitude|modulus) {_AT_MOST} {_VALUE}", "member", r"assume |<S>| \le <1>"),
    (rf"gradients? (?:\w+ ){{0,3}}{_AT_MOST} {_VALUE}", "function",
     r"assume \|\nabla <S>(<s>)\| \le <1> for <s> \in \mathbb{R}^d"),
    (r"(?:values|takes values) (?:in|within) (?:the interval )?(¤)", "function",
     r"assume <S>(<s>) \in <interval> for <s>"),
    (r"(?:signs|bits)\b", "member", r"assume |<S>| \le 1"),
    (rf"at most {_VALUE} in (?:absolute value|magnitude|modulus)", "member", r"assume |<S>| \le <1>"),
    (rf"at most {_VALUE} in norm", "member", r"assume \|<S>\| \le <1>"),
    (r"(?:their|the) (?:sample |empirical |arithmetic )?(?:average|mean)(?= ?[,.]|$| and)", "member",
     r"assume <S> = \frac{1}{<count>} <sum>"),
    (r"their (?:sum|total)(?= ?[,.]|$| and)", "member", "assume <S> = <sum>"),
    (r"orthogonal(?! to| matri| proj)|perpendicular(?! to)|orthonormal",
     "family", r"assume \langle <pair> \rangle = 0"),
    (r"orthonormal", "member", r"assume \|<S>\| = 1"),
    (r"uncorrelated", "family", r"assume \operatorname{Cov}(<pair>) = 0"),
    (r"fixed point (¤)", "function", "assume <S>(<1>) = <1>"),
    (r"fixed point of (¤)", "member", "assume <head>(<S>) = <S>"),
    (rf"(¤)-(?:contraction|lipschitz)|contraction{_WITH}", "function",
     r"assume \|<S>(<s>) - <S>(<r>)\| \le (<1>) \cdot \|<s> - <r>\| for <s>, <r> \in \mathbb{R}^d"),
    (rf"(¤)-contraction|contraction{_WITH}", "function", "lipschitz <S>, <1>"),
    (r"non-?expansive", "function", r"assume \|<S>(<s>) - <S>(<r>)\| \le \|<s> - <r>\| for <s>, <r> \in \mathbb{R}^d"),
    (r"unit variance", "member", r"assume \operatorname{Var}(<S>) = 1"),
    (r"(?:orthogonal|perpendicular) to (¤)", "member", r"assume \langle <S>, <1> \rangle = 0"),
    (rf"variance (?:is |equals |equal to )?{_VALUE}", "member", r"assume \operatorname{Var}(<S>) = <1>"),
    (rf"variance {_AT_MOST} {_VALUE}", "member", r"assume \operatorname{Var}(<S>) \le <1>"),
    (r"(¤)-sub-?gaussian|sub-?gaussian(?: \w+){0,2} with (?:\w+ )?(?:proxy|parameter|factor) (¤)", "member",
     r"assume \mathbb{E}[\mathrm{e}^{<s> \cdot <centred>}] \le \mathrm{e}^{\frac{<s>^2 \cdot <square>}{2}} for <s>"),
    (rf"(¤)-strongly[ -]convex|strongly convex{_WITH}", "function", "convex <S>, <1>"),
    (rf"(¤)-strongly[ -]concave|strongly concave{_WITH}", "function", "concave <S>, <1>"),
    (rf"(?<!quasi-)(?<!log-)convex(?:ity of)?{_NO_SET}", "function", "convex <S>"),
    (rf"(?<!quasi-)(?<!log-)concav(?:e|ity of){_NO_SET}", "function", "concave <S>"),
    (rf"(¤)-smooth|smooth{_WITH}|(¤)-lipschitz(?: continuous)? (?:gradient|derivative)|gradient is (¤)-lipschitz",
     "function", "smooth <S>, <1>"),
    (rf"(?<!gradient is )(?:(¤)-lipschitz(?!(?: continuous)? (?:gradient|derivative))|lipschitz{_WITH})",
     "function", "lipschitz <S>, <1>"),
    (r"increasing|non-?decreasing", "function", "increasing <S>"),
    (r"decreasing|non-?increasing", "function", "decreasing <S>"),
    (r"(?:pseudo-?)?metric(?! entropy)|distance(?: function)?(?! between| from| of| to)", "function", "metric <S>"),
    (r"projection(?! of)", "function", "projection <S>"),
    (r"minimi[sz]er(?: over ¤)? of (?:[a-z, -]|¤-){0,70}(¤)", "member", r"assume <head>(<S>) \le <head>(<s>) for <s>"),
    (r"(?:global )?minimi[sz]er(?: over ¤)? of (?:[a-z, -]|¤-){0,70}(¤)", "member", r"assume \nabla <head>(<S>) = 0"),
    (rf"symmetric{_NO_LAW}|diagonal(?! (?:entr|element))|orthogonal project(?:ion|or)", "matrix",
     r"assume <S>^\top = <S>"),
    (r"idempotent|orthogonal project(?:ion|or)|projection matri(?:x|ces)", "matrix", "assume <S>^2 = <S>"),
    (r"positive[ -]semi-?definite|non-?negative[ -]definite|psd", "matrix", r"assume <S> \succeq 0"),
    (r"positive[ -]definite|spd", "matrix", r"assume <S> \succ 0"),
    (r"negative[ -]semi-?definite", "matrix", r"assume <S> \preceq 0"),
    (r"negative[ -]definite", "matrix", r"assume <S> \prec 0"),
    (r"(?:skew|anti)-?symmetric", "matrix", r"assume <S>^\top = -<S>"),
    (r"invertible|non-?singular", "matrix", r"assume \det(<S>) \ne 0"),
    (rf"{_ORTHOGONAL}|orthonormal columns", "matrix", r"assume <S>^\top <S> = I"),
    (rf"{_ORTHOGONAL}|orthonormal rows", "matrix", r"assume <S> <S>^\top = I"),
    (r"full column rank|(?:linearly )?independent columns", "matrix", r"assume <S>^\top <S> \succ 0"),
    (r"full row rank", "matrix", r"assume <S> <S>^\top \succ 0"),
    (rf"rank {_VALUE}", "matrix", r"assume \operatorname{rank}(<S>) = <1>"),
)  # fmt: skip
_COMPILED = [(pattern(rf"(?<![\w-])(?:{words})"), subject, directive) for words, subject, directive in _WORDINGS]
ANY_WORDING = pattern("|".join(words for words, _, _ in _WORDINGS))
_QUANTITY = re.compile(
    r"\b(norms?|lengths?|moment|variance|mean|expectation|value|magnitude|gradients?|sum) (is |are )?$"
)
_CENTRED = re.compile(r"mean[ -]zero|zero[ -]mean|cente?red")


@dataclass(frozen=True)
class Worded:
    directive: str
    subject: Mention
    is_attribute: bool  # as in "a convex function", which is supposed and never concluded


@dataclass(frozen=True)
class Family:
    r"""`a_1, \dots, a_n`."""

    member: str
    index: str
    low: str
    high: str


def worded_in(sentence: Sentence, passage: Passage) -> Iterator[Worded]:
    yield from _samples_in(sentence)
    for words, kind, template in _COMPILED if ANY_WORDING.search(sentence.words) else ():
        for phrase in words.finditer(sentence.words):
            if _QUANTITY.search(sentence.words[: phrase.start()]) and phrase[0].startswith(
                ("at ", "no ", "bounded", "less")
            ):
                continue  # the bound is on its norm or its mean, and not on itself
            values = [each for each in phrase.groups() if each]
            is_adjective = not values or phrase[0][1:2] == "-"
            subjects, is_attribute = sentence.subjects(phrase, may_precede=is_adjective)
            if kind == "matrix" and not any(_names(each.items, kind) for each in subjects if each.items):
                subjects, is_attribute = sentence.subjects(phrase, may_precede=False)
            subjects = [each for each in subjects if each.items and not each.is_display]
            names = [(each, name) for each in subjects for name in _names(each.items, kind)]
            if kind == "family" and len(names) > 1 and all(lone_symbol(name) for _, name in names):
                names = [(subjects[0], items_of(", ".join(spell(name) for _, name in names)))]
            is_of_gradient = "gradient" in sentence.words[max(phrase.start() - 30, 0) : phrase.start()]
            for subject, name in names:
                own = (
                    template.replace("lipschitz", "smooth") if is_of_gradient or name[0].text == "\\nabla" else template
                )
                name = name[1:] if own != template and name[0].text == "\\nabla" else name
                if directive := _filled(own, kind, name, values, sentence, passage):
                    yield Worded(directive, subject, is_attribute)


def _samples_in(sentence: Sentence) -> Iterator[Worded]:
    r"""What "iid" over a \sim adds to the law."""
    for mention in sentence.mentions:
        signs = [item for item in mention.items if item.text == "\\sim" and item.annotation]
        if signs and re.search(r"iid|ind", re.sub(r"\W", "", spell(signs[0].annotation))):
            yield Worded(f"independent {spell(split_at(mention.items, signs[0].text)[0])}", mention, is_attribute=True)


def values_of_function(mention: Mention) -> Iterator[Worded]:
    r"""`g : A \to [0, 1]` bounds g wherever it is used."""
    names, *rest = split_at(mention.items, ":", "\\colon")
    spaces = split_at(rest[0], "\\to") if len(rest) == 1 else []
    if len(spaces) == 2 and (
        (spaces[1][0:1] and spaces[1][0].text == FENCE) or "+" in spell(spaces[1]) or "\\ge" in spell(spaces[1])
    ):
        letters = [each for each in "uvwz" if each not in mentions(mention.items)]
        over = ", ".join(letters[: len(split_at(spaces[0], "\\times"))])
        space = " \\in \\mathbb{R}^d" if re.match(r"\\mathbb\{R\}\^", spell(spaces[0])) else ""
        ranges = [f" \\in {spell(spaces[0])}", space] if named_set(spaces[0]) else [space]
        for name in (spell(each) for each in split_at(names, ",") if lone_symbol(each)):
            law = f"assume {name}({over}) \\in {spell(spaces[1])} for {over}"
            yield from (Worded(law + each, mention, is_attribute=True) for each in ranges)


def _names(items: Items, kind: Subject) -> list[Items]:
    r"""Those in `x, y \in A`, `f : A \to B`, `f(x)` or `q = (q_1, \dots, q_n)`."""
    if kind == "sequence":
        return [items[0].inner if items[0].text == FENCE else items]
    left, *others = split_at(items, *known.RELATIONS, ":")
    listed: Items = others[0] if kind == "family" and len(others) == 1 and "\\dots" in spell(others[0]) else left
    is_wrapped = listed[:1] and listed[0].text == FENCE and "\\dots" in spell(listed[0].inner)
    listed = listed[0].inner if is_wrapped else listed
    if kind == "family" or "\\dots" in spell(listed):
        return [listed] if listed else []
    names = split_at(left, ",")
    if kind == "matrix":
        return [each for each in names if (own := lone_symbol(each)) and own.head_name[0].isupper()]
    if kind == "function":
        names = [each[:-1] if each[1:] and each[-1].is_fence(ROUND) else each for each in names]
    return [
        each
        for each in names
        if lone_symbol(each[text_at(each, 0) == "\\nabla" :]) or (kind == "member" and len(names) == 1 and not others)
    ]


def _filled(
    template: str, kind: Subject, name: Items, values: Sequence[str], sentence: Sentence, passage: Passage
) -> str | None:
    """None if the sentence does not give all that it needs."""
    formulas = [each.items for value in values for each in sentence.formulas(value)]
    taken = mentions([item for each in (name, *formulas) for item in each])
    own = family_of(name, taken) or (_summed(name, passage) if kind == "family" else None)
    family = own if kind == "family" else family_of(formulas[0], taken) if formulas else None
    if family is None and kind == "member" and not values:  # "their average"
        earlier = (
            it for it in passage.mentions[::-1] if it.event < sentence.mentions[-1].event + 1 and len(it.items) < 12
        )
        family = next(filter(None, (family_of(split_at(it.items, *known.RELATIONS)[0], taken) for it in earlier)), None)
    subject = own.member if own and kind != "family" else spell(name)
    parts = {"S": subject, **dict(zip("sr", (each for each in "suvwzrxy" if each not in taken), strict=False))}
    parts["centred"] = subject if _CENTRED.search(sentence.words) else f"({subject} - \\mathbb{{E}}[{subject}])"
    if kind == "family" and not own and len(members := split_at(name, ",")) > 1:
        parts |= {"sum": " + ".join(map(spell, members))} | ({"pair": spell(name)} if len(members) == 2 else {})
    for number, value in enumerate(values, 1):
        items = next((each.items for each in sentence.formulas(value)), None)
        items = left if items and read_symbol(left := split_at(items, *known.RELATIONS)[0], 0) else items
        if items is None:
            parts[str(number)] = value if value.isdigit() else str(_NUMBERS.index(value))
        elif items and not has_relation(items):
            parts[str(number)] = text = spell(items)
            parts["square"] = text if "^{2}" in text or "proxy" in sentence.words else f"({text})^2"
            if len(items) == 1 and items[0].word[:1] in ("(", "[") and len(split_at(items[0].inner, ",")) == 2:
                parts["interval"] = text
        if items and kind == "sequence":
            parts |= _in_time(name, items)
        if items and "head" not in parts and (heads := _names(items, "function")):
            parts["head"] = spell(heads[0])
    parts |= _in_time(name, ()) if kind == "sequence" else {}
    if family:
        parts["first"] = family.member.replace(f"{{{family.index}}}", f"{{{family.low}}}")
        parts |= {"member": family.member, "range": f"{family.index} = {family.low}, \\dots, {family.high}"}
        parts["sum"] = f"\\sum_{{{family.index} = {family.low}}}^{{{family.high}}} {family.member}"
        parts |= {"count": family.high} if family.low == "1" else {}
    if not set(re.findall(r"<(\w+)>", template)) <= parts.keys():
        return None
    directive = re.sub(r"<(\w+)>", lambda found: parts[found[1]], template)
    if own and kind != "family":
        last = f"for {own.index} = {own.low}, \\dots{', ' if own.high else ''}{own.high}"
        return f"{directive} {last}"
    return directive


def _in_time(name: Items, fields: Items) -> dict[str, str]:
    r"""What is said of `X_t` and the filtration `(\mathcal{F}_t)`, now and one step before."""
    own, field = lone_symbol(name), next(symbols_in(fields), None)
    if not own or len(own.slots) != 1 or not is_letter(index := spell(own.slots[0])):
        return {}
    parts = {"index": index, "before": own.pattern.replace("\\cdot", f"{index}-1")}
    if field and len(field.slots) == 1:
        parts |= {
            "now": field.pattern.replace("\\cdot", index),
            "earlier": field.pattern.replace("\\cdot", f"{index}-1"),
        }
    return parts


def family_of(items: Items, taken: set[str]) -> Family | None:
    parts = split_at(items, ",")
    members = [own for each in parts if (own := lone_symbol(each)) and len(own.slots) == 1]
    if not members or len(members) + 1 != len(parts) or "\\dots" not in map(spell, parts):
        return None
    if len({each.pattern for each in members}) > 1:
        return None
    index = next((each for each in "ijkl" if each not in taken), "\\ell")
    high = "" if spell(parts[-1]) == "\\dots" else spell(members[-1].slots[0])
    return Family(members[0].pattern.replace("\\cdot", index), index, spell(members[0].slots[0]), high)


def _summed(name: Items, passage: Passage) -> Family | None:
    """The members of a vector or a function, from a sum over them."""
    own = lone_symbol(name)
    for text in (spell(each.items) for each in passage.mentions if own):
        for found in re.finditer(r"\\sum_\{([a-z])=([01])\}\^(?:\{([^{}]+)\}|([A-Za-z]))", text):
            members = (f"{spell(name)}_{found[1]}", f"{spell(name)}({found[1]})")
            if member := next((each for each in members if each in text[found.end() :]), None):
                return Family(member, found[1], found[2], found[3] or found[4])
    return None
