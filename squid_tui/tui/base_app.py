"""What every app that seats a person has: the look, the store, and first sight of their input."""

import asyncio
import gc
import logging
import os
import signal
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual import events
from textual.app import App
from textual.screen import Screen

from engine.store.store import Store
from engine.text import visible
from squid_tui.sessions.notices import showing_notices
from squid_tui.tui.play.game_screen import GameScreen
from squid_tui.tui.widgets.dialogs import Dialog, confirm_discarding
from squid_tui.tui.widgets.hot_keys import HotKeyScreen
from squid_tui.tui.widgets.keyboard import is_text_box, name_key, tell_shift_enter_from_enter, typed_character
from squid_tui.tui.widgets.palette import THEME

if TYPE_CHECKING:
    from squid_tui.tui.debugger.template_edits import TemplateEdits


class BaseApp(App[None]):
    TITLE = "squid-tui"
    CSS_PATH = [*sorted(Path(__file__).parent.glob("*.tcss"))]
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]

    def __init__(self, store_path: Path) -> None:
        super().__init__()
        self.register_theme(THEME)
        # Assigning the theme would have every stylesheet parsed twice.
        self.set_reactive(App.theme, THEME.name)
        self.stylesheet.set_variables(self.get_css_variables())
        self.store_path = store_path
        self.template_edits: TemplateEdits | None = None
        self._store: Store | None = None

    def run_alone(self) -> None:
        """As the process's one task, so that it may keep the garbage collector out of most key presses."""
        # What is loaded by now lives to the end, and one repaint makes thousands of short-lived objects.
        gc.freeze()
        gc.set_threshold(20_000)
        tell_shift_enter_from_enter()
        with showing_notices(lambda record: self.call_later(self._show_notice, record)):
            asyncio.run(self._run_until_signalled())

    def _show_notice(self, record: logging.LogRecord) -> None:
        self.clear_notifications()
        self.notify(visible(record.getMessage()), timeout=getattr(record, "seconds", None), markup=False)

    async def _run_until_signalled(self) -> None:
        """A signal closes the app as its own keys do, so that the terminal is restored."""
        loop = asyncio.get_running_loop()

        def leave(number: int, _frame: object) -> None:
            if number not in (signal.SIGINT, signal.SIGTERM):
                # The window was closed, and any write to it would fail.
                for stream in range(3):
                    os.dup2(os.open(os.devnull, os.O_RDWR), stream)
            loop.call_soon_threadsafe(self._exit_unasked)

        numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
        before = {each: signal.signal(each, leave) for each in numbers if signal.getsignal(each) != signal.SIG_IGN}
        try:
            await self.run_async()
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def _exit_unasked(self) -> None:
        if self.template_edits:
            self.template_edits.drafts = [text for each in self.screen_stack if (text := getattr(each, "draft", ""))]
        self.exit()

    async def action_quit(self) -> None:
        if any(getattr(screen, "has_typed_text", False) for screen in self.screen_stack[-2:]):
            if not isinstance(self.screen, Dialog):
                confirm_discarding(self, self.leave)
        else:
            self.leave()

    def leave(self) -> None:
        edits = self.template_edits

        def without_prompts() -> None:
            assert edits
            edits.unsent.clear()
            self.leave()

        if edits and edits.unsent:
            confirm_discarding(self, without_prompts)
        elif edits and edits.unsaved:
            edits.before_leaving(self, self.exit)
        else:
            self.exit()

    def open_store(self) -> Store:
        self._store = self._store or Store(self.store_path)
        return self._store

    def close_store(self) -> None:
        if self._store:
            self._store.close()

    async def on_event(self, event: events.Event) -> None:
        is_input = isinstance(event, events.Key | events.MouseDown | events.Paste) and not event.is_forwarded
        if is_input and isinstance(event, events.Key):
            name_key(event)
        if is_input or isinstance(event, events.AppBlur):
            for screen in self.screen_stack:
                if isinstance(screen, GameScreen) and screen.intercept(event):
                    return
        if is_input:
            if isinstance(self.screen, HotKeyScreen) and self.screen.sift(event):
                return
            event = self._mended(event)
        await super().on_event(event)

    def _mended(self, event: events.Event) -> events.Event:
        """Input in the form in which Textual's widgets lose none of it."""
        character = typed_character(event)
        if not character.isprintable() and is_text_box(self.focused):
            event = events.Paste(character)
        if isinstance(event, events.Paste):
            from textual.widgets import Input

            # An input would hand a pasted escape sequence on to the terminal. Terminals paste line ends as CR.
            event.text = visible(event.text.replace("\r\n", "\n").replace("\r", "\n"))
            if isinstance(self.focused, Input):
                event.text = event.text.replace("\n", getattr(self.focused, "line_end", " "))
        # A hand may slip between the two halves of a double click, and Textual wants the very same cell.
        last = self._click_chain_last_offset
        if isinstance(event, events.MouseDown) and last is not None and event.screen_offset.get_distance_to(last) < 2:
            self._click_chain_last_offset = event.screen_offset
        return event

    async def switch_to(self, screen: Screen[Any]) -> None:
        while len(self.screen_stack) > 1:
            await self.pop_screen()
        await self.push_screen(screen)
