"""The report as one web page, which runs no script and fetches nothing."""

from collections.abc import Mapping
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape

from engine.text import without_urls
from squid_tui import __version__
from squid_tui.reports.analysis import Report
from squid_tui.reports.rendering.drawing import Look, glyph, looks, svg
from squid_tui.reports.rendering.outline import chapters, preface
from squid_tui.reports.rendering.plots import MAX_PANELS, Chart


def _with_code(text: str) -> Markup:
    """What stands between backticks is set as code."""
    parts = without_urls(text).split("`")
    return Markup().join(
        Markup("<code>{}</code>").format(part) if n % 2 else escape(part) for n, part in enumerate(parts)
    )


def _legend(chart: Chart, look: Mapping[str, Look]) -> list[tuple[str, str, str]]:
    """Empty where the chart names its players itself."""
    series = [each for panel in chart.filled for each in panel.series if each.points]
    is_named = chart.kind == "scatter" or all(each.name == each.points[0]["at"] for each in series)
    names = {each.name for each in series}
    return [] if is_named else [(name, each[0], glyph(each)) for name, each in look.items() if name in names]


def report_page(report: Report) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["prose"] = _with_code
    environment.filters["without_urls"] = without_urls
    environment.tests["chart"] = lambda part: isinstance(part, Chart)
    template = environment.from_string((files("squid_tui.reports.rendering") / "page.html").read_text("utf-8"))
    return template.render(
        preface=preface(report),
        chapters=chapters(report),
        # matplotlib escapes the text in its SVG.
        svg=lambda chart, look, salt: Markup(svg(chart, look, salt)),
        looks=looks,
        legend=_legend,
        max_panels=MAX_PANELS,
        version=__version__,
    )
