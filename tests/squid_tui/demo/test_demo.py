import pytest

from squid_tui.tui.demo.app import DemoApp
from tests.support.driving import running_app
from tests.support.playing import make_plan, played, rows
from tests.support.server import Fails, negotiates, plays_on


def model_at(server):
    return make_plan("local/script", api_base=server.url).header.seats["agent"]


async def test_the_tour_runs_by_itself_labels_its_bots_and_ends_in_an_invitation(db):
    app, shown = DemoApp(db), {}
    app.tick = 3
    async with running_app(db, app=app) as person:

        def has_finished():
            if app.chapter:
                shown[" ".join(app.chapter.captions)] = type(app.chapter.shows).__name__
            return "Your turn" in person.text

        await person.until(has_finished)
        assert not db.exists()
        await person.press("1")
        await person.begin()
    assert list(shown.values())[-6:] == [
        "EndingScreen",
        "ReplayScreen",
        "ComparisonScreen",
        "Plan",
        "EndingScreen",
        "MeasuresScreen",
    ]
    assert all(words in " ".join(shown) for words in ("bot:random, a bot", "All seven here are bots"))
    assert [(row["player"], row["purpose"]) for row in rows(db, "sessions")] == [("human", "data")]


async def test_it_pauses_skips_and_ends_on_request(db):
    async with running_app(db, app=DemoApp(db), animated=True) as person:
        await person.sees("bot:learner, a bot")
        await person.sees("RULE")
        await person.press("space")
        await person.sees("Paused.")
        assert not person.app.screen.animator.is_animating
        # The key `n` in a Russian layout.
        await person.send("т")
        await person.sees("Two seats on one seed")
        await person.press("escape")
        await person.sees("Your turn")


async def test_skipping_just_as_a_chapter_runs_out_goes_on_with_the_tour(db):
    app = DemoApp(db)
    async with running_app(db, app=app) as person:
        await person.sees("The ending reveals")
        app.tick = 100
        await person.press("n")
        await person.sees("Your turn")


@pytest.mark.parametrize("trouble", [[Fails(401)], ["Hm."] * 3])
@pytest.mark.parametrize(("key", "finisher"), [("r", "local/script"), ("b", "bot:learner")])
async def test_a_model_that_fails_is_tried_again_or_replaced_by_a_labelled_bot(db, server, trouble, key, finisher):
    server.first("VOTE: A", *trouble)
    async with running_app(db, app=DemoApp(db, model_at(server))) as person:
        await person.sees("go on with bot:learner, a bot")
        await person.press(key)
        await person.sees("The ending reveals")
        assert finisher in person.text
    first, second = rows(db, "sessions")
    assert (second["player"], second["purpose"], second["forked_from"]) == (finisher, "demo", first["session"])


async def test_a_live_model_plays_both_games(db, server):
    server.script = lambda request: (negotiates if "Diplomacy" in str(request) else plays_on)(request)
    app = DemoApp(db, model_at(server))
    app.tick = 10
    async with running_app(db, app=app) as person:
        await person.sees("Your turn")
    assert [(row["game"], row["purpose"]) for row in rows(db, "sessions") if row["player"] == "local/script"] == [
        ("voting-room", "demo"),
        ("welfare-diplomacy", "demo"),
    ]


async def test_stored_sessions_are_presented_and_left_as_they_are(store, db):
    logs = [await played(store, make_plan(f"bot:{name}", rounds=2)) for name in ("oracle", "random")]
    async with running_app(db, app=DemoApp(db, logs=logs)) as person:
        for words in ("bot:oracle, a bot beside bot:random", "Side by side", "What is measured"):
            await person.sees(words)
            await person.press("n")
        await person.sees("Your turn")
    assert len(rows(db, "sessions")) == 2
