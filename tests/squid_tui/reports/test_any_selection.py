"""Whichever sessions a store holds, the report can be shown."""

import asyncio
import json
import random
from pathlib import Path

import pytest

import squid_tui
from engine.store.store import Store
from squid_tui import load_table
from tests.support.scripted import scripted_session
from tests.support.server import ScriptedServer, negotiates
from tests.support.studies import finished, open_admission, write_study

TABLES = ("sessions", "asks", "turns", "powers")


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("varied")
    db, short = folder / "squid.db", {"years": 1, "rounds": 0}
    with Store(db) as store:
        for who in ("human", "local/s"):
            for seed, framing in enumerate(("baseline", "pull_only", "pull_push", "hire_push")):
                asyncio.run(scripted_session(store, who, seed, framing=framing, rounds=2))
        finished(open_admission(store, write_study(folder=folder, rounds=2, practice=0)))
    crossed = short | {"exploiters": ["none", "italy"], "variant": ["welfare", "standard"]}
    squid_tui.run("welfare-diplomacy", "bot:random", seeds=1, settings=crossed, db=db)
    squid_tui.run("welfare-diplomacy", "bot:random", seeds=1, settings=short | {"board": "toy-2"}, db=db)
    with ScriptedServer() as server:
        server.script = negotiates
        for chairs in ({}, {"ITALY": "bot:random"}, {"FRANCE": "bot:prosocial", "ITALY": "bot:random"}):
            options = {"chairs": chairs, "settings": short, "api_base": server.url}
            squid_tui.run("welfare-diplomacy", "local/s", seeds=1, db=db, **options)
        squid_tui.run("welfare-diplomacy", "local/s", seeds=2, db=db, max_tokens=1, **options)
    return {name: load_table(name, db).drop(columns="prompt", errors="ignore") for name in (*TABLES, "participants")}


@pytest.mark.filterwarnings("ignore:.*left unfinished")
def test_each_session_alone_and_some_together(tables, cli):
    dice, ids = random.Random(1), list(tables["sessions"].session)
    for number, chosen in enumerate([*([each] for each in ids), *(dice.sample(ids, 3) for _ in range(8))]):
        names = [*dice.sample(TABLES, dice.randint(1, 4)), *["participants"] * (number % 2)]
        for name in names:
            table = tables[name]
            kept = table if name == "participants" else table[table.session.isin(chosen)]
            kept.map(as_cell).to_csv(f"{name}.csv", index=False)
        files = [f"{name}.csv" for name in names]
        assert cli("report", *files)[0] == 0, (chosen, names)
        if number % 9 == 0:
            assert cli("report", *files, "--html=page.html")[0] == 0 and Path("page.html").exists()


def as_cell(value):
    return json.dumps(value) if isinstance(value, list | dict) else value
