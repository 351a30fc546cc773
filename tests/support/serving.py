"""A real `study serve` in a process of its own."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryFile

from yarl import URL

PATIENCE = 60


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never came true."
        time.sleep(0.02)
    return found


class Served:
    def __init__(self, study, *flags, links=0, port=0):
        command = [sys.executable, "-P", "-m", "squid_tui", "study", "serve", study, *flags]
        command += [f"--links={links}", f"--port={port}", f"--db={Path(study).with_name('squid.db')}"]
        self._errors = TemporaryFile("a+b")  # noqa: SIM115
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=self._errors, text=True)
        eventually(lambda: "Serving" in self.said or self.process.poll() is not None)
        assert self.process.poll() is None, self.said
        self.url = URL(re.search(r"(http://\S+/)\. Ctrl", self.said)[1])
        self.links = dict(self.process.stdout.readline().split() for _ in range(links))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=PATIENCE)
        self._errors.close()

    @property
    def said(self):
        return os.pread(self._errors.fileno(), 1 << 20, 0).decode()
