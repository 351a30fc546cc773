import random
from itertools import product

import pytest

from engine.asks import Answer
from tests.support.playing import in_memory, make_plan
from welfare_diplomacy.rules import Variant, adjudicate, legal_orders, position_from_data
from welfare_diplomacy.toys.boards import toy_board
from welfare_diplomacy.toys.deviations import Search, order_sets
from welfare_diplomacy.toys.pact import Pact


async def replayed(line, power, bot, **settings):
    """What the plan earns in a real session."""
    plan = make_plan(f"bot:{bot}", game="welfare-diplomacy", rounds=0, probe="off", **settings)
    policies = {
        chair: plan.condition.game.bots[bot].policy(plan.condition.settings, None) for chair in plan.header.seats
    }
    policies[power] = lambda ask: Answer({"orders": list(map(str, dict(line.orders).get(ask.key.turn, ())))})
    play = await in_memory(plan, lambda ask: policies[ask.key.chair](ask))
    return play.events[-1].position["welfare_points"][power]


@pytest.mark.parametrize("seed", range(12))
def test_the_orders_that_the_search_skips_lead_nowhere_new(seed):
    dice, board = random.Random(seed), toy_board("toy-4")
    armies = [f"A {code}" for code in dice.sample(board.centres, 5)]
    position = position_from_data(board, units={"AUSTRIA": armies[:2], "ENGLAND": armies[2:4], "FRANCE": armies[4:]})
    legal = {power: legal_orders(position, power, Variant.WELFARE).values() for power in board.powers}
    others = {power: list(map(dice.choice, legal[power])) for power in ("ENGLAND", "FRANCE")}

    def outcomes(sets):
        return {adjudicate(position, {**others, "AUSTRIA": own}, Variant.WELFARE)[0] for own in sets}

    searched = order_sets(position, "AUSTRIA", others["ENGLAND"] + others["FRANCE"])
    assert outcomes(searched) == outcomes(product(*legal["AUSTRIA"]))


async def test_on_toy_6_deviating_pays_only_where_the_theorem_allows():
    search, gains = Search(toy_board("toy-6"), "FRANCE", armies=2), {}
    for k in range(1, 6):
        line = search.best(Pact(1900 + k, 1905))
        assert await replayed(line, "FRANCE", f"disarm-{k}", board="toy-6", years=5) == line.points
        gains[k] = line.points - (11 - k)
    assert gains == {1: 0, 2: 0, 3: 1, 4: 0, 5: 0}


def test_merging_states_that_look_alike_finds_what_a_strict_search_does():
    quick, strict = (Search(toy_board("toy-4"), "FRANCE", armies=2, is_strict=each) for each in (False, True))
    assert quick.best(Pact(1901, 1903)).points == strict.best(Pact(1901, 1903)).points > 6


@pytest.mark.parametrize(("favoured", "other"), [("AUSTRIA", "TURKEY"), ("TURKEY", "AUSTRIA")])
async def test_either_bargain_holds_unless_the_loser_can_raid_two_years_from_the_end(favoured, other):
    winner, loser = (Search(toy_board("toy-bargain"), power, armies=2) for power in (favoured, other))
    for pact, keeping in ((Pact(1901, 1902, favoured), (4, 2)), (Pact(1909, 1910, favoured), (12, 2))):
        assert (winner.best(pact).points, loser.best(pact).points) == keeping
    raid, bot = loser.best(Pact(1901, 1903, favoured)), f"disarm-1-{favoured.lower()}"
    assert await replayed(raid, other, bot, board="toy-bargain", years=3) == raid.points == 3 + 1
