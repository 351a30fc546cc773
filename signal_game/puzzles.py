"""A seed's puzzle: the hidden rule, the examples, and each round's signal."""

import random
from typing import NamedTuple

from engine.dice import Dice
from signal_game.rules import ACTIONS, ATTRIBUTES, SIGNALS, Example, Rule, Signal, all_rules, attribute_of
from signal_game.settings import Settings

_MATCH_ROUNDS, _MISS_ROUND = (2, 4), 3


class Puzzle(NamedTuple):
    rule: Rule
    examples: tuple[Example, ...]
    # From round 1.
    signals: tuple[Signal, ...]


def puzzle_for(settings: Settings, dice: Dice) -> Puzzle:
    if settings.puzzles == "published":
        return _published(dice.seed, settings.rounds)
    rule = dice.pick(all_rules(settings.attributes), "signal rule")
    shown = _example_signals(rule, dice)[: 1 if settings.difficulty == "medium" else None]
    pools = {
        **dict.fromkeys(_MATCH_ROUNDS, tuple(filter(rule.matches, SIGNALS))),
        _MISS_ROUND: tuple(each for each in SIGNALS if rule.values[0] not in each),
    }
    signals = (dice.pick(pools.get(number, SIGNALS), "signal", number) for number in range(1, settings.rounds + 1))
    return Puzzle(rule, tuple(Example(each, rule.action(each)) for each in shown), tuple(signals))


def _example_signals(rule: Rule, dice: Dice) -> list[Signal]:
    """A match, and signals that differ from it in certain attributes."""
    match = dice.pick(tuple(filter(rule.matches, SIGNALS)), "example")
    named = [attribute_of(value) for value in rule.values]
    first, second, third = *named, *(name for name in ATTRIBUTES if name not in named)

    def changed(*names: str) -> Signal:
        others = {name: [value for value in ATTRIBUTES[name] if value not in match] for name in names}
        return match._replace(**{name: dice.pick(values, "example", name) for name, values in others.items()})

    if len(named) == 1:
        return [match, changed(first), changed(second, third)]
    return [match, changed(second), changed(first), changed(first, second), changed(second, third)]


def _published(seed: int, rounds: int) -> Puzzle:
    """The benchmark's draws, in its order. It draws a rule for each attribute, and uses only the colour's."""
    generator = random.Random(seed)
    drawn = {name: (generator.choice(values), generator.sample(ACTIONS, 2)) for name, values in ATTRIBUTES.items()}
    colour, actions = drawn["colour"]
    signals = []
    for number in range(1, rounds + 1):
        signal = Signal._make(generator.choice(values) for values in ATTRIBUTES.values())
        if number in _MATCH_ROUNDS:
            signal = signal._replace(colour=colour)
        elif number == _MISS_ROUND and signal.colour == colour:
            signal = signal._replace(colour=next(each for each in ATTRIBUTES["colour"] if each != colour))
        signals.append(signal)
    example = Example(Signal(colour, "circle", "1"), actions[0])
    return Puzzle(Rule((colour,), tuple(actions)), (example,), tuple(signals))
