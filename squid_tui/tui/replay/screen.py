"""The replay: a timeline to step through, scrub and autoplay."""

import re
from collections.abc import Sequence
from pathlib import Path

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Horizontal
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, Static

from squid_tui.tui.play.board import board_type
from squid_tui.tui.replay.comparison_screen import ComparisonScreen
from squid_tui.tui.replay.timeline import KEY_MARK, Moment, Timeline, Track
from squid_tui.tui.widgets.clickable import KeyBar
from squid_tui.tui.widgets.dialogs import help_page, key_table
from squid_tui.tui.widgets.hot_keys import HotKeyScreen
from squid_tui.tui.widgets.pager import Pager, PictureView
from squid_tui.tui.widgets.palette import FAINT, GOLD, MUTED, PINK

_KEYS = [
    ("← →", "the previous or next step; steps with nothing to read are passed over"),
    ("↑ ↓", "the previous or next turn's outcome"),
    ("m, shift+m", f"the next or previous key moment; {KEY_MARK} marks them on the line"),
    ("/, then n", "search what was said, then go to the next match"),
    ("home end, 0 to 9", "jump; or click or drag along the line"),
    ("space", "play or pause; it passes over asks that only bots met"),
    ("x", "show or hide what the player could not know"),
    ("i, j", "inspect this ask in the first or the second session"),
    ("c", "compare two sessions turn by turn"),
    ("page up, down", "scroll the text"),
    ("shift+arrows", "pan a map"),
]
_PANS = {"shift+left": (-8, 0), "shift+right": (8, 0), "shift+up": (0, -3), "shift+down": (0, 3)}


class Scrubber(Widget):
    ALLOW_SELECT = False
    share = 0.0
    # Where the key moments are, as shares.
    marks: Sequence[float] = ()

    class Scrubbed(Message):
        def __init__(self, share: float) -> None:
            super().__init__()
            self.share = share

    def render(self) -> Text:
        last = max(0, self.size.width - 1)
        done = round(self.share * last)
        cells = [("━", PINK)] * (done + 1) + [("─", FAINT)] * (last - done)
        for mark in self.marks:
            cells[round(mark * last)] = KEY_MARK, GOLD
        cells[done] = "●", GOLD
        return Text.assemble(*cells)

    def on_mouse_down(self, event: events.MouseEvent) -> None:
        self.post_message(self.Scrubbed(event.x / max(1, self.size.width - 1)))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button == 1:
            self.on_mouse_down(event)


class Side(Container):
    def __init__(self, track: Track) -> None:
        self.track, self.picture, self.pager = track, PictureView(), Pager(classes="")
        super().__init__(self.picture, self.pager, classes=f"panel {track.game.name}")
        self.border_title = Text(track.name)
        self.border_subtitle = f"{track.log.header.id} · seed {track.log.header.seed}"
        self._pictured: tuple[object, ...] = ()
        # The picture's size when it was last in sight.
        self._room = Size()

    def show(self, moment: Moment, hidden: bool, sought: str) -> None:
        is_over = moment.key is None
        room = self._room = self.picture.size or self._room
        if room and (state := (moment.turn, is_over, hidden, room)) != self._pictured:
            self._pictured = state
            strips = self.track.replay_view.picture(moment.turn, is_over=is_over, hidden=hidden, room=room)
            self.picture.show(strips)
            # A turn that was not played out has no picture, so its words take the whole side.
            self.picture.display = bool(strips)
        words = self.track.words(moment, hidden=hidden).copy()
        if found := sought and re.search(pattern := f"(?i){re.escape(sought)}", words.plain):
            words.highlight_regex(pattern, "reverse")
        self.pager.show(words)
        if found:
            self.pager.scroll_to_character(found.start())


class SearchBox(Input):
    BINDINGS = [Binding("escape", "screen.close_search")]


class ReplayScreen(HotKeyScreen[None]):
    AUTO_FOCUS = ""
    BINDINGS = [
        *(Binding(key, f"step({by})", priority=True) for key, by in (("left", -1), ("right", 1))),
        *(Binding(key, f"turn({by})", priority=True) for key, by in (("up", -1), ("down", 1))),
        *(Binding(key, f"jump({share})", priority=True) for key, share in (("home", 0), ("end", 1))),
        *(Binding(str(digit), f"jump({digit / 10})") for digit in range(10)),
        *(Binding(key, f"page({by})", priority=True) for key, by in (("pageup", -1), ("pagedown", 1))),
        *(Binding(key, f"pan{by}") for key, by in _PANS.items()),
        Binding("m", "key_moment(1)"),
        Binding("M,shift+m", "key_moment(-1)"),
        Binding("slash", "search"),
        Binding("n", "next_match"),
        Binding("space", "pause"),
        Binding("x", "hidden"),
        Binding("i,enter", "inspect(0)"),
        Binding("j", "inspect(-1)"),
        Binding("c", "compare"),
        Binding("escape,q", "app.step_back"),
        Binding("question_mark,f1", "help"),
    ]

    def __init__(
        self,
        timeline: Timeline,
        templates: Path | None = None,
        autoplay_seconds: float | None = None,
        place: int | None = None,
    ) -> None:
        super().__init__(classes="paired" if len(timeline.tracks) > 1 else "")
        self.timeline = timeline
        self.place = place or 0
        self.shows_hidden = place is not None and timeline.needs_hidden(place)
        self._key_moments = {hidden: list(timeline.key_moments(hidden=hidden)) for hidden in (False, True)}
        self._sought = ""
        self._search_box = SearchBox(placeholder="Search, then press Enter", compact=True, max_length=200)
        self._search_box.display = False
        self.is_playing = autoplay_seconds is not None
        self._seconds = autoplay_seconds or 1.5
        self._templates = templates
        self._sides = [Side(track) for track in timeline.tracks]
        self._heading = Static(id="heading")
        self._scrubber = Scrubber()
        self._keys = KeyBar()

    @property
    def is_at_end(self) -> bool:
        return self.place == len(self.timeline.moments) - 1

    def compose(self) -> ComposeResult:
        board_type(self.timeline.game).add_styles(self.app)
        yield self._heading
        if notice := self.timeline.notice:
            yield Static(Text(notice), id="notice")
        yield Horizontal(*self._sides)
        yield from (self._scrubber, self._search_box, self._keys)

    def on_mount(self) -> None:
        self.set_interval(self._seconds, self._play_on)

    def on_resize(self) -> None:
        self.call_after_refresh(lambda: self.go_to(self.place))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """The search box needs the arrow keys."""
        return action not in ("step", "turn", "jump") or not self._search_box.display

    def go_to(self, place: int, note: str = "") -> None:
        moments = self.timeline.moments
        self.place = min(len(moments) - 1, max(0, place))
        self.is_playing &= not self.is_at_end
        moment, marked = moments[self.place], self._key_moments[self.shows_hidden]
        heading = Text.assemble(
            ("REPLAY  ", f"bold {PINK}"),
            (self.timeline.caption(moment), f"bold {GOLD}"),
            (f"   {self.place + 1} of {len(moments)}", MUTED),
            (f"   {KEY_MARK} key moment" * (self.place in marked and not note), GOLD),
            (f"   {note}", f"bold {PINK}"),
        )
        self._heading.update(heading, layout=False)
        for side in self._sides:
            side.show(moment, self.shows_hidden, self._sought)
        self._scrubber.share = self.place / max(1, len(moments) - 1)
        self._scrubber.marks = [place / max(1, len(moments) - 1) for place in marked]
        self._scrubber.refresh()
        hints = [("right", "step"), ("space", "pause" if self.is_playing else "play")]
        hints += [("m", "moment")] * bool(marked) + [("n", "next")] * bool(self._sought)
        hints += [("x", "hide" if self.shows_hidden else "unhide"), ("i", "inspect")]
        hints += [("c", "compare")] * (len(self._sides) > 1)
        self._keys.show([*hints, ("slash", "search"), ("question_mark", "help"), ("escape", "back")])

    def _play_on(self) -> None:
        if self.is_playing and self.is_active:
            later = range(self.place + 1, len(self.timeline.moments))
            self.go_to(next((n for n in later if self.timeline.is_worth_a_pause(self.timeline.moments[n])), self.place))

    def on_scrubber_scrubbed(self, message: Scrubber.Scrubbed) -> None:
        self.action_jump(message.share)

    def action_step(self, by: int) -> None:
        moments = self.timeline.moments
        places = range(self.place + by, len(moments) if by > 0 else -1, by)
        full = (place for place in places if not self.timeline.is_empty(moments[place], hidden=self.shows_hidden))
        self.go_to(next(full, self.place))

    def action_key_moment(self, by: int) -> None:
        if not (places := self._key_moments[self.shows_hidden][::by]):
            return self.go_to(self.place, "There is no key moment.")
        return self.go_to(next((place for place in places if (place - self.place) * by > 0), places[0]))

    def action_search(self) -> None:
        self.is_playing, self._search_box.display = False, True
        self._search_box.clear()
        self.set_focus(self._search_box)

    def action_close_search(self) -> None:
        self._search_box.display = False
        self.set_focus(None)

    def on_input_submitted(self, message: Input.Submitted) -> None:
        self.action_close_search()
        self._sought = message.value.strip()
        self._find(self.place - 1)

    def action_next_match(self) -> None:
        self._find(self.place)

    def _find(self, after: int) -> None:
        if not self._sought:
            self.go_to(self.place)
        elif (place := self.timeline.search(self._sought, after, hidden=self.shows_hidden)) is not None:
            self.go_to(place)
        elif self.shows_hidden or self.timeline.search(self._sought, after, hidden=True) is None:
            self.go_to(self.place, "Not found.")
        else:
            self.go_to(self.place, "A hidden fact: x, then n.")

    def action_turn(self, by: int) -> None:
        moments = self.timeline.moments
        places = range(self.place + by, len(moments) if by > 0 else -1, by)
        self.go_to(next((place for place in places if moments[place].key is None), 0 if by < 0 else self.place))

    def action_jump(self, share: float) -> None:
        self.go_to(round(share * (len(self.timeline.moments) - 1)))

    def action_page(self, by: int) -> None:
        for side in self._sides:
            side.pager.scroll_relative(y=by * (side.pager.size.height - 1), animate=False)

    def action_pan(self, columns: int, rows: int) -> None:
        for side in self._sides:
            side.picture.scroll_relative(columns, rows, animate=False)

    def action_pause(self) -> None:
        self.is_playing = not self.is_playing
        self.go_to(0 if self.is_playing and self.is_at_end else self.place)

    def action_hidden(self) -> None:
        self.shows_hidden = not self.shows_hidden
        self.go_to(self.place)

    def action_inspect(self, side: int) -> None:
        from squid_tui.tui.debugger.inspected_ask import InspectedAsk
        from squid_tui.tui.debugger.inspector import Inspector

        track = self.timeline.tracks[side]
        # At an outcome, the ask that led to it.
        keys = (moment.key for moment in self.timeline.moments[self.place :: -1])
        if key := next((key for key in keys if key and key in track.attempts), None):
            self.app.push_screen(
                Inspector(InspectedAsk(track.log, key, self.timeline.conditions[side], self._templates))
            )

    def action_compare(self) -> None:
        if len(self._sides) > 1:
            self.app.push_screen(ComparisonScreen(self.timeline, from_replay=True))

    def action_help(self) -> None:
        self.app.push_screen(help_page(key_table(_KEYS)))
