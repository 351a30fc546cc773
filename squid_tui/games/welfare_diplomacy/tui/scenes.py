"""Turns a position and orders into what the map draws, and says what is in a province."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from rich.text import Text

from squid_tui.games.welfare_diplomacy.tui import map as chart
from squid_tui.tui.widgets.palette import MUTED
from welfare_diplomacy.events import PhaseResolved
from welfare_diplomacy.rules import Action, Board, Order, Position, Terrain, Unit, UnitKind, from_canonical
from welfare_diplomacy.view import reach

_MOVES = (Action.MOVE, Action.RETREAT)


def power_name(power: str, width: int = 0) -> Text:
    return Text(power.ljust(width), f"bold {chart.POWER_COLOURS[power]}")


def _piece(power: str, unit: Unit) -> chart.Unit:
    kind: Literal["A", "F"] = "A" if unit.kind is UnitKind.ARMY else "F"
    return chart.Unit(power, kind, unit.location)


def _past_arrows(recent: Sequence[PhaseResolved]) -> Iterator[chart.Arrow]:
    """The last phase's moves; after retreats, the moves that caused them too. Supports would bury them."""
    for phase in recent[-2 if recent and recent[-1].phase.endswith("R") else -1 :]:
        for played in phase.orders:
            order = from_canonical(played.order)
            if order and order.action in _MOVES and order.unit and order.destination:
                kind: chart.ArrowKind = "moved" if played.result == "succeeded" else "bounced"
                yield chart.Arrow(order.unit.location, order.destination, played.power, kind)


def planned_arrows(power: str, orders: Iterable[Order]) -> Iterator[chart.Arrow]:
    for action, unit, target, destination, _ in orders:
        if unit and (aim := destination or (target.location if target else None)):
            kind: chart.ArrowKind = (
                "planned" if action in _MOVES else "convoy" if action is Action.CONVOY else "support"
            )
            yield chart.Arrow(unit.location, aim, power, kind)


def scene_of(position: Position, recent: Sequence[PhaseResolved]) -> chart.Scene:
    return chart.Scene(
        units=tuple(_piece(power, unit) for power, own in position.units.items() for unit in own),
        dislodged=tuple(_piece(power, unit) for power, unit, _ in position.dislodged),
        owners=position.owners,
        arrows=tuple(_past_arrows(recent)),
        board=position.board.name,
    )


def middle_of(board: Board) -> str:
    return "MUN" if "MUN" in board.provinces else "N1"


def describe_province(position: Position, code: str) -> Text:
    province = position.board.provinces[code]
    text = Text.assemble(
        (f"{code} {province.name}", "bold"), (" · sea" if province.terrain is Terrain.SEA else "", MUTED)
    )
    if province.is_centre:
        owner = position.owners.get(code)
        text += Text.assemble((" · centre of ", MUTED), power_name(owner) if owner else "nobody")
    if unit := position.unit_at.get(code):
        text += Text.assemble(
            "\n", power_name(position.power_at[code]), f" {unit}", (f" → {reach(position, unit)}", MUTED)
        )
    return text
