"""The pages beside the map. A short window shows one at a time, and a tall one three."""

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Static

from squid_tui.games.welfare_diplomacy.tui.messages import Messages
from squid_tui.tui.widgets.palette import GOLD, PANEL

_NAMES = {"o": "orders", "m": "mail", "p": "powers", "l": "log"}
_TALL = 40


class Sidebar(Vertical):
    def __init__(self, answer_panel: Widget, mail: Messages, powers: Widget, log: Widget) -> None:
        super().__init__()
        self._mail = mail
        self._pages = {"p": powers, "o": answer_panel, "m": mail, "l": log}
        self._tabs = Static(id="tabs")
        self._current = "o"
        self._lowest = "m"
        powers.border_title, log.border_title = "Powers", "Recent orders"
        for key, page in self._pages.items():
            page.display = key == self._current

    def compose(self) -> ComposeResult:
        yield self._tabs
        yield from self._pages.values()

    def turn_to(self, key: str) -> None:
        self._current = key
        self._lowest = key if key in "ml" else self._lowest
        shown = ("p", "o", self._lowest) if self.size.height >= _TALL else (key,)
        for each, page in self._pages.items():
            page.display = each in shown
        self._mail.redraw()

    def on_resize(self) -> None:
        self.turn_to(self._current)

    def on_messages_changed(self) -> None:
        tabs = Text()
        for key, name in _NAMES.items():
            unread = f"●{self._mail.unread}" if key == "m" and self._mail.unread else ""
            left, right = "[]" if key == self._current else "  "
            tab = Text.assemble(left, (key, f"bold {GOLD}"), name[1:], (unread, f"bold {GOLD}"), right)
            tab.stylize(Style(bgcolor=PANEL if key == self._current else None, meta={"page": key}))
            tabs += tab
        self._tabs.update(tabs, layout=False)
