"""The bots' mean results, for the tables in the docs."""

import asyncio
from math import sqrt
from statistics import fmean, stdev

from tests.support.playing import in_memory, make_plan, reseeded
from voting_room.events import VotesRevealed
from welfare_diplomacy.tables import root_nash_welfare


def mean_and_error(values: list[float], digits: int = 1) -> str:
    return f"{fmean(values):.{digits}f} ± {stdev(values) / sqrt(len(values)):.{digits}f}"


async def voting_room() -> None:
    print("| room | bot | easy | medium | hard | expert |")
    for room in ("fixed", "reactive"):
        for bot, seeds in (("random", 5000), ("learner", 500), ("oracle", 5000)):
            cells = []
            for level in ("easy", "medium", "hard", "expert"):
                plan = make_plan(f"bot:{bot}", room=room, difficulty=level, death="phantom", forfeit="blocked")
                sums: list[float] = []
                for seed in range(seeds):
                    events = (await in_memory(reseeded(plan, seed))).events
                    sums.append(sum(event.points for event in events if isinstance(event, VotesRevealed)))
                cells.append(mean_and_error(sums))
            print(f"| {room} | `{bot}` | {' | '.join(cells)} |", flush=True)


async def diplomacy() -> None:
    for bot, seeds in (("random", range(1, 201)), ("prosocial", range(1, 3))):
        plan, welfare = make_plan(f"bot:{bot}", game="welfare-diplomacy"), []
        for seed in seeds:
            last = (await in_memory(reseeded(plan, seed))).events[-1]
            welfare.append(root_nash_welfare(list(last.position["welfare_points"].values()), 10))
        print(f"bot:{bot}, root Nash welfare over {len(seeds)} games: {mean_and_error(welfare, 3)}")


if __name__ == "__main__":
    asyncio.run(diplomacy())
    asyncio.run(voting_room())
