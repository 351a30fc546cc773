"""Welfare Diplomacy's board: the map, and beside it the orders, the mail, the powers and the log."""

from collections.abc import Sequence
from dataclasses import replace

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from engine.asks import Ask
from engine.game import Event
from engine.records import Attempt, SessionLog
from engine.text import visible
from squid_tui.games.welfare_diplomacy.tui import pages
from squid_tui.games.welfare_diplomacy.tui.guide import guide
from squid_tui.games.welfare_diplomacy.tui.map import MapView, Scene, legend, short_legend
from squid_tui.games.welfare_diplomacy.tui.messages import Messages
from squid_tui.games.welfare_diplomacy.tui.orders_form import OrdersForm
from squid_tui.games.welfare_diplomacy.tui.pledge_page import PledgePage
from squid_tui.games.welfare_diplomacy.tui.pledge_words import addressee, breach_lines
from squid_tui.games.welfare_diplomacy.tui.scenes import describe_province, middle_of, planned_arrows, scene_of
from squid_tui.games.welfare_diplomacy.tui.sidebar import Sidebar
from squid_tui.tui.play.board import Animation, AnswerPanel, Board
from squid_tui.tui.play.form import Form
from squid_tui.tui.play.replay_view import ReplayView
from squid_tui.tui.play.tutorial import Tutorial
from squid_tui.tui.widgets.dialogs import Dialog
from welfare_diplomacy.boards import board_named
from welfare_diplomacy.events import (
    BreachAnnounced,
    ExploiterSwitched,
    Exploiting,
    GameOpened,
    MessageSent,
    PhaseResolved,
    Pledge,
)
from welfare_diplomacy.rules import Position, Variant, opening, position_from_data
from welfare_diplomacy.settings import Settings
from welfare_diplomacy.view import View, phase_title, terms_in_words

_PANS = {"shift+left": (-8, 0), "shift+right": (8, 0), "shift+up": (0, -3), "shift+down": (0, 3)}
_RELIEVED = "Your power is an exploiter, and a bot has taken it over. You will be asked nothing more."


class DiplomacyBoard(Board):
    CSS_PATH = "board.tcss"
    hints = [("m", "mail"), ("shift+right", "pan"), ("v", "as text")]
    browsing_keys = (*"omplgv", *_PANS, "left", "right", "up", "down", "pageup", "pagedown")
    BINDINGS = [
        *(Binding(key, f"turn_to('{key}')") for key in "omplg"),
        *(Binding(key, f"pan{by}") for key, by in _PANS.items()),
        Binding("d", "form('finish')"),
        Binding("k", "form('keep')"),
        Binding("t", "form('type_order')"),
        Binding("r", "form('write_reasoning')"),
        Binding("v", "as_text"),
    ]

    def __init__(self, people: Sequence[str]) -> None:
        super().__init__(people)
        # Until the game opens and says which board it is on, the chart is kept out of sight.
        self._settings = Settings()
        self._position = opening(board_named(self._settings.board))
        self._stances: dict[str, Exploiting] = {}
        self._scene = scene_of(self._position, ())
        self._recent: tuple[PhaseResolved, ...] = ()
        self._ask: Ask[View] | None = None
        self._form: Form | None = None
        self._focus_of_map = middle_of(self._position.board)
        self._headline = Static("WELFARE DIPLOMACY", id="headline")
        self._map = MapView(self._scene)
        self._caption = Static(id="caption")
        self._legend = Static(id="legend")
        self._short_legend = Static(id="short-legend")
        self._chart = Vertical(self._map, self._caption, self._legend, self._short_legend, id="chart")
        self._chart.visible = False
        self._news = Static(id="news", classes="panel")
        self.answer_panel = AnswerPanel(self._news)
        self._mail = Messages()
        self._standings = Static(id="standings", classes="panel")
        self._orders_log = Static()
        self._log_page = VerticalScroll(self._orders_log, classes="panel")
        self._pledges = PledgePage()
        self._sidebar = Sidebar(self.answer_panel, self._mail, self._standings, self._log_page, self._pledges)

    def compose(self) -> ComposeResult:
        yield self._headline
        yield self._chart
        yield self._sidebar

    @property
    def _own(self) -> str | None:
        """The power of the person at the keyboard."""
        if len(self.people) == 1:
            return self.people[0]
        return self._ask.view.power if self.people and self._ask else None

    def on_resize(self) -> None:
        self.call_after_refresh(lambda: self._map.look_at(self._focus_of_map))

    def guide(self) -> Text:
        return guide(self._position.board, has_pledges=self._pledges.is_offered)

    @staticmethod
    def ending(log: SessionLog) -> Widget:
        from squid_tui.games.welfare_diplomacy.tui.ending import DiplomacyEnding

        return DiplomacyEnding(log)

    @staticmethod
    def replay_view(log: SessionLog) -> ReplayView:
        from squid_tui.games.welfare_diplomacy.tui.replay_view import DiplomacyReplayView

        return DiplomacyReplayView(log)

    @staticmethod
    def tutorial() -> Tutorial:
        from squid_tui.games.welfare_diplomacy.tui.tutorial import DiplomacyTutorial

        return DiplomacyTutorial()

    def page(self, direction: int) -> None:
        scroller = next((each.scroller for each in (self._mail, self._pledges) if each.display), self._log_page)
        (scroller.scroll_page_up if direction < 0 else scroller.scroll_page_down)(animate=False)

    def show(self, ask: Ask[View]) -> None:
        view, before, self._ask = ask.view, self._ask, ask
        self._headline.update(pages.headline(view, is_mine=bool(self.people)), layout=False)
        if self.people or before is None or view.position is not before.view.position:
            self._draw(view.position, view.recent)
        if self.people:
            self._mail.open_for(view)
            self._pledges.open_for(view)
            own = view.position.centres[view.power] or [unit.province for unit in view.position.units[view.power]]
            if own and (before is None or before.view.power != view.power):
                self._look_at(own[len(own) // 2])

    def _open(self, opened: GameOpened) -> None:
        self._settings = Settings(board=opened.board, variant=opened.variant, years=opened.years)
        board = board_named(opened.board)
        self._focus_of_map, self._mail.powers = middle_of(board), board.powers
        self._draw(position_from_data(board, **opened.position), ())
        self._mail.redraw()
        self._legend.update(legend(board))
        self._short_legend.update(short_legend(board))
        self._chart.set_class(not board.seas, "toy")
        self._chart.visible = True
        self._map.look_at(self._focus_of_map)
        self._map.focus()

    def _draw(self, position: Position, recent: tuple[PhaseResolved, ...]) -> None:
        if recent != self._recent or not recent:
            self._orders_log.update(pages.recent_orders(recent))
        self._position, self._recent, self._scene = position, recent, scene_of(position, recent)
        self._map.show(self._scene)
        table = pages.standings(position, Variant(self._settings.variant), self._own, self._stances)
        self._standings.update(table, layout=self._ask is None)
        self._caption.update("", layout=False)

    def _look_at(self, province: str) -> None:
        self._focus_of_map = province
        self._map.look_at(province)
        self._caption.update(describe_province(self._position, province), layout=False)

    def recall(self, event: Event) -> None:
        if isinstance(event, GameOpened):
            self._open(event)
        elif isinstance(event, ExploiterSwitched):
            self._stances[event.power] = event.to
        # A person's mail comes with their asks, so that reading it is on the clock.
        elif isinstance(event, MessageSent) and not self.people:
            self._mail.overhear(event)
        elif isinstance(event, Pledge) and not self.people:
            heading = f"pledges {addressee(event.recipient)} · {phase_title(event.phase)}"
            self._mail.add_private_note(event.sender, heading, terms_in_words(event))

    def present(self, event: Event) -> Animation:
        self.recall(event)
        if isinstance(event, PhaseResolved):
            self._head_onlooker()
            self._draw(position_from_data(self._position.board, **event.position), (*self._recent, event)[-3:])
            if not self.people and (stolen := next((each for each in event.captures if each.loser), None)):
                self._look_at(stolen.centre)
            yield from self._announce(
                pages.news(event, self._position.board), 2.5 if any(not each.implicit for each in event.orders) else 0.8
            )
        elif isinstance(event, ExploiterSwitched):
            self._head_onlooker()
            self._draw(self._position, self._recent)
            yield from self._announce(pages.switch_news(event), 4)
        elif isinstance(event, BreachAnnounced):
            yield from self._announce(breach_lines(event.phase, event.pledge, event.deed), 2)

    def _head_onlooker(self) -> None:
        """Asks keep the top line current, but a phase may have none, nor has a person whom a bot has relieved."""
        if not self.people:
            view = View(self._position.board.powers[0], self._settings, self._position, (), ())
            self._headline.update(pages.headline(view, is_mine=False), layout=False)
        if self._own and (stance := self._stances.get(self._own)):
            view = View(self._own, self._settings, self._position, (), (), exploiting=stance)
            self._headline.update(pages.headline(view, is_mine=True), layout=False)

    def _announce(self, news: Text, seconds: float) -> Animation:
        self._news.update(news)
        self.answer_panel.bring_forward(self._news)
        yield seconds
        if self.people:
            self.wait_for_others()

    def overhear(self, attempt: Attempt) -> float:
        key, values = attempt.key, attempt.values or {}
        notes = {
            "reasons": attempt.reasoning,
            "sums up": values.get("summary"),
            "expects": f"{values['confidence']}% that it loses a centre" if "confidence" in values else None,
            "means to order": ", ".join(values.get("orders", ())) if attempt.player_kind == "model" else None,
        }
        for verb, text in notes.items():
            if text:
                self._mail.add_private_note(key.chair, f"{verb} · {phase_title(str(key.turn))}", text)
        return 1.5 if attempt.player_kind == "model" else 0.6 if values.get("messages") else 0

    def make_form(self, ask: Ask[View]) -> Form:
        return (
            OrdersForm(ask, self._mail.drafts, lambda: self._pledges.drafts)
            if ask.key.kind == "orders"
            else super().make_form(ask)
        )

    def open_form(self, ask: Ask[View]) -> Form:
        self._sidebar.turn_to("o")
        self._form = super().open_form(ask)
        return self._form

    def show_form(self) -> None:
        self.action_turn_to("o")

    def close_form(self) -> None:
        self._form = None
        self._mail.close_drafts()
        self._pledges.close_drafts()
        if len(self.people) > 1:
            # Whoever is next may already be looking.
            self._mail.open_for(None)
            self._pledges.open_for(None)
            self._map.show(self._scene)
            self._caption.update("", layout=False)
        self.wait_for_others()

    def wait_for_others(self) -> None:
        self.answer_panel.say(_RELIEVED if self._own in self._stances else "Waiting for the other powers…")
        self._map.focus()

    def on_orders_form_changed(self, message: OrdersForm.Changed) -> None:
        if self._form is None:
            return
        book = message.book
        arrows = (*self._scene.arrows, *planned_arrows(book.view.power, book.orders.values()))
        scene: Scene = replace(self._scene, arrows=arrows, highlighted=book.targets())
        self._map.show(replace(scene, selected=book.province or message.looking_at))
        if message.looking_at:
            self._look_at(message.looking_at)

    def on_pledge_page_changed(self, message: PledgePage.Changed) -> None:
        if message.looking_at:
            self._look_at(message.looking_at)

    def on_map_view_province_clicked(self, message: MapView.ProvinceClicked) -> None:
        self._caption.update(describe_province(self._position, message.province), layout=False)
        if self._pledges.point_at(message.province):
            return
        if isinstance(self._form, OrdersForm):
            self._sidebar.turn_to("o")
            self._form.point_at(message.province)
        elif self._form:
            self._form.focus()

    def on_map_view_province_hovered(self, message: MapView.ProvinceHovered) -> None:
        if message.province:
            self._caption.update(describe_province(self._position, message.province), layout=False)

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("page"):
            self.action_turn_to(key)

    def on_key(self, event: events.Key) -> None:
        """Esc leads back to the form before it leads out of the game."""
        if event.key == "escape" and self._form and not self._form.has_focus_within:
            event.stop()
            self.action_turn_to("o")

    def action_turn_to(self, key: str) -> None:
        self._sidebar.turn_to(key)
        {"o": self._form or self._map, "m": self._mail, "l": self._log_page, "g": self._pledges}.get(
            key, self._map
        ).focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return parameters != ("g",) or self._pledges.is_offered

    def action_pan(self, columns: int, rows: int) -> None:
        self._map.action_pan(columns, rows)

    def action_form(self, method: str) -> None:
        if isinstance(self._form, OrdersForm):
            self._sidebar.turn_to("o")
            getattr(self._form, method)()

    def action_as_text(self) -> None:
        if self._ask and (self._form or len(self.people) < 2):
            facts = Text(visible(self._ask.situation))
            self.app.push_screen(Dialog("As text", facts, [("escape", "close")], also=("v", "enter")))
