"""Drives the app as a person would, through Textual's pilot."""

import asyncio
import re
from contextlib import asynccontextmanager

from squid_tui.ui.app import SquidApp
from squid_tui.ui.dialogs import Dialog
from squid_tui.ui.ending_screen import EndingScreen
from squid_tui.ui.game_screen import GameScreen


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

    async def click_on(self, words):
        row, line = next((row, line) for row, line in enumerate(self.lines) if words in line)
        await self.pilot.click(offset=(line.index(words), row))
        await self.pilot.pause()


@asynccontextmanager
async def sitting_at(store_path, opening=None, *, size=(80, 24), animated=False, app=None, **options):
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
