"""Plays animations one after another, and lets them be skipped or held."""

from collections import deque

from textual.timer import Timer
from textual.widget import Widget

from squid_tui.tui.play.board import Animation


class Animator:
    def __init__(self, owner: Widget) -> None:
        self._owner = owner
        self._animations: deque[Animation] = deque()
        self._timer: Timer | None = None
        self._holds: set[str] = set()

    @property
    def is_animating(self) -> bool:
        return self._timer is not None

    def add(self, animation: Animation) -> None:
        self._animations.append(animation)
        if self._timer is None:
            self._advance()

    def skip(self) -> None:
        self._advance(skipping=True)

    def hold(self, reason: str, is_held: bool) -> None:
        if is_held == (reason in self._holds):
            return
        self._holds ^= {reason}
        self._advance()

    def is_held(self, reason: str) -> bool:
        return reason in self._holds

    def _advance(self, skipping: bool = False) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None
        skipping |= self._owner.app.animation_level == "none"
        while self._animations and not self._holds:
            seconds = next(self._animations[0], None)
            if seconds is None:
                self._animations.popleft()
            elif seconds and not skipping:
                self._wait(seconds)
                return

    def _wait(self, seconds: float) -> None:
        def wake() -> None:
            # A timer that was stopped too late has already queued its call.
            if timer is self._timer:
                self._advance()

        timer = self._timer = self._owner.set_timer(seconds, wake)
