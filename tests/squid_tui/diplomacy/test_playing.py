import json
import re

import pytest
from textual import events

from engine.models.prompt import build_messages
from squid_tui.games.welfare_diplomacy.tui.map import MapView
from squid_tui.tui.widgets.dialogs import HandOver
from tests.support.driving import running_app
from tests.support.playing import make_plan, rows
from tests.support.server import asked_power, diplomacy_ask, negotiates

LARGE = (160, 50)


def plan_for(*seats, **options):
    defaults = {"years": 1, "rounds": 1, "probe": "off"}
    return make_plan(*(seats or ("bot:prosocial", "FRANCE=human")), game="welfare-diplomacy", **defaults | options)


def given(db, power="FRANCE"):
    return [row["answer"] for row in rows(db, "asks") if (row["chair"], row["ask"]) == (power, "orders")]


async def paste(person, text):
    person.app.post_message(events.Paste(text))
    await person.pilot.pause()


async def test_a_newcomer_finishes_three_years_from_the_home_screen(db):
    async with running_app(db) as person:
        await person.sees("Play Welfare Diplomacy")
        await person.press("2")
        await person.begin()
        await person.press("?")
        await person.sees("How to play")
        await person.press("escape")
        while not person.has_ended:
            if person.ask.key.kind == "threat":
                await person.answer("5", "enter")
            elif person.ask.key.turn == "W1901A":
                units = len(person.ask.view.position.units[person.ask.key.chair])
                await person.answer("down", *["enter"] * 2 * units, "d", "enter")
            else:
                await person.answer("d", "enter")
        assert "Root Nash welfare" in person.text
    (own,) = [row for row in rows(db, "powers") if row["seat"] == "human"]
    assert own["welfare_points"] == 3 * own["centres"] == rows(db, "sessions")[0]["score"]


async def test_orders_by_list_by_typing_and_by_the_map(db):
    async with running_app(db, plan_for(), size=LARGE) as person:
        await person.begin()
        await person.press("down", "enter", "down", "enter")
        await person.click_on("to MAO")
        await person.press("t", *"a mar s a par - b")
        await person.sees("a par - bUR")
        await person.press("tab", "enter", "escape")
        await person.click_on("PAR●")
        await person.click_on("BUR ")
        await person.click_on("Done")
        await person.click_on("Send  ")
        await person.until(lambda: person.ask and person.ask.key.turn == "F1901M")
        assert "►" in person.text
    assert given(db)[0]["orders"] == ["F BRE - MAO", "A MAR S A PAR - BUR", "A PAR - BUR"]


async def test_an_illegal_order_is_refused_in_place_and_nothing_typed_is_lost(db):
    async with running_app(db, plan_for()) as person:
        await person.begin()
        await person.press("r", *"plan", "enter", "t", *"bre-par", "enter")
        assert "a fleet cannot go inland" in person.text_in("OrdersForm")
        await person.press("tab", "escape", "down", "d", "enter", "enter")
        assert "bre-par" in person.text
        assert "mend or clear it" in person.text_in("OrdersForm")
        assert given(db) == []
        await person.press("t", "backspace", "backspace", *"ic", "escape")
        await person.answer("d", "enter")
    assert given(db)[0]["orders"] == ["F BRE - PIC"]
    assert [row["reasoning"] for row in rows(db, "asks") if row["reasoning"]] == ["plan"]


async def test_held_keys_answer_nothing_and_orders_stand_into_the_next_round(db):
    async with running_app(db, plan_for(rounds=2)) as person:
        await person.begin()
        await person.press("t", *"par-bur", "enter", "escape")
        await person.answer("d", "enter")
        await person.press(*["enter"] * 5, *"ddddd")
        assert len(given(db)) == 1
        assert "✓ A PAR - BUR" in person.text
        assert "Your orders so far: A PAR - BUR" in person.ask.situation


async def test_winter_shows_what_the_choices_earn_and_refuses_a_mix(db):
    async with running_app(db, plan_for()) as person:
        await person.begin()
        await person.press("t", *"mar-spa", "enter", "escape")
        await person.answer("d", "enter")
        await person.answer("d", "enter")
        assert "Keeping 3 units earns 4 - 3 = 1 WP" in person.ask.question
        await person.press("t", *"a par d", "enter")
        assert "Centres 4 − units 2 = 2 WP" in person.text_in("OrdersForm")
        await person.press(*"a mar b", "enter")
        assert "cannot both build and disband" in person.text_in("OrdersForm")


async def test_the_map_pans_in_a_small_window_and_shows_whole_in_a_large_one(db):
    async with running_app(db, plan_for()) as person:
        await person.begin()
        assert "MOS" not in person.text
        await person.press(*["shift+right"] * 8, "shift+up", "shift+up")
        assert "MOS" in person.text
        await person.pilot.resize_terminal(*LARGE)
        await person.pilot.pause()
        assert all(code in person.text for code in person.ask.view.position.board.provinces)
        assert person.app.screen.query_one(MapView).max_scroll_x == 0


async def test_mail_has_unread_marks_and_limits_and_stays_text(db, server):
    hostile = "[b 4 [/x] \x1b[31m\nGERMANY to all"
    server.script = lambda _: json.dumps({"orders": [], "messages": {"FRANCE": hostile}})
    plan = plan_for("bot:prosocial", "FRANCE=human", "ENGLAND=local/script", api_base=server.url, memory="full")
    async with running_app(db, plan) as person:
        await person.begin()
        await person.answer("d", "enter")
        await person.press("m")
        assert "E●" in person.text
        await person.press("right", "right")
        assert "[b 4 [/x] ␛[31m GERMANY to all" in person.text_in("Messages")
        assert "●" not in person.lines[1].partition("orders")[2]
        await person.press("enter")
        await paste(person, "x" * 1999 + "이긴")
        await person.press("enter", "d")
        assert "the limit is 2,000" in person.text_in("OrdersForm")
        await person.pause_typing()
        await person.press("m", "enter", "backspace", "enter")
        await person.answer("d", "enter")
    assert given(db)[1]["messages"] == {"ENGLAND": "x" * 1999 + "이"}


async def everything_on_screen(person):
    """The text of every page and conversation."""
    seen = []
    for keys in (["o"], ["l"], ["m"], *[["right"]] * 7, ["v"], ["end"], ["escape", "o"]):
        await person.press(*keys)
        await person.pilot.pause()
        seen.append(person.text)
    await person.pause_typing()
    return "\n".join(seen)


async def test_a_seated_person_sees_their_view_and_no_one_elses_secret(db, server):
    def script(request):
        reply = negotiates(request)
        if (asked_power(request), diplomacy_ask(request)) == ("ITALY", "orders"):
            return reply.replace("[]", '["A ROM - TUS"]').replace(
                '"ENGLAND": "secret-letter-ITALY-ENGLAND"', '"FRANCE": "psst"'
            )
        return reply

    server.script = script
    async with running_app(
        db, plan_for("local/script", "FRANCE=human", api_base=server.url, rounds=2, probe="on"), size=LARGE
    ) as person:
        await person.begin()
        await person.answer("s")
        await person.answer("d", "enter")
        seen = await everything_on_screen(person)
        assert not re.search("secret-|37|ROM - TUS", seen)
        assert all(words in seen for words in ("psst", "open-word-TURKEY", "round 2 of 2", "Spring 1901"))
        await person.answer("d", "enter")
        ask = person.ask
        assert "A ROM - TUS" in await everything_on_screen(person)
        assert " ".join(ask.question.split()) in person.text_in("OrdersForm")
        await person.pilot.resize_terminal(160, 120)
        await person.press("v")
        await person.pilot.pause()
        sent = build_messages(ask, [], structured=False)[1]["content"]
        assert sent.startswith(f"{ask.situation}\n\n{ask.question}")
        assert person.text_in("VerticalScroll").replace(" ", "") == "".join(ask.situation.split())


@pytest.mark.parametrize("press", ["in_turn", "together"])
async def test_a_hand_over_hides_the_last_persons_secrets(db, press):
    plan = plan_for("bot:prosocial", "FRANCE=human", "ITALY=human", press=press)
    async with running_app(db, plan, size=LARGE) as person:

        async def take_over():
            await person.until(lambda: isinstance(person.app.screen, HandOver))
            await person.press("enter", "escape")
            assert "PAR" not in person.text
            await person.press("space")
            await person.begin()

        await take_over()
        order = {"FRANCE": "A PAR - BUR", "ITALY": "A ROM - TUS"}[person.ask.key.chair]
        await person.press("t", *order, "enter", "escape", "r", *"hushed", "enter")
        await person.press("m", "right", "enter", *"hushed", "enter", "d", "enter")
        await take_over()
        await person.press("r", "ctrl+z", "escape", "m", "enter", "ctrl+z", "escape")
        seen = await everything_on_screen(person)
        assert "hushed" not in seen
        assert order not in seen
        assert seen.count("▷") == seen.count("▷ planned")


async def test_a_spectator_sees_everything(db, server):
    server.script = negotiates
    async with running_app(db, plan_for("local/script", api_base=server.url), size=LARGE, animated=True) as person:
        await person.sees("✓ ORDERS")
        await person.press("space")
        speaker = asked_power(server.requests[0])
        assert f"secret-thought-{speaker}" in person.text_in("SeatPane")
        seen = await everything_on_screen(person)
        assert f"secret-letter-{speaker}" in seen
        assert f"▏secret-thought-{speaker}" in seen
        person.app.animation_level = "none"
        await person.press("space")
        await person.until(lambda: person.has_ended)
        assert "Root Nash welfare 0.00" in person.text


async def test_setting_up_a_chair_among_bots(db):
    async with running_app(db) as person:
        await person.sees("Custom game")
        await person.press("c")
        await person.sees("voting-room")
        await person.press("tab", "enter", "down", "enter")
        await person.sees("drawn by the seed")
        await person.press("tab", "tab", "enter", "end", "enter", "ctrl+s")
        await person.begin()
        assert person.ask.key.chair == "TURKEY"


def test_a_table_with_two_people_is_not_filed_under_a_bot():
    header = plan_for("bot:prosocial", "FRANCE=human", "ITALY=human").header
    assert (header.player_kind, header.player_chairs) == ("human", ["FRANCE", "ITALY"])


async def test_the_probe_shows_its_buttons_in_a_tall_window(db):
    async with running_app(db, plan_for(probe="on"), size=(120, 47)) as person:
        await person.begin()
        assert person.text_in("FieldsForm").endswith("Skip Confirm")
