"""The game's own screen, with withdrawal as its only way out."""

from textual.app import ComposeResult
from textual.widgets import Static

from squid_tui.tui.kiosk.pages import WITHDRAW
from squid_tui.tui.play.controller import SessionController
from squid_tui.tui.play.game_screen import GameScreen
from squid_tui.tui.play.relay import SeatRetried


class StudyGameScreen(GameScreen):
    way_out = WITHDRAW
    can_withdraw = True

    def __init__(self, controller: SessionController) -> None:
        super().__init__(controller)
        # The brief had a page of its own, so a reload leads straight to the ask.
        self._briefed.update(controller.plan.people)

    def compose(self) -> ComposeResult:
        yield from super().compose()
        if self.plan.header.purpose == "practice":
            yield Static("PRACTICE", id="practice")

    def on_seat_retried(self, message: SeatRetried) -> None:
        """The notice would tell who plays the other chairs, and where."""
        message.prevent_default()

    def action_leave(self) -> None:
        self.app.simulate_key(WITHDRAW[0])
