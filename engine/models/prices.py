"""What a model seat costs."""

from typing import NamedTuple

from engine.records import SeatSpec

# Anthropic's surcharge for writing to its five-minute cache. Providers that charge none report no writes.
CACHE_WRITE_FACTOR = 1.25


class Price(NamedTuple):
    """US dollars for a million tokens."""

    input: float
    output: float
    cached: float

    def of(self, prompt_tokens: float, completion_tokens: float, cached: float = 0, written: float = 0) -> float:
        """The tokens read from a cache, and those written to it, are among the prompt's."""
        plain = max(0, prompt_tokens - cached - written)
        sent = self.input * (plain + CACHE_WRITE_FACTOR * written) + self.cached * cached
        return (sent + self.output * completion_tokens) / 1e6


def given_price(seat: SeatSpec, listed: Price | None = None) -> Price | None:
    """Without a `cached_price`, cached tokens get the discount of the list price, if there is one."""
    if (sent := seat.params.get("input_price")) is None:
        return None
    cached = seat.params.get("cached_price", sent * listed.cached / listed.input if listed else sent)
    return Price(sent, seat.params["output_price"], cached)
