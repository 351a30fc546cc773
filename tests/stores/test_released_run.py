"""A run that release 1 left halfway gives the same data and figures today, and goes on from where it stopped."""

import json

import pytest

from engine.store.store import Store
from tests.stores.make_run import PORT, RUNS, script
from tests.stores.released import unpack
from tests.support.playing import jsonl_rows, rows
from tests.support.server import ScriptedServer


@pytest.fixture
def released(db):
    return unpack("run-1", db)


def differences(old, new, path=""):
    """Where `new` lacks or changes something in `old`. It may have more keys, and more notes."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old.keys() - {"notes"}:
            yield from differences(old[key], new.get(key, "(missing)"), f"{path}/{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for place, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{path}/{place}")
    elif new != (pytest.approx(old) if isinstance(old, float) else old):
        yield path, old, new


@pytest.mark.parametrize("upgraded", [False, True])
def test_every_released_column_and_figure_keeps_its_value(released, cli, db, upgraded):
    if upgraded:
        Store(db).close()
    for table, before in released["exports"].items():
        after = jsonl_rows(cli("export", table, "--format=jsonl")[1])
        assert before
        assert [{key: row[key] for key in before[0]} for row in after] == before, table
    assert list(differences(released["report"], json.loads(cli("report", "--json")[1]))) == []


def test_the_same_run_plays_only_what_was_unfinished(released, cli, db):
    old_asks, old_sessions = rows(db, "asks"), rows(db, "sessions")
    unfinished = {row["session"] for row in old_sessions if row["status"] == "unfinished"}
    with ScriptedServer(script, PORT) as server:
        assert [cli(*run)[0] for run in RUNS] == [0, 0]
    asks, sessions = rows(db, "asks"), rows(db, "sessions")

    assert (len(old_sessions), len(unfinished), len(sessions)) == (35, 2, 6 * 6 + 2)
    assert [row["session"] for row in sessions[:35]] == [row["session"] for row in old_sessions]
    assert all(row in sessions for row in old_sessions if row["session"] not in unfinished)
    assert "unfinished" not in {row["status"] for row in sessions}

    def attempt(row):
        return tuple(row[key] for key in ("session", "chair", "turn", "round", "ask", "attempt"))

    prompts = {attempt(row): row["prompt"] for row in asks if row["prompt"]}
    assert [prompts.pop(attempt(row)) for row in old_asks if row["prompt"]] == [
        row["prompt"] for row in old_asks if row["prompt"]
    ]
    # Every call that was made is a new attempt, in a session that was unfinished or not begun.
    assert sorted(map(json.dumps, prompts.values())) == sorted(json.dumps(each["messages"]) for each in server.requests)
    assert {session for session, *_ in prompts} == unfinished | {row["session"] for row in sessions[35:]}
