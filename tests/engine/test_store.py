import ctypes
import os
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing

import msgspec
import pytest

from engine.errors import Interruption, UsageError
from engine.journal import Entries
from engine.records import SessionLog
from engine.store.connection import FORMAT_VERSION
from engine.store.store import Store
from tests.support.playing import COMMAND, csv_rows, in_memory, make_plan, played, rows, squid, without_clocks

RUN = ("run", "voting-room", "--seat", "bot:random")


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


async def test_the_log_is_append_only_and_versioned(store, db):
    await played(store, make_plan("bot:random"))
    assert sql(db, "PRAGMA user_version") == [(FORMAT_VERSION,)]
    for table in ("sessions", "attempts", "events", "endings", "conditions"):
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            sql(db, f"UPDATE {table} SET record = ''")


def spoil_with_text(path):
    path.write_text("name,score\n" * 100)


def spoil_with_other_tables(path):
    sql(path, "CREATE TABLE recipes (name)")


def spoil_with_a_newer_format(path):
    Store(path).close()
    sql(path, f"PRAGMA user_version = {FORMAT_VERSION + 1}")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (spoil_with_text, "not a squid-tui store"),
        (spoil_with_other_tables, "another program"),
        (spoil_with_a_newer_format, "Upgrade squid-tui"),
    ],
)
@pytest.mark.parametrize("command", [RUN, ("list",), ("export", "turns"), ("resume", "b")])
def test_a_file_that_is_not_ours_to_open_is_left_untouched(cli, db, spoil, words, command):
    spoil(db)
    before = db.read_bytes()
    status, _, errors = cli(*command)
    assert status == 2
    assert words in errors
    assert db.read_bytes() == before
    assert list(db.parent.iterdir()) == [db]


@pytest.mark.parametrize(("name", "words"), [(".", "is a folder"), ("missing/squid.db", "does not exist")])
def test_a_path_that_cannot_be_a_store(tmp_path, name, words):
    with pytest.raises(UsageError, match=words):
        Store(tmp_path / name)


def test_a_name_with_url_characters_is_just_a_name(tmp_path):
    Store(tmp_path / "a b?mode=ro#%41.db").close()
    assert [path.name for path in tmp_path.iterdir()] == ["a b?mode=ro#%41.db"]


def obey_file_permissions():
    """Root ignores them unless it gives up CAP_DAC_OVERRIDE."""
    if os.geteuid() == 0 and sys.platform == "linux":
        ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)


def test_a_read_only_folder_can_be_exported_but_not_written(tmp_path):
    folder = tmp_path / "archive"
    folder.mkdir()
    squid(*RUN, "--seeds=1-2", "--db", folder / "squid.db")
    folder.chmod(0o555)
    try:
        for name in ("squid.db", "new.db"):
            refused = squid(*RUN, "--db", folder / name, preexec_fn=obey_file_permissions)
            assert refused.returncode == 2
            assert "read-only" in refused.stderr
        exported = squid("export", "sessions", "--db", folder / "squid.db", preexec_fn=obey_file_permissions)
        assert len(csv_rows(exported.stdout)) == 2
    finally:
        folder.chmod(0o755)


def test_a_full_disk_harms_nothing_and_the_run_goes_on_later(db, tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    stopped = squid(*RUN, "--seeds=1-60", "--concurrency=1", preexec_fn=small_disk)
    assert stopped.returncode == 1
    assert "disk is full" in stopped.stderr
    assert "Traceback" not in stopped.stderr
    assert sql(db, "PRAGMA integrity_check") == [("ok",)]
    assert 0 < len(rows(db, "sessions")) < 60
    for path in (db, tmp_path / "whole.db"):
        assert squid(*RUN, "--seeds=1-60", "--concurrency=1", "--db", path).returncode == 0
    assert without_clocks(rows(db, "turns")) == without_clocks(rows(tmp_path / "whole.db", "turns"))


def test_several_processes_create_and_write_one_store(db):
    runs = [subprocess.Popen([*COMMAND, *RUN, f"--seeds={n}00-{n}29"], stdout=subprocess.DEVNULL) for n in (1, 2, 3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert len({row["seed"] for row in rows(db, "sessions") if row["score"] is not None}) == 90


async def test_two_players_of_one_session_cannot_both_answer(store):
    plan = make_plan("bot:random")
    first, second, *_ = (await in_memory(plan)).attempts
    store.create(plan.header, plan.condition.record)
    store.append(plan.header.id, Entries(attempts=[first]))
    with pytest.raises(Interruption, match="Another process"):
        store.append(plan.header.id, Entries(attempts=[second, first]))
    assert store.load(plan.header.id).attempts == [first]


async def test_a_log_that_the_rules_no_longer_give_is_not_continued(store):
    log = await played(store, make_plan("bot:random", seed=1))
    other = make_plan("bot:random", seed=2)
    with pytest.raises(Interruption, match="no longer give"):
        await in_memory(other, past=SessionLog(other.header, log.attempts, log.events))


def test_a_session_is_named_by_any_unique_prefix(store):
    plan = make_plan("bot:random")
    for name in ("bcdf", "bcgh"):
        store.create(msgspec.structs.replace(plan.header, id=name), plan.condition.record)
    assert store.find("BCD") == "bcdf"
    with pytest.raises(UsageError, match="bcgh or bcdf"):
        store.find("bc")
    for prefix in ("x", "%", ""):
        with pytest.raises(UsageError, match="No session"):
            store.find(prefix)
