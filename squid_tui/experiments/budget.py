"""Counts what a run spends, and stops it at its caps."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from math import inf
from typing import NamedTuple

from engine.errors import Interruption, UsageError
from engine.models.connect import known_price
from engine.models.pacing import Pacer, Usage
from engine.records import SeatSpec


class CapReached(Interruption):
    """No more calls may be made in this run."""


class _Amount(NamedTuple):
    tokens: float
    cost: float


def dollars(cost: float) -> str:
    return f"${cost:,.2f}" if cost >= 0.1 or cost == 0 else f"${cost:.2g}"


class Budget:
    """A gate for every call of a run.

    Under a cap, each call in flight is taken to be as dear as its model's dearest so far, and no more are let in
    than would fit. So the cap is passed by about one call, whatever the concurrency.
    """

    def __init__(self, max_cost: float | None = None, max_tokens: int | None = None) -> None:
        self.calls = self.tokens = self.unpriced_calls = 0
        self.cost = 0.0
        self._cap = _Amount(max_tokens or inf, max_cost or inf)
        self._pacer = Pacer()
        self._dearest: dict[tuple[str | None, ...], _Amount] = {}
        self._in_flight: list[_Amount] = []
        self._door = asyncio.Lock()
        self._landed = asyncio.Event()

    def check_prices(self, seats: Iterable[SeatSpec]) -> None:
        for seat in seats:
            if self._cap.cost < inf and seat.kind == "model" and known_price(seat) is None:
                raise UsageError(
                    f"{seat.label} has no known price, so a cap on cost cannot be kept. Cap the tokens, or give it "
                    "--param input_price=USD --param output_price=USD, for a million tokens."
                )

    @property
    def reached(self) -> str | None:
        if self.tokens >= self._cap.tokens:
            return f"Stopped at the cap of {self._cap.tokens:,} tokens."
        return f"Stopped at the cap of {dollars(self._cap.cost)}." if self.cost >= self._cap.cost else None

    @property
    def spent(self) -> str:
        unknown = f" and {self.unpriced_calls:,} calls of unknown price" if self.unpriced_calls else ""
        cost = "price unknown" if self.unpriced_calls == self.calls > 0 else dollars(self.cost) + unknown
        return f"{self.calls:,} calls, {self.tokens:,} tokens, {cost}"

    @asynccontextmanager
    async def admit(self, seat: SeatSpec, expected_tokens: int) -> AsyncIterator[Usage]:
        if self._cap == (inf, inf):
            async with self._paced(seat, expected_tokens) as usage:
                yield usage
            return
        held = await self._room_for(seat)
        try:
            async with self._paced(seat, expected_tokens) as usage:
                yield usage
        finally:
            self._in_flight.remove(held)
            self._landed.set()

    @asynccontextmanager
    async def _paced(self, seat: SeatSpec, expected_tokens: int) -> AsyncIterator[Usage]:
        async with self._pacer.admit(seat, expected_tokens) as usage:
            yield usage
        if usage.is_spent:
            self.calls += 1
            self.tokens += usage.tokens
            self.cost += usage.cost or 0
            self.unpriced_calls += usage.cost is None
        # An agent may answer and report nothing.
        if usage.is_spent or usage.answered:
            tokens, cost = self._dearest.get(seat.endpoint, (0, 0))
            self._dearest[seat.endpoint] = _Amount(max(tokens, usage.tokens), max(cost, usage.cost or 0))

    async def _room_for(self, seat: SeatSpec) -> _Amount:
        async with self._door:
            while self._in_flight and not self._has_room():
                self._landed.clear()
                await self._landed.wait()
            if self.reached:
                raise CapReached(self.reached)
            # A model's first call goes alone, since nothing is known of its size.
            self._in_flight.append(held := self._dearest.get(seat.endpoint, _Amount(inf, inf)))
            return held

    def _has_room(self) -> bool:
        tokens, cost = map(sum, zip(*self._in_flight, strict=True))
        return bool(self.tokens + tokens < self._cap.tokens and self.cost + cost < self._cap.cost)
