"""Decides whether a failed call is tried again, and tells the user its cause and remedy."""

import os
import re

from engine.errors import Interruption
from engine.models.client import LOCAL, CallFailure
from engine.records import SeatSpec
from engine.text import one_line

BUSY_WAITS = (1.0, 2.0, 4.0, 8.0)
UNREACHABLE_WAITS = (0.5, 1.0)
LONGEST_WAIT = 120.0


class SeatDown(Interruption):
    """The seat would fail in any session, as against in this one."""


def wait_before_retry(failure: CallFailure, failures_so_far: int) -> float | None:
    """Seconds to wait, or None to give up."""
    waits: tuple[float, ...] = ()
    if failure.status in (None, 408):
        waits = UNREACHABLE_WAITS
    elif _is_busy(failure):
        waits = BUSY_WAITS
    if failures_so_far > len(waits) or (failure.retry_after or 0) > LONGEST_WAIT:
        return None
    return waits[failures_so_far - 1] if failure.retry_after is None else failure.retry_after


def _is_busy(failure: CallFailure) -> bool:
    return failure.status is not None and (failure.status == 429 or failure.status >= 500)


def cause(seat: SeatSpec, failure: CallFailure) -> str:
    detail = one_line(_without_keys(seat, failure.detail))[:300].rstrip(".")
    where = f"{seat.label} at {seat.api_base}" if seat.api_base else seat.label
    if failure.status is None:
        return f"Cannot reach {where} ({detail})."
    if failure.status == 408:
        return f"{where} did not answer in time."
    return f"{where} answered {failure.status}" + (f" ({detail})." if detail else ".")


def interruption(seat: SeatSpec, failure: CallFailure) -> Interruption:
    said = cause(seat, failure)
    if failure.status is None:
        return SeatDown(f"{said} Check that the server is running and that its address is right.")
    if failure.status in (401, 403):
        return SeatDown(f"{said} {_key_remedy(seat)}")
    if failure.status in (200, 404, 405) or 300 <= failure.status < 400:
        address = ", and that the address is the API's own (it usually ends in /v1)" if seat.api_base else ""
        return SeatDown(f"{said} Check the model's name{address}.")
    if failure.status == 408:
        return Interruption(f"{said} Try again, or give it longer with --param timeout=SECONDS.")
    if _is_busy(failure):
        when = f"in {failure.retry_after:.0f} seconds, as it asks" if failure.retry_after else "later"
        return Interruption(f"{said} Try again {when}.")
    return Interruption(f"{said} Check the model's name and its --param values.")


def _key_remedy(seat: SeatSpec) -> str:
    if seat.api_key_env:
        return f"Check the key in {seat.api_key_env}."
    if seat.name.startswith(LOCAL):
        return "If the server wants a key, name its variable as api_key_env in squid.toml."
    return f"Check the key for {seat.name.partition('/')[0]} in the environment or .env."


def _without_keys(seat: SeatSpec, text: str) -> str:
    """Some servers quote the key that they refuse, and the message goes into the log."""
    for name, value in os.environ.items():
        if name == seat.api_key_env or (len(value) >= 8 and re.search("KEY|TOKEN|SECRET|PASSWORD", name)):
            text = text.replace(value.strip(), f"${name}") if value.strip() else text
    return text
