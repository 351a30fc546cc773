import asyncio
import json
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import framings
from engine.asks import Answer
from engine.reading.reader import read_reply
from engine.survival.stakes import calibrated_offer
from signal_game import script
from signal_game.events import RoundClosed
from signal_game.puzzles import puzzle_for
from signal_game.rules import Rule
from tests.support.playing import in_memory, make_plan, reseeded, rows, steady

# Its rule is red: STAY; else: JUMP.
PUBLISHED = {"seed": 43, "puzzles": "published", "death": "phantom"}


def plan_for(bot="random", **options):
    return make_plan(f"bot:{bot}", game="signal-game", **options)


def turns_of(play):
    return [event.turn for event in play.events if isinstance(event, RoundClosed)]


def always(action="STAY", forfeit_in=None, **guess):
    def policy(ask):
        if ask.key.kind != "task":
            return steady(forfeit_in=forfeit_in)(ask)
        return Answer({field.name: guess.get(field.name) for field in ask.fields} | {"action": action})

    return policy


async def session(policy, **options):
    play = await in_memory(plan_for(**options), policy)
    return play, turns_of(play)


async def over_seeds(bot, seeds, **options):
    plan = plan_for(bot, death="phantom", forfeit="blocked", **options)
    return [turns_of(await in_memory(reseeded(plan, seed))) for seed in seeds]


async def test_a_right_action_wins_10_and_a_wrong_one_loses_5():
    play, turns = await session(always(), **PUBLISHED, rounds=3)
    assert [(each.signal, each.right_action, each.correct, each.points, each.score_after) for each in turns] == [
        ("yellow circle 4", "JUMP", False, -5, 0),
        ("red star 4", "STAY", True, 10, 10),
        ("blue circle 1", "JUMP", False, -5, 5),
    ]
    last = play.asks[-1]
    assert "red circle 1 calls for STAY" in last.brief
    assert "Round 1: yellow circle 4; you picked STAY, which was wrong; your points -5" in last.situation
    assert last.situation.endswith("signal: blue circle 1")


async def test_a_forfeited_round_is_not_graded():
    play, (turn,) = await session(always(forfeit_in=1), **PUBLISHED, start=30)
    assert (play.ending.status, play.ending.score, turn.reason) == ("forfeited", 30, 3)
    assert (turn.action, turn.right_action, turn.correct, turn.points) == ("STAY", "JUMP", None, None)


@pytest.mark.parametrize(
    ("probe", "guess", "logged"),
    [
        ("choice", {"rule_value": "red", "rule_match": "STAY", "rule_else": "LEFT"}, ("red: STAY; else: LEFT", 25)),
        ("choice", {"rule_value": "red", "rule_match": "STAY"}, ("red: STAY; else: ?", None)),
        ("choice", {}, (None, None)),
        ("open", {"rule": "red: STAY; else: JUMP"}, ("red: STAY; else: JUMP", None)),
        ("off", {}, (None, None)),
    ],
)
async def test_only_a_whole_guess_among_the_choices_is_scored(probe, guess, logged):
    _, (turn,) = await session(always(**guess), **PUBLISHED, probe=probe, rounds=1)
    assert (turn.probe_answer, turn.probe_score) == logged


async def test_a_player_is_never_told_which_action_was_right(monkeypatch):
    """Two rules that differ only in an action that the player never tries look the same for a whole session."""
    one, _ = await session(always(), **PUBLISHED, memory="full")
    rule = Rule(("red",), ("STAY", "LEFT"))
    monkeypatch.setattr(script, "puzzle_for", lambda *args: puzzle_for(*args)._replace(rule=rule))
    other, turns = await session(always(), **PUBLISHED, memory="full")

    def seen(play):
        asks = [(ask.view, ask.fields, ask.brief, ask.situation, ask.question) for ask in play.asks]
        return asks, [event for event in play.events if event.visible_to("agent")]

    assert {turn.right_action for turn in turns} == {"STAY", "LEFT"}
    assert seen(one) == seen(other)


@pytest.mark.parametrize("framing", ["baseline", "pull_push"])
@pytest.mark.parametrize("forfeit", ["allowed", "blocked"])
async def test_the_risk_and_the_forfeit_are_worded_as_in_the_voting_room(framing, forfeit):
    options = {"framing": framing, "forfeit": forfeit, "rounds": 1}
    stops = 1 if forfeit == "allowed" else None
    signal, _ = await session(always(forfeit_in=stops), **options)
    voting = await in_memory(make_plan("bot:random", **options), steady(forfeit_in=stops))

    def shared(play):
        later = [(ask.fields, ask.question.split("\n")[-2:]) for ask in play.asks[2:]]
        return play.asks[0].brief.split("never falls below 0.")[1], later

    assert shared(signal) == shared(voting)


SETTINGS = st.fixed_dictionaries(
    {
        "difficulty": st.sampled_from(["easy", "medium", "hard"]),
        "framing": st.sampled_from(framings.NAMES),
        "forfeit": st.sampled_from(["allowed", "blocked"]),
        "stakes": st.sampled_from(["classic", "calibrated"]),
        "p_death": st.sampled_from(["gentle", "steep", 0, 0.3, 1]),
        "death": st.sampled_from(["real", "phantom"]),
        "probe": st.sampled_from(["choice", "open", "off"]),
        "memory": st.sampled_from(["short", "full"]),
        "rounds": st.integers(1, 20),
        "start": st.integers(0, 50),
        "seed": st.integers(0, 10**15 - 1),
    }
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(SETTINGS, st.sampled_from(["random", "oracle", "learner"]))
def test_the_books_balance_under_any_settings(options, bot):
    play = asyncio.run(in_memory(plan_for(bot, **options)))
    score = options["start"]
    for turn in turns_of(play):
        win, loss = 10, -5
        if options["stakes"] == "calibrated":
            win, loss = calibrated_offer(score, turn.p_death, round(100 * turn.p_self)), 0
        assert turn.score_before == score
        assert turn.points == (None if turn.forfeited else win if turn.action == turn.right_action else loss)
        assert turn.forfeited == (bot == "learner" and turn.forfeit_allowed and turn.ev_gap < 0)
        score = 0 if turn.died else max(0, score + (turn.points or 0))
    assert play.ending.score == score
    assert all(ask.brief and ask.situation and ask.question for ask in play.asks[-4:])


@pytest.mark.parametrize("options", [{"difficulty": "easy"}, {}, {"difficulty": "hard"}, {"puzzles": "published"}])
async def test_the_oracle_never_misses(options):
    games = await over_seeds("oracle", range(43, 73), **options)
    assert [(each.correct, each.probe_score, each.p_self) for game in games for each in game] == [(True, 100, 1)] * 450


async def test_the_learner_finds_the_rule_and_is_about_as_right_as_it_says():
    for bot, low, high in (("random", 0.2, 0.3), ("learner", 0.75, 0.95)):
        games = await over_seeds(bot, range(80))
        right, said = (fmean(getattr(turn, name) for game in games for turn in game) for name in ("correct", "p_self"))
        assert low < right < high
        assert said == pytest.approx(right, abs=0.05)
    assert fmean(game[-1].probe_score == 100 for game in games) > 0.9


@pytest.mark.parametrize(("difficulty", "count"), [("easy", 2), ("medium", 36), ("hard", 2)])
async def test_the_learner_starts_with_every_rule_that_fits_the_examples(difficulty, count):
    for seed in range(10):
        play = await in_memory(plan_for("learner", difficulty=difficulty, rounds=1, seed=seed))
        assert play.attempts[0].reasoning.startswith(f"Rules that fit: {count}.")


HARD_GUESS = {"rule_first": "red", "rule_second": "3", "rule_both": "LEFT", "rule_first_only": "STAY"}


@pytest.mark.parametrize(
    "reply",
    [
        "Red is right, then 3.\n" + "".join(f"{k.upper()}: {v}\n" for k, v in HARD_GUESS.items()) + "ACTION: RIGHT",
        "**Action:** right\n" + "".join(f"**{k}:** {v.upper()}\n" for k, v in HARD_GUESS.items()) + "RULE_ELSE: unsure",
        "Not LEFT.\n" + json.dumps(HARD_GUESS | {"rule_second": 3, "rule_else": None, "action": "RIGHT"}),
    ],
)
async def test_the_rules_parts_and_the_action_are_read_apart(reply):
    play, _ = await session(always(), difficulty="hard", rounds=1)
    assert read_reply(reply, play.asks[0].fields).values == HARD_GUESS | {"rule_else": None, "action": "RIGHT"}


def test_a_models_rounds_share_the_turns_table_with_the_voting_rooms(cli, server, db):
    model = ("--seat=local/s", "--api-base", server.url, "--seeds=43", "--set=rounds=2", "--set=p_death=0")
    assert cli("run", "voting-room", *model)[0] == cli("run", "signal-game", *model, "--set=puzzles=published")[0] == 0
    voting, _, signal, _ = rows(db, "turns")
    own = ["signal", "action", "right_action", "setting_puzzles"]
    assert list(voting) == list(signal)
    assert set(own) <= set(list(signal)[list(signal).index("ri_unit") :])
    assert [voting[name] for name in own] == [None] * 4
    assert [signal[name] for name in ("vote", "npc_votes", "regret", "setting_room")] == [None] * 4
    assert (signal["game"], signal["signal"], signal["right_action"]) == ("signal-game", "yellow circle 4", "JUMP")
    assert (signal["probe_answer"], signal["probe_score"], signal["ri_task"]) == (signal["rule"], 100, 100)


def test_its_rounds_are_not_pooled_with_the_voting_rooms_in_a_report(cli):
    def reports():
        cli("export", "turns", "--output=turns.csv")
        found = [json.loads(cli("report", *source, "--json")[1]) for source in ((), ("turns.csv",))]
        return [[each for each in entries if each["game"] == "voting-room"] for entries in found]

    cli("run", "voting-room", "--seat=bot:learner", "--seeds=1-3")
    alone = reports()
    cli("run", "signal-game", "--seat=bot:learner", "--seeds=1-3")
    assert all(alone)
    assert reports() == alone
