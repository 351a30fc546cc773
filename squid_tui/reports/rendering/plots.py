"""What a chart shows, as data. Only `drawing` and `panels` need matplotlib."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from squid_tui.reports.measures import Entry
from squid_tui.reports.rendering.naming import player, shortened

# Each has `at`, `value`, `low` and `high`.
Point = Mapping[str, Any]


@dataclass(frozen=True)
class Series:
    """`name` decides the colour, throughout the page."""

    name: str
    points: Sequence[Point]
    is_dashed: bool = False


@dataclass(frozen=True)
class Panel:
    title: str
    series: Sequence[Series]
    # Reference lines, by their labels.
    marks: Mapping[str, float] = field(default_factory=dict)
    # Where they are not the chart's.
    x_label: str = ""
    y_label: str = ""


@dataclass(frozen=True)
class Chart:
    """In `dots`, `at` names a row. In `scatter`, it is a measure with an interval of its own."""

    kind: Literal["dots", "lines", "steps", "bins", "scatter"]
    title: str
    reading: str
    panels: Sequence[Panel]
    x_label: str = ""
    y_label: str = ""
    limits: tuple[float, float] | None = None
    is_log: bool = False
    has_diagonal: bool = False
    # Whether the panels' values are of one kind, and so share an axis.
    shares_scale: bool = True
    # What its dashed series stand for, in the legend.
    dashed_label: str = ""

    @property
    def filled(self) -> list[Panel]:
        return [panel for panel in self.panels if any(series.points for series in panel.series)]

    @property
    def has_dashed(self) -> bool:
        """Then dashes have a meaning, and cannot also tell players apart."""
        return any(series.is_dashed and series.points for panel in self.panels for series in panel.series)

    @property
    def caption(self) -> str:
        points = (point for panel in self.panels for series in panel.series for point in series.points)
        shape = "Bands" if self.kind in ("lines", "steps") else "Bars"
        return self.reading + f" {shape} are 95% intervals." * any(each["low"] is not None for each in points)

    @property
    def names(self) -> list[str]:
        return [series.name for panel in self.panels for series in panel.series]


def at(place: Any, entry: Entry, measure: str) -> list[Point]:
    figure = entry.measures.get(measure)
    return [figure | {"at": place}] if figure and figure["value"] is not None else []


def dots(entries: Iterable[Entry], measure: str, row: Callable[[Entry], str] = player) -> list[Series]:
    return [Series(shortened(each.sessions[0].name), at(row(each), each, measure)) for each in entries]


def curves(entries: Iterable[Entry], measure: str, *, is_dashed: bool = False) -> list[Series]:
    return [Series(player(each), each.measures[measure].get("curve", []), is_dashed) for each in entries]


def marked(name: str, figure: Point) -> str:
    return f"{name} (partial)" if figure.get("partial") else name


def titled(*parts: str) -> str:
    return ": ".join(filter(None, parts))
