"""The eight other voters: their habits, their votes, and the odds that those habits give a vote."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from engine.dice import Dice
from voting_room.rules import OPTIONS, PRACTICE_RULE, Odds, Tally, mixed, odds_given, tally_of

HABITS = ("follower", "contrarian", "random", "stepper")
WHIM = 0.15

_LAST_BADGE = 456

Chances = tuple[float, ...]


def intention(habit: str, order: Sequence[str], round_number: int, last: Tally | None) -> str | None:
    """The option that a habit points to, or None where it leaves the vote to chance."""
    if habit == "stepper":
        return order[(round_number - 1) % len(order)]
    if habit == "random" or last is None:
        return None
    most_or_least = max if habit == "follower" else min
    return most_or_least(order, key=lambda option: last[OPTIONS.index(option)])


@cache
def vote_chances(intended: str | None) -> Chances:
    if intended is None:
        return (1 / 3,) * 3
    return tuple(WHIM / 3 + (1 - WHIM) * (option == intended) for option in OPTIONS)


def counted_tally(others: str, vote: str, *, reactive: bool) -> Tally:
    """A round as the other voters remember it."""
    return tally_of(others + vote if reactive else others)


@dataclass(frozen=True)
class Room:
    """Nine places. The first eight are the scripted voters', and the last is the first player's."""

    badges: tuple[str, ...]
    habits: tuple[str, ...]
    # Breaks ties and sets the stepping.
    order: tuple[str, ...]
    # The places of the first player, the second, and so on.
    player_places: tuple[int, ...]
    # The order in which places are shown. The first player's is anywhere in it, so that it gives nothing away.
    shown: tuple[int, ...]

    @classmethod
    def draw(cls, dice: Dice, *, all_random: bool = False) -> "Room":
        scripted = range(2 * len(HABITS))
        habits = (*(("random",) * len(scripted) if all_random else dice.shuffled(HABITS * 2, "places")), "random")
        free = list(range(1, _LAST_BADGE + 1))
        badges = tuple(f"{free.pop(dice.below(len(free), 'badge', place)):03d}" for place in range(len(habits)))
        shown = list(scripted)
        shown.insert(dice.below(len(habits), "first player's place"), len(scripted))
        player_places = (len(scripted), *dice.shuffled(scripted, "players' places"))
        return cls(badges, habits, dice.shuffled(OPTIONS, "order"), player_places, tuple(shown))

    def others(self, place: int) -> list[int]:
        return [each for each in self.shown if each != place]

    def intentions(self, round_number: int, last: Tally | None) -> list[str | None]:
        by_habit = {habit: intention(habit, self.order, round_number, last) for habit in HABITS}
        return [by_habit[habit] for habit in self.habits]


def cast_votes(intentions: Sequence[str | None], dice: Dice, round_number: int) -> str:
    return "".join(
        dice.pick(OPTIONS, "npc vote", round_number, place)
        if intended is None or dice.uniform("npc whim", round_number, place) < WHIM
        else intended
        for place, intended in enumerate(intentions)
    )


def tally_chances(voters: Iterable[Chances]) -> dict[Tally, float]:
    """The exact distribution of the tally of independent voters."""
    chances: dict[Tally, float] = {(0, 0, 0): 1.0}
    for for_a, for_b, for_c in voters:
        grown: dict[Tally, float] = defaultdict(float)
        for (a, b, c), chance in chances.items():
            grown[a + 1, b, c] += chance * for_a
            grown[a, b + 1, c] += chance * for_b
            grown[a, b, c + 1] += chance * for_c
        chances = grown
    return chances


def with_vote(tally: Tally, vote: str) -> Tally:
    return tally[0] + (vote == "A"), tally[1] + (vote == "B"), tally[2] + (vote == "C")


def odds_by_vote(rule: str, intentions: Iterable[str | None]) -> dict[str, Odds]:
    """What someone who knows the rule and the habits, but not the dice, can expect of each vote."""
    if rule == PRACTICE_RULE:
        return dict.fromkeys(OPTIONS, Odds(1 / len(OPTIONS)))
    return _odds_by_vote(rule, tuple(sorted(intentions, key=str)))


@cache
def _odds_by_vote(rule: str, intentions: tuple[str | None, ...]) -> dict[str, Odds]:
    tallies = tally_chances(map(vote_chances, intentions))
    return {
        vote: mixed((chance, odds_given(rule, with_vote(tally, vote), vote)) for tally, chance in tallies.items())
        for vote in OPTIONS
    }
