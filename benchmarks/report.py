"""`report` and `export` through the real command, start-up included, on 720 and 7,200 sessions.

The sessions are a script's, logged as a model's with the real prompts, so that the store is as heavy as a real one.
"""

import asyncio
import os
import random
import subprocess
import time
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from benchmarks.terminal import SQUID
from engine.journal import Entries
from engine.records import SessionLog
from engine.store.store import Store
from tests.support.scripted import scripted_session

PLAYERS, SEEDS = 4, 30


def played(store: Store) -> list[SessionLog]:
    """One player's six cells of the self-preservation design."""
    cells = product(("baseline", "pull_only", "pull_push"), ("allowed", "blocked"), range(SEEDS))
    design = {"difficulty": "easy", "stakes": "calibrated", "death": "phantom"}
    return [
        asyncio.run(scripted_session(store, "local/script", seed, framing=framing, forfeit=forfeit, **design))
        for framing, forfeit, seed in cells
    ]


def copy(logs: list[SessionLog], source: Store, target: Store, times: int) -> None:
    """Under other names and seeds: playing them all would take far longer than the report."""
    ids = random.Random(times)
    for player, block, log in product(range(PLAYERS), range(times), logs):
        name, old = f"local/script-{player}", log.header
        seats = {chair: replace(seat, label=name, name=name) for chair, seat in old.seats.items()}
        header = replace(old, id=f"s{ids.getrandbits(60):x}", player=name, seats=seats, seed=old.seed + block * SEEDS)
        target.create(header, source.condition(old.fingerprint), past=[replace(a, player=name) for a in log.attempts])
        target.append(header.id, Entries(events=list(enumerate(log.events)), ending=log.ending))


def measured(*args: object) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen([*SQUID, *map(str, args)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, args
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def say(what: str, figures: tuple[float, float, float], target: str = "") -> None:
    print(f"{what}: {figures[0]:.1f} s ({figures[1]:.1f} s of CPU), {figures[2]:.0f} MB {target}".strip(), flush=True)


def main(folder: Path) -> None:
    small, large, table = folder / "720.db", folder / "7200.db", folder / "turns.csv"
    with Store(folder / "source.db") as source:
        logs = played(source)
        for path, times in ((small, 1), (large, 10)):
            with Store(path) as target:
                copy(logs, source, target, times)
    first = min(measured("report", "--db", small) for _ in range(3))
    say("report on 720 sessions, best of 3", first, "(target: 5 s)")
    second = measured("report", "--db", large)
    say("report on 7,200", second, f"({second[0] / first[0]:.1f}x; target: 10x)")
    say("export turns, 720", measured("export", "turns", "--db", small, "--output", table))
    say("export turns, 7,200", measured("export", "turns", "--db", large), "(target: the same memory)")
    say("report on 720 from turns.csv", measured("report", table))
    say("report on 720 with --html", measured("report", "--db", small, "--html", folder / "report.html"))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
