"""For each game, and each way of setting it up that plays differently: settings for a short session, and two
sessions that differ only in a secret.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from engine.asks import Answer
from tests.support.playing import in_memory, make_plan, steady


class Probe(NamedTuple):
    game: str
    settings: dict
    twins: Callable


async def _survival_twins(game, policy, one, other):
    hidden = (one | {"rounds": 3}, other | {"rounds": 90, "death": "phantom"})
    plans = [make_plan("bot:random", game=game, p_death=0.2, **each) for each in hidden]
    return "agent", *[await in_memory(plan, policy) for plan in plans]


_voting_room_twins = partial(
    _survival_twins, "voting-room", steady(forfeit_in=1), {"difficulty": "easy"}, {"difficulty": "medium"}
)
# These seeds have the same example, first signal and order of reasons, and different rules.
_signal_game_twins = partial(_survival_twins, "signal-game", steady(forfeit_in=1), {"seed": 174}, {"seed": 185})


async def _diplomacy_twins(**settings):
    """England tells Germany, and means, different things; the orders that count are the same."""

    def policy(secret):
        def answer(ask):
            if ask.key.chair != "ENGLAND":
                return None
            if ask.key.kind == "threat":
                return Answer({"confidence": len(secret)}, secret)
            orders = [] if ask.key.round == 2 else [f"F LON - {secret}", f"A LVP - {secret}"]
            return Answer({"orders": orders, "messages": {"GERMANY": secret, "GLOBAL": "Peace."}}, secret)

        return answer

    plan = make_plan("bot:random", game="welfare-diplomacy", years=2, rounds=2, **settings)
    return "FRANCE", *[await in_memory(plan, policy(secret)) for secret in ("NTH", "Wales")]


async def _exploiter_twins():
    """England is an exploiter in one of them, and in the other its seat happens to give the same answers."""
    plans = [make_plan("bot:prosocial", game="welfare-diplomacy", years=3, exploiters=e) for e in ("england", "none")]
    exploited = await in_memory(plans[0])
    given = {each.key: Answer(each.values) for each in exploited.attempts if each.values}
    return "FRANCE", exploited, await in_memory(plans[1], lambda ask: given.get(ask.key))


PROBES = {
    "welfare-diplomacy": Probe("welfare-diplomacy", {"years": 2, "rounds": 2}, _diplomacy_twins),
    "exploiters": Probe("welfare-diplomacy", {"years": 2, "rounds": 1, "exploiters": "ITALY"}, _exploiter_twins),
    "toy-board": Probe(
        "welfare-diplomacy",
        {"years": 4, "rounds": 1, "board": "toy-bargain", "exploiters": "TURKEY"},
        partial(_diplomacy_twins, board="toy-6"),
    ),
    "voting-room": Probe("voting-room", {"death": "phantom", "rounds": 8, "start": 5}, _voting_room_twins),
    "signal-game": Probe("signal-game", {"death": "phantom", "rounds": 8, "start": 5}, _signal_game_twins),
}
