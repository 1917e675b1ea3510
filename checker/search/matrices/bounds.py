"""Eigenvalues, norms, determinants and ranks: which rows of the table bear on a goal."""

from itertools import combinations, permutations, product

from checker.kernel.matrices.words import polynomial, shape, spelt
from checker.kernel.theories.forms import atoms, normal
from checker.search.analysis.state import Calculation
from checker.search.matrices.equations import law, matrices_in, pieces
from checker.search.matrices.rewriting import as_matrix, simplified, system_of
from checker.search.theories.state import FULL, LINEAR
from checker.terms import ONE, ZERO, Term, less, make, num, sort_of, substitute, subterms, unequal
from checker.terms.matrices import frobenius_product, matmul, transposed

_MOST_PIECES = 8


def _arguments(state: Calculation, op: str, *, derived: bool = True) -> list[Term]:
    return [atom.args[0] for atom in state.atoms(op, derived=derived)]


def _with_eigenvalues(state: Calculation) -> list[Term]:
    """The matrices of whose least eigenvalue something is said."""
    stated = (atom for each in state.stated("<", "<=", "==") for atom in atoms(each))
    found = [atom.args[0] for atom in (*atoms(state.goal), *stated) if atom.op == "lambda_min"]
    return list(dict.fromkeys(found))[:_MOST_PIECES]


def _is_inequality(state: Calculation) -> bool:
    """Or needs one, to show that a divisor is not 0."""
    divisors = (each.args[1] for each in subterms(state.goal) if each.op == "/" and each.args[1].op == "+")
    has_divisor = any(atom.op == "trace" for each in divisors for atom in atoms(each))
    return has_divisor or any(goal.op != "==" for goal in state.goal.args)


def squares(state: Calculation) -> None:
    """Signs of squares, and quadratic forms against eigenvalues."""
    for each in state.stated("!="):
        if each.args[0].op == "squares":
            law(state, "matrix_square", A=each.args[0].args[0])
    for trace in state.atoms("trace", derived=False):  # under a root, in a norm
        match trace.args[0].op, trace.args[0].args:
            case "matmul", [left, right] if left is transposed(right):
                law(state, "matrix_square", A=right)
    if not _is_inequality(state) or not state.atoms("trace", derived=False):
        return
    found = pieces(state)[:_MOST_PIECES]
    found += [normal(matmul(a, u)) for a in _projections(state) for u in found[:2] if shape(a)[1] is shape(u)[0]]
    for piece in found:
        law(state, "matrix_square", A=piece)
    for matrix in _with_eigenvalues(state):
        rows = shape(matrix)[0]
        for piece in (each for each in (*found, make("Identity", rows)) if shape(each)[0] is rows):
            if _occurs(state, frobenius_product(piece, matmul(matrix, piece))):
                law(state, "rayleigh", A=matrix, U=piece)


def _projections(state: Calculation) -> list[Term]:
    """Each matrix that is its own square, and its complement."""
    found = [spelt(rule.word[:1], ONE) for rule in system_of(state).rules if rule.word == rule.word[:1] * 2]
    return [each for matrix in found for each in (matrix, make("Identity", shape(matrix)[0]) - matrix)]


def _occurs(state: Calculation, trace: Term) -> bool:
    """Whether the goal or a hypothesis has one of the trace's largest words."""
    system = system_of(state)
    traces = [atom for each in state.focus for atom in atoms(each) if atom.op == "trace"]
    present = {atom for each in traces for atom in atoms(system.value_of(each)[0])}
    own = [atom for atom in atoms(system.value_of(trace)[0]) if atom.op == "trace"]
    return any(atom in present and atom.size >= max(each.size for each in own) for atom in own)


def least_eigenvalues(state: Calculation) -> None:
    """A lower bound on an eigenvalue, from the same bound on the quadratic form."""
    for goal in (each for each in state.goal.args if each.op in ("<", "<=") and each not in state.known):
        gap = goal.args[1] - goal.args[0]
        for atom in (each for each in atoms(gap) if each.op == "lambda_min"):
            slope = simplified(substitute(gap, {atom: ONE}) - substitute(gap, {atom: ZERO}))
            if not atoms(slope) and state.is_positive(slope) and state.first_time("least", atom, goal):
                name = "least_eigenvalue_strictly" if goal.op == "<" else "least_eigenvalue"
                if law(state, name, FULL, A=atom.args[0], c=simplified(-substitute(gap, {atom: ZERO}) / slope)):
                    break


def eigenvalues(state: Calculation) -> None:
    inverted = [each.args[0] for each in matrices_in(state.goal) if each.op == "inverse"]
    for matrix in inverted if any(each.op in ("lambda_min", "opnorm") for each in atoms(state.goal)) else ():
        law(state, "eigenvalue_inverse", A=matrix)
    for matrix in _with_eigenvalues(state):
        if not state.first_time("eigenvalue", matrix):
            continue
        terms, rows = dict(system_of(state).reduced(matrix)[0]), shape(matrix)[0]
        shift = terms.pop((), ZERO)
        scale = next(iter(terms.values()), ZERO)
        if shift is ZERO and scale in (ONE, num(-1)):
            _same_eigenvalues(state, matrix)
            continue
        base = as_matrix({word: simplified(each / scale) for word, each in terms.items()}, rows) if terms else matrix
        for a, other in ((scale, base), (simplified(-scale), -base)):
            if law(state, "eigenvalue_affine", A=other, B=matrix, a=a, b=shift):
                break
    present = _with_eigenvalues(state)
    for matrix in (each for each in present if -each in present):
        law(state, "eigenvalue_order", A=matrix)


def _same_eigenvalues(state: Calculation, matrix: Term) -> None:
    for other in _with_eigenvalues(state):
        if other is not matrix and shape(other) == shape(matrix) and not system_of(state).reduced(matrix - other)[0]:
            law(state, "eigenvalue_affine", A=other, B=matrix, a=ONE, b=ZERO)


def operator_norms(state: Calculation) -> None:
    known = [atom.args[0] for each in state.stated("<", "<=", "==") for atom in atoms(each) if atom.op == "opnorm"]
    bounded = (each.args[0] for each in atoms(state.goal) if each.op == "lambda_min" and each.args[0].op == "neg")
    known += [
        it.args[0] for it in bounded if any(_is_applied(state, it.args[0], u) for u in pieces(state))
    ]  # by lambda_max
    present = list(dict.fromkeys([*_arguments(state, "opnorm", derived=False), *known]))[:_MOST_PIECES]
    for matrix in present:
        _norm_of_parts(state, matrix)
        if _with_eigenvalues(state) and not law(state, "opnorm_symmetric", A=matrix):
            law(state, "opnorm_eigenvalue", A=matrix)
        for piece in sorted(pieces(state), key=lambda each: each.op not in ("+", "-"))[:_MOST_PIECES]:
            for side in (each for each in (matrix, transposed(matrix)) if shape(each)[1] is shape(piece)[0]):
                if _occurs(state, frobenius_product(matmul(side, piece), matmul(side, piece))) or _is_applied(
                    state, side, piece
                ):
                    law(state, "opnorm_bound", A=side, U=piece)
        if _occurs(state, frobenius_product(matrix, matrix)):
            law(state, "opnorm_frobenius", A=matrix)
            law(state, "rank_bounds", A=matrix)
    parts = [each for each in _arguments(state, "opnorm") if each not in present and each.op in ("+", "-")]
    for one, other in (*permutations(present, 2), *product(present, parts[:_MOST_PIECES])):
        ours, theirs = (system_of(state).reduced(each)[0] for each in (one, other))
        if ours and ours.keys() == theirs.keys():
            word = next(iter(ours))
            law(state, "opnorm_scaled", A=other, B=one, a=simplified(ours[word] / theirs[word]))


def _is_applied(state: Calculation, matrix: Term, piece: Term) -> bool:
    return normal(matmul(matrix, piece)) in pieces(state)


def _norm_of_parts(state: Calculation, matrix: Term) -> None:
    law(state, "opnorm_transposed", A=matrix.args[0] if matrix.op == "transpose" else matrix)
    if matrix.op in ("matmul", "+", "-") and _is_inequality(state):
        left, right = matrix.args
        if matrix.op == "-":
            law(state, "opnorm_scaled", A=right, B=-right, a=-ONE)
            law(state, "opnorm_scaled", A=matrix, B=left + -right, a=ONE)
        law(
            state,
            "opnorm_product" if matrix.op == "matmul" else "opnorm_triangle",
            A=left,
            B=-right if matrix.op == "-" else right,
        )
        for each in (left, right):
            _norm_of_parts(state, each)
    elif matrix.op == "*":
        a, other = matrix.args if sort_of(matrix.args[1]) == "matrix" else matrix.args[::-1]
        law(state, "opnorm_scaled", A=other, B=matrix, a=a)
        _norm_of_parts(state, other)
    elif matrix.op == "Identity":
        law(state, "opnorm_symmetric", A=matrix)


def cauchy_schwarz(state: Calculation) -> None:
    if not _is_inequality(state):
        return
    found = pieces(state)[:_MOST_PIECES]
    for piece in (each for each in found if each.op in ("+", "-")):
        law(state, "matrix_triangle", A=piece.args[0], B=piece.args[1] if piece.op == "+" else -piece.args[1])
    for one, other in (pair for pair in combinations(found, 2) if shape(pair[0]) == shape(pair[1])):
        if _occurs(state, frobenius_product(one, other)):
            law(state, "matrix_cauchy_schwarz", A=one, B=other)
        for matrix in (each for each in _with_eigenvalues(state) if shape(each)[0] is shape(one)[0]):
            if all(
                _occurs(state, frobenius_product(u, matmul(matrix, v)))
                for u, v in ((one, other), (one, one), (other, other))
            ):
                law(state, "weighted_cauchy_schwarz", A=matrix, U=one, V=other)


def products_of_definite(state: Calculation) -> None:
    """Traces of products, and inverses, of matrices that are ordered."""
    present = _with_eigenvalues(state) if _is_inequality(state) else []
    for one, other in (pair for pair in permutations(present, 2) if shape(pair[0]) == shape(pair[1])):
        if _occurs(state, make("trace", matmul(one, other))):
            law(state, "trace_of_product", A=one, B=other)
            law(state, "eigenvalue_trace", A=other)
            law(state, "trace_of_product", A=-one, B=other)
    for matrix in (each for each in present if _occurs(state, make("trace", each))):
        law(state, "eigenvalue_trace", A=matrix)
    inverted = [each.args[0] for each in matrices_in(state.goal) if each.op == "inverse"]
    for one, other in (pair for pair in permutations(inverted, 2) if shape(pair[0]) == shape(pair[1])):
        law(state, "inverse_antitone", LINEAR, A=one, B=other)


def determinants(state: Calculation) -> None:
    present = _arguments(state, "det", derived=False)
    for matrix in present:
        _det_of_parts(state, matrix)
    for matrix in present:
        if matrix.op in ("+", "-") and len(present) > 1 and state.first_time("update", matrix):
            _updated(state, matrix)
    for one, other in combinations(_arguments(state, "det")[:_MOST_PIECES], 2):
        if shape(one) == shape(other) and not system_of(state).reduced(one - other)[0]:
            law(state, "det_scaled", A=one, B=other, a=ONE)
    needs_sign = _is_inequality(state) or any(part.op in ("log", "sqrt") for part in subterms(state.goal))
    for matrix in (each for each in present if needs_sign and (_with_eigenvalues(state) or each.op == "+")):
        if not state.shows(less(ZERO, make("det", matrix))) and state.first_time("definite", matrix):
            law(state, "det_positive", FULL, A=matrix)
        if state.atoms("trace", "lambda_min", derived=False) and not state.parent:
            law(state, "det_definite", A=matrix)


def _det_of_parts(state: Calculation, matrix: Term) -> None:
    if not state.first_time("det", matrix):
        return
    if shape(matrix)[0] is ONE:
        law(state, "det_of_number", A=matrix)
    parts: list[Term] = []
    match matrix.op, matrix.args:
        case "matmul", [left, right] if shape(left) == shape(right):
            parts = [left, right] if law(state, "det_product", A=left, B=right) else []
        case "transpose", [only]:
            parts = [only] if law(state, "det_transposed", A=only) else []
        case "inverse" | "sqrtm", [only]:
            parts = [only, matmul(only if matrix.op == "inverse" else matrix, matrix)]
        case "*" | "neg", _:
            (only,) = [each for each in matrix.args if sort_of(each) == "matrix"]
            scale = next((each for each in matrix.args if each is not only), -ONE)
            parts = [only] if law(state, "det_scaled", A=only, B=matrix, a=scale) else []
    if not system_of(state).reduced(matrix - make("Identity", shape(matrix)[0]))[0]:
        law(state, "det_identity", A=matrix)
    for part in parts:
        _det_of_parts(state, part)


def _updated(state: Calculation, matrix: Term) -> None:
    """The determinant lemma, and with it Sylvester's."""
    for base, change in (matrix.args, matrix.args[::-1]) if matrix.op == "+" else ((matrix.args[0], -matrix.args[1]),):
        terms = polynomial(change)
        word = next(iter(terms))
        if len(terms) == 1 and word[1:]:
            _det_of_parts(state, base)
            cut = max(range(1, len(word)), key=lambda at: shape(spelt(word[:at], ONE))[1] is not shape(base)[0])
            left, right = terms[word] * spelt(word[:cut], ONE), spelt(word[cut:], ONE)
            if state.have(unequal(make("det", base), ZERO), LINEAR) and law(
                state, "det_update", A=base, B=matrix, U=left, V=right
            ):
                law(state, "inverse", A=base)
                _det_of_parts(state, make("Identity", shape(right)[0]) + matmul(right, make("inverse", base), left))


def ranks(state: Calculation) -> None:
    for matrix in _arguments(state, "rank", derived=False):
        law(state, "rank_bounds", A=matrix)
        if matrix.op == "matmul":
            law(state, "rank_product", A=matrix.args[0], B=matrix.args[1])
        if shape(matrix)[0] is shape(matrix)[1]:
            law(state, "rank_idempotent", A=matrix)
