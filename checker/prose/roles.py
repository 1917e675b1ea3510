"""Whether the words suppose a formula or claim it."""

import re

from checker.prose.passages import Mention, Passage
from checker.readers.latex.chains.asides import is_range
from checker.readers.latex.layout.items import split_at
from checker.readers.latex.outline.relations import Relation
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.translate.prose import Role

_SUPPOSES = (
    r"let(?:ting)?(?! us\b)|suppos\w+|(?<!by )(?<!the )assum(?:e|es|ing)|fix(?:ed|ing)?"
    r"|given|consider|tak(?:e|ing)|set(?:ting)?"
    r"|put(?:ting)?|defin(?:e|ed|ing)|denot(?:e|es|ing)|writ(?:e|ing)|choos(?:e|ing)|pick(?:ing)?|solv(?:e|ing)"
    r"|case|throughout|loss of generality|wlog"
)
_LIMITS = r"if|when|whenever|for|provided|unless|as (?:soon|long) as|once|under"  # these hold only in their sentence
_QUALIFIES = r"where|with|such that|of the form|satisfying|here|subject to|parameters?|size|rate|at|on"
_CONCLUDES = (
    r"then|we (?:\w+ )?(?:have|get|obtain|see|find|conclude|deduce|arrive)|one (?:has|gets)|it (?:holds|follows)"
    r"|(?:it|they) (?:obeys?|satisf\w+)"
    r"|holds?|impl(?:y|ies)|gives?|yields?|shows?|hence|thus|therefore|so(?! that)|consequently|achieves?"
    r"|clearly|obviously|forces?"
    r"|(?<!if )(?<!if, )moreover"
)
_THERE_IS = re.compile(r"^(?!.*\b(suppos|assum|if\b)(?!.*\bthen\b)).*\bthere (is|are|exists?)\b.*\b(such that|with)\b")
_NAMES = re.compile(r"\b(?:the|every|each|any) (?:[a-z-]+ ){1,2}$")  # as in "the update ¤ satisfies"
_OBEYS = re.compile(r" (?:satisf(?:y|ies)|obeys?)\b")
_INTRODUCES = re.compile(r"\bthe (?:function|map|sequence|quantity|point) $|^the [a-z -]+ (?:is|are) $")
_IF = re.compile(r"^if\b(?!.*\bthen\b)")
_THEN = re.compile(r"(?!.*\bif\b.*\bthen\b).*\bthen\b")
_CUE = re.compile(
    rf"\b(?:(?P<supposes>{_SUPPOSES})|(?P<limits>{_LIMITS})|(?P<qualifies>{_QUALIFIES})|(?P<concludes>{_CONCLUDES})"
    r"|(?P<explains>since|because|as|using|uses?d?|recall|by))\b"
)


def cue_of(mention: Mention) -> str:
    """The kind of the word that governs a formula, or "" if there is none."""
    if mention.in_statement and _NAMES.search(mention.before) and _OBEYS.match(mention.after):
        return "qualifies"
    if re.fullmatch(r"(every|each|any) [a-z ¤,-]*¤ (satisfies|obeys) ", mention.before):
        return "concludes"
    cues = list(_CUE.finditer(mention.before))
    # In "Suppose that A holds for all x", the supposition goes on.
    is_supposing = bool(cues) and cues[0].lastgroup == "supposes" and "§" not in mention.before
    if is_supposing and not re.search(
        r"\b(then|we (have|get|obtain)|gives?|yields?)\b|ing\b[^,]*,[^¤]*$", mention.before
    ):
        return "supposes"
    if mention.in_statement and _IF.search(mention.before) and _THEN.match(mention.after):
        return "limits"
    cue = cues[-1] if cues else None
    if cue is None:
        return ""
    since = mention.before[cue.end() :]
    is_over = re.search(r"[¤§][^¤§]*[,:]", since) or re.search(r"[¤§].*\b(satisf(y|ies)|is|are|equals?)\b", since)
    is_set_off = cue[0] in ("under", "with") and re.fullmatch(r"[a-z][^¤§]*, ", mention.before) is not None
    is_listed = (
        re.search(r"¤\s*(,|,?\s*and)\s*$", since) and is_range(mention.items) and re.search("[¤§]", mention.after)
    )
    is_main = "," in since and mention.is_display and not re.search(r"(that|and),?\s*$", since)
    if (
        (is_over and not is_listed) or is_main or (is_set_off and mention.in_statement)
    ) and cue.lastgroup != "concludes":
        return "concludes"
    if cue.lastgroup == "qualifies" and cue[0] in ("at", "on", "size", "rate") and mention.is_display:
        return ""
    return (
        "" if cue.lastgroup == "explains" and mention.is_display and cue[0] in ("by", "using") else cue.lastgroup or ""
    )


def role_of(relation: Relation, mention: Mention, passage: Passage) -> Role | None:
    if relation.link.relation.text in known.DEFINITIONS or relation.may_quantify:
        return "hypothesis"
    if relation.kind == "aside" or mention.is_note:
        return None
    first, *implied = split_at(mention.items, "\\implies", "\\Rightarrow", "\\Longrightarrow")
    if mention.in_statement and len(implied) == 1 and relation.link.relation in first and is_range(first):
        return "hypothesis"
    cue = cue_of(mention)
    later = (each for each in passage.mentions if each.in_statement and each.offset > mention.offset)
    is_last = not any(each.relations and cue_of(each) in ("", "concludes") for each in later)
    if mention.in_statement and is_last and _THERE_IS.search(mention.before) and not is_range(mention.items):
        return "claim"
    if (
        mention.in_statement
        and not mention.before
        and re.match(r" (holds )?(whenever|if|provided|when)\b", mention.after)
    ):
        return "claim"
    is_end = mention.in_statement and not re.search(
        r"[\w¤§]", passage.words[mention.offset + 1 : passage.statement_end]
    )
    if is_end and re.fullmatch("given .*, ", mention.before) and not is_range(mention.items):
        return "claim"
    if mention.in_statement and not cue and _is_preamble(relation, mention, passage):
        return "hypothesis"
    is_long = mention.is_display and len({each.location.line for each in mention.relations}) > 1
    if cue in ("supposes", "limits", "qualifies"):
        is_near = re.search(
            r"(that|by|as|if|let|set|define|where|when|whenever|provided|and|satisf\w+|suppose|assume)( now)?\W*$",
            mention.before,
        )
        return "hypothesis" if not mention.is_display or (is_near and not (is_long and cue != "supposes")) else None
    if cue == "concludes":
        return "claim"
    return (
        "claim"
        if mention.in_statement and not cue and is_last and (mention.is_display or not is_range(mention.items))
        else None
    )


def _is_preamble(relation: Relation, mention: Mention, passage: Passage) -> bool:
    """Whether it names something, or stands in a sentence before the statement's first "then"."""
    stated = [each for each in passage.mentions if each.in_statement and each.relations]
    if mention in stated[-1:] or any(cue_of(each) == "concludes" for each in stated if each.offset < mention.offset):
        return False
    is_named = relation.link.relation.text == "=" and not mention.is_display and _INTRODUCES.search(mention.before)
    rest = passage.words[mention.offset : passage.statement_end]
    return bool(
        is_named or (re.match(r"[^•]*\.\s+(if\b[^.•]*)?\bthen\b", rest) and "•" not in passage.words[: mention.offset])
    )
