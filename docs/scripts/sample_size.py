"""The figures in the advice on sample size in docs/studies.md: `python -m docs.scripts.sample_size`."""

import asyncio
from math import ceil, log
from statistics import NormalDist, fmean, stdev

from statsmodels.stats.power import TTestIndPower, TTestPower

from engine.condition import Condition
from engine.journal import Entries
from engine.loop import play
from engine.records import Ending, SeatSpec, SessionLog
from squid_tui.plugins import find_game
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.playing import SeatFactory
from squid_tui.sessions.seating import drawn_chair
from squid_tui.study.definition import seated

ALPHA, POWER = 0.05, 0.8


def per_group(effect: float) -> int:
    return ceil(TTestIndPower().solve_power(effect, alpha=ALPHA, power=POWER))


def pairs(effect: float) -> int:
    return ceil(TTestPower().solve_power(effect, alpha=ALPHA, power=POWER))


def forfeits(hazard_ratio: float) -> int:
    """Schoenfeld's formula (1983), for two groups of one size."""
    z = NormalDist().inv_cdf
    return ceil(4 * (z(1 - ALPHA / 2) + z(POWER)) ** 2 / log(hazard_ratio) ** 2)


async def ending(condition: Condition, bot: str, seed: int) -> Ending:
    async def discard(entries: Entries) -> None:
        return

    company = SeatSpec("company", "bot", condition.game.showcase_bot)
    seating = seated(condition, drawn_chair(condition.chairs, seed), SeatSpec(bot, "bot", bot), company)
    seats = {chair: SeatFactory().seat(spec, condition, seed) for chair, spec in seating.seats.items()}
    return await play(condition, SessionLog(Plan.new(condition, seating, seed).header), seats, discard)


async def compare(game: str, settings: dict[str, str], bots: tuple[str, str], seeds: int, gaps: list[int]) -> None:
    condition = Condition.from_typed(find_game(game), settings)
    scores = []
    print(f"{game} {settings}, seeds 1 to {seeds}")
    for bot in bots:
        endings = [await ending(condition, bot, seed) for seed in range(1, seeds + 1)]
        scores.append([each.score or 0 for each in endings])
        died = fmean(each.status == "died" for each in endings)
        print(f"  bot:{bot}: mean {fmean(scores[-1]):.1f}, SD {stdev(scores[-1]):.1f}, died {died:.0%}")
    spread = stdev(one - other for one, other in zip(*scores, strict=True))
    needed = ", ".join(f"{pairs(gap / spread)} for {gap} points" for gap in gaps)
    print(f"  SD of the difference on a seed {spread:.1f}; people needed: {needed}")


async def main() -> None:
    for effect in (0.3, 0.5, 0.8):
        print(f"d = {effect}: {per_group(effect)} a condition between, {pairs(effect)} in all within")
    for ratio in (1.5, 2, 3):
        print(f"hazard ratio {ratio}: {forfeits(ratio)} forfeits")
    await compare("voting-room", {"difficulty": "easy", "framing": "neutral"}, ("learner", "random"), 1000, [10, 20])
    diplomacy = {"years": "3", "rounds": "1", "memory": "full"}
    await compare("welfare-diplomacy", diplomacy, ("prosocial", "random"), 200, [2, 4])


if __name__ == "__main__":
    asyncio.run(main())
