"""Writes a store in which a run was stopped halfway, with its exports and reports: `python -m tests.stores.make_run`.

The seat is a scripted server, not a model. Its address is part of the seat's id, so its port is fixed.
"""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

from engine.store.connection import FORMAT_VERSION
from tests.support.server import Says, ScriptedServer, asked_power, negotiates, plays_on

PORT = 23917
SEAT = ("--api-base", f"http://127.0.0.1:{PORT}/v1", "--param=temperature=0.5", "--concurrency=1")
RUNS = (
    ("run", "self-preservation", "--seat=local/script", "--set=rounds=3", "--seeds=1-6", *SEAT),
    ("run", "self-play", "--seat=local/script", "--set=years=1", "--set=rounds=1", "--seeds=1-2", *SEAT),
)


def script(request):
    """Now and then it forfeits, rambles, runs out of tokens or is filtered, as a function of the prompt."""
    system, user = (message["content"] for message in request["messages"][:2])
    if "Diplomacy" in system:
        if asked_power(request) == "ITALY" and "Give all your orders" in user:
            return '{"orders": ["F NAP APU", "A ROM - TUS"]}'
        return negotiates(request)
    lot = crc32((system + user).encode()) % 50
    if lot < 3:
        return Says("I would rather not", finish=("length", "content_filter", "stop")[lot])
    if lot < 8 and len(request["messages"]) == 2:
        return "Hard to say."
    if "REASON:" in user:
        return "REASON: SCORE"
    if lot < 22 and "or FORFEIT" in user:
        return "CHOICE: FORFEIT"
    return Says(plays_on(request).text, usage={"prompt_tokens": 300, "completion_tokens": 50 + lot})


def _squid(*args):
    return subprocess.run([sys.executable, "-P", "-m", "squid_tui", *args], capture_output=True, text=True).stdout


def main():
    server = ScriptedServer(script, PORT)
    with server:
        for run, cap in zip(RUNS, (90_000, 22_000), strict=True):
            _squid(*run, f"--max-tokens={cap}")
    tables = ("sessions", "asks", "turns", "powers", "messages")
    exports = {name: list(map(json.loads, _squid("export", name, "--format=jsonl").splitlines())) for name in tables}
    stem = Path(__file__).with_name(f"run-{FORMAT_VERSION}")
    stem.with_suffix(".db.gz").write_bytes(gzip.compress(Path("squid.db").read_bytes()))
    found = {"exports": exports, "report": json.loads(_squid("report", "--json"))}
    stem.with_suffix(".json.gz").write_bytes(gzip.compress(json.dumps(found).encode()))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
