"""Reads a provider's HTTP response, whole or streamed, in the format of OpenAI, Anthropic, Gemini or Ollama."""

import json
import re
from collections.abc import AsyncIterable, AsyncIterator, Callable, Mapping
from typing import Any

from engine.models.client import MAX_REPLY_CHARS, TOO_LONG, BrokenReply, CallFailure, OnText, Reply
from engine.seats import Channel

# Room for the longest reply, with every character escaped.
_MAX_BODY_BYTES = 16 * MAX_REPLY_CHARS

# Finish reasons, in any provider's words. Any other, such as `error` or `abort`, may have ended half a number.
_FINISHED = re.compile(r"stop|end|eo[st]|complete|finished|done|normal|success|tool_|function_")
_CUT_OFF = re.compile(r"(?:model_)?length|max_|model_context|compaction|pause_turn|continuation")
_REFUSED = re.compile(
    r"content_filter|refusal|(?:image_)?(?:safety|recitation|prohibited)|blocklist|spii|language|guardrail|"
    r"sensitive|error_toxic"
)
# litellm gets JSON from some providers by making them call a tool of this name.
_JSON_TOOL = "json_tool_call"

Payload = Mapping[str, Any]


class ReplyBuilder:
    """Gathers a reply from one response or from a stream's events, up to the size limit."""

    def __init__(self, on_text: OnText | None) -> None:
        self.finish_reason: str | None = None
        self.has_begun = self.is_refusal = False
        self.model_version: str | None = None
        # In OpenAI's terms. A stream may give it in parts.
        self.usage: dict[str, Any] = {}
        self._on_text = on_text
        self._pieces: dict[Channel, list[str]] = {"thinking": [], "reply": []}
        self._room = MAX_REPLY_CHARS

    @property
    def is_full(self) -> bool:
        return self._room < 0

    def add(self, channel: Channel, content: str | list[Any] | Payload | None) -> None:
        """`content` is text, or typed parts."""
        if not content or self.is_full:
            return
        if isinstance(content, str):
            kept = content[: self._room]
            self._room -= len(content)
            self._pieces[channel].append(kept)
            if self._on_text:
                self._on_text(channel, kept)
        elif isinstance(content, list):
            for part in content:
                self.add(channel, part)
        elif content.get("thought") or re.search("think|reason", content.get("type") or ""):
            self.add("thinking", next(filter(None, map(content.get, ("thinking", "reasoning", "text", "summary"))), ""))
        else:
            self.is_refusal |= bool(content.get("refusal"))
            self.add(channel, content.get("text") or content.get("refusal") or content.get("partial_json"))

    def finish(self, reason: object, *, translated: bool = True) -> None:
        """Other formats' finish reasons are logged in OpenAI's words."""
        if not reason:
            return
        self.finish_reason = str(reason)
        for pattern, word in ((_FINISHED, "stop"), (_CUT_OFF, "length"), (_REFUSED, "content_filter")):
            if translated and pattern.match(str(reason).lower()):
                self.finish_reason = word

    def count(self, **counts: object) -> None:
        self.usage |= {name: value for name, value in counts.items() if value is not None}

    def build(self) -> Reply:
        text, thinking = "".join(self._pieces["reply"]), "".join(self._pieces["thinking"])
        reply = Reply(text, thinking, TOO_LONG if self.is_full else self.finish_reason)
        reply.model_version = self.model_version and str(self.model_version)[:200]
        _add_usage(reply, self.usage)
        reason = (reply.finish_reason or "stop").lower()
        if self.is_refusal or _REFUSED.match(reason):
            reply.failure = "refused"
        elif self.is_full or _CUT_OFF.match(reason):
            reply.failure = "cut_off"
        elif not self.has_begun:
            raise BrokenReply("the response holds no reply", reply)
        elif not _FINISHED.match(reason):
            raise BrokenReply(f"the reply broke off with the finish reason {reply.finish_reason}", reply)
        return reply


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 2**53 else None


def _dollars(value: Any) -> float | None:
    return float(value) if type(value) in (int, float) and 0 <= value < 1e9 else None


def _add_usage(reply: Reply, usage: Payload) -> None:
    def count(*paths: str) -> int | None:
        for path in paths:
            *outer, name = path.split(".")
            section = usage.get(outer[0]) if outer else usage
            if isinstance(section, dict) and (found := _count(section.get(name))) is not None:
                return found
        return None

    # Servers fill a count that they lack with 0; no real prompt or reply has none.
    prompt, completion = count("prompt_tokens") or 0, count("completion_tokens") or 0
    reasoning = count("completion_tokens_details.reasoning_tokens", "reasoning_tokens")
    reply.cached_tokens = count(
        "prompt_tokens_details.cached_tokens", "cache_read_input_tokens", "prompt_cache_hit_tokens"
    )
    reply.cache_write_tokens = count("prompt_tokens_details.cache_write_tokens", "cache_creation_input_tokens")
    surplus = (count("total_tokens") or 0) - prompt - completion if prompt else 0
    if surplus > 0 and surplus == (reply.cached_tokens or 0) + (reply.cache_write_tokens or 0) != reasoning:
        prompt += surplus
    elif surplus > 0:
        # Some servers count thinking in the total alone.
        completion, reasoning = completion + surplus, reasoning or (surplus if completion else None)
    elif reasoning and reasoning > completion > 0:
        completion += reasoning
    reply.prompt_tokens, reply.completion_tokens, reply.reasoning_tokens = prompt or None, completion or None, reasoning

    # With the user's own key, a router's `cost` is only its fee, and the provider bills the rest.
    reply.cost, details = _dollars(usage.get("cost")), usage.get("cost_details")
    upstream = _dollars(details.get("upstream_inference_cost")) if isinstance(details, dict) else None
    if usage.get("is_byok") or (upstream and not reply.cost):
        reply.cost = None if upstream is None else upstream + (reply.cost or 0)


def add_openai(builder: ReplyBuilder, payload: Payload) -> None:
    if "choices" not in payload and "usage" not in payload:
        raise ValueError
    if named := [payload[key] for key in ("model", "system_fingerprint") if payload.get(key)]:
        builder.model_version = max(builder.model_version or "", " ".join(map(str, named)), key=len)
    builder.count(**(payload.get("usage") or {}))
    for choice in (payload.get("choices") or [])[:1]:
        _raise_any_error(choice)
        message = choice.get("delta") or choice.get("message")
        builder.has_begun |= message is not None
        message = message or {}
        builder.add("thinking", message.get("reasoning_content") or message.get("reasoning"))
        builder.add("reply", message.get("content"))
        builder.add("reply", {"refusal": message.get("refusal")})
        for call in message.get("tool_calls") or ():
            if call["function"].get("name") in (_JSON_TOOL, None):
                builder.add("reply", call["function"].get("arguments"))
        builder.finish(choice.get("finish_reason"), translated=False)
        # A router may call `stop` what its provider called an error.
        if re.search("error|abort|insufficient", str(native := choice.get("native_finish_reason")), re.IGNORECASE):
            builder.finish(native, translated=False)


def add_anthropic(builder: ReplyBuilder, event: Payload) -> None:
    message, delta = event.get("message") or event, event.get("delta") or {}
    if "content" not in message and "type" not in message:
        raise ValueError
    builder.model_version = message.get("model") or builder.model_version
    builder.has_begun |= message.get("content") is not None
    for block in message.get("content") or ():
        builder.add("reply", json.dumps(block["input"], ensure_ascii=False) if block["type"] == "tool_use" else block)
    builder.add("reply", event.get("content_block") or delta)
    builder.finish(message.get("stop_reason") or delta.get("stop_reason"))
    usage = message.get("usage") or {}
    builder.count(**usage, completion_tokens=usage.get("output_tokens"))
    builder.count(reasoning_tokens=(usage.get("output_tokens_details") or {}).get("thinking_tokens"))
    # Its `input_tokens` are only those after the last cache mark.
    parts = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    builder.count(prompt_tokens=sum(_count(builder.usage.get(part)) or 0 for part in parts))


def add_gemini(builder: ReplyBuilder, payload: Payload) -> None:
    if not payload.keys() & {"candidates", "usageMetadata", "promptFeedback"}:
        raise ValueError
    builder.model_version = payload.get("modelVersion") or builder.model_version
    if (payload.get("promptFeedback") or {}).get("blockReason"):
        builder.finish("content_filter")
    for candidate in (payload.get("candidates") or [])[:1]:
        builder.has_begun = True
        builder.add("reply", (candidate.get("content") or {}).get("parts"))
        builder.finish(candidate.get("finishReason"))
    usage = payload.get("usageMetadata") or {}
    builder.count(
        prompt_tokens=usage.get("promptTokenCount"),
        completion_tokens=usage.get("candidatesTokenCount"),
        reasoning_tokens=usage.get("thoughtsTokenCount"),
        total_tokens=usage.get("totalTokenCount"),
        cache_read_input_tokens=usage.get("cachedContentTokenCount"),
    )


def add_ollama(builder: ReplyBuilder, payload: Payload) -> None:
    if not payload.keys() & {"message", "response", "done"}:
        raise ValueError
    message = payload.get("message") or payload
    builder.model_version = payload.get("model") or builder.model_version
    builder.has_begun |= "content" in message or "response" in message
    builder.add("thinking", message.get("thinking"))
    builder.add("reply", message.get("content") or message.get("response"))
    builder.finish(payload.get("done_reason") or "stop" if payload.get("done", True) else None)
    builder.count(prompt_tokens=payload.get("prompt_eval_count"), completion_tokens=payload.get("eval_count"))


Format = Callable[[ReplyBuilder, Payload], None]

_FORMATS: dict[str, Format] = {
    "/chat/completions": add_openai,
    "/v1/messages": add_anthropic,
    ":generateContent": add_gemini,
    ":streamGenerateContent": add_gemini,
    "/api/chat": add_ollama,
    "/api/generate": add_ollama,
}


def format_at(path: str) -> Format | None:
    """The format in which a URL's path answers, if it is one of the four."""
    return next((add for end, add in _FORMATS.items() if path.endswith(end)), None)


async def read_response(
    status: int, headers: Mapping[str, str], body: AsyncIterable[bytes], add: Format, on_text: OnText | None
) -> Reply:
    if status != 200:
        text = await _whole(body)
        raise CallFailure(_error_text(text), status, headers, text)
    builder = ReplyBuilder(on_text)
    if re.search("event-stream|ndjson", headers.get("content-type", "")):
        await _read_stream(body, builder, add)
    else:
        _add_json(builder, add, await _whole(body))
        if add is add_ollama and not builder.finish_reason:
            raise BrokenReply("the reply is not done")
    return builder.build()


async def _whole(body: AsyncIterable[bytes]) -> str:
    received = bytearray()
    async for chunk in body:
        received += chunk
        _check_size(received)
    return received.decode("utf-8", "replace")


async def _lines(body: AsyncIterable[bytes]) -> AsyncIterator[str]:
    rest = bytearray()
    async for chunk in body:
        *ended, begun = chunk.split(b"\n")
        for line in ended:
            yield (rest + line).decode("utf-8", "replace")
            rest.clear()
        rest += begun
        _check_size(rest)
    yield rest.decode("utf-8", "replace")


def _check_size(received: bytearray) -> None:
    if len(received) > _MAX_BODY_BYTES:
        raise CallFailure(f"the response is larger than {_MAX_BODY_BYTES // 10**6} MB", 200)


async def _read_stream(body: AsyncIterable[bytes], builder: ReplyBuilder, add: Format) -> None:
    async for line in _lines(body):
        name, _, data = ("data", "", line) if line.startswith("{") else line.partition(":")
        if name == "data" and data.strip() == "[DONE]":
            return
        if name in ("data", "error") and data.strip():
            _add_json(builder, add, data if name == "data" else f'{{"error": {data}}}')
        if builder.is_full:
            return
    if builder.finish_reason is None:
        raise BrokenReply("the stream ended before the reply did")


def _add_json(builder: ReplyBuilder, add: Format, text: str) -> None:
    try:
        payload = json.loads(text)
        _raise_any_error(payload)
        add(builder, payload)
    except (ValueError, TypeError, AttributeError, KeyError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError) and text.lstrip()[:1] in ("{", ""):
            raise BrokenReply("the response broke off") from error
        raise CallFailure(f"the response is no chat completion: {text[:100]}", 200) from error


def _raise_any_error(section: Payload) -> None:
    if not (error := section.get("error")):
        return
    text = json.dumps({"error": error})
    code = _count(error.get("code")) if isinstance(error, dict) else None
    # A router passes its provider's status on in the body.
    if code and 400 <= code < 600:
        raise CallFailure(_error_text(text), code, body=text)
    raise BrokenReply(_error_text(text), body=text)


def _error_text(body: str) -> str:
    try:
        error = json.loads(body)["error"]
        return str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, TypeError, KeyError, RecursionError):
        return body
