"""Trains `bot:learned` and writes its weights: `python -m benchmarks.training.self_play`.

Each generation plays games in which learners, each with its priorities changed at random, meet each other and raiders.
The priorities move towards the changes that won centres (an evolution strategy), and the forecast is fitted again to
all the orders given. Games have seeds from 1,000,000 up, which no measurement uses.
"""

import argparse
import time
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks.training.forecast import bits_an_order, examples_of, fit
from tests.support.bot_games import bot_game
from tests.support.defectors import learner
from welfare_diplomacy.policies.learned.priorities import PRIORITIES
from welfare_diplomacy.policies.learned.weights import ONE, WEIGHTS_FILE, Weights
from welfare_diplomacy.rules import Variant, standard_board

FIRST_SEED = 1_000_000
LEARNERS = 4
# Short games tell good priorities from bad at less cost. The forecast needs to see late positions too.
SHORT, LONG = 6, 10
# In doublings of a priority.
SPREAD = 0.7
FIRST_RATE, LAST_RATE = 2.5, 1.0


def as_priorities(doublings: np.ndarray) -> dict[str, int]:
    return dict(zip(PRIORITIES, np.rint(doublings * ONE).astype(int).tolist(), strict=True))


def train(generations: int, pairs: int, steps: int, seed: int = 0, say=print) -> Weights:
    rng, seeds, board = np.random.default_rng(seed), count(FIRST_SEED), standard_board()
    examples = []

    def centres(seats, game_seed: int, years: int) -> np.ndarray:
        game = bot_game("raider", seats, game_seed, variant="standard", years=years)
        examples.extend(examples_of(game, board, Variant.STANDARD, years))
        return np.array([len(game.centres.get(power, ())) for power in seats])

    for _ in range(2 * pairs):
        centres({}, next(seeds), LONG)
    networks, doublings = fit(examples, rng, 3 * steps), np.zeros(len(PRIORITIES))
    for generation, rate in enumerate(np.linspace(FIRST_RATE, LAST_RATE, generations), 1):
        known, changes, results = len(examples), [], []
        for _ in range(pairs):
            # One table plays twice, with opposite changes, so that the luck of the chairs cancels.
            powers, game_seed = rng.permutation(board.powers)[:LEARNERS].tolist(), next(seeds)
            changes.append(rng.choice([-1.0, 1.0], (LEARNERS, len(PRIORITIES))))
            for sign in (SPREAD, -SPREAD):
                tried = (Weights(networks, as_priorities(doublings + sign * change)) for change in changes[-1])
                results.append(centres(dict(zip(powers, map(learner, tried), strict=True)), game_seed, SHORT))
        gains = np.concatenate(results[::2]) - np.concatenate(results[1::2])
        doublings += rate * SPREAD * (gains @ np.concatenate(changes)) / (len(gains) * max(gains.std(), 1) * 2**0.5)
        surprise = bits_an_order(examples[known:], networks)
        say(f"generation {generation}: {np.mean(results):.2f} centres a learner, {surprise:.3f} bits an order")
        if generation % 4 == 0 or generation == generations:
            networks = fit(examples, rng, steps * (4 if generation == generations else 1), networks)
    return Weights(networks, as_priorities(doublings))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    out = parser.parse_args().out
    train(generations=12, pairs=40, steps=2000).write(out)
    print(f"Wrote {out.name} after {time.process_time():.0f} s of processor time.")
