"""Terms, their text, and the sequent."""

from checker.terms.operators import BINDERS, CONNECTIVES, FUNCTIONS, RELATIONS, VARIABLE_OPS
from checker.terms.parsing import Parsed, ParseError, parse, parse_with_places
from checker.terms.printing import show
from checker.terms.sequent import Existential, Sequent, digest
from checker.terms.structures import (
    IllSorted,
    applied,
    assumptions_of,
    instantiate,
    is_random,
    is_scalar,
    is_statement,
    is_structured,
    sort_of,
    symbol,
    symbols_of,
)
from checker.terms.term import (
    FALSE,
    ONE,
    OUTCOME,
    PI,
    TRUE,
    ZERO,
    Captured,
    E,
    Operand,
    Path,
    Term,
    all_of,
    any_of,
    as_term,
    at_most,
    conjuncts,
    equal,
    fresh,
    is_condition,
    less,
    make,
    negated,
    num,
    oriented,
    part_at,
    positions,
    rebuild,
    replace_at,
    substitute,
    subterms,
    unequal,
    variable,
    variables_of,
)
