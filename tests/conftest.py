import gc
import os
import signal
from unittest.mock import patch

import pytest

from engine.effort import Stopwatch
from engine.store.store import Store
from squid_tui.cli.dispatch import dispatch
from tests.support.browser import chromium, new_page  # noqa: F401
from tests.support.plugins import commons_installed
from tests.support.server import ScriptedServer

# With litellm, pandas and Textual loaded, the usual rate of collection takes much of the suite's time.
gc.set_threshold(100_000, 20, 20)
# A shell starts a background job with Ctrl+C ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Keeps the developer's keys, endpoints, store and squid.toml out of every test."""
    monkeypatch.chdir(tmp_path)
    with patch.dict(os.environ):
        for name in list(os.environ):
            if name.endswith(("_API_KEY", "_AUTH_TOKEN", "_API_BASE", "_BASE_URL")) or name == "SQUID_TUI_DB":
                del os.environ[name]
        yield


@pytest.fixture
def db(tmp_path):
    return tmp_path / "squid.db"


@pytest.fixture
def store(db):
    with Store(db) as opened:
        yield opened


@pytest.fixture
def server():
    with ScriptedServer() as started:
        yield started


@pytest.fixture
def cli(capfd):
    """Runs a command in this process, and gives its exit status, output and errors."""

    def run(*args):
        status = dispatch(list(map(str, args)))
        output, errors = capfd.readouterr()
        return status, output.removeprefix("\ufeff"), errors

    return run


@pytest.fixture
def clock(monkeypatch):
    """The person's clock, moved by the test alone."""
    now = [0.0]
    monkeypatch.setattr("squid_tui.tui.play.game_screen.Stopwatch", lambda: Stopwatch(lambda: now[0]))
    return now


@pytest.fixture
def commons(tmp_path):
    """The example game, which has rules alone."""
    with commons_installed(tmp_path / "site"):
        yield
