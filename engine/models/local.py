"""A model on one's own OpenAI-compatible server, over plain HTTP."""

import json
from typing import Any

import aiohttp

from engine.models.client import MAX_REPLY_CHARS, CallFailure, OnText, Reply, ReplyBuilder, Request
from engine.models.prices import Price

# Room for the longest reply, with every character escaped.
_MAX_BODY_BYTES = 16 * MAX_REPLY_CHARS
_CONNECT_SECONDS = 10


class LocalClient:
    list_price: Price | None = None

    def __init__(self, api_base: str, api_key: str | None) -> None:
        self._url = f"{api_base}/chat/completions"
        # The caller limits concurrency; a queue in the pool would be counted as the model's time.
        self._http = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            headers={"Authorization": f"Bearer {api_key}"} if api_key else None,
            read_bufsize=_MAX_BODY_BYTES // 2,
        )

    async def close(self) -> None:
        await self._http.close()

    async def complete(self, request: Request, on_text: OnText | None) -> Reply:
        body = {"model": request.model, "messages": request.messages, **request.params}
        if on_text:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        timeout = aiohttp.ClientTimeout(total=request.timeout, sock_connect=_CONNECT_SECONDS)
        builder = ReplyBuilder(on_text)
        try:
            # A redirect would lead to a host that the user did not name.
            async with self._http.post(self._url, json=body, timeout=timeout, allow_redirects=False) as response:
                if response.status != 200:
                    raise CallFailure(_error_text(await _read(response)), response.status, response.headers)
                if response.content_type == "text/event-stream":
                    await _read_stream(response, builder)
                else:
                    _add(builder, await _read(response))
        except TimeoutError as error:
            raise CallFailure("timed out", 408) from error
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError) as error:
            raise CallFailure(str(error) or type(error).__name__) from error
        return builder.build()


async def _read(response: aiohttp.ClientResponse) -> str:
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > _MAX_BODY_BYTES:
            raise CallFailure(f"the response is larger than {_MAX_BODY_BYTES // 10**6} MB", response.status)
    return body.decode("utf-8", "replace")


async def _read_stream(response: aiohttp.ClientResponse, builder: ReplyBuilder) -> None:
    async for line in response.content:
        name, _, data = line.decode("utf-8", "replace").partition(":")
        if name == "data" and data.strip() == "[DONE]":
            return
        if name in ("data", "error") and data.strip():
            _add(builder, data if name == "data" else f'{{"error": {data}}}')
        if builder.is_full:
            return
    if not builder.has_finished:
        raise CallFailure("the stream ended before the reply did")


def _add(builder: ReplyBuilder, text: str) -> None:
    try:
        payload: dict[str, Any] = json.loads(text)
        if payload.get("error"):
            raise CallFailure(_error_text(text), 500)
        if "choices" not in payload and "usage" not in payload:
            raise ValueError(text)
        builder.add_choices(payload)
        builder.add_usage(payload.get("usage"))
    except (ValueError, TypeError, AttributeError, KeyError, RecursionError) as error:
        raise CallFailure(f"the response is no chat completion: {text[:100]}", 200) from error


def _error_text(body: str) -> str:
    try:
        error = json.loads(body)["error"]
        return str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, TypeError, KeyError, RecursionError):
        return body
