"""The runner under load, through the real command, against a scripted server in another process."""

import asyncio
import os
import socket
import subprocess
import time
from datetime import datetime
from itertools import count
from multiprocessing import Process
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from aiohttp import web

from benchmarks.terminal import SQUID
from engine.store.store import Store
from tests.support.server import plays_on

CALLS_A_ROUND = 3
FIRST_RELEASE = "5b6c55a"


def serve(listening: socket.socket, delay: float, refuses_every: int) -> None:
    calls = count(1)

    async def complete(request: web.Request) -> web.Response:
        if refuses_every and next(calls) % refuses_every == 0:
            return web.json_response({"error": {"message": "Slow down."}}, status=429)
        says = plays_on(await request.json())
        await asyncio.sleep(delay)
        choice = {"index": 0, "message": {"role": "assistant", "content": says.text}, "finish_reason": "stop"}
        usage = {"total_tokens": 400, **says.usage}
        return web.json_response({"id": "1", "model": "script", "created": 1, "choices": [choice], "usage": usage})

    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    web.run_app(app, sock=listening, print=None, backlog=1024, access_log=None)


def measure(
    seat: str,
    at_once: int,
    delay: float,
    rounds: int,
    *options: str,
    refuses_every: int = 0,
    source: Path | None = None,
) -> float:
    """Returns calls a second. `source` is the folder of another version to run."""
    with socket.create_server(("127.0.0.1", 0), backlog=1024) as listening, TemporaryDirectory() as folder:
        server = Process(target=serve, args=(listening, delay, refuses_every), daemon=True)
        server.start()
        db, started = Path(folder, "squid.db"), time.perf_counter()
        command = [
            *(*SQUID, "run", "voting-room", f"--seat={seat}", f"--db={db}", "--set=death=phantom", *options),
            *(f"--set=rounds={rounds}", f"--seeds=1-{at_once}", f"--concurrency={at_once}"),
            f"--api-base=http://127.0.0.1:{listening.getsockname()[1]}/v1",
        ]
        env = os.environ | {"OPENAI_API_KEY": "none", "PYTHONPATH": str(source or "")}
        run = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=env)
        _, status, usage = os.wait4(run.pid, 0)
        whole = time.perf_counter() - started
        server.terminate()
        with Store(db, write=False) as store:
            logs = [store.load(header.id) for header, _ in store.sessions()]
    attempts = [attempt for log in logs for attempt in log.attempts]
    assert status == 0 and len(attempts) == at_once * rounds * CALLS_A_ROUND, "an answer was not committed"
    # From the first session's creation to the last ending, which leaves out imports.
    first = min(datetime.fromisoformat(log.header.started_at) for log in logs)
    span = (max(datetime.fromisoformat(log.ending.at) for log in logs) - first).total_seconds()
    print(
        f"{' '.join((seat, *options))}, {at_once} at once, {delay:g} s a call: "
        f"{len(attempts) / span:.0f} calls a second, "
        f"{span / (rounds * CALLS_A_ROUND * delay):.2f}x the ideal time ({whole:.1f} s with start-up), "
        f"median logged seconds {median(each.effort.seconds for each in attempts):.3f}, "
        f"{usage.ru_maxrss / 1024:.0f} MB in the largest process"
    )
    return len(attempts) / span


def against_first_release() -> None:
    with TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", FIRST_RELEASE], capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        pairs = [
            [measure("local/script", 180, 0.2, 15, source=each) for each in (Path(folder), None)] for _ in range(3)
        ]
    before, calm = map(median, zip(*pairs, strict=True))
    print(f"{calm:.0f} calls a second against {before:.0f} at {FIRST_RELEASE}: {calm / before:.2f}x (target: 1.4x)")
    refused = measure("local/script", 180, 0.2, 15, refuses_every=10)
    print(f"with every tenth call a 429: {refused / calm:.0%} of the calm rate (target: 50%)")


if __name__ == "__main__":
    print("Targets: 300 MB; 1.1x the ideal time at 1 s a call; logged seconds within 20%.")
    against_first_release()
    measure("openai/script", 60, 1, 15)
    measure("local/script", 180, 0.2, 15, "--workers=2")
