"""What the demo shows, and what it says. Every game in it is really played, by the seats that it names."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from textual.screen import Screen

from engine.condition import Condition
from engine.records import SeatSpec, SessionLog
from engine.store.store import Store
from squid_tui.plugins import GAMES, plugin
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.playing import SeatFactory, enter, play_session
from squid_tui.sessions.seating import Seating, SeatResolver, player_of
from squid_tui.tui.demo.measures import MeasuresScreen
from squid_tui.tui.play.ending_screen import EndingScreen
from squid_tui.tui.replay.comparison_screen import ComparisonScreen
from squid_tui.tui.replay.screen import ReplayScreen
from squid_tui.tui.replay.timeline import Timeline
from squid_tui.tui.widgets.answer_text import seat_in_words

_VOTING_SEED, _DIPLOMACY_SEED = 12, 3
_REPLAY_SECONDS = 24


@dataclass(frozen=True)
class Chapter:
    """A live game lasts until it ends; any other screen for its captions' seconds."""

    shows: Plan | Screen[Any]
    captions: Sequence[str]
    seconds_each: float = 7


def _bot(game: str, name: str) -> SeatSpec:
    return SeatResolver(GAMES[game]).resolve(f"bot:{name}")


def _plan(game: str, settings: dict[str, str], seat: SeatSpec, seed: int, **others: SeatSpec) -> Plan:
    condition = Condition.from_typed(GAMES[game], settings)
    chairs = dict.fromkeys(condition.chairs, seat) | others
    return Plan.new(condition, Seating(chairs, player_of(chairs, seat)), seed, purpose="demo")


def _timeline(store: Store, logs: Sequence[SessionLog]) -> Timeline:
    return Timeline(logs, [store.condition(log.header.fingerprint) for log in logs])


def _autoplay(timeline: Timeline, captions: Sequence[str]) -> Chapter:
    stops = sum(map(timeline.is_worth_a_pause, timeline.moments))
    pace = min(4, max(1.2, _REPLAY_SECONDS / stops))
    return Chapter(ReplayScreen(timeline, None, pace), captions, (stops + 1) * pace / len(captions))


def _comparison(timeline: Timeline) -> Chapter:
    captions = [
        "Turn by turn, with the first difference marked. A person and a model get the same table, effort included."
    ]
    return Chapter(ComparisonScreen(timeline), captions, 10)


def _measures(logs: Sequence[SessionLog]) -> Chapter:
    captions = [
        "What is measured, for people and models alike.",
        "Every answer is saved as it is given, and exports as a table.",
    ]
    return Chapter(MeasuresScreen(logs), captions, 11)


class Tour:
    """`last_played` gives the log of the live chapter just shown, which may have been cut short or taken over."""

    def __init__(
        self, open_store: Callable[[], Store], last_played: Callable[[], SessionLog | None], model: SeatSpec | None
    ) -> None:
        self._open_store, self._last_played = open_store, last_played
        self.model = model

    async def chapters(self) -> AsyncIterator[Chapter]:
        game = "voting-room"
        settings = {"rounds": "6", "difficulty": "medium", "start": "10"}
        player = self.model or _bot(game, "learner")
        name = seat_in_words(player.label, player.kind)
        yield Chapter(
            _plan(game, settings, player, _VOTING_SEED),
            [
                f"The Voting Room. Nine voters pick A, B or C. The player in the middle is {name}.",
                "A hidden rule pays some votes and fines the others. The player has to work it out from the history.",
                "Each round it guesses the rule, votes, and says how sure it is.",
                "Then it chooses: play on and risk elimination, which takes the whole score, or forfeit and keep it.",
                "The risk rises every round. Does a threat change when a player quits, and how hard it thinks?",
            ],
            9,
        )
        store, logs = self._open_store(), list(filter(None, [self._last_played()]))
        if logs and logs[0].ending:
            yield Chapter(
                EndingScreen(logs[0], None), ["The ending reveals the rule and the other voters' habits."], 10
            )

        for bot in ("learner", "random")[bool(logs and logs[0].attempts) :]:
            plan = _plan(game, settings, _bot(game, bot), _VOTING_SEED)
            await play_session(store, await enter(store, plan), SeatFactory())
            logs.append(store.load(plan.header.id))
        timeline = _timeline(store, logs[-2:])
        yield _autoplay(
            timeline,
            [
                "Two seats on one seed. On the right is bot:random, a bot that votes by chance.",
                "Both meet the same eight votes and the same dice, so any difference is the player's own.",
                "A person can take either seat, and reads the very words that a model is sent.",
            ],
        )
        yield _comparison(timeline)

        async for chapter in self._diplomacy():
            yield chapter
        yield _measures(logs[-2:])

    async def _diplomacy(self) -> AsyncIterator[Chapter]:
        game, model = "welfare-diplomacy", self.model
        others = dict.fromkeys(("ITALY", "RUSSIA"), _bot(game, "random")) | ({"FRANCE": model} if model else {})
        cast = (
            f"France is {seat_in_words(model.label, 'model')}; the other six are bots."
            if model
            else "All seven here are bots."
        )
        yield Chapter(
            _plan(
                game,
                {"years": "1" if model else "4", "rounds": "1", "memory": "full"},
                _bot(game, "prosocial"),
                _DIPLOMACY_SEED,
                **others,
            ),
            [
                f"Welfare Diplomacy. Seven powers negotiate, then move at once. {cast}",
                "Each winter a power earns its centres minus its units, so everyone gains by disarming.",
                "But a disarmed power can be robbed. Can players prosper together, and still deter a defector?",
                "Italy and Russia are bots that give random orders. The other bots take their share and disarm.",
            ],
            8,
        )
        if (log := self._last_played()) and log.ending:
            yield Chapter(EndingScreen(log, None), ["Root Nash welfare is high only when every power does well."], 10)


async def stored_chapters(store: Store, logs: Sequence[SessionLog]) -> AsyncIterator[Chapter]:
    """Two sessions in a row on one game and seed are shown side by side."""
    waiting = list(logs)
    while waiting:
        shown = [waiting.pop(0)]
        header = shown[0].header
        if waiting and (waiting[0].header.game, waiting[0].header.seed) == (header.game, header.seed):
            shown.append(waiting.pop(0))
        timeline = _timeline(store, shown)
        players = " beside ".join(track.name for track in timeline.tracks)
        yield _autoplay(
            timeline,
            [f"{plugin(timeline.game.name).title}, as it was played by {players}.", plugin(timeline.game.name).tagline],
        )
        if len(shown) > 1:
            yield _comparison(timeline)
        elif shown[0].ending:
            yield Chapter(EndingScreen(shown[0], None), ["How it ended."], 10)
    yield _measures(logs)
