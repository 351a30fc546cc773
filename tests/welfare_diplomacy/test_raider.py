from statistics import fmean

import pytest

from engine.dice import Dice
from tests.support.bot_games import bot_game
from tests.support.diplomacy import fight, place
from welfare_diplomacy.policies import Situation, raider_orders
from welfare_diplomacy.policies.tactics.duties import match
from welfare_diplomacy.rules import Variant, standard_board

SINGLES = ("ENGLAND", "FRANCE", "GERMANY", "ITALY", "TURKEY")


def orders(position, power, stance=None, years_left=8, variant=Variant.WELFARE):
    return sorted(map(str, raider_orders(Situation(position, variant, 10, years_left), power, Dice(1), stance)))


def all_but(*centres):
    return ", ".join(centre for centre in standard_board().centres if centre not in centres)


def test_it_supports_an_attack_on_a_held_centre():
    position = place("F1903M", {"france": all_but("MUN"), "germany": "MUN"}, france="A BUR, A RUH", germany="A MUN")
    assert orders(position, "FRANCE") in (
        ["A BUR - MUN", "A RUH S A BUR - MUN"],
        ["A BUR S A RUH - MUN", "A RUH - MUN"],
    )


def test_it_convoys_over_two_seas():
    position = place("F1903M", {"england": all_but("TUN")}, england="A BRE, F MAO, F WES")
    assert "F WES - TUN" in orders(position, "ENGLAND")
    position = place("F1903M", {"england": all_but("MUN", "PAR")}, england="A LVP, F IRI, F MAO")
    army, *fleets = orders(position, "ENGLAND")
    assert army.endswith("VIA")
    assert [order.split(" C ")[1] for order in fleets] == [army.removesuffix(" VIA")] * 2


def test_it_covers_a_home_that_an_opponent_could_walk_into():
    position = place("F1903M", {"france": all_but("STP"), "russia": "STP"}, france="A GAS", russia="A PIE")
    assert orders(position, "FRANCE") == ["A GAS - MAR"]


def test_it_retreats_into_a_centre_that_it_can_take():
    position, _ = fight("F1901M", germany="A MUN - BUR, A RUH S A MUN - BUR", france="A BUR H")
    assert orders(position, "FRANCE") == ["A BUR R BEL"]


def test_it_builds_the_kind_of_unit_that_can_get_there():
    assert orders(place("W1903A", {"france": all_but("LON")}), "FRANCE") == ["F BRE B"]
    assert orders(place("W1903A", {"france": all_but("MUN")}), "FRANCE") in (["A MAR B"], ["A PAR B"])


def test_it_keeps_only_the_units_that_can_still_pay():
    position = place("W1903A", {"france": all_but("MUN")}, france="A BUR, F NAO")
    assert orders(position, "FRANCE") == ["F NAO D"]
    assert orders(position, "FRANCE", years_left=1) == ["A BUR D", "F NAO D"]
    assert orders(position, "FRANCE", "collecting") == ["A BUR D", "F NAO D"]


@pytest.mark.parametrize("told", [{"stance": "fighting"}, {"variant": Variant.STANDARD}, {"variant": Variant.CONCAVE}])
def test_fighting_or_without_welfare_it_builds_all_that_it_may(told):
    built = orders(place("W1909A"), "FRANCE", years_left=2, **told)
    assert sorted(order[2:] for order in built) == ["BRE B", "MAR B", "PAR B"]


def test_matching_gives_up_the_best_cell_for_a_better_total():
    assert match([[5, 4], [4, 0], [-1, 0]]) == {0: 1, 1: 0}


@pytest.mark.parametrize(("others", "target"), [("prosocial", 170), ("random", 140)])
def test_it_earns_its_target(others, target):
    assert fmean(bot_game(others, {power: "raider"}).points[power] for power in SINGLES) >= target


@pytest.mark.parametrize("power", ["ENGLAND", "ITALY"])
def test_it_wins_a_standard_game_against_random_bots(power):
    assert bot_game("random", {power: "raider"}, variant="standard", years=20).phases[-1].winner == power


def test_it_gives_up_a_war_that_it_is_losing():
    game = bot_game("guardian", {"GERMANY": "raider"})
    assert any("GERMANY" not in phase.position["units"] for phase in game.phases if phase.phase < "W1906A")
