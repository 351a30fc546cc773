"""Reads a key as the person meant it, whatever their keyboard layout and terminal."""

import sys
import unicodedata
from enum import Enum

from textual import events
from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual.widget import Widget

NEW_LINE = "shift+enter"

_QWERTY = "qwertyuiopasdfghjklzxcvbnm"
_LAYOUTS = {
    "Korean": "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ",
    "Russian": "йцукенгшщзфывапролдячсмить",
    "Ukrainian": "йцукенгшщзфівапролдячсмить",
}
_LATIN = {own: latin for letters in _LAYOUTS.values() for own, latin in zip(letters, _QWERTY, strict=True)}
# Japanese and Chinese input methods give full-width letters and digits.
_LATIN |= {chr(ord(latin) + 0xFEE0): latin for latin in f"{_QWERTY}0123456789"}


def tell_shift_enter_from_enter() -> None:
    """Textual has no setting for either of these."""
    # Some terminals send these for Shift+Enter, and Textual reads them as Enter.
    key = Enum("key", {"new_line": NEW_LINE}).new_line  # type: ignore[attr-defined]
    ANSI_SEQUENCES_KEYS.update({"\x1b\r": (key,), "\x1bOM": (key,)})  # type: ignore[attr-defined]
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        # Others tell them apart in Kitty's keyboard mode. Its fuller form loses an input method's text in iTerm2.
        vars(linux_driver).update(KITTY_REPORT_ALL_KEYS=0, KITTY_REPORT_ASSOCIATED_TEXT=0)


def name_key(event: events.Key) -> None:
    """Gives the key the name that bindings know. A letter's character, which a text box takes, stays."""
    modifiers, plus, name = event.key.rpartition("+")
    if event.key == "ctrl+j" or (modifiers and (name == "enter" or event.character == "\r")):
        event.key = NEW_LINE
    elif event.key in ("shift+space", "shift+backspace"):
        # Shift is often still down after a capital, and Kitty's keyboard mode reports it.
        event.key, event.character = name, " " if name == "space" else None
    elif latin := _LATIN.get(name.lower()):
        event.key = f"{modifiers}{plus}{latin if name == name.lower() else latin.upper()}"


def typed_character(event: events.Event) -> str:
    """The text that a key stands for, if any. Textual's `is_printable` leaves out joiners and unusual spaces."""
    character = event.character or "" if isinstance(event, events.Key) else ""
    return character if len(character) == 1 and unicodedata.category(character) != "Cc" else ""


def is_text_box(widget: Widget | None) -> bool:
    return widget is not None and widget.check_consume_key("a", "a")


def press(widget: Widget, key: str) -> None:
    """Presses a key on purpose. It has no character, so it is never taken for typing."""
    event = events.Key(key, None)
    event.character = None
    # A key bubbles no further than its sender, and bindings are looked up at the app.
    widget.app.post_message(event.set_sender(widget.app))
