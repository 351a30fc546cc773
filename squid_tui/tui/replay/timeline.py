"""The moments of a replay: each ask, then its turn's outcome, aligned across the sessions."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from rich.text import Text

from engine.asks import AskKey
from engine.errors import UsageError, listing, quoted, suggestion
from engine.fields import Values
from engine.records import Attempt, ConditionRecord, SessionLog
from engine.store.store import Store
from engine.text import one_line, visible
from squid_tui.plugins import find_game
from squid_tui.tui.play.board import board_type
from squid_tui.tui.play.replay_view import KeyMoment, Turn, is_unmasked
from squid_tui.tui.widgets.answer_text import (
    cut_prompt_line,
    effort_in_words,
    problem_line,
    seat_in_words,
    values_in_words,
)
from squid_tui.tui.widgets.palette import GOLD, MUTED, TEAL

KEY_MARK = "▲"
_FAILURES: dict[str | None, str] = {"cut_off": "was cut off", "refused": "was a refusal"}


class Moment(NamedTuple):
    turn: Turn
    # None for the turn's outcome.
    key: AskKey | None


class Track:
    """One session of a timeline."""

    def __init__(self, log: SessionLog) -> None:
        self.log = log
        self.game = find_game(log.header.game)
        self.replay_view = board_type(self.game).replay_view(log)
        self.attempts: dict[AskKey, list[Attempt]] = defaultdict(list)
        for attempt in log.attempts:
            self.attempts[attempt.key].append(attempt)
        self.attempts = dict(self.attempts)

    @cached_property
    def turns(self) -> set[Turn]:
        return {key.turn for key in self.attempts}

    @property
    def name(self) -> str:
        return seat_in_words(self.log.header.player, self.log.header.player_kind)

    @cached_property
    def _key_moments(self) -> dict[Moment, list[KeyMoment]]:
        found = defaultdict(list)
        for each in self.replay_view.key_moments():
            found[Moment(each.turn, None)].append(each)
        for key, attempts in self.attempts.items():
            if (first := attempts[0]).problem and first.exchange:
                whose = f"A reply of {key.chair}" if len(self.log.header.seats) > 1 else "A reply"
                text = f"{whose} {_FAILURES.get(first.outcome, 'could not be read')}."
                found[Moment(key.turn, key)].append(KeyMoment(key.turn, text, key.chair, not self._is_own(key)))
        return dict(found)

    def key_moments(self, moment: Moment, *, hidden: bool) -> list[KeyMoment]:
        return [each for each in self._key_moments.get(moment, ()) if hidden or not each.is_hidden]

    def _is_own(self, key: AskKey) -> bool:
        return key.chair in self.log.header.player_chairs

    def has_news(self, key: AskKey, *, hidden: bool) -> bool:
        """Whether there is anything to read at this ask."""
        if not (attempts := self.attempts.get(key)):
            return False
        last = attempts[-1]
        if not (hidden or self._is_own(key)):
            return bool(self.replay_view.overheard(last))
        if last.reasoning or not (last.player_kind == "bot" or last.kept):
            return True
        # A bot mostly repeats itself from one round of a turn to the next.
        before = self.attempts.get(key._replace(round=key.round - 1)) if key.round else None
        said = (before[-1].values if before else None) or {}
        return any(value not in (None, [], {}, said.get(name)) for name, value in (last.values or {}).items())

    def words(self, moment: Moment, *, hidden: bool) -> Text:
        if moment.turn not in self.turns:
            return Text(f"This session ({self.log.status}) has no such turn.", MUTED)
        if moment.key is None:
            outcome = self.replay_view.outcome(moment.turn, hidden=hidden)
            outcome = outcome or Text(f"The session stops here: {self.log.status}.", MUTED)
            marked = (one_line(each.text) for each in self.key_moments(moment, hidden=hidden))
            untold = (Text(f"{KEY_MARK} {text}", f"bold {GOLD}") for text in marked if text not in outcome.plain)
            return Text("\n").join([*untold, outcome])
        if not (attempts := self.attempts.get(moment.key)):
            return Text("This session has no such ask.", MUTED)
        last = attempts[-1]
        inherited = " · inherited" if last.inherited else ""
        seat = self.log.header.seats[moment.key.chair]
        is_named = is_unmasked(self.log, moment.key.chair, hidden=hidden)
        who = seat_in_words(last.player, last.player_kind) if is_named else seat_in_words(seat.label, seat.kind)
        parts = [Text(who + inherited, f"bold {GOLD}")]
        if hidden or self._is_own(moment.key):
            parts += _answer(attempts)
        else:
            parts += [self.replay_view.overheard(last), Text("The rest of this answer is a hidden fact.", MUTED)]
        return Text("\n").join(part for part in parts if part)


def _values(values: Values | None) -> str:
    """A line for each field, and for each recipient of a letter."""
    letters = {name: value for name, value in (values or {}).items() if isinstance(value, dict)}
    lines = [f"To {one_line(to)}: {one_line(str(text))}" for each in letters.values() for to, text in each.items()]
    return "\n".join([values_in_words({n: v for n, v in (values or {}).items() if n not in letters}, "\n"), *lines])


def _answer(attempts: Sequence[Attempt]) -> list[Text]:
    last = attempts[-1]
    thinking = last.exchange.thinking if last.exchange else ""
    return [
        problem_line(last) if last.problem else Text(_values(last.values), f"bold {TEAL}"),
        cut_prompt_line(last),
        Text(effort_in_words(attempts[0].effort) + f" · asked {len(attempts)} times" * (len(attempts) > 1), MUTED),
        Text(visible(last.reasoning or (last.exchange.reply if last.exchange and last.problem else ""))),
        Text(thinking and f"Thinking: {visible(thinking)}", f"italic {MUTED}"),
        *(
            Text.assemble(f"Try {each.number}: ", problem_line(each), (f"\n{visible(each.exchange.reply)}", MUTED))
            for each in attempts[:-1]
            if each.exchange
        ),
    ]


def _is_unseen(attempt: Attempt) -> bool:
    """An ask that a bot, or the engine on a person's behalf, passed over."""
    return attempt.values is None and attempt.exchange is None and attempt.effort.seconds is None


class Timeline:
    def __init__(self, logs: Sequence[SessionLog], conditions: Sequence[ConditionRecord]) -> None:
        if len({log.header.game for log in logs}) > 1:
            games = listing((f"{log.header.id} is {log.header.game}" for log in logs), "and")
            raise UsageError(f"Sessions of different games cannot be aligned: {games}. Replay them one at a time.")
        self.tracks = [Track(log) for log in logs]
        self.conditions = conditions
        self.game = self.tracks[0].game
        keys: dict[Turn, dict[AskKey, None]] = defaultdict(dict)
        for attempt in (attempt for log in logs for attempt in log.attempts):
            keys[attempt.key.turn] |= {} if _is_unseen(attempt) else {attempt.key: None}
        self.turns = sorted(keys, key=self.game.turn_rank)
        self.moments = [Moment(turn, key) for turn in self.turns for key in (*keys[turn], None)]

    @classmethod
    def load(cls, store: Store, sessions: Sequence[str]) -> "Timeline":
        logs = [store.load(store.find(session)) for session in sessions]
        timeline = cls(logs, [store.condition(log.header.fingerprint) for log in logs])
        if not timeline.moments:
            raise UsageError(f"Session {logs[0].header.id} has no answers yet, so there is nothing to replay.")
        return timeline

    def caption(self, moment: Moment) -> str:
        parts = [self.tracks[0].replay_view.title(moment.turn)]
        if key := moment.key:
            parts += [key.chair] * (len(self.tracks[0].log.header.seats) > 1)
            parts += [f"{key.kind}, round {key.round}" if key.round else key.kind]
        return " · ".join(parts if moment.key else [*parts, "outcome"])

    def find(self, address: str) -> int:
        """The place of the ask with that `AskKey.address`, or the player's first step in the turn of that name."""
        places: dict[str, int] = {}
        for place, (turn, key) in enumerate(self.moments):
            if not self.needs_hidden(place):
                places.setdefault(str(turn), place)
            places |= {key.address: place} if key else {}
        for name, place in places.items():
            if name.casefold() == address.strip().casefold():
                return place
        example = next((key.address for _, key in self.moments if key), self.turns[0])
        raise UsageError(
            f"This replay has no ask {quoted(address)}{suggestion(address, places)}. "
            f"Name an ask such as {example}, or a turn such as {self.turns[-1]}."
        )

    def needs_hidden(self, place: int) -> bool:
        """Whether it is the ask of a chair that is not the player's."""
        key = self.moments[place].key
        return key is not None and not any(key.chair in track.log.header.player_chairs for track in self.tracks)

    def is_empty(self, moment: Moment, *, hidden: bool) -> bool:
        """Stepping passes over these."""
        return moment.key is not None and not any(track.has_news(moment.key, hidden=hidden) for track in self.tracks)

    def key_moments(self, *, hidden: bool) -> dict[int, str]:
        """By place, in a sentence or a few."""
        found = {}
        for place, moment in enumerate(self.moments):
            texts = (
                f"{track.name}: " * (len(self.tracks) > 1) + " ".join(one_line(each.text) for each in marked)
                for track in self.tracks
                if (marked := track.key_moments(moment, hidden=hidden))
            )
            if text := " ".join(texts):
                found[place] = text
        return found

    def search(self, text: str, after: int, *, hidden: bool) -> int | None:
        """The next place whose words hold the text, in any letter case. It goes on from the start."""
        wanted, count = text.casefold(), len(self.moments)
        for place in ((after + 1 + step) % count for step in range(count)):
            if any(wanted in track.words(self.moments[place], hidden=hidden).plain.casefold() for track in self.tracks):
                return place
        return None

    def is_worth_a_pause(self, moment: Moment) -> bool:
        """Autoplay passes over the asks that only bots answered."""
        answers = (track.attempts.get(moment.key, ()) for track in self.tracks) if moment.key else None
        return answers is None or any(each.player_kind != "bot" for attempts in answers for each in attempts)

    @property
    def notice(self) -> str:
        """What keeps two sessions from being the same game on the same dice."""
        if len(self.tracks) < 2:
            return ""
        (one, other), (first, second) = (track.log.header for track in self.tracks), self.conditions
        pairs: dict[str, tuple[object, object]] = {
            "seed": (one.seed, other.seed),
            "rules version": (first.rules_version, second.rules_version),
        }
        pairs |= {key: (first.settings.get(key), second.settings.get(key)) for key in first.settings | second.settings}
        differences = [
            f"{name} ({one_line(str(a))[:30]}, {one_line(str(b))[:30]})" for name, (a, b) in pairs.items() if a != b
        ]
        names = sorted(first.templates | second.templates)
        differences += [
            f"the wording of {name}" for name in names if first.templates.get(name) != second.templates.get(name)
        ]
        return f"These sessions differ in {listing(differences, 'and')}." if differences else ""
