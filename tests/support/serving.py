"""A real `study serve`, and scripts that visit it by its socket or in a browser. They are never human data."""

import asyncio
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryFile

import psutil
from aiohttp import WSMsgType
from yarl import URL

PATIENCE = 60
_ESCAPES = re.compile(r"\x1b\[[0-9;?<>=]*[ -/]*[@-~]")
_WATCH = """async ([words, patience]) => {
    const {terminal} = await import("./page.js"), notice = document.getElementById("notice");
    const line = (_, y) => terminal.buffer.active.getLine(y).translateToString();
    const text = () => notice.hidden ? Array.from({length: terminal.rows}, line).join("\\n") : notice.innerText;
    for (const end = Date.now() + patience; Date.now() < end && !new RegExp(words, "s").test(text()); )
        await new Promise((go) => setTimeout(go, 20));
    return text();
}"""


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

    @property
    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)


class Visitor:
    """Speaks as the page does."""

    def __init__(self, socket):
        self.socket = socket
        self.notices = []
        self.drawn = ""

    @classmethod
    async def at(cls, session, link, size=(80, 24), **more):
        link = URL(link)
        address = (link / "socket").with_query({**link.query, "width": size[0], "height": size[1], **more})
        return cls(await session.ws_connect(address, origin=str(link.origin()), compress=15))

    async def read(self):
        """Takes one message, and returns whether there can be more."""
        frame = await self.socket.receive()
        if frame.type is WSMsgType.BINARY:
            self.drawn += _ESCAPES.sub("", frame.data.decode())
        elif frame.type is WSMsgType.TEXT:
            self.notices.append(json.loads(frame.data))
        return frame.type in (WSMsgType.BINARY, WSMsgType.TEXT)

    async def until(self, words):
        """Waits for them on the screen or in a notice, since the last key."""
        async with asyncio.timeout(PATIENCE):
            while not (found := re.search(words, self.drawn) or re.search(words, str(self.notices[-1:]))):
                assert await self.read(), (words, self.notices, self.drawn[-2000:])
        return found

    async def press(self, keys, draws=None):
        self.drawn = ""
        await self.socket.send_json(["stdin", keys])
        return await self.until(draws) if draws else None

    async def last(self):
        """The notice with which the server ends the visit, if there is one."""
        async with asyncio.timeout(PATIENCE):
            while await self.read():
                pass
        return next((message[1] for message in self.notices if message[0] == "last"), None)


class Tab:
    """A Playwright page. The screen is a canvas, so its text is read from the terminal behind it."""

    def __init__(self, page, link):
        self.page = page
        self.fetched, self.errors = [], []
        page.set_default_timeout(PATIENCE * 1000)
        page.on("request", lambda request: self.fetched.append(request.url))
        page.on("websocket", lambda socket: self.fetched.append(socket.url))
        page.on("pageerror", self.errors.append)
        page.on("console", lambda message: "Content Security" in message.text and self.errors.append(message.text))
        page.goto(link)

    def terminal(self, function):
        return self.page.evaluate(f"import('./page.js').then(({{terminal}}) => ({function})(terminal))")

    def until(self, words):
        """Returns all that is in sight, once it matches a JavaScript pattern in which a dot spans lines."""
        text = self.page.evaluate(_WATCH, [words, PATIENCE * 1000])
        assert re.search(words, text, re.DOTALL), text
        return text

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def leave(self, title, key="n"):
        """Reads a page of text to its end, and presses its key."""
        if "n read on" in self.until(f"─ {title} ─.*(n read on|{key} (next|I agree|close|return))"):
            self.press("End")
            self.until(f"{key} (next|I agree|close|return)")
        self.press(key)
