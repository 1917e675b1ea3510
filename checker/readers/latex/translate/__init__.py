"""Units to proof trees, and so to lemmas."""
