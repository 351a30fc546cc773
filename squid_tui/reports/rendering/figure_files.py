"""Charts and tables as files for a paper."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from engine.text import without_urls
from squid_tui.exports.writers import write_csv
from squid_tui.reports.rendering.drawing import columns_of, drawn
from squid_tui.reports.rendering.grids import Grid
from squid_tui.reports.rendering.latex import latex_table
from squid_tui.reports.rendering.panels import looks
from squid_tui.reports.rendering.plots import Chart, Panel, Point

_PICTURES = ("pdf", "svg", "png")
_NUMBERS = ("value", "low", "high", "n")
_LONGEST_NAME = 80


def slug(*titles: str) -> str:
    """Safe as a file's name on any system, and in a LaTeX label."""
    return "-".join(re.findall("[a-z0-9]+", " ".join(titles).lower().replace("'", "")))[:_LONGEST_NAME] or "figure"


def _csv(rows: Sequence[dict[str, Any]]) -> bytes:
    text = io.StringIO(newline="")
    write_csv(list(rows[0]), rows, text)
    # With the mark by which Excel knows UTF-8.
    return text.getvalue().encode("utf-8-sig")


def chart_csv(chart: Chart) -> bytes:
    """A row for each point that is drawn."""

    def place(point: Point) -> dict[str, Any]:
        if chart.kind != "scatter":
            return {"at": point["at"]}
        return {"at": point["at"]["value"], "at_low": point["at"]["low"], "at_high": point["at"]["high"]}

    def measure(panel: Panel) -> str:
        return panel.x_label or chart.x_label if chart.kind == "dots" else panel.y_label or chart.y_label

    return _csv(
        [
            {"panel": panel.title, "series": series.name}
            | ({"line": "dashed" if series.is_dashed else "solid"} if chart.has_dashed else {})
            | place(point)
            | {"measure": measure(panel)}
            | {key: point.get(key) for key in _NUMBERS}
            for panel in chart.filled
            for series in panel.series
            for point in series.points
        ]
    )


def grid_csv(grid: Grid) -> bytes:
    """A row for each cell, with its numbers unrounded."""
    return _csv(
        [
            {"group": name, "row": row.label, "column": heading}
            | {key: (cell.figure or {"value": cell.value}).get(key) for key in (*_NUMBERS, "p")}
            | {"note": cell.note and without_urls(cell.note), "missing": row.missing}
            for name, rows in grid.blocks.items()
            for row in rows
            for place, (heading, cell) in enumerate(zip(grid.headings, row.cells, strict=True))
            if not grid.is_curve(place)
        ]
    )


def figure_files(
    parts: Iterable[Grid | Chart], prefix: str = "", players: Sequence[str] = ()
) -> Iterator[tuple[str, bytes]]:
    """Names and contents. A name comes from `prefix` and the part's title, and `players` get the first colours."""
    used: Counter[tuple[type, str]] = Counter()
    for part in (each for each in parts if each.filled):
        name = slug(prefix, part.title)
        used[type(part), name] += 1
        name += f"-{count}" if (count := used[type(part), name]) > 1 else ""
        if isinstance(part, Grid):
            yield f"{name}.tex", latex_table(part, name)
            continue
        yield f"{name}.csv", chart_csv(part)
        look, columns = looks([*players, *part.names]), columns_of(part)
        for number, panels in enumerate(columns, 1):
            stem = f"{name}-part-{number}" if number > 1 else name
            files = drawn(part, panels, look, *_PICTURES, salt=stem)
            yield from ((f"{stem}.{form}", file) for form, file in zip(_PICTURES, files, strict=True))
