"""Steps about sets, conditioning and laws, written as in `textbook`. S stands for the scope (y, A)."""

from checker.proof.problem import declared_symbols
from checker.terms import Sequent, parse, variable, variables_of

NAMES = {name: variable(name, integer=True) for name in "kmnT"} | declared_symbols(
    ["a", "b", "f", "h", "df", "A", "B", "C"],
    ["X", "Y", "Z", "D", "F", "G", "U", "V"],
    ["u", "v", "w", "x", "g", "K", "U", "V"],
)


def sequent(text):
    before, _, goal = text.replace(", R)", ", (i, 1, n))").replace(", S)", ", (y, A))").rpartition("|-")
    *hypotheses, goal = (parse(each, NAMES) for each in (*before.split(";"), goal) if each.strip())
    return Sequent(variables_of(*hypotheses, goal), tuple(hypotheses), goal)


BOUNDED = "finite(Sup(Abs(f(y)), S)); finite(Sup(Abs(h(y)), S))"
CONVEX = "forall(forall(f(q) >= f(p) + inner(g(p), q - p), (q, vector)), (p, vector))"
FILTERED = "n >= 1; filtration(F(t), (t, 0, n)); forall(known(D(i), F(i)), R); forall(E[D(i) | F(i - 1)] == 0, R)"
SIMPLEX = "forall(a(i) > 0 and b(i) > 0, R); Sum(a(i), R) == 1; Sum(b(i), R) == 1"
SAMPLE = "joint(X(i), R)"

SOUND = {
    # Suprema
    "a term is below the supremum": "finite(Sup(f(y), S)); c in A |- f(c) <= Sup(f(y), S)",
    "a bound on each term": "nonempty(A); forall(f(y) <= M, S) |- Sup(f(y), S) <= M",
    "a bound on each term, below": "c in A; forall(f(y) >= M, S) |- Inf(f(y), S) >= M",
    "monotone": "finite(Sup(h(y), S)); forall(f(y) <= h(y), S) |- Sup(f(y), S) <= Sup(h(y), S)",
    "subadditive": f"{BOUNDED} |- Sup(f(y) + h(y), S) <= Sup(f(y), S) + Sup(h(y), S)",
    "superadditive": f"{BOUNDED} |- Inf(f(y) + h(y), S) >= Inf(f(y), S) + Inf(h(y), S)",
    "difference of suprema": f"{BOUNDED} |- Sup(f(y), S) - Sup(h(y), S) <= Sup(f(y) - h(y), S)",
    "into the absolute value": f"{BOUNDED} |- Sup(f(y) - h(y), S) <= Sup(Abs(f(y) - h(y)), S)",
    "suprema are close": f"{BOUNDED} |- Abs(Sup(f(y), S) - Sup(h(y), S)) <= Sup(Abs(f(y) - h(y)), S)",
    "infima are close": f"{BOUNDED}; forall(Abs(f(y) - h(y)) <= e, S) |- Abs(Inf(f(y), S) - Inf(h(y), S)) <= e",
    "scaling": "c >= 0; finite(Sup(f(y), S)) |- Sup(c*f(y) + d, S) == c*Sup(f(y), S) + d",
    "negation": "finite(Sup(f(y), S)) |- Inf(-f(y), S) == -Sup(f(y), S)",
    "infimum below supremum": f"{BOUNDED} |- Inf(f(y), S) <= Sup(f(y), S)",
    "smaller set": "nonempty(B); subset(B, A); c >= 0; forall(f(y) >= 0 and 0 <= h(y) <= M, S)"
    " |- Inf(f(y) + c*h(y), S) <= Inf(f(y) + c*h(y), (y, B))",
    "bounded penalty": "nonempty(B); subset(B, A); c >= 0; forall(f(y) >= 0 and 0 <= h(y) <= M, S)"
    " |- Inf(f(y) + c*h(y), (y, B)) <= c*M + Inf(f(y), (y, B))",
    "exponential of a supremum": "finite(Sup(f(y), S)) |- exp(Sup(f(y), S)) <= Sup(exp(f(y)), S)",
    "product of suprema": "nonempty(A); forall(0 <= f(y) <= 1 and 0 <= h(y) <= M, S)"
    " |- Sup(f(y)*h(y), S) <= Sup(f(y), S)*Sup(h(y), S)",
    "max-min": "nonempty(A); nonempty(B); forall(forall(Abs(f(y, z)) <= M, (z, B)), S)"
    " |- Sup(Inf(f(y, z), (z, B)), S) <= Inf(Sup(f(y, z), S), (z, B))",
    "supremum of a mean": "finite(Sup(X(y), S)) |- Sup(E[X(y)], S) <= E[Sup(X(y), S)]",
    "supremum of a sum": "nonempty(A); forall(forall(0 <= f(y, i) <= 1, R), S)"
    " |- Sup(Sum(f(y, i), R), S) <= Sum(Sup(f(y, i), S), R)",
    "over all reals": "finite(Sup(f(y), (y, real))) |- f(c) + f(d) <= 2*Sup(f(y), (y, real))",
    "parabola": "c > 0 |- Inf(s**2 - s*c, (s, real), s > 0) == -c**2/4",
    "equal terms": "c > 0 |- Inf(exp(s**2)*exp(-s*c), (s, real), s > 0) == Inf(exp(s**2 - s*c), (s, real), s > 0)",
    "best Chernoff bound": "c > 0; d > 0 |- Inf(exp(d*s**2 - s*c), (s, real), s > 0) == exp(-c**2/(4*d))",
    "best step size": "c > 0; d > 0 |- Minimum(c/s + d*s, (s, real), s > 0) == 2*sqrt(c*d)",
    "conjugate of exp": "c > 0 |- Sup(c*s - exp(s), (s, real)) == c*log(c) - c",
    "on an interval": "Maximum(s*(1 - s), (s, real), 0 <= s <= 1) == 1/4",
    "at an end": "c >= 0 |- Sup(s*d, (s, real), Abs(s) <= c) == c*Abs(d)",
    "not attained": "Inf(1/s, (s, real), s > 0) == 0",
    "any choice": "c > 0; t > 0 |- Inf(s**2 - s*c, (s, real), s > 0) <= t**2 - t*c",
    "dual norm": "c > 0 |- Sup(inner(p, v), (p, vector), norm(p) <= c) == c*norm(v)",
    "conjugate of a square": "Sup(inner(p, v) - norm(p)**2/2, (p, vector)) == norm(v)**2/2",
    "minimiser": "c == ArgMin(f(y), S); d in A |- f(c) <= f(d)",
    "empirical minimiser": "c == ArgMin(h(y), S); d in A; finite(Sup(Abs(f(y) - h(y)), S))"
    " |- f(c) - f(d) <= 2*Sup(Abs(f(y) - h(y)), S)",
    "maximiser in a range": "1 <= k <= n |- a(k) <= a(ArgMax(a(i), R))",
    "maximum of some": "1 <= k <= n; m != k |- a(k) <= Maximum(a(i), (i, 1, n), i != m)",
    "maximum below a sum": "finite(A); nonempty(A) |- E[Maximum(Y(y)**2, S)] <= E[Sum(Y(y)**2, S)]",
    "average below the maximum": "finite(A); nonempty(A) |- Sum(f(y), S) <= card(A)*Maximum(f(y), S)",
    "Jensen for a maximum": "finite(A); nonempty(A) |- exp(c*E[Maximum(X(y), S)]) <= E[exp(c*Maximum(X(y), S))]",
    "a set of two has an element": "card(A) >= 2 |- nonempty(A)",
    "soft maximum": "finite(A); nonempty(A) |- E[exp(c*Maximum(X(y), S))] <= Sum(E[exp(c*X(y))], S)",
    # Finite sets
    "linear over a set": "finite(A) |- Sum(2*f(y) + c, S) == 2*Sum(f(y), S) + c*card(A)",
    "mean of a sum over a set": "finite(A) |- E[Sum(Y(y)**2, S)] == Sum(E[Y(y)**2], S)",
    "counting": "finite(A); forall(E[Y(y)**2] <= s**2, S) |- Sum(E[Y(y)**2], S) <= card(A)*s**2",
    "average over a set": "finite(A); nonempty(A); forall(f(y) <= M, S) |- Sum(f(y), S)/card(A) <= M",
    "one element": "finite(A); c in A; forall(f(y) >= 0, S) |- f(c) <= Sum(f(y), S)",
    "subset": "finite(A); subset(B, A); forall(f(y) >= 0, S) |- Sum(f(y), (y, B)) <= Sum(f(y), S)",
    "size of a subset": "finite(A); subset(B, A) |- card(B) <= card(A)",
    "inclusion and exclusion": "finite(A); finite(B) |- Sum(f(y), (y, real), y in A or y in B)"
    " == Sum(f(y), S) + Sum(f(y), (y, B)) - Sum(f(y), (y, real), y in A and y in B)",
    "splitting a set": "finite(A) |- Sum(f(y), S) == Sum(f(y), (y, A), y in B) + Sum(f(y), (y, A), not y in B)",
    "all but one element": "finite(A); c in A |- Sum(f(y), (y, A), y != c) == Sum(f(y), S) - f(c)",
    "counting large terms": "finite(A); t > 0; forall(f(y) >= 0, S) |- Sum(1, (y, A), f(y) >= t) <= Sum(f(y), S)/t",
    "exchange over sets": "finite(A); finite(B) |- Sum(Sum(f(y, z), (z, B)), S) == Sum(Sum(f(y, z), S), (z, B))",
    "Cauchy-Schwarz over a set": "finite(A) |- Sum(f(y), S)**2 <= card(A)*Sum(f(y)**2, S)",
    "weights that sum to 1": "Sum(a(y), S) == 1; forall(a(y) >= 0 and f(y) <= M, S) |- Sum(a(y)*f(y), S) <= M",
    "logarithm of a product": "finite(A); forall(f(y) > 0, S) |- log(Product(f(y), S)) == Sum(log(f(y)), S)",
    "union bound over a set": "finite(A); forall(P[X(y) > t] <= d, S) |- P[exists(X(y) > t, S)] <= card(A)*d",
    "reindexing": "finite(A); forall(y + 1 in B, S); forall(y - 1 in A, (y, B))"
    " |- Sum(f(y), (y, B)) == Sum(f(y + 1), S)",
    "set of vectors": "finite(K); forall(norm(p) <= r, (p, K)) |- Sum(inner(p, p), (p, K)) <= card(K)*r**2",
    "all but one index": "1 <= k <= n |- Sum(a(i), (i, 1, n), i != k) == Sum(a(i), R) - a(k)",
    "Kronecker delta": "1 <= k <= n |- Sum(Ind(i == k)*a(i), R) == a(k)",
    "early indices": "0 <= k <= n |- Sum(a(i), (i, 1, n), i <= k) == Sum(a(i), (i, 1, k))",
    "integers with a condition": "Sum(a(i), (i, int), 1 <= i <= n) == Sum(a(i), R)",
    "terms that have no value elsewhere": "Sum(log(a(i)), (i, 1, n), a(i) > 0) <= Sum(a(i) - 1, (i, 1, n), a(i) > 0)",
    "weighted telescoping": "m >= 1; c > 0; d > 0 |- 2/(m*(m + 1))*Sum(k*e + d**2/c"
    " + c/4*(k*(k - 1)*norm(x(k) - v)**2 - k*(k + 1)*norm(x(k + 1) - v)**2), (k, 1, m))"
    " == 2/(m*(m + 1))*Sum(k*e, (k, 1, m)) + 2*d**2/(c*(m + 1)) - c/2*norm(x(m + 1) - v)**2",
    "summation by parts": "n >= 1 |- Sum(b(i)*(a(i) - a(i + 1)), R)"
    " == b(0)*a(1) - b(n)*a(n + 1) + Sum((b(i) - b(i - 1))*a(i), R)",
    "Jensen for vectors": f"n >= 1; {CONVEX} |- f(Sum(x(i), R)/n) <= Sum(f(x(i)), R)/n",
    "Jensen for a root of a sum": "n >= 1; c > 0"
    " |- c/n*E[sqrt(Sum(norm(U(i))**2, R))] <= c/n*sqrt(Sum(E[norm(U(i))**2], R))",
    "exchange, then a hypothesis": "n >= 1; m >= 1; forall(Sum(h(i)*a(k, i)*b(k, i), R) <= 0, (k, 1, m))"
    " |- 1 + Sum(h(i)*Sum(a(k, i)*b(k, i), (k, 1, m)), R) <= 1",
    # Conditioning
    "tower": "E[X*Y] == E[E[X*Y | G]]",
    "taking out what is known": "known(X, G) |- E[E[X*Y | G]] == E[X*E[Y | G]]",
    "a constant conditional mean": "known(X, G); E[Y | G] == c |- E[X*E[Y | G]] == c*E[X]",
    "all three at once": "known(X, G); E[Y | G] == c |- E[X*Y] == c*E[X]",
    "conditional linearity": "E[2*X + exp(Z)*Y + Z | Z] == 2*E[X | Z] + exp(Z)*E[Y | Z] + Z",
    "conditional monotonicity": "X <= Y |- E[X | G] <= E[Y | G]",
    "conditional Jensen": "exp(E[X | G]) <= E[exp(X) | G]",
    "conditioning contracts": "E[E[X | G]**2] <= E[X**2]",
    "conditional absolute value": "Abs(E[X | G]) <= E[Abs(X) | G]",
    "conditional Cauchy-Schwarz": "E[X*Y | G]**2 <= E[X**2 | G]*E[Y**2 | G]",
    "conditional variance": "Var(X | G) == E[X**2 | G] - E[X | G]**2",
    "total variance": "Var(X) == E[Var(X | G)] + Var(E[X | G])",
    "best predictor": "known(Y, G) |- E[(X - E[X | G])**2] <= E[(X - Y)**2]",
    "nested tower": "known(F, G) |- E[E[X | G] | F] == E[X | F]",
    "nested the other way": "E[E[X | Y] | Y, Z] == E[X | Y]",
    "total probability": "P[X > t | G] <= d |- P[X > t] <= d",
    "conditional Markov": "X >= 0; t > 0 |- P[X >= t | G] <= E[X | G]/t",
    "given an event": "0 < P[Y > 0] < 1 |- E[X] == E[X | Y > 0]*P[Y > 0] + E[X | Y <= 0]*P[Y <= 0]",
    "Bayes": "P[X > 0] > 0; P[Y > 0] > 0 |- P[X > 0 | Y > 0] == P[Y > 0 | X > 0]*P[X > 0]/P[Y > 0]",
    "independent of what is given": "independent(X, Z) |- E[X**2*Z | Z] == Z*E[X**2]",
    "independent of the past": "independent(X(i), R); 2 <= k <= n |- E[X(k) | joint(X(i), (i, 1, k - 1))] == E[X(k)]",
    "held fixed": "independent(X, Z); forall(E[f(X, z)] <= h(z), (z, real)) |- E[f(X, Z)] <= E[h(Z)]",
    "a logarithm of a sum": "n >= 1; e > 0 |- 1/e*log(Sum(exp(e*a(i)), R)) <= 1/e*log(n*exp(e*Maximum(a(i), R)))",
    "maxima are close": "n >= 1 |- Abs(Maximum(a(i), R) - Maximum(b(i), R)) <= Maximum(Abs(a(i) - b(i)), R)",
    "a backup contracts": "finite(A); nonempty(A); c > 0"
    " |- c*Abs(Maximum(f(y), S) - Maximum(h(y), S)) <= c*Maximum(Abs(f(y) - h(y)), S)",
    "Jensen through a maximum": "n >= 1 |- E[Maximum(Abs(X(i)), R)] <= sqrt(E[Maximum(X(i)**2, R)])",
    "a scaled maximum": "n >= 1 |- Sum(Abs(a(i)*b(i)), R) <= Maximum(Abs(a(j))*Sum(Abs(b(i)), R), (j, 1, n))",
    "the best constant": "|- Minimum(E[(X - c)**2], (c, real)) == Var(X)",
    "the least of a sample": "n >= 1; independent(X(i), R) |- P[Minimum(X(i), R) > t] == Product(P[X(i) > t], R)",
    "the largest of a sample": "n >= 1; independent(X(i), R); forall(uniform(X(i), 0, 1), R); 0 <= t <= 1"
    " |- P[Maximum(X(i), R) <= t] == t**n",
    "a sum of coins": "n >= 1; independent(X(i), R); forall(bernoulli(X(i), p), R)"
    " |- E[exp(l*Sum(X(i), R))] == (1 - p + p*exp(l))**n",
    "a sum of signs": "n >= 1; independent(X(i), R); forall(rademacher(X(i)), R)"
    " |- E[Sum(a(i)*X(i), R)**2] == Sum(a(i)**2, R)",
    "a mean beyond a threshold": "P[X > t] > 0 |- E[X | X > t] >= t",
    "a name for a conditional mean": "Z == E[X | G] |- E[X*Z] == E[Z*E[X | G]]",
    "martingale difference": f"{FILTERED} |- E[Sum(D(i), R)] == 0",
    "orthogonal differences": f"{FILTERED}; 1 <= k < m <= n |- E[D(k)*D(m)] == 0",
    "one more difference": "known(X, G); E[D | G] == 0; E[D**2 | G] <= s |- E[(X + D)**2] <= E[X**2] + s",
    "peeling a generating function": "known(X, G); E[exp(t*D) | G] <= c |- E[exp(t*(X + D))] <= c*E[exp(t*X)]",
    "supermartingale": "E[Y | G] <= r*X + c |- E[Y] <= r*E[X] + c",
    "stochastic gradient step": "U(k + 1) == U(k) - c*V(k) |- E[norm(U(k + 1))**2 | U(k)]"
    " == norm(U(k))**2 - 2*c*inner(E[V(k) | U(k)], U(k)) + c**2*E[norm(V(k))**2 | U(k)]",
    "unbiased gradient": "c > 0; E[V | U] == g(U); E[norm(V)**2 | U] <= s**2"
    " |- E[norm(U - c*V)**2 | U] <= norm(U)**2 - 2*c*inner(g(U), U) + c**2*s**2",
    "unbiased on average": "E[V | U] == g(U) |- E[inner(V, U)] == E[inner(g(U), U)]",
    # Laws
    "Bernoulli generating function": "bernoulli(X, q) |- E[exp(t*X)] == 1 - q + q*exp(t)",
    "Bernoulli bound": "bernoulli(X, q) |- 1 - q + q*exp(t) <= exp(q*exp(t) - q)",
    "Bernoulli variance": "bernoulli(X, q) |- Var(X) == q*(1 - q)",
    "any function of a coin": "bernoulli(X, q) |- E[f(X)] == q*f(1) + (1 - q)*f(0)",
    "Rademacher": "rademacher(X) |- E[exp(t*X)] == cosh(t)",
    "Rademacher is sub-Gaussian": "rademacher(X) |- subgaussian(X, 1)",
    "Rademacher sum": "independent(X(i), R); forall(rademacher(X(i)), R) |- Var(Sum(a(i)*X(i), R)) == Sum(a(i)**2, R)",
    "Poisson generating function": "poisson(X, c); z > 0 |- E[z**X] == exp(c*z - c)",
    "Poisson variance": "poisson(X, c) |- Var(X) == c and E[X*(X - 1)] == c**2",
    "Poisson at 0": "poisson(X, c) |- P[X >= 1] == 1 - exp(-c)",
    "binomial variance": "n >= 1; binomial_law(X, n, q) |- Var(X/n) == q*(1 - q)/n",
    "geometric mean": "geometric(X, q) |- Var(X) == (1 - q)/q**2",
    "uniform variance": "uniform(X, c, d) |- Var(X) == (d - c)**2/12",
    "uniform distribution function": "uniform(X, 0, 1); 0 <= t <= 1 |- P[X <= t] == t",
    "no memory": "exponential(X, c); s >= 0; t >= 0 |- P[X > s + t] == P[X > s]*P[X > t]",
    "exponential generating function": "exponential(X, c); t < c |- E[exp(t*X)] == c/(c - t)",
    "Gaussian generating function": "gaussian(X, c, s**2) |- E[exp(t*(X - c))] == exp(s**2*t**2/2)",
    "Gaussian fourth moment": "gaussian(X, 0, s**2) |- Var(X**2) == 2*s**4",
    "Gaussian tail": "gaussian(X, 0, 1); t > 0 |- P[Abs(X) >= t] <= 2*exp(-t**2/2)",
    "Gaussian sum": "gaussian(X, 0, s); gaussian(Y, c, t); independent(X, Y) |- gaussian(2*X + Y, c, 4*s + t)",
    "chi-squared mean": "n >= 0; forall(gaussian(X(i), 0, 1), R) |- E[Sum(X(i)**2, R)] == n",
    "sub-Gaussian tail": "subgaussian(X, s); s > 0; t > 0 |- P[X - E[X] >= t] <= exp(-t**2/(2*s))",
    "sub-Gaussian sum": "subgaussian(X, s); subgaussian(Y, t); independent(X, Y) |- subgaussian(X + Y, s + t)",
    "a bound for every exponent": "forall(E[exp(z*X)] <= exp(s*z**2), (z, real)) |- E[exp(2*t*X)] <= exp(4*s*t**2)",
    "sub-Gaussian over a set": "finite(A); forall(subgaussian(X(y), s) and E[X(y)] == 0, S)"
    " |- Sum(E[exp(t*X(y))], S) <= card(A)*exp(s*t**2/2)",
    "Hoeffding's lemma": "c <= X <= d; E[X] == 0 |- E[exp(t*X)] <= exp(t**2*(d - c)**2/8)",
    "Gibbs": f"{SIMPLEX} |- KL(a(i), b(i), R) >= 0",
    "entropy is not negative": "forall(0 <= a(i) <= 1, R) |- Entropy(a(i), R) >= 0",
    "divergence from uniform": f"n >= 1; {SIMPLEX} |- KL(a(i), 1/n, R) == log(n) - Entropy(a(i), R)",
    "equal laws": "same_law(X, Y) |- E[f(X)] + P[X > t] == E[f(Y)] + P[Y > t]",
    "mean of a sample": "n >= 1; iid(X(i), R) |- E[Sum(f(X(i)), R)/n] == E[f(X(1))]",
    "variance of a sample mean": "n >= 1; iid(X(i), R) |- Var(Sum(X(i), R)/n) == Var(X(1))/n",
    "an independent copy": "independent(X, Y); same_law(X, Y) |- E[(X - Y)**2] == 2*Var(X)",
    "exchanging a pair": "independent(X, Y); same_law(X, Y) |- E[f(X, Y)] == E[f(Y, X)]",
    "replacing one point": f"iid(X(i), R); independent({SAMPLE}, Y); same_law(X(1), Y); 1 <= k <= n"
    f" |- E[f({SAMPLE}, Y)] == E[f(joint(If(i == k, Y, X(i)), R), X(k))]",
}

MISUSES = {
    "suprema do not add": f"{BOUNDED} |- Sup(f(y) + h(y), S) == Sup(f(y), S) + Sup(h(y), S)",
    "wrong sign within": f"{BOUNDED} |- Sup(f(y), S) - Sup(h(y), S) <= Sup(f(y) + h(y), S)",
    "negative scale": "finite(Sup(Abs(f(y)), S)) |- Sup(c*f(y), S) == c*Sup(f(y), S)",
    "a point outside the set": "finite(Sup(f(y), S)) |- f(c) <= Sup(f(y), S)",
    "larger set": "nonempty(B); subset(B, A); forall(f(y) >= 0, S) |- Inf(f(y), (y, B)) <= Inf(f(y), S)",
    "squared penalty": "nonempty(B); subset(B, A); c >= 0; forall(f(y) >= 0 and 0 <= h(y) <= M, S)"
    " |- Inf(f(y) + c*h(y), (y, B)) <= c**2*M + Inf(f(y), (y, B))",
    "min-max": "nonempty(A); nonempty(B); forall(forall(Abs(f(y, z)) <= M, (z, B)), S)"
    " |- Inf(Sup(f(y, z), S), (z, B)) <= Sup(Inf(f(y, z), (z, B)), S)",
    "mean of a supremum": "finite(Sup(X(y), S)) |- E[Sup(X(y), S)] <= Sup(E[X(y)], S)",
    "over all reals": "finite(Sup(Abs(f(y)), (y, real))) |- Sup(Abs(f(y)), (y, real)) <= Sup(f(y), (y, real))",
    "over an interval": "forall(not 0 <= y <= 1 or Abs(f(y)) <= 1, (y, real))"
    " |- Sup(f(y), (y, real), 0 <= y <= 1) <= f(0)",
    "wrong Chernoff bound": "c > 0; d > 0 |- Inf(exp(d*s**2 - s*c), (s, real), s > 0) == exp(-c**2/(2*d))",
    "wrong step size": "c > 0; d > 0 |- Minimum(c/s + d*s, (s, real), s > 0) <= sqrt(c*d)",
    "wrong dual norm": "c > 0 |- Sup(inner(p, v), (p, vector), norm(p) <= c) == c**2*norm(v)",
    "minimiser of another function": "c == ArgMin(h(y), S); d in A |- f(c) <= f(d)",
    "lost square": "finite(A); nonempty(A); forall(E[Y(y)**2] <= s**2, S) |- Sum(E[Y(y)**2], S) <= card(A)*s",
    "signed terms": "finite(A); subset(B, A) |- Sum(f(y), (y, B)) <= Sum(f(y), S)",
    "overlapping sets": "finite(A); finite(B) |- Sum(1, (y, real), y in A or y in B) == card(A) + card(B)",
    "sum below the maximum": "finite(K); nonempty(K) |- Sum(norm(p), (p, K)) <= Maximum(norm(p), (p, K))",
    "index outside the range": "Sum(a(i), (i, 1, n), i != k) == Sum(a(i), R) - a(k)",
    "off by one beside convexity": f"n >= 1; norm(g(x(1))) <= 1; {CONVEX}"
    " |- Sum(norm(x(i) - v)**2 - norm(x(i + 1) - v)**2, R) == norm(x(1) - v)**2 - norm(x(n) - v)**2",
    "Jensen backwards": f"n >= 1; {CONVEX} |- Sum(f(x(i)), R)/n <= f(Sum(x(i), R)/n)",
    "too much descent": "L > 0; forall(forall(f(q) <= f(p) + df(p)*(q - p) + L/2*(q - p)**2, (q, real)), (p, real))"
    " |- f(c - df(c)/L) <= f(c) - df(c)**2/L",
    "a decreasing sequence": "forall(a(j + 1) <= a(j), (j, int)) |- a(1) <= a(2)",
    "squared constant": "known(X, G); E[Y | G] == c |- E[X*E[Y | G]] == c**2*E[X]",
    "taking out what is not known": "E[X*Y | G] == X*E[Y | G]",
    "conditioning on what is not independent": "E[X | G] == E[X]",
    "tower the wrong way": "known(F, G) |- E[E[X | F] | G] == E[X | G]",
    "half of the total variance": "Var(X) == E[Var(X | G)]",
    "conditional Jensen backwards": "E[X**2 | G] <= E[X | G]**2",
    "lost factor 2": "c > 0; E[V | U] == g(U); E[norm(V)**2 | U] <= s**2"
    " |- E[norm(U - c*V)**2 | U] <= norm(U)**2 - c*inner(g(U), U) + c**2*s**2",
    "a square is no cross term": f"{FILTERED}; 1 <= k <= m <= n |- E[D(k)*D(m)] == 0",
    "confusion of the inverse": "P[X > 0] > 0; P[Y > 0] > 0 |- P[X > 0 | Y > 0] == P[Y > 0 | X > 0]",
    "Bernoulli with the wrong sign": "bernoulli(X, q) |- E[exp(t*X)] == 1 - q + q*exp(-t)",
    "Poisson second moment": "poisson(X, c) |- E[X**2] == c**2",
    "Poisson generating function": "poisson(X, c); z > 0 |- E[z**X] == exp(c*z)",
    "uniform variance": "uniform(X, c, d) |- Var(X) == (d - c)**2/6",
    "Gaussian without the half": "gaussian(X, 0, s**2) |- E[exp(t*X)] == exp(s**2*t**2)",
    "variance of a difference": "gaussian(X, 0, 1); gaussian(Y, 0, 1); independent(X, Y) |- Var(X - Y) == 0",
    "sub-Gaussian tail without the half": "subgaussian(X, s); s > 0; t > 0 |- P[X - E[X] >= t] <= exp(-t**2/s)",
    "divergence is not symmetric": f"{SIMPLEX} |- KL(a(i), b(i), R) == KL(b(i), a(i), R)",
    "equal laws are not equal": "same_law(X, Y) |- E[X*Y] == E[X**2]",
    "variance of a sample mean": "n >= 1; iid(X(i), R) |- Var(Sum(X(i), R)/n) == Var(X(1))/n**2",
}
