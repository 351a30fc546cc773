"""Plays a winter: builds, disbands, automatic removals and Welfare Points."""

import math
from collections.abc import Iterable
from types import MappingProxyType
from typing import NamedTuple

from welfare_diplomacy.rules.board import Board
from welfare_diplomacy.rules.distances import moves_to, steps_to
from welfare_diplomacy.rules.options import WinterOptions, winter_options
from welfare_diplomacy.rules.orders import Action, Order
from welfare_diplomacy.rules.outcome import Outcome
from welfare_diplomacy.rules.phases import PhaseKind, Variant
from welfare_diplomacy.rules.position import Position
from welfare_diplomacy.rules.report import OrderResult, Rejection, Removal, RemovalCause, Result
from welfare_diplomacy.rules.submissions import Submission, read_all
from welfare_diplomacy.rules.units import Unit, UnitKind


class Adjustment(NamedTuple):
    """One power's winter."""

    units: tuple[Unit, ...]
    welfare_earned: int | None
    """None outside `welfare`."""
    orders: tuple[Order, ...]
    """Those that count."""
    removed: tuple[Unit, ...]
    """The surplus that goes without an order."""
    illegal: tuple[Rejection, ...]
    unused: tuple[Rejection, ...]


def preview_winter(position: Position, power: str, orders: Iterable[str | Order], variant: Variant) -> Adjustment:
    """What winter will bring the power if these are its orders. No other power's orders can alter it."""
    if position.phase.kind is not PhaseKind.ADJUSTMENT:
        raise ValueError(f"{position.phase} is not a winter.")
    return _adjust(position, power, read_all(position, power, orders, variant), Variant(variant))


def play_winter(position: Position, submissions: dict[str, Submission], variant: Variant) -> Outcome:
    winters = {power: _adjust(position, power, given, variant) for power, given in submissions.items()}
    earned = {power: each.welfare_earned for power, each in winters.items() if each.welfare_earned is not None}
    return Outcome(
        {power: each.units for power, each in winters.items()},
        [OrderResult(power, order, Result.SUCCEEDED) for power, each in winters.items() for order in each.orders],
        [rejection for each in winters.values() for rejection in each.unused],
        [Removal(power, unit, RemovalCause.SURPLUS) for power, each in winters.items() for unit in each.removed],
        welfare_earned=MappingProxyType(earned) if earned else None,
    )


def _adjust(position: Position, power: str, submission: Submission, variant: Variant) -> Adjustment:
    options = winter_options(position, power, variant)
    units = set(position.units[power])
    done: dict[str, Action] = {}
    counted, unused = [], []
    for text, order in submission.legal:
        if order.unit:
            if reason := _why_unusable(order.action, order.unit.province, done, options):
                unused.append(Rejection(power, text, reason))
                continue
            done[order.unit.province] = order.action
            units ^= {order.unit}  # A build adds it and a disband takes it away.
        counted.append(order)

    centres = len(position.centres[power])
    surplus = len(units) - centres
    removed = farthest_first(position.board, power, units)[:surplus] if surplus > 0 else []
    kept = tuple(sorted(units.difference(removed), key=lambda unit: unit.province))
    earned = centres - len(kept) if variant is Variant.WELFARE else None
    return Adjustment(kept, earned, tuple(counted), tuple(removed), tuple(submission.illegal), tuple(unused))


def _why_unusable(action: Action, province: str, done: dict[str, Action], options: WinterOptions) -> str | None:
    if province in done:
        return "An earlier order already dealt with this province."
    if done and action not in done.values():
        return "You cannot both build and disband in one winter, and your first order decided which."
    if action is Action.BUILD and len(done) == options.may_build:
        return "Your earlier builds already give you as many units as centres."
    if action is Action.DISBAND and len(done) == options.may_disband:
        return "Your earlier disbands already leave you with no more units than centres."
    return None


def farthest_first(board: Board, power: str, units: Iterable[Unit]) -> list[Unit]:
    homes = board.homes[power]

    def rank(unit: Unit) -> tuple[float, bool, str]:
        is_army = unit.kind is UnitKind.ARMY
        distances = steps_to(board, homes) if is_army else moves_to(board, unit.kind, homes)
        return -distances.get(unit.location, math.inf), is_army, unit.province

    return sorted(units, key=rank)
