"""Lines of text as strips, for the widgets that draw themselves line by line."""

from collections.abc import Iterable

from rich.console import Console
from rich.style import Style
from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip

_CONSOLE = Console()


def as_strips(lines: Iterable[Text]) -> list[Strip]:
    return [Strip(Text.assemble(line).render(_CONSOLE)) for line in lines]


def filling(strips: list[Strip], size: Size, backdrop: Style) -> list[Strip]:
    """Cut or padded to exactly this size."""
    width, height = size
    shown = [strip.apply_style(backdrop).crop_extend(0, width, backdrop) for strip in strips[:height]]
    return shown + [Strip.blank(width, backdrop)] * (height - len(shown))
