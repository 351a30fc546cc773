"""`list --search` over 100,000 asks, and the rate of `reask` beside that of `run`, against a scripted server."""

import contextlib
import io
import random
import socket
import subprocess
import time
from itertools import accumulate
from multiprocessing import Process
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.runner import serve
from benchmarks.terminal import SQUID
from engine.asks import AskKey
from engine.journal import Entries
from engine.records import Attempt, Ending, Exchange, now
from engine.store.search_index import update_index
from engine.store.store import Store
from squid_tui.cli.dispatch import dispatch
from tests.support.playing import make_plan, reseeded

SESSIONS, ASKS, WORDS = 2000, 50, 80


def fill(store: Store) -> list[str]:
    """Replies of made-up words, as unevenly frequent as a language's. Returns the words, commonest first."""
    dice = random.Random(1)
    words = ["".join(dice.choices("etaoinshrdlucmwf", k=dice.randint(3, 9))) for _ in range(5000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    plan, prompt = make_plan("bot:random"), [{"role": "user", "content": "Vote."}]
    for seed in range(SESSIONS):
        header = reseeded(plan, seed).with_header(id=f"s{seed}").header
        replies = [" ".join(dice.choices(words, cum_weights=weights, k=WORDS)) for _ in range(ASKS)]
        attempts = [
            Attempt(
                key=AskKey("agent", turn, None, "task"),
                number=1,
                player="script",
                player_kind="model",
                at=now(),
                reasoning=reply,
                exchange=Exchange(model="script", messages=prompt, params={}, reply=reply),
            )
            for turn, reply in enumerate(replies, 1)
        ]
        store.create(header, plan.condition.record)
        store.append(header.id, Entries(attempts=attempts, ending=Ending("completed", 0, now())))
    return words


def search(db: Path, text: str) -> None:
    started = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.redirect_stderr(io.StringIO()):
        assert dispatch(["list", "--search", text, "--db", str(db)]) == 0
    print(f"{text!r}: {len(output.getvalue().splitlines()) // 2:,} hits in {time.perf_counter() - started:.2f} s")


def searching(db: Path) -> None:
    with Store(db) as store:
        words = fill(store)
        size, started = db.stat().st_size, time.perf_counter()
        update_index(store)
    seconds, growth = time.perf_counter() - started, db.stat().st_size / size - 1
    print(f"Indexing {SESSIONS * ASKS:,} asks: {seconds:.1f} s, {growth:+.0%} in size")
    long = [word for word in words if len(word) > 6]
    for text in ("not there at all", long[-1], long[200], f"{long[20]} {words[0]}", "zq"):
        search(db, text)


def reasking(db: Path) -> None:
    with socket.create_server(("127.0.0.1", 0), backlog=1024) as listening:
        server = Process(target=serve, args=(listening, 0.2, 0), daemon=True)
        server.start()
        model = ("--seat=local/script", f"--api-base=http://127.0.0.1:{listening.getsockname()[1]}/v1")
        for command in (("run", "voting-room", "--set=death=phantom", "--seeds=1-180", *model), ("reask",)):
            started = time.perf_counter()
            subprocess.run([*SQUID, *command, "--concurrency=180", f"--db={db}"], capture_output=True, check=True)
            print(f"{command[0]}: {180 * 45 / (time.perf_counter() - started):.0f} calls a second, start-up included")
        server.terminate()


if __name__ == "__main__":
    print("Targets: 0.5 s for a search that the index serves; reask as quick as run.")
    with TemporaryDirectory() as folder:
        searching(Path(folder, "searched.db"))
        reasking(Path(folder, "reasked.db"))
