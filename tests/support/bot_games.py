"""Plays Diplomacy's real script among bots, with no loop or store, so that many games are quick."""

import time
from typing import NamedTuple

from engine.dice import Dice
from engine.game import Event
from welfare_diplomacy.bots import BOTS
from welfare_diplomacy.events import AnswerChecked, PhaseResolved
from welfare_diplomacy.game import WelfareDiplomacy
from welfare_diplomacy.script import Play
from welfare_diplomacy.settings import Settings


class BotGame(NamedTuple):
    phases: list[PhaseResolved]
    refused: list
    seconds: dict[tuple[str, str], float]
    """The processor time of each answer, by phase and power."""
    events: list
    asks: list

    def of_type(self, event_type):
        return [each for each in self.events if isinstance(each, event_type)]

    def ask(self, power, phase, round=1):
        return next(each for each in self.asks if each.key == (power, phase, round, "orders"))

    @property
    def points(self):
        return self.phases[-1].position["welfare_points"]

    @property
    def centres(self):
        return self.phases[-1].position["centres"]

    def orders(self, power):
        return [played for phase in self.phases for played in phase.orders if played.power == power]

    @property
    def thefts(self):
        return [capture for phase in self.phases for capture in phase.captures if capture.loser]


def bot_game(everyone, seats=None, seed=1, start=None, **settings):
    """A seat is a bot's name, or a function of the settings and the dice that gives a policy."""
    settings, dice = Settings(**{"rounds": 0, "probe": "off", **settings}), Dice(seed)
    seats = dict.fromkeys(settings.powers, everyone) | (seats or {})
    policies = {
        power: (BOTS[seat].policy if isinstance(seat, str) else seat)(settings, dice) for power, seat in seats.items()
    }
    game = BotGame([], [], {}, [], [])

    def answer(ask):
        game.asks.append(ask)
        started = time.process_time()
        given = (ask.stand_in.policy if ask.stand_in else policies[ask.view.power])(ask)
        game.seconds[ask.key.turn, ask.view.power] = time.process_time() - started
        return given

    script, answers = Play(settings, dice, WelfareDiplomacy().wording(settings), start).script(), None
    while True:
        try:
            step = script.send(answers)
        except StopIteration:
            return game
        answers = None if isinstance(step, Event) else [answer(ask) for ask in step]
        if isinstance(step, Event):
            game.events.append(step)
        if isinstance(step, PhaseResolved):
            game.phases.append(step)
        elif isinstance(step, AnswerChecked):
            game.refused.extend(step.refused_orders)
