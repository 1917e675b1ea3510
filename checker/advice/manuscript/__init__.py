"""A paper's expanded tokens to the lines of a manuscript. No verdict depends on this."""
