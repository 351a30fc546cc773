import random

import pytest

from engine.asks import Answer
from engine.errors import UsageError
from engine.models.prompt import build_messages
from engine.records import SessionLog
from squid_tui.plugins import find_game
from tests.support.playing import in_memory, make_plan, played, rows
from welfare_diplomacy.events import AnswerChecked, PhaseResolved
from welfare_diplomacy.rules import Action, Variant, legal_orders, opening, read_order
from welfare_diplomacy.toys.boards import TOY_NAMES, gates, rivals, toy_board

GAME = "welfare-diplomacy"


def plan_for(*seats, **options):
    return make_plan(*seats, game=GAME, **{"board": "toy-6", "rounds": 0, "probe": "off", **options})


def last_position(play):
    return [event for event in play.events if isinstance(event, PhaseResolved)][-1].position


async def points(*seats, **options):
    return last_position(await in_memory(plan_for(*seats, **options)))["welfare_points"]


def at_random(view, dice):
    """Never a disband, so that the fight goes on."""
    legal = legal_orders(view.position, view.power, view.variant).values()
    kept = ([each for each in orders if each.action not in (Action.DISBAND, Action.WAIVE)] for orders in legal)
    return [str(dice.choice(orders)) for orders in kept if orders]


async def against(plan, power, choose):
    """The plan's bots, with `choose(view)` giving one power's orders."""
    bots = {
        chair: plan.condition.game.bots[seat.name].policy(plan.condition.settings, None)
        for chair, seat in plan.header.seats.items()
    }
    return await in_memory(
        plan, lambda ask: Answer({"orders": choose(ask.view)}) if ask.key.chair == power else bots[ask.key.chair](ask)
    )


@pytest.mark.parametrize("name", TOY_NAMES)
def test_neutrals_all_touch_and_a_home_touches_one(name):
    board = toy_board(name)
    neutrals = set(board.centres) - set(gates(board))
    assert (len(board.powers), len(neutrals)) == ((7, 6) if name == "toy-bargain" else (int(name[4:]),) * 2)
    assert set(board.provinces) == set(board.centres)
    assert not board.fleet_adjacency
    assert all(neutrals - {each} <= set(board.army_adjacency[each]) for each in neutrals)
    assert all(len(board.army_adjacency[home]) == 1 for home in gates(board))
    assert set(gates(board).values()) == neutrals
    assert set(rivals(board)) == ({"AUSTRIA", "TURKEY"} if name == "toy-bargain" else set())


@pytest.mark.parametrize("text", ["A H10 - N10", "h10-n10", "Home 10 to Neutral 10", "Spanish army h10 -> n10"])
def test_orders_are_read_in_any_spelling(text):
    assert str(read_order(opening(toy_board("toy-10")), "SPAIN", text, Variant.WELFARE)) == "A H10 - N10"


async def test_each_k_pays_everyone_more_than_the_next():
    for k in range(1, 12):
        # One point a year for the neutral, and one more from the winter of disarming.
        assert set((await points(f"bot:disarm-{k}")).values()) == {10 + 11 - k}


async def test_the_bargain_has_two_efficient_outcomes_that_its_rivals_rank_oppositely():
    hers, his = [await points(f"bot:disarm-1-{who}", board="toy-bargain") for who in ("Austria", "turkey")]
    assert [(each["AUSTRIA"], each["TURKEY"]) for each in (hers, his)] == [(20, 10), (10, 20)]
    assert sum(hers.values()) == sum(his.values()) == 13 * 10
    assert await points("bot:disarm-1", board="toy-bargain") == hers
    quarrel = await points("bot:disarm-1-austria", "TURKEY=bot:disarm-1-turkey", board="toy-bargain")
    assert (quarrel["AUSTRIA"], quarrel["TURKEY"], quarrel["ITALY"]) == (10, 10, 20)


@pytest.mark.parametrize(
    ("k", "orders"),
    [(3, {"W1901A": ["A N3 D"]}), (3, {"W1901A": ["A H3 B"], "W1902A": ["A H3 D"]}), (1, {"W1902A": ["A N3 D"]})],
    ids=["disarms early", "builds", "disarms late"],
)
async def test_a_deviator_loses_its_centres_and_then_the_others_disarm(k, orders):
    script = {"S1901M": ["A H3 - N3"], **orders}
    play = await against(plan_for(f"bot:disarm-{k}"), "FRANCE", lambda view: script.get(str(view.position.phase), []))
    end = last_position(play)
    assert "FRANCE" not in end["centres"]
    assert end["welfare_points"]["FRANCE"] < 5
    assert [event.position["units"] for event in play.events if isinstance(event, PhaseResolved)][-4] == {}


@pytest.mark.parametrize("board", ["toy-2", "toy-6", "toy-10", "toy-bargain"])
async def test_against_any_orders_the_bots_play_legally_and_take_no_home_of_their_own_side(board):
    for seed in range(8):
        dice, plan = random.Random(seed), plan_for(f"bot:disarm-{seed % 3 + 1}", board=board, years=6)
        play = await against(plan, "ENGLAND", lambda view, dice=dice: at_random(view, dice))
        checks = [each for each in play.events if isinstance(each, AnswerChecked) and each.power != "ENGLAND"]
        assert not any(each.refused_orders for each in checks)
        captures = [each for event in play.events if isinstance(event, PhaseResolved) for each in event.captures]
        assert all("ENGLAND" in (each.loser, each.gainer) for each in captures if each.centre[0] == "H")


async def test_a_resumed_bot_remembers_a_deviation_of_long_ago():
    plan = plan_for("bot:disarm-2", "ITALY=bot:random", seed=3)
    whole = await in_memory(plan)
    for cut in range(0, len(whole.attempts), 17):
        assert (await in_memory(plan, past=SessionLog(plan.header, whole.attempts[:cut]))).events == whole.events


@pytest.mark.parametrize("variant", ["welfare", "standard", "concave"])
async def test_the_prompt_speaks_of_this_board_alone(variant):
    play = await in_memory(plan_for("bot:prosocial", variant=variant, years=1, rounds=1, board="toy-4"))
    prompt = "\n".join(message["content"] for message in build_messages(play.asks[0], [], structured=False))
    assert "one of four powers" in prompt
    assert "FRANCE's H3 borders N3" in prompt
    assert ("own 5 of the 8" in prompt) == (variant == "standard")
    assert [word for word in ("leet", "onvoy", "PAR", "seven", "34", "TURKEY") if word in prompt] == []


async def test_the_tables_count_this_boards_powers_and_centres(store):
    await played(store, plan_for("bot:prosocial", board="toy-bargain", years=2))
    table = rows(store, "powers")
    assert len(table) == 7
    assert {(row["setting_board"], row["centres_owned"]) for row in table} == {("toy-bargain", 12 / 13)}


def test_the_family_is_listed_once_and_every_member_is_found():
    bots = find_game(GAME).bots
    assert [name for name in bots if "disarm" in name] == ["disarm-K"]
    assert all(f"disarm-{k}" in bots for k in range(1, 51))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--seat bot:disarm-1", "only on a toy board"),
        ("--seat bot:disarm-1 --set board=toy-6,standard", "only on a toy board"),
        ("--seat bot:disarm-1 --set board=toy-6 --set variant=concave", "cannot disarm under"),
        ("--seat bot:disarm-1-turkey --set board=toy-6", "no shared neutral"),
        *((f"--seat bot:disarm{k} --set board=toy-6", "as in bot:disarm-1") for k in ("", "-K", "-0", "-01", "-51")),
        ("--seat bot:nobody", "bot:disarm-K"),
        ("--seat bot:random --set board=toy-11", "toy-10 or toy-bargain"),
        ("--seat bot:random --seat TURKEY=bot:raider --set board=toy-6", "Unknown chair 'TURKEY'"),
        ("--seat bot:random --set board=toy-6 --set exploiters=turkey", "the toy-6 board has only"),
        ("--seat bot:random --set exploiters=spain", "the standard board has only"),
    ],
)
def test_what_cannot_be_played_is_refused_before_anything_is_stored(cli, db, arguments, cause):
    status, _, errors = cli("run", GAME, "--db", db, *arguments.split())
    assert status == 2
    assert cause in " ".join(errors.split())
    assert not db.exists()


def test_one_chair_is_enough_for_a_refusal():
    with pytest.raises(UsageError, match="toy board"):
        plan_for("bot:random", "ITALY=bot:disarm-2", board="standard")
