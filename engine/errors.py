"""Errors whose message is written for the user: a sentence or two with the cause and the remedy."""

import traceback
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from engine.text import one_line


class SquidError(Exception):
    """Shown as it stands, never as a traceback."""


class UsageError(SquidError):
    """A wrong call or file."""


class DamagedRecord(UsageError):
    """Something in the store cannot be read. The rest may be whole."""


class Interruption(SquidError):
    """Play cannot go on for now. The session stays unfinished and can be resumed."""


def described(error: BaseException) -> str:
    """Any error in one line, for whoever runs a server or a kiosk."""
    if isinstance(error, SquidError):
        return str(error)
    places = [f"{Path(frame.filename).name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
    return one_line(f"{type(error).__name__}: {error} (at {', '.join(places[-3:])})")


def listing(names: Iterable[str], conjunction: str = "or") -> str:
    *first, last = list(names) or ["nothing"]
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def quoted(text: str, limit: int = 60) -> str:
    """Someone's text, made short and harmless enough to stand in a message."""
    return repr(text if len(text) <= limit else text[: limit - 1] + "…")


def suggestion(name: str, choices: Iterable[str]) -> str:
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(name[:100].casefold(), by_folded, n=1)
    return f" (did you mean {by_folded[nearest[0]]}?)" if nearest else ""


def unknown(what: str, name: str, choices: Iterable[str]) -> UsageError:
    choices = list(choices)
    return UsageError(f"Unknown {what} {quoted(name)}{suggestion(name, choices)}; use {listing(choices)}.")
