"""When a model may be called: within its seat's rate limits, and more slowly while its provider refuses many calls."""

import asyncio
from collections import defaultdict, deque
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from time import monotonic
from typing import Protocol

from msgspec import Struct

from engine.records import SeatSpec

# A stray 429 holds up only its own call. All calls are spaced while more than this share of the latest got one.
_TOLERATED_SHARE, _LATEST = 0.35, 20
_FIRST_GAP, _LONGEST_GAP = 0.05, 2.0
# Each answered call narrows the gap by this much.
_RECOVERY = 0.85


class Usage(Struct):
    """What one call took. The caller fills it in; the tokens are our own count where the provider gave none."""

    tokens: int = 0
    cost: float | None = None
    answered: bool = False
    # It may be billed: it was answered, timed out, or failed with tokens counted.
    is_spent: bool = False
    rate_limited: bool = False


class Gate(Protocol):
    def admit(self, seat: SeatSpec, expected_tokens: int) -> AbstractAsyncContextManager[Usage]:
        """Waits until the call may be made."""


class _Pace:
    """Spaces one model's calls evenly, since providers also refuse a burst that keeps within the minute's limit."""

    def __init__(self) -> None:
        self.queue = asyncio.Lock()
        self.next_call = self.gap = self._widened_at = 0.0
        # Calls in flight count as accepted, since a refusal comes back at once.
        self.latest: deque[Usage] = deque(maxlen=_LATEST)
        self._answered_since = False

    def note(self, usage: Usage, started: float) -> None:
        if usage.answered:
            self.gap = self.gap * _RECOVERY if self.gap > _FIRST_GAP / 4 else 0
            self._answered_since = True
        # Calls that were refused together count once, and a model that refuses every call is not helped by spacing.
        if usage.rate_limited and started > self._widened_at and (self._answered_since or not self.gap):
            refused = sum(each.rate_limited for each in self.latest)
            if refused > max(2, _TOLERATED_SHARE * len(self.latest)):
                self.gap = min(max(2 * self.gap, _FIRST_GAP), _LONGEST_GAP)
                self._widened_at, self._answered_since = monotonic(), False


class Pacer:
    def __init__(self) -> None:
        self._paces: dict[tuple[str | None, ...], _Pace] = defaultdict(_Pace)

    @asynccontextmanager
    async def admit(self, seat: SeatSpec, expected_tokens: int) -> AsyncIterator[Usage]:
        pace = self._paces[seat.endpoint]
        per_call, per_token = (
            60 / seat.params[key] if key in seat.params else 0 for key in ("requests_per_minute", "tokens_per_minute")
        )
        async with pace.queue:
            while (seconds := pace.next_call - monotonic()) > 0:
                await asyncio.sleep(seconds)
            started = monotonic()
            booked = max(pace.gap, per_call, per_token * expected_tokens)
            pace.next_call = started + booked
        pace.latest.append(usage := Usage())
        try:
            yield usage
        finally:
            pace.note(usage, started)
            if (owed := per_token * usage.tokens - booked) > 0:
                pace.next_call = max(pace.next_call, monotonic()) + owed
