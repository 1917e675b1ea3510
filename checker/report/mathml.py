"""Terms as MathML, which browsers typeset with no script, font or network. Nothing is reordered."""

import re
import unicodedata
from collections.abc import Mapping

from checker.display.latex import command_of
from checker.report.escaping import escaped, printable
from checker.terms import BINDERS, OUTCOME, RELATIONS, VARIABLE_OPS, ZERO, Term, show
from checker.terms.operators import FUNCTIONS
from checker.terms.printing import spelling

SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "<": "&lt;", ">": "&gt;", "-": "−", "+": "+"}
_LOGIC, _SUM, _PRODUCT, _FRACTION, _POWER, _ATOM = range(6)
_FENCES = {"Abs": "||", "floor": "⌊⌋", "ceiling": "⌈⌉", "norm": "‖‖"}
_SLOT = '<mo stretchy="false">·</mo>'
_AVERAGES = {"Mean": "𝔼", "Prob": "ℙ", "Ind": "𝟙"}
_BINDERS = {"Sum": ("∑", _SUM), "Product": ("∏", _SUM), "Maximum": ("max", _SUM), "Minimum": ("min", _SUM)}
_BINDERS |= {"forall": ("for all", _LOGIC), "exists": ("for some", _LOGIC)}
_BINDERS |= {"independent_family": ("independent for", _LOGIC)}
_COMMANDS = {"ell": "ℓ", "|": "‖", "lVert": "‖", "rVert": "‖", "langle": "⟨", "rangle": "⟩", "sum": "∑", "int": "∫"}
_COMMANDS |= {"nabla": "∇", "infty": "∞", "cdot": "·", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "in": "∈"}
_COMMANDS |= dict.fromkeys(("left", "right", "mathbb", "mathrm", "mathbf", "mathcal", "operatorname", "text", ","), "")


def math(content: str) -> str:
    return f'<math displaystyle="true">{content}</math>'


def predicate_of(term: Term, notation: Mapping[str, str]) -> str | None:
    """An opaque condition P reaches the kernel as `[P] > 0`. This gives back P."""
    if term.op != ">" or term.args[0].op not in VARIABLE_OPS or term.args[1] is not ZERO:
        return None
    found = re.fullmatch(r"\[(\w+\(.*\))\]", notation.get(term.args[0].name, ""))
    return found[1] if found else None


def typeset(term: Term, notation: Mapping[str, str]) -> str:
    def within(part: Term, level: int) -> str:
        text, own = write(part)
        return f"<mrow>{text}</mrow>" if own >= level else _fenced(text)

    def write(part: Term) -> tuple[str, int]:
        op, args = part.op, part.args
        if op in VARIABLE_OPS:
            return _name(notation.get(part.name) or show(part))
        if predicate := predicate_of(part, notation):
            return f"<mtext>{escaped(predicate)}</mtext>", _LOGIC
        if op in RELATIONS:
            return f"{within(args[0], _SUM)}<mo>{SIGNS[op]}</mo>{within(args[1], _SUM)}", _LOGIC
        if op in BINDERS:
            return binder(part)
        if op in _AVERAGES:
            return f'<mi mathvariant="normal">{_AVERAGES[op]}</mi>{_fenced(write(args[0])[0], "[]")}', _POWER
        if op in _FENCES:
            return _fenced(write(args[0])[0], _FENCES[op]), _ATOM
        match op:
            case "num":
                top, _, bottom = show(part).lstrip("-").partition("/")
                text = f"<mfrac><mn>{top}</mn><mn>{bottom}</mn></mfrac>" if bottom else f"<mn>{top}</mn>"
                return (f"<mo>−</mo>{text}", _SUM) if part.value < 0 else (text, _FRACTION if bottom else _ATOM)
            case "pi" | "E":
                return f'<mi mathvariant="normal">{"π" if op == "pi" else "e"}</mi>', _ATOM
            case "+" | "-":
                return f"{within(args[0], _SUM)}<mo>{SIGNS[op]}</mo>{operand(args[1])}", _SUM
            case "neg":
                return f"<mo>−</mo>{within(args[0], _PRODUCT)}", _SUM
            case "*":
                right = operand(args[1])
                starts_with_digit = re.match(r"(<m(row|sup|frac)>)*<mn>", right)
                between = "<mo>·</mo>" if starts_with_digit else '<mspace width="0.12em"></mspace>'
                return within(args[0], _PRODUCT) + between + right, _SUM if _ends_open(part) else _PRODUCT
            case "/":
                return f"<mfrac>{within(args[0], _LOGIC)}{within(args[1], _LOGIC)}</mfrac>", _FRACTION
            case "**":
                return f"<msup>{within(args[0], _ATOM)}{exponent(args[1])}</msup>", _POWER
            case "sqrt":
                return f"<msqrt>{write(args[0])[0]}</msqrt>", _POWER
            case "factorial":
                return f"{within(args[0], _ATOM)}<mo>!</mo>", _POWER
            case "binomial":
                return _fenced(
                    f'<mfrac linethickness="0">{"".join(within(arg, _LOGIC) for arg in args)}</mfrac>'
                ), _ATOM
            case "inner":
                return _fenced("<mo>,</mo>".join(within(arg, _LOGIC) for arg in args), "⟨⟩"), _ATOM
            case "Lp":
                return f"<msub>{_fenced(write(args[0])[0], '‖‖')}{within(args[1], _LOGIC)}</msub>", _ATOM
            case "chain":
                rest = "".join(f"<mo>{SIGNS[link.op]}</mo>{within(link.args[1], _SUM)}" for link in args)
                return within(args[0].args[0], _SUM) + rest, _LOGIC
            case "not":
                return f"<mtext>not&#160;</mtext>{_fenced(write(args[0])[0])}", _LOGIC
            case "and" | "or":
                parts = (within(arg, _SUM if arg.op in ("and", "or") else _LOGIC) for arg in args)
                return f"<mtext>&#160;{op}&#160;</mtext>".join(parts) or f"<mtext>{op == 'and'}</mtext>", _LOGIC
            case "log" if args[1:]:
                return f"<msub><mi>log</mi>{within(args[1], _LOGIC)}</msub>{_fenced(write(args[0])[0])}", _POWER
        inside = [within(arg, _LOGIC) for arg in args if arg is not OUTCOME]
        head = _name(notation.get(part.name) or spelling(part.name))[0] if part.name else ""
        if 0 < head.count(_SLOT) <= len(inside):  # the author's own form, such as a_{\cdot}
            head = re.sub(_SLOT, lambda _: inside.pop(0), head)
        head = head or f"<mi>{command_of(op) if op in FUNCTIONS else op}</mi>"
        return (head + _fenced("<mo>,</mo>".join(inside)), _POWER) if inside else (head, _ATOM)

    def binder(part: Term) -> tuple[str, int]:
        body, bound, *limits = part.args
        if bound is OUTCOME:
            return f"{within(body, _LOGIC)}<mtext>&#160;surely</mtext>", _LOGIC
        index, (sign, level) = within(bound, _LOGIC), _BINDERS[part.op]
        low, high = (within(each, _LOGIC) for each in limits) if limits else ("", "")
        if level == _LOGIC:
            scope = f"{low}<mo>≤</mo>{index}<mo>≤</mo>{high}" if limits else index
            return (
                f"{within(body, _SUM if body.op in BINDERS else _LOGIC)}<mtext>&#160;{sign}&#160;</mtext>{scope}",
                level,
            )
        operator = f"<munderover><mo>{sign}</mo><mrow>{index}<mo>=</mo>{low}</mrow>{high}</munderover>"
        if sign in ("max", "min"):
            operator = f"<munder><mo>{sign}</mo><mrow>{low}<mo>≤</mo>{index}<mo>≤</mo>{high}</mrow></munder>"
        return operator + operand(body), level

    def operand(part: Term) -> str:
        """A sum sign reaches to the next plus or minus, so it needs no brackets after one."""
        return within(part, _SUM if _ends_open(part) else _PRODUCT)

    def exponent(part: Term) -> str:
        """A stacked fraction would be too small to read up there."""
        if part.op == "/":
            top, bottom = within(part.args[0], _PRODUCT), within(part.args[1], _POWER)
            return f'<mrow>{top}<mo lspace="0" rspace="0">/</mo>{bottom}</mrow>'
        return within(part, _LOGIC)

    return write(term)[0]


def _ends_open(term: Term) -> bool:
    return term.op in BINDERS or (term.op == "*" and _ends_open(term.args[1]))


def _fenced(text: str, fences: str = "()") -> str:
    stretchy = "" if "<mfrac" in text or "<munder" in text else ' stretchy="false"'
    left, right = (f'<mo{stretchy} lspace="0" rspace="0">{fence}</mo>' for fence in fences)
    return f"<mrow>{left}{text}{right}</mrow>"


def _name(written: str) -> tuple[str, int]:
    """`δ1`, `delta_1` and `\\delta_{1}` all get a subscript. Anything more involved is shown as text."""
    text = printable(_without_commands(written))
    if found := re.fullmatch(r"([^\W\d_]+)(?:_?(\d+)|_(\w+)|_\{([^{}]*)\})?('*)(\(.*\))?", text.strip()):
        head, index = f"<mi>{escaped(_greek(found[1], found[1]))}</mi>", found[2] or found[3] or found[4]
        if index:
            head = f"<msub>{head}<mrow>{_tokens(index)}</mrow></msub>"
        return head + (f"<mi>{'′' * len(found[5])}</mi>" if found[5] else "") + _tokens(found[6] or ""), _ATOM
    enclosed = re.fullmatch(r"‖[^‖]*‖", text)
    return f"<mtext>{escaped(text)}</mtext>", _ATOM if enclosed else _PRODUCT


def with_greek(text: str) -> str:
    return re.sub(r"\\([A-Za-z]+)", lambda found: _greek(found[1], found[0]), text)


def without_dollars(title: str) -> str:
    """A title such as `The bound on $\\delta$` as plain text."""
    return re.sub(r"\$([^$]+)\$", lambda found: _without_commands(found[1]), title)


def _without_commands(text: str) -> str:
    return re.sub(r"\\([A-Za-z]+|.)", lambda found: _COMMANDS.get(found[1], _greek(found[1], found[0])), text)


def _tokens(text: str) -> str:
    def token(found: str) -> str:
        if found[0].isalnum():
            return f"<mn>{found}</mn>" if found.isdigit() else f"<mi>{escaped(_greek(found, found))}</mi>"
        return f'<mo stretchy="false">{escaped({"-": "−", "*": "·", "**": "^"}.get(found, found))}</mo>'

    return "".join(map(token, re.findall(r"[^\W_]+|\*\*|\S", text)))


def _greek(word: str, otherwise: str) -> str:
    letter = word.removeprefix("var").upper().replace("LAMBDA", "LAMDA")
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if word[0].isupper() else 'SMALL'} LETTER {letter}")
    except KeyError:
        return otherwise
