"""A game with rules alone, and one that brings a board from its own package."""

import sys

import pytest
from msgspec.structs import replace

from squid_tui.sessions.forks import paired
from squid_tui.sessions.seating import SeatResolver
from squid_tui.tui.play.replay_view import ReplayView
from squid_tui.tui.replay.comparison_screen import ComparisonScreen
from tests.support.driving import running_app
from tests.support.playing import make_plan, played, rows
from tests.support.plugins import COMMONS, installed

SOURCE = (COMMONS / "commons/__init__.py").read_text()

MIXED_FIELDS = """fields = (
            WholeNumber(name="catch", low=0, high=20),
            WholeNumber(name="bid", low=-5, high=1000 * season),
            Choice(name="mark", options=tuple(Option(str(n)) for n in range(11))),
            Choice(name="boat", options=(Option("SLOOP"), Option("SKIFF"), Option("RAFT")), optional=True),
            FreeText(name="note", max_chars=20),
        )
            views ="""

BET_FIELDS = """fields = (
            Choice(name="claim", options=(Option("HIGH", "A strong hand."), Option("LOW", "A weak one."))),
            WholeNumber(name="catch", low=0, high=20),
            FreeText(name="message", max_chars=80, optional=True),
        )
            views ="""

OWN_BOARD = """
from rich.text import Text
from textual.widgets import Static
from squid_tui.plugins import Board, ReplayView

class LakeReplay(ReplayView):
    def drawing(self, turn, *, is_over, hidden):
        return Text(f"waves of season {turn}")

class Lake(Board):
    CSS_PATH = "lake.tcss"

    def compose(self):
        yield Static(id="lake")
        yield self.answer_panel

    def show(self, ask):
        self.query_one("#lake", Static).update("><> " * (ask.view.stock // 20))

    @staticmethod
    def replay_view(log):
        return LakeReplay(log)

plugin = GamePlugin(rules=Commons, title="Commons", board=Lake)
"""


@pytest.fixture
def variant(tmp_path, monkeypatch):
    def install(source):
        monkeypatch.delitem(sys.modules, "variant", raising=False)
        (tmp_path / "variant.py").write_text(source)
        (tmp_path / "templates").symlink_to(COMMONS / "commons/templates")
        return installed(tmp_path, "variant", {"commons": "variant:plugin"})

    return install


def with_fields(fields):
    return SOURCE.replace("    Dice,\n", "    Dice, Choice, Option, FreeText,\n").replace("views =", fields)


def commons_plan(seasons=2):
    return make_plan("bot:sustainable", "ben=human", game="commons", seasons=seasons)


async def test_a_game_with_rules_alone_is_played_compared_and_replayed(commons, db):
    plan = commons_plan()
    plan = paired(plan, SeatResolver(plan.condition.game).resolve("bot:sustainable"), reveal=False)
    async with running_app(db, plan) as person:
        await person.begin()
        assert person.ask.situation in person.text and person.ask.question in person.text
        await person.press("2", "1", "enter")
        assert "Give your catch: a whole number from 0 to 20." in person.text
        await person.answer("backspace", "0", "enter")
        assert "ben 20" in person.text_in("#latest")
        await person.press("0", "enter")
        await person.until(lambda: isinstance(person.app.screen, ComparisonScreen))
        assert person.app.screen.comparison.first_divergence == 1
        await person.press("e")
        await person.sees("Score 20")
        assert "Season 2: " in person.text
        await person.press("escape", "p")
        await person.sees("The lake holds 100")
        await person.press("down")
        await person.sees("lake holds 80")


async def test_the_plain_replay_survives_other_rules_and_an_unfinished_turn(commons, store):
    log = await played(store, make_plan("bot:sustainable", game="commons", seasons=3))
    whole = ReplayView(log)
    assert [whole.outcome(turn, hidden=False).plain[:8] for turn in (1, 2, 3)] == [f"Season {n}" for n in (1, 2, 3)]
    cut = ReplayView(replace(log, attempts=log.attempts[:7], events=log.events[:1], ending=None))
    assert cut.outcome(1, hidden=False) and cut.outcome(2, hidden=False) is None
    other = ReplayView(replace(log, header=replace(log.header, settings={"capacity": 500, "seasons": 3})))
    assert "cannot be drawn" in other.drawing(1, is_over=False, hidden=False).plain
    assert other.outcome(3, hidden=False).plain.count("Season") == 3


def test_its_replay_is_a_page_too(commons, cli, db, tmp_path):
    cli("run", "commons", "--seat=bot:sustainable", "--seeds=1")
    assert cli("replay", rows(db, "sessions")[0]["session"], "--html", "page.html")[0] == 0
    assert "50 fish were left" in (tmp_path / "page.html").read_text("utf-8")


async def test_a_form_takes_any_mix_of_fields_and_follows_their_ranges(variant, db, store):
    with variant(with_fields(MIXED_FIELDS)):
        plan = make_plan("bot:random", "ben=human", game="commons", seasons=2, capacity=1000)
        async with running_app(db, plan) as person:
            await person.begin()
            await person.press("7", "down", "minus", "3", "down", "1", "0", "down", "s", "k", "enter")
            assert "Give your note" in person.text
            await person.answer(*"hi", "enter")
            assert " 2000" in person.text
        given = next(each.values for each in store.load(plan.header.id).attempts if each.key.chair == "ben")
    assert given == {"catch": 7, "bid": -3, "mark": "10", "boat": "SKIFF", "note": "hi"}


async def test_a_choice_a_number_and_a_message_are_typed_as_they_come(variant, db, store):
    with variant(with_fields(BET_FIELDS)):
        plan = make_plan("bot:random", "ben=human", game="commons", seasons=4, capacity=1000)
        async with running_app(db, plan) as person:
            await person.begin()
            await person.send("h", gap=5)
            assert "› catch" in person.text
            await person.answer("7", "l", "enter")
            await person.send("h15")
            await person.answer("enter")

            assert person.app.screen.query("Pager").first().size.height >= 6
            await person.send("hello\rwell")
            await person.sees("Give your claim")
            assert "►" not in person.text
            await person.press("escape")
            assert person.ask and "Give your" not in person.text
            await person.send(" so")
            await person.press("escape")
            assert person.ask and "You are writing" not in person.text
            await person.press("tab", *"hi")
            assert "Message hi Reasoning hello" in person.text_in("FieldsForm")
            await person.press("escape", "escape")
            await person.sees("Leave for now?")
        own = [each for each in store.load(plan.header.id).attempts if each.key.chair == "ben"]
    assert [(*each.values.values(), each.reasoning) for each in own] == [("LOW", 7, None, ""), ("HIGH", 15, None, "")]


async def test_a_board_from_another_package_brings_its_styles_and_its_replay(variant, db, tmp_path):
    (tmp_path / "lake.tcss").write_text("Lake #lake { height: 5; }")
    with variant(SOURCE + OWN_BOARD):
        async with running_app(db, commons_plan(1)) as person:
            await person.begin()
            assert person.text.count("><>") == 5 and person.app.screen.query_one("#lake").size.height == 5
            await person.answer("5", "enter")
            await person.press("p")
            await person.sees("waves of season 1")


async def test_the_home_screen_copes_with_many_games_and_a_broken_one(tmp_path, db, monkeypatch):
    monkeypatch.delitem(sys.modules, "many", raising=False)
    (tmp_path / "many.py").write_text("from squid_tui.plugins import *\nplugin = GamePlugin('nowhere:Game', 'Other')")
    with installed(tmp_path, "many", {f"game-{n}": "many:plugin" for n in range(30)}):
        async with running_app(db) as person:
            assert "Play Voting Room" in person.text and "r resume" in person.lines[-1]
            await person.press("9")
            assert "cannot be loaded" in next(iter(person.app._notifications)).message
            await person.press("end")
            await person.sees("Quit")
