"""Pairs of lemmas that differ in one phrase. The same directives prove the true one, and not the false one."""

import pytest

from checker.proof.source import InputError
from checker.run.session import Session
from checker.run.settings import Settings

POSITIVE = "LEMMA\nLet $x > 0$. <!given> "
SQUARE = r" $x^2 \ge x$. END"
FROM_ONE = r"LEMMA <<assume x \ge 1>> "
MIDPOINT = r" Then $f((x+y)/2) \le (f(x)+f(y))/2$. END"
CONVEX = "LEMMA <<convex f>> <<real x, y>> "
FAMILY = r"LEMMA <<integer n>> <<assume n \ge 1>> <<assume a_i > 0 for i = 1, \dots, n>> "
SUM = r" Then $\sum_{i=1}^n a_i \ge 0$. END"
TERMS = r"LEMMA <<integer n, k>> <<real a_i>> <<assume n \ge 4, k \ge 1>> "
BELOW_ONE = r"LEMMA <<assume 0 < x < 1>> Let $0 < x < 1$. Then $x^2 \le x$. PROOF "
PROOF = FROM_ONE + r"Let $x \ge 1$. Then $2x > 1$. PROOF "

# The lemma with a @ in it, what makes it true, and what makes it false.
PAIRS = {
    "a relation in three formulas": (POSITIVE + r"Then $x > -1$ and $2x$~$@$ $x$. END", r"\ge", r"\le"),
    "a side in two formulas": (POSITIVE + r"Then $x \le 2x$ $@ 5$. END", "+", "-"),
    "signs in words": (
        r"LEMMA <<assume a \ge b, b > 0>> Let $a$ and $b$ be positive@. Then $a^2 \ge b^2$. END",
        r", with $a \ge b$",
        "",
    ),
    "a product of signs": (
        r"LEMMA <<assume a, b > 0, ab @>> Let $a, b$ be positive. Then $a + b > 0$. END",
        "> 0",
        "> 1",
    ),
    "reals in words": (r"LEMMA <<assume a \ge 0>> Let $a$ be @. Then $a^3 \ge 0$. END", "positive or zero", "real"),
    "a family in words": (FAMILY + r"Let $a_1, \dots, a_n$ be @ numbers." + SUM, "positive", "real"),
    "some index": (FAMILY + "Suppose that $a_i > 0$ for @ $i$." + SUM, "all", "some"),
    "any vector": (
        r"LEMMA <<vector v>> <<assume \|v\| \le 1>> Let $v \in \mathbb{R}^d$@. Then $\|v\|^2 \le 1$. END",
        r" with $\|v\| \le 1$",
        "",
    ),
    "an interval": (FROM_ONE + r"Then $x^2 \ge x$ on $[@, \infty)$. END", "1", "0"),
    "for all": (FROM_ONE + r"Then $x^2 \ge x$ for all $@$. END", r"x \ge 1", "x"),
    "every value": (r"LEMMA <<let c = 2>> <<real a>> For @ $c$, $a^2 + 1 \ge ca$. END", "this", "every positive"),
    "a footnote that is given": ("LEMMA\nLet $x \\ge @$.\\footnote{Here $x \\ge 1$.} <!given> Then" + SQUARE, "2", "0"),
    "an example that is given": ("LEMMA\nLet $x \\ge 0$ (@ $x \\ge 1$). <!given> Then" + SQUARE, "and", "for example"),
    "a second part": ("LEMMA\nLet $x \\ge 1$. <!given> Then $x > 0$. Moreover, for $x \\ge @$," + SQUARE, "1", "0"),
    "a restatement": (
        "LEMMA \\label{a}\nLet $x \\ge 1$. <!given> Then"
        + SQUARE
        + r"LEMMA[\ref{a}, restated] Let $x \ge @$. Then"
        + SQUARE,
        "1",
        "0",
    ),
    "a wider range in a proof": (PROOF + "For $x > 0$ we have $@$. QED", r"\ln x \le x - 1", r"x^3 \ge x"),
    "a wider range after a claim": (PROOF + "We have $@$ whenever $x > 0$. QED", "x^3 > 0", r"x^3 \ge x"),
    "a wider range in a display": (PROOF + r"\[ @ \quad \text{for } x > 0. \] QED", "x^3 > 0", r"x^3 \ge x"),
    "a closed range in a proof": (POSITIVE + r"Then $2x > x$. PROOF For $x \ge 0$ we have $x^2 @ 0$. QED", r"\ge", ">"),
    "signs with a description": (
        r"LEMMA <<assume p, q > 0, p + q = 1>> Let $p$ and $q$ be positive@. Then $pq \le 1/4$. END",
        " numbers that sum to one",
        "",
    ),
    "a pronoun": (
        "LEMMA <<assume x > 0>> Let $x$ be a real number@. Then $2x > x$. END",
        ", and say it is positive",
        "",
    ),
    "for all in a display": (FROM_ONE + r"\[ x^2 \ge x \qquad \forall @. \] END", r"x \ge 1", "x"),
    "an implication": (FROM_ONE + r"\[ x \ge @ \implies x^2 \ge x. \] END", "1", "0"),
    "any integer": (r"LEMMA <<integer n>> <<assume n \ge 0>> Let $n \in \mathbb{@}$. Then $n^3 \ge n$. END", "N", "Z"),
    "an integer in words": (
        r"LEMMA <<integer n>> <<assume n \ge 0>> For every @ integer $n$, $n^3 \ge n$. END",
        "positive",
        "",
    ),
    "a real in words": ("LEMMA <<integer x>> Let $x$ be a positive @. Then" + SQUARE, "integer", "real number"),
    "a constant that is random": (
        r"LEMMA <<random X>> <<constant Y>> <<assume 0 \le X \le 1>> Let $Y$ be a @."
        r" Then $\mathbb{E}[XY] = Y \mathbb{E}[X]$. END",
        "constant",
        "random variable",
    ),
    "the base": (r"LEMMA <<log 2>> Take the @ logarithm. Then $\log 2 = 1$. END", "binary", "natural"),
    "a definition that is not printed": (
        r"LEMMA <<real x>> <<let y = x>> Let $x, y$ be real numbers@. Then $(x + y)^2 = 4xy$. END",
        ", with $y = x$",
        "",
    ),
    "only when": (r"LEMMA <<assume x \ge 1>> @ $x \ge 1$, we have $x^3 \ge x$. END", "When", "Only when"),
    "given twice": (
        "LEMMA <<integer n>>\nLet $n \\ge 1$. <!given> Then $n^2 \\ge n$.\n"
        "If moreover $n \\ge 2$, <!given> then $n^2 \\ge @n$. END",
        "2",
        "3",
    ),
    "an absolute constant": (
        r"LEMMA <<assume a > 0>> <<exists C for a>> There is @ constant $C$ such that $a^2 \le Ca$. END",
        "a",
        "an absolute",
    ),
    "a constant that is defined": (
        r"LEMMA <<assume a > 0>> <<let C = @>> There is a universal constant $C$ with $a \le Ca + 1$. END",
        "1",
        "a",
    ),
    "what a constant depends on": (
        r"LEMMA <<assume a, b > 0>> <<exists C for b>> There is $C$, depending only on $@$, with $ab \le Ca$. END",
        "b",
        "a",
    ),
    "uniformly": (
        r"LEMMA <<large n>> <<fixed d>> <<assume d \ge 1>> @ $d$, we have $dn = O(n)$. END",
        "For fixed",
        "Uniformly in",
    ),
    "the opposite property": (CONVEX + "Let $f$ be @." + MIDPOINT, "convex", "concave"),
    "a weaker property": (CONVEX + "Let $f$ be @." + MIDPOINT, "convex and even", "quasi-convex"),
    "a property from the text": ("All functions are @. " + CONVEX + "Let $f$ be even." + MIDPOINT, "convex", "real"),
    "a domain": (r"LEMMA <<convex f>> Let $f$ be convex on $[0, @]$. Then $2f(2) \le f(1) + f(3)$. END", "3", "1"),
    "a property's constant": (
        r"LEMMA <<lipschitz f, L>> <<real x>> Let $f$ be $@$-Lipschitz. Then $f(x) - f(0) \le L|x|$. END",
        "L",
        "2L",
    ),
    "a sequence": (r"LEMMA <<decreasing b_k>> Let $(b_k)$ be @. Then $b_2 \le b_1$. END", "decreasing", "increasing"),
    "weights": (
        r"LEMMA <<integer n>> <<probabilities p_i for i = 1, \dots, n>> Let $p_i \ge 0$ for $i = 1, \dots, n$@."
        r" Then $\sum_{i=1}^n p_i \le 2$. END",
        " be probabilities",
        "",
    ),
    "a norm with no index": (
        r"LEMMA <<vector v>> <<norm @>> Then $\langle v, v \rangle = \|v\|^2$. END",
        "2",
        r"\|\cdot\|",
    ),
    "any norm": (
        r"LEMMA <<vector v>> <<norm 2>> Let $\|\cdot\|$ be @ norm. Then $\langle v, v \rangle = \|v\|^2$. END",
        "the usual",
        "any",
    ),
    "any random variables": (
        r"LEMMA <<random X, Y>> <<independent X, Y>> <<assume 0 \le X \le 1, 0 \le Y \le 1>> For any @ random variables"
        r" $X, Y$ with values in $[0, 1]$, $\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]$. END",
        "independent",
        "two",
    ),
    "the differential of a measure": (r"LEMMA <<assume T > 0>> $\int_0^T 2 \, d@ = 2T$. END", "t", r"\mu"),
    "the differential of a process": (r"LEMMA <<assume T > 0>> $\int_0^T d@ = T$. END", r"\theta", "W_t"),
    "a differential that the words explain": (
        r"LEMMA <<assume T > 0>> Let $W$ be a @. Then $\int_0^T W \, dW = T^2/2$. END",
        "variable",
        "Brownian motion",
    ),
    "a marked law": (
        r"LEMMA <<random X>> Let $X \sim \mathcal{N}@(0, 1)$. <!given> Then $\mathbb{E}[X] = 0$. END",
        "",
        "^+",
    ),
    "a negated law": (
        r"LEMMA <<random X>> Let $X \sim @\mathrm{Exp}(1)$. <!given> Then $\mathbb{E}[X] = 1$. END",
        "",
        "-",
    ),
    "operators": (r"LEMMA <<real a, b>> Let $a$ and $b$ be @. Then $ab = ba$. END", "numbers", "operators"),
    "a letter that varies": (
        r"LEMMA <<real t, x>> Suppose that $x$ @ on $t$. Then $\frac{d}{dt}(t x) = x$. END",
        "does not depend",
        "depends",
    ),
    "a Gaussian's parameter": (
        r"LEMMA <<random X>> Let $X \sim \mathcal{N}(0, 2)$, with @ $2$. <!given> Then $\mathbb{E}[X^2] = 2$. END",
        "variance",
        "standard deviation",
    ),
    "a rate or a mean": (
        r"LEMMA <<random X>> Let $X \sim \mathrm{Exp}(2)$, with @ $2$. <!given> Then $\mathbb{E}[X] = 1/2$. END",
        "rate",
        "mean",
    ),
    "trials or failures": (
        r"LEMMA <<random X>> Let $X \sim \mathrm{Geo}(1/2)$ count the @. <!given> Then $\mathbb{E}[X] = 2$. END",
        "trials",
        "failures",
    ),
    "less than independent": (
        r"LEMMA <<random X, Y, Z>> <<independent X, Y, Z>> <<assume 0 \le X \le 1, 0 \le Y \le 1, 0 \le Z \le 1>>"
        r" Let $X, Y, Z$ be @ independent, with values in $[0, 1]$."
        r" Then $\mathbb{E}[XYZ] = \mathbb{E}[X] \mathbb{E}[Y] \mathbb{E}[Z]$. END",
        "mutually",
        "pairwise",
    ),
    "a domain before an arrow": (
        r"LEMMA <<convex f>> Let $f : [0, @] \to \mathbb{R}$ be convex. Then $f(2) + f(4) \ge 2 f(3)$. END",
        "4",
        "1",
    ),
    "a half line in words": (
        r"LEMMA <<increasing f>> Let $f$ be increasing on the positive reals. Then $f(@) \le f(2)$. END",
        "1",
        "-1",
    ),
    "a sign of one of two": (
        r"LEMMA <<assume a > 0, b > 0>> Let @ of $a$ and $b$ be positive. Then $a + b > 0$. END",
        "each",
        "at least one",
    ),
    "an integer above a bound": (
        r"LEMMA <<integer n>> <<assume n \ge 3>> Let $n$ be an integer greater than @. Then $n^2 \ge 3n$. END",
        "two",
        "one",
    ),
    "a constant that is called universal": (
        r"LEMMA <<assume a > 0>> <<exists C for a>> For $a > 0$ we have $a \le C$, where $C$ is a @ constant. END",
        "suitable",
        "universal",
    ),
    "any constant": (r"LEMMA <<real x>> <<let c = 2>> Let $c$ be @. Then $c x^2 \ge 0$. END", "two", "any constant"),
    "dots that count down": (TERMS + r"$a_n + \dots + a_{n-k} = @$. END", r"\sum_{i=n-k}^n a_i", "0"),
    "dots between two letters": (TERMS + r"<<assume @>> $a_n + \dots + a_k = \sum_{i=n}^k a_i$. END", "n < k", "n > k"),
    "a sum of no terms": (
        r"LEMMA <<integer n>> <<assume n \ge 0>> <<assume a_i > 0 for i = 1, \dots, n>> Let $n \ge 0$."
        r" If $a_i > 0$ for $i = 1, \dots, n$, then $\sum_{i=1}^n a_i @ 0$. END",
        r"\ge",
        ">",
    ),
    "a remark": (r"\begin{remark} <<assume x \ge @>> We have $x^2 \ge x$. \end{remark}", "1", "0"),
    "a dropped bound": (BELOW_ONE + r"For all $x > 0$ we have $x^3 \ge @$. QED", "0", r"x^4"),
    "a modulus in a proof": (BELOW_ONE + r"For $|x| \le 2$ we have $x^2 \le @$. QED", "4", "x"),
    "an earlier sentence": (PROOF + r"Suppose only that $x > 0$. Then $x^3 \ge @$. QED", "0", "x"),
    "a range of the reason alone": (PROOF + r"Since $x^3 > 0$ for all $x > 0$, we get $x^3 \ge @$. QED", "x", "2"),
    "a case that is wider": (
        r"LEMMA <<real x>> $x^2 > -1$. PROOF <<case x \ge 1>> Case 1: $x \ge @$. Here $x^2 \ge x$, so $x^2 > -1$."
        r" <<otherwise>> Then $x^2 > -1$. QED",
        "1",
        "0",
    ),
    "a compound argument": (
        r"LEMMA <<convex f>> <<assume x \ge @>> Let $f$ be convex on $(0, \infty)$, and $x \ge @$."
        r" Then $2f(x - 1) \le f(x - 2) + f(x)$. END",
        "3",
        "1",
    ),
    "a sequence from 1": (
        r"LEMMA <<decreasing b_k>> Let $(b_k)_{k \ge @}$ be decreasing. Then $b_1 \le b_0$. END",
        "0",
        "1",
    ),
    "an integer with only a range": ("LEMMA <<integer x>>\nLet $x > 0$@. <!given> Then" + SQUARE, " be an integer", ""),
    "a mean that is not printed": (
        r"LEMMA <<random X>> <<assume |X| \le 1, \mathbb{E}[X] = 0>> Let $X$ be a @random variable with $|X| \le 1$."
        r" Then $\mathrm{Var}(X) = \mathbb{E}[X^2]$. END",
        "centred ",
        "",
    ),
    "independence that is not printed": (
        r"LEMMA <<random X, Y>> <<independent X, Y>> Let $X$ and $Y$ be @random variables."
        r" Then $\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]$. END",
        "independent ",
        "",
    ),
    "a tie between two symbols": (
        r"LEMMA <<assume \eta, L > 0, \eta L \le 1>> Let $L > 0$. For any step size $\eta@$, $L \eta^2 \le \eta$. END",
        r"\le 1/L",
        "",
    ),
    "the condition of another part": (
        r"LEMMA <<assume a, b \ge 0>> If $a \ge 0$, then $|a| = a$. If $@b \ge 0$, then $|a + b| = a + b$. END",
        "a, ",
        "",
    ),
    "alternatives": (r"LEMMA <<assume x, y > 0>> Suppose that $x > 0$ @ $y > 0$. Then $x + y > 0$. END", "and", "or"),
    "alternatives that are assumed": (
        r"LEMMA <<assume x \ge 2 or x \le -2>> If $x \ge 2$ or $x \le -@$, then $x^2 \ge 4$. END",
        "2",
        "1",
    ),
    "alternatives that are claimed": (r"LEMMA <<real x>> For real $x$, either $x \le @$ or $x^2 > x$. END", "1", "0"),
    "fewer indices": (FAMILY + "Suppose that $a_i > 0$ for every @$i$." + SUM, "", "even "),
    "some of the time": (
        r"LEMMA <<random X>> <<assume |X| \le 1>> Suppose that $|X| \le 1$ with probability @."
        r" Then $\mathbb{E}[X] \le 1$. END",
        "one",
        "a half",
    ),
    "a definition that is referred to": (
        r"Put \begin{equation}\label{s} s := a @ b. \end{equation} LEMMA <<assume a, b > 0>> <<let s = a + b>>"
        r" Let $a, b > 0$, and let $s$ be as in \eqref{s}. Then $s > a$. END",
        "+",
        "-",
    ),
    "a standing range": (r"Throughout, $x \ge @$. " + FROM_ONE + "Then" + SQUARE, "1", "0"),
    "a negative number": (r"LEMMA <<assume x < 0>> Let $x$ be @. Then $x^3 < 0$. END", "negative", "real"),
    "a denial": (r"LEMMA <<real x>> For @ real $x$ do we have $x^2 + 1 > 0$. END", "every", "no"),
    "a claim that is given": (POSITIVE + "Then $2x > x$. PROOF Clearly <<@>> \\[ 3x > x. \\] QED", "claim", "given"),
    "a definition under a sum": (
        r"LEMMA <<integer n, i>> <<real a_i>> <<let b = a_i>> $\sum_{@=1}^n b = \sum_{j=1}^n a_i$. END",
        "j",
        "i",
    ),
    "a definition under a quantifier": (
        r"LEMMA <<function f>> <<real x>> <<let c = f(x)>> \[ c \le f(x) \quad \text{for all } @ > 0. \] END",
        "y",
        "x",
    ),
    "bounds in place of a hypothesis": (
        r"LEMMA <<assume x, y \ge 1>> If $@$, then $xy \ge 1$. END",
        r"x, y \ge 1",
        r"x + y \ge 2",
    ),
    "a definition before the lemma": (
        r"Define $\Phi(x) = x^2@$. LEMMA <<real x>> <<let \Phi(x) = x^2>> Then $\Phi(x) \ge 0$. END",
        "",
        " - 1",
    ),
    "an update rule before the lemma": (
        r"The iterates are \[ x_{t+1} = x_t - @g_t. \] LEMMA <<real x, g>> <<integer t>> <<assume x_{t+1} = x_t - g_t>>"
        r" Then $x_t - x_{t+1} = g_t$. END",
        "",
        "2",
    ),
    "after the cases": (
        r"LEMMA <<real x>> $|x| \ge x$. PROOF <<case x \ge 0>> Then $|x| \ge x$. <<otherwise>> Then $|x| \ge x$."
        r" In both cases $|x| @ -x$. QED",
        r"\ge",
        "=",
    ),
    "some value": (
        r"LEMMA <<function f>> <<real x>> <<assume f(x) \ge 1>> Suppose that $f(x) \ge 1$ for some $x$."
        r" Then $f(x) > 0$ for @ $x$. END",
        "the same",
        "every",
    ),
    "a sequence in words": (
        r"LEMMA <<integer t>> <<assume t \ge 1>> <<assume a_s > 0 for s \ge 1>> Let $(a_t)_{t \ge 1}$ be a sequence of"
        r" @ numbers. Then $a_t + a_{t+1} > 0$ for all $t \ge 1$. END",
        "positive",
        "nonnegative",
    ),
    "a function with its parameter": (
        r"LEMMA <<real x>> <<let h(u) = u^2>> Define $h(u) = u^@$. Then $h(x) \ge 0$. END",
        "2",
        "3",
    ),
    "a letter that is tied to a limit": (
        r"LEMMA <<integer n, k>> <<assume @ \le 2k>> Let $@ \le 2k$. Then $\lim_{n \to \infty} \frac{k}{n} = 0$. END",
        "1",
        "n",
    ),
    "a uniform expansion": (
        r"LEMMA <<limit x \to 0>> <<real a>> @ $a$, \[ \sin(ax) = O(x). \] END",
        "For fixed",
        "Uniformly in",
    ),
    "a size in words": (
        r"LEMMA <<matrix A, B>> Let $A$ be $n \times @$ and $B$ be $@ \times n$. Then $\det(AB) = \det(A)\det(B)$. END",
        "n",
        "m",
    ),
    "complex entries": (
        r"LEMMA <<matrix A>> Let $A$ be a @ matrix. Then $\operatorname{tr}(A^\top A) \ge 0$. END",
        "real",
        "complex",
    ),
    "the values of a law": (
        r"LEMMA <<random X>> <<assume X \sim \mathrm{Ber}(1/2)>> Let $X \sim \mathrm{Ber}(1/2)$ take values in"
        r" $\{@, 1\}$. Then $\mathbb{E}[X] = \frac12$. END",
        "0",
        "-1",
    ),
    "an interval first": (r"LEMMA <<assume 0 \le x \le 1>> On the interval $[0, @]$, $x^2 \le x$. END", "1", "2"),
    "the other case": (
        r"LEMMA <<real x>> $|x| \ge x$. PROOF <<case x \ge 0>> Then $|x| \ge x$. <<otherwise>>"
        r" If $x @ 0$, then $|x| > x$. QED",
        "<",
        r"\le",
    ),
    "an assumption that the proof never makes": (
        POSITIVE + r"Then $2x > x$. PROOF <<assume x \ge 1>> @ $x^2 \ge x$. QED",
        r"If $x \ge 1$, then",
        "We have",
    ),
    "an identity that is given": (
        r"LEMMA <<real a, b>> $a^2 \ge 0$. PROOF Expanding gives <<given>> \[ @ = a^2 - ab + b^2. \] QED",
        "c",
        "(a - b)^2",
    ),
    "a law as the conclusion": (
        CONVEX + r"If $f$ is convex, then $f(\frac{x+y}{2}) @ \frac{f(x)+f(y)}{2}$ for all $x, y \in \mathbb{R}$. END",
        r"\le",
        r"\ge",
    ),
    "a letter that words tie to the variable": (
        r"LEMMA <<real x, m>> Let $m$ be @ $x$. Then $\frac{d}{dx}(mx) = m$. END",
        "independent of",
        "the square of",
    ),
    "an absolute constant in an expansion": (
        r"LEMMA <<limit x \to 0>> <<real a>> @, \[ \sin(ax) = O(x). \] END",
        "For fixed $a$",
        "With an absolute implied constant",
    ),
    "dots that skip": (TERMS + r"$a_@ + a_3 + \dots + a_n = a_@ + \sum_{i=3}^n a_i$. END", "2", "1"),
}


@pytest.mark.parametrize("kind", PAIRS)
def test_only_the_true_lemma_is_proved(check, kind):
    text, true, false = PAIRS[kind]
    assert {each.status for each in check(text.replace("@", true)).lemmas if each.lemma.name != "text"} == {"proved"}
    assert check(text.replace("@", false)).exit == 1


@pytest.mark.parametrize(
    "claims",
    [
        "$2x$ is at most $x$, and $x + 1 > 0$.",
        "$x + 1 > 0$. The function $x^3 - x$ is increasing.",
        r"$x + 1 > 0$.\footnote{The same holds at zero.}",
        r"$x + 1 > 0$.\footnote{This is true for all $x$.}",
        "$x^2$ exceeds $x$, and $x + 1 > 0$.",
        r"\[ x \le 2x \] minus five.",
        r"\[ x \le 2x \text{ and the reverse} \]",
    ],
)
def test_a_claim_in_words_leaves_the_statement_unchecked(check, claims):
    assert check(f"{POSITIVE} Then {claims} END").lemmas[0].status == "statement_unchecked"


@pytest.mark.parametrize(
    ("directive", "words"),
    [("assume y > x", "Let $y$ lie to the right of $x$."), ("let y = 2x", "Let $y$ be twice $x$.")],
)
def test_a_directive_that_only_unknown_words_back_leaves_the_statement_unchecked(check, directive, words):
    text = f"{POSITIVE} <<{directive}>> {words}\nThen $y - x > 0$. "
    run = check(text + "END")
    assert (run.exit, run.lemmas[0].status) == (0, "statement_unchecked")
    assert f"`{directive}`" in run.lemmas[0].lemma.shown[-1]
    assert check(text + "<!claim> END").lemmas[0].status == "proved"


def test_words_that_explain_a_symbol_claim_nothing(check):
    run = check(POSITIVE + "<<real c>> Then $x + c > c$, where $c$ is the offset. END")
    assert run.lemmas[0].status == "proved"


@pytest.mark.parametrize(
    "statement",
    [
        r"One has $a \le b$ or $b \le a$.",
        "The equation $a^2 + 1 = 0$ has no real solution.",
        "In characteristic two, $(a + b)^2 = a^2 + b^2$.",
    ],
)
def test_a_formula_that_is_not_claimed_of_all_reals_is_not_refuted(check, statement):
    run = check(f"LEMMA <<real a, b>> {statement} END")
    assert run.exit == 1 and not run.counts["refuted"]


@pytest.mark.parametrize(
    ("law", "claim"),
    [
        (r"\mathcal{N}(0, 2)$, with standard deviation $2", r"\mathbb{E}[X^2] = 4"),
        (r"\mathcal{N}(0, \sigma)", r"\mathbb{E}[X^2] = \sigma^2"),
        (r"\mathrm{Geo}(1/2)$ count the failures before $H", r"\mathbb{E}[X] = 1"),
    ],
)
def test_a_law_with_another_convention_is_not_refuted(check, law, claim):
    run = check(rf"LEMMA <<random X>> <<assume \sigma > 0>> Let $X \sim {law}$. <!given> Then ${claim}$. END")
    assert run.counts["unsupported"] == 1 and not run.counts["refuted"]


@pytest.mark.parametrize("words", ["commute", "be diagonal matrices", "be powers of one matrix"])
def test_words_that_are_not_understood_keep_a_step_from_being_refuted(check, words):
    text = "LEMMA <<matrix A, B>> Let $A$ and $B$ @. Then $AB = BA$. END"
    assert not check(text.replace("@", words)).counts["refuted"]
    assert check(text.replace("@", "be square matrices")).counts["refuted"]


@pytest.mark.parametrize("words", ["$A$ or $B$ be", "$A$ and $B$ be conditionally"])
def test_words_that_weaken_a_known_wording_back_nothing(check, words):
    text = r"LEMMA <<matrix A, B>> <<assume A \succeq 0, B \succeq 0>> Let @ positive semidefinite."
    text += r" Then $\operatorname{tr}(AB) \ge 0$. END"
    assert check(text.replace("@", words)).lemmas[0].status != "proved"
    assert check(text.replace("@", "$A$ and $B$ be")).lemmas[0].status == "proved"


def test_a_size_in_words_keeps_a_step_from_being_refuted(check):
    assert not check(r"LEMMA <<matrix A>> Let $A$ be $2 \times 2$. Then $\det(2A) = 4\det(A)$. END").counts["refuted"]


def test_another_norm_in_words_keeps_a_step_from_being_refuted(check):
    text = r"LEMMA <<matrix A>> Let $\|\cdot\|_2$ be the @ norm. Then $\|A\|_2^2 = \operatorname{tr}(A^\top A)$. END"
    assert not check(text.replace("@", "Hilbert--Schmidt")).counts["refuted"]


def test_a_count_of_entries_is_no_norm(check):
    with pytest.raises(InputError, match="no norm"):
        check(r"LEMMA <<vector v>> <<norm \|\cdot\|_0>> $\|2v\|_0 = 2\|v\|_0$. END")


def test_a_sign_between_two_formulas_of_markdown_is_not_passed_over(write, workers):
    path = write(
        "notes.md", ":::{prf:lemma}\nLet $x > 0$. <!-- stepcheck: given -->\nThen $x > -1$ and $2x$ < $x$.\n:::\n"
    )
    session = Session(workers, Settings(repair=False))
    assert session.check(session.read([str(path)]), save=False).counts["unread"] == 1
