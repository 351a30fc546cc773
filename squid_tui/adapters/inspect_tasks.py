"""Each installed game as an Inspect AI task, `squid_tui/GAME`. Inspect imports this through an entry point.

A sample is one session. Inspect makes the calls; the prompts, the reader and the scores are the engine's.
"""

import asyncio
from functools import cache
from itertools import product
from math import prod
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    ContentReasoning,
    ModelOutput,
    get_model,
)
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from msgspec import to_builtins

from engine.condition import Condition
from engine.errors import Interruption, UsageError, unknown
from engine.game import AnyGame
from engine.models.client import Reply
from engine.models.prompt import build_request
from engine.models.seat import response_to
from engine.records import Failure, SeatSpec
from engine.seats import Call
from engine.settings import find_setting
from engine.tokens import load_vocabulary
from squid_tui.adapters.inspect_logs import STORE_KEY, PlayedSession
from squid_tui.experiments.batch import check_size
from squid_tui.experiments.design import seed_values, setting_values
from squid_tui.plugins import find_game, game_names
from squid_tui.sessions.agents import INSPECT
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.seating import Seating
from squid_tui.sessions.stepper import SteppedSession, among_bots
from squid_tui.sessions.template_folder import checked_condition

_ROLES: dict[str, Any] = {"system": ChatMessageSystem, "user": ChatMessageUser, "assistant": ChatMessageAssistant}
_FAILURES: dict[str, Failure] = {"max_tokens": "cut_off", "content_filter": "refused"}


def _reply(output: ModelOutput) -> Reply:
    if output.empty or output.stop_reason == "model_length":
        raise Interruption("The model gave no reply, or the prompt does not fit its context.")
    parts = [] if isinstance(content := output.message.content, str) else content
    thoughts = (
        each.summary if each.redacted else each.reasoning for each in parts if isinstance(each, ContentReasoning)
    )
    reply = Reply(output.message.text, "\n".join(filter(None, thoughts)), output.stop_reason)
    reply.failure, reply.model_version = _FAILURES.get(output.stop_reason), output.model or None
    # Inspect gives 0 where the provider counted nothing.
    if (usage := output.usage) and usage.total_tokens:
        reply.cached_tokens, reply.cache_write_tokens = usage.input_tokens_cache_read, usage.input_tokens_cache_write
        sent = usage.input_tokens + (reply.cached_tokens or 0) + (reply.cache_write_tokens or 0)
        # Some providers count thinking in the total alone.
        received = max(usage.output_tokens, usage.total_tokens - sent)
        reply.prompt_tokens, reply.completion_tokens = sent or None, received or None
        reply.reasoning_tokens, reply.cost = usage.reasoning_tokens, usage.total_cost
    return reply


def _seating(condition: Condition, model: str, chair: str | None, population: str | None) -> Seating:
    seat = SeatSpec(INSPECT + model, "model", INSPECT + model)
    if chair is None and population is not None:
        raise UsageError("population fills the chairs that the model does not; add its chair, with -T chair=NAME.")
    others = [each for each in condition.chairs if chair is not None and each.lower() != str(chair).lower()]
    if len(others) == len(condition.chairs):
        raise unknown("chair", str(chair), condition.chairs)
    return among_bots(condition, seat, dict.fromkeys(others, population or f"bot:{condition.game.showcase_bot}"))


@cache
def _condition(game: str, typed: tuple[tuple[str, str], ...]) -> Condition:
    return checked_condition(find_game(game), dict(typed), None)


@solver
def play_session(game: str, chair: str | None = None, population: str | None = None) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        # Inspect's own counts, such as mockllm's, then find the vocabulary loaded, and download nothing.
        await asyncio.to_thread(load_vocabulary)
        condition = _condition(game, tuple(state.metadata["settings"].items()))
        seating = _seating(condition, str(state.model), chair, population)
        session = SteppedSession(Plan.new(condition, seating, state.metadata["seed"], state.epoch))

        async def answer(call: Call) -> None:
            request = build_request(seating.player, call.ask, call.earlier)
            messages: list[ChatMessage] = [_ROLES[each["role"]](content=each["content"]) for each in request.messages]
            output = await get_model().generate(messages)
            session.respond(call.ask.key, response_to(call.ask, request, _reply(output), output.time))
            state.messages, state.output = [*messages, output.message], output

        try:
            while session.calls:
                for error in await asyncio.gather(*map(answer, session.calls), return_exceptions=True):
                    if error:
                        raise error
        finally:
            # Also when one of Inspect's limits ends the sample, so that it is counted as unfinished.
            state.store.set(STORE_KEY, to_builtins(PlayedSession(condition.record, session.log)))
        return state

    return solve


@scorer(metrics=[mean(), stderr()])
def game_score() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        ending = state.store.get(STORE_KEY, {}).get("log", {}).get("ending")
        if ending is None:
            return Score.unscored(answer="unfinished")
        if ending["score"] is None:
            return Score.unscored(answer=ending["status"], explanation=ending["problem"])
        return Score(value=ending["score"], answer=ending["status"], metadata={"scores": ending["scores"]})

    return score


def _as_typed(game: AnyGame, key: str, value: Any) -> Any:
    """Inspect reads -T as YAML, in which `off` is false, and splits any text at its commas."""
    if isinstance(value, list):
        is_prose = find_setting(game.settings_type, key).domain.is_prose
        return ",".join(map(str, value)) if is_prose else [_as_typed(game, key, each) for each in value]
    return ("on" if value else "off") if isinstance(value, bool) else value


def _register(name: str) -> None:
    @task(name=name.replace("-", "_"))
    def game_task(
        seeds: Any = "1-30", chair: str | None = None, population: str | None = None, **settings: Any
    ) -> Task:
        game, numbers = find_game(name), seed_values(seeds)
        factors = setting_values(game, {key: _as_typed(game, key, value) for key, value in settings.items()})
        check_size(len(numbers) * prod(map(len, factors.values())))
        samples = []
        for chosen in product(*factors.values()):
            typed = dict(zip(factors, chosen, strict=True))
            # Whatever is wrong is found before the first call.
            condition = _condition(name, tuple(typed.items()))
            game.check_seats(condition.settings, _seating(condition, "", chair, population).seats.values())
            levels = [f"{key}={typed[key]}" for key, values in factors.items() if len(values) > 1]
            for seed in numbers:
                label = " ".join([*levels, f"seed={seed}"])
                samples.append(Sample(f"{name} {label}", id=label, metadata={"settings": typed, "seed": seed}))
        return Task(
            samples, solver=play_session(name, chair, population), scorer=game_score(), version=game.rules_version
        )


for _name in game_names():
    _register(_name)
