"""Signals, and output that cannot be written, in real processes."""

import os
import pty
import select
import signal
import subprocess
import sys
import termios
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.playing import COMMAND, rows
from tests.support.studies import write_study

pytestmark = [pytest.mark.long, pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux")]


class Window:
    def __init__(self, args, scratch):
        self.ours, self.theirs = pty.openpty()
        self.modes, self.drawn = termios.tcgetattr(self.theirs), b""
        env = os.environ | {"TMPDIR": str(scratch), "TERM": "xterm", "COLUMNS": "80", "LINES": "24"}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.theirs)
        self.process = subprocess.Popen([*COMMAND, *args], env=env, preexec_fn=heed_signals, **streams)

    def until(self, words):
        while words not in self.drawn:
            assert select.select([self.ours], [], [], 40)[0], self.drawn[-2000:]
            self.drawn += os.read(self.ours, 1 << 16)

    def stop(self, number):
        self.process.send_signal(number)
        for _ in range(800):
            is_over = self.process.poll() is not None
            if select.select([self.ours], [], [], 0.05)[0]:
                self.drawn += os.read(self.ours, 1 << 16)
            elif is_over:
                return
        raise AssertionError("It did not stop.")


def heed_signals():
    """A test run in the background, or under nohup, would pass on its deafness."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@contextmanager
def window(tmp_path, *args):
    (scratch := tmp_path / "scratch").mkdir()
    opened = Window(args, scratch)
    try:
        yield opened
    finally:
        opened.process.kill()
        opened.process.wait()
        os.close(opened.ours)
        os.close(opened.theirs)
    assert b"Traceback" not in opened.drawn
    assert [*scratch.iterdir(), *tmp_path.glob("squid.db-*")] == []


@pytest.mark.parametrize(
    ("args", "words", "number"),
    [
        (["play"], b"begin", signal.SIGTERM),
        (["play", "welfare-diplomacy"], b"\x1b[?1049h", signal.SIGINT),
        (["demo"], b"end the demo", signal.SIGTERM),
        (["study", "lab", "--pilot"], b"Welcome", signal.SIGTERM),
    ],
)
def test_a_signal_restores_the_terminal_and_leaves_nothing(tmp_path, args, words, number):
    write_study()
    with window(tmp_path, *args) as opened:
        opened.until(words)
        opened.stop(number)
        assert termios.tcgetattr(opened.theirs) == opened.modes
        assert opened.drawn.rindex(b"\x1b[?1049l") > opened.drawn.rindex(b"\x1b[?1049h")
        # Only the part of Kitty's keyboard mode that tells Shift+Enter from Enter.
        assert b"\x1b[>1u" in opened.drawn
        if args == ["play"]:
            assert b"To go on: squid-tui resume" in opened.drawn
            assert [row["status"] for row in rows(tmp_path / "squid.db", "sessions")] == ["unfinished"]
            for left_by_reading in tmp_path.glob("squid.db-*"):
                left_by_reading.unlink()


def test_closing_the_window_leaves_nothing(tmp_path):
    with window(tmp_path, "demo") as opened:
        opened.until(b"end the demo")
        opened.stop(signal.SIGHUP)


@pytest.mark.parametrize("module", ["pathlib", "argparse", "msgspec", "engine.store.store"])
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_during_an_import_gives_no_traceback(module, name):
    program = f"""
import os, signal, sys
sys.modules.pop({module!r}, None)
sys.addaudithook(lambda event, args: event == "import" and args[0] == {module!r} and signal.raise_signal(signal.{name}))
sys.argv[1:] = ["play"]
from squid_tui.__main__ import main
sys.exit(main())"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, preexec_fn=heed_signals)
    assert done.returncode == 1 and done.stderr.startswith("squid-tui: Stopped.") and done.stderr.count("\n") == 1


@pytest.mark.parametrize(
    "args",
    [
        "--version",
        "--help",
        "list",
        "export turns",
        "templates t",
        "study check",
        "run voting-room --seat bot:random --seeds 2",
    ],
)
def test_output_that_cannot_be_written_gives_no_traceback(cli, args):
    assert cli("run", "voting-room", "--seat=bot:random", "--seeds=1")[0] == 0
    write_study()
    env = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}

    def run(output):
        return subprocess.run([*COMMAND, *args.split()], stdout=output, stderr=subprocess.PIPE, text=True, env=env)

    with Path("/dev/full").open("w") as full:
        done = run(full)
    assert done.returncode in (1, 2)
    assert done.stderr.splitlines()[-1].startswith("squid-tui: Cannot write the output: No space left on device.")
    reader, writer = os.pipe()
    os.close(reader)
    closed = run(writer)
    os.close(writer)
    assert closed.returncode in (0, 1)
    assert not any(words in done.stderr + closed.stderr for words in ("Traceback", "Exception ignored"))
