"""What a replay needs of a game: pictures and facts by turn, from a session's log alone."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from statistics import fmean
from typing import ClassVar, NamedTuple

from msgspec import Struct
from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip

from engine.asks import Answer, AnyAsk
from engine.condition import Condition
from engine.errors import SquidError
from engine.game import Event
from engine.journal import decode_events
from engine.records import Attempt, SessionLog
from engine.text import one_line, visible
from squid_tui.plugins import find_game
from squid_tui.tui.widgets.answer_text import value_in_words
from squid_tui.tui.widgets.pager import wrapped
from squid_tui.tui.widgets.palette import MUTED, VIOLET
from squid_tui.tui.widgets.strips import as_strips

Turn = int | str

_CELL_CHARS = 24


class KeyMoment(NamedTuple):
    """Something to jump to in a replay. It is marked at its turn's outcome."""

    turn: Turn
    # A sentence.
    text: str
    # Whose doing it was.
    chair: str | None = None
    # It is listed only while hidden facts are shown.
    is_hidden: bool = False


class _Retraced(Struct):
    # The player's first ask of each turn.
    asks: dict[Turn, AnyAsk] = {}
    # By turn and chair of the player, as the turn began.
    scores: dict[Turn, dict[str, float]] = {}
    # Each belongs to the turn of the asks before it.
    events: dict[Turn, list[Event]] = {}
    played_out: set[Turn] = set()
    is_as_worded: bool = False


class ReplayView:
    """A game in another package may override `title`, `drawing`, `outcome` and `facts`.

    The plain ones run the rules again, since a log has no views and gives its events no turn. A view that reads the
    log alone serves sessions of older rules versions too.
    """

    # The facts of a turn in which two players differ by a move, rather than by an opinion. None is all of them.
    moves: ClassVar[tuple[str, ...] | None] = None
    # The kinds of ask that people and models both answer. None is all of them.
    shared_asks: ClassVar[tuple[str, ...] | None] = None

    def __init__(self, log: SessionLog) -> None:
        self.log = log

    def title(self, turn: Turn) -> str:
        return f"Turn {one_line(str(turn))}"

    def drawing(self, turn: Turn, *, is_over: bool, hidden: bool) -> Text:
        """The board during the turn, or after it. Under `hidden` it may show what the player could not know."""
        retraced = self._retraced
        turns = list(retraced.asks)
        if turn not in turns:
            return Text("What the player saw in this turn cannot be drawn.", MUTED)
        if (place := turns.index(turn) + is_over) == len(turns):
            return Text("The player was asked nothing more.", MUTED)
        ask = retraced.asks[turns[place]]
        note = "" if retraced.is_as_worded else ", in the installed wording, which was not this session's"
        heading = f"What {one_line(ask.key.chair)} knew{' next' * is_over}{note}:\n"
        return Text.assemble((heading, MUTED), visible(ask.situation))

    def outcome(self, turn: Turn, *, hidden: bool) -> Text | None:
        """What came of the turn; None if it was not played out."""
        if turn not in self._retraced.played_out:
            return None
        lines = []
        for event in self._retraced.events.get(turn, ()):
            if (is_seen := any(map(event.visible_to, self.log.header.player_chairs))) or hidden:
                lines.append(Text(visible(event.describe()), "" if is_seen else VIOLET))
        return Text("\n").join(lines) or Text("Nothing happened that the player could see.", MUTED)

    def key_moments(self) -> Iterable[KeyMoment]:
        """The game's turning points. The replay adds the replies that could not be read."""
        return ()

    def facts(self, turn: Turn) -> dict[str, str] | None:
        """The player's turn as a row of a comparison; None if it was not played out."""
        return self._answers.get(turn)

    def score(self, turn: Turn) -> float | None:
        """The player's score after the turn. The plain one is the number `score` in their next view, if any."""
        turns = list(scores := self._retraced.scores)
        later = turns[turns.index(turn) + 1 :] if turn in turns else []
        return fmean(scores[later[0]].values()) if later and scores[later[0]] else None

    def background(self) -> str:
        """What it takes to make sense of a finished session, hidden facts included, in a sentence or two."""
        return ""

    def picture(self, turn: Turn, *, is_over: bool, hidden: bool, room: Size) -> list[Strip]:
        """The drawing as lines. It may be larger than `room`."""
        text = self.drawing(turn, is_over=is_over, hidden=hidden)
        text.expand_tabs()
        return as_strips(text[start:end] for start, end in wrapped(text.plain, max(10, room.width - 1)))

    def overheard(self, attempt: Attempt) -> Text:
        """What the player could know of another chair's answer."""
        return Text()

    @cached_property
    def _answers(self) -> dict[Turn, dict[str, str]]:
        given: dict[Turn, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for attempt in self.log.attempts:
            if attempt.key.chair in self.log.header.player_chairs and attempt.problem is None:
                row = given[attempt.key.turn]
                for name, value in (attempt.values or {}).items():
                    row[name].append("–" if value is None else value_in_words(value)[:_CELL_CHARS])
        return {turn: {name: ", ".join(each) for name, each in row.items()} for turn, row in given.items()}

    @cached_property
    def _retraced(self) -> _Retraced:
        log, game = self.log, find_game(self.log.header.game)
        events = decode_events(game.event_types, log.events) if log.events else []
        # Other rules may take other settings and answers, and fail on these in any way.
        with suppress(SquidError, LookupError, TypeError, ValueError):
            settings = game.settings_type(**log.header.settings)
            if retraced := _retrace(Condition(game, settings, game.wording(settings)), log, events):
                return retraced
        turns = [attempt.key.turn for attempt in log.attempts]
        return _Retraced(events=dict.fromkeys(turns[-1:], events), played_out=set(turns))


def _retrace(condition: Condition, log: SessionLog, events: list[Event]) -> _Retraced | None:
    """None if the rules no longer give the logged events."""
    found = _Retraced(is_as_worded=condition.fingerprint == log.header.fingerprint)
    logged = {each.key: each for each in log.attempts if each.problem is None or log.ending}
    script, waiting = condition.script(log.header.seed), iter(events)
    turn: Turn = log.attempts[0].key.turn if log.attempts else 1
    answers: list[Answer | None] | None = None
    with suppress(StopIteration):
        while True:
            step, answers = next(script) if answers is None else script.send(answers), None
            if isinstance(step, Event):
                if step != next(waiting):
                    return None
                found.events.setdefault(turn, []).append(step)
                continue
            answers = []
            for ask in step:
                turn = ask.key.turn
                if ask.key.chair in log.header.player_chairs:
                    found.asks.setdefault(turn, ask)
                    if isinstance(score := getattr(ask.view, "score", None), int | float):
                        found.scores.setdefault(turn, {}).setdefault(ask.key.chair, score)
            for ask in step:
                found.played_out.add(turn)
                if (given := logged.get(ask.key)) is None or (given.values is None and not ask.optional):
                    found.played_out.discard(turn)
                    return None if next(waiting, None) else found
                answers.append(None if given.values is None else Answer(given.values, given.reasoning))
    return found


def is_unmasked(log: SessionLog, chair: str, *, hidden: bool) -> bool:
    """Until the end it is a hidden fact, since the player may yet resume."""
    return hidden or log.ending is not None or chair in log.header.player_chairs
