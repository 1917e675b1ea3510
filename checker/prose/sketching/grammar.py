"""Items to a sketch. Where the trusted reader refuses a form with two readings, this one is asked for each in turn."""

import re
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, replace

from checker.proof.source import Span
from checker.readers.latex.formula.context import IDENTITIES
from checker.readers.latex.formula.differentials import integrand_in, quotient_in
from checker.readers.latex.formula.extents import end_of_body, end_of_term, is_differential
from checker.readers.latex.formula.forms import (
    SEPARATORS,
    has_relation,
    has_sum,
    is_plain_argument,
    is_transpose,
    symbols_in,
)
from checker.readers.latex.formula.symbols import Written, is_letter, read_symbol
from checker.readers.latex.layout.items import (
    ANGLES,
    BARS,
    BLOCK,
    COLUMN,
    CURLY,
    FENCE,
    GROUP,
    NORM,
    NUMBER,
    ROUND,
    ROW,
    SCRIPTS,
    SPACED,
    SQUARE,
    Item,
    Items,
    Unread,
    after_scripts,
    spell,
    split_at,
    text_at,
)
from checker.readers.latex.terms.expansions import ORDERS
from checker.readers.latex.tex import vocabulary as known
from checker.results.sketch import ANY_COUNT, Op, Sketch, free_in, names_in, number, parts_of, symbol

_BRACKETS = (ROUND, SQUARE, CURLY)
_FUNCTIONS = {**known.FUNCTIONS, **{f"\\{name}": name for name in ("sec", "csc", "cot", "coth", "det", "max", "min")}}
_WORDS = {"tr": "trace", "Tr": "trace", "trace": "trace", "det": "det", "erf": "erf", "sgn": "sign", "sign": "sign"}
_WORDS |= {"Var": "variance", "var": "variance", "Cov": "covariance", "cov": "covariance", "diag": "diag", "exp": "exp"}
_FENCES = {BARS: "abs", "\\lfloor \\rfloor": "floor", "\\lceil \\rceil": "ceil"}
_NORMS = {"": "2", "2": "2", "F": "frobenius", "\\mathrm{F}": "frobenius", "1": "1", "\\infty": "oo"}
_MEAN = re.compile(r"\\(mathbb|mathsf|mathrm|mathbf|operatorname)\{E\}")
_CHANCE = re.compile(r"P|\\Pr|\\(mathbb|mathrm|operatorname)\{(P|Pr|Prob|KL)\}")
_ONES = re.compile(r"\\(vec|mathbf|mathbb)\{1\}")
_PARAMETERS = ("\\theta", "w", "\\beta", "x")
_MOST_ITEMS, _MOST_DEPTH = 120, 24


@dataclass(frozen=True)
class Custom:
    """How the text uses its letters."""

    called: Set[str]
    operands: Set[str]
    variables: Mapping[str, Set[str]]  # of the functions of several, whose subscripts are then derivatives
    standard: Mapping[str, str]  # a letter, and the standard function or constant that it names
    has_primes: bool  # a prime is a derivative
    has_matrices: bool
    variable: str  # of a bracket that is taken between limits
    is_greedy: bool = False  # \sin nx is sin(nx), a/bc is a/(bc), and u(x + y) is a call
    place: Callable[[Items], Span | None] = lambda _: None
    depth: int = 0


def sketch_of(items: Items, custom: Custom) -> Sketch:
    """Raises Unread."""
    if not items or len(items) > _MOST_ITEMS or custom.depth > _MOST_DEPTH:
        raise Unread("it is empty, or too long")
    bar = next((at for at, it in enumerate(items) if it.text in ("|", "\\rvert") and text_at(items, at + 1) == "_"), 0)
    parser = _Parser(items, replace(custom, depth=custom.depth + 1), bar)
    terms = [parser.term()]
    while parser.peek():
        terms.append(parser.term())
    return parser.made("+", 0, *terms) if terms[1:] else terms[0]


@dataclass
class _Parser:
    items: Items
    custom: Custom
    bar: int  # where the first bar with limits stands, or 0
    at: int = 0

    def peek(self, ahead: int = 0) -> str:
        return text_at(self.items, self.at + ahead)

    def take(self) -> Item:
        if not self.peek():
            raise Unread("something is missing")
        self.at += 1
        return self.items[self.at - 1]

    def at_fence(self, *kinds: str) -> bool:
        return bool(self.peek()) and self.items[self.at].is_fence(*kinds)

    def at_factor(self) -> bool:
        return self.peek() not in ("", "|", "\\rvert") and self.peek() not in known.OPERATORS

    def scripts(self) -> dict[str, Items]:
        start, self.at = self.at, after_scripts(self.items, self.at)
        return {each.text: each.inner if each.args else () for each in self.items[start : self.at]}

    def inner(self, items: Items) -> Sketch:
        return sketch_of(items, self.custom)

    def made(self, op: Op, start: int, *args: Sketch, name: str = "") -> Sketch:
        items = self.items[start : self.at]
        return Sketch(op, args, name, spell(items), self.custom.place(items))

    def term(self) -> Sketch:
        start = self.at
        sign = self.take().text if self.peek() in ("+", "-") else ""
        if start and not sign:
            raise Unread("it is no sum")
        found = self.product()
        if self.peek() in ("|", "\\rvert") and self.peek(1) in ("_", "^"):
            if start and not (self.custom.is_greedy or found.op == "derivative"):
                raise Unread("the bar may be for the terms before it too")
            self.take()
            found = self.between(start + bool(sign), found, self.scripts())
        return self.made("neg", start, found) if sign == "-" else found

    def product(self) -> Sketch:
        start, factors = self.at, [self.factor()]
        while self.at_factor() or self.peek() in ("\\cdot", "\\times", "/"):
            sign = "" if self.at_factor() else self.take().text
            if sign == "/":
                above = self.made("*", start, *factors) if factors[1:] else factors[0]
                below = self.run(self.at_factor) if self.custom.is_greedy else self.factor()
                factors = [self.made("/", start, above, below)]
            elif not sign and factors[-1].op == "number" and self.peek() == NUMBER:
                raise Unread("two numbers are joined")
            else:
                factors.append(self.factor())
        return self.made("*", start, *factors) if factors[1:] else factors[0]

    def run(self, goes_on: Callable[[], bool]) -> Sketch:
        start, factors = self.at, [self.factor()]
        while goes_on():
            factors.append(self.factor())
        return self.made("*", start, *factors) if factors[1:] else factors[0]

    def factor(self) -> Sketch:
        start, found = self.at, self.primary()
        while True:
            if self.peek() == "'" and (self.custom.has_primes or self.custom.has_matrices):
                self.take()
                found = self.made("prime" if self.custom.has_primes else "transpose", start, found)
            elif self.peek() in ("^", "_"):
                is_bracket, scripts = self.items[self.at - 1].is_fence(*_BRACKETS), self.scripts()
                if is_bracket and scripts.keys() == {"_", "^"}:
                    found = self.between(start, found, scripts)
                elif scripts.keys() == {"^"}:
                    found = self.raised(start, found, scripts["^"])
                else:
                    raise Unread("it has a subscript")
            elif self.peek() == "!" and self.peek(1) != "!":
                self.take()
                found = self.made("function", start, found, name="factorial")
            elif self.at_fence(ROUND) and self.is_function(found):
                arguments = self.arguments()
                found = self.made("call", start, found, *arguments)
            else:
                return found

    def is_function(self, found: Sketch) -> bool:
        """As f + g and u/v are, which are then given an argument."""
        if found.op == "prime":
            return is_plain_argument(self.items[self.at].inner) or self.is_function(found.args[0])
        names, ops = names_in(found), {each.op for each in parts_of(found)}
        is_named = all(each in self.custom.called or each not in self.custom.operands for each in names)
        is_shown = is_plain_argument(self.items[self.at].inner) or names <= self.custom.called
        is_composite = found.op in ("+", "*", "/") and ops.isdisjoint(("call", "function", "derivative"))
        return bool(names) and is_named and is_shown and is_composite

    def arguments(self) -> list[Sketch]:
        return [self.inner(each) for each in split_at(self.take().inner, *SEPARATORS)]

    def raised(self, start: int, base: Sketch, exponent: Items) -> Sketch:
        if is_transpose(exponent, certainly=not self.custom.has_matrices):
            turned = self.made("transpose", start, base)
            return self.made("^", start, turned, Sketch("neg", (number(1),))) if exponent[0].text == "-" else turned
        return self.made("^", start, base, self.inner(exponent))

    def between(self, start: int, body: Sketch, scripts: Mapping[str, Items]) -> Sketch:
        sides = [split_at(scripts[each], "=") for each in "_^" if each in scripts]
        if "_" not in scripts or not (sides[0][1:] or (sides[1:] and self.custom.variable in names_in(body))):
            raise Unread("cannot tell in which variable it is")
        x = self.variable(sides[0][0]) if sides[0][1:] else symbol(self.custom.variable)
        return self.made("between" if sides[1:] else "at", start, body, x, *(self.inner(each[-1]) for each in sides))

    def variable(self, items: Items) -> Sketch:
        found = sketch_of(items, replace(self.custom, standard={}))
        if found.op != "symbol":
            raise Unread("it is no variable")
        return found

    def primary(self) -> Sketch:
        start, item = self.at, self.take()
        name = spell([item])
        word = re.sub(r"^\\(?:mathrm|operatorname)\{(\w+)\}$", r"\1", name)
        if item.text in ("\\sum", "\\prod", "\\lim", "\\int"):
            return self.integral(start) if item.text == "\\int" else self.binder(start, item)
        if item.text in known.DERIVATIVES or (item.text == "\\frac" and _is_derivative(item)):
            return self.derivative(start, item)
        if function := _FUNCTIONS.get(item.text) or _WORDS.get(word):
            return self.function(start, function)
        if _MEAN.fullmatch(name) or (name == "E" and self.at_fence(SQUARE)):
            return self.mean(start)
        if (
            _CHANCE.fullmatch(name)
            and self.at_fence(*_BRACKETS)
            and (name != "P" or has_relation(self.items[self.at].inner))
        ):
            return self.opaque(start, self.take().inner)
        if name in ORDERS and self.at_fence(ROUND):
            return self.made("order", start, self.inner(self.take().inner), name=ORDERS[name])
        if self.custom.has_matrices and (_ONES.fullmatch(name) or name in IDENTITIES) and not self.at_fence(CURLY):
            sizes = [self.inner(self.take().inner)] if self.peek() == "_" else []
            return self.made("identity" if name in IDENTITIES else "ones", start, *sizes)
        if written := read_symbol(self.items, start):
            return self.named(start, written)
        return self.plain(start, item)

    def mean(self, start: int) -> Sketch:
        """It is named by its subscript and by what is given."""
        below = spell(self.scripts().get("_", ()))
        if not self.at_fence(*_BRACKETS) or (self.peek(1) == "^" and not self.at_fence(SQUARE)):
            raise Unread("cannot tell what is averaged")
        body, *given = split_at(self.take().inner, "|", "\\mid")
        return self.made("mean", start, self.inner(body), name=" ".join([below, *map(spell, given)]).strip())

    def opaque(self, start: int, inner: Items) -> Sketch:
        """Some function of its letters, the same wherever it is spelled the same."""
        letters = sorted({own.key for own in symbols_in(inner) if is_letter(own.key) and own.key.islower()})
        return self.made("call", start, symbol(spell(self.items[start : self.at])), *map(symbol, letters or "_"))

    def plain(self, start: int, item: Item) -> Sketch:
        if item.text in (NUMBER, "\\infty") and re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?|", item.word):
            return self.made("number", start, name=item.word or "oo")
        if item.text == "\\frac":
            return self.made("/", start, *map(self.inner, item.args))
        if item.text == "\\sqrt" and item.args[1:]:
            return self.made("^", start, self.inner(item.inner), Sketch("/", (number(1), self.inner(item.args[1]))))
        if item.text == "\\binom" or (item.text == "\\sqrt" and not item.args[1:]):
            return self.made("function", start, *map(self.inner, item.args), name=item.text[1:])
        if item.text == BLOCK and item.word in ("pmatrix", "bmatrix", "matrix", "smallmatrix"):
            rows = [split_at(row, COLUMN) for row in split_at(item.inner, ROW) if row]
            if len(set(map(len, rows))) == 1:
                return self.made(
                    "matrix", start, *(self.inner(it) for row in rows for it in row), name=str(len(rows[0]))
                )
        if item.is_fence(NORM):
            scripts = self.scripts()
            if (kind := _NORMS.get(spell(scripts.get("_", ())))) is not None:
                norm = self.made("function", start, self.inner(item.inner), name=f"norm {kind}")
                return self.raised(start, norm, scripts["^"]) if "^" in scripts else norm
        if item.is_fence(ANGLES) and len(sides := split_at(item.inner, ",")) == 2:
            return self.made("function", start, *map(self.inner, sides), name="inner")
        if item.is_fence(*_FENCES):
            return self.made("function", start, self.inner(item.inner), name=_FENCES[item.word])
        is_set = item.is_fence(SQUARE, CURLY) and is_plain_argument(item.inner) and self.peek() not in SCRIPTS
        if item.text == GROUP or (item.is_fence(*_BRACKETS) and not is_set):
            return self.inner(item.inner)
        raise Unread("there is no rule for it")

    def named(self, start: int, written: Written) -> Sketch:
        own, custom, self.at = written.symbol, self.custom, written.end
        name, primes = name_of(written), own.key.count("'") if own.head.endswith("'") else 0
        standard = custom.standard.get(own.key, "")
        is_increment = own.key == "\\Delta" or (own.key == "d" and custom.variable)
        if own.key == "\\mathrm{d}" or (is_increment and read_symbol(self.items, self.at)):
            raise Unread("it may be an increment")
        if (own.stem.startswith("\\operatorname") or "arg" in own.stem) and (own.index or not self.at_fence(ROUND)):
            raise Unread("it is an operator")
        if standard in ("e", "pi", "i"):
            found = self.made("number", start, name=standard)
        elif standard == "laplace":
            if written.power or not self.at_fence(CURLY, SQUARE):
                raise Unread("it is no plain transform")
            found = self.laplace(start, self.inner(self.take().inner))
        elif standard and self.at_fence(ROUND) and (standard != "normal" or ";" in spell(self.items[self.at].inner)):
            found = self.made("function", start, *self.arguments(), name=standard)
        elif own.index and {each.text for each in own.index} <= custom.variables.get(own.stem, set()):
            found = self.made("symbol", start, name=own.stem)
            found = self.made("call", start, found, *self.arguments()) if self.at_fence(ROUND) else found
            for x in (symbol(each.text) for each in own.index):
                if found.op == "call" and x not in found.args:
                    raise Unread("it is taken at some other point")
                found = self.made("derivative", start, found, x)
        else:
            is_derived = custom.has_primes and primes > 0
            is_call = self.at_fence(ROUND) and self.is_call(name, written, is_derived=is_derived)
            is_call |= self.at_fence(SQUARE) and own.stem.startswith(("\\mathbb", "\\mathrm", "\\operatorname"))
            is_transposed = custom.has_matrices and primes == 1 and not (is_call or is_derived)
            own_name = name if is_derived or is_transposed else name + "'" * primes
            found = replace(self.made("symbol", start, *map(self.inner, own.slots), name=own_name), text=own.key)
            if (own.upper and name in custom.called) or (own.index and not own.slots and name == own.stem):
                raise Unread("cannot tell what its marks mean")
            found = self.made("transpose", start, found) if is_transposed else found
            for _ in range(primes if is_derived else 0):
                found = self.made("prime", start, found)
            if is_call:
                if written.power and text_at(written.power.inner, 0) == "-":
                    raise Unread("it may be an inverse function")
                found = self.made("call", start, found, *self.arguments())
        return self.raised(start, found, written.power.inner) if written.power else found

    def is_call(self, name: str, written: Written, *, is_derived: bool) -> bool:
        inner, custom = self.items[self.at].inner, self.custom
        if is_derived or any(item.text in SEPARATORS for item in inner):
            return True
        if written.power and (is_transpose(written.power.inner, certainly=False) or name not in custom.called):
            return False
        if name in custom.called:
            return custom.is_greedy or name not in custom.operands or is_plain_argument(inner)
        return name not in custom.operands and (custom.is_greedy or name in tuple("fgh"))

    def laplace(self, start: int, body: Sketch) -> Sketch:
        t, s = (symbol(self.custom.standard[each]) for each in ("original", "transformed"))
        weight = Sketch("function", (Sketch("neg", (Sketch("*", (s, t)),)),), "exp")
        return self.made("integral", start, Sketch("*", (weight, body)), t, number(0), number("oo"))

    def function(self, start: int, name: str) -> Sketch:
        scripts = self.scripts()
        base = [self.inner(scripts.pop("_"))] if name == "log" and "_" in scripts else []
        if scripts.keys() - {"^"} or text_at(scripts.get("^", ()), 0) in ("-", FENCE):
            raise Unread("cannot tell what its marks mean")
        if self.at_fence(*_BRACKETS) and not (self.custom.is_greedy and self.peek(1) in ("^", "!")):
            arguments = [self.inner(each) for each in split_at(self.take().inner, ",")]
        else:
            arguments = [self.run(self.goes_on_argument)]
        found = self.made("function", start, *arguments, *base, name=name)
        return self.raised(start, found, scripts["^"]) if scripts else found

    def goes_on_argument(self) -> bool:
        is_plain = is_letter(self.peek()) or self.peek() in (FENCE, "\\frac", "\\sqrt")
        is_after_number = self.items[self.at - 1].text == NUMBER and is_letter(self.peek())
        return is_plain and (self.custom.is_greedy or is_after_number) and self.items[self.at].gap != SPACED

    def binder(self, start: int, head: Item) -> Sketch:
        scripts, low = self.scripts(), self.at
        self.at = end_of_body(self.items, low, self.items[start:low])
        body, below = self.inner(self.items[low : self.at]), scripts.get("_", ())
        if head.text == "\\lim":
            sides = split_at(below, "\\to", "\\downarrow", "\\searrow", "\\uparrow", "\\nearrow")
            if len(sides) != 2:
                raise Unread("cannot tell what tends where")
            mark = spell(sides[1][-1:]).strip("^{}")
            point = sides[1][:-1] if mark in ("+", "-") else sides[1]
            is_below = mark == "-" or below[len(sides[0])].text in ("\\uparrow", "\\nearrow")
            return self.made("limit", start, body, self.variable(sides[0]), self.inner(point), name="-" * is_below)
        op: Op = "sum" if head.text == "\\sum" else "product"
        sides = split_at(below, "=", "\\ge")
        if len(sides) == 2 and ("^" in scripts or (below[len(sides[0])].text == "\\ge" and spell(sides[1]).isdigit())):
            high = self.inner(scripts["^"]) if "^" in scripts else number("oo")
            return self.made(op, start, body, self.variable(sides[0]), self.inner(sides[1]), high)
        index = next(symbols_in(below), None)
        if "^" in scripts or not index or not re.fullmatch(r"\\?[a-z]+(\\in[^,;:]+)?", spell(below)):
            raise Unread("cannot tell its range")
        return self.made(op, start, body, symbol(index.key), number(1), symbol(ANY_COUNT))

    def integral(self, start: int) -> Sketch:
        scripts, low = self.scripts(), self.at
        for end in range(low + 1, len(self.items) + 1):
            self.at = end
            if self.peek() not in SCRIPTS and (found := _integrand(self.items[low : self.at])):
                break
        else:
            raise Unread("it has no differential")
        x = self.variable(found[1])
        standard = {key: each for key, each in self.custom.standard.items() if key != x.name}
        body = sketch_of(found[0], replace(self.custom, standard=standard))
        if self.at_fence(ROUND) and is_plain_argument(self.items[self.at].inner):
            raise Unread("it is against a measure")
        if scripts.keys() == {"_", "^"}:
            return self.made("integral", start, body, x, self.inner(scripts["_"]), self.inner(scripts["^"]))
        if re.fullmatch(r"\\mathbb\{R\}(\^[a-z])?", spell(scripts.get("_", ()))):
            return self.made("integral", start, body, x, Sketch("neg", (number("oo"),)), number("oo"))
        if scripts:  # only what holds on every range can be checked
            ends = (symbol(f"{end} of {spell(scripts.get('_', ()))}") for end in ("start", "end"))
            return self.made("integral", start, body, x, *ends)
        return self.made("integral", start, body, x)

    def gradient(self, start: int, found: Sketch, order: int) -> Sketch:
        """Of a function of one argument, or else in the argument that is by custom the parameter."""
        if found.op == "call" and len(found.args) == 2:
            function = found.args[0]
            for _ in range(order):
                function = self.made("gradient", start, function)
            return self.made("call", start, function, found.args[1])
        given = [it for each in parts_of(found) if each.op == "call" for it in each.args[1:] if it.op == "symbol"]
        x = next((it for name in _PARAMETERS for it in given if it.name == name), None)
        if x is None:
            raise Unread("cannot tell in which variable it is")
        for _ in range(order):
            found = self.made("derivative", start, found, x)
        return found

    def derivative(self, start: int, head: Item) -> Sketch:
        scripts = self.scripts() if head.text != "\\frac" else {}
        order = {"": 1, "2": 2}.get(spell(scripts.get("^", ())), 0)
        if head.text == "\\nabla" and "_" not in scripts and order:
            return self.gradient(start, self.primary(), order)
        if head.text == "\\frac":
            quotient = quotient_in(head)
            operand, names = quotient.operand, quotient.variables
        elif "_" in scripts and order:
            operand, names = (), (scripts["_"],) * order
        else:
            raise Unread("cannot tell in which variable it is")
        if operand:
            body = self.inner(operand)
            if body.op == "symbol" and self.at_fence(ROUND) and is_plain_argument(self.items[self.at].inner):
                body = self.made("call", start, body, *self.arguments())
        elif self.custom.is_greedy:
            low, self.at = (
                self.at,
                min(end_of_term(self.items, self.at), self.bar if self.bar > self.at else _MOST_ITEMS),
            )
            body = self.inner(self.items[low : self.at])
        else:
            body = self.factor()
        for x in map(self.variable, reversed(names)):
            if body.op == "call" and x not in free_in(body):
                raise Unread("it may be in an argument that is named otherwise")
            body = self.made("derivative", start, body, x)
        return body


def name_of(written: Written) -> str:
    """Without indices and primes."""
    return written.symbol.head.rstrip("'")


def _integrand(body: Items) -> tuple[Items, Items] | None:
    try:
        return None if has_relation(body) else integrand_in(body)
    except Unread:
        return None


def _is_derivative(fraction: Item) -> bool:
    heads = [each[0] for each in fraction.args if each]
    is_marked = len(heads) == 2 and all(each.text == "\\partial" or is_differential(each) for each in heads)
    return is_marked and bool(fraction.args[1][1:]) and not has_sum(fraction.args[1])
