"""The top layer: each province's label, centre mark and units, placed on the map."""

from collections.abc import Iterator
from typing import NamedTuple

from . import notation, palette
from .geography import Cell, Geography, Province
from .notation import Span
from .palette import Pen
from .scene import Scene, province_of

Letter = tuple[Cell, str, Pen]


class Inscription(NamedTuple):
    """A row of text that belongs to one province, or to none."""

    province: str | None
    start: Cell
    spans: list[Span]

    def letters(self) -> Iterator[Letter]:
        column, row = self.start
        for text, pen in self.spans:
            for letter in text:
                yield (column, row), letter, pen
                column += 1

    def cells(self) -> tuple[Cell, ...]:
        return tuple(cell for cell, _, _ in self.letters())


def inscriptions(scene: Scene, land: Geography) -> list[Inscription]:
    return [*(_label(province, scene) for province in land.provinces.values()), *units(scene, land)]


def notes(land: Geography) -> list[Inscription]:
    return [Inscription(None, start, [(words, Pen(palette.NOTE))]) for start, words in land.notes.items()]


def units(scene: Scene, land: Geography) -> Iterator[Inscription]:
    standing = {province_of(unit.location): unit for unit in scene.units}
    dislodged = {province_of(unit.location): unit for unit in scene.dislodged}
    for code, unit in (dislodged | standing).items():
        spans = notation.unit_marks(standing.get(code), dislodged.get(code))
        yield Inscription(code, land.unit_anchor(unit.location), spans)


def _label(province: Province, scene: Scene) -> Inscription:
    code = province.code
    if code == scene.selected:
        text, pen = notation.SELECTED + code, notation.SELECTED_PEN
    elif code in scene.highlighted:
        text, pen = notation.HIGHLIGHTED + code, notation.HIGHLIGHTED_PEN
    else:
        text, pen = code, Pen(palette.SEA_LABEL if province.is_sea else palette.LAND_LABEL)
    spans = [(text, pen)]
    if province.is_centre:
        mark, mark_pen = notation.centre_mark(scene.owners.get(code))
        spans.append((mark, mark_pen._replace(paper=pen.paper)))
    column, row = province.label
    return Inscription(code, (column + len(code) - len(text), row), spans)
