"""Text to events: tokens, macros, included files and Markdown."""
