"""Opening and jumping in a long replay, a huge reply on screen, and the demo's start."""

import asyncio
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.diplomacy import GAME, talker
from benchmarks.terminal import SQUID, Terminal, latencies
from engine.store.store import Store
from tests.support.playing import make_plan, played
from tests.support.server import ScriptedServer, plays_on

LARGE = (160, 50)


def rambles(request: dict) -> str:
    return "I weigh the three options once more. " * 2703 + str(plays_on(request).text)


async def record(db: Path) -> tuple[str, str]:
    with Store(db) as store, ScriptedServer(talker) as server:
        long_game = await played(store, make_plan("local/script", game=GAME, api_base=server.url))
        server.script = rambles
        huge_replies = await played(store, make_plan("local/script", api_base=server.url, rounds=1))
    print(f"the ten-year game has {len(long_game.attempts)} model calls")
    return long_game.header.id, huge_replies.header.id


def replay(db: Path, session: str) -> None:
    command, opened = [*SQUID, "replay", session, f"--db={db}"], []
    for _ in range(5):
        with Terminal(command, LARGE) as terminal:
            opened.append(terminal.until("MUN"))
    print(f"opening it, from the command to the map: median {median(opened):.2f} s (target: 1 s)")
    with Terminal(command, LARGE) as terminal:
        terminal.until("MUN")
        print(f"jumps: {latencies([terminal.press(digit, 'MUN') for digit in '5193827460' * 5])} (target: 100 ms)")


def huge_reply(db: Path, session: str) -> None:
    with Terminal([*SQUID, "replay", session, f"--db={db}"], LARGE) as terminal:
        terminal.until("I weigh")
        steps = [terminal.press(*key) for key in [("\x1b[C", "CONFIDENCE"), ("\x1b[D", "VOTE")] * 10]
        print(f"100,000-character replies, stepping: {latencies(steps)}")
        print(f"opening the inspector on one: {terminal.press('i', 'try 1') * 1000:.0f} ms")
        terminal.until("tokens by section")
        print(f"scrolling it: {latencies([terminal.press(chr(27) + '[6~', 'weigh') for _ in range(20)])}")


def demo(db: Path) -> None:
    with Terminal([*SQUID, "demo", f"--db={db}"]) as terminal:
        print(f"demo, to its first question: {terminal.until('threat'):.2f} s (target: 3 s)")
        print(f"demo, to its invitation: {terminal.until('Your turn'):.0f} s")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        store_path = Path(folder) / "squid.db"
        diplomacy, voting = asyncio.run(record(store_path))
        replay(store_path, diplomacy)
        huge_reply(store_path, voting)
        demo(store_path)
