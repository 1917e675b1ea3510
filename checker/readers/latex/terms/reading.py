"""The walk over numbers, vectors and comparisons. Real arithmetic is applied only to what is read as a real number."""

from dataclasses import replace
from functools import reduce

from checker.proof.source import Span
from checker.proof.texts import Written
from checker.readers.latex.formula.context import Context
from checker.readers.latex.formula.forms import is_choice, symbols_in
from checker.readers.latex.formula.tree import Node, node
from checker.readers.latex.layout.items import Items, Unread, spell
from checker.readers.latex.layout.places import spelling_of
from checker.readers.latex.terms import binders, chance, matrices, sets
from checker.readers.latex.terms.calculus import calculus
from checker.readers.latex.terms.dots import dotted_series, dotted_sum
from checker.readers.latex.terms.leaves import call_of, expanded, opaque, other_norm, symbol_of
from checker.readers.latex.terms.setting import Lexicon, Mismatch, Read, Setting
from checker.readers.latex.terms.shapes import LINEAR, factors, is_column, is_matrix_valued, is_shaped
from checker.readers.latex.terms.standard import gradient, standard_call
from checker.terms import E, make, num
from checker.terms.parsing import exact_literal

NATURAL_LOG = "\\log is read as the natural logarithm"
# What obeys the same laws for complex numbers as for real ones.
_ANALYTIC = frozenset({"+", "-", "neg", "*", "/", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh"})
_ORDERS = {"O": "O", "\\mathcal{O}": "O", "\\mathrm{O}": "O", "o": "o", "\\Omega": "Omega", "\\omega": "omega"}
_ORDERS |= {"\\Theta": "Theta"}


def setting_for(lexicon: Lexicon, context: Context, near: Span) -> Setting:
    return Setting(lexicon, context, near, number, vector, matrices.as_given, _total)


def number(tree: Node, setting: Setting) -> Written:
    """Raises Unread."""
    if tree.kind == "number":
        try:
            return setting.written(num(exact_literal(tree.text)), tree.items)
        except ValueError as error:
            raise Unread(str(error)) from None
    if tree.kind == "constant":
        return setting.written(make(tree.text), tree.items)
    return _read(tree, setting, _number, is_vector=False)


def vector(tree: Node, setting: Setting) -> Written:
    """What stands where a vector must. Raises Unread."""
    if tree.kind in ("number", "constant", "norm", "inner", "probability"):
        raise Mismatch(f"{spell(tree.items)} is not a vector")
    return _read(tree, setting, _vector, is_vector=True)


def _read(tree: Node, setting: Setting, by_rule: Read, *, is_vector: bool) -> Written:
    """By its rule if it has one, and else as opaque."""
    again, declared = vector if is_vector else number, setting.context.declared
    if tree.kind == "brackets":
        return again(tree.parts[0], setting)
    if tree.kind == "symbol":
        return symbol_of(tree, setting, vector=is_vector)
    if tree.kind == "apply" and tree.text in LINEAR:
        return setting.made(tree.text, *(again(it, setting) for it in tree.parts), items=tree.items, sign=tree.sign)
    spelling = spell(tree.items)
    if definition := declared.definition(spelling):
        return expanded(definition, (), setting, again)
    if spelling not in declared.stated and spelling not in declared.numbers:
        try:
            with setting.found.attempt():
                return by_rule(tree, setting)
        except Unread as error:
            is_defined = tree.symbol is not None and declared.definition(tree.symbol.key + "()")
            is_arithmetic = tree.kind == "apply" and not (
                tree.text == "Abs" and sets.is_set(tree.parts[0].items, setting)
            )
            if (is_arithmetic and not isinstance(error, Mismatch)) or is_defined or not tree.items:
                raise
            setting.found.notes.append(f"{spelling} is opaque: {error}")
    return opaque(tree, setting, vector=is_vector)


def _number(tree: Node, setting: Setting) -> Written:
    if chance.operator_of(tree, setting):
        return chance.average(tree, setting, number)
    if read := calculus(tree, setting) or standard_call(tree, setting):
        if not setting.arguments and not setting.expanding:
            setting.lexicon.spellings.setdefault(read.term, spelling_of(tree.items, setting.lexicon.sources))
        return read
    if read := matrices.of_sort("number", tree, setting):
        return read
    if binders.is_binder(tree):
        return binders.binder(tree, setting, number)
    if tree.kind == "apply" and tree.text == "Abs" and sets.is_set(tree.parts[0].items, setting):
        return binders.size(tree.parts[0].items, tree.items, setting)
    if tree.kind == "other" and spell(tree.items[:1]) == "\\#" and sets.is_abstract(tree.items[1:]):
        return binders.size(tree.items[1:], tree.items, setting)
    match tree.kind:
        case "apply":
            return _inner_product(tree, setting) or _applied(tree, setting)
        case "indicator":
            return chance.indicator(tree, setting)
        case "norm":
            return chance.moment_norm(tree, setting) or _norm(tree, setting)
        case "inner" if len(tree.parts) == 2 and len(tree.items) == 1:
            return setting.made("inner", *(_column(part, setting) for part in tree.parts), items=tree.items)
        case "call":
            return call_of(tree, setting, vector=False)
        case "other" if any(item.text == "\\dots" for item in tree.items):
            return dotted_sum(tree.items, setting, number)
        case "order" if tree.items[-1].text == "\\dots":
            return dotted_series(tree.items, setting)
        case "order" if setting.is_expansion and (order := order_of(tree.items)) in ("O", "o"):
            return setting.made(str(order), setting.read(tree.items[1].inner), items=tree.items)
        case "order" if setting.regime and (order := order_of(tree.items)):
            size = setting.read(tree.items[1].inner)
            return setting.regime.order(order, size, setting.written(size.term, tree.items).span)
    raise Unread("there is no rule for it")


def order_of(items: Items) -> str | None:
    """Which order of growth these items are, as the O of O(n) is."""
    return _ORDERS.get(spell(items[:1])) if len(items) == 2 and items[1].args else None


def _applied(tree: Node, setting: Setting) -> Written:
    op, context = tree.text, setting.context
    is_whole_power = op == "**" and (tree.parts[0].kind == "constant" or tree.parts[1].text.isdigit())
    for own in () if op in _ANALYTIC or is_whole_power else symbols_in(tree.items):
        if not context.is_number(own) and own.key not in setting.bound and context.clues.sort(own) == "complex":
            raise Mismatch(f"{own.key} may be complex")
    if op in ("Abs", "**") and is_shaped(tree.parts[0], setting):
        raise Mismatch("it may be of a vector, a matrix or a set")
    parts = [number(part, setting) for part in tree.parts]
    if op == "log" and not parts[1:]:
        parts += _base_of_log(setting)
    sign = tree.sign if op != "**" else None
    return setting.made("log" if op == "ln" else op, *parts, items=tree.items, sign=sign)


def _base_of_log(setting: Setting) -> list[Written]:
    declared, guess = setting.context.declared.log_base, setting.context.clues.log_base
    if declared:
        base = replace(setting, is_placed=False, context=replace(setting.context, in_directive=True)).read(declared)
        return [] if base.term is E else [base]
    if guess:
        setting.guess(f"\\log is to base {guess}", f"log {guess}")
    else:
        setting.found.notes.append(NATURAL_LOG)
    return [setting.written(num(int(guess)))] if guess.isdigit() else []


def _norm(tree: Node, setting: Setting) -> Written:
    context, guesses = setting.context, len(setting.found.premises)
    is_doubtful = not tree.text and not context.declared.is_euclidean and context.clues.norm != "plain"
    if len(tree.parts) != 1:
        raise Unread("it is not a norm")
    inside = _column(tree.parts[0], setting)
    is_other = not tree.text and (context.declared.has_other_norm or (is_doubtful and context.clues.norm == "other"))
    if is_other or tree.text not in ("", "2", "\\ell_{2}", "\\ell^{2}"):
        return other_norm(tree, inside, setting)
    is_guessed = any(each.directive.startswith("vector") for each in setting.found.premises[guesses:])
    if is_doubtful or (is_guessed and not tree.text and not context.declared.is_euclidean):
        setting.guess("\\|\\cdot\\| is the Euclidean norm", "norm 2" if is_doubtful else "")
    return setting.made("norm", inside, items=tree.items)


def _column(tree: Node, setting: Setting) -> Written:
    if not is_column(tree, setting):
        raise Mismatch("it may be of a matrix")
    return vector(tree, setting)


def _inner_product(tree: Node, setting: Setting) -> Written | None:
    r"""`c u^\top v`, `u^\top A v`, and `u \cdot v` of vectors."""
    if tree.text != "*":
        return None
    parts = factors(tree)
    turned = [at for at, factor in enumerate(parts) if factor.kind == "transpose"]
    if not turned:
        shaped = [is_shaped(part, setting) for part in tree.parts]
        if not (all(shaped) and tree.sign and tree.sign.text == "\\cdot"):
            return None
        return setting.made("inner", *(_column(part, setting) for part in tree.parts), items=tree.items)
    at = turned[-1]
    if at == len(parts) - 1:
        raise Mismatch("it is a matrix")
    rest = reduce(lambda one, other: node("apply", (*one.items, *other.items), one, other, text="*"), parts[at + 1 :])
    sides = _column(parts[at].parts[0], setting), _column(rest, setting)
    made = setting.made("inner", *sides, items=(*parts[at].items, *rest.items))
    for factor in reversed(parts[:at]):
        made = setting.made("*", _coefficient(factor, setting), made, items=tree.items if factor is parts[0] else ())
    return made


def _coefficient(tree: Node, setting: Setting) -> Written:
    if is_shaped(tree, setting):
        raise Mismatch("it may be a product of matrices")
    return number(tree, setting)


def _total(tree: Node, setting: Setting, read: Read) -> Written | None:
    if chance.operator_of(tree, setting) == "Mean":
        return chance.average(tree, setting, read)
    if binders.is_binder(tree) and (tree.text == "\\sum" or is_choice(tree.items)):
        return binders.binder(tree, setting, read)
    return None


def _vector(tree: Node, setting: Setting) -> Written:
    if read := _total(tree, setting, vector) or matrices.of_sort("vector", tree, setting):
        return read
    if tree.kind == "derivative" and (read := gradient(tree, setting)):
        return read
    match tree.kind, tree.text, tree.parts:
        case "apply", "*" | "/", (left, right):
            if tree.text == "/" or (is_shaped(left, setting) and not is_shaped(right, setting)):
                parts = vector(left, setting), _coefficient(right, setting)
            else:
                parts = _coefficient(left, setting), vector(right, setting)
            return setting.made(tree.text, *parts, items=tree.items, sign=tree.sign)
        case "other", _, _ if any(item.text == "\\dots" for item in tree.items):
            return dotted_sum(tree.items, setting, vector)
        case "call", _, _ if not is_matrix_valued(tree, setting):
            return call_of(tree, setting, vector=True)
        case "derivative", _, (call,) if tree.items[0].text == "\\nabla" and tree.items[1:] == call.items:
            named = call_of(call, setting, vector=True, prefix="\\nabla ")
            return setting.written(named.term, tree.items, *named.parts)
    raise Mismatch("there is no rule for it")
