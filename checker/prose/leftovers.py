"""The words of a statement that may claim something. Only those that merely join or introduce formulas do not."""

import re
from collections.abc import Callable

from checker.prose.passages import Passage
from checker.prose.wordings import ANY_WORDING
from checker.readers.latex.layout.items import REMARK
from checker.readers.latex.outline.relations import Relation
from checker.readers.latex.tex.vocabulary import words as word_set
from checker.readers.latex.translate.prose import Role

_GLUE = word_set("""
a above absolute achieves additionally again algorithm all almost also always an and another any arbitrary are as
assumption assumptions at be below both bound bounds but by case cases choice condition conditions consequently
constant constants corollary deduce defined definition depend depending depends do does each either end enough eq
equation equivalently estimate estimates eventually every everywhere exist exists fact finally find fixed follow
following follows for from further furthermore general get given gives has have hence here hold holds hypotheses
hypothesis identities identity if implies imply in indeed independent inequalities inequality is it its large lemma
let long more moreover namely notation now obey obeys obtain of on one only or ordinary other our particular
positive precisely properties property proposition provided real relation relations respectively result same
satisfied satisfies satisfy second see setting simultaneously since small so some specifically statement statements
such sufficiently sure surely that the then theorem there therefore these this thus to true two under uniformly
universal valid we when whenever where whereas which while with words yields
""")
# These say what kind of thing a symbol is, and put no bound on it.
_INERT = word_set("""
consider define denote distributed fix function functions integer integers integrable matrices matrix measurable
number numbers pair parameter parameters put quantity random reals scalar scalars sequence sequences set sets square
suppose assume take three value values variable variables vector vectors write step size rate learning
""")
_LISTED = r"[¤§](?:(?:,|,? and) [¤§])*"
_PLAIN = r"(?:(?!(?:no|not|only|exactly|same|negative|reverse|is|are|holds?)\b)(?:¤-)?[a-z-]+,? )"
_INTRODUCTIONS = re.compile(
    r"\b(?:if|when|whenever|suppose|assume|let|given|provided)\b.*?\b(?:then|we have|one has)\b"
    r"|^\W*(?:[a-z]+,? )?(?:let|suppose|assume|fix|consider|define|write|set|denote|put|take|pick|choose)\b.*"
    r"|^\W*throughout\b.*"
    r"|^\W*given\b[^¤§]*[¤§].*\b(?:define|write|set|denote|put|let)\b.*"
    r"|\b(?:if|when|whenever|provided|as long as)\b[^,;]*"
    rf"|\b(?:where|here|with),? {_PLAIN}{{0,4}}{_LISTED} (?:(?:is|are|being) (?:the|an?|any|some|as)|denot\w+)\b[^;]*"
    rf"|\b(?:where|with) {_LISTED} (?:is |are )?(?:positive|non-?negative|real|arbitrary|fixed)\b"
    rf"|\b(?:for|given|with|any|every|each|all|the|an?|some)\b {_PLAIN}{{0,6}}(?=[¤§‖])"
    r"|\b(?:regardless of|no matter)[^,]*|\bnot necessarily \w+|\b(?:does|do) not depend"
    r"|\b(?:i\.e|a\.s)\b|\(\w{1,4}\)|\[[^\]]*\]|\bwith probability one"
)
_EXTENDS = re.compile(r"\b(?:true|holds?|valid)\b(?![\s:,]*$)")  # in a sentence with no claim of its own
_PREDICATE = re.compile(r"(?<=[¤‖] )(?:is|are) (?!(?:true|valid|satisfied)\b)[\w¤]+|\bsame holds")


def leftovers(passage: Passage, role: Callable[[Relation], Role | None]) -> str:
    """The first of them, or ""."""
    letters = list(passage.words[: passage.statement_end])
    claims = [each for each in passage.mentions if each.in_statement and "claim" in map(role, each.relations)]
    for each in claims:
        letters[each.offset] = "‖"
    words = re.sub(r"\A\s*\[[^\]]*\]", "", "".join(letters))
    remarks = (item.word.lower() for each in claims for item in each.items if item.text == REMARK)
    for sentence in [*re.split(r"(?<!\b[a-z])\.(?=\s|$)|[\n•]", words), *(f"‖ {each} ¤" for each in remarks)]:
        rest = " ".join(_INTRODUCTIONS.sub(_without_claims, " ".join(sentence.split())).split())
        unknown = [each for each in re.findall(r"[^\W\d_]{2,}", rest) if each not in _GLUE]
        extended = [] if "‖" in sentence or "following" in rest else _EXTENDS.findall(rest)
        if found := unknown or _PREDICATE.findall(rest) or extended:
            return str(found[0])
    return ""


def unknown_words(sentence: str) -> list[str]:
    """Those that may suppose something, and are no known wording."""
    rest = ANY_WORDING.sub(" ", re.sub("[¤§]", "\ue000", sentence))
    return [each for each in re.findall(r"[a-z]{2,}", rest) if each not in _GLUE and each not in _INERT]


def _without_claims(found: re.Match[str]) -> str:
    """An introduction ends where a claim begins."""
    _, claim, rest = found[0].partition("‖")
    return f" {claim}{_INTRODUCTIONS.sub(_without_claims, rest) if claim else ''} "
