"""A store that another program has locked."""

import asyncio
import fcntl
import os
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest

from benchmarks.terminal import Terminal
from engine.store import locking
from engine.store.store import Store, StoreError
from tests.support.playing import COMMAND, make_plan, played, rows

WAITING = "Another program has squid.db locked. Waiting for it, up to 60 seconds."


@contextmanager
def locked(path, mode="NORMAL"):
    """Against writers, or with EXCLUSIVE against readers too."""
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute(f"PRAGMA locking_mode = {mode}")
        other.execute("BEGIN EXCLUSIVE")
        yield


@pytest.mark.parametrize(
    ("command", "mode"),
    [(("run", "voting-room", "--seat=bot:random", "--seeds=1"), "NORMAL"), (("list",), "EXCLUSIVE")],
)
def test_a_command_says_that_it_is_waiting_and_then_goes_on(db, command, mode):
    Store(db).close()
    with locked(db, mode):
        process = subprocess.Popen([*COMMAND, *command], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        assert process.stderr.readline() == f"squid-tui: {WAITING}\n"
        assert process.poll() is None
    output, errors = process.communicate()
    assert (process.returncode, bool(output), "free again" in errors) == (0, True, True)


def test_a_writer_does_not_hold_up_a_reader(cli, store, db):
    with locked(db):
        assert cli("export", "sessions")[::2] == (0, "")


def test_the_game_says_that_it_is_waiting_and_keeps_the_answer(db):
    Store(db).close()
    with Terminal([*COMMAND, "play", "voting-room", "--seed=1"]) as terminal:
        with locked(db):
            terminal.until("locked")
        terminal.until("enter begin")
        terminal.press("\r", "Which rule")
        terminal.press("b", "►b")
        with locked(db):
            terminal.press("\r", "locked")
        terminal.until("0 to 100|CONFIDENCE")
    assert [row["answer"]["vote"] for row in rows(db, "asks")] == ["B"]


def test_a_lock_that_lasts_ends_in_an_error_and_harms_nothing(store, db, monkeypatch):
    monkeypatch.setattr(locking, "BUSY_SECONDS", 0)
    with locked(db), pytest.raises(StoreError, match="Close it and try again"):
        asyncio.run(played(store, make_plan("bot:random")))
    assert asyncio.run(played(store, make_plan("bot:random"))).ending
    assert len(rows(db, "sessions")) == 1


@pytest.mark.parametrize("has_bug", [True, False])
def test_writers_take_turns_by_the_folder_where_sqlite_has_the_race(store, db, monkeypatch, has_bug):
    monkeypatch.setattr(locking, "has_wal_reset_bug", lambda: has_bug)

    def is_folder_free():
        folder = os.open(db.parent, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        finally:
            os.close(folder)
        return True

    seen = {}
    with store.writing() as connection:
        connection.set_trace_callback(lambda statement: seen.update({statement: is_folder_free()}))
    assert seen == {"COMMIT": not has_bug}
    assert is_folder_free()


def test_which_releases_of_sqlite_have_the_race():
    assert all(map(locking.has_wal_reset_bug, [(3, 40, 1), (3, 44, 5), (3, 45, 0), (3, 50, 6), (3, 51, 2)]))
    assert not any(map(locking.has_wal_reset_bug, [(3, 44, 6), (3, 50, 7), (3, 51, 3), (3, 52, 0)]))
