"""One page's socket, in textual-serve's protocol: JSON lists each way, and the screen as bytes."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated

import msgspec
from aiohttp import WSMsgType, web
from msgspec import Meta, Struct

from squid_tui.study.web.process import ParticipantProcess

MAX_MESSAGE_BYTES = 1 << 20
# The page asks for no more. A screen's cost grows with its cells.
MAX_COLUMNS, MAX_ROWS = 240, 80
_CLOSING_SECONDS = 2


class Size(Struct, frozen=True):
    width: Annotated[int, Meta(ge=1, le=MAX_COLUMNS)] = 80
    height: Annotated[int, Meta(ge=1, le=MAX_ROWS)] = 24


class _Message(Struct, array_like=True, tag=str.lower):
    pass


class Stdin(_Message):
    text: str


class Resize(_Message):
    size: Size


class Ping(_Message):
    pass


class Focus(_Message):
    pass


class Blur(_Message):
    pass


_decode = msgspec.json.Decoder(Stdin | Resize | Ping | Focus | Blur).decode


class Browser:
    def __init__(self, query: Mapping[str, str]) -> None:
        try:
            self.size = msgspec.convert(dict(query), Size, strict=False)
        except msgspec.ValidationError:
            self.size = Size()
        # The heartbeat finds a dead connection, and keeps a proxy from closing a quiet one.
        self.socket = web.WebSocketResponse(heartbeat=20, max_msg_size=MAX_MESSAGE_BYTES)
        self.process: ParticipantProcess | None = None
        self._touched = asyncio.Event()

    async def draw(self, data: bytes) -> None:
        with suppress(ConnectionError):
            await self.socket.send_bytes(data)

    async def tell(self, *message: object) -> None:
        with suppress(ConnectionError):
            await self.socket.send_str(msgspec.json.encode(message).decode())

    async def close(self, *last: object) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                if last:
                    await self.tell(*last)
                await self.socket.close()

    async def is_touched_within(self, seconds: float) -> bool:
        """By a key or the mouse."""
        self._touched.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._touched.wait()
        return self._touched.is_set()

    async def listen(self) -> None:
        """Returns when the connection ends. What it cannot read is dropped."""
        async for frame in self.socket:
            if frame.type is WSMsgType.TEXT:
                with suppress(msgspec.DecodeError, RecursionError):
                    await self._take(_decode(frame.data))

    async def _take(self, message: _Message) -> None:
        if isinstance(message, Resize):
            self.size = message.size
        match message, self.process:
            case Ping(), _:
                await self.tell("pong")
            case Stdin(text), ParticipantProcess() as process:
                self._touched.set()
                await process.send_bytes(text.encode())
            case Resize(size), ParticipantProcess() as process:
                await process.set_terminal_size(size.width, size.height)
            case Focus(), ParticipantProcess() as process:
                await process.focus()
            case Blur(), ParticipantProcess() as process:
                await process.blur()
