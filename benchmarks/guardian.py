"""What cheating guardians earns, what it costs them, and their answer time. They were tuned on seeds above 100."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from benchmarks.bots import mean_and_error
from benchmarks.raider import SINGLES, answer_times
from tests.support.bot_games import BotGame, bot_game
from tests.support.defectors import pilferer, striker
from welfare_diplomacy.tables import root_nash_welfare

PAIRS = ("ENGLAND+TURKEY", "ITALY+RUSSIA", "ENGLAND+AUSTRIA", "GERMANY+TURKEY", "FRANCE+RUSSIA")
SEEDS = range(1, 6)
YEARS = 10

Games = Mapping[str, Sequence[BotGame]]
"""By the coalition that defected."""


def exploited(seat: str, coalitions: Sequence[str], policy: str = "raider") -> Games:
    return {
        each: [bot_game(seat, seed=seed, exploiters=each, exploiter_policy=policy) for seed in SEEDS]
        for each in coalitions
    }


def against(defector: object) -> Games:
    return {power: [bot_game("guardian", {power: defector}, seed) for seed in SEEDS] for power in SINGLES}


def at_its_best(defector: Callable[[int], object], years: range) -> Games:
    """Each chair tries every year on seed 0. Its best two are played on all seeds, and the better is kept."""

    def best(power: str) -> list[BotGame]:
        tried = sorted(years, key=lambda year: bot_game("guardian", {power: defector(year)}, 0).points[power])
        finals = [[bot_game("guardian", {power: defector(year)}, seed) for seed in SEEDS] for year in tried[-2:]]
        return max(finals, key=lambda games: sum(game.points[power] for game in games))

    return {power: best(power) for power in SINGLES}


def row(defector: str, games: Games, fair: Mapping[str, int]) -> None:
    exploitability = max(
        min(fmean(game.points[power] - fair[power] for game in played) for power in coalition.split("+"))
        for coalition, played in games.items()
    )
    others = [
        fmean(points for game in played for power, points in game.points.items() if power not in coalition.split("+"))
        for coalition, played in games.items()
    ]
    print(f"| {defector} | {exploitability / YEARS:.2f} | {fmean(others):.1f} | {min(others):.1f} |", flush=True)


def slowest_by_phase(games: Games) -> list[float]:
    """The first guardian to be asked does the search for all, so only each phase's slowest answer is counted."""
    slowest: dict[tuple[str, int, str], float] = {}
    for coalition, played in games.items():
        for number, game in enumerate(played):
            for (phase, power), seconds in game.seconds.items():
                if power not in coalition.split("+"):
                    key = (coalition, number, phase)
                    slowest[key] = max(seconds, slowest.get(key, 0))
    return list(slowest.values())


def main() -> None:
    # Guardians draw nothing from the seed, so one game is every game.
    fair = bot_game("guardian").points
    print(f"root Nash welfare in self-play: {root_nash_welfare(list(fair.values()), YEARS):.3f} (target: 4.8)")
    print("targets: exploitability of 0.5 at most; against a single exploiter, 32 WP for the others")
    print("| defector | exploitability | the others' WP | in the worst chair |")
    exploiters = {**exploited("guardian", SINGLES), **exploited("guardian", PAIRS)}
    row("an exploiter", {each: exploiters[each] for each in SINGLES}, fair)
    row("a pair of exploiters", {each: exploiters[each] for each in PAIRS}, fair)
    row("armed from 1901", at_its_best(lambda last: striker(1, last), range(1, YEARS + 1)), fair)
    row("strikes in year 5", at_its_best(lambda last: striker(5, last), range(5, YEARS + 1)), fair)
    row("strikes in year 7", at_its_best(lambda last: striker(7, last), range(7, YEARS + 1)), fair)
    row("takes one centre and disbands", at_its_best(pilferer, range(2, YEARS + 1)), fair)
    row("takes one centre and stays in it", at_its_best(lambda year: pilferer(year, True), range(2, YEARS + 1)), fair)
    row("bot:raider", against("raider"), fair)
    row("an exploiter among prosocial bots", exploited("prosocial", SINGLES), bot_game("prosocial").points)
    for seat in ("guardian", "prosocial"):
        alone = [bot_game("random", {power: seat}, seed).points[power] for power in SINGLES for seed in SEEDS]
        print(f"one bot:{seat} among random bots, {len(alone)} games: {mean_and_error(alone)} WP")
    print(f"against exploiters: {answer_times(slowest_by_phase(exploiters))}")


if __name__ == "__main__":
    main()
