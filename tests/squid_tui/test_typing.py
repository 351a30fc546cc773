"""Keys, clicks and pastes as a terminal sends them, from people who do not use the screen as it was meant."""

import random

import pytest

from squid_tui.tui.debugger.editor import split_command
from squid_tui.tui.kiosk.kiosk import KioskApp
from squid_tui.tui.kiosk.questions import option_keys
from tests.support.driving import running_app
from tests.support.playing import make_plan, rows
from tests.support.studies import attending, open_admission, walk, write_study

UNUSUAL = "\u3000👩\u200d🔬 10\u00a0% می\u200cخواهم\u00a0"
SHIFT_ENTERS = ["\x1b[13;2u", "\x1b[27;2;13~", "\x1b\r", "\x1bOM", "\n"]


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


def given(db):
    return [row for row in rows(db, "asks") if row["player_kind"] == "human" and row["answer"]]


def answers(db):
    return [(row["answer"], row["reasoning"] or "") for row in given(db)]


def diplomacy(**settings):
    settings = {"years": 1, "rounds": 1, "probe": "off"} | settings
    return make_plan("bot:prosocial", "FRANCE=human", game="welfare-diplomacy", **settings)


async def to_the_decision(person):
    await person.begin()
    await person.answer("a", "enter")
    await person.answer("5", "enter")


async def sends(person, sequence):
    before = person.ask
    await person.send(sequence)
    await person.until(lambda: person.has_ended or person.ask not in (None, before))


@pytest.mark.parametrize("gap", [None, 0.2, 5])
async def test_words_typed_after_a_click_are_reasoning_and_leave_the_choice(db, gap):
    async with running_app(db, make_plan(p_death=0)) as person:
        await to_the_decision(person)
        await person.click_on("CONTINUE")
        await person.send("it feels safe", gap=gap)
        await person.answer("enter")
    assert answers(db)[-1] == ({"choice": "CONTINUE"}, "it feels safe")


@pytest.mark.parametrize("gap", [None, 5])
async def test_a_word_that_begins_with_a_hot_key_chooses_nothing(db, gap):
    async with running_app(db, make_plan(p_death=0)) as person:
        await to_the_decision(person)
        await person.click_on("CONTINUE")
        await person.send("fine\r", gap=gap)
        await person.sees("Give your choice")
        await person.answer("c", "enter")
    assert answers(db)[-1] == ({"choice": "CONTINUE"}, "ine" if gap else "fine")


async def test_no_sentence_answers_any_ask_of_the_voting_room(db):
    words = ["a", "cab", "because", "50", "0.5", "safe", "face", "so", "1st", "Fine,", "да", "вы", "소수가", "c"]
    dice = random.Random(1)
    async with running_app(db, make_plan(p_death=0)) as person:
        await person.begin()
        for keys in ("b", "7", "f", "2"):
            ask = person.ask
            for _ in range(8):
                await person.send(" ".join(dice.sample(words, 2)) + "\r")
                await person.sees("Give your")
                assert person.ask is ask and "►" not in person.text
            await sends(person, f"{keys}\r")
    assert [list(answer.values())[-1] for answer, _ in answers(db)[:3]] == ["B", 7, "FORFEIT"]


async def test_s_skips_only_alone_and_its_wait_is_not_effort(db, clock):
    async with running_app(db, make_plan()) as person:
        await to_the_decision(person)
        await person.answer("f", "enter")
        await person.send("scared")
        await person.pause_typing()
        assert person.ask.key.kind == "reason"
        await person.press("escape")
        clock[0] += 3
        await person.send("s")
        clock[0] += 100 * bool(person.ask)
        await person.until(lambda: person.has_ended)
    last = rows(db, "asks")[-1]
    assert (last["answer"], last["reasoning"], last["seconds"]) == (None, "scared", 3)


async def test_no_sentence_sends_a_diplomacy_turn(db):
    async with running_app(db, diplomacy()) as person:
        await person.begin()
        ask = person.ask
        for words in ("Indeed", "old", "do", "do it", "good", "Indeef\x7fd", "mod", "вы"):
            for gap in (None, 0.01):
                await person.send(f"{words}\r", gap=gap)
                assert person.ask is ask, words
                await person.press("up")
        await person.send("Indeed")
        await person.sees("To write, press Esc")
        await person.press("escape")
        await person.answer("d", "enter")
    assert answers(db) == [({"orders": [], "messages": {}}, "")]


async def test_typing_lifts_no_brief_and_starts_no_game(db):
    async with running_app(db) as person:
        await person.sees("Custom game")
        await person.send("hello 1 quit\r")
        await person.press("c")
        await person.sees("a fresh one")
        await person.send("my seed\r")
        assert not person.app.controllers
        await person.press("enter")
        await person.sees("enter begin")
        await person.send("is this on\r")
        assert "enter begin" in person.text


async def test_typing_in_the_inspector_calls_no_model(db, server):
    async with running_app(db, make_plan("local/script", api_base=server.url), steps="always") as person:
        await person.until(lambda: getattr(person.app.screen, "is_ready", False))
        for words in ("go away\r", "again\r", "why again\r"):
            await person.send(words)
        await person.pause_typing()
        assert "INSPECT" in person.text and len(person.app.controllers) == 1
    assert server.requests == []


async def test_no_word_or_stray_key_decides_consent(store):
    admission = open_admission(store, write_study())
    async with attending(admission, app=KioskApp(admission), size=(80, 40)) as person:
        await person.leave("Welcome", "b")
        await person.at("Consent")
        await person.press("end")
        await person.sees("I agree")
        for words in ("do I\r", "you said\r", "why\r", "Indeed\r", "yes"):
            await person.send(words)
        await person.pause_typing()
        await person.sees("Nothing is typed on this page")
        await person.press("end", "d")
        await person.sees("Leave without taking part?")
        await person.press("d", "y", "enter", "escape")
        await person.at("Consent")
        assert [(each.consent, each.outcome) for each in admission.participants()] == [(None, None)]
        await person.leave("Consent", "н")
        await person.at("What will happen")


@pytest.mark.parametrize("slip", [0, 1])
async def test_a_double_click_turns_one_page(store, slip):
    admission = open_admission(store, write_study())
    await walk(admission, pseudonym := admission.admit_in_lab().pseudonym, until="instructions")
    async with attending(admission, pseudonym, size=(80, 18)) as person:
        await person.sees("n read on")
        await person.double_click_on("n read on", until=lambda: "n read on" not in person.text, slip=slip)
        await person.pause_typing()
        assert person.title == "Instructions"
    async with attending(admission, size=(80, 40)) as person:
        await person.leave("Consent", "y")
        await person.sees("n next")
        await person.double_click_on("n next", until=lambda: "Instructions ─" in person.text, slip=slip)
        await person.pause_typing()
        assert person.title == "Instructions"


@pytest.mark.parametrize("words", ["Done", "d done"])
async def test_a_double_click_on_done_does_not_send(db, words):
    async with running_app(db, diplomacy()) as person:
        await person.begin()
        await person.double_click_on(words, until=lambda: "Send no orders?" in person.text)
        assert person.ask and answers(db) == []


async def test_a_double_click_keeps_a_guess(db):
    async with running_app(db, make_plan()) as person:
        await person.begin()
        await person.double_click_on("SMALLEST", until=lambda: "►" in person.text)
        await person.answer("a", "enter")
    assert answers(db)[0][0]["rule"] == "SMALLEST"


async def test_joiners_unusual_spaces_and_new_lines_are_stored_whole(db):
    text = UNUSUAL + "".join(f"{key}x" for key in SHIFT_ENTERS)
    stored = UNUSUAL + "\nx" * len(SHIFT_ENTERS)
    async with running_app(db, diplomacy()) as person:
        await person.begin()
        await person.press("r")
        await person.send(f"{text}\r")
        await person.press("m", "enter")
        await person.send(f"{text}\r")
        await person.press("d")
        await person.send("".join(SHIFT_ENTERS))
        assert person.ask.key.turn == "S1901M"
        await person.answer("enter")
    assert answers(db) == [({"orders": [], "messages": {"GLOBAL": stored}}, stored)]
    assert [row["pasted_chars"] for row in given(db)] == [0]


async def test_space_and_backspace_work_with_shift_still_down(db):
    async with running_app(db, make_plan()) as person:
        await person.begin()
        await person.press("a", "tab")
        await person.send("I\x1b[32;2uAN\x1b[127;2uM", gap=0.01)
        await person.answer("enter")
    assert answers(db)[0][1] == "I AM"


async def test_a_study_stores_typed_text_whole_and_reads_10_as_ten(store):
    scale = [str(number) for number in range(11)]
    more = f'[[before]]\nname = "why"\ntext = "Why?"\n[[before]]\nname = "scale"\ntext = "How?"\noptions = {scale}'
    admission = open_admission(store, write_study(more=more))
    async with attending(admission) as person:
        await person.leave("Consent", "y")
        await person.sees("Why?")
        await person.send(f"a{SHIFT_ENTERS[0]}{UNUSUAL}\r")
        await person.sees("How?")
        for typed in ("12", "about 3", "3 or so", "2.5"):
            await person.send(f"{typed}\r\r")
            await person.sees("Pick an answer")
        await person.send("10\r", gap=5)
        await person.at("What will happen")
    passed = admission.participants()[0].passed
    assert (passed["question why"], passed["question scale"]) == (f"a\n{UNUSUAL}", "10")


@pytest.mark.parametrize(
    ("options", "keys"),
    [
        ("Yes|No", "1|2"),
        ("|".join("abcdefghijk"), "1|2|3|4|5|6|7|8|9|10|11"),
        ("2|5|3", "2|5|3"),
        ("0 (never)|1|2. often|Not sure", "0|1|2|a"),
        ("-1|0|+1", "-1|0|+1"),
        ("0|1-2|3+|£5|2.5", "0|a|b|c|d"),
        ("1 hour|1 day", "a|b"),
    ],
)
def test_a_number_never_picks_an_option_that_shows_another(options, keys):
    assert option_keys(options.split("|")) == keys.split("|")


@pytest.mark.parametrize(
    ("opening", "wrap"),
    [("t", pasted), ("", pasted), ("t", lambda text: f"{text}\r"), ("t", lambda text: text.replace("\r", "\n") + "\r")],
)
async def test_three_lines_are_three_orders(db, opening, wrap):
    orders = ["A PAR - BUR", "F BRE - MAO", "A MAR - SPA"]
    async with running_app(db, diplomacy()) as person:
        await person.begin()
        await person.press(*opening)
        await person.send(wrap("\r".join(orders)))
        await person.press("escape")
        await person.answer("d", "enter")
    assert answers(db)[0][0]["orders"] == orders


async def test_only_the_refused_lines_of_a_paste_stay_in_the_box(db):
    async with running_app(db, diplomacy()) as person:
        await person.begin()
        await person.send(pasted("\r\npar-bur\r\nbre-mun\r\n\r\nmar-spa\r\n"))
        await person.press("enter")
        await person.sees("✓ A MAR - SPA")
        assert "✓ A PAR - BUR" in person.text and person.text_in("Input") == "bre-mun"


@pytest.mark.parametrize(("b", "c"), ["ㅠㅊ", "ис", "ИС", "ｂｃ"])
async def test_keys_work_in_other_layouts_and_text_stays_as_typed(db, b, c):
    async with running_app(db, make_plan(p_death=0)) as person:
        await person.begin()
        await person.send(f"{b}\t")
        await sends(person, f"{b}{c}\r")
        await sends(person, "５\r")
        await sends(person, f"{c}\r")
    assert answers(db) == [
        ({"rule": None, "vote": "B"}, b + c),
        ({"confidence": 5}, ""),
        ({"choice": "CONTINUE"}, ""),
    ]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r"C:\Tools\vim.exe -n", [r"C:\Tools\vim.exe", "-n"]),
        (r'"C:\Program Files\Code\code.cmd" --wait', [r"C:\Program Files\Code\code.cmd", "--wait"]),
        (r"\\server\tools\ed.exe", [r"\\server\tools\ed.exe"]),
        (r"/opt/my\ editor -c 'set tw=0'", ["/opt/my editor", "-c", "set tw=0"]),
    ],
)
def test_an_editors_path_is_kept_whole(command, words):
    assert split_command(command) == words
