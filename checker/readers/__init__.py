"""Readers turn what an author wrote into documents. They never run it."""
