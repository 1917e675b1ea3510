"""Displays to chains of relations."""
