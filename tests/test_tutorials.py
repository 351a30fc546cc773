"""Runs each tutorial as a reader would, in an empty folder.

A block marked `sh` is run, and a block with title="FILE" is saved first. A block marked `console` needs a screen or a
fresh machine, and is only shown. The model's server is a scripted one.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.server import plays_on

pytestmark = pytest.mark.long

TUTORIALS = sorted((Path(__file__).parents[1] / "docs/tutorials").glob("*.md"))
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.M | re.S)

# A reader's package goes into the test's own folder, and nothing is downloaded.
PIP = """pip() {
  "$PYTHON" -m pip "${@/#-e/--upgrade}" --quiet --no-deps --no-build-isolation --no-index --no-compile --target "$SITE"
}
"""


@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.stem)
def test_a_tutorials_commands_work(page, server, tmp_path):
    server.script = plays_on
    site = tmp_path / ".site"
    env = os.environ | {
        "PYTHON": sys.executable,
        "SITE": str(site),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PYTHONPATH": os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(site)])),
    }
    ran = 0
    for language, title, text in BLOCK.findall(page.read_text("utf-8")):
        text = text.replace("http://localhost:8080/v1", server.url)
        if title:
            (tmp_path / title).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / title).write_text(text, "utf-8")
        elif language == "sh":
            done = subprocess.run(
                ["bash", "-ec", PIP + text], env=env, capture_output=True, text=True, stdin=subprocess.DEVNULL
            )
            assert done.returncode == 0, f"{text}\n{done.stdout}\n{done.stderr}"
            ran += 1
    assert ran
