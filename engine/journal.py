"""A session's log while it is played: what was there before, and what is still to be committed."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from functools import cache, reduce
from operator import or_
from typing import Any

import msgspec
from msgspec.structs import replace

from engine.asks import AskKey
from engine.errors import DamagedRecord, Interruption
from engine.game import AnyGame, Event
from engine.records import Attempt, Ending, FailedCall, SessionLog


class Entries(msgspec.Struct):
    """Committed together or not at all."""

    attempts: list[Attempt] = []
    events: list[tuple[int, str]] = []
    ending: Ending | None = None
    interruption: str | None = None
    failed_calls: list[FailedCall] = []


Commit = Callable[[Entries], Awaitable[None]]


@cache
def _event_decoder(types: tuple[type[Event], ...]) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(reduce(or_, types))


def decode_events(types: tuple[type[Event], ...], encoded: Iterable[str]) -> list[Event]:
    try:
        return list(map(_event_decoder(types).decode, encoded))
    except msgspec.DecodeError as error:
        raise DamagedRecord(
            f"One of the session's events is damaged ({error}). Restore the store from a copy."
        ) from None


class Journal:
    def __init__(self, game: AnyGame, past: SessionLog, commit: Commit) -> None:
        self.past = past
        self._past_events = decode_events(game.event_types, past.events)
        self._commit = commit
        self._attempts: dict[AskKey, list[Attempt]] = defaultdict(list)
        self._states: dict[tuple[str, str], Any] = {}
        for attempt in past.attempts:
            self._attempts[attempt.key].append(attempt)
            if attempt.state is not None:
                self._states[attempt.key.chair, attempt.player] = attempt.state
        self._failed_calls: dict[tuple[AskKey, int], list[FailedCall]] = defaultdict(list)
        for call in past.failed_calls:
            self._failed_calls[call.key, call.attempt].append(call)
        self._event_count = 0
        self._pending = Entries()

    def attempts(self, key: AskKey) -> list[Attempt]:
        return self._attempts[key]

    def past_state(self, chair: str, player: str) -> Any:
        return self._states.get((chair, player))

    def all_attempts(self) -> list[Attempt]:
        return [attempt for attempts in self._attempts.values() for attempt in attempts]

    def add_attempt(self, attempt: Attempt) -> None:
        # Only a second attempt needs the first one's prompt, and a long game's prompts would fill the memory.
        self._attempts[attempt.key].append(attempt if attempt.problem else replace(attempt, exchange=None, state=None))
        self._pending.attempts.append(attempt)

    def failed_calls(self, key: AskKey, attempt: int) -> list[FailedCall]:
        return self._failed_calls.get((key, attempt), [])

    def add_failed_call(self, call: FailedCall) -> None:
        self._failed_calls[call.key, call.attempt].append(call)
        self._pending.failed_calls.append(call)

    def add_event(self, event: Event) -> bool:
        """Returns whether the event is new, as against replayed."""
        number = self._event_count
        self._event_count += 1
        if number >= len(self._past_events):
            self._pending.events.append((number, msgspec.json.encode(event).decode()))
            return True
        if self._past_events[number] != event:
            raise Interruption(
                f"The rules no longer give the events that session {self.past.header.id} logged, so it "
                f"cannot be continued. Resume it with release {self.past.header.release}."
            )
        return False

    async def flush(self, ending: Ending | None = None, interruption: str | None = None) -> None:
        entries, self._pending = self._pending, Entries()
        entries.ending, entries.interruption = ending, interruption
        if entries != self._pending:
            await self._commit(entries)
