"""The one loop with several slow seats. Only this keeps a clock; what the clock decides goes into the log."""

import asyncio
import logging
from collections.abc import Iterable, Sequence

from engine.asks import AnyAsk
from engine.errors import SquidError
from engine.game import ChairEnded, Event
from engine.records import Absence, Attempt, Response
from engine.seats import Call, Seat
from engine.stand_ins import MISSES_BEFORE_AWAY, absent, misses_in_a_row
from engine.store.store import Store
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.playing import SeatFactory
from squid_tui.web.live import LiveSession

log = logging.getLogger(__name__)


class Deadline:
    """For one open ask. It can be stopped, and brought forward."""

    def __init__(self, page_name: str, seconds: float | None) -> None:
        self.page_name = page_name
        self.timeout = asyncio.timeout(seconds)
        self.verdict: Absence = "timed_out"
        self._left_at_pause: float | None = None

    @property
    def seconds_left(self) -> float | None:
        when = self.timeout.when()
        return self._left_at_pause if when is None else max(0.0, when - asyncio.get_running_loop().time())

    def pause(self) -> None:
        self._left_at_pause = self.seconds_left
        self._set(None)

    def go_on(self) -> None:
        self._set(self.seconds_left)

    def cut_short(self, verdict: Absence) -> None:
        self.verdict = verdict
        self._set(0)

    def _set(self, seconds: float | None) -> None:
        if not self.timeout.expired():
            self.timeout.reschedule(None if seconds is None else asyncio.get_running_loop().time() + seconds)


class LiveTable(LiveSession):
    def __init__(
        self,
        store: Store,
        plan: Plan,
        seat_factory: SeatFactory,
        answer_seconds: float,
        past: Sequence[Attempt] = (),
        gone: Iterable[str] = (),
    ) -> None:
        """The plan's header names a stand-in. `past` is what a resumed session has logged; 0 seconds is no deadline."""
        super().__init__(store, plan, seat_factory)
        self.answer_seconds = answer_seconds
        self.is_paused = False
        # The chairs whose people have left for good.
        self.gone = set(gone)
        self.misses = {chair: misses_in_a_row(past, chair) for chair in self.chairs}
        self.ended: dict[str, ChairEnded] = {}
        # By chair, for every seat that the table is waiting for.
        self.deadlines: dict[str, Deadline] = {}
        # What every chair may know.
        self.public_events: list[Event] = []
        self.turn: int | str | None = None
        self._missed = {self.page_name(each.key) for each in past if each.is_absence}

    async def response(self, call: Call, seat: Seat) -> Response:
        chair = call.ask.key.chair
        if seat.is_instant:
            return await seat.respond(call)
        await self.until(lambda: not self.is_paused)
        if chair in self.gone:
            return absent("withdrawn")
        # With nobody to hold up, the game waits for someone who is away as for anyone.
        if self.is_away(chair) and any(map(self.is_present, self.chairs)):
            return absent("away")
        deadline = self.deadlines[chair] = Deadline(self.page_name(call.ask.key), self.answer_seconds or None)
        self.turn = call.ask.key.turn
        self.notify()
        try:
            async with deadline.timeout:
                return await seat.respond(call)
        except TimeoutError:
            return absent(deadline.verdict)
        except SquidError as error:
            # A model that cannot be reached must not stop the people.
            log.warning("%s gave no answer, so the stand-in does. %s", seat.spec.label, error)
            return absent("timed_out", str(error))
        finally:
            del self.deadlines[chair]

    async def answered(self, ask: AnyAsk, attempt: Attempt) -> None:
        if attempt.player_kind == "human":
            self.misses[ask.key.chair] = self.misses[ask.key.chair] + 1 if attempt.is_absence else 0
        if attempt.is_absence:
            self._missed.add(self.page_name(ask.key))
        await super().answered(ask, attempt)

    async def happened(self, event: Event, *, replayed: bool) -> None:
        if all(map(event.visible_to, self.plan.header.seats)):
            self.public_events.append(event)
        for name, chair in self.chairs.items():
            # A chair's last page shows how its own game ended, however long the others play.
            if name not in self.ended and event.visible_to(name):
                chair.events.append(event)
        if isinstance(event, ChairEnded):
            self.ended[event.chair] = event
        self.notify()

    def is_over_for(self, chair: str) -> bool:
        return self.is_over or chair in self.ended

    @property
    def is_broken(self) -> bool:
        """It has stopped short of its end. A new LiveTable resumes it."""
        return self.is_over and not self.ending

    def is_away(self, chair: str) -> bool:
        return self.misses.get(chair, 0) >= MISSES_BEFORE_AWAY

    def is_present(self, chair: str) -> bool:
        return not (chair in self.gone or chair in self.ended or self.is_away(chair))

    def was_missed(self, page_name: str | None) -> bool:
        return page_name in self._missed

    def version(self, chair: str) -> str:
        if self.is_over_for(chair):
            return "over"
        return super().version(chair) + "-away" * self.is_away(chair) + "-paused" * self.is_paused

    def come_back(self, chair: str) -> None:
        if self.is_away(chair):
            self.misses[chair] = 0
            self.notify()

    def pass_over(self, page_name: str) -> None:
        """It names the ask, so that a second click costs nobody their next one."""
        for deadline in self.deadlines.values():
            if deadline.page_name == page_name:
                deadline.cut_short("timed_out")

    def remove(self, chair: str) -> None:
        """The stand-in plays the chair from here on."""
        self.gone.add(chair)
        if chair in self.deadlines:
            self.deadlines[chair].cut_short("withdrawn")
        self.notify()

    def pause(self, is_paused: bool) -> None:
        """The clocks stop, and no new ask opens. One that is open can still be answered."""
        self.is_paused = is_paused
        for deadline in self.deadlines.values():
            deadline.pause() if is_paused else deadline.go_on()
        self.notify()
