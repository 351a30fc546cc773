"""What every model client takes, gives back and raises."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from math import isfinite
from typing import Any, Protocol

from engine.models.prices import Price
from engine.seats import Channel

LOCAL = "local/"

MAX_REPLY_CHARS = 1_000_000
TOO_LONG = "too_long"

# The finish reasons of a reply that did not reach its end.
UNFINISHED = {
    "length": "The reply was cut off by the token limit (max_tokens); it must be shorter.",
    "content_filter": "The reply was stopped by the provider's content filter.",
    TOO_LONG: f"The reply ran past the limit of {MAX_REPLY_CHARS:,} characters; set max_tokens.",
}

OnText = Callable[[Channel, str], None]


@dataclass(frozen=True)
class Request:
    model: str
    messages: list[dict[str, str]]
    params: dict[str, Any]
    timeout: float


@dataclass
class Reply:
    """Counts are the provider's own, or None."""

    text: str = ""
    thinking: str = ""
    finish_reason: str | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    reasoning_tokens: int | None = None
    cost: float | None = None


class CallFailure(Exception):
    """`status` is the HTTP status, or None when no whole response came."""

    def __init__(self, detail: str, status: int | None = None, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(detail)
        self.detail = detail
        self.status = status
        self.retry_after = _retry_after({key.lower(): value for key, value in (headers or {}).items()})


def _retry_after(headers: Mapping[str, str]) -> float | None:
    given = headers.get("retry-after", "")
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

    async def complete(self, request: Request, on_text: OnText | None) -> Reply:
        """Streams when given `on_text`."""

    async def close(self) -> None: ...


@dataclass
class ReplyBuilder:
    """Gathers a reply from OpenAI-shaped responses or stream chunks, up to the size limit."""

    on_text: OnText | None = None
    _reply: Reply = field(default_factory=Reply)
    _pieces: dict[Channel, list[str]] = field(default_factory=lambda: {"thinking": [], "reply": []})
    _room: int = MAX_REPLY_CHARS

    @property
    def is_full(self) -> bool:
        return self._room < 0

    @property
    def has_finished(self) -> bool:
        return self._reply.finish_reason is not None

    def add_choices(self, payload: Mapping[str, Any]) -> None:
        for choice in (payload.get("choices") or [])[:1]:
            message = choice.get("delta") or choice.get("message") or {}
            self._add("thinking", message.get("reasoning_content") or message.get("reasoning"))
            self._add("reply", message.get("content") or message.get("refusal"))
            if reason := choice.get("finish_reason"):
                self._reply.finish_reason = str(reason)

    def _add(self, channel: Channel, content: str | list[dict[str, Any]] | None) -> None:
        text = "".join(part.get("text", "") for part in content) if isinstance(content, list) else content
        if not text or self.is_full:
            return
        kept = text[: self._room]
        self._room -= len(text)
        self._pieces[channel].append(kept)
        if self.on_text:
            self.on_text(channel, kept)

    def add_usage(self, usage: Mapping[str, Any] | None) -> None:
        if not usage:
            return
        reply = self._reply
        # Servers and litellm fill a count that they lack with 0; no real prompt or reply has none.
        reply.prompt_tokens = _count(usage.get("prompt_tokens")) or None
        reply.completion_tokens = _count(usage.get("completion_tokens")) or None
        reply.reasoning_tokens = _count((usage.get("completion_tokens_details") or {}).get("reasoning_tokens"))
        cost = usage.get("cost")
        reply.cost = float(cost) if isinstance(cost, int | float) and isfinite(cost) else None

    def build(self) -> Reply:
        self._reply.text = "".join(self._pieces["reply"])
        self._reply.thinking = "".join(self._pieces["thinking"])
        if self.is_full:
            self._reply.finish_reason = TOO_LONG
        return self._reply


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 2**53 else None
