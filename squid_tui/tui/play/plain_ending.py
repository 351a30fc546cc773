"""The closing page of a game that brings none, and the parts that other closing pages share with it."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.widgets import Static

from engine.journal import decode_events
from engine.records import SessionLog
from engine.text import one_line, visible
from squid_tui.plugins import find_game
from squid_tui.tui.widgets.answer_text import score_in_words, seat_in_words
from squid_tui.tui.widgets.palette import MUTED, PINK, TEAL

_BAR_CELLS = 24


def panel(title: str, body: Text, name: str) -> Static:
    framed = Static(body, classes="panel", id=name)
    framed.border_title = Text(title)
    return framed


def verdict(log: SessionLog, words: str) -> Static:
    """The player's score, how the session ended, and which session it was."""
    header, ending = log.header, log.ending
    assert ending is not None
    score = "No score" if ending.score is None else f"Score {score_in_words(ending.score)}"
    if len(header.player_chairs) > 1 and ending.score is not None:
        score = f"Mean score {score_in_words(ending.score)}"
    text = Text.assemble(
        (f" {score} ", f"bold reverse {TEAL if ending.score else PINK}"),
        (f"  {one_line(ending.problem) if ending.problem else words}\n", "bold"),
        (f"{seat_in_words(header.player, header.player_kind)} · seed {header.seed} · session {header.id}", MUTED),
    )
    return Static(text, id="verdict")


def score_bars(log: SessionLog) -> Text:
    """Every chair, the best first."""
    header, scores = log.header, (log.ending.scores if log.ending else None) or {}
    top = max([0, *scores.values()]) or 1
    name_width = max((len(one_line(chair)) for chair in scores), default=0)
    lines = []
    for chair in sorted(scores, key=lambda chair: -scores[chair]):
        seat, bar = header.seats[chair], "▇" * round(max(0, scores[chair]) / top * _BAR_CELLS)
        lines.append(
            Text.assemble(
                (f"{one_line(chair):<{name_width}} {score_in_words(scores[chair]):>7} ", "bold"),
                (bar.ljust(_BAR_CELLS + 1), TEAL if chair in header.player_chairs else MUTED),
                seat_in_words(seat.label, seat.kind),
            )
        )
    return Text("\n").join(lines)


class PlainEnding(Vertical):
    def __init__(self, log: SessionLog) -> None:
        super().__init__()
        self._session = log

    def compose(self) -> ComposeResult:
        log = self._session
        yield verdict(log, "Played to the end." if log.status == "completed" else f"{log.status.capitalize()}.")
        if len(log.header.seats) > 1 and (bars := score_bars(log)):
            yield panel("Scores", bars, "scores")
        events = decode_events(find_game(log.header.game).event_types, log.events) if log.events else []
        record = Text("\n".join(visible(event.describe()) for event in events))
        page = VerticalScroll(Static(record or Text("This game logs no events.", MUTED)), classes="page")
        page.border_title = "All that happened, secrets included"
        yield page
