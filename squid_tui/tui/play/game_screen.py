"""The screen on which a session is played or watched. It serves every game, through the game's board."""

from collections.abc import Mapping

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.reactive import Reactive
from textual.widget import Widget
from textual.widgets import Static

from engine.asks import AnyAsk
from engine.effort import Stopwatch
from engine.game import ChairEnded
from engine.records import Effort, Response
from engine.text import visible
from squid_tui.plugins import plugin
from squid_tui.sessions.plans import Plan
from squid_tui.tui.play import relay
from squid_tui.tui.play.animator import Animator
from squid_tui.tui.play.board import Animation
from squid_tui.tui.play.controller import SessionController, SessionEnded, SessionLeft, TwinAwaited
from squid_tui.tui.play.form import Form
from squid_tui.tui.play.presenter import Presenter
from squid_tui.tui.widgets.clickable import KeyBar
from squid_tui.tui.widgets.dialogs import Dialog, HandOver, help_page
from squid_tui.tui.widgets.hot_keys import HotKeyScreen
from squid_tui.tui.widgets.keyboard import typed_character

MIN_WIDTH, MIN_HEIGHT = 80, 24

_OWN_KEYS = ("question_mark", "f1", "escape", "ctrl+c", "ctrl+q")


class GameScreen(HotKeyScreen[None]):
    AUTO_FOCUS = ""
    way_out = ("escape", "leave")
    # Textual's own repaints the whole screen at each change of focus, which comes with every ask.
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)
    BINDINGS = [
        Binding("question_mark,f1", "help"),
        Binding("escape,ctrl+c", "leave"),
        Binding("space", "pause"),
        Binding("pageup", "page(-1)", priority=True),
        Binding("pagedown", "page(1)", priority=True),
    ]

    def __init__(self, controller: SessionController) -> None:
        super().__init__()
        self.controller = controller
        self.presenter = Presenter(self, controller.plan)
        self.board, self.animator = self.presenter.board, self.presenter.animator
        self.stopwatch = Stopwatch()
        self._keys = KeyBar()
        self._open: relay.PersonAsked | None = None
        self._form: Form | None = None
        self._effort_at_lone_key: Effort | None = None
        self._briefed: set[str] = set()
        self._at_keyboard: str | None = None

    @property
    def plan(self) -> Plan:
        return self.controller.plan

    @property
    def animators(self) -> list[Animator]:
        return [self.animator]

    @property
    def open_ask(self) -> AnyAsk | None:
        """The ask that a person can answer now."""
        return self._open.ask if self._open else None

    def compose(self) -> ComposeResult:
        self.title = plugin(self.plan.condition.game.name).title
        self.board.add_styles(self.app)
        yield from self.compose_boards()
        yield self._keys
        yield Static(id="too-small")

    def compose_boards(self) -> ComposeResult:
        yield self.board

    def on_mount(self) -> None:
        self.play()

    def play(self) -> None:
        self._show_keys()
        self.board.answer_panel.seat_pane.say("Getting ready…")
        self.run_worker(self.controller.play(self.post_message))

    def _key_hints(self) -> list[tuple[str, str]]:
        if self.plan.people:
            return []
        return [("space", "go on" if self.animator.is_held("pause") else "pause"), ("enter", "skip ahead")]

    def _show_keys(self, *hints: tuple[str, str]) -> None:
        self._keys.show([*hints, *self._key_hints(), *self.board.hints, ("question_mark", "help"), self.way_out])

    def _show(self, ask: AnyAsk) -> None:
        self.presenter.show(ask)

    def opening_words(self, ask: AnyAsk) -> str:
        return ask.brief

    def on_event_happened(self, message: relay.EventHappened) -> None:
        self.presenter.take(message)
        event = message.event
        # No later ask will bring this person to the keyboard.
        if isinstance(event, ChairEnded) and event.status == "died" and self.presenter.unseen[event.chair]:
            self.animator.add(self._hand_over(event.chair))

    def _hand_over(self, chair: str) -> Animation:
        if len(self.plan.people) > 1 and chair != self._at_keyboard:
            self._at_keyboard = chair
            self._open_dialog(HandOver(chair))
            yield 0
        for event in self.presenter.unseen.pop(chair, ()):
            yield from self.board.present(event)

    def on_person_asked(self, message: relay.PersonAsked) -> None:
        self.animator.add(self._ask_person(message))

    def _ask_person(self, asked: relay.PersonAsked) -> Animation:
        ask = asked.ask
        yield from self._hand_over(ask.key.chair)
        if ask.key.chair not in self._briefed:
            self._briefed.add(ask.key.chair)
            title = f"{self.title}" + f" · {ask.key.chair}" * (len(self.plan.header.seats) > 1)
            self._open_dialog(
                Dialog(title, Text(visible(self.opening_words(ask))), [("enter", "begin")], also=("space", "escape"))
            )
            yield 0
        self._show(ask)
        form = self._form = self.board.open_form(ask)
        self._show_keys(*form.hints)
        self._open, self.stopwatch, self._effort_at_lone_key = asked, Stopwatch(), None
        # Through the form, since the screen may refresh before a new one has been built.
        form.call_after_refresh(self._run_clock)

    def _run_clock(self) -> None:
        if self._open and not self.animator.is_held("size"):
            self.stopwatch.start()
        else:
            self.stopwatch.stop()

    def on_form_submitted(self, message: Form.Submitted) -> None:
        if self._open is None or message.ask is not self._open.ask:
            return
        asked, self._open, self._form = self._open, None, None
        self.board.close_form()
        if any(seat.kind == "model" for seat in self.plan.header.seats.values()):
            self.board.wait_for_others()
        self._show_keys()
        # The moment that a lone key waits is ours, not the person's.
        effort = (self._effort_at_lone_key if message.values is None else None) or self.stopwatch.effort()
        response = Response(values=message.values, reasoning=message.reasoning, effort=effort)
        if not asked.response.done():
            asked.is_kept = message.is_kept
            asked.response.set_result(response)

    def on_seat_asked(self, message: relay.SeatAsked) -> None:
        self.animator.add(self._begin_call(message))

    def _begin_call(self, asked: relay.SeatAsked) -> Animation:
        return self.presenter.begin_call(asked)

    def on_seat_streamed(self, message: relay.SeatStreamed) -> None:
        self.presenter.take(message)

    def on_seat_retried(self, message: relay.SeatRetried) -> None:
        self.presenter.take(message)

    def on_seat_answered(self, message: relay.SeatAnswered) -> None:
        self.presenter.take(message)

    def on_session_ended(self, message: SessionEnded) -> None:
        message.stop()
        self.animator.add(self._pass_on(SessionEnded(message.log)))

    def _pass_on(self, message: SessionEnded) -> Animation:
        self.app.post_message(message)
        yield 0

    def on_twin_awaited(self, message: TwinAwaited) -> None:
        if not self.controller.twin_ending:
            self.animator.add(self._wait_for_twin())

    def _wait_for_twin(self) -> Animation:
        self.board.answer_panel.show_card("Side by side", Text("The other seat is playing on…"))
        yield 2.5

    def on_session_stopped(self) -> None:
        self._open = self._form = None

    def is_hot(self, key: str) -> bool:
        if not self.plan.people:
            return True
        return bool(self._form and self._form.is_hot(key)) or (key != "space" and super().is_hot(key))

    def lone_keys(self) -> Mapping[str, float]:
        return self._form.lone_keys() if self._form else {}

    def take_key(self, event: events.Key) -> bool:
        return bool(self._form and self.focused is self._form and self._form.take_key(event))

    def take_prose(self, text: str) -> None:
        if self._form:
            self.board.show_form()
            self._form.take_prose(text)

    def is_browsing(self, key: str | None) -> bool:
        return key in self.board.browsing_keys

    def hold(self, reason: str, is_held: bool) -> None:
        for each in self.animators:
            each.hold(reason, is_held)

    def intercept(self, event: events.Event) -> bool:
        """Sees the person's input before any widget does. Returns whether it is used up."""
        if isinstance(event, events.AppBlur):
            self.stopwatch.blurs += 1
            return False
        key = event.key if isinstance(event, events.Key) else None
        if not self.is_active or key in (*_OWN_KEYS, self.way_out[0]) or (key == "space" and not self.plan.people):
            return False
        if self.animator.is_held("size"):
            return True
        if any(each.is_animating for each in self.animators) and not self.is_browsing(key):
            if isinstance(event, events.MouseDown) and self._keys.region.contains(*event.screen_offset):
                return False
            for each in self.animators:
                each.skip()
            return True
        self._run_clock()
        self.stopwatch.touch()
        if isinstance(event, events.Paste):
            self.stopwatch.pasted_chars += len(event.text)
        if key not in self.lone_keys() or typed_character(event):
            self._effort_at_lone_key = self.stopwatch.effort() if key in self.lone_keys() else None
        return False

    def on_resize(self, event: events.Resize) -> None:
        width, height = event.size
        is_too_small = width < MIN_WIDTH or height < MIN_HEIGHT
        self.query_one("#too-small", Static).update(
            f"Please make this window at least {MIN_WIDTH}×{MIN_HEIGHT} characters; it is {width}×{height}.\n"
            "The clock is stopped."
        )
        self.set_class(is_too_small, "too-small")
        if is_too_small != self.animator.is_held("size"):
            self.hold("size", is_too_small)
            self._run_clock()

    def _open_dialog(self, dialog: Dialog, leave_on: tuple[str, ...] = ()) -> None:
        def closed(key: str | None) -> None:
            if key in leave_on:
                self._leave()
            else:
                self.hold("dialog", False)

        self.hold("dialog", True)
        self.app.push_screen(dialog, closed)

    def _leave(self) -> None:
        self.app.post_message(SessionLeft())

    def action_help(self) -> None:
        brief = [Text(visible(shown.brief))] if (shown := self.presenter.shown) else []
        self._open_dialog(help_page(Text("\n\n").join([self.board.guide(), *brief])))

    def action_leave(self) -> None:
        body = Text(
            "Every answer that you have sent is saved, and you can resume at this ask; "
            "what you have not sent is not kept. Leaving makes no move in the game."
        )
        self._open_dialog(
            Dialog("Leave for now?", body, [("y", "leave"), ("escape", "stay")], also=("n", "ctrl+c")), ("y", "ctrl+c")
        )

    def action_page(self, direction: int) -> None:
        self.board.page(direction)

    def action_pause(self) -> None:
        if not self.plan.people:
            self.hold("pause", not self.animator.is_held("pause"))
            self._show_keys()
