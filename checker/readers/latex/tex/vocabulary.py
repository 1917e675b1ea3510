"""What LaTeX's own commands and environments mean. A command that is not here is refused."""

from checker.terms.operators import spellings
from checker.terms.printing import GREEK


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def commands(text: str) -> frozenset[str]:
    return frozenset("\\" + name for name in text.split())


DISPLAYS = words(
    "equation align gather multline eqnarray flalign alignat xalignat displaymath dmath IEEEeqnarray empheq"
)
LAYOUTS = words("split aligned gathered alignedat multlined lgathered")
STATEMENTS = words("theorem lemma proposition corollary claim fact thm lem prop cor restatable")
REMARKS = words("remark example rem note")
ASIDES = REMARKS | words("definition exercise defn conjecture assumption problem question")
PROOFS = words("proof proof* pf IEEEproof proofof")
SECTIONS = commands("chapter section subsection")
REFERENCES = commands("ref eqref cref Cref autoref")

LETTERS = frozenset("\\" + name for name in GREEK)
ACCENTS = {
    **{f"\\{name}": name for name in words("hat bar tilde dot ddot vec check breve acute grave mathring underline")},
    **{"\\widehat": "hat", "\\widetilde": "tilde", "\\overline": "bar", "\\overrightarrow": "vec"},
}
FONTS = {f"\\math{name}": name for name in ("rm", "bf", "sf", "tt", "it", "cal", "bb", "frak", "scr")} | {
    "\\boldsymbol": "bf",
    "\\bm": "bf",
    "\\pmb": "bf",
    "\\mathds": "bb",
    "\\mathbbm": "bb",
    "\\Bbb": "bb",
}
FONT_SWITCHES = {f"\\{name}": f"\\math{name}" for name in ("rm", "bf", "sf", "tt", "it", "cal")}
TEXTS = {
    **dict.fromkeys(commands("text textrm textup textnormal mbox hbox textsc textit emph"), "\\mathrm"),
    **{"\\textbf": "\\mathbf", "\\textsf": "\\mathsf", "\\texttt": "\\mathtt"},
}
ARGUMENTS = {
    **dict.fromkeys(("\\frac", "\\binom"), 2),
    **dict.fromkeys(("^", "_", "\\sqrt", "\\operatorname", "\\substack", "\\pmod", *ACCENTS, *FONTS), 1),
}

# Other spellings of the same thing.
SAME = {
    spelling: meaning
    for meaning, spellings in {
        "\\le": "\\leq \\leqslant \\leqq",
        "\\ge": "\\geq \\geqslant \\geqq",
        "\\ne": "\\neq",
        "<": "\\lt",
        ">": "\\gt",
        ":=": "\\coloneqq \\coloneq \\triangleq \\doteq \\Coloneqq",
        "=:": "\\eqqcolon \\eqcolon",
        ":": "\\colon \\vcentcolon",
        "\\frac": "\\tfrac \\dfrac \\cfrac \\nicefrac \\sfrac",
        "\\binom": "\\tbinom \\dbinom",
        "\\dots": "\\ldots \\cdots \\dotsb \\dotsc \\dotsm \\dotso \\vdots \\hdots",
        "\\cdot": "\\cdotp \\centerdot",
        "*": "\\ast",
        "/": "\\div \\slash",
        "|": "\\vert",
        "\\|": "\\Vert",
        "\\{": "\\lbrace",
        "\\}": "\\rbrace",
        "[": "\\lbrack",
        "]": "\\rbrack",
        "(": "\\lparen",
        ")": "\\rparen",
        "\\to": "\\rightarrow \\longrightarrow",
        "\\top": "\\intercal",
        "\\vec": "\\Vec",
        "\\wedge": "\\land",
        "\\vee": "\\lor",
        "\\left": "\\mleft",
        "\\right": "\\mright",
        "\\\\": "\\cr \\newline",
        "\\overset": "\\stackrel",
    }.items()
    for spelling in spellings.split()
}

COMPARISONS = {"<": "<", "\\le": "<=", "=": "==", "\\ne": "!=", "\\ge": ">=", ">": ">"}
DEFINITIONS = words(":= =:")
# Links that look like steps but state no exact comparison of numbers.
VAGUE_RELATIONS = commands(
    "lesssim gtrsim approx simeq sim asymp ll gg propto equiv cong preceq succeq prec succ preccurlyeq succcurlyeq "
    "lessapprox gtrapprox nleq ngeq nless ngtr lneq gneq lneqq gneqq lvertneqq gvertneqq eqslantless eqslantgtr"
)
OTHER_RELATIONS = commands(
    "in notin ni subset subseteq subsetneq supset supseteq supsetneq to mapsto longmapsto gets leftarrow perp mid "
    "nmid parallel uparrow downarrow nearrow searrow rightsquigarrow hookrightarrow"
)
RELATIONS = frozenset(COMPARISONS) | DEFINITIONS | VAGUE_RELATIONS | OTHER_RELATIONS
IMPLICATIONS = commands(
    "implies impliedby iff Rightarrow Leftarrow Leftrightarrow Longrightarrow Longleftarrow Longleftrightarrow "
    "therefore exists"
)

SIGNS = words("+ - \\pm \\mp")
TIMES = words("\\cdot \\times *")
# Operations that are not arithmetic: an expression with one of them is a single opaque quantity.
FOREIGN = commands("circ otimes oplus odot cup cap setminus backslash sqcup star bullet bmod triangle dots")
OPERATORS = SIGNS | TIMES | (FOREIGN - {"\\dots"}) | {"/", "\\wedge", "\\vee"}

FUNCTIONS = {f"\\{name}": op for name, op in spellings("latex").items()}
INTEGRALS = commands("int iint iiint oint fint")
BINDERS = INTEGRALS | commands("sum prod sup inf max min lim limsup liminf bigcup bigcap bigoplus bigotimes")
DERIVATIVES = commands("nabla partial")
OPAQUE_FUNCTIONS = commands("det dim ker deg gcd arg Re Im cot sec csc coth hom #")
OPERATOR_WORDS = words(
    "tr Tr trace Var var Cov cov Re Im diag rank sgn sign dist diam vol Vol KL poly polylog supp span argmin argmax "
    "erf lcm div curl conv prox Log"
)
OPAQUE_CONSTANTS = commands("infty emptyset varnothing")
KNOWN = (
    LETTERS | RELATIONS | IMPLICATIONS | OPERATORS | BINDERS | DERIVATIVES | OPAQUE_FUNCTIONS | OPAQUE_CONSTANTS
) | {*ARGUMENTS, *SAME, *FUNCTIONS, *TEXTS, "\\dots", "\\Pr", "\\top", "\\prime"}
