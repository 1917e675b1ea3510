"""Ridge regression: its solution, and by how much any other point is worse."""

from checker import Gradient, Identity, Matrix, Nat, Pos, Vector, assume, calc, have, lambda_min, lemma, norm, statement


@lemma("A positive definite quadratic grows away from its minimum")
def growth(d: Nat, Q: Matrix("d", "d"), b: Vector, x: Vector):
    assume(Q > 0)
    best = Q**-1 @ b
    statement(x.T @ Q @ x - 2 * b.T @ x + b.T @ best >= lambda_min(Q) * norm(x - best) ** 2)
    calc(x.T @ Q @ x - 2 * b.T @ x + b.T @ best
         == (x - best).T @ Q @ (x - best)
         >= lambda_min(Q) * norm(x - best) ** 2)


@lemma("The ridge solution is stationary, can be computed in the dual, and is a strict minimum")
def ridge(n: Nat, d: Nat, X: Matrix("n", "d"), y: Vector, w: Vector, c: Pos):
    gram = X.T @ X + c * Identity(d)
    best = gram**-1 @ X.T @ y
    loss = norm(X @ w - y) ** 2 + c * norm(w) ** 2
    have(Gradient(loss, w) == 2 * (gram @ w - X.T @ y))
    have(Gradient(loss, w, at=best) == 0)
    have(best == X.T @ (X @ X.T + c * Identity(n)) ** -1 @ y)
    growth(d, gram, X.T @ y, w)
