"""What the raider and the guardian must both do."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from engine.dice import Dice
from tests.support.bot_games import bot_game
from tests.support.diplomacy import random_game, toy_board
from tests.support.playing import in_memory, make_plan
from welfare_diplomacy.bots import BOTS
from welfare_diplomacy.events import GLOBAL, MessageSent
from welfare_diplomacy.policies import Situation, guardian_orders, raider_orders
from welfare_diplomacy.rules import Variant, adjudicate

MIXED = {"AUSTRIA": "raider", "ENGLAND": "raider", "ITALY": "random", "TURKEY": "prosocial"}


@pytest.mark.parametrize("board", [None, toy_board()], ids=["standard", "toy"])
@pytest.mark.parametrize("variant", Variant)
def test_every_order_counts_in_positions_that_random_play_reaches(variant, board):
    for number, (position, *_) in enumerate(random_game(5, variant, board)):
        situation, powers = Situation(position, variant, 10, 1911 - position.phase.year), position.board.powers
        power, other = powers[number % len(powers)], powers[number % len(powers) - 1]
        orders = {power: raider_orders(situation, power, Dice(1)), other: guardian_orders(situation, other)}
        _, report = adjudicate(position, orders, variant)
        assert not report.illegal + report.unused
        assert not [each for each in report.results if each.power in orders and each.implicit]
        assert not [each for each in report.results if each.power == power and each.result == "void"]


@pytest.mark.parametrize(
    "settings",
    [
        {"years": 1},
        {"years": 4, "variant": "standard"},
        {"years": 4, "variant": "concave"},
        {"years": 4, "ablate": "only_1_phase_order_history"},
        {"board": "toy-bargain"},
        {"board": "toy-10", "years": 20},
    ],
    ids=str,
)
def test_they_play_legally_at_a_mixed_table(settings):
    game = bot_game("guardian", MIXED, **settings)
    assert not [refusal for refusal in game.refused if "first order decided" not in refusal.reason]
    assert all(game.orders(power) for power in ("AUSTRIA", "GERMANY"))


def test_a_bot_made_afresh_for_each_ask_gives_the_same_orders():
    def afresh(name):
        return lambda settings, dice: lambda ask: BOTS[name].policy(settings, dice)(ask)

    forgetful = bot_game(afresh("guardian"), {"FRANCE": afresh("raider")}, years=4)
    assert forgetful.phases == bot_game("guardian", {"FRANCE": "raider"}, years=4).phases


def test_a_seed_gives_one_game_whatever_the_hash_seed():
    code = f"from tests.support.bot_games import bot_game; print(bot_game('guardian', {MIXED}, years=5).phases)"
    games = {
        subprocess.check_output(
            [sys.executable, "-c", code], cwd=Path(__file__).parents[2], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    }
    assert len(games) == 1


def test_the_seed_varies_the_raiders_play():
    assert len({str(bot_game("prosocial", {"GERMANY": "raider"}, seed, years=3).phases) for seed in range(4)}) > 1


async def test_each_announces_itself_once():
    plan = make_plan("bot:guardian", "FRANCE=bot:raider", game="welfare-diplomacy", years=2)
    said = [event for event in (await in_memory(plan)).events if isinstance(event, MessageSent)]
    assert [(message.phase, message.recipient) for message in said] == [("S1901M", GLOBAL)] * 7
    texts = {message.sender: message.text for message in said}
    assert "every centre that I can" in texts["FRANCE"]
    assert "I will take BEL and NWY, and disarm." in texts["ENGLAND"]
