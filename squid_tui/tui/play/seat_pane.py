"""Shows a model or a bot at work: the question, its thinking and reply as they stream, and what was read."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from engine.loop import MAX_ATTEMPTS
from engine.records import Attempt, SeatSpec
from engine.seats import Call, Channel
from engine.text import one_line, visible
from squid_tui.tui.widgets.answer_text import cut_prompt_line, effort_in_words, problem_line, values_in_words
from squid_tui.tui.widgets.palette import GOLD, MUTED, TEAL

# Only the end of a long reply is drawn; the log has all of it.
_SHOWN_CHARS = 4000
_REDRAW_SECONDS = 1 / 12


class SeatPane(VerticalScroll, can_focus=False):
    def __init__(self) -> None:
        super().__init__()
        self._body = Static()
        self._opening = Text()
        self._streams: dict[Channel, str] = {"thinking": "", "reply": ""}
        self._outcome = Text()
        self._is_redraw_due = False

    def compose(self) -> ComposeResult:
        yield self._body

    def say(self, notice: str) -> None:
        self._streams = {"thinking": "", "reply": ""}
        self._outcome = Text(visible(notice), GOLD)
        self._redraw()

    def begin(self, call: Call, seat: SeatSpec, *, names_chair: bool) -> None:
        again = f" · try {len(call.earlier) + 1} of {MAX_ATTEMPTS}" if call.earlier else ""
        chair = f"{one_line(call.ask.key.chair)} · " * names_chair
        self.border_title = Text(f"{chair}{one_line(seat.label)} · a {seat.kind}{again}")
        self._opening = Text(visible(call.ask.question), "bold")
        self.say("…")

    def stream(self, channel: Channel, text: str) -> None:
        self._streams[channel] = (self._streams[channel] + text)[-_SHOWN_CHARS - 1 :]
        self._outcome = Text()
        if not self._is_redraw_due:
            self._is_redraw_due = True
            self.set_timer(_REDRAW_SECONDS, self._redraw)

    def conclude(self, attempt: Attempt) -> None:
        call = attempt.exchange
        is_inline = call is not None and call.thinking in call.reply
        self._streams = {
            "thinking": call.thinking if call and not is_inline else "",
            "reply": call.reply
            if call and (attempt.problem or not call.reply.lstrip().startswith(("{", "```json")))
            else attempt.reasoning,
        }
        if attempt.problem:
            self._outcome = problem_line(attempt)
        else:
            self._outcome = Text(f"✓ {values_in_words(attempt.values)[:_SHOWN_CHARS]}", f"bold {TEAL}")
        self._outcome.append(f"   {effort_in_words(attempt.effort)}", f"not bold {MUTED}")
        if warning := cut_prompt_line(attempt):
            self._outcome.append("\n").append(warning)
        self._redraw()

    def show_card(self, title: str, words: Text) -> None:
        self.border_title, self._opening = Text(title), words
        self.say("")
        self.scroll_home(animate=False)

    def _redraw(self) -> None:
        self._is_redraw_due = False
        thinking, reply = (
            ("…" if len(text) > _SHOWN_CHARS else "") + visible(text[-_SHOWN_CHARS:]).strip()
            for text in self._streams.values()
        )
        parts = [
            self._opening,
            Text(thinking and f"Thinking: {thinking}", f"italic {MUTED}"),
            Text(reply),
            self._outcome,
        ]
        self._body.update(Text("\n").join(part for part in parts if part))
        self.scroll_end(animate=False)
