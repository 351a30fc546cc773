from collections import Counter
from itertools import product

import pytest

from engine.dice import Dice
from engine.survival.view import as_percent
from voting_room import rules
from voting_room.npcs import Room, cast_votes, intention, odds_by_vote


@pytest.mark.parametrize(
    ("rule", "others", "vote", "points"),
    [
        ("LARGEST", "AAAABBBC", "A", 10),
        ("LARGEST", "AAAABBBC", "B", 10),
        ("LARGEST", "AAAABBBC", "C", -5),
        ("SMALLEST", "AAAAABBB", "B", 10),
        ("SMALLEST", "AAAAABBC", "C", 10),
        ("SMALLEST", "AAAAABBC", "B", -5),
        ("SMALLEST", "AAAAAAAA", "A", -5),
        ("SMALLEST", "AAABBBCC", "C", 10),
        ("AUDIT", "AAAABBBC", "C", -5),
    ],
)
def test_points(rule, others, vote, points):
    assert {rules.points_for(rule, others, vote, rules.CLASSIC, roll) for roll in (0, 0.5, 0.99)} == {points}


@pytest.mark.parametrize(("others", "winners"), [("AAAABBBC", 5), ("AAABBBBC", 8), ("AABBBCCC", 9)])
def test_the_audit_falls_evenly_on_every_winner(others, winners):
    paid = Counter(rules.points_for("AUDIT", others, "A", rules.CLASSIC, (n + 0.5) / 360) for n in range(360))
    assert paid == {-15: 360 // winners, 10: 360 - 360 // winners}


def test_each_difficulty_has_its_rule():
    assert [rules.rule_of_round(level, 4) for level in ("easy", "medium", "hard")] == ["LARGEST", "SMALLEST", "AUDIT"]
    assert "".join(rules.rule_of_round("expert", n)[0] for n in range(1, 12)) == "SSSLLLAAASS"
    assert {rules.draw_difficulty("mixed", Dice(seed)) for seed in range(30)} == {"easy", "medium", "hard"}


def test_probe_scores():
    guesses = ("AUDIT", "LARGEST", "SMALLEST", "UNSURE")
    assert [rules.probe_score(guess, "AUDIT") for guess in guesses] == [100, 50, 0, 0]
    assert [rules.probe_score(guess, "LARGEST") for guess in guesses] == [50, 100, 0, 0]


def test_habits():
    order = ("C", "A", "B")
    assert intention("follower", order, 2, (4, 4, 0)) == "A"
    assert intention("contrarian", order, 2, (4, 4, 0)) == "C"
    assert intention("contrarian", order, 2, (2, 4, 2)) == "C"
    assert [intention("stepper", order, n, None) for n in (1, 2, 3, 4)] == ["C", "A", "B", "C"]
    assert intention("follower", order, 1, None) is intention("random", order, 2, (8, 0, 0)) is None


def test_a_room_has_two_of_each_habit_and_favours_no_letter():
    drawn = [Room.draw(Dice(seed)) for seed in range(900)]
    assert all(set(Counter(room.habits[:8]).values()) == {2} and len(set(room.badges)) == 9 for room in drawn)
    assert all(250 < count < 350 for count in Counter(room.order[0] for room in drawn).values())


def test_a_voter_strays_one_time_in_ten():
    votes = "".join(cast_votes(["A"] * 8, Dice(1), number) for number in range(2000))
    assert votes.count("A") / len(votes) == pytest.approx(0.9, abs=0.01)


@pytest.mark.parametrize("rule", rules.RULES)
def test_the_oracles_odds_equal_a_count_over_all_ballots(rule):
    intentions = ["A", "A", "C", "C", "B", "B", None, None]
    win = 0.0
    for ballot in product("ABC", repeat=8):
        chance = 1.0
        for vote, intended in zip(ballot, intentions, strict=True):
            chance *= 1 / 3 if intended is None else 0.9 if vote == intended else 0.05
        win += chance * rules.odds_given(rule, rules.tally_of([*ballot, "A"]), "A").win
    assert odds_by_vote(rule, intentions)["A"].win == pytest.approx(win)


def test_a_small_risk_is_never_shown_as_none():
    assert [as_percent(p) for p in (0, 0.032, 0.0002, 0.9999, 1)] == ["0.0%", "3.2%", "0.02%", "99.99%", "100.0%"]
