"""The LaTeX reader. It never runs TeX, and refuses what it cannot read in exactly one way.

    tex -> layout -> chains -> outline -> formula -> terms -> translate -> a proof tree

It reads formulas and directives. What the words say comes through `translate.prose`, and is not trusted.
"""
