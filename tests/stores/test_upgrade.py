"""A format 1 store, with a study under way, is read as it is and upgraded by the first write."""

import ctypes
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count

import pytest

from engine.errors import UsageError
from engine.store.connection import FORMAT_VERSION
from engine.store.store import Store
from tests.stores.released import unpack
from tests.support.playing import COMMAND, jsonl_rows, rows, squid
from tests.support.studies import edit_study, finished, open_admission, write_study

RUN = ("run", "voting-room", "--seat=bot:random", "--seeds=77")


@pytest.fixture(autouse=True)
def exports(db):
    return unpack("format-1", db)


def version(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def dump(path, lines=""):
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return version(path), [line for line in db.iterdump() if line.startswith(lines)]


def test_reading_changes_nothing(cli, db, exports):
    before = db.read_bytes()
    session = exports["sessions"][0]["session"]
    for command in (
        ["list"],
        ["export", "asks"],
        ["report"],
        ["replay", session, "--html=a.html"],
        [*RUN, "--dry-run"],
    ):
        assert cli(*command)[0] == 0, command
    assert db.read_bytes() == before


def test_an_upgraded_store_has_the_tables_of_a_new_one(db, tmp_path):
    for path in (db, tmp_path / "new.db"):
        Store(path).close()
    assert dump(db, "CREATE") == dump(tmp_path / "new.db", "CREATE")
    assert version(db) == FORMAT_VERSION


def test_a_reader_goes_on_across_an_upgrade(cli, db):
    with Store(db, write=False) as reader:
        before = rows(reader, "asks")
        assert cli(*RUN)[0] == 0
        assert rows(reader, "asks")[: len(before)] == before
        assert len(rows(reader, "asks")) > len(before)


def test_the_participant_goes_on_and_the_lock_still_holds(db, exports):
    path = write_study(rounds=2, practice=1)
    with Store(db) as store:
        admission = open_admission(store, path)
        done, halfway = admission.participants()
        assert halfway.outcome is None
        assert finished(admission, halfway).status == "completed"
        before, after = exports["participants"], rows(store, "participants")
        assert before[0].items() <= after[0].items()
        assert [row["fingerprints"] for row in after] == [row["fingerprints"] for row in before]
        assert [row["session"] for row in rows(store, "sessions")] == [row["session"] for row in exports["sessions"]]
        assert finished(admission).pseudonym not in (done.pseudonym, halfway.pseudonym)


def test_the_lock_of_a_study_under_way_outlasts_the_upgrade(db):
    edit_study(path := write_study(rounds=2, practice=1), rounds=3)
    with Store(db) as store, pytest.raises(UsageError, match="rounds changed from '2' to '3'"):
        open_admission(store, path)


DIES_AT = """
import itertools, os, pathlib, signal, sqlite3, sys
from engine.store.connection import connect

def doomed(*args, connect=sqlite3.connect, **options):
    db, statements = connect(*args, **options), itertools.count()
    db.set_trace_callback(lambda _: next(statements) == int(sys.argv[1]) and os.kill(os.getpid(), signal.SIGKILL))
    # Changes reach the disk before the commit, as those to a large store would.
    db.execute("PRAGMA cache_size = 1")
    return db

sqlite3.connect = doomed
connect(pathlib.Path("squid.db"), write=True)
os.kill(os.getpid(), signal.SIGTERM)
"""


def test_a_kill_before_any_statement_of_the_upgrade_loses_nothing(db):
    before, asks = dump(db), rows(db, "asks")
    for statement in count():
        status = subprocess.run([sys.executable, "-c", DIES_AT, str(statement)]).returncode
        if status != -signal.SIGKILL:
            break
        assert dump(db) == before
    assert (status, version(db)) == (-signal.SIGTERM, FORMAT_VERSION)
    assert statement > 10
    assert rows(db, "asks") == asks


def test_several_processes_upgrade_at_once(db, exports):
    runs = [subprocess.Popen([*COMMAND, *RUN[:-1], f"--seeds=7{n}"], stdout=subprocess.DEVNULL) for n in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert len(rows(db, "sessions")) == len(exports["sessions"]) + 3


def unprivileged(*args):
    """Root ignores file modes unless it gives up CAP_DAC_OVERRIDE."""
    return squid(*args, preexec_fn=lambda: os.geteuid() == 0 and ctypes.CDLL(None).prctl(24, 1, 0, 0, 0))


@pytest.mark.parametrize(
    ("read_only", "with_wal"), [("file", False), ("folder", False), ("file", True), ("folder", True)]
)
def test_a_read_only_store_is_read_whole_and_can_be_written_later(db, tmp_path, read_only, with_wal):
    (folder := tmp_path / "archive").mkdir()
    with closing(sqlite3.connect(db, isolation_level=None)) as writer:
        if with_wal:
            # The copy is made while a program has it open, and so this ending is in the -wal file alone.
            ending = json.dumps({"status": "withdrawn", "score": None, "at": "2026-01-01T00:00:00.000+00:00"})
            writer.execute("INSERT OR IGNORE INTO endings SELECT number, ? FROM sessions", (ending,))
            shutil.copy(f"{db}-wal", folder)
        copy = shutil.copy(db, folder)
    files = {path: path.read_bytes() for path in folder.iterdir()}
    for path in [folder] if read_only == "folder" else files:
        path.chmod(0o555)

    assert jsonl_rows(unprivileged("export", "sessions", "--format=jsonl", "--db", copy).stdout) == rows(db, "sessions")
    if (read_only, with_wal) == ("file", False):
        assert len(json.loads(unprivileged("report", "--json", "--db", copy).stdout)) > 1
    refused = unprivileged(*RUN, "--db", copy)
    assert (refused.returncode, "read-only" in refused.stderr) == (2, True)
    assert {path: path.read_bytes() for path in folder.iterdir()} == files

    for path in (folder, *files):
        path.chmod(0o755)
    assert unprivileged(*RUN, "--db", copy).returncode == 0


def test_read_only_files_that_another_reader_left_are_named(db):
    for suffix, size in (("wal", 0), ("shm", 32768)):
        (left := db.with_name(f"squid.db-{suffix}")).write_bytes(bytes(size))
        left.chmod(0o444)
    refused = unprivileged(*RUN)
    assert refused.returncode == 2
    assert "squid.db-shm, beside it, writable" in refused.stderr
