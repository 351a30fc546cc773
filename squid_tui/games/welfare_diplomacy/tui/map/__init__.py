"""The map, of Europe or of a toy board: describe a `Scene`, then `paint` it or show it in a `MapView`."""

from .notation import legend, short_legend
from .painter import paint
from .palette import POWER_COLOURS
from .scene import Arrow, ArrowKind, Scene, Unit
from .widget import MapView

__all__ = ["POWER_COLOURS", "Arrow", "ArrowKind", "MapView", "Scene", "Unit", "legend", "paint", "short_legend"]
