"""The report's two kinds of picture: a failing step's sides, and which lemma applies which."""

import math
import textwrap
from collections.abc import Callable, Mapping, Sequence
from itertools import count, groupby

from checker.proof.document import Lemma
from checker.report.escaping import escaped
from checker.results.result import Plot

_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 380, 210, 52, 12, 26, 36
_NODE_WIDTH, _NODE_HEIGHT, _COLUMN, _ROW, _LABEL = 164, 36, 212, 44, 24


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
        ((_LEFT + _WIDTH) // 2, base + 26, "middle", "", f"{name} (log scale)" if plot.logarithmic else name),
        (_LEFT - 5, base - 2, "end", "", f"{low:.3g}"),
        (_LEFT - 5, _TOP + 8, "end", "", f"{high:.3g}"),
        (_LEFT - 5, (_TOP + base) // 2, "end", "", "log scale" if steep else ""),
        (_LEFT, 14, "start", "left", "━ left side"),
        (_LEFT + 90, 14, "start", "right", "╍ right side"),
        (_WIDTH - _RIGHT, 14, "end", "fails", "shaded: it fails"),
    ]
    parts += [
        f'<text x="{at}" y="{down}" text-anchor="{anchor}" class="{kind}">{escaped(label)}</text>'
        for at, down, anchor, kind, label in labels
        if label
    ]
    about = escaped(f"both sides as {name} varies")
    return f'<svg class="plot" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{about}">{"".join(parts)}</svg>'


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: start + (end - start) * ((value - low) / (high - low) if high > low else 0.5)


def graph_svg(
    lemmas: Sequence[Lemma], titles: Mapping[str, str], anchors: Mapping[str, str], kinds: Mapping[str, str]
) -> str:
    """Each lemma stands to the right of those that it applies. Lemmas that stand alone are left out."""
    cells = _layout(lemmas)
    if not cells:
        return ""
    corners = {key: (2 + column * _COLUMN, 2 + row * _ROW) for key, (column, row) in cells.items()}
    arrows = {(key, lemma.key): _arrow(corners[key], corners[lemma.key]) for lemma in lemmas for key in lemma.uses}
    edges, nodes = [f'<path class="edge" d="{arrow}"/>' for arrow in arrows.values()], []
    for lemma in (lemma for lemma in lemmas if lemma.key in cells):
        x, y = corners[lemma.key]
        own = "".join(arrow for ends, arrow in arrows.items() if lemma.key in ends)  # shown under the pointer
        label = textwrap.wrap(titles[lemma.key], _LABEL, max_lines=2, placeholder=" …")
        top = y + 28 - 6 * len(label)
        nodes.append(
            f'<a href="#{anchors[lemma.key]}" class="node {kinds[lemma.key]}">'
            f"<title>{escaped(titles[lemma.key])}</title>"
            f'<path class="own" d="{own}"/><rect x="{x}" y="{y}" width="{_NODE_WIDTH}" height="{_NODE_HEIGHT}" rx="5"/>'
            + "".join(f'<text x="{x + 7}" y="{top + 13 * n}">{escaped(part)}</text>' for n, part in enumerate(label))
            + "</a>"
        )
    width, height = (
        max(x for x, _ in corners.values()) + _NODE_WIDTH,
        max(y for _, y in corners.values()) + _NODE_HEIGHT,
    )
    return f'<svg class="graph" width="{width + 2}" height="{height + 2}">{"".join(edges + nodes)}</svg>'


def _arrow(source: tuple[int, int], target: tuple[int, int]) -> str:
    x, y, end, level = source[0] + _NODE_WIDTH, source[1] + _NODE_HEIGHT // 2, target[0], target[1] + _NODE_HEIGHT // 2
    return f"M{x} {y}C{x + 30} {y} {end - 36} {level} {end} {level}m-6 -3l6 3l-6 3"


def _layout(lemmas: Sequence[Lemma]) -> dict[str, tuple[int, int]]:
    """Column and row. A lemma stands as near to its users as it can, which keeps the arrows short."""
    depth: dict[str, int] = {}
    users: dict[str, list[str]] = {lemma.key: [] for lemma in lemmas}
    for lemma in lemmas:
        depth[lemma.key] = max((depth[key] + 1 for key in lemma.uses), default=0)
        for key in lemma.uses:
            users[key].append(lemma.key)
    cells: dict[str, tuple[int, int]] = {}
    taken: set[tuple[int, int]] = set()
    for lemma in reversed([lemma for lemma in lemmas if lemma.uses or users[lemma.key]]):
        placed = [cells[key] for key in users[lemma.key]]
        column = min((column - 1 for column, _ in placed), default=depth[lemma.key])
        wanted = sum(row for _, row in placed) // len(placed) if placed else 0
        nearest = (wanted + side * away for away in count() for side in (-1, 1))
        cells[lemma.key] = next((column, row) for row in nearest if row >= 0 and (column, row) not in taken)
        taken.add(cells[lemma.key])
    return cells
