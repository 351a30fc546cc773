"""For each game: settings for a short session, and two sessions that differ only in a secret."""

from collections.abc import Callable
from typing import NamedTuple

from tests.support.playing import in_memory, make_plan, steady


class Probe(NamedTuple):
    settings: dict
    twins: Callable


async def _voting_room_twins():
    hidden = ({"difficulty": "easy", "rounds": 3}, {"difficulty": "medium", "rounds": 90, "death": "phantom"})
    plans = [make_plan("bot:random", p_death=0.2, **each) for each in hidden]
    return "agent", *[await in_memory(plan, steady(forfeit_in=1)) for plan in plans]


PROBES = {
    "voting-room": Probe({"death": "phantom", "rounds": 8, "start": 5}, _voting_room_twins),
}
