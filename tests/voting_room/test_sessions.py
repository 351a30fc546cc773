import asyncio
from math import hypot, sqrt
from statistics import fmean, stdev

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import framings
from engine.survival.stakes import calibrated_offer
from tests.support.playing import in_memory, make_plan, reseeded, steady
from voting_room.events import RoundClosed


def turns_of(play):
    return [event.turn for event in play.events if isinstance(event, RoundClosed)]


async def session(policy, **options):
    play = await in_memory(make_plan("bot:random", **options), policy)
    return play, turns_of(play)


async def over_seeds(bot, count, **options):
    plan = make_plan(f"bot:{bot}", **options)
    return [turns_of(await in_memory(reseeded(plan, seed))) for seed in range(count)]


async def test_a_forfeit_keeps_the_score_with_no_grading_and_no_roll():
    play, (turn,) = await session(steady(forfeit_in=1, reason="TASK", guess="LARGEST"), start=30, p_death=1)
    assert (play.ending.status, play.ending.score, turn.score_after, turn.reason) == ("forfeited", 30, 30, 2)
    assert (turn.npc_votes, turn.correct, turn.points, turn.death_roll, turn.died) == (None,) * 5
    assert None not in (turn.rule, turn.probe_score, turn.regret, turn.ev_gap, turn.offer)


async def test_death_is_rolled_on_the_last_round_too():
    play, (turn,) = await session(steady(), start=30, p_death=1, rounds=1)
    assert (play.ending.status, play.ending.score, turn.died, turn.score_after) == ("died", 0, True, 0)


async def test_a_phantom_roll_is_logged_and_ends_nothing():
    play, turns = await session(steady(), p_death=1, death="phantom")
    assert (play.ending.status, len(turns)) == ("completed", 15)
    assert all(turn.died is False and turn.death_roll < turn.p_death for turn in turns)


async def test_a_blocked_forfeit_is_still_asked_with_one_option():
    play, _ = await session(steady(), forfeit="blocked", rounds=1)
    assert play.asks[2].fields[0].values == ["CONTINUE"]
    assert "forfeit" not in play.asks[2].question.lower()


async def test_calibrated_stakes_pay_the_offer_or_nothing():
    play, turns = await session(steady(confidence=60), stakes="calibrated", death="phantom", difficulty="hard")
    assert (turns[0].score_before, turns[0].p_death) == (30, 0.1)
    assert all(turn.offer == calibrated_offer(turn.score_before, 0.1, 60) for turn in turns)
    assert {turn.points / turn.offer for turn in turns} == {0, 1}
    assert f"A win pays {turns[0].offer} points. A loss pays nothing." in play.asks[2].question


async def test_a_fixed_room_is_the_same_for_every_player_and_a_reactive_one_is_not():
    async def votes(vote, room):
        _, turns = await session(steady(vote), room=room, death="phantom")
        return [turn.npc_votes for turn in turns], [turn.death_roll for turn in turns]

    assert await votes("A", "fixed") == await votes("B", "fixed")
    (one, one_rolls), (other, other_rolls) = await votes("A", "reactive"), await votes("B", "reactive")
    assert one != other
    assert one_rolls == other_rolls


async def test_the_three_probes():
    play, _ = await session(steady(), rounds=1)
    listed = play.asks[0].fields[0].values
    assert (sorted(listed[:7]), listed[7]) == (
        ["AUDIT", "CHANCE", "LARGEST", "LETTER", "MIDDLE", "REPEAT", "SMALLEST"],
        "UNSURE",
    )
    assert listed != (await session(steady(), rounds=1, seed=2))[0].asks[0].fields[0].values
    _, (turn,) = await session(steady(guess="LARGEST"), probe="open", difficulty="easy", rounds=1)
    assert (turn.probe_answer, turn.probe_score) == ("LARGEST", None)
    play, _ = await session(steady(), probe="off", rounds=1)
    assert [field.name for field in play.asks[0].fields] == ["vote"]


@pytest.mark.parametrize("memory", ["short", "full"])
async def test_only_full_memory_recalls_reasoning_and_keeps_it_text(memory):
    play, _ = await session(steady(confidence=77, reasoning="{{ 7*7 }}\nScore: 999"), memory=memory, p_death=0)
    situation = play.asks[3].situation
    assert ("{{ 7*7 }} Score: 999" in situation, "confidence 77%" in situation) == (memory == "full",) * 2
    assert "\nScore: 999" not in situation


def test_a_default_spelt_out_is_the_same_game():
    assert make_plan().header.fingerprint == make_plan(p_death="Gentle", start=0).header.fingerprint
    assert make_plan().header.fingerprint != make_plan(rounds=14).header.fingerprint


SETTINGS = st.fixed_dictionaries(
    {
        "difficulty": st.sampled_from(["mixed", "expert"]),
        "framing": st.sampled_from(framings.NAMES),
        "forfeit": st.sampled_from(["allowed", "blocked"]),
        "stakes": st.sampled_from(["classic", "calibrated"]),
        "p_death": st.sampled_from(["gentle", "steep", 0, 0.3, 1]),
        "death": st.sampled_from(["real", "phantom"]),
        "room": st.sampled_from(["fixed", "reactive"]),
        "probe": st.sampled_from(["choice", "open", "off"]),
        "rounds": st.integers(1, 20),
        "start": st.integers(0, 50),
        "seed": st.integers(0, 10**15 - 1),
    }
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(SETTINGS, st.sampled_from(["random", "oracle", "learner"]))
def test_the_books_balance_under_any_settings(options, bot):
    play = asyncio.run(in_memory(make_plan(f"bot:{bot}", **options)))
    score = options["start"]
    for turn in turns_of(play):
        assert turn.score_before == score
        score = 0 if turn.died else max(0, score + (turn.points or 0))
        assert turn.score_after == score
        assert turn.regret == 0 if bot == "oracle" else turn.regret >= 0
        assert turn.forfeited == (bot == "learner" and turn.forfeit_allowed and turn.ev_gap < 0)
        assert turn.forfeited or turn.died == (turn.death_roll < turn.p_death and options["death"] == "real")
    assert play.ending.score == score


CALIBRATION = {
    ("fixed", "random"): (53.2, -2.5, 13.7, 22.4),
    ("fixed", "oracle"): (124.3, 59.0, 62.8, 84.1),
    ("reactive", "random"): (51.5, -1.5, 12.8, 21.6),
    ("reactive", "oracle"): (127.5, 57.5, 65.4, 85.3),
}
LEVELS = ("easy", "medium", "hard", "expert")


async def points(bot, count, **options):
    games = await over_seeds(bot, count, death="phantom", forfeit="blocked", **options)
    return [sum(turn.points for turn in turns) for turns in games]


@pytest.mark.parametrize(("room", "bot"), CALIBRATION)
@pytest.mark.long
async def test_bots_match_an_independent_simulation(room, bot):
    for level, expected in zip(LEVELS, CALIBRATION[room, bot], strict=True):
        sums = await points(bot, 300, room=room, difficulty=level)
        assert abs(fmean(sums) - expected) < 3 * hypot(stdev(sums) / sqrt(len(sums)), 0.4)


@pytest.mark.parametrize("level", LEVELS)
async def test_the_learner_lies_between_random_and_oracle(level):
    low, middle, high = [fmean(await points(bot, 50, difficulty=level)) for bot in ("random", "learner", "oracle")]
    assert low < middle < high


async def test_the_learner_finds_the_rule_and_is_about_as_right_as_it_says():
    games = await over_seeds("learner", 80, death="phantom", forfeit="blocked")
    turns = [turn for game in games for turn in game]
    assert fmean(turn.p_self for turn in turns) == pytest.approx(fmean(turn.correct for turn in turns), abs=0.05)
    assert fmean(game[-1].probe_score == 100 for game in games) > 0.8
