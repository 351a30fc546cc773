"""Lays arrows and lettering over the terrain, and joins the cells into lines."""

from rich.segment import Segment
from textual.strip import Strip

from . import palette
from .arrows import arrow_letters
from .geography import WIDTH
from .lettering import inscriptions
from .scene import Scene
from .terrain import Ground, terrain


def paint(scene: Scene, *, plain: bool = False) -> list[Strip]:
    """The whole map: `HEIGHT` lines of `WIDTH` cells.

    Ask for `plain` where not even greys will show: it shades the sea and rounds coasts to whole cells.
    """
    rows = [row.copy() for row in terrain(scene, plain)]
    lettering = [letter for inscription in inscriptions(scene) for letter in inscription.letters()]
    for (x, y), glyph, pen in (*arrow_letters(scene), *lettering):
        colour = rows[y][x].colour
        rows[y][x] = Ground(glyph, palette.style(pen.ink, pen.paper or colour, pen.bold, pen.reverse), colour)
    return [_line(row) for row in rows]


def _line(row: list[Ground]) -> Strip:
    segments = []
    run, run_style = "", row[0].style
    for glyph, style, _ in row:
        if style is not run_style:
            segments.append(Segment(run, run_style))
            run, run_style = "", style
        run += glyph
    segments.append(Segment(run, run_style))
    return Strip(segments, WIDTH)
