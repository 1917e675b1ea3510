r"""Names that have a standard meaning only if the author means it: f', \Gamma, \psi and B."""

from dataclasses import replace

from checker.proof.texts import Written
from checker.readers.latex.formula.forms import SEPARATORS
from checker.readers.latex.formula.symbols import Symbol, lone_symbol
from checker.readers.latex.formula.tree import Node, node
from checker.readers.latex.layout.items import ROUND, Item, Items, spell, split_at
from checker.readers.latex.terms.leaves import call_of
from checker.readers.latex.terms.setting import Setting
from checker.readers.latex.terms.shapes import is_column, is_shaped

SPECIAL = {  # the operator, how many arguments it takes, and its name in words
    "\\Gamma": ("Gamma", 1, "Gamma"),
    "\\psi": ("digamma", 1, "digamma"),
    "B": ("Beta", 2, "Beta"),
    "\\mathrm{B}": ("Beta", 2, "Beta"),
}
_ERF = ("\\operatorname{erf}", "\\mathrm{erf}")


def standard_call(tree: Node, setting: Setting) -> Written | None:
    """None if it is no such call. Raises Unread."""
    if tree.kind not in ("call", "other") or tree.text or not tree.items or not tree.items[-1].is_fence(ROUND):
        return None
    head, arguments = tree.items[:-1], split_at(tree.items[-1].inner, ",")
    own = lone_symbol(head)
    if own is None or any(item.text in SEPARATORS for each in arguments for item in each):
        return None
    if own.key in _ERF and len(arguments) == 1 and not setting.context.is_function(own):
        return setting.made("erf", setting.read(arguments[0]), items=tree.items)
    base, order = unprimed(head)
    op, count, name = SPECIAL.get(own.key, ("", 1, ""))
    if not (op or order) or len(arguments) != count or any(is_shaped(setting.parse(it), setting) for it in arguments):
        return None
    if op and _is_standard(own, own.key, f"{own.key} is the {name} function", setting):
        return setting.made(op, *map(setting.read, arguments), items=tree.items)
    function = lone_symbol(base)
    if order and function and not setting.context.is_shaped(function):
        is_explicit = setting.context.declared.definition(function.key + "()") is not None
        text = f"{function.key}' is the derivative of {function.key}"
        if _is_standard(own, f"{function.key}'", text, setting, is_defined=is_explicit):
            return _derivative(tree.items, base, order, setting)
    return None


def unprimed(head: Items) -> tuple[Items, int]:
    """A name without its primes, or its (3), and their number."""
    orders = {item: _order(item) for item in head}
    order = sum(orders.values())
    return ([item for item in head if not orders[item]], order) if order <= 8 else (head, 0)


def _order(script: Item) -> int:
    if script.text != "^":
        return int(script.text == "'")
    if all(item.text in ("\\prime", "'") for item in script.inner):
        return len(script.inner)
    return next((order for order in range(3, 9) if spell(script.inner) == f"({order})"), 0)


def _is_standard(own: Symbol, key: str, text: str, setting: Setting, *, is_defined: bool = False) -> bool:
    """A name that a directive gives another role has that one."""
    context = setting.context
    if own.key in setting.bound or own.key in setting.arguments or context.declared.definition(own.key + "()"):
        return False
    if key in context.declared.notation.standard:
        return True
    if context.is_function(own) or context.is_number(own) or context.is_vector(own):
        return False
    if is_defined:
        return True
    if context.in_directive or key not in context.clues.notation.standard:
        return False
    if key == "\\Gamma" and not context.clues.has_own_gamma:
        setting.found.notes.append("\\Gamma is read as the Gamma function")
    else:
        setting.guess(text, f"standard {key}")
    return True


def gradient(tree: Node, setting: Setting) -> Written | None:
    r"""`\nabla f(u)` of a function that is given by a formula. Of any other, it is a function of its own."""
    call = tree.parts[0]
    if tree.items[0].text != "\\nabla" or tree.items[1:] != call.items or call.kind != "call" or call.text:
        return None
    own, context, key = call.symbol, setting.context, "\\nabla " + spell(call.items[:-1])
    if own is None or len(call.parts) != 1 or key in context.declared.vectors or not is_column(call.parts[0], setting):
        return None
    if not context.declared.definition(own.key + "()"):
        printed = [each for each in context.clues.notation.formulas if each.key == own.key + "()"]
        if context.in_directive or context.is_function(own) or len(printed) != 1:
            return None
        text = f"{own.key}({', '.join(printed[0].parameters)}) = {spell(printed[0].value)}"
        setting.guess(f"{text} everywhere", f"let {text}")
        declared = replace(context.declared, definitions=(*context.declared.definitions, *printed))
        setting = replace(setting, context=replace(context, declared=declared))
    point = setting.vector(call.parts[0], setting)
    body, x = at_a_parameter(call.items[:-1], call.items[-1], "vector", setting)
    return setting.made("Gradient", body, x, point, items=tree.items)


def at_a_parameter(head: Items, fence: Item, op: str, setting: Setting) -> tuple[Written, Written]:
    """The value of a function at a new variable, which no formula can mention, and that variable."""
    name = (Item("x", fence.where), *[Item("'", fence.where)] * 9)
    own, letter = lone_symbol(name), lone_symbol(name[:1])
    assert own
    assert letter
    x = setting.binding(letter, (), op, "parameter")[1]
    inside = replace(setting, arguments={**setting.arguments, own.key: x}, is_placed=False).knowing({own.key: x})
    call = node("call", (*head, replace(fence, args=(name,))), symbol=lone_symbol(head))
    return standard_call(call, inside) or call_of(call, inside, vector=False), x


def _derivative(items: Items, base: Items, order: int, setting: Setting) -> Written:
    point = setting.read(items[-1].inner)
    body, x = at_a_parameter(base, items[-1], "real", setting)
    for _ in range(order - 1):
        body = setting.made("Derivative", body, x, x)
    return setting.made("Derivative", body, x, point, items=items)
