"""The slips of the pen that one edit of a sketch undoes, the likeliest first."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from checker.results.sketch import BINDING, Comparison, Legend, Sketch, free_in, names_in, number, parts_of

ONE, TWO = number(1), number(2)
_PER_DEPTH = 0.12  # a slip is seldom deep in a part that has only been copied
_CONFUSED = {"sin": "cos", "cos": "sin", "sinh": "cosh", "cosh": "sinh"}
_Change = tuple[float, Sketch, str]  # its cost, what stands there afterwards, and what to say, with {} for the part


@dataclass(frozen=True)
class Edit:
    cost: float
    goal: Comparison
    part: Sketch
    advice: str


def edits_of(goal: Comparison, legend: Legend, *, is_flat: bool) -> list[Edit]:
    """Where matrices have one entry, `is_flat`, the edits that are for matrices show nothing."""
    parts = list(parts_of(goal.left, goal.right))
    heads = {each.args[0] for each in parts if each.op == "call"}
    symbols = [each for each in dict.fromkeys(parts) if each.op == "symbol" and each not in heads]
    editor = _Editor(legend, symbols, parts, [each for each in parts if each.op == "symbol"], is_flat)
    found = []
    for side in ("right", "left"):
        for part, (cost, new, advice) in editor.within(getattr(goal, side), None, 0):
            edited = replace(goal, left=new) if side == "left" else replace(goal, right=new)
            found.append(Edit(cost + 0.6 * (side == "left"), edited, part, advice.replace("{}", part.text, 1)))
    return sorted(found, key=lambda each: each.cost)


def _times(one: Sketch, other: Sketch) -> Sketch:
    return Sketch("*", (one, other))


def _negated(part: Sketch) -> Sketch:
    return part.args[0] if part.op == "neg" else Sketch("neg", (part,))


def _with(part: Sketch, args: Sequence[Sketch]) -> Sketch:
    return args[0] if part.op == "*" and len(args) == 1 else replace(part, args=tuple(args))


@dataclass(frozen=True)
class _Editor:
    legend: Legend
    symbols: Sequence[Sketch]
    parts: Sequence[Sketch]
    uses: Sequence[Sketch]  # each symbol as often as it is written
    is_flat: bool

    def within(self, part: Sketch, parent: Sketch | None, at: int) -> Iterator[tuple[Sketch, _Change]]:
        """Each part, with a change whose sketch is the whole of this one."""
        is_variable = parent is not None and at == 1 and (parent.op in BINDING or parent.op == "derivative")
        is_head = parent is not None and at == 0 and parent.op in ("call", "prime", "gradient")
        is_point = parent is not None and parent.op in ("call", "limit") and at > 0 and not names_in(part)
        if part.place and not (is_variable or is_point):
            yield from ((part, each) for each in (self._of_function(part) if is_head else self._here(part, parent, at)))
        for index, arg in enumerate(() if is_point else part.args):
            for inner, (cost, new, advice) in self.within(arg, part, index):
                yield (
                    inner,
                    (cost + _PER_DEPTH, _with(part, [*part.args[:index], new, *part.args[index + 1 :]]), advice),
                )

    def _here(self, part: Sketch, parent: Sketch | None, at: int) -> Iterator[_Change]:
        above = parent.op if parent else "+"
        is_count = (
            (above == "symbol" and part.op != "number")
            or (above in ("sum", "product") and at > 1)
            or (above == "^" and at == 1)
        )
        is_count |= parent is not None and parent.name in ("factorial", "gamma", "binom")
        if is_count and part.name.isdigit():
            yield from (
                (1.2, number(it), f"change {{}} to {it}") for it in (int(part.name) - 1, int(part.name) + 1) if it >= 0
            )
        elif is_count and part.name != "oo":
            yield 1.5, Sketch("+", (part, ONE)), "add 1 to {}"
            yield 1.5, Sketch("+", (part, _negated(ONE))), "take 1 from {}"
            for each in (it for it in self.symbols if part.op == "+" and it.name not in self.legend.tied):
                yield 3.4, _with(part, [*part.args, _negated(each)]), f"take {each.text} from {{}}"
                yield 3.4, _with(part, [*part.args, each]), f"add {each.text} to {{}}"
        if part.op == "number":
            yield from self._of_number(part, above, at)
        if part.op == "symbol":
            yield from self._of_symbol(part)
        if above not in ("*", "neg", "symbol", "transpose") and not (above in ("sum", "product") and at > 1):
            yield from self._of_term(part, above, at)
        if part.op not in ("+", "*", "neg", "number", "^") and above not in ("^", "symbol"):
            yield 1.8, Sketch("^", (part, TWO)), "square {}"
            yield 2.6, Sketch("function", (part,), "sqrt"), "take the square root of {}"
        if part.op == "+" and above in ("*", "/"):
            yield 1.8, Sketch("^", (part, TWO)), "square {}"
        yield from self._of_operation(part)

    def _of_number(self, part: Sketch, above: str, at: int) -> Iterator[_Change]:
        if part.name.isdigit() and above != "symbol" and not (above in ("sum", "product") and at):
            old = int(part.name)
            for new in dict.fromkeys([old + 1, old - 1, 2 * old, old // 2, old * old, 2, 3, 4, 6]):
                if new != old and new > -(above in BINDING and at > 1) and (old or new == 1):
                    yield 1.2 if abs(new - old) == 1 else 1.6, number(new), f"change {{}} to {new}"
        is_limit = above in ("integral", "between") and at > 1
        for each in (it for it in self.symbols if is_limit and it.name not in self.legend.tied):
            yield 2.8, each, f"change {{}} to {each.text}"

    def _of_symbol(self, part: Sketch) -> Iterator[_Change]:
        """A symbol that the step would lose may be defined somewhere, unless nothing else has it."""
        legend = self.legend
        is_stray = part.name in legend.strays and self.uses.count(part) == 1
        is_kept = self.uses.count(part) > 1 and part.name not in legend.tied
        for other in (each for each in self.symbols if each != part and each.name not in legend.tied):
            is_alike = (
                other.name == part.name and not (other.args and part.args) and (part.name, 0) not in legend.shapes
            )
            if is_alike or ((is_stray or is_kept) and legend.shapes.get(other.key) == legend.shapes.get(part.key)):
                yield 1.0 if is_stray or is_alike else 2.4, other, f"change {{}} to {other.text}"
        if is_stray and not part.args:
            yield from ((1.4, number(new), f"change {{}} to {new}") for new in (2, 3))
        if legend.shapes.get(part.key, "11")[1] != "1" and not self.is_flat:
            yield 1.2, Sketch("transpose", (part,)), "transpose {}"
            if any(each.op == "^" and each.args[1] == _negated(ONE) for each in self.parts):
                yield 1.8, Sketch("^", (part, _negated(ONE))), "invert {}"
        if len(part.args) == 2 and all(each.name in legend.integers for each in part.args):
            yield 2.0, _with(part, part.args[::-1]), "swap the indices of {}"

    def _of_function(self, part: Sketch) -> Iterator[_Change]:
        if any(each.op == "prime" for each in self.parts) and part.op in ("symbol", "prime"):
            yield 2.2, Sketch("prime", (part,)), "differentiate {} once more"
        if part.op == "prime":
            yield 2.2, part.args[0], "drop a prime of {}"

    def _of_term(self, part: Sketch, above: str, at: int) -> Iterator[_Change]:
        if part.name in ("0", "oo") or (above == "^" and not at) or (above == "call" and part.op == "symbol"):
            return
        yield 1.0 if above == "+" else 1.6, _negated(part), "change the sign of {}"
        yield 1.7, _times(TWO, part), "double {}"
        yield 1.7, Sketch("/", (part, TWO)), "halve {}"
        factors = [each for each in self.symbols if each.key not in self.legend.shapes]
        factors += dict.fromkeys(each for each in self.parts if each.op == "number" and each.name in ("i", "pi"))
        for each in (it for it in factors if it.name not in self.legend.tied and above in ("+", "/", "order")):
            yield 2.7, _times(each, part), f"multiply {{}} by {each.text}"
            yield 2.9, Sketch("/", (part, each)), f"divide {{}} by {each.text}"
        # A mean with a subscript may leave this term as it is.
        if above == "+" and any(each.op == "mean" and not each.name for each in self.parts) and part.op != "mean":
            yield 2.5, Sketch("mean", (part,)), "take the expectation of {}"

    def _of_operation(self, part: Sketch) -> Iterator[_Change]:
        match part.op:
            case "^":
                yield 1.6, part.args[0], "drop the power of {}"
            case "transpose":
                yield 1.4, part.args[0], "drop the transpose of {}"
            case "function" if part.name == "sqrt":
                yield 2.0, part.args[0], "drop the root of {}"
            case "function" if part.name in _CONFUSED:
                yield 2.2, replace(part, name=_CONFUSED[part.name]), f"put {_CONFUSED[part.name]} in {{}}"
            case "/" if ONE not in part.args:
                yield 2.2, _with(part, part.args[::-1]), "turn {} upside down"
            case "limit" | "derivative":
                body, old, *point = part.args
                for x in dict.fromkeys(it for it in free_in(body) if it != old and it in self.symbols and not it.args):
                    yield 2.6, _with(part, [body, x, *point]), f"take {{}} in {x.text}"
            case "*":
                yield from self._of_product(part)
            case "integral" | "between" if part.args[2:]:
                yield 2.4, _with(part, [*part.args[:2], *part.args[:1:-1]]), "swap the limits of {}"

    def _of_product(self, part: Sketch) -> Iterator[_Change]:
        factors, counts = part.args, [each for each in self.symbols if each.name in self.legend.integers]
        for at, each in enumerate(factors):
            is_kept = each.op == "symbol" and self.uses.count(each) > 1 and each.name not in self.legend.tied
            if is_kept or not names_in(each):
                yield (
                    2.8 if is_kept else 1.7,
                    _with(part, factors[:at] + factors[at + 1 :]),
                    f"drop {each.text} from {{}}",
                )
            for n in counts if each.op == "symbol" else ():
                raised = Sketch("^", (each, n))
                yield (
                    2.9,
                    _with(part, [*factors[:at], raised, *factors[at + 1 :]]),
                    f"raise {each.text} to {n.text} in {{}}",
                )
        for at, (one, other) in enumerate(pairwise(factors)):
            if all(any(it.key in self.legend.shapes for it in free_in(each)) for each in (one, other)):
                swapped = _with(part, [*factors[:at], other, one, *factors[at + 2 :]])
                yield 1.5, swapped, f"swap {one.text} and {other.text} in {{}}"


def canonical(sketch: Sketch) -> Hashable:
    """The same for sketches that differ only in the order of terms and factors, or in factors of 1."""
    if sketch.op in ("+", "neg"):
        terms = sorted(signed_terms(sketch, 1), key=repr)
        return terms[0][1] if len(terms) == 1 and terms[0][0] == 1 else ("+", *terms)
    if sketch.op in ("*", "/"):
        factors = sorted(_factors(sketch, 1), key=repr)
        return factors[0][1] if len(factors) == 1 and factors[0][0] == 1 else ("*", *factors)
    if sketch.op == "^" and sketch.args[1] == ONE:
        return canonical(sketch.args[0])
    return sketch.op, sketch.name, *map(canonical, sketch.args)


def signed_terms(sketch: Sketch, sign: int) -> Iterator[tuple[int, Hashable]]:
    if sketch.op in ("+", "neg"):
        for each in sketch.args:
            yield from signed_terms(each, -sign if sketch.op == "neg" else sign)
    elif sketch.name != "0":
        yield sign, canonical(sketch)


def _factors(sketch: Sketch, power: int) -> Iterator[tuple[int, Hashable]]:
    if sketch.op in ("*", "/"):
        for at, each in enumerate(sketch.args):
            yield from _factors(each, -power if sketch.op == "/" and at else power)
    elif sketch != ONE:
        yield power, canonical(sketch)
