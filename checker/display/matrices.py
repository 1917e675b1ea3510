"""The operators of matrices as LaTeX."""

from collections.abc import Callable

from checker.terms import Term
from checker.terms.printing import as_gradient

_TEMPLATES = {
    "det": r"\det(%s)",
    "trace": r"\operatorname{tr}(%s)",
    "frobenius": r"\lVert %s\rVert_F",
    "squares": r"\lVert %s\rVert_F^2",
    "opnorm": r"\lVert %s\rVert_{\mathrm{op}}",
    "lambda_min": r"\lambda_{\min}(%s)",
    "lambda_max": r"\lambda_{\max}(%s)",
    "psd": r"%s \succeq 0",
    "pd": r"%s \succ 0",
    "Identity": "I_{%s}",
}
_SUPERSCRIPTS = {"transpose": r"\top", "inverse": "-1", "sqrtm": "1/2"}
ORDERS = {"<": r"\prec", "<=": r"\preceq", ">=": r"\succeq", ">": r"\succ"}


def typeset_matrix(term: Term, whole: Callable[[Term], str], base: Callable[[Term], str]) -> str:
    """Of any but a product or a symbol. `base` puts all but a symbol in brackets."""
    if term.op in _SUPERSCRIPTS:
        return f"{base(term.args[0])}^{{{_SUPERSCRIPTS[term.op]}}}"
    if term.op in ("Gradient", "MatrixGradient", "Hessian"):
        body, x, at = as_gradient(term)
        nabla = r"\nabla^2" if term.op == "Hessian" else r"\nabla"
        text = f"{nabla}_{{{whole(x)}}} {whole(body) if body.op == 'call' else base(body)}"
        return text if at is x else rf"\left. {text} \right|_{{{whole(x)} = {whole(at)}}}"
    template = _TEMPLATES.get(term.op, rf"\operatorname{{{term.op}}}(%s)")
    return template % whole(term.args[0]) if term.args else "I"
