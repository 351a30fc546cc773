"""Any model that litellm can reach. Importing this takes seconds, so do it late and in a thread.

litellm words and signs the request. Its reading of the response is lossy: it drops refusals and totals, calls unknown
finish reasons `stop`, and estimates missing counts. So a response in a format that we know is read off the wire.
"""

import logging
import os
import re
import warnings
from contextvars import ContextVar
from copy import deepcopy
from functools import cache
from typing import Any

import aiohttp
import httpx

# Without these litellm fetches lists from GitHub, as it is imported and later, and loads `.env` itself.
os.environ.update(
    _OFFLINE := {"LITELLM_OFFLINE_MODE": "true", "LITELLM_LOCAL_MODEL_COST_MAP": "true", "LITELLM_MODE": "PRODUCTION"}
)

import litellm

from engine.errors import UsageError, listing, quoted
from engine.models.client import CONNECT_SECONDS, CallFailure, OnText, Reply, Request, TimedOut
from engine.models.prices import Price
from engine.models.responses import Format, ReplyBuilder, add_openai, format_at, read_response

litellm.suppress_debug_info = True
for _name in ("LiteLLM", "LiteLLM Router", "LiteLLM Proxy"):
    logging.getLogger(_name).handlers = [logging.NullHandler()]
    logging.getLogger(_name).propagate = False
warnings.filterwarnings("ignore", category=UserWarning, module="pydantic")

# litellm makes up a count of reasoning tokens for these, and does not say when.
_ESTIMATES_REASONING = re.compile(r"anthropic|bedrock|claude")
_LITELLM_PREFIX = re.compile(r"(?:litellm\.\w+: |\w+Error: |\w+Exception(?: -|:) )+")
_OTHER_KEYS = {"AZURE_API_KEY": ("AZURE_OPENAI_API_KEY", "AZURE_AD_TOKEN", "AZURE_OPENAI_AD_TOKEN", "AZURE_CLIENT_ID")}


class _Ready(BaseException):
    """Carries the request out of litellm, past its handlers, once it is ready to be sent."""

    def __init__(self, client: httpx.AsyncClient, request: httpx.Request, add: Format) -> None:
        self.client, self.request, self.add = client, request, add


_is_our_call = ContextVar("is_our_call", default=False)
_send = httpx.AsyncClient.send


async def _intercepting_send(client: httpx.AsyncClient, request: httpx.Request, **options: Any) -> httpx.Response:
    """Every provider's call passes here. Any other use of httpx in the process is left as it is."""
    if _is_our_call.get() and (add := format_at(request.url.path)):
        raise _Ready(client, request, add)
    return await _send(client, request, **options)


httpx.AsyncClient.send = _intercepting_send  # type: ignore[assignment]


class HostedClient:
    def __init__(self, model: str, api_base: str | None, api_key: str | None) -> None:
        # A program that embeds us may have restored its environment since the import.
        os.environ.update(_OFFLINE)
        self._model = model
        self._target = {"model": model, "api_base": api_base, "api_key": api_key}
        provider = model.partition("/")[0]
        if provider not in litellm.provider_list:
            raise UsageError(
                f"litellm has no provider {quoted(provider)}; use one such as openai/, anthropic/, "
                "gemini/ or ollama_chat/, or local/ for a server of your own."
            )
        if provider == "huggingface" and api_base:
            raise UsageError(f"For {model} litellm contacts Hugging Face as well as {api_base}. Use local/NAME.")
        _check_key(model, api_base, api_key)
        self.list_price = listed_price(model)
        is_resold = "claude" in model and provider in ("bedrock", "vertex_ai", "azure_ai", "openrouter")
        self.needs_cache_marks = provider == "anthropic" or (
            is_resold and bool(_listed(model).get("supports_prompt_caching"))
        )
        _warm_up()

    async def close(self) -> None:
        """litellm shares its connections across the process, and closes them itself at exit."""

    async def complete(self, request: Request, on_text: OnText | None) -> Reply:
        ours = _is_our_call.set(True)
        try:
            reply = await self._through_litellm(request, on_text)
        except _Ready as ready:
            reply = await _off_the_wire(ready, on_text)
        finally:
            _is_our_call.reset(ours)
        if reply.cost is None and reply.prompt_tokens and reply.completion_tokens and self.list_price:
            reply.cost = _list_cost(self._model, reply)
        return reply

    async def _through_litellm(self, request: Request, on_text: OnText | None) -> Reply:
        builder = ReplyBuilder(on_text)
        streaming = {"stream": True, "stream_options": {"include_usage": True}} if on_text else {}
        try:
            response = await litellm.acompletion(
                # litellm edits the messages that it is given.
                messages=deepcopy(request.messages),
                timeout=request.timeout,
                num_retries=0,
                max_retries=0,
                **self._target,
                **streaming,
                **request.params,
            )
            await _read_stream(response, builder) if on_text else _read_whole(response, builder)
        except CallFailure:
            raise
        except Exception as error:
            raise _failure(error) from error
        reply = builder.build()
        if _ESTIMATES_REASONING.search(self._model):
            reply.reasoning_tokens = None
        return reply


async def _off_the_wire(ready: _Ready, on_text: OnText | None) -> Reply:
    ready.request.extensions["timeout"] = {**ready.request.extensions.get("timeout", {}), "connect": CONNECT_SECONDS}
    try:
        # A redirect would lead to a host that the user did not name.
        response = await _send(ready.client, ready.request, stream=True, follow_redirects=False)
        try:
            return await read_response(
                response.status_code, response.headers, response.aiter_bytes(), ready.add, on_text
            )
        finally:
            await response.aclose()
    except httpx.ReadTimeout as error:
        raise TimedOut from error
    except (httpx.HTTPError, aiohttp.ClientError, OSError) as error:
        raise CallFailure(str(error) or type(error).__name__) from error


def _check_key(model: str, api_base: str | None, api_key: str | None) -> None:
    # When one of a provider's variables is missing, litellm lists them all.
    wanted = litellm.validate_environment(model, api_key=api_key, api_base=api_base)["missing_keys"]
    keys = [name for name in wanted if name.endswith("_API_KEY")]
    if keys and not any(os.environ.get(name) for key in keys for name in (key, *_OTHER_KEYS.get(key, ()))):
        hint = " (any value will do if your server wants none)" if api_base else ""
        raise UsageError(f"{model} needs a key. Set {listing(keys)} in the environment or in .env{hint}.")


def _list_cost(model: str, reply: Reply) -> float | None:
    """litellm knows the tiers, such as the higher price of a very long prompt."""
    assert reply.prompt_tokens and reply.completion_tokens
    usage = litellm.Usage(
        prompt_tokens=reply.prompt_tokens,
        completion_tokens=reply.completion_tokens,
        total_tokens=reply.prompt_tokens + reply.completion_tokens,
        reasoning_tokens=reply.reasoning_tokens,
        cache_read_input_tokens=reply.cached_tokens or 0,
        cache_creation_input_tokens=reply.cache_write_tokens or 0,
    )
    try:
        return float(sum(litellm.cost_per_token(model=model, usage_object=usage)))
    except Exception:
        # litellm raises a bare Exception for usage that it cannot price.
        return None


def _listed(model: str) -> dict[str, Any]:
    """From litellm's table alone: asked about a model that is not in it, litellm turns to the network."""
    provider, _, name = model.partition("/")
    listed: dict[str, Any] = litellm.model_cost.get(model) or litellm.model_cost.get(name, {})
    return listed if listed.get("litellm_provider", "").startswith(provider) else {}


def listed_price(model: str) -> Price | None:
    listed = _listed(model)
    sent, received = listed.get("input_cost_per_token"), listed.get("output_cost_per_token")
    if not (sent and received):
        return None
    return Price(1e6 * sent, 1e6 * received, 1e6 * (listed.get("cache_read_input_token_cost") or sent))


@cache
def _warm_up() -> None:
    """litellm loads a second's worth of modules during its first call, which would count as the model's time."""
    litellm.completion("openai/warm-up", [{"role": "user", "content": "."}], mock_response=".")


def _add_translated(builder: ReplyBuilder, response: Any) -> None:
    payload = response.model_dump() | {"usage": None}
    for choice in payload["choices"]:
        choice.update(choice.get("provider_specific_fields") or {})
    add_openai(builder, payload)


def _read_whole(response: Any, builder: ReplyBuilder) -> None:
    _add_translated(builder, response)
    if usage := getattr(response, "usage", None):
        builder.count(**usage.model_dump())


async def _read_stream(stream: Any, builder: ReplyBuilder) -> None:
    async for chunk in stream:
        _add_translated(builder, chunk)
        if builder.is_full:
            await stream.aclose()
            return
    # litellm puts the name that it was given into a stream's chunks.
    builder.model_version = None
    # The last chunk's usage is an estimate when the provider sent none; this is None then.
    if usage := stream.final_usage():
        builder.count(**usage.model_dump())


def _failure(error: Exception) -> CallFailure:
    if isinstance(error, litellm.Timeout):
        return TimedOut()
    detail = _LITELLM_PREFIX.sub("", str(getattr(error, "message", error))).partition("\nTraceback")[0]
    status = getattr(error, "status_code", 400)
    # litellm reports a failed connection as a 500.
    if isinstance(error, litellm.APIConnectionError) or re.search(r"Connection error|Cannot connect", detail):
        status = None
    return CallFailure(detail, status, getattr(error, "litellm_response_headers", None))
