"""What a reader grants unasked of a function under an integral, a limit or a derivative: that it is smooth."""

from collections.abc import Iterator

from checker.proof.facts import Fact, has_value
from checker.proof.premises import Premise, Suggested
from checker.readers.latex.translate.prose import Site
from checker.terms import BINDERS, make, subterms, variable
from checker.terms.analysis import MAX_ORDER, continuous, derivative_of
from checker.terms.operators import ANALYSIS
from checker.terms.printing import as_derivative

_TIMES = ("", "twice ", *(f"{count} times " for count in range(3, MAX_ORDER + 1)))


def smoothness(site: Site) -> Iterator[Suggested]:
    """Of each function of one number. The mildest come first."""
    binders = [each for each in subterms(site.goal) if each.op in ANALYSIS & BINDERS and each.args[1].op == "real"]
    calls = (it for each in binders for it in subterms(each.args[0]) if each.args[1] in it.variables)
    names = dict.fromkeys(each.name for each in calls if each.op == "call" and len(each.args) == 1)
    highest = max((as_derivative(each)[2] for each in binders if each.op == "Derivative"), default=0)
    further = {"asymptotically": 3, "Limit": 2, "Integral": 1}
    most = min(highest + max((further.get(each.op, 0) for each in binders), default=0), MAX_ORDER)
    x, t, lexicon = variable("x@any"), variable("t@near"), site.setting.lexicon
    for name in (each for each in names if each not in lexicon.constructs):
        f, value = lexicon.spellings.get(name, ""), make("call", t, name=name)
        if not f or "\\cdot" in f or "^{-1}" in f:
            continue
        u, v = [each for each in "xtu" if each != f][:2]
        directive = f"assume \\lim_{{{v} \\to {u}}} {f}({v}) = {f}({u}) for {u}"
        premise = Premise("unstated", f"{f} is continuous", None, directive)
        yield Suggested((Fact(continuous(value, t, x), (x,)),), (premise,))
        reading = Premise("reading", f"{f}' is the derivative of {f}", None, f"standard {f}'")
        for order in range(1, most + 1):
            primes = "'" * order
            directive = f"assume {f}{primes}({u}) \\in \\mathbb{{R}} for {u}"
            premise = Premise("unstated", f"{f} is {_TIMES[order - 1]}differentiable", None, directive)
            yield Suggested((Fact(has_value(derivative_of(value, t, order, x)), (x,)),), (premise, reading))
