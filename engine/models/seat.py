"""A model in a chair: builds the prompt, makes the call, measures it and reads the reply."""

import asyncio
from functools import partial
from time import monotonic

from engine.asks import AnyAsk
from engine.models import failures
from engine.models.client import UNFINISHED, CallFailure, Client, Reply, Request
from engine.models.pacing import Gate, Pacer, Usage
from engine.models.prices import given_price
from engine.models.prompt import build_request, prefilled
from engine.reading.cleaning import split_thinking
from engine.reading.reader import read_reply
from engine.reading.result import Reading
from engine.records import Effort, Exchange, Response, SeatSpec
from engine.seats import Call, Seat
from engine.text import storable
from engine.tokens import count_tokens

# A shorter reply is read faster than a thread could be handed it.
_LONG_REPLY_CHARS = 5000
_CHARS_PER_TOKEN = 4


class ModelSeat(Seat):
    def __init__(self, spec: SeatSpec, client: Client, gate: Gate | None = None) -> None:
        super().__init__(spec)
        self._client = client
        self._gate = gate or Pacer()

    async def respond(self, call: Call) -> Response:
        request = build_request(self.spec, call.ask, call.earlier)
        reply, seconds = await self._call(request, call)
        if len(reply.text) + len(reply.thinking) > _LONG_REPLY_CHARS:
            return await asyncio.to_thread(_response, call.ask, request, reply, seconds)
        return _response(call.ask, request, reply, seconds)

    async def _call(self, request: Request, call: Call) -> tuple[Reply, float]:
        on_text = partial(call.watcher.streamed, call.ask) if call.watcher.wants_stream else None
        expected_tokens = sum(len(message["content"]) for message in request.messages) // _CHARS_PER_TOKEN
        failed = 0
        while True:
            async with self._gate.admit(self.spec, expected_tokens) as usage:
                started = monotonic()
                try:
                    reply = await self._client.complete(request, on_text)
                except CallFailure as failure:
                    failed += 1
                    if (wait := failures.wait_before_retry(failure, failed)) is None:
                        raise failures.interruption(self.spec, failure) from failure
                    usage.pause = wait if failure.status == 429 else None
                    notice = f"{failures.cause(self.spec, failure)} Retry {failed} in {wait:g} s."
                    call.watcher.retrying(call.ask, notice)
                else:
                    seconds = monotonic() - started
                    self._account(request, reply, usage)
                    return reply, seconds
            await asyncio.sleep(wait)

    def _account(self, request: Request, reply: Reply, usage: Usage) -> None:
        """The log takes only what the provider counted. A limit must hold without that too."""
        sent = reply.prompt_tokens or sum(count_tokens(message["content"]) for message in request.messages)
        received = reply.completion_tokens or count_tokens(storable(reply.thinking + reply.text))
        if (price := given_price(self.spec)) and reply.prompt_tokens and reply.completion_tokens:
            reply.cost = price.of(sent, received)
        usage.answered, usage.tokens, usage.cost = True, sent + received, reply.cost
        if usage.cost is None and (price := price or self._client.list_price):
            usage.cost = price.of(sent, received)


def _response(ask: AnyAsk, request: Request, reply: Reply, seconds: float) -> Response:
    text, thinking = storable(reply.text), storable(reply.thinking)
    # An unfinished reply is never read: its last words may be a draft, or half of a number.
    unfinished = UNFINISHED.get(reply.finish_reason or "")
    reading = Reading(None, unfinished) if unfinished else read_reply(text, ask.fields, prefilled(request.messages))
    inline_thinking, rest = split_thinking(text)
    thinking = "\n".join(filter(None, (thinking, inline_thinking)))
    return Response(
        values=reading.values,
        reasoning=reading.reasoning,
        problem=reading.problem,
        effort=Effort(
            seconds=round(seconds, 4),
            text_tokens=count_tokens(thinking) + count_tokens(rest.strip() if inline_thinking else text),
            prompt_tokens=reply.prompt_tokens,
            completion_tokens=reply.completion_tokens,
            reasoning_tokens=reply.reasoning_tokens,
            cost=reply.cost,
        ),
        exchange=Exchange(
            model=request.model,
            messages=request.messages,
            params=request.params,
            reply=text,
            thinking=thinking,
            finish_reason=reply.finish_reason and storable(reply.finish_reason),
            spans=reading.spans,
        ),
    )
