"""Where a failing step is wrong, and what it should be. Samples propose and rank; the kernel proves what is shown.

`diagnose` does all of it. Its parts can be used alone:

| to | call |
| --- | --- |
| list the small edits of a step that pass on samples, with their costs | `candidates.likely_edits` |
| test a goal at admitted points, in floating point | `sampling.Samples` |
| get the sequent after an edit, and the text to write | `edits.Editor.edited`, `edits.Writer.replacement` |
"""

from checker.repair.diagnosis import diagnose
from checker.repair.tightening import slack

__all__ = ["diagnose", "slack"]
