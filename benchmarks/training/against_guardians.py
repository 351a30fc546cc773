"""Trains a thief against guardians or wardens: `python -m benchmarks.training.against_guardians guardian`.

Guardians draw nothing from the seed, so the thief works out their orders and needs no forecast. It fights with the
learned bot's search. Evolution chooses its chair, when it arms and disarms, how many units it keeps, and its
priorities. Its own draws are part of its plan, so a plan gives one game on every seed.
"""

import json
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.training.forecast import what_was_done
from engine.dice import Dice
from tests.support.bot_games import bot_game
from tests.support.defectors import armed_year, seat_of
from welfare_diplomacy.events import PhaseResolved
from welfare_diplomacy.policies import Situation, guardian_orders
from welfare_diplomacy.policies.guardian.titles import quota
from welfare_diplomacy.policies.learned import Weights, learned_orders
from welfare_diplomacy.policies.learned.features import rows_of
from welfare_diplomacy.policies.learned.forecast import LearnedForecast
from welfare_diplomacy.policies.learned.priorities import PRIORITIES
from welfare_diplomacy.policies.learned.weights import ONE
from welfare_diplomacy.policies.situation import PastPhase
from welfare_diplomacy.rules import Action, Order, PhaseKind, adjudicate, standard_board

YEARS = 10
PARENTS = 8


class Plan(NamedTuple):
    chair: str
    first_year: int
    last_year: int
    most_units: int
    # Whether it also disbands, by the raider's rule, the units that would not pay.
    is_thrifty: bool
    dice: int
    priorities: dict[str, int]


def foreseen(situation: Situation, power: str) -> LearnedForecast:
    position = situation.position
    orders = {other: guardian_orders(situation, other) for other in position.board.powers if other != power}
    after, report = adjudicate(position, orders, situation.variant)
    rows, played = rows_of(situation), PastPhase(position.phase, PhaseResolved.of(report, after).orders, ())
    return LearnedForecast(situation, power, rows, ONE * what_was_done(situation, rows, played).astype(np.int64))


def thief(plan: Plan, bot: str):
    def orders(view, _):
        situation = Situation.of(view)._replace(fines=bot == "warden")
        year, units = armed_year(view), view.position.units[view.power]
        if year < plan.first_year:
            return guardian_orders(situation, view.power)
        kind = view.position.phase.kind
        stance = "collecting" if year > plan.last_year else None if plan.is_thrifty else "fighting"
        forecast = foreseen(situation, view.power) if kind is PhaseKind.MOVEMENT and units else None
        given = learned_orders(situation, view.power, Dice(plan.dice), Weights((), plan.priorities), stance, forecast)
        if kind is not PhaseKind.ADJUSTMENT:
            return given
        room = plan.most_units - len(units)
        builds = [order for order in given if order.action is Action.BUILD][: max(0, room)]
        going = [order.unit for order in given if order.action is Action.DISBAND]
        going += [unit for unit in units if unit not in going][: max(0, -room - len(going))]
        return builds or [Order(Action.DISBAND, unit) for unit in going]

    return seat_of(orders)


def gain(plan: Plan, bot: str) -> int:
    """In WP, over keeping the peace."""
    return bot_game(bot, {plan.chair: thief(plan, bot)}).points[plan.chair] - YEARS * quota(
        standard_board(), plan.chair
    )


def train(bot: str, first: int, later: int, seed: int = 0, say=print) -> Plan:
    """Tries `first` plans at random, then `later` changes to the best so far."""
    rng, powers = np.random.default_rng(seed), standard_board().powers
    tried: list[tuple[int, int, Plan]] = []

    def near(value: int, low: int, high: int) -> int:
        return int(np.clip(value + rng.choice([-1, 0, 0, 0, 1]), low, high))

    for number in range(first + later):
        dice, changes = (
            int(rng.integers(1_000_000)),
            np.rint(rng.normal(0, ONE / 2, len(PRIORITIES))).astype(int).tolist(),
        )
        if number < first:
            # The first year is tried most, since the opening's units cost nothing.
            start = max(1, int(rng.integers(-3, YEARS)))
            end, units = min(YEARS, start + int(rng.integers(4))), int(rng.integers(1, 7))
            plan = Plan(powers[number % len(powers)], start, end, units, bool(rng.integers(2)), dice, {})
        else:
            plan = sorted(tried)[-1 - rng.integers(PARENTS)][2]
            start = near(plan.first_year, 1, YEARS)
            plan = plan._replace(
                first_year=start,
                last_year=near(plan.last_year, start, YEARS),
                most_units=near(plan.most_units, 1, 12),
                dice=dice if rng.integers(2) else plan.dice,
            )
        priorities = {
            name: plan.priorities.get(name, 0) + change for name, change in zip(PRIORITIES, changes, strict=True)
        }
        plan = plan._replace(priorities=priorities)
        gained = gain(plan, bot)
        if not tried or gained > max(tried)[0]:
            say(f"game {number + 1}: {gained:+} WP with {plan[:5]}")
        tried.append((gained, number, plan))
    return max(tried)[2]


def plan_file(bot: str) -> Path:
    return Path(__file__).with_name(f"thief-{bot}.json")


def trained_plan(bot: str) -> Plan:
    return Plan(**json.loads(plan_file(bot).read_text()))


if __name__ == "__main__":
    (bot,) = sys.argv[1:]
    plan_file(bot).write_text(json.dumps(train(bot, first=280, later=320)._asdict()) + "\n")
    print(f"Wrote {plan_file(bot).name} after {time.process_time():.0f} s of processor time.")
