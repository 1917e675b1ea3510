"""Items to terms: the grammar, and what each letter is."""
