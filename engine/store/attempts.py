"""An attempt as a row of the store. Its prompt is kept beside the record, as a difference from an earlier one."""

from collections.abc import Iterable

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from engine.asks import AskKey
from engine.prompt_deltas import Delta, StoredPrompt, as_lines, difference
from engine.records import Attempt

AttemptId = tuple[AskKey, int]


class _Prompt(Struct):
    # The attempt of the same session whose prompt the ranges refer to.
    base: AttemptId | None
    roles: list[tuple[str, int]]
    delta: Delta


_encode = msgspec.json.Encoder().encode
_decode_attempt = msgspec.json.Decoder(Attempt).decode
_decode_prompt = msgspec.json.Decoder(_Prompt).decode


class AttemptPacker:
    """Makes one session's rows. It must `forget` when a row that it made was not committed."""

    def __init__(self, erasures: int = 0) -> None:
        # Each erasure rewrites the earlier prompts that its rows refer to.
        self.erasures = erasures
        self._last: dict[str, tuple[AttemptId, list[str]]] = {}

    def forget(self) -> None:
        self._last.clear()

    def row(self, attempt: Attempt) -> tuple[str, int, str, str | None]:
        prompt = None
        if attempt.exchange:
            lines, roles = as_lines(attempt.exchange.messages)
            base, earlier = self._last.get(attempt.key.chair, (None, []))
            self._last[attempt.key.chair] = (attempt.key, attempt.number), lines
            prompt = _encode(_Prompt(base, roles, difference(earlier, lines))).decode()
            attempt = replace(attempt, exchange=replace(attempt.exchange, messages=[]))
        return _encode(attempt.key).decode(), attempt.number, _encode(attempt).decode(), prompt


def unpacked(rows: Iterable[tuple[str, str | None]]) -> list[Attempt]:
    """From each row's record and prompt. A row of format 1 has its whole prompt in its record."""
    attempts = []
    prompts: dict[AttemptId | None, StoredPrompt | None] = {None: None}
    for record, packed in rows:
        attempt = _decode_attempt(record)
        if packed is not None and attempt.exchange:
            prompt = _decode_prompt(packed)
            if prompt.base not in prompts:
                raise msgspec.ValidationError("a prompt refers to an attempt that is missing")
            messages = StoredPrompt(prompt.roles, prompt.delta, prompts[prompt.base])
            if not messages.is_whole():
                raise msgspec.ValidationError("a prompt's lines do not add up")
            prompts[attempt.key, attempt.number] = messages
            attempt = replace(attempt, exchange=replace(attempt.exchange, messages=messages))
        elif attempt.exchange and not attempt.exchange.messages:
            raise msgspec.ValidationError("a prompt is missing")
        attempts.append(attempt)
    return attempts
