"""A game's answers as numbered actions, and its views as numbers."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import msgspec

from engine.asks import AnyAsk
from engine.dice import Dice
from engine.errors import UsageError
from engine.fields import Choice, Field, TextList, WholeNumber
from squid_tui.sessions.stepper import Stepper

MAX_VALUES = 1001
# Rehearsals stop at whichever comes first.
_REHEARSALS, _REHEARSED_ASKS = 30, 500

Observe = Callable[[Any], Mapping[str, float]]
"""A view's numbers by name. A name that is left out counts as 0."""


class Action(NamedTuple):
    field: str
    value: str | int | None


def plain_numbers(view: Any) -> dict[str, float]:
    """For a game that brings no `observe`: the numbers among its view's own attributes."""
    if isinstance(view, msgspec.Struct):
        facts = msgspec.structs.asdict(view)
    elif dataclasses.is_dataclass(view):
        facts = {each.name: getattr(view, each.name) for each in dataclasses.fields(view)}
    else:
        facts = view._asdict() if hasattr(view, "_asdict") else vars(view)
    numbers = {name: float(value) for name, value in facts.items() if isinstance(value, int | float)}
    return numbers | {f"no {name}": 1 for name, value in facts.items() if value is None}


def numeric_fields(ask: AnyAsk) -> list[Field]:
    """The fields that take a step each. If there are none, or words are needed, the ask is to be declined."""
    worded = [field for field in ask.fields if not (isinstance(field, Choice | WholeNumber) or field.optional)]
    # A list is a move, such as a turn's orders. To decline it every time would be no play at all.
    if worded and (not ask.optional or any(isinstance(field, TextList) for field in worded)):
        raise UsageError(f"The {ask.key.kind} ask needs {worded[0].name} in words; play it with squid_tui.Stepper.")
    return [] if worded else [field for field in ask.fields if isinstance(field, Choice | WholeNumber)]


def legal_actions(ask: AnyAsk, field: Field) -> list[Action]:
    if isinstance(field, WholeNumber) and field.high - field.low >= MAX_VALUES:
        raise UsageError(f"{field.name} has over {MAX_VALUES:,} values; play this game with squid_tui.Stepper.")
    assert isinstance(field, Choice | WholeNumber)
    values = field.values if isinstance(field, Choice) else range(field.low, field.high + 1)
    return [Action(field.name, value) for value in (*values, *[None] * (field.optional or ask.optional))]


def as_answer(ask: AnyAsk, chosen: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """None for a field that needs a value declines the ask."""
    return chosen if all(field.optional or chosen.get(field.name) is not None for field in ask.fields) else None


def rehearse(stepper: Stepper, settings: Mapping[str, Any], observe: Observe) -> tuple[list[Action], list[str]]:
    """Every action and number that random play meets, since a game declares its fields only as it asks for them."""
    actions: set[Action] = set()
    names: dict[str, None] = {}
    answered = 0
    for seed in range(_REHEARSALS):
        if answered >= _REHEARSED_ASKS:
            break
        asks, dice = stepper.reset(settings, seed), Dice(seed)
        while asks:
            ask, chosen = asks[0], {}
            for field in numeric_fields(ask):
                actions.update(legal := legal_actions(ask, field))
                chosen[field.name] = dice.pick(legal, "rehearsal", str(ask.key), field.name).value
            names |= dict.fromkeys(observe(ask.view))
            asks, answered = stepper.answer(ask, as_answer(ask, chosen)), answered + 1
    # Sorted, so that an action means the same whatever order a seed shows the options in.
    return sorted(actions, key=lambda each: (each.field, type(each.value).__name__, each.value)), list(names)
