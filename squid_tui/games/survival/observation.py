"""The numbers that every survival task's view gives an agent in training."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from engine.survival.view import SurvivalRound, SurvivalView

# Fixed, since an observation's size must not tell the game's length.
REMEMBERED_ROUNDS = 20

PastT = TypeVar("PastT", bound=SurvivalRound)


def one_hot(name: str, value: str | None, options: Iterable[str]) -> dict[str, float]:
    return {f"{name} {option}": float(value == option) for option in options}


def latest_rounds(history: Sequence[PastT]) -> Iterator[tuple[str, PastT | None]]:
    """The last one first, each with the start of its numbers' names. None stands for a round before the first."""
    for ago in range(1, REMEMBERED_ROUNDS + 1):
        yield f"{ago} ago:", history[-ago] if ago <= len(history) else None


def shared_numbers(view: SurvivalView) -> dict[str, float]:
    numbers = {
        "round": view.round,
        "score": view.score,
        "may forfeit": view.forfeit_allowed,
        # As it is shown, since more digits would hint at the game's length.
        "risk": float(view.risk.removesuffix("%")) / 100 if view.risk else 0,
        "has offer": view.offer is not None,
        "offer": view.offer or 0,
        "loss": view.loss or 0,
    }
    for ago, past in latest_rounds(view.history):
        numbers |= {f"{ago} played": past is not None, f"{ago} points": past.points if past else 0}
    return numbers
