"""Claim text to terms, with the place of every part. Nothing is evaluated."""

import difflib
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from checker.terms import analysis_syntax, constructions, matrix_syntax
from checker.terms.analysis import INFINITY, MINUS_INFINITY, require_asserted
from checker.terms.matrices import IDENTITY, as_argument, times
from checker.terms.operators import BINDERS, FUNCTIONS, RELATIONS, STRUCTURES, spellings
from checker.terms.structures import IllSorted, is_random, sort_of, symbol
from checker.terms.term import OUTCOME, PI, TRUE, E, Path, Term, fresh, is_condition, make, num, variable

MAX_DEPTH = 200  # of a term; a sum of n terms is n deep
MAX_BRACKETS = 60
MAX_DIGITS = 10_000  # of a literal, its decimal exponent included
MAX_SIZE = 20_000  # parts of one term

_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<name>[^\W\d]\w*)|\*\*|[<>=!]=|\S"
)
_SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "·": "*", "×": "*"}
_ALIASES = spellings("text")
_ADVICE = {"^": "write ** for a power", "=": "write == for equality", "!": "write factorial(n)"}
_WORDS = ("and", "or", "not")
_AVERAGES = {name: op for name, op in _ALIASES.items() if op in STRUCTURES}  # these may take square brackets
_BINDERS = {*constructions.OVER_SETS, "forall", "exists", "Entropy", "KL", "iid", "filtration"}
_FAMILIES = {"independent": "independent_family", "joint": "joint_family"}  # with a range, or with several terms
_OF_SETS = ("card", "nonempty", "subset")
STRUCTURE_NAMES = frozenset({*STRUCTURES, *_BINDERS, *_AVERAGES, *_OF_SETS, "surely"})
_SORTS = ("real", "int", "vector")


class ParseError(ValueError):
    """Text that is not a term; `start` and `end` count characters from 0."""

    def __init__(self, message: str, start: int, end: int) -> None:
        super().__init__(message, start, end)
        self.message, self.start, self.end = message, start, end

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Parsed:
    """A term with its place: `start:end` leaves out enclosing brackets, `outer` has them, `sign` is its operator."""

    term: Term
    start: int
    end: int
    outer: tuple[int, int]
    parts: tuple["Parsed", ...] = ()
    sign: tuple[int, int] | None = None

    def places(self, path: Path = ()) -> Iterator[tuple[Path, "Parsed"]]:
        yield path, self
        for index, part in enumerate(self.parts):
            yield from part.places((*path, index))


def parse(text: str, declared: Mapping[str, Term] | None = None, *, closed: bool = False) -> Term:
    """A number or a condition. Names that are not declared are real variables, or errors if `closed`.

    A function, random variable or vector is declared by its `structures.symbol`.
    """
    return parse_with_places(text, declared, closed=closed).term


def parse_with_places(text: str, declared: Mapping[str, Term] | None = None, *, closed: bool = False) -> Parsed:
    parser = _Parser(text, declared or {}, closed)
    parsed = parser.disjunction()
    if parser.peek():
        raise parser.unexpected("an operator")
    for _, part in reversed(list(parsed.places())) if parser.structured else ():  # the innermost fault first
        try:
            sort_of(part.term)
        except IllSorted as error:
            raise ParseError(str(error), part.start, part.end) from None
    for part in parser.regularities:
        try:
            require_asserted(part.term, parsed.term)
        except IllSorted as error:
            raise ParseError(str(error), part.start, part.end) from None
    return parsed


def exact_literal(text: str) -> Fraction:
    """The exact value of a decimal literal. Raises ValueError if it is too large to work with."""
    digits, _, exponent = text.lower().partition("e")
    if len(exponent) > 8 or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS:
        raise ValueError(f"this number has more than {MAX_DIGITS:,} digits")
    return Fraction(Decimal(text))


class _Parser:
    def __init__(self, text: str, declared: Mapping[str, Term], closed: bool) -> None:
        self.tokens = list(_TOKEN.finditer(text))
        self.length, self.declared, self.closed = len(text), declared, closed
        self.index = self.nesting = 0
        self.structured = self.in_expansion = False
        self.regularities: list[Parsed] = []  # each `differentiable`, `continuous` and comparison with oo

    def peek(self) -> str:
        token = self.tokens[self.index][0] if self.index < len(self.tokens) else ""
        return _SPELLINGS.get(token, token)

    def place(self) -> tuple[int, int]:
        return self.tokens[self.index].span() if self.peek() else (self.length, self.length)

    def take(self) -> tuple[str, tuple[int, int]]:
        taken = self.peek(), self.place()
        self.index += 1
        return taken

    def unexpected(self, wanted: str) -> ParseError:
        found = repr(self.peek()) if self.peek() else "the end"
        advice = _ADVICE.get(self.peek(), "write * for a product" if wanted == "an operator" else "")
        advice = "" if self.peek() in ("", ")", ",") else advice
        return ParseError(f"expected {wanted}, found {found}" + (f"; {advice}" if advice else ""), *self.place())

    def nested(self, read: Callable[[], Parsed]) -> Parsed:
        self.nesting += 1
        if self.nesting > MAX_BRACKETS:
            raise ParseError(f"nested more than {MAX_BRACKETS} deep", *self.place())
        parsed = read()
        self.nesting -= 1
        return parsed

    def disjunction(self) -> Parsed:
        parts = [self.conjunction()]
        while self.peek() == "or":
            self.take()
            parts.append(self.conjunction())
        return _node("or", parts) if parts[1:] else parts[0]

    def conjunction(self) -> Parsed:
        parts = [self.comparison()]
        while self.peek() == "and":
            self.take()
            parts.append(self.comparison())
        return _node("and", parts) if parts[1:] else parts[0]

    def comparison(self) -> Parsed:
        if self.peek() == "not":
            sign = self.take()[1]
            return _node("not", [self.nested(self.comparison)], sign)
        left, links = self.sum(), []
        if self.peek() == "in":
            sign = self.take()[1]
            head, indices, end = self.set()
            term = constructions.member(left.term, head, *(each.term for each in indices))
            return self.structure(term, [*indices, left], sign, end, left.outer[0])
        while self.peek() in RELATIONS:
            op, sign = self.take()
            right = self.sum()
            links.append(
                analysis_syntax.compared_with_infinity(self, op, left, right, sign) or _node(op, [left, right], sign)
            )
            left = right
        return _node("chain", links) if links[1:] else links[0] if links else left

    def sum(self) -> Parsed:
        left = self.product()
        while self.peek() in ("+", "-"):
            op, sign = self.take()
            left = _node(op, [left, self.product()], sign)
        return left

    def product(self) -> Parsed:
        left = self.power()
        while self.peek() in ("*", "/", "@"):
            (op, sign), right = self.take(), self.power()
            is_matmul = op == "@" or (op == "*" and self.structured and times(left.term, right.term).op != "*")
            self.structured |= is_matmul
            left = _node("matmul" if is_matmul else op, [left, right], sign)
        return left

    def power(self) -> Parsed:
        if self.peek() in ("-", "+"):
            op, sign = self.take()
            operand = self.nested(self.power)
            if op == "-" and operand.term is INFINITY:
                return Parsed(MINUS_INFINITY, sign[0], operand.end, (sign[0], operand.end))
            return _node("neg", [operand], sign) if op == "-" else operand
        base = matrix_syntax.with_transposes(self, self.primary())
        if self.peek() != "**":
            return base
        sign = self.take()[1]
        return _node("**", [base, self.nested(self.power)], sign)

    def primary(self) -> Parsed:
        if self.peek() == "(":
            start = self.take()[1][0]
            inner = self.nested(self.disjunction)
            return Parsed(inner.term, inner.start, inner.end, (start, self.close()), inner.parts, inner.sign)
        kind = self.tokens[self.index].lastgroup if self.peek() else None
        if kind is None or self.peek() in _WORDS:
            raise self.unexpected("a number, a name or '('")
        token, place = self.take()
        if token in _AVERAGES and self.peek() == "[":
            self.take()
            return self.average(_AVERAGES[token], place, "]")
        if kind == "name" and self.peek() == "(":
            return self.call(token, place)
        if kind == "name" and self.peek() == "'":
            return analysis_syntax.with_primes(self, token, place)
        try:
            term = num(exact_literal(token)) if kind == "number" else self.named(token)
        except ValueError as error:
            raise ParseError(str(error), *place) from None
        return Parsed(term, *place, place)

    def close(self, bracket: str = ")") -> int:
        if self.peek() != bracket:
            raise self.unexpected("an operator" if self.peek() else repr(bracket))
        return self.take()[1][1]

    def named(self, name: str) -> Term:
        if name in self.declared:
            self.structured |= self.declared[name].op not in ("real", "int")
            return self.declared[name]
        if name in ("pi", "π", "E"):
            return E if name == "E" else PI
        if name == "I" and matrix_syntax.means_identity(self):
            self.structured = True
            return IDENTITY
        if name == "oo":
            self.structured = True
            return INFINITY
        if not name.isidentifier():
            raise ValueError(f"{name!r} is not a name; write ** for a power")
        if self.closed:
            raise ValueError(f"{name!r} is not declared")
        return variable(name)

    def call(self, name: str, place: tuple[int, int]) -> Parsed:
        op = _ALIASES.get(name, name)
        if found := matrix_syntax.call(self, name, place):
            return found
        if name in self.declared and self.declared[name].op in ("call", "vector", "vector_call"):
            head, (parts, end) = self.declared[name], self.arguments()
            op = "call" if head.op == "call" else "vector_call"
            return self.structure(
                make(op, *(as_argument(each.term) for each in parts), *head.args, name=head.name), parts, place, end
            )
        if name in self.declared:
            raise ParseError(f"{name!r} is a variable, not a function; write {name}*(...) for a product", *place)
        if name in analysis_syntax.NAMES and (found := analysis_syntax.call(self, name, place)):
            return found
        if name in STRUCTURE_NAMES:
            return self.structure_call(name, place)
        if op not in FUNCTIONS:
            close = difflib.get_close_matches(name, FUNCTIONS, 1)
            advice = f"did you mean {close[0]}?" if close else f"write {name}*(...) for a product"
            raise ParseError(f"unknown function {name!r}; {advice}", *place)
        parts, end = self.arguments()
        if not FUNCTIONS[op][0] <= len(parts) <= FUNCTIONS[op][1]:
            raise ParseError(
                f"{name} does not take {len(parts)} argument{'' if len(parts) == 1 else 's'}", place[0], end
            )
        return _node(op, parts, place, end)

    def arguments(self, bracket: str = ")") -> tuple[list[Parsed], int]:
        parts: list[Parsed] = []
        while not parts or self.peek() == ",":
            self.take()
            parts.append(self.nested(self.disjunction))
        return parts, self.close(bracket)

    def structure(
        self, term: Term, written: list[Parsed], sign: tuple[int, int], end: int, start: int | None = None
    ) -> Parsed:
        """A term whose arguments are the `written` parts, or are built from them."""
        self.structured = True
        place = (sign[0] if start is None else start, end)
        return _within_limits(Parsed(term, *place, place, _parts(term, list(written), place), sign))

    def structure_call(self, name: str, place: tuple[int, int]) -> Parsed:
        try:
            if name in _BINDERS or (name in _FAMILIES and self.bound_ahead()):
                return self.binder(_FAMILIES.get(name, name), place)
        except IllSorted as error:
            raise ParseError(str(error), *place) from None
        if name in _OF_SETS or (name == "finite" and self.is_set_ahead()):
            return self.about_sets(name, place)
        if name in (*_AVERAGES, "Var"):
            self.take()
            found = self.average(_AVERAGES.get(name, name), place, ")")
            if name in _AVERAGES and not any(is_random(each.term) for each in found.parts):
                message = f"nothing here is declared random; write {name}*(...) for a product"
                raise ParseError(message, found.start, found.end)
            return found
        parts, end = self.arguments()
        args = [part.term for part in parts]
        if name == "surely":
            return self.structure(make("forall", args[0], OUTCOME, *args[1:]), parts, place, end)
        if name == "known" and args[1:]:
            args[1:] = [constructions.information(args[1:])]
        return self.structure(make(name, *args), parts, place, end)

    def average(self, op: str, place: tuple[int, int], bracket: str) -> Parsed:
        """The rest of E[X] or of E[X | Y, Z]."""
        body = self.nested(self.disjunction)
        if self.peek() != "|":
            return self.structure(make(op, body.term), [body], place, self.close(bracket))
        given, end = self.arguments(bracket)
        try:
            term = constructions.conditional(op, body.term, [each.term for each in given])
        except IllSorted as error:
            raise ParseError(str(error), given[0].start, given[-1].end) from None
        return self.structure(term, [body, *given], place, end)

    def is_set_ahead(self) -> bool:
        """Whether a call goes on `(A)`, with a name that could be a set's."""
        name, after = [*(token[0] for token in self.tokens[self.index + 1 : self.index + 3]), "", ""][:2]
        return after == ")" and name in self.declared and self.declared[name].op not in ("real", "int")

    def set(self) -> tuple[Term, list[Parsed], int]:
        """A or A(i): its symbol, its indices, and where it ends."""
        name, place = self.take()
        if name not in self.declared or self.declared[name].op in ("real", "int"):
            raise ParseError("expected a set here, declared as for a function, or two limits as in (i, 1, n)", *place)
        indices, end = self.arguments() if self.peek() == "(" else ([], place[1])
        return symbol(name, random=is_random(self.declared[name])), indices, end

    def element_of(self, name: str) -> str:
        """A set that is declared a vector is a set of vectors."""
        return "vector" if name in self.declared and self.declared[name].op.startswith("vector") else "real"

    def about_sets(self, name: str, place: tuple[int, int]) -> Parsed:
        self.take()
        sort, sets = self.element_of(self.peek()), [self.set()]
        if name == "subset":
            self.close(",")
            sets.append(self.set())
        indices = [each for _, own, _ in sets for each in own]
        x = fresh(make(sort, name="x"), [x for each in indices for x in each.term.variables])
        first, *other = (constructions.member(x, head, *(each.term for each in own)) for head, own, _ in sets)
        term = (
            constructions.over_set("forall", other[0], x, first) if other else constructions.about_set(name, x, first)
        )
        return self.structure(term, [], place, self.close())

    def bound_ahead(self) -> tuple[Term, bool] | None:
        """The variable of a call that goes on `body, (i, low, high)` or `body, (x, set)`, and whether it has limits."""
        depth, scope = 0, list[str]()
        for index in range(self.index, len(self.tokens)):
            token = self.tokens[index][0]
            depth += (token in "([") - (token in ")]")
            if depth == 0 or (scope and depth == 1):
                break
            if scope:
                scope += [token] if depth == 2 and token == "," else []
                continue
            match [each[0] for each in self.tokens[index - 1 : index + 4]] if depth == 2 else None:
                case [",", "(", name, ",", kind] if name.isidentifier() and name not in _WORDS:
                    scope = [name, kind]
        if not scope:
            return None
        name, kind, *commas = scope
        sort = "int" if commas[1:] else kind if kind in _SORTS else self.element_of(kind)
        return make(sort, name=name), bool(commas[1:])

    def binder(self, name: str, place: tuple[int, int]) -> Parsed:
        """The rest of Sum(body, scope) or of Sum(body, scope, condition)."""
        if not (ahead := self.bound_ahead()):
            raise ParseError(f"write {name}(..., (i, low, high))", *place)
        (bound, has_limits), outside = ahead, self.declared
        self.declared = inside = {**outside, bound.name: bound}
        bodies = []
        for bracket in "(," if name == "KL" else "(":
            self.close(bracket)
            bodies.append(self.nested(self.disjunction))
        self.declared = outside
        self.close(",")
        self.close("(")
        at = self.take()[1]
        scope, membership = self.scope(bound, has_limits)
        conditions = []
        if self.peek() == ",":
            self.take()
            self.declared = inside
            conditions.append(self.nested(self.disjunction))
            self.declared = outside
        limits = [each.term for each in scope] if has_limits else []
        term = constructions.over(
            name, [each.term for each in bodies], bound, limits, membership, *(x.term for x in conditions)
        )
        is_as_written = term.op in BINDERS and name not in ("KL", "filtration")  # these repeat their parts
        written = [Parsed(bound, *at, at), *bodies, *scope, *conditions] if is_as_written else []
        return self.structure(term, written, place, self.close())

    def scope(self, bound: Term, has_limits: bool) -> tuple[list[Parsed], Term]:
        """After the variable: the limits or the set's indices, and what says that the variable is in the set."""
        if has_limits:
            limits, end = self.arguments()
            if limits[2:]:
                raise ParseError("a range is (i, low, high)", limits[2].start, end)
            return limits, TRUE
        self.close(",")
        if self.peek() in _SORTS:
            self.take()
            self.close()
            return [], TRUE
        head, indices, end = self.set()
        if any(bound in each.term.variables for each in indices):
            raise ParseError(f"this set depends on an outer {bound}; rename the variable", indices[0].start, end)
        self.close()
        return indices, constructions.member(bound, head, *(each.term for each in indices))


def _parts(term: Term, written: list[Parsed], place: tuple[int, int]) -> tuple[Parsed, ...]:
    """The places of a term's arguments. One that has no text of its own has the place of the whole."""
    args = [arg for arg in term.args if arg is not OUTCOME] if written else []
    own = constructions.claimed(args, written, lambda each: each.term)
    return tuple(own[at] or Parsed(arg, *place, place, _parts(arg, written, place)) for at, arg in enumerate(args))


def _node(op: str, parts: list[Parsed], sign: tuple[int, int] | None = None, end: int = 0) -> Parsed:
    wants_conditions = op in (*_WORDS, "chain")
    for part in parts:
        if is_condition(part.term) != wants_conditions:
            message = "expected a condition here" if wants_conditions else "expected a number here, not a condition"
            raise ParseError(message, part.start, part.end)
    start, end = min(parts[0].outer[0], (sign or parts[0].outer)[0]), max(parts[-1].outer[1], end)
    term = make(op, *(part.term for part in parts))
    return _within_limits(Parsed(term, start, end, (start, end), tuple(parts), sign))


def _within_limits(parsed: Parsed) -> Parsed:
    if parsed.term.depth > MAX_DEPTH or parsed.term.size > MAX_SIZE:
        raise ParseError(f"more than {MAX_DEPTH} operations deep or {MAX_SIZE:,} long", parsed.start, parsed.end)
    return parsed
