"""A replay as one web page that loads nothing. Pictures come from the game's web board, and words from the terminal's.

What people and models wrote reaches the page as JSON, and is set as text nodes.
"""

import json
from base64 import b64encode
from collections.abc import Hashable
from hashlib import sha256
from pathlib import Path

from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from engine.asks import AskKey
from engine.prompt_deltas import Delta, as_lines, difference
from engine.text import one_line, visible, without_urls
from squid_tui.plugins import plugin
from squid_tui.tui.replay.comparison import Z_EXPLAINED, Comparison
from squid_tui.tui.replay.timeline import KEY_MARK, Moment, Timeline, Track
from squid_tui.tui.widgets.answer_text import seat_in_words
from squid_tui.tui.widgets.strips import as_strips
from squid_tui.web.board import board_folders, web_board_type
from squid_tui.web.pages import Pages

# Without hidden facts, then with them.
_VERSIONS = (False, True)


class _Pool:
    """Keeps each value once, since pictures repeat."""

    def __init__(self) -> None:
        self._places: dict[Hashable, int] = {}

    def add(self, value: Hashable) -> int:
        return self._places.setdefault(value, len(self._places))

    @property
    def values(self) -> list[Hashable]:
        return list(self._places)


def _css(style: Style | None) -> tuple[str | None, bool, bool]:
    style = style or Style()
    return style.color.get_truecolor().hex if style.color else None, bool(style.bold), bool(style.italic)


def _source(track: Track) -> str:
    header = track.log.header
    others = dict.fromkeys(
        seat_in_words(seat.label, seat.kind)
        for chair, seat in header.seats.items()
        if chair not in header.player_chairs
    )
    company = f" Plays {', '.join(header.player_chairs)}, with {'; '.join(others)}." if others else ""
    return f"Session {header.id} of {header.started_at[:10]}, seed {header.seed}.{company}"


def _settings(track: Track) -> str:
    header = track.log.header
    named = header.settings | ({"framing": header.framing_file} if header.framing_file else {})
    given = (f"{key}={one_line(str(value))}" for key, value in named.items() if value not in ("", "none", "off"))
    return f"Settings: {', '.join(given)}."


class _Page:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._board = web_board_type(timeline.game.name)
        self._pages = Pages(folders=(*board_folders(self._board), Path(__file__).parent))
        self._scenes = {track: self._board.replay_scenes(track.log) for track in timeline.tracks}
        self._styles, self._lines, self._blocks, self._pictures = _Pool(), _Pool(), _Pool(), _Pool()
        # Each is the place of an earlier exchange, the roles with their numbers of lines, and the difference.
        self._exchanges: list[tuple[int | None, list[tuple[str, int]], Delta]] = []
        self._places: dict[tuple[Track, AskKey], int] = {}
        self._latest: dict[tuple[Track, str], tuple[int, list[str]]] = {}
        self._drawn: dict[tuple[object, ...], int] = {}

    def _block(self, text: Text, *, is_refusal: bool = False) -> int:
        def run(segment: Segment) -> tuple[str, int]:
            # A refusal is given in the provider's words, which may name its endpoint.
            return without_urls(segment.text) if is_refusal else segment.text, self._styles.add(_css(segment.style))

        return self._blocks.add(tuple(self._lines.add(tuple(map(run, line))) for line in as_strips(text.split("\n"))))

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

    def _picture(self, track: Track, moment: Moment, hidden: bool) -> int:
        is_over, scenes = moment.key is None, self._scenes[track]
        if (state := (track, moment.turn, is_over, hidden and not scenes)) not in self._drawn:
            drawn: str | int = ""
            if not scenes:
                drawn = self._block(track.replay_view.drawing(moment.turn, is_over=is_over, hidden=hidden))
            elif (scene := scenes.get((moment.turn, is_over))) is not None:
                drawn = self._pages.render("scene.html", scene=scene)
            self._drawn[state] = self._pictures.add(drawn)
        return self._drawn[state]

    def _side(self, track: Track, moment: Moment, hidden: bool) -> tuple[int, int, int | None]:
        """The places of the picture, the words and the exchange."""
        key, exchange = moment.key, None
        is_refusal = key is not None and any(each.failure == "refused" for each in track.attempts.get(key, ()))
        if key and (hidden or key.chair in track.log.header.player_chairs):
            exchange = self._exchange(track, key)
        words = self._block(track.words(moment, hidden=hidden), is_refusal=is_refusal)
        return self._picture(track, moment, hidden), words, exchange

    def _data(self, start: int | None) -> dict[str, object]:
        timeline = self._timeline
        moments = [
            {
                "caption": timeline.caption(moment),
                "isOutcome": moment.key is None,
                "isEmpty": [timeline.is_empty(moment, hidden=hidden) for hidden in _VERSIONS],
                "pause": timeline.is_worth_a_pause(moment),
                "sides": [[self._side(track, moment, hidden) for hidden in _VERSIONS] for track in timeline.tracks],
            }
            for moment in timeline.moments
        ]
        return {
            "start": "" if start is None else f"step={start + 1}" + "&hidden" * timeline.needs_hidden(start),
            "moments": moments,
            "keyMoments": [list(timeline.key_moments(hidden=hidden)) for hidden in _VERSIONS],
            "pictures": self._pictures.values,
            "styles": self._styles.values,
            "lines": self._lines.values,
            "blocks": self._blocks.values,
            "exchanges": self._exchanges,
        }

    def _about(self, track: Track) -> dict[str, object]:
        return {
            "name": track.name,
            "result": Comparison.result(track),
            "source": _source(track),
            "settings": _settings(track),
            # Settings can be hidden facts, and the player may yet resume.
            "is_over": track.log.ending is not None,
            "background": track.replay_view.background(),
            "scene": next(iter(self._scenes[track].values()), None),
        }

    def html(self, start: int | None) -> str:
        timeline, pages = self._timeline, self._pages
        script, title = pages.static_text("replay.js"), timeline.tracks[0].replay_view.title
        return pages.render(
            "replay_page.html",
            plugin=plugin(timeline.game.name),
            sides=list(map(self._about, timeline.tracks)),
            notice=timeline.notice,
            key_moments={
                hidden: [(at, title(timeline.moments[at].turn), text) for at, text in marked.items()]
                for hidden in _VERSIONS
                if (marked := timeline.key_moments(hidden=hidden))
            },
            mark=KEY_MARK,
            comparison=Comparison(timeline.tracks) if len(timeline.tracks) > 1 else None,
            z_explained=Z_EXPLAINED,
            styles="".join(map(pages.static_text, ("page.css", *self._board.styles, "replay.css"))),
            # With no "<" left in it, nothing in the data can close its element.
            data=json.dumps(self._data(start), separators=(",", ":")).replace("<", "\\u003c"),
            script=script,
            script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        )


def replay_page(timeline: Timeline, start: int | None = None) -> str:
    return _Page(timeline).html(start)
