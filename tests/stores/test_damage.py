"""One damaged record costs one session, and says so."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.playing import jsonl_rows, rows

# The table, and what becomes of the last row that session 2 has in it.
DAMAGE = {
    "cut header": ("sessions", "record = substr(record, 1, 30)"),
    "header that is not text": ("sessions", "record = CAST(x'7b226964223a22ff22' AS TEXT) || substr(record, 21)"),
    "impossible date": ("sessions", "record = json_set(record, '$.started_at', '2026-13-45')"),
    "ending of another shape": ("endings", "record = '[]'"),
    "empty ending": ("endings", "record = ''"),
    "cut attempt": ("attempts", "record = substr(record, 1, 30)"),
    "attempt that is not text": ("attempts", "record = CAST(x'fffe' AS TEXT)"),
    "lost prompt": ("attempts", "prompt = NULL"),
    "prompt without its base": ("attempts", "prompt = json_set(prompt, '$.base[1]', 9)"),
    "prompt beyond its base": ("attempts", "prompt = json_set(prompt, '$.delta[0][1]', 9999)"),
    "unknown event": ("events", 'record = \'{"type": "Nothing"}\''),
    "cut condition": ("conditions", "record = '{'"),
    "lost condition": ("conditions", "fingerprint = 'x'"),
}
_ITS_ROWS = {"sessions": "number = 2", "conditions": "rowid = 2"}


@pytest.fixture
def run(server):
    return ("run", "voting-room", "--seat=local/script", f"--api-base={server.url}", "--seeds=1", "--set=rounds=2,3,4")


def damage(path, kind):
    table, change = DAMAGE[kind]
    last = f"SELECT max(rowid) FROM {table} WHERE {_ITS_ROWS.get(table, 'session = 2')}"
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(f"DROP TRIGGER {table}_append_only")
        assert db.execute(f"UPDATE {table} SET {change} WHERE rowid = ({last})").rowcount == 1


@pytest.mark.parametrize("kind", DAMAGE)
def test_the_other_sessions_are_still_read(cli, db, run, kind):
    assert cli(*run)[0] == 0
    whole = {table: rows(db, table) for table in ("sessions", "asks", "turns", "chairs")}
    first, damaged, last = (row["session"] for row in whole["sessions"])
    damage(db, kind)

    def leaves_it_out(status, errors):
        return status == 1 and errors.count(f"squid-tui: Session {damaged} is left out.") == 1

    status, output, errors = cli("list")
    assert first in output and last in output
    assert (status, errors) == (0, "") if damaged in output else leaves_it_out(status, errors)

    for table, before in whole.items():
        status, output, errors = cli("export", table, "--format=jsonl")
        assert leaves_it_out(status, errors)
        assert jsonl_rows(output) == [row for row in before if row["session"] != damaged]

    status, output, errors = cli("report", "--json")
    assert leaves_it_out(status, errors)
    assert len({each for entry in json.loads(output) for each in entry["fingerprints"]}) == 2

    status, _, errors = cli("replay", damaged, "--html=page.html")
    assert (status, "damaged" in errors) == (2, True)
    assert cli("replay", last, "--html=page.html")[0] == 0


def test_a_run_names_a_damaged_session_rather_than_pay_for_it_again(cli, db, run, server):
    cli(*run)
    damaged, calls = rows(db, "sessions")[1]["session"], len(server.requests)
    damage(db, "empty ending")
    status, _, errors = cli(*run)
    assert (status, damaged in errors, len(server.requests)) == (2, True, calls)
