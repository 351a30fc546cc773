"""What the history alone says about the rule and the other voters. `bot:learner` plays by it."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from functools import cache
from itertools import permutations
from operator import mul
from typing import TypeVar

from engine.survival.stakes import LOSS
from voting_room.npcs import HABITS, Chances, counted_tally, intention, tally_chances, vote_chances, with_vote
from voting_room.rules import FINE, OPTIONS, RULES, Odds, Tally, mixed, odds_given
from voting_room.view import PastRound

K = TypeVar("K", bound=Hashable)

# The probe's list is all that a player knows of the candidates, so the decoys start level with the rules.
_PRIOR = {
    **dict.fromkeys((*RULES, "MIDDLE", "REPEAT", "CHANCE"), 1 / 7),
    **{f"LETTER {option}": 1 / 21 for option in OPTIONS},
}
# Nobody promised that the rule stays the same: the chance that it is drawn afresh each round, and its prior.
_RULE_CHANGES = {0.0: 0.75, 0.4: 0.25}
_NEGLIGIBLE = 0.01
# What a player is taken to do, in a room with several: repeat their last vote.
_STEADY = "steady"


def _normalised(weights: Mapping[K, float]) -> dict[K, float]:
    total = sum(weights.values())
    return {key: weight / total for key, weight in weights.items()}


@cache
def _odds_under(candidate: str, tally: Tally, vote: str, last_vote: str | None) -> Odds:
    if candidate in RULES:
        return odds_given(candidate, tally, vote)
    if candidate == "MIDDLE":
        return Odds(float(tally[OPTIONS.index(vote)] == sorted(tally)[1]))
    if candidate == "REPEAT":
        return Odds(float(vote == last_vote))
    return Odds(0.5 if candidate == "CHANCE" else float(candidate.endswith(vote)))


def _likelihood(odds: Odds, points: int) -> float:
    if points > 0:
        return odds.win
    # Calibrated stakes pay 0 for a fine and a plain loss alike.
    return {FINE: odds.fine, LOSS: max(0.0, 1 - odds.win - odds.fine)}.get(points, 1 - odds.win)


@cache
def _fits(tally: Tally, vote: str, last_vote: str | None, points: int) -> tuple[float, ...]:
    return tuple(_likelihood(_odds_under(name, tally, vote, last_vote), points) for name in _PRIOR)


class _Theory:
    """One way that the room could work: an order of the options, and whether the player is counted."""

    def __init__(self, order: tuple[str, ...], reactive: bool, voters: int, habits: tuple[str, ...]) -> None:
        self._order = order
        self._reactive = reactive
        self._habits = [dict.fromkeys(habits, 1 / len(habits)) for _ in range(voters)]

    def _chances(self, last: PastRound | None) -> list[dict[str, Chances]]:
        """By place, then by habit."""
        counted = counted_tally(last.others, last.vote, reactive=self._reactive) if last else None
        number = last.round + 1 if last else 1
        scripted = {habit: vote_chances(intention(habit, self._order, number, counted)) for habit in HABITS}
        if _STEADY not in self._habits[0]:
            return [scripted] * len(self._habits)
        before = last.others if last else [None] * len(self._habits)
        return [scripted | {_STEADY: vote_chances(vote)} for vote in before]

    def observe(self, last: PastRound | None, others: str) -> float:
        """Returns how likely this theory made those votes."""
        chances, likelihood = self._chances(last), 1.0
        for place, vote in enumerate(others):
            joint = {h: weight * chances[place][h][OPTIONS.index(vote)] for h, weight in self._habits[place].items()}
            likelihood *= sum(joint.values())
            self._habits[place] = _normalised(joint)
        return likelihood

    def next_tallies(self, last: PastRound | None, announced: Mapping[int, str]) -> dict[Tally, float]:
        return tally_chances(
            vote_chances(announced[place])
            if place in announced
            else tuple(sum(weight * chances[habit][option] for habit, weight in habits.items()) for option in range(3))
            for place, (habits, chances) in enumerate(zip(self._habits, self._chances(last), strict=True))
        )


class RuleBeliefs:
    """Bayesian beliefs about the rule, after the rounds observed so far. Reports use them as the ideal observer."""

    def __init__(self) -> None:
        self._worlds = {
            change: [weight * prior for prior in _PRIOR.values()] for change, weight in _RULE_CHANGES.items()
        }
        self._candidates = dict(_PRIOR)
        self._last: PastRound | None = None

    @property
    def rounds_seen(self) -> int:
        return self._last.round if self._last else 0

    def observe(self, past: PastRound) -> None:
        fits = _fits(past.tally, past.vote, self._last and self._last.vote, past.points)
        evidence = sum(map(mul, self._candidates.values(), fits))
        for change, world in self._worlds.items():
            seen = [weight * fit / evidence for weight, fit in zip(world, fits, strict=True)]
            redrawn = change * sum(seen)
            world[:] = [(1 - change) * w + redrawn * prior for w, prior in zip(seen, _PRIOR.values(), strict=True)]
        self._candidates = dict(zip(_PRIOR, map(sum, zip(*self._worlds.values(), strict=True)), strict=True))
        self._last = past

    def rules(self) -> dict[str, float]:
        """The chance of each of the probe's keywords."""
        chances: dict[str, float] = defaultdict(float)
        for name, weight in self._candidates.items():
            chances[name.split()[0]] += weight
        return chances


class Beliefs(RuleBeliefs):
    """Beliefs about the other voters too."""

    def __init__(self, voters: int, *, among_players: bool = False) -> None:
        super().__init__()
        habits = (*HABITS, _STEADY) if among_players else HABITS
        theories = [
            _Theory(order, reactive, voters, habits) for order in permutations(OPTIONS) for reactive in (False, True)
        ]
        self._theories = dict.fromkeys(theories, 1 / len(theories))

    def observe(self, past: PastRound) -> None:
        self._theories = _normalised({t: w * t.observe(self._last, past.others) for t, w in self._theories.items()})
        super().observe(past)

    def odds_by_vote(self, announced: Mapping[int, str]) -> dict[str, Odds]:
        """`announced` has the votes that other players have said they will cast, by place."""
        tallies: dict[Tally, float] = defaultdict(float)
        for theory, weight in _normalised({t: w for t, w in self._theories.items() if w > _NEGLIGIBLE}).items():
            for tally, chance in theory.next_tallies(self._last, announced).items():
                tallies[tally] += weight * chance
        last_vote = self._last.vote if self._last else None
        return {
            vote: mixed(
                (chance * weight, _odds_under(name, nine, vote, last_vote))
                for tally, chance in tallies.items()
                for nine in [with_vote(tally, vote)]
                for name, weight in self._candidates.items()
            )
            for vote in OPTIONS
        }
