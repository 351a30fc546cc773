"""Reads the text of one order as a legal, canonical Order."""

from welfare_diplomacy.rules.checks import own_unit
from welfare_diplomacy.rules.grammar import parse
from welfare_diplomacy.rules.orders import MAX_ORDER_LENGTH, WAIVE, Action, IllegalOrderError, Order
from welfare_diplomacy.rules.phases import PhaseKind, Variant
from welfare_diplomacy.rules.position import Position
from welfare_diplomacy.rules.reading_adjustments import read_build, read_disband, read_retreat
from welfare_diplomacy.rules.reading_movement import read_movement
from welfare_diplomacy.rules.spellings import respelt

_ALLOWED = {
    PhaseKind.MOVEMENT: {Action.HOLD, Action.MOVE, Action.SUPPORT, Action.CONVOY},
    PhaseKind.RETREAT: {Action.RETREAT, Action.MOVE, Action.DISBAND},
    PhaseKind.ADJUSTMENT: {Action.BUILD, Action.DISBAND, Action.WAIVE},
}
_WRONG_PHASE = {
    PhaseKind.MOVEMENT: "This is a movement phase, so units can only hold, move, support or convoy.",
    PhaseKind.RETREAT: "This is a retreat phase, so dislodged units can only retreat or disband.",
    PhaseKind.ADJUSTMENT: "This is winter, so you can only build, disband or waive.",
}


def read_order(position: Position, power: str, text: str, variant: Variant, *, respell: bool = True) -> Order:
    """Raises IllegalOrderError, and nothing else whatever the text, unless the order is legal by itself."""
    if len(text) > MAX_ORDER_LENGTH:
        raise IllegalOrderError(f"An order can be at most {MAX_ORDER_LENGTH} characters long.")
    draft = parse(position.board, respelt(position.board, text) if respell else text)
    kind = position.phase.kind
    if draft.action not in _ALLOWED[kind]:
        raise IllegalOrderError(_WRONG_PHASE[kind])
    if draft.unit is None:
        return WAIVE
    if kind is PhaseKind.MOVEMENT:
        return read_movement(position, own_unit(position, power, draft.unit), draft)
    if kind is PhaseKind.RETREAT:
        return read_retreat(position, power, draft.unit, draft)
    if draft.action is Action.BUILD:
        return read_build(position, power, draft.unit, variant)
    return read_disband(position, power, draft.unit, variant)
