"""Shows one session on a board: its events, and for a spectator each seat's call as it is made."""

from collections import defaultdict

from textual.widget import Widget

from engine.asks import AnyAsk
from engine.game import Event
from squid_tui.sessions.plans import Plan
from squid_tui.tui.play import relay
from squid_tui.tui.play.animator import Animator
from squid_tui.tui.play.board import Animation, board_type


class Presenter:
    def __init__(self, owner: Widget, plan: Plan) -> None:
        self.board = board_type(plan.condition.game)(plan.people)
        self.board.player_chairs = plan.header.player_chairs
        self.animator = Animator(owner)
        self.shown: AnyAsk | None = None
        self._plan = plan
        # With several people at one keyboard: by chair, the events that wait until the others look away.
        self.unseen: dict[str, list[Event]] = defaultdict(list)

    def take(self, message: relay.SessionNews) -> None:
        seat_pane = self.board.answer_panel.seat_pane
        match message:
            case relay.EventHappened(event, replayed) if all(map(event.visible_to, self._plan.people)):
                if replayed:
                    self.board.recall(event)
                else:
                    self.animator.add(self.board.present(event))
            case relay.EventHappened(event, False):
                for chair in filter(event.visible_to, self._plan.people):
                    self.unseen[chair].append(event)
            case relay.SeatAsked():
                self.animator.add(self.begin_call(message))
            case relay.SeatStreamed(ask, channel, text) if ask is self.shown:
                seat_pane.stream(channel, text)
            case relay.SeatRetried(notice):
                seat_pane.say(notice)
            case relay.SeatAnswered() if not self._plan.people:
                self.animator.add(self._conclude_call(message))

    def show(self, ask: AnyAsk) -> None:
        self.shown = ask
        self.board.show(ask)

    def show_call(self, call: relay.SeatAsked | relay.SeatAnswered) -> None:
        if not self._plan.people:
            self.board.seat_kinds[call.call.ask.key.chair] = call.seat.kind
        self.show(call.call.ask)
        panel = self.board.answer_panel
        panel.bring_forward(panel.seat_pane)
        panel.seat_pane.begin(call.call, call.seat, names_chair=len(self._plan.header.seats) > 1)

    def begin_call(self, asked: relay.SeatAsked) -> Animation:
        self.show_call(asked)
        asked.shown.set()
        yield 0

    def _conclude_call(self, answered: relay.SeatAnswered) -> Animation:
        if answered.call.ask is not self.shown:
            self.show_call(answered)
        self.board.answer_panel.seat_pane.conclude(answered.attempt)
        yield self.board.overhear(answered.attempt)
