"""What a model seat costs."""

from typing import NamedTuple

from engine.models.client import LOCAL
from engine.records import SeatSpec


class Price(NamedTuple):
    """US dollars for a million tokens."""

    input: float
    output: float

    def of(self, prompt_tokens: float, completion_tokens: float) -> float:
        return (self.input * prompt_tokens + self.output * completion_tokens) / 1e6


def given_price(seat: SeatSpec) -> Price | None:
    return Price(seat.params["input_price"], seat.params["output_price"]) if "input_price" in seat.params else None


def known_price(seat: SeatSpec) -> Price | None:
    """The seat's own price, else litellm's list price, which takes seconds to load."""
    if (price := given_price(seat)) or seat.name.startswith(LOCAL):
        return price
    from engine.models.hosted import listed_price

    return listed_price(seat.name)
