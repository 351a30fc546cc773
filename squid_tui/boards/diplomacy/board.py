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
from squid_tui.boards.diplomacy import pages
from squid_tui.boards.diplomacy.guide import guide
from squid_tui.boards.diplomacy.mail import Mail
from squid_tui.boards.diplomacy.map import EuropeMap, Scene, legend
from squid_tui.boards.diplomacy.orders_form import OrdersForm
from squid_tui.boards.diplomacy.scenes import describe_province, planned_arrows, scene_of
from squid_tui.boards.diplomacy.sidebar import Sidebar
from squid_tui.ui.board import Board, Cue, Desk
from squid_tui.ui.chronicle import Chronicle
from squid_tui.ui.dialogs import Dialog
from squid_tui.ui.form import Form
from welfare_diplomacy.events import MessageSent, PhaseResolved
from welfare_diplomacy.rules import Position, opening, position_from_data, standard_board
from welfare_diplomacy.view import View

_PANS = {"shift+left": (-8, 0), "shift+right": (8, 0), "shift+up": (0, -3), "shift+down": (0, 3)}


class DiplomacyBoard(Board):
    hints = [("m", "mail"), ("shift+right", "pan"), ("v", "as text")]
    browsing_keys = (*"omplv", *_PANS, "left", "right", "up", "down", "pageup", "pagedown")
    BINDINGS = [
        *(Binding(key, f"turn_to('{key}')") for key in "ompl"),
        *(Binding(key, f"pan{by}") for key, by in _PANS.items()),
        Binding("d", "form('finish')"),
        Binding("t", "form('type_order')"),
        Binding("r", "form('write_reasoning')"),
        Binding("v", "as_text"),
    ]

    def __init__(self, people: Sequence[str]) -> None:
        super().__init__(people)
        self._position: Position = opening(standard_board())
        self._scene = scene_of(self._position, ())
        self._recent: tuple[PhaseResolved, ...] = ()
        self._ask: Ask[View] | None = None
        self._form: Form | None = None
        self._focus_of_map = "MUN"
        self._headline = Static("WELFARE DIPLOMACY", id="headline")
        self._map = EuropeMap(self._scene)
        self._caption = Static(id="caption")
        self._news = Static(id="news", classes="panel")
        self.desk = Desk(self._news)
        self._mail = Mail(self._position.board.powers)
        self._standings = Static(id="standings", classes="panel")
        self._orders_log = Static()
        self._log_page = VerticalScroll(self._orders_log, classes="panel")
        self._sidebar = Sidebar(self.desk, self._mail, self._standings, self._log_page)

    def compose(self) -> ComposeResult:
        yield self._headline
        yield Vertical(self._map, self._caption, Static(legend(), id="legend"), id="chart")
        yield self._sidebar

    def on_mount(self) -> None:
        self._map.focus()

    def on_resize(self) -> None:
        self.call_after_refresh(lambda: self._map.look_at(self._focus_of_map))

    def guide(self) -> Text:
        return guide()

    @staticmethod
    def ending(log: SessionLog) -> Widget:
        from squid_tui.boards.diplomacy.ending import DiplomacyEnding

        return DiplomacyEnding(log)

    @staticmethod
    def chronicle(log: SessionLog) -> Chronicle:
        from squid_tui.boards.diplomacy.chronicle import DiplomacyChronicle

        return DiplomacyChronicle(log)

    def page(self, direction: int) -> None:
        scroller = self._mail.scroller if self._mail.display else self._log_page
        (scroller.scroll_page_up if direction < 0 else scroller.scroll_page_down)(animate=False)

    def show(self, ask: Ask[View]) -> None:
        view, before, self._ask = ask.view, self._ask, ask
        self._headline.update(pages.headline(view, is_mine=bool(self.people)), layout=False)
        if self.people or before is None or view.position is not before.view.position:
            self._draw(view, view.position, view.recent)
        if self.people:
            self._mail.open_for(view)
            own = view.position.centres[view.power] or [unit.province for unit in view.position.units[view.power]]
            if own and (before is None or before.view.power != view.power):
                self._look_at(own[len(own) // 2])

    def _draw(self, view: View, position: Position, recent: tuple[PhaseResolved, ...]) -> None:
        if recent != self._recent or not recent:
            self._orders_log.update(pages.recent_orders(recent))
        self._position, self._recent, self._scene = position, recent, scene_of(position, recent)
        self._map.show(self._scene)
        self._standings.update(
            pages.standings(position, view.variant, view.power if self.people else None), layout=False
        )
        self._caption.update("", layout=False)

    def _look_at(self, province: str) -> None:
        self._focus_of_map = province
        self._map.look_at(province)
        self._caption.update(describe_province(self._position, province), layout=False)

    def recall(self, event: Event) -> None:
        # A person's mail comes with their asks, so that reading it is on the clock.
        if isinstance(event, MessageSent) and not self.people:
            self._mail.overhear(event)

    def present(self, event: Event) -> Cue:
        self.recall(event)
        if isinstance(event, PhaseResolved) and self._ask:
            after = position_from_data(self._position.board, **event.position)
            self._draw(self._ask.view, after, (*self._recent, event)[-3:])
            self._news.update(pages.news(event))
            self.desk.bring_forward(self._news)
            yield 2.5 if any(not played.implicit for played in event.orders) else 0.8
            if self.people:
                self._wait()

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
                self._mail.add_private_note(key.chair, f"{verb} · {key.turn}", text)
        return 1.5 if attempt.player_kind == "model" else 0.6 if values.get("messages") else 0

    def make_form(self, ask: Ask[View]) -> Form:
        return OrdersForm(ask, self._mail.drafts) if ask.key.kind == "orders" else super().make_form(ask)

    def open_form(self, ask: Ask[View]) -> Form:
        self._sidebar.turn_to("o")
        self._form = super().open_form(ask)
        return self._form

    def close_form(self) -> None:
        self._form = None
        self._mail.close_drafts()
        if len(self.people) > 1:
            # Whoever is next may already be looking.
            self._mail.open_for(None)
            self._map.show(self._scene)
            self._caption.update("", layout=False)
        self._wait()

    def _wait(self) -> None:
        self.desk.bring_forward(self.desk.seat_pane)
        self.desk.seat_pane.say("Waiting for the other powers…")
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

    def on_europe_map_province_clicked(self, message: EuropeMap.ProvinceClicked) -> None:
        self._caption.update(describe_province(self._position, message.province), layout=False)
        if isinstance(self._form, OrdersForm):
            self._sidebar.turn_to("o")
            self._form.point_at(message.province)
        elif self._form:
            self._form.focus()

    def on_europe_map_province_hovered(self, message: EuropeMap.ProvinceHovered) -> None:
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
        {"o": self._form or self._map, "m": self._mail, "l": self._log_page}.get(key, self._map).focus()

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
