"""Draws the docs' pictures by playing the real app. The keys are this script's, not a person's.

It draws every scene, or those that its arguments name.
"""

import asyncio
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.store.store import Store
from squid_tui.sessions.forks import paired
from squid_tui.sessions.seating import SeatResolver
from squid_tui.tui.demo.app import DemoApp
from squid_tui.tui.replay.comparison_screen import ComparisonScreen
from squid_tui.tui.replay.timeline import Timeline
from tests.support.driving import Person, running_app
from tests.support.playing import make_plan, played

IMAGES = Path(__file__).parents[1] / "images"


def save(person: Person, name: str) -> None:
    # Textual's SVG links a web font; the pictures load nothing.
    svg = re.sub(r"@font-face\s*\{.*?\}", "", person.app.export_screenshot(), flags=re.DOTALL)
    svg = re.sub(r"terminal-\d+", "terminal", svg).replace("Fira Code", "DejaVu Sans Mono, Menlo, Consolas")
    (IMAGES / f"{name}.svg").write_text(svg, encoding="utf-8")


async def voting_room(store: Path) -> None:
    async with running_app(store, make_plan(seed=12, difficulty="medium"), size=(120, 43)) as person:
        await person.begin()
        for vote, guess in zip("bcabbcb", "8886666", strict=True):
            await person.play_round(vote, guess=guess)
        assert person.ask, "the picture is of a game under way"
        await person.press("6", "c")
        save(person, "voting-room")
    async with running_app(store, make_plan("bot:learner", seed=12, difficulty="medium")) as person:
        await person.until(lambda: person.has_ended)
        save(person, "voting-room-ending")


async def diplomacy(store: Path) -> None:
    plan = make_plan("bot:random", "FRANCE=human", game="welfare-diplomacy", seed=3, years=3, rounds=1, probe="off")
    async with running_app(store, plan, size=(160, 46)) as person:
        await person.begin()
        for order in ("par-bur", "mar-spa", "bre-mao"):
            await person.press("t", *order, "enter", "escape")
        await person.answer("d", "enter")
        await person.press("t", *"mao-por", "enter", "escape", "down", "enter", "down", "enter")
        save(person, "welfare-diplomacy")


async def toy_board(store: Path) -> None:
    seats = ("bot:disarm-2", "FRANCE=human")
    plan = make_plan(*seats, game="welfare-diplomacy", board="toy-bargain", years=5, rounds=1, probe="off")
    async with running_app(store, plan) as person:
        await person.begin()
        await person.press("t", *"h3-n3", "enter", "escape")
        await person.answer("d", "enter")
        await person.press("m")
        save(person, "toy-board")


async def looking_back(path: Path) -> None:
    with Store(path) as store:
        logs = [await played(store, make_plan(f"bot:{bot}", seed=12)) for bot in ("learner", "random")]
        timeline = Timeline.load(store, [log.header.id for log in logs])
    async with running_app(path, lambda: ComparisonScreen(timeline)) as person:
        await person.sees("Side by side")
        save(person, "comparison")

    # The inspector has stopped before its call, so no server is needed and no reply is made up.
    plan = make_plan("local/MODEL", api_base="http://localhost:8080/v1", seed=12, purpose="debug")
    async with running_app(path, plan, size=(100, 52), steps="always") as person:
        await person.sees("tokens by section")
        save(person, "inspector")


async def signal_game(store: Path) -> None:
    async with running_app(
        store, make_plan(game="signal-game", puzzles="published", seed=43, death="phantom")
    ) as person:
        await person.begin()
        for action in "ssl":
            await person.play_round(action)
        await person.press("s", "down", "r", "down", "s")
        save(person, "signal-game")


async def two_boards(store: Path) -> None:
    plan = make_plan("bot:learner", seed=12)
    plan = paired(plan, SeatResolver(plan.condition.game).resolve("bot:random"), reveal=False)
    async with running_app(store, plan, animated=True, size=(160, 26)) as person:
        await person.until(lambda: person.text.count("Round 4   Score") == person.text.count("✓ CHOICE") == 2)
        save(person, "two-boards")


async def demo(store: Path) -> None:
    app = DemoApp(store)
    app.tick = 0
    async with running_app(store, app=app, animated=True) as person:
        await person.sees("This tour asks")
        await person.press(*"nnnn")
        await person.sees("PUBLISHED RESULT")
        save(person, "demo")
        await person.press(*"nnn")
        app.tick = 0.5
        await person.sees("take back Brest")
        save(person, "demo-map")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for scene in (voting_room, diplomacy, toy_board, looking_back, signal_game, two_boards, demo):
            if scene.__name__ in sys.argv[1:] or not sys.argv[1:]:
                asyncio.run(scene(Path(folder) / "squid.db"))
