"""The report as one web page, which runs no script and fetches nothing."""

import re
from base64 import b64encode
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape

from engine.errors import listing
from engine.text import one_line, without_urls
from squid_tui import __version__
from squid_tui.reports.analysis import Report
from squid_tui.reports.rendering.drawing import WIDTH, drawn
from squid_tui.reports.rendering.figure_files import chart_csv, grid_csv, slug
from squid_tui.reports.rendering.latex import latex_table
from squid_tui.reports.rendering.outline import Outline
from squid_tui.reports.rendering.panels import looks
from squid_tui.reports.rendering.plots import Chart

_MOST_PANELS = 24
_TITLE_HEIGHT = 20
_TYPES = {"svg": "image/svg+xml", "csv": "text/csv", "tex": "application/x-tex"}


class _Panel(NamedTuple):
    svg: Markup
    height: float


def _with_code(text: str) -> Markup:
    """What stands between backticks is set as code."""
    parts = without_urls(text).split("`")
    return Markup().join(
        Markup("<code>{}</code>").format(part) if n % 2 else escape(part) for n, part in enumerate(parts)
    )


def _panels(chart: Chart, players: Sequence[str], salt: str) -> list[_Panel]:
    """Each is a whole picture with its own legend, so that they can stand side by side or, on a phone, in a column."""
    look, found = looks([*players, *chart.names]), []
    for number, panel in enumerate(chart.filled[:_MOST_PANELS]):
        text = drawn(chart, [panel], look, "svg", salt=f"{salt}-{number}")[0].decode()
        # matplotlib escapes the text in its SVG. Its groups' ids would repeat from one panel to the next.
        svg = re.sub(r">\s*\n\s*<", "><", re.sub(r'<g id="[^"]*"', "<g", text[text.index("<svg") :]))
        found.append(_Panel(Markup(svg), float(svg.partition('height="')[2].partition("pt")[0])))
    return found


def _whole_chart(chart: Chart, panels: Sequence[_Panel]) -> bytes:
    """The panels as one SVG file, two abreast under the chart's title."""
    top, placed = float(_TITLE_HEIGHT), []
    for row in (panels[start : start + 2] for start in range(0, len(panels), 2)):
        for column, panel in enumerate(row):
            place = f'x="{column * WIDTH}" y="{top}" width="{WIDTH}" height="{panel.height}"'
            placed.append(re.sub(r'width="[^"]*" height="[^"]*"', place, panel.svg, count=1))
        top += max(each.height for each in row)
    width = WIDTH * min(2, len(panels))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{top}pt" viewBox="0 0 {width} {top}">'
        f'<rect width="{width}" height="{top}" fill="white"/>'
        f'<text x="2" y="12" font-family="sans-serif" font-size="9">{escape(chart.title)}</text>{"".join(placed)}</svg>'
    ).encode()


def _download(content: bytes, name: str, form: str) -> Markup:
    data = b64encode(content).decode()
    label = "LaTeX" if form == "tex" else form.upper()
    return Markup('<a download="{}.{}" href="data:{};base64,{}">{}</a>').format(name, form, _TYPES[form], data, label)


def _provenance(report: Report, sources: Sequence[str | Path]) -> dict[str, str]:
    """Files go by their names alone, since a page is made to be shared."""
    days = sorted({each.started_at[:10] for each in report.sessions if each.started_at})
    chosen = " and ".join(report.options.where)
    facts = {
        "Source": listing((Path(each).name for each in sources), "and"),
        "Selection": f"{f'Sessions with `{chosen}`' if chosen else 'All sessions'}: {len(report.sessions):,} counted",
        "Played": " to ".join(dict.fromkeys(days[:1] + days[-1:])),
        "Made": f"{datetime.now(UTC):%Y-%m-%d}, by squid-tui {__version__}",
    }
    return {key: one_line(value) for key, value in facts.items() if value}


def report_page(report: Report, outline: Outline, sources: Sequence[str | Path]) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"prose": _with_code, "without_urls": without_urls, "download": _download}
    environment.tests["chart"] = lambda part: isinstance(part, Chart)
    folder = files("squid_tui.reports.rendering")
    return environment.from_string((folder / "page.html").read_text("utf-8")).render(
        report=outline,
        provenance=_provenance(report, sources),
        style=Markup((folder / "page.css").read_text("utf-8")),
        panels_of=_panels,
        whole_chart=_whole_chart,
        chart_csv=chart_csv,
        grid_csv=grid_csv,
        latex_table=latex_table,
        slug=slug,
    )
