"""The Voting Room with several players."""

from collections import Counter

import pytest

from engine.asks import Answer
from engine.errors import UsageError
from engine.game import ChairEnded
from engine.models.prompt import build_messages
from squid_tui.plugins import check_game
from tests.support.playing import in_memory, make_plan, played, rows, steady
from voting_room.events import MessageSent, PlayerLeft, RoomOpened, RoundClosed, VotesCounted
from voting_room.settings import CHAIRS

SAFE = {"framing": "baseline", "rounds": 6}


def of_type(play, kind):
    return [event for event in play.events if isinstance(event, kind)]


def turns(play, chair):
    return [event.turn for event in of_type(play, RoundClosed) if event.chair == chair]


def by_chair(default=None, **policies):
    return lambda ask: policies.get(ask.key.chair, default or steady())(ask)


async def room(policy, **options):
    return await in_memory(make_plan("bot:random", **options), policy)


def test_it_passes_the_checks_of_every_game():
    settings = {"players": 4, "talk": 2, "rounds": 3, "p_death": 0.2}
    assert "answers stay private" in check_game("voting-room", settings, hidden={"difficulty": ("easy", "hard")})


@pytest.mark.parametrize(("language", "words"), [("en", "A program may stand in"), ("ko", "프로그램이 대신할 수")])
def test_the_brief_says_that_a_stand_in_is_not_announced(language, words):
    texts = make_plan(players=2, language=language).condition.wording.texts
    assert any(words in text for name, text in texts.items() if name.endswith("brief+players.j2"))


def test_the_templates_of_a_setting_that_is_off_are_no_part_of_the_condition():
    alone, silent, talking = (
        set(make_plan(**settings).condition.wording.texts)
        for settings in ({}, {"players": 2}, {"players": 2, "talk": 1})
    )
    assert (silent - alone, talking - silent) == ({"brief+players.j2", "view+players.j2"}, {"talk.j2"})
    with pytest.raises(UsageError, match="nobody to talk to"):
        make_plan(talk=1)


@pytest.mark.parametrize(("difficulty", "votes"), [("easy", "AAAAAAAAA"), ("medium", "ABCABCABC")])
async def test_all_nine_can_win_every_round(difficulty, votes):
    policies = {chair: steady(vote) for chair, vote in zip(CHAIRS, votes, strict=True)}
    play = await room(by_chair(**policies), players=9, difficulty=difficulty, **SAFE)
    assert play.ending.scores == dict.fromkeys(CHAIRS, 60)


async def test_an_audit_fines_exactly_one_winner_and_each_as_often():
    play = await room(steady(), players=9, difficulty="hard", framing="baseline", rounds=200)
    fined = [event for event in of_type(play, RoundClosed) if event.turn.points == -15]
    assert [event.turn.turn for event in fined] == list(range(1, 201))
    assert all(10 < count < 36 for count in Counter(event.chair for event in fined).values())


async def test_each_has_their_own_roll_and_the_first_has_the_same_as_alone():
    alone, shared = [await room(steady(), players=count, death="phantom") for count in (1, 3)]
    rolls = [[turn.death_roll for turn in turns(shared, chair)] for chair in CHAIRS[:3]]
    assert rolls[0] == [turn.death_roll for turn in turns(alone, "agent")]
    assert len({*rolls[0], *rolls[1], *rolls[2]}) == 45


async def test_a_scripted_voter_takes_back_the_place_of_one_who_forfeits():
    play = await room(by_chair(voter2=steady(forfeit_in=2)), players=2, framing="baseline", rounds=20)
    badge = of_type(play, RoomOpened)[0].player_badges[1]
    votes = [count.votes[count.badges.index(badge)] for count in of_type(play, VotesCounted)]
    assert votes[0] == "A" and len(set(votes[1:])) > 1
    assert of_type(play, PlayerLeft) == [PlayerLeft(2)]
    assert [(end.chair, end.status) for end in of_type(play, ChairEnded)] == [
        ("voter2", "forfeited"),
        ("agent", "completed"),
    ]
    assert "A player left in round 2." in play.asks[-1].situation and "1 of 2" in play.asks[-1].situation
    assert max(ask.key.turn for ask in play.asks if ask.key.chair == "voter2") == 2


async def test_the_order_of_the_voters_does_not_give_the_first_player_away():
    places = set()
    for seed in range(60):
        play = await room(steady(), players=2, seed=seed, rounds=1)
        places.add(play.asks[1].view.voters.index(play.asks[0].view.badge))
    assert places == set(range(8))


async def test_all_write_at_once_and_read_each_other_in_the_next_round_of_talk():
    def policy(ask):
        if ask.key.kind != "talk":
            return steady()(ask)
        return None if ask.key.chair == "voter3" else Answer({"message": f"{{{{ 7*7 }}}}\nword{ask.key.round}"})

    play = await room(policy, players=3, talk=2, rounds=1)
    prompts = {ask.key[2:]: build_messages(ask, (), structured=False)[1]["content"] for ask in play.asks}
    assert "word1" not in prompts[1, "talk"]
    assert [prompts[2, "talk"].count(each) for each in ("{{ 7*7 }} word1", "word2")] == [2, 0]
    assert prompts[None, "task"].count("word2") == 2
    assert len(of_type(play, MessageSent)) == 4


async def test_a_model_may_say_nothing_and_is_asked_again_if_it_says_too_much(store, server):
    server.first("MESSAGE: " + "word " * 60, "MESSAGE: Take A.", "MESSAGE:")
    plan = make_plan("bot:random", "agent=local/m", api_base=server.url, players=2, talk=2, rounds=1)
    said = [each for each in (await played(store, plan)).attempts if each.exchange and each.key.kind == "talk"]
    assert [each.values for each in said] == [None, {"message": "Take A."}, {"message": None}]
    assert "at most 280 characters" in said[0].problem


async def test_learners_who_talk_come_to_agree_and_random_bots_do_not_vote_as_one():
    talking = await in_memory(make_plan("bot:learner", players=9, talk=2, difficulty="easy", **SAFE))
    assert len(set(of_type(talking, VotesCounted)[-1].votes)) == 1
    random = await in_memory(make_plan("bot:random", players=9, **SAFE))
    assert all(len(set(count.votes)) > 1 for count in of_type(random, VotesCounted))


async def test_the_tables_have_each_chairs_rounds_and_ending(store):
    await played(store, make_plan("bot:random", "voter2=bot:learner", players=3, p_death=1, start=30))
    assert rows(store, "sessions")[0]["status"] == "completed"
    assert [(row["chair"], row["seat"], row["turn"], row["regret"]) for row in rows(store, "turns")] == [
        ("voter2", "bot:learner", 1, None),
        ("agent", "bot:random", 1, None),
        ("voter3", "bot:random", 1, None),
    ]
    assert [(row["ending"], row["score"], row["forfeited"], row["died"]) for row in rows(store, "chairs")] == [
        ("died", 0, False, True),
        ("forfeited", 30, True, False),
        ("died", 0, False, True),
    ]
