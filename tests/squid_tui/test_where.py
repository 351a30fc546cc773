"""`run --name` and `--where`, and the tables of a game that is no longer installed."""

import json
import shutil
import subprocess
import sys

import pytest

import squid_tui
from engine.store.store import Store
from tests.stores.released import unpack
from tests.support.playing import csv_rows, rows
from tests.support.plugins import commons_installed

SENTENCE = "1p a point, paid today."


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    db = tmp_path_factory.mktemp("where") / "squid.db"
    settings = {"rounds": 2, "framing": ["pull_only", "pull_push"]}
    squid_tui.run("voting-room", "bot:random", settings=settings, seeds="1-3", name="first", db=db)
    squid_tui.run("voting-room", "bot:random", settings=settings, seeds="3-4", name="it's; --", db=db)
    other = {"rounds": 2, "framing": "neutral", "incentive": SENTENCE}
    squid_tui.run("voting-room", "bot:learner", settings=other, seeds=1, db=db)
    return db


@pytest.fixture
def stored(played, db):
    shutil.copy(played, db)


@pytest.mark.parametrize(
    ("filters", "count"),
    [
        (["run=first"], 6),
        (["run=it's; --"], 4),
        (["run!=first"], 3),
        (["run="], 1),
        (["run=first", "run=it's; --"], 2),
        (["run=first", "player!=bot:learner"], 6),
        (["seed=1,4"], 5),
        (["seed=2-3", "setting_framing=pull_push"], 2),
        (["Framing = PULL_ONLY", "player != bot:learner"], 4),
        ([f"incentive={SENTENCE}"], 1),
        (["status!=failed", "framing!=emotion", "failure="], 9),
        (["rounds=2.0", "templates_folder=built-in"], 9),
    ],
)
def test_every_command_selects_the_same_sessions(stored, cli, filters, count):
    flags = [f"--where={each}" for each in filters]
    ids = [row["session"] for row in csv_rows(cli("export", "sessions", *flags)[1])]
    assert len(ids) == count
    assert [line.split()[0] for line in cli("list", *flags)[1].splitlines()[1:]] == ids
    assert list(squid_tui.load_table("chairs", where=filters).session) == ids


def test_a_report_selects_alike_from_the_store_and_from_files(stored, cli):
    files = ("sessions", "turns", "asks", "chairs")
    for table in files:
        cli("export", table, f"--output={table}.csv")
        cli("export", table, f"--output=first-{table}.csv", "--where=run=first")
    found = json.loads(cli("report", "--json", "--where=run=first")[1])
    assert {each["player"] for each in found} == {"bot:random"}
    assert squid_tui.report(*(f"{each}.csv" for each in files), where={"run": "first"}) == found
    assert squid_tui.report(*(f"first-{each}.csv" for each in files)) == found
    assert squid_tui.report(*(f"{each}.csv" for each in files), where=["run=first", "forked_from="]) == found
    with pytest.raises(squid_tui.SquidError, match="changes within a session"):
        squid_tui.report("turns.csv", where="turn=1")


def test_export_also_takes_its_own_columns(stored, cli):
    found = csv_rows(cli("export", "asks", "--where=ask=task", "--where=turn=1", "--where=run=first")[1])
    assert [(row["ask"], row["turn"]) for row in found] == [("task", "1")] * 6


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["list", "--where=framming=x"], "Did you mean framing"),
        (["list", "--where=player!=bot:randm"], "Did you mean bot:random"),
        (["list", "--where=run=first,frist"], "Did you mean first"),
        (["list", "--where=seed=9"], "No session matches --where 'seed=9'. `seed` has 1, 2, 3 and 4."),
        (["list", "--where=seed=4", "--where=run=first"], "Each filter matches something alone"),
        (["list", "--where=seed>=2"], "is not COLUMN=V1,V2"),
        (["list", "--where=seats=x"], "cannot test it"),
        (["export", "asks", "--where=outcome=refused"], "No row of `asks` matches"),
        (["export", "asks", "--where=ask=tusk"], "Did you mean task"),
        (["run", "voting-room", "--seat=bot:random", "--name=a,b"], "without a comma"),
    ],
)
def test_a_wrong_selection_says_what_there_is(stored, cli, command, words):
    status, output, errors = cli(*command)
    assert (status, output) == (2, "")
    assert words in errors


def test_only_the_chosen_sessions_are_read(stored, cli, monkeypatch):
    loaded, load = [], Store.load
    monkeypatch.setattr(Store, "load", lambda self, each, **how: loaded.append(each) or load(self, each, **how))
    cli("export", "asks", "--where=seed=4")
    assert len(loaded) == 2


def test_a_released_store_can_be_selected_from(db, cli):
    before = unpack("format-1", db)["sessions"]
    found = csv_rows(cli("export", "sessions", "--where=run=", "--where=game=voting-room")[1])
    assert len(found) == sum(row["game"] == "voting-room" for row in before)


def test_released_columns_keep_their_places(db):
    for table, before in unpack("format-1", db).items():
        assert list(rows(db, table)[0])[: len(before[0])] == list(before[0]), table


def test_an_uninstalled_games_sessions_are_still_listed_and_exported(cli, db, tmp_path):
    tables = ("sessions", "asks", "chairs")
    with commons_installed(tmp_path / "site"):
        assert cli("run", "commons", "--seat=bot:random", "--seeds=1-2")[0] == 0
        before = [rows(db, table) for table in tables]
    assert [rows(db, table) for table in tables] == before
    assert cli("list", "--where=game=commons")[1].count("commons") == 2
    assert cli("export", "turns")[0] == 0


def test_the_tables_import_no_game():
    code = "import sys, squid_tui.exports.export; print([m for m in sys.modules if m.startswith('squid_tui.games.')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
