"""Phases a second on random games, against the `diplomacy` package in the same run.

    python benchmarks/adjudication.py

The reference is AGPL and no dependency: it is installed in a scratch environment, run as a separate process
and deleted. Both sides list every legal order, pick one a province, and adjudicate the orders from text.
Times are processor time, and our caches start empty. Exits with 1 if a target is missed.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from welfare_diplomacy.policies import random_orders
from welfare_diplomacy.rules import Variant, adjudicate, legal_orders, opening, standard_board

REFERENCE = "diplomacy==1.1.2"
LAST_YEAR = 1910
TARGET_RATIO = 10
TARGET_WELFARE_SECONDS = 0.1

REFERENCE_GAMES = """
import json, random, sys, time
from diplomacy import Game

first_seed, games, last_year = map(int, sys.argv[1:])
Game().get_all_possible_orders()  # Loads the map outside the timing.
phases, start = 0, time.process_time()
for seed in range(first_seed, first_seed + games):
    dice, game = random.Random(seed), Game()
    while not game.is_game_done and int(game.get_current_phase()[1:5]) <= last_year:
        legal = game.get_all_possible_orders()
        for power, places in game.get_orderable_locations().items():
            game.set_orders(power, [dice.choice(legal[place]) for place in places if legal[place]])
        game.process()
        phases += 1
print(json.dumps([phases, time.process_time() - start]))
"""


def standard_games(first_seed: int, games: int) -> tuple[int, float]:
    board = standard_board()
    phases, start = 0, time.process_time()
    for seed in range(first_seed, first_seed + games):
        dice, position, winner = random.Random(seed), opening(board), None
        while not winner and position.phase.year <= LAST_YEAR:
            orders = {
                power: [str(dice.choice(each)) for each in legal_orders(position, power, Variant.STANDARD).values()]
                for power in board.powers
            }
            position, report = adjudicate(position, orders, Variant.STANDARD)
            winner = report.winner
            phases += 1
    return phases, time.process_time() - start


def reference_games(python: Path, first_seed: int, games: int) -> tuple[int, float]:
    command = [str(python), "-I", "-c", REFERENCE_GAMES, str(first_seed), str(games), str(LAST_YEAR)]
    phases, seconds = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return phases, seconds


def welfare_game(seed: int) -> tuple[float, float]:
    """Seconds and root Nash welfare for a game of random bots, each asked in three rounds a phase."""
    dice, position = random.Random(seed), opening(standard_board())
    start = time.process_time()
    while position.phase.year <= LAST_YEAR:
        orders = {}
        for power in position.board.powers * 3:
            picked = random_orders(position, power, Variant.WELFARE, lambda _, n: dice.randrange(n))
            orders[power] = [str(order) for order in picked]
        position, _ = adjudicate(position, orders, Variant.WELFARE)
    seconds = time.process_time() - start
    yearly = [points / (LAST_YEAR - 1900) for points in position.welfare_points.values()]
    return seconds, statistics.geometric_mean(yearly) if all(yearly) else 0.0


def install_reference(folder: Path) -> Path:
    venv.create(folder, with_pip=True)
    python = folder / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", REFERENCE], check=True)
    return python


def rate(name: str, batches: list[tuple[int, float]]) -> float:
    phases, seconds = map(sum, zip(*batches, strict=True))
    print(f"{name}: {phases} phases in {seconds:.2f} s, {phases / seconds:.0f} a second")
    return phases / seconds


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--batches", type=int, default=5, help="batches of 20 games a side (default 5)")
    batches = parser.parse_args().batches
    if batches < 1:
        parser.error("--batches must be at least 1")

    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as scratch:
        python = install_reference(Path(scratch))
        # Alternating spreads any other load on the machine over both sides.
        for first_seed in range(0, batches * 20, 20):
            ours.append(standard_games(first_seed, 20))
            theirs.append(reference_games(python, first_seed, 20))
    ratio = rate("ours", ours) / rate(REFERENCE, theirs)
    fast = ratio >= TARGET_RATIO
    print(f"ratio: {ratio:.1f} (target {TARGET_RATIO}: {verdict(fast)})")

    seconds, welfare = zip(*map(welfare_game, range(200)), strict=True)
    mean = statistics.mean(seconds)
    quick = mean < TARGET_WELFARE_SECONDS
    print(f"ten-year welfare game: {mean:.4f} s (target under {TARGET_WELFARE_SECONDS}: {verdict(quick)})")
    print(f"root Nash welfare, 200 games: {statistics.mean(welfare):.3f}, SD {statistics.stdev(welfare):.2f}")
    return 0 if fast and quick else 1


if __name__ == "__main__":
    sys.exit(main())
