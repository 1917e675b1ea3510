"""Mohri's slides: what the stability of a family of hypothesis sets says of Ψ(S, S).

The slides state these two facts and sketch no proof, so the steps are ours.
"""

from sympy import Abs, E

from checker import (
    Fn,
    Ind,
    Int,
    NonNeg,
    Object,
    Pos,
    Random,
    Real,
    assume,
    by,
    calc,
    cases,
    have,
    independent,
    ints,
    joint,
    lemma,
    opaque,
    reals,
    same_law,
)

from .probability import averaged, without_slack

# H is a family of hypothesis sets, with a distribution and a loss. Real numbers name hypotheses, points and samples.
loss = opaque("L")  # loss(H, h, z)
risk = opaque("R")  # risk(H, h)
at = opaque("at")  # at(H, s, j): the j-th point of the sample s
member = opaque("member")  # member(H, s, h) > 0: h is in H_s
near = opaque("near")  # near(H, s, t, i) > 0: the samples s and t differ at most at i
partner = opaque("partner")  # partner(H, h, t): the h' in H_t that stability gives
distance = opaque("distance")  # distance(H, h, t): the largest difference of their losses
psi = opaque("psi")  # psi(H, s) = Ψ(s, s)
best = opaque("best")  # best(H, s, η): a hypothesis that comes within η of that supremum
spread = opaque("spread")  # spread(H, s, z): the largest difference of two losses at z, over H_s
drawn_point = opaque("z", Random)  # drawn_point(H, j) = z_j
fresh = opaque("fresh", Random)  # one more point
excess = opaque("excess", Random)  # excess(H, m) = Ψ(S, S)
average_diameter = opaque("average_diameter")


# The slides' definitions, which the lemmas take as hypotheses

def gap(H, m, s, h):
    """m times R(h) - R_s(h)."""
    return m*risk(H, h) - sum(loss(H, h, at(H, s, j)) for j in ints(1, m))


def S(H, m):
    return joint(drawn_point(H, j) for j in ints(1, m))


def replaced(H, m, i):
    return joint(fresh(H) if j == i else drawn_point(H, j) for j in ints(1, m))


def unit_loss(H):
    return all(0 <= loss(H, h, z) <= 1 for h in reals() for z in reals())


def risks(H):
    return all(E[loss(H, h, fresh(H))] == risk(H, h) for h in reals())


def suprema(H, m):
    """Ψ is an upper bound, and by `nearly_best` the least."""
    return all(member(H, s, h) <= 0 or gap(H, m, s, h) <= m*psi(H, s) for s in reals() for h in reals())


def neighbours(H, m):
    return all(
        near(H, s, t, i) <= 0 or (near(H, t, s, i) > 0 and 1 <= i <= m)
        for s in reals() for t in reals() for i in ints()
    )


def common_points(H):
    return all(
        near(H, s, t, i) <= 0 or j == i or at(H, s, j) == at(H, t, j)
        for s in reals() for t in reals() for i in ints() for j in ints()
    )


def matched(H, β):
    """The definition of β-stability."""
    return all(
        near(H, s, t, i) <= 0 or member(H, s, h) <= 0 or (member(H, t, partner(H, h, t)) > 0 and distance(H, h, t) <= β)
        for s in reals() for t in reals() for i in ints() for h in reals()
    )


def distances(H):
    return all(
        Abs(loss(H, h, z) - loss(H, partner(H, h, t), z)) <= distance(H, h, t)
        for t in reals() for h in reals() for z in reals()
    )


def partners(H, β):
    return matched(H, β) and distances(H)


def nearly_best(H, m):
    return all(
        η <= 0 or (member(H, s, best(H, s, η)) > 0 and m*(psi(H, s) - η) <= gap(H, m, s, best(H, s, η)))
        for s in reals() for η in reals()
    )


def spreads(H):
    return all(
        member(H, s, h) <= 0 or member(H, s, k) <= 0 or loss(H, k, z) - loss(H, h, z) <= spread(H, s, z)
        for s in reals() for h in reals() for k in reals() for z in reals()
    )


def drawn(H, m):
    return (
        independent(drawn_point(H, j) for j in ints(1, m)) and independent(S(H, m), fresh(H))
        and independent(fresh(H), S(H, m))
    )


def in_sample(H, m, i):
    z = drawn_point(H, i)
    return same_law(z, fresh(H)) and at(H, S(H, m), i) == z and near(H, replaced(H, m, i), S(H, m), i) > 0


def sample(H, m):
    return all(in_sample(H, m, i) for i in ints(1, m))


def excesses(H):
    return all(excess(H, m) == psi(H, S(H, m)) for m in ints())


def of_sample(H, m):
    total = sum(E[spread(H, S(H, m), drawn_point(H, j))] for j in ints(1, m))
    return total <= m*average_diameter(H)


def stable(H, m, β):
    of_sets = suprema(H, m) and nearly_best(H, m) and spreads(H) and risks(H) and partners(H, β)
    of_points = neighbours(H, m) and common_points(H) and drawn(H, m) and sample(H, m) and of_sample(H, m)
    return of_sets and of_points


def sensitive(H, c):
    """Each point moves Ψ(S, S) by at most c."""
    return all(
        Abs(psi(H, s) - psi(H, t)) <= c for s in reals() for t in reals() for i in ints() if near(H, s, t, i) > 0
    )


# The sensitivity of Ψ

@lemma("Two gaps whose losses differ much at one point only")
def close_gaps(a: Fn, b: Fn, m: Int, i: Int, β: NonNeg, R: Real, Q: Real):
    assume(1 <= i <= m, R - Q <= β, all(b(j) - a(j) <= β + Ind(j == i) for j in ints(1, m)))
    A, B = sum(a(j) for j in ints(1, m)), sum(b(j) for j in ints(1, m))
    apart = calc(B - A <= sum(β + Ind(j == i) for j in ints(1, m)) == m*β + 1)
    have(m*R - A <= m*Q - B + (1 + 2*β*m) | by(apart))


@lemma("Close variables have close means")
def close_means(X: Random, Y: Random, β: Real):
    assume(Abs(X - Y) <= β)
    calc(E[X] - E[Y] <= β)


@lemma("Equal points have equal values")
def same_value(f: Fn, x: Real, y: Real):
    assume(x == y)
    calc(f(x) == f(y))


@lemma("Stability, at one hypothesis and one point")
def has_partner(H: Object, β: Real, s: Real, t: Real, i: Int, h: Real, z: Real):
    assume(near(H, s, t, i) > 0, member(H, s, h) > 0)
    close = assume(matched(H, β))
    largest = assume(distances(H))
    k = partner(H, h, t)
    have((near(H, s, t, i) > 0 and member(H, t, k) > 0 and distance(H, h, t) <= β) | by(close))
    have(Abs(loss(H, h, z) - loss(H, k, z)) <= distance(H, h, t) | by(largest))
    have(member(H, t, k) > 0, Abs(loss(H, h, z) - loss(H, k, z)) <= β)


@lemma("The risk of one hypothesis")
def one_risk(H: Object, h: Real):
    mean = assume(risks(H))
    calc(E[loss(H, h, fresh(H))] == risk(H, h) | by(mean))


@lemma("Ψ bounds the gap of one hypothesis")
def below_psi(H: Object, m: Int, s: Real, h: Real):
    assume(member(H, s, h) > 0)
    largest = assume(suprema(H, m))
    have((member(H, s, h) > 0 and gap(H, m, s, h) <= m*psi(H, s)) | by(largest))


@lemma("One hypothesis nearly attains Ψ")
def near_psi(H: Object, m: Int, s: Real, η: Pos):
    chosen = assume(nearly_best(H, m))
    have((member(H, s, best(H, s, η)) > 0 and m*(psi(H, s) - η) <= gap(H, m, s, best(H, s, η))) | by(chosen))


@lemma("Neighbours are mutual")
def mutual(H: Object, m: Int, s: Real, t: Real, i: Int):
    assume(near(H, s, t, i) > 0)
    each = assume(neighbours(H, m))
    have((near(H, s, t, i) > 0 and near(H, t, s, i) > 0 and 1 <= i <= m) | by(each))


@lemma("Stability bound, the loss of a partner")
def partner_loss(H: Object, m: Int, β: NonNeg, s: Real, t: Real, i: Int, h: Real, j: Int):
    assume(near(H, s, t, i) > 0, member(H, s, h) > 0)
    unit = assume(unit_loss(H))
    same = assume(common_points(H))
    assume(partners(H, β))
    k, x, y = partner(H, h, t), at(H, s, j), at(H, t, j)
    has_partner(H, β, s, t, i, h, y)
    with cases(loss(H, k, y) - loss(H, h, x) <= β + Ind(j == i)):
        if j == i:
            have(loss(H, k, y) - loss(H, h, x) <= 1 | by(unit))
        else:
            have((near(H, s, t, i) > 0 and x == y) | by(same))
            same_value(lambda z: loss(H, h, z), x, y)


@lemma("Stability bound, the gap of a partner")
def partner_gap(H: Object, m: Int, β: NonNeg, s: Real, t: Real, i: Int, h: Real):
    assume(1 <= i <= m, near(H, s, t, i) > 0, member(H, s, h) > 0, unit_loss(H), common_points(H))
    mean = assume(risks(H))
    assume(partners(H, β))
    k = partner(H, h, t)
    def own(j): return loss(H, h, at(H, s, j))
    def other(j): return loss(H, k, at(H, t, j))
    means = close_means(loss(H, h, fresh(H)), loss(H, k, fresh(H)), β) | by(has_partner(H, β, s, t, i, h, fresh(H)))
    have(risk(H, h) - risk(H, k) <= β | by(means, mean))
    have(all(other(j) - own(j) <= β + Ind(j == i) | by(partner_loss(H, m, β, s, t, i, h, j)) for j in ints(1, m)))
    close_gaps(own, other, m, i, β, risk(H, h), risk(H, k))


@lemma("Stability bound, a supremum moves no more than its terms")
def nearly_one_way(H: Object, m: Int, β: NonNeg, s: Real, t: Real, i: Int, η: Pos):
    assume(1 <= i <= m, near(H, s, t, i) > 0, unit_loss(H), common_points(H), risks(H), partners(H, β))
    assume(suprema(H, m), nearly_best(H, m))
    h = best(H, s, η)
    k = partner(H, h, t)
    nearly = near_psi(H, m, s, η)
    has_partner(H, β, s, t, i, h, 0)
    between = partner_gap(H, m, β, s, t, i, h)
    within = below_psi(H, m, t, k)
    calc(psi(H, s) <= psi(H, t) + (1/m + 2*β) + η | by(nearly, between, within))


@lemma("Stability bound, Ψ at a neighbouring sample")
def one_way(H: Object, m: Int, β: NonNeg, s: Real, t: Real, i: Int):
    assume(1 <= i <= m, near(H, s, t, i) > 0, unit_loss(H), common_points(H), risks(H), partners(H, β))
    assume(suprema(H, m), nearly_best(H, m))
    bound = psi(H, t) + (1/m + 2*β)
    have(all(psi(H, s) <= bound + η | by(nearly_one_way(H, m, β, s, t, i, η)) for η in reals() if η > 0))
    without_slack(psi(H, s), bound)


@lemma("Stability bound, Ψ at two neighbouring samples")
def both_ways(H: Object, m: Int, β: NonNeg, s: Real, t: Real, i: Int):
    assume(near(H, s, t, i) > 0, neighbours(H, m), unit_loss(H), common_points(H), risks(H), partners(H, β))
    assume(suprema(H, m), nearly_best(H, m))
    mutual(H, m, s, t, i)
    calc(Abs(psi(H, s) - psi(H, t)) <= 1/m + 2*β | by(one_way(H, m, β, s, t, i), one_way(H, m, β, t, s, i)))


@lemma("Stability bound, the sensitivity of Ψ, corrected")
def sensitivity(H: Object, m: Int, β: NonNeg):
    assume(m >= 1, neighbours(H, m), unit_loss(H), common_points(H), risks(H), partners(H, β))
    assume(suprema(H, m), nearly_best(H, m))
    have(all(
        Abs(psi(H, s) - psi(H, t)) <= 1/m + 2*β | by(both_ways(H, m, β, s, t, i))
        for s in reals() for t in reals() for i in ints() if near(H, s, t, i) > 0
    ))


# The mean of Ψ

@lemma("Exchanging a point of the sample with a fresh one")
def exchanging(H: Object, m: Int, i: Int, f: Fn):
    assume(1 <= i <= m, drawn(H, m), same_law(drawn_point(H, i), fresh(H)))
    calc(E[f(S(H, m), fresh(H))] == E[f(replaced(H, m, i), drawn_point(H, i))])


@lemma("The mean gap at one point, from an exchange")
def after_exchange(R: Random, X: Random, Y: Random, Z: Random, W: Random, D: Random, S: Random, β: Real):
    """X, Y and Z are the losses at the fresh point, at z_i after the exchange, and at z_i."""
    assume(E[X | S] == R, E[X] == E[Y], Y - Z <= β + D, W == Z)
    calc(E[R - W] == E[R - Z] == E[E[X | S]] - E[Z] == E[Y] - E[Z] <= β + E[D])


@lemma("Stability bound, two selections at one point")
def two_selections(H: Object, m: Int, β: NonNeg, η: Pos, s: Real, t: Real, i: Int, z: Real):
    assume(near(H, t, s, i) > 0)
    chosen = assume(nearly_best(H, m))
    assume(partners(H, β))
    within = assume(spreads(H))
    h, k = best(H, s, η), best(H, t, η)
    have(member(H, s, h) > 0 | by(chosen), member(H, t, k) > 0 | by(chosen))
    has_partner(H, β, t, s, i, k, z)
    have(loss(H, partner(H, k, s), z) - loss(H, h, z) <= spread(H, s, z) | by(within))
    have(loss(H, k, z) - loss(H, h, z) <= β + spread(H, s, z))


def term(H, m, η, j):
    h = best(H, S(H, m), η)
    return risk(H, h) - loss(H, h, at(H, S(H, m), j))


@lemma("Stability bound, the mean gap at one point")
def one_point(H: Object, m: Int, β: NonNeg, η: Pos, i: Int):
    assume(1 <= i <= m, drawn(H, m), in_sample(H, m, i), nearly_best(H, m), partners(H, β), spreads(H))
    assume(risks(H))
    s, t, z = S(H, m), replaced(H, m, i), drawn_point(H, i)
    def own(u, x): return loss(H, best(H, u, η), x)
    have(all(E[own(u, fresh(H))] == risk(H, best(H, u, η)) | by(one_risk(H, best(H, u, η))) for u in reals()))
    averaged(own, lambda u: risk(H, best(H, u, η)), fresh(H), s)
    exchanging(H, m, i, own)
    have(own(s, at(H, s, i)) == own(s, z))
    two_selections(H, m, β, η, s, t, i, z)
    own_risk = risk(H, best(H, s, η))
    after_exchange(own_risk, own(s, fresh(H)), own(t, z), own(s, z), own(s, at(H, s, i)), spread(H, s, z), s, β)


@lemma("The mean of a gap, from its terms")
def mean_gap(Ψ: Random, R: Random, X: Fn[Random], d: Fn, m: Int, β: Real, η: Real, Δ: Real):
    assume(m >= 1, m*(Ψ - η) <= m*R - sum(X(j) for j in ints(1, m)), sum(d(j) for j in ints(1, m)) <= m*Δ)
    assume(all(E[R - X(j)] <= β + d(j) for j in ints(1, m)))
    means = sum(E[X(j)] for j in ints(1, m))
    total = calc(m*E[R] - means == sum(E[R - X(j)] for j in ints(1, m)) <= m*β + sum(d(j) for j in ints(1, m)))
    mean = calc(m*(E[Ψ] - η) <= m*E[R] - E[sum(X(j) for j in ints(1, m))] == m*E[R] - means)
    calc(E[Ψ] <= β + Δ + η | by(mean, total))


@lemma("Stability bound, the mean of Ψ to within η")
def nearly_bounded(H: Object, m: Int, β: NonNeg, η: Pos):
    assume(m >= 1, drawn(H, m), of_sample(H, m), risks(H), partners(H, β), spreads(H))
    assume(nearly_best(H, m))
    each = assume(sample(H, m))
    named = assume(excesses(H))
    s = S(H, m)
    have(excess(H, m) == psi(H, s) | by(named))
    h = best(H, s, η)
    def mean_spread(j): return E[spread(H, s, drawn_point(H, j))]
    have(all(E[term(H, m, η, j)] <= β + mean_spread(j) | by(each, one_point(H, m, β, η, j)) for j in ints(1, m)))
    mean_gap(
        excess(H, m), risk(H, h), lambda j: loss(H, h, at(H, s, j)), mean_spread, m, β, η, average_diameter(H)
    ) | by(near_psi(H, m, s, η))


@lemma("Stability bound, the mean of Ψ by the average diameter")
def bounded_mean(H: Object, m: Int, β: NonNeg):
    assume(m >= 1, drawn(H, m), sample(H, m), of_sample(H, m), risks(H), partners(H, β), spreads(H), nearly_best(H, m))
    assume(excesses(H))
    mean, bound = E[excess(H, m)], β + average_diameter(H)
    have(all(mean <= bound + η | by(nearly_bounded(H, m, β, η)) for η in reals() if η > 0))
    without_slack(mean, bound)
