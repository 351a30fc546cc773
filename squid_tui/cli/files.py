"""Writes a file that the user named, without harming a store or an earlier version."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from engine.errors import UsageError


def _is_a_store(target: Path, store: Path) -> bool:
    if target.resolve() in (Path(f"{store.resolve()}{suffix}") for suffix in ("", "-wal", "-shm")):
        return True
    if not (target.is_file() and os.access(target, os.R_OK)):
        return False
    with target.open("rb") as file:
        return file.read(15) == b"SQLite format 3"


@contextmanager
def replacing(target: Path, store: Path, encoding: str) -> Iterator[TextIO]:
    if _is_a_store(target, store):
        raise UsageError(f"{target} is a store, and would be lost. Name another file.")
    # A device or a pipe cannot be replaced, only written to.
    is_special = target.exists() and not target.is_file()
    partial = target if is_special else target.resolve().with_name(f".{target.name}.{os.getpid()}")
    try:
        with partial.open("w", encoding=encoding, newline="") as output:
            yield output
        if not is_special:
            partial.replace(target.resolve())
    except OSError as error:
        raise UsageError(f"Cannot write {target}: {error.strerror}.") from None
    finally:
        if not is_special and partial.exists():
            partial.unlink()
