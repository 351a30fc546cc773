"""Edits a prompt or a template, in place or in the user's own editor."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Awaitable, Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.text import Text
from textual.app import ComposeResult, SuspendNotSupported
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static, TextArea

from engine.errors import SquidError, UsageError
from engine.template_files import MAX_TEMPLATE_BYTES, read_template
from engine.text import storable, visible
from squid_tui.tui.widgets.clickable import KeyBar
from squid_tui.tui.widgets.dialogs import confirm_discarding


def split_command(command: str) -> list[str]:
    """As a shell would, but a Windows path keeps its backslashes, and a program's path may hold spaces."""
    if shutil.which(command):
        return [command]
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt" or re.match(r"""\s*["']?([A-Za-z]:|\.{0,2})\\""", command):
        words.escape = ""
    return list(words)


def edited_outside(text: str) -> str:
    if not (command := os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise UsageError("Set $EDITOR to edit outside this window.")
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "prompt.j2").write_text(text, encoding="utf-8")
        try:
            subprocess.run([*split_command(command), str(path)], check=True)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            raise UsageError(f"The editor `{command}` failed: {error}") from None
        return read_template(path)


class Editor(Screen[bool]):
    """It stays open, with the error, until the text is accepted or given up."""

    BINDINGS = [
        Binding("ctrl+s", "save", priority=True),
        Binding("ctrl+o", "outside", priority=True),
        Binding("escape", "cancel", priority=True),
    ]

    def __init__(self, name: str, text: str, accept: Callable[[str], Awaitable[None]]) -> None:
        super().__init__()
        self._accept = accept
        self.area = TextArea(visible(text), show_line_numbers=True, classes="page")
        self._before = self.area.text
        self.area.border_title = Text(name)
        self._notice = Static(id="notice")

    def compose(self) -> ComposeResult:
        yield from (self.area, self._notice)
        yield KeyBar([("ctrl+s", "use it"), ("ctrl+o", "open in $EDITOR"), ("escape", "cancel")])

    @property
    def has_typed_text(self) -> bool:
        return self.area.text != self._before

    @property
    def draft(self) -> str:
        return storable(self.area.text) if self.has_typed_text else ""

    def action_cancel(self) -> None:
        if self.has_typed_text:
            confirm_discarding(self.app, lambda: self.call_later(self.action_dismiss, False))
        else:
            self.dismiss(False)

    async def action_save(self) -> None:
        try:
            if len(text := storable(self.area.text)) > MAX_TEMPLATE_BYTES:
                raise UsageError(f"This is longer than the limit of {MAX_TEMPLATE_BYTES:,} characters.")
            await self._accept(text)
        except SquidError as error:
            self._notice.update(Text(visible(str(error))))
        else:
            self.dismiss(True)

    async def action_outside(self) -> None:
        result: str | SquidError
        try:
            with self.app.suspend():
                # An error that left this block would leave the app suspended.
                try:
                    result = edited_outside(self.area.text)
                except SquidError as error:
                    result = error
        except SuspendNotSupported:
            result = UsageError("This terminal cannot hand over to an editor.")
        if isinstance(result, SquidError):
            self._notice.update(Text(visible(str(result))))
        else:
            self.area.load_text(visible(result))
            await self.action_save()
