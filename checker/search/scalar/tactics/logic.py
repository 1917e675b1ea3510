"""Connectives, case splits and contraposition."""

from collections.abc import Iterator
from functools import partial

from checker.kernel.meaning import negation
from checker.search.scalar.complexity import complexity
from checker.search.scalar.context import Context
from checker.search.scalar.engine import Move
from checker.search.scalar.lemmas import placeholder, use
from checker.search.scalar.proof import DeadEnd, Proof, applied, assumed, step
from checker.terms import FALSE, VARIABLE_OPS, ZERO, Term, any_of, at_most, less, make, subterms


def by_cases(context: Context, formula: Term, alternatives: Proof) -> Proof:
    branches = [context.assuming(case).need(formula) for case in alternatives.conclusion.args]
    return step("cases", formula, alternatives, *branches)


def excluded_middle(condition: Term) -> Proof:
    if condition.op in ("and", "or"):
        return step("arithmetic", make("or", condition, negation(condition)))
    row = {"<": "a < b or b <= a", "<=": "a <= b or b < a", "==": "a == b or a != b", "!=": "a != b or a == b"}
    return use(f"|- {row[condition.op]}", a=condition.args[0], b=condition.args[1])


def split_on(context: Context, formula: Term, condition: Term) -> Proof:
    if context.known(condition) or context.known(negation(condition)):
        raise DeadEnd
    for side in (condition, negation(condition)):
        if context.sampled and context.plausible(side):  # the other case seems empty, and is best shown to be
            return knowing(context, formula, side)
    return by_cases(context, formula, excluded_middle(condition))


def knowing(context: Context, formula: Term, lemma: Term) -> Proof:
    return applied(context.assuming(lemma).need(formula), {}, context.need(lemma))


def in_turn(context: Context, formula: Term) -> Iterator[Move]:
    """Prove each conjunct knowing the earlier ones: these say that its terms have values."""

    def build() -> Proof:
        first = next((part for part in formula.args if not context.show(part)), None)
        if first is None:
            raise DeadEnd
        index = formula.args.index(first)
        done = [context.require(part) for part in formula.args[:index]]
        rest = formula.args[index + 1 :]
        if not rest:
            return step("logic", formula, *done, context.need(first))
        later = context.assuming(first).need(rest[0] if len(rest) == 1 else make("and", *rest))
        return applied(step("logic", formula, *done, assumed(first), later), {}, context.need(first))

    yield 0, build


def either(context: Context, formula: Term) -> Iterator[Move]:
    def directly(part: Term) -> Proof:
        return step("logic", formula, context.need(part))

    def otherwise(part: Term) -> Proof:
        others = [each for each in formula.args if each is not part]
        rest = context.assuming(negation(part)).need(any_of(others))
        if len(others) > 1:
            rest = step("cases", formula, rest, *(step("logic", formula, assumed(each)) for each in others))
        branches = (step("logic", formula, proof) for proof in (assumed(part), rest))
        return step("cases", formula, excluded_middle(part), *branches)

    for part in formula.args:
        yield 0, partial(directly, part)
    for part in formula.args[:1]:
        yield 1, partial(otherwise, part)


def both_ways(context: Context, formula: Term) -> Iterator[Move]:
    yield 0, lambda: use("a <= b; b <= a |- a == b", settle=context.need, goal=formula)


def apart(context: Context, formula: Term) -> Iterator[Move]:
    for row in ("a < b |- a != b", "b < a |- a != b"):
        yield 0, partial(use, row, settle=context.need, goal=formula)
    yield 2, partial(_by_contradiction, context, formula)


def _by_contradiction(context: Context, formula: Term) -> Proof:
    absurd = context.assuming(negation(formula)).need(FALSE)
    return step("cases", formula, excluded_middle(formula), assumed(formula), step("logic", formula, absurd))


def known_alternatives(context: Context, formula: Term) -> Iterator[Move]:
    for fact, proof in context.facts.items():
        relevant = fact.variables & formula.variables or formula is FALSE
        if fact.op == "or" and relevant and not any(context.show(case) for case in fact.args):
            yield 0, partial(by_cases, context, formula, proof)
        elif fact.op == "!=" and relevant and not context.sign(fact.args[0] - fact.args[1]):
            yield 1, partial(by_cases, context, formula, use("a != b |- a < b or b < a", proof))


def pieces(context: Context, formula: Term) -> Iterator[Move]:
    """Split where Abs, Min or Max changes its formula, innermost first."""
    for part in subterms(formula):
        if part.op in ("Abs", "Min", "Max") and part.variables:
            condition = at_most(ZERO, part.args[0]) if part.op == "Abs" else at_most(*part.args)
            if not context.show(condition) and not context.show(at_most(*condition.args[::-1])):
                yield 0, partial(split_on, context, formula, condition)
                return
        elif part.op == "binomial" and not any(map(context.show, (at_most(*part.args[::-1]), less(*part.args)))):
            yield 0, partial(split_on, context, formula, less(*part.args))
        elif part.op == "**" and part.args[0].op == "num" and part.args[0].value == -1 and part.args[1].variables:
            signs = use("sign_alternates", n=part.args[1])
            if not any(context.known(case.args[1]) for case in signs.conclusion.args):
                yield 0, partial(by_cases, context, formula, signs)


def absurd(context: Context, formula: Term) -> Iterator[Move]:
    yield 0, lambda: step("logic", formula, context.need(FALSE))


def contrapose(context: Context, formula: Term) -> Iterator[Move]:
    """Assume that the goal fails, and show that some fact then fails."""

    def build(fact: Term) -> Proof:
        others = context.extended([] if formula is FALSE else [assumed(negation(formula))], without=[fact])
        others.contraposed = True
        opposite = others.need(negation(fact))
        generic = make(fact.op, placeholder(0), placeholder(1))
        general = step("arithmetic", FALSE, assumed(generic), assumed(negation(generic)))
        clash = applied(general, dict(zip(generic.args, fact.args, strict=True)), context.facts[fact], opposite)
        if formula is FALSE:
            return clash
        return step("cases", formula, excluded_middle(formula), assumed(formula), step("logic", formula, clash))

    for fact in () if context.contraposed else context.facts:
        if fact.op in ("<", "<=", "==") and (formula is FALSE or fact.variables & formula.variables):
            bare = [side for side in fact.args if side.op in VARIABLE_OPS]
            solved = any(side not in other.variables for side in bare for other in fact.args if other is not side)
            if fact.size > 3 or formula is FALSE:
                harder = complexity(fact) > complexity(formula) + 2  # then the fact is what has to be worked on
                yield (3 if solved else -1.8 * harder) + (2 if fact.op == "==" else 0), partial(build, fact)
