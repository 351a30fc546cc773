"""What a game in another package says of its report."""

from collections.abc import Mapping
from typing import ClassVar


class GameReport:
    """The `report` part of a plug-in. A game without one gets its score by seat and condition."""

    # What the game is, in a sentence or two for someone who has never seen it.
    about: ClassVar[str] = ""
    # Further measures: headings by "TABLE.COLUMN", of a numeric column of `chairs` or of one of the game's tables.
    # Each is averaged within a session, over the seat's own rows if the table has a column `chair`.
    means: ClassVar[Mapping[str, str]] = {}
