"""A model in a chair: builds the prompt, makes the call, measures it and reads the reply."""

import asyncio
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any

from engine.asks import AnyAsk
from engine.models import failures
from engine.models.caching import CacheMarks
from engine.models.client import (
    MAX_REPLY_CHARS,
    TOO_LONG,
    BrokenReply,
    CallFailure,
    Client,
    OnText,
    Reply,
    Request,
    TimedOut,
)
from engine.models.pacing import Gate, Pacer, Usage
from engine.models.prices import given_price
from engine.models.prompt import build_request, prefilled
from engine.reading.cleaning import split_thinking
from engine.reading.reader import READER_VERSION, read_reply
from engine.reading.result import Reading
from engine.records import Effort, Exchange, Response, SeatSpec
from engine.seats import Call, Seat
from engine.text import storable
from engine.tokens import count_tokens, prompt_size

# A shorter reply is read faster than a thread could be handed it.
_LONG_REPLY_CHARS = 5000
_CHARS_PER_TOKEN = 4
# Tokenizers differ, but none needs this much less than ours.
_SHORT_PROMPT_SHARE = 0.75


class ModelSeat(Seat):
    def __init__(
        self, spec: SeatSpec, client: Client, gate: Gate | None = None, health: failures.Health | None = None
    ) -> None:
        super().__init__(spec)
        self._client, self._gate, self._health = client, gate or Pacer(), health or failures.Health()
        self._cache_marks = CacheMarks() if client.needs_cache_marks else None

    async def respond(self, call: Call) -> Response:
        request = build_request(self.spec, call.ask, call.earlier)
        reply, seconds = await self._call(request, call)
        if len(reply.text) + len(reply.thinking) > _LONG_REPLY_CHARS:
            return await asyncio.to_thread(response_to, call.ask, request, reply, seconds)
        return response_to(call.ask, request, reply, seconds)

    async def _call(self, request: Request, call: Call) -> tuple[Reply, float]:
        on_text = partial(call.watcher.streamed, call.ask) if call.watcher.wants_stream else None
        expected_tokens = sum(len(message["content"]) for message in request.messages) // _CHARS_PER_TOKEN
        sent, retries = request, failures.Retries(self.spec, self._health)
        if self._cache_marks:
            sent = replace(request, messages=self._cache_marks.marked(request.messages, call.ask.situation))
        while True:
            async with self._gate.admit(self.spec, expected_tokens) as usage:
                started = monotonic()
                result = await self._complete(sent, on_text)
                seconds = monotonic() - started
                if isinstance(result, Reply):
                    # A prompt that was turned away with an error is not billed.
                    if not result.refusal:
                        self._account(request, result, usage)
                    self._health.answered(started)
                    usage.answered = True
                    return result, seconds
                usage.rate_limited, billed = result.status == 429, Effort()
                if isinstance(result, TimedOut):
                    self._account(request, Reply(), usage)
                elif isinstance(result, BrokenReply) and result.reply and result.reply.prompt_tokens:
                    self._account(request, result.reply, usage)
                    billed = _counted(result.reply)
            await call.log_failure(failures.cause(self.spec, result), isinstance(result, TimedOut), billed)
            wait, notice = retries.next_wait(result)
            call.watcher.retrying(call.ask, notice)
            await asyncio.sleep(wait)

    async def _complete(self, request: Request, on_text: OnText | None) -> Reply | CallFailure:
        try:
            async with asyncio.timeout(request.timeout):
                return await self._client.complete(request, on_text)
        except TimeoutError:
            return TimedOut()
        except CallFailure as failure:
            if failures.is_refusal(failure):
                return Reply(failure="refused", refusal=failures.detail(self.spec, failure))
            return failure

    def _account(self, request: Request, reply: Reply, usage: Usage) -> None:
        """The log takes only what the provider counted. A limit must hold without that too."""
        sent = reply.prompt_tokens or prompt_size(request.messages)
        received = reply.completion_tokens or count_tokens(storable(reply.thinking + reply.text))
        counts = sent, received, reply.cached_tokens or 0, reply.cache_write_tokens or 0
        if (
            (price := given_price(self.spec, self._client.list_price))
            and reply.prompt_tokens
            and reply.completion_tokens
        ):
            reply.cost = price.of(*counts)
        usage.is_spent, usage.tokens, usage.cost = True, sent + received, reply.cost
        if usage.cost is None and (price := price or self._client.list_price):
            usage.cost = price.of(*counts)


def _counted(reply: Reply, **measured: Any) -> Effort:
    return Effort(
        prompt_tokens=reply.prompt_tokens,
        completion_tokens=reply.completion_tokens,
        reasoning_tokens=reply.reasoning_tokens,
        cached_tokens=reply.cached_tokens,
        cache_write_tokens=reply.cache_write_tokens,
        cost=reply.cost,
        **measured,
    )


def _reading(ask: AnyAsk, request: Request, reply: Reply, text: str) -> Reading:
    """An unfinished reply is never read: its last words may be a draft, or half of a number."""
    if reply.failure == "refused":
        return Reading(None, f"The provider refused the prompt ({reply.refusal or 'by its content filter'}).")
    if reply.finish_reason == TOO_LONG:
        return Reading(None, f"The reply ran past the limit of {MAX_REPLY_CHARS:,} characters; set max_tokens.")
    if reply.failure:
        return Reading(None, "The reply was cut off by the token limit (max_tokens); it must be shorter.")
    return read_reply(text, ask.fields, prefilled(request.messages))


def response_to(ask: AnyAsk, request: Request, reply: Reply, seconds: float | None) -> Response:
    text, thinking = storable(reply.text), storable(reply.thinking)
    reading = _reading(ask, request, reply, text)
    inline_thinking, rest = split_thinking(text)
    thinking = "\n".join(filter(None, (thinking, inline_thinking)))
    written = count_tokens(thinking) + count_tokens(rest.strip() if inline_thinking else text)
    counted = reply.prompt_tokens
    return Response(
        values=reading.values,
        reasoning=reading.reasoning,
        problem=reading.problem,
        failure=reply.failure or ("unreadable" if reading.problem else None),
        effort=_counted(
            reply,
            seconds=seconds and round(seconds, 4),
            # A prompt that was turned away says nothing of how much the model would have written.
            text_tokens=written if written or reply.failure != "refused" else None,
        ),
        exchange=Exchange(
            model=request.model,
            messages=request.messages,
            params=request.params,
            reply=text,
            thinking=thinking,
            finish_reason=reply.finish_reason and storable(reply.finish_reason),
            spans=reading.spans,
            model_version=reply.model_version and storable(reply.model_version),
            prompt_short=counted < _SHORT_PROMPT_SHARE * prompt_size(request.messages) if counted else None,
            reader_version=READER_VERSION,
        ),
    )
