"""Letters that stand where they can mean nothing. No samples are needed."""

from checker.results.repair import Diagnosis
from checker.results.sketch import Sheet, Sketch, free_in, parts_of


def misplaced_letter(sheet: Sheet) -> Diagnosis | None:
    goal = sheet.readings[0]
    for whole in (each for each in parts_of(goal.left, goal.right) if each.op in ("sum", "product", "integral")):
        check = _foreign_variable if whole.op == "integral" else _unbound_index
        if found := check(whole, sheet):
            return found
    return _escaped_index(sheet) if goal.sign == "=" else None


def _escaped_index(sheet: Sheet) -> Diagnosis | None:
    """The index of a sum stands outside it too, on one side alone."""
    goal = sheet.readings[0]
    sums = (each for each in parts_of(goal.left, goal.right) if each.op in ("sum", "product"))
    for index in (each.args[1] for each in sums if each.args[1].name in sheet.legend.strays):
        is_loose = all(index in free_in(each.right) and index not in free_in(each.left) for each in sheet.readings)
        for own in (each for each in free_in(goal.right) if is_loose and index in each.args and each.place):
            if any(it == index and any(it is each for each in own.args) for it in free_in(goal.right)):
                return Diagnosis((), (f"{own.text} stands outside the sum over {index.text}",), own.place)
    return None


def _is_only_in(name: Sketch, whole: Sketch, sheet: Sheet) -> bool:
    """Whether it is free nowhere else in the formula, and the text has not introduced it."""
    goal = sheet.readings[0]
    everywhere, here = (list(free_in(*each)).count(name) for each in ((goal.left, goal.right), (whole.args[0],)))
    return everywhere == here and name.name in sheet.legend.strays


def _unbound_index(whole: Sketch, sheet: Sheet) -> Diagnosis | None:
    """As the j of a sum over i of x_j, and the x of a sum over i whose other terms have x_i."""
    goal, (body, index) = sheet.readings[0], whole.args[:2]
    members = [each for each in parts_of(goal.left, goal.right) if each.op == "symbol" and each.args == (index,)]
    for own in free_in(body):
        other = own.args[0] if len(own.args) == 1 and own.args[0].op == "symbol" else None
        if other and other.name in tuple("ijk") and other != index and _is_only_in(other, whole, sheet):
            return Diagnosis(
                (), (f"nothing gives {other.text} a value in {own.text}; the index is {index.text}",), own.place
            )
        like = next((each for each in members if each.name == own.name), None)
        if like and not own.args and index not in free_in(body) and own.key not in sheet.legend.known:
            return Diagnosis(
                (), (f"no term depends on {index.text}, and {own.text} is {like.text} elsewhere",), own.place
            )
    return None


def _foreign_variable(whole: Sketch, sheet: Sheet) -> Diagnosis | None:
    """As in the integral of f(s) dt."""
    body, x = whole.args[:2]
    if x in free_in(body) or not whole.args[2:]:
        return None
    for own in (it for each in parts_of(body) if each.op == "call" for it in each.args[1:]):
        if (
            own.op == "symbol"
            and not own.args
            and own not in free_in(*whole.args[2:])
            and _is_only_in(own, whole, sheet)
        ):
            return Diagnosis((), (f"the integral is in {x.text}, but its integrand has only {own.text}",), own.place)
    return None
