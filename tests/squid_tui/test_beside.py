import threading

import pytest

from engine.store.store import Store
from squid_tui.cli.parser import build_parser
from squid_tui.cli.screens import planned
from squid_tui.sessions.plans import Plan
from squid_tui.tui.replay.comparison import z_scores
from squid_tui.tui.widgets.dialogs import HandOver
from tests.support.driving import running_app
from tests.support.playing import rows
from tests.support.server import Fails, Says, negotiates, plays_on

SHORT = ("--seed=1", "--set=rounds=3", "--set=death=phantom")


def plan_for(*args):
    return planned(build_parser().parse_args(["play", *args]))


def musing(request):
    return Says(f"musing-of-the-model\n{plays_on(request).text.replace('VOTE: A', 'VOTE: B')}")


async def test_nothing_of_the_model_is_seen_or_waited_for_until_the_end(db, server):
    released = threading.Event()
    server.script = lambda request: (released.wait(60), musing(request))[1]
    async with running_app(db, plan_for(*SHORT, "--beside=local/script", "--api-base", server.url)) as person:
        await person.begin()
        for keys in (["a"], ["5"], ["c"]) * 2 + (["a"], ["5"]):
            assert not any(words in person.text for words in ("musing", "script", "other seat"))
            await person.answer(*keys, "enter")
        await person.press("c", "enter")
        await person.sees("The other seat is playing on")
        released.set()
        await person.sees("They parted in Round 1 (◆)")
        assert all(
            words in person.text for words in ("1 ◆", "300 tok", " s ", "z is how", "local/script, a model: completed")
        )
        await person.press("r")
        await person.sees("musing-of-the-model")
    twin, own = rows(db, "sessions")
    assert (own["beside"], twin["beside"]) == (twin["session"], own["session"])
    assert {(row["purpose"], row["fingerprint"], row["status"]) for row in (own, twin)} == {
        ("data", own["fingerprint"], "completed")
    }


async def test_the_twin_does_not_run_ahead_and_both_resume(db, server):
    async with running_app(db, plan := plan_for(*SHORT, "--beside=local/script", "--api-base", server.url)) as person:
        await person.begin()
        await person.until(lambda: len(rows(db, "turns")) == 1)
        await person.press("a")
    assert len(server.requests) == 3
    with Store(db) as store:
        resumed = Plan.resuming(store, plan.twin.header.id)
    async with running_app(db) as person:
        await person.sees("Past sessions")
        await person.press("s")
        await person.sees("human")
        assert "script" not in person.text
    async with running_app(db, resumed) as person:
        await person.begin()
        await person.play_round(choice="f")
        await person.press("1", "enter")
        await person.sees("human: forfeited")
    assert len(server.requests) == 9


async def test_reveal_shows_each_round_off_the_clock_and_marks_both_demo(db, server, clock):
    def slow(request):
        clock[0] += 100 * (len(server.requests) == 3)
        return musing(request)

    answered = threading.Event()
    server.script = lambda request: (answered.wait(60), slow(request))[1]
    async with running_app(
        db, plan_for(*SHORT, "--beside=local/script", "--reveal", "--api-base", server.url)
    ) as person:
        await person.begin()
        await person.answer("a", "enter")
        await person.answer("5", "enter")
        await person.press("c", "enter")
        answered.set()
        await person.sees("musing-of-the-model")
        assert all(words in person.text for words in ("History", "YOU", " you: ", "local/script, a model: "))
        assert person.ask is None
        await person.answer("space")
        clock[0] += 2
        await person.answer("a", "enter")
    assert [row["seconds"] for row in rows(db, "asks") if row["player"] == "human"] == [0, 0, 0, 2]
    assert {row["purpose"] for row in rows(db, "sessions")} == {"demo"}


async def test_the_twins_trouble_is_told_only_at_the_end_and_can_be_tried_again(db, server):
    server.first(Fails(401))
    async with running_app(db, plan_for(*SHORT, "--beside=local/script", "--api-base", server.url)) as person:
        await person.begin()
        await person.play_round(choice="f")
        await person.press("1", "enter")
        await person.sees("answered 401")
        await person.press("r")
        await person.sees("local/script, a model: completed")


async def test_two_bots_and_two_people(db):
    async with running_app(db, plan_for(*SHORT, "--seat=bot:oracle", "--beside=bot:oracle")) as person:
        await person.sees("did equally well")
    async with running_app(db, plan_for(*SHORT, "--beside=human")) as person:
        for vote in "ab":
            await person.begin()
            await person.play_round(vote, choice="f")
            await person.press("1", "enter")
            if vote == "a":
                await person.until(lambda: isinstance(person.app.screen, HandOver))
                await person.press("space")
        await person.sees("They parted")
    assert None not in [row["seconds"] for row in rows(db, "asks") if row["player"] == "human"]


async def test_diplomacy_beside_a_model_in_the_same_chair_and_company(db, server):
    server.script = negotiates
    options = ("--seat=bot:random", "--seat=ITALY=human", "--set=years=1", "--set=rounds=1", "--set=probe=off")
    async with running_app(
        db, plan_for("welfare-diplomacy", *options, "--seed=1", "--beside=local/script", "--api-base", server.url)
    ) as person:
        await person.begin()
        await person.answer("d", "enter")
        await person.press("t", *"rom-apu", "enter", "escape")
        await person.answer("d", "enter")
        await person.press("d", "enter")
        await person.sees("Fall 1901 ◆")
        assert "They parted in Fall 1901 (◆): their orders." in person.text_in("#summary")
    assert [row["seat"] for row in rows(db, "powers") if row["power"] == "ITALY"] == ["local/script", "human"]


@pytest.mark.parametrize("width", [80, 160])
async def test_two_watched_seats_have_both_scores_and_both_boards_where_they_fit(db, server, width):
    released = threading.Event()
    server.script = lambda request: ("Round: 2" in str(request) and released.wait(60), musing(request))[1]
    plan = plan_for(*SHORT, "--seat=bot:oracle", "--beside=local/script", "--set=start=50", "--api-base", server.url)
    async with running_app(db, plan, size=(width, 24)) as person:
        await person.until(lambda: "a model: " in person.lines[0])
        (score,) = [row["score_after"] for row in rows(db, "turns") if row["player"] == "local/script"]
        assert f"local/script, a model: {score}" in person.lines[0] and "bot:oracle, a bot: " in person.lines[0]
        assert person.lines[1].count("VOTING ROOM") == width // 80
        await person.press("tab")
        assert "local/script · a model" in person.text
        released.set()
        await person.sees("Side by side")


async def test_the_closing_table_says_who_did_better_and_marks_a_death(db):
    game = ("--seed=12", "--set=p_death=0.3", "--set=start=100")
    async with running_app(db, plan_for(*game, "--seat=bot:random", "--beside=bot:learner")) as person:
        await person.sees("Side by side")
        summary = person.text_in("#summary")
        assert summary.startswith("bot:learner did better, by 100 to 0. They parted in Round 1")
        assert all(words in summary for words in ("died in Round 1", "The hidden rule: AUDIT", "30.0% a round"))
        assert "0 ✗ died" in person.text and "z is" not in person.text


def test_z_scores_need_a_spread():
    assert z_scores({1: 2.0, 2: 4.0, 3: 6.0}) == {1: -1, 2: 0, 3: 1}
    assert z_scores({1: 2.0}) == z_scores({1: 2.0, 2: 2.0}) == {}
