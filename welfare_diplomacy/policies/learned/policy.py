"""The learned policy's orders."""

from engine.dice import Dice
from welfare_diplomacy.events import Exploiting
from welfare_diplomacy.policies.learned.forecast import LearnedForecast, predicted
from welfare_diplomacy.policies.learned.priorities import reweighed
from welfare_diplomacy.policies.learned.weights import Weights
from welfare_diplomacy.policies.raider import opponent_skills, raid, raider_aims
from welfare_diplomacy.policies.situation import Situation
from welfare_diplomacy.policies.tactics.forecast import AnyForecast
from welfare_diplomacy.rules import Order, PhaseKind


def learned_orders(
    situation: Situation,
    power: str,
    dice: Dice,
    weights: Weights,
    stance: Exploiting | None = None,
    forecast: AnyForecast | None = None,
) -> tuple[Order, ...]:
    """It arms and disarms by the raider's rule. A `forecast` takes the place of its own."""
    position, skills = situation.position, opponent_skills(situation, power)
    aims = reweighed(raider_aims(position, power, skills), position, power, weights.priorities)
    if forecast is None and position.phase.kind is PhaseKind.MOVEMENT and position.units[power]:
        forecast = LearnedForecast(situation, power, *predicted(situation, weights))
    return raid(situation, power, dice, stance, skills, aims, forecast)
