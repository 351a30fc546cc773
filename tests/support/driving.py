"""Drives the app as a person would, through Textual's pilot."""

import asyncio
import re
from contextlib import asynccontextmanager

from textual._xterm_parser import XTermParser

from squid_tui.tui.app import SquidApp
from squid_tui.tui.play.ending_screen import EndingScreen
from squid_tui.tui.play.game_screen import GameScreen
from squid_tui.tui.widgets.dialogs import Dialog
from squid_tui.tui.widgets.hot_keys import WORD_SECONDS
from squid_tui.tui.widgets.keyboard import tell_shift_enter_from_enter


class Person:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self.press = pilot.press

    @property
    def ask(self):
        screen = self.app.screen
        return screen.open_ask if isinstance(screen, GameScreen) else None

    @property
    def has_ended(self):
        return isinstance(self.app.screen, EndingScreen)

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    def text_in(self, selector):
        """What one widget shows, as running words."""
        region = self.app.screen.query(selector).last().scrollable_content_region
        strips = self.app.screen._compositor.render_strips()[region.y : region.bottom]
        text = " ".join(strip.crop(region.x, region.right).text for strip in strips)
        return " ".join(re.sub("[─-▟]", " ", text).split())

    async def until(self, is_so):
        try:
            async with asyncio.timeout(40):
                while not is_so():
                    await asyncio.sleep(0.005)
        except TimeoutError:
            raise AssertionError(f"Waited in vain at:\n{self.text}") from None
        await self.pilot.pause()

    async def sees(self, words):
        await self.until(lambda: words in self.text)

    async def begin(self):
        await self.until(lambda: isinstance(self.app.screen, Dialog) and "enter begin" in self.text)
        await self.press("enter")
        await self.until(lambda: self.ask)

    async def answer(self, *keys):
        """Presses the keys, and waits for the next ask or the ending."""
        before = self.ask
        await self.press(*keys)
        await self.until(lambda: self.has_ended or self.ask not in (None, before))

    async def play_round(self, vote="a", confidence="60", choice="c", guess=""):
        await self.answer(*guess, vote, "enter")
        await self.answer(*confidence, "enter")
        await self.answer(choice, "enter")

    async def pause_typing(self):
        """Long enough for the next letter to begin a word of its own."""
        await asyncio.sleep(WORD_SECONDS + 0.1)

    async def send(self, sequence, *, gap=None):
        """As a terminal would. With a `gap`, the screen settles after each key, and reads them as that far apart."""
        tell_shift_enter_from_enter()
        for place, event in enumerate(list(XTermParser().feed(sequence))):
            event.time += place * (gap or 0)
            self.app.post_message(event)
            if gap:
                await self.pilot.pause()
        await self.pilot.pause()

    def place_of(self, words):
        row, line = next((row, line) for row, line in enumerate(self.lines) if words in line)
        return line.index(words), row

    async def click_on(self, words):
        await self.pilot.click(offset=self.place_of(words))
        await self.pilot.pause()

    async def double_click_on(self, words, *, until, slip=0):
        """The second click comes once the first has had its effect."""
        column, row = self.place_of(words)
        self.app.CLICK_CHAIN_TIME_THRESHOLD = 60
        for x in (column, column + slip):
            await self.send(f"\x1b[<0;{x + 1};{row + 1}M\x1b[<0;{x + 1};{row + 1}m")
            await self.until(until)


@asynccontextmanager
async def running_app(store_path, opening=None, *, size=(80, 24), animated=False, app=None, **options):
    app = app or SquidApp(store_path, opening, **options)
    app.animation_level = "full" if animated else "none"
    try:
        async with app.run_test(size=size) as pilot:
            yield Person(pilot)
            if app.return_code is None:
                # Ends as it does for a user. Otherwise timers go on firing at screens that are being taken apart.
                app.exit()
    finally:
        app.close_store()
