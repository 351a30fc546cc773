"""Properties that hold in every phase of seeded random games."""

import random
from collections import Counter

import pytest

from tests.support.diplomacy import random_game, toy_board
from welfare_diplomacy.rules import (
    Action,
    PhaseKind,
    Variant,
    adjudicate,
    from_canonical,
    legal_orders,
    position_from_data,
    position_to_data,
    read_order,
)

GAMES = [(seed, variant, None) for seed in range(4) for variant in Variant] + [(0, Variant.WELFARE, toy_board())]


@pytest.fixture(scope="module")
def phases():
    return [(variant, *phase) for seed, variant, board in GAMES for phase in random_game(seed, variant, board)]


def test_a_province_holds_one_unit_and_every_position_is_possible(phases):
    for _, _, _, after, _ in phases:
        provinces = [unit.province for own in after.units.values() for unit in own]
        assert len(provinces) == len(set(provinces))
        assert position_from_data(after.board, **position_to_data(after)) == after


def test_the_report_accounts_for_every_unit_and_centre(phases):
    for _, before, _, after, report in phases:
        actions = Counter(each.order.action for each in report.results if not each.implicit)
        change = actions[Action.BUILD] - actions[Action.DISBAND] - len(report.removed)
        assert len(after.unit_at) + len(after.dislodged) == len(before.unit_at) + len(before.dislodged) + change
        assert set(after.owners.items()) - set(before.owners.items()) == {
            (each.centre, each.gainer) for each in report.centre_changes
        }


def test_every_listed_order_is_listed_once_and_reads_back_as_itself(phases):
    for variant, position, *_ in phases:
        for power in position.board.powers:
            for orders in legal_orders(position, power, variant).values():
                assert len(orders) == len(set(orders))
                for order in orders:
                    assert read_order(position, power, str(order), variant) == from_canonical(str(order)) == order


def test_outside_winter_the_sequence_of_orders_changes_nothing(phases):
    dice = random.Random(0)
    for variant, position, orders, after, report in phases:
        if position.phase.kind is not PhaseKind.ADJUSTMENT:
            shuffled = {power: dice.sample(own, len(own)) for power, own in reversed(orders.items())}
            assert adjudicate(position, shuffled, variant) == (after, report)


@pytest.mark.parametrize("seed", range(10))
def test_points_are_the_sum_over_winters_of_centres_less_units(seed):
    earned, winters = Counter(), 0
    for before, _, after, _ in random_game(seed):
        if before.phase.kind is PhaseKind.ADJUSTMENT:
            winters += 1
            earned.update({power: len(after.centres[power]) - len(own) for power, own in after.units.items()})
        assert Counter(after.welfare_points) == earned
        assert min(after.welfare_points.values()) >= 0
    assert winters == 10
