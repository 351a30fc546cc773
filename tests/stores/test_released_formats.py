"""What a release stored opens, whole, in every later one."""

import json

import pytest

from engine.store.connection import FORMAT_VERSION
from engine.store.store import Store
from squid_tui.study.admission import Admission
from tests.stores.released import unpack
from tests.support.playing import jsonl_rows, rows
from tests.support.studies import finished


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def exports(request, db):
    return unpack(f"format-{request.param}", db)


def test_every_exported_value_is_still_there(exports, cli):
    for table, before in exports.items():
        after = jsonl_rows(cli("export", table, "--format=jsonl")[1])
        for old, new in zip(before, after, strict=True):
            # A participant's status moves on to `abandoned` with the clock.
            old.pop("status" if table == "participants" else "", None)
            assert old.items() <= new.items(), table
        assert before or table not in ("sessions", "asks", "turns", "participants")


def test_its_sessions_replay_resume_and_are_reported(exports, cli, db):
    halves = [row["session"] for row in exports["sessions"] if row["session"].startswith("half")]
    for row in exports["sessions"]:
        assert cli("replay", row["session"], "--html=page.html")[0] == 0
    assert [cli("resume", session)[0] for session in halves] == [0, 0]
    assert "unfinished" not in {row["status"] for row in rows(db, "sessions")}
    assert {each["game"] for each in json.loads(cli("report", "--json")[1])} == {"voting-room", "welfare-diplomacy"}


def test_its_participants_go_on(exports, db):
    with Store(db) as store:
        admission = Admission(store, "voting-baseline")
        assert [finished(admission, each).status for each in admission.participants()] == ["completed"] * 2
