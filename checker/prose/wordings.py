"""What a sentence says of its symbols in words, as the directives that would say the same."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from checker.prose.anaphora import unwrapped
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
_NUMBERS = {
    word: str(value)
    for value, word in enumerate("zero one two three four five six seven eight nine ten eleven twelve".split())  # noqa: SIM905
}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "tenth": 10}
_FORMULA = r"(?:half (?:of )?|twice |some |(?:some|an?|the) (?:constant|number) )?¤(?!-)"
_VALUE = rf"({_FORMULA}|(?:one|a)[ -](?:{'|'.join(_PARTS)})\b|(?:{'|'.join(_NUMBERS)}|\d+)\b)"
_NO_SET = r"(?! (?:sets?|subsets?|combinations?|hulls?|body|cones?|domains?|programs?|poly\w+|optimi\w+|conjugates?)\b)"
_COMPARISONS = {
    "\\le": r"at most|not? (?:more|larger|greater|bigger|higher|longer) than|(?:less|smaller) than or equal to"
    r"|(?:upper[ -])?bounded (?:(?:from )?above )?by|(?:do(?:es)? not|never|not|(?<=no ¤)) ?exceed(?:s|ing)?|capped at",
    "\\ge": r"at least(?: as (?:large|big) as)?|not? (?:less|smaller|lower) than|(?:greater|larger) than or equal to"
    r"|bounded (?:from )?below by|lower[ -]bounded by|never (?:\w+ )?below",
    "<": r"(?<!no )(?<!not )(?:(?:less|smaller) than|(?:(?<=is )|(?<=strictly ))below)",
    ">": r"(?<!no )(?<!not )(?:(?:greater|larger|bigger) than|(?<!never )(?<!no ¤ )exceeds)",
}
_IS = r"(?:(?:is|are) )?(?:uniformly |always |all |each |strictly )?"
_AT_MOST = _IS + "(?:" + _COMPARISONS["\\le"] + ")"
_EQUALS = r"(?:(?:is|are) )?(?:equals? (?:to )?|exactly )?"
_OF = r"(?: of (?:(?:the|each|every|all) )?(?:[a-z-]+ ){0,2}(?P<subject>¤))?"
_FOR_POINTS = r" for <s>, <r> \in <S>"
# What words may measure, with the formula that compares it by <is> with a value.
_MEASURES: Sequence[tuple[str, Subject, str]] = (
    (r"(?:euclidean )?(?:norms?|lengths?)", "member", r"\|<S>\| <is> <1>"),
    (r"absolute values?|magnitudes?", "member", "|<S>| <is> <1>"),
    (r"(?<!sample )(?<!empirical )means?|expectations?|expected values?", "member", r"\mathbb{E}[<S>] <is> <1>"),
    (r"(?<!sample )(?<!empirical )variances?", "member", r"\operatorname{Var}(<S>) <is> <1>"),
    (r"standard deviations?", "member", r"\operatorname{Var}(<S>) <is> (<1>)^2"),
    (r"second moments?", "member", r"\mathbb{E}[{<S>}^2] <is> <1>"),
    (r"fourth moments?", "member", r"\mathbb{E}[{<S>}^4] <is> <1>"),
    (r"(?<!success )(?<!failure )probability", "member", r"\Pr[<S>] <is> <1>"),
    (r"sum|total", "family", "<sum> <is> <1>"),
    (r"(?:sub)?gradients?(?: norms?| of norm| have norm| has norm)?", "function",
     r"\|\nabla <S>(<s>)\| <is> <1> for <s> \in \mathbb{R}^d"),
)  # fmt: skip
_NO_LAW = r"(?! (?:random|distrib|about|around|function|set|group|interval))"
_ORTHOGONAL = r"orthogonal(?! (?:to|project|comple|vector|bas|column|row))"
_WITH = (
    r"(?:,? (?:[a-z-]+|(?:(?<=on )|(?<=of )|(?<=in )|(?<=function )|(?<=map ))¤)){0,6}?,? "
    r"with (?:\w+ ){0,2}(?:constants?|parameters?|modul(?:us|i)|factors?|coefficients?) (¤)"
)
_LAW = r"(?:[ -](?:distributed|distribution|law|random|variables?)){0,2},? (?:with|of) (?:common )?"
_ADDS = r"(?:(?<=sum )|(?<=sums )|(?<=add )|(?<=adds )|(?<=summing )|(?<=adding ))(?:up )?to"
_MINIMIZER = (
    r"(?<!local )(?:minimi[sz]er|minimum point|global minimum)(?: over ¤)? of (?:[a-z, -]|¤-){0,70}(¤)"
    r"|minimi[sz]es? (¤)"
)
_MINIMIZED = r"(?:(?<=with )|(?<=with a )|(?<=has a ))(?:\w+ )?minimi[sz]er (¤)|(?:minimi[sz]ed|minimum) at (¤)"
_PROBABILITIES = "probabilities <member> for <range>"
_NAMED = r"(?: (?P<subject>¤(?:(?:,|,? and) ¤)*))?"  # between a noun and what qualifies it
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
    *((rf"(?:{words}) {_VALUE}(?! [a-z]+s\b(?<!as)(?<!is))", "member", f"assume <S> {sign} <1>")
      for sign, words in _COMPARISONS.items()),
    *((rf"(?:{measure}){_OF} {_IS}(?:{words}) {_VALUE}", subject, "assume " + law.replace("<is>", sign))
      for measure, subject, law in _MEASURES for sign, words in _COMPARISONS.items()),
    *((rf"(?:{measure})(?:{_OF}(?= is| are| equal))? {_EQUALS}{_VALUE}", subject, "assume " + law.replace("<is>", "="))
      for measure, subject, law in _MEASURES[:-2]),
    *((rf"{_AT_MOST} {_VALUE} in (?:{measure})|bounded in (?:{measure}) by {_VALUE}", subject,
       "assume " + law.replace("<is>", "\\le")) for measure, subject, law in _MEASURES[:3]),
    (rf"bounded by {_VALUE}", "member", r"assume |<S>| \le <1>"),
    (rf"within (?:distance )?{_VALUE} of {_VALUE}|(¤)-close to (¤)|at distance at most {_VALUE} from (¤)", "member",
     r"assume |<S> - (<2>)| \le <1>"),
    (rf"within (?:distance )?{_VALUE} of {_VALUE}|(¤)-close to (¤)|at distance at most {_VALUE} from (¤)", "member",
     r"assume \|<S> - (<2>)\| \le <1>"),
    (rf"(?:differs?|deviates?) from (¤) by {_AT_MOST} {_VALUE}", "member", r"assume |<S> - (<1>)| \le <2>"),
    (r"cop(?:y|ies) of (?:[a-z-]+ ){0,4}(¤)|distributed (?:as|like) (¤)", "member",
     r"assume <S> \sim \mathrm{Law}(<1>)"),
    (r"(?:in|of|to|from) the (?:closed |euclidean )*unit (?:euclidean )?ball", "member", r"assume \|<S>\| \le 1"),
    (rf"(?:in|of|to|from) (?:the|a) (?:\w+ ){{0,2}}ball of radius {_VALUE}(?! (?:around|about|cent\w+ at) ¤)", "member",
     r"assume \|<S>\| \le <1>"),
    (rf"ball of radius {_VALUE} (?:around|about|cent\w+ at) (¤)", "member", r"assume \|<S> - (<2>)\| \le <1>"),
    (r"(?:on|of|from) the unit sphere", "member", r"assume \|<S>\| = 1"),
    (rf"diameter{_OF} (?:{_AT_MOST} |{_EQUALS}){_VALUE}", "member", r"assume \|<s> - <r>\| \le <1>" + _FOR_POINTS),
    (r"(?:(?:lies?|lying|stays?|remains?|is|are|be|(?<!fixed )points?|vectors?|elements?) (?:in|of)|belongs? to) (¤)",
     "member", r"assume <S> \in <set>"),
    (r"contain(?:s|ing) (?:the point )?(¤)", "member", r"assume <1> \in <S>"),
    (r"unit[ -](?:(?:eigen)?vectors?|norm|length)", "member", r"assume \|<S>\| = 1"),
    (r"(?:average|mean) of (?:[a-z-]+ ){0,4}(¤)", "member",
     r"assume <S> = \frac{1}{<count>} <sum>"),
    (r"(?:sum|total) of (?:(?!square)[a-z-]+ ){0,4}(¤)", "member", "assume <S> = <sum>"),
    (rf"{_ADDS} {_VALUE}", "family", "assume <sum> = <1>"),
    *((rf"{_ADDS} (?:{words}) {_VALUE}", "family", f"assume <sum> {sign} <1>") for sign, words in _COMPARISONS.items()),
    (r"(?:average|mean|midpoint) of (?:[a-z-]+ ){0,3}(¤) and (¤)", "member", r"assume <S> = \frac{<one> + <2>}{2}"),
    (r"(?:larger|maximum) of (¤) and (¤)", "member", r"assume <S> = \max(<1>, <2>)"),
    (r"(?:smaller|minimum) of (¤) and (¤)", "member", r"assume <S> = \min(<1>, <2>)"),
    (r"(?:largest|maximum) (?:[a-z]+ )?(?:of|among) (?:[a-z-]+ ){0,3}(¤)", "member",
     r"assume <member> \le <S> for <range>"),
    (r"(?:smallest|minimum) (?:[a-z]+ )?(?:of|among) (?:[a-z-]+ ){0,3}(¤)", "member",
     r"assume <member> \ge <S> for <range>"),
    (r"(?:mean|expectation|expected value) of (¤)", "member", r"assume <S> = \mathbb{E}[<one>]"),
    (r"variance of (¤)", "member", r"assume <S> = \operatorname{Var}(<one>)"),
    (r"gradient of (¤) at (?:the point )?(¤)", "member", r"assume <S> = \nabla <head>(<2>)"),
    (r"subgradient of (?:[a-z -]{0,30} )?(¤) at (?:the point )?(¤)", "member",
     r"assume <head>(<s>) \ge <head>(<2>) + \langle <S>, <s> - <2> \rangle for <s> \in \mathbb{R}^d"),
    (r"unbiased estimat\w+ (?:of|for) (¤)", "member", r"assume \mathbb{E}[<S>] = <1>"),
    (r"projection of (¤) on(?:to)? (?:[a-z, -]{0,40} )?(¤)", "member",
     r"assume \langle <1> - <S>, <s> - <S> \rangle \le 0 for <s> \in <2>"),
    (r"projection of (¤) on(?:to)? (?:[a-z, -]{0,40} )?(¤)", "member",
     r"assume \|<S> - <s>\| \le \|<1> - <s>\| for <s> \in <2>"),
    (r"probability (?:vectors?|mass functions?|weights)|(?:probability )?(?:simplex|distributions?(?! function))"
     r"|convex weights|pmfs?", "family", _PROBABILITIES),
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
    (rf"{_MASSES}{_NAMED} (?:on|over) (?:[a-z-]+ ){{0,4}}(¤)", "function", r"assume \sum_{<s> \in <1>} <S>(<s>) = 1"),
    (rf"{_MASSES}{_NAMED} (?:on|over) (?:[a-z-]+ ){{0,4}}(¤)", "function", r"assume <S>(<s>) \ge 0 for <s> \in <1>"),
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
    (r"at most (¤) elements", "member", r"assume |<S>| \le <1>"),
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
    (r"(¤)(?:[ -]distributed| (?:random )?variables?| distribution| law)|(?:i\.?i\.?d\b\.?|distributed as) (¤)",
     "member", r"assume <S> \sim <1>"),
    *((rf"{name.lower()} ?\((¤)\)", "member", rf"assume <S> \sim \mathrm{{{name}}}(<1>)")
      for name in ("Bernoulli", "Binomial", "Poisson", "Geometric", "Exponential")),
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
    (r"unit (?:mean|expectation)", "member", r"assume \mathbb{E}[<S>] = 1"),
    (r"mean[ -]zero|zero[ -](?:mean|expectation)|cent(?:e?red)", "member", r"assume \mathbb{E}[<S>] = 0"),
    (r"(?:values|takes values) (?:in|within) (?:the interval )?(¤)", "function",
     r"assume <S>(<s>) \in <interval> for <s>"),
    (r"(?:signs|bits)\b", "member", r"assume |<S>| \le 1"),
    (r"orthogonal(?! to| matri| proj)|perpendicular(?! to)|orthonormal",
     "family", r"assume \langle <pair> \rangle = 0"),
    (r"orthonormal", "member", r"assume \|<S>\| = 1"),
    (r"uncorrelated", "family", r"assume \operatorname{Cov}(<pair>) = 0"),
    (r"fixed point (¤)", "function", "assume <S>(<1>) = <1>"),
    (r"fixed point of (?:[a-z-]+ ){0,3}(¤)", "member", "assume <head>(<S>) = <S>"),
    (rf"(¤)-(?:contraction|lipschitz)|contraction{_WITH}", "function",
     r"assume \|<S>(<s>) - <S>(<r>)\| \le (<1>) \cdot \|<s> - <r>\| for <s>, <r> \in \mathbb{R}^d"),
    (rf"(¤)-contraction|contraction{_WITH}", "function", "lipschitz <S>, <1>"),
    (r"non-?expansive", "function", r"assume \|<S>(<s>) - <S>(<r>)\| \le \|<s> - <r>\| for <s>, <r> \in \mathbb{R}^d"),
    (r"unit variance", "member", r"assume \operatorname{Var}(<S>) = 1"),
    (r"(?:orthogonal|perpendicular) to (¤)", "member", r"assume \langle <S>, <1> \rangle = 0"),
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
    (r"increasing|non-?decreasing|monotone(?! [a-z-]*creasing)", "function", "increasing <S>"),
    (r"decreasing|non-?increasing", "function", "decreasing <S>"),
    (r"(?:pseudo-?)?metric(?! entropy)|distance\b(?: function)?(?! between| from| of| to)", "function", "metric <S>"),
    (r"projection(?! of)|projects? onto", "function", "projection <S>"),
    (_MINIMIZER, "member", r"assume <head>(<S>) \le <head>(<s>) for <s>"),
    (_MINIMIZER, "member", r"assume <head>(<S>) \le <head>(<s>) for <s> \in \mathbb{R}^d"),
    (rf"{_MINIMIZER}|(?:stationary|critical) point of (¤)", "member", r"assume \nabla <head>(<S>) = 0"),
    (_MINIMIZED, "function", r"assume <S>(<1>) \le <S>(<s>) for <s> \in \mathbb{R}^d"),
    (_MINIMIZED, "function", r"assume <S>(<1>) \le <S>(<s>) for <s>"),
    (_MINIMIZED, "function", r"assume \nabla <S>(<1>) = 0"),
    (rf"(?:bounded (?:from )?below by|(?:minimum|infimum)(?: value)?) {_VALUE}", "function",
     r"assume <S>(<s>) \ge <1> for <s> \in \mathbb{R}^d"),
    (r"(?:minimum|infimum)(?: value)? of (¤)", "member", r"assume <head>(<s>) \ge <S> for <s> \in \mathbb{R}^d"),
    (r"non-?negative", "function", r"assume <S>(<s>) \ge 0 for <s> \in \mathbb{R}^d"),
    (r"non-?negative", "function", r"assume <S>(<s>) \ge 0 for <s>"),
    (rf"bounded (?:in absolute value )?by {_VALUE}", "function", r"assume |<S>(<s>)| \le <1> for <s>"),
    (r"positive(?![ -](?:semi|defin|part))", "function", "assume <S>(<s>) > 0 for <s>"),
    (r"sub-?additive", "function", r"assume <S>(<s> + <r>) \le <S>(<s>) + <S>(<r>) for <s>, <r>"),
    (r"even(?= function| ?[,.]| and)", "function", "assume <S>(-<s>) = <S>(<s>) for <s>"),
    (r"odd(?= function| ?[,.]| and)", "function", "assume <S>(-<s>) = -<S>(<s>) for <s>"),
    (r"monotone (?:operator|map|vector field)", "function",
     r"assume \langle <S>(<s>) - <S>(<r>), <s> - <r> \rangle \ge 0 for <s>, <r> \in \mathbb{R}^d"),
    (rf"(¤)-strongly[ -]monotone|strongly monotone{_WITH}", "function",
     r"assume \langle <S>(<s>) - <S>(<r>), <s> - <r> \rangle \ge (<1>) \cdot \|<s> - <r>\|^2"
     r" for <s>, <r> \in \mathbb{R}^d"),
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
    (r"(¤)(?= (?:[a-z-]+ ){0,3}matri(?:x|ces))", "matrix", r"assume <S> \in \mathbb{R}^{<size>}"),
    (r"covariance(?: matrix)? (¤)", "member", r"assume \mathbb{E}[<centred> <centred>^\top] = <1>"),
    (rf"rank {_VALUE}", "matrix", r"assume \operatorname{rank}(<S>) = <1>"),
)  # fmt: skip
_COMPILED = [(pattern(rf"(?<![\w-])(?:{words})"), subject, directive) for words, subject, directive in _WORDINGS]
ANY_WORDING = pattern("|".join(words.replace("?P<subject>", "") for words, _, _ in _WORDINGS))
_QUANTITY = re.compile(
    r"\b(norms?|lengths?|moments?|variances?|means?|expectations?|values?|magnitudes?|gradients?|sum|deviation|diameter"
    r"|distances?(?: (?:to|from|between) [^,]{1,24})?|probability|squares|(?:sums?|adds?)(?: up)? to)"
    r"( of [^,]{1,24})? (is |are )?(\w+ly |always |all )?$"
)
_COMPARED = pattern("|".join(_COMPARISONS.values()))
_ENTRIES = re.compile(r"\b(coordinates?|entry|entries|components?)\b[^,]*$")
_SPACE = re.compile(r"\(([^,]+),([^,]+)\)")
_NOUN = (
    r"(?:(?!(?:in|on|of|to|than|most|least|by|over|from|with|and|at|for|where|if|then) ¤(?!-))(?:¤-)?[a-z'-]+,? ){0,7}"
)
_DEFINITIONS = [
    pattern(each.replace("NAME", "(?P<name>¤)").replace("VALUE", "(?P<value>¤)(?!-)"))
    for each in (
        rf"\b(?:writ(?:e|ing)|us(?:e|ing)|and) NAME (?:for|to denote|as (?:a )?shorthand for) {_NOUN}VALUE",
        rf"\b(?:denot(?:e|ing) by|call) NAME {_NOUN}VALUE",
        rf"NAME (?:denotes?|stands? for|abbreviates?|is short for|equals?|to be|(?:is|be) (?:equal to|given by"
        rf"|defined (?:as|by|to be)|set to|chosen as)|(?:is|be)(?= the)|as(?= the| ¤)) {_NOUN}VALUE",
        r"\b(?:denot(?:e|ing)|abbreviat(?:e|ing)) (?:the (?:[a-z-]+ ){1,4})?VALUE (?:by|as|to) NAME",
    )
]
_GIVEN = pattern(r"\b(?:given|condition(?:al|ally|ed) on) (¤)")
_RANDOM = re.compile(r"[A-Z]|\\math(cal|scr)")
_MOMENT = re.compile(r"(?<=^assume )(\\mathbb\{E\}\[(?:<S>|\{<S>\}\^\d)|\\operatorname\{Var\}\(<S>)([\])])")
_CENTRED = re.compile(r"mean[ -]zero|zero[ -]mean|cente?red")


@dataclass(frozen=True)
class Worded:
    directive: str
    subject: Mention
    is_attribute: bool  # as in "a convex function", which is supposed and never concluded
    is_definition: bool = False


@dataclass(frozen=True)
class Family:
    r"""`a_1, \dots, a_n`."""

    member: str
    index: str
    low: str
    high: str


def worded_in(sentence: Sentence, passage: Passage) -> Iterator[Worded]:
    yield from _samples_in(sentence)
    yield from _spaces_in(sentence, passage)
    yield from _definitions_in(sentence)
    for words, kind, template in _COMPILED:
        for phrase in words.finditer(sentence.words):
            if _QUANTITY.search(sentence.words[: phrase.start()]) and _COMPARED.match(phrase[0]):
                continue  # the bound is on its norm or its mean, and not on itself
            owner = phrase.groupdict().get("subject")
            values = [each for each in phrase.groups() if each and each != owner]
            is_adjective = (not values and "simplex" not in phrase[0]) or phrase[0][1:2] == "-" or "<size>" in template
            subjects, is_attribute = sentence.subjects(phrase, may_precede=is_adjective)
            subjects = sentence.formulas(owner) if owner else subjects
            if kind == "matrix" and not any(_names(each.items, kind) for each in subjects if each.items):
                subjects, is_attribute = sentence.subjects(phrase, may_precede=False)
            subjects = [each for each in subjects if each.items and not each.is_display]
            given = [it.items for each in values for it in sentence.formulas(each)]
            subjects = [each for each in subjects if not any(each.items is it for it in given)]
            if "<S>(" in template and template.startswith("assume"):
                subjects = [each for each in subjects if _is_applied(each, passage)]
            names = [(each, name) for each in subjects for name in _names(each.items, kind)]
            if kind == "member" and _ENTRIES.search(sentence.words[: phrase.start()]):
                names = [(each, _entries(each.items, passage) or name) for each, name in names]
            is_joint = kind == "family" and "<member>" not in template
            if is_joint and len(names) > 1 and all(lone_symbol(name) for _, name in names):
                names = [(subjects[0], items_of(", ".join(spell(name) for _, name in names)))]
            is_of_gradient = "gradient" in sentence.words[max(phrase.start() - 30, 0) : phrase.start()]
            for subject, name in names:
                own = (
                    template.replace("lipschitz", "smooth") if is_of_gradient or name[0].text == "\\nabla" else template
                )
                name = name[1:] if own != template and name[0].text == "\\nabla" else name
                if directive := _filled(own, kind, name, values, sentence, passage):
                    yield Worded(directive, subject, is_attribute)


def _is_applied(subject: Mention, passage: Passage) -> bool:
    """Whether it may be a function."""
    head = spell(subject.items[:1])
    is_called = re.compile(rf"(?<![A-Za-z\\]){re.escape(head)}(_(\w|\{{[^{{}}]*\}}))?\(")
    is_named = re.search(r"\b(function|map|loss|objective|operator)", subject.before[-30:] + subject.after[:60])
    return bool(is_named) or any(is_called.search(spell(each.items)) for each in passage.mentions)


def _entries(items: Items, passage: Passage) -> Items:
    """Those of a vector, as a list with dots."""
    for listed in _names(items, "family"):
        if own := family_of(listed, set()) or _summed(listed, passage):
            member = own.member.replace(f"_{own.index}", f"_{{{own.index}}}")
            ends = (member.replace(f"{{{own.index}}}", f"{{{end}}}") for end in (own.low, own.high))
            return items_of(", \\dots, ".join(ends)) if own.high else ()
    return ()


def _spaces_in(sentence: Sentence, passage: Passage) -> Iterator[Worded]:
    r"""As in "a metric space $(X, d)$", and the simplex in `p \in \Delta_n`."""
    for mention in sentence.mentions:
        if "metric space" in sentence.words and (found := _SPACE.fullmatch(spell(mention.items))):
            yield Worded(f"metric {found[2]}", mention, is_attribute=True)
        names, *sets = split_at(mention.items, "\\in")
        for name in split_at(names, ",") if len(sets) == 1 and text_at(sets[0], 0) == "\\Delta" else ():
            if directive := _filled(_PROBABILITIES, "family", name, (), sentence, passage):
                yield Worded(directive, mention, is_attribute=True)


def _definitions_in(sentence: Sentence) -> Iterator[Worded]:
    """As in "write $D_t$ for $|w_t - u|^2$"."""
    for found in (it for each in _DEFINITIONS for it in each.finditer(sentence.words)):
        name, value = (sentence.formulas(found[each])[0] for each in ("name", "value"))
        is_call = bool(name.items[1:]) and name.items[-1].is_fence(ROUND)
        is_square = spell(name.items[1:]) == "^{2}"
        is_name = lone_symbol(name.items[:-1] if is_call or is_square else name.items)
        is_formula = not lone_symbol(value.items) and "\\dots" not in map(spell, split_at(value.items, ","))
        if is_name and value.items and is_formula and not has_relation(value.items):
            text = spell(value.items).rstrip(",.")
            yield Worded(f"assume {spell(name.items)} = {text}", name, is_attribute=True, is_definition=True)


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
    left = list(unwrapped(left))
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
    subject = own.member if own and kind != "family" else spell(name)
    parts = {"S": subject, **dict(zip("sr", (each for each in "suvwzrxy" if each not in taken), strict=False))}
    parts["centred"] = subject if _CENTRED.search(sentence.words) else f"({subject} - \\mathbb{{E}}[{subject}])"
    if kind == "family" and not own and len(members := split_at(name, ",")) > 1:
        parts |= {"sum": " + ".join(map(spell, members))} | ({"pair": spell(name)} if len(members) == 2 else {})
    for number, value in enumerate(values, 1):
        items = next((each.items for each in sentence.formulas(value)), None)
        items = left if items and read_symbol(left := split_at(items, *known.RELATIONS)[0], 0) else items
        if items is None:
            part = _PARTS.get(re.split("[ -]", value)[-1])
            parts[str(number)] = f"\\frac{{1}}{{{part}}}" if part else _NUMBERS.get(value, value)
        elif items and not has_relation(items):
            text = spell(items)
            text = {"half": f"({text})/2", "twice": f"2({text})"}.get(value.partition(" ")[0], text)
            parts[str(number)] = text
            if "\\times" in text:
                parts["size"] = text
            parts["square"] = text if "^{2}" in text or "proxy" in sentence.words else f"({text})^2"
            if len(items) == 1 and items[0].word[:1] in ("(", "[") and len(split_at(items[0].inner, ",")) == 2:
                parts["interval"] = text
            parts |= {"set": text} if named_set(items) else {}
            parts |= {"one": text} if "," not in text and number == 1 else {}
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
    template = _conditioned(template, name, sentence)
    if not set(re.findall(r"<(\w+)>", template)) <= parts.keys():
        return None
    directive = re.sub(r"<(\w+)>", lambda found: parts[found[1]], template)
    if own and kind != "family":
        last = f"for {own.index} = {own.low}, \\dots{', ' if own.high else ''}{own.high}"
        return f"{directive} {last}"
    return directive


def _conditioned(template: str, name: Items, sentence: Sentence) -> str:
    """In "given ¤, ¤ has mean ¤", the mean is a conditional one. A template that would mislead is left unfillable."""
    given = (it.items for found in _GIVEN.finditer(sentence.words) for it in sentence.formulas(found[1]))
    fields = [it for it in given if (own := lone_symbol(it)) and _RANDOM.match(own.stem) and spell(it) != spell(name)]
    if not fields and not re.search(r"conditional (mean|expect|varian|second)", sentence.words):
        return template
    field = spell(fields[0]) if fields else "<unknown>"
    return _MOMENT.sub(lambda found: f"{found[1]} \\mid {field}{found[2]}", template).replace("\\sim", "<unknown>")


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
            members = [f"{spell(name)}_{found[1]}", f"{spell(name)}({found[1]})"]
            members += [f"{own.stem}_{{{spell(own.index)},{found[1]}}}"] if own and own.index else []
            if member := next((each for each in members if each in text[found.end() :]), None):
                return Family(member, found[1], found[2], found[3] or found[4])
    return None
