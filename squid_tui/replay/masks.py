"""When a replay may say that a stand-in, and not the seat, played a chair."""

from engine.records import SessionLog


def is_unmasked(log: SessionLog, chair: str, *, hidden: bool) -> bool:
    """Until the end it is a hidden fact, since the player may yet resume."""
    return hidden or log.ending is not None or chair in log.header.player_chairs
