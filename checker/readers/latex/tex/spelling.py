"""Which comments are directives, and which were plainly meant to be."""

import difflib
import re

_SPACE = r"[^\S\r\n]*"
OPENING = re.compile(rf"{_SPACE}stepcheck{_SPACE}:{_SPACE}", re.IGNORECASE)
_LOOSE = re.compile(
    r"[\s!@#*\[(\u200b\ufeff]*(?P<name>step[\W_]{1,2}check\w{0,2}|[a-z_-]{7,11})(?P<mark>\W{1,6}?)"
    r"(?P<body>(?P<verb>[a-z]+)\b(?P<rest>.*))",
    re.IGNORECASE,
)
_BEFORE_WORDS = ("cite", "skip", "erratum")
_BEFORE_FORMULAS = """assume integer real vector random independent function let log use end given constant matrix
    convex concave lipschitz smooth monotone metric norm
    exists expectation large small fixed case induction step""".split()  # noqa: SIM905
_SENTENCE = re.compile(r"(?<![\\\w])[A-Za-z]{2,} +[A-Za-z]{2,}\b|^ *[A-Za-z]{4,}\W*$")
_RELATION = re.compile(r"[<>=≤≥]|\\(le|ge|ne|in)")


def intended_directive(comment: str) -> str | None:
    """What follows the name in a near miss such as `stepcheck assume x > 0`. None for an ordinary comment."""
    match = _LOOSE.match(comment[:500])
    if not match or difflib.SequenceMatcher(None, match["name"].lower(), "stepcheck").ratio() < 0.85:
        return None
    verb, rest = match["verb"].lower(), match["rest"]
    has_colon = ":" in match["mark"] and " " not in match["name"]  # "Step check: use Jensen here" is English
    if verb in _BEFORE_FORMULAS:
        is_meant = has_colon or bool(_RELATION.search(rest)) or not _SENTENCE.search(rest)
    else:
        is_meant = verb in _BEFORE_WORDS or (has_colon and bool(_RELATION.search(rest)))
    return match["body"].strip() if is_meant else None
