"""Named properties. A directive such as `convex f` stands for the `assume` directives that this table gives."""

import re
from collections.abc import Iterator, Mapping, Sequence

from checker.readers.latex.formula.forms import mentions
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import Items, Unread, spell, split_at
from checker.readers.latex.terms.quantifiers import split_quantifiers

# F is what has the property and C its constant. The letters x, y and z run over all vectors, and over all numbers
# too unless there is a gradient. The letter t runs over [0, 1], and s over all numbers.
_MIXTURES = (r"t \cdot x + (1 - t) \cdot y", r"(1 - t) \cdot y + t \cdot x", r"y + t \cdot (x - y)")
_CHORD = r"t \cdot F(x) + (1 - t) \cdot F(y)"
_TANGENT = r"F(x) + \langle \nabla F(x), y - x \rangle"
_SUPPORT = r"F(x) + G(x) \cdot (y - x)"  # of numbers alone; G gives some slope that does it
_CURVE = r"\frac{C}{2} \cdot \|y - x\|_2^2"
LAWS: Mapping[str, Sequence[str]] = {
    "convex": (
        rf"F(y) \ge {_TANGENT} + {_CURVE}",
        rf"F(y) \ge {_SUPPORT} + {_CURVE}",
        *(rf"F({each}) \le {_CHORD} - t \cdot (1 - t) \cdot {_CURVE}" for each in _MIXTURES),
        rf"F(\frac{{x + y}}{{2}}) \le \frac{{F(x) + F(y)}}{{2}} - \frac{{1}}{{4}} \cdot {_CURVE}",
    ),
    "concave": (
        rf"F(y) \le {_TANGENT} - {_CURVE}",
        rf"F(y) \le {_SUPPORT} - {_CURVE}",
        *(rf"F({each}) \ge {_CHORD} + t \cdot (1 - t) \cdot {_CURVE}" for each in _MIXTURES),
        rf"F(\frac{{x + y}}{{2}}) \ge \frac{{F(x) + F(y)}}{{2}} + \frac{{1}}{{4}} \cdot {_CURVE}",
    ),
    "lipschitz": (r"|F(x) - F(y)| \le (C) \cdot \|x - y\|_2", r"\|\nabla F(x)\|_2 \le C"),
    "smooth": (
        rf"F(y) \le {_TANGENT} + {_CURVE}",
        r"\|\nabla F(x) - \nabla F(y)\|_2 \le (C) \cdot \|x - y\|_2",
    ),
    "increasing": (r"x > y or F(x) \le F(y)",),
    "decreasing": (r"x > y or F(x) \ge F(y)",),
    "metric": (r"F(x, z) \le F(x, y) + F(y, z)", "F(x, y) = F(y, x)", r"F(x, y) \ge 0", "F(x, x) = 0"),
    "norm": (
        r"F(x + y) \le F(x) + F(y)",
        r"F(x - y) \le F(x) + F(y)",
        r"F(x - z) \le F(x - y) + F(y - z)",
        r"F(x) \le F(x - y) + F(y)",
        "F(x - y) = F(y - x)",
        r"F(s \cdot x) = |s| \cdot F(x)",
    ),
    "projection": (r"\langle x - F(x), F(y) - F(x) \rangle \le 0", r"\|F(x) - F(y)\|_2 \le \|x - y\|_2"),
    "probabilities": (r"0 \le F \le 1", r"\sum_{R} F = 1"),  # R is the range of its index
}
_CONSTANTS = {"convex": (0, 1), "concave": (0, 1), "lipschitz": (1,), "smooth": (1,)}  # how many it may have
_SPACES = {"increasing": ("",), "decreasing": ("",), "norm": ("^d",), "projection": ("^d",)}
_EXAMPLES = {"norm": r"\|\cdot\|_1", "probabilities": r"p_i for i = 1, \dots, n", "lipschitz": "f, L", "smooth": "f, L"}
_NO_NORM = re.compile(r"_\{?(\\ell_\{?)?(0|1/[0-9]|\\frac\{?1)")
_LETTER = re.compile(r"\\[A-Za-z]+|[A-Za-z]{2,}|[A-Za-z]")


def is_property(verb: str, items: Items) -> bool:
    return verb in LAWS and (verb, spell(items)) != ("norm", "2")


def meaning_of(verb: str, items: Items) -> Iterator[tuple[str, str]]:
    """The verb and the text of each directive that a property stands for. Raises Unread."""
    body, ranges = split_quantifiers(items)
    name, *constants = split_at(body, ",")
    own, subject = lone_symbol(name), spell(name)
    is_sequence = own is not None and len(own.slots) == 1 and verb in ("increasing", "decreasing") and not ranges
    is_named = {"norm": subject.count("\\cdot") == 1, "probabilities": len(ranges) == 1}.get(verb, own is not None)
    if not is_named or len(constants) not in _CONSTANTS.get(verb, (0,)) or not all(constants):
        raise Unread(f"write it as `{verb} {_EXAMPLES.get(verb, 'f')}`")
    if verb == "norm" and _NO_NORM.search(subject):
        raise Unread("with an index below 1 it is no norm; `assume` the laws that it has")
    outer = "".join(f" for {spell(each)}" for each in ranges)
    if verb == "probabilities":
        yield "assume", LAWS[verb][0].replace("F", f" {subject} ") + outer
        yield "assume", _filled(LAWS[verb][1], {"F": subject, "R": spell(ranges[0])})
        return
    free = [each for each in "xyztsuvwabcghpqr" if each not in mentions(items)]
    letters = dict(zip("xyzts", free, strict=False))
    if len(letters) < 5:
        raise Unread("it has too many letters")
    shape = own.pattern if own and is_sequence else subject if verb == "norm" else None
    if shape is None:
        yield "function", subject
    elif verb == "norm" and "_" not in subject:
        yield verb, subject
    if verb == "projection" or any("\\nabla" in each for each in LAWS[verb]):
        yield "vector", subject if verb == "projection" else f"\\nabla {subject}"
    slope = f"\\mathrm{{{verb}slope}}_{{{subject} {spell(constants[0]) if constants else ''}!}}"
    if any("G(" in each for each in LAWS[verb]):
        yield "function", slope
    for law in LAWS[verb]:
        for space in _SPACES.get(verb, ("^d",) if "\\nabla" in law else ("",) if "G(" in law else ("^d", "")):
            text = law if constants else re.sub(rf" [-+] ([^-+]|\(1 - t\))*{re.escape(_CURVE)}", "", law)
            text = text if space else re.sub(r"\\\|(_2)?", "|", text)
            text += _ranges(text, "\\mathbb{Z}" if is_sequence else f"\\mathbb{{R}}{space}")
            text = _filled(text, {**letters, "G": slope, "C": spell(constants[0]) if constants else ""})
            yield "assume", _applied(text, subject, shape) + outer


def _ranges(law: str, space: str) -> str:
    used = _LETTER.findall(law)
    ranges = {", ".join(each for each in "xyz" if each in used): space, "t": "[0, 1]", "s": "\\mathbb{R}"}
    return "".join(f" for {names} \\in {where}" for names, where in ranges.items() if names[0] in used)


def _filled(law: str, values: Mapping[str, str]) -> str:
    """The F that is left is marked, as a value may hold that letter."""
    return _LETTER.sub(lambda found: {"F": "\0", **values}.get(found[0], found[0]), law)


def _applied(law: str, subject: str, shape: str | None) -> str:
    r"""The argument of a norm or a sequence takes the place of the \cdot in its shape."""
    if shape is None:
        return law.replace("\0", subject)
    return re.sub(r"\0\(([^()]*)\)", lambda found: shape.replace("\\cdot", f" {found[1]} "), law)
