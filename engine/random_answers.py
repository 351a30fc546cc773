"""Legal answers drawn at random, for any ask of any game."""

from typing import Any

from engine.asks import Answer, AnyAsk, Policy
from engine.dice import Dice
from engine.fields import Choice, Essay, Field, FreeText, Letters, ObjectList, TextList, WholeNumber


def _value(field: Field, dice: Dice, key: tuple[int | str, ...]) -> Any:
    match field:
        case Choice():
            return dice.pick(field.values, "random answer", *key)
        case WholeNumber():
            return field.low + dice.below(field.high - field.low + 1, "random answer", *key)
        case _ if field.optional:
            return None
        case FreeText() | Essay():
            return "-"
        case TextList() | ObjectList():
            return []
        case Letters():
            return {}
    raise TypeError(f"No random value is known for the field {field.name}; give the game its own bot:random.")


def random_policy(_settings: object, dice: Dice) -> Policy:
    def answer(ask: AnyAsk) -> Answer:
        key = tuple(map(str, ask.key))
        return Answer({field.name: _value(field, dice, (*key, field.name)) for field in ask.fields})

    return answer
