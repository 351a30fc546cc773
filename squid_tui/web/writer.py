"""Runs a server's small writes off the event loop, so that all those that have gathered share one wait for the disk."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, ParamSpec, TypeVar

from engine.store.store import Store

P = ParamSpec("P")
T = TypeVar("T")


class Writer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._waiting: list[tuple[Callable[[], Any], asyncio.Future[Any]]] = []
        self._task: asyncio.Task[None] | None = None

    async def __call__(self, write: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Returns once it is on the disk. If it raises, its own transaction is undone, and no other."""
        done: asyncio.Future[T] = asyncio.Future()
        self._waiting.append((partial(write, *args, **kwargs), done))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._write_waiting())
        return await asyncio.shield(done)

    async def _write_waiting(self) -> None:
        while group := self._waiting:
            self._waiting = []
            try:
                results = await asyncio.to_thread(self._write, [write for write, _ in group])
            except Exception as error:
                results = [error] * len(group)
            for (_, done), result in zip(group, results, strict=True):
                (done.set_exception if isinstance(result, Exception) else done.set_result)(result)

    def _write(self, writes: list[Callable[[], Any]]) -> list[Any]:
        results = []
        with self._store.writing() as db:
            for write in writes:
                try:
                    results.append(write())
                except Exception as error:
                    # A full disk makes SQLite undo the whole transaction, the earlier writes with it.
                    if not db.in_transaction:
                        raise
                    results.append(error)
        return results
