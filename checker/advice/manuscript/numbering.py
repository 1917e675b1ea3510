"""The numbers of sections, statements and equations, as LaTeX's standard classes count them."""

from collections import Counter
from collections.abc import Iterator
from string import ascii_uppercase

SECTIONS = ("chapter", "section", "subsection", "subsubsection")


class Numbering:
    def __init__(self) -> None:
        self.labels: dict[str, str] = {}  # what a reference to each prints
        self.values: Counter[str] = Counter()
        self.parents = {"subsection": "section", "subsubsection": "subsection"}  # each restarts with its parent
        self._lettered = ""  # the counter that is printed as a letter, in an appendix

    def step(self, counter: str) -> str:
        if counter == "chapter":
            self.parents = dict.fromkeys(("section", "equation", "figure", "table"), "chapter") | self.parents
        self.values[counter] += 1
        for other in self.parents:
            if other != counter and counter in self._ancestry(other):
                self.values[other] = 0
        return ".".join(map(self._printed, reversed(list(self._ancestry(counter)))))

    def begin_appendix(self) -> None:
        self._lettered = "chapter" if self.values["chapter"] else "section"
        self.values[self._lettered] = 0

    def _ancestry(self, counter: str) -> Iterator[str]:
        """From the counter itself upwards. Without chapters in the text, numbers do not begin with one."""
        seen = set()
        while counter and counter not in seen and (counter != "chapter" or self.values[counter]):
            seen.add(counter)
            yield counter
            counter = self.parents.get(counter, "")

    def _printed(self, counter: str) -> str:
        value = self.values[counter]
        return ascii_uppercase[value - 1] if counter == self._lettered and 0 < value <= 26 else str(value)
