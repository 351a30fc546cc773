"""A user's agent in a chair: calls it, and checks what it returns. It is logged as a bot, and has no RI."""

import asyncio
import inspect
import json
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from math import inf
from typing import Any

from engine.asks import AnyAsk
from engine.errors import Interruption, UsageError, quoted, unknown
from engine.fields import MAX_NUMBER, ObjectList
from engine.models.pacing import Gate
from engine.reading.documents import as_objects
from engine.records import Effort, Response, SeatSpec
from engine.seats import Call, Seat
from engine.text import storable
from squid_tui.sessions.agents import Agent, FileAgent, is_agent_class

MAX_STATE_CHARS = 100_000
_TOKENS = ("prompt_tokens", "completion_tokens", "reasoning_tokens")
_EXTRAS = (*_TOKENS, "cost", "state")


class AgentError(Interruption):
    """An agent's own fault, in one session. It says nothing of the others."""


def _plain(value: Any) -> Any:
    """A copy, with numpy's numbers, texts and arrays as Python's own, and any text fit to store."""
    if value is None or type(value) is int or (type(value) is str and value.isascii()):
        return value
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, Mapping):
        return {_plain(key): _plain(each) for key, each in value.items()}
    value = value.tolist() if hasattr(value, "tolist") else value
    return storable(value) if isinstance(value, str) else value


def response_of(given: Any, ask: AnyAsk, label: str) -> Response:
    """What an agent returned, as it is to be logged. Raises UsageError if the ask cannot take it."""
    if given is None and ask.optional:
        return Response()
    names = [field.name for field in ask.fields]
    if not isinstance(given, Mapping):
        raise UsageError(f"{label} returned {quoted(repr(given))}; return a dict with {names}.")
    if stray := set(given) - {*names, "reasoning", *_EXTRAS}:
        raise unknown(f"field from {label} for a {ask.key.kind} ask:", min(map(str, stray)), names)
    # A game's own field comes first, if it has the name of an extra.
    extras = {key: given[key] for key in _EXTRAS if key in given and key not in names}
    effort, state = _effort(extras, label), _state(extras.get("state"), label)
    reasoning = storable(str(given.get("reasoning") or ""))
    if extras and ask.optional and given.keys().isdisjoint(names):
        return Response(reasoning=reasoning, effort=effort, state=state)
    values = {}
    for field in ask.fields:
        value = _plain(given.get(field.name))
        if isinstance(field, ObjectList) and isinstance(value, list):
            # As for a model, the game refuses a bad item, and the rest of the answer counts.
            value = as_objects(value, field)
        if not (field.optional if value is None else field.accepts(value)):
            raise UsageError(f"{label} gave {field.name} = {value!r:.60}; give {field.expected}.")
        values[field.name] = field.respelt(value)
    return Response(values=values, reasoning=reasoning, effort=effort, state=state)


def _effort(extras: Mapping[str, Any], label: str) -> Effort:
    spent = {key: _plain(value) for key, value in extras.items() if key != "state" and value is not None}
    for key, value in spent.items():
        if key == "cost" and not (type(value) in (int, float) and 0 <= value < inf):
            raise UsageError(f"{label} gave cost = {value!r:.60}; give US dollars, 0 or more.")
        if key != "cost" and not (type(value) is int and 0 <= value <= MAX_NUMBER):
            raise UsageError(f"{label} gave {key} = {value!r:.60}; give a whole number, 0 or more.")
    return Effort(**spent)


def _state(given: Any, label: str) -> Any:
    if given is None:
        return None
    try:
        text = json.dumps(state := _plain(given), allow_nan=False, ensure_ascii=False)
        # JSON would turn a key such as 1 into "1", and a resumed agent would then play otherwise.
        is_json = json.loads(text) == state
    except (TypeError, ValueError, RecursionError):
        is_json = False
    if not is_json:
        raise UsageError(f"{label} gave a state that is not JSON; use lists, text, numbers and dicts with text keys.")
    if len(text) > MAX_STATE_CHARS:
        raise UsageError(f"{label} gave a state of {len(text):,} characters, and the limit is {MAX_STATE_CHARS:,}.")
    return state


class AgentSeat(Seat):
    """One chair of one session. A class is made at the chair's first open ask."""

    def __init__(self, spec: SeatSpec, agent: Agent, gate: Gate) -> None:
        super().__init__(spec)
        self._agent, self._gate, self._code = agent, gate, agent.answer
        self._answer = None if is_agent_class(self._code) else self._code
        self._one_at_a_time = asyncio.Lock()
        # An agent from a file may block, which must hold up no screen and no other session.
        self._thread = ThreadPoolExecutor(1, "agent") if isinstance(agent, FileAgent) else None

    @property
    def is_instant(self) -> bool:
        return self._thread is None and not is_agent_class(self._code)

    async def respond(self, call: Call) -> Response:
        if self.is_instant:
            return await self._checked(call)
        async with self._one_at_a_time, self._gate.admit(self.spec, 0) as usage:
            response = await self._checked(call)
            effort = response.effort
            usage.answered, usage.is_spent = True, effort != Effort()
            usage.tokens, usage.cost = (effort.prompt_tokens or 0) + (effort.completion_tokens or 0), effort.cost
            return response

    async def _checked(self, call: Call) -> Response:
        agent, label = self._agent, self.spec.label
        if not isinstance(agent, FileAgent):
            return self._read(await self._ask(call), call.ask)
        try:
            given = await self._ask(call)
        except (Exception, SystemExit) as error:
            raise AgentError(f"{label} raised {agent.describe(error)}") from None
        try:
            return self._read(given, call.ask)
        except UsageError as error:
            raise AgentError(f"{str(error).removesuffix('.')} {agent.place(agent.first_line)}.") from None

    def _read(self, given: Any, ask: AnyAsk) -> Response:
        response = response_of(given, ask, self.spec.label)
        if self.is_instant and response.effort != Effort():
            raise UsageError(f"{self.spec.label} gave tokens or a cost; make it a class, so that each answer is saved.")
        if response.state is not None and not callable(getattr(self._code, "recall", None)):
            raise UsageError(
                f"{self.spec.label} gave a state; make it a class with recall(self, state) to take it back."
            )
        return response

    async def _ask(self, call: Call) -> Any:
        if self._answer is None:
            # An async agent's objects, such as an HTTP session, must be made where its event loop runs.
            is_async = inspect.iscoroutinefunction(getattr(self._code, "answer", None))
            instance = await self._call(self._code, on_loop=is_async)
            if call.state is not None:
                await self._call(instance.recall, deepcopy(call.state), on_loop=is_async)
            self._answer = instance.answer
        return await self._call(self._answer, call.ask, on_loop=inspect.iscoroutinefunction(self._answer))

    async def _call(self, code: Callable[..., Any], *arguments: Any, on_loop: bool) -> Any:
        if on_loop or self._thread is None:
            result = code(*arguments)
        else:
            result = await asyncio.get_running_loop().run_in_executor(self._thread, _guarded, code, *arguments)
        return await result if inspect.isawaitable(result) else result


def _guarded(code: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return code(*arguments)
    except StopIteration as error:
        # asyncio cannot pass this one on, and would wait for ever.
        raise RuntimeError("StopIteration").with_traceback(error.__traceback__) from None
