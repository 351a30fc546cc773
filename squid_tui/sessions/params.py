"""Checks what a model seat is given: its endpoint and its parameters. Both go into the log."""

import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from engine.errors import UsageError, quoted

MAX_PARAMS_CHARS = 20_000

_SECRET = re.compile(r"api_?key|secret|password|credential|authorization|headers|(?:^|_)(?:key|token)$", re.I)
# These only look like secrets.
_NO_SECRET = re.compile(r"\w*cache_key|idempotency_key|(?:\w+_)?(?:bos|eos|pad|stop|start|end|special)_token", re.I)
# With these the call would not be the one logged: another model or host, a hidden retry, a faked reply.
_RESERVED = re.compile(
    r"model|messages|stream|stream_options|n|api_base|base_url|custom_llm_provider|client|caching|mock_\w+|"
    r"\w*fallback\w*|\w*drop_params|\w*retries|retry_\w+|\w*callbacks?|model_list"
)
_NUMBERS = ("temperature", "top_p", "frequency_penalty", "presence_penalty")
_COUNTS = ("max_tokens", "max_completion_tokens", "timeout", "requests_per_minute", "tokens_per_minute")
_PRICES = ("input_price", "output_price", "cached_price")
_SWITCHES = ("structured", "prefill", "invite_reasoning")


def parse_param(text: str) -> Any:
    """JSON where it is JSON, else the text itself."""
    try:
        return json.loads(text.lower() if text.lower() in ("true", "false") else re.sub(r"^\.", "0.", text))
    except (ValueError, RecursionError):
        return text


def checked_params(params: Mapping[str, Any]) -> dict[str, Any]:
    try:
        encoded = json.dumps(params, allow_nan=False, ensure_ascii=False).encode()
    except (TypeError, ValueError, RecursionError):
        raise UsageError("A parameter must be text, a finite number, true, false, a list or a table.") from None
    if len(encoded) > MAX_PARAMS_CHARS:
        raise UsageError(f"A seat's parameters may have {MAX_PARAMS_CHARS:,} characters in all.")
    for key, value in params.items():
        _check(key, value)
    if params.get("structured") and params.get("prefill"):
        raise UsageError("structured and prefill each decide how a reply begins; set only one.")
    if params.keys() & _PRICES and not params.keys() >= set(_PRICES[:2]):
        raise UsageError("Give both input_price and output_price, in US dollars for a million tokens.")
    # 1.0 and 1 are one seat, and so are a default and the same value spelt out.
    params = {key: value for key, value in params.items() if (key, value) != ("invite_reasoning", True)}
    return {k: int(v) if isinstance(v, float) and v.is_integer() and abs(v) < 1e15 else v for k, v in params.items()}


def _check(key: str, value: Any) -> None:
    if _SECRET.search(key) and not _NO_SECRET.fullmatch(key):
        raise UsageError(f"The parameter {quoted(key)} would put a secret in the log. Use the environment or .env.")
    if _RESERVED.fullmatch(key):
        raise UsageError(f"The parameter {quoted(key)} is squid-tui's to set; leave it out.")
    is_number = type(value) in (int, float)
    if key in _SWITCHES and type(value) is not bool:
        raise UsageError(f"{key} cannot be {quoted(str(value))}; use true or false.")
    if key in _NUMBERS and not is_number:
        raise UsageError(f"{key} cannot be {quoted(str(value))}; use a number such as 0.7.")
    if key in _COUNTS and not (is_number and value > 0):
        raise UsageError(f"{key} cannot be {quoted(str(value))}; use a number above 0.")
    if key == "max_wait" and not (is_number and value >= 0):
        raise UsageError(f"{key} cannot be {quoted(str(value))}; use a number of seconds, such as 600.")
    if key in _PRICES and not (is_number and value >= 0):
        raise UsageError(f"{key} cannot be {quoted(str(value))}; use US dollars for a million tokens, such as 2.5.")


def checked_endpoint(url: str) -> str:
    try:
        parts = urlsplit(url := url.strip())
        is_web = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_web = False
    if "@" in url or "?" in url:
        raise UsageError("The endpoint goes into the log, so it may hold no password or query. Put keys in .env.")
    if not is_web or not url.isprintable() or " " in url:
        raise UsageError(f"{quoted(url)} is no endpoint; use a URL such as http://localhost:8080/v1.")
    return url.rstrip("/").removesuffix("/chat/completions")
