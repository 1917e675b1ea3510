"""For a process that lives long. The caches are sized for a whole book, and edit after edit would fill them."""

import sys


def forget() -> None:
    """Empties each cache of the package that has a limit. Those with none hold tables that never grow."""
    modules = (module for name, module in list(sys.modules.items()) if name.startswith("checker."))
    for each in (value for module in modules for value in list(vars(module).values())):
        if hasattr(each, "cache_parameters") and each.cache_parameters()["maxsize"]:
            each.cache_clear()
