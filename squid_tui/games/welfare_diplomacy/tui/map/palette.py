"""The map's colours."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from rich.color import Color
from rich.style import Style

# England's navy and Germany's black would vanish on a dark screen, so they take violet and brown.
POWER_COLOURS = {
    "AUSTRIA": "#ff7070",
    "ENGLAND": "#c79bff",
    "FRANCE": "#62b8ff",
    "GERMANY": "#e6a469",
    "ITALY": "#62d67e",
    "RUSSIA": "#eef1f8",
    "TURKEY": "#ffe04d",
    "DENMARK": "#ff9be0",
    "POLAND": "#5fe3d8",
    "SPAIN": "#b9e65a",
}
# Far enough apart to stay distinct on a terminal of 256 colours.
TERRITORY_COLOURS = {
    "AUSTRIA": "#853842",
    "ENGLAND": "#5e4488",
    "FRANCE": "#286094",
    "GERMANY": "#805028",
    "ITALY": "#286a28",
    "RUSSIA": "#636978",
    "TURKEY": "#726c18",
    "DENMARK": "#8a3a72",
    "POLAND": "#1c7070",
    "SPAIN": "#4f7410",
}

SEA = "#0d2136"
LIT_SEA = "#1b4a72"
WAVE = "#23445f"
SEA_BORDER = "#41739a"
SEA_LABEL = "#79a8cc"
LAND = "#585c4b"
LAND_BORDER = "#16181a"
LAND_LABEL = "#f2eee0"
NOTE = "#c9d6df"
IMPASSABLE = "#41464a"
HATCHING = "#6b7174"
BLACK = "#101214"
WHITE = "#ffffff"
ALARM = "#e01e1e"
HIGHLIGHT = "#7dffe0"


class Pen(NamedTuple):
    """How to write over the terrain. With no `paper`, the terrain's colour shows through."""

    ink: str
    paper: str | None = None
    bold: bool = False
    reverse: bool = False


def mix(colours: Sequence[str]) -> str:
    channels = zip(*(bytes.fromhex(colour[1:]) for colour in colours), strict=True)
    return "#" + bytes(sum(channel) // len(colours) for channel in channels).hex()


def lit(colour: str) -> str:
    """Brighter but of the same hue, so that a highlight is not taken for a change of owner."""
    return "#" + bytes(min(channel * 13 // 10, 255) for channel in bytes.fromhex(colour[1:])).hex()


@cache
def pale(power: str) -> str:
    """A power's colour for thin marks, which must stand out from its own territory."""
    return mix([POWER_COLOURS[power]] * 2 + [WHITE])


@cache
def style(ink: str, paper: str | None, bold: bool = False, reverse: bool = False) -> Style:
    """One shared `Style` for each look, so that runs of cells can be joined by identity."""
    return Style(
        color=_rich_colour(ink),
        bgcolor=_rich_colour(paper) if paper else None,
        bold=bold or None,
        reverse=reverse or None,
    )


@cache
def _rich_colour(colour: str) -> Color:
    return Color.from_rgb(*bytes.fromhex(colour[1:]))
