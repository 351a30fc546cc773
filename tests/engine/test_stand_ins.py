"""Absences and stand-ins are facts of the log."""

from msgspec.structs import replace

from engine.asks import Answer
from engine.loop import play
from engine.stand_ins import misses_in_a_row
from tests.support.playing import rows, steady
from tests.support.tables import missing, played_at_table, table_plan

ROOM = {"players": 2, "rounds": 3, "framing": "baseline"}


def attempts(log, chair, **key):
    own = (each for each in log.attempts if each.key.chair == chair)
    return [each for each in own if all(getattr(each.key, name) == value for name, value in key.items())]


async def test_a_miss_is_the_persons_attempt_and_the_answer_is_the_bots(store):
    log = await played_at_table(store, table_plan(**ROOM), missing(steady(), chair="voter2", turn=2, kind="confidence"))
    asked = [
        row for row in rows(store, "asks") if (row["chair"], row["turn"], row["ask"]) == ("voter2", 2, "confidence")
    ]
    assert [(row["player"], row["outcome"], row["ri"], row["medium"]) for row in asked] == [
        ("human", "timed_out", None, None),
        ("bot:random", "read", None, None),
    ]
    assert [row["censored"] for row in rows(store, "turns") if row["chair"] == "voter2"] == [False, True, True]
    first, second = rows(store, "chairs")
    assert (second["score"], second["censored"], second["readable_rate"]) == (None, True, 1)
    assert log.ending.score == first["score"] == log.ending.scores["agent"]
    assert (first["chair_participant"], first["stand_in"]) == ("p-agent-1", "bot:random")


async def test_a_replay_needs_no_clock_and_no_seat(store):
    plan = table_plan(**ROOM, talk=1)
    log = await played_at_table(store, plan, missing(steady(), chair="voter2"))
    written = []

    async def commit(entries):
        written.extend(entries.attempts + entries.events)

    again = await play(plan.condition, replace(log, ending=None), {}, commit)
    assert (again.scores, written) == (log.ending.scores, [])
    assert (misses_in_a_row(log.attempts, "voter2"), misses_in_a_row(log.attempts, "agent")) == (12, 0)


async def test_the_stand_in_never_forfeits_and_speaks_for_nobody(store):
    plan = table_plan(players=2, talk=1, rounds=2, start=1000, p_death=0.9, death="phantom", stand_in="learner")
    log = await played_at_table(store, plan, missing(steady(), "withdrawn", chair="voter2"))
    assert [each.values for each in attempts(log, "voter2", kind="decision")] == [None, {"choice": "CONTINUE"}] * 2
    assert not any(each.values for each in attempts(log, "voter2", kind="talk"))
    assert [row["ending"] for row in rows(store, "chairs")] == ["completed", "withdrawn"]


async def test_missing_an_optional_ask_censors_nobody(store):
    await played_at_table(store, table_plan(**ROOM, talk=1), missing(steady(), kind="talk"))
    assert [row["censored"] for row in rows(store, "chairs")] == [False, False]


async def test_a_model_that_gives_no_readable_answer_does_not_end_the_table(store, server):
    server.first("?", "?", "?")
    plan = table_plan("human", "voter2=local/m", api_base=server.url, players=2, rounds=1)
    log = await played_at_table(store, plan, steady())
    assert log.status == "completed"
    assert [each.player for each in attempts(log, "voter2", kind="task")] == ["local/m"] * 3 + ["bot:random"]


async def test_in_diplomacy_it_orders_only_at_the_last_chance_and_only_if_the_person_gave_none(store):
    def policy(ask):
        if ask.key.kind == "orders" and (ask.key.turn, ask.key.round) == ("S1901M", 1):
            return Answer({"orders": [], "messages": None})
        return "timed_out"

    plan = table_plan("bot:random", "FRANCE=human", game="welfare-diplomacy", years=1, rounds=2, stand_in="prosocial")
    log = await played_at_table(store, plan, policy)
    given = [each for each in attempts(log, "FRANCE") if each.player_kind == "bot" and each.values]
    assert [each.key[1:3] for each in given] == [("F1901M", 2), ("W1901A", 2)]
    assert given[0].values["orders"] and given[0].values["messages"] is None
    assert log.ending.score is None
