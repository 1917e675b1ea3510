"""The `% stepcheck:` comments, and the conditions in them."""
