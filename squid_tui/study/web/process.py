"""One participant's process, started with no shell and with none of the server's secrets but those it needs."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager

from squid_tui.study.definition import Study
from squid_tui.study.keys import key_variables
from squid_tui.study.participant import PSEUDONYM_VARIABLE, STORE_VARIABLE

COMMAND = (sys.executable, "-P", "-m", "squid_tui.study.participant")
_EXIT_SECONDS = 3

_FOR_PYTHON = {
    *("PATH", "HOME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR", "LD_LIBRARY_PATH", "SYSTEMROOT"),
    *("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "PYTHONPYCACHEPREFIX"),
}
# A proxy's address may hold a password.
_FOR_MODELS = {
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE"),
}
_FOR_TEXTUAL = {
    "TEXTUAL_DRIVER": "squid_tui.study.web.driver:TetheredDriver",
    "TEXTUAL_COLOR_SYSTEM": "truecolor",
    "TEXTUAL_FPS": "60",
}


def environment(study: Study, store: Path, pseudonym: str) -> dict[str, str]:
    has_model = study.company is not None and study.company.kind == "model"
    names = _FOR_PYTHON | _FOR_MODELS if has_model else _FOR_PYTHON
    inherited = {name: value for name, value in os.environ.items() if name.upper() in names}
    ours = {STORE_VARIABLE: str(store.resolve()), PSEUDONYM_VARIABLE: pseudonym}
    return inherited | key_variables(study) | _FOR_TEXTUAL | ours


async def _ignore(*_: str) -> None:
    """A study opens no address and offers no download, and its end is known from the process."""


class ParticipantProcess(AppService):
    def __init__(self, variables: dict[str, str], draw: Callable[[bytes], Awaitable[None]]) -> None:
        super().__init__("", write_bytes=draw, write_str=_ignore, close=_ignore, download_manager=DownloadManager())
        self._variables = variables
        self._has_started = asyncio.Event()

    async def _open_app_process(self, width: int = 80, height: int = 24) -> Process:
        variables = self._variables | {"COLUMNS": str(width), "ROWS": str(height)}
        # A session of its own keeps the researcher's Ctrl+C from reaching it before the server has let go.
        self._process = await asyncio.create_subprocess_exec(
            *COMMAND, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=variables, start_new_session=True
        )
        self._stdin = self._process.stdin
        return self._process

    async def send_meta(self, data: dict[str, str | int | bool | None]) -> bool:
        return self._stdin is not None and await super().send_meta(data)

    async def send_bytes(self, data: bytes) -> bool:
        """Keys that were pressed before there was anything to see are dropped."""
        return self._has_started.is_set() and await super().send_bytes(data)

    async def on_data(self, payload: bytes) -> None:
        self._has_started.set()
        await super().on_data(payload)

    async def start(self, width: int, height: int) -> None:
        """Returns once it draws, or has ended."""
        await super().start(width, height)
        assert self._task
        self._task.add_done_callback(lambda _: self._has_started.set())
        await self._has_started.wait()

    async def exit_status(self) -> int:
        assert self._task and self._process
        await asyncio.wait([self._task])
        self._task.result()
        return await self._process.wait()

    async def stop(self) -> None:
        """It waits on nothing in the browser, whose connection may be dead."""
        if not (self._task and self._process):
            return
        self.stdin.close()
        self._task.cancel()
        await asyncio.wait([self._task])
        with suppress(TimeoutError):
            await asyncio.wait_for(self._process.communicate(), _EXIT_SECONDS if self._has_started.is_set() else 0)
        if self._process.returncode is None:
            with suppress(ProcessLookupError):
                self._process.kill()
            await self._process.communicate()
