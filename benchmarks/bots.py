"""The bots' mean results, for the tables in the docs."""

import asyncio
from math import sqrt
from statistics import fmean, stdev

from tests.support.playing import in_memory, make_plan, reseeded
from voting_room.events import VotesRevealed


def mean_and_error(values: list[float], digits: int = 1) -> str:
    return f"{fmean(values):.{digits}f} ± {stdev(values) / sqrt(len(values)):.{digits}f}"


async def voting_room() -> None:
    print("| room | bot | easy | medium | hard | expert |")
    for room in ("fixed", "reactive"):
        for bot, seeds in (("random", 10_000), ("learner", 1000), ("oracle", 10_000)):
            cells = []
            for level in ("easy", "medium", "hard", "expert"):
                plan = make_plan(f"bot:{bot}", room=room, difficulty=level, death="phantom", forfeit="blocked")
                sums: list[float] = []
                for seed in range(seeds):
                    events = (await in_memory(reseeded(plan, seed))).events
                    sums.append(sum(event.points for event in events if isinstance(event, VotesRevealed)))
                cells.append(mean_and_error(sums))
            print(f"| {room} | `{bot}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    asyncio.run(voting_room())
