"""Writes a file that the user named, without harming a store, a file of another kind or an earlier version."""

# Unlike Path's, the tests of os.path do not raise on a name that is too long or a folder that is closed.
# ruff: noqa: PTH110, PTH111, PTH112, PTH113

import os
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from mimetypes import guess_type
from pathlib import Path
from typing import TextIO

from engine.errors import UsageError

_PAGES = (".html", ".htm")
# How an export in each format begins.
_EXPORTS = {"csv": (b"session,", b"participant,"), "jsonl": (b'{"session"', b'{"participant"')}


def _start(target: Path) -> bytes:
    if not (os.path.isfile(target) and os.access(target, os.R_OK)):
        return b""
    with target.open("rb") as file:
        return file.read(100).removeprefix(BOM_UTF8)


def _is_special(target: Path) -> bool:
    """A device or a pipe cannot be replaced, only written to."""
    return os.path.exists(target) and not os.path.isfile(target)


def _refuse_a_store(target: Path, store: Path) -> None:
    own = (f"{os.path.realpath(store)}{suffix}" for suffix in ("", "-wal", "-shm"))
    if os.path.realpath(target) in own or _start(target).startswith(b"SQLite format 3"):
        raise UsageError(f"{target} is a store, and would be lost. Name another file.")


def page_path(name: str, store: Path, inputs: Sequence[str] = ()) -> Path:
    """What --html names, checked before any work is done."""
    page = Path(name).expanduser()
    _refuse_a_store(page, store)
    # A link leads to the file that would be replaced.
    real = Path(os.path.realpath(page))
    is_input = any(os.path.realpath(os.path.expanduser(each)) == str(real) for each in inputs)
    is_data = is_input or _start(page).startswith((*_EXPORTS["csv"], *_EXPORTS["jsonl"]))
    # A name of no known kind will do, such as a temporary file's, unless it holds something other than a page.
    is_free = guess_type(real.name)[0] in (None, "application/xhtml+xml") and _start(page)[:14].lower() in (
        b"",
        b"<!doctype html",
    )
    if is_data or not (real.suffix.lower() in _PAGES or is_free or _is_special(page)):
        harm = f"and would overwrite {page}" if os.path.exists(page) else "whose name ends in .html or .htm"
        raise UsageError(f"--html names the web page to write, {harm}. Try --html page.html.")
    return page


def figures_folder(name: str) -> Path:
    """What --figures names, checked before any work is done."""
    folder = Path(name).expanduser()
    if not name or any(os.path.exists(each) and not os.path.isdir(each) for each in (folder, *folder.parents)):
        raise UsageError(f"--figures names a folder to write into, which {name!r} cannot be. Try --figures figures.")
    return folder


def write_figures(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    """They replace earlier figures of the same names, but never a store or an exported table."""
    contents = {folder / name: content for name, content in files}
    for target in contents:
        if _start(target).startswith((b"SQLite format 3", *_EXPORTS["csv"], *_EXPORTS["jsonl"])):
            raise UsageError(f"{target} holds data, and would be lost. Name another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for target, content in contents.items():
            target.write_bytes(content)
    except OSError as error:
        raise UsageError(f"Cannot write into {folder}: {error.strerror}.") from None
    print(f"Wrote {len(contents):,} files into {folder}.", file=sys.stderr)


def check_export_path(target: Path, store: Path, form: str) -> None:
    """An export may replace any file that is named for its format, and an earlier export not named for the other."""
    _refuse_a_store(target, store)
    start, named = _start(target), Path(os.path.realpath(target)).suffix.lower()[1:]
    earlier = _EXPORTS[form] if named in _EXPORTS else (*_EXPORTS["csv"], *_EXPORTS["jsonl"])
    if start and not (named == form or start.startswith(earlier)):
        raise UsageError(f"{target} is no {form.upper()} export, and would be lost. Name another file, or delete it.")


def bundle_path(name: str, store: Path) -> Path:
    _refuse_a_store(target := Path(name).expanduser(), store)
    if Path(os.path.realpath(target)).suffix.lower() != ".zip":
        raise UsageError("A bundle is a zip file. Give a name that ends in .zip, such as supplement.zip.")
    return target


@contextmanager
def replacing_file(target: Path) -> Iterator[Path]:
    """Gives a file to write, which takes the target's place once it is whole."""
    is_special = _is_special(target)
    partial = target if is_special else target.resolve().with_name(f".{target.name}.{os.getpid()}")
    try:
        yield partial
        if not is_special:
            partial.replace(target.resolve())
    except OSError as error:
        raise UsageError(f"Cannot write {target}: {error.strerror}.") from None
    finally:
        if not is_special and os.path.exists(partial):
            partial.unlink()


@contextmanager
def replacing(target: Path, encoding: str) -> Iterator[TextIO]:
    with replacing_file(target) as partial, partial.open("w", encoding=encoding, newline="") as output:
        yield output
