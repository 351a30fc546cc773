"""Runs a program in a real pseudo-terminal, and times what it draws."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path
from statistics import median, quantiles

import psutil

SQUID = [str(Path(sys.executable).with_name("squid-tui"))]
_ESCAPES = re.compile(rb"\x1b\[[0-9;?<>=]*[ -/]*[@-~]")


class Terminal:
    def __init__(self, command: list[str], size: tuple[int, int] = (80, 24)) -> None:
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        env = os.environ | {"TERM": "xterm-256color", "COLUMNS": str(size[0]), "LINES": str(size[1])}
        # Textual's bytecode was compiled at install; without this ours would be compiled at every start.
        env.pop("PYTHONDONTWRITEBYTECODE", None)
        self._since = time.perf_counter()
        self._process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=env)
        os.close(theirs)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._ours)

    @property
    def cpu_seconds(self) -> float:
        """Unlike the clock, it hardly depends on what else the machine is doing."""
        tasks = Path(f"/proc/{self._process.pid}/task").iterdir()
        return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9

    @property
    def megabytes(self) -> float:
        return float(psutil.Process(self._process.pid).memory_info().rss / 1e6)

    def until(self, words: str) -> float:
        """Seconds from the start, or from the last key, until the words are drawn."""
        seen = b""
        while not re.search(words, _ESCAPES.sub(b"", seen).decode(errors="replace")):
            if not select.select([self._ours], [], [], 40)[0]:
                raise TimeoutError(f"{words!r} was never drawn")
            seen += os.read(self._ours, 1 << 16)
        return time.perf_counter() - self._since

    def press(self, key: str, draws: str) -> float:
        # A person's keys come after the last frame has settled.
        quiet_by = time.perf_counter() + 0.15
        while select.select([self._ours], [], [], 0.05)[0] and time.perf_counter() < quiet_by:
            os.read(self._ours, 1 << 16)
        self._since = time.perf_counter()
        os.write(self._ours, key.encode())
        return self.until(draws)


def latencies(seconds: list[float]) -> str:
    p95 = quantiles(seconds, n=20, method="inclusive")[-1]
    return f"median {median(seconds) * 1000:.0f} ms, 95th percentile {p95 * 1000:.0f} ms ({len(seconds)} keys)"
