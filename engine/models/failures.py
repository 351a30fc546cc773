"""Decides whether a failed call is tried again, and tells the user its cause and remedy."""

import os
import random
import re
from dataclasses import dataclass
from math import inf
from time import monotonic

from engine.errors import Interruption
from engine.models.client import LOCAL, BrokenReply, CallFailure, TimedOut
from engine.records import SeatSpec
from engine.text import one_line

# For a model that has not answered yet, whose address or name may be wrong.
BUSY_WAITS = (1.0, 2.0, 4.0, 8.0)
UNREACHABLE_WAITS = (0.5, 1.0)
LONGEST_WAIT = 120.0

# For one that has: the waits double from the first to the longest, for `max_wait` seconds in all.
DEFAULT_MAX_WAIT = 300.0
_FIRST_WAIT, _LONGEST_PATIENT_WAIT = 0.1, 10.0

WARNING = "Warning: "

_NO_CREDIT = re.compile(r"insufficient[ _](?:quota|credit|balance|funds)|credit balance|billing_hard_limit", re.I)
# Gemini says so with a 400.
_BAD_KEY = re.compile(r"API_KEY_INVALID|API key (?:not valid|expired)")
_CONTENT_POLICY = re.compile(
    r"content[ _-]?(?:policy|filter|management policy)|usage polic|ResponsibleAIPolicy|data_inspection_failed|"
    r"(?:input|prompt) was flagged|PROHIBITED_CONTENT",
    re.IGNORECASE,
)
_CONTEXT = re.compile(
    r"context[ _](?:length|size|window|limit|too)|(?:prompt|input) is too long|token count.*exceeds", re.I
)


class SeatDown(Interruption):
    """The seat would fail in any session, as against in this one."""


class SeatSilent(Interruption):
    """The seat answered no call at all while this one was retried."""


def is_refusal(failure: CallFailure) -> bool:
    """The provider turned the prompt down for its content. That is an outcome to record, not trouble to retry."""
    # Any other 403 is about the account, and would fail every session for good.
    is_flagged = failure.status == 403 and "was flagged" in failure.body
    is_rejected = is_flagged or failure.status in (400, 422, 451) or isinstance(failure, BrokenReply)
    return is_rejected and bool(_CONTENT_POLICY.search(failure.body))


def _has_no_credit(failure: CallFailure) -> bool:
    return failure.status == 402 or bool(_NO_CREDIT.search(failure.body))


def _is_too_long(failure: CallFailure) -> bool:
    return failure.status == 413 or (failure.status != 429 and bool(_CONTEXT.search(failure.body)))


def _is_busy(failure: CallFailure) -> bool:
    return isinstance(failure, BrokenReply) or failure.status in (408, 429) or (failure.status or 0) >= 500


@dataclass
class Health:
    """What a run knows of one model: when the latest call that it answered began, and since when it has failed."""

    answered_call_at: float = -inf
    failing_since: float | None = None

    def answered(self, started: float) -> None:
        self.answered_call_at, self.failing_since = max(self.answered_call_at, started), None

    def outage_seconds(self, failed_at: float) -> float:
        self.failing_since = self.failing_since or failed_at
        return failed_at - self.failing_since


class Retries:
    """The failures of one call."""

    def __init__(self, seat: SeatSpec, health: Health) -> None:
        self._seat, self._health = seat, health
        self._max_wait: float = seat.params.get("max_wait", DEFAULT_MAX_WAIT)
        self._began = inf
        self._count = self._timeouts = self._beside_answers = 0

    def next_wait(self, failure: CallFailure) -> tuple[float, str]:
        """The seconds to wait, and a notice that says so. Raises Interruption if it is time to give up."""
        now, health = monotonic(), self._health
        self._began, self._count = min(self._began, now), self._count + 1
        said = f"{cause(self._seat, failure)} Retry {self._count}"
        if _has_no_credit(failure) or _is_too_long(failure):
            wait = None
        elif isinstance(failure, TimedOut):
            # Each may have been paid for, and a longer wait would not help.
            self._timeouts += 1
            wait = _brief_wait(failure, UNREACHABLE_WAITS, self._timeouts)
        elif not (_is_busy(failure) or failure.status in (None, 200)):
            wait = None
        elif health.outage_seconds(now) < self._max_wait and health.answered_call_at > -inf:
            if (wait := self._patient_wait(failure, now)) is not None:
                return wait, f"{said} in {wait:.3g} s, and more for up to {self._max_wait:g} s in all."
        else:
            waits = BUSY_WAITS if _is_busy(failure) else UNREACHABLE_WAITS if failure.status is None else ()
            wait = _brief_wait(failure, waits, self._count)
        if wait is None:
            raise self._interruption(failure) from failure
        return wait, f"{said} in {wait:g} s."

    def _patient_wait(self, failure: CallFailure, now: float) -> float | None:
        # An error that only this prompt meets, while others are answered, is no outage.
        self._beside_answers += failure.status != 429 and self._health.answered_call_at > self._began
        left = self._began + self._max_wait - now
        if self._beside_answers > len(BUSY_WAITS) + 1 or left <= (failure.retry_after or 0):
            return None
        # Drawn, so that calls which failed together do not return together.
        wait = min(_FIRST_WAIT * 2 ** min(self._count - 1, 20), _LONGEST_PATIENT_WAIT) * random.uniform(0.5, 1)
        return max(min(wait, left), failure.retry_after or 0)

    def _interruption(self, failure: CallFailure) -> Interruption:
        seat, status, said = self._seat, failure.status, cause(self._seat, failure)
        is_silent = self._health.answered_call_at < self._began
        if _has_no_credit(failure):
            return SeatDown(f"{said} Its credit has run out; add some with the provider.")
        if _is_too_long(failure):
            return Interruption(
                f"{said} The prompt is longer than the model's context. Give the server a larger context, or choose "
                "settings with shorter prompts."
            )
        if isinstance(failure, TimedOut):
            return Interruption(f"{said} Try again, or give it longer with --param timeout=SECONDS.")
        if status is None:
            kind = SeatDown if is_silent else Interruption
            return kind(f"{said} Check that the server is running and that its address is right.")
        if _is_busy(failure):
            when = f"in {failure.retry_after:.0f} seconds, as it asks" if failure.retry_after else "later"
            longer = ", or wait longer with --param max_wait=SECONDS" * (self._health.answered_call_at > -inf)
            return (SeatSilent if is_silent else Interruption)(f"{said} Try again {when}{longer}.")
        if status in (401, 403) or _BAD_KEY.search(failure.body):
            return SeatDown(f"{said} {_key_remedy(seat)}")
        if status in (200, 404, 405) or 300 <= status < 400:
            address = ", and that the address is the API's own (it usually ends in /v1)" if seat.api_base else ""
            return SeatDown(f"{said} Check the model's name{address}.")
        return Interruption(f"{said} Check the model's name and its --param values.")


def _brief_wait(failure: CallFailure, waits: tuple[float, ...], count: int) -> float | None:
    if count > len(waits) or (failure.retry_after or 0) > LONGEST_WAIT:
        return None
    return waits[count - 1] if failure.retry_after is None else failure.retry_after


def detail(seat: SeatSpec, failure: CallFailure) -> str:
    return one_line(_without_keys(seat, failure.detail[:20_000]))[:300].rstrip(".")


def cause(seat: SeatSpec, failure: CallFailure) -> str:
    words = detail(seat, failure)
    where = f"{seat.label} at {seat.api_base}" if seat.api_base else seat.label
    if failure.status is None:
        return f"Cannot reach {where} ({words})."
    if isinstance(failure, TimedOut):
        return f"{where} did not answer in time."
    if isinstance(failure, BrokenReply):
        return f"{where} failed while answering ({words})."
    return f"{where} answered {failure.status}" + (f" ({words})." if words else ".")


def cut_prompt_warning(label: str) -> str:
    return (
        f"{WARNING}The server of {label} counted far fewer tokens than were sent, so it probably cut the prompt. Raise "
        "its context size (num_ctx or OLLAMA_CONTEXT_LENGTH in Ollama, --ctx-size in llama.cpp). Such attempts are "
        "marked in the column prompt_short."
    )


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
