"""What a model seat costs."""

from typing import NamedTuple

from engine.records import SeatSpec


class Price(NamedTuple):
    """US dollars for a million tokens."""

    input: float
    output: float

    def of(self, prompt_tokens: float, completion_tokens: float) -> float:
        return (self.input * prompt_tokens + self.output * completion_tokens) / 1e6


def given_price(seat: SeatSpec) -> Price | None:
    return Price(seat.params["input_price"], seat.params["output_price"]) if "input_price" in seat.params else None
