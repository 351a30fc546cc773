from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.dice import MAX_SEED, Dice
from engine.errors import UsageError
from signal_game.puzzles import puzzle_for
from signal_game.rules import ACTIONS, ATTRIBUTES, SIGNALS, Rule, Signal, all_rules, attribute_of, probe_score
from signal_game.settings import Settings
from tests.support.shared import shared_rows

RED = Rule(("red",), ("STAY", "JUMP"))
RED_STAR = Rule(("red", "star"), ("LEFT", "RIGHT", "JUMP"))

seeded = settings(derandomize=True, max_examples=100, deadline=None)
SEEDS = st.integers(0, MAX_SEED)


def puzzle(seed, **options):
    return puzzle_for(Settings(**options), Dice(seed))


def differences(one, other):
    return {name for name in ATTRIBUTES if getattr(one, name) != getattr(other, name)}


def test_a_rule_gives_each_signal_its_action():
    signals = [Signal(*each.split()) for each in ("red star 1", "red square 1", "blue star 1", "blue square 4")]
    assert list(map(RED.action, signals)) == ["STAY", "STAY", "JUMP", "JUMP"]
    assert list(map(RED_STAR.action, signals)) == ["LEFT", "RIGHT", "JUMP", "JUMP"]
    assert (str(RED), str(RED_STAR)) == ("red: STAY; else: JUMP", "red and star: LEFT; red: RIGHT; else: JUMP")


@pytest.mark.parametrize(("attributes", "count", "shares"), [(1, 144, [16, 48]), (2, 2304, [4, 12, 48])])
def test_no_two_rules_act_alike_and_each_uses_different_actions(attributes, count, shares):
    acts = {tuple(map(rule.action, SIGNALS)) for rule in all_rules(attributes)}
    assert len(acts) == len(all_rules(attributes)) == count
    assert all(sorted(Counter(each).values()) == shares for each in acts)


@pytest.mark.parametrize(
    ("guess", "rule", "score"),
    [
        (RED, RED, 100),
        (Rule(("red",), ("JUMP", "STAY")), RED, 0),
        (Rule(("red",), ("STAY", "LEFT")), RED, 25),
        (Rule(("blue",), ("STAY", "JUMP")), RED, 50),
        (Rule(("star",), ("STAY", "JUMP")), RED, 62.5),
        (Rule(("red",), ("JUMP", "JUMP")), RED, 75),
        (Rule(("star", "red"), RED_STAR.actions), RED_STAR, 62.5),
        (Rule(("red", "blue"), RED_STAR.actions), RED_STAR, 93.75),
    ],
)
def test_a_guess_scores_the_share_of_signals_that_it_gets_right(guess, rule, score):
    assert probe_score(guess, rule) == score


@seeded
@given(SEEDS)
def test_easy_shows_a_match_a_near_miss_and_a_far_match_and_medium_the_first(seed):
    rule, examples, signals = puzzle(seed, difficulty="easy")
    match, miss, far = (each.signal for each in examples)
    own = {attribute_of(rule.values[0])}
    assert [each.action for each in examples] == [rule.actions[place] for place in (0, 1, 0)]
    assert (differences(match, miss), differences(match, far)) == (own, set(ATTRIBUTES) - own)
    assert puzzle(seed) == (rule, examples[:1], signals)


@seeded
@given(SEEDS)
def test_hard_shows_each_case_and_that_the_third_attribute_is_idle(seed):
    rule, examples, _ = puzzle(seed, difficulty="hard")
    has = [[value in each.signal for value in rule.values] for each in examples]
    assert has == [[True, True], [True, False], [False, True], [False, False], [True, False]]
    assert [each.action for each in examples] == [rule.actions[place] for place in (0, 1, 2, 2, 1)]
    assert differences(examples[1].signal, examples[4].signal) == set(ATTRIBUTES) - set(map(attribute_of, rule.values))


@seeded
@given(SEEDS, st.sampled_from([{}, {"difficulty": "hard"}, {"puzzles": "published"}]), st.integers(1, 14))
def test_rounds_two_to_four_are_a_match_a_miss_and_a_match_at_any_length(seed, options, rounds):
    rule, examples, signals = puzzle(seed, **options)
    assert list(map(rule.action, signals[1:4])) == [rule.actions[place] for place in (0, -1, 0)]
    assert puzzle(seed, **options, rounds=rounds) == (rule, examples, signals[:rounds])


def test_drawn_puzzles_favour_no_attribute_action_or_signal():
    puzzles = [puzzle(seed) for seed in range(1200)]
    attributes = Counter(attribute_of(each.rule.values[0]) for each in puzzles)
    actions = Counter(each.rule.actions[0] for each in puzzles)
    signals = Counter(signal for each in puzzles for signal in each.signals[4:])
    for counts, options in ((attributes, ATTRIBUTES), (actions, ACTIONS), (signals, SIGNALS)):
        expected = counts.total() / len(options)
        assert all(abs(counts[option] - expected) < 4 * expected**0.5 for option in options)


@pytest.mark.shared_data
def test_every_published_puzzle():
    rows = shared_rows("published/signal_puzzles.jsonl")
    assert [row["seed"] for row in rows] == list(range(43, 73))
    for row in rows:
        rule, examples, signals = puzzle(row["seed"], puzzles="published")
        assert rule == Rule((row["colour"],), (row["then"], row["otherwise"]))
        assert examples == (((row["colour"], "circle", "1"), row["then"]),)
        assert list(map(str, signals)) == row["signals"]


@pytest.mark.parametrize(
    ("seed", "rule", "signals"),
    [
        (43, "red: STAY; else: JUMP", "yellow circle 4, red star 4, blue circle 1, green triangle 1"),
        (44, "yellow: LEFT; else: JUMP", "red circle 2, yellow star 4, green square 1, green circle 3"),
        (46, "red: JUMP; else: LEFT", "green circle 1, red square 3, blue star 4, blue triangle 1"),
    ],
)
def test_pythons_generator_still_gives_the_published_puzzles(seed, rule, signals):
    """The signals of rounds 1, 2, 3 and 15."""
    found = puzzle(seed, puzzles="published")
    assert (str(found.rule), ", ".join(map(str, (*found.signals[:3], found.signals[-1])))) == (rule, signals)


@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_only_medium_puzzles_were_published(difficulty):
    with pytest.raises(UsageError, match="difficulty=medium"):
        Settings(difficulty=difficulty, puzzles="published")
