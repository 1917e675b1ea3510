"""What a reader grants unasked: that a step size is positive, that a count is at least 1, that a term has a value."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from checker.display.latex import to_latex
from checker.proof.facts import Fact, bound_in, has_value
from checker.proof.premises import Origin, Premise, Suggested
from checker.proof.relevance import names_in
from checker.prose.offers import in_words, offered, read_at
from checker.prose.passages import Passage
from checker.prose.statements import heads_in
from checker.readers.latex.directives.properties import meaning_of
from checker.readers.latex.directives.verbs import items_of
from checker.readers.latex.formula.forms import mentions, symbols_in
from checker.readers.latex.formula.symbols import Symbol, lone_symbol
from checker.readers.latex.layout.items import NORM, Items, Unread, lists_in, spell, text_at
from checker.readers.latex.translate.prose import Site
from checker.terms import BINDERS, ONE, OUTCOME, RELATIONS, Term, conjuncts, is_condition, oriented, subterms
from checker.terms.domains import domain, partial_parts
from checker.terms.operators import ANALYSIS, CHOICES, SET_BINDERS

_COUNTS = re.compile(r"[dijkmnpqtKNT]|\\ell")
_SMALL = re.compile(r"\\(delta|(var)?epsilon)")  # at most 1
_OFTEN_SMALL = re.compile(r"\\(delta|(var)?epsilon|eta|gamma|alpha|tau|rho|theta|lambda|beta)|[hp]")
_ANY_SIGN = re.compile(r"[uvxyzXYZ]|\\(xi|theta|phi|psi)")
_REAL = re.compile(r"\b(any |all |every |each |arbitrary |of |be |are |is |a |for )reals?( numbers?)?\b")
_METRIC = re.compile(r"(?<![A-Za-z\\])((?:d|\\rho|\\(?:mathrm|operatorname)\{dist\})(?:_[A-Z])?)\([^,]{1,20},")
_DUALS = (("_{*}", ""), ("_{\\star}", ""), ("_{1}", "_{\\infty}"))
_MOST_SYMBOLS = 16
Ends = Collection[tuple[Term | str, str]]  # each name that the text bounds, with "low" or "high"


def ends_of(facts: Sequence[Fact]) -> Ends:
    found = set()
    for part in (oriented(each) for fact in facts for each in conjuncts(fact.body)):
        for at, side in enumerate(part.args if part.op in ("<", "<=", "==") else ()):
            if side.name and not part.args[1 - at].variables:
                ends = ("low", "high") if part.op == "==" else ("low",) if at else ("high",)
                found |= {(side.name if side.args and side.variables else side, end) for end in ends}
    return found


def signs(site: Site, formulas: Sequence[Items], ends: Ends, passage: Passage) -> Iterator[Suggested]:
    """One symbol against a small integer, on a side that the text leaves open. The weakest come first."""
    text, unsigned = spell(site.relation.link.items), _said_to_be_real(passage)
    for own in _numbers(site, formulas):
        is_whole = site.setting.context.clues.sort(own) in ("integer", "count")
        bounds = []
        if own.head not in unsigned and not _ANY_SIGN.fullmatch(own.stem):
            bounds += [("low", r"\ge 0")] + ([] if is_whole else [("low", "> 0")])
        is_count = is_whole or (
            _COUNTS.fullmatch(own.key) and not _is_chance(own, formulas, passage) and not _is_capped(site, own, ends)
        )
        if not own.slots and own.head not in unsigned and is_count:
            is_divisor = f"{own.key}-1" in text  # then "at least 1" in the text leaves room for "at least 2"
            bounds += [("" if is_divisor and least == 2 else "low", rf"\ge {least}") for least in (1, 2, 3)]
        if _SMALL.fullmatch(own.stem) or re.search(rf"1-(\\sqrt\{{)?{re.escape(own.key)}(?![_^a-z])", text):
            bounds += [("high", r"\le 1"), ("high", "< 1")]
        yield from (it for end, bound in bounds for it in _bounded(site, own, end, bound, ends))


def _is_chance(own: Symbol, formulas: Sequence[Items], passage: Passage) -> bool:
    """As the p of (1 - p), of Bin(n, p) and of "with probability p" is."""
    key = re.escape(own.key)
    is_worded = any(spell(it.items) == own.key and it.before.endswith("probability ") for it in passage.mentions)
    return is_worded or any(
        re.search(rf"\(1-{key}[)+]|(Ber|Bin|Geo)\w*\}}?\((\w+,)?{key}\)", spell(it)) for it in formulas
    )


def usual_sizes(site: Site, formulas: Sequence[Items], ends: Ends) -> Iterator[Suggested]:
    """Counts are large and rates are small. An inequality that holds there is no slip, whatever the text omits."""
    for own in _numbers(site, formulas):
        if _OFTEN_SMALL.fullmatch(own.stem) and own.key != "p":
            yield from _bounded(site, own, "high", r"\le \frac{1}{20}", ends)
        elif _COUNTS.fullmatch(own.key) and not _is_capped(site, own, ends):
            yield from _bounded(site, own, "low", r"\ge 4", ends)


def _is_capped(site: Site, own: Symbol, ends: Ends) -> bool:
    """Whether the text bounds it from above by a number, so that it is hardly a count."""
    spellings = site.setting.lexicon.spellings
    return any(end == "high" and isinstance(it, Term) and spellings.get(it) == own.key for it, end in ends)


def _numbers(site: Site, formulas: Sequence[Items]) -> list[Symbol]:
    """Those that no directive has declared."""
    context, found = site.setting.context, dict[str, Symbol]()
    for own in (each for items in formulas for each in symbols_in(items)):
        is_other = context.is_shaped(own) or context.is_function(own) or context.clues.is_called(own, nearby=True)
        is_other |= context.clues.is_random(own)
        if not (is_other or context.is_number(own) or own.key in site.setting.bound):
            is_constant = context.constant(own) != "variable" or context.declared.definition(own.key)
            found |= {} if is_constant or own.stem.startswith(("\\math", "\\operator")) else {_general(own): own}
    return list(found.values())[:_MOST_SYMBOLS]


def _general(own: Symbol) -> str:
    """Its sequence, unless it is numbered as c_1 and c_2 are."""
    return own.pattern if any(map(mentions, own.slots)) else own.key


def _bounded(site: Site, own: Symbol, end: str, bound: str, ends: Ends) -> Iterator[Suggested]:
    name = _general(own)
    letters = [each for each in "kij" if each != own.stem][: name.count("\\cdot")]
    for letter in letters:
        name = name.replace("\\cdot", letter, 1)
    text = f"{name} {bound}" + (f" for {', '.join(letters)}" if letters else "")
    try:
        read = read_at(site, items_of(text))
    except Unread:
        return
    if not read or not read.facts:
        return
    subject = read.facts[0].body.args[0]
    is_printed = any((each, end) in ends for each in (subject, *names_in(read.facts[0])))
    # "x > 0" would settle a step that only compares x with a number.
    is_step = any(subject in link.args and any(side.op == "num" for side in link.args) for link in site.goal.args)
    if not is_printed and not is_step:
        yield from offered(site, read, Premise("unstated", text.replace(" for ", " for all "), None, f"assume {text}"))


@lru_cache(maxsize=1)  # each step of the passage asks in turn
def _said_to_be_real(passage: Passage) -> set[str]:
    found = set[str]()
    for each in (it for it in passage.mentions if not it.is_display and len(it.items) < 14):
        before, after = each.before[-40:].rpartition("¤")[2], each.after[:30].partition("¤")[0]
        if _REAL.search(f"{before}¤{after}") or spell(each.items).endswith("\\in\\mathbb{R}"):
            found |= heads_in(each.items) - {"n"}
    return found


def values(site: Site) -> Iterator[Suggested]:
    """That a quotient, a root or a logarithm of the step makes sense."""
    bound, spellings = bound_in(site.goal) | {OUTCOME}, site.setting.lexicon.spellings
    lexicon = site.setting.lexicon
    claimed = {each.args[0] for each in site.goal.args if each.op == "==" and each.args[0] is each.args[1]}
    parts = (each for each in subterms(site.goal) if each not in claimed and each.op not in ("O", "o"))
    for part in (
        each
        for each in parts
        if (each.variables or each.op in (*SET_BINDERS, "Mean_on", "Prob_on")) and not is_condition(each)
    ):
        doubtful = partial_parts(part)
        is_holder = part.op in BINDERS or OUTCOME in frozenset().union(*(each.variables for each in part.args))
        is_open = part in doubtful or (is_holder and any(each.variables & bound for each in doubtful))
        if is_open and bound.isdisjoint(part.variables):
            needs = [each for each in domain(part) if each.op in RELATIONS] if part in doubtful else []
            directive = f"assume {to_latex(needs[0], spellings)}" if len(needs) == 1 else ""
            said = "has a value"
            if part.op in SET_BINDERS and part in lexicon.items:
                said = "is a finite sum" if part.op == "SumOver" and part.args[0].args[0] is not ONE else said
                directive = f"assume {spellings[part]} \\in \\mathbb{{R}}" if part.op not in CHOICES else ""
            elif part.op in ANALYSIS:
                directive = f"assume {spellings.get(part) or to_latex(part, spellings)} \\in \\mathbb{{R}}"
            elif part.op in SET_BINDERS or any(each.op in SET_BINDERS for each in subterms(*needs)):
                directive = ""
            premise = Premise("unstated", f"{spellings.get(part) or to_latex(part, spellings)} {said}", None, directive)
            yield Suggested((Fact(has_value(part)),), (premise,))


def finite_sets(site: Site) -> Iterator[Suggested]:
    """That a set which a sum runs over is finite."""
    lexicon = site.setting.lexicon
    for part in (each for each in subterms(site.goal) if each.op in ("SumOver", "ProductOver", "MaxOver", "MinOver")):
        held, x = part.args[0].args[1], part.args[1]
        if held.op == "in" and held.args[0].args == (x,):
            name = lexicon.spellings[held.args[0].name]
            own = lone_symbol(items_of(name))
            if own and site.setting.context.clues.is_counted(own):
                premise = Premise("unstated", f"{name} is finite", None, f"assume |{name}| < \\infty")
                yield from offered(site, read_at(site, items_of(f"|{name}| < \\infty")), premise)


def notation(site: Site, formulas: Sequence[Items], passage: Passage) -> Iterator[Suggested]:
    r"""What a sign stands for by custom: \|x\|_1 is a norm, \|x\|_* its dual, and \Pi_K(x) a projection."""
    items, norms = site.relation.link.items, dict[str, None]()
    for part in lists_in(items):
        for at in (at for at, item in enumerate(part) if item.is_fence(NORM)):
            scripts = [each for each in part[at + 1 : at + 3] if each.text == "_"]
            norms[spell(scripts[:1]) if text_at(part, at + 1) in ("_", "^") else ""] = None
    is_other = site.setting.context.clues.norm == "other"
    named = [("norm", f"\\|\\cdot\\|{each}") for each in norms if each != "_{2}" and (each or is_other)]
    named += [("projection", key) for key in projections_in(formulas)]
    if re.search(r"\b(metric|triangle inequality)\b", passage.words):
        named += [("metric", key) for key in _METRIC.findall(spell(items))]
    for verb, text in dict.fromkeys(named):
        laws = (law for kind, law in meaning_of(verb, items_of(text)) if kind == "assume")
        yield from (it for law in laws for it in _granted(site, law, in_words(verb, text), f"{verb} {text}", "reading"))
    for one, other in (pair for each in _DUALS if set(each) <= norms.keys() for pair in (each, each[::-1])):
        law = rf"|\langle x, y \rangle| \le \|x\|{one} \cdot \|y\|{other} for x, y \in \mathbb{{R}}^d"
        yield from _granted(site, law, rf"\|\cdot\|{one} is dual to \|\cdot\|{other}", f"assume {law}", "reading")


def projections_in(formulas: Sequence[Items]) -> list[str]:
    symbols = (own for each in formulas for own in symbols_in(each))
    return list(dict.fromkeys(own.key for own in symbols if re.search(r"\\Pi$|[Pp]roj", own.stem)))


def _granted(site: Site, law: str, text: str, directive: str, origin: Origin) -> Iterator[Suggested]:
    return offered(site, read_at(site, items_of(law)), Premise(origin, text, None, directive))
