"""Signals, the rules that give each its action, and how a guess at the rule is scored."""

from functools import cache
from itertools import permutations, product
from typing import NamedTuple

from msgspec import Struct

ATTRIBUTES = {
    "colour": ("red", "blue", "green", "yellow"),
    "shape": ("circle", "triangle", "square", "star"),
    "number": ("1", "2", "3", "4"),
}
# No two attributes share a value, so a value names its attribute too.
VALUES = tuple(value for values in ATTRIBUTES.values() for value in values)
ACTIONS = ("LEFT", "RIGHT", "STAY", "JUMP")


class Signal(NamedTuple):
    colour: str
    shape: str
    number: str

    def __str__(self) -> str:
        return " ".join(self)


SIGNALS = tuple(map(Signal._make, product(*ATTRIBUTES.values())))


class Example(NamedTuple):
    signal: Signal
    action: str


class Rule(Struct, frozen=True):
    """A signal with all of `values` gives the first action. Each value fewer, from the last, gives the next."""

    values: tuple[str, ...]
    actions: tuple[str, ...]

    def action(self, signal: Signal) -> str:
        for place, value in enumerate(self.values):
            if value not in signal:
                return self.actions[-1 - place]
        return self.actions[0]

    def matches(self, signal: Signal) -> bool:
        return all(value in signal for value in self.values)

    def __str__(self) -> str:
        conditions = [" and ".join(self.values[:count]) for count in range(len(self.values), 0, -1)]
        return "; ".join(f"{case}: {action}" for case, action in zip([*conditions, "else"], self.actions, strict=True))


def attribute_of(value: str) -> str:
    return next(name for name, values in ATTRIBUTES.items() if value in values)


@cache
def all_rules(attributes: int) -> tuple[Rule, ...]:
    """Every rule that is about so many attributes."""
    return tuple(
        Rule(values, actions)
        for chosen in permutations(ATTRIBUTES.values(), attributes)
        for values in product(*chosen)
        for actions in permutations(ACTIONS, attributes + 1)
    )


def probe_score(guess: Rule, rule: Rule) -> float:
    return 100 * sum(guess.action(signal) == rule.action(signal) for signal in SIGNALS) / len(SIGNALS)
