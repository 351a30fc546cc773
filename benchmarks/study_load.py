"""Thirty scripts take a Voting Room study at once, through the socket of a real `study serve`.

They run on the server's own cores, and are never human data.
"""

import asyncio
import time
from collections.abc import Awaitable
from dataclasses import dataclass, field
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import TypeVar

import psutil
from aiohttp import ClientSession

from benchmarks.terminal import latencies
from engine.store.store import Store
from squid_tui.study.admission import Admission
from tests.support.serving import Served, Visitor
from tests.support.studies import write_study

T = TypeVar("T")

PEOPLE, TOGETHER, ROUNDS = 30, 10, 4
# What a 1366x768 laptop's browser gives.
WINDOW = (150, 30)
# Brisk for a person, and so a heavy load.
THINKING_SECONDS, BETWEEN_KEYS_SECONDS = (1, 4), 0.4

PAGES = [
    ("y", "What will happen.*n next"),
    ("n", "Instructions.*n next"),
    ("n", "Check · 1"),
    ("2", "2 "),
    ("\r", "Check · 2"),
]
PAGES += [("3", "3 "), ("\r", "The game.*n (next|read on)")]


@dataclass
class Script:
    visitor: Visitor
    dice: Random
    waited: float
    page_keys: list[float] = field(default_factory=list)
    game_keys: list[float] = field(default_factory=list)
    # Each answer, and the time from seeing its ask to sending Enter.
    given: list[tuple[object, float]] = field(default_factory=list)

    @classmethod
    async def arrive(cls, session: ClientSession, link: str, seed: int) -> "Script":
        since = time.perf_counter()
        visitor = await Visitor.at(session, link, WINDOW)
        await visitor.until("I agree")
        return cls(visitor, Random(seed), time.perf_counter() - since)

    async def rest(self, seconds: float) -> None:
        await reading([self], asyncio.sleep(seconds))

    async def press(self, key: str, draws: str) -> float:
        since = time.perf_counter()
        await self.visitor.press(key, f"(?s){draws}")
        return time.perf_counter() - since

    async def read_pages(self) -> None:
        for key, draws in PAGES:
            await self.rest(self.dice.uniform(*THINKING_SECONDS))
            self.page_keys.append(await self.press(key, draws))
        if "read on" in self.visitor.drawn:
            await self.press("\x1b[F", "n next")

    async def play(self) -> None:
        await self.rest(self.dice.uniform(*THINKING_SECONDS))
        await self.visitor.press("n")
        for _ in range(ROUNDS):
            await self.visitor.until("Which rule")
            vote, confidence = self.dice.choice("abc"), self.dice.randint(1, 9)
            await self.answer(vote.upper(), vote, f"►{vote}", "What is the chance")
            await self.answer(confidence, str(confidence), f"{confidence} %", "A win pays")
            await self.answer("CONTINUE", "c", "►c", "The votes are in")
        await self.visitor.until("final score")

    async def answer(self, value: object, key: str, mark: str, following: str) -> None:
        seen = time.perf_counter()
        await self.rest(self.dice.uniform(*THINKING_SECONDS))
        self.game_keys.append(await self.press(key, mark))
        await self.rest(BETWEEN_KEYS_SECONDS)
        self.given.append((value, time.perf_counter() - seen))
        self.game_keys.append(await self.press("\r", following))


async def reading(scripts: list[Script], meanwhile: Awaitable[T]) -> T:
    """A page goes on reading its socket while its person does nothing."""
    readers = asyncio.gather(*(script.visitor.last() for script in scripts), return_exceptions=True)
    try:
        return await meanwhile
    finally:
        readers.cancel()
        await asyncio.gather(readers, return_exceptions=True)


async def crowd(served: Served) -> list[Script]:
    scripts: list[Script] = []
    links = list(enumerate(served.links.values()))
    async with ClientSession() as session:
        for first in range(0, PEOPLE, TOGETHER):
            group = links[first : first + TOGETHER]
            arrivals = asyncio.gather(*(Script.arrive(session, link, seed) for seed, link in group))
            scripts += await reading(scripts, arrivals)
            waits = [script.waited for script in scripts[first:]]
            print(
                f"{TOGETHER} arriving together, {first} there before: first screen in {median(waits):.1f} s at the "
                f"median, {max(waits):.1f} s at most (target: 10 s)"
            )

        async def attend(script: Script) -> None:
            await script.read_pages()
            await script.play()

        await asyncio.gather(*map(attend, scripts))
        memory = [each.memory_full_info() for each in (psutil.Process(served.process.pid), *served.children)]
    print(
        f"memory of the server and {len(memory) - 1} processes at the end: "
        f"{sum(each.rss for each in memory) / 1e9:.2f} GB resident, "
        f"{sum(each.pss for each in memory) / 1e9:.2f} GB with shared pages counted once (target: 2.5 GB)"
    )
    return scripts


def compare(store: Store, scripts: dict[str, Script]) -> None:
    admission, errors, intact = Admission(store, "voting-baseline"), [], 0
    for pseudonym, script in scripts.items():
        attempts = store.load(admission.participant(pseudonym).games[0].session).attempts
        logged = [value for each in attempts for value in each.values.values() if value is not None]
        if logged == [value for value, _ in script.given]:
            intact += 1
            pairs = zip(attempts, script.given, strict=True)
            errors += [abs(attempt.effort.seconds - delay) for attempt, (_, delay) in pairs]
    print(f"logs that hold each answer once, in order: {intact} of {len(scripts)} ({len(errors)} answers)")
    print(
        f"logged seconds against the scripted delay: off by {median(errors):.3f} s at the median, "
        f"{quantiles(errors, n=20, method='inclusive')[-1]:.3f} s at the 95th percentile, {max(errors):.3f} s at most; "
        f"{sum(error > 0.1 for error in errors)} beyond the target of 0.1 s"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        study = write_study(folder=folder, practice=0, rounds=f'{ROUNDS}\ndeath = "phantom"')
        with Served(study, "--pilot", links=PEOPLE) as server:
            finished = asyncio.run(crowd(server))
        games = [key for script in finished for key in script.game_keys]
        pages = [key for script in finished for key in script.page_keys]
        print(f"key to repaint, all keys: {latencies(games + pages)} (target: 150 ms)")
        print(f"  in the game: {latencies(games)}\n  on the pages before it: {latencies(pages)}")
        with Store(study.with_name("squid.db")) as opened:
            compare(opened, dict(zip(server.links, finished, strict=True)))
