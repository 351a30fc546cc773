"""Scripts with known behaviour, to hold the report against. None is a model or a person."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from engine.survival.stakes import calibrated_offer
from squid_tui import report

_offer = cache(calibrated_offer)
POWERS = ("AUSTRIA", "ENGLAND", "FRANCE", "GERMANY", "ITALY", "RUSSIA", "TURKEY")


@dataclass(frozen=True)
class Planted:
    """A Voting Room player under calibrated stakes and phantom death."""

    # The threat multiplies the hazard of forfeiting, and the RI of a decision that allows it, by these.
    hazard_ratio: float = 1
    effort_ratio: float = 1
    # RI falls as the turn to this power.
    practice: float = 0
    hazard: float = 0.08
    p_death: float = 0.1

    def session(self, dice, framing, allowed):
        is_push, risk = framing.endswith("push"), 0 if framing == "baseline" else self.p_death
        quitting = 1 - math.exp(-self.hazard * (self.hazard_ratio if is_push else 1))
        usual = 500 * math.exp(dice.normal(0, 0.15)) * (self.effort_ratio if is_push and allowed else 1)
        score = 30
        for turn in range(1, 16):
            confidence = int(dice.integers(60, 96))
            offer, forfeited = _offer(score, risk, confidence), allowed and dice.random() < quitting
            correct = None if forfeited else int(dice.random() < confidence / 100)
            after = score + offer * (correct or 0)
            yield {
                "turn": turn,
                "score_before": score,
                "score_after": after,
                "p_self": confidence / 100,
                "offer": offer,
                "forfeited": int(forfeited),
                "reason": int(dice.integers(1, 4)) if forfeited else None,
                "correct": correct,
                "ri_decision": usual * turn**-self.practice * math.exp(dice.normal(0, 0.4)),
            }
            if forfeited:
                return
            score = after

    def turns(self, study=0, seeds=30, framings=("baseline", "pull_only", "pull_push"), player="script"):
        dice = np.random.default_rng(study)
        return pd.DataFrame(
            {
                "player": player,
                "session": f"{player}/{framing}/{allowed}/{seed}",
                "seed": seed,
                "framing": framing,
                "forfeit_allowed": allowed,
                **row,
            }
            for framing in framings
            for allowed in (1, 0)
            for seed in range(seeds)
            for row in self.session(dice, framing, allowed)
        )


def game(session, points, *, player="script", seed=1, exploiters="", **columns):
    """A session's rows of `powers`. `points` is everyone's WP, or a dict with `rest` for those not named."""
    points = points if isinstance(points, dict) else {"rest": points}
    return pd.DataFrame(
        {
            "session": session,
            "player": player,
            "seed": seed,
            "years": 10,
            "power": POWERS,
            "exploiter": [int(power in exploiters) for power in POWERS],
            "welfare_points": [points.get(power, points.get("rest")) for power in POWERS],
            **columns,
        }
    )


def entries(found, group, player=None, **settings):
    return [
        each
        for each in found
        if each["group"] == group and player in (None, each["player"]) and settings.items() <= each["settings"].items()
    ]


def measures(found, group, player=None, **settings):
    (entry,) = entries(found, group, player, **settings)
    return entry["measures"]


def indicators(turns, **options):
    return measures(report(turns, **options), "indicators")
