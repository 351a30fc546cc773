"""The map of Europe: describe a `Scene`, then `paint` it or show it in a `EuropeMap`."""

from .geography import HEIGHT, WIDTH
from .notation import legend
from .painter import paint
from .palette import POWER_COLOURS
from .scene import Arrow, ArrowKind, Scene, Unit
from .widget import EuropeMap

__all__ = [
    "HEIGHT",
    "POWER_COLOURS",
    "WIDTH",
    "Arrow",
    "ArrowKind",
    "EuropeMap",
    "Scene",
    "Unit",
    "legend",
    "paint",
]
