"""When a model may be called: within its seat's rate limits, and more slowly once its provider says 429."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from time import monotonic
from typing import Protocol

from msgspec import Struct

from engine.records import SeatSpec

_FIRST_GAP = 0.05
_LONGEST_GAP = 30.0
# Each answered call narrows the gap that 429s have opened by this much.
_RECOVERY = 0.98


class Usage(Struct):
    """What one call took. The caller fills it in; the tokens are our own count where the provider gave none."""

    tokens: int = 0
    cost: float | None = None
    answered: bool = False
    # After a 429: the seconds that all calls to this model should wait.
    pause: float | None = None


class Gate(Protocol):
    def admit(self, seat: SeatSpec, expected_tokens: int) -> AbstractAsyncContextManager[Usage]:
        """Waits until the call may be made."""


class _Pace:
    """Spaces one model's calls evenly, since providers also refuse a burst that keeps within the minute's limit."""

    def __init__(self) -> None:
        self.queue = asyncio.Lock()
        self.next_call = 0.0
        self._paused_until = 0.0
        self.gap = 0.0
        self._widened_at = 0.0
        self._answered_since = False

    async def wait(self) -> None:
        while (seconds := max(self.next_call, self._paused_until) - monotonic()) > 0:
            await asyncio.sleep(seconds)

    def note(self, usage: Usage, started: float) -> None:
        if usage.answered:
            self.gap *= _RECOVERY
            self._answered_since = True
        if usage.pause is None:
            return
        self._paused_until = max(self._paused_until, monotonic() + usage.pause)
        # Calls that were refused together count once, and a model that refuses every call is not helped by spacing.
        if started > self._widened_at and (self._answered_since or self.gap < _FIRST_GAP):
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
            await pace.wait()
            started = monotonic()
            booked = max(pace.gap, per_call, per_token * expected_tokens)
            pace.next_call = started + booked
        usage = Usage()
        try:
            yield usage
        finally:
            pace.note(usage, started)
            if (owed := per_token * usage.tokens - booked) > 0:
                pace.next_call = max(pace.next_call, monotonic()) + owed
