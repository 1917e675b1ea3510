"""A stream of tokens with TeX's ways of taking arguments from it."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence

from checker.readers.latex.tex.tokens import DIRECTIVE, END, LEAVE, Token, is_run, letters_of, text_of

_OVERLAY = re.compile(r"<([-+.,0-9()|:@ *]|handout|beamer|trans|article|presentation|all|[a-z]+@)+>")


class Stream:
    """END and LEAVE are walls: no argument reaches past the end of a directive or of a file."""

    def __init__(self) -> None:
        self.pending: list[Token] = []  # the next token is last
        self.suspended: list[tuple[Iterator[Token], list[Token]]] = []
        self.current: Iterator[Token] = iter(())
        self.produced = 0  # tokens pushed since one was last read from a file
        self.last: Token | None = None

    def enter(self, tokens: Iterable[Token]) -> None:
        self.suspended.append((self.current, self.pending))
        self.current, self.pending = iter(tokens), []

    def push(self, tokens: Sequence[Token]) -> None:
        self.pending.extend(reversed(tokens))
        self.produced += len(tokens) + 1

    def next(self) -> Token | None:
        while not self.pending:
            if (token := next(self.current, None)) is not None:
                self.produced = 0
                return token
            if not self.suspended:
                return None
            self.current, self.pending = self.suspended.pop()
        return self.pending.pop()

    def take(self) -> Token | None:
        """The next token before a wall; a run gives its first letter."""
        token = self.next()
        if token is None or token.text in (END, LEAVE):
            self.pending.extend([token] if token else [])
            return None
        if is_run(token):
            token, *rest = letters_of(token)
            self.pending.extend(reversed(rest))
        self.last = token
        return token

    def take_solid(self) -> Token | None:
        while (token := self.take()) is not None and token.text == " ":
            pass
        return token

    def accept(self, text: str) -> bool:
        """Take the next token that is not a space if it is this one."""
        last, passed = self.last, []
        while (token := self.take()) is not None:
            if token.text == text:
                return True
            passed.append(token)
            if token.text != " ":
                break
        self.pending.extend(reversed(passed))
        self.last = last
        return False

    def argument(self) -> list[Token]:
        token = self.take_solid()
        if token is not None and token.text == DIRECTIVE:  # a comment between arguments follows the expansion
            argument = self.argument()
            self.pending.append(token)
            return argument
        if token is None or token.text == "}":
            self.pending.extend([token] if token else [])
            return []
        return self.until(("}",)) if token.text == "{" else [token]

    def brace(self, count: int, macros: Container[str]) -> None:
        """Put braces around each of the next arguments that is one of these macros, and take nothing."""
        passed: list[Token] = []
        depth = 0
        while count and (token := self.next() if depth else self.take()) is not None:
            is_macro = depth == 0 and token.text in macros
            passed += [token.saying("{"), token, token.saying("}")] if is_macro else [token]
            depth += (token.text == "{") - (token.text == "}")
            count -= depth == 0 and token.text not in (" ", DIRECTIVE)
            if depth < 0 or token.text in (END, LEAVE):
                break
        self.pending.extend(reversed(passed))

    def title(self) -> list[Token]:
        """An argument in square brackets, within which the expansion of a macro may have put more of them."""
        if not self.accept("[") or not (opening := self.last):
            return []
        tokens = self.until(("]",))
        while (closing := self.last) and closing.text == "]" and closing.call not in (None, opening.call):
            self.last = None
            tokens += [closing, *self.until(("]",))]
        return tokens

    def optional(self) -> list[Token] | None:
        return self.until(("]",)) if self.accept("[") else None

    def overlay(self) -> list[Token]:
        """Take a beamer overlay such as <2->, if one is next."""
        if not self.accept("<") or not self.last:
            return []
        taken = [self.last]
        while len(taken) < 80 and taken[-1].text != ">" and (token := self.take()) is not None:
            taken.append(token)
        if _OVERLAY.fullmatch(text_of(taken)):
            return taken
        self.pending.extend(reversed(taken))
        return []

    def until(self, delimiter: Sequence[str]) -> list[Token]:
        """The tokens before the delimiter, outside braces. The delimiter is taken too."""
        taken: list[Token] = []
        depth, by_letter = 0, any(text.isalpha() for text in delimiter)
        while (token := self.take() if by_letter else self.next()) is not None:
            if token.text in (END, LEAVE):
                self.pending.append(token)
                break
            taken.append(token)
            ends_here = depth == 0 and token.text == delimiter[-1]
            if ends_here and [each.text for each in taken[-len(delimiter) :]] == list(delimiter):
                self.last = token
                return taken[: -len(delimiter)]
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0:
                self.pending.append(taken.pop())
                break
        return taken
