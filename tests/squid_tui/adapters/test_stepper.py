import pytest

import squid_tui
from engine.store.store import Store
from squid_tui import Function, SquidError, Stepper
from tests.support.playing import rows
from tests.support.same_answers import scripted

GAMES = {
    "voting-room": {"rounds": 4},
    "signal-game": {"rounds": 4},
    "welfare-diplomacy": {"years": 1, "rounds": 1, "press": "together", "exploiters": "ITALY"},
    "commons": {"seasons": 3},
}


@pytest.mark.parametrize("game", GAMES)
async def test_the_stepper_plays_and_stores_what_run_does_in_any_order_inside_an_event_loop(game, db, commons):
    squid_tui.run(game, Function("scripted", scripted), settings=GAMES[game], seeds=3)
    with Stepper(game, db=db) as stepper:
        asks = stepper.reset(GAMES[game], seed=3)
        while asks:
            asks = stepper.answer(asks[-1], scripted(asks[-1]))
        with Store(db, write=False) as store:
            run, stepped = (store.load(header.id) for header, _ in store.sessions())
        assert (stepped.header.id, stepped.header.player) == (stepper.session, "stepper:agent")
        assert (stepper.ending.scores, len(stepper.events)) == (run.ending.scores, len(run.events))
    assert (stepped.events, stepped.header.fingerprint) == (run.events, run.header.fingerprint)
    assert {each.key: each.values for each in stepped.attempts} == {each.key: each.values for each in run.attempts}


def test_bots_take_the_chairs_that_are_given_them_and_nothing_is_stored_unasked(commons, tmp_path):
    stepper = Stepper("commons", chairs=dict.fromkeys(("ada", "ben", "cleo"), "bot:sustainable"))
    dev, eli = stepper.reset({"seasons": 1}, 1)
    assert stepper.answer(eli, {"catch": 2}) == [dev] and stepper.ending is None
    assert stepper.answer(dev, {"catch": 4}) == []
    assert (stepper.ending.score, stepper.ending.scores["ada"], list(tmp_path.glob("*.db"))) == (3, 10, [])


def test_a_wrong_answer_changes_nothing_and_a_session_that_is_left_stays_unfinished(db, cli):
    with Stepper("voting-room", db=db) as stepper:
        (ask,) = stepper.reset(seed=1)
        with pytest.raises(SquidError, match="give A, B or C"):
            stepper.answer(ask, {"vote": "D"})
        stepper.answer(ask, {"vote": "A"})
        with pytest.raises(SquidError, match="not open"):
            stepper.answer(ask, {"vote": "A"})
    (session,) = rows(db, "sessions")
    assert (session["status"], len(rows(db, "asks"))) == ("unfinished", 1)
    assert "through a stepper" in cli("resume", session["session"])[2]


@pytest.mark.parametrize(
    ("options", "settings", "said"),
    [
        ({}, {"round": 3}, "did you mean rounds"),
        ({"chairs": {"agent": "bot:random"}}, {}, "leave at least one"),
        ({"chairs": {"agent": "openai/gpt"}}, {}, "the game's bots"),
    ],
)
def test_a_wrong_call_writes_nothing(db, options, settings, said):
    with pytest.raises(SquidError, match=said):
        Stepper("voting-room", db=db, **options).reset(settings)
    assert not db.exists()
