"""For a process that lives long. The caches are sized for a whole book, and edit after edit would fill them."""

import gc
import sys


def forget() -> None:
    """Empties the package's caches, and collects the garbage. A cache with no limit holds a table that never grows."""
    modules = (module for name, module in list(sys.modules.items()) if name.startswith("checker."))
    for each in (value for module in modules for value in list(vars(module).values())):
        if hasattr(each, "cache_parameters") and each.cache_parameters()["maxsize"]:
            each.cache_clear()
    gc.collect()
