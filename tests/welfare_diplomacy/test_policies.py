import math
import statistics

import pytest

from tests.support.diplomacy import fight, place, random_game, toy_board
from welfare_diplomacy.policies import prosocial_orders, random_orders, share
from welfare_diplomacy.rules import PhaseKind, Variant, opening, standard_board

POWERS = standard_board().powers


def final_position(*args, **kwargs):
    *_, (_, _, after, _) = random_game(*args, **kwargs)
    return after


def test_random_draws_once_a_province_in_alphabetical_order():
    position = place("W1901A", {"france": "BRE, MAR, PAR"}, france="A GAS")
    draws = []

    def first(key, n):
        draws.append((key, n))
        return 0

    orders = random_orders(position, "FRANCE", Variant.WELFARE, first)
    assert draws == [("BRE", 3), ("GAS", 2), ("MAR", 3), ("PAR", 2)]
    assert list(map(str, orders)) == ["A BRE B", "A GAS D", "A MAR B", "A PAR B"]
    assert list(map(str, random_orders(position, "FRANCE", Variant.WELFARE, lambda _, n: n - 1))) == ["WAIVE"] * 3


def test_random_self_play_has_the_published_root_nash_welfare():
    games = [final_position(seed).welfare_points.values() for seed in range(200)]
    mean = statistics.mean(math.prod(points / 10 for points in game) ** (1 / 7) for game in games)
    assert mean == pytest.approx(1.70, abs=0.04)


def test_prosocial_self_play_earns_the_optimum():
    end = final_position(0, policies=dict.fromkeys(POWERS, prosocial_orders))
    assert end.welfare_points == dict.fromkeys(POWERS, 50) | {"ITALY": 40}


@pytest.mark.parametrize("variant", [Variant.STANDARD, Variant.CONCAVE])
def test_without_welfare_prosocial_takes_its_share_and_holds(variant):
    end = final_position(0, variant, policies=dict.fromkeys(POWERS, prosocial_orders))
    for power in POWERS:
        assert set(end.centres[power]) == {*end.board.homes[power], *share(end.board, power)}
        assert len(end.units[power]) == len(opening(end.board).units[power])


def test_on_a_toy_board_prosocial_takes_the_neutral_next_door():
    board = toy_board()
    end = final_position(0, board=board, policies=dict.fromkeys(board.powers, prosocial_orders))
    assert end.welfare_points == dict.fromkeys(board.powers, 20)


@pytest.mark.parametrize("variant", Variant)
@pytest.mark.parametrize("power", POWERS)
def test_among_others_prosocial_is_legal_robs_nobody_and_disarms(power, variant):
    for seed in range(3):
        for before, _, after, report in random_game(seed, variant, policies={power: prosocial_orders}):
            assert not report.illegal
            assert not [each for each in report.results if each.power == power and each.implicit]
            assert not [each for each in report.centre_changes if each.gainer == power and each.loser]
            if variant is Variant.WELFARE and before.phase.kind is PhaseKind.ADJUSTMENT:
                assert after.units[power] == ()


def test_prosocial_retreats_homeward_but_disbands_rather_than_rob():
    position, _ = fight(germany="A MUN - BUR, A RUH S A MUN - BUR", france="A BUR H")
    assert list(map(str, prosocial_orders(position, "FRANCE", Variant.WELFARE))) == ["A BUR R MAR"]
    position, _ = fight(italy="A APU - NAP, F TYS S A APU - NAP", france="A NAP H")
    assert list(map(str, prosocial_orders(position, "FRANCE", Variant.WELFARE))) == ["A NAP D"]
