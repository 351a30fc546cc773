"""Takes one person out of a shared session. Their moves stay, and the game is played again without their words.

Events and prompts then come from the rules and the stored templates, so none can hold a word that was overlooked.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from engine.asks import Answer, AnyAsk, AskKey
from engine.condition import Condition
from engine.errors import UsageError
from engine.game import Event, Outcome, Script, Step
from engine.models.prompt import build_request
from engine.records import Attempt, ConditionRecord, Effort, SessionLog
from squid_tui.plugins import find_game
from squid_tui.study.tables.quotes import ERASED, Quotes


class _AnotherGame(Exception):
    """The person's words decided something."""


def without_person(log: SessionLog, record: ConditionRecord, chair: str) -> SessionLog | None:
    """None if the others' game cannot be kept: its rules are not installed, or they depend on those words."""
    try:
        condition = Condition.from_record(find_game(record.game), record)
    except UsageError:
        return None
    # A game may have refused a text for its length.
    for blank in (lambda text: ERASED, lambda text: ERASED.ljust(len(text))):
        try:
            return _Rewriting(log, condition, chair, blank).run()
        except _AnotherGame:
            continue
    return None


def _advance(script: Script, answers: Sequence[Answer | None] | None) -> Step | Outcome:
    try:
        return next(script) if answers is None else script.send(answers)
    except StopIteration as stop:
        outcome: Outcome = stop.value
        return outcome


def _outline(step: Step | Outcome) -> object:
    return step if isinstance(step, Outcome) else type(step) if isinstance(step, Event) else [ask.key for ask in step]


def _answer(attempts: Sequence[Attempt]) -> Answer | None:
    return None if (values := attempts[-1].values) is None else Answer(values, attempts[-1].reasoning)


class _Rewriting:
    """Plays the session twice, side by side: as it was, and as it will be."""

    def __init__(self, log: SessionLog, condition: Condition, chair: str, blank: Callable[[str], str]) -> None:
        self._log, self._condition, self._chair, self._blank = log, condition, chair, blank
        self._old: dict[AskKey, list[Attempt]] = defaultdict(list)
        for attempt in log.attempts:
            self._old[attempt.key].append(attempt)
        self._new: dict[AskKey, list[Attempt]] = defaultdict(list)
        self._typed: list[str] = []
        self._quotes: dict[str, Quotes] = defaultdict(Quotes)

    def run(self) -> SessionLog:
        log, header = self._log, self._log.header
        events = self._replay()[: len(log.events)]
        if self._new.keys() != {each.key for each in log.attempts}:
            raise _AnotherGame
        others = {chair: who for chair, who in header.participants.items() if chair != self._chair}
        return SessionLog(
            replace(header, participants=others, erased=(*header.erased, self._chair)),
            [self._new[each.key][each.number - 1] for each in log.attempts],
            events,
            log.ending,
            # A provider's error can quote the prompt.
            failed_calls=[
                replace(call, problem=self._quotes[call.key.chair].removed_from(call.problem))
                for call in log.failed_calls
            ],
        )

    def _replay(self) -> list[str]:
        """Returns the new events."""
        scripts, events = [self._condition.script(self._log.header.seed) for _ in range(2)], []
        answers: list[list[Answer | None] | None] = [None, None]
        while True:
            old, new = map(_advance, scripts, answers)
            if _outline(old) != _outline(new):
                raise _AnotherGame
            if isinstance(new, Event):
                events.append(msgspec.json.encode(new).decode())
                answers = [None, None]
                continue
            if not (isinstance(old, Sequence) and isinstance(new, Sequence)):
                return events
            for shown, ask in zip(old, new, strict=True):
                self._rewrite_ask(shown, ask)
            is_played_on = len(self._new) < len(self._old) or len(events) < len(self._log.events) or self._log.ending
            if not (is_played_on and all(self._is_answered(ask) for ask in new)):
                return events
            answers = [[_answer(each[ask.key]) for ask in new] for each in (self._old, self._new)]

    def _is_answered(self, ask: AnyAsk) -> bool:
        return ask.key in self._old and (ask.optional or self._old[ask.key][-1].values is not None)

    def _rewrite_ask(self, shown: AnyAsk, ask: AnyAsk) -> None:
        quotes, has_changed = self._quotes[ask.key.chair], shown.view != ask.view
        if has_changed and ask.key.chair != self._chair:
            quotes.learn(shown.situation, f"{ask.brief}\n{ask.situation}", self._typed)
        for attempt in self._old.get(ask.key, ()):
            if ask.key.chair == self._chair and attempt.player_kind == "human":
                values = _with_words(attempt, ask, self._erase)
                attempt = replace(attempt, values=values, reasoning="", effort=Effort())
            else:
                attempt = self._without_quotes(attempt, ask, quotes.removed_from, has_changed)
            self._new[ask.key].append(attempt)

    def _erase(self, text: str) -> str:
        self._typed.append(text)
        return self._blank(text) if text.strip() else text

    def _without_quotes(self, attempt: Attempt, ask: AnyAsk, clean: Callable[[str], str], has_changed: bool) -> Attempt:
        if call := attempt.exchange:
            reply, messages = clean(call.reply), call.messages
            if has_changed or attempt.number > 1:
                messages = build_request(self._log.header.seats[ask.key.chair], ask, self._new[ask.key]).messages
            spans = call.spans if reply == call.reply else {}
            call = replace(call, messages=list(messages), reply=reply, thinking=clean(call.thinking), spans=spans)
        return replace(
            attempt,
            values=_with_words(attempt, ask, clean),
            reasoning=clean(attempt.reasoning),
            problem=attempt.problem and clean(attempt.problem),
            exchange=call,
            state=_texts_changed(attempt.state, clean),
        )


def _with_words(attempt: Attempt, ask: AnyAsk, change: Callable[[str], str]) -> dict[str, Any] | None:
    values = attempt.values
    return values and values | {field.name: field.with_words(values[field.name], change) for field in ask.fields}


def _texts_changed(data: Any, change: Callable[[str], str]) -> Any:
    if isinstance(data, dict):
        return {key: _texts_changed(each, change) for key, each in data.items()}
    if isinstance(data, list):
        return [_texts_changed(each, change) for each in data]
    return change(data) if isinstance(data, str) else data
