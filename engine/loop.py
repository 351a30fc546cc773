"""The one loop. It drives every game for every seat, and logged answers pass through it like fresh ones."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from statistics import fmean
from typing import Any

import msgspec

from engine.asks import Answer, AnyAsk, AskKey
from engine.condition import Condition
from engine.dice import Dice
from engine.errors import Interruption, SquidError, UsageError
from engine.game import Event, Outcome
from engine.journal import Commit, Journal
from engine.records import Attempt, Effort, Ending, FailedCall, Response, SeatSpec, SessionLog, now
from engine.seats import BotSeat, Call, Seat, Watcher, stand_in_spec
from engine.stand_ins import stand_in_turns

MAX_ATTEMPTS = 3

# Runs the settling of each of a batch's asks to its end.
Together = Callable[[Iterable[Coroutine[Any, Any, None]]], Awaitable[None]]


async def _concurrently(settling: Iterable[Coroutine[Any, Any, None]]) -> None:
    # One seat's trouble must not throw away a call that is paid for, or what a person is typing.
    for result in await asyncio.gather(*settling, return_exceptions=True):
        if result is not None:
            raise result


async def play(
    condition: Condition,
    past: SessionLog,
    seats: Mapping[str, Seat],
    commit: Commit,
    watcher: Watcher | None = None,
    *,
    resumed: bool = False,
    together: Together = _concurrently,
) -> Ending:
    """Plays the session to its one ending. After an error or a cancellation it can be played on."""
    if past.ending:
        raise UsageError(f"Session {past.header.id} has ended ({past.status}) and takes no more answers.")
    journal = Journal(condition.game, past, commit)
    try:
        ending = await _Loop(condition, seats, journal, watcher or Watcher(), resumed, together).run()
    except SquidError as error:
        # When the store itself is the trouble, this note fails too, and the first error says more.
        with suppress(SquidError):
            await journal.flush(interruption=str(error))
        raise
    await journal.flush(ending)
    return ending


def is_settled(attempts: Sequence[Attempt]) -> bool:
    if not attempts:
        return False
    last = attempts[-1]
    return last.problem is None or last.failure == "refused" or (len(attempts) >= MAX_ATTEMPTS and not last.is_absence)


def _failed(last: Attempt) -> Ending:
    cause = "was refused" if last.failure == "refused" else f"gave no readable answer in {last.number} tries"
    return Ending("failed", None, now(), f"{last.player} {cause}. {last.problem}", failure=last.failure)


class _Loop:
    def __init__(
        self,
        condition: Condition,
        seats: Mapping[str, Seat],
        journal: Journal,
        watcher: Watcher,
        resumed: bool,
        together: Together,
    ) -> None:
        self._condition = condition
        self._header = journal.past.header
        self._stand_ins: dict[str, Seat] = {}
        self._together = together
        self._seats = seats
        self._journal = journal
        self._watcher = watcher
        self._spans_resume = resumed
        self._is_catching_up = bool(journal.past.attempts)

    async def run(self) -> Ending:
        script = self._condition.script(self._header.seed)
        answers: list[Answer | None] | None = None
        while True:
            try:
                step = next(script) if answers is None else script.send(answers)
            except StopIteration as stop:
                return self._ending(stop.value)
            if isinstance(step, Event):
                answers = None
                is_new = self._journal.add_event(step)
                await self._watcher.happened(step, replayed=self._is_catching_up or not is_new)
                continue
            await self._settle_batch(step)
            answers = []
            for ask in step:
                last = self._journal.attempts(ask.key)[-1]
                if last.values is None and not ask.optional:
                    return _failed(last)
                answers.append(None if last.values is None else Answer(last.values, last.reasoning))

    def _ending(self, outcome: Outcome) -> Ending:
        """What a chair scored with a stand-in's help is no score of the player's."""
        censored = stand_in_turns(self._journal.all_attempts()) if self._header.stand_in else {}
        own = [outcome.scores[chair] for chair in self._header.player_chairs if chair not in censored]
        return Ending(outcome.status, fmean(own) if own else None, now(), scores=dict(outcome.scores))

    def _is_open(self, ask: AnyAsk) -> bool:
        return not is_settled(self._journal.attempts(ask.key)) or self._needs_stand_in(ask)

    def _needs_stand_in(self, ask: AnyAsk) -> bool:
        """For an absent seat, and for a model whose failure would end the game for a whole live table."""
        if not (self._header.stand_in and (attempts := self._journal.attempts(ask.key)) and attempts[-1].problem):
            return False
        return attempts[-1].is_absence or (is_settled(attempts) and not ask.optional)

    def _stand_in(self, chair: str) -> Seat:
        game, spec = self._condition.game, self._header.stand_in
        if spec and chair not in self._stand_ins:
            bot = game.bots[spec.name].policy(self._condition.settings, Dice(self._header.seed))
            self._stand_ins[chair] = BotSeat(spec, partial(game.stand_in_answer, bot=bot))
        return self._stand_ins[chair]

    def _seat_for(self, ask: AnyAsk) -> Seat:
        if self._needs_stand_in(ask):
            return self._stand_in(ask.key.chair)
        if ask.stand_in:
            return BotSeat(stand_in_spec(ask.stand_in.label), ask.stand_in.policy)
        return self._seats[ask.key.chair]

    async def _settle_batch(self, asks: Sequence[AnyAsk]) -> None:
        unanswered = []
        for ask in asks:
            if self._is_open(ask):
                unanswered.append(ask)
            else:
                self._watcher.recalled(ask)
        if not unanswered:
            return
        self._is_catching_up = False
        slow = []
        for ask in unanswered:
            seat = self._seat_for(ask)
            if ask.models_only and seat.spec.kind != "model":
                self._note(ask, seat.spec, 1, Response())
            elif seat.is_instant:
                await self._settle(ask)
            else:
                slow.append(ask)
        if slow:
            # The log catches up before any wait, so a resume begins at the ask that was open.
            await self._journal.flush()
            await self._together(map(self._settle, slow))
        self._spans_resume = False

    async def _settle(self, ask: AnyAsk) -> None:
        while self._is_open(ask):
            seat, earlier = self._seat_for(ask), self._journal.attempts(ask.key)
            log_failure = partial(self._log_failure, ask.key, len(earlier) + 1)
            state = self._journal.past_state(ask.key.chair, seat.spec.label)
            call = Call(ask, tuple(earlier), self._watcher, self._spans_resume, log_failure, state)
            await self._watcher.asking(call, seat.spec)
            response = await self._watcher.response(call, seat)
            if response.problem is None and not ask.accepts(response.values):
                raise Interruption(f"{seat.spec.label} gave an illegal answer to {ask.key}: {response.values}.")
            attempt = self._note(ask, seat.spec, len(earlier) + 1, response)
            if not seat.is_instant:
                await self._journal.flush()
            await self._watcher.answered(ask, attempt)

    async def _log_failure(self, key: AskKey, number: int, problem: str, timed_out: bool, effort: Effort) -> None:
        self._journal.add_failed_call(
            FailedCall(key=key, attempt=number, at=now(), problem=problem, timed_out=timed_out, effort=effort)
        )
        await self._journal.flush()

    def _note(self, ask: AnyAsk, seat: SeatSpec, number: int, response: Response) -> Attempt:
        given = msgspec.structs.asdict(response)
        if response.exchange:
            failed = self._journal.failed_calls(ask.key, number)
            given |= {"retries": len(failed), "timeouts": sum(call.timed_out for call in failed)}
        attempt = Attempt(key=ask.key, number=number, player=seat.label, player_kind=seat.kind, at=now(), **given)
        self._journal.add_attempt(attempt)
        return attempt
