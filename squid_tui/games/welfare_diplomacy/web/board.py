"""Welfare Diplomacy's page: the map, a list of legal orders for each unit, and the messages."""

from collections.abc import Iterator
from functools import cached_property
from itertools import groupby

from engine.fields import Letters, Values
from engine.journal import decode_events
from engine.records import SessionLog
from squid_tui.games.welfare_diplomacy.pledge_drafts import PledgeDrafts
from squid_tui.games.welfare_diplomacy.web.pledge_form import read_pledges
from squid_tui.games.welfare_diplomacy.web.scene import Scene
from squid_tui.web.board import WebBoard
from squid_tui.web.forms import Form, FormError, read_fields, too_long
from welfare_diplomacy.boards import board_named
from welfare_diplomacy.events import EVENT_TYPES, GLOBAL, BreachAnnounced, GameOpened, MessageSent, PhaseResolved
from welfare_diplomacy.rules import (
    Action,
    Order,
    PhaseKind,
    Variant,
    legal_orders,
    position_from_data,
    preview_winter,
)
from welfare_diplomacy.view import MAX_MESSAGE_CHARS, View


class DiplomacyWebBoard(WebBoard):
    styles = ("map.css", "diplomacy.css", "pledges.css")
    scripts = ("diplomacy.js",)
    story = ""

    @property
    def view(self) -> View:
        view: View = self.ask.view
        return view

    @cached_property
    def played(self) -> list[PhaseResolved]:
        """The phases that were carried out since the chair last answered."""
        return [event for event in self.news if isinstance(event, PhaseResolved)]

    @cached_property
    def scene(self) -> Scene:
        view = self.view
        # While the chair waits, and at the end, play has gone past its last ask.
        if self.played and self.played[-1].position["phase"] != str(view.position.phase):
            return Scene(position_from_data(view.position.board, **self.played[-1].position), view.variant, self.played)
        return Scene(view.position, view.variant, view.recent)

    @property
    def recipients(self) -> tuple[str, ...]:
        return (GLOBAL, *(power for power in self.view.position.board.powers if power != self.view.power))

    @property
    def takes_messages(self) -> bool:
        return any(isinstance(field, Letters) for field in self.ask.fields)

    @property
    def pledge_drafts(self) -> PledgeDrafts:
        return PledgeDrafts(self.view)

    @property
    def breaches(self) -> list[BreachAnnounced]:
        """Those announced since the chair last answered."""
        return [event for event in self.news if isinstance(event, BreachAnnounced)]

    def thread(self, other: str) -> tuple[list[MessageSent], list[MessageSent]]:
        """The messages with one power, or with all: old ones, then those of this phase and any that are unread."""

        def is_with(message: MessageSent) -> bool:
            return other == (message.sender if message.recipient == self.view.power else message.recipient)

        earlier = [message for past in self.view.earlier for message in past.messages if is_with(message)]
        # Those who write later in a phase's last round are first read in the next phase.
        unread = [message for message in earlier if message.sender != self.view.power and message in self.news]
        return [each for each in earlier if each not in unread], [*unread, *filter(is_with, self.view.messages)]

    @cached_property
    def legal(self) -> dict[str, dict[str, Order]]:
        """By province and spelling. To waive a build is to give no order."""
        listed = legal_orders(self.view.position, self.view.power, self.view.variant)
        return {province: {str(each): each for each in orders if each.unit} for province, orders in listed.items()}

    def order_groups(self, province: str) -> Iterator[tuple[str, Iterator[Order]]]:
        ordered = sorted(self.legal[province].values(), key=lambda order: list(Action).index(order.action))
        return groupby(ordered, lambda order: order.action.name)

    def read(self, form: Form) -> Values:
        if self.ask.key.kind != "orders":
            return super().read(form)
        orders, problems = self._read_orders(form)
        values = read_fields((field for field in self.ask.fields if field.name == "messages"), form, self.gettext)
        drafts = self.pledge_drafts
        problems = read_pledges(drafts, orders, form, self.gettext) | problems
        if self.view.may_pledge:
            values["pledges"] = drafts.items
        for name, text in (values.get("messages") or {}).items():
            if len(text) > MAX_MESSAGE_CHARS:
                problems[f"messages.{name}"] = too_long(text, MAX_MESSAGE_CHARS, self.gettext)
        if problems:
            raise FormError(problems)
        return {"orders": list(map(str, orders)), **values}

    def _read_orders(self, form: Form) -> tuple[list[Order], dict[str, str]]:
        view, problems = self.view, {}
        orders: list[Order] = []
        for province, legal in self.legal.items():
            if not (text := form.get(name := f"orders.{province}")):
                continue
            if text not in legal:
                problems[name] = self.gettext("Choose an order from the list.")
            elif view.position.phase.kind is PhaseKind.ADJUSTMENT and (
                unused := preview_winter(view.position, view.power, [*orders, legal[text]], view.variant).unused
            ):
                problems[name] = unused[0].reason
            else:
                orders.append(legal[text])
        return orders, problems

    @staticmethod
    def replay_scenes(log: SessionLog) -> dict[tuple[int | str, bool], object]:
        board, variant = board_named(log.header.settings["board"]), Variant(log.header.settings["variant"])
        scenes: dict[tuple[int | str, bool], object] = {}
        recent: list[PhaseResolved] = []
        for event in decode_events(EVENT_TYPES, log.events):
            if isinstance(event, GameOpened | PhaseResolved):
                recent = [*recent[-1:], event] if isinstance(event, PhaseResolved) else []
                scene = Scene(position_from_data(board, **event.position), variant, recent)
                scenes[event.position["phase"], False] = scene
                if isinstance(event, PhaseResolved):
                    scenes[event.phase, True] = scene
        return scenes
