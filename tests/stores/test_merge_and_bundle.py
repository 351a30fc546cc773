"""`store merge`, `store discard` and `store bundle`, on a store that has a row in every table."""

import asyncio
import json
import os
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import chdir, closing
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

import pytest

import squid_tui
from engine.asks import Answer
from engine.store.copying import LOG_COLUMNS, NOTE_COLUMNS
from engine.store.derived import DerivedTable, Label
from engine.store.store import Store
from squid_tui.cli.dispatch import dispatch
from squid_tui.exports.tables import all_tables
from squid_tui.plugins import GAMES
from squid_tui.reports.compare.question import column_types
from squid_tui.stores.withholding import HUMAN_TEXT
from tests.stores.released import unpack
from tests.support.playing import make_plan, rows, steady
from tests.support.server import Fails, ScriptedServer, plays_on
from tests.support.studies import PROLIFIC, consenting, edit_study, finished, open_admission, walk, write_study
from tests.support.tables import played_at_table

SECRET, RECRUITER = "my aunt lives in Busan", "5f3c9a1b2d4e6f7a8b9c0d1e"
OF_SESSIONS = {*LOG_COLUMNS, *NOTE_COLUMNS}
# Merge has code of its own for each of these, and erasure for all but `terms`, which name nobody.
OTHERS = {"sessions", "conditions", "terms", "participants", "steps", "recruits", "erasures"}
# SQLite's own, and the search index, which is made again when it is needed.
NEVER_COPIED = ("sqlite_", "search_index", "indexed_sessions")
BOTS = ("voting-room", "--seat=bot:random", "--set=rounds=2")


def talkative(ask):
    values = {field.name: None for field in ask.fields} | {"orders": ["A PAR - BUR", SECRET], "confidence": 5}
    values |= {"messages": {"ITALY": SECRET, SECRET: "Hello"}}
    return Answer({field.name: values[field.name] for field in ask.fields}, SECRET)


def echo(request):
    asked = request["messages"][-1]["content"]
    return f'{SECRET * (SECRET in asked)} {{"orders": []}}' if "Diplomacy" in str(request) else plays_on(request)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    here = patch.dict(os.environ, SQUID_TUI_DB=str(folder / "squid.db"))
    with chdir(folder), here, ScriptedServer(echo) as server, Store(folder / "squid.db") as store:
        model = ("--seat=local/s", "--api-base", server.url)
        Path("own.j2").write_text("A story of my own.")
        server.first(Fails(401))
        run = ["run", "voting-room", *model, "--set=rounds=1", "--set=framing=neutral,own.j2", "--name=first"]
        assert dispatch([*run, "--seeds=1", "--vary=temperature=0,1"]) == 0
        server.first(Fails(500, headers={"Retry-After": "0"}))
        dispatch([*run, "--seeds=2"])
        dispatch(["store", "discard", "--where=seed=2", "--reason=a slip"])
        settings = {"years": 1, "rounds": 1, "memory": "full", "probe": "off", "api_base": server.url}
        plan = make_plan("bot:prosocial", "FRANCE=human", "ITALY=local/s", game="welfare-diplomacy", **settings)
        asyncio.run(played_at_table(store, plan, talkative))
        path = write_study(rounds=2, practice=0, more=PROLIFIC)
        path.write_text(path.read_text().replace("[settings]\n", '[settings]\nprobe = "open"\n', 1))
        admission, policy = open_admission(store, path), steady(guess=SECRET, reasoning=SECRET)
        arrivals = [admission.admit_prolific(RECRUITER, "s1", "sub0123456789"), None, None]
        *_, gone = people = [finished(admission, each, policy, typed=SECRET).pseudonym for each in arrivals]
        dispatch(["study", "erase", gone])
        asked = store.load(own := rows(store, "sessions")[-1]["session"]).attempts[0]
        names = dict.fromkeys(("rubric", "rubric_hash", "labeller", "labeller_id", "label", "at"), "x")
        label = Label(key=asked.key, recipient=None, labels=["x"], labeller_kind="model", reply=SECRET, **names)
        DerivedTable(store, "labels", Label).add([(own, "key", label)])
        DerivedTable(store, "reasks", dict).add([(own, "key", {"reply": SECRET})])
    return folder / "squid.db", people, server.url


@pytest.fixture
def whole(made, tmp_path):
    return Path(shutil.copy(made[0], tmp_path / "whole.db"))


def dump(path):
    """Each table's rows, with a session's id in place of its number."""
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        ids = dict(db.execute("SELECT number, id FROM sessions"))
        found = {
            name: db.execute(f"SELECT * FROM {name}").fetchall() for name in names if not name.startswith(NEVER_COPIED)
        }
    numbered = {*OF_SESSIONS, "sessions"}
    return {
        name: sorted(((ids[row[0]], *row[1:]) if name in numbered else row for row in table), key=repr)
        for name, table in found.items()
    }


def test_every_table_is_accounted_for(whole, cli, db):
    """A new table fails here. Teach merge, erasure and bundle about it, and give it a row in `made`."""
    before = dump(whole)
    assert set(before) == OF_SESSIONS | OTHERS
    assert [name for name, table in before.items() if not table] == []
    assert cli("store", "merge", whole)[0] == 0
    assert dump(db) == before

    built_in = [table for game in GAMES.values() for table in game.tables]
    assert {name for name, table in all_tables().items() if table.games is None} == {*HUMAN_TEXT, "participants"}
    assert [table.name for table in built_in if table.free_text is None] == []


def test_every_column_of_text_is_withheld_or_known_to_quote_nobody():
    """A new column fails here, until it is in HUMAN_TEXT or in this list."""
    safe = """forked_from forked_at beside templates seats started_at ended_at release failure medium chair turn ask
        params finish_reason answered_at ri_unit outcome model_version chair_participant seat seat_kind ending recipient
        rubric rubric_hash labelled labeller labeller_id label labelled_at seat_id"""
    for name, withheld in HUMAN_TEXT.items():
        table = all_tables()[name]
        texts = {each for each in table.own_columns if column_types(table, each) - {int, float, bool}}
        assert texts - {*withheld, *safe.split()} == set(), name


def test_erasure_reaches_every_table(whole, made, cli):
    person = made[1][1]
    theirs = [row["session"] for row in rows(whole, "sessions") if row["participant"] == person]
    with closing(sqlite3.connect(whole)) as db, db:
        for table, columns in NOTE_COLUMNS.items():
            query = f"INSERT INTO {table} SELECT number{', 1' * len(columns)} FROM sessions WHERE id = ?"
            db.execute(query, (theirs[0],))
    assert cli("study", "erase", person, "--db", whole)[0] == 0
    assert not any(each in str(dump(whole)) for each in (person, *theirs))


def test_merging_twice_changes_nothing_and_the_targets_play_stays(whole, cli, db):
    cli("run", *BOTS, "--seeds=1-2")
    cli("run", *BOTS, "--seeds=2-3", "--name=theirs", "--db", whole)
    ours, source = rows(db, "sessions"), whole.read_bytes()
    assert "1 set aside" in cli("store", "merge", whole)[1]
    assert [row["session"] for row in rows(db, "sessions")[:2]] == [row["session"] for row in ours]
    assert sorted(squid_tui.load_table("sessions", where="run=theirs").seed) == [2, 3]
    merged = dump(db)
    assert "added" not in cli("store", "merge", whole)[1]
    assert (dump(db), whole.read_bytes()) == (merged, source)
    assert "0 played now" in cli("run", *BOTS, "--seeds=1-3")[1]


def test_nobody_who_was_erased_comes_back(whole, made, cli, db):
    shutil.copy(whole, db)
    person = made[1][0]
    cli("study", "erase", person)
    erased = dump(db)
    assert "someone in them was erased" in cli("store", "merge", whole)[1]
    assert dump(db) == erased
    status, _, errors = cli("store", "merge", db, "--db", whole)
    assert (status, f"study erase {person}" in errors) == (1, True)


def test_a_released_store_is_merged_whole_and_its_erasures_are_warned_of(cli, db, tmp_path):
    unpack("format-1", old := tmp_path / "old.db")
    with closing(sqlite3.connect(old)) as edited, edited:
        edited.execute("INSERT INTO erasures VALUES ('another', 0, '2026-01-01')")
    status, _, errors = cli("store", "merge", old)
    assert (status, "older erasures" in errors) == (0, True)
    assert all(rows(db, table) == rows(old, table) for table in all_tables())
    merged = dump(db)
    cli("store", "merge", old)
    assert dump(db) == merged


def test_a_copy_that_went_further_brings_the_original_up_to_date(cli, db, tmp_path):
    path = write_study(rounds=2, practice=0)
    with Store(db) as store:
        person = consenting(admission := open_admission(store, path))
        asyncio.run(walk(admission, person.pseudonym, until="game 1 result"))
    unpack("format-1", old := tmp_path / "old.db")
    shutil.copy(db, copy := tmp_path / "copy.db")
    with Store(copy) as store:
        finished(open_admission(store, path), person)
    cli("store", "merge", copy)
    assert dump(db) == dump(copy)

    shutil.copy(old, copy := tmp_path / "old-copy.db")
    for row in rows(copy, "sessions"):
        if row["session"].startswith("half"):
            cli("resume", row["session"], "--db", copy)
    assert "2 played further there" in cli("store", "merge", copy, "--db", old)[1]
    assert rows(old, "asks") == rows(copy, "asks")


def test_each_participant_keeps_their_terms_and_unlike_studies_are_refused(cli, db, tmp_path):
    path = write_study(rounds=2, practice=0, base=1)
    for name, changes in (("squid", {}), ("richer", {"base": 7}), ("longer", {"rounds": 3})):
        edit_study(path, **changes)
        with Store(tmp_path / f"{name}.db") as store:
            finished(open_admission(store, path))
    pay = [rows(each, "participants")[0]["pay"] for each in (db, tmp_path / "richer.db")]
    assert cli("store", "merge", "richer.db")[0] == 0
    merged = dump(db)
    assert [row["pay"] for row in rows(db, "participants")] == pay != pay[::-1]
    assert merged["terms"][-1][2] == merged["terms"][0][2]
    status, _, errors = cli("store", "merge", "richer.db", "longer.db")
    assert (status, "rounds changed" in errors, dump(db)) == (2, True, merged)


KILLED = """
import os, signal, sys
from squid_tui.cli.dispatch import dispatch
from squid_tui.stores import merge

def doomed(db, *args, add=merge.add_rows, calls=[]):
    # Changes reach the disk before the commit, as those of a large merge would.
    db.execute("PRAGMA cache_size = 1")
    calls.append(add(db, *args))
    return calls[-1] if len(calls) < 7 else os.kill(os.getpid(), signal.SIGKILL)

merge.add_rows = doomed
dispatch(["store", "merge", "whole.db"])
"""


def test_a_kill_harms_neither_store(whole, cli, db):
    cli("run", *BOTS, "--seeds=1")
    before = dump(db), dump(whole)
    assert subprocess.run([sys.executable, "-c", KILLED]).returncode == -signal.SIGKILL
    assert (dump(db), dump(whole)) == before
    assert cli("store", "merge", whole)[0] == 0


def test_discarding_is_shown_and_can_be_undone(cli, db):
    cli("run", *BOTS, "--seeds=1-4", "--set=framing=neutral,survival")
    before, wanted = squid_tui.report(), squid_tui.report(where="seed=3-4")
    assert "Discarded 4 sessions" in cli("store", "discard", "--where=seed=1-2", "--reason=wrong key")[1]
    assert squid_tui.report() == wanted != before
    assert "4 discarded (wrong key)" in " ".join(cli("report")[1].split())
    assert squid_tui.compare("score", by="framing")["contrasts"][0]["n"] == 2
    assert "4 of these sessions are discarded" in cli("run", *BOTS, "--seeds=1-4", "--set=framing=neutral,survival")[2]
    shutil.copy(db, "stale.db")
    assert "Restored 4" in cli("store", "discard", "--where=discarded!=", "--undo")[1]
    cli("store", "merge", "stale.db")
    assert squid_tui.report() == before


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("merge squid.db", "is the store that is merged into"),
        ("merge nowhere.db", "no store at nowhere.db"),
        ("merge whole.db notes.txt", "not a squid-tui store"),
        ("discard --reason=x", "Choose the sessions"),
        ("discard --where=seed=1", "Say why"),
        ("discard --where=seed=1 --reason=n/a", "Say why"),
        ("discard --where=seed=9 --reason=x", "No session matches"),
        ("bundle notes.txt", "ends in .zip"),
        ("bundle nowhere/x.zip", "Cannot write"),
    ],
)
def test_a_wrong_call_changes_nothing(whole, cli, db, command, words):
    cli("run", *BOTS, "--seeds=1")
    Path("notes.txt").write_text("Notes that are long enough to be no empty database.")
    before = dump(db)
    status, _, errors = cli("store", *command.split())
    assert (status, dump(db)) == (2, before)
    assert words in errors


def unpacked(cli, whole, *flags):
    assert cli("store", "bundle", "out.zip", "--db", whole, *flags)[0] == 0
    with ZipFile("out.zip") as archive:
        archive.extractall("elsewhere")
        return "".join(archive.read(name).decode() for name in archive.namelist())


def test_a_bundle_gives_the_same_report_and_no_secret(whole, made, cli):
    text, stored = unpacked(cli, whole), json.loads(cli("report", "--json", "--db", whole)[1])
    address = made[2].split("/")[2]
    assert [each for each in (SECRET, SECRET.upper(), RECRUITER, "sub0123456789", address) if each in text] == []
    assert "A PAR - BUR" in text
    os.chdir("elsewhere")
    (command,) = (line for line in Path("README.md").read_text().splitlines() if line.startswith("squid-tui"))
    assert json.loads(cli(*shlex.split(command.partition(" --html")[0])[1:], "--json")[1]) == stored

    # Its designs ask for the very sessions that the store has.
    designs = sorted(Path("designs").glob("*.toml"))
    for design in designs:
        assert "0 to play" in cli("run", design, "--dry-run", "--api-base", made[2], "--db", whole)[1]
    assert len(designs) == 3


def test_designs_come_back_for_any_game_language_and_seating(cli, db, commons):
    cli("run", *BOTS, "--seeds=1,3", "--set=language=en,ko", "--set=players=2", "--set=talk=0,1")
    cli("run", "commons", "--seat=bot:random", "--seat=bot:sustainable", "--rotate", "--seeds=1", "--repeats=2")
    unpacked(cli, db)
    said = [cli("run", design, "--dry-run")[1] for design in Path("elsewhere/designs").glob("*.toml")]
    assert all("0 to play" in each for each in said)
    assert sum(int(each.split()[0]) for each in said) == 12


def test_a_bundle_takes_a_selection_and_peoples_text_when_asked(whole, cli):
    text = unpacked(cli, whole, "--where=game=welfare-diplomacy", "--include-human-text")
    assert SECRET in text and RECRUITER not in text
    assert not {"turns.csv", "participants.csv"} & {path.name for path in Path("elsewhere/tables").iterdir()}
