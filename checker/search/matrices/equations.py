"""Traces, equations between matrices, inverses and gradients."""

from collections.abc import Iterator
from functools import reduce

from checker.kernel.analysis.rules import arbitrary, at
from checker.kernel.matrices.rules import ATOMS, RULES, along, probes
from checker.kernel.matrices.table import LETTERS
from checker.kernel.matrices.words import Word, mirrored, polynomial, shape, sizes_along, spelt, with_plain_traces
from checker.kernel.theories.forms import atoms, has_value, is_total, normal, statements
from checker.kernel.theories.rules import is_plain
from checker.kernel.verdict import Rejected
from checker.search.analysis.state import Calculation
from checker.search.matrices.rewriting import simplified, system_of, word_of
from checker.search.theories.algebra import frame_of
from checker.search.theories.state import FULL, LINEAR, PLAIN
from checker.terms import ONE, ZERO, Term, equal, make, num, sort_of, subterms
from checker.terms.domains import domain
from checker.terms.matrices import has_matrices, matmul, shape_of, transposed

_LINEAR_LETTERS = ("Sum", "Mean", "MatrixGradient", "Hessian")  # these are known only through traces

_LONG_PRODUCT = 6  # factors; the square of a longer one is too large to help


def law(state: Calculation, name: str, level: int = PLAIN, /, **values: Term) -> bool:
    """Apply a row of the table of matrices."""
    return state.apply(
        name, *(each for letter, value in values.items() for each in (LETTERS[letter], value)), level=level
    )


def matrices_in(*terms: Term) -> list[Term]:
    """Those that have no bound variable."""
    parts = (part for part in subterms(*terms) if sort_of(part) == "matrix")
    return [part for part in parts if not any(x.name.startswith("@") for x in part.variables)]


def evaluate_trace(state: Calculation, trace: Term) -> Term | None:
    system = system_of(state)
    (value, steps), plain = system.value_of(trace), with_plain_traces(trace)
    if plain is trace and not steps:
        return next(
            filter(None, (_through_letter(state, trace, it) for it in _from_linear_letters(word_of(trace)))), None
        )
    if not all(system.establish(rule) for rule, _ in steps):
        return None
    applications = [("trace", [trace]), *(("trace_of_zero", [rule.matrix, after]) for rule, after in steps)]
    if not all(state.apply(rule, *terms) for rule, terms in applications):
        return None
    facts = {fact for rule, terms in applications for fact in statements(RULES[rule](terms)[1])}
    state.superseded -= facts
    state.record(trace, value)
    state.superseded |= facts - {normal(equal(trace, value))}
    return state.values.get(trace)


def _from_linear_letters(word: Word) -> Iterator[Word]:
    for reading in (word, mirrored(word)):
        for place, (matrix, is_transposed) in enumerate(reading):
            if matrix.op in _LINEAR_LETTERS and not is_transposed:
                yield reading[place:] + reading[:place]


def _through_letter(state: Calculation, trace: Term, word: Word) -> Term | None:
    """The trace of a word that starts with a sum, an expectation or a gradient."""
    letter = word[0][0]
    rest = spelt(word[1:], shape(letter)[0])
    if letter.op == "Sum":
        i, (m, n) = arbitrary("int", trace), letter.args[2:]
        family = make("matrix", make("vector_call", i, name="F"))
        terms = [family, at(letter, i), LETTERS["A"], rest, LETTERS["m"], m, LETTERS["n"], n]
        value = make("Sum", make("trace", matmul(at(letter, i), rest)), i, m, n)
        is_known = state.apply("trace_of_sum", *terms)
    elif letter.op == "Mean":
        value = make("Mean", make("trace", matmul(letter.args[0], rest)))
        is_known = law(state, "trace_of_mean", X=letter.args[0], A=rest)
    else:
        return _through_gradient(state, trace, word)
    return value if is_known and state.apply("trace", make("trace", matmul(letter, rest))) else None


def _through_gradient(state: Calculation, trace: Term, word: Word) -> Term | None:
    gradient, rest = word[0][0], word[1:]
    directions = [transposed(spelt(rest, shape(gradient)[0]))]
    if gradient.op == "Hessian":
        if ONE not in (sizes := sizes_along(rest)):
            return None
        directions = [transposed(spelt(rest[sizes.index(ONE) :], ONE)), spelt(rest[: sizes.index(ONE)], ONE)]
    if not is_explicit(gradient) or not state.apply("gradient", gradient, *directions, level=LINEAR):
        return None
    product, value = statements(RULES["gradient"]([gradient, *directions])[1])[1].args
    return value if product is trace or state.apply("trace", product) else None


def _directions(gradient: Term) -> list[Term]:
    return [make("sized", x, *shape(gradient.args[2])) for x in probes(gradient)][: 1 + (gradient.op == "Hessian")]


def is_explicit(gradient: Term) -> bool:
    """Whether differentiating gives more than the gradient itself."""
    try:
        return gradient not in subterms(normal(along(gradient, *_directions(gradient))[0]))
    except Rejected:
        return False


def value_gradient(state: Calculation, gradient: Term) -> bool:
    if is_explicit(gradient):
        return state.apply("gradient", gradient, *_directions(gradient), level=LINEAR)
    instances(state, [gradient.args[2]])
    hypotheses(state)
    return state.is_valued(gradient)


def within_totals(state: Calculation) -> None:
    """Sums and expectations, with the traces in them worked out."""
    while new := [
        each for each in state.atoms("Sum", "Mean") if has_matrices(each) and state.first_time("total", each)
    ]:
        for whole in (each for each in new if sort_of(each) == "number"):
            frame = frame_of(whole, *state.known)
            bounds = (
                [
                    make("<=", *pair)
                    for pair in zip((frame.limits[0], frame.index), (frame.index, frame.limits[1]), strict=True)
                ]
                if frame.limits
                else []
            )
            body = frame.body(whole)
            plain = simplified(state.supposing(frame.index, *bounds).worked_out(body))
            if plain is not body and state.linear("==", frame, [(ONE, body), (-ONE, plain)], LINEAR):
                state.first_time("total", normal(frame.total(plain)))
                state.focus.append(has_value(normal(frame.total(plain))))


def hypotheses(state: Calculation) -> None:
    """What a hypothesis says by having a value."""
    inherited = state.outer.known if state.outer else ()
    for each in state.stated("==", "<=", "<", "!="):
        for atom in atoms(each) if each not in inherited and (each not in state.facts or each in state.focus) else ():
            if atom.op in ATOMS and not is_total(atom) and state.first_time("parts", atom):
                state.apply("parts", atom)


def instances(state: Calculation, points: list[Term] | None = None) -> None:
    """Hypotheses about all vectors, at those of the goal that have the same shape."""
    if points is None:
        given = [arg.args[0] for part in subterms(state.goal) for arg in part.args if arg.op == "entries"]
        points = [each for each in [*given, *pieces(state)] if each in matrices_in(each)]
    waiting = [each for each in state.stated("forall") if each.args[1].op == "vector"]
    for _ in range(2):
        found: list[Term] = []
        for statement in waiting:
            x = statement.args[1]
            shapes = {part.args[1:] for part in subterms(statement) if part.op == "sized" and part.args[0] is x}
            for point in [each for each in dict.fromkeys(points) if shape_of(each) in shapes][:4]:
                if state.apply("instance", statement, make("entries", point)):
                    found += statements(at(statement, make("entries", point)))
        state.focus += [each for each in found if each.op != "forall" and each not in state.focus]
        waiting = [each for each in found if each.op == "forall"]


def pieces(state: Calculation) -> list[Term]:
    """The matrices of which the goal's inner products and norms are taken, and the columns that end its words."""
    found: list[Term] = []
    for trace in (each for each in atoms(state.goal) if each.op == "trace"):
        factors = word_of(trace)
        found += [factors[0][0]] if factors[0][1] else []
        printed = _factors(trace.args[0])
        half = printed[len(printed) // 2 :]
        if len(printed) % 2 == 0 and any(each.op in ("+", "-") for each in half):  # it may be a square as it stands
            found.append(reduce(matmul, half))
        if trace.args[0].op == "matmul" and trace.args[0].args[0].op == "transpose" and len(printed) < _LONG_PRODUCT:
            found.append(trace.args[0].args[1])
        for plain in (each for each in atoms(system_of(state).value_of(trace)[0]) if each.op == "trace"):
            for word in (word_of(plain), mirrored(word_of(plain))):
                ends = [at for at in range(1, len(word)) if sizes_along(word)[-1] is ONE or at * 2 >= len(word) - 1]
                found += [spelt(word[at:], ONE) for at in reversed(ends)]
    return list(dict.fromkeys(map(normal, found)))


def _factors(product: Term) -> list[Term]:
    """With no sum multiplied out."""
    if product.op == "**" and product.args[1] is num(2):
        return _factors(product.args[0]) * 2
    return [it for each in product.args for it in _factors(each)] if product.op == "matmul" else [product]


def inverses_and_roots(state: Calculation) -> None:
    for matrix in matrices_in(*state.focus):
        if matrix.op in ("inverse", "sqrtm") and state.first_time("letter", matrix):
            if all(state.have(each, LINEAR) for each in domain(matrix)):
                law(state, "inverse" if matrix.op == "inverse" else "root", A=matrix.args[0])
            else:
                _right_inverse(state, matrix)


def both_ways(state: Calculation) -> None:
    """Square matrices whose product is the identity commute."""
    for rule in system_of(state).rules[:] if not state.parent else ():
        terms = polynomial(rule.matrix)
        if len(rule.word) == 2 and set(terms) == {rule.word, ()} and len(set(sizes_along(rule.word))) == 1:
            left, right = (spelt(each, ONE) for each in (rule.word[:1], rule.word[1:]))
            if "inverse" not in (matrix.op for matrix, _ in rule.word) and law(state, "right_inverse", A=left, B=right):
                law(state, "inverse", A=left)
                show_equations(state)


def _right_inverse(state: Calculation, inverse: Term) -> None:
    """The other side of an equation that gives this inverse."""
    for gap in _equations(state):
        if gap.op == "-" and inverse in gap.args and inverse.op == "inverse":
            law(state, "right_inverse", LINEAR, A=inverse.args[0], B=gap.args[gap.args[0] is inverse])


def _equations(state: Calculation) -> list[Term]:
    goals = [goal for goal in state.goal.args if goal not in state.known]
    return [
        goal.args[0].args[0]
        for goal in goals
        if goal.op == "==" and goal.args[0].op == "squares" and goal.args[1] is ZERO
    ]


def show_equations(state: Calculation) -> None:
    for gap in _equations(state):
        system = system_of(state)
        rest, steps = system.reduced(gap)
        if rest and system.complete():
            rest, steps = system.reduced(gap)
        is_linear = any(matrix.op in _LINEAR_LETTERS for word in rest for matrix, _ in word)
        if is_linear and state.first_time("entries", gap):
            state.apply("entries", gap, level=FULL if state.level > PLAIN else LINEAR)
        elif all(each.variables for each in rest.values()) and not system.combine(gap, steps):
            for inverse in (each for each in gap.args if gap.op == "-" and state.first_time("right", each)):
                _right_inverse(state, inverse)


def traces(state: Calculation) -> None:
    current = [each for each in (*state.focus, *state.facts) if is_plain(each) and each not in state.superseded]
    for trace in dict.fromkeys(atom for each in current for atom in atoms(each) if atom.op == "trace"):
        state.worked_out(trace)


def completed_traces(state: Calculation) -> None:
    if state.atoms("trace") and system_of(state).complete():
        state.failed.clear()
        traces(state)
