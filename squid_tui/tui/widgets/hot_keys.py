"""Keeps words that are typed outside a text box from acting as a string of hot keys."""

from collections.abc import Mapping
from itertools import dropwhile
from typing import TypeVar

from textual import events
from textual.screen import Screen

from squid_tui.tui.widgets.keyboard import NEW_LINE, is_text_box, press, typed_character

T = TypeVar("T")

# Characters that come closer together than this are one word.
WORD_SECONDS = 0.7
# Once a word is known to be prose, hot keys stay off until this long a pause.
PROSE_SECONDS = 2.0


class HotKeyScreen(Screen[T]):
    """A word is prose once it has a letter that is no hot key, or goes on after a space or a mark."""

    _word: tuple[events.Key, ...] = ()
    _typed_at = 0.0
    _is_prose = False
    _waiting: events.Key | None = None

    @property
    def continues_word(self) -> bool:
        return len(self._word) > 1

    def is_hot(self, key: str) -> bool:
        return key in self.active_bindings

    def lone_keys(self) -> Mapping[str, float]:
        """Keys that count only as a word of their own, and the seconds that each waits to see that it is one."""
        return {}

    def take_prose(self, text: str) -> None:
        """Undoes what the word's first letters did, and keeps the text or says why not."""

    def take_key(self, event: events.Key) -> bool:
        """Acts at once, so that the next key finds it done. Returns whether the key is used up."""
        return False

    def sift(self, event: events.Event) -> bool:
        """Sees each key, click and paste before any widget does. Returns whether it is used up."""
        waiting, self._waiting = self._waiting, None
        if not isinstance(event, events.Key) or is_text_box(self.focused):
            self._end_word()
            return False
        if event.time - self._typed_at > (PROSE_SECONDS if self._is_prose else WORD_SECONDS):
            self._end_word()
        self._typed_at = event.time
        if character := typed_character(event):
            return self._sift_character(event, character)
        if self._is_prose and event.key in ("backspace", NEW_LINE):
            return True
        ends_sentence = event.key == "enter" and self._is_prose and len(self._word) > 1
        self._end_word()
        if waiting and event.key == "enter":
            press(self, waiting.key)
            return True
        return ends_sentence or self.take_key(event)

    def on_screen_suspend(self) -> None:
        self._end_word()

    def _end_word(self) -> None:
        self._word, self._is_prose = (), False

    def _sift_character(self, event: events.Key, character: str) -> bool:
        if not self._word and character.isspace():
            return False
        self._word += (event,)
        if self._is_prose:
            self.take_prose(character)
        elif self._spells_prose():
            self._is_prose = True
            self.take_prose("".join(map(typed_character, self._word)))
        elif seconds := self.lone_keys().get(event.key.lower()):
            self._waiting = event
            self.set_timer(seconds, lambda: self._act_if_alone(event))
        else:
            return self.take_key(event)
        return True

    def _spells_prose(self) -> bool:
        *before, last = self._word
        # A key that is held down is still alone, and so is one that follows a digit.
        keys = {each.key.lower() for each in dropwhile(lambda each: each.key.isdigit(), self._word)}
        if len(keys) > 1 and not keys.isdisjoint(self.lone_keys()):
            return True
        if typed_character(last).isalpha() and not self.is_hot(last.key):
            return True
        return bool(before) and typed_character(last).isalnum() and not self.is_hot(before[-1].key)

    def _act_if_alone(self, event: events.Key) -> None:
        if self._waiting is event and self.is_active:
            self._waiting = None
            press(self, event.key)
