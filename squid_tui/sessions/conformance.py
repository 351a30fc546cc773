"""The checks that every game must pass, whatever its rules. `check_game` runs them all."""

import asyncio
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass
from itertools import product
from math import isfinite

import msgspec

from engine.asks import Answer, AnyAsk, AskKey, Policy
from engine.condition import Condition, digest
from engine.dice import Dice
from engine.errors import DamagedRecord, UsageError
from engine.game import Event, Outcome
from engine.journal import Entries, decode_events
from engine.loop import play
from engine.models.prompt import build_messages
from engine.records import Ending, SessionLog
from engine.seats import BotSeat
from squid_tui.plugins import find_game
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.seating import SeatResolver

MAX_STEPS = 100_000
_SEEDS = (1, 2, 3)
_ANSWERS_CHANGED = 12
_PRIVATE_THOUGHT = "a private thought of "


class ConformanceError(AssertionError):
    pass


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise ConformanceError(problem)


def _words(ask: AnyAsk) -> str:
    return "\n".join(message["content"] for message in build_messages(ask, (), structured=False))


def _name(key: AskKey) -> str:
    return f"the ask {key.kind!r} to {key.chair} in turn {key.turn}"


@dataclass
class _Trace:
    """A session, as the script alone gives it."""

    steps: list[Event | AnyAsk] = field(default_factory=list)
    answers: dict[AskKey, Answer | None] = field(default_factory=dict)
    # Each view as it was when it was asked.
    views: dict[AskKey, object] = field(default_factory=dict)
    outcome: Outcome | None = None

    @property
    def asks(self) -> list[AnyAsk]:
        return [step for step in self.steps if not isinstance(step, Event)]

    @property
    def events(self) -> list[Event]:
        return [step for step in self.steps if isinstance(step, Event)]


def _trace(condition: Condition, seed: int, policy: Policy) -> _Trace:
    trace, script = _Trace(), condition.script(seed)
    answers: list[Answer | None] | None = None
    while len(trace.steps) < MAX_STEPS:
        try:
            step = next(script) if answers is None else script.send(answers)
        except StopIteration as stop:
            trace.outcome = stop.value
            return trace
        if isinstance(step, Event):
            trace.steps.append(step)
            answers = None
            continue
        _require(isinstance(step, Sequence) and step, "A script must yield an event, or a list of one or more asks.")
        for ask in step:
            key = ask.key
            _require(key not in trace.answers, f"Two asks have one key: {_name(key)}. Give each its own round or kind.")
            _require(key.chair in condition.chairs, f"{key.chair} is asked, and is none of the game's chairs.")
            trace.views[key] = repr(ask.view)
            trace.answers[key] = answer = (
                None if ask.models_only else (ask.stand_in.policy if ask.stand_in else policy)(ask)
            )
            _require(
                ask.accepts(answer.values if answer else None),
                f"A bot gave {answer} to {_name(key)}, which is illegal.",
            )
        trace.steps += step
        answers = [trace.answers[ask.key] for ask in step]
    raise ConformanceError(f"The session has not ended after {MAX_STEPS:,} asks and events.")


def _policy(condition: Condition, seed: int, bot: str = "random") -> Policy:
    """One bot for each chair, as in a real session."""
    bots = {chair: condition.game.bots[bot].policy(condition.settings, Dice(seed)) for chair in condition.chairs}
    return lambda ask: bots[ask.key.chair](ask)


def _bots(condition: Condition) -> Iterator[str]:
    for bot in condition.game.seatable_bots():
        with suppress(UsageError):
            condition.game.check_bot(condition.settings, bot)
            yield bot


def _there_is_one_ending(condition: Condition) -> None:
    for bot, seed in product(_bots(condition), _SEEDS):
        outcome = _trace(condition, seed, _policy(condition, seed, bot)).outcome
        _require(isinstance(outcome, Outcome), "The script must end by returning an Outcome.")
        assert outcome
        _require(outcome.status in ("completed", "forfeited", "died"), f"{outcome.status!r} is no Outcome's status.")
        _require(set(outcome.scores) == set(condition.chairs), "The Outcome must have one score for each chair.")
        is_number = (isinstance(each, int | float) and isfinite(each) for each in outcome.scores.values())
        _require(all(is_number), "Each of the Outcome's scores must be a number.")


def _one_seed_gives_one_session(condition: Condition) -> None:
    for bot in _bots(condition):
        traces = (_trace(condition, seed, _policy(condition, seed, bot)) for seed in _SEEDS * 2)
        played = [(each.views, each.answers, each.events, each.outcome) for each in traces]
        _require(
            played[: len(_SEEDS)] == played[len(_SEEDS) :],
            f"One seed gave two different sessions of bot:{bot}. Draw all chance from `dice`, and keep no state "
            "outside the script. A view must be a dataclass or another value that prints its facts.",
        )


def _digest_of_play(condition: Condition) -> str:
    traces = (_trace(condition, seed, _policy(condition, seed)) for seed in _SEEDS)
    return digest([(each.events, each.outcome, [ask.situation for ask in each.asks]) for each in traces])


def _another_process_plays_the_same(name: str, typed: Mapping[str, str], condition: Condition) -> None:
    """Python orders a set of texts anew in each process, and a session may be resumed in any."""
    paths = os.pathsep.join(map(os.path.abspath, sys.path))
    other = subprocess.run(
        [sys.executable, "-P", "-m", __name__, name, json.dumps(typed)],
        env=os.environ | {"PYTHONHASHSEED": "random", "PYTHONPATH": paths},
        capture_output=True,
        text=True,
    )
    _require(not other.returncode, f"Another process could not play the game: {other.stderr[-500:]}")
    _require(
        other.stdout.split()[-1] == _digest_of_play(condition),
        "One seed gave another session in another process. Sort a set before you use its order, and avoid hash().",
    )


def _replay_equals_play(condition: Condition) -> None:
    """Through the real loop, with the log written as JSON and read again."""
    seating = SeatResolver(condition.game).seatings(["bot:random"], condition.chairs, None)[0]
    header = Plan.new(condition, seating, 1).header
    stored = Condition.from_record(
        condition.game, msgspec.json.decode(msgspec.json.encode(condition.record), type=type(condition.record))
    )
    _require(stored.fingerprint == condition.fingerprint, "Settings must be numbers or texts, which a store can keep.")

    def session(past: SessionLog, policy: Policy) -> tuple[Ending, list[Entries]]:
        written: list[Entries] = []

        async def commit(entries: Entries) -> None:
            written.append(entries)

        seats = {chair: BotSeat(spec, policy) for chair, spec in header.seats.items()}
        return asyncio.run(play(stored, past, seats, commit)), written

    def refuse(ask: AnyAsk) -> None:
        raise ConformanceError(f"A replay put {_name(ask.key)}, which the session itself did not.")

    trace = _trace(condition, 1, _policy(condition, 1))
    if unlisted := {type(each).__name__ for each in trace.events if type(each) not in condition.game.event_types}:
        raise ConformanceError(f"Add {', '.join(sorted(unlisted))} to the game's event_types.")
    ending, written = session(SessionLog(header), _policy(condition, 1))
    log = SessionLog(
        header, [a for each in written for a in each.attempts], [event for each in written for _, event in each.events]
    )
    logged = None
    with suppress(DamagedRecord):
        logged = decode_events(condition.game.event_types, log.events)
    _require(
        logged == trace.events,
        "The events changed on their way through the log. Give their fields types that JSON can hold.",
    )
    _require(session(log, refuse)[0].scores == ending.scores, "A replay gave other scores than the session.")


def _reachable(value: object, seen: set[int]) -> Iterator[object]:
    if id(value) in seen:
        return
    seen.add(id(value))
    yield value
    inner: Sequence[object] = ()
    if isinstance(value, msgspec.Struct):
        inner = msgspec.structs.astuple(value)
    elif is_dataclass(value) and not isinstance(value, type):
        inner = [getattr(value, each.name) for each in fields(value)]
    elif isinstance(value, Mapping):
        inner = list(value.values())
    elif isinstance(value, list | tuple | set | frozenset):
        inner = list(value)
    for each in inner:
        yield from _reachable(each, seen)


def _views_hold_no_secret(condition: Condition) -> None:
    policy = _policy(condition, 1)

    def thinking(ask: AnyAsk) -> Answer | None:
        answer = policy(ask)
        return answer and Answer(answer.values, f"{_PRIVATE_THOUGHT}{ask.key.chair}.")

    trace = _trace(condition, 1, thinking)
    for ask in trace.asks:
        chair, name = ask.key.chair, _name(ask.key)
        _require(ask.brief and ask.situation and ask.question, f"The brief, view or question of {name} is empty.")
        _require(repr(ask.view) == trace.views[ask.key], f"The view of {name} changed later. Give it copies.")
        for part in _reachable(ask.view, set()):
            _require(not isinstance(part, Dice), f"The view of {name} holds the dice, which foretell every draw.")
            is_hidden = isinstance(part, Event) and not part.visible_to(chair)
            _require(not is_hidden, f"The view of {name} holds {type(part).__name__}, which {chair} may not see.")
        known = f"{ask.view!r}{_words(ask)}".replace(f"{_PRIVATE_THOUGHT}{chair}.", "")
        _require(_PRIVATE_THOUGHT not in known, f"Another chair's reasoning is in {name}.")


def _check_unseen(one: _Trace, other: _Trace, chair: str, secret: str) -> None:
    """Until it is shown different events, the chair must be asked the same."""
    seen = [
        [
            each
            for each in trace.steps
            if (each.visible_to(chair) if isinstance(each, Event) else each.key.chair == chair)
        ]
        for trace in (one, other)
    ]
    for first, second in zip(*seen, strict=False):
        if isinstance(first, Event) or isinstance(second, Event) or first.key != second.key:
            if first != second:
                return
            continue
        _require(
            (first.view, first.fields, _words(first)) == (second.view, second.fields, _words(second)),
            f"{secret} shows in {_name(first.key)}, though no event that {chair} may see has told of it. Take it "
            f"out of the view or, if it is public, yield an event whose visible_to gives True.",
        )


def _answers_stay_private(condition: Condition) -> None:
    policy, rival = _policy(condition, 1), _policy(condition, 2)
    usual = _trace(condition, 1, policy)
    for changed in usual.asks[:_ANSWERS_CHANGED]:
        key, answer = changed.key, rival(changed)
        if answer == usual.answers[key]:
            continue
        other = _trace(condition, 1, lambda ask, key=key, answer=answer: answer if ask.key == key else policy(ask))  # type: ignore[misc]
        # A game that logs nothing of the change has not said whether it is a secret.
        if other.events != usual.events:
            for chair in set(condition.chairs) - {key.chair}:
                _check_unseen(usual, other, chair, f"The answer to {_name(key)}")


def _setting_stays_hidden(key: str, conditions: Sequence[Condition]) -> None:
    one, other = (_trace(each, 1, _policy(conditions[0], 1)) for each in conditions)
    for chair in conditions[0].chairs:
        _check_unseen(one, other, chair, f"The setting {key}")


_CHECKS: dict[str, Callable[[Condition], None]] = {
    "there is one ending": _there_is_one_ending,
    "one seed gives one session": _one_seed_gives_one_session,
    "replay equals play": _replay_equals_play,
    "views hold no secret": _views_hold_no_secret,
    "answers stay private": _answers_stay_private,
}


def check_game(
    name: str,
    settings: Mapping[str, object] | None = None,
    *,
    hidden: Mapping[str, tuple[object, object]] | None = None,
) -> list[str]:
    """Plays the installed game with bots, and returns the names of the checks that it passed.

    It raises AssertionError, with the cause, at the first that it fails. `hidden` gives two values for each setting
    that players must not be able to tell from their asks.
    """
    game, typed = find_game(name), {key: str(value) for key, value in (settings or {}).items()}
    _require("random" in game.bots, 'The game needs bot:random. Add "random": RANDOM_BOT to its bots.')
    condition = Condition.from_typed(game, typed)
    for check in _CHECKS.values():
        check(condition)
    for key, values in (hidden or {}).items():
        _setting_stays_hidden(key, [Condition.from_typed(game, typed | {key: str(value)}) for value in values])
    _another_process_plays_the_same(name, typed, condition)
    return [*_CHECKS, *(f"{key} stays hidden" for key in hidden or {})]


if __name__ == "__main__":
    print(_digest_of_play(Condition.from_typed(find_game(sys.argv[1]), json.loads(sys.argv[2]))))
