"""A game's part of the demo: a question, a game that shows it, and an answer in plain words."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from rich.text import Text

from engine.condition import Condition
from engine.game import AnyGame
from engine.records import SeatSpec, SessionLog
from engine.store.store import Store
from engine.text import one_line, visible
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.playing import SeatFactory, enter, play_session
from squid_tui.sessions.seating import Seating, SeatResolver, player_of
from squid_tui.tui.demo.chapter import Chapter, bars, page
from squid_tui.tui.widgets.answer_text import score_in_words
from squid_tui.tui.widgets.palette import GOLD, TEAL


@dataclass
class Stage:
    """Where the demo's games are played. Every one is really played, by the seats that it names."""

    open_store: Callable[[], Store]
    # The log of the live chapter just shown, which may have been cut short or taken over.
    last_played: Callable[[], SessionLog | None]
    # None from the moment that a bot takes over from it.
    model: SeatSpec | None
    # By question, for the last page.
    findings: dict[str, Text] = field(default_factory=dict)

    async def play_unseen(self, plan: Plan) -> SessionLog:
        store = self.open_store()
        await play_session(store, await enter(store, plan), SeatFactory())
        return store.load(plan.header.id)


def is_whole(log: SessionLog) -> bool:
    """Played to an end, and by no model whose place a bot then took."""
    seats = log.header.seats
    is_taken_over = any(each.player_kind == "model" != seats[each.key.chair].kind for each in log.attempts)
    return bool(log.ending and log.ending.score is not None and not is_taken_over)


def players_label(seats: Sequence[SeatSpec]) -> str:
    kinds = {seat.kind for seat in seats}
    if len(kinds) > 1:
        return " AND ".join(f"{'PEOPLE' if kind == 'human' else kind.upper() + 'S'}" for kind in sorted(kinds)[::-1])
    one, many = {"bot": ("A BOT", "BOTS"), "model": ("A MODEL", "MODELS"), "human": ("A PERSON", "PEOPLE")}[kinds.pop()]
    return one if len(seats) == 1 else many


def headline(words: str) -> Text:
    return Text(visible(words), f"bold {GOLD}")


class Demo:
    """A game in another package may set the attributes up to `captions`, and override `answer`."""

    question: ClassVar[str]
    # A few sentences under the question.
    background: ClassVar[str] = ""
    settings: ClassVar[Mapping[str, str]] = {}
    seed: ClassVar[int] = 1
    # They are shown one after another while the game is played.
    captions: ClassVar[Sequence[str]] = ()
    # Otherwise it only presents stored sessions.
    is_in_tour: ClassVar[bool] = True

    def __init__(self, game: AnyGame) -> None:
        self.game = game

    def answer(self, logs: Sequence[SessionLog]) -> str:
        """From the sessions that were shown, which are all finished. There is at least one."""
        scores = (f"{player_name(log)} scored {score_in_words(_score(log))}." for log in logs)
        return " ".join(scores)

    def scale(self, logs: Sequence[SessionLog]) -> Text:
        return bars("Score", [(player_name(log), _score(log), TEAL) for log in logs], max(map(_score, logs)))

    def plan(self, seat: SeatSpec | str, settings: Mapping[str, str] | None = None, **others: SeatSpec) -> Plan:
        """`seat` takes every chair but those of `others`."""
        usual = SeatResolver(self.game).resolve(seat) if isinstance(seat, str) else seat
        condition = Condition.from_typed(self.game, {**self.settings, **(settings or {})})
        chairs = dict.fromkeys(condition.chairs, usual) | others
        return Plan.new(condition, Seating(chairs, player_of(chairs, usual)), self.seed, purpose="demo")

    def live(self, plan: Plan, captions: Sequence[str]) -> Chapter:
        return Chapter(plan, captions, 8, players_label(list(plan.header.seats.values())))

    def answer_page(self, stage: Stage, logs: Sequence[SessionLog], *footnotes: str) -> Chapter:
        whole = list(filter(is_whole, logs))
        answer = self.answer(whole) if whole else "No game was played to its end by one player, so there is no answer."
        stage.findings[self.question] = Text(visible(answer))
        notes = [*footnotes]
        if whole and (left_out := len(logs) - len(whole)):
            notes.append(f"Games left out, since they were cut short or taken over: {left_out}.")
        scale = self.scale(whole) if whole else Text()
        return page(self.question, headline(answer), scale, *map(Text, notes), extra_seconds=1)

    async def chapters(self, stage: Stage) -> AsyncIterator[Chapter]:
        """All that follows the question. A model takes the first chair, among bots."""
        bot = f"bot:{self.game.showcase_bot}"
        plan = self.plan(bot)
        if stage.model:
            plan = self.plan(bot, None, **{plan.condition.chairs[0]: stage.model})
        yield self.live(plan, self.captions or [self.question])
        yield self.answer_page(stage, list(filter(None, [stage.last_played()])))


def player_name(log: SessionLog) -> str:
    """Always with its kind, so that a bot is never taken for a model."""
    header = log.header
    name = one_line(header.player).removeprefix("bot:")
    return "A person" if header.player_kind == "human" else f"The {header.player_kind} {name}"


def _score(log: SessionLog) -> float:
    assert log.ending and log.ending.score is not None
    return log.ending.score
