"""Whether a hold, move, support or convoy is legal."""

from welfare_diplomacy.rules.board import Terrain
from welfare_diplomacy.rules.checks import describe, named_unit, neighbour, why_out_of_reach
from welfare_diplomacy.rules.grammar import Draft
from welfare_diplomacy.rules.orders import Action, IllegalOrderError, Order
from welfare_diplomacy.rules.position import Position
from welfare_diplomacy.rules.units import Unit, UnitKind, province_of


def read_movement(position: Position, unit: Unit, draft: Draft) -> Order:
    action, _, mention, destination, via_convoy = draft
    if mention is None:
        return _move(position, unit, destination, via_convoy) if destination else Order(action, unit)
    target = named_unit(position, mention)
    province = province_of(destination) if destination else None
    if province and action is Action.CONVOY:
        _check_convoy(position, unit, target, province)
    else:
        _check_support(position, unit, target, province)
    return Order(action, unit, target, province)


def _move(position: Position, unit: Unit, destination: str, via_convoy: bool) -> Order:
    if unit.kind is UnitKind.FLEET:
        if via_convoy:
            raise IllegalOrderError("A fleet moves one step a turn and cannot be convoyed.")
        return Order(Action.MOVE, unit, None, neighbour(position.board, unit, destination))
    province = province_of(destination)
    if province in position.board.reach[unit]:
        # With no chain to take, the army would walk whatever was ordered, so VIA says nothing.
        return Order(Action.MOVE, unit, None, province, via_convoy and _is_linked(position, unit, province))
    if _is_linked(position, unit, province):
        return Order(Action.MOVE, unit, None, province, True)
    raise IllegalOrderError(f"The {_why_no_move(position, unit, province)}.")


def _check_support(position: Position, unit: Unit, target: Unit, destination: str | None) -> None:
    board = position.board
    if target == unit:
        raise IllegalOrderError("A unit cannot support itself.")
    if destination == unit.province:
        raise IllegalOrderError("A unit cannot support a move into its own province.")
    if destination and destination not in board.reach[target] and not _is_linked(position, target, destination):
        raise IllegalOrderError(f"That move cannot be supported: the {_why_no_move(position, target, destination)}.")
    scene = destination or target.province
    if scene not in board.reach[unit]:
        raise IllegalOrderError(
            "A unit can only support where it could move itself, "
            f"and the {describe(board, unit)} {why_out_of_reach(board, unit, scene)}."
        )


def _check_convoy(position: Position, unit: Unit, army: Unit, destination: str) -> None:
    board = position.board
    if unit.province not in board.seas:
        raise IllegalOrderError(f"Only a fleet at sea can convoy, not the {describe(board, unit)}.")
    if army.kind is not UnitKind.ARMY:
        raise IllegalOrderError("Only an army can be convoyed, not a fleet.")
    if destination == army.province or destination in board.seas:
        raise IllegalOrderError(f"The {_why_no_move(position, army, destination)}.")
    journey = f"{board.name_of(army.province)} to {board.name_of(destination)}"
    if not _is_linked(position, army, destination):
        raise IllegalOrderError(f"No chain of fleets at sea links {journey}.")
    if unit.province not in position.convoy_routes(army)[destination]:
        raise IllegalOrderError(f"The {describe(board, unit)} is not needed in any chain from {journey}.")


def _is_linked(position: Position, unit: Unit, province: str) -> bool:
    return province in position.convoy_routes(unit)


def _why_no_move(position: Position, unit: Unit, province: str) -> str:
    board = position.board
    reason = f"{describe(board, unit)} {why_out_of_reach(board, unit, province)}"
    shores = {end for end in (unit.province, province) if board.provinces[end].terrain is Terrain.COASTAL}
    if unit.kind is UnitKind.ARMY and len(shores) == 2:
        return f"{reason}, and no chain of fleets at sea could convoy it there"
    return reason
