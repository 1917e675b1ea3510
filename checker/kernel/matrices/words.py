"""Matrices multiplied out, as sums of numbers times words. A word is a product of letters, in order.

A letter is a matrix that is no sum, product or transpose, and whether it is transposed. The empty word is the
identity. A stretch of a word that is 1 by 1 is a number: it leaves the word, and joins the coefficient as its trace.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache, reduce
from itertools import pairwise
from operator import add

from checker.kernel.scalar.calculus import times
from checker.kernel.theories.forms import stand_in
from checker.kernel.verdict import Rejected, TooLarge
from checker.terms import ONE, ZERO, Term, make, rebuild, sort_of
from checker.terms.matrices import Shape, matmul, shape_of, transposed
from checker.terms.operators import SCALAR_OPS

Letter = tuple[Term, bool]
Word = tuple[Letter, ...]
Polynomial = Mapping[Word, Term]
MAX_WORDS = 2_000


def shape(matrix: Term) -> Shape:
    if (found := shape_of(matrix)) is None:
        raise Rejected("a matrix has no shape")
    return found


@lru_cache(maxsize=20_000)
def polynomial(matrix: Term) -> Polynomial:
    """Of a normal matrix whose parts fit together."""
    match matrix.op, matrix.args:
        case "+" | "-", [left, right]:
            return collected([*polynomial(left).items(), *polynomial(right if matrix.op == "+" else -right).items()])
        case "neg", [only]:
            return {word: -each for word, each in polynomial(only).items()}
        case "*" | "/", [left, right]:
            only, factor = (left, right) if sort_of(left) == "matrix" else (right, left)
            factor = with_plain_traces(factor) if matrix.op == "*" else 1 / with_plain_traces(factor)
            return {word: times(factor, each) for word, each in polynomial(only).items()}
        case "matmul", [left, right]:
            return multiplied(polynomial(left), polynomial(right))
        case "transpose", [only]:
            return {mirrored(word): each for word, each in polynomial(only).items()}
        case "Identity", _:
            return {(): ONE}
    return dict([_without_numbers(((matrix, False),), ONE)])


def collected(terms: Iterable[tuple[Word, Term]]) -> Polynomial:
    found: dict[Word, Term] = {}
    for word, coefficient in terms:
        found[word] = found[word] + coefficient if word in found else coefficient
    return found


def multiplied(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > MAX_WORDS:
        raise TooLarge("a product of matrices has too many terms")
    return collected(_without_numbers(u + v, times(a, b)) for u, a in left.items() for v, b in right.items())


def mirrored(word: Word) -> Word:
    return tuple((matrix, not is_transposed) for matrix, is_transposed in reversed(word))


def sizes_along(word: Word) -> list[Term]:
    """The rows of each letter, and then the columns of the last."""
    shapes = [shape(matrix)[:: -1 if is_transposed else 1] for matrix, is_transposed in word]
    return [rows for rows, _ in shapes] + [shapes[-1][1]] if word else []


def _without_numbers(word: Word, coefficient: Term) -> tuple[Word, Term]:
    cuts = [at for at, size in enumerate(sizes_along(word)) if size is ONE]
    for start, end in pairwise(cuts):
        coefficient = times(coefficient, _trace(word[start:end], ONE))
    return word[: cuts[0]] + word[cuts[-1] :] if cuts else word, coefficient


def spelt(word: Word, size: Term) -> Term:
    """`size` is that of the identity, if the word is empty."""
    factors = [transposed(matrix) if is_transposed else matrix for matrix, is_transposed in word]
    return matmul(*factors) if word else make("Identity", size)


def _trace(word: Word, size: Term) -> Term:
    """One spelling for all the rotations of a word and of its transpose."""

    def rank(each: Word) -> tuple[object, ...]:
        return sizes_along(each)[0] is not ONE, sum(flag for _, flag in each), [(stand_in(x), flag) for x, flag in each]

    rotations = [each[at:] + each[:at] for each in (word, mirrored(word)) for at in range(len(word))]
    return make("trace", spelt(min(rotations, key=rank), size)) if word else size


@lru_cache(maxsize=20_000)
def with_plain_traces(number: Term) -> Term:
    """With each outermost trace as a sum of numbers times traces of words."""
    if number.op != "trace":
        return rebuild(number, map(with_plain_traces, number.args)) if number.op in SCALAR_OPS else number
    size = shape(number.args[0])[0]
    parts = [times(each, _trace(word, size)) for word, each in polynomial(number.args[0]).items()]
    return reduce(add, parts) if parts else ZERO
