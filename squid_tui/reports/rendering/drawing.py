"""Lays out a chart at the width of a journal's column, which also fits a phone. Names are never read as markup."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from rich.cells import cell_len

from squid_tui.reports.rendering.panels import GREY, Look, draw_panel, rows_of
from squid_tui.reports.rendering.plots import Chart, Panel, marked

# All lengths are in points.
WIDTH = 240
_TALLEST = 600
_FONT, _LINE = 8, 10
_EDGE, _RIGHT, _TICKS, _HANDLE = 2, 12, 17, 34
_PLOT_HEIGHT, _WIDEST_ROW = 105, 112
_PNG_DPI = 300
# In a legend, the key of the dashed series. No name has this character.
_DASHED = "\0"
# For names that matplotlib's own font cannot write, the first of these that is installed.
_EAST_ASIAN = ("Noto Sans CJK JP", "Noto Sans CJK KR", "Apple SD Gothic Neo", "Malgun Gothic", "Arial Unicode MS")
_STYLE = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    # Publishers refuse the Type 3 fonts that matplotlib embeds by default.
    "pdf.fonttype": 42,
    "font.size": _FONT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8f8c9b",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e6e5eb",
    "xtick.color": GREY,
    "ytick.color": GREY,
    "ytick.labelcolor": "#22202b",
}
# No date or version, so that the same data give the same file.
_UNSIGNED = {
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    "pdf": dict.fromkeys(("Creator", "Producer", "CreationDate")),
    "png": {"Software": None},
}


@lru_cache(maxsize=4096)
def _width(text: str, weight: str = "normal") -> float:
    font = FontProperties(["DejaVu Sans"], size=_FONT, weight=weight)

    def of_line(line: str) -> float:
        # A wide letter is measured as the narrower box that stands for it in this font.
        measured = text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] if line else 0
        return float(measured) + (cell_len(line) - len(line)) * _FONT / 2

    return max(map(of_line, text.split("\n")))


def _wrapped(text: str, width: float, weight: str = "normal") -> str:
    longest = int(len(text) * min(1, 1.1 * width / max(1, _width(text, weight))))
    tries = (textwrap.fill(text, each) for each in range(longest, 0, -1))
    return next((each for each in tries if _width(each, weight) <= width), text)


def _height(text: str) -> int:
    return _LINE * len(text.splitlines())


class _Layout(NamedTuple):
    """Of one panel, from the top: its title, its plot, its ticks and the label of its x axis."""

    title: str
    rows: list[str]
    plot: float
    x_label: str

    @property
    def height(self) -> float:
        return _height(self.title) + 6 + self.plot + _TICKS + _height(self.x_label) + 6


def _layout(chart: Chart, panel: Panel) -> _Layout:
    rows, plot = [], _PLOT_HEIGHT * (1.4 if chart.kind == "scatter" else 1)
    if chart.kind == "dots":
        rows = [_wrapped(each, _WIDEST_ROW) for each in rows_of(panel)]
        crowding = sum(len(each.points) for each in panel.series) / len(rows)
        plot = max(max(map(_height, rows)) + 4, 7 * crowding) * (len(rows) + 0.2) + 20 * any(panel.marks)
    title = _wrapped(panel.title, WIDTH - 2 * _EDGE, "bold")
    return _Layout(title, rows, plot, _wrapped(panel.x_label or chart.x_label, WIDTH - 2 * _RIGHT))


def _legend(chart: Chart, panels: Sequence[Panel]) -> dict[str, str]:
    """Labels by series. It is empty where the rows or the titles already name every series."""
    drawn = [(panel, each) for panel in panels for each in panel.series if each.points]
    if all(
        each.name in panel.title or each.name in str(each.points[0]["at"]) * (chart.kind == "dots")
        for panel, each in drawn
    ):
        return {}
    labels = {
        each.name: marked(each.name, each.points[0]["at"]) if chart.kind == "scatter" else each.name
        for _, each in drawn
    }
    labels |= {_DASHED: chart.dashed_label} if chart.has_dashed else {}
    return {name: _wrapped(label, WIDTH - _HANDLE) for name, label in labels.items()}


def _figure(chart: Chart, panels: Sequence[Panel], look: Mapping[str, Look]) -> Any:
    layouts, legend = [_layout(chart, each) for each in panels], _legend(chart, panels)
    across = 2 if all(_width(each) + _HANDLE <= WIDTH / 2 + 8 for each in legend.values()) else 1
    below = math.ceil(len(legend) / across) * (max(map(_height, legend.values()), default=0) + 2) + 2
    top = height = sum(each.height for each in layouts) + below + _EDGE
    left = max((_width(row) + 8 for each in layouts for row in each.rows), default=46)
    figure = Figure((WIDTH / 72, height / 72))
    for panel, layout in zip(panels, layouts, strict=True):
        figure.text(_EDGE / WIDTH, (top - _EDGE) / height, layout.title, va="top", weight="bold")
        bottom = top - _EDGE - _height(layout.title) - 6 - layout.plot
        axes = figure.add_axes((left / WIDTH, bottom / height, 1 - (left + _RIGHT) / WIDTH, layout.plot / height))
        draw_panel(axes, chart, panel, look)
        if layout.rows:
            axes.set_yticks(range(len(layout.rows)), layout.rows)
        axes.set_ylabel(_wrapped(panel.y_label or chart.y_label, layout.plot + 25), labelpad=2)
        # Under the middle of the plot, or as near to it as the figure's edge allows.
        middle = min((left + WIDTH - _RIGHT) / 2, WIDTH - _EDGE - _width(layout.x_label) / 2)
        figure.text(middle / WIDTH, (bottom - _TICKS) / height, layout.x_label, ha="center", va="top")
        top -= layout.height
    if legend:
        is_solid, width = chart.has_dashed, 1.1 * (chart.kind not in ("dots", "scatter"))
        styles = {name: each.style(4, is_solid=is_solid or not width) for name, each in look.items()}
        styles[_DASHED] = {"color": GREY, "linestyle": "--"}
        handles = [Line2D([], [], **styles[each], lw=width) for each in legend]
        spacing = {"borderpad": 0, "borderaxespad": 0.3, "labelspacing": 0.3, "columnspacing": 1, "handletextpad": 0.4}
        figure.legend(handles, list(legend.values()), loc="lower center", ncols=across, frameon=False, **spacing)
    return figure


@contextmanager
def _styled(chart: Chart) -> Iterator[None]:
    # A letter that no font has is drawn as a box, and a browser draws an SVG's letters itself.
    with matplotlib.rc_context(), warnings.catch_warnings(action="ignore"):
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        matplotlib.rcParams["font.sans-serif"] = ["DejaVu Sans", "Verdana"]
        if cell_len(text := repr(chart)) > len(text):
            installed = set(fontManager.get_font_names())
            matplotlib.rcParams["font.family"] = [
                "sans-serif",
                *[each for each in _EAST_ASIAN if each in installed][:1],
            ]
            matplotlib.rcParams["pdf.fonttype"] = 3
        yield


def columns_of(chart: Chart) -> list[list[Panel]]:
    """The chart's panels, in runs that each fit the height of a page."""
    with _styled(chart):
        heights = [_layout(chart, each).height for each in chart.filled]
    size = math.ceil(len(heights) / math.ceil(len(heights) / max(1, _TALLEST // max(heights))))
    return [chart.filled[start : start + size] for start in range(0, len(heights), size)]


def drawn(chart: Chart, panels: Sequence[Panel], look: Mapping[str, Look], *formats: str, salt: str) -> list[bytes]:
    """In each of `pdf`, `svg` and `png`. `salt` keeps an SVG's ids apart from another's, and the same in each run."""
    files = [io.BytesIO() for _ in formats]
    with _styled(chart):
        matplotlib.rcParams["svg.hashsalt"] = salt
        figure = _figure(chart, panels, look)
        for file, form in zip(files, formats, strict=True):
            figure.savefig(file, format=form, metadata=_UNSIGNED[form], dpi=_PNG_DPI)
    return [file.getvalue() for file in files]
