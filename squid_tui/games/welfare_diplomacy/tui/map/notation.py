"""How labels, units and arrows are written, and the legend that explains it.

A power is always its initial, and a unit's kind is always a shape: A and F would also be Austria and France.
"""

from typing import NamedTuple

from rich.text import Text

from welfare_diplomacy.rules import Board

from . import palette
from .palette import POWER_COLOURS, Pen
from .scene import ArrowKind, Unit

UNIT_SHAPES = {"A": "■", "F": "◣"}
OWNED_CENTRE = "●"
NEUTRAL_CENTRE = "○"
DISLODGED = "!"
SELECTED = "»"
HIGHLIGHTED = "◆"
HATCHING = "╱"

ALARM_PEN = Pen(palette.WHITE, palette.ALARM, bold=True)
SELECTED_PEN = Pen(palette.WHITE, palette.BLACK, bold=True, reverse=True)
HIGHLIGHTED_PEN = Pen(palette.HIGHLIGHT, palette.BLACK, bold=True)

Span = tuple[str, Pen]


class Stroke(NamedTuple):
    shafts: str
    """Upright, level, then the bends that join up-right, right-down, down-left and left-up."""
    heads: str
    """Pointing up, right, down and left."""


STROKES: dict[ArrowKind, Stroke] = {
    "moved": Stroke("┃━┗┏┓┛", "▲►▼◄"),
    "bounced": Stroke("╏╍┗┏┓┛", "✘✘✘✘"),
    "planned": Stroke("║═╚╔╗╝", "△▷▽◁"),
    "support": Stroke("∙∙∙∙∙∙", "++++"),
    "convoy": Stroke("∙∙∙∙∙∙", "≈≈≈≈"),
}


def centre_mark(owner: str | None) -> Span:
    if owner is None:
        return NEUTRAL_CENTRE, Pen(palette.LAND_LABEL)
    return OWNED_CENTRE + owner[0], Pen(palette.pale(owner), bold=True)


def unit_marks(standing: Unit | None, dislodged: Unit | None) -> list[Span]:
    """The units of one province. Two share a row, so the standing one gives up its margins."""
    spans = []
    if standing:
        margin = "" if dislodged else " "
        # Reversed rather than given a background, the piece stays solid where colours are dropped.
        pen = Pen(POWER_COLOURS[standing.power], palette.BLACK, bold=True, reverse=True)
        spans.append((margin + _piece(standing) + margin, pen))
    if dislodged:
        spans.append((DISLODGED, ALARM_PEN))
        spans.append((_piece(dislodged), Pen(POWER_COLOURS[dislodged.power], palette.BLACK, bold=True)))
    return spans


def _piece(unit: Unit) -> str:
    coast = unit.location.partition("/")[2]
    return UNIT_SHAPES[unit.kind] + unit.power[0] + coast.lower()


def arrow_pens(kind: ArrowKind, power: str) -> tuple[Pen, Pen]:
    """The pens for an arrow's shaft and for its head."""
    shaft = Pen(palette.pale(power))
    if kind == "bounced":
        return shaft, ALARM_PEN
    return shaft, shaft._replace(bold=True)


def legend(board: Board) -> Text:
    """Four lines that explain what can be seen on this board's map."""
    first, last, has_fleets = board.powers[0], board.powers[-1], bool(board.seas)
    powers = [
        Text.assemble((power[0], "bold underline"), power[1:].lower(), style=POWER_COLOURS[power])
        for power in board.powers
    ]
    fleets = [
        _entry(unit_marks(Unit("ENGLAND", "F", "LON"), None), "fleet"),
        _entry(unit_marks(Unit("RUSSIA", "F", "STP/SC"), None), "on the south coast"),
    ]
    units = [
        _entry(unit_marks(Unit(first, "A", ""), None), "army"),
        *fleets * has_fleets,
        _entry(unit_marks(None, Unit(last, "A", "")), "dislodged"),
    ]
    provinces = [
        _entry([centre_mark(last)], "owned centre"),
        _entry([centre_mark(None)], "neutral centre"),
        _entry([(SELECTED, SELECTED_PEN)], "selected"),
        _entry([(HIGHLIGHTED, HIGHLIGHTED_PEN)], "target"),
        *[_entry([(HATCHING * 2, Pen(palette.HATCHING, palette.IMPASSABLE))], "impassable")] * has_fleets,
    ]
    arrows = []
    for kind, stroke in STROKES.items():
        shaft, head = arrow_pens(kind, "RUSSIA")
        if has_fleets or kind != "convoy":
            arrows.append(_entry([(stroke.shafts[1] * 2, shaft), (stroke.heads[1], head)], kind))
    return Text("\n").join(
        Text("  " if len(line) < 9 else " ").join(line) for line in (powers, units, provinces, arrows)
    )


def short_legend(board: Board) -> Text:
    """Two lines for a narrow window."""
    powers = (
        Text.assemble((power[0], "bold underline"), power[1:3].lower(), style=POWER_COLOURS[power])
        for power in board.powers
    )
    marks = [f"{UNIT_SHAPES['A']} army", *[f"{UNIT_SHAPES['F']} fleet"] * bool(board.seas)]
    marks += [f"{OWNED_CENTRE} centre", f"{NEUTRAL_CENTRE} free centre"]
    return Text.assemble("  ".join(marks), "\n", Text(" ").join(powers))


def _entry(sample: list[Span], meaning: str) -> Text:
    return Text.assemble(*((text, palette.style(*pen)) for text, pen in sample), f" {meaning}")
