"""The order of the demo: the questions, each game's part, and what was found."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence

from rich.text import Text

from engine.records import SessionLog
from engine.store.store import Store
from engine.text import one_line, visible
from squid_tui.plugins import GAMES, plugin, plugin_part
from squid_tui.tui.demo.chapter import Chapter, page
from squid_tui.tui.demo.story import Demo, Stage, headline, players_label
from squid_tui.tui.play.ending_screen import EndingScreen
from squid_tui.tui.replay.comparison_screen import ComparisonScreen
from squid_tui.tui.replay.screen import ReplayScreen
from squid_tui.tui.replay.timeline import Timeline
from squid_tui.tui.widgets.palette import MUTED

_REPLAY_SECONDS = 24
_BOTS = "Bots are small programs with fixed rules, not language models."
_SAME_SEAT = "These games compare the choices of people and language models."


def demo_of(game: str) -> Demo | None:
    demo_type = plugin_part(game, "demo")
    return demo_type(GAMES[game]) if demo_type else None


def _question(demo: Demo, place: str) -> Chapter:
    title = f"{place} · {plugin(demo.game.name).title}"
    return page(title, headline(demo.question), Text(visible(demo.background)))


def _findings(stage: Stage, who: str) -> Chapter:
    found = (Text("\n").join([headline(question), answer]) for question, answer in stage.findings.items())
    return page("What was asked, and what was found", *found, Text(who, MUTED))


async def tour(demos: Sequence[Demo], stage: Stage) -> AsyncIterator[Chapter]:
    questions = "\n".join(f"{place}. {demo.question}" for place, demo in enumerate(demos, 1))
    who = "Bots play every game that you will see."
    if stage.model:
        who = f"The language model {one_line(stage.model.label)} plays live where the caption says MODEL."
    published = "Others' results on models are marked PUBLISHED."
    yield page(
        "squid-tui", Text(f"{_SAME_SEAT}\nThis tour asks:"), headline(questions), Text(f"{who} {_BOTS} {published}")
    )
    has_model = stage.model is not None
    for place, demo in enumerate(demos, 1):
        yield _question(demo, f"Question {place} of {len(demos)}")
        async for chapter in demo.chapters(stage):
            yield chapter
    yield _findings(stage, "" if has_model else "Every game that you watched was played by bots.")


async def stored_tour(logs: Sequence[SessionLog], stage: Stage) -> AsyncIterator[Chapter]:
    by_game: dict[str, list[SessionLog]] = defaultdict(list)
    for log in logs:
        by_game[log.header.game].append(log)
    for game, own in by_game.items():
        if demo := demo_of(game):
            yield _question(demo, "The question")
        for chapter in _replays(stage.open_store(), own):
            yield chapter
        if demo:
            yield demo.answer_page(stage, own)
    if len(stage.findings) > 1:
        yield _findings(stage, "")


def _replays(store: Store, logs: Sequence[SessionLog]) -> Iterator[Chapter]:
    """Two sessions in a row on one seed are shown side by side."""
    waiting = list(logs)
    while waiting:
        shown = [waiting.pop(0)]
        if waiting and waiting[0].header.seed == shown[0].header.seed:
            shown.append(waiting.pop(0))
        timeline = Timeline(shown, [store.condition(log.header.fingerprint) for log in shown])
        about, label = (
            plugin(timeline.game.name),
            players_label([s for log in shown for s in log.header.seats.values()]),
        )
        players = " beside ".join(track.name for track in timeline.tracks)
        stops = sum(map(timeline.is_worth_a_pause, timeline.moments))
        pace = min(4, max(1.2, _REPLAY_SECONDS / stops))
        captions = [f"{about.title}, as it was played by {players}.", about.tagline or about.title]
        yield Chapter(ReplayScreen(timeline, None, pace), captions, (stops + 1) * pace / len(captions), label)
        if len(shown) > 1:
            yield Chapter(ComparisonScreen(timeline), (), 12)
        elif shown[0].ending:
            yield Chapter(EndingScreen(shown[0], None), (), 10)
