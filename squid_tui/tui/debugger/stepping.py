"""`play --step`: the game stops in the inspector before each model call."""

from contextlib import suppress

from rich.text import Text
from textual.binding import Binding

from engine.errors import SquidError
from engine.records import Attempt, Exchange
from engine.seats import Channel
from engine.text import visible
from squid_tui.tui.debugger.inspected_ask import InspectedAsk
from squid_tui.tui.debugger.inspector import Inspector
from squid_tui.tui.play import relay
from squid_tui.tui.play.board import Animation
from squid_tui.tui.play.controller import SessionController
from squid_tui.tui.play.game_screen import GameScreen
from squid_tui.tui.widgets.palette import MUTED

_STREAMED_CHARS = 4000


class LiveInspector(Inspector):
    """An inspector on a call that has yet to be made. It closes with whether the game should go on."""

    BINDINGS = [Binding("enter", "advance"), Binding("g", "run_on")]

    def __init__(self, inspected: InspectedAsk, asked: relay.SeatAsked, controller: SessionController) -> None:
        super().__init__(inspected)
        self.asked, self._controller = asked, controller
        self._streamed = ""
        self._side = "right" if asked.shown.is_set() else "left"
        self._is_redraw_due = False

    @property
    def is_stepping(self) -> bool:
        return True

    @property
    def has_reply(self) -> bool:
        return len(self.inspected.attempts) > len(self.asked.call.earlier)

    @property
    def was_sent(self) -> Exchange | None:
        return super().was_sent if self.has_reply else None

    def hints(self) -> list[tuple[str, str]]:
        return [("enter", "next"), ("a", "again")] if self.has_reply else [("enter", "send")]

    def reply_page(self) -> Text:
        waiting = Text(visible(self._streamed) or "…") if self.asked.shown.is_set() else Text("Not sent yet.", MUTED)
        return Text("\n").join(part for part in (super().reply_page(), None if self.has_reply else waiting) if part)

    def stream(self, channel: Channel, text: str) -> None:
        self._streamed = (self._streamed + text)[-_STREAMED_CHARS:]
        if not self._is_redraw_due and self.is_attached:
            self._is_redraw_due = True
            self.set_timer(0.1, self._show_stream)

    def _show_stream(self) -> None:
        self._is_redraw_due = False
        if self._shown_pages["right"] == "reply" and not self.has_reply:
            self._pagers["right"].show(self.reply_page(), at_end=True)

    def conclude(self, attempt: Attempt) -> None:
        self.inspected.attempts.append(attempt)
        if self.is_attached:
            self.action_turn_to("reply")

    def action_advance(self) -> None:
        if not self.is_ready or (self.asked.shown.is_set() and not self.has_reply):
            return
        if self.inspected.is_reworded or (self.inspected.problem and not self.has_reply):
            # Other words are another fingerprint, so the game goes on in a fork.
            self.action_attempt("again")
        elif self.has_reply:
            self.dismiss(True)
        else:
            self.asked.shown.set()
            self.action_turn_to("reply")

    def action_run_on(self) -> None:
        if self.inspected.is_reworded:
            self.say("Send the new wording with Enter first.")
        else:
            self._controller.steps = "never"
            self.asked.shown.set()
            self.dismiss(True)


class SteppingScreen(GameScreen):
    BINDINGS = [Binding("i,enter", "inspect")]

    def __init__(self, controller: SessionController) -> None:
        super().__init__(controller)
        self.live: LiveInspector | None = None

    def _begin_call(self, asked: relay.SeatAsked) -> Animation:
        if not self.plan.people:
            # A template's fault is for the inspector to show.
            with suppress(SquidError):
                self.presenter.show_call(asked)
        if asked.seat.kind != "model" or self.controller.steps == "never":
            asked.shown.set()
            return
        if self.controller.steps == "after the first":
            self.controller.steps = "always"
            asked.shown.set()
        log = self.controller.open_store().load(self.plan.header.id)
        inspected = InspectedAsk(log, asked.call.ask.key, self.plan.condition.record, self.controller.templates)
        self.live = LiveInspector(inspected, asked, self.controller)
        self.animator.hold("step", True)
        self._open_inspector()
        yield 0

    def _open_inspector(self) -> None:
        assert self.live
        self.app.push_screen(self.live, self._inspector_closed)

    def _inspector_closed(self, goes_on: bool | None) -> None:
        if goes_on:
            self.live = None
            self.animator.hold("step", False)
        else:
            self._show_keys()

    def _key_hints(self) -> list[tuple[str, str]]:
        return [("i", "back to the inspector")] if self.live else super()._key_hints()

    def action_inspect(self) -> None:
        if self.live and self.is_active:
            self.live = LiveInspector(self.live.inspected, self.live.asked, self.controller)
            self._open_inspector()

    def on_seat_streamed(self, message: relay.SeatStreamed) -> None:
        if self.live and message.ask is self.live.asked.call.ask:
            self.live.stream(message.channel, message.text)

    def on_seat_retried(self, message: relay.SeatRetried) -> None:
        if self.live and self.live.is_attached:
            self.live.say(message.notice)

    def on_seat_answered(self, message: relay.SeatAnswered) -> None:
        if self.live and message.call is self.live.asked.call:
            self.live.conclude(message.attempt)

    def on_session_stopped(self) -> None:
        self.live = None
        self.animator.hold("step", False)
