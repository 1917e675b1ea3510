"""Macros: how each kind of definition is read, and how a use takes its arguments."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from checker.readers.latex.tex.stream import Stream
from checker.readers.latex.tex.tokens import Call, Token, is_run, letters_of, seen_from, text_of


@dataclass(frozen=True)
class Parameter:
    delimiter: tuple[str, ...] = ()  # what ends it, in a \def
    default: tuple[Token, ...] | None = None  # it is optional, in square brackets


@dataclass(frozen=True)
class Macro:
    body: tuple[Token, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()  # what a \def wants before its first argument
    sized: bool = False  # a paired delimiter, which may be given a star or a size
    overlaid: bool = False  # beamer's \newcommand<>: an overlay is its last argument, but may stand first
    builtin: str = ""  # \let made it another name for this command of LaTeX's own


# A definition that cannot be followed. Its uses are marked, so that no built-in meaning is taken for them.
UNREADABLE = Macro(builtin="?")
Definition = tuple[str, Macro]


def same_meaning(one: Macro, other: Macro) -> bool:
    def outline(macro: Macro) -> object:
        return text_of(macro.body), len(macro.parameters), macro.builtin

    return outline(one) == outline(other)


def expand(name: Token, macro: Macro, stream: Stream) -> list[Token]:
    """The body with the arguments that follow in the stream. Arguments keep their own places."""
    stream.last = name
    if macro.sized and not stream.accept("*"):
        stream.optional()
    if not all(stream.accept(text) for text in macro.prefix):
        return [name.saying(name.text + "?")]
    arguments: list[Sequence[Token] | None] = []
    slides = stream.overlay() if macro.overlaid else []
    for parameter in macro.parameters:
        if parameter.default is not None:
            arguments.append(stream.optional())
        else:
            arguments.append(stream.until(parameter.delimiter) if parameter.delimiter else stream.argument())
    if macro.overlaid:
        arguments.append(slides or stream.overlay())
    last = seen_from(stream.last, name.call)
    end = max(last.end, name.end) if last and last.file == name.file else name.end
    call = Call(name.file, name.start, end, name.call, name.call.depth + 1 if name.call else 1)

    def from_body(tokens: Sequence[Token]) -> list[Token]:
        return [Token(token.text, token.file, token.start, token.end, call) for token in tokens]

    result: list[Token] = []
    body = iter(from_body(macro.body))
    for token in body:
        if token.text != "#" or (number := next(body, None)) is None:
            result.append(token)
        elif number.text in "123456789" and int(number.text) <= len(arguments):
            index = int(number.text) - 1
            given = arguments[index]
            result.extend(from_body(macro.parameters[index].default or ()) if given is None else given)
        else:
            result.extend([number] if number.text == "#" else [token, number])
    return result


def read_signature(stream: Stream) -> tuple[Parameter, ...]:
    r"""The `[2][default]` of \newcommand and \newenvironment."""
    count = text_of(stream.optional() or [])
    default = stream.optional()
    parameters = [Parameter()] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    if parameters and default is not None:
        parameters[0] = Parameter(default=tuple(default))
    return tuple(parameters)


def _name(stream: Stream) -> str:
    stream.accept("*")
    return text_of(stream.argument())


def _written(at: Token, *parts: str | Sequence[Token]) -> tuple[Token, ...]:
    return tuple(token for part in parts for token in ([at.saying(part)] if isinstance(part, str) else part))


def _newcommand(_: Token, stream: Stream) -> Definition:
    overlaid = stream.accept("<") and stream.accept(">")
    name, parameters = _name(stream), read_signature(stream)
    return name, Macro(tuple(stream.argument()), parameters, overlaid=overlaid)


def _def(_: Token, stream: Stream) -> Definition:
    name = stream.take_solid()
    pattern = [
        each.text for token in stream.until(("{",)) for each in (letters_of(token) if is_run(token) else [token])
    ]
    groups: list[list[str]] = [[]]
    for text in pattern:
        if text == "#":
            groups.append([])
        elif text != " " or len(groups) > 1:
            groups[-1].append(text)
    parameters = tuple(Parameter(tuple(group[1:])) for group in groups[1:])
    return name.text if name else "", Macro(tuple(stream.until(("}",))), parameters, tuple(groups[0]))


def _operator(at: Token, stream: Stream) -> Definition:
    return _name(stream), Macro(_written(at, "\\operatorname", "{", stream.argument(), "}"))


def _paired(at: Token, stream: Stream) -> Definition:
    name = _name(stream)
    has_body = at.text.endswith("X")
    parameters = read_signature(stream) if has_body else (Parameter(),)
    left, right = stream.argument(), stream.argument()
    inner = stream.argument() if has_body else _written(at, "#", "1")
    return name, Macro(_written(at, "\\left", left, inner, "\\right", right), parameters, sized=True)


def _document_command(_: Token, stream: Stream) -> Definition:
    name, signature = _name(stream), Stream()
    signature.push(stream.argument())
    body, parameters = tuple(stream.argument()), []
    while (kind := signature.take_solid()) is not None:
        if kind.text not in ("m", "O"):
            return name, UNREADABLE
        parameters.append(Parameter(default=tuple(signature.argument()) if kind.text == "O" else None))
    return name, Macro(body, tuple(parameters))


DEFINERS: dict[str, Callable[[Token, Stream], Definition]] = {
    **dict.fromkeys(("\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand"), _newcommand),
    **dict.fromkeys(("\\def", "\\gdef", "\\edef", "\\xdef"), _def),
    **dict.fromkeys(("\\DeclarePairedDelimiter", "\\DeclarePairedDelimiterX"), _paired),
    **{f"\\{verb}DocumentCommand": _document_command for verb in ("New", "Renew", "Provide", "Declare")},
    "\\DeclareMathOperator": _operator,
}
