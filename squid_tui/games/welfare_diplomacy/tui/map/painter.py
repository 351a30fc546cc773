"""Lays arrows and lettering over the terrain, and joins the cells into lines."""

from rich.segment import Segment
from textual.geometry import NULL_SIZE, Size
from textual.strip import Strip

from . import palette
from .arrows import arrow_letters
from .europe import europe
from .geography import Geography
from .island import island
from .lettering import inscriptions, notes
from .scene import Scene
from .terrain import Ground, terrain


def geography_of(scene: Scene, room: Size) -> Geography:
    return europe() if scene.board == "standard" else island(scene.board, room)


def paint(scene: Scene, room: Size = NULL_SIZE, *, plain: bool = False) -> list[Strip]:
    """The whole map. A toy board's is drawn to fit `room` if it can be; Europe has one size.

    Ask for `plain` where not even greys will show: it shades the sea and rounds coasts to whole cells.
    """
    land = geography_of(scene, room)
    rows = [row.copy() for row in terrain(scene, land, plain)]
    below, above = (
        [each for row in layer for each in row.letters()] for layer in (notes(land), inscriptions(scene, land))
    )
    for (x, y), glyph, pen in (*below, *arrow_letters(scene, land), *above):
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
    return Strip(segments, len(row))
