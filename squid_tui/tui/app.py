"""The app: which screen follows which."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from rich.text import Text
from textual.binding import Binding
from textual.screen import Screen

from engine.errors import SquidError, UsageError
from engine.records import SessionLog
from engine.store.store import Store
from engine.text import visible
from squid_tui.sessions.plans import Plan
from squid_tui.tui.base_app import BaseApp
from squid_tui.tui.navigation import PlanChosen, ReplayChosen, SessionChosen, Steps
from squid_tui.tui.play.controller import (
    SessionController,
    SessionEnded,
    SessionLeft,
    SessionRefused,
    SessionStopped,
)
from squid_tui.tui.play.game_screen import GameScreen
from squid_tui.tui.play.pair import shows_twin
from squid_tui.tui.widgets.dialogs import Dialog, HandOver

Opening = Plan | Callable[[], Screen[Any]] | None


def _game_screen(controller: SessionController) -> GameScreen:
    if controller.steps != "never":
        from squid_tui.tui.debugger.stepping import SteppingScreen

        return SteppingScreen(controller)
    if shows_twin(controller.plan):
        from squid_tui.tui.play.pair_screen import PairScreen

        return PairScreen(controller)
    if controller.plan.header.purpose == "practice":
        from squid_tui.tui.play.tutorial_screen import TutorialScreen

        return TutorialScreen(controller)
    return GameScreen(controller)


class SquidApp(BaseApp):
    """Screens other than the game's are imported when they open, to keep the first frame quick."""

    BINDINGS = [Binding("ctrl+c", "quit")]

    def __init__(
        self, store_path: Path, opening: Opening = None, steps: Steps = "never", templates: Path | None = None
    ) -> None:
        super().__init__(store_path)
        self.refusal: UsageError | None = None
        self.controllers: list[SessionController] = []
        self._opening, self._first_steps, self._templates = opening, steps, templates
        self._has_been_home = False

    async def on_mount(self) -> None:
        await self.open()

    async def open(self) -> None:
        if isinstance(self._opening, Plan):
            await self.start(SessionController(self._opening, self.open_store, self._first_steps, self._templates))
        elif self._opening:
            await self.push_screen(self._opening())
        else:
            await self.on_home_chosen()

    async def start(self, controller: SessionController) -> None:
        self.controllers.append(controller)
        try:
            screen = _game_screen(controller)
        except UsageError as error:
            await self.on_session_refused(SessionRefused(error))
        else:
            await self.switch_to(screen)

    def _closing_screen(self, log: SessionLog, plan: Plan | None) -> Screen[None]:
        from squid_tui.tui.play.ending_screen import EndingScreen

        if log.header.beside:
            from squid_tui.tui.replay.comparison_screen import ComparisonScreen
            from squid_tui.tui.replay.timeline import Timeline

            with Store(self.store_path, write=False) as store:
                logs = [log, store.load(log.header.beside)]
                return ComparisonScreen(Timeline(logs, [store.condition(each.header.fingerprint) for each in logs]))
        return EndingScreen(log, plan)

    def _complain(self, error: SquidError) -> None:
        self.push_screen(Dialog("That did not work", Text(visible(str(error))), [("enter", "close")], ("escape",)))

    async def action_step_back(self) -> None:
        """To the screen beneath or, from the one that a command opened, out of the app."""
        await (self.pop_screen() if len(self.screen_stack) > 2 else self.on_session_left())

    async def on_home_chosen(self) -> None:
        from squid_tui.tui.home import HomeScreen

        self._has_been_home = True
        await self.switch_to(HomeScreen(self.store_path))

    async def on_plan_chosen(self, message: PlanChosen) -> None:
        # A key pressed twice asks twice.
        if not isinstance(self.screen, GameScreen) or message.plan.header.forked_from:
            await self.start(SessionController(message.plan, self.open_store, message.steps, self._templates))

    async def on_session_chosen(self, message: SessionChosen) -> None:
        try:
            with Store(self.store_path, write=False) as store:
                log = store.load(message.session)
                plan = None if log.ending else Plan.resuming(store, message.session)
            await (self.on_plan_chosen(PlanChosen(plan)) if plan else self.push_screen(self._closing_screen(log, None)))
        except SquidError as error:
            self._complain(error)

    def on_replay_chosen(self, message: ReplayChosen) -> None:
        from squid_tui.tui.replay.screen import ReplayScreen
        from squid_tui.tui.replay.timeline import Timeline

        try:
            with Store(self.store_path, write=False) as store:
                self.push_screen(ReplayScreen(Timeline.load(store, message.sessions), self._templates))
        except SquidError as error:
            self._complain(error)

    async def on_session_ended(self, message: SessionEnded) -> None:
        await self.close_session(message.log)

    async def close_session(self, log: SessionLog) -> None:
        plan = self.controllers[-1].plan
        if (twin := plan.twin) and twin.people:
            # Two people cannot share a screen unseen, so the second plays after the first.
            await self.switch_to(Screen())
            self.push_screen(HandOver("the second player"), lambda _: self.on_plan_chosen(PlanChosen(twin)))
        else:
            await self.switch_to(self._closing_screen(log, plan))

    async def on_session_stopped(self, message: SessionStopped) -> None:
        # Whatever lay over the game is about a call that is gone.
        while len(self.screen_stack) > 2 and not isinstance(self.screen, Dialog):
            await self.pop_screen()
        self.offer_retry(message.problem)

    def offer_retry(self, problem: str) -> None:
        body = Text(f"{visible(problem)}\n\nEvery answer that was saved is safe.")
        dialog = Dialog("Play has stopped", body, [("r", "try again"), ("escape", "leave")])
        self.push_screen(dialog, self._retry_or_leave)

    def _retry_or_leave(self, key: str | None) -> None:
        if key == "r":
            next(screen for screen in self.screen_stack if isinstance(screen, GameScreen)).play()
        else:
            self.post_message(SessionLeft())

    async def on_session_left(self) -> None:
        if self._has_been_home:
            await self.on_home_chosen()
        else:
            self.leave()

    async def on_session_refused(self, message: SessionRefused) -> None:
        if self._has_been_home or self.controllers[-1].plan.header.forked_from:
            await self.on_home_chosen()
            self._complain(message.error)
        else:
            self.refusal = message.error
            self.exit()
