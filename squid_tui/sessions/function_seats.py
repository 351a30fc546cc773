"""A user's Python function in a chair. It is logged as a bot, and has no effort."""

import inspect
import re
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from engine.asks import AnyAsk
from engine.condition import digest
from engine.errors import UsageError, quoted, unknown
from engine.records import Response, SeatSpec
from engine.seats import Call, Seat
from engine.text import storable

FUNCTION = "function:"

Reply = Mapping[str, Any] | None
SeatFunction = Callable[[AnyAsk], Reply | Awaitable[Reply]]


@dataclass(frozen=True)
class Function:
    """A seat whose answers come from `answer(ask)`, a plain or async function.

    It returns the fields' values by name, with any `reasoning`, or None to decline an optional ask. A run knows the
    seat by `name` and the function's source, so use a new name when anything else changes how it plays.
    """

    name: str
    answer: SeatFunction

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and re.fullmatch(r"\w[\w.-]{0,99}", self.name) and callable(self.answer)):
            raise UsageError("Function takes a name of letters, digits, dots and dashes, and then a function.")

    @property
    def spec(self) -> SeatSpec:
        params = {}
        # Sessions of a function that has since been edited must not pass for the new one's.
        with suppress(OSError, TypeError):
            params["source"] = digest(inspect.getsource(self.answer), 8)
        return SeatSpec(FUNCTION + self.name, "bot", FUNCTION + self.name, params=params)


def _plain(value: Any) -> Any:
    """numpy's numbers, texts and arrays as Python's own."""
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, Mapping):
        return {_plain(key): _plain(each) for key, each in value.items()}
    return value.tolist() if hasattr(value, "tolist") else value


class FunctionSeat(Seat):
    def __init__(self, spec: SeatSpec, answer: SeatFunction) -> None:
        super().__init__(spec)
        self._answer = answer

    async def respond(self, call: Call) -> Response:
        ask = call.ask
        reply = self._answer(ask)
        given = await reply if inspect.isawaitable(reply) else reply
        if given is None and ask.optional:
            return Response()
        names = [field.name for field in ask.fields]
        if not isinstance(given, Mapping):
            raise UsageError(f"{self.spec.label} returned {quoted(repr(given))}; return a dict with {names}.")
        if stray := set(given) - {*names, "reasoning"}:
            raise unknown(f"field from {self.spec.label} for a {ask.key.kind} ask:", str(stray.pop()), names)
        values = {name: _plain(given.get(name)) for name in names}
        for field in ask.fields:
            if not (field.optional if (value := values[field.name]) is None else field.accepts(value)):
                raise UsageError(f"{self.spec.label} gave {field.name} = {value!r:.60}; give {field.expected}.")
        values = {field.name: field.respelt(values[field.name]) for field in ask.fields}
        return Response(values=values, reasoning=storable(str(given.get("reasoning") or "")))
