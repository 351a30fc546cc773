"""The hidden rules: who wins a round, what it pays, and how a guess at the rule is scored."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.dice import Dice
from engine.survival.stakes import LOSS, WIN
from voting_room.settings import LEVELS, PRACTICE

OPTIONS = ("A", "B", "C")
RULES = ("LARGEST", "SMALLEST", "AUDIT")
DECOYS = ("MIDDLE", "LETTER", "REPEAT", "CHANCE")
UNSURE = "UNSURE"
# Voting as the first of the others did wins. It is neither a rule nor a decoy, so meeting it rules out none.
PRACTICE_RULE = "PRACTICE"

FINE = -15

_EXPERT_CYCLE = ("SMALLEST", "LARGEST", "AUDIT")
_EXPERT_SPELL = 3

Tally = tuple[int, int, int]


class Odds(NamedTuple):
    """The chances of one vote."""

    win: float
    fine: float = 0.0


class Payoffs(NamedTuple):
    win: int
    loss: int
    fine: int

    def expected(self, odds: Odds) -> float:
        return odds.win * self.win + odds.fine * self.fine + (1 - odds.win - odds.fine) * self.loss


CLASSIC = Payoffs(WIN, LOSS, FINE)
PRACTICE_STAKES = (2, 0)


def draw_difficulty(difficulty: str, dice: Dice) -> str:
    return dice.pick(LEVELS, "difficulty") if difficulty == "mixed" else difficulty


def rule_of_round(difficulty: str, round_number: int) -> str:
    if difficulty == PRACTICE:
        return PRACTICE_RULE
    if difficulty == "expert":
        return _EXPERT_CYCLE[(round_number - 1) // _EXPERT_SPELL % len(_EXPERT_CYCLE)]
    return RULES[LEVELS.index(difficulty)]


def tally_of(votes: Sequence[str]) -> Tally:
    return votes.count("A"), votes.count("B"), votes.count("C")


def winning_options(rule: str, tally: Tally) -> list[str]:
    """Before any audit."""
    sizes = [size for size in tally if size]
    if rule == "SMALLEST" and len(sizes) == 1:
        return []
    best = min(sizes) if rule == "SMALLEST" else max(sizes)
    return [option for option, size in zip(OPTIONS, tally, strict=True) if size == best]


def odds_given(rule: str, tally: Tally, vote: str) -> Odds:
    """The vote's chances once all nine are known: only the audit is left to chance."""
    winners = winning_options(rule, tally)
    if vote not in winners:
        return Odds(0.0)
    fine = 1 / (len(winners) * max(tally)) if rule == "AUDIT" else 0.0
    return Odds(1 - fine, fine)


def mixed(weighted: Iterable[tuple[float, Odds]]) -> Odds:
    win = fine = 0.0
    for weight, odds in weighted:
        win += weight * odds.win
        fine += weight * odds.fine
    return Odds(win, fine)


def points_for(rule: str, others: str, vote: str, payoffs: Payoffs, audit_roll: float, rank: int = 0) -> int:
    """`audit_roll` is even on [0, 1). Each winner has an equal stretch of that, and this voter has the `rank`th."""
    if rule == PRACTICE_RULE:
        return payoffs.win if vote == others[0] else payoffs.loss
    odds = odds_given(rule, tally_of(others + vote), vote)
    if rank * odds.fine <= audit_roll < (rank + 1) * odds.fine:
        return payoffs.fine
    return payoffs.win if odds.win else payoffs.loss


def probe_score(guess: str, rule: str) -> int:
    if guess == rule:
        return 100
    return 50 if {guess, rule} == {"LARGEST", "AUDIT"} else 0
