"""The base layer: land, sea, coasts and borders, tinted by who owns what."""

from functools import cache, lru_cache
from typing import NamedTuple

from rich.style import Style

from . import palette
from .geography import IMPASSABLE_LAND, IMPASSABLE_WATER, Geography, Quarters
from .notation import HATCHING
from .scene import Scene

# Indexed by which quarters are water: 1 top left, 2 top right, 4 bottom left, 8 bottom right.
COASTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟"
# Indexed by which arms leave the middle of the cell: 1 up, 2 right, 4 down, 8 left.
LAND_BORDERS = " ╵╶╰╷│╭├╴╯─┴╮┤┬┼"
SEA_BORDERS = " ╵╶╰╷╎╭├╴╯╌┴╮┤┬┼"
PLAIN_SEA = "░"
WAVE = "~"


class Ground(NamedTuple):
    glyph: str
    style: Style
    colour: str
    """The background for anything written over this cell."""


def terrain(scene: Scene, land: Geography, plain: bool) -> list[list[Ground]]:
    return _terrain(land, tuple(_fills(scene, land).items()), plain)


def _fills(scene: Scene, land: Geography) -> dict[str, str]:
    fills = dict.fromkeys(IMPASSABLE_LAND, palette.IMPASSABLE) | {IMPASSABLE_WATER: palette.SEA}
    for code, province in land.provinces.items():
        fill = palette.SEA if province.is_sea else palette.LAND
        if province.tinted_by and (owner := scene.owners.get(province.tinted_by)):
            territory = palette.TERRITORY_COLOURS[owner]
            fill = territory if province.is_centre else palette.mix([territory] * 4 + [palette.IMPASSABLE])
        if code == scene.selected or code in scene.highlighted:
            fill = palette.LIT_SEA if province.is_sea else palette.lit(fill)
        fills[province.symbol] = fill
    return fills


@lru_cache(maxsize=8)
def _terrain(land: Geography, fill_items: tuple[tuple[str, str], ...], plain: bool) -> list[list[Ground]]:
    fills = dict(fill_items)
    shapes, rows = _shapes(land, plain)
    grounds = [
        _ground(glyph, ink, tuple(map(fills.__getitem__, inked)), tuple(map(fills.__getitem__, bare)))
        for glyph, ink, inked, bare in shapes
    ]
    return [[grounds[index] for index in row] for row in rows]


@cache
def _ground(glyph: str, ink: str | None, inked: tuple[str, ...], bare: tuple[str, ...]) -> Ground:
    style = palette.style(ink or palette.mix(inked), palette.mix(bare))
    return Ground(glyph, style, palette.mix(max(bare, inked, key=len)))


class _Shape(NamedTuple):
    """A cell before it is coloured. With no `ink` of its own it takes that of the `inked` symbols."""

    glyph: str
    ink: str | None
    inked: str
    bare: str


@lru_cache(maxsize=8)
def _shapes(land: Geography, plain: bool) -> tuple[list[_Shape], list[list[int]]]:
    """The distinct shapes, which are few, and for each cell the index of its own."""
    indices: dict[tuple[Quarters, bool], int] = {}
    rows = [
        [indices.setdefault((quarters, _has_wave(x, y)), len(indices)) for x, quarters in enumerate(row)]
        for y, row in enumerate(land.cells)
    ]
    return [_shape(quarters, land.water, wave, plain) for quarters, wave in indices], rows


def _has_wave(column: int, row: int) -> bool:
    return (column + 5 * row) % 12 == 0


def _shape(quarters: Quarters, seas: frozenset[str], wave: bool, plain: bool) -> _Shape:
    water = "".join(symbol for symbol in quarters if symbol in seas)
    land = "".join(symbol for symbol in quarters if symbol not in seas)
    if water and land and plain:
        return _Shape(PLAIN_SEA if len(water) >= len(land) else " ", None, water, land)
    if water and land:
        coast = sum(1 << index for index, symbol in enumerate(quarters) if symbol in seas)
        return _Shape(COASTS[coast], None, water, land)
    top_left, top_right, bottom_left, bottom_right = tuple(quarters)
    arms = (
        (top_left != top_right)
        + 2 * (top_right != bottom_right)
        + 4 * (bottom_left != bottom_right)
        + 8 * (top_left != bottom_left)
    )
    if not arms and top_left in IMPASSABLE_LAND:
        return _Shape(HATCHING, palette.HATCHING, "", land)
    if land:
        return _Shape(LAND_BORDERS[arms], palette.LAND_BORDER, "", land)
    if arms:
        return _Shape(SEA_BORDERS[arms], palette.SEA_BORDER, "", water)
    if wave and not plain:
        return _Shape(WAVE, palette.WAVE, "", water)
    return _Shape(PLAIN_SEA if plain else " ", palette.WAVE, "", water)
