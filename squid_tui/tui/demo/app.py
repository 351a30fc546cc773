"""Runs the demo's chapters with captions, and then hands the keyboard to the viewer."""

from bisect import bisect
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.text import Text
from textual import events

from engine.records import SeatSpec, SessionLog
from engine.store.store import Store
from engine.text import visible
from squid_tui.plugins import GAMES
from squid_tui.sessions.forks import fork
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.seating import SeatResolver
from squid_tui.tui.app import SquidApp
from squid_tui.tui.demo.chapter import Chapter
from squid_tui.tui.demo.story import Stage
from squid_tui.tui.demo.tour import demo_of, stored_tour, tour
from squid_tui.tui.play.controller import SessionController
from squid_tui.tui.play.game_screen import GameScreen
from squid_tui.tui.replay.screen import ReplayScreen
from squid_tui.tui.widgets.clickable import KeyBar
from squid_tui.tui.widgets.dialogs import Caption, Dialog
from squid_tui.tui.widgets.keyboard import name_key

_TICK = 0.1
_INVITATION = "Your turn. Press a game's number to take a seat, or t for a tutorial."


class DemoApp(SquidApp):
    """A tour of bots is played in a store of its own, and leaves nothing behind."""

    def __init__(self, store_path: Path, model: SeatSpec | None = None, logs: Sequence[SessionLog] = ()) -> None:
        super().__init__(store_path)
        self.chapter: Chapter | None = None
        self.is_paused = False
        self.tick = _TICK
        self._logs = logs
        # Before the screen opens, so that a faulty plug-in gets its one line.
        self._demos = [] if logs else [demo for demo in map(demo_of, GAMES) if demo and demo.is_in_tour]
        self._scratch = None if model or logs else TemporaryDirectory()
        self._own_store: Store | None = None
        self._stage = Stage(self._demo_store, self._last_played, model)
        self._chapters: AsyncIterator[Chapter] | None = None
        self._elapsed = 0.0
        self._notice = ""
        self._caption_place: int | None = None

    def _demo_store(self) -> Store:
        path = Path(self._scratch.name) / "demo.db" if self._scratch else self.store_path
        self._own_store = self._own_store or Store(path, write=not self._logs)
        return self._own_store

    def close_store(self) -> None:
        super().close_store()
        if self._own_store:
            self._own_store.close()
        if self._scratch:
            self._scratch.cleanup()

    def _last_played(self) -> SessionLog | None:
        plan = self.controllers[-1].plan
        return self._demo_store().load(plan.header.id) if plan.is_stored else None

    async def open(self) -> None:
        self._chapters = stored_tour(self._logs, self._stage) if self._logs else tour(self._demos, self._stage)
        await self.next_chapter()
        # Ticks queue up with the keys, so that the two never turn to the next chapter at once.
        self.set_interval(_TICK, lambda: self.call_later(self._on_tick))

    async def next_chapter(self) -> None:
        assert self._chapters
        await self._show(await anext(self._chapters, None))

    async def _show(self, chapter: Chapter | None) -> None:
        self.chapter, self._elapsed, self._notice, self.is_paused = chapter, 0.0, "", False
        self._caption_place = None
        if self.chapter is None:
            await self.on_home_chosen()
        elif isinstance(self.chapter.shows, Plan):
            await self.start(SessionController(self.chapter.shows, self._demo_store, is_reported=False))
        else:
            await self.switch_to(self.chapter.shows)
        await self._caption()

    def _words(self, chapter: Chapter) -> Text:
        place = min(len(chapter.captions) - 1, bisect(chapter.ends, self._elapsed))
        if chapter.on_caption and place != self._caption_place:
            chapter.on_caption(place)
        self._caption_place = place
        label = (f" {chapter.label} ", "reverse") if chapter.label and not self._notice else ""
        return Text.assemble(label, " " * bool(label), visible(self._notice or chapter.captions[place]))

    async def _caption(self) -> None:
        screen, chapter = self.screen_stack[1], self.chapter
        if chapter:
            pause = ("space", "go on (paused)" if self.is_paused else "pause")
            for keys in screen.query(KeyBar):
                keys.pin([pause, ("n", "next"), ("escape", "end the demo")])
            if not chapter.captions:
                return
        text = self._words(chapter) if chapter else Text(_INVITATION)
        caption = screen.query_one_optional(Caption)
        if caption is None:
            screen.add_class("captioned")
            await screen.mount(Caption(text))
        elif caption.content != text:
            caption.update(text, layout=False)

    async def _on_tick(self) -> None:
        chapter = self.chapter
        if chapter is None or self.is_paused or len(self.screen_stack) != 2:
            return
        self._elapsed += self.tick
        is_over = self._elapsed >= chapter.ends[-1] and not isinstance(chapter.shows, Plan)
        await (self.next_chapter() if is_over else self._caption())

    async def on_event(self, event: events.Event) -> None:
        key = None
        if self.chapter and isinstance(event, events.Key) and not event.is_forwarded and len(self.screen_stack) == 2:
            name_key(event)
            key = event.key
        if key not in ("space", "n", "escape", "q", "h"):
            await super().on_event(event)
        elif key == "space":
            self.is_paused = not self.is_paused
            if isinstance(self.screen, GameScreen):
                self.screen.hold("pause", self.is_paused)
            elif isinstance(self.screen, ReplayScreen):
                self.screen.is_playing = not self.is_paused
            await self._caption()
        elif key == "n":
            await self.next_chapter()
        else:
            await self._show(None)

    async def close_session(self, log: SessionLog) -> None:
        if self.chapter is None:
            await super().close_session(log)
        elif log.status == "failed":
            self.offer_retry(self.controllers[-1].problem or "")
        else:
            await self.next_chapter()

    def offer_retry(self, problem: str) -> None:
        if self.chapter is None:
            return super().offer_retry(problem)
        bot = f"bot:{self.controllers[-1].plan.condition.game.showcase_bot}"
        dialog = Dialog(
            "The model has stopped", Text(visible(problem)), [("r", "try again"), ("b", f"go on with {bot}, a bot")]
        )
        self.push_screen(dialog, lambda key: self._go_on(bot if key == "b" else None))
        return None

    async def _go_on(self, bot: str | None) -> None:
        """In a fork, so that the model's own session shows what really happened."""
        controller, log = self.controllers[-1], self._last_played()
        assert log and controller.last_asked
        seat = SeatResolver(controller.plan.condition.game).resolve(bot) if bot else None
        if seat:
            self._stage.model = None
            self._notice = f"The model has stopped, and {seat.label}, a bot, plays on in its place."
        await self.start(
            SessionController(
                fork(log, controller.last_asked, controller.plan.condition, seat=seat, purpose="demo"),
                self._demo_store,
                is_reported=False,
            )
        )
        await self._caption()
