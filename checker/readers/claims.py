"""Claim text, from the command line or from a row of a claim set, to steps."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Any

from checker.proof.document import Document, Lemma, Step
from checker.proof.problem import SYMBOL_KINDS, declared_symbols
from checker.proof.source import InputError, Source, Span, span_of
from checker.terms import (
    OUTCOME,
    VARIABLE_OPS,
    IllSorted,
    Parsed,
    ParseError,
    Sequent,
    Term,
    is_condition,
    parse_with_places,
    subterms,
    symbols_of,
    variable,
    variables_of,
)
from checker.terms.matrices import is_about_matrices
from checker.terms.operators import ANALYSIS, BINDERS, LAWS
from checker.terms.shapes import with_shapes
from checker.terms.term import OUTCOME_BINDERS

CLAIM = "<claim>"  # the name of a claim's source
MAX_CHARACTERS = 1_000_000  # of a claim, or of a line of a claim set
MAX_ASSUMPTIONS = 1_000
_FORM = "a claim set has one object a line, in UTF-8"
_ADVICE = {  # by the character that stopped the parser
    **dict.fromkeys("\\$", "; this looks like LaTeX, which `check --latex` reads"),
    ",": "; join conditions with `and`",
}


@dataclass(frozen=True)
class Kinds:
    """The names in a claim that are not plain real numbers."""

    integers: Sequence[str] = ()
    functions: Sequence[str] = ()
    randoms: Sequence[str] = ()
    vectors: Sequence[str] = ()
    matrices: Sequence[str] = ()


@dataclass(frozen=True)
class Row:
    """A line of a claim set: its claim, or what is wrong with it."""

    id: Any
    line: int
    content: Document | InputError
    read: Callable[[str], Document] | None = None  # the line with another claim


def read_claim(
    claim: str,
    assume: Sequence[str] = (),
    integers: Sequence[str] = (),
    reals: Sequence[str] = (),
    *,
    symbols: Mapping[str, Term] | None = None,
    closed: bool = False,
    split: bool = True,
) -> Document:
    """One lemma, with a step for each link of a chain if `split`. If `closed`, every name must be declared."""
    if len(assume) > MAX_ASSUMPTIONS:
        raise InputError(f"more than {MAX_ASSUMPTIONS:,} assumptions")
    scalars = declare(reals, integers)
    if both := sorted(scalars.keys() & (symbols or {})):
        raise InputError(f"{both[0]!r} is declared both a plain number and a function, vector or random variable")
    declared = scalars | dict(symbols or {})
    source = Source(CLAIM, claim)
    sources = [Source(f"<assumption {number}>", text) for number, text in enumerate(assume, 1)]
    assumed = [parse_condition(each, declared, closed) for each in sources]
    hypotheses = tuple(each.term for each in assumed)
    goal = parse_condition(source, declared, closed)
    used = tuple(each for each in variables_of(goal.term, *hypotheses) if each.op in VARIABLE_OPS)
    if not closed:
        _check_used(integers, symbols or {}, [goal.term, *hypotheses])
        for parsed, text in zip((goal, *assumed), (source, *sources), strict=True):
            _check_random(parsed, text)
        _check_direction(goal, source)
    _check_shapes(Sequent(used, hypotheses, goal.term), span_of(source, *goal.outer), source)
    variables = tuple(scalars.values()) if closed else used
    links = goal.parts if split and goal.term.op == "chain" else (goal,)
    steps = tuple(
        claim_step(source, link, Sequent(variables, hypotheses, link.term), number, len(links))
        for number, link in enumerate(links, 1)
    )
    return claim_document(source, steps)


def declare(reals: Sequence[str], integers: Sequence[str]) -> dict[str, Term]:
    _check_names(*reals, *integers)
    if both := sorted(set(reals) & set(integers)):
        raise InputError(f"{both[0]!r} is declared both real and integer")
    return {name: variable(name) for name in reals} | {name: variable(name, integer=True) for name in integers}


def declare_symbols(*kinds: Sequence[str]) -> dict[str, Term]:
    """The functions, the random variables, the vectors and the matrices."""
    _check_names(*(name for names in kinds for name in names))
    return declared_symbols(*kinds)


def _check_names(*names: str) -> None:
    for name in names:
        if not name.isidentifier() or name in ("and", "or", "not"):
            raise InputError(f"{name!r} is not a variable's name")


def _check_used(integers: Sequence[str], symbols: Mapping[str, Term], terms: Sequence[Term]) -> None:
    """A misspelt declaration would leave the intended name a plain real number, and so change the claim."""
    names = {each.name for each in variables_of(*terms)} | symbols_of(*terms).keys()
    names |= {
        part.args[1].name for part in subterms(*terms) if part.op in ANALYSIS & BINDERS
    }  # as in a sequence's limit
    for name in (*integers, *symbols):
        if name not in names:
            kind = "a function, vector or random variable" if name in symbols else "an integer"
            raise InputError(f"{name!r} is declared {kind}, but is in neither the claim nor an assumption")


def _check_shapes(sequent: Sequent, place: Span, source: Source) -> None:
    try:
        if is_about_matrices(sequent):
            with_shapes(sequent)
    except IllSorted as error:
        raise InputError(str(error), place, source) from None


def _check_random(parsed: Parsed, source: Source) -> None:
    """Var(X) == 0 is true of a plain number X, which is what X is if its declaration is forgotten."""
    for _, whole in parsed.places():
        if whole.term.op in OUTCOME_BINDERS:
            parts = whole.parts[:1] if whole.term.op in ("Lp", *LAWS) else whole.parts
            for part in (x for each in parts for x in (each.parts if each.term.op == "joint" else [each])):
                within = subterms(part.term)
                if OUTCOME not in within and any(each.name for each in within):
                    message = "nothing here is declared random; declare its random variables, as with --random X"
                    raise InputError(message, span_of(source, part.start, part.end), source)


def parse_condition(source: Source, declared: Mapping[str, Term], closed: bool = False) -> Parsed:
    if len(source.text) > MAX_CHARACTERS:
        raise InputError(f"{source.file.strip('<>')} is longer than {MAX_CHARACTERS:,} characters")
    try:
        parsed = parse_with_places(source.text, declared, closed=closed)
    except ParseError as error:
        advice = _ADVICE.get(source.text[error.start : error.end], "") if error.message.startswith("expected a") else ""
        raise InputError(error.message + advice, span_of(source, error.start, error.end), source) from None
    if not is_condition(parsed.term):
        raise InputError("expected a relation, such as x <= y", span_of(source, *parsed.outer), source)
    return parsed


def claim_step(source: Source, goal: Parsed, sequent: Sequent, number: int = 1, total: int = 1) -> Step:
    places = dict(goal.places())
    sign = next((part.sign for part in places.values() if part.sign), goal.outer)
    return Step(
        id=f"claim/{number}",
        description=f"step {number} of {total}" if total > 1 else "the claim",
        location=span_of(source, *sign),
        sequent=sequent,
        spans={path: span_of(source, part.start, part.end) for path, part in places.items()},
        signs={path: span_of(source, *part.sign) for path, part in places.items() if part.sign},
        chain=0 if total > 1 else None,
        notes=("e is read as a variable; Euler's number is E",) if _has_power_of_e(sequent) else (),
    )


def _has_power_of_e(sequent: Sequent) -> bool:
    """An author who assumes something of e knows that it is a variable."""
    e = variable("e")
    is_base = any(part.op == "**" and part.args[0] is e and part.args[1].variables for part in subterms(sequent.goal))
    return is_base and not any(e in each.variables for each in sequent.hypotheses)


def claim_document(source: Source, steps: tuple[Step, ...]) -> Document:
    lemma = Lemma("claim", "claim", span_of(source, 0, len(source.text)), steps)
    return Document((lemma,), {source.file: source})


def _check_direction(goal: Parsed, source: Source) -> None:
    links = [link for link in goal.parts if link.term.op[0] in "<>"] if goal.term.op == "chain" else []
    for link in links:
        if link.term.op[0] != links[0].term.op[0] and link.sign:
            message = f"this chain has both {links[0].term.op} and {link.term.op}, so it says nothing about its ends"
            raise InputError(message, span_of(source, *link.sign), source)


def read_rows(file: IO[bytes]) -> Iterator[Row]:
    """A row for each line that is not blank. A bad line never stops the rest."""
    number = 0
    while line := file.readline(MAX_CHARACTERS + 1):
        number += 1
        if len(line) > MAX_CHARACTERS:
            while line and not line.endswith(b"\n"):
                line = file.readline(MAX_CHARACTERS)
            yield Row(None, number, InputError(f"the line is longer than {MAX_CHARACTERS:,} bytes"))
        elif line.strip():
            yield _read_row(line, number)


def _read_row(line: bytes, number: int) -> Row:
    try:
        row = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        return Row(None, number, InputError(f"not valid JSON: {getattr(error, 'msg', error)}; {_FORM}"))
    if not isinstance(row, dict):
        return Row(None, number, InputError(f"expected a JSON object; {_FORM}"))
    name = row.get("id") if isinstance(row.get("id"), str | int) else None
    try:
        if not isinstance(row.get("claim"), str):
            raise InputError('"claim" must be given, as a string')
        assume, integers, reals = (_strings(row, key) for key in ("assume", "int", "real"))
        symbols = declare_symbols(*(_strings(row, key) for key in SYMBOL_KINDS))

        def read(claim: str) -> Document:
            return read_claim(claim, assume, integers, reals, symbols=symbols, closed="real" in row, split=False)

        return Row(name, number, read(row["claim"]), read)
    except InputError as error:
        return Row(name, number, error)


def _strings(row: Mapping[str, Any], key: str) -> list[str]:
    value = row.get(key, [])
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise InputError(f'"{key}" must be a list of strings')
    return value
