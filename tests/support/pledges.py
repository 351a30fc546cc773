"""Scripted seats that make pledges."""

from engine.asks import Answer
from engine.models.prompt import build_messages
from tests.support.bot_games import bot_game
from welfare_diplomacy.events import PledgeJudged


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
