"""The sizes of the vectors and matrices of a sketch, by unification. Different letters are different sizes."""

from dataclasses import dataclass, field

from checker.results.sketch import Comparison, Legend, Shape, Sketch

NUMBER: Shape = ("1", "1")
_OPEN = "?"  # starts the name of a size that the text does not give


@dataclass
class Sizes:
    legend: Legend
    same: dict[str, str] = field(default_factory=dict)
    clashes: list[tuple[Sketch, Shape, Shape]] = field(default_factory=list)  # a sum or a product, and two parts

    def root(self, size: str) -> str:
        while size in self.same:
            size = self.same[size]
        return size

    def of_leaf(self, leaf: Sketch) -> Shape:
        """Of a symbol, an identity or a vector of ones."""
        if leaf.op == "symbol":
            rows, columns = self.legend.shapes.get(leaf.key, NUMBER)
            rows = rows or f"{_OPEN}{leaf.key} rows"
            columns = columns or (rows if leaf.name in self.legend.diagonals else f"{_OPEN}{leaf.key} columns")
        else:
            rows = leaf.args[0].name if leaf.args else f"{_OPEN}{leaf.place and leaf.place.start}"
            columns = rows if leaf.op == "identity" else "1"
        return self.root(rows), self.root(columns)

    def unify(self, one: str, other: str) -> bool:
        """False only if the text gives them as two different letters."""
        one, other = sorted(map(self.root, (one, other)), key=lambda each: not each.startswith(_OPEN))
        if one != other and one.startswith(_OPEN) and other != "1":
            self.same[one] = other
        return one == other or not (one.isalpha() and other.isalpha())

    def of(self, sketch: Sketch) -> Shape | None:
        """None where it cannot be told."""
        if sketch.op in ("symbol", "identity", "ones"):
            if entries := self.legend.diagonals.get(sketch.name):
                self.unify(self.of_leaf(sketch)[0], entries[1] or self.of_leaf(sketch)[0])
            return self.of_leaf(sketch)
        parts = [self.of(each) for each in sketch.args]
        match sketch.op:
            case "+":
                return self.alike(sketch, parts)
            case "*":
                return self._product(sketch, parts)
            case "transpose" if parts[0]:
                return parts[0][1], parts[0][0]
            case "^" | "function" if parts[0] and (sketch.op == "^" or sketch.name in ("trace", "det")):
                if not self.unify(*parts[0]):
                    self.clashes.append((sketch, parts[0], parts[0]))
                return parts[0] if sketch.op == "^" else NUMBER
            case "function" if sketch.name == "inner":
                self.alike(sketch, parts)
                return NUMBER
            case "neg" | "/" | "sum" | "mean" | "limit" | "integral":
                return parts[0]
            case "call" if sketch.args[0].op == "gradient" and parts[1]:
                return parts[1] if sketch.args[0].args[0].op != "gradient" else (parts[1][0], parts[1][0])
        is_number = sketch.op == "number" or (
            sketch.op == "function" and sketch.name.startswith(("norm", "log", "sqrt"))
        )
        return NUMBER if is_number and (sketch.name != "sqrt" or parts == [NUMBER]) else None

    def alike(self, whole: Sketch, parts: list[Shape | None]) -> Shape | None:
        shaped = [each for each in parts if each and each != NUMBER]
        for each in shaped[1:]:
            if not all(map(self.unify, shaped[0], each)):
                self.clashes.append((whole, shaped[0], each))
        return shaped[0] if shaped else NUMBER if all(parts) else None

    def _product(self, whole: Sketch, parts: list[Shape | None]) -> Shape | None:
        found: Shape | None = NUMBER
        for each in (it for it in parts if it != NUMBER):
            if found and each and found != NUMBER:
                if not self.unify(found[1], each[0]):
                    self.clashes.append((whole, found, each))
                found = (found[0], each[1]) if (found[1] == "1") == (each[0] == "1") else None
            else:
                found = each if found else None
        return found


def sizes_in(goal: Comparison, legend: Legend) -> Sizes:
    sizes = Sizes(legend)
    whole = Sketch("+", (goal.left, goal.right), text="the two sides", place=goal.right.place)
    sizes.of(whole)
    return sizes
