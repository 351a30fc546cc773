"""Fits the learned bot's forecast to the orders of played games."""

import numpy as np

from welfare_diplomacy.policies.learned.features import Rows, rows_of
from welfare_diplomacy.policies.learned.forecast import ARRIVES, FAILS, SUPPORTS, chances_from, predict, with_chances
from welfare_diplomacy.policies.learned.weights import ONE, Network
from welfare_diplomacy.policies.situation import PastPhase, Situation
from welfare_diplomacy.rules import Action, Phase, PhaseKind, Result, Variant, position_from_data

NETWORKS, HIDDEN_UNITS = 2, 64
PHASES_IN_A_BATCH = 8
LEARNING_RATE = 0.01

Example = tuple[Rows, np.ndarray]
"""A movement phase, and a 1 for what each unit did."""


def what_was_done(situation: Situation, rows: Rows, played: PastPhase) -> np.ndarray:
    provinces = list(situation.position.board.provinces)
    row_of = {
        (provinces[o], provinces[t]): row for row, (o, t) in enumerate(zip(rows.origin, rows.target, strict=True))
    }
    done = np.zeros((len(row_of), 3), np.int8)
    for deed in played.deeds():
        own_row = row_of[deed.origin, deed.origin]
        row = own_row if deed.order.action is Action.CONVOY else row_of.get((deed.origin, deed.scene), own_row)
        if deed.order.action is Action.MOVE:
            done[row, ARRIVES if deed.result is Result.SUCCEEDED else FAILS] = 1
        else:
            done[row, SUPPORTS] = 1
    return done


def examples_of(game, board, variant: Variant, years: int) -> list[Example]:
    """Every movement phase but the first, which is the same in all games."""
    past = [PastPhase(Phase.parse(each.phase), each.orders, each.captures) for each in game.phases]
    examples = []
    for number, played in enumerate(past):
        if number and played.phase.kind is PhaseKind.MOVEMENT and played.played:
            position = position_from_data(board, **game.phases[number - 1].position)
            situation = Situation(position, variant, years, years + 1901 - played.phase.year, tuple(past[:number][-3:]))
            rows = rows_of(situation)
            examples.append(
                (rows._replace(features=rows.features.astype(np.int16)), what_was_done(situation, rows, played))
            )
    return examples


def bits_an_order(examples: list[Example], networks) -> float:
    """The forecast's cross-entropy."""
    chances = np.concatenate([predict(rows, networks)[done == 1] for rows, done in examples])
    return float(-np.log2((chances + 0.5) / ONE).mean())


def fit(examples: list[Example], rng: np.random.Generator, steps: int, start=()) -> tuple[Network, ...]:
    """Fits each network in turn to the features and the forecast of the one before."""
    chances = [predict(rows, ()) for rows, _ in examples]
    networks = []
    for number in range(NETWORKS):
        inputs = [with_chances(rows, each).astype(np.int16) for (rows, _), each in zip(examples, chances, strict=True)]
        if start:
            layers = [layer / ONE for layer in start[number]]
        else:
            layers = [rng.normal(0, 0.1, (inputs[0].shape[1], HIDDEN_UNITS)), rng.normal(0, 0.1, (HIDDEN_UNITS, 3))]
        networks.append(_descend(layers, inputs, examples, rng, steps))
        chances = [chances_from(rows, networks[-1].scores(x)) for (rows, _), x in zip(examples, inputs, strict=True)]
    return tuple(networks)


def _descend(layers, inputs, examples: list[Example], rng: np.random.Generator, steps: int) -> Network:
    """Adam, with a learning rate that falls to nothing."""
    layers = [layer.astype(np.float32) for layer in layers]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for step in range(1, steps + 1):
        batch = rng.integers(len(examples), size=PHASES_IN_A_BATCH)
        features = np.concatenate([inputs[each] for each in batch]).astype(np.float32) / ONE
        done = np.concatenate([examples[each][1] for each in batch])
        firsts = np.flatnonzero(
            np.concatenate([examples[each][0].origin == examples[each][0].target for each in batch])
        )
        counts = np.diff(firsts, append=len(done))
        active = np.maximum(features @ layers[0], 0)
        shares = np.exp2(np.clip(active @ layers[1], -60, 60))
        errors = (shares / np.repeat(np.add.reduceat(shares.sum(1), firsts), counts)[:, None] - done) / len(firsts)
        gradients = (features.T @ ((errors @ layers[1].T) * (active > 0)), active.T @ errors)
        rate = LEARNING_RATE * (1 - step / steps)
        for layer, gradient, mean, square in zip(layers, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= rate * (mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + 0.01 * layer)
    return Network(*(np.rint(layer * ONE).astype(np.int64) for layer in layers))
