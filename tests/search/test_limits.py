import time

import z3

from checker.search.limits import check_within, countdown


def pigeons(count):
    """Unsatisfiable, and for 20 pigeons far beyond any solver that works by resolution."""
    solver = z3.SolverFor("QF_UF")
    sits = [[z3.Bool(f"p{pigeon}h{hole}") for hole in range(count - 1)] for pigeon in range(count)]
    solver.add([z3.Or(row) for row in sits])
    solver.add(
        [
            z3.Not(z3.And(a, b))
            for i, row in enumerate(sits)
            for other in sits[:i]
            for a, b in zip(row, other, strict=True)
        ]
    )
    return solver


def test_z3_is_interrupted_and_its_context_stays_usable():
    assert check_within(0.05)(pigeons(20)) == z3.unknown
    assert check_within(60)(pigeons(4)) == z3.unsat


def test_time_without_the_processor_is_not_counted():
    left = countdown(0.5)
    time.sleep(0.6)
    assert left() > 0
