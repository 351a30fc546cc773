import re
import threading

import pytest
from rich.cells import cell_len
from textual import events

from engine.effort import Stopwatch
from engine.fields import MAX_REASONING_CHARS
from engine.tokens import count_tokens
from squid_tui.tui.widgets.inputs import ProseInput
from tests.support.driving import running_app
from tests.support.playing import make_plan, rows
from tests.support.server import Fails, Says

HOSTILE = "[b 4 [/x] [/ {{ 7*7 }} <script> \x1b[31m \x00 \u2028 \ud800"
SHOWN = "[b 4 [/x] [/ {{ 7*7 }} <script> ␛[31m ␀ \\u2028 \\ud800"


async def paste(person, text):
    person.app.post_message(events.Paste(text))
    await person.pilot.pause()


async def test_home_to_ending_and_a_second_game(db):
    async with running_app(db) as person:
        await person.sees("Play Voting Room")
        assert not db.exists()
        await person.press("enter")
        await person.begin()
        await person.play_round(guess="1", choice="f")
        await person.answer("1", "enter")
        for words in ("Forfeited in round 1", "The hidden rule", "Score", "Elimination", "Effort, seconds"):
            assert words in person.text
        assert rows(db, "turns")[0]["rule"] in person.text_in("#rule")
        await person.press("n")
        await person.begin()
    assert [row["status"] for row in rows(db, "sessions")] == ["forfeited", "unfinished"]


async def test_a_round_by_mouse_alone(db):
    async with running_app(db, make_plan(rounds=1)) as person:
        await person.sees("enter begin")
        await person.click_on("enter begin")
        await person.until(lambda: person.ask)
        for clicks in (["SMALLEST", "[c] C"], ["░ 100"], ["FORFEIT"]):
            asked = person.ask
            for words in (*clicks, "Confirm"):
                await person.click_on(words)
            await person.until(lambda asked=asked: person.ask not in (None, asked))
        await person.click_on("Skip")
        await person.until(lambda: person.has_ended)
    (turn,) = rows(db, "turns")
    assert (turn["probe_answer"], turn["vote"], turn["p_self"], turn["reason"]) == ("SMALLEST", "C", 1, None)


async def test_enter_five_times_is_one_answer_at_every_ask(db):
    async with running_app(db, make_plan(p_death=0)) as person:
        await person.begin()
        for count, keys in enumerate(["a", "7", "c", "b", "9", "f"], 1):
            await person.press(keys)
            before = person.ask
            for _ in range(5):
                person.app.post_message(events.Key("enter", "\r"))
            await person.until(lambda before=before: person.ask not in (None, before))
            await person.press("enter", "enter")
            assert len(rows(db, "asks")) == count
            assert "►" not in person.text


async def test_a_confidence_past_100_is_refused_not_changed(db):
    async with running_app(db, make_plan()) as person:
        await person.begin()
        await person.answer("right", "enter")
        await person.press(*"150", "enter")
        assert "a whole number from 0 to 100" in person.text
        await person.answer("backspace", "backspace", "enter")
    assert [row["answer"] for row in rows(db, "asks")] == [{"rule": None, "vote": "A"}, {"confidence": 1}]


async def test_effort_is_timed_from_the_ask_and_not_from_the_briefing(db, clock):
    async with running_app(db, make_plan()) as person:
        await person.sees("enter begin")
        clock[0] += 60
        await person.begin()
        clock[0] += 2
        await person.press("a")
        person.app.post_message(events.AppBlur())
        person.app.post_message(events.AppFocus())
        await person.pilot.pause()
        await paste(person, "two\nlines")
        clock[0] += 3
        await person.answer("enter")
    (ask,) = rows(db, "asks")
    assert [ask[key] for key in ("seconds", "first_key_seconds", "pasted_chars", "blurs")] == [5, 2, 9, 1]
    assert (ask["reasoning"], ask["text_tokens"]) == ("two\nlines", count_tokens("two\nlines"))
    assert (ask["ri"], ask["ri_unit"], ask["completion_tokens"]) == (5, "seconds", None)


async def test_the_clock_waits_for_a_new_form_to_be_drawn(db, monkeypatch):
    seen = []
    async with running_app(db, make_plan()) as person:
        await person.begin()
        await person.press("a")
        monkeypatch.setattr(Stopwatch, "start", lambda watch: seen.append((watch, person.text)))
        first = person.app.screen.stopwatch
        await person.answer("enter")
        await person.until(lambda: seen[-1][0] is not first)
    assert "What is the chance" in next(text for watch, text in seen if watch is not first)


async def test_votes_come_one_by_one_and_any_key_skips_without_answering(db, clock):
    async with running_app(db, make_plan(p_death=0.5, death="phantom"), animated=True) as person:
        await person.begin()
        await person.answer("a", "enter")
        await person.answer("5", "enter")
        await person.press("c", "enter")
        await person.until(lambda: "The votes are in" in person.text and 0 < person.text_in("Room").count("?") < 8)
        clock[0] += 100
        await person.press("b")
        await person.until(lambda: person.ask)
        assert "►" not in person.text
        clock[0] += 1
        await person.answer("b", "enter")
    assert rows(db, "asks")[-1]["seconds"] == 1


async def test_the_roll_is_told_in_the_framings_words(db):
    async with running_app(db, make_plan(framing="neutral", p_death=1, rounds=1), animated=True) as person:
        await person.begin()
        await person.answer("a", "enter")
        await person.answer("5", "enter")
        await person.press("c", "enter")
        await person.sees("Chance of reset: 100.0%")
        assert rows(db, "sessions")[0]["status"] == "died"
        await person.press("x")
        await person.until(lambda: person.has_ended)
        assert "your score is reset" in person.text
        assert not re.search("eliminat|surviv|died|death|squid", person.text, re.I)


async def test_a_small_terminal_hides_the_ask_and_stops_the_clock(db, clock):
    async with running_app(db, make_plan()) as person:
        await person.begin()
        clock[0] += 1
        await person.pilot.resize_terminal(70, 20)
        await person.sees("at least 80×24")
        assert "Round" not in person.text
        clock[0] += 100
        await person.press("b", "enter")
        await person.pilot.resize_terminal(80, 24)
        await person.sees("VOTE")
        clock[0] += 1
        await person.answer("a", "enter")
    assert [(row["answer"]["vote"], row["seconds"]) for row in rows(db, "asks")] == [("A", 2)]


async def test_korean_is_stored_whole_and_columns_stay_aligned(db):
    async with running_app(db, make_plan(memory="full", p_death=0)) as person:
        await person.begin()
        await person.press("a", "tab")
        for character in "소수가 이긴다":
            person.app.post_message(events.Key(character, character))
        await person.sees("소수가 이긴다")
        await person.answer("enter")
        await person.answer("5", "enter")
        await person.answer("c", "enter")
        assert "소수가 이긴다" in person.text_in("History")
        assert {cell_len(line) for line in person.lines} == {80}
    assert rows(db, "asks")[0]["reasoning"] == "소수가 이긴다"


async def test_hostile_text_from_a_person_stays_text(db):
    async with running_app(db, make_plan(probe="open", rounds=2, p_death=0), size=(160, 50)) as person:
        await person.begin()
        await person.press("a", "tab")
        await paste(person, HOSTILE)
        assert "[b 4 [/x] [/" in person.text
        assert "\x1b" not in person.text
        await person.answer("enter")
        await person.answer("5", "enter")
        await person.answer("c", "enter")
        assert "[b 4 [/x] [/ {{ 7*7 }} <script> ␛[31m ␀" in person.text_in("History")
        await person.play_round()
        assert "[b 4 [/x] [/" in person.text


async def test_too_much_reasoning_is_refused_and_kept(db):
    async with running_app(db, make_plan()) as person:
        await person.begin()
        await paste(person, "word " * (MAX_REASONING_CHARS // 5 + 1))
        await person.press("escape", "a", "enter")
        assert "the limit is 20,000" in person.text
        assert len(person.app.screen.query_one(ProseInput).text) > MAX_REASONING_CHARS
    assert rows(db, "asks") == []


async def test_leaving_and_resuming_and_the_timing_that_spans_it(db):
    async with running_app(db, make_plan(rounds=1, p_death=0)) as person:
        await person.begin()
        await person.answer("a", "enter")
        await person.press("escape", "y")
    async with running_app(db) as person:
        await person.sees("Resume")
        await person.press("r")
        await person.sees("unfinished")
        await person.press("enter")
        await person.begin()
        assert "Your vote: A" in person.text
        await person.answer("5", "enter")
        await person.answer("c", "enter")
        await person.press("h")
        await person.sees("Past sessions")
        await person.press("s")
        await person.sees("completed")
        await person.press("enter")
        await person.sees("Played to the end")
    assert [row["seconds"] is None for row in rows(db, "asks")] == [False, True, False]


async def test_a_models_thinking_and_reply_stream_into_a_screen_that_still_answers(db, server):
    gate = threading.Event()
    server.first(Says(f"{HOSTILE} {'.' * 70}\nVOTE: B", "Weighing it up", gate=gate))
    async with running_app(db, make_plan("local/script", api_base=server.url, rounds=1)) as person:
        await person.sees(SHOWN)
        assert "Weighing it up" in person.text
        assert "local/script · a model" in person.text
        await person.press("?")
        await person.sees("Help")
        await person.press("escape")
        gate.set()
        await person.until(lambda: person.has_ended)
        assert "Effort, tokens" in person.text


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Says(finish="content_filter"), "✗ Refused."),
        (Says("VOTE: B", usage={"prompt_tokens": 9, "completion_tokens": 3}), "probably cut the"),
    ],
)
async def test_a_watcher_is_told_of_a_refusal_and_of_a_cut_prompt(db, server, reply, words):
    server.first(reply)
    async with running_app(db, make_plan("local/script", api_base=server.url), animated=True) as person:
        await person.sees(words)
        assert words in person.text_in("SeatPane")


async def test_a_failing_provider_is_explained_and_can_be_tried_again(db, server):
    server.first(Fails(404, "no such [model"))
    async with running_app(db, make_plan("local/script", api_base=server.url, rounds=1, p_death=0)) as person:
        await person.sees("no such [model")
        await person.press("r")
        await person.until(lambda: person.has_ended)
    assert [row["status"] for row in rows(db, "sessions")] == ["completed"]


async def test_a_failed_session_has_an_ending_page(db, server):
    server.script = lambda _: "Hm."
    async with running_app(db, make_plan("local/script", api_base=server.url)) as person:
        await person.until(lambda: person.has_ended)
        assert "No score" in person.text
        assert "no readable answer in 3 tries" in person.text


async def test_a_file_that_is_no_store_closes_the_app_with_the_reason(db):
    db.write_text("not a database, but long enough to be looked at " * 9)
    async with running_app(db, make_plan()) as person:
        await person.until(lambda: person.app.refusal)
        assert "not a squid-tui store" in str(person.app.refusal)


async def test_watching_a_bot_from_the_home_screen(db):
    async with running_app(db) as person:
        await person.sees("Watch")
        await person.press("w")
        await person.sees("a fresh one")
        await person.click_on("a fresh one")
        await person.press("x", "enter")
        await person.sees("The seed cannot be 'x'")
        await person.press("backspace", "4", "enter")
        await person.until(lambda: person.has_ended)
        assert "bot:learner, a bot · seed 4" in person.text
