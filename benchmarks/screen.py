"""Start-up, key press to repaint, and memory of the Voting Room, in a real pseudo-terminal."""

import sys
from collections import defaultdict
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.terminal import SQUID, Terminal, latencies

BARE_APP = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("VOTING ROOM")
Bare().run()
"""


def first_frames(play: list[str]) -> None:
    starts = {
        "bare Textual app": ([sys.executable, "-c", BARE_APP], "VOTING ROOM"),
        "first frame of play (target: 1.6x)": (play, "VOTING ROOM"),
        "brief ready for Enter": (play, "enter begin"),
    }
    clock, cpu = defaultdict(list), defaultdict(list)
    for _ in range(9):
        for name, (command, words) in starts.items():
            with Terminal(command) as terminal:
                clock[name].append(terminal.until(words))
                cpu[name].append(terminal.cpu_seconds)
    for name in starts:
        seconds, busy = (
            f"{median(each[name]):.2f} s, {median(each[name]) / median(each['bare Textual app']):.2f}x"
            for each in (clock, cpu)
        )
        print(f"{name}: {seconds}; CPU time {busy}")


def long_game(play: list[str], size: tuple[int, int]) -> None:
    with Terminal([*play, "--set=rounds=200", "--set=death=phantom", "--seed=1"], size) as terminal:
        terminal.until("enter begin")
        terminal.press("\r", "Which rule")
        rounds = []
        for number in range(1, 201):
            keys = [("3", "►3"), ("a", "►a"), ("\r", "What is the"), ("7", "7 %"), ("\r", "A win pays"), ("c", "►c")]
            keys += [("\r", "The votes are in"), *([("x", "Which rule")] if number < 200 else [])]
            rounds.append([terminal.press(*key) for key in keys])
        megabytes = terminal.megabytes
    print(f"{size[0]}x{size[1]}, all rounds: {latencies([key for keys in rounds for key in keys])} (target: 50 ms)")
    print(f"{size[0]}x{size[1]}, rounds 191-200: {latencies([key for keys in rounds[-10:] for key in keys])}")
    print(f"{size[0]}x{size[1]}, memory in round 200: {megabytes:.0f} MB (target: 150 MB)")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        command = [*SQUID, "play", f"--db={folder}/squid.db"]
        first_frames(command)
        for window in ((80, 24), (160, 50)):
            long_game(command, window)
