"""Edits of a step: where its text may change, what that does to its sequent, and how it is written."""

from checker.repair.edits.editor import Editor
from checker.repair.edits.sites import Change, Edit, Site, sites_of
from checker.repair.edits.writing import Writer

__all__ = ["Change", "Edit", "Editor", "Site", "Writer", "sites_of"]
