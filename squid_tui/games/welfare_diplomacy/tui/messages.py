"""Messages: a conversation for each power, unread marks, and the drafts that go out with the orders."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.message import Message
from textual.widgets import Static

from engine.text import visible
from squid_tui.games.welfare_diplomacy.tui.map import POWER_COLOURS
from squid_tui.games.welfare_diplomacy.tui.scenes import power_name
from squid_tui.tui.widgets.inputs import ProseInput
from squid_tui.tui.widgets.palette import GOLD, INK, MUTED, PANEL
from welfare_diplomacy.events import GLOBAL, MessageSent
from welfare_diplomacy.view import MAX_MESSAGE_CHARS, View, phase_title

# A spectator's conversations are trimmed to stay quick; the log has everything.
_KEPT_FOR_SPECTATORS = 60
# More than these fit only without their margins.
_ROOMY_TABS = 8


class Entry(NamedTuple):
    sender: str
    heading: str
    text: str


def _entry(message: MessageSent) -> Entry:
    to = "all" if message.recipient == GLOBAL else message.recipient
    return Entry(message.sender, f"to {to} · {phase_title(message.phase)}, round {message.round}", message.text)


class Messages(Vertical, can_focus=True):
    BINDINGS = [
        Binding("left", "turn(-1)"),
        Binding("right", "turn(1)"),
        Binding("up", "scroll_by(-1)"),
        Binding("down", "scroll_by(1)"),
        Binding("enter", "write"),
    ]

    class Changed(Message):
        """The number of unread messages may be another."""

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.powers: Sequence[str] = ()
        self._reader: str | None = None
        self._recipients: Sequence[str] = ()
        self._channel = GLOBAL
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        self._read: dict[tuple[str | None, str], int] = defaultdict(int)
        self._drafts: dict[str, str] = {}
        self._drawn: tuple[object, ...] = ()
        self._strip = Static(classes="channels")
        self._thread = Static()
        self.scroller = VerticalScroll(self._thread, can_focus=False)
        self._composer = ProseInput("Enter: write; it is sent with your orders")
        self._composer.display = False

    def compose(self) -> ComposeResult:
        yield from (self._strip, self.scroller, self._composer)

    @property
    def _channels(self) -> list[str]:
        return list(self._recipients or (GLOBAL, *self.powers))

    def _unread(self, channel: str) -> int:
        fresh = self._entries[channel][self._read[self._reader, channel] :]
        return sum(entry.sender != self._reader for entry in fresh)

    @property
    def unread(self) -> int:
        return sum(map(self._unread, self._channels))

    def open_for(self, view: View | None) -> None:
        """Shows what a person's view holds, with no drafts; or, given None, nothing."""
        reader = view.power if view else None
        self._channel = self._channel if reader == self._reader else GLOBAL
        self._reader, self._entries, self._drafts = reader, defaultdict(list), {}
        self._recipients = view.recipients if view else ()
        self._composer.set_value(None)
        self._composer.display = bool(view and view.round and view.has_press)
        if view:
            for message in (*(each for past in view.earlier for each in past.messages), *view.messages):
                other = message.recipient if message.recipient == GLOBAL or message.sender == reader else message.sender
                self._entries[other].append(_entry(message))
        self.redraw()

    def close_drafts(self) -> None:
        self._composer.display = False

    def overhear(self, message: MessageSent) -> None:
        """For a spectator, a private message stands under both its powers."""
        for channel in (GLOBAL,) if message.recipient == GLOBAL else (message.sender, message.recipient):
            self._entries[channel].append(_entry(message))
        self.redraw()

    def add_private_note(self, power: str, heading: str, text: str) -> None:
        self._entries[power].append(Entry(power, heading, text))
        self.redraw()

    def drafts(self) -> dict[str, str]:
        self._drafts[self._channel] = self._composer.value or ""
        return {channel: self._drafts[channel] for channel in self._channels if self._drafts.get(channel)}

    def redraw(self) -> None:
        entries = self._entries[self._channel]
        if self.display:
            self._read[self._reader, self._channel] = len(entries)
        self.border_title = "To and from all" if self._channel == GLOBAL else self._channel
        self._strip.update(Text().join(map(self._tab, self._channels)), layout=False)
        self.post_message(self.Changed())
        # Another person's thread is wiped even while it is out of sight.
        state = (self._reader, self._channel, len(entries))
        if state != self._drawn and (self.display or state[:1] != self._drawn[:1]):
            self._drawn = state
            shown = entries if self._reader else entries[-_KEPT_FOR_SPECTATORS:]
            self._thread.update(Text("\n").join(map(_paragraph, shown)) or Text("No messages.", MUTED))
            self.scroller.scroll_end(animate=False)

    def _tab(self, channel: str) -> Text:
        mark = "●" if self._unread(channel) else "✎" if self._drafts.get(channel) else " "
        left, right = "[]" if channel == self._channel else "  " if len(self._channels) <= _ROOMY_TABS else ("", "")
        name = ("all" if channel == GLOBAL else channel[0], f"bold {POWER_COLOURS.get(channel, INK)}")
        tab = Text.assemble(left, name, (mark, GOLD), right)
        tab.stylize(Style(bgcolor=PANEL if channel == self._channel else None, meta={"channel": channel}))
        return tab

    def _open_channel(self, channel: str) -> None:
        self.drafts()
        self._channel = channel
        self._composer.set_value(self._drafts.get(channel))
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if channel := event.style.meta.get("channel"):
            self._open_channel(channel)

    def on_prose_input_entered(self) -> None:
        self.focus()
        self.drafts()
        self.redraw()

    def on_text_area_changed(self) -> None:
        excess = len(self._composer.value or "") - MAX_MESSAGE_CHARS
        if (warning := f"{excess:,} characters too long" if excess > 0 else None) != self.border_subtitle:
            self.border_subtitle = warning

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.has_focus

    def action_turn(self, step: int) -> None:
        channels = self._channels
        self._open_channel(channels[(channels.index(self._channel) + step) % len(channels)])

    def action_scroll_by(self, lines: int) -> None:
        self.scroller.scroll_relative(y=lines, animate=False)

    def action_write(self) -> None:
        if self._composer.display:
            self._composer.focus()


def _paragraph(entry: Entry) -> Text:
    # One line of text after a bar, so that a message cannot pass for the heading of another.
    words = " ".join(visible(entry.text).split())
    return Text.assemble(power_name(entry.sender), (f" {entry.heading}\n", MUTED), ("▏", MUTED), words)
