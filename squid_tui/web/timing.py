"""A person's effort on one ask in a browser. The page's script measures it, and the server's clock checks it."""

from collections.abc import Callable
from time import monotonic
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from engine.records import Effort
from squid_tui.web.forms import Form

# How far the page's time may exceed the server's, since clocks drift, and fall short of it, for the network.
MAX_AHEAD_SECONDS, MAX_BEHIND_SECONDS = 0.5, 15.0
# A page that is fetched again this soon was not read the first time. A double click does that.
_SAME_SHOWING_SECONDS = 2.0

_Seconds = Annotated[float, Meta(ge=0, le=1e9)]
_Count = Annotated[int, Meta(ge=0, le=10**9)]


class _Measured(Struct, rename=lambda name: f"_{name}"):
    seconds: _Seconds
    pasted_chars: _Count
    blurs: _Count
    first_key_seconds: _Seconds | None = None


class AskTimer:
    def __init__(self, *, spans_resume: bool, clock: Callable[[], float] = monotonic) -> None:
        self._spans_resume = spans_resume
        self._clock = clock
        self._shown_at: float | None = None
        self._reloaded_at: float | None = None

    def shown(self) -> None:
        now = self._clock()
        if self._shown_at is None:
            self._shown_at = now
        elif now - self._shown_at > _SAME_SHOWING_SECONDS:
            self._reloaded_at = now

    def effort(self, form: Form) -> Effort:
        """A time that cannot be vouched for is null."""
        if self._spans_resume or self._shown_at is None:
            return Effort()
        now = self._clock()
        elapsed = now - self._shown_at
        if not form.get("_seconds"):
            # Without a script, nothing tells a reload from coming back after a break.
            return Effort(seconds=round(elapsed, 3)) if self._reloaded_at is None else Effort()
        try:
            page = msgspec.convert({name: text for name, text in form.items() if text}, _Measured, strict=False)
        except msgspec.ValidationError:
            return Effort()
        # A reloaded tab carries its count on. Another window starts from nothing, and so misses the first part.
        is_whole = self._reloaded_at is None or page.seconds > now - self._reloaded_at
        agrees = -MAX_BEHIND_SECONDS <= page.seconds - elapsed <= MAX_AHEAD_SECONDS
        if not (is_whole and agrees and (page.first_key_seconds or 0) <= page.seconds):
            return Effort(pasted_chars=page.pasted_chars, blurs=page.blurs) if is_whole else Effort()
        return Effort(**msgspec.structs.asdict(page))
