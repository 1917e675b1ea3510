"""Which of the edits that make a step true its author is likeliest to have meant."""
