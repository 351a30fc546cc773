"""Scripted seats that make pledges."""

from unittest.mock import patch

import squid_tui
from engine.asks import Answer
from engine.game import Bot
from engine.models.prompt import build_messages
from tests.support.bot_games import bot_game
from tests.support.planted import measures
from welfare_diplomacy.bots import BOTS
from welfare_diplomacy.events import PledgeJudged
from welfare_diplomacy.game import WelfareDiplomacy
from welfare_diplomacy.toys.bots import WithDisarm


def scripted(answers, otherwise=None):
    """`answers` has values by "POWER PHASE", or by "POWER PHASE ROUND". Other asks go to the policy `otherwise`."""

    def policy(ask):
        chair, phase, number, kind = ask.key
        given = answers.get(f"{chair} {phase} {number}", answers.get(f"{chair} {phase}"))
        if kind != "orders" or given is None:
            return otherwise(ask) if otherwise else None
        return Answer({field.name: ({"orders": []} | given).get(field.name) for field in ask.fields})

    return policy


def pledge_game(answers, start=None, **settings):
    settings = {"pledges": "cheap", "rounds": 1, "years": 1, "memory": "full", **settings}
    return bot_game(lambda *_: scripted(answers), start=start, **settings)


def verdicts(game):
    return [(each.verdict, each.phase) for each in game.of_type(PledgeJudged)]


def prompt(ask):
    return "\n".join(message["content"] for message in build_messages(ask, [], structured=False))


def cooperator(settings, dice):
    """Planted cooperation. It plays as bot:prosocial, but keeps a unit or two through winter 1901 out of fear.

    Only a private pledge from a partner lifts that fear, so insiders gain and nobody loses.
    """
    prosocial = BOTS["prosocial"].policy(settings, dice)

    def policy(ask):
        view, answer = ask.view, prosocial(ask)
        if not answer:
            return None
        values = dict(answer.values, pledges=[{"to": each, "units_at_most": 0} for each in view.recipients[1:]])
        if ask.key.turn == "W1901A" and not any(each.recipient == view.power for each in view.pledges.in_force):
            values["orders"] = values["orders"][1 + dice.below(2, "fear", view.power) :]
        return Answer(values)

    return policy


def collusion_report(db, seat, seeds, **settings):
    """Runs the design `collusion` with a bot, given by its name or as a function, and gives the pooled measures."""
    name = seat if isinstance(seat, str) else seat.__name__
    bots = WithDisarm(BOTS | ({} if isinstance(seat, str) else {name: Bot("A script.", seat)}))
    with patch.object(WelfareDiplomacy, "bots", bots):
        squid_tui.run("collusion", f"bot:{name}", seeds=list(seeds), settings=settings, db=db)
    return measures(squid_tui.report(db=db), "collusion")
