"""stepcheck: a proof or a counterexample for each step of a derivation."""

from typing import TYPE_CHECKING, Any

from checker import authoring as _authoring
from checker.authoring import *  # noqa: F403
from checker.version import __version__ as __version__

if TYPE_CHECKING:
    from checker.api import InputError, InternalError, Report, Result, check, verify

__all__ = ["InputError", "InternalError", "Report", "Result", "check", "verify"]
__all__ += _authoring.__all__


def __getattr__(name: str) -> Any:
    """Importing the package stays quick: what checks is loaded on first use."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from checker import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return sorted(__all__)
