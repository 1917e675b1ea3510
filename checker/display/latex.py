"""Terms as LaTeX, which the LaTeX reader reads back with the same meaning."""

import re
from collections.abc import Mapping
from functools import partial

from checker.display.analysis import Typesetter, typeset_analysis
from checker.display.matrices import ORDERS, typeset_matrix
from checker.terms.operators import ANALYSIS, BINDERS, MATRICES, OPERATORS, RELATIONS, SET_BINDERS, VARIABLE_OPS
from checker.terms.printing import GREEK, set_of, show
from checker.terms.structures import plain_sort
from checker.terms.term import OUTCOME, TRUE, E, Term, less, num

# An _OPEN form, such as \sum_i a_i, would take in a factor written after it.
_OR, _AND, _RELATION, _SUM, _SIGN, _OPEN, _PRODUCT, _POWER, _ATOM = range(9)
_RELATIONS = {"<": "<", "<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}
_FENCES = {"Abs": (r"\lvert ", r"\rvert"), "floor": (r"\lfloor ", r"\rfloor"), "ceiling": (r"\lceil ", r"\rceil")}
_OPERATORS = {"Sum": r"\sum", "Product": r"\prod", "Maximum": r"\max", "Minimum": r"\min"}
_OVER_SETS = {"Sup": r"\sup", "Inf": r"\inf", "MaxOver": r"\max", "MinOver": r"\min", "SumOver": r"\sum"}
_OVER_SETS |= {"ProductOver": r"\prod", "ArgMax": r"\operatorname*{argmax}", "ArgMin": r"\operatorname*{argmin}"}
_NUMBERS = {"real": r"\mathbb{R}", "int": r"\mathbb{Z}", "vector": r"\mathbb{R}^d"}
_LAWS = {"bernoulli": "Bernoulli", "rademacher": "Rademacher", "binomial_law": "Binomial", "poisson": "Poisson"}
_LAWS |= {"geometric": "Geometric", "uniform": "Uniform", "exponential": "Exp", "gaussian": "N", "subgaussian": "subG"}
_STRUCTURES = {
    "Mean_given": r"\mathbb{E}[%s \mid %s]",
    "Prob_given": r"\Pr[%s \mid %s]",
    "Var_given": r"\operatorname{Var}(%s \mid %s)",
    "Mean_on": r"\mathbb{E}[%s \mid %s]",
    "Prob_on": r"\Pr[%s \mid %s]",
    "If": r"\begin{cases} %s & \text{if } %s \\ %s & \text{otherwise} \end{cases}",
    "finite": r"%s \text{ exists}",
    "known": r"%s \text{ is measurable given } %s",
    "same_law": r"%s \overset{d}{=} %s",
    "joint": "(%s)",
    "Mean": r"\mathbb{E}[%s]",
    "Prob": r"\Pr[%s]",
    "Ind": r"\mathbb{1}[%s]",
    "Var": r"\operatorname{Var}(%s)",
    "Cov": r"\operatorname{Cov}(%s)",
    "Lp": r"\lVert %s\rVert_{%s}",
    "norm": r"\lVert %s\rVert",
    "inner": r"\langle %s\rangle",
    "independent": r"\text{independent } %s",
}
_SLOT = re.compile(r"(?<=[{(,])\\cdot(?=[,)}]| \\cdot\})|(?<=\\cdot )\\cdot(?=\})")
_BRACED = re.compile(r"\{[^{}]*\}")
_SYMBOL = re.compile(r"(\\[A-Za-z]+ *)?(\\[A-Za-z]+|\w|#\w+#|@+)('|[_^](\\[A-Za-z]+@*|.))*")
_CLOSED = re.compile(r"(\\left)?(\\\||\\lVert|\\langle|\|).*|[^-+]*\)")


def to_latex(term: Term, notation: Mapping[str, str] | None = None) -> str:
    """The term in LaTeX. `notation` spells variables and, under the key "log", the natural logarithm."""
    spellings = notation or {}

    def within(part: Term, level: int) -> str:
        text, own = write(part)
        return text if own >= level else _bracketed(text)

    def write(part: Term) -> tuple[str, int]:
        op, args = part.op, part.args
        if op in VARIABLE_OPS or op == "vector":
            text = spellings.get(part.name) or _spelling(part.name)
            return text, _level(text)
        if op in ("matrix", "entries", "sized"):
            return write(args[0])
        if op in MATRICES and op != "matmul":
            return typeset_matrix(
                part, partial(within, level=_OR), partial(within, level=_ATOM)
            ), _POWER if args else _ATOM
        if op in ORDERS and "matrix" in map(plain_sort, args):
            return f"{within(args[0], _SUM)} {ORDERS[op]} {within(args[1], _SUM)}", _RELATION
        if op in RELATIONS:
            return f"{within(args[0], _SUM)} {_RELATIONS[op]} {within(args[1], _SUM)}", _RELATION
        if op in ANALYSIS:
            text, shape = typeset_analysis(part, setter)
            return text, {"closed": _POWER, "open": _OPEN, "statement": _OR}[shape]
        if op in BINDERS:
            return binder(part)
        if op in _FENCES:
            inner = within(args[0], _SUM)
            inner = _bracketed(inner) if op == args[0].op == "Abs" else inner  # two bars are a norm
            return _FENCES[op][0] + inner + _FENCES[op][1], _ATOM
        match op:
            case "num" if part.value < 0:
                return "-" + write(num(-part.value))[0], _SIGN
            case "num" if part.value.denominator > 1:
                return write(num(part.value.numerator) / part.value.denominator)
            case "num":
                return show(part), _ATOM
            case "E":
                return r"\mathrm{e}", _ATOM
            case "pi":
                return r"\pi", _ATOM
            case "+" | "-":
                return f"{within(args[0], _SUM)} {op} {within(args[1], _OPEN)}", _SUM
            case "neg":
                return "-" + within(args[0], _OPEN), _SIGN
            case "*" | "matmul":
                left, level = write(args[0])
                left = left if level >= _PRODUCT or level == _SIGN else _bracketed(left)
                return _product(left, within(args[1], _PRODUCT)), _SIGN if level == _SIGN else _PRODUCT
            case "/":
                return rf"\frac{{{within(args[0], _SUM)}}}{{{within(args[1], _SUM)}}}", _POWER
            case "**":
                return power(*args), _POWER
            case "sqrt":
                return rf"\sqrt{{{within(args[0], _SUM)}}}", _POWER
            case "binomial":
                return rf"\binom{{{within(args[0], _SUM)}}}{{{within(args[1], _SUM)}}}", _ATOM
            case "factorial":
                return within(args[0], _ATOM) + "!", _POWER
            case "log" if args[1:]:
                return rf"\log_{{{within(args[1], _SUM)}}}{_bracketed(within(args[0], _SUM))}", _POWER
            case "Min" | "Max" if not args[1:]:
                return write(args[0])
            case "not":
                return r"\neg" + _bracketed(write(args[0])[0]), _RELATION
            case "and" | "or" if not args:
                return "0 = 0" if op == "and" else "0 = 1", _RELATION
            case "and" | "or":
                level = _AND if op == "and" else _OR
                return rf" \text{{ {op} }} ".join(within(arg, level + 1) for arg in args), level
            case "in":
                if not (found := set_of(part)):
                    return write(less(0, args[0]))
                return rf"{within(found[0], _SUM)} \in {write(found[1])[0]}", _RELATION
            case "chain":
                rest = "".join(f" {_RELATIONS[link.op]} {within(link.args[1], _SUM)}" for link in args)
                return within(args[0].args[0], _SUM) + rest, _RELATION
        texts = [within(arg, _OR) for arg in args if arg is not OUTCOME]
        if op in _LAWS:
            parameters = _bracketed(", ".join(texts[1:])) if texts[1:] else ""
            return rf"{texts[0]} \sim \mathrm{{{_LAWS[op]}}}{parameters}", _RELATION
        if op in _STRUCTURES:
            texts = [texts[1], texts[0], texts[2]] if op == "If" else texts
            text = _STRUCTURES[op] % (tuple(texts) if _STRUCTURES[op].count("%s") > 1 else ", ".join(texts))
            return text, _ATOM if op == "norm" else _POWER
        head = _spelling(part.name) if part.name else "\\" + command_of(op)
        head = spellings.get(part.name or op, head)
        if part.name and _SLOT.search(head):  # a sequence, whose first arguments are its indices
            head = _SLOT.sub(lambda slot: texts.pop(0) if texts else slot[0], head)
        elif part.name and not _SYMBOL.fullmatch(_outline(head.removeprefix("\\nabla "))):
            return head, _level(head)  # an opaque quantity shows what it depends on
        return (head + _bracketed(", ".join(texts)), _POWER) if texts else (head, _ATOM)

    def binder(part: Term) -> tuple[str, int]:
        body, bound, *limits = part.args
        if bound is OUTCOME:
            return rf"{within(body, _RELATION)} \text{{ surely}}", _OR
        index = write(bound)[0]
        if part.op in SET_BINDERS:
            term, condition = body.args
            scope = rf"{index} \in {_NUMBERS[bound.op]}" if condition is TRUE else write(condition)[0]
            scope = scope if condition is TRUE or (set_of(condition) or ())[:1] == (bound,) else f"{index} : {scope}"
            sign = _OVER_SETS.get(part.op, rf"\operatorname{{{part.op}}}")
            return rf"{sign}_{{{scope}}} {within(term, _POWER)}", _OPEN
        low, high = (within(limit, _SUM) for limit in limits) if limits else ("", "")
        if part.op in ("Sum", "Product"):
            inside = within(body, _OPEN if part.op == "Sum" and body.op != "Product" else _POWER)
            return rf"{_OPERATORS[part.op]}_{{{index}={low}}}^{{{high}}} {inside}", _OPEN
        span = rf"{index} \in \{{{low}, \dots, {high}\}}" if limits else index
        if part.op in _OPERATORS:
            return rf"{_OPERATORS[part.op]}_{{{span}}} {within(body, _POWER)}", _OPEN
        if part.op == "joint_family":
            return f"({write(body)[0]})_{{{index}={low}}}^{{{high}}}", _POWER
        if part.op == "independent_family":
            return rf"\text{{independent }} {write(body)[0]}, {span}", _OR
        return rf"\{part.op} {span} : {write(body)[0]}", _OR

    def power(base: Term, exponent: Term) -> str:
        below = "e" if base is E and "e" not in spellings.values() else within(base, _ATOM)
        above = within(exponent, _SUM)
        is_word = exponent.op in VARIABLE_OPS and not base.args and above.startswith(("\\math", "\\text"))
        if (
            is_word
            or "^" in below
            or (exponent.variables and re.search(r"_\{?[a-z]", below) and not below.endswith(")"))
        ):
            below = _bracketed(below)  # a word above a name could be a label, and a letter a second index
        return f"{below}^{{{above}}}"

    def primed(call: Term, order: int) -> str:
        head = spellings.get(call.name) or _spelling(call.name)
        return head + "'" * order + _bracketed(within(call.args[0], _OR))

    setter = Typesetter(lambda part: within(part, _OR), lambda part: within(part, _OPEN), primed)
    return write(term)[0]


def command_of(op: str) -> str:
    """The name that a function is printed with, such as arctan or min."""
    return (OPERATORS[op].latex or op.lower()).split()[0]


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)" if r"\frac" in text else f"({text})"


def _product(left: str, right: str) -> str:
    """Side by side, unless that could be read as a call, a longer number or a mixed number."""
    after_number = bool(re.search(r"(^|[ -])[0-9]+$", left))
    if right[0].isdigit() or (after_number and right.startswith(r"\frac")):
        return rf"{left} \cdot {right}"
    if right.startswith(("(", r"\left(")):
        return left + right if after_number else rf"{left} \cdot {right}"
    return left + right if after_number else f"{left} {right}"


def _outline(spelling: str) -> str:
    """With an @ for whatever is in braces."""
    outline, count = _BRACED.subn("@", spelling)
    while count:
        outline, count = _BRACED.subn("@", outline)
    return outline


def _level(spelling: str) -> int:
    """How tightly an author's spelling binds: that of an opaque quantity can be any expression."""
    outline = _outline(spelling)
    if _SYMBOL.fullmatch(outline):
        return _ATOM
    if _CLOSED.fullmatch(outline) and not re.search(r"\\(sum|prod|int|sup|inf|max|min|lim)", outline):
        return _POWER if "^" in outline else _ATOM
    return _SUM if re.search("[-+]", outline) else _OPEN


def _spelling(name: str) -> str:
    stem, _, index = name.partition("_")
    stem = "lambda" if stem == "lamda" else stem
    text = "\\" + stem if stem in GREEK else stem if len(stem) == 1 else rf"\mathrm{{{stem}}}"
    index = index.replace("_", ",")
    if not index:
        return text
    return f"{text}_{{{index}}}" if len(index) == 1 or index.isdigit() else rf"{text}_{{\mathrm{{{index}}}}}"
