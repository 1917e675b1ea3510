"""Unicode mathematics as the commands that print it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from checker.readers.latex.tex.tokens import Token, is_run, letters_of
from checker.readers.latex.tex.vocabulary import ACCENTS, LETTERS

_PAIRS = r"""
≤ \le ≥ \ge ⩽ \le ⩾ \ge ≦ \le ≧ \ge ≠ \ne ≔ := ≕ =: ≜ := − - – - · \cdot ⋅ \cdot ∙ \cdot × \times ÷ / ∕ / ⁄ / ∗ *
± \pm ∓ \mp ∞ \infty ∑ \sum ∏ \prod ∫ \int ∂ \partial ∇ \nabla ∈ \in ∉ \notin ⊂ \subset ⊆ \subseteq ∪ \cup ∩ \cap
→ \to ↦ \mapsto ⇒ \implies ⟹ \implies ⇔ \iff ∀ \forall ∃ \exists ≈ \approx ≲ \lesssim ≳ \gtrsim ≪ \ll ≫ \gg ∼ \sim
≡ \equiv ⌊ \lfloor ⌋ \rfloor ⌈ \lceil ⌉ \rceil ⟨ \langle ⟩ \rangle ‖ \| ∥ \| ∣ | … \dots ⋯ \dots ′ ' ’ ' ∧ \wedge
∨ \vee ∘ \circ ⊤ \top ⋆ \star ℓ \ell ℎ h µ \mu ∆ \Delta ε \varepsilon ϵ \epsilon φ \varphi ϕ \phi ϑ \vartheta
ϱ \varrho λ \lambda Λ \Lambda
""".split()  # noqa: SIM905
_CHARACTERS = dict(zip(_PAIRS[::2], _PAIRS[1::2], strict=True))
_COMBINING = {"\u0302": "\\hat", "\u0303": "\\tilde", "\u0304": "\\bar", "\u0305": "\\overline", "\u0307": "\\dot"}
_STYLES = {"DOUBLE-STRUCK": "bb", "SCRIPT": "cal", "FRAKTUR": "frak", "BOLD": "bf", "SANS": "sf", "MONOSPACE": "tt"}
ROOT = "√"


def single_characters(tokens: Sequence[Token]) -> list[Token]:
    """The tokens of a formula, with a token for each letter and commands for Unicode."""
    result: list[Token] = []
    script = ""  # "^" or "_" while in a run of raised or lowered characters
    for token in tokens:
        texts = [] if token.text.isascii() or len(token.text) > 1 else list(_meaning(token.text))
        if not texts:
            result.extend(letters_of(token) if is_run(token) else [token])
        elif texts[0] in ACCENTS and not texts[1:] and result:
            result.insert(-1, token.saying(texts[0]))
        elif texts[0] == script:
            result[-1:] = map(token.saying, texts[2:])
        else:
            result.extend(map(token.saying, texts))
        script = texts[0] if texts and texts[0] in "^_" else ""
    return result


def _meaning(character: str) -> Iterator[str]:
    name = unicodedata.name(character, "")
    kind, *codes = unicodedata.decomposition(character).split() or [""]
    parts = [chr(int(code, 16)) for code in codes]
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", name)
    if known := _CHARACTERS.get(character) or _COMBINING.get(character):
        yield known
    elif greek and (command := "\\" + (greek[2].lower() if greek[1] == "SMALL" else greek[2].title())) in LETTERS:
        yield command
    elif kind in ("<super>", "<sub>") and len(parts) == 1:
        yield from ("^" if kind == "<super>" else "_", "{", *_meaning(parts[0]), "}")
    elif kind == "<fraction>" and len(parts) == 3:
        yield from ("\\frac", parts[0], parts[2])
    elif kind == "<font>":
        yield from [f"\\math{font}" for style, font in _STYLES.items() if style in name][:1]
        yield from _meaning(parts[0])
    elif parts and parts[0] in _COMBINING and not kind.startswith("<"):
        yield from (_COMBINING[parts[0]], *_meaning(chr(int(kind, 16))))
    elif unicodedata.category(character) == "Cf":  # invisible
        yield " "
    else:
        yield character
