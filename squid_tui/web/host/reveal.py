"""What a room is told at the end: who was who, the scores, and what the models were thinking."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from engine.condition import Condition
from engine.effort import ri_by_ask
from engine.records import Attempt, SeatSpec, SessionLog
from engine.stand_ins import stand_in_turns
from squid_tui.study.game_support import study_support
from squid_tui.web.forms import Gettext

_QUOTES_OF_A_MODEL = 3


class Chair(NamedTuple):
    id: str
    # What the other players knew it by.
    name: str
    seat: SeatSpec
    score: float | None
    ending: str
    had_stand_in: bool


class Quote(NamedTuple):
    chair: Chair
    turn: int | str
    why: str
    text: str


def _thought(attempt: Attempt) -> str:
    return attempt.reasoning or (attempt.exchange.thinking if attempt.exchange else "")


class Reveal:
    def __init__(self, condition: Condition, log: SessionLog) -> None:
        self._log, self._settings, self._support = log, condition.settings, study_support(condition.game)
        names, own = self._support.chair_names(log, condition.settings), condition.game.chair_values(log)
        scores, stood_in = (log.ending.scores if log.ending else None) or {}, stand_in_turns(log.attempts)
        chairs = (
            Chair(
                chair,
                names[chair],
                seat,
                scores.get(chair),
                own.get(chair, {}).get("ending", log.status),
                chair in stood_in,
            )
            for chair, seat in log.header.seats.items()
        )
        self.secret = self._support.secret(log, condition)
        # In an order that tells nothing.
        self.chairs = sorted(chairs, key=lambda chair: chair.name)

    @property
    def ranked(self) -> list[Chair]:
        return sorted(self.chairs, key=lambda chair: -(chair.score or 0))

    @property
    def models(self) -> list[Chair]:
        return [chair for chair in self.ranked if chair.seat.kind == "model"]

    def quotes(self, _: Gettext) -> list[Quote]:
        """Each model's best first. A bot's reasons are never among them."""
        rounds = zip_longest(*(list(self._quotes_of(chair, _))[:_QUOTES_OF_A_MODEL] for chair in self.models))
        return [quote for quotes in rounds for quote in quotes if quote]

    def _quotes_of(self, chair: Chair, _: Gettext) -> Iterator[Quote]:
        own = (each for each in self._log.attempts if each.key.chair == chair.id and each.player_kind == "model")
        reasoned = [each for each in own if each.values is not None and _thought(each).strip()]
        if not reasoned:
            return
        effort = ri_by_ask(self._log.attempts)
        longest = max(reasoned, key=lambda each: effort.get(each.key) or 0).key
        # Of several asks of a kind in one turn, the last is the one that counted.
        by_ask = {(each.key.turn, each.key.kind): each for each in reasoned}
        points = self._support.turning_points(self._log, chair.id, self._settings)
        chosen = [(by_ask[turn, kind], why) for turn, kind, why in points if (turn, kind) in by_ask]
        chosen += [(each, _("Where it thought longest")) for each in reasoned if each.key == longest]
        for place, (attempt, why) in enumerate(chosen):
            if all(attempt is not earlier for earlier, _why in chosen[:place]):
                yield Quote(chair, attempt.key.turn, why, _thought(attempt))
