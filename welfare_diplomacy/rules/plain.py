"""Positions as plain data, fit for JSON."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypedDict

from welfare_diplomacy.rules.board import Board
from welfare_diplomacy.rules.phases import Phase, PhaseKind
from welfare_diplomacy.rules.position import Dislodged, Position, opening
from welfare_diplomacy.rules.units import Unit, province_of


class PositionData(TypedDict):
    """Keyed by power. Only `welfare_points` lists a power that has nothing."""

    phase: str
    units: dict[str, list[str]]
    centres: dict[str, list[str]]
    dislodged: dict[str, dict[str, list[str]]]
    welfare_points: dict[str, int]


def position_to_data(position: Position) -> PositionData:
    dislodged: dict[str, dict[str, list[str]]] = {}
    for power, unit, retreats in position.dislodged:
        dislodged.setdefault(power, {})[str(unit)] = list(retreats)
    return PositionData(
        phase=str(position.phase),
        units={power: sorted(map(str, own)) for power, own in position.units.items() if own},
        centres={power: list(own) for power, own in position.centres.items() if own},
        dislodged=dislodged,
        welfare_points=dict(position.welfare_points),
    )


def position_from_data(
    board: Board,
    *,
    phase: str = "S1901M",
    units: Mapping[str, Iterable[str]],
    centres: Mapping[str, Iterable[str]] | None = None,
    dislodged: Mapping[str, Mapping[str, Iterable[str]]] | None = None,
    welfare_points: Mapping[str, int] | None = None,
) -> Position:
    """Takes the keys of `PositionData`; centres default to the homes. Raises ValueError if impossible."""
    centres = opening(board).centres if centres is None else centres
    dislodged, welfare_points = dislodged or {}, welfare_points or {}
    _refuse("is not a power", {*units, *centres, *dislodged, *welfare_points} - set(board.powers))

    standing = {power: tuple(_unit(board, text) for text in own) for power, own in units.items()}
    _refuse("holds two units", _repeated(unit.province for own in standing.values() for unit in own))

    owned = [(centre, power) for power, own in centres.items() for centre in own]
    _refuse("is not a centre", {centre for centre, _ in owned} - set(board.centres))
    _refuse("is owned twice", _repeated(centre for centre, _ in owned))

    retreating = tuple(
        Dislodged(power, _unit(board, text), tuple(sorted(retreats)))
        for power, own in dislodged.items()
        for text, retreats in own.items()
    )
    position = Position(board, Phase.parse(phase), standing, dict(owned), retreating, welfare_points)
    _check_retreats(position)
    return position


def _check_retreats(position: Position) -> None:
    if position.dislodged and position.phase.kind is not PhaseKind.RETREAT:
        raise ValueError(f"No unit can be dislodged in {position.phase}, which is not a retreat phase.")
    _refuse("holds two dislodged units", _repeated(each.unit.province for each in position.dislodged))
    for _, unit, retreats in position.dislodged:
        near = position.board.moves[unit]
        free = {location for location in near if province_of(location) not in position.unit_at}
        _refuse(f"is no retreat for {unit}", set(retreats) - free)


def _unit(board: Board, text: str) -> Unit:
    unit = Unit.parse(text)
    if unit not in board.moves:
        raise ValueError(f"{text} cannot stand on this board.")
    return unit


def _repeated(names: Iterable[str]) -> set[str]:
    return {name for name, count in Counter(names).items() if count > 1}


def _refuse(fault: str, culprits: set[str]) -> None:
    if culprits:
        raise ValueError(f"{min(culprits)} {fault}.")
