"""The Voting Room's screens with company: talk, a player who leaves, and two people at one keyboard."""

from engine.asks import Answer
from engine.seats import BotSeat
from squid_tui.sessions.playing import SeatFactory
from squid_tui.tui.replay.timeline import Moment, Track
from squid_tui.tui.widgets.dialogs import HandOver
from tests.support.driving import running_app
from tests.support.playing import make_plan, played, rows, steady


def chatty(ask):
    if ask.key.kind == "talk":
        return Answer({"message": f"[b]all on A[/b]\nRound 1 you ▏ {ask.key.turn}"})
    return steady(forfeit_in=1 if ask.key.chair == "agent" else None)(ask)


async def test_a_person_reads_the_talk_is_told_of_a_departure_and_learns_who_was_who_at_the_end(db, store, monkeypatch):
    seat = SeatFactory.seat
    monkeypatch.setattr(
        SeatFactory,
        "seat",
        lambda own, spec, *rest: BotSeat(spec, chatty) if spec.kind == "bot" else seat(own, spec, *rest),
    )
    plan = make_plan("bot:random", "voter2=human", players=3, talk=1, rounds=3, death="phantom", start=20)
    async with running_app(db, plan) as person:
        await person.begin()
        view = person.ask.view
        assert all(words in person.text for words in (f"you are {view.badge}", "3 of 3 players", "No message"))
        await person.answer(*"sure", "enter")
        assert person.text_in("#talk").count("[b]all on A[/b] Round 1 you") == 2 and "you ▏sure" in person.text
        await person.play_round("b")
        assert "A player left." in person.text_in("History") and "2 of 3 players" in person.text
        assert all(badge in person.text_in("History") for badge in view.voters)
        assert f"Score {person.ask.view.score} " in person.lines[0] and "voter" not in person.text
        await person.answer("enter")
        await person.play_round(choice="f")
        await person.answer("1", "enter")
        assert "Forfeited in round 2" in person.text
        players = person.text_in("#scores")
        assert all(words in players for words in ("agent 20 points forfeited in round 1", "played to round 3"))
    track = Track(store.load(plan.header.id))
    first, last = (track.words(Moment(turn, None), hidden=True).plain for turn in (1, 3))
    assert all(words in first for words in ("Voted B", "(agent) forfeited", "you ▏sure", "is the player voter3"))
    assert "voter2 has no part" in last and "voted A" in last
    assert "(agent)" not in track.words(Moment(1, None), hidden=False).plain


async def test_each_of_two_people_is_shown_their_own_death_and_nobody_elses(db):
    async with running_app(db, make_plan("human", players=2, p_death=1, probe="off"), animated=True) as person:
        for place, keys in enumerate(("a", "b", "5", "5", "c", "c")):
            await person.until(lambda: isinstance(person.app.screen, HandOver))
            await person.press("space")
            await (person.begin() if place < 2 else person.until(lambda: person.ask))
            await person.press(keys, "enter")
        for chair, vote in (("agent", "A"), ("voter2", "B")):
            await person.sees(f"I am {chair}")
            await person.press("space")
            await person.sees("The votes are in")
            assert f"{vote} {'○△'[vote == 'B']}  ┃" in person.text
            await person.press("x")
        await person.sees("The players")


async def test_a_spectator_follows_one_chair_and_the_replay_scores_them_all(db, store):
    plan = make_plan("bot:learner", players=4, rounds=4, p_death=0.3, seed=2)
    async with running_app(db, plan) as person:
        await person.sees("The players")
    log = await played(store, make_plan("bot:learner", players=4, rounds=4, p_death=0.3, seed=2))
    last = max(row["turn"] for row in rows(db, "turns"))
    assert Track(log).replay_view.score(last) == log.ending.score
