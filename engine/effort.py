"""Reasoning investment (RI), and the clock that times a person."""

from collections.abc import Callable, Iterable
from time import monotonic
from typing import Literal

from engine.asks import AskKey
from engine.records import Attempt, Effort

RiUnit = Literal["seconds", "completion_tokens", "text_tokens"]


def ri_units(attempts: Iterable[Attempt]) -> dict[str, RiUnit]:
    """The unit of each chair's RI. Bots have none.

    It holds for the whole session, so that two units never meet in one row or chart: a model's is
    `text_tokens` only if its server reported `completion_tokens` for none of its first attempts.
    """
    units: dict[str, RiUnit] = {}
    for attempt in attempts:
        chair = attempt.key.chair
        if attempt.inherited or attempt.is_dictated:
            continue
        if attempt.player_kind == "human":
            units[chair] = "seconds"
        elif attempt.player_kind == "model" and attempt.number == 1:
            if attempt.effort.completion_tokens is not None:
                units[chair] = "completion_tokens"
            units.setdefault(chair, "text_tokens")
    return units


def ri_by_ask(attempts: list[Attempt]) -> dict[AskKey, float | None]:
    units = ri_units(attempts)
    return {
        attempt.key: getattr(attempt.effort, units[attempt.key.chair])
        for attempt in attempts
        if attempt.number == 1 and attempt.key.chair in units and attempt.player_kind != "bot"
    }


def medium_of(attempts: Iterable[Attempt]) -> str | None:
    """Where people gave these answers: `terminal`, `browser` or `mixed`. None if no person gave any."""
    media = {each.person_medium for each in attempts} - {None}
    return "mixed" if len(media) > 1 else next(iter(media), None)


class Stopwatch:
    """A person's effort on one ask. It runs only while the ask can be seen."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._banked = 0.0
        self._running_since: float | None = None
        self._first_key: float | None = None
        self.pasted_chars = 0
        self.blurs = 0

    @property
    def seconds(self) -> float:
        return self._banked + (0 if self._running_since is None else self._clock() - self._running_since)

    @property
    def is_running(self) -> bool:
        return self._running_since is not None

    def start(self) -> None:
        if self._running_since is None:
            self._running_since = self._clock()

    def stop(self) -> None:
        self._banked, self._running_since = self.seconds, None

    def touch(self) -> None:
        if self._first_key is None and self.is_running:
            self._first_key = round(self.seconds, 3)

    def effort(self) -> Effort:
        return Effort(
            seconds=round(self.seconds, 3),
            first_key_seconds=self._first_key,
            pasted_chars=self.pasted_chars,
            blurs=self.blurs,
        )
