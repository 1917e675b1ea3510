"""Terms of calculus by mpmath, straight from their definitions. It shares no code with the kernel."""

import operator

from mpmath import mp

NEAR = mp.mpf(10) ** -5  # what counts as equal
_FUNCTIONS = {"Abs": abs, "Min": min, "Max": max, "ceiling": mp.ceil, "Gamma": mp.gamma, "Beta": mp.beta}
_FUNCTIONS |= {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "neg": operator.neg}
_FUNCTIONS |= {
    "**": operator.pow,
    "oo": lambda: mp.inf,
    "-oo": lambda: -mp.inf,
    "pi": lambda: +mp.pi,
    "E": lambda: +mp.e,
}


class NoValue(Exception):
    pass


def value(term, point):
    try:
        found = _value(term, point)
    except (ZeroDivisionError, ValueError, OverflowError):
        raise NoValue from None
    if isinstance(found, mp.mpc) or not (mp.isfinite(found) or "oo" in term.op):
        raise NoValue
    return found


def _value(term, point):
    if term.op == "num":
        return mp.mpf(term.value.numerator) / term.value.denominator
    if term.op in ("real", "int"):
        return point[term]
    if term.op == "Ind":
        return mp.mpf(holds(term.args[0], point))
    if term.op in _BINDERS:
        body, x, *ends = term.args
        return _BINDERS[term.op](lambda at: value(body, {**point, x: mp.mpf(at)}), term, ends, point)
    return (_FUNCTIONS.get(term.op) or getattr(mp, term.op))(*(value(arg, point) for arg in term.args))


def _agreed(values):
    if max(values) - min(values) > NEAR * (1 + abs(values[-1])):
        raise NoValue
    return values[-1]


def approaching(binder, point, digits):
    """Values of its variable near the place: on each side, and of each parity."""
    place, far = binder.args[2], [10**digits, 10**digits + 1, 3 * 10**digits + 2]
    if "oo" in place.op:
        return [each if place.op == "oo" else -each for each in far]
    centre = value(place.args[0] if place.op in ("above", "below") else place, point)
    return [
        centre + mp.mpf(side) / each for side in {"above": [1], "below": [-1]}.get(place.op, [1, -1]) for each in far
    ]


def _limit(function, term, ends, point):
    is_slow = any(op in str(term.args[0]) for op in ("Sum", "Integral"))
    with mp.workdps(mp.dps if is_slow else 300):
        digits = (2 if term.args[1].op == "int" else 7,) if is_slow else (15, 30)
        return _agreed([function(x) for each in digits for x in approaching(term, point, each)])


def _derivative(function, term, ends, point):
    with mp.workdps(mp.dps + 25):
        at, step = value(ends[0], point), mp.mpf(10) ** -(mp.dps // 3)
        return _agreed([(function(at + h) - function(at)) / h for h in (step, -step)])


def _integral(function, term, ends, point):
    low, high = (value(end, point) for end in ends)
    cuts = [x for x in (-100, -10, -1, 0, 1, 10, 100, 10**4) if min(low, high) < x < max(low, high)]

    def inside(x):
        return function(x) if x not in (low, high, *cuts) else 0

    total, error = mp.quad(inside, [low, *(cuts if low < high else cuts[::-1]), high], error=True)
    if error > NEAR or abs(total) > 10**6:
        raise NoValue
    return total


def _sum(function, term, ends, point):
    return mp.fsum(map(function, range(int(value(ends[0], point)), int(value(ends[1], point)) + 1)))


def _series(function, term, ends, point):
    """Partial sums, with a tail like 1/n taken off."""
    start = int(value(ends[0], point))
    terms = [function(start + i) for i in range(3000)]
    if abs(terms[-1]) > 1e-3:
        raise NoValue
    return _agreed([2 * mp.fsum(terms[:count]) - mp.fsum(terms[: count // 2]) for count in (2000, 3000)])


_BINDERS = {"Limit": _limit, "Derivative": _derivative, "Integral": _integral, "Sum": _sum, "Series": _series}


def holds(condition, point):
    """Raises NoValue if a side has none."""
    op, args = condition.op, condition.args
    if op in ("and", "chain", "or"):
        return (any if op == "or" else all)(holds(each, point) for each in args)
    if op in ("eventually", "bounded"):
        with mp.workdps(300):
            points = [
                {**point, args[1]: mp.mpf(x)} for digits in (30, 60) for x in approaching(condition, point, digits)
            ]
            if op == "bounded":
                return all(abs(value(args[0], each)) < 60 for each in points)
            return all(_exactly(args[0], each) for each in points)
    left, right = (value(side, point) for side in args)
    gap = 0 if abs(left - right) < NEAR * (1 + abs(left)) else left - right
    return _RELATIONS[op](gap, 0)


_RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def _exactly(relation, point):
    return _RELATIONS[relation.op](*(value(side, point) for side in relation.args))


def is_true(condition):
    try:
        return holds(condition, {})
    except NoValue:
        return False
