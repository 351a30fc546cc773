"""Players who share a room affect each other, so an interval counts their rooms and not them."""

from collections.abc import Sequence

import numpy as np

from squid_tui.reports.tables.dataset import Array, Rows, numbers_of
from squid_tui.reports.tables.sessions import Session


def room_count(sessions: Sequence[Session]) -> int:
    return len({each.session for each in sessions})


def share_rooms(sessions: Sequence[Session]) -> bool:
    return room_count(sessions) < len(sessions)


def rooms_of(rows: Rows, sessions: Sequence[Session]) -> Array:
    """A number for each row's room. Someone who played alone has one to themselves."""
    ordered = sorted(sessions, key=lambda each: each.number)
    _, rooms = np.unique([each.session for each in ordered], return_inverse=True)
    return rooms[numbers_of(ordered).searchsorted(rows["number"])]


def has_room_mates(rows: Rows) -> bool:
    return len(np.unique(rows["room_number"])) < len(np.unique(rows["number"]))
