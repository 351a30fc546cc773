"""A replay as one web page that loads nothing. All text reaches it as JSON, and is set as text nodes."""

import json
from base64 import b64encode
from collections.abc import Hashable
from hashlib import sha256
from importlib.resources import files
from string import Template

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Size
from textual.strip import Strip

from engine.asks import AskKey
from engine.prompt_deltas import Delta, as_lines, difference
from engine.text import visible, without_urls
from squid_tui.plugins import plugin
from squid_tui.tui.replay.comparison import Comparison
from squid_tui.tui.replay.timeline import Moment, Timeline, Track
from squid_tui.tui.widgets.palette import INK, NIGHT
from squid_tui.tui.widgets.strips import as_strips

_ROOM = Size(48, 21)


class _Pool:
    """Keeps each value once, since pictures repeat."""

    def __init__(self) -> None:
        self._places: dict[Hashable, int] = {}

    def add(self, value: Hashable) -> int:
        return self._places.setdefault(value, len(self._places))

    @property
    def values(self) -> list[Hashable]:
        return list(self._places)


def _css(style: Style | None) -> tuple[str | None, str | None, bool, bool]:
    style = style or Style()
    ink, paper = (colour.get_truecolor().hex if colour else None for colour in (style.color, style.bgcolor))
    if style.reverse:
        ink, paper = paper or NIGHT, ink or INK
    return ink, paper, bool(style.bold), bool(style.italic)


class _Page:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._styles, self._lines, self._blocks = _Pool(), _Pool(), _Pool()
        # Each is the place of an earlier exchange, the roles with their numbers of lines, and the difference.
        self._exchanges: list[tuple[int | None, list[tuple[str, int]], Delta]] = []
        self._places: dict[tuple[Track, AskKey], int] = {}
        self._latest: dict[tuple[Track, str], tuple[int, list[str]]] = {}
        self._pictures: dict[tuple[object, ...], int] = {}

    def _run(self, segment: Segment) -> tuple[str, int, int]:
        return segment.text, self._styles.add(_css(segment.style)), segment.cell_length

    def _block(self, strips: list[Strip]) -> int:
        return self._blocks.add(tuple(self._lines.add(tuple(map(self._run, strip))) for strip in strips))

    def _exchange(self, track: Track, key: AskKey) -> int | None:
        call = next((each.exchange for each in reversed(track.attempts.get(key, ()))), None)
        if call and (track, key) not in self._places:
            lines, roles = as_lines([*call.messages, {"role": "reply", "content": call.reply}])
            base, earlier = self._latest.get((track, key.chair), (None, []))
            # With its line feed, so that the carriage return of a Windows line end is not drawn.
            delta = [visible(f"{new}\n")[:-1] if isinstance(new, str) else new for new in difference(earlier, lines)]
            self._places[track, key] = len(self._exchanges)
            self._latest[track, key.chair] = len(self._exchanges), lines
            self._exchanges.append((base, roles, delta))
        return self._places.get((track, key))

    def _side(self, track: Track, moment: Moment, hidden: bool) -> dict[str, object]:
        state = (track, moment.turn, moment.key is None, hidden)
        if state not in self._pictures:
            strips = track.replay_view.picture(moment.turn, is_over=moment.key is None, hidden=hidden, room=_ROOM)
            self._pictures[state] = self._block(strips)
        said = as_strips(track.words(moment, hidden=hidden).split("\n"))
        if moment.key and any(each.failure == "refused" for each in track.attempts.get(moment.key, ())):
            # A refusal is given in the provider's words, which may name its endpoint.
            said = [Strip(Segment(without_urls(each.text), each.style) for each in strip) for strip in said]
        exchange = None
        if moment.key and (hidden or moment.key.chair in track.log.header.player_chairs):
            exchange = self._exchange(track, moment.key)
        return {"picture": self._pictures[state], "words": self._block(said), "exchange": exchange}

    def _comparison(self) -> dict[str, object] | None:
        if len(self._timeline.tracks) < 2:
            return None
        table = Comparison(self._timeline.tracks)
        rows = [
            [
                f"{row.turn}{' ◆' * (row.turn == table.first_divergence)}",
                row.track.name,
                *(row.cells.get(c, "") for c in table.columns),
            ]
            for row in table.rows
        ]
        return {"verdict": table.verdict, "columns": ["turn", "player", *table.columns], "rows": rows}

    def data(self) -> dict[str, object]:
        timeline = self._timeline
        moments = [
            {
                "caption": timeline.caption(moment),
                "pause": timeline.is_worth_a_pause(moment),
                "sides": [[self._side(track, moment, hidden) for hidden in (False, True)] for track in timeline.tracks],
            }
            for moment in timeline.moments
        ]
        return {
            "title": plugin(timeline.game.name).title,
            "notice": timeline.notice,
            "tracks": [
                {
                    "name": Comparison.result(track),
                    "about": f"session {track.log.header.id} · seed {track.log.header.seed}",
                }
                for track in timeline.tracks
            ],
            "moments": moments,
            "comparison": self._comparison(),
            "styles": self._styles.values,
            "lines": self._lines.values,
            "blocks": self._blocks.values,
            "exchanges": self._exchanges,
        }


def replay_page(timeline: Timeline) -> str:
    folder = files("squid_tui.tui.replay")
    script = (folder / "page.js").read_text("utf-8")
    return Template((folder / "page.html").read_text("utf-8")).substitute(
        # With no "<" left in it, nothing in the data can close its element.
        data=json.dumps(_Page(timeline).data(), separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
