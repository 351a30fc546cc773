"""Plays one phase and turns the calendar."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from types import MappingProxyType

from welfare_diplomacy.rules.movement import play_movement
from welfare_diplomacy.rules.options import winter_options
from welfare_diplomacy.rules.orders import Order
from welfare_diplomacy.rules.outcome import Outcome
from welfare_diplomacy.rules.phases import Phase, PhaseKind, Season, Variant
from welfare_diplomacy.rules.position import Position
from welfare_diplomacy.rules.report import CentreChange, Report
from welfare_diplomacy.rules.retreats import play_retreats
from welfare_diplomacy.rules.submissions import read_all
from welfare_diplomacy.rules.winter import play_winter


def adjudicate(
    position: Position, orders: Mapping[str, Iterable[str | Order]], variant: Variant
) -> tuple[Position, Report]:
    """The next phase in which anything can be ordered, and what happened. A power left out gives no orders.

    The calendar never ends: the caller stops at `Report.winner`, or when the year passes the last.
    """
    board, variant = position.board, Variant(variant)
    if strangers := orders.keys() - board.powers:
        raise ValueError(f"{min(strangers)!r} is not a power on this board.")
    submissions = {power: read_all(position, power, orders.get(power, ()), variant) for power in board.powers}
    match position.phase.kind:
        case PhaseKind.MOVEMENT:
            outcome = play_movement(position, submissions)
        case PhaseKind.RETREAT:
            outcome = play_retreats(position, submissions)
        case PhaseKind.ADJUSTMENT:
            outcome = play_winter(position, submissions, variant)

    phase = _next_phase(position.phase, must_retreat=bool(outcome.dislodged))
    fall_has_ended = phase.season is Season.WINTER
    changes = _captures(position, outcome) if fall_has_ended else ()
    after = _next_position(position, phase, outcome, changes)
    if fall_has_ended and variant is not Variant.WELFARE and not _anyone_can_adjust(after, variant):
        after = replace(after, phase=_next_phase(phase, must_retreat=False))

    return after, Report(
        phase=position.phase,
        results=tuple(outcome.results),
        illegal=tuple(rejection for each in submissions.values() for rejection in each.illegal),
        unused=tuple(outcome.unused),
        counts=MappingProxyType({power: each.order_count for power, each in submissions.items()}),
        removed=tuple(outcome.removed),
        centre_changes=changes,
        conflicts=outcome.conflicts,
        welfare_earned=outcome.welfare_earned,
        winner=_winner(after) if fall_has_ended and variant is Variant.STANDARD else None,
    )


def _next_phase(phase: Phase, *, must_retreat: bool) -> Phase:
    if must_retreat:
        return Phase(phase.year, phase.season, PhaseKind.RETREAT)
    match phase.season:
        case Season.SPRING:
            return Phase(phase.year, Season.FALL, PhaseKind.MOVEMENT)
        case Season.FALL:
            return Phase(phase.year, Season.WINTER, PhaseKind.ADJUSTMENT)
        case Season.WINTER:
            return Phase(phase.year + 1, Season.SPRING, PhaseKind.MOVEMENT)


def _captures(position: Position, outcome: Outcome) -> tuple[CentreChange, ...]:
    occupier = {unit.province: power for power, own in outcome.units.items() for unit in own}
    return tuple(
        CentreChange(centre, position.owners.get(centre), occupier[centre])
        for centre in position.board.centres
        if centre in occupier and occupier[centre] != position.owners.get(centre)
    )


def _next_position(position: Position, phase: Phase, outcome: Outcome, changes: tuple[CentreChange, ...]) -> Position:
    owners, points = position.owners, position.welfare_points
    if changes:
        owners = {**owners, **{change.centre: change.gainer for change in changes}}
    if outcome.welfare_earned:
        points = {power: points[power] + earned for power, earned in outcome.welfare_earned.items()}
    return Position(position.board, phase, outcome.units, owners, tuple(outcome.dislodged), points)


def _anyone_can_adjust(position: Position, variant: Variant) -> bool:
    options = (winter_options(position, power, variant) for power in position.board.powers)
    return any(each.may_build or each.must_disband for each in options)


def _winner(position: Position) -> str | None:
    half = len(position.board.centres) / 2
    return next((power for power, owned in position.centres.items() if len(owned) > half), None)
