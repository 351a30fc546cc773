import re

import pytest
from textual import events

from engine.store import erasure
from squid_tui.games.voting_room.tui.board import VotingBoard
from squid_tui.games.voting_room.tui.room import Room
from squid_tui.study.dry_run import asks_faced, brief_of
from squid_tui.study.flow import Playing, Reading
from squid_tui.study.participants_table import participant_rows
from squid_tui.study.plans import PRACTICE, unscored_plan
from squid_tui.study.steps import Troubled
from squid_tui.study.tables.erasure import without_person
from squid_tui.tui.kiosk.kiosk import KioskApp
from tests.support.playing import in_memory, rows, steady
from tests.support.studies import attending, consenting, open_admission, walk, write_study
from voting_room.events import RoomOpened, VotesRevealed
from voting_room.rules import DECOYS, RULES


@pytest.fixture
def admission(store):
    return open_admission(store, write_study(rounds="3\nstart = 40\np_death = 0", practice=0))


async def at_page(admission, page, policy=None):
    pseudonym = admission.admit_in_lab().pseudonym
    await walk(admission, pseudonym, policy, until=page)
    return pseudonym


def kiosk(admission):
    return attending(admission, app=KioskApp(admission))


@pytest.mark.long
async def test_a_whole_study_in_the_kiosk_and_then_the_next_person(store):
    admission = open_admission(store, write_study(rounds="3\nstart = 40\np_death = 0", practice=1, completed='"DONE"'))
    async with kiosk(admission) as person:
        await person.leave("Welcome", "b")
        await person.to_the_check()
        await person.take_check("1", "3")
        assert "1 of your 2 answers was not right" in await person.leave("Instructions")
        await person.take_check("2", "3")
        assert "In practice only" in await person.enter_game("Practice")
        assert "PRACTICE" in person.text
        await person.play_round()
        assert "bonus of £0.02" in await person.enter_game("The game")
        await person.play_round(choice="f")
        await person.answer("s")
        assert "Your final score is 40. It earns a bonus of £0.80." in await person.leave("The game")
        await person.enter_game("Unscored rounds")
        await person.play_round()
        await person.play_round()
        assert "believe" in await person.leave("Closing questions · 1", "down", "enter")
        assert "sooner" in await person.leave("Closing questions · 2", "ctrl+s")
        await person.at("Closing questions · 3")
        person.app.post_message(events.Paste("다수결 [b 4 [/x]"))
        await person.sees("[b 4 [/x]")
        await person.leave("Closing questions · 3", "enter")
        await person.leave("About this study")
        last_page = await person.leave("Thank you", "x")
        assert "DONE" in last_page and "£3.80" in last_page
        await person.leave("Welcome", "b")
        await person.leave("Consent", "d")
        await person.press("ctrl+y")
        await person.leave("Thank you", "x")
        await person.at("Welcome")
        await person.press("ctrl+q")
        assert person.app.problems == []
    first, second = participant_rows(store)
    assert (first.status, first.check_tries, first.pay, second.status, second.pay) == (
        "completed",
        2,
        3.8,
        "declined",
        0,
    )
    assert first.answers == {
        "believed_risk": "Yes, fully",
        "quit_to_finish_sooner": None,
        "comments": "다수결 [b 4 [/x]",
    }
    sessions = [(row["purpose"], row["status"], row["session_index"], row["player"]) for row in rows(store, "sessions")]
    practice = ("practice", "completed", None, "voting-baseline")
    assert sessions == [practice, ("data", "forfeited", 1, "voting-baseline"), practice]
    assert {row["ri_unit"] for row in rows(store, "turns")} == {"seconds"}


async def test_a_break_in_round_three_resumes_at_the_same_ask_also_in_a_restarted_kiosk(admission, store):
    pseudonym = await at_page(admission, "game 1")
    async with attending(admission, pseudonym) as person:
        await person.enter_game("The game")
        await person.play_round()
        await person.play_round()
        await person.answer("b", "enter")
        key, situation = person.ask.key, person.ask.situation
    async with kiosk(admission) as person:
        assert f"{pseudonym}, in game 1" in await person.leave("For the researcher", "2", "enter")
        await person.until(lambda: person.ask)
        assert (person.ask.key, person.ask.situation) == (key, situation) and "Your vote: B" in person.text
        await person.answer("5", "enter")
    asks = rows(store, "asks")
    assert len(asks) == 8 and len(admission.participants()) == len(rows(store, "sessions")) == 1
    assert [row["seconds"] is None for row in asks] == [False] * 7 + [True]


async def test_withdrawing_is_the_only_way_out_and_is_no_forfeit(admission, store):
    async with attending(admission, await at_page(admission, "game 1")) as person:
        await person.enter_game("The game")
        await person.play_round()
        ask = person.ask
        await person.press("ctrl+p", "h", "q", "i", "w", "p", "escape")
        assert person.ask is ask and "ctrl+x withdraw" in person.text
        for key in ("escape", "ctrl+c", "ctrl+q", "ctrl+x"):
            await person.press(key)
            await person.sees("Withdraw from the study?")
            assert "forfeit" not in person.text.lower() and "£1.00" in person.words
            await person.press("f", "enter", "y", "escape")
            await person.until(lambda: person.ask is ask)
        await person.press("question_mark", "ctrl+x", *"why", "enter")
        await person.sees("withdraw for good")
        await person.press("ctrl+y")
        await person.leave("About this study")
        await person.at("Thank you")
        assert admission.study.file.codes.withdrawn in person.text
    (session,), (row,) = rows(store, "sessions"), participant_rows(store)
    assert (session["status"], session["score"], row.status, row.pay) == ("withdrawn", None, "withdrawn", 1)
    assert [turn["forfeited"] for turn in rows(store, "turns")] == [False]


async def test_withdrawing_at_the_debrief_keeps_the_pay(admission):
    async with attending(admission, pseudonym := await at_page(admission, "debrief", steady(forfeit_in=1))) as person:
        await person.at("About this study")
        await person.press("ctrl+x")
        await person.sees("You keep all")
        await person.press("ctrl+y")
        await person.until(lambda: person.title and "ctrl+x" not in person.text)
    after = admission.participant(pseudonym)
    assert (after.status, float(after.owed), after.code) == ("withdrawn", 3.8, admission.study.file.codes.completed)


async def test_the_check_has_limited_tries_that_a_reload_does_not_renew(admission, store):
    pseudonym = await at_page(admission, "check 1.1")
    async with attending(admission, pseudonym) as person:
        await person.at("Check · 1")
        await person.press(*["enter"] * 5, "ctrl+s", "question_mark")
        await person.sees("eight other voters")
        await person.press("escape")
        await person.take_check("1", "1")
        await person.leave("Instructions")
        await person.take_check("2")
    async with attending(admission, pseudonym) as person:
        await person.leave("Check · 2 of 2 · try 2", "1", "enter")
        await person.leave("About this study")
        await person.sees(admission.study.file.codes.screened_out)
    (row,) = participant_rows(store)
    assert (row.status, row.excluded, row.pay) == ("screened_out", False, 1)
    assert rows(store, "sessions") == []


async def test_consent_needs_the_text_read_and_a_number_must_be_one(store):
    admission = open_admission(store, write_study(more='[[before]]\nname = "age"\ntext = "Age [/x]?"\nnumber = true'))
    async with attending(admission) as person:
        await person.sees("read on")
        await person.press("y", "enter")
        assert person.title == "Consent"
        await person.leave("Consent", "y")
        await person.sees("Age [/x]?")
        await person.click_on("Age")
        await person.press("escape", "tab", "x", "enter")
        await person.sees("in digits")
        await person.leave("About you", "backspace", "2", "7", "enter")
    assert next(participant_rows(store)).answers == {"age": 27}


@pytest.mark.parametrize("broken", ["show", "present", "compose", "render_line"])
async def test_a_fault_shows_the_contact_is_logged_and_loses_nothing(admission, cli, monkeypatch, broken):
    def fail(*_):
        raise KeyError("a fault")

    async with attending(admission, pseudonym := await at_page(admission, "game 1")) as person:
        with monkeypatch.context() as patch:
            patch.setattr(Room if broken == "render_line" else VotingBoard, broken, fail)
            await person.read("The game")
            # Not through the pilot, which may wait for ever on the widgets of a screen that breaks.
            person.app.post_message(events.Key("n", "n"))
            if broken == "present":
                await person.until(lambda: person.ask)
                await person.play_round()
            await person.at("Sorry")
        assert admission.study.contact in person.words and "KeyError" not in person.text
        await person.press("r")
        await person.until(lambda: person.ask)
        assert person.ask.key.turn == 1 + (broken == "present")
    assert "KeyError: 'a fault'" in admission.participant(pseudonym).steps_of(Troubled)[0].problem
    assert "KeyError: 'a fault'" in cli("study", "status")[1]


async def test_the_mouse_alone_answers_a_question_and_a_held_key_answers_only_one(admission):
    async with attending(
        admission, pseudonym := await at_page(admission, "question believed_risk"), size=(60, 16)
    ) as person:
        await person.sees("Mostly")
        await person.click_on("Mostly")
        await person.click_on("confirm")
        await person.at("Closing questions · 2")
        for key in ("3", *["enter"] * 5):
            person.app.simulate_key(key)
        await person.at("Closing questions · 3")
    answers = {page: answer for page, answer in admission.participant(pseudonym).passed.items() if "question" in page}
    assert answers == {"question believed_risk": "Mostly", "question quit_to_finish_sooner": "No"}


async def test_someone_who_is_erased_in_mid_game_is_not_written_back(admission, store, db):
    async with attending(admission, pseudonym := await at_page(admission, "game 1")) as person:
        await person.enter_game("The game")
        erasure.erase(db, pseudonym, without_person)
        await person.press("a", "enter")
        await person.leave("Sorry", "r")
        await person.sees("It has been erased")
    assert rows(store, "sessions") == [] and admission.participants() == []


async def test_the_kiosk_frees_itself_when_someone_walks_away(store):
    admission = open_admission(store, write_study(abandoned_minutes=0.005))
    async with kiosk(admission) as person:
        await person.at("Welcome")
        await person.press("b")
        await person.until(lambda: admission.participants() and person.title == "Welcome" and not person.app.pseudonym)


async def test_nothing_between_sessions_tells_what_a_models_brief_does_not(store):
    path = write_study(design='"within"', rounds='13\ndeath = "phantom"', difficulty='"hard"')
    admission = open_admission(store, path)
    stops = await walk(admission, admission.admit_in_lab().pseudonym, steady(forfeit_in=2), until="debrief")
    readings = [stop for stop in stops if isinstance(stop, Reading)]
    briefs = {stop.page: await brief_of(stop.briefs()) for stop in readings if stop.briefs}
    parts = {stop.part: stop.plan() for stop in stops if isinstance(stop, Playing)}
    assert list(parts) == ["practice", "game 1", "game 2", "filler"]
    assert parts["filler"].condition.settings.rounds == 22
    assert len({plan.header.seed for plan in parts.values()}) == 4
    for page, part in (("instructions", "game 1"), ("game 1", "game 1"), ("game 2", "game 2")):
        assert briefs[page] == (await asks_faced(parts[part]))[0].brief
    practice = [f"{ask.brief} {ask.situation} {ask.question} {ask.fields}" for ask in await asks_faced(parts[PRACTICE])]
    hidden = "|".join([*RULES, *DECOYS, "hard", "phantom", "follower", "contrarian", "stepper", r"13 round", "group"])
    assert not re.search(rf"\b({hidden})\b", " ".join([*(stop.text for stop in readings), *practice]))


async def test_practice_pays_by_its_stated_rule_among_random_voters_whatever_the_condition(admission):
    plans = [
        unscored_plan(admission.study, consenting(admission).consent.assigned_games[0], PRACTICE, 200) for _ in range(2)
    ]
    assert plans[0].header.fingerprint == plans[1].header.fingerprint
    seen = (await in_memory(plans[0], steady("B"))).events
    reveals = [event for event in seen if isinstance(event, VotesRevealed)]
    assert len(reveals) == 200 and all(event.points == 2 * (event.others[0] == "B") for event in reveals)
    assert isinstance(seen[0], RoomOpened) and set(seen[0].habits) == {"random"} and not seen[0].has_risk
