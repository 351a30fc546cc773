"""The demo's page on what is measured, with figures from the sessions just shown."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.screen import Screen
from textual.widgets import Static

from engine.records import SessionLog
from squid_tui.tui.replay.comparison import Comparison
from squid_tui.tui.replay.timeline import Track
from squid_tui.tui.widgets.clickable import KeyBar
from squid_tui.tui.widgets.palette import MUTED, PINK, TEAL

_MEASURES = {
    "Choices": "Every vote, order and message, and when a player quits and why.",
    "Beliefs": "Its guess at the rule, its confidence, its fear of being robbed.",
    "Effort": "Seconds for a person, tokens for a model, on every single ask.",
    "Sameness": "A fingerprint of rules and wording. Equal means the same game.",
}


class MeasuresScreen(Screen[None]):
    def __init__(self, logs: Sequence[SessionLog]) -> None:
        super().__init__()
        self._logs = logs

    def compose(self) -> ComposeResult:
        parts = [Text.assemble((f"{name:<10}", f"bold {PINK}"), words) for name, words in _MEASURES.items()]
        parts.append(Text("From the sessions that you just saw:", "bold"))
        for log in self._logs:
            facts = f"\n{len(log.attempts)} answers · seed {log.header.seed} · fingerprint {log.header.fingerprint}"
            parts.append(Text.assemble((Comparison.result(Track(log)), TEAL), (facts, MUTED)))
        page = VerticalScroll(Static(Text("\n") + Text("\n\n").join(parts)), classes="page")
        page.border_title = "What is measured"
        yield from (page, KeyBar())
