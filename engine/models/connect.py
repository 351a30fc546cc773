"""Opens the right client for a model seat. Each is imported only when a seat needs it."""

import asyncio
import os

from engine.errors import UsageError
from engine.models.client import LOCAL, Client
from engine.models.prices import Price, given_price
from engine.records import SeatSpec
from engine.tokens import load_vocabulary


def api_key(spec: SeatSpec) -> str | None:
    if spec.api_key_env is None:
        return None
    if not (key := os.environ.get(spec.api_key_env, "").strip()):
        raise UsageError(f"{spec.label} needs a key. Set {spec.api_key_env} in the environment or in .env.")
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"The key in {spec.api_key_env} holds a character that no key has. Copy it again.")
    return key


def known_price(seat: SeatSpec) -> Price | None:
    """The seat's own price, else litellm's list price, which takes seconds to load."""
    if (price := given_price(seat)) or seat.name.startswith(LOCAL):
        return price
    from engine.models.hosted import listed_price

    return listed_price(seat.name)


async def open_client(spec: SeatSpec) -> Client:
    """Does the slow loading off the event loop, and before any call is timed."""
    key = api_key(spec)
    await asyncio.to_thread(load_vocabulary)
    if spec.name.startswith(LOCAL) and spec.api_base:
        from engine.models.local import LocalClient

        return LocalClient(spec.api_base, key)
    return await asyncio.to_thread(_hosted_client, spec, key)


def _hosted_client(spec: SeatSpec, key: str | None) -> Client:
    from engine.models.hosted import HostedClient

    return HostedClient(spec.name, spec.api_base, key)
