"""Fifty tables of nine scripts play the Voting Room at once through `study serve`. They are never human data."""

import asyncio
import re
import time
from collections import defaultdict
from contextlib import chdir
from html import unescape
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import psutil
from yarl import URL

from benchmarks.study_load import spread, visitors
from engine.store.store import Store
from squid_tui.study.admission import Admission
from tests.support.serving import Served
from tests.support.tables import up_to_the_lobby, write_table_study
from tests.support.visitors import Visitor

TABLES, PLAYERS, ROUNDS, THINKING_SECONDS, ARRIVAL_SECONDS = 50, 9, 2, (2, 8), 10

# By person and round: when they sent their decision, and when they had the page with the votes.
Times = dict[tuple[str, int], tuple[float, float]]


async def has_changed(visitor: Visitor) -> bool:
    """The request that a waiting page's script keeps open."""
    found = re.search(r'(?:data-wait="|url=)(wait\?[^"]+)', visitor.page.html)
    assert found, visitor.page.text
    address = visitor.url.join(URL(unescape(found[1])))
    async with visitor.session.get(address, headers={"Accept": "application/json"}) as reply:
        return bool((await reply.json())["changed"])


async def next_ask(visitor: Visitor) -> None:
    while not visitor.page.has("_page"):
        if await has_changed(visitor) or 'id="lobby"' in visitor.page.html:
            await visitor.get()


async def attend(pseudonym: str, visitor: Visitor, link: str, times: Times) -> None:
    dice = Random(pseudonym)
    await asyncio.sleep(dice.uniform(0, ARRIVAL_SECONDS))
    await visitor.get(link)
    await next_ask(visitor)
    for number in range(1, ROUNDS + 1):
        for _ in ("task", "confidence", "decision"):
            assert "data-wait" not in visitor.page.html
            await asyncio.sleep(dice.uniform(*THINKING_SECONDS))
            sent = time.perf_counter()
            await visitor.send(visitor.page.plain_answer())
            await next_ask(visitor)
        assert f"Votes of round {number}" in visitor.page.text
        times[pseudonym, number] = sent, time.perf_counter()


async def play(served: Served, path: Path) -> Times:
    times: Times = {}
    async with visitors(served, path) as people:
        await asyncio.gather(*(attend(name, each, served.links[name], times) for name, each in people.items()))
    return times


def measure() -> None:
    path = write_table_study(
        people=PLAYERS, rounds=ROUNDS + 1, framing='"survival"', death='"phantom"', answer_seconds=60
    )
    with Served(path, links=TABLES * PLAYERS) as served, Store(path.with_name("squid.db")) as store:
        admission = Admission(store, "tables")
        for link in served.links.values():
            up_to_the_lobby(admission, URL(link).query["link"])
        server = psutil.Process(served.process.pid)
        cpu, began = sum(server.cpu_times()[:2]), time.perf_counter()
        times = asyncio.run(play(served, path))
        busy = (sum(server.cpu_times()[:2]) - cpu) / (time.perf_counter() - began)
        megabytes = server.memory_info().rss / 1e6
        tables = {each.pseudonym: each.games[0].session for each in admission.participants()}
        logged = sum(len(store.load(each).attempts) for each in set(tables.values()))
    reveals = defaultdict(list)
    for (pseudonym, number), own in times.items():
        reveals[tables[pseudonym], number].append(own)
    delays = [seen - max(sent for sent, _ in table) for table in reveals.values() for _, seen in table]
    print(f"{len(set(tables.values()))} tables, from the last answer to each reveal: {spread(delays)} (target: 500 ms)")
    print(f"the server: {megabytes:.0f} MB (target: 500 MB), and {busy:.0%} of a core")
    print(f"answers logged: {logged:,} of {3 * len(times):,}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, chdir(scratch):
        measure()
