"""Writes a store of the current format, and its exports: `python -m tests.stores.make`, once for each new format.

Every player in it is a script or a bot, whatever its seat says.
"""

import asyncio
import gzip
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.journal import Entries
from engine.store.connection import FORMAT_VERSION
from engine.store.store import Store
from squid_tui.exports.tables import all_tables
from squid_tui.sessions.playing import enter
from tests.support.playing import in_memory, make_plan, played, rows
from tests.support.scripted import scripted_session
from tests.support.server import Fails, ScriptedServer
from tests.support.studies import consenting, finished, open_admission, walk, write_study


async def sessions(store):
    for who in ("human", "local/script"):
        await scripted_session(store, who, 1, rounds=3)
    with ScriptedServer() as server:
        server.first(Fails(500), "Hard to say.")
        await played(store, make_plan("local/script", api_base=server.url, rounds=2))
    for plan in (make_plan("bot:random", rounds=3), make_plan("bot:random", game="welfare-diplomacy", years=1)):
        await played(store, plan)
        unfinished = await enter(store, plan.with_header(id=f"half{plan.header.id[4:]}", seed=2))
        store.append(unfinished.header.id, Entries((await in_memory(unfinished)).attempts[:4]))


def main(folder):
    with Store(folder / "squid.db") as store:
        asyncio.run(sessions(store))
        admission = open_admission(store, write_study(folder=folder, rounds=2, practice=1))
        finished(admission)
        asyncio.run(walk(admission, consenting(admission).pseudonym, until="game 1 result"))
        exports = {table: rows(store, table) for table in all_tables()}
    stem = Path(__file__).with_name(f"format-{FORMAT_VERSION}")
    stem.with_suffix(".db.gz").write_bytes(gzip.compress((folder / "squid.db").read_bytes()))
    stem.with_suffix(".json.gz").write_bytes(gzip.compress(json.dumps(exports).encode()))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
