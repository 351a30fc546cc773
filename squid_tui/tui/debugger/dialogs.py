"""The small questions that the inspector asks: which template, which seat, how many."""

import shlex
from collections.abc import Callable, Mapping, Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Label, OptionList, Static

from engine.errors import SquidError, UsageError
from engine.game import AnyGame
from engine.records import SeatSpec
from engine.text import visible
from squid_tui.sessions.agents import agent_key, loaded_agents
from squid_tui.sessions.seating import SeatResolver
from squid_tui.sessions.typed_values import params
from squid_tui.tui.widgets.clickable import KeyBar
from squid_tui.tui.widgets.dialogs import confirm_discarding
from squid_tui.tui.widgets.palette import MUTED, PINK


class Picker(ModalScreen[str | None]):
    BINDINGS = [Binding("escape", "dismiss(None)")]

    def __init__(self, title: str, options: Sequence[str]) -> None:
        super().__init__(classes="asking")
        self._heading, self._options = title, options

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title = self._heading
            yield OptionList(*map(Text, self._options), compact=True)
            yield KeyBar([("enter", "choose"), ("escape", "cancel")])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._options[event.option_index])


class Questions(ModalScreen[None]):
    """A few lines to fill in. It stays open while `accept` raises."""

    BINDINGS = [Binding("escape", "cancel"), Binding("down", "app.focus_next"), Binding("up", "app.focus_previous")]

    def __init__(
        self, title: str, about: str, lines: Mapping[str, str], accept: Callable[[dict[str, str]], None]
    ) -> None:
        super().__init__(classes="asking")
        self._heading, self._accept, self._lines = title, accept, lines
        self._inputs = {name: Input(value, compact=True) for name, value in lines.items()}
        self._notice = Static(Text(about, MUTED))

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title = self._heading
            for name, control in self._inputs.items():
                yield Horizontal(Label(name), control, classes="row")
            yield self._notice
            yield KeyBar([("enter", "go"), ("tab", "next line"), ("escape", "cancel")])

    @property
    def has_typed_text(self) -> bool:
        return any(control.value != self._lines[name] for name, control in self._inputs.items())

    def action_cancel(self) -> None:
        if self.has_typed_text:
            confirm_discarding(self.app, lambda: self.call_later(self.action_dismiss))
        else:
            self.dismiss()

    def on_input_submitted(self) -> None:
        try:
            self._accept({name: control.value.strip() for name, control in self._inputs.items()})
        except SquidError as error:
            self._notice.update(Text(visible(str(error)), f"bold {PINK}"))
        else:
            self.dismiss()


def seat_lines(seat: SeatSpec) -> dict[str, str]:
    return {"seat": seat.label, "endpoint": "", "params": ""}


def typed_seat(game: AnyGame, typed: Mapping[str, str], current: SeatSpec) -> SeatSpec:
    """The chair's own seat keeps its endpoint and parameters, except those that are typed."""
    try:
        resolver = SeatResolver(game, typed["endpoint"] or None, params(shlex.split(typed["params"])))
    except ValueError:
        raise UsageError("params is KEY=VALUE pairs with spaces between; a quote is not closed.") from None
    if typed["seat"] == current.label and current.kind == "model":
        return resolver.model(current)
    if typed["seat"] == current.label and agent_key(current) in loaded_agents():
        return current
    return resolver.resolve(typed["seat"])
