"""Scripts take a study at once through a real `study serve`. They run on the server's cores, and are never human data.

`python -m benchmarks.study_load crowd` or `… bots` runs one of the two parts.
"""

import asyncio
import re
import sys
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import psutil

from engine.store.store import Store
from squid_tui.study.admission import Admission
from squid_tui.study.loading import load_study
from tests.support.serving import Served
from tests.support.studies import write_study
from tests.support.visitors import Visitor

PEOPLE, THINKING_SECONDS, CROWD_SECONDS = 500, (2, 8), 70
# All links are opened within this time.
ARRIVAL_SECONDS = 5
READERS, BOTS_SECONDS = 20, 15


def spread(seconds: list[float]) -> str:
    high = quantiles(seconds, n=20, method="inclusive")[-1]
    return (
        f"{1000 * median(seconds):.0f} ms at the median, {1000 * high:.0f} ms at the 95th percentile, "
        f"{1000 * max(seconds):.0f} ms at most, of {len(seconds):,}"
    )


@asynccontextmanager
async def visitors(served: Served, path: Path) -> AsyncIterator[dict[str, Visitor]]:
    right = [each.answer for each in load_study(path).file.comprehension.questions]
    async with AsyncExitStack() as stack:
        made = {pseudonym: Visitor(served.url, right) for pseudonym in served.links}
        for visitor in made.values():
            await stack.enter_async_context(visitor.session)
        yield made


async def kilobytes(visitor: Visitor) -> str:
    """The page with all its styles and scripts, uncompressed."""
    sizes = [len(visitor.page.html.encode())]
    for address in re.findall(r'"(static/[^"]+)"', visitor.page.html):
        async with visitor.session.get(visitor.url / address) as reply:
            sizes.append(len(await reply.read()))
    return f"{sum(sizes) / 1000:.0f} KB (target: 200 KB)"


async def crowd(served: Served, path: Path) -> dict[str, list[int]]:
    """Returns the number that each person typed as reasoning with each answer."""
    in_game: list[float] = []
    before: list[float] = []
    given: dict[str, list[int]] = {}
    deadline = time.monotonic() + CROWD_SECONDS

    async def attend(pseudonym: str, visitor: Visitor) -> None:
        dice, sent = Random(pseudonym), given.setdefault(pseudonym, [])
        await asyncio.sleep(dice.uniform(0, ARRIVAL_SECONDS))
        await visitor.get(served.links[pseudonym])
        while time.monotonic() + (thinking := dice.uniform(*THINKING_SECONDS)) < deadline:
            await asyncio.sleep(thinking)
            is_ask, since = visitor.page.has("reasoning"), time.perf_counter()
            if is_ask:
                sent.append(dice.randrange(10**9))
                await visitor.send(visitor.page.plain_answer() | {"reasoning": str(sent[-1])})
            else:
                await visitor.step()
            while visitor.page.wait_url:
                await visitor.step()
            (in_game if is_ask else before).append(time.perf_counter() - since)

    async with visitors(served, path) as people:
        first = next(iter(people))
        await people[first].get(served.links[first])
        print(f"the first page: {await kilobytes(people[first])}")
        await asyncio.gather(*(attend(*each) for each in people.items()))
        print(f"a page of the Voting Room: {await kilobytes(people[first])}")
    print(f"{PEOPLE} at once, from a post to the next page: {spread(in_game + before)} (target: 150 ms)")
    print(f"  in the game: {spread(in_game)}\n  before it: {spread(before)}")
    server = psutil.Process(served.process.pid)
    megabytes, cpu = server.memory_info().rss / 1e6, sum(server.cpu_times()[:2])
    print(f"the server: {megabytes:.0f} MB (target: 400 MB), and {cpu:.0f} s of CPU")
    return given


def measure_crowd(folder: str) -> None:
    path = write_study(folder=folder, participants=PEOPLE, practice=0, rounds='15\ndeath = "phantom"')
    with Served(path, links=PEOPLE) as served:
        given = asyncio.run(crowd(served, path))
    with Store(path.with_name("squid.db"), write=False) as store:
        whole = 0
        for each in Admission(store, "voting-baseline").participants():
            logged = [int(attempt.reasoning) for game in each.games for attempt in store.load(game.session).attempts]
            whole += logged == given[each.pseudonym]
    print(f"logs with each answer once, in order: {whole} of {PEOPLE} ({sum(map(len, given.values())):,} answers)")


async def beside_bots(served: Served, path: Path) -> None:
    seconds: list[float] = []

    async def read(visitor: Visitor) -> None:
        """Its pages are a form that is refused, which takes no bot's turn."""
        while True:
            await asyncio.sleep(Random().uniform(0.5, 1.5))
            since = time.perf_counter()
            await visitor.send({"answer": ""})
            await visitor.get()
            seconds.append(time.perf_counter() - since)

    async def hurry(visitor: Visitor) -> None:
        while not visitor.page.is_last:
            await visitor.step()

    async with visitors(served, path) as people:
        for pseudonym, visitor in people.items():
            await visitor.get(served.links[pseudonym])
            await visitor.reach("About you")
        player, *readers = people.values()
        await player.reach("confidence")
        await player.step()
        await player.reach("reasoning")
        print(f"a page of Welfare Diplomacy: {await kilobytes(player)}")
        cpu = sum(psutil.Process(served.process.pid).cpu_times()[:2])
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(hurry(player), *map(read, readers)), BOTS_SECONDS)
        busy = (sum(psutil.Process(served.process.pid).cpu_times()[:2]) - cpu) / BOTS_SECONDS
    print(f"others' pages while one person's six raiders keep {busy:.0%} of a core busy: {spread(seconds)}")


def measure_bots(folder: str) -> None:
    path = write_study("welfare-diplomacy", folder=folder, company='"bot:raider"', years=30, practice=0)
    with Served(path, links=READERS + 1) as served:
        asyncio.run(beside_bots(served, path))


if __name__ == "__main__":
    for name, measure in (("crowd", measure_crowd), ("bots", measure_bots)):
        if name in (sys.argv[1:] or [name]):
            with TemporaryDirectory() as scratch:
                measure(scratch)
