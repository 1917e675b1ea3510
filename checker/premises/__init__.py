"""Which of the facts that are offered to a step it needs, and whether a step that fails looks like a slip.

Nothing here is trusted.
"""

from checker.premises.choosing import Chooser
from checker.premises.suspecting import slip_in

__all__ = ["Chooser", "slip_in"]
