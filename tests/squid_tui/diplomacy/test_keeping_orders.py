from engine.asks import Answer
from tests.support.driving import running_app
from tests.support.playing import in_memory, make_plan, rows


async def test_orders_stand_for_the_phase_until_a_message_comes_and_have_no_effort(db):
    settings = {"years": 1, "rounds": 3, "probe": "off", "press": "together"}
    async with running_app(
        db, make_plan("bot:prosocial", "FRANCE=human", game="welfare-diplomacy", **settings)
    ) as person:
        await person.begin()
        assert all(words in person.text for words in ("■ army", "○ free centre", "Aus Eng", "[orders]"))
        await person.press("t", *"mar-spa", "enter", "escape")
        await person.answer("k", "enter")
        # The bots all write in the game's first round.
        assert person.ask.key[1:3] == ("S1901M", 2)
        await person.press("m")
        assert "Spring 1901, round 1" in person.text_in("Messages") and "S1901M" not in person.text
        await person.press("right", "enter", *"hi", "enter", "escape")
        await person.answer("k", "enter")
        await person.click_on("Keep")
        await person.answer("enter")
        await person.answer("d", "enter")
        assert person.ask.key[1:3] == ("W1901A", 2)
    own = [row for row in rows(db, "asks") if row["player"] == "human" and row["ask"] == "orders"]
    assert [row["kept"] for row in own] == [False, False, True, False, True, True, False]
    assert (own[2]["answer"]["orders"], own[2]["answer"]["messages"]) == (["A MAR - SPA"], None)
    for row in own:
        assert {row[name] is None for name in ("ri", "seconds", "text_tokens")} == {row["kept"]}


async def test_a_refusal_or_a_new_phase_is_news():
    def policy(ask):
        return Answer({"orders": ["A PAR - MOS"] if ask.key.chair == "FRANCE" else [], "messages": None})

    plan = make_plan("bot:random", game="welfare-diplomacy", years=1, rounds=2, probe="off")
    asks = (await in_memory(plan, policy)).asks
    (first, second, fall, *_), france = ([ask for ask in asks if ask.key.chair == each] for each in ("ITALY", "FRANCE"))
    kept = plan.condition.game.kept_answer
    assert kept(first, second) == {"orders": [], "messages": None}
    assert kept(first, fall) is kept(*france[:2]) is None
