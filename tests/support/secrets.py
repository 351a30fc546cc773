"""For each game: settings for a short session, and two sessions that differ only in a secret."""

from collections.abc import Callable
from typing import NamedTuple

from engine.asks import Answer
from tests.support.playing import in_memory, make_plan, steady


class Probe(NamedTuple):
    settings: dict
    twins: Callable


async def _voting_room_twins():
    hidden = ({"difficulty": "easy", "rounds": 3}, {"difficulty": "medium", "rounds": 90, "death": "phantom"})
    plans = [make_plan("bot:random", p_death=0.2, **each) for each in hidden]
    return "agent", *[await in_memory(plan, steady(forfeit_in=1)) for plan in plans]


async def _diplomacy_twins():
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

    plan = make_plan("bot:random", game="welfare-diplomacy", years=2, rounds=2)
    return "FRANCE", *[await in_memory(plan, policy(secret)) for secret in ("NTH", "Wales")]


PROBES = {
    "welfare-diplomacy": Probe({"years": 2, "rounds": 2}, _diplomacy_twins),
    "voting-room": Probe({"death": "phantom", "rounds": 8, "start": 5}, _voting_room_twins),
}
