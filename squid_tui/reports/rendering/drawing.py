"""Draws a chart as SVG. Its text stays text: names are neither mathematics nor markup."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from squid_tui.reports.rendering.plots import MAX_PANELS, Chart, Panel, Point, Series, marked

# Okabe and Ito's colours and some of Tol's, which colour-blind readers can tell apart.
_COLOURS = [
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#332288",
    "#882255",
    "#999933",
    "#444444",
]
# matplotlib's marker, and the character that stands for it in a legend.
_MARKERS = {"o": "●", "s": "■", "^": "▲", "D": "◆", "v": "▼", "P": "✚", "X": "✖"}
_GREY, _WIDTH = "#6b6878", 10.0
_STYLE = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#b9b6c4",
    "axes.axisbelow": True,
    "axes.labelcolor": _GREY,
    "axes.formatter.useoffset": False,
    "grid.color": "#ecebf0",
    "xtick.color": _GREY,
    "ytick.color": _GREY,
    "ytick.labelcolor": "#22202b",
}

Look = tuple[str, str]


def looks(names: Sequence[str]) -> dict[str, Look]:
    """Each player's colour and marker."""
    markers = list(_MARKERS)
    return {name: (_COLOURS[n % len(_COLOURS)], markers[n % len(markers)]) for n, name in enumerate(names)}


def glyph(look: Look) -> str:
    return _MARKERS[look[1]]


def _ends(point: Point) -> tuple[float, float]:
    return (point["value"],) * 2 if point["low"] is None else (point["low"], point["high"])


def _dots(axes: Any, panel: Panel, rows: list[str], look: Mapping[str, Look]) -> None:
    for row, name in enumerate(rows):
        found = [(each.name, point) for each in panel.series for point in each.points if point["at"] == name]
        for place, (who, point) in enumerate(found):
            y, (colour, marker) = row + 0.7 * ((place + 0.5) / len(found) - 0.5), look[who]
            axes.plot(_ends(point), (y, y), color=colour, linewidth=1.8)
            axes.plot(point["value"], y, marker, color=colour, markersize=6)
    axes.set_yticks(range(len(rows)), [textwrap.fill(each, 32) for each in rows])
    margin = 1.1 if any(panel.marks) else 0.6
    axes.set_ylim(len(rows) - 1 + margin, -margin)
    axes.tick_params(axis="y", length=0)


def _curve(axes: Any, kind: str, series: Series, look: Look) -> None:
    (colour, marker), points = look, list(series.points)
    if kind == "steps":
        points.insert(0, {"at": 0, "value": 1, "low": None})
    x, y = [each["at"] for each in points], [each["value"] for each in points]
    low, high = zip(*map(_ends, points), strict=True)
    if series.is_dashed:
        axes.plot(x, y, color=colour, linestyle="--", linewidth=1.1)
    elif kind == "bins":
        axes.vlines(x, low, high, color=colour, linewidth=1, alpha=0.6)
        axes.plot(x, y, marker=marker, color=colour, markersize=4.5, linewidth=1.2)
    else:
        step = "post" if kind == "steps" else None
        axes.fill_between(x, low, high, step=step, color=colour, alpha=0.12, linewidth=0)
        style = {"drawstyle": "steps-post" if step else "default", "markevery": math.ceil(len(x) / 15)}
        axes.plot(x, y, color=colour, marker=marker, markersize=3, linewidth=1.5, **style)


def _spot(axes: Any, series: Series, look: Look) -> None:
    (point,), (colour, marker) = series.points, look
    x, y = point["at"]["value"], point["value"]
    axes.plot(_ends(point["at"]), (y, y), (x, x), _ends(point), color=colour, linewidth=1.2, alpha=0.6)
    axes.plot(x, y, marker, color=colour, markersize=8)
    axes.annotate(marked(series.name, point["at"]), (x, y), (7, 5), textcoords="offset points", color=colour)
    axes.update_datalim([(0, 0)])
    axes.margins(x=0.15, y=0.08)


def _panel(axes: Any, chart: Chart, panel: Panel, rows: list[str], look: Mapping[str, Look]) -> None:
    axes.grid(axis="x" if chart.kind == "dots" else "y")
    if chart.kind == "dots":
        _dots(axes, panel, rows, look)
    for series in (each for each in panel.series if each.points and chart.kind != "dots"):
        if chart.kind == "scatter":
            _spot(axes, series, look[series.name])
        else:
            _curve(axes, chart.kind, series, look[series.name])
    for number, (label, place) in enumerate(panel.marks.items()):
        axes.axvline(place, color=_GREY, linewidth=0.9, linestyle=":" if label else "-", zorder=1)
        # At the top and the bottom in turn, since two lines may be close.
        height, side = ((0.99, "top"), (0.01, "bottom"))[number % 2]
        coordinates = ("data", "axes fraction"), "offset points"
        axes.annotate(label, (place, height), (-3, 0), *coordinates, ha="right", va=side, color=_GREY)
    if chart.kind in ("lines", "steps"):
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    if chart.limits:
        low, high = chart.limits
        axes.set_ylim(low - 0.04 * high, high * 1.04)
    if chart.has_diagonal:
        axes.plot((0, 1), (0, 1), color=_GREY, linewidth=0.9, linestyle=":", zorder=1)
    if chart.is_log:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5), numticks=8))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())


def _figure(chart: Chart, look: Mapping[str, Look]) -> Any:
    panels, is_dots = chart.filled[:MAX_PANELS], chart.kind == "dots"
    across = min(len(panels), 2 if len(panels) == 4 or not chart.shares_scale or chart.kind == "scatter" else 3)
    down = math.ceil(len(panels) / across)
    places = (point["at"] for panel in panels for series in panel.series for point in series.points)
    rows = list(dict.fromkeys(places)) if is_dots else []
    height = 0.95 + 0.3 * len(rows) if is_dots else 4.4 if chart.kind == "scatter" else 2.5 + 0.7 * (across == 1)
    figure = Figure((_WIDTH * (0.75 if across == 1 else 1), height * down), layout="constrained")
    shares = chart.shares_scale
    grid = list(figure.subplots(down, across, squeeze=False, sharex=shares, sharey=shares or is_dots).flat)
    for place, (axes, panel) in enumerate(zip(grid, panels, strict=False)):
        _panel(axes, chart, panel, rows, look)
        axes.set_title(textwrap.fill(panel.title, min(64, 96 // across)))
        axes.tick_params(labelbottom=True)
        axes.set_xlabel(chart.x_label if place >= len(panels) - across else "")
        axes.set_ylabel(chart.y_label if place % across == 0 else "")
    for axes in grid[len(panels) :]:
        axes.remove()
    return figure


def svg(chart: Chart, look: Mapping[str, Look], salt: str) -> str:
    """`salt` keeps its ids apart from those of the page's other charts, and the same from run to run."""
    output = io.StringIO()
    # The browser draws the letters, so it is no matter that matplotlib's font lacks some.
    with matplotlib.rc_context(), warnings.catch_warnings(action="ignore"):
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE | {"svg.hashsalt": salt})
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        _figure(chart, look).savefig(output, format="svg", metadata=unsigned)
    text = output.getvalue()
    return re.sub(r'<g id="[^"]*"', "<g", text[text.index("<svg") :])
