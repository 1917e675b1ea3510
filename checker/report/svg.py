"""The report's two kinds of picture: a failing step's sides, and which lemma applies which."""

import math
from collections.abc import Callable, Mapping, Sequence
from html import escape
from itertools import groupby

from checker.model.result import LemmaResult, Plot
from checker.report.excerpt import printable

_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 380, 210, 52, 12, 26, 36
_NODE_WIDTH, _NODE_HEIGHT, _COLUMN, _ROW, _LABEL = 168, 26, 204, 34, 27


def text(content: str) -> str:
    """Anything an author wrote, made safe for HTML and XML."""
    return escape(printable(content))


def plot_svg(plot: Plot, name: str) -> str:
    def across(value: float) -> float:
        return math.log10(value) if plot.logarithmic else value

    heights = [value for value in (*plot.left, *plot.right) if math.isfinite(value) and abs(value) < 1e300] or [0.0]
    low, high = min(heights), max(heights)
    steep = low > 0 and high > 1000 * low
    bounds = (math.log10(low), math.log10(high)) if steep else (low, high)
    x = _scale(across(plot.values[0]), across(plot.values[-1]), _LEFT, _WIDTH - _RIGHT)
    y = _scale(*bounds, _HEIGHT - _BOTTOM - 4, _TOP + 4)
    xs = [x(across(value)) for value in plot.values]
    base = _HEIGHT - _BOTTOM
    parts = []
    for failing, run in groupby(range(len(xs)), lambda index: plot.failing[index]):
        if failing:
            first, *_, last = [*run] * 2
            start, end = (xs[max(first - 1, 0)] + xs[first]) / 2, (xs[last] + xs[min(last + 1, len(xs) - 1)]) / 2
            size = f'width="{max(end - start, 2):.1f}" height="{base - _TOP}"'
            parts.append(f'<rect class="failing" x="{start:.1f}" y="{_TOP}" {size}/>')
    parts.append(f'<path class="axis" d="M{_LEFT} {_TOP}V{base}H{_WIDTH - _RIGHT}"/>')
    parts.append(f'<path class="witness" d="M{x(across(plot.witness)):.1f} {_TOP}V{base}"/>')
    for side, values in (("left", plot.left), ("right", plot.right)):
        points = [
            f"{at:.1f} {y(math.log10(value) if steep else value):.1f}" if low <= value <= high else None
            for at, value in zip(xs, values, strict=True)
        ]
        runs = ("M" + "L".join(filter(None, run)) + "h0" for drawn, run in groupby(points, bool) if drawn)
        parts.append(f'<path class="curve {side}" d="{"".join(runs)}"/>')
    labels = [
        (_LEFT, base + 14, "start", "", f"{plot.values[0]:.3g}"),
        (_WIDTH - _RIGHT, base + 14, "end", "", f"{plot.values[-1]:.3g}"),
        ((_LEFT + _WIDTH) // 2, base + 26, "middle", "", name + " (log scale)" * plot.logarithmic),
        (_LEFT - 5, base - 2, "end", "", f"{low:.3g}"),
        (_LEFT - 5, _TOP + 8, "end", "", f"{high:.3g}"),
        (_LEFT - 5, (_TOP + base) // 2, "end", "", "log scale" * steep),
        (_LEFT, 14, "start", "left", "━ left side"),
        (_LEFT + 90, 14, "start", "right", "╍ right side"),
        (_WIDTH - _RIGHT, 14, "end", "fails", "shaded: it fails"),
    ]
    parts += [
        f'<text x="{at}" y="{down}" text-anchor="{anchor}" class="{kind}">{text(label)}</text>'
        for at, down, anchor, kind, label in labels
        if label
    ]
    about = text(f"both sides as {name} varies")
    return f'<svg class="plot" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{about}">{"".join(parts)}</svg>'


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: start + (end - start) * ((value - low) / (high - low) if high > low else 0.5)


def graph_svg(lemmas: Sequence[LemmaResult], anchors: Mapping[str, str], kinds: Mapping[str, str]) -> str:
    """Each lemma stands to the right of those that it applies. Lemmas that stand alone are left out."""
    used = {key for each in lemmas for key in each.lemma.uses}
    cells: dict[str, tuple[int, int]] = {}
    taken: set[tuple[int, int]] = set()
    nodes, edges = [], []
    for lemma in (each.lemma for each in lemmas if each.lemma.uses or each.lemma.key in used):
        column = max((cells[key][0] + 1 for key in lemma.uses), default=0)
        row = sum(cells[key][1] for key in lemma.uses) // len(lemma.uses) if lemma.uses else 0
        while (column, row) in taken:
            row += 1
        cells[lemma.key] = (column, row)
        taken.add((column, row))
        x, y = 2 + column * _COLUMN, 2 + row * _ROW
        for key in lemma.uses:
            start = 2 + cells[key][0] * _COLUMN + _NODE_WIDTH, 2 + cells[key][1] * _ROW + _NODE_HEIGHT // 2
            end = y + _NODE_HEIGHT // 2
            curve = f"M{start[0]} {start[1]}C{start[0] + 24} {start[1]} {x - 30} {end} {x - 5} {end}"
            edges.append(f'<path class="edge" d="{curve}"/><path class="tip" d="M{x} {end}l-6 -3v6z"/>')
        label = lemma.title if len(lemma.title) <= _LABEL else lemma.title[: _LABEL - 1] + "…"
        nodes.append(
            f'<a href="#{anchors[lemma.key]}" class="node {kinds[lemma.key]}"><title>{text(lemma.title)}</title>'
            f'<rect x="{x}" y="{y}" width="{_NODE_WIDTH}" height="{_NODE_HEIGHT}" rx="5"/>'
            f'<text x="{x + 7}" y="{y + 17}">{text(label)}</text></a>'
        )
    if not nodes:
        return ""
    width = max(column for column, _ in taken) * _COLUMN + _NODE_WIDTH + 4
    height = max(row for _, row in taken) * _ROW + _NODE_HEIGHT + 4
    return f'<svg class="graph" width="{width}" height="{height}">{"".join(edges + nodes)}</svg>'
