"""Draws one panel of a chart on matplotlib's axes."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from squid_tui.reports.rendering.plots import Chart, Panel, Point, Series

GREY = "#55525f"
# Okabe and Ito's colours and some of Tol's, which colour-blind readers can tell apart.
_COLOURS = "#0072b2 #d55e00 #009e73 #cc79a7 #332288 #e69f00 #882255 #56b4e9 #999933 #444444".split()  # noqa: SIM905
_MARKERS = "os^DvPX"
_DASHES = ((), (5, 1.5), (1, 1.2), (5, 1.2, 1, 1.2), (2.5, 2.5))


class Look(NamedTuple):
    """In grey, the marker and whether it is filled tell fourteen series apart."""

    colour: str
    marker: str
    is_hollow: bool
    dashes: tuple[float, ...]

    def style(self, size: float, *, is_solid: bool = False) -> dict[str, Any]:
        return {
            "color": self.colour,
            "marker": self.marker,
            "markersize": size,
            "markerfacecolor": "white" if self.is_hollow else self.colour,
            "linestyle": "-" if is_solid or not self.dashes else (0, self.dashes),
        }


def looks(names: Iterable[str]) -> dict[str, Look]:
    return {
        name: Look(_COLOURS[n % len(_COLOURS)], _MARKERS[n % len(_MARKERS)], n % 2 == 1, _DASHES[n % len(_DASHES)])
        for n, name in enumerate(dict.fromkeys(names))
    }


def _ends(point: Point) -> tuple[float, float]:
    return (point["value"],) * 2 if point["low"] is None else (point["low"], point["high"])


def rows_of(panel: Panel) -> list[str]:
    return list(dict.fromkeys(point["at"] for series in panel.series for point in series.points))


def _dots(axes: Any, panel: Panel, look: Mapping[str, Look]) -> None:
    rows = rows_of(panel)
    for row, name in enumerate(rows):
        found = [(each.name, point) for each in panel.series for point in each.points if point["at"] == name]
        for place, (series, point) in enumerate(found):
            y = row + 0.7 * ((place + 0.5) / len(found) - 0.5)
            axes.plot(_ends(point), (y, y), color=look[series].colour, linewidth=1.4)
            axes.plot(point["value"], y, **look[series].style(4.5))
    margin = 1.2 if any(panel.marks) else 0.6
    axes.set_ylim(len(rows) - 1 + margin, -margin)
    axes.tick_params(axis="y", length=0)


def _curve(axes: Any, chart: Chart, series: Series, look: Look) -> None:
    points = list(series.points)
    if chart.kind == "steps":
        points.insert(0, {"at": 0, "value": 1, "low": None})
    x, y = [each["at"] for each in points], [each["value"] for each in points]
    low, high = zip(*map(_ends, points), strict=True)
    style = look.style(3.5, is_solid=chart.has_dashed) | {"linewidth": 1.1}
    if series.is_dashed:
        axes.plot(x, y, **style | {"linestyle": "--", "linewidth": 0.8, "markersize": 2.5})
    elif chart.kind == "bins":
        axes.vlines(x, low, high, color=look.colour, linewidth=0.8, alpha=0.6)
        axes.plot(x, y, **style)
    else:
        step = "post" if chart.kind == "steps" else None
        axes.fill_between(x, low, high, step=step, color=look.colour, alpha=0.1, linewidth=0)
        axes.plot(x, y, drawstyle="steps-post" if step else "default", markevery=math.ceil(len(x) / 12), **style)


def _spot(axes: Any, series: Series, look: Look) -> None:
    (point,) = series.points
    x, y = point["at"]["value"], point["value"]
    axes.plot(_ends(point["at"]), (y, y), (x, x), _ends(point), color=look.colour, linewidth=1, alpha=0.6)
    axes.plot(x, y, **look.style(6))


def _extent(chart: Chart, panels: Iterable[Panel]) -> list[tuple[float, float]]:
    """The points that the axes must hold."""
    points = [point for panel in panels for series in panel.series for point in series.points]
    if chart.kind == "dots":
        return [(end, 0) for point in points for end in _ends(point)]
    if chart.kind == "scatter":
        return [(0, 0), *(pair for point in points for pair in zip(_ends(point["at"]), _ends(point), strict=True))]
    return [(point["at"], end) for point in points if not isinstance(point["at"], str) for end in _ends(point)]


def _log_scale(axes: Any) -> None:
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 100 else (1,), numticks=6))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())


def draw_panel(axes: Any, chart: Chart, panel: Panel, look: Mapping[str, Look]) -> None:
    axes.grid(axis="x" if chart.kind == "dots" else "y")
    axes.update_datalim(_extent(chart, chart.filled if chart.shares_scale else [panel]))
    if chart.kind == "dots":
        _dots(axes, panel, look)
    for series in (each for each in panel.series if each.points and chart.kind != "dots"):
        if chart.kind == "scatter":
            _spot(axes, series, look[series.name])
        else:
            _curve(axes, chart, series, look[series.name])
    for place in panel.marks.values():
        axes.axvline(place, color=GREY, linewidth=0.8, linestyle=":" if any(panel.marks) else "-", zorder=1)
    is_named = any(isinstance(point["at"], str) for series in panel.series for point in series.points)
    ticks = 3 if is_named and chart.kind == "lines" else 4 if chart.kind == "dots" else 5
    axes.xaxis.set_major_locator(MaxNLocator(ticks, steps=(1, 2, 5, 10), integer=chart.kind in ("lines", "steps")))
    if chart.limits:
        low, high = chart.limits
        axes.set_ylim(low - 0.04 * high, high * 1.04)
    if chart.has_diagonal:
        axes.plot((0, 1), (0, 1), color=GREY, linewidth=0.8, linestyle=":", zorder=1)
    if chart.is_log:
        _log_scale(axes)
    middle = sum(axes.get_xlim()) / 2
    for number, (label, place) in enumerate(each for each in panel.marks.items() if each[0]):
        # At the top and the bottom in turn, since two lines may be close, and on the side that has more room.
        height, side = ((0.99, "top"), (0.01, "bottom"))[number % 2]
        shift, align = (-2, "right") if place > middle else (2, "left")
        coordinates = ("data", "axes fraction"), "offset points"
        axes.annotate(label, (place, height), (shift, 0), *coordinates, ha=align, va=side, color=GREY)
