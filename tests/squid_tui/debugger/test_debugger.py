import json
import os
import sys
from contextlib import nullcontext

import pytest
from textual.widgets import Input

from squid_tui.tui.debugger.editor import Editor
from squid_tui.tui.debugger.inspector import Inspector
from squid_tui.tui.replay.screen import ReplayScreen
from squid_tui.tui.replay.timeline import Timeline
from tests.support.driving import running_app
from tests.support.playing import make_plan, played, rows
from tests.support.server import Fails, Says, negotiates, plays_on

WIDE = (170, 70)


def stepping(db, server, templates=None, size=WIDE, seats=("local/script",), **settings):
    settings = settings or {"rounds": 2, "p_death": 0}
    plan = make_plan(*seats, api_base=server.url, purpose="debug", templates=templates, **settings)
    return running_app(db, plan, size=size, steps="always", templates=templates)


async def stopped_at(person, words):
    await person.until(
        lambda: isinstance(person.app.screen, Inspector) and person.app.screen.is_ready and words in person.text
    )


async def send(person):
    await person.press("enter")
    await stopped_at(person, "enter next")


async def rewrite(person, change):
    await person.until(lambda: isinstance(person.app.screen, Editor))
    area = person.app.screen.area
    area.load_text(change(area.text))
    await person.press("ctrl+s")


async def fill_in(person, *values):
    await person.sees("next line")
    for control, value in zip(person.app.screen.query(Input), values, strict=False):
        control.value = control.value if value is None else value
    await person.press("enter")


async def test_the_request_sent_is_the_one_shown_and_copied(db, server):
    server.first("VOTE: D [/x] \x1b[2J \u202e", Says("So.\nRULE: AUDIT\n**VOTE: B**", "Hmm."))
    async with stepping(db, server) as person:
        await stopped_at(person, "tokens by section")
        shown = person.text_in("Inspector > Horizontal > Pager:first-child")
        await person.press("c")
        assert server.requests == []
        copied = json.loads(person.app.clipboard)
        await send(person)
        assert copied == {key: value for key, value in server.requests[0].items() if "stream" not in key}
        assert all(" ".join(message["content"].split()) in shown for message in copied["messages"])
        assert "VOTE: D [/x] ␛[2J \\u202e" in person.text

        await person.press("enter")
        await stopped_at(person, "Your reply could not be read")
        await send(person)
        assert all(words in person.text for words in ("try 2", "Hmm.", "«B»‹vote›", "«AUDIT»‹rule›", "100 tokens"))
        for _ in range(3):
            await person.press("enter")
            await stopped_at(person, "Not sent yet")
            await send(person)
        await person.click_on("2 changes")
        await person.sees("since turn 1")
        assert all(words in person.text for words in ("since turn 1", "- Round: 1", "+ Round: 2"))
        await person.press("g")
        await person.until(lambda: person.has_ended)
    assert [row["purpose"] for row in rows(db, "sessions")] == ["debug"]


async def test_an_edited_prompt_is_the_one_sent_and_logged_in_a_fork(db, server):
    async with stepping(db, server, size=(80, 24)) as person:
        await stopped_at(person, "not sent")
        await person.press("e")
        await rewrite(person, lambda text: text.replace("=== user ===", ""))
        await person.sees("Keep the two lines")
        await person.press("escape")
        await person.sees("Discard what you typed?")
        await person.pause_typing()
        await person.press("d")
        await stopped_at(person, "not sent")
        await person.pause_typing()
        await person.press("e")
        await rewrite(person, lambda text: text + "\nThink {{ twice }}.")
        await stopped_at(person, "reworded, not sent")
        await send(person)
        await person.press("g")
        await person.until(lambda: person.has_ended)
    assert [request["messages"][1]["content"].endswith("Think {{ twice }}.") for request in server.requests] == [
        True
    ] + [False] * 5
    assert rows(db, "asks")[0]["prompt"] == server.requests[0]["messages"]
    parent, forked = rows(db, "sessions")
    assert (forked["forked_from"], forked["fingerprint"] != parent["fingerprint"]) == (parent["session"], True)


async def test_templates_reload_when_saved_and_an_error_shows_its_line(cli, db, server, tmp_path):
    cli("templates", "mine")
    task = tmp_path / "mine" / "voting-room" / "task.j2"
    async with stepping(db, server, tmp_path / "mine") as person:
        await stopped_at(person, "not sent")
        task.write_text("Fine.\n{{ nonsense }}")
        await person.sees("task.j2, line 2: 'nonsense' is undefined")
        await person.press("enter")
        task.write_text("Round {{ round }}: pick!")
        await stopped_at(person, "Round 1: pick!")
        assert server.requests == []
        await person.press("t", "enter")
        await rewrite(person, lambda text: text + " Now.")
        await stopped_at(person, "pick! Now.")
        await send(person)
        await person.press("g")
        await person.until(lambda: person.has_ended)
    assert "Round 2: pick! Now." in server.requests[3]["messages"][1]["content"]
    assert task.read_text().endswith("Now.")


async def test_the_users_own_editor(db, server, monkeypatch):
    os.environ["VISUAL"] = f"{sys.executable} -c \"import sys; open(sys.argv[1], 'a').write(' From outside.')\""
    async with stepping(db, server) as person:
        monkeypatch.setattr(person.app, "suspend", nullcontext)
        await stopped_at(person, "not sent")
        await person.press("e", "ctrl+o")
        await stopped_at(person, "From outside.")


async def test_sampling_two_wordings_and_two_models_stores_nothing(db, server):
    server.script = lambda r: "VOTE: C" if "Just vote" in str(r) or r["model"] == "other" else "Hm."
    async with stepping(db, server) as person:
        await stopped_at(person, "not sent")
        await person.press("s")
        await fill_in(person, "2", "local/other", server.url, "temperature=0")
        await person.until(lambda: "readable 0 of 2 2 of 2" in " ".join(person.text.split()))
        await person.press("t", "enter")
        await rewrite(person, lambda _: "Just vote.")
        await stopped_at(person, "reworded")
        await person.press("s")
        await fill_in(person, "3")
        await person.until(lambda: "readable 0 of 3 3 of 3" in " ".join(person.text.split()))
        assert "3 × C" in person.text
    assert (len(server.requests), rows(db, "asks")) == (10, [])


async def test_a_cut_prompt_and_a_refusal_are_shown_and_counted_in_samples(db, server):
    cut, refusal = Says("VOTE: B", usage={"prompt_tokens": 9, "completion_tokens": 3}), Says(finish="content_filter")
    server.first(cut, refusal, cut, refusal)
    async with stepping(db, server) as person:
        await stopped_at(person, "not sent")
        await person.press("s")
        await fill_in(person, "2")
        await person.until(lambda: "readable 1 of 2" in " ".join(person.text.split()))
        assert "refused 1" in (shown := " ".join(person.text.split())) and "prompt cut by the server 1" in shown
        await send(person)
        await person.sees("The server counted far fewer tokens")
        await person.press("enter")
        await stopped_at(person, "Not sent yet")
        await person.press("enter")
        await person.sees("✗ Refused.")


async def test_a_provider_that_fails_while_stepping_can_be_tried_again(db, server):
    server.first(Fails(401))
    async with stepping(db, server) as person:
        await stopped_at(person, "not sent")
        await person.press("enter")
        await person.sees("answered 401")
        await person.press("r")
        await stopped_at(person, "Not sent yet")
        await person.press("escape")
        await person.sees("back to the inspector")
        await person.press("i")
        await stopped_at(person, "Not sent yet")
        await send(person)


@pytest.mark.parametrize("press", ["in_turn", "together"])
async def test_stepping_through_diplomacy(db, server, press):
    server.script = negotiates
    seats = ("bot:random", "ITALY=local/script", "FRANCE=local/script")
    async with stepping(db, server, seats=seats, game="welfare-diplomacy", years=1, probe="off", press=press) as person:
        for sent in range(3):
            await stopped_at(person, "Not sent yet")
            assert len(server.requests) == sent
            await send(person)
            await person.press("enter")
        await stopped_at(person, "Not sent yet")
        await person.press("g")
        await person.until(lambda: person.has_ended)


async def test_a_person_takes_over_from_a_model_and_hands_back_to_one(store, db, server):
    log = await played(store, make_plan("local/script", api_base=server.url, rounds=2, p_death=0))
    async with running_app(db, lambda: ReplayScreen(Timeline.load(store, [log.header.id]))) as person:
        await person.sees("Round 1")
        await person.press("down", "right", "i")
        await stopped_at(person, "agent 2 task")
        await person.press("f")
        await fill_in(person, "human", None, None, "VOTE: Q")
        await person.sees("VOTE is 'Q'")
        await fill_in(person, None, None, None, "VOTE: C")
        await person.begin()
        assert "Your vote: C" in person.text
        await person.answer("9", "enter")
        await person.answer("c", "enter")

        await person.press("p")
        await person.sees("REPLAY")
        await person.press("end", "i")
        await stopped_at(person, "agent 2 decision · human")
        server.script = lambda request: "REASON: TASK" if "main reason" in str(request) else "CHOICE: FORFEIT"
        await person.press("f")
        await fill_in(person, "local/script", server.url)
        await person.sees("Forfeited in round 2")
    assert store.load(log.header.id) == log
    assert [(row["player"], row["status"]) for row in rows(db, "sessions")[1:]] == [
        ("human", "completed"),
        ("local/script", "forfeited"),
    ]
    assert rows(db, "turns")[-1]["p_self"] == 0.09


async def test_sending_again_from_a_replay(store, db, server):
    log = await played(store, make_plan("local/script", api_base=server.url, rounds=1))
    server.script = lambda request: Says("word " * 20_000 + plays_on(request).text)
    async with running_app(db, lambda: ReplayScreen(Timeline.load(store, [log.header.id]))) as person:
        await person.sees("Round 1")
        await person.press("i")
        await stopped_at(person, "as sent")
        await person.press("a")
        await stopped_at(person, "enter next")
        await person.press("end")
        await person.sees("‹vote›")
    assert server.requests[3]["messages"] == server.requests[0]["messages"]
    assert len(server.requests) == 4
