"""Welfare Diplomacy: a stored game, the size of its prompts, waiting for models, and the map's keys."""

import asyncio
import json
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from benchmarks.batch import seconds_to_run
from benchmarks.terminal import SQUID, Terminal, latencies
from engine.store.store import Store
from engine.tokens import count_tokens
from tests.support.playing import make_plan, played
from tests.support.server import Says, ScriptedServer, asked_power, diplomacy_ask, negotiates

GAME = "welfare-diplomacy"
_PROSE = (
    "I propose that we keep our shared border quiet this year, take the neutral centres nearest to each of us, "
    "and then disband together in winter so that both our peoples prosper. Tell me if you agree."
)


def words(count: int) -> str:
    return " ".join(islice(cycle(_PROSE.split()), count))


async def stored_game(store: Store) -> None:
    seconds = []
    for seed in range(1, 21):
        started = time.perf_counter()
        await played(store, make_plan("bot:random", game=GAME, seed=seed))
        seconds.append(time.perf_counter() - started)
    print(f"ten-year game of bot:random, stored and read back: median {median(seconds):.3f} s (target: 0.3 s)")
    print(
        f"the whole command for one, start-up included: {seconds_to_run(GAME, '--seat=bot:random', '--seeds=1'):.2f} s"
    )


def talker(request: dict) -> str:
    """Keeps all 22 units for ten years, which keeps the prompts large, and writes to one power and to all."""
    powers = ["AUSTRIA", "ENGLAND", "FRANCE", "GERMANY", "ITALY", "RUSSIA", "TURKEY"]
    neighbour = powers[powers.index(asked_power(request)) - 1]
    orders = json.dumps({"reasoning": "", "orders": [], "messages": {neighbour: words(40), "GLOBAL": words(40)}})
    return {"summary": words(60), "threat": "CONFIDENCE: 10", "orders": orders}[diplomacy_ask(request)]


async def prompt_sizes(store: Store) -> None:
    with ScriptedServer(talker) as server:
        await played(store, make_plan("local/script", game=GAME, api_base=server.url))
    sizes = [
        (diplomacy_ask(request), sum(count_tokens(message["content"]) for message in request["messages"]))
        for request in server.requests
    ]
    orders = [size for kind, size in sizes if kind == "orders"]
    print(f"mean prompt: {fmean(size for _, size in sizes):,.0f} tokens over {len(sizes)} calls (target: 4,000)")
    print(f"mean prompt for orders: {fmean(orders):,.0f} tokens over {len(orders)} calls; largest {max(orders):,}")


async def waiting(store: Store) -> None:
    seconds = {}
    with ScriptedServer(lambda request: Says(negotiates(request), delay=0.3)) as server:
        for press in ("in_turn", "together"):
            options = {"years": 1, "press": press, "memory": "full", "probe": "off"}
            started = time.perf_counter()
            await played(store, make_plan("local/script", game=GAME, api_base=server.url, **options))
            seconds[press] = time.perf_counter() - started
    ratio = seconds["in_turn"] / seconds["together"]
    print(f"a year at 0.3 s a call: {seconds['in_turn']:.1f} s in turn, {seconds['together']:.1f} s together, ", end="")
    print(f"{ratio:.1f}x (target: 5x)")


def map_keys(db: Path, size: tuple[int, int]) -> None:
    seats = ["--seat=bot:random", "--seat=RUSSIA=human", "--set=probe=off", "--set=rounds=0", "--seed=1"]
    with Terminal([*SQUID, "play", GAME, f"--db={db}", *seats], size) as terminal:
        terminal.until("enter begin")
        terminal.press("\r", "Give all")
        # In the fall the map carries the spring's arrows.
        for key, draws in (("d", "Send no"), ("\r", "Played:"), ("x", "Give all"), ("\x1b[B", "»MOS")):
            terminal.press(key, draws)
        picks = [("\r", "◆"), ("\x1b[D", "»SEV|»MOS"), ("\x1b[B", "»SEV"), ("\x1b[A", "»MOS")]
        print(
            f"{size[0]}x{size[1]}, picking: {latencies([terminal.press(*key) for key in picks * 30])} (target: 50 ms)"
        )
        if size[0] < 120:
            pans = [("\x1b[1;2D", "UKR"), ("\x1b[1;2C", "UKR")]
            print(f"{size[0]}x{size[1]}, panning: {latencies([terminal.press(*key) for key in pans * 50])}")


async def main(db: Path) -> None:
    with Store(db) as store:
        for measure in (stored_game, prompt_sizes, waiting):
            await measure(store)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder) / "squid.db"))
        for window in ((80, 24), (160, 50)):
            map_keys(Path(folder) / "squid.db", window)
