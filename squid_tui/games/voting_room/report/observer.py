"""The ideal observer: the best guess at the rule that a player's own history allowed in each round."""

from statistics import fmean

import numpy as np

from squid_tui.reports.tables.dataset import Array, Rows
from voting_room.inference import RuleBeliefs
from voting_room.rules import probe_score
from voting_room.view import PastRound


def _score(beliefs: RuleBeliefs, rule: str) -> float:
    chances = beliefs.rules()
    best = max(chances.values()) - 1e-9
    return fmean([probe_score(guess, rule) for guess, chance in chances.items() if chance > best])


def ideal_scores(turns: Rows) -> Array:
    """The probe score of the likeliest rule, or the mean where several tie. NaN once a round is missing."""
    scores = np.full(len(turns), np.nan)
    columns = (turns[name].tolist() for name in ("number", "turn", "rule", "npc_votes", "vote", "points"))
    beliefs, session = RuleBeliefs(), None
    for row, (number, turn, rule, others, vote, points) in enumerate(zip(*columns, strict=True)):
        if number != session:
            beliefs, session = RuleBeliefs(), number
        if rule is None or turn != beliefs.rounds_seen + 1:
            continue
        scores[row] = _score(beliefs, rule)
        if others and vote and points == points:
            beliefs.observe(PastRound(round=int(turn), others=others, vote=vote, points=int(points), guess=None))
    return scores
