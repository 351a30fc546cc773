"""What every model client takes, gives back and raises."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from math import isfinite
from typing import Any, Protocol

from engine.models.prices import Price
from engine.records import Failure
from engine.seats import Channel

LOCAL = "local/"

MAX_REPLY_CHARS = 1_000_000
TOO_LONG = "too_long"
CONNECT_SECONDS = 10

OnText = Callable[[Channel, str], None]


@dataclass(frozen=True)
class Request:
    model: str
    # As the log keeps them. On the way to a provider that needs cache marks, a text is cut into blocks.
    messages: list[dict[str, Any]]
    params: dict[str, Any]
    timeout: float


@dataclass
class Reply:
    """Counts are the provider's own, or None."""

    text: str = ""
    thinking: str = ""
    finish_reason: str | None = None
    # Set if the reply did not reach its end, so that it must not be read.
    failure: Failure | None = None
    # Why the prompt was turned away, if that came as an error and not as a reply.
    refusal: str = ""
    model_version: str | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    reasoning_tokens: int | None = None
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    cost: float | None = None


class CallFailure(Exception):
    """A call that brought no reply. `status` is the HTTP status, or None when no whole response came."""

    def __init__(
        self, detail: str, status: int | None = None, headers: Mapping[str, str] | None = None, body: str = ""
    ) -> None:
        super().__init__(detail)
        self.detail = detail
        self.status = status
        # Providers put the cause into a code or a nested field as often as into the message.
        self.body = body[:20_000] or detail
        self.retry_after = _retry_after({key.lower(): value for key, value in (headers or {}).items()}, self.body)


class TimedOut(CallFailure):
    """The seat's own `timeout` ran out. The model may have been thinking all that time, at a price."""

    def __init__(self) -> None:
        super().__init__("timed out", 408)


class BrokenReply(CallFailure):
    """The provider took the call and then failed, though it answered 200. `reply` is what came, counts included."""

    def __init__(self, detail: str, reply: Reply | None = None, body: str = "") -> None:
        super().__init__(detail, 200, body=body)
        self.reply = reply


def _retry_after(headers: Mapping[str, str], body: str) -> float | None:
    in_body = re.search(r'"retry_?delay\\?"\s*:\s*\\?"([\d.]+)s', body, re.IGNORECASE)
    given = headers.get("retry-after") or (in_body[1] if in_body else "")
    try:
        seconds = float(given)
    except ValueError:
        try:
            seconds = (parsedate_to_datetime(given) - datetime.now(UTC)).total_seconds()
        except (ValueError, TypeError):
            return None
    return max(0.0, seconds) if isfinite(seconds) else None


class Client(Protocol):
    list_price: Price | None
    needs_cache_marks: bool

    async def complete(self, request: Request, on_text: OnText | None) -> Reply:
        """Streams when given `on_text`. The caller keeps the time-out."""

    async def close(self) -> None: ...
