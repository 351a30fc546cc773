"""Stored bot sessions through the real command, start-up included."""

import subprocess
import time
from tempfile import TemporaryDirectory

from benchmarks.terminal import SQUID


def seconds_to_run(*options: str) -> float:
    with TemporaryDirectory() as folder:
        started = time.perf_counter()
        subprocess.run([*SQUID, "run", *options, f"--db={folder}/squid.db"], check=True, capture_output=True)
        return time.perf_counter() - started


if __name__ == "__main__":
    # Phantom death makes every session last its 15 rounds.
    voting = ("voting-room", "--seat=bot:random", "--set=death=phantom")
    thousand, ten_thousand = (seconds_to_run(*voting, f"--seeds=1-{count}") for count in (1000, 10_000))
    print(f"1,000 Voting Room sessions: {thousand:.1f} s (target: 10 s)")
    print(f"10,000: {ten_thousand:.1f} s, {ten_thousand / thousand:.1f}x (target: 11x)")
