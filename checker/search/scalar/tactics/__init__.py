"""Ways to reduce a goal to other goals. None knows any particular formula."""
