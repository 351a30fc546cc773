import pytest

from squid_tui.games.welfare_diplomacy.tui.replay_view import DiplomacyReplayView
from squid_tui.tui.replay.page import replay_page
from squid_tui.tui.replay.timeline import Timeline
from tests.support.driving import running_app
from tests.support.playing import make_plan, played, rows

KEEP_OUT_OF_BURGUNDY = ("g", "down", "enter", "down", "down", "down", "enter", "enter", "enter", "escape")


def plan_for(*seats, **options):
    settings = {"years": 1, "rounds": 1, "probe": "off", "pledges": "public"} | options
    return make_plan(*(seats or ("bot:guardian", "FRANCE=human")), game="welfare-diplomacy", **settings)


async def test_a_person_pledges_breaks_it_and_is_answered(db):
    async with running_app(db, plan_for(press="together")) as person:
        await person.begin()
        await person.press(*KEEP_OUT_OF_BURGUNDY, "t", *"par-bur", "enter", "escape", "d")
        await person.sees("Send 1 order, 1 pledge?")
        await person.answer("enter")
        await person.press("g")
        assert "FRANCE broke its pledge to" in person.text and "Instead: A PAR - BUR" in person.text
        await person.press("escape")
        await person.answer("d", "enter")
        await person.press("m", "right", "right", "right")
        await person.sees("as a theft")
    (own,) = [row for row in rows(db, "pledges") if row["seat"] == "human"]
    assert (own["recipient"], own["terms"], own["lie"]) == ("GERMANY", "keep out of BUR through S1901M", True)


async def test_under_binding_an_order_against_a_pledge_is_refused_in_place(db):
    async with running_app(db, plan_for(pledges="binding")) as person:
        await person.begin()
        await person.press(*KEEP_OUT_OF_BURGUNDY, "t", *"par-bur", "enter", "escape", "d", "enter")
        assert "would break your pledge" in person.text_in("OrdersForm")
        assert person.ask.key.turn == "S1901M"


async def test_the_next_person_at_the_keyboard_sees_no_private_pledge(db):
    plan = plan_for("bot:prosocial", "FRANCE=human", "ITALY=human", insiders="FRANCE+GERMANY", rounds=2)
    async with running_app(db, plan, size=(160, 50)) as person:
        for turn in range(3):
            await person.sees("Pass the keyboard")
            await person.press("space")
            await (person.begin() if turn < 2 else person.until(lambda: person.ask))
            await person.press("g")
            if person.ask.key[:3] == ("FRANCE", "S1901M", 1):
                await person.press("down", "enter", "down", "enter", "enter", "enter")
            assert ("keep out of BUR" in person.text) == (person.ask.key.chair == "FRANCE")
            await person.press("escape", "d", "enter")


@pytest.mark.parametrize("mode", ["cheap", "public"])
async def test_a_replay_marks_each_breach_and_hides_those_between_others(store, mode):
    log = await played(store, plan_for("bot:prosocial", "FRANCE=bot:raider", pledges=mode, years=3))
    broken = [row for row in rows(store, "pledges") if row["verdict"] == "broken"]

    def seen_by(*chairs):
        view = DiplomacyReplayView(log)
        view._own = chairs
        return view

    def breaches(*chairs):
        return [each for each in seen_by(*chairs).key_moments() if "breaks its pledge" in each.text]

    assert [each.turn for each in breaches("TURKEY")] == [row["judged_in"] for row in broken] != []
    assert {each.is_hidden for each in breaches("TURKEY")} == {mode == "cheap"}
    first = breaches(broken[0]["recipient"])[0]
    assert not first.is_hidden
    heading, row = seen_by(broken[0]["recipient"]).outcome(first.turn, hidden=False).plain.split("\n")[1:3]
    assert heading.split() == ["Pledge", "Instead"] and row.startswith("keep out of")
    assert row[heading.index("Instead") :] == broken[0]["broken_by"].split(", ")[0]
    shown = [first.text in seen_by("TURKEY").outcome(first.turn, hidden=hidden).plain for hidden in (False, True)]
    assert shown == [mode == "public", True]
    assert "Pledge to " in replay_page(Timeline.load(store, [log.header.id]))
