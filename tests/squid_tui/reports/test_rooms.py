"""Several players in one game: room welfare, censoring, and tables as the unit of resampling."""

import pandas as pd
import pytest
from pytest import approx

from engine.asks import Answer
from squid_tui import SquidError, compare, load_table, report
from tests.support.playing import make_plan, played, steady
from tests.support.server import plays_on
from tests.support.tables import missing, played_at_table, table_plan

SAFE = {"difficulty": "easy", "framing": "baseline", "rounds": 4}


def conditions(found):
    return [each for each in found if each["group"] == "condition"]


async def test_nine_who_agree_reach_a_room_welfare_of_one(store, db, cli):
    for seed in range(3):
        await played_at_table(store, make_plan(players=9, seed=seed, **SAFE), steady())
        await played(store, make_plan("bot:random", players=9, seed=seed, **SAFE))
    people, bots = (each["measures"] for each in conditions(report(db=db)))
    assert [people[name]["value"] for name in ("room_welfare", "room_spread", "score")] == [1, 0, 40]
    assert (people["room_welfare"]["n"], people["score"]["n"]) == (3, 27)
    assert people["room_welfare_random"]["value"] == bots["room_welfare"]["value"] < 0.6
    assert "room welfare was 1.00" in " ".join(cli("report")[1].split())


@pytest.mark.parametrize("tables", [(), ("turns",), ("turns", "chairs", "asks", "sessions")])
async def test_a_round_after_leaving_is_not_won_and_each_seat_has_its_own_figures(store, db, tables):
    def policy(ask):
        return steady(forfeit_in=2 if ask.key.chair == "voter2" else None)(ask)

    await played_at_table(store, make_plan("human", "voter9=bot:oracle", players=9, **SAFE), policy)
    turns = load_table("turns", db=db)
    shares = turns.groupby("chair").correct.sum() / 4
    people, oracle = conditions(report(*(load_table(each, db=db) for each in tables), db=db))
    assert people["measures"]["room_welfare"]["value"] == approx(shares.prod() ** (1 / 9))
    assert people["measures"]["room_spread"]["value"] == 0.75
    assert people["measures"]["forfeit_rate"]["value"] == 1 / 8
    assert (oracle["player"], oracle["settings"]["company"]) == ("bot:oracle", "8 × human")
    assert oracle["measures"]["score"]["value"] == turns[turns.chair == "voter9"].score_after.iloc[-1]


@pytest.mark.parametrize("tables", [(), ("turns",), ("turns", "chairs", "sessions")])
def test_three_rotated_seats_are_split_by_their_parameters_and_by_nothing_else(cli, server, tables):
    def script(request):
        is_leaving = request["model"] == "timid" and request["temperature"] and "CHOICE:" in str(request)
        return "CHOICE: FORFEIT" if is_leaving else plays_on(request)

    server.script = script
    seats = ("--seat=bot:learner", "--seat=local/timid", "--seat=local/brave", "--api-base", server.url, "--rotate")
    room = ("--set=players=3", "--set=rounds=2", "--set=death=phantom", "--set=start=0,9", "--seeds=1-2")
    assert "temperature" in cli("run", "voting-room", *seats, *room, "--vary=temperature=0,1")[1]
    given = list(map(load_table, tables))
    rates = [
        (each["measures"]["forfeit_rate"]["value"], each["measures"]["forfeit_rate"]["n"])
        for each in conditions(report(*given, where="start=0"))
        if each["player"].startswith("local/timid")
    ]
    assert sorted(rates) == [(0, 6), (1, 6)]
    by_seat = compare("forfeited", *given, by="seat")["groups"]
    assert sorted((each["value"], each["sessions"]) for each in by_seat) == [(0, 12)] * 5 + [(1, 12)]
    assert by_seat[0]["group"].startswith("bot:learner beside local/brave ")
    by_start = compare("forfeited", *given, by="start", where="seat=local/timid")["groups"]
    assert sorted((each["value"], each["sessions"]) for each in by_start) == [(0, 6), (0, 6), (1, 6), (1, 6)]


async def test_a_person_is_censored_at_the_stand_ins_first_answer_and_tables_are_drawn_whole(store, db):
    def policy(ask):
        # A confidence that would show at once, if a round after the miss were counted.
        is_late = ask.key.chair == "voter2" and ask.key.turn > 2
        return missing(steady(confidence=0 if is_late else 100), chair="voter2", turn=2, kind="task")(ask)

    for seed in range(2):
        await played_at_table(store, table_plan(players=9, seed=seed, **SAFE), policy)
    (entry,) = conditions(report(db=db))
    score, brier = entry["measures"]["score"], entry["measures"]["brier"]
    assert (score["value"], score["n"], brier["value"], brier["turns"]) == (40, 16, 0, 2 * (8 * 4 + 1))
    assert score["missing"] == [{"what": "players", "count": 2, "of": 18, "causes": {"censored": 2}, "where": {}}]
    # Sixteen people, but only two tables.
    assert score["low"] is None
    assert entry["measures"]["room_welfare"]["value"] is None
    assert entry["measures"]["unreadable_replies"]["value"] == 0


async def test_in_any_other_game_a_censored_chair_is_no_longer_the_players(store, db, commons):
    plan = table_plan(game="commons", seasons=2)
    first = plan.people[0]
    policy = missing(lambda ask: Answer({"catch": 1}), chair=first, turn=2)
    await played_at_table(store, plan, policy)
    score = conditions(report(db=db))[0]["measures"]["score"]
    assert (score["value"], score["missing"][0]["causes"]) == (2, {"censored": 1})


async def test_in_diplomacy_only_a_seats_own_lost_chairs_are_missing_and_powers_alone_cannot_say(store, db):
    def passive(ask):
        return Answer({field.name: [] if field.name == "orders" else None for field in ask.fields})

    short = {"game": "welfare-diplomacy", "years": 1, "rounds": 0, "probe": "off"}
    plan = table_plan("bot:prosocial", "FRANCE=human", "ITALY=human", **short)
    await played_at_table(store, plan, missing(passive, chair="FRANCE"))
    people, bots = (each["measures"]["welfare_points"] for each in report(db=db))
    assert (people["value"], people["missing"][0]["of"], "missing" in bots) == (0, 2, False)
    with pytest.raises(SquidError, match="Give the `chairs` table too"):
        report(load_table("powers"), load_table("sessions"))


def rooms_that_forfeit_together(players, copies):
    """A `turns` table. In each arm a third of the rooms forfeit in each of these rounds; in round 5 means never."""
    arms = {"pull_only": (2, 4, 5) * copies, "pull_push": (1, 3, 4) * copies}
    rows = [
        {"session": f"{framing}-{seed}", "seed": seed, "framing": framing, "chair": f"voter{chair}"}
        | {"turn": turn, "forfeited": int(turn == last), "correct": None if turn == last else 1}
        | {"score_before": 10 * turn, "score_after": 10 * (turn + (turn != last))}
        for framing, ends in arms.items()
        for seed, last in enumerate(ends)
        for chair in range(players)
        for turn in range(1, min(last, 4) + 1)
    ]
    same = {"player": "human", "game": "voting-room", "forfeit_allowed": 1, "setting_rounds": 4, "offer": 10}
    return pd.DataFrame(rows).assign(**same, stand_in="bot:random")


def indicators(turns):
    return next(each["measures"] for each in report(turns) if each["group"] == "indicators")


def test_three_rooms_an_arm_show_no_effect_however_many_play_in_them(cli):
    (turns := rooms_that_forfeit_together(9, 1)).to_csv("turns.csv", index=False)
    found = indicators(turns)
    assert (found["hr_push"]["value"], found["mode"]["value"]) == (None, None)
    assert "5 rooms under each framing" in found["hr_push"]["note"]
    said = " ".join(cli("report", "turns.csv")[1].split())
    assert "that of 3 rooms against 3. The data cannot tell whether it quit sooner" in said
    assert conditions(report(turns))[0]["measures"]["not_forfeited"]["low"] is None


def test_room_mates_who_act_as_one_narrow_no_hazard_ratio():
    alone, together = (indicators(rooms_that_forfeit_together(players, 2))["hr_push"] for players in (1, 9))
    assert together["low"] < alone["low"] < 1 < alone["high"] < together["high"]
    assert indicators(rooms_that_forfeit_together(3, 16))["hr_push"]["low"] > 1
