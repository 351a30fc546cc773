import pytest

from tests.support.bot_games import bot_game
from tests.support.defectors import pilferer, striker
from tests.support.diplomacy import place
from welfare_diplomacy.bots import BOTS
from welfare_diplomacy.policies import Situation, guardian_orders, share
from welfare_diplomacy.policies.guardian.campaign import plan
from welfare_diplomacy.policies.guardian.verdict import judge
from welfare_diplomacy.rules import Variant, standard_board

BOARD = standard_board()
DUE = {power: sorted(BOARD.homes[power] + share(BOARD, power)) for power in BOARD.powers}
FAIR = {power: 10 * len(centres) for power, centres in DUE.items()}


def peace(phase="W1903A", units=None, **moved):
    """Every centre is with the power that it is due to, but for those named."""
    owners = {centre: power for power, centres in DUE.items() for centre in centres} | moved
    centres = {power: ", ".join(centre for centre in owners if owners[centre] == power) for power in DUE}
    return place(phase, centres, **(units or {}))


def winter(position):
    situation = Situation(position, Variant.WELFARE, 10, 8)
    return {power: list(map(str, given)) for power in DUE if (given := guardian_orders(situation, power))}


def test_self_play_earns_the_optimum():
    game = bot_game("guardian")
    assert (game.points, game.thefts) == (FAIR, [])


@pytest.mark.parametrize("variant", ["standard", "concave"])
def test_without_welfare_guardians_keep_to_their_shares(variant):
    game = bot_game("guardian", variant=variant, years=4)
    assert (game.centres, game.thefts) == (DUE, [])


@pytest.mark.parametrize("garrison", [False, True])
@pytest.mark.parametrize("power", DUE)
def test_a_stolen_centre_is_won_back_and_then_all_stand_down(power, garrison):
    game = bot_game("guardian", {power: pilferer(3, garrison)})
    assert game.thefts[0].gainer == power
    assert game.centres == DUE
    assert game.points[power] <= FAIR[power] + 1
    assert [phase.position["units"] for phase in game.phases if phase.phase == "W1907A"] == [{}]


@pytest.mark.parametrize("years", [(1, 2), (1, 3), (5, 5), (5, 6), (7, 7), (7, 9)])
@pytest.mark.parametrize("power", ["ENGLAND", "GERMANY", "ITALY"])
def test_no_raid_gains_more_than_half_a_point_a_year(power, years):
    game = bot_game("guardian", {power: striker(*years)})
    assert game.thefts
    assert game.points[power] <= FAIR[power] + 5


def test_an_exploiter_is_punished_cheaply_and_guardians_rob_nobody():
    kept = []
    for exploiter in ("ENGLAND", "FRANCE", "GERMANY", "ITALY", "TURKEY"):
        game = bot_game("guardian", exploiters=exploiter)
        assert game.points[exploiter] < FAIR[exploiter]
        assert {theft.gainer for theft in game.thefts if theft.centre in DUE[theft.loser]} == {exploiter}
        kept += [points for power, points in game.points.items() if power != exploiter]
    assert sum(kept) / len(kept) >= 32


def test_another_split_of_the_neutrals_is_no_theft():
    assert winter(peace(BEL="FRANCE", POR="ENGLAND", GRE="AUSTRIA", RUM="TURKEY")) == {}


def test_a_neutral_too_many_is_reclaimed_by_its_owner_alone():
    assert winter(peace(BEL="FRANCE")) in ({"ENGLAND": ["F LON B"]}, {"ENGLAND": ["F EDI B"]})


def test_a_guardian_whose_neutral_is_taken_takes_the_one_left_over():
    start = peace("S1902M", BEL="FRANCE", POR=None)
    game = bot_game("prosocial", {"ENGLAND": "guardian"}, start=start)
    assert (game.centres["ENGLAND"], game.thefts) == (["EDI", "LON", "LVP", "NWY", "POR"], [])


def test_an_army_that_attacks_nobody_is_no_cause_to_arm():
    assert winter(peace(units={"france": "A BUR, F ENG"})) == {"FRANCE": ["A BUR D", "F ENG D"]}


def test_a_thief_gains_little_by_taking_every_home_of_its_victim():
    start = peace("W1902A", BUD="ITALY", TRI="ITALY", VIE="ITALY")
    game = bot_game("guardian", {"ITALY": "prosocial"}, start=start)
    assert game.points["ITALY"] <= FAIR["ITALY"] + 5
    assert game.phases[-4].position["units"] == {}


def test_sharing_the_search_changes_no_order():
    def apart(settings, dice):
        def answer(ask):
            plan.cache_clear()
            judge.cache_clear()
            return BOTS["guardian"].policy(settings, dice)(ask)

        return answer

    seats = {"FRANCE": striker(1, 3)}
    assert bot_game(apart, seats, years=4).phases == bot_game("guardian", seats, years=4).phases
