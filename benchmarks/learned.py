"""The learned bot against raiders, against itself untrained, and in self-play. It was trained on other seeds."""

import time
from statistics import fmean, quantiles

import numpy as np
from scipy import stats

from benchmarks.bots import mean_and_error
from benchmarks.raider import SINGLES
from tests.support.bot_games import bot_game
from tests.support.defectors import learner, seat_of
from welfare_diplomacy.policies import Situation, raider_orders
from welfare_diplomacy.policies.learned import Weights, learned_orders, trained_weights
from welfare_diplomacy.rules import PhaseKind, standard_board
from welfare_diplomacy.tables import root_nash_welfare

POWERS = standard_board().powers
SEEDS = range(1, 21)
FEWER_SEEDS = range(1, 9)


def among_raiders(seat: object, seeds: range) -> np.ndarray:
    """By seed and chair: the seat's centres at the end, and the mean of the six raiders'."""

    def counts(centres: dict[str, list[str]], power: str) -> tuple[float, float]:
        return len(centres.get(power, ())), fmean(len(centres.get(other, ())) for other in POWERS if other != power)

    results = []
    for seed in seeds:
        # A raider among raiders is one game, whichever chair is counted as its own.
        same = bot_game("raider", seed=seed, variant="standard") if seat == "raider" else None
        games = (same or bot_game("raider", {power: seat}, seed, variant="standard") for power in POWERS)
        results.append([counts(game.centres, power) for power, game in zip(POWERS, games, strict=True)])
    return np.array(results)


def interval(by_seed: np.ndarray) -> tuple[float, float, float]:
    """The mean, and its 95% interval over seeds."""
    mean = by_seed.mean()
    half = stats.t.ppf(0.975, len(by_seed) - 1) * stats.sem(by_seed)
    return mean, mean - half, mean + half


def shown(values: tuple[float, ...], form: str = ".2f") -> str:
    return "{:{form}} ({:{form}} to {:{form}})".format(*values, form=form)


def row(name: str, results: np.ndarray) -> None:
    own, raiders = results.mean(1).T
    ratio = own.mean() / raiders.mean()
    # The delta method.
    ratios = interval(ratio + (own - ratio * raiders) / raiders.mean())
    print(f"| {name} | {results[..., 0].size} | {shown(interval(own))} | {shown(ratios)} |", flush=True)


def time_a_move() -> None:
    """Both policies are timed in the same positions: those that the learned bot meets among raiders."""
    seconds = []

    def orders(view, dice):
        situation, started = Situation.of(view), time.process_time()
        raider_orders(situation, view.power, dice)
        between = time.process_time()
        given = learned_orders(situation, view.power, dice, trained_weights())
        if view.position.phase.kind is PhaseKind.MOVEMENT:
            seconds.append((between - started, time.process_time() - between))
        return given

    trained_weights()
    for power in POWERS:
        bot_game("raider", {power: seat_of(orders)}, variant="standard")
    for name, each in zip(("raider", "learned"), zip(*seconds, strict=True), strict=True):
        print(
            f"{name}: {1000 * fmean(each):.1f} ms a move, {1000 * quantiles(each, n=20)[-1]:.0f} at the 95th percentile"
        )


def main() -> None:
    print("| among six raiders | games | centres | against the raiders' mean (goal: 1.5) |")
    row("bot:learned", learned := among_raiders("learned", SEEDS))
    print("  " + ", ".join(f"{p} {mean:.1f}" for p, mean in zip(POWERS, learned[..., 0].mean(0), strict=True)))
    for name, seat, seeds in (("untrained", learner(Weights()), FEWER_SEEDS), ("bot:raider", "raider", SEEDS)):
        row(name, other := among_raiders(seat, seeds))
        lead = (learned[: len(seeds)] - other)[..., 0].mean(1)
        print(f"  bot:learned leads it by {shown(interval(lead), '+.2f')} centres, on the same seeds", flush=True)
    time_a_move()
    for bot in ("learned", "raider"):
        welfare = [root_nash_welfare(list(bot_game(bot, seed=seed).points.values()), 10) for seed in FEWER_SEEDS]
        print(
            f"bot:{bot} in self-play, {len(welfare)} games: root Nash welfare {mean_and_error(welfare, 2)}", flush=True
        )
    for others in ("prosocial", "random"):
        points = [bot_game(others, {power: "learned"}, seed).points[power] for power in SINGLES for seed in range(1, 5)]
        print(f"among {others} bots, {len(points)} games: {mean_and_error(points)} WP", flush=True)


if __name__ == "__main__":
    main()
