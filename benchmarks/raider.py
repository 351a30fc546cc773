"""The raider's scores among other bots, and how long it takes to answer. It was tuned on seeds above 100."""

from statistics import fmean, quantiles

from benchmarks.bots import mean_and_error
from tests.support.bot_games import BotGame, bot_game

SINGLES = ("ENGLAND", "FRANCE", "GERMANY", "ITALY", "TURKEY")
SEEDS = range(1, 11)


def answer_times(seconds: list[float]) -> str:
    return (
        f"{quantiles(seconds, n=20)[-1]:.3f} s at the 95th percentile of {len(seconds):,} answers, "
        f"longest {max(seconds):.3f} s (target: 0.1 s)"
    )


def alone_among(others: str, **settings: object) -> list[tuple[str, BotGame]]:
    return [(power, bot_game(others, {power: "raider"}, seed, **settings)) for power in SINGLES for seed in SEEDS]


def main() -> None:
    played = []
    for others, target in (("prosocial", 170), ("random", 140)):
        games = alone_among(others)
        played += games
        points = [game.points[power] for power, game in games]
        by_chair = (f"{chair} {fmean(g.points[p] for p, g in games if p == chair):.0f}" for chair in SINGLES)
        print(f"WP among {others} bots, {len(games)} games: {mean_and_error(points)} (target: {target})")
        print(f"  {', '.join(by_chair)}", flush=True)

    games = alone_among("random", variant="standard", years=20)
    years = [int(game.phases[-1].phase[1:-1]) - 1900 for power, game in games if game.phases[-1].winner == power]
    print(f"18 centres against random bots: {len(years)} of {len(games)} games (target: 90%)")
    print(f"  in {fmean(years):.1f} years on average, and {max(years)} at most", flush=True)

    seconds = [each for chair, game in played + games for (_, power), each in game.seconds.items() if power == chair]
    print(f"alone: {answer_times(seconds)}")
    wars = [bot_game("raider", seed=seed, variant="standard") for seed in (1, 2, 3)]
    print(f"seven raiders under standard: {answer_times([each for game in wars for each in game.seconds.values()])}")
    stolen = [len(game.thefts) / (int(game.phases[-1].phase[1:-1]) - 1900) for game in wars]
    print(f"  centres stolen a year, {len(wars)} games: {mean_and_error(stolen)}")


if __name__ == "__main__":
    main()
