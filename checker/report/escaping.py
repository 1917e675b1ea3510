"""Whatever an author wrote stays text, in every format."""

import html
import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """One line that cannot steer a terminal or a CI log, and that any encoder accepts."""
    return _CONTROLS.sub("\ufffd", re.sub(r"\r\n?|\n", " ", text).replace("\t", "    "))


def escaped(text: str) -> str:
    """The same, for HTML and XML."""
    return html.escape(printable(text))
