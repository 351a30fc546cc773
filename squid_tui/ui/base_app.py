"""What every app that seats a person has: the look, the store, and first sight of their input."""

import gc
from pathlib import Path
from typing import Any

from textual import events
from textual.app import App
from textual.screen import Screen

from engine.store.store import Store
from engine.text import visible
from squid_tui.ui.game_screen import GameScreen
from squid_tui.ui.palette import THEME

_STYLES = [*Path(__file__).parent.glob("*.tcss"), *Path(__file__).parents[1].glob("boards/*/*.tcss")]


class BaseApp(App[None]):
    TITLE = "squid-tui"
    CSS_PATH = [*sorted(_STYLES, key=lambda path: (len(path.parts), path))]
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]

    def __init__(self, store_path: Path) -> None:
        super().__init__()
        self.register_theme(THEME)
        self.theme = THEME.name
        self.store_path = store_path
        self._store: Store | None = None

    def run_alone(self) -> None:
        """As the process's one task, so that it may keep the garbage collector out of most key presses."""
        # What is loaded by now lives to the end, and one repaint makes thousands of short-lived objects.
        gc.freeze()
        gc.set_threshold(20_000)
        self.run()

    def open_store(self) -> Store:
        self._store = self._store or Store(self.store_path)
        return self._store

    def close_store(self) -> None:
        if self._store:
            self._store.close()

    async def on_event(self, event: events.Event) -> None:
        is_input = isinstance(event, events.Key | events.MouseDown | events.Paste) and not event.is_forwarded
        if is_input or isinstance(event, events.AppBlur):
            for screen in self.screen_stack:
                if isinstance(screen, GameScreen) and screen.intercept(event):
                    return
        if is_input and isinstance(event, events.Paste):
            # An input would hand a pasted escape sequence on to the terminal. Terminals paste line ends as CR.
            event.text = visible(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        await super().on_event(event)

    async def switch_to(self, screen: Screen[Any]) -> None:
        while len(self.screen_stack) > 1:
            await self.pop_screen()
        await self.push_screen(screen)
