"""Goes back to an ask of a logged session, by feeding its earlier answers through the one loop."""

from collections import defaultdict
from contextlib import suppress
from itertools import takewhile

from msgspec.structs import replace

from engine.asks import Answer, AnyAsk, AskKey
from engine.condition import Condition
from engine.errors import UsageError
from engine.game import Event
from engine.journal import Entries
from engine.loop import is_settled, play
from engine.records import Attempt, Effort, Response, SeatSpec, SessionLog
from engine.seats import Call, Seat, Watcher


def inheritance(log: SessionLog, key: AskKey) -> list[Attempt]:
    """The answers that were complete when the ask was first tried, without the effort that they took."""
    by_ask: dict[AskKey, list[Attempt]] = defaultdict(list)
    before = list(takewhile(lambda attempt: attempt.key != key, log.attempts))
    for attempt in before:
        by_ask[attempt.key].append(attempt)
    settled = (each for each in before if is_settled(by_ask[each.key]))
    return [replace(each, inherited=True, effort=Effort(), retries=None, timeouts=None) for each in settled]


class _Reached(Exception):
    pass


class _Mute(Seat):
    """Answers nothing. As a model, it is put all of a batch at once."""

    async def respond(self, call: Call) -> Response:
        raise _Reached


class _Lookout(Watcher):
    """Stops play at one ask, even if a stand-in would answer it."""

    def __init__(self, key: AskKey) -> None:
        self._key = key
        self.ask: AnyAsk | None = None

    async def asking(self, call: Call, seat: SeatSpec) -> None:
        if call.ask.key == self._key:
            self.ask = call.ask
            raise _Reached


async def ask_at(condition: Condition, log: SessionLog, key: AskKey) -> AnyAsk:
    """The ask as `condition` words it. Nothing is written, and no seat is called."""

    async def discard(entries: Entries) -> None:
        return

    lookout, seats = _Lookout(key), dict.fromkeys(condition.chairs, _Mute(SeatSpec("", "model", "")))
    with suppress(_Reached):
        await play(condition, SessionLog(log.header, inheritance(log, key)), seats, discard, lookout)
    if lookout.ask is None:
        raise UsageError("The rules no longer lead to this ask, so it can be read but not tried again.")
    return lookout.ask


def logged_asks(condition: Condition, log: SessionLog) -> dict[AskKey, AnyAsk]:
    """Every ask that the log has an attempt at, as `condition` words it, from one run of the rules."""
    last = {attempt.key: attempt for attempt in log.attempts}
    found: dict[AskKey, AnyAsk] = {}
    script = condition.script(log.header.seed)
    with suppress(StopIteration):
        step = next(script)
        while len(found) < len(last):
            if isinstance(step, Event):
                step = next(script)
                continue
            found |= {ask.key: ask for ask in step if ask.key in last}
            given = [last.get(ask.key) for ask in step]
            if not all(
                each and (each.values is not None or ask.optional) for ask, each in zip(step, given, strict=True)
            ):
                break
            step = script.send(
                [Answer(each.values, each.reasoning) if each and each.values is not None else None for each in given]
            )
    return found
