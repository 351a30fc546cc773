"""Any model that litellm can reach. Importing this takes seconds, so do it late and in a thread."""

import logging
import os
import re
import warnings
from functools import cache
from typing import Any

# litellm reads these as it is imported. Without them it fetches price lists and loads `.env` itself.
os.environ["LITELLM_OFFLINE_MODE"] = "true"
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "true"
os.environ["LITELLM_MODE"] = "PRODUCTION"

import litellm

from engine.errors import UsageError, listing, quoted
from engine.models.client import CallFailure, OnText, Reply, ReplyBuilder, Request
from engine.models.prices import Price

litellm.suppress_debug_info = True
for _name in ("LiteLLM", "LiteLLM Router", "LiteLLM Proxy"):
    logging.getLogger(_name).handlers = [logging.NullHandler()]
    logging.getLogger(_name).propagate = False
warnings.filterwarnings("ignore", category=UserWarning, module="pydantic")

# litellm makes up a count of reasoning tokens for these, and does not say when.
_ESTIMATES_REASONING = re.compile(r"anthropic|bedrock|claude")
_LITELLM_PREFIX = re.compile(r"(?:litellm\.\w+: |\w+Error: |\w+Exception(?: -|:) )+")


class HostedClient:
    def __init__(self, model: str, api_base: str | None, api_key: str | None) -> None:
        self._model = model
        self._target = {"model": model, "api_base": api_base, "api_key": api_key}
        self._provider = model.partition("/")[0]
        if self._provider not in litellm.provider_list:
            raise UsageError(
                f"litellm has no provider {quoted(self._provider)}; use one such as openai/, anthropic/, "
                "gemini/ or ollama_chat/, or local/ for a server of your own."
            )
        if self._provider == "huggingface" and api_base:
            raise UsageError(f"For {model} litellm contacts Hugging Face as well as {api_base}. Use local/NAME.")
        needed = litellm.validate_environment(model, api_key=api_key, api_base=api_base)
        if keys := [name for name in needed["missing_keys"] if name.endswith("_API_KEY")]:
            hint = " (any value will do if your server wants none)" if api_base else ""
            raise UsageError(f"{model} needs a key. Set {listing(keys)} in the environment or in .env{hint}.")
        self.list_price = listed_price(model)
        _warm_up()

    async def close(self) -> None:
        """litellm shares its connections across the process, and closes them itself at exit."""

    async def complete(self, request: Request, on_text: OnText | None) -> Reply:
        builder = ReplyBuilder(on_text)
        streaming = {"stream": True, "stream_options": {"include_usage": True}} if on_text else {}
        try:
            response = await litellm.acompletion(
                # litellm edits the messages that it is given.
                messages=[dict(message) for message in request.messages],
                timeout=request.timeout,
                num_retries=0,
                max_retries=0,
                **self._target,
                **streaming,
                **request.params,
            )
            usage = await _read_stream(response, builder) if on_text else _read_whole(response, builder)
        except Exception as error:
            raise _failure(error) from error
        builder.add_usage(usage.model_dump() if usage else None)
        reply = builder.build()
        if _ESTIMATES_REASONING.search(self._model):
            reply.reasoning_tokens = None
        if reply.cost is None and reply.prompt_tokens and reply.completion_tokens:
            reply.cost = _list_cost(self._model, usage) if self.list_price else None
        return reply


def _list_cost(model: str, usage: Any) -> float | None:
    try:
        cost = sum(litellm.cost_per_token(model=model, usage_object=usage))
    except Exception:
        # litellm raises a bare Exception for usage that it cannot price.
        return None
    return float(cost)


def listed_price(model: str) -> Price | None:
    """From litellm's table alone: asked about a model that is not in it, litellm turns to the network."""
    provider, _, name = model.partition("/")
    listed = litellm.model_cost.get(model) or litellm.model_cost.get(name, {})
    sent, received = listed.get("input_cost_per_token"), listed.get("output_cost_per_token")
    is_this_providers = listed.get("litellm_provider", "").startswith(provider)
    return Price(1e6 * sent, 1e6 * received) if sent and received and is_this_providers else None


@cache
def _warm_up() -> None:
    """litellm loads a second's worth of modules during its first call, which would count as the model's time."""
    litellm.completion("openai/warm-up", [{"role": "user", "content": "."}], mock_response=".")


def _read_whole(response: Any, builder: ReplyBuilder) -> Any:
    builder.add_choices(response.model_dump())
    return getattr(response, "usage", None)


async def _read_stream(stream: Any, builder: ReplyBuilder) -> Any:
    async for chunk in stream:
        builder.add_choices(chunk.model_dump())
        if builder.is_full:
            await stream.aclose()
            return None
    # The last chunk's usage is an estimate when the provider sent none; this is None then.
    return stream.final_usage()


def _failure(error: Exception) -> CallFailure:
    detail = _LITELLM_PREFIX.sub("", str(getattr(error, "message", error))).partition("\nTraceback")[0]
    status = getattr(error, "status_code", 400)
    # litellm reports a failed connection as a 500.
    if isinstance(error, litellm.APIConnectionError) or re.search(r"Connection error|Cannot connect", detail):
        status = None
    return CallFailure(detail, status, getattr(error, "litellm_response_headers", None))
